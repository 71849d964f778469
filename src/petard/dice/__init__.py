"""Dice notation, rolling, and the `Dice` through which every rule gets its rolls."""

from petard.dice.chance import Ask, Asking, Chance, Cup, Dice, Roller, RollNeeded, answered, roll
from petard.dice.notation import Notation, parse
from petard.dice.rolling import Roll, Throw

__all__ = [
    "Ask",
    "Asking",
    "Chance",
    "Cup",
    "Dice",
    "Notation",
    "Roll",
    "RollNeeded",
    "Roller",
    "Throw",
    "answered",
    "parse",
    "roll",
]
