"""The odds of a collapse: when the zone fails, getting out first, and being dug out after."""

from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import Annotated, Any

from msgspec import Meta, Struct, structs
from msgspec.structs import replace

from petard import rulings
from petard.dice import Dice
from petard.odds.answers import Answer
from petard.odds.certainty import Certainty, Method, Number, least_certain, share, shares, short_by
from petard.odds.dice.branches import Branches, RandomFaces
from petard.odds.dice.sums import repeated
from petard.odds.dice.trials import sampled
from petard.odds.markov.solver import solve
from petard.odds.markov.stages import Process, Stage
from petard.odds.report.contents import STAND_IN, Series
from petard.odds.report.numerals import number, stated
from petard.odds.standalone.leaving import Evacuation, Fate
from petard.odds.weights import Weights, certain
from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.parsing.words import counted
from petard.rules import collapse
from petard.scene.rules import Rules
from petard.scene.things import Stat

Rounds = Annotated[int, Meta(ge=1, le=10_000)]


class Collapse(rulings.Collapse, frozen=True):
    """When a zone fails, and whether a character gets out first.

    It also gives a buried character's chances of escaping, and of rescue before the air ends.

    Example: --points 30 --weight heavy --rounds 8 --sealed
    """

    rounds: Annotated[
        Rounds | None, about("Rounds the character needs to leave, else they stay")
    ] = None
    strength: Annotated[Stat | None, about("The character's STR; 6 is ordinary", flag="str")] = None
    sealed: Annotated[bool, about("Air is limited once the zone falls")] = False
    air: Annotated[
        Annotated[int, Meta(ge=1, le=100_000)] | None, about("Minutes of air, if you decide it")
    ] = None
    diggers: Annotated[int, Meta(ge=0, le=100), about("How many dig, each with their best die")] = 3
    digger_str: Annotated[Stat | None, about("The diggers' STR; 6 is ordinary")] = None


class Rescue(Struct, frozen=True):
    """The odds for someone who is buried. `mean_hours` is None if digging would never end."""

    escapes: Number
    beats_air: Number
    air_limited: bool
    mean_hours: float | None


class CollapseOdds(Answer, frozen=True):
    """`by_round[n]` is the chance that the zone has failed by round n + 1.

    The character spends `rounds` rounds leaving, and any that they spend pinned. A pinned
    character tries to get free whenever they may.
    """

    degree: int
    by_round: list[Number]
    failed_in_round: dict[int, Number]
    mean: float | None
    median: int | None
    never: bool
    rounds: int | None
    struck: Number
    pinned: Number
    buried: Number
    unscathed: Number
    rescue: Rescue

    def facts(self) -> list[str]:
        if self.mean is None:
            facts = [f"Degree {self.degree}: the zone never fails."]
        else:
            mean = number(self.mean)
            facts = [f"Degree {self.degree}. Fails in round: mean {mean}, median {self.median}."]
        who = f"Leaving in {counted(self.rounds, 'round')}" if self.rounds else "Staying inside"
        facts.append(
            f"{who}: struck {stated(self.struck)}, pinned {stated(self.pinned)}, "
            f"buried {stated(self.buried)}."
        )
        if self.rounds and not self.never:
            out = 1 - self.buried - self.certainty.left_out
            facts.append(f"Gets out before it fails: {stated(max(0, out))}.")
        if not self.never:
            rescue, hours = self.rescue, self.rescue.mean_hours
            dug = (
                "never dug out" if hours is None else f"dug out in {number(hours)} hours on average"
            )
            facts.append(f"If buried: escapes alone {stated(rescue.escapes)}; else {dug}.")
            if rescue.air_limited:
                facts.append(f"The digging beats the air: {stated(rescue.beats_air)}.")
        return facts + [STAND_IN] * self.stand_in

    def figures(self) -> dict[str, Number | None]:
        return {
            "buried": self.buried,
            "struck": self.struck,
            "pinned": self.pinned,
            "unscathed": self.unscathed,
            "failed": self.by_round[-1],
            "escapes": self.rescue.escapes,
            "beats_air": self.rescue.beats_air,
            "mean": self.mean,
            "median": self.median,
        }

    def caption(self, figure: str) -> str:
        return f"{figure} round of failure" if figure in ("mean", "median") else figure

    def series(self) -> list[Series]:
        cases = {key: getattr(self, key) for key in ("unscathed", "struck", "pinned", "buried")}
        failed = Series("Failed by", "round", dict(enumerate(self.by_round, 1)), "curve")
        return [failed] * (not self.never) + [Series("The character", "fate", cases)]

    def rows(self) -> list[dict[str, Any]]:
        return [{"round": n, "failed": chance} for n, chance in enumerate(self.by_round, 1)]


def collapse_odds(ruling: rulings.Collapse, rules: Rules, method: Method) -> CollapseOdds:
    """Return the odds of when a zone fails, and of what happens to a character in it."""
    asked = ruling if isinstance(ruling, Collapse) else Collapse(*structs.astuple(ruling))
    # Points that are added all at once matter only by their degree.
    alike = "collapse", replace(asked, points=0), collapse.degree(asked.points)
    return method.once(alike, lambda: _collapse_odds(asked, rules, method))


