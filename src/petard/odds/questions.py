"""The questions that need no scene, and the functions that answer them."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, overload

from msgspec import Meta

from petard import rulings
from petard.odds.answers import Answer
from petard.odds.certainty import USUAL, Method
from petard.odds.standalone.collapse_odds import Collapse, CollapseOdds, collapse_odds
from petard.odds.standalone.dying_odds import DyingOdds, dying_odds
from petard.odds.standalone.hit_odds import (
    DemolishOdds,
    PenetrateOdds,
    WoundOdds,
    demolish_odds,
    penetrate_odds,
    wound_odds,
)
from petard.odds.standalone.roll_odds import RollOdds, roll_odds
from petard.parsing.values import about, nested, read
from petard.parsing.words import find
from petard.scene.rules import RULES, Rules

Total = Annotated[int, Meta(ge=-(10**12), le=10**12)]


class Roll(rulings.Roll, frozen=True):
    """The chance of every total, with its mean and spread.

    Example: 4d6kh3 --at-least 15
    """

    at_least: Annotated[Total | None, about("Also give the chance of this total or more")] = None
    at_most: Annotated[Total | None, about("Also give the chance of this total or less")] = None


class Demolish(rulings.Demolish, frozen=True):
    """How many hits raze the innermost structure.

    Each structure is a material or a Durability, then any of a structure's keys.

    Example: brick 30 --bonus 20 --hits 20
    """


class Penetrate(rulings.Penetrate, frozen=True):
    """How many hits destroy the innermost layer.

    Example: "2d8 LSD" "5 LSR" "20 TSR" --hits 5
    """


class Wound(rulings.Wound, frozen=True):
    """How many hits on one track incapacitate.

    Example: 2d6 --score 5 --crit --hits 10
    """


class Dying(rulings.Dying, frozen=True):
    """Whether Hope or Dread decides, and how soon.

    Example: --score 6 --die 6
    """


QUESTIONS: dict[str, type[rulings.Ruling]] = {
    kind.__name__.lower(): kind for kind in (Roll, Demolish, Penetrate, Wound, Dying, Collapse)
}
"""The rulings, with the fields that only odds need."""


def _roll_odds(ruling: rulings.Roll, rules: Rules, method: Method) -> RollOdds:
    limits = (ruling.at_least, ruling.at_most) if isinstance(ruling, Roll) else ()
    return roll_odds(ruling.expression, method, *limits)


_ENGINES: dict[type, Callable[[Any, Rules, Method], Answer]] = {
    rulings.Roll: _roll_odds,
    rulings.Demolish: demolish_odds,
    rulings.Penetrate: penetrate_odds,
    rulings.Wound: wound_odds,
    rulings.Dying: dying_odds,
    rulings.Collapse: collapse_odds,
}


@overload
def of(ruling: rulings.Roll, rules: Rules = ..., method: Method = ...) -> RollOdds: ...
@overload
def of(ruling: rulings.Demolish, rules: Rules = ..., method: Method = ...) -> DemolishOdds: ...
@overload
def of(ruling: rulings.Penetrate, rules: Rules = ..., method: Method = ...) -> PenetrateOdds: ...
@overload
def of(ruling: rulings.Wound, rules: Rules = ..., method: Method = ...) -> WoundOdds: ...
@overload
def of(ruling: rulings.Dying, rules: Rules = ..., method: Method = ...) -> DyingOdds: ...
@overload
def of(ruling: rulings.Collapse, rules: Rules = ..., method: Method = ...) -> CollapseOdds: ...
@overload
def of(ruling: rulings.Ruling, rules: Rules = ..., method: Method = ...) -> Answer: ...
def of(ruling: rulings.Ruling, rules: Rules = RULES, method: Method = USUAL) -> Answer:
    """Return the odds of any ruling. Its values may be text, as a user would type them."""
    return odds_of(read(type(ruling), ruling), rules, method)


def odds_of(ruling: rulings.Ruling, rules: Rules, method: Method) -> Answer:
    """Return the odds of a ruling whose values `read` has already checked."""
    engine = next(engine for kind, engine in _ENGINES.items() if isinstance(ruling, kind))
    return engine(ruling, rules, method)


def question(name: str) -> type[rulings.Ruling]:
    """Return the question with this name, or refuse it."""
    return QUESTIONS[find(name, QUESTIONS, "question")]


@overload
def ask(name: Literal["roll"], /, **values: Any) -> RollOdds: ...
@overload
def ask(name: Literal["demolish"], /, **values: Any) -> DemolishOdds: ...
@overload
def ask(name: Literal["penetrate"], /, **values: Any) -> PenetrateOdds: ...
@overload
def ask(name: Literal["wound"], /, **values: Any) -> WoundOdds: ...
@overload
def ask(name: Literal["dying"], /, **values: Any) -> DyingOdds: ...
@overload
def ask(name: Literal["collapse"], /, **values: Any) -> CollapseOdds: ...
@overload
def ask(name: str, /, **values: Any) -> Answer: ...
def ask(
    name: str,
    /,
    *,
    rules: Rules | Mapping[str, Any] = RULES,
    exact: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    **values: object,
) -> Answer:
    """Return a ruling's odds, from values as the command line takes them.

    `rules` may hold only the changes to the usual rules.

    >>> ask("demolish", structures=[30], bonus=30, hits=3, exact=True).by_hit[-1]
    Fraction(5963, 8000)
    """
    ruling: rulings.Ruling = read(question(name), values)
    in_force = rules if isinstance(rules, Rules) else read(Rules, nested(dict(rules)), RULES)
    return odds_of(ruling, in_force, Method(exact, trials, seed))


def roll(dice: str, *, exact: bool = False) -> RollOdds:
    """Return the odds of every total of some dice.

    >>> roll("2d12", exact=True).at_most(7)
    Fraction(7, 48)
    """
    return roll_odds(dice, Method(exact))
