"""Buildings: floors that give way, falls, and fire that spreads. All of it is Petard's own."""

from petard.rules.buildings.building_rules import RULES, Rules
from petard.rules.buildings.fire_spread import catches, room_catches
from petard.rules.buildings.floors import (
    fall_dice,
    gives_way,
    points_from_below,
    points_from_rubble,
    rubble_dice,
)

__all__ = [
    "RULES",
    "Rules",
    "catches",
    "fall_dice",
    "gives_way",
    "points_from_below",
    "points_from_rubble",
    "room_catches",
    "rubble_dice",
]
