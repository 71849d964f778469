"""The players' log. It compares two players' views, so it can hold nothing that they lack."""

from collections.abc import Iterator

from petard.narration.lines import the
from petard.parsing.words import spoken
from petard.scene.events import Event, ZoneFell
from petard.scene.scene import Scene
from petard.table.state import Change
from petard.views.players import SeenCreature, seen_creature, seen_structure, seen_zone


def news_of(before: Scene, after: Scene, changes: list[Change], events: list[Event]) -> list[str]:
    def changed(field: str) -> list[str]:
        return sorted(change.name for change in changes if change.field == field)

    # On a map, sections have no names for players, so the order must not follow names either.
    lines = sorted(
        line for name in changed("structures") for line in _structure(before, after, name)
    )
    for event in events:
        if isinstance(event, ZoneFell) and event.fall == "strike" and seen_zone(after, event.name):
            lines.append(f"Debris falls in {the(event.name)}.")
    lines += [line for name in changed("zones") for line in _zone(before, after, name)]
    lines += [line for name in changed("creatures") for line in _creature(before, after, name)]
    return list(dict.fromkeys(lines))


def _structure(before: Scene, after: Scene, name: str) -> Iterator[str]:
    was, now = seen_structure(before, name), seen_structure(after, name)
    if was and now:
        subject = f"A {now.kind}" if name in after.lines else spoken(name)
        if was.stage != now.stage:
            yield f"{subject} is {'whole again' if now.stage == 'undamaged' else now.stage}."
        if was.burning != now.burning and now.stage != "razed":
            yield f"{subject} {'is on fire' if now.burning else 'has stopped burning'}."
        if was.open != now.open:
            yield f"{subject} {'opens' if now.open else 'closes'}."


def _zone(before: Scene, after: Scene, name: str) -> Iterator[str]:
    was, now = seen_zone(before, name), seen_zone(after, name)
    if was and now and now.failed and not was.failed:
        yield f"{spoken(name)} comes down."
    elif was and now and not now.failed and was.shaking != now.shaking:
        yield f"{spoken(name)} {'is shaking' if now.shaking else 'is still again'}."


def _creature(before: Scene, after: Scene, name: str) -> Iterator[str]:
    was, now = seen_creature(before, name), seen_creature(after, name)
    if was and now and (parts := list(_differences(was, now))):
        yield f"{spoken(name)}: {'; '.join(parts)}."
    elif now and not was:
        yield f"{spoken(name)} comes into view."


def _differences(was: SeenCreature, now: SeenCreature) -> Iterator[str]:
    old, new = _figures(was), _figures(now)
    for label, figure in new.items():
        if old.get(label, figure) != figure:
            yield f"{label} {old[label]} → {figure}"
    if not now.party and was.health != now.health != "down":
        yield now.health
    yield from (each for each in now.conditions if each not in was.conditions)
    if "dead" not in now.conditions and "stabilized" not in now.conditions:
        yield from (f"no longer {each}" for each in was.conditions if each not in now.conditions)
    if len(now.scars or ()) > len(was.scars or ()):
        yield "takes a Scar"


def _figures(seen: SeenCreature) -> dict[str, object]:
    countdown = seen.countdown or {}
    figures: dict[str, object] = {
        "armor": ", ".join(map(str, seen.armor or ())) or None,
        "hit points": seen.hp,
        "damage": seen.damage,
        **{f"{track.title()} Stress": boxes for track, boxes in (seen.stress or {}).items()},
        "Marks": seen.marks,
        "Hope": countdown.get("hope"),
        "Dread": countdown.get("dread"),
    }
    return {label: figure for label, figure in figures.items() if figure is not None}
