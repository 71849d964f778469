"""When fire spreads."""

from petard.dice import Dice

MOST_CHANCES = 30
"""With so many fires beside it, more make no difference that matters."""


def catches(in_six: int, fires: int, dice: Dice) -> bool:
    """Return whether something catches this minute. Each fire beside it has a chance in 6."""
    lowest = "d6" if fires == 1 else f"{min(fires, MOST_CHANCES)}d6kl1"
    return in_six >= 6 or dice.secret().roll(lowest, "the chance of catching fire").total <= in_six


def room_catches(burning: float, walls: float) -> bool:
    """Return whether a room is on fire, with so much of its walls burning."""
    return burning > 0 and 3 * burning >= walls - 1e-9
