"""The events that actions record. Narration, JSON and pages are all made from them.

An event that concerns just one kind of structure or body is declared in that kind's module.
"""

import re
from typing import Any, ClassVar, Literal

from msgspec import Struct

from petard.dice import Roll
from petard.rules import collapse, resistance, stress
from petard.scene.attacks import DamagePart
from petard.scene.saves import Save, Share

Immunity = Literal["indestructible", "no demolition", "no damage", "spared"]
"""Why an attack can do nothing to something, whatever the dice show."""


def _tag(name: str) -> str:
    return re.sub("(?<=.)([A-Z])", r" \1", name).lower()


class Event(Struct, frozen=True, tag_field="event", tag=_tag):
    """Something that happened. `name` is the thing that it happened to, unless a subclass says."""

    name: str

    stops_clock: ClassVar[bool] = False
    """Whether a wait ends in this round, if the players see it happen to someone."""

    @property
    def mentions(self) -> tuple[str, ...]:
        """The names of the things that the event would reveal to anyone who is told of it."""
        return (self.name,)

    @property
    def gm_only(self) -> bool:
        """Whether it gives away a secret, even if all that it mentions is in sight."""
        return False

    @property
    def fallout(self) -> bool:
        """Whether the event brought Fallout, which the odds count."""
        return False


class Rolled(Event, frozen=True):
    roll: Roll


class HitBegun(Event, frozen=True):
    number: int


class DamageRolled(Event, frozen=True):
    rolls: tuple[tuple[DamagePart, Roll], ...]
    damage: resistance.Damage
    unseen: tuple[str, ...] = ()
    """All that could take the damage, if none of it is in sight."""

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.unseen


class DiceExploded(Event, frozen=True):
    explosions: tuple[stress.Explosion, ...]


class Unharmed(Event, frozen=True):
    why: Literal["shielded", "unbreached", "gone", Immunity]
    shield: str | None = None

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.shield or ""


class OneChosen(Event, frozen=True):
    """A single shot has passed `name`, and the roll picks which of those behind it is hit."""

    among: tuple[str, ...]
    roll: Roll

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.among


class NoEffect(Event, frozen=True):
    """The GM gave the option `name`, and it could not affect anything."""

    @property
    def mentions(self) -> tuple[str, ...]:
        return ()


class ShieldPassedBy(Event, frozen=True):
    """`name` is behind `shield`, but the map does not put that in this attack's way."""

    shield: str

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.shield


class LayerHit(Event, frozen=True):
    hit: resistance.Hit
    armor: bool = False


class LayerRepaired(Event, frozen=True):
    before: resistance.Layer
    after: resistance.Layer
    armor: bool = False


class SaveRolled(Event, frozen=True):
    """A creature has made a save. `roll` is None if it was helpless."""

    save: Save
    roll: Roll | None
    bonus: int
    passed: bool


class CreatureReached(Event, frozen=True):
    arrived: resistance.Damage
    save: Share | None
    saved: resistance.Damage
    cover: bool
    stress: int = 0
    """The Stress that the attack gives directly, before the save."""

    stops_clock: ClassVar[bool] = True


class DamageConverted(Event, frozen=True):
    damage: resistance.Damage


class ArmorRangeMet(Event, frozen=True):
    damage: int
    drive: int
    armor_range: tuple[int, int]
    through: int


class GaveWay(Event, frozen=True):
    """Structures of the kind `name` have given way, and share one roll of collapse points."""

    structures: tuple[str, ...]
    roll: Roll

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.structures


class SupportsHit(Event, frozen=True):
    supports: str
    blow: collapse.Blow
    roll: Roll | None


class PointsWorking(Struct, frozen=True, omit_defaults=True):
    """The arithmetic behind the points that one attack or fire gave a zone."""

    roll: int = 0
    weight: int = collapse.IN_FULL
    """The percentage at which `roll` counts."""
    further: int = 0
    area: int = 0
    factors: tuple[tuple[str, float], ...] = ()
    limit: collapse.Limit | None = None
    lost: float = 0
    """The share of the zone's support that has just been lost."""
    gone: float = 0
    """The share of the zone's support that has been lost in all."""


class PointsAdded(Event, frozen=True):
    points: int
    before: collapse.Zone
    after: collapse.Zone
    degree_name: str
    working: PointsWorking = PointsWorking()
    deck: bool = False
    """Whether the zone is a deck, which has nothing overhead to drop."""


class TimePassed(Event, frozen=True):
    before: int
    after: int
    minute: int = collapse.RULES.minute
    """The rounds in a minute."""


class ClockStopped(Event, frozen=True):
    rounds_left: int
    minute: int = collapse.RULES.minute


class ZoneFell(Event, frozen=True):
    fall: collapse.Fall
    round: int
    air_ends: int | None = None
    with_zone: str | None = None
    """The zone below, if its failure brought this one down."""
    minute: int = collapse.RULES.minute

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.with_zone or ""


class StillStanding(Event, frozen=True):
    """A zone has not failed after `rounds` rounds. With None, it never will."""

    rounds: int | None


