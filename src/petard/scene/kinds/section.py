"""A structure that follows Ruin."""

from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar, Literal, Self, cast, final

from msgspec.structs import asdict, replace

from petard.dice import Dice
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read, written
from petard.parsing.words import find, match
from petard.rules import ruin
from petard.rules.common import trait_against
from petard.rules.ruin.demolition import NATURAL_20
from petard.rules.ruin.tables import Durability
from petard.scene.attacks import Attack
from petard.scene.duration import phase_length
from petard.scene.events import Event, Immunity
from petard.scene.kinds.base import Edit, Entry, Force, Impact, Strength
from petard.scene.kinds.sheet import Gauge, Sheet, defenses, immune_to
from petard.scene.rules import Rules

_BEST_FIRST = ("vulnerable", None, "resistant", "immune")
_EVEN_ODDS = 11
"""A d20 rolls this or higher half the time."""
_NEW_STAGES = tuple(n for n in range(2, ruin.RAZED + 1) if ruin.stage(n) != ruin.stage(n - 1))

Cause = Literal["ruin", "fire", "repair", "ignite", "extinguish"]


class SectionHit(Event, frozen=True):
    hit: ruin.Hit
    passes_to: tuple[str, ...] = ()

    @property
    def mentions(self) -> tuple[str, ...]:
        return self.name, *self.passes_to


class SectionChanged(Event, frozen=True):
    by: Cause
    before: ruin.Section
    after: ruin.Section


class HazardLoomed(Event, frozen=True):
    stage: ruin.Stage
    hazard: ruin.Hazard


