"""General Labor: digging out a failed zone, and shoring up a standing one."""

from typing import Literal

from msgspec.structs import replace

from petard.dice import Dice, Roll
from petard.rules.collapse.debris import Plight
from petard.rules.collapse.tables import RULES, Rules
from petard.rules.collapse.zone import Zone, remove_points

EXHAUSTION = 4

LaborDie = Literal[4, 6, 8, 10, 12, 20]
LABOR_DICE: tuple[LaborDie, ...] = (4, 6, 8, 10, 12, 20)


def labor_score(face: int, strength: int) -> int:
    """Return the labor that a face scores: itself if at or under STR, or else 0."""
    return face if face <= strength else 0


def best_die(strength: int) -> LaborDie:
    """Return the die that scores most on average at this STR."""
    return max(
        LABOR_DICE,
        key=lambda die: sum(labor_score(face, strength) for face in range(1, die + 1)) / die,
    )


def work(plight: Plight, strength: int, die: int, dice: Dice) -> tuple[Plight, Roll, int]:
    """Return a worker's plight after one roll of labor, the roll, and its score."""
    roll = dice.roll(f"d{die}", "labor on STR")
    tired = replace(plight, exhaustion=plight.exhaustion + EXHAUSTION)
    return tired, roll, labor_score(roll.total, strength)


def labor_goal(zone: Zone, rules: Rules = RULES) -> int:
    """Return the labor needed to dig out a failed zone, or fully shore up a standing one."""
    if zone.failed:
        return zone.labor_goal or rules.weights[zone.weight].labor
    return zone.points * rules.labor_per_point


def labor_done(zone: Zone, rules: Rules = RULES) -> bool:
    """Return whether a zone's labor has reached its goal."""
    return zone.labor >= labor_goal(zone, rules)


def add_labor(zone: Zone, labor: int, now: int, rules: Rules = RULES) -> Zone:
    """Return the zone with one roll's labor added. The next roll is due an hour later."""
    zone = replace(zone, labor=zone.labor + labor, labor_due=now + rules.hour)
    if zone.failed:
        return replace(zone, air_ends=None, airless=False) if labor_done(zone, rules) else zone
    points, spare = divmod(zone.labor, rules.labor_per_point)
    zone = remove_points(zone, points)
    return replace(zone, labor=spare if zone.points else 0)
