"""A structure that follows Resistance."""

from typing import Annotated, ClassVar, Self, final

from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.parsing.words import fold
from petard.rules import resistance, ruin
from petard.rules.resistance import Hit, Layer
from petard.scene.attacks import Attack
from petard.scene.events import Event, Immunity, LayerHit, LayerRepaired
from petard.scene.kinds.base import Entry, Force, Impact, Strength
from petard.scene.kinds.sheet import Gauge, Look, Sheet
from petard.scene.rules import Rules

_STAGES: tuple[ruin.Stage, ...] = ("battered", "breached", "razed")
_TIER_LOOKS: dict[resistance.Tier, Look] = {"T": "cloth", "L": "wood", "M": "stone"}


@final
class Rated(Struct, Strength, frozen=True, tag="resistance"):
    resistance: Annotated[Layer, about('Such as "10 MSR", or "7/10 MSR" if worn')]
    look: Annotated[Look | None, about("How it is drawn; by default its tier decides")] = None

    label: ClassVar[str] = "Resistance"
    chosen_by: ClassVar[tuple[str, ...]] = ("resistance",)
    example: ClassVar[Entry] = {"resistance": "6 LSR"}
    shorthands: ClassVar[tuple[str, ...]] = ("left",)
    soaks: ClassVar[bool] = True

    @classmethod
    def expanded(cls, entry: Entry, was: Self | None) -> Entry:
        if "left" not in entry:
            return entry
        entry = dict(entry)
        layer = entry.get("resistance", was and was.resistance)
        if layer is None:
            raise Refused("the key left needs a resistance. Give one, or leave it out.")
        entry["resistance"] = f"{entry.pop('left')}/{str(layer).rpartition('/')[2]}"
        return entry

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        if not (fold(word).endswith("sr") and word[0].isdigit()):
            return None
        new = cls(Layer.parse(word), was.look if was else None)
        if was and was.resistance.rating and "/" not in word:
            return new._worn_to(was.resistance.left, was.resistance.rating)
        return new

    def damaged_to(self, stage: ruin.Stage) -> Self:
        rating = self.resistance.rating
        shares = {"battered": (rating - 1, rating or 1), "razed": (0, 1), "undamaged": (1, 1)}
        return self._worn_to(*shares.get(stage, (1, 2)))

    def damaged_like(self, other: Strength) -> Self:
        if isinstance(other, Rated) and other.resistance.rating:
            return self._worn_to(other.resistance.left, other.resistance.rating)
        return self.damaged_to(other.stage)

    def _worn_to(self, left: int, of: int) -> Self:
        """Return the strength with `left / of` of its rating left, never rounded down to 0."""
        rating = self.resistance.rating
        left = min(rating, max(rating * left // of, 1)) if left else 0
        return replace(self, resistance=Layer(self.resistance.tier, rating, left))

    @property
    def times_given_way(self) -> int:
        layer = self.resistance
        return (2 * layer.left <= layer.rating) + (layer.left == 0)

    @property
    def stage(self) -> ruin.Stage:
        whole = 0 < self.resistance.left == self.resistance.rating
        return "undamaged" if whole else _STAGES[self.times_given_way]

    @property
    def substance(self) -> str | None:
        return self.look

    @property
    def usual_look(self) -> Look:
        return _TIER_LOOKS.get(self.resistance.tier, "metal")

    def immunity(self, attack: Attack) -> Immunity | None:
        return attack.spares("structures")

    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str | None:
        if why := attack.why_it_spares("structures"):
            return why
        best = self._soak(Impact("", most, attack, rules))
        if not best or best.after != best.before:
            return None
        least = resistance.Damage(-(-best.against // 2), self.resistance.tier)
        return f"needs {least} to wear it, and the attack does {best.converted} at most."

    def hit(self, impact: Impact) -> tuple[Self, Event] | None:
        # A layer wears from any damage that reaches it, even if the area does not cover it.
        hit = self._soak(impact)
        return (replace(self, resistance=hit.after), LayerHit(impact.name, hit)) if hit else None

    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        soaked = self._soak(impact) if hit else None
        if not soaked:
            return impact.force.stopped_by(impact.name)
        return impact.force.reduced_by(impact.name, soaked.passed)

    def repaired(self, name: str, amount: int | None) -> tuple[Self, Event] | None:
        after = resistance.repair(self.resistance, amount)
        if after == self.resistance:
            return None
        return replace(self, resistance=after), LayerRepaired(name, self.resistance, after)

    def sheet(self, rules: Rules) -> Sheet:
        layer = self.resistance
        return Sheet(str(layer), Gauge(f"{layer.tier}SR", layer.left, layer.rating, "armor"))

    def derived_keys(self, rules: Rules) -> Entry:
        layer = self.resistance
        return {"left": layer.left, "rating": layer.rating, "tier": f"{layer.tier}SR"}

    def _soak(self, impact: Impact) -> Hit | None:
        damage = impact.force.damage
        return resistance.hit(self.resistance, damage, impact.rules.resistance) if damage else None
