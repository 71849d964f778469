"""Narrates the GM's own changes."""

from petard.narration.labels import in_words
from petard.narration.lines import Line, Lines, tell, the
from petard.parsing.words import counted, sample, spoken
from petard.scene import events

_STATES = {"hidden", "secret", "revealed", "open", "burning", "sealed", "flammable", "low"}
_STATES |= {"knocked_down", "pinned", "buried", "airless", "failed"}
_FROM_ZERO = "stress.", "spent.", "saves.", "injuries."
"""Keys that start with one of these are absent when their value is 0."""


@tell.register
def _(event: events.Moved) -> Lines:
    if event.out_of:
        yield Line(f"{spoken(event.name)} gets out of {the(event.out_of)}.")
        if not (event.at or event.zone or event.behind or event.aboard):
            return
    places = [f"to {event.at[0]:g},{event.at[1]:g}"] if event.at else []
    places += [f"in {the(event.zone)}" if event.zone else "outside every zone"]
    places += [f"behind {the(event.behind)}"] if event.behind else []
    places += [f"aboard {the(event.aboard)}"] if event.aboard else []
    yield Line(f"{spoken(event.name)} {'moves' if event.at else 'is now'} {', '.join(places)}.")


@tell.register
def _(event: events.Added) -> Lines:
    yield Line(f"Added {counted(len(event.names), event.name)}: {sample(event.names, 12)}.")


@tell.register
def _(event: events.Brought) -> Lines:
    how = "is back, as they now are" if event.replaced else "comes along"
    yield Line(f"{spoken(event.name)} {how}.")


@tell.register
def _(event: events.Removed) -> Lines:
    yield Line(f"Removed the {event.kind} {event.name}.")


@tell.register
def _(event: events.Renamed) -> Lines:
    yield Line(f"Renamed {event.name} to {event.to}.")


@tell.register
def _(event: events.Overruled) -> Lines:
    changes = [_changed(key, *pair) for key, pair in event.changes.items()]
    yield Line(f"{spoken(event.name)}: {'; '.join(changes) or 'no change'}.")


def _changed(key: str, old: object, new: object) -> str:
    name = in_words(key)
    if isinstance(old, bool) or isinstance(new, bool):
        if key in _STATES:
            return f"{'now' if new else 'no longer'} {name}"
        return f"{name} {'cleared' if new is None else 'turned on' if new else 'turned off'}"
    if key.startswith(_FROM_ZERO):
        old, new = old or 0, new or 0
    # A key with no value often has a default, so "none" would misstate it.
    if old in (None, "") or new in (None, ""):
        return f"{name} cleared" if new in (None, "") else f"{name} set to {shown(new)}"
    return f"{name} {shown(old)} → {shown(new)}"


def shown(value: object) -> str:
    """Return a value as it would be typed.

    >>> shown({"might": 4, "proof": ["fire"], "open": True})
    'might 4, proof fire, open true'
    """
    if isinstance(value, dict):
        return ", ".join(f"{key} {shown(inner)}" for key, inner in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value)) or "none"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value) or '""'
