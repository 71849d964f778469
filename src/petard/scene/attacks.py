"""An attack as a scene holds it, and the parts of its damage."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from petard.dice import parse
from petard.dice.expression import doubled, pools
from petard.geometry.area import Area
from petard.parsing.loose import Loose, default
from petard.parsing.values import Amount, Bonus, about
from petard.rules import collapse
from petard.rules.common import DamageType
from petard.rules.damage_text import DamageText, damage_notation, typed_parts
from petard.rules.resistance import DamageDice
from petard.rules.stress import Potential
from petard.scene.saves import OnSave, Save

Harms = Literal["both", "creatures", "structures"]


class DamagePart(Struct, frozen=True):
    """Dice of one damage type. Dice that are `extra` are never critical."""

    dice: str
    type: str | None
    extra: bool = False


class Attack(Struct, frozen=True, omit_defaults=True, kw_only=True):
    demolition: Annotated[Bonus | None, about("Demolition bonus", alias="bonus")] = None
    damage: Annotated[
        Loose[DamageDice | None, str | int],
        about('The base dice, such as "3d10", "2d8 LSD" or "1d8 slashing plus 2d6 fire"'),
    ] = default(None)
    extra: Annotated[DamageText | None, about("Added damage, which never explodes")] = None
    type: Annotated[
        DamageType | None, about("Such as fire, for dice that name no type", names="type")
    ] = None
    area: Annotated[Loose[Area | None, str], about('Such as "20 ft radius" or "30 ft cone"')] = (
        default(None)
    )
    potential: Annotated[Potential | None, about("The track it aims at; by default Nerve")] = None
    stress: Annotated[
        Annotated[int, Meta(ge=0, le=1000)] | None, about("Stress given directly, past any armor")
    ] = None
    drive: Annotated[Amount | None, about("Penetration; by default the damage in TSD")] = None
    spill: Annotated[
        bool | None, about("What passes a structure goes on to whatever is behind it (the default)")
    ] = None
    ignore_cover: Annotated[bool | None, about("Nothing shields its targets")] = None
    technique: Annotated[collapse.Technique | None, about("Precise or Efficient Demolition")] = None
    overhead: Annotated[bool | None, about("It comes from above, and meets the roof first")] = None
    spreads: Annotated[bool | None, about("Its area goes round corners")] = None
    ignites: Annotated[bool | None, about("It lights whatever flammable it catches")] = None
    siege: Annotated[bool | None, about("Double damage to structures with hit points")] = None
    harms: Annotated[Harms | None, about("What it damages; by default both")] = None
    save: Annotated[
        Loose[Save | None, str], about('The save that each creature rolls, such as "dex 15"')
    ] = default(None)
    on_save: Annotated[OnSave | None, about("Damage on a passed save; by default half")] = None

    @property
    def parts(self) -> tuple[DamagePart, ...]:
        # Stress alone travels as a hit of no damage, so that walls and saves treat it as any other.
        base = self.damage.dice if self.damage else "0" if self.only_stress else None
        return damage_parts(base, self.extra, self.type)

    @property
    def only_stress(self) -> bool:
        return self.stress is not None and self.damage is None and self.extra is None

    @property
    def types(self) -> tuple[str | None, ...]:
        """The attack's distinct damage types. Untyped damage gives `(None,)`."""
        return _types(self.damage and self.damage.dice, self.extra, self.type)

    def spares(self, things: Harms) -> Literal["no damage", "spared"] | None:
        """Return why its damage does nothing to creatures, or to structures, if that is so."""
        no_dice = self.damage is None and self.extra is None
        if no_dice and (self.stress is None or things == "structures"):
            return "no damage"
        return None if self.harms in (None, "both", things) else "spared"

    def why_it_spares(self, things: Harms) -> str | None:
        """Return the reason from `spares` as a sentence to follow a target's name."""
        return {
            None: None,
            "no damage": "is harmed only by damage, and the attack deals none.",
            "spared": f"is not harmed, since the attack harms only {self.harms}.",
        }[self.spares(things)]

    def with_dice_doubled(self) -> Self:
        """Return the attack with its dice doubled, as for a critical hit in D&D."""
        damage = self.damage and replace(self.damage, dice=_doubled(self.damage.dice))
        return replace(self, damage=damage, extra=self.extra and _doubled(self.extra))


def _doubled(notation: str) -> str:
    parts = [(parse(dice), type) for dice, type in typed_parts(notation)]
    if not any(pools(term) for term, _ in parts):
        return notation
    labelled = (doubled(term) + (f"[{type}]" if type else "") for term, type in parts)
    return damage_notation(" plus ".join(labelled))


@lru_cache(maxsize=1024)
def damage_parts(base: str | None, extra: str | None, type: str | None) -> tuple[DamagePart, ...]:
    """Return the parts of some damage in rolling order. Unlabelled dice get `type`.

    With no `type`, extra damage takes the type of the base dice, if they have only one.

    >>> [part.type for part in damage_parts("1d8 + 2d6[fire]", "3", "slashing")]
    ['slashing', 'fire', 'slashing']
    """
    parts = [DamagePart(dice, own or type) for dice, own in (typed_parts(base) if base else ())]
    usual = type or (parts[0].type if len(parts) == 1 else None)
    added = typed_parts(extra) if extra else ()
    return (*parts, *(DamagePart(dice, own or usual, extra=True) for dice, own in added))


@lru_cache(maxsize=1024)
def _types(base: str | None, extra: str | None, type: str | None) -> tuple[str | None, ...]:
    return tuple({part.type: None for part in damage_parts(base, extra, type)}) or (type,)
