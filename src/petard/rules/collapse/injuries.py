"""Armor ranges, injuries and vehicles' failures."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice, Roll
from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Name, Positive, about
from petard.rules.collapse.tables import RULES, ArmorRange, Rules
from petard.rules.common import State

STRUCTURAL = "structural"


class Injurable(Struct, frozen=True, omit_defaults=True, kw_only=True):
    damage: Annotated[Amount, about("Damage taken so far")] = 0
    injuries: Annotated[dict[Name, Amount], about("Degrees of each type")] = {}
    state: Annotated[State, about("You decide when injuries put it down")] = "standing"
    withstood: Annotated[Amount, about("The degrees that you have ruled it can fight on with")] = 0

    @property
    def degrees(self) -> int:
        return self.damage // self.factor

    @property
    def factor(self) -> int:
        raise NotImplementedError


class Character(Injurable, frozen=True, tag="injuries"):
    con: Annotated[Positive | None, about("CON, for the injury factor")] = None
    wgt: Annotated[Positive | None, about("WGT, for the injury factor")] = None
    injury_factor: Annotated[Positive | None, about("In place of CON × WGT ÷ 5")] = None

    def __post_init__(self) -> None:
        if not (self.injury_factor or (self.con and self.wgt)):
            raise Refused("give both con and wgt, or an injury_factor.")

    @property
    def factor(self) -> int:
        return self.injury_factor or max(2, (self.con or 0) * (self.wgt or 0) // 5)


class Vehicle(Injurable, frozen=True, tag="vehicle"):
    failure_factor: Annotated[Positive, about("Damage for each failure")]

    @property
    def factor(self) -> int:
        return self.failure_factor


class Injury(Struct, frozen=True):
    before: int
    after: int
    factor: int
    degrees: int
    type: str | None = None
    roll: Roll | None = None


def through_armor(damage: int, drive: int, armor_range: ArmorRange | None) -> int:
    """Return the damage that passes armor: none for a drive under its range, half in it.

    A drive above the range passes in full.

    >>> through_armor(17, 20, (16, 28))
    8
    """
    if armor_range is None or drive > armor_range[1]:
        return damage
    return damage // 2 if drive >= armor_range[0] else 0


def injure(
    body: Character | Vehicle, damage: int, dice: Dice, rules: Rules = RULES
) -> tuple[Character | Vehicle, Injury]:
    """Return the body after damage, and the injury. One d20 gives the type of all new degrees."""
    total = body.damage + damage
    degrees = total // body.factor - body.damage // body.factor
    if not degrees:
        return replace(body, damage=total), Injury(body.damage, total, body.factor, 0)
    roll = (
        None if isinstance(body, Vehicle) else dice.roll("d20", "the type of injury", detail=True)
    )
    kind = STRUCTURAL if roll is None else injury_type(roll.total, rules)
    injuries = body.injuries | {kind: body.injuries.get(kind, 0) + degrees}
    injury = Injury(body.damage, total, body.factor, degrees, kind, roll)
    return replace(body, damage=total, injuries=injuries), injury


def injury_type(face: int, rules: Rules = RULES) -> str:
    """Return the type of injury for a face of the d20."""
    rows = sorted(rules.injuries, key=rules.injuries.__getitem__)
    return next((kind for kind in rows if face <= rules.injuries[kind]), rows[-1])


def mend(body: Character | Vehicle, damage: int) -> Character | Vehicle:
    """Return the body with some damage removed. Injuries stay until all of it is gone."""
    left = max(0, body.damage - damage)
    withstood = min(body.withstood, left // body.factor)
    return replace(body, damage=left, injuries=body.injuries if left else {}, withstood=withstood)
