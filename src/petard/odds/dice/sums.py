"""Sums of independent dice."""

import operator
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

from petard.odds.weights import (
    MOST_OUTCOMES,
    Weights,
    certain,
    paired,
    pairing_cost,
    product_cost,
)
from petard.odds.work import Work, check_size

MOST_BITS = 2**30
_FEW_PAIRS = 100
"""Up to this many pairs of outcomes, packing them is never faster than pairing them."""
_ROUGH_TOTAL = 10**22
"""Rough weights are rounded down to this denominator."""


def from_list(lowest: int, weights: list[int], total: int) -> Weights[int]:
    """Return the weights of consecutive values, starting at `lowest`."""
    return Weights({value: weight for value, weight in enumerate(weights, lowest) if weight}, total)


def _as_list(die: Weights[int]) -> list[int]:
    weight = die.of.get
    return [weight(value, 0) for value in range(min(die.of), max(die.of) + 1)]


def _span(die: Weights[int]) -> int:
    return max(die.of) - min(die.of) + 1


def spend_on_list(length: int, bits: float, passes: float, work: Work) -> None:
    """Deduct the work of some passes over a list of integers, each of about `bits` bits."""
    check_size(length, MOST_OUTCOMES)
    check_size(length * bits, MOST_BITS)
    work.spend(length * passes * (0.06 + bits / 12_000))


def added(left: Weights[int], right: Weights[int], work: Work) -> Weights[int]:
    """Return the exact weights of the sum of two independent rolls.

    Long lists of weights are packed into two integers, whose product holds the sum's weights.
    """
    if not left.of or not right.of:
        return Weights({}, 1)
    total = left.total * right.total
    if len(right.of) == 1:
        ((shift, times),) = right.of.items()
        work.spend(pairing_cost(left, right))
        return Weights({value + shift: weight * times for value, weight in left.of.items()}, total)
    if len(left.of) * len(right.of) <= _FEW_PAIRS:
        return paired(left, right, operator.add, work)
    width, spans = total.bit_length() // 8 + 1, (_span(left), _span(right))
    length = sum(spans) - 1
    packed_cost = 5 + length + product_cost(8 * width * spans[0], 8 * width * spans[1])
    if pairing_cost(left, right) < packed_cost:
        return paired(left, right, operator.add, work)
    spend_on_list(length, 8 * width, 1, work)
    work.spend(packed_cost)
    product = _packed(left, width) * _packed(right, width)
    return from_list(min(left.of) + min(right.of), unpacked(product, width), total)


def repeated(die: Weights[int], count: int, work: Work) -> Weights[int]:
    """Return the exact weights of the sum of `count` identical dice.

    If P is the die's polynomial, A = Pⁿ has P·A′ = n·P′·A, which gives each weight from those
    before it.
    """
    if count < 2:
        return die if count else certain(0)
    if not die.of:
        return die
    lowest = min(die.of)
    sides = max(die.of) - lowest + 1
    length, bits = count * (sides - 1) + 1, count * die.total.bit_length()
    if sides == len(die.of) and set(die.of.values()) == {1}:
        spend_on_list(length, bits, 5, work)
        return Weights(dict(enumerate(_fair(count, sides), count * lowest)), die.total**count)
    if count == 2:
        return added(die, die, work)
    spend_on_list(length, bits, 3 * len(die.of) * (1 + die.total.bit_length() / 200), work)
    others = sorted((value - lowest, weight) for value, weight in die.of.items())[1:]
    weights = [0] * (sides - 1) + [die.of[lowest] ** count]
    for k in range(1, length):
        ahead = sum([(j * (count + 1) - k) * weight * weights[-j] for j, weight in others])
        weights.append(ahead // (k * die.of[lowest]))
    return from_list(count * lowest, weights[sides - 1 :], die.total**count)


def _fair(count: int, sides: int) -> list[int]:
    """Return the weights for fair dice. They are symmetric, and their recurrence has 3 terms."""
    length = count * (sides - 1) + 1
    weights = [0] * sides + [1]
    last, near, far = 1, 1 - sides * (count + 1), length - 1 + sides
    for k in range((length - 1) // 2):
        last = ((k + count) * last + (k + near) * weights[k + 1] + (far - k) * weights[k]) // (
            k + 1
        )
        weights.append(last)
    half = weights[sides:]
    return half + half[: length // 2][::-1]


def _packed(die: Weights[int], width: int) -> int:
    digits = b"".join([weight.to_bytes(width, "little") for weight in _as_list(die)])
    return int.from_bytes(digits, "little")


def unpacked(number: int, width: int) -> list[int]:
    """Return the weights that are packed into an integer, `width` bytes each, lowest first."""
    digits = number.to_bytes(number.bit_length() // 8 + 1, "little")
    return [int.from_bytes(digits[i : i + width], "little") for i in range(0, len(digits), width)]


def rounded_down(die: Weights[int]) -> Weights[int]:
    """Return shorter weights. What rounding loses counts as left out, so the bound stays true."""
    if die.total <= _ROUGH_TOTAL:
        return die
    short = ((value, weight * _ROUGH_TOTAL // die.total) for value, weight in die.of.items())
    return Weights({value: weight for value, weight in short if weight}, _ROUGH_TOTAL)


def roughly_added(left: Weights[int], right: Weights[int], work: Work) -> Weights[int]:
    """Return the weights of the sum of two independent rolls, rounded down.

    They are packed into Decimals, which multiply millions of digits far faster than ints do.
    """
    left, right = rounded_down(left), rounded_down(right)
    if not left.of or not right.of:
        return Weights({}, 1)
    length = _span(left) + _span(right) - 1
    if pairing_cost(left, right) < 5 * length:
        return rounded_down(paired(left, right, operator.add, work))
    spend_on_list(length, 150, 60, work)
    total = left.total * right.total
    width = len(str(total))
    one, other = (
        Decimal("".join([str(weight).zfill(width) for weight in _as_list(die)]))
        for die in (left, right)
    )
    digits = str(Context(MAX_PREC, Emax=MAX_EMAX).multiply(one, other)).zfill(length * width)
    weights = [int(digits[i : i + width]) for i in range(0, len(digits), width)]
    return rounded_down(from_list(min(left.of) + min(right.of), weights, total))


def roughly_repeated(die: Weights[int], count: int, work: Work) -> Weights[int]:
    """Return the weights of the sum of `count` identical dice, rounded down."""
    if count < 2:
        return repeated(die, count, work)
    half = roughly_repeated(die, count // 2, work)
    even = roughly_added(half, half, work)
    return roughly_added(even, die, work) if count % 2 else even
