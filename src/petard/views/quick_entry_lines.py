"""How quick entry has read a line, for the GM to check before anyone is added."""

from msgspec import Struct

from petard.narration.edits import shown
from petard.parsing.messages import Wording
from petard.parsing.words import spoken
from petard.scene.actions.quick_entry import LinePreview
from petard.scene.document.entries import values_of
from petard.scene.rules import Rules
from petard.scene.things import PARTY

_LISTED = (
    *("ac", "potentials", "armor", "armor_range", "resists", "immune", "vulnerable", "proof"),
    *("bane", "like", "zone", "behind", "aboard", "at"),
)


class ReadLine(Struct, frozen=True):
    number: int
    line: str
    names: list[str] = []
    """The creatures that the line adds. A heading adds none."""
    party: bool = False
    figures: str = ""
    place: str | None = None
    """The name by which to move them onto the map, if they have no position yet."""
    error: str | None = None
    span: tuple[int, int] = (0, 0)
    """The characters of the line that the error is about."""

    @property
    def who(self) -> str:
        """The creatures in words, such as "Goblin 1 to 6"."""
        if len(self.names) < 2:
            return spoken("".join(self.names))
        return f"{spoken(self.names[0])} to {self.names[-1].rpartition('-')[2]}"


def read_line(reading: LinePreview, rules: Rules, wording: Wording) -> ReadLine:
    """Return how a line was read, in one front end's words."""
    if not reading.creatures:
        error = reading.fault.worded(wording) if reading.fault else None
        return ReadLine(reading.number, reading.line, error=error, span=reading.span)
    name, first = next(iter(reading.creatures.items()))
    values = values_of(first)
    figures = [
        first.body.sheet(rules).summary,
        *(f"{key.replace('_', ' ')} {shown(values[key])}" for key in _LISTED if values.get(key)),
        *(f"{key} {values[key]}" for key in ("dex", "str") if values[key] and not first.like),
        *([f"saves {shown(first.saves)}"] if first.saves and not first.like else []),
        *(["hidden"] if first.hidden else []),
        *([f"notes: {first.notes}"] if first.notes and not first.like else []),
    ]
    place = None if first.at or first.aboard else PARTY if first.hero else first.group or name
    names = list(reading.creatures)
    return ReadLine(reading.number, reading.line, names, first.hero, " · ".join(figures), place)
