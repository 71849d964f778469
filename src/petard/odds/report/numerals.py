"""Chances and amounts as people read them."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from msgspec import Struct, structs

from petard.odds.certainty import Number

_LONGEST_DENOMINATOR = 10**12


def plain(value: Any) -> Any:
    """Return the value as plain data, with each Fraction as text such as "3/64"."""
    if type(value) in (float, int):
        return value
    if isinstance(value, Fraction):
        # Decimal, because str() refuses whole numbers of over 4,300 digits.
        top, bottom = Decimal(value.numerator), Decimal(value.denominator)
        return f"{top}" if bottom == 1 else f"{top}/{bottom}"
    if isinstance(value, Struct):
        return plain(structs.asdict(value))
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value


def percent(chance: Number) -> str:
    """Return a chance as a percentage. Only the impossible is 0%, and only the certain 100%.

    >>> [percent(chance) for chance in (0, 1e-9, 0.00012, 3 / 64, 0.99996, 1)]
    ['0%', '<0.01%', '0.01%', '4.7%', '>99.9%', '100%']
    """
    # A sum of floats can fall just short of 1.
    if not chance or chance == 1 or (isinstance(chance, float) and chance > 1 - 1e-15):
        return f"{round(100 * chance)}%"
    if chance < 0.01:
        return f"{float(chance):.2%}" if chance >= 0.0001 else "<0.01%"
    return f"{float(chance):.1%}" if chance < 0.9995 else ">99.9%"


def fraction(value: Number) -> str:
    """Return a Fraction as text if it is short enough to read, and otherwise "".

    >>> fraction(Fraction(3, 64)), fraction(3 / 64), fraction(Fraction(1, 20**20))
    ('3/64', '', '')
    """
    short = isinstance(value, Fraction) and 1 < value.denominator < _LONGEST_DENOMINATOR
    return str(value) if short else ""


def stated(value: Number, rounded: Callable[[Number], str] = percent) -> str:
    """Return a value rounded, after its fraction if it has a short one.

    >>> stated(Fraction(3, 64)), stated(3 / 64), stated(Fraction(7, 2), number)
    ('3/64 (4.7%)', '4.7%', '7/2 (3.5)')
    """
    return f"{fraction(value)} ({rounded(value)})" if fraction(value) else rounded(value)


def number(value: Number) -> str:
    """Return an amount rounded for reading.

    >>> number(3.5), number(8.51666), number(1400082.37), number(0.00123)
    ('3.5', '8.52', '1,400,082', '0.00123')
    """
    value = float(value)
    if abs(value) >= 1e15 or 0 < abs(value) < 0.1:
        return f"{value:.3g}" if abs(value) > 1e-9 else "0"
    return f"{value:,.0f}" if abs(value) >= 1e5 else f"{value:,.2f}".rstrip("0").rstrip(".")
