"""What happened, with its arithmetic. Text, JSON and pages are all made from these."""

import re
from typing import Any, Literal

from msgspec import Struct

from petard.dice import Roll
from petard.rules import collapse, resistance, ruin, stress
from petard.scene.resolution.targets import Reach, Save
from petard.scene.scene import Kind
from petard.scene.things import Attack

Trait = Literal["resistant", "vulnerable", "immune"]


def _tag(name: str) -> str:
    return re.sub("(?<=.)([A-Z])", r" \1", name).lower()


class Event(Struct, frozen=True, tag_field="event", tag=_tag):
    """`name` is the thing that it happened to."""

    name: str

    @property
    def mentions(self) -> tuple[str, ...]:
        """The things that telling it gives away."""
        return (self.name,)


class Rolled(Event, frozen=True):
    roll: Roll


class AttackLanded(Event, frozen=True):
    attack: Attack
    reach: Reach


class HitBegun(Event, frozen=True):
    number: int


class DamageRolled(Event, frozen=True):
    base: Roll | None
    extra: Roll | None
    damage: resistance.Damage


class DiceExploded(Event, frozen=True):
    explosions: tuple[stress.Explosion, ...]


class Unharmed(Event, frozen=True):
    why: Literal["shielded", "unbreached", "gone", "indestructible", "no demolition", "no damage"]
    shield: str | None = None

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.shield or ""


class SectionHit(Event, frozen=True):
    hit: ruin.Hit
    passes_to: tuple[str, ...] = ()

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.passes_to


class SectionChanged(Event, frozen=True):
    by: Literal["ruin", "fire", "repair", "ignite", "extinguish"]
    before: ruin.Section
    after: ruin.Section


class HazardLoomed(Event, frozen=True):
    stage: ruin.Stage
    hazard: ruin.Hazard


class LayerHit(Event, frozen=True):
    hit: resistance.Hit
    armor: bool = False


class LayerRepaired(Event, frozen=True):
    before: resistance.Layer
    after: resistance.Layer
    armor: bool = False


class CreatureReached(Event, frozen=True):
    arrived: resistance.Damage
    save: Save | None
    saved: resistance.Damage
    cover: bool


class DamageConverted(Event, frozen=True):
    damage: resistance.Damage


class ArmorRangeMet(Event, frozen=True):
    damage: int
    drive: int
    armor_range: tuple[int, int]
    through: int


class HitPointsLost(Event, frozen=True):
    damage: int
    trait: Trait | None
    dealt: int
    before: int
    after: int
    overkill: int


class Wounded(Event, frozen=True):
    wound: stress.Wound


class Injured(Event, frozen=True):
    injury: collapse.Injury


class GaveWay(Event, frozen=True):
    """The one roll for a kind of structure. `name` is that kind."""

    structures: tuple[str, ...]
    roll: Roll

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.structures


class SupportsHit(Event, frozen=True):
    supports: str
    blow: collapse.Blow
    roll: Roll | None


class PointsAdded(Event, frozen=True):
    parts: tuple[int, ...]
    factors: dict[str, float]
    points: int
    before: collapse.Zone
    after: collapse.Zone
    degree_name: str


class TimePassed(Event, frozen=True):
    before: int
    after: int


class ClockStopped(Event, frozen=True):
    rounds_left: int


class ZoneFell(Event, frozen=True):
    fall: collapse.Fall
    round: int
    air_ends: int | None = None


class StillStanding(Event, frozen=True):
    """A zone has not failed after so many rounds, or, with None, never will."""

    rounds: int | None


class DebrisFell(Event, frozen=True):
    debris: collapse.Debris
    victim: collapse.Victim


class PhaseEnded(Event, frozen=True):
    round: int


class AirRanOut(Event, frozen=True):
    round: int
    buried: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.buried


class Moved(Event, frozen=True):
    zone: str | None
    behind: str | None
    at: tuple[float, float] | None


class Stood(Event, frozen=True):
    pass


class TriedToFree(Event, frozen=True):
    ally: str | None
    save: collapse.Save


class TriedToEscape(Event, frozen=True):
    save: collapse.Save
    plight: collapse.Plight


class Worked(Event, frozen=True):
    roll: Roll
    strength: int
    score: int
    exhaustion: int


class LaborPooled(Event, frozen=True):
    round: int
    labor: int
    goal: int
    before: collapse.Zone
    after: collapse.Zone
    freed: tuple[str, ...] = ()

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.freed


class Healed(Event, frozen=True):
    roll: Roll
    measure: str
    before: int
    after: int


class CharacterChanged(Event, frozen=True):
    by: Literal["marks", "rest", "spend", "countdown", "scar", "overrule"]
    before: stress.Character
    after: stress.Character


class Tested(Event, frozen=True):
    roll: Roll | None
    potential: stress.Potential
    track: stress.Track
    result: stress.Result
    before: stress.Countdown
    after: stress.Countdown


class Added(Event, frozen=True):
    """`name` is the kind of thing."""

    names: tuple[str, ...]


class Removed(Event, frozen=True):
    kind: Kind


class Renamed(Event, frozen=True):
    to: str


class Opened(Event, frozen=True):
    open: bool


class Remade(Event, frozen=True):
    """`name` is the material."""

    structures: tuple[str, ...]


class Drawn(Event, frozen=True):
    """`name` is the kind of thing."""

    names: tuple[str, ...]


class Rezoned(Event, frozen=True):
    """A zone was parted from another, or takes in several."""

    sources: tuple[str, ...]


class Overruled(Event, frozen=True):
    changes: dict[str, tuple[Any, Any]]
    """Each key's value before and after, as the scene file writes them."""
