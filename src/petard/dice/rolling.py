"""Rolling an expression, and showing every face."""

import random
from collections.abc import Callable, Iterator
from math import floor

from msgspec import Struct

from petard.dice.expression import OPERATIONS, Chain, Pool, Term
from petard.dice.notation import parse
from petard.parsing.refusals import Refused

Thrower = Callable[[int, range], list[int]]
"""A function that takes a count of dice and their range of faces, and returns the faces rolled."""


class Throw(Struct, frozen=True):
    """One pool's dice: every face in the order rolled, and the ones that count."""

    sides: int
    rolled: list[int]
    kept: list[int]


class Roll(Struct, frozen=True, omit_defaults=True):
    """A roll's result. It has no throws if only a total or a verdict was given."""

    dice: str
    total: int
    throws: list[Throw] = []
    verdict: str | None = None

    @property
    def maxima(self) -> list[int]:
        """The number of sides of each kept die that shows its highest face."""
        return [t.sides for t in self.throws for face in t.kept if face == t.sides]

    def __str__(self) -> str:
        try:
            term = parse(self.dice)
        except Refused:  # An older table's log may hold notation that is now refused.
            return f"{self.dice} = {self.total}"
        if self.verdict or isinstance(term, int):
            return self.verdict or str(self.total)
        shown = _format(term, iter(self.throws))
        one_die = isinstance(term, Pool) and self.throws and self.throws[0].rolled == [self.total]
        return shown if one_die else f"{shown} = {self.total}"


def thrower(source: random.Random) -> Thrower:
    """Return a `Thrower` that draws its faces from a random number generator."""
    fraction = source.random

    def throw(count: int, faces: range) -> list[int]:
        sides, lowest = len(faces), faces.start
        if count == 1:  # One die is the commonest roll, and is quicker with no loop.
            return [floor(fraction() * sides) + lowest]
        return [floor(fraction() * sides) + lowest for _ in range(count)]

    return throw


def roll_with(dice: str, throw: Thrower) -> Roll:
    """Return a roll of some notation, with the faces that `throw` gives."""
    throws: list[Throw] = []
    return Roll(dice, _total(parse(dice), throw, throws), throws)


def _total(term: Term, throw: Thrower, throws: list[Throw]) -> int:
    if isinstance(term, Pool):
        thrown = _throw(term, throw)
        throws.append(thrown)
        return sum(thrown.kept) if term.successes is None else len(thrown.kept)
    if isinstance(term, int):
        return term
    total = _total(term.first, throw, throws)
    for sign, part in term.rest:
        value = part if isinstance(part, int) else _total(part, throw, throws)
        total = OPERATIONS[sign](total, value)
    return total


def _throw(pool: Pool, throw: Thrower) -> Throw:
    rolled = live = throw(pool.count, pool.faces)
    if pool.reroll:
        rolled, fresh, live = list(live), live, []
        while True:
            clear = [face for face in fresh if face not in pool.reroll]
            live += clear
            fresh = throw(len(fresh) - len(clear), pool.faces)
            rolled += fresh
            if pool.reroll_once or not fresh:
                live += fresh
                break
    if pool.explode:
        rolled, fresh, live = list(rolled), live, list(live)
        while more := len([face for face in fresh if face in pool.explode]):
            fresh = throw(more, pool.faces)
            rolled += fresh
            live += fresh
            if pool.explode_once:
                break
    if pool.floor is not None or pool.cap is not None:
        live = [pool.clamp(face) for face in live]
    if pool.cuts:
        places = pool.kept(len(live))
        live = sorted(live)[places.start : places.stop]
    if pool.successes is not None:
        live = [face for face in live if face in pool.successes]
    return Throw(len(pool.faces), rolled, live)


def _format(term: Term, throws: Iterator[Throw], inside_sum: bool = True) -> str:
    if isinstance(term, Chain):
        is_sum = term.rest[0][0] in "+-"
        text = _format(term.first, throws, is_sum)
        for sign, part in term.rest:
            text += f" {_SIGNS[sign]} {_format(part, throws, is_sum and _is_product(part))}"
        return text if inside_sum else f"({text})"
    if isinstance(term, int):
        return str(term)
    thrown = next(throws, None)
    if thrown is None:
        return term.text
    faces = ", ".join(map(str, thrown.rolled))
    if sorted(thrown.rolled) != sorted(thrown.kept):
        return f"{term.text} ({faces} → {', '.join(map(str, thrown.kept)) or 'none'})"
    return f"{term.text} ({faces})"


def _is_product(term: Term) -> bool:
    return isinstance(term, Chain) and term.rest[0][0] in "*/"


_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
