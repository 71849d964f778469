"""Many trials at once, through the same tables as the exact odds."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from petard.odds.markov.rule_cache import Floats, Ints, Table, alike, chances_of, tabulated
from petard.odds.markov.stages import Process
from petard.odds.weights import Weights
from petard.odds.work import Work


class Batch:
    """Trials that are in the same state stand together, with a count.

    One multinomial draw then rolls the dice for all of them, which is the same as rolling for
    each. Once the trials have scattered, each rolls for itself.
    """

    def __init__(
        self,
        tables: list[Table],
        blows: Floats,
        done: Callable[[Any], bool],
        trials: int,
        random: np.random.Generator,
        work: Work,
    ) -> None:
        self.tables, self.is_done, self.random, self.work = tables, done, random, work
        self.blows = blows / blows.sum()
        self.parts = [np.zeros(1, np.intp) for _ in tables]
        self.counts = np.array([trials])
        self._scattered = False
        self._done = np.zeros(0, bool)

    def step(self) -> None:
        if not self._scattered and len(self.counts) * len(self.blows) > self.counts.sum():
            self.parts = [part.repeat(self.counts) for part in self.parts]
            self.counts, self._scattered = np.ones(len(self.parts[0]), np.intp), True
        if self._scattered:
            self.work.spend(50 + len(self.counts) * (0.03 + 0.01 * len(self.tables)))
            drawn = self.random.multinomial(len(self.counts), self.blows)
            self._strike(self.random.permutation(np.arange(len(drawn)).repeat(drawn)))
            return
        self.work.spend(150 + len(self.counts) * len(self.blows) * 0.05)
        drawn = self.random.multinomial(self.counts, self.blows)
        group, blows = drawn.nonzero()
        self.parts = [part[group] for part in self.parts]
        self._strike(blows)
        self.parts, places = alike(self.parts, self.tables, len(group))
        self.counts = np.bincount(places, drawn[group, blows]).astype(np.intp)

    def done(self) -> int:
        return int(self.counts[self._finished()].sum())

    def dismiss(self) -> int:
        """Let the trials that are done go, and say how many they were."""
        gone, standing = self.done(), ~self._finished()
        self.parts, self.counts = [part[standing] for part in self.parts], self.counts[standing]
        return gone

    def ends(self) -> list[dict[Hashable, int]]:
        return [
            {
                table.states[state]: int(count)
                for state, count in enumerate(np.bincount(part, self.counts).tolist())
                if count
            }
            for table, part in zip(self.tables, self.parts, strict=True)
        ]

    def _strike(self, blows: Ints) -> None:
        for place, table in enumerate(self.tables):
            passing = table is not self.tables[-1]
            self.parts[place], blows = table.look(self.parts[place], blows, passing)

    def _finished(self) -> Any:
        fresh = [self.is_done(state) for state in self.tables[-1].states[len(self._done) :]]
        self._done = np.append(self._done, np.array(fresh, bool))
        return self._done.take(self.parts[-1])


def batches(
    process: Process, blows: Weights[Any], sizes: list[int], seed: int, work: Work
) -> Iterator[Batch]:
    """Batches of these sizes, one after another, that share their tables and their dice."""
    tables, random = tabulated(process.stages, blows, work), np.random.default_rng(abs(seed))
    return (Batch(tables, chances_of(blows), process.done, size, random, work) for size in sizes)
