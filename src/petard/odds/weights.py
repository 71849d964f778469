"""Probabilities as whole numbers over one denominator, which keeps them exact and quick."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct

from petard.odds.work import Work, check_size

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
V = TypeVar("V", bound=Hashable)

NEGLIGIBLE = 1e-14
"""The probability at which dice that explode without end are cut off."""

MOST_OUTCOMES = 1_000_000


class Weights(Struct, Generic[T], frozen=True):
    """Each outcome's weight out of `total`. Whatever weight is missing was left out."""

    of: dict[T, int]
    total: int

    @property
    def missing(self) -> int:
        """The weight of the outcomes that were left out."""
        return self.total - sum(self.of.values())

    def map(self, function: Callable[[T], U]) -> "Weights[U]":
        """Return the weights of a function of the outcome.

        >>> Weights({1: 1, 2: 1, 3: 1}, 3).map(lambda face: face > 1)
        Weights(of={False: 1, True: 2}, total=3)
        """
        merged: dict[U, int] = {}
        for outcome, weight in self.of.items():
            image = function(outcome)
            merged[image] = merged.get(image, 0) + weight
        return Weights(merged, self.total)

    def only(self, wanted: Callable[[T], bool]) -> "Weights[T]":
        """Return the wanted outcomes, over the same total."""
        return Weights({key: weight for key, weight in self.of.items() if wanted(key)}, self.total)

    def then(self, follow: Callable[[T], "Weights[U]"]) -> "Weights[U]":
        """Return the outcomes of a second event, whose weights depend on this one's outcome."""
        mixed = mixture([(weight, follow(outcome)) for outcome, weight in self.of.items()])
        return Weights(mixed.of, mixed.total * self.total)

    def divided_by(self, times: int) -> "Weights[T]":
        """Return the weights with every probability divided by `times`."""
        return Weights(self.of, self.total * times)

    def reduced(self) -> "Weights[T]":
        """Return the same probabilities in lowest terms."""
        common = math.gcd(self.total, *self.of.values())
        if common == 1:
            return self
        return Weights({key: n // common for key, n in self.of.items()}, self.total // common)


def certain(outcome: T) -> Weights[T]:
    """Return the weights of an outcome that always happens."""
    return Weights({outcome: 1}, 1)


def mixture(parts: Iterable[tuple[int, Weights[T]]]) -> Weights[T]:
    """Return the sum of the parts' probabilities, each multiplied by the number beside it."""
    parts = list(parts)
    if len(parts) == 1:
        times, part = parts[0]
        return Weights({outcome: times * n for outcome, n in part.of.items()}, part.total)
    total = math.lcm(*{part.total for _, part in parts})
    merged: dict[T, int] = {}
    for times, part in parts:
        scale = times if part.total == total else times * (total // part.total)
        for outcome, weight in part.of.items():
            if outcome in merged:
                merged[outcome] += scale * weight
            else:
                merged[outcome] = scale * weight
    return Weights(merged, total)


def paired(
    left: Weights[T], right: Weights[U], join: Callable[[T, U], V], work: Work
) -> Weights[V]:
    """Return the weights of `join` applied to the outcomes of two independent events."""
    work.spend(pairing_cost(left, right))
    merged: dict[V, int] = {}
    others = right.of.items()
    for one, weight in left.of.items():
        for other, times in others:
            both = join(one, other)
            merged[both] = merged.get(both, 0) + weight * times
        check_size(len(merged), MOST_OUTCOMES)
    return Weights(merged, left.total * right.total)


def pairing_cost(left: Weights[T], right: Weights[U]) -> float:
    """Return the work that `paired` takes."""
    each = 0.15 + product_cost(left.total.bit_length(), right.total.bit_length())
    return len(left.of) * len(right.of) * each


def product_cost(bits: float, other_bits: float) -> float:
    """Return the work of multiplying two integers. Python uses Karatsuba's method on long ones."""
    if bits > other_bits:
        bits, other_bits = other_bits, bits
    short, long = bits / 30 + 1, other_bits / 30 + 1
    return 0.002 * long * (short if short < 75 else 6 * math.pow(short, 0.585))
