"""What may become of the things on a table. Exact odds and simulation both answer with these."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct, msgpack, structs

from petard.odds.answers import Answer
from petard.odds.certainty import Certainty, Number, share
from petard.odds.markov.findings import median
from petard.odds.report.contents import STAND_IN, Series
from petard.odds.scene.aftermath import End, is_doomed
from petard.odds.weights import Weights
from petard.rules import collapse
from petard.scene.kinds.base import Strength
from petard.scene.scene import Scene
from petard.scene.things import Creature, Structure, Zone

MEDIAN_HITS = "median hits"
DEGREES = range(collapse.degree(collapse.MOST_POINTS) + 1)


class StructureOdds(Struct, frozen=True):
    """A structure's chances. `breached` includes razed, and both include earlier damage."""

    harmed: Number
    breached: Number
    razed: Number


class ZoneOdds(Struct, frozen=True):
    """A zone's chances. `degrees[n]` is the chance that it is left at degree n."""

    degrees: list[Number]
    worse: Number
    failed: Number


class CreatureOdds(Struct, frozen=True):
    """A creature's chances. `down` is any way of being out of the fight, old or new."""

    hurt: Number
    fallout: Number
    down: Number
    pinned: Number
    buried: Number


Flags = tuple[bool, ...]
"""A thing's fate: whether each outcome that the odds report has happened to it."""

_AT_DEGREE = [tuple(n == degree for n in DEGREES) for degree in DEGREES]


def fate(before: Any, after: Structure | Zone | Creature, fallout: bool) -> Flags:
    """Return what has become of a thing, as a flag for each of its odds."""
    if isinstance(after, Creature):
        hurt, plight = fallout or after.body != before.body, after.plight
        return hurt, fallout, after.state != "standing", plight.pinned, plight.buried
    if isinstance(after, Zone):
        degree = after.collapse.degree
        worse = degree > before.collapse.degree
        return worse, after.collapse.failed, is_doomed(after), *_AT_DEGREE[degree]
    times = after.strength.times_given_way
    return _unlit(after.strength) != _unlit(before.strength), times > 0, times > 1


def likeness(creature: Creature) -> bytes:
    """Return a value that is equal for creatures that differ only in their place and number."""
    return msgpack.encode(structs.replace(creature, at=None, token=None, number=None))


def doomed_flag(zone_fate: Flags) -> bool:
    """Return the flag of a zone's fate that says whether it has come down or is bound to."""
    return zone_fate[2]


def _unlit(strength: Strength) -> Strength:
    """Return a strength with its fire put out, since being set alight does not count as harm."""
    return strength.extinguished("")[0] if strength.alight else strength


def _on_stand_ins(rules: collapse.Rules) -> bool:
    """Return whether any table of collapse points or timing is still Petard's stand-in."""
    tables = ("giving_way", "blast", "degrees")
    return any(getattr(rules, table) == getattr(collapse.RULES, table) for table in tables)


def _chances(fates: Weights[Flags], flags: int, exact: bool) -> list[Number]:
    weights = fates.of.items()
    return [
        share(sum([weight for fate, weight in weights if fate[flag]]), fates.total, exact)
        for flag in range(flags)
    ]


