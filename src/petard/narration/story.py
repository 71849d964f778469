"""Narrates each event, decides whether the players may hear it, and readies it for abridging."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, takewhile
from typing import Any

from msgspec.structs import asdict, replace

from petard.narration.abridging import FEW, Role, Told
from petard.narration.attacks import MOST_NAMED
from petard.narration.grouping import Subject
from petard.narration.lines import Line, tell
from petard.narration.outcomes import CAUSES, WITH_CAUSES, can_be_abridged, outcomes
from petard.parsing.words import spoken
from petard.scene.events import (
    DamageRolled,
    DiceExploded,
    Event,
    GaveWay,
    Overruled,
    PhaseEnded,
    TimePassed,
    ZoneFell,
)
from petard.scene.kinds.section import SectionHit
from petard.scene.resolution.landing import AttackLanded
from petard.scene.resolution.reach import with_onward
from petard.scene.scene import Scene
from petard.scene.visibility import SECRET_KEYS

PublicNames = Mapping[str, str | None]
Span = tuple[Sequence[Event], PublicNames]
"""A run of events, and the public names that things had while it lasted."""


def story_of(spans: Sequence[Span], scene: Scene) -> tuple[list[Told], list[Line]]:
    """Return each event as it is told, and the notes on the names that the players know."""
    timed = any(isinstance(each, TimePassed) for events, _ in spans for each in events)
    story: list[Told] = []
    renamed: dict[str, str] = {}
    for span in spans:
        told, names = _tell_span(span, scene, timed, start=len(story))
        story += told
        renamed |= names
    return story, public_name_notes(renamed)


def _tell_span(
    span: Span, scene: Scene, timed: bool, start: int
) -> tuple[list[Told], dict[str, str]]:
    """Return a span's events as told, and the public names in them that differ from the GM's."""
    events, public = span
    events = _checks_first([_creatures_first(each, public, scene) for each in events])
    secrets = _secrets(events, public)
    barriers = {
        shield.name
        for event in events
        if isinstance(event, AttackLanded)
        for target in event.reach.targets
        if target.name in scene.creatures and public.get(target.name)
        for shield in target.shields
    }
    story: list[Told] = []
    renamed: dict[str, str] = {}
    pairs = zip(_said_once(events, secrets), secrets, strict=True)
    for place, (event, secret) in enumerate(pairs, start):
        own = event.name
        if secret:
            lines = [Line(line.text, "secret") for line in tell(event)]
        else:
            others = {
                name: to for name in event.mentions if (to := public.get(name)) and to != name
            }
            event = _for_players(event, public, others)
            lines = list(tell(event))
            renamed |= others
        subject = Subject(event.name, _noun(scene, own), secret)
        if not can_be_abridged(event):
            story.append(Told(place, subject, lines))
            continue
        found = list(outcomes(event))
        opened = own in barriers and any(each.tone == "grave" for each in found)
        role = "barrier" if opened and not isinstance(event, CAUSES) else _role(event, subject)
        round = getattr(event, "round", None) if timed else None
        story.append(Told(place, subject, lines, role, found, _begins(event), round))
    return story, renamed


def _noun(scene: Scene, name: str) -> str:
    if structure := scene.structures.get(name):
        return structure.kind
    return "creature" if name in scene.creatures else "zone"


def _role(event: Event, subject: Subject) -> Role:
    if isinstance(event, CAUSES | WITH_CAUSES):
        return "cause"
    if isinstance(event, GaveWay) or subject.noun == "zone":
        return "zone"
    return "creature" if subject.noun == "creature" else "structure"


def _begins(event: Event) -> str | None:
    follows = isinstance(event, ZoneFell) and (event.with_zone or event.fall == "strike")
    return type(event).__name__ if isinstance(event, CAUSES) and not follows else None


def _creatures_first(event: Event, public: PublicNames, scene: Scene) -> Event:
    """Return an attack with its creatures first, if its heading cannot name every target."""
    if not isinstance(event, AttackLanded):
        return event
    targets = event.reach.targets
    if sum(not each.spilled and bool(public.get(each.name)) for each in targets) <= MOST_NAMED:
        return event
    targets = tuple(sorted(targets, key=lambda each: each.name not in scene.creatures))
    return replace(event, reach=replace(event.reach, targets=targets))


def public_name_notes(renamed: Mapping[str, str]) -> list[Line]:
    """Return the GM's notes on which of their names the players know by others."""
    pairs = [f"{spoken(public)} is your {name}" for name, public in renamed.items()]
    together = [", ".join(pairs)] if len(pairs) > FEW else pairs
    return [Line(f"The players' {each}.", "secret") for each in together]


def is_public(event: Event, public: PublicNames) -> bool:
    """Return whether the players may know of an event and of everything that it mentions."""
    return not event.gm_only and all(public.get(name, True) for name in event.mentions)


def _secrets(events: list[Event], public: PublicNames) -> list[bool]:
    """Return, for each event, whether it is for the GM alone."""
    # If nothing in sight is touched, even a roll that names no one would give something away.
    all_unseen = bool(public) and not any(public.values())

    def is_secret(event: Event) -> bool:
        if isinstance(event, AttackLanded | TimePassed):
            return False  # These are headings, and leave out what is secret.
        if isinstance(event, Overruled) and not SECRET_KEYS.isdisjoint(event.changes):
            return True
        return all_unseen or not is_public(event, public)

    secrets, out_of_sight = list(map(is_secret, events)), False
    for place, event in enumerate(events):
        if isinstance(event, PhaseEnded):
            # The fires' effects come next. If all of those are secret, so is the phase's end.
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
    """Return the event with public names. `others` maps the GM's names to any that differ."""
    if isinstance(event, AttackLanded):
        reach = event.reach
        targets = [
            replace(each, name=name, onward=())
            for each in with_onward(reach.targets)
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


def _checks_first(events: list[Event]) -> list[Event]:
    """Return the events with the Demolition checks before the damage, as they were rolled."""
    if not events or not isinstance(events[0], AttackLanded):
        return events
    rolls = list(takewhile(lambda each: isinstance(each, DamageRolled | DiceExploded), events[1:]))
    checks = list(takewhile(lambda each: isinstance(each, SectionHit), events[1 + len(rolls) :]))
    return [events[0], *checks, *rolls, *events[1 + len(rolls) + len(checks) :]]


def _said_once(events: list[Event], secrets: list[bool]) -> Iterator[Event]:
    """Yield the events, with a check that repeats for many sections left only on the first."""
    last: dict[bool, object] = {}  # A secret line must not change the public one after it.
    for event, secret in zip(events, secrets, strict=True):
        if isinstance(event, SectionHit) and event.hit.check and not event.hit.immune:
            working = event.hit.check, event.hit.durability
            same = working == last.get(secret)
            yield replace(event, hit=replace(event.hit, check=None)) if same else event
            last[secret] = working
        else:
            last[secret] = None
            yield event
