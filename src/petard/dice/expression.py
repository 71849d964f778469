"""A parsed dice expression, and what its modifiers mean."""

import math
import operator
from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct

Operator = Literal["+", "-", "*", "/"]
Cut = Literal["kh", "kl", "dh", "dl"]
"""Keep the highest, keep the lowest, drop the highest or drop the lowest."""

OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
FATE = range(-1, 2)


class Pool(Struct, frozen=True):
    """Dice of one size. They are rerolled, exploded, clamped, kept and counted, in that order."""

    text: str
    count: int
    faces: range
    reroll: Collection[int] = ()
    reroll_once: bool = False
    explode: Collection[int] = ()
    explode_once: bool = False
    floor: int | None = None
    cap: int | None = None
    cuts: tuple[tuple[Cut, int], ...] = ()
    successes: Collection[int] | None = None

    def clamp(self, face: int) -> int:
        """Return a face raised to the pool's floor or lowered to its cap."""
        face = face if self.floor is None else max(face, self.floor)
        return face if self.cap is None else min(face, self.cap)

    def kept(self, dice: int) -> range:
        """Return which of some dice are kept, as indices when sorted from lowest to highest."""
        places = range(dice)
        for cut, number in self.cuts:
            from_top = max(0, places.stop - places.start - number)
            match cut:
                case "kh":
                    places = places[from_top:]
                case "kl":
                    places = places[:number]
                case "dh":
                    places = places[:from_top]
                case "dl":
                    places = places[number:]
        return places


class Chain(Struct, frozen=True):
    """Terms combined from left to right. Brackets and precedence nest chains."""

    first: "Term"
    rest: tuple[tuple[Operator, "Term"], ...]


Term = int | Pool | Chain

_ENDLESS = 10**30
_FAR = math.isqrt(_ENDLESS)


def pools(term: Term) -> list[Pool]:
    """Return the pools of dice in a term, in the order that they are rolled."""
    if isinstance(term, Chain):
        found = pools(term.first)
        for _, part in term.rest:
            found += pools(part)
        return found
    return [term] if isinstance(term, Pool) else []


def bounds(term: Term) -> tuple[float, float]:
    """Return limits on a term's lowest and highest totals. Exploding dice give infinity."""
    low, high = _bounds(term)
    lowest = -math.inf if low < -_FAR else min(low, _FAR)
    return lowest, math.inf if high > _FAR else max(high, -_FAR)


def _bounds(term: Term) -> tuple[int, int]:
    if isinstance(term, int):
        return term, term
    if isinstance(term, Pool):
        fewest = most = len(term.kept(term.count))
        if term.explode or term.explode_once:
            kept = term.kept(term.count * (2 if term.explode_once else _ENDLESS))
            most = max(0, kept.stop - kept.start)
        low, high = 0, 1
        if term.successes is None:
            low, high = term.clamp(term.faces[0]), term.clamp(term.faces[-1])
        return low * (most if low < 0 else fewest), high * (fewest if high < 0 else most)
    low, high = _bounds(term.first)
    for sign, part in term.rest:
        join, (least, most) = OPERATIONS[sign], _bounds(part)
        low, _, _, high = sorted(
            [join(low, least), join(low, most), join(high, least), join(high, most)]
        )
    return low, high


def doubled(term: Term) -> str:
    """Return notation that rolls each of a term's dice twice, and adds its numbers once."""
    if isinstance(term, int):
        return str(term)
    if isinstance(term, Pool):
        if term.cuts:
            return f"({term.text} + {term.text})"
        return f"{2 * term.count}{term.text.lstrip('0123456789')}"
    first, *rest = (
        f"({doubled(part)})" if isinstance(part, Chain) else doubled(part)
        for part in (term.first, *(part for _, part in term.rest))
    )
    signs = (sign for sign, _ in term.rest)
    return first + "".join(f"{sign}{part}" for sign, part in zip(signs, rest, strict=True))