@final
class Section(ruin.Section, Strength, frozen=True, tag="ruin"):
    label: ClassVar[str] = "Material"
    chosen_by: ClassVar[tuple[str, ...]] = ("material", "durability")
    example: ClassVar[Entry] = {"material": "pine"}
    takes_check: ClassVar[bool] = True

    @classmethod
    def expanded(cls, entry: Entry, was: Self | None) -> Entry:
        # A new material brings its own Durability.
        return {"durability": None} | entry if "material" in entry else entry

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        if word.isdecimal():
            return replace(was or cls(), material=None, durability=read(Durability, word))
        material = match(word, materials(rules))
        return replace(was or cls(), material=material, durability=None) if material else None

    def damaged_to(self, stage: ruin.Stage) -> Self:
        return replace(self, ruin=next(n for n in range(ruin.RAZED + 1) if ruin.stage(n) == stage))

    def validated(self, was: Self | None, edit: Edit) -> Self:
        with at(Key("material")):
            self.made_of(edit.rules.ruin)
        material = self.material and find(self.material, materials(edit.rules), "material")
        return replace(self, material=material, burning=0 if self.razed else self.burning)

    @property
    def times_given_way(self) -> int:
        return (self.ruin >= ruin.BREACHED) + (self.ruin >= ruin.RAZED)

    @property
    def substance(self) -> str | None:
        return self.material and ruin.EXAMPLES.get(self.material, self.material)

    def immunity(self, attack: Attack) -> Immunity | None:
        return "no demolition" if attack.demolition is None else None

    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str | None:
        material, demolition = self.made_of(rules.ruin), self._demolition(attack, rules)
        best = ruin.check(20, demolition, material)
        if attack.demolition is not None and best.ruin:
            return None
        least = demolition.bonus + material.durability - best.total
        return immune_to(attack, material) or (
            f"has Durability {material.durability}, and needs a Demolition bonus of at least "
            f"{least:+}, or {least + NATURAL_20 - _EVEN_ODDS:+} for even odds."
        )

    def hit(self, impact: Impact) -> tuple[Self, Event] | None:
        arriving, attack, rules = impact.force.demolition, impact.attack, impact.rules
        face_or_left_over = impact.face if arriving == "check" else arriving
        if face_or_left_over is None or not impact.caught:
            return None
        hit = ruin.hit(self, self._demolition(attack, rules), face_or_left_over, rules.ruin)
        if hit.after.ruin > self.ruin and len(attack.types) > 1 and self._lit_by(attack, rules):
            hit = replace(hit, after=ruin.ignite(hit.after, rules.ruin))
        return cast(Self, hit.after), SectionHit(impact.name, hit)

    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        force = impact.force
        now, left_over = (
            (hit.hit.after, hit.hit.left_over) if isinstance(hit, SectionHit) else (self, None)
        )
        stops = not impact.window and ruin.stops_damage(now, impact.rules.ruin)
        shield = impact.name if left_over else force.stopped_by(impact.name).shield
        cover = force.cover or ruin.gives_cover(now)
        return Force(None if stops else force.damage, force.mix, left_over, shield, cover)

    def passed_on(self, hit: Event, to: str) -> Event:
        if isinstance(hit, SectionHit) and hit.hit.left_over:
            return replace(hit, passes_to=(*hit.passes_to, to))
        return hit

    def d20_results(self, attack: Attack, rules: Rules) -> list[int]:
        return ruin.ruin_by_face(self._demolition(attack, rules), self.made_of(rules.ruin))

    def d20_effects(self, attack: Attack, rules: Rules) -> Sequence[Hashable]:
        # Faces differ only in whether they harm or breach it, and in the Ruin left over.
        return [
            (total > self.ruin, total >= ruin.BREACHED, total >= ruin.RAZED and total)
            for total in (self.ruin + levels for levels in self.d20_results(attack, rules))
        ]

    def hazard(self, name: str, before: Self, rules: Rules) -> Event | None:
        hazard = ruin.hazard(before, self, rules.ruin)
        return HazardLoomed(name, self.stage, hazard) if hazard else None

    def ruined(self, name: str, levels: int) -> tuple[Self, Event]:
        """Return the section with Ruin added without a check, and the event."""
        return self._changed(name, "ruin", ruin.add_ruin(self, levels))

    def repaired(self, name: str, amount: int | None) -> tuple[Self, Event] | None:
        if not self.ruin:
            return None
        return self._changed(name, "repair", ruin.repair(self, amount or ruin.RAZED))

    @property
    def alight(self) -> bool:
        return self.burning > 0

    def flammability(self, rules: Rules) -> int:
        material = self.made_of(rules.ruin)
        return 0 if "fire" in material.immune else material.flammable

    def burns_every(self, rules: Rules) -> int:
        return phase_length(rules)

    def ignited(self, name: str, ongoing: int | None, rules: Rules) -> tuple[Self, Event]:
        after = ruin.ignite(self, rules.ruin, ongoing)
        if not after.burning:
            raise Refused("is not flammable. Give ", Key("ongoing"), " to burn it anyway.")
        return self._changed(name, "ignite", after)

    def extinguished(self, name: str) -> tuple[Self, Event]:
        return self._changed(name, "extinguish", ruin.extinguish(self))

    def burnt(self, name: str, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        return self._changed(name, "fire", ruin.burn(self))

    def fire_warning(self, round: int) -> str:
        return f"its Ruin lands in round {round}"

    def sheet(self, rules: Rules) -> Sheet:
        durability = f"Durability {self.made_of(rules.ruin).durability}"
        return Sheet(
            f"{self.material}, {durability}" if self.material else durability,
            Gauge("Ruin", self.ruin, ruin.RAZED, "ruin", key="ruin", steps=_NEW_STAGES),
        )

    def facts(self, rules: Rules) -> Mapping[str, str]:
        material = self.made_of(rules.ruin)
        return defenses(material) | {"Flammable": str(material.flammable or "")}

    def derived_keys(self, rules: Rules) -> Entry:
        values = asdict(self.made_of(rules.ruin))
        return {"made_of": {key: written(value) for key, value in values.items()}}

    def _demolition(self, attack: Attack, rules: Rules) -> ruin.Demolition:
        """Return the attack's Demolition, with whichever of its types harms this most."""
        types = attack.types
        type = types[0]
        if types[1:]:
            material = self.made_of(rules.ruin)
            type = min(types, key=lambda each: _BEST_FIRST.index(trait_against(each, material)))
        spills = attack.area is not None and attack.spill is not False
        return ruin.Demolition(attack.demolition or 0, type, spills)

    def _lit_by(self, attack: Attack, rules: Rules) -> bool:
        return "fire" in attack.types and "fire" not in self.made_of(rules.ruin).immune

    def _changed(self, name: str, by: Cause, after: ruin.Section) -> tuple[Self, Event]:
        return cast(Self, after), SectionChanged(name, by, self, after)


def materials(rules: Rules) -> list[str]:
    """Return every name that a section's material can have."""
    return [*rules.ruin.materials, *ruin.EXAMPLES]
