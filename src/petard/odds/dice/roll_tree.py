"""Work that gets the same rolls has the same result, so each way of rolling is run only once."""

import random
from bisect import bisect
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar

from petard.dice import Ask, Roll, parse
from petard.dice.rolling import roll_with, thrower
from petard.odds.dice.totals import totals
from petard.odds.work import TooLarge, Work

T = TypeVar("T")

Trees = dict[Any, Any]
"""Holds, for each key, a result or else a `_Fork` for the first roll that leads to one."""

_MOST_ROLLS = 12
"""A longer run of rolls hardly ever comes again."""
_TABLE_SECONDS = 0.002


class _Fork:
    """A roll that some work asks for, and what comes after each of its readings."""

    __slots__ = ("after", "ask", "table")

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self.after: Trees = {}
        self.table = None if ask.needs_faces else _table(ask.dice)


class TrialRolls:
    """A `Chance` for trials, which can also look up the result that its rolls lead to."""

    def __init__(self, seed: int | str) -> None:
        source = random.Random(seed)
        self._fraction, self._throw = source.random, thrower(source)
        self.made: list[tuple[Ask, Roll]] = []
        self.stored = 0
        """How many forks and results it has added to trees."""
        self._to_repeat: list[tuple[Ask, Roll]] = []

    def answer(self, ask: Ask) -> Roll:
        """Return a roll. Where only the total matters, one random number decides it."""
        if self._to_repeat:
            roll = self._to_repeat.pop()[1]
        elif not ask.needs_faces and (table := _table(ask.dice)):
            roll = table[0][bisect(table[1], self._fraction())]
        else:
            roll = roll_with(ask.dice, self._throw)
        self.made.append((ask, roll))
        return roll

    def recall(self, trees: Trees, key: Hashable, work: Callable[..., T], *arguments: Any) -> T:
        """Return `work(*arguments)`, without calling it if it has had these rolls before.

        Its result must depend only on `key` and the rolls, and must not be None. The same rolls
        are made whether or not the result is known. `work` may itself call `recall`.
        """
        made = self.made
        start, found = len(made), trees.get(key)
        while type(found) is _Fork:
            ask, trees = found.ask, found.after
            if found.table and not (self._to_repeat or ask.against):
                # This is `answer` and `_reading` for the usual case, where trials spend most time.
                roll = found.table[0][bisect(found.table[1], self._fraction())]
                made.append((ask, roll))
                key = roll.total
            else:
                key = _reading(ask, self.answer(ask))
            found = trees.get(key)
        if found is not None:
            return found  # type: ignore[no-any-return]
        known = len(made)
        self._to_repeat += reversed(made[start:])
        del made[start:]
        result = work(*arguments)
        if len(made) - start <= _MOST_ROLLS:
            for ask, roll in made[known:]:
                fork = trees[key] = _Fork(ask)
                trees, key = fork.after, _reading(ask, roll)
            trees[key] = result
            self.stored += 1 + len(made) - known
        return result


def _reading(ask: Ask, roll: Roll) -> Hashable:
    """Return all that a rule may read of a roll."""
    if ask.against:
        return bisect(ask.against, roll.total)
    return (roll.total, *roll.maxima) if ask.needs_faces else roll.total


@lru_cache(256)
def _table(dice: str) -> tuple[list[Roll], list[float]] | None:
    """Return a roll for each total, and the cumulative chances, unless that is much work."""
    try:
        odds = totals(parse(dice), Work(_TABLE_SECONDS))
    except TooLarge:
        return None
    if odds.missing:
        return None
    chances = [weight / odds.total for weight in accumulate(odds.of.values())]
    return [Roll(dice, total) for total in odds.of], chances
