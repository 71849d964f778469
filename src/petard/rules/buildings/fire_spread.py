"""The rules for when fire spreads."""

from petard.dice import Dice

MOST_CHANCES = 30
"""The most nearby fires that are rolled for. More would hardly change the chance."""


def catches(in_six: int, fires: int, dice: Dice) -> bool:
    """Return whether something catches this minute. Each nearby fire has `in_six` chances in 6."""
    lowest = "d6" if fires == 1 else f"{min(fires, MOST_CHANCES)}d6kl1"
    what = "the chance of catching fire"
    return in_six >= 6 or dice.secret().roll(lowest, what, against=(in_six + 1,)).total <= in_six


def room_catches(burning: float, walls: float) -> bool:
    """Return whether a room is on fire, which it is once a third of its walls are burning."""
    return burning > 0 and 3 * burning >= walls - 1e-9
