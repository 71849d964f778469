"""Events as words: the arithmetic, in each game's own terms, for a GM to read aloud."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice, takewhile
from typing import Any

from msgspec.structs import asdict, replace

from petard.narration import (  # noqa: F401 (they register)
    attacks,
    bodies,
    buildings,
    edits,
    mapping,
    object_hits,
    sections,
    zones,
)
from petard.narration.lines import Line, Tone, tell
from petard.parsing.words import spoken
from petard.scene.decisions import Decision
from petard.scene.events import (
    DamageRolled,
    DiceExploded,
    Event,
    GaveWay,
    LaborPooled,
    Overruled,
    PhaseEnded,
    PointsAdded,
    SupportsHit,
    TimePassed,
    TriedToEscape,
    ZoneFell,
)
from petard.scene.kinds.section import SectionHit
from petard.scene.resolution.landing import AttackLanded
from petard.scene.visibility import SECRET_KEYS

MOST_DECISIONS = 20
STAND_INS = "(Collapse's tables are Petard's stand-ins, unless the scene has its own.)"


PublicNames = Mapping[str, str | None]


def narrate(events: Iterable[Event], public: PublicNames | None = None) -> list[Line]:
    """Return the lines for some events, given `visibility.public_names` for them.

    A line that mentions a secret is marked as not for reading aloud. The rest use public names.
    """
    events, public = _checks_first(list(events)), public or {}
    secrets = _secrets(events, public)
    lines: list[Line] = []
    renamed: dict[str, str] = {}
    for event, secret in zip(_said_once(events, secrets), secrets, strict=True):
        if secret:
            lines += (Line(line.text, "secret") for line in tell(event))
            continue
        others = {name: to for name in event.mentions if (to := public.get(name)) and to != name}
        lines += tell(_for_players(event, public, others))
        renamed |= others
    lines += (_known_as(name, to) for name, to in renamed.items())
    uses = [secret for each, secret in zip(events, secrets, strict=True) if _uses_stand_ins(each)]
    if uses:
        lines.append(Line(STAND_INS, "secret" if all(uses) else "quiet"))
    return lines


def to_decide(decisions: list[Decision]) -> list[Line]:
    """Return the lines that list what is waiting to be decided."""
    shown, more = decisions[:MOST_DECISIONS], decisions[MOST_DECISIONS:]
    lines = [
        Line(f"{each.text} [{', '.join(each.actions)}]", "secret" if each.secret else "owed")
        for each in shown
    ]
    if more:
        secret = any(each.secret for each in decisions)
        lines.append(Line(f"And {len(more)} more.", "secret" if secret else "owed"))
    lines += dict.fromkeys(_known_as(each.name, each.known_as) for each in shown if each.known_as)
    secret = all(each.secret for each in decisions)
    return [Line("To decide", "secret" if secret else "heading"), *lines] if lines else []


def _known_as(name: str, public: str) -> Line:
    return Line(f"The players' {spoken(public)} is your {name}.", "secret")


def _secrets(events: list[Event], public: PublicNames) -> list[bool]:
    """Return, for each event, whether it is for the GM alone."""
    # If nothing in sight is touched, even a roll that names no one would give something away.
    all_unseen = bool(public) and not any(public.values())

    def is_secret(event: Event) -> bool:
        if isinstance(event, AttackLanded | TimePassed):
            return False  # These are headings, and leave out what is secret.
        if isinstance(event, Overruled) and not SECRET_KEYS.isdisjoint(event.changes):
            return True
        return all_unseen or not all(public.get(name, True) for name in event.mentions)

    secrets, out_of_sight = list(map(is_secret, events)), False
    for place, event in enumerate(events):
        if isinstance(event, PhaseEnded):
            # It is only told when something burns, and what the fires do comes next.
            _, fires = next(groupby(islice(events, place + 1, None), type), (None, ()))
            secrets[place] = all(map(is_secret, fires))
        elif isinstance(event, AttackLanded) and place:
            # The action has set off another attack, which may be wholly out of sight.
            in_sight = [public.get(name, True) for name in event.mentions]
            secrets[place] = out_of_sight = bool(in_sight) and not any(in_sight)
        elif isinstance(event, DamageRolled | DiceExploded):
            secrets[place] |= out_of_sight
    return secrets


def _for_players(event: Event, public: PublicNames, others: Mapping[str, str]) -> Event:
    """Return the event with only public names in it. `others` are those that are not the GM's."""
    if isinstance(event, AttackLanded):
        reach = event.reach
        targets = [
            replace(each, name=name)
            for each in reach.targets
            if (name := public.get(each.name, each.name))
        ]
        zones = tuple(zone for zone in reach.zones if public.get(zone, zone))
        return replace(event, reach=replace(reach, targets=tuple(targets), zones=zones))

    def swapped(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: swapped(each) for key, each in value.items()}
        if type(value) in (tuple, list):
            return type(value)(map(swapped, value))
        return others.get(value, value) if isinstance(value, str) else value

    return replace(event, **swapped(asdict(event))) if others else event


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


def _said_once(events: list[Event], secrets: list[bool]) -> Iterator[Event]:
    """A blast makes the same check against many sections. Its working is told for the first."""
    last = None
    for event, secret in zip(events, secrets, strict=True):
        if isinstance(event, SectionHit) and event.hit.check and not event.hit.immune:
            working = event.hit.check, event.hit.durability, secret
            yield replace(event, hit=replace(event.hit, check=None)) if working == last else event
            last = working
        else:
            last = None
            yield event


__all__ = ["Line", "Tone", "narrate", "to_decide"]
