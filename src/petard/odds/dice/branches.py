"""Sources of rolls for the odds: every result in turn, or quick random results."""

import random
from bisect import bisect
from collections.abc import Callable, Hashable

from petard.dice import Ask, Dice, Roll, Throw, parse
from petard.dice.rolling import roll_with, thrower
from petard.odds.dice.totals import totals, with_maxima
from petard.odds.weights import NEGLIGIBLE, T, Weights, mixture
from petard.odds.work import Work

Forks = tuple[list[tuple[Roll, int]], int]
"""The results of a roll with their weights, and the total weight."""


class _Negligible(Exception):
    pass


class Branches:
    """A `Chance` that plays a rule again and again, until it has had every total of every roll.

    >>> Branches(Work(1)).walk(lambda dice: dice.roll("2d12", "DEX").total <= 7).reduced()
    Weights(of={True: 7, False: 41}, total=48)
    """

    def __init__(self, work: Work, reads: Callable[[Ask, Roll], Hashable] | None = None) -> None:
        """`reads` gives the part of a roll that the rule uses. Rolls that share it are merged."""
        self.work, self.reads = work, reads
        self._forks: dict[Hashable, Forks] = {}
        self._path: list[tuple[Ask, Forks, int, int]] = []
        self._taken: list[int] = []
        self._depth = 0

    def walk(self, play: Callable[[Dice], T], cost: float = 5) -> Weights[T]:
        """Return the weight of each result of `play`, a pure function of about `cost` µs."""
        self._path, self._taken = [], []
        path, taken = self._path, self._taken
        found: dict[int, dict[T, int]] = {}
        dice = Dice(self)
        while True:
            self.work.spend(cost + len(path))
            self._depth = 0
            try:
                result = play(dice)
            except _Negligible:
                pass
            else:
                weight, total = self._weight()
                alike = found.setdefault(total, {})
                alike[result] = alike.get(result, 0) + weight
            while path and taken[-1] + 1 == len(path[-1][1][0]):
                path.pop()
                taken.pop()
            if not path:
                return mixture((1, Weights(alike, total)) for total, alike in found.items())
            taken[-1] += 1

    def answer(self, ask: Ask) -> Roll:
        """Return this roll's result on the branch that is being played."""
        depth = self._depth
        if depth == len(self._path):
            weight, total = self._weight()
            # Only a roll that repeats can go on for ever. Any other is walked, however unlikely.
            if weight / total < NEGLIGIBLE and any(ask == step[0] for step in self._path):
                raise _Negligible
            self._path.append((ask, self._forks_of(ask), weight, total))
            self._taken.append(0)
        self._depth += 1
        return self._path[depth][1][0][self._taken[depth]][0]

    def _forks_of(self, ask: Ask) -> Forks:
        key = ask.dice, ask.needs_faces, ask.verdicts, ask.against
        if key not in self._forks:
            term = parse(ask.dice)
            if ask.needs_faces:
                results = with_maxima(term, self.work)
            else:
                results = totals(term, self.work).map(lambda total: (total, ()))
            self.work.spend(2 * len(results.of))
            alike: dict[Hashable, tuple[Roll, int]] = {}
            for (total, maxima), ways in results.of.items():
                roll = Roll(ask.dice, total, [Throw(size, [size], [size]) for size in maxima])
                reading = self.reads(ask, roll) if self.reads else (total, maxima)
                reading = bisect(ask.against, total) if ask.against else reading
                roll, more = alike.get(reading, (roll, 0))
                alike[reading] = roll, ways + more
            self._forks[key] = list(alike.values()), results.total
        return self._forks[key]

    def _weight(self) -> tuple[int, int]:
        if not self._path:
            return 1, 1
        _, (rolls, out_of), weight, total = self._path[-1]
        return weight * rolls[self._taken[-1]][1], total * out_of


class RandomFaces:
    """A `Chance` for trials: one stream of random faces, and no record of them."""

    def __init__(self, seed: int | str) -> None:
        self._throw = thrower(random.Random(seed))

    def answer(self, ask: Ask) -> Roll:
        """Return a random result for a roll."""
        return roll_with(ask.dice, self._throw)