class SceneOdds(Answer, frozen=True):
    """The odds of each thing that could be touched, by name.

    After several hits, `by_hit` has the chance by each that a thing is razed or down.
    """

    title: str
    structures: dict[str, StructureOdds]
    zones: dict[str, ZoneOdds]
    creatures: dict[str, CreatureOdds]
    by_hit: dict[str, list[Number]] = {}
    falls: dict[str, Number] = {}
    """The chance that each zone has come down once the collapse has run its course."""
    burials: dict[str, Number] = {}
    """The chance that each creature is buried by then, if no one moves."""
    hits: int = 1

    def facts(self) -> list[str]:
        touched = self.structures or self.zones or self.creatures
        return [self.title] + ["Nothing is touched."] * (not touched) + [STAND_IN] * self.stand_in

    def chances(self) -> Iterator[tuple[str, str, dict[str, Number]]]:
        """Yield each thing's kind, its name, and the chance of each of its outcomes."""
        for name, structure in self.structures.items():
            yield "structure", name, structs.asdict(structure)
        for name, zone in self.zones.items():
            degrees = {f"degree {n}": chance for n, chance in enumerate(zone.degrees)}
            yield "zone", name, degrees | {"failed": zone.failed}
        for name, creature in self.creatures.items():
            yield "creature", name, structs.asdict(creature)
        for name, chance in self.falls.items():
            if chance:
                yield "fall", name, {"comes down": chance}
        for name, chance in self.burials.items():
            yield "burial", name, {"buried if no one moves": chance}

    def ending(self, ends: Mapping[End, Number]) -> "SceneOdds":
        """Return the answer with these falls and burials."""
        falls, burials = (
            {name: chance for (kind, name), chance in ends.items() if kind == wanted}
            for wanted in ("falls", "buried")
        )
        return structs.replace(self, falls=falls, burials=burials)

    def figures(self) -> dict[str, Number | None]:
        found = [
            (outcome not in ("breached", "down"), f"{name} {outcome}", chance)
            for _, name, chances in self.chances()
            for outcome, chance in chances.items()
        ]
        chances = {figure: chance for _, figure, chance in sorted(found, key=lambda each: each[0])}
        names = [*self.structures, *self.creatures] if self.hits > 1 else []
        return {**chances, **{f"{n} {MEDIAN_HITS}": median(self.by_hit.get(n, ())) for n in names}}

    def series(self) -> list[Series]:
        return [
            Series(
                f"{name}: {'razed' if name in self.structures else 'down'} by",
                "hit",
                dict(enumerate(curve, 1)),
                "curve",
            )
            for name, curve in self.by_hit.items()
        ]

    def tables(self) -> dict[str, dict[str, dict[str, Number]]]:
        """Return chances by kind, name and outcome, without rare outcomes that no one has."""
        tables: dict[str, dict[str, dict[str, Number]]] = {}
        for kind, name, chances in self.chances():
            tables.setdefault(kind, {})[name] = chances
        for table in tables.values():
            for outcome in {"fallout", "pinned", "buried", "failed"}:
                if not any(chances.get(outcome) for chances in table.values()):
                    for chances in table.values():
                        chances.pop(outcome, None)
        return tables

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"kind": kind, "name": name, "outcome": outcome, "chance": chance}
            | dict(zip(("low", "high"), self.certainty.interval(chance), strict=True))
            for kind, name, chances in self.chances()
            for outcome, chance in chances.items()
        ]

    def _values(self) -> dict[str, Any]:
        values = super()._values()
        sure = self.certainty
        if sure.trials:
            intervals: dict[str, Any] = {"structures": {}, "zones": {}, "creatures": {}}
            for kind, name, chances in self.chances():
                own = intervals.setdefault(f"{kind}s", {})
                own[name] = {key: sure.interval(p) for key, p in chances.items()}
            values["intervals"] = intervals
        return values


def scene_odds(
    title: str,
    scene: Scene,
    fates: Mapping[str, Weights[Flags]],
    certainty: Certainty,
    exact: bool = False,
) -> SceneOdds:
    """Return a `SceneOdds` made from the odds of each thing's fate."""
    structures, zones, creatures = {}, {}, {}
    for name, own in fates.items():
        if name in scene.structures:
            structures[name] = StructureOdds(*_chances(own, 3, exact))
        elif name in scene.creatures:
            creatures[name] = CreatureOdds(*_chances(own, 5, exact))
        else:
            worse, failed, _, *degrees = _chances(own, 3 + len(DEGREES), exact)
            zones[name] = ZoneOdds(degrees, worse, failed)
    stand_in = bool(zones) and _on_stand_ins(scene.rules.collapse)
    return SceneOdds(title, structures, zones, creatures, certainty=certainty, stand_in=stand_in)
