"""The odds of hit after hit: on structures, on layers, and on a track."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, ClassVar, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from petard import rulings
from petard.odds.answers import Answer
from petard.odds.certainty import Method, Number, shares
from petard.odds.dice.damage import damages, merged_faces, sample_damage, weighed
from petard.odds.dice.trials import cost_of
from petard.odds.markov.findings import Findings
from petard.odds.markov.solver import solve
from petard.odds.markov.stages import Process, Stage
from petard.odds.report.contents import Series
from petard.odds.report.numerals import number, stated
from petard.parsing.words import counted, spoken
from petard.rules import resistance, ruin, stress
from petard.scene.resolution.damage import Dealt
from petard.scene.rules import Rules

K = TypeVar("K")

_OVERKILL = 10**15
"""More damage or Stress than any roll gives."""


class HitOdds(Answer, frozen=True):
    """`by_hit[n]` is the chance that it has happened by hit n + 1, and `later` continues that list.

    `mean` and `median` count the hits it takes, however many were asked about. They are None if
    it `never` happens, or is too far off to find. If they could only be estimated, that was from
    `count_trials` trials.
    """

    goal: ClassVar[str]

    by_hit: list[Number]
    later: list[float]
    mean: float | None
    median: int | None
    never: bool
    count_trials: int | None

    def facts(self) -> list[str]:
        goal, hits = self.goal.capitalize(), len(self.by_hit)
        if self.never:
            return [f"Never {self.goal}, however many hits land."]
        if self.median == 0:
            return [f"{goal} already."]
        mean = "too far off to find" if self.mean is None else number(self.mean)
        median = "too far off to find" if self.median is None else f"{self.median:,}"
        estimated = f" (from {self.count_trials:,} trials)" if self.count_trials else ""
        return [
            f"{goal} within {counted(hits, 'hit')}: {stated(self.by_hit[-1])}.",
            f"Hits needed: mean {mean}, median {median}{estimated}.",
        ]

    def figures(self) -> dict[str, Number | None]:
        return {self.goal: self.by_hit[-1], "mean": self.mean, "median": self.median}

    def caption(self, figure: str) -> str:
        if figure == self.goal:
            return f"{figure} within {counted(len(self.by_hit), 'hit')}"
        return f"{figure} hits needed" if figure in ("mean", "median") else figure

    def series(self) -> list[Series]:
        # One hit is the default, and makes no curve.
        curve = self.by_hit if len(self.by_hit) > 1 else [*self.by_hit, *self.later]
        after = f"after {counted(len(self.by_hit), 'hit')}"
        by_hit = Series(f"{self.goal.capitalize()} by", "hit", dict(enumerate(curve, 1)), "curve")
        return [by_hit] * (not self.never) + self._ends(after)

    def rows(self) -> list[dict[str, Any]]:
        return [{"hit": hit, self.goal: chance} for hit, chance in enumerate(self.by_hit, 1)]

    def _ends(self, after: str) -> list[Series]:
        raise NotImplementedError


class DemolishOdds(HitOdds, frozen=True):
    """The odds of razing the innermost structure."""

    goal = "razed"
    names: list[str]
    ruin: list[dict[int, Number]]
    """Each structure's Ruin after the hits, outermost first."""

    def _ends(self, after: str) -> list[Series]:
        return [
            Series(f"{spoken(name)} {after}", "Ruin", chances, "spread")
            for name, chances in zip(self.names, self.ruin, strict=True)
        ]


class PenetrateOdds(HitOdds, frozen=True):
    """The odds of destroying the innermost layer."""

    goal = "destroyed"
    names: list[str]
    left: list[dict[int, Number]]
    """What is left of each layer after the hits, outermost first."""

    def _ends(self, after: str) -> list[Series]:
        return [
            Series(f"{spoken(name)} {after}", "left", chances, "spread")
            for name, chances in zip(self.names, self.left, strict=True)
        ]


class WoundOdds(HitOdds, frozen=True):
    """The odds of incapacitating a character.

    `stress_dealt` and `fallout` describe the first hit, and the rest the state after all the hits.
    """

    goal = "incapacitated"
    stress_dealt: dict[int, Number]
    mean_stress: float | None
    fallout: dict[str, Number]
    track: dict[int, Number]
    marks: dict[int, Number]
    countdown_die: dict[int, Number]

    def facts(self) -> list[str]:
        dealt = [] if self.mean_stress is None else [number(self.mean_stress)]
        return super().facts() + [f"A hit deals {mean} Stress on average." for mean in dealt]

    def figures(self) -> dict[str, Number | None]:
        return super().figures() | {"mean_stress": self.mean_stress}

    def _ends(self, after: str) -> list[Series]:
        dice = {f"d{die}": chance for die, chance in self.countdown_die.items()}
        found = [
            Series("Fallout from the first hit", "level", self.fallout),
            Series(f"Marks {after}", "Marks", self.marks, "spread"),
            Series(f"The track {after}", "Stress", self.track, "spread"),
            Series(f"Dying {after}", "die", dice),
        ]
        return [series for series in found if series.chances]