class DebrisFell(Event, frozen=True):
    debris: collapse.Debris
    victim: collapse.Victim
    stowaways: tuple[str, ...] = ()
    """The hidden riders of an object that is struck only because they are aboard."""

    stops_clock: ClassVar[bool] = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.stowaways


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
    aboard: str | None = None
    out_of: str | None = None
    """The vehicle that it has left."""

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.zone or "", self.behind or "", self.aboard or "", self.out_of or ""


class Stood(Event, frozen=True):
    pass


class TriedToFree(Event, frozen=True):
    ally: str | None
    save: collapse.Save

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.ally or ""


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
        return self.name, *self.freed


class Healed(Event, frozen=True):
    roll: Roll | None
    """None for a long rest."""
    measure: str
    before: int
    after: int


class Tested(Event, frozen=True):
    roll: Roll | None
    potential: stress.Potential
    track: stress.Track
    result: stress.Result
    before: stress.Countdown
    after: stress.Countdown
    shift: stress.Shift | None = None


class Refreshed(Event, frozen=True):
    """A rest has cleared this much fatigue and exhaustion."""

    fatigue: int
    exhaustion: int


class ConditionChanged(Event, frozen=True):
    condition: str
    holds: bool


class Added(Event, frozen=True):
    """Things of the kind `name` have been added."""

    names: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.names


class Brought(Event, frozen=True):
    """One of the party has come from another table."""

    replaced: bool
    unplaced: bool


class Removed(Event, frozen=True):
    kind: str


class Renamed(Event, frozen=True):
    to: str

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.to


class Opened(Event, frozen=True):
    open: bool


class Remade(Event, frozen=True):
    """Structures have been given the material `name`."""

    structures: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.structures


class Drawn(Event, frozen=True):
    """Things of the kind `name` have been drawn on the map."""

    names: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.names


class Guessed(Event, frozen=True):
    """Zones were guessed again for the setting `name`. `zones` are the new or changed ones."""

    zones: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.zones


class Rezoned(Event, frozen=True):
    """A zone was split from one of its `sources`, or merged from several."""

    sources: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.sources


class GridSet(Event, frozen=True):
    """The grid has been changed. `name` is its type."""

    feet: float
    size: tuple[float, float]
    pixels: float | None

    @property
    def mentions(self) -> tuple[str, ...]:
        return ()


class MapAdded(Event, frozen=True):
    """The storey `name` has been added. `linked` counts the zones that now rest on others."""

    storey: int
    linked: int


class PictureSet(Event, frozen=True):
    """The picture has been added, replaced, changed or removed, as `name` says."""

    pixels: tuple[int, int] | None = None
    crop: tuple[int, int, int, int] | None = None
    misfit: tuple[float, float] | None = None
    """The map's size, if the picture is stretched out of shape to cover it."""
    shown: bool = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return ()


class Overruled(Event, frozen=True):
    changes: dict[str, tuple[Any, Any]]
    """Each key's value before and after, as the scene file writes them."""

    @property
    def mentions(self) -> tuple[str, ...]:
        values = [value for pair in self.changes.values() for value in pair]
        values += [item for value in values if isinstance(value, list) for item in value]
        return self.name, *(value for value in values if isinstance(value, str))


class Exploded(Event, frozen=True):
    attack: str


class ObjectFell(Event, frozen=True):
    feet: float
    zone: str

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.zone


class Fell(Event, frozen=True):
    """A creature's floor has gone. With no roll, it did not fall far enough to be hurt."""

    feet: float
    zone: str
    roll: Roll | None

    stops_clock: ClassVar[bool] = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, self.zone


class RubbleLanded(Event, frozen=True):
    """The rubble of the zones `above` has landed in the zone `name`."""

    above: tuple[str, ...]
    rolls: tuple[Roll, ...]
    supports: str

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.above


class FootingLost(Event, frozen=True):
    """A share of this zone rested on a zone that has failed."""

    share: float


class RoomFireChanged(Event, frozen=True):
    by: Literal["walls", "below", "ignite", "extinguish", "fuel"]
    round: int


class FireSpread(Event, frozen=True):
    """`name` has caught from a burning structure or room."""

    round: int


class Scorched(Event, frozen=True):
    """A creature has started a round in a room on fire."""

    round: int
    roll: Roll
    stowaways: tuple[str, ...] = ()
    """The hidden riders of an object that is burned only because they are aboard."""

    stops_clock: ClassVar[bool] = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.stowaways


class SupportsBurnt(Event, frozen=True):
    round: int
    roll: Roll


class WayChanged(Event, frozen=True):
    """A zone is cut off by `rubble` or, if that is empty, has a way out again."""

    rubble: tuple[str, ...]
    air_ends: int | None = None
    secret: bool = False
    """The players cannot tell that it is, or was, cut off."""

    @property
    def gm_only(self) -> bool:
        return self.secret

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.rubble


class RubbleOverruled(Event, frozen=True):
    """The GM has moved someone past rubble that no one could walk through."""

    rubble: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.rubble


class SeenThrough(Event, frozen=True):
    """The party can see into a zone through a hole or an open door."""

    creatures: tuple[str, ...]

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.creatures
