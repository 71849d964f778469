"""Events as words: the arithmetic, in each game's own terms, for a GM to read aloud."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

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
from petard.narration.abridging import abridge
from petard.narration.lines import Line, Tone
from petard.narration.pending_decisions import to_decide
from petard.narration.story import PublicNames, Span, is_public, story_of
from petard.scene.events import (
    Event,
    GaveWay,
    LaborPooled,
    PointsAdded,
    SupportsHit,
    TriedToEscape,
    ZoneFell,
)
from petard.scene.scene import Scene

STAND_INS = "(Collapse's tables are Petard's stand-ins, unless the scene has its own.)"


class Narration(NamedTuple):
    lines: list[Line]
    """The lines to read aloud, abridged if they are many."""
    full: list[Line]
    """The lines with all of their arithmetic."""


def narrate(events: Iterable[Event], public: PublicNames | None = None) -> list[Line]:
    """Return the lines for some events, in full, given `visibility.public_names` for them.

    A line that mentions a secret is marked as not for reading aloud. The rest use public names.
    """
    spans = [(list(events), public or {})]
    story, notes = story_of(spans, Scene())
    return [*(line for each in story for line in each.lines), *notes, *stand_in_note(spans)]


def narration(spans: Sequence[Span], scene: Scene) -> Narration:
    """Return an action's lines, abridged and in full. `scene` is as the action left it."""
    story, notes = story_of(spans, scene)
    full = [line for each in story for line in each.lines]
    return Narration(abridge(story) + notes if len(full) > 1 else full + notes, full + notes)


def stand_in_note(spans: Iterable[Span]) -> list[Line]:
    """Return the note about Collapse's tables, if any of these events used them."""
    seen = [is_public(e, public) for events, public in spans for e in events if _uses_stand_ins(e)]
    return [Line(STAND_INS, "quiet" if any(seen) else "secret")] if seen else []


def _uses_stand_ins(event: Event) -> bool:
    if isinstance(event, PointsAdded):
        return event.after.degree > event.before.degree
    return isinstance(event, GaveWay | SupportsHit | ZoneFell | TriedToEscape | LaborPooled)


__all__ = [
    "STAND_INS",
    "Line",
    "Narration",
    "Tone",
    "narrate",
    "narration",
    "stand_in_note",
    "to_decide",
]
