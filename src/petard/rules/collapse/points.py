"""Collapse points from area attacks, and the multipliers on an attack's points."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from msgspec import Struct

from petard.rules.collapse.injuries import through_armor
from petard.rules.collapse.tables import RULES, Distance, Rules, Technique
from petard.rules.common import Parts, apportion, type_in


class Blow(Struct, frozen=True):
    """An area attack's damage on a zone's supports, and the dice of points that it earns."""

    damage: int
    drive: int
    armor_range: tuple[int, int]
    through: int
    effective: int
    critical: int
    zone_wide: bool
    dice: str | None


def blow(
    supports: str,
    damage: int,
    drive: int,
    type: str | Parts | None,
    zone_wide: bool,
    rules: Rules = RULES,
) -> Blow:
    """Return what an area does to supports. For several types, give the parts as the `type`.

    >>> blow("wood", 30, 30, "fire", zone_wide=False).dice
    'd6'
    """
    row = rules.supports[supports]
    through = through_armor(damage, drive, row.armor_range)
    parts = apportion(through, type) if isinstance(type, tuple) else ((type, through),)
    effective = sum(int(points * _share_taken(each, row.takes)) for each, points in parts)
    wholes = min(effective // row.critical, rules.blast.most_wholes)
    if wholes:
        dice = _times(rules.blast.each_whole, wholes)
    elif 4 * effective >= row.critical:
        dice = rules.blast.half if 2 * effective >= row.critical else rules.blast.quarter
    else:
        dice = None
    if dice and zone_wide:
        dice = _times(dice, 2)
    return Blow(damage, drive, row.armor_range, through, effective, row.critical, zone_wide, dice)


def total_points(
    border: int,
    area: int,
    technique: Technique | None = None,
    distance: Distance | None = None,
    rules: Rules = RULES,
) -> int:
    """Return one attack's points in one zone, rounded down once, after the multipliers."""
    if not technique and not distance:
        return max(0, border + area)
    points = border + area * _exact(rules.factors[distance] if distance else 1)
    return max(0, int(points * _exact(rules.factors[technique] if technique else 1)))


def _share_taken(type: str | None, takes: Mapping[str, float]) -> Fraction | int:
    return next((_exact(share) for name, share in takes.items() if type_in(type, (name,))), 1)


@cache
def _exact(share: float) -> Fraction:
    """Return a share as the decimal that was written, so that 0.7 of 10 is exactly 7."""
    return Fraction(str(share))


def _times(dice: str, times: int) -> str:
    count, _, sides = dice.partition("d")
    if sides.isdecimal() and (count.isdecimal() or not count):
        return dice if times == 1 else f"{int(count or 1) * times}d{sides}"
    return " + ".join([f"({dice})"] * times)
