"""The bodies of Collapse's own game: a character with injuries, and a vehicle with failures."""

from collections.abc import Iterator
from typing import ClassVar, Self, cast, final

from petard.dice import Dice
from petard.rules import collapse, stress
from petard.scene.events import Event
from petard.scene.kinds.base import Body, Entry, Healing, Wound
from petard.scene.kinds.sheet import Gauge, Health, Sheet
from petard.scene.rules import Rules

BADLY_HURT_DEGREES = 3


class Injured(Event, frozen=True):
    injury: collapse.Injury


class _Injurable(Body):
    __slots__ = ()

    downed_by_damage: ClassVar[bool] = False

    @property
    def _value(self) -> collapse.Character | collapse.Vehicle:
        return cast("collapse.Character | collapse.Vehicle", self)

    @property
    def condition(self) -> stress.State:
        return self._value.state

    @property
    def health(self) -> Health:
        if self._value.degrees >= BADLY_HURT_DEGREES:
            return "badly hurt"
        return "hurt" if self._value.damage else "unhurt"

    def hurt(self, wound: Wound, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        after, injury = collapse.injure(self._value, wound.damage, dice, rules.collapse)
        return cast(Self, after), Injured(wound.name, injury)

    def healed(self, amount: int, potential: stress.Potential | None) -> tuple[Self, Healing]:
        after = collapse.mend(self._value, amount)
        return cast(Self, after), Healing("damage", self._value.damage, after.damage)

    def owed(self, hero: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        yield from super().owed(hero)
        degrees = self._value.degrees
        undecided = degrees >= BADLY_HURT_DEGREES and degrees > self._value.withstood
        if undecided and self.condition == "standing":
            harm = "Structural Failures" if self.vehicle else "injury degrees"
            yield f"has {degrees} {harm}: down, or fighting on?", ("down",)

    def sheet(self, rules: Rules) -> Sheet:
        damage, factor, injuries = self._value.damage, self._value.factor, self._value.injuries
        degrees = [f"{type} {count}" for type, count in injuries.items()]
        return Sheet(
            ", ".join([f"damage {damage} (factor {factor})", *degrees]),
            Gauge("Damage", damage, factor, "harm", "damage", filled=damage % factor),
            tags=tuple(f"{type} ×{count}" for type, count in injuries.items()),
            stats=(("Factor", str(factor)),),
        )

    def derived_keys(self, rules: Rules) -> Entry:
        return {"factor": self._value.factor}


@final
class Injuries(collapse.Character, _Injurable, frozen=True, tag="injuries"):
    label: ClassVar[str] = "Injuries"
    chosen_by: ClassVar[tuple[str, ...]] = ("con", "wgt", "injury_factor")
    example: ClassVar[Entry] = {"con": 5, "wgt": 6}


@final
class Vehicle(collapse.Vehicle, _Injurable, frozen=True, tag="vehicle"):
    label: ClassVar[str] = "Vehicle"
    chosen_by: ClassVar[tuple[str, ...]] = ("failure_factor",)
    example: ClassVar[Entry] = {"failure_factor": 10}
    vehicle: ClassVar[bool] = True
