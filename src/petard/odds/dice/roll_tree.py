"""Trials that roll alike end alike, so each way of rolling is played only once."""

from collections.abc import Callable, Hashable, Sized
from typing import Generic, TypeVar

from petard.dice import Ask, Chance, Dice, Roll

T = TypeVar("T", bound=Sized)

_MOST_ROLLS = 12
"""A trial with more rolls than this hardly ever comes again."""
_MOST_KEPT = 200_000


class RollTree(Generic[T]):
    """Remembers what comes after each run of rolls: another roll, or the trial's result."""

    def __init__(self) -> None:
        self._after: dict[tuple[Hashable, ...], Ask | T] = {}
        self._room = _MOST_KEPT

    def sample(self, play: Callable[[Dice], T], chance: Chance) -> T:
        """Return `play(Dice(chance))`, which must be pure and the same at every call.

        `chance` is asked for the same rolls whether or not the result is remembered.
        """
        path: tuple[Hashable, ...] = ()
        made = []
        while isinstance(known := self._after.get(path), Ask):
            roll = chance.answer(known)
            made.append((known, roll))
            path += (_reading(known, roll),)
        if known is not None:
            return known
        result = play(Dice(_Resumed(made, chance)))
        if len(made) <= _MOST_ROLLS and self._room > 0:
            self._room -= len(made) + len(result)
            for ask, roll in made[len(path) :]:
                self._after[path] = ask
                path += (_reading(ask, roll),)
            self._after[path] = result
        return result


def _reading(ask: Ask, roll: Roll) -> Hashable:
    """Return all that a rule may read of a roll."""
    if ask.against is not None:
        return roll.total >= ask.against
    return (roll.total, *roll.maxima) if ask.needs_faces else roll.total


class _Resumed:
    """Answers with the rolls that are already made, and then adds new ones to them."""

    def __init__(self, made: list[tuple[Ask, Roll]], chance: Chance) -> None:
        self._made, self._chance, self._earlier = made, chance, made[::-1]

    def answer(self, ask: Ask) -> Roll:
        if self._earlier:
            return self._earlier.pop()[1]
        roll = self._chance.answer(ask)
        self._made.append((ask, roll))
        return roll