def demolish_odds(ruling: rulings.Demolish, rules: Rules, method: Method) -> DemolishOdds:
    """Return the odds of razing the innermost structure, hit by hit."""
    sections, attack, tables = ruling.sections(rules), ruling.attack, rules.ruin
    materials = {section.made_of(tables) for section in sections}
    faces = merged_faces(ruin.ruin_by_face(attack, material) for material in materials)

    def hit_stage(
        section: ruin.Section, blow: int | ruin.LeftOver | None
    ) -> tuple[Hashable, Hashable]:
        if blow is None or section.razed:
            return section, blow
        hit = ruin.hit(section, attack, blow, tables)
        return hit.after, hit.left_over

    process = Process(
        # Sections fall one after another, so their states add rather than multiply.
        stages=[Stage(section, hit_stage) for section in sections],
        done=lambda section: section.razed,
        blows=lambda _: weighed(faces),
        sample=lambda dice: ruin.d20_for(dice, tables)(),
        sample_cost=4,
    )
    found = solve(process, ruling.hits, method)
    ends = [_grouped(lambda section: section.ruin, chances) for chances in found.ends]
    return DemolishOdds(
        *_counts(found), rulings.section_names(sections), ends, certainty=found.certainty
    )


def penetrate_odds(ruling: rulings.Penetrate, rules: Rules, method: Method) -> PenetrateOdds:
    """Return the odds of destroying the innermost layer, hit by hit."""
    tables, attack = rules.resistance, ruling.attack

    def hit_stage(layer: resistance.Layer, arrived: resistance.Damage) -> tuple[Hashable, Hashable]:
        hit = resistance.hit(layer, arrived, tables)
        return hit.after, hit.passed

    *outer, last = ruling.layers
    overkill = resistance.Damage(_OVERKILL, last.tier)

    def simplify(arrived: resistance.Damage) -> resistance.Damage:
        # Nothing is behind the last layer, and what destroys it now will when it is more worn.
        hit = resistance.hit(last, arrived, tables)
        return hit.converted if hit.after.left else overkill

    process = Process(
        stages=[
            *(Stage(layer, hit_stage, layer.left + 1) for layer in outer),
            Stage(last, hit_stage, last.left + 1, simplify),
        ],
        done=lambda layer: not layer.left,
        blows=lambda work: damages(attack, False, rules.stress, work).map(lambda each: each.damage),
        sample=lambda dice: sample_damage(attack, False, rules.stress, dice).damage,
        sample_cost=4 + cost_of(ruling.damage.dice),
    )
    found = solve(process, ruling.hits, method)
    ends = [_grouped(lambda layer: layer.left, chances) for chances in found.ends]
    names = rulings.position_names(["layer"] * len(ends))
    return PenetrateOdds(*_counts(found), names, ends, certainty=found.certainty)


def wound_odds(ruling: rulings.Wound, rules: Rules, method: Method) -> WoundOdds:
    """Return the odds of incapacitating a character, hit by hit."""
    character, tables = ruling.character(rules), rules.stress
    guard, track = stress.guard(character, "nerve", None), character.track("nerve")
    damage = ruling.attack, ruling.crit, tables

    def dealt(blow: Dealt) -> int:
        return stress.stress_dealt(blow.damage.points, guard, blow.bonus)

    def fill(track: stress.Track, dealt: int) -> tuple[Hashable, Hashable]:
        strain = stress.strain(track, dealt, guard, tables)
        return strain.after, (strain.marks, strain.fallout)

    empty = replace(track, stress=0)
    worst = fill(empty, _OVERKILL)

    def simplify(dealt: int) -> int:
        # Stress that does the worst to an empty track does the same to any other.
        return _OVERKILL if fill(empty, dealt) == worst else dealt

    def mark(
        marked: _MarksState, taken: tuple[int, stress.Fallout | None]
    ) -> tuple[Hashable, None]:
        marks, fallout = taken
        if not marks or marked.state != "standing":
            return marked, None
        before = replace(character, marks=marked.marks)
        after = stress.set_marks(before, before.marks + marks, True, fallout, tables)
        return _marks_state(after), None

    process = Process(
        stages=[
            Stage(track, fill, track.score + 1, simplify),
            Stage(_marks_state(character), mark, ruling.threshold),
        ],
        done=lambda marked: marked.state != "standing",
        blows=lambda work: damages(*damage, work).map(dealt),
        sample=lambda dice: dealt(sample_damage(*damage, dice)),
        sample_cost=(2 + cost_of(ruling.damage, ruling.extra)) * (4 if ruling.crit else 1),
    )
    found = solve(process, ruling.hits, method)
    stresses = _grouped(int, shares(found.blows, method.exact)) if found.blows else {}
    levels = _grouped(lambda n: stress.strain(track, n, guard, tables).fallout or "none", stresses)
    tracks, marks = found.ends
    return WoundOdds(
        *_counts(found),
        stresses,
        float(sum(n * chance for n, chance in stresses.items())) if stresses else None,
        {level: levels[level] for level in ("none", *tables.marks) if level in levels},
        _grouped(lambda track: track.stress, tracks),
        _grouped(lambda marked: marked.marks, marks),
        _grouped(lambda marked: marked.countdown.die if marked.countdown else None, marks),
        certainty=found.certainty,
    )


class _MarksState(Struct, frozen=True):
    """The part of a character that Marks change. A `Character` holds dicts, so is unhashable."""

    marks: int
    state: stress.State
    countdown: stress.Countdown | None


def _marks_state(character: stress.Character) -> _MarksState:
    return _MarksState(character.marks, character.state, character.countdown)


def _counts(
    found: Findings,
) -> tuple[list[Number], list[float], float | None, int | None, bool, int | None]:
    return found.by_hit, found.later, found.mean, found.median, found.never, found.count_trials


def _grouped(key: Callable[[Any], K | None], chances: Mapping[Any, Number]) -> dict[K, Number]:
    """Return the total chance of each key, in order of key. A key of None is left out."""
    merged: dict[Any, Number] = {}
    for state, chance in chances.items():
        if (value := key(state)) is not None:
            merged[value] = merged[value] + chance if value in merged else chance
    return {value: merged[value] for value in sorted(merged)}
