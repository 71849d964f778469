"""A structure with hit points."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self, cast, final

from msgspec.structs import replace

from petard.dice import Dice, Roll
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.words import find, match
from petard.rules import objects, ruin
from petard.rules.common import apportion, trait_against
from petard.rules.resistance import Damage
from petard.scene.attacks import Attack
from petard.scene.events import Event, Immunity
from petard.scene.kinds.base import Edit, Entry, Force, Impact, Strength
from petard.scene.kinds.hit_points import within_maximum
from petard.scene.kinds.sheet import Gauge, Sheet, defenses, immune_to
from petard.scene.rules import Rules


class ObjectHit(Event, frozen=True):
    arrived: Damage
    hit: objects.Hit


class ObjectBurnt(Event, frozen=True):
    round: int
    roll: Roll
    hit: objects.Hit


class ObjectChanged(Event, frozen=True):
    by: Literal["repair", "ignite", "extinguish"]
    before: int
    after: int


@final
class Object(objects.Object, Strength, frozen=True, tag="object"):
    label: ClassVar[str] = "Hit points"
    chosen_by: ClassVar[tuple[str, ...]] = ("hp",)
    example: ClassVar[Entry] = {"hp": 18, "material": "wood"}
    soaks: ClassVar[bool] = True
    takes_siege: ClassVar[bool] = True

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        # A material alone does not say how many hit points it has.
        material = match(word, rules.objects.material_names)
        return replace(was, material=material) if was and material else None

    def damaged_to(self, stage: ruin.Stage) -> Self:
        left = {"undamaged": self.max_hp, "battered": max(1, self.max_hp - 1)}.get(stage, 0)
        return replace(self, hp=left)

    def damaged_like(self, other: Strength) -> Self:
        if not (isinstance(other, Object) and other.hp):
            return self.damaged_to(other.stage)
        return replace(self, hp=max(1, self.max_hp * other.hp // other.max_hp))

    def validated(self, was: Self | None, edit: Edit) -> Self:
        with at(Key("material")):
            material = self.material and find(
                self.material, edit.rules.objects.material_names, "material"
            )
            if material:
                objects.substance_of(material, edit.rules.objects)
        hp, max_hp = within_maximum(self.hp, self.max_hp, edit)
        burning = self.burning and hp > 0 and "fire" not in self.immune
        return replace(self, material=material, hp=hp, max_hp=max_hp, burning=burning)

    @property
    def times_given_way(self) -> int:
        return 0 if self.hp else 2

    @property
    def stage(self) -> ruin.Stage:
        return "razed" if not self.hp else "battered" if self.hp < self.max_hp else "undamaged"

    @property
    def substance(self) -> str | None:
        return self.material

    def reacts_to_type(self, type: str | None) -> bool:
        return type == "fire" or trait_against(type, self.defenses) is not None

    def immunity(self, attack: Attack) -> Immunity | None:
        return attack.spares("structures")

    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str | None:
        if why := attack.why_it_spares("structures") or immune_to(attack, self.defenses):
            return why
        best = self._hit(Impact("", most, attack, rules), most.damage or Damage(0))
        least = max(self.damage_threshold, self.hardness + 1)
        if best.dealt:
            return None
        return f"needs {least} damage in one hit, and the attack does {best.total} at most."

    def hit(self, impact: Impact) -> tuple[Self, Event] | None:
        if not (impact.caught and (damage := impact.force.damage)):
            return None
        hit = self._hit(impact, damage)
        return cast(Self, hit.after), ObjectHit(impact.name, damage, hit)

    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        force = impact.force
        passed = self._hit(impact, force.damage).passed if hit and force.damage else ()
        return force.reduced_by(impact.name, Damage(sum(n for _, n in passed)), passed)

    def repaired(self, name: str, amount: int | None) -> tuple[Self, Event] | None:
        after = objects.repair(self, amount)
        return None if after == self else (after, ObjectChanged(name, "repair", self.hp, after.hp))

    @property
    def alight(self) -> bool:
        return self.burning

    def flammability(self, rules: Rules) -> int:
        return self.flammable(rules.objects)

    def burns_every(self, rules: Rules) -> int:
        return rules.collapse.minute

    def ignited(self, name: str, ongoing: int | None, rules: Rules) -> tuple[Self, Event]:
        if ongoing:
            raise Refused("has hit points, and takes no Ruin. Leave out ", Key("ongoing"), ".")
        after = objects.ignite(self, rules.objects)
        if not after.burning:
            raise Refused("is not flammable. Give it a material that is, such as wood.")
        return after, ObjectChanged(name, "ignite", self.hp, self.hp)

    def extinguished(self, name: str) -> tuple[Self, Event]:
        return replace(self, burning=False), ObjectChanged(name, "extinguish", self.hp, self.hp)

    def burnt(self, name: str, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        roll = dice.roll(rules.objects.burning, "fire damage")
        hit = objects.burn(self, roll.total)
        return cast(Self, hit.after), ObjectBurnt(name, dice.round, roll, hit)

    def fire_warning(self, round: int) -> str:
        return f"it takes fire damage in round {round}"

    def sheet(self, rules: Rules) -> Sheet:
        gauge, ac = Gauge("HP", self.hp, self.max_hp, "left"), self.armor_class(rules.objects)
        parts = [
            self.material,
            ac is not None and f"AC {ac}",
            f"hp {gauge.figure}",
            self.damage_threshold and f"threshold {self.damage_threshold}",
            self.hardness and f"hardness {self.hardness}",
        ]
        return Sheet(", ".join(part for part in parts if isinstance(part, str)), gauge)

    def facts(self, rules: Rules) -> Mapping[str, str]:
        return defenses(self.defenses) | {"Flammable": str(self.flammable(rules.objects) or "")}

    def derived_keys(self, rules: Rules) -> Entry:
        return {"ac": self.armor_class(rules.objects)}

    def _hit(self, impact: Impact, damage: Damage) -> objects.Hit:
        parts = apportion(damage.to("T").points, impact.force.mix)
        return objects.hit(self, parts, bool(impact.attack.siege), impact.rules.objects)
