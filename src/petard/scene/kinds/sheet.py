"""How a structure or a body is shown. Each kind fills in a sheet, and every front end draws it."""

from typing import Literal

from msgspec import Struct

from petard.parsing.words import listed
from petard.rules.common import Defenses, trait_against
from petard.scene.attacks import Attack

Health = Literal["unhurt", "hurt", "badly hurt", "down"]
Look = Literal["stone", "brick", "wood", "metal", "glass", "cloth", "bone"]


class Gauge(Struct, frozen=True, omit_defaults=True):
    """A value out of a maximum. It is drawn as a bar, or as a row of pips if it is `counted`."""

    label: str
    value: int
    whole: int
    style: Literal["left", "armor", "harm", "ruin", "marks", "hope", "dread"]
    measure: str = ""
    """What the value is called in a sentence, if that differs from the label."""
    filled: int | None = None
    """How much of the bar is filled, for a value that wraps around at `whole`."""
    key: str | None = None
    """The key that the GM sets by clicking a pip."""
    steps: tuple[int, ...] = ()
    """The pips at which a new stage starts."""
    unit: str = ""

    @property
    def counted(self) -> bool:
        """Whether the gauge is drawn as separate pips."""
        return self.style not in ("left", "armor", "harm")

    @property
    def figure(self) -> str:
        """The value as text, such as "7/10"."""
        alone = self.filled is not None or (self.unit and self.value == self.whole)
        return f"{self.value}{'' if alone else f'/{self.whole}'} {self.unit}".strip()


class Track(Struct, frozen=True):
    """A row of boxes that fill from the left, with some spent at the right."""

    label: str
    size: int
    filled: int
    spent: int
    measure: str
    key: str


class Sheet(Struct, frozen=True, omit_defaults=True):
    """A thing's state, ready to draw. Players see a party member's sheet, so it has no secrets."""

    summary: str
    """One line: what a structure is made of, or how a body is faring."""
    gauge: Gauge | None = None
    counters: tuple[Gauge, ...] = ()
    tracks: tuple[Track, ...] = ()
    tags: tuple[str, ...] = ()
    stats: tuple[tuple[str, str], ...] = ()
    """Small figures, each with its heading."""
    scars: tuple[tuple[str, str], ...] = ()
    """Lasting harms, each with what its game calls it."""
    armor: tuple[Gauge, ...] = ()

    @property
    def harm(self) -> int:
        """A number that rises when the thing is harmed. Use it only for comparing."""
        gauges = [*self.armor, *filter(None, [self.gauge])]
        lost = (g.whole - g.value if g.style in ("left", "armor") else g.value for g in gauges)
        return sum(lost) + sum(track.filled for track in self.tracks)

    def figures(self) -> dict[str, int]:
        """Return each number that play can change, by what it is called in a sentence."""
        main = {self.gauge.measure or self.gauge.label: self.gauge.value} if self.gauge else {}
        tracks = {track.measure: track.filled for track in self.tracks}
        return tracks | main | {each.label: each.value for each in self.counters}


def defenses(of: Defenses) -> dict[str, str]:
    """Return the types that something is vulnerable to, resists and is immune to, by heading."""
    types = {"Vulnerable": of.vulnerable, "Resists": of.resists, "Immune": of.immune}
    return {heading: ", ".join(each) for heading, each in types.items()}


def immune_to(attack: Attack, of: Defenses) -> str | None:
    """Return "is immune to ..." if the defenses stop all of an attack's types, or else None."""
    if all(trait_against(type, of) == "immune" for type in attack.types):
        return f"is immune to {listed(attack.types)}, and needs another type of damage."
    return None
