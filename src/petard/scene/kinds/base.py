"""The interfaces that every kind of structure (`Strength`) and creature (`Body`) implements.

A kind subclasses its rule set's own value, with one of these interfaces mixed in, so no other code
needs to ask which rules a thing follows. Kinds are `final`, so mypy reports any missing method.

Some methods return a sentence without its subject, such as "is immune to fire." The caller puts the
thing's name in front.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct

from petard.dice import Dice
from petard.parsing.refusals import Refused
from petard.rules import ruin, stress
from petard.rules.common import Parts
from petard.rules.resistance import Damage
from petard.scene.attacks import Attack
from petard.scene.events import Event, Immunity
from petard.scene.kinds.sheet import Health, Look, Sheet
from petard.scene.rules import Rules

Entry = dict[str, Any]
"""A thing's keys and values, as in a scene file."""


class Edit(Struct, frozen=True):
    """The context in which the GM creates or changes one thing."""

    name: str
    given: Collection[str]
    """The keys that the GM gave."""
    hero: bool
    rules: Rules
    tell: Callable[[Event], None]


class Kind:
    """What structures and bodies share: their keys, and how they are shown."""

    __slots__ = ()

    label: ClassVar[str]
    """The kind's name on forms."""
    chosen_by: ClassVar[tuple[str, ...]]
    """The keys that make a thing this kind."""
    example: ClassVar[Entry]
    """The keys of an ordinary, unharmed thing of this kind."""
    shorthands: ClassVar[tuple[str, ...]] = ()
    """Other keys that choose this kind. `expanded` turns them into real keys."""

    @classmethod
    def expanded(cls, entry: Entry, was: Self | None) -> Entry:
        """Return an entry with its shorthands written out."""
        return entry

    def validated(self, was: Self | None, edit: Edit) -> Self:
        """Return the value adjusted to be consistent with itself and the rules, or refuse it."""
        return self

    def reacts_to_type(self, type: str | None) -> bool:
        """Return whether a damage type has a special effect. The odds merge types with none."""
        return False

    @abstractmethod
    def sheet(self, rules: Rules) -> Sheet:
        """Return the gauges and text that show this thing."""

    def facts(self, rules: Rules) -> Mapping[str, str]:
        """Return extra lines for the GM's panel, by heading. Empty values are not shown."""
        return {}

    def derived_keys(self, rules: Rules) -> Entry:
        """Return the computed values that `show --json` adds to the stored keys."""
        return {}


class Force(Struct, frozen=True):
    """What remains of an attack after the structures that it has met so far."""

    damage: Damage | None
    mix: Parts
    """The proportions of the damage's types."""
    demolition: Literal["check"] | ruin.LeftOver | None = "check"
    shield: str | None = None
    """The structure that stopped the attack, or else the last one that it passed."""
    cover: bool = False

    def stopped_by(self, name: str) -> "Force":
        """Return an empty force. If it was already spent, the earlier shield stays named."""
        spent = self.damage is None and not isinstance(self.demolition, ruin.LeftOver)
        return Force(None, self.mix, None, self.shield if spent and self.shield else name)

    def reduced_by(self, name: str, damage: Damage, mix: Parts | None = None) -> "Force":
        """Return the force that passes a structure which soaks up damage."""
        if not damage.points:
            return self.stopped_by(name)
        return Force(damage, mix or self.mix, "check", name, self.cover)


class Impact(Struct, frozen=True):
    """An attack as one structure meets it."""

    name: str
    force: Force
    attack: Attack
    rules: Rules
    face: int | None = None
    """The d20 of the Demolition check, if the structure takes one."""
    caught: bool = True
    """False if the structure is only in the way, and the area does not cover it."""
    window: bool = False


