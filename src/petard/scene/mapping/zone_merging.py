"""Decides what a zone keeps of the zones that it replaces."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from petard.parsing.refusals import Refused
from petard.parsing.values import LONGEST_TEXT
from petard.rules import collapse
from petard.scene.map import Map
from petard.scene.things import Zone

SETTINGS = "weight", "supports", "sealed", "air_minutes", "labor_goal"
"""The collapse keys that the GM sets. The others (points, clock and labor) change in play."""
_BETWEEN_NOTES = " | "


def with_map_defaults(zone: Zone, map: Map) -> Zone:
    """Return the zone with the weight and supports that the map gives to new rooms."""
    weight, supports = map.weight or zone.collapse.weight, map.supports or zone.collapse.supports
    return replace(zone, collapse=replace(zone.collapse, weight=weight, supports=supports))


def merged_zone(zones: Sequence[Zone], map: Map) -> Zone:
    """Return one zone made of several, of the first one's kind.

    It has the highest points, the earliest failure, and the first value of each setting that is
    not the default. Notes are joined.
    """
    first = zones[0]
    if len(zones) == 1:
        return first
    states = [zone.collapse for zone in zones] if first.kind == "indoor" else [first.collapse]
    worst = max(states, key=lambda state: (state.failed, state.points))
    due = [each.fails_in for each in states if each.fails_in is not None and not worst.failed]
    usual = with_map_defaults(Zone(), map).collapse
    settings = {
        key: next((getattr(each, key) for each in states if getattr(each, key) != value), value)
        for key, value in _settings(usual).items()
    }
    points = max(each.points for each in states)
    return replace(
        first,
        collapse=replace(worst, **settings, points=points, fails_in=min(due, default=None)),
        revealed=all(zone.revealed for zone in zones),
        burning=first.burning or (first.kind == "indoor" and any(each.burning for each in zones)),
        notes=joined_notes([zone.notes for zone in zones]),
    )


def with_written_keys(old: Zone, new: Zone, keys: Collection[str]) -> Zone:
    """Return a new zone with the old one's values for all but the `keys` that the GM wrote."""
    played = (asdict(new.collapse).keys() - SETTINGS).isdisjoint(keys)
    settings = _settings(old.collapse) | {
        key: value for key, value in _settings(new.collapse).items() if key in keys
    }
    kind_from = new if "kind" in keys or "indoor" in keys else old
    return replace(
        new,
        collapse=replace(old.collapse if played else new.collapse, **settings),
        kind=kind_from.kind,
        keep_kind=kind_from.keep_kind,
        revealed=new.revealed if "revealed" in keys else old.revealed,
        notes=joined_notes([old.notes, new.notes]),
    )


def _settings(state: collapse.Zone) -> dict[str, Any]:
    return {key: getattr(state, key) for key in SETTINGS}


def joined_notes(notes: Iterable[str]) -> str:
    """Return several notes as one. Parts of one thing share its notes, so repeats are dropped."""
    parts = (part for text in notes if text for part in text.split(_BETWEEN_NOTES))
    joined = _BETWEEN_NOTES.join(dict.fromkeys(parts))
    if len(joined) > LONGEST_TEXT:
        raise Refused(
            f"that would join notes that come to over {LONGEST_TEXT:,} characters. "
            "Shorten them first."
        )
    return joined
