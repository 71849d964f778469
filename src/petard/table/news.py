"""The players' log: what changed from one players' view to the next.

It is saved with the GM's names, and the public names are filled in when it is read. It therefore
follows a renaming, and leaves out anything that is now out of sight.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar, get_args

from msgspec import Struct

from petard.narration.lines import the
from petard.parsing.words import spoken
from petard.scene.events import CreatureReached, Event, Exploded, Fell, Renamed, Tested, ZoneFell
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.visibility import is_secret
from petard.table.rows import Change
from petard.views.players import (
    WHOLE_ROOF,
    SeenCreature,
    seen_creature,
    seen_label,
    seen_structure,
    seen_zone,
)

E = TypeVar("E", bound=Event)

Topic = Literal["blast", "structure", "debris", "zone", "fall", "test", "creature"]
"""What a line is about, in the order that lines are listed."""

FEW_LINES = 3
"""Longer news may be cut off on a screen, so it lists the party first, then other creatures."""

_OPENS, _CLOSES = "{} opens.", "{} closes."


class News(Struct, frozen=True):
    """What the players saw of one action."""

    round: int
    lines: list[str]


class Sighting(Struct, frozen=True, array_like=True):
    """One line about the thing with this name. Its public name goes at the "{}"."""

    topic: Topic
    name: str
    text: str


class SavedNews(Struct, frozen=True, omit_defaults=True):
    """What the players saw of one action, and the names that it changed or removed."""

    round: int
    sightings: list[Sighting] = []
    renamed: dict[str, str] = {}
    removed: dict[str, str | None] = {}
    """What the players last called each thing, or None if it was out of sight."""
    joined: list[str] = []
    """The creatures that joined the party."""


def news_of(play: Play, changes: list[Change]) -> SavedNews | None:
    """Return what the players' log must keep of a finished action, if anything."""
    before, after = play.before, play.scene

    def witnessed(kind: type[E]) -> list[E]:
        return [
            event
            for events, seen in play.spans()
            for event in events
            if isinstance(event, kind)
            if seen_label(seen, event.name) and seen_label(after, event.name)
        ]

    def changed(field: str) -> list[str]:
        return [change.name for change in changes if change.field == field]

    gone = [
        name
        for field in ("structures", "zones", "creatures")
        for name in changed(field)
        if not after.has(name)
    ]
    renamed = {e.name: e.to for e in play.events if isinstance(e, Renamed) and e.name in gone}
    # A creature comes into view with its room or vehicle, though nothing about it has changed.
    riders = (name for name, each in after.creatures.items() if each.aboard)
    creatures = (
        after.creatures if changed("zones") else dict.fromkeys([*changed("creatures"), *riders])
    )
    sightings = [Sighting("blast", event.name, "{} explodes.") for event in witnessed(Exploded)]
    blown = {each.name for each in sightings}
    sightings += [
        Sighting("fall", event.name, f"{{}} falls {event.feet:g} ft.") for event in witnessed(Fell)
    ]
    sightings += [
        Sighting("test", event.name, _test_result(event))
        for event in witnessed(Tested)
        if after.creatures[event.name].hero
    ]
    sightings += [
        Sighting("structure", name, text)
        for name in changed("structures")
        if name not in blown
        for text in _structure(before, after, name)
    ]
    sightings += dict.fromkeys(
        Sighting("debris", event.name, "Debris falls in {}.")
        for event in witnessed(ZoneFell)
        if event.fall == "strike"
    )
    sightings += [
        Sighting("zone", name, text)
        for name in changed("zones")
        for text in _zone(before, after, name)
    ]
    sightings += [
        Sighting("creature", name, text)
        for name in creatures
        if name not in renamed.values()
        for text in _creature(before, after, name)
    ]
    told = {each.name for each in sightings if each.topic == "creature"}
    sightings += dict.fromkeys(
        Sighting("creature", event.name, "{} is hit.")
        for event in witnessed(CreatureReached)
        if event.save != "none" and event.name not in told
    )
    removed = {name: seen_label(before, name) for name in gone if name not in renamed}
    joined = [
        name
        for name in changed("creatures")
        if _is_hero(after, name) and not _is_hero(before, name) and name not in renamed.values()
    ]
    news = SavedNews(after.round, sightings, renamed, removed, joined)
    return news if sightings or gone or joined else None


