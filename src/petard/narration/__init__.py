"""Events as words: the arithmetic, in each game's own terms, for a GM to read aloud."""

from collections.abc import Container, Iterable, Iterator
from itertools import takewhile

from msgspec.structs import replace

from petard.narration import attacks, bodies, edits, mapping, sections, zones  # noqa: F401 (they register)
from petard.narration.lines import Line, Tone, tell
from petard.scene.decisions import Decision
from petard.scene.events import (
    DamageRolled,
    DiceExploded,
    Event,
    GaveWay,
    LaborPooled,
    PointsAdded,
    SupportsHit,
    TriedToEscape,
    ZoneFell,
)
from petard.scene.kinds.section import SectionHit
from petard.scene.resolution.landing import AttackLanded

MOST_DECISIONS = 20
STAND_INS = "(Collapse's tables are Petard's stand-ins, unless the scene has its own.)"


def narrate(events: Iterable[Event], secrets: Container[str] = ()) -> list[Line]:
    """The lines for some events. Those about `secrets` are marked as not for reading aloud."""
    lines: list[Line] = []
    events = list(events)
    for event in _said_once(_checks_first(events)):
        if isinstance(event, AttackLanded):
            targets = tuple(each for each in event.reach.targets if each.name not in secrets)
            zones = tuple(zone for zone in event.reach.zones if zone not in secrets)
            lines += tell(replace(event, reach=replace(event.reach, targets=targets, zones=zones)))
        else:
            secret = any(name in secrets for name in event.mentions)
            lines += (Line(line.text, "secret") if secret else line for line in tell(event))
    if any(map(_uses_stand_ins, events)):
        lines.append(Line(STAND_INS, "quiet"))
    return lines


def to_decide(decisions: list[Decision]) -> list[Line]:
    lines = [
        Line(f"{each.text} [{', '.join(each.actions)}]", "secret" if each.secret else "owed")
        for each in decisions[:MOST_DECISIONS]
    ]
    if more := len(decisions) - len(lines):
        lines.append(Line(f"And {more} more.", "owed"))
    return [Line("To decide", "heading"), *lines] if lines else []


def _uses_stand_ins(event: Event) -> bool:
    if isinstance(event, PointsAdded):
        return event.after.degree > event.before.degree
    return isinstance(event, GaveWay | SupportsHit | ZoneFell | TriedToEscape | LaborPooled)


def _checks_first(events: list[Event]) -> list[Event]:
    """Tell the Demolition checks before the damage, as the dice were rolled."""
    if not events or not isinstance(events[0], AttackLanded):
        return events
    rolls = list(takewhile(lambda each: isinstance(each, DamageRolled | DiceExploded), events[1:]))
    checks = list(takewhile(lambda each: isinstance(each, SectionHit), events[1 + len(rolls) :]))
    return [events[0], *checks, *rolls, *events[1 + len(rolls) + len(checks) :]]


def _said_once(events: list[Event]) -> Iterator[Event]:
    """A blast makes the same check against many sections. Its working is told for the first."""
    last = None
    for event in events:
        if isinstance(event, SectionHit) and event.hit.check and not event.hit.immune:
            working = event.hit.check, event.hit.durability
            yield replace(event, hit=replace(event.hit, check=None)) if working == last else event
            last = working
        else:
            last = None
            yield event


__all__ = ["Line", "Tone", "narrate", "to_decide"]
