"""What may become of the things on a table. Exact odds and simulation both answer with these."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct, structs

from petard.odds.answers import Answer
from petard.odds.certainty import Number, share
from petard.odds.report.contents import STAND_IN, Series
from petard.odds.weights import Weights
from petard.rules import collapse
from petard.scene.events import Event, Wounded
from petard.scene.things import Creature, Structure

DEGREES = range(collapse.degree(collapse.MOST_POINTS) + 1)


class StructureOdds(Struct, frozen=True):
    """`breached` counts anything worse too. Both count what it already was."""

    harmed: Number
    breached: Number
    razed: Number


class ZoneOdds(Struct, frozen=True):
    """`degrees[n]` is the chance that it is left at degree n."""

    degrees: list[Number]
    worse: Number
    failed: Number


class CreatureOdds(Struct, frozen=True):
    """`down` is any way of being out of the fight, and counts one who already was."""

    hurt: Number
    fallout: Number
    down: Number
    pinned: Number
    buried: Number


Flags = tuple[bool, ...]


class ZoneFate(NamedTuple):
    degree: int
    worse: bool
    failed: bool


def structure_fate(before: Structure, after: Structure) -> Flags:
    return after.strength != before.strength, after.times_given_way > 0, not after.standing


def zone_fate(before: collapse.Zone, after: collapse.Zone) -> ZoneFate:
    return ZoneFate(after.degree, after.degree > before.degree, after.failed)


def creature_fate(before: Creature, after: Creature, fallout: bool) -> Flags:
    plight = after.plight
    hurt = fallout or after.body != before.body
    return hurt, fallout, after.state != "standing", plight.pinned, plight.buried


def on_stand_ins(rules: collapse.Rules) -> bool:
    """Whether any table that gives a zone its points or its timing is still Petard's own."""
    tables = ("giving_way", "blast", "degrees")
    return any(getattr(rules, table) == getattr(collapse.RULES, table) for table in tables)


def with_fallout(events: Iterable[Event]) -> set[str]:
    return {each.name for each in events if isinstance(each, Wounded) and each.wound.strain.fallout}


def structure_odds(fates: Weights[Flags], exact: bool) -> StructureOdds:
    return StructureOdds(*_chances(fates, 3, exact))


def creature_odds(fates: Weights[Flags], exact: bool) -> CreatureOdds:
    return CreatureOdds(*_chances(fates, 5, exact))


def zone_odds(fates: Weights[ZoneFate], exact: bool) -> ZoneOdds:
    flags = fates.map(lambda fate: (fate.worse, fate.failed, *(fate.degree == n for n in DEGREES)))
    worse, failed, *degrees = _chances(flags, 2 + len(DEGREES), exact)
    return ZoneOdds(degrees, worse, failed)


def _chances(fates: Weights[Any], flags: int, exact: bool) -> list[Number]:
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

    def facts(self) -> list[str]:
        touched = self.structures or self.zones or self.creatures
        return [self.title] + ["Nothing is touched."] * (not touched) + [STAND_IN] * self.stand_in

    def chances(self) -> Iterator[tuple[str, str, dict[str, Number]]]:
        """Each thing's kind, its name, and its chances by what they are of."""
        for name, structure in self.structures.items():
            yield "structure", name, structs.asdict(structure)
        for name, zone in self.zones.items():
            degrees = {f"degree {n}": chance for n, chance in enumerate(zone.degrees)}
            yield "zone", name, degrees | {"failed": zone.failed}
        for name, creature in self.creatures.items():
            yield "creature", name, structs.asdict(creature)

    def figures(self) -> dict[str, Number | None]:
        found = [
            (outcome not in ("breached", "down"), f"{name} {outcome}", chance)
            for _, name, chances in self.chances()
            for outcome, chance in chances.items()
        ]
        return {figure: chance for _, figure, chance in sorted(found, key=lambda each: each[0])}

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
        """Chances by kind, name and outcome, without the outcomes that befall none of a kind."""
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
                intervals[f"{kind}s"][name] = {key: sure.interval(p) for key, p in chances.items()}
            values["intervals"] = intervals
        return values