def _is_hero(scene: Scene, name: str) -> bool:
    return name in scene.creatures and scene.creatures[name].hero


def worded(saved: Iterable[SavedNews], scene: Scene) -> Iterator[News]:
    """Yield the log as the players may now read it. Both it and `saved` are newest first."""
    labels: dict[str, str | None] = {}

    def label(name: str) -> str | None:
        if name not in labels:
            labels[name] = seen_label(scene, name)
        return labels[name]

    party = {label(name) for name, each in scene.creatures.items() if each.hero}

    for news in saved:
        # On a map, sections have no names for players, so the order must not follow the GM's.
        seen = sorted(
            (get_args(Topic).index(each.topic), public, _line(each.text, public), each.topic)
            for each in news.sightings
            if (public := label(each.name))
            if public != "a wall" or each.text not in (_OPENS, _CLOSES)
        )
        ranks = {
            line: 0 if public in party else 1 if topic in ("fall", "creature") else 2
            for _, public, line, topic in seen
        }
        if ranks:
            lines = sorted(ranks, key=ranks.__getitem__) if len(ranks) > FEW_LINES else [*ranks]
            yield News(news.round, lines)
        labels |= {old: label(new) for old, new in news.renamed.items()} | news.removed


def _line(text: str, public: str) -> str:
    return text.replace("{}", spoken(public) if text.startswith("{}") else the(public), 1)


def _test_result(test: Tested) -> str:
    return f"{{}} Tests {spoken(test.potential)} {test.track.score}: {spoken(test.result)}."


def _structure(before: Scene, after: Scene, name: str) -> Iterator[str]:
    was, now = seen_structure(before, name), seen_structure(after, name)
    if now and now.roof and name not in before.structures:
        was = WHOLE_ROOF
    if was and now:
        if was.stage != now.stage:
            yield f"{{}} is {'whole again' if now.stage == 'undamaged' else now.stage}."
        if was.burning != now.burning and now.stage != "razed":
            yield "{} is on fire." if now.burning else "{} has stopped burning."
        if was.open != now.open and now.kind != "wall":
            yield _OPENS if now.open else _CLOSES


def _zone(before: Scene, after: Scene, name: str) -> Iterator[str]:
    was, now = seen_zone(before, name), seen_zone(after, name)
    if not (was and now):
        return
    if now.failed and not was.failed:
        yield "{} comes down."
    elif not now.failed and was.shaking != now.shaking:
        yield "{} is shaking." if now.shaking else "{} is still again."
    if was.burning != now.burning:
        yield "{} is on fire." if now.burning else "{} has stopped burning."
    if was.cut_off != now.cut_off and not now.failed:
        yield "{} is cut off by rubble." if now.cut_off else "{} is no longer cut off."


def _creature(before: Scene, after: Scene, name: str) -> Iterator[str]:
    if is_secret(after, name):
        return
    if name not in before.creatures or is_secret(before, name):
        yield "{} comes into view."
    elif before.creatures[name] is not after.creatures[name]:
        was, now = seen_creature(before, name), seen_creature(after, name)
        if was and now and (parts := list(_differences(was, now))):
            yield f"{{}}: {'; '.join(parts)}."


def _differences(was: SeenCreature, now: SeenCreature) -> Iterator[str]:
    old, new = _figures(was), _figures(now)
    for label, figure in new.items():
        if old.get(label, figure) != figure:
            yield f"{label} {old[label]} → {figure}"
    if not now.party and was.health != now.health != "down":
        yield now.health
    yield from (each for each in now.conditions if each not in was.conditions)
    if "dead" not in now.conditions and "stabilized" not in now.conditions:
        for each in was.conditions:
            if each not in now.conditions:
                yield "recovers" if each == "stabilized" else f"no longer {each}"
    if bool(was.aboard) != bool(now.aboard):
        yield "aboard" if now.aboard else "on foot"
    if was.sheet and now.sheet:
        yield from (f"takes a {word}" for word, _ in now.sheet.scars[len(was.sheet.scars) :])


def _figures(seen: SeenCreature) -> dict[str, object]:
    if not seen.sheet:
        return {}
    armor = ", ".join(str(layer.value) for layer in seen.sheet.armor)
    return ({"armor": armor} if armor else {}) | dict[str, object](seen.sheet.figures())
