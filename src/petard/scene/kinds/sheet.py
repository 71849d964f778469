"""How a structure or a body is shown. Each kind fills in a sheet, and every front end draws it."""

from typing import Literal

from msgspec import Struct

from petard.rules.common import Defenses

Health = Literal["unhurt", "hurt", "badly hurt", "down"]
Look = Literal["stone", "brick", "wood", "metal", "glass", "cloth", "bone"]


class Gauge(Struct, frozen=True, omit_defaults=True):
    """A number out of a whole: a bar, or a row of pips if they are few enough to count."""

    label: str
    value: int
    whole: int
    style: Literal["left", "armor", "harm", "ruin", "marks", "hope", "dread"]
    measure: str = ""
    """What the value is called in a sentence, if the label will not do."""
    filled: int | None = None
    """How much of the bar is filled, for a value that goes round it again and again."""
    key: str | None = None
    """The key that the GM sets by clicking a pip."""
    steps: tuple[int, ...] = ()
    """The pips at which a new stage starts."""

    @property
    def figure(self) -> str:
        return f"{self.value}/{self.whole}" if self.filled is None else str(self.value)


class Track(Struct, frozen=True):
    """A row of boxes that fill from the left, with some spent at the right."""

    label: str
    size: int
    filled: int
    spent: int
    measure: str
    key: str


class Sheet(Struct, frozen=True, omit_defaults=True):
    """Players see the whole sheet of a member of the party, so it holds nothing else."""

    summary: str
    """One line: what a structure is made of, or how a body is faring."""
    gauge: Gauge | None = None
    counters: tuple[Gauge, ...] = ()
    tracks: tuple[Track, ...] = ()
    tags: tuple[str, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()
    """Lasting marks, each with its heading, such as a Scar."""


def defenses(of: Defenses) -> dict[str, str]:
    """Return the types that something is vulnerable to, resists and is immune to, by heading."""
    types = {"Vulnerable": of.vulnerable, "Resists": of.resists, "Immune": of.immune}
    return {heading: ", ".join(each) for heading, each in types.items()}
