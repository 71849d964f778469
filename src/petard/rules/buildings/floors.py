"""What a failed zone does to the zones above and below it, and to anyone who falls."""

from fractions import Fraction

from petard.rules.buildings.building_rules import RULES, Rules

FEET_PER_DIE = 10


def gives_way(share_on_failed: Fraction) -> bool:
    """Return whether a floor gives way, given the share of it that rests on failed zones."""
    return 2 * share_on_failed > 1


def points_from_below(share: Fraction, most_points: int) -> int:
    """Return the points for a zone that still stands after losing a share of its footing."""
    return round(share * most_points)


def rubble_dice(weight: str, rules: Rules = RULES) -> str:
    """Return the dice of points for the rubble of a zone. A weight with no row counts as medium."""
    return rules.rubble.get(weight) or rules.rubble["medium"]


def points_from_rubble(rolled: int, supports: str, share: Fraction, rules: Rules = RULES) -> int:
    """Return the points for a zone that a share of the rubble lands on. Half counts as all.

    >>> points_from_rubble(14, "wood", Fraction(1)), points_from_rubble(14, "stone", Fraction(1, 4))
    (21, 7)
    """
    factor = Fraction(str(rules.rubble_on.get(supports, 1)))
    return max(0, int(rolled * factor * min(Fraction(1), 2 * share)))


def fall_dice(feet: float, rules: Rules = RULES) -> str | None:
    """Return the damage of a fall, if it is far enough to hurt.

    >>> fall_dice(35), fall_dice(900), fall_dice(9)
    ('3d6', '20d6', None)
    """
    dice = min(rules.most_fall_dice, int(feet // FEET_PER_DIE))
    return f"{dice}d{rules.fall_die}" if dice else None
