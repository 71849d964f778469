"""What every kind of structure and body must answer. Nothing else asks which rules a thing follows.

A kind is a subclass of its rule set's own value, with one of the two interfaces here mixed in.
It is `final`, so that mypy reports any answer that it lacks.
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
"""A thing as the scene file writes it."""


class Edit(Struct, frozen=True):
    """The GM's writing of one thing."""

    name: str
    given: Collection[str]
    """The keys that were written."""
    hero: bool
    rules: Rules
    tell: Callable[[Event], None]


class Kind:
    """What structures and bodies share: their keys, and how they are shown."""

    __slots__ = ()

    label: ClassVar[str]
    """Its name on forms."""
    chosen_by: ClassVar[tuple[str, ...]]
    """The keys that say that a thing is of this kind."""
    example: ClassVar[Entry]
    """The keys of an ordinary, unharmed one."""
    shorthands: ClassVar[tuple[str, ...]] = ()
    """More keys that choose it, which `expanded` turns into its own."""

    @classmethod
    def expanded(cls, entry: Entry, was: Self | None) -> Entry:
        """Return an entry with its shorthands written out."""
        return entry

    def validated(self, was: Self | None, edit: Edit) -> Self:
        """Return the value made to agree with itself and the rules, or refuse it."""
        return self

    def reacts_to_type(self, type: str | None) -> bool:
        """Return whether a type changes what its damage does. The odds merge those that do not."""
        return False

    @abstractmethod
    def sheet(self, rules: Rules) -> Sheet:
        """Return how it is shown."""

    def facts(self, rules: Rules) -> Mapping[str, str]:
        """Return what else the GM's panel lists, by heading. Empty values are left out."""
        return {}

    def derived_keys(self, rules: Rules) -> Entry:
        """Return what `show --json` gives beside its own keys."""
        return {}


class Force(Struct, frozen=True):
    """What is left of an attack at some point on its way."""

    damage: Damage | None
    mix: Parts
    """The proportions of the damage's types."""
    demolition: Literal["check"] | ruin.LeftOver | None = "check"
    shield: str | None = None
    """The structure that stopped it, or else the last one that it passed."""
    cover: bool = False

    def stopped_by(self, name: str) -> "Force":
        """Return no force at all. A structure that it never reached gets no credit for that."""
        spent = self.damage is None and not isinstance(self.demolition, ruin.LeftOver)
        return Force(None, self.mix, None, self.shield if spent and self.shield else name)

    def reduced_by(self, name: str, damage: Damage, mix: Parts | None = None) -> "Force":
        """Return what goes on from a structure that soaks up damage."""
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
    """Its d20, if it takes a check."""
    caught: bool = True
    """False if it only stands in the way of an area that does not cover it."""
    window: bool = False


class Strength(Kind):
    """What a structure is made of, and how it has fared."""

    __slots__ = ()

    takes_check: ClassVar[bool] = False
    """It needs the d20 of a Demolition check."""
    soaks: ClassVar[bool] = False
    """It needs the damage roll. Any other kind lets all of the damage through, or none."""
    takes_siege: ClassVar[bool] = False
    """A siege attack does more to it."""

    @property
    @abstractmethod
    def times_given_way(self) -> int:
        """1 once it is breached, and 2 once it is gone."""

    @property
    @abstractmethod
    def stage(self) -> ruin.Stage:
        """How it looks, in Ruin's words whichever rules it follows."""

    @property
    def substance(self) -> str | None:
        """Its material, for drawing it."""
        return None

    @property
    def usual_look(self) -> Look | None:
        """How it is drawn if it has no material."""
        return None

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        """Return what one word for a material means in this kind, if it means anything."""
        return None

    def damaged_to(self, stage: ruin.Stage) -> Self:
        """Return a whole one with the least damage that brings it to a stage, if any can."""
        return self

    def damaged_like(self, other: "Strength") -> Self:
        """Return a whole one about as damaged as another, since a new material is no repair."""
        return self.damaged_to(other.stage)

    @abstractmethod
    def immunity(self, attack: Attack) -> Immunity | None:
        """Return why this attack can do nothing to it, if that is so."""

    @abstractmethod
    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str | None:
        """Return what an attack lacks to harm it with its best roll, reading on from its name."""

    @abstractmethod
    def hit(self, impact: Impact) -> tuple[Self, Event] | None:
        """Return it after the attack, and the working; or None if nothing reached it."""

    @abstractmethod
    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        """Return what passes it, given the event of the one hit that it took from this attack."""

    def passed_on(self, hit: Event, to: str) -> Event:
        """Return the event of its hit, now that what it let through has harmed a structure."""
        return hit

    def d20_effects(self, attack: Attack, rules: Rules) -> Sequence[Hashable]:
        """Return a value for each face of the d20. The odds merge faces whose values are equal."""
        return range(20)

    def hazard(self, name: str, before: Self, rules: Rules) -> Event | None:
        """Return its own game's warning of a fall, for where Collapse has no say."""
        return None

    @abstractmethod
    def repaired(self, name: str, amount: int | None) -> tuple[Self, Event] | None:
        """Return it with so much mended, or all; or None if it has nothing to mend."""

    @property
    def alight(self) -> bool:
        return False

    def flammability(self, rules: Rules) -> int:
        """Return its chance in 6 of catching from a fire beside it. With 0, it does not catch."""
        return 0

    def burns_every(self, rules: Rules) -> int:
        """Return the rounds between the harms of a fire on it."""
        raise NotImplementedError

    def ignited(self, name: str, ongoing: int | None, rules: Rules) -> tuple[Self, Event]:
        """Return it on fire. A refusal reads on from its name."""
        raise Refused("cannot burn.")

    def extinguished(self, name: str) -> tuple[Self, Event]:
        """Return it with its fire out. This is asked only while it is alight."""
        raise NotImplementedError

    def burnt(self, name: str, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        """Return it after its fire has harmed it once. This is asked only while it is alight."""
        raise NotImplementedError

    def fire_warning(self, round: int) -> str:
        """Return what its fire will do in that round."""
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
    """Stress that is given as such. Only a body with Potentials gets any."""


class Healing(Struct, frozen=True):
    """What healing changed, and from what to what."""

    measure: str
    before: int
    after: int


class Body(Kind):
    """What a creature has to lose, and how much of it is lost."""

    __slots__ = ()

    has_potentials: ClassVar[bool] = False
    """Critical dice and a target Potential matter to it."""
    vehicle: ClassVar[bool] = False

    @property
    @abstractmethod
    def condition(self) -> stress.State:
        """Standing, or how it is out of the fight."""

    @property
    @abstractmethod
    def health(self) -> Health:
        """The word that players get for it while it stands."""

    @abstractmethod
    def hurt(self, wound: Wound, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        """Return it after the wound, and the working."""

    @abstractmethod
    def healed(self, amount: int, potential: stress.Potential | None) -> tuple[Self, Healing]:
        """Return it after so much healing."""

    def why_unharmed(self, attack: Attack) -> str | None:
        """Return why no damage of this attack can hurt it, reading on from its name."""
        return None

    def rested(self, rules: Rules) -> tuple[Self, Healing] | None:
        """Return it after a long rest, if that heals it."""
        return None

    def collapse_score(self, stat: Literal["dex", "str"]) -> int | None:
        """Return the DEX or STR that it implies, if any."""
        return None

    def owed(self, hero: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield what must be decided about it, each with the actions that can settle it."""
        if hero and self.condition == "down":
            yield "is down; death is your call.", ("heal", "set")
