"""A body with hit points: Resistance's tissue layer, which also serves D&D and most other games."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self, final

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.parsing.values import Amount, about
from petard.rules import resistance, stress
from petard.rules.common import DamageType, Resisted, State, resisted, trait_against
from petard.rules.objects.substances import ArmorClass
from petard.scene.attacks import Attack
from petard.scene.events import Event
from petard.scene.kinds.base import Body, Edit, Entry, Healing, Wound
from petard.scene.kinds.sheet import Gauge, Health, Sheet, defenses, immune_to
from petard.scene.rules import Rules


class HitPointsLost(Event, frozen=True):
    damage: int
    parts: tuple[Resisted, ...]
    dealt: int
    before: int
    after: int
    overkill: int


@final
class HitPoints(Struct, Body, frozen=True, omit_defaults=True, tag="hp"):
    hp: Annotated[Amount, about("Hit points left")]
    max_hp: Annotated[Amount, about("Hit points when unhurt; by default hp")] = 0
    resists: Annotated[tuple[DamageType, ...], about("Types that deal half")] = ()
    immune: Annotated[tuple[DamageType, ...], about("Types that deal none")] = ()
    vulnerable: Annotated[tuple[DamageType, ...], about("Types that deal double")] = ()
    state: Annotated[State, about("Death is your call")] = "standing"
    ac: Annotated[ArmorClass | None, about("Armor Class, for your own roll to hit")] = None

    label: ClassVar[str] = "Hit points"
    chosen_by: ClassVar[tuple[str, ...]] = ("hp",)
    example: ClassVar[Entry] = {"hp": 20}

    def validated(self, was: Self | None, edit: Edit) -> Self:
        hp, max_hp = within_maximum(self.hp, self.max_hp, edit)
        return replace(self, hp=hp, max_hp=max_hp)

    @property
    def condition(self) -> stress.State:
        return "down" if not self.hp and self.state == "standing" else self.state

    @property
    def health(self) -> Health:
        if 2 * self.hp <= self.max_hp:
            return "badly hurt"
        return "hurt" if self.hp < self.max_hp else "unhurt"

    def reacts_to_type(self, type: str | None) -> bool:
        return trait_against(type, self) is not None

    def hurt(self, wound: Wound, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        parts = resisted(wound.parts, self)
        dealt = sum([part.dealt for part in parts])
        hit = resistance.hit(resistance.Layer("T", self.hp, self.hp), resistance.Damage(dealt))
        left, overkill = hit.after.left, hit.passed.points
        lost = HitPointsLost(wound.name, wound.damage, parts, dealt, self.hp, left, overkill)
        return replace(self, hp=left), lost

    def healed(self, amount: int, potential: stress.Potential | None) -> tuple[Self, Healing]:
        hp = min(self.max_hp, self.hp + amount)
        return replace(self, hp=hp), Healing("hit points", self.hp, hp)

    def why_unharmed(self, attack: Attack) -> str | None:
        return immune_to(attack, self)

    def rested(self, rules: Rules) -> tuple[Self, Healing] | None:
        heals = rules.objects.rest_heals and self.hp < self.max_hp
        return self.healed(self.max_hp, None) if heals else None

    def sheet(self, rules: Rules) -> Sheet:
        gauge = Gauge("HP", self.hp, self.max_hp, "left", "hit points")
        return Sheet(f"hp {gauge.figure}", gauge)

    def facts(self, rules: Rules) -> Mapping[str, str]:
        return {"AC": str(self.ac or "")} | defenses(self)


def within_maximum(hp: int, max_hp: int, edit: Edit) -> tuple[int, int]:
    """Return hit points and their maximum after an edit. Whichever the GM gave is kept."""
    if "max_hp" in edit.given and "hp" not in edit.given:
        hp = min(hp, max_hp)
    return hp, max(hp, max_hp)