def _collapse_odds(asked: Collapse, rules: Rules, method: Method) -> CollapseOdds:
    tables, exact = rules.collapse, method.exact
    undamaged = replace(asked.zone(rules), sealed=asked.sealed, air_minutes=asked.air)
    strength = _strength(asked.strength, tables)
    evacuation = Evacuation(
        asked.zone(rules), asked.points, asked.rounds, asked.dex_score(rules), strength, tables
    )

    cost = 10 + 15 * evacuation.longest()

    def calculate() -> tuple[Weights[int | None], Weights[Fate], Certainty]:
        failures, fates = evacuation.calculate(method.work(3))
        missing = max(share(each.missing, each.total, exact) for each in (failures, fates))
        return failures, fates, short_by(missing)

    def simulate() -> tuple[Weights[int | None], Weights[Fate], Certainty]:
        counts, certainty = sampled(evacuation.simulate, cost, method)
        return counts.map(lambda both: both[0]), counts.map(lambda both: both[1]), certainty

    failures, fates, certainty = method.best(calculate, sampled=simulate)
    seeded = replace(method, seed=certainty.seed or method.seed)
    buried = replace(asked, points=0, rounds=None)
    rescue, sure = method.once(
        ("rescue", buried), lambda: _rescue(buried, undamaged, strength, tables, seeded)
    )
    fails = dict(sorted((r, n) for r, n in failures.of.items() if r is not None))
    shown = asked.rounds or min(max(fails, default=1), 10_000)
    by_round = accumulate(fails.get(round, 0) for round in range(1, shown + 1))
    halfway = (
        r for r, n in zip(fails, accumulate(fails.values()), strict=True) if 2 * n >= failures.total
    )

    def chance(wanted: Callable[[Fate], bool]) -> Number:
        return share(sum(fates.only(wanted).of.values()), fates.total, exact)

    return CollapseOdds(
        collapse.degree(asked.points),
        [share(weight, failures.total, exact) for weight in by_round],
        shares(Weights(fails, failures.total), exact),
        sum(r * n for r, n in fails.items()) / sum(fails.values()) if fails else None,
        next(halfway, None),
        not fails,
        asked.rounds,
        chance(lambda fate: fate.struck),
        chance(lambda fate: fate.pinned),
        chance(lambda fate: fate.buried),
        chance(lambda fate: not fate.struck and not fate.buried),
        rescue,
        stand_in=tables.degrees == collapse.RULES.degrees
        or tables.weights[undamaged.weight] == collapse.RULES.weights.get(undamaged.weight),
        certainty=least_certain([certainty, sure]),
    )


def _strength(given: int | None, rules: collapse.Rules) -> int:
    return collapse.ORDINARY_STR if given is None else collapse.to_collapse_scale(given, rules)


def _rescue(
    asked: Collapse, undamaged: collapse.Zone, strength: int, rules: collapse.Rules, method: Method
) -> tuple[Rescue, Certainty]:
    branches, digger = Branches(method.work(2)), _strength(asked.digger_str, rules)
    die = collapse.best_die(digger)

    def escapes(plight: collapse.Plight) -> Weights[bool]:
        try:
            collapse.check_escape(plight, undamaged.weight, rules)
        except Refused:  # They are free, or out of tries.
            return certain(not plight.buried)
        tried = branches.walk(
            lambda dice: collapse.escape(plight, strength, undamaged.weight, dice, rules)[0]
        )
        return tried.then(escapes)

    def score(dice: Dice) -> int:
        return collapse.work(collapse.Plight(), digger, die, dice)[2]

    rubble = collapse.fail(asked.zone(Rules(collapse=rules)), 0, Dice(RandomFaces(0)), rules)
    goal = collapse.labor_goal(rubble, rules)

    def done(labor: int) -> bool:
        return collapse.labor_done(collapse.add_labor(rubble, labor, 0, rules), rules)

    def dig(labor: int, more: int) -> tuple[Hashable, None]:
        return labor + more if labor + more < goal else goal, None

    interval = collapse.add_labor(rubble, 0, 0, rules).labor_due
    air = branches.walk(lambda dice: collapse.air_supply(undamaged, dice, rules))
    # The first roll is made at once, and air that ends as a roll is due has run out.
    rolls = air.map(lambda rounds: None if rounds is None else -(-rounds // interval))
    process = Process(
        stages=[Stage(0, dig, goal)],
        done=done,
        blows=lambda work: repeated(Branches(work).walk(score), asked.diggers, work),
        sample=lambda dice: sum(score(dice) for _ in range(asked.diggers)),
        sample_cost=6 * asked.diggers,
    )
    found = solve(process, min(max(n or 1 for n in rolls.of), 10_000), method)
    beats = sum(
        chance * (1 if n is None else found.by_hit[min(n, len(found.by_hit)) - 1])
        for n, chance in shares(rolls, method.exact).items()
    )
    alone = escapes(collapse.Plight(buried=True))
    rescue = Rescue(
        share(alone.of.get(True, 0), alone.total, method.exact),
        beats if method.exact else min(1.0, beats),
        None not in air.of,
        None if found.mean is None else (found.mean - 1) * interval / rules.hour,
    )
    missing = share(air.missing, air.total, method.exact) + share(
        alone.missing, alone.total, method.exact
    )
    return rescue, least_certain([found.certainty, short_by(missing + found.certainty.left_out)])