class Strength(Kind):
    """What a structure is made of, and how damaged it is."""

    __slots__ = ()

    takes_check: ClassVar[bool] = False
    """Whether a hit needs the d20 of a Demolition check."""
    soaks: ClassVar[bool] = False
    """Whether a hit needs the damage roll. If not, all of the damage passes or none does."""
    takes_siege: ClassVar[bool] = False
    """Whether a siege attack does extra damage."""

    @property
    @abstractmethod
    def times_given_way(self) -> int:
        """0 while the structure is whole, 1 once it is breached, and 2 once it is gone."""

    @property
    @abstractmethod
    def stage(self) -> ruin.Stage:
        """The stage of damage, in Ruin's words whichever rules the structure follows."""

    @property
    def substance(self) -> str | None:
        """The material that the structure is drawn as."""
        return None

    @property
    def usual_look(self) -> Look | None:
        """How it is drawn if it has no material."""
        return None

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        """Return the strength that a material's name means, or None if this kind has none."""
        return None

    def damaged_to(self, stage: ruin.Stage) -> Self:
        """Return this undamaged strength with the least damage that reaches a stage."""
        return self

    def damaged_like(self, other: "Strength") -> Self:
        """Return this undamaged strength with about as much damage as another has."""
        return self.damaged_to(other.stage)

    @abstractmethod
    def immunity(self, attack: Attack) -> Immunity | None:
        """Return why the attack can have no effect whatever is rolled, or None."""

    @abstractmethod
    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str | None:
        """Return why the attack's best roll, `most`, does no harm, or None if it does some."""

    @abstractmethod
    def hit(self, impact: Impact) -> tuple[Self, Event] | None:
        """Return the strength after the attack and its event, or None if nothing reached it."""

    @abstractmethod
    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        """Return the force that passes, given the event that `hit` returned for this attack."""

    def passed_on(self, hit: Event, to: str) -> Event:
        """Return the event of a hit, updated to say that what passed harmed the structure `to`."""
        return hit

    def d20_results(self, attack: Attack, rules: Rules) -> Sequence[Hashable]:
        """Return a value for each face of the d20. Faces with equal values do just the same."""
        return range(20)

    def d20_effects(self, attack: Attack, rules: Rules) -> Sequence[Hashable]:
        """Return `d20_results`, with equal values for faces that give one attack the same odds."""
        return self.d20_results(attack, rules)

    def hazard(self, name: str, before: Self, rules: Rules) -> Event | None:
        """Return the game's own warning of a fall. It is used where Collapse does not apply."""
        return None

    @abstractmethod
    def repaired(self, name: str, amount: int | None) -> tuple[Self, Event] | None:
        """Return the repaired strength and its event, or None if whole. No amount means all."""

    @property
    def alight(self) -> bool:
        return False

    def flammability(self, rules: Rules) -> int:
        """Return the chance in 6 of catching from a nearby fire."""
        return 0

    def burns_every(self, rules: Rules) -> int:
        """Return how many rounds pass between one harm from fire and the next."""
        raise NotImplementedError

    def ignited(self, name: str, ongoing: int | None, rules: Rules) -> tuple[Self, Event]:
        """Return the burning strength and its event, or refuse if it cannot burn."""
        raise Refused("cannot burn.")

    def extinguished(self, name: str) -> tuple[Self, Event]:
        """Return the strength with its fire out, and the event. Call this only while `alight`."""
        raise NotImplementedError

    def burnt(self, name: str, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        """Return the strength after one harm from fire, and the event. It must be `alight`."""
        raise NotImplementedError

    def fire_warning(self, round: int) -> str:
        """Return a phrase that says what the fire will do in a round."""
        return f"it is harmed in round {round}"


class Wound(Struct, frozen=True):
    """The damage that enters one body, in TSD. `bonus` is Stress from critical dice."""

    name: str
    damage: int
    parts: Parts
    potential: stress.Potential
    bonus: int
    hero: bool
    direct: int = 0
    """Stress that the attack gives directly. Only a body with Potentials takes it."""


class Healing(Struct, frozen=True):
    """The name of the number that healing changed, and its value before and after."""

    measure: str
    before: int
    after: int


class Body(Kind):
    """How a creature takes harm, and how much it has taken."""

    __slots__ = ()

    has_potentials: ClassVar[bool] = False
    """Whether critical dice and a target Potential affect it."""
    vehicle: ClassVar[bool] = False
    downed_by_damage: ClassVar[bool] = True
    """False if only the GM can rule it out of the fight, however much damage it takes."""

    @property
    @abstractmethod
    def condition(self) -> stress.State:
        """Whether the creature is standing and, if not, how it is out of the fight."""

    @property
    @abstractmethod
    def health(self) -> Health:
        """The rough word that players see while the creature is standing."""

    @abstractmethod
    def hurt(self, wound: Wound, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        """Return the body after a wound, and the event.

        The odds rely on more damage of one type never doing less harm.
        """

    @abstractmethod
    def healed(self, amount: int, potential: stress.Potential | None) -> tuple[Self, Healing]:
        """Return the body after an amount of healing, and what changed."""

    def why_unharmed(self, attack: Attack) -> str | None:
        """Return why the attack's damage can do no harm, or None if it can."""
        return None

    def rested(self, rules: Rules) -> tuple[Self, Healing] | None:
        """Return the body after a long rest and what changed, or None if rest heals nothing."""
        return None

    def collapse_score(self, stat: Literal["dex", "str"]) -> int | None:
        """Return the DEX or STR that the body's own scores imply, or None."""
        return None

    def owed(self, hero: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield the text of each pending decision, with the actions that can settle it."""
        if hero and self.condition == "down":
            yield "is down; death is your call.", ("heal", "set")
