"""Runs many trials at once with NumPy, through the same rule caches as the exact odds."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from petard.odds.markov.rule_cache import (
    Floats,
    Ints,
    RuleCache,
    chances_of,
    distinct_states,
    rule_caches,
)
from petard.odds.markov.stages import Process
from petard.odds.weights import Weights
from petard.odds.work import Work


class Batch:
    """Trials in progress. Those in the same state are kept as one state with a count.

    One multinomial draw then rolls the dice for all of them, which is the same as rolling for
    each. Once the trials have scattered over many states, each rolls for itself.
    """

    def __init__(
        self,
        caches: list[RuleCache],
        blows: Floats,
        done: Callable[[Any], bool],
        trials: int,
        random: np.random.Generator,
        work: Work,
    ) -> None:
        self.caches, self.is_done, self.random, self.work = caches, done, random, work
        self.blows = blows / blows.sum()
        self.parts = [np.zeros(1, np.intp) for _ in caches]
        self.counts = np.array([trials])
        self._scattered = False
        self._done = np.zeros(0, bool)

    def step(self) -> None:
        """Land one more blow in every trial."""
        if not self._scattered and len(self.counts) * len(self.blows) > self.counts.sum():
            self.parts = [part.repeat(self.counts) for part in self.parts]
            self.counts, self._scattered = np.ones(len(self.parts[0]), np.intp), True
        if self._scattered:
            self.work.spend(50 + len(self.counts) * (0.03 + 0.01 * len(self.caches)))
            drawn = self.random.multinomial(len(self.counts), self.blows)
            self._apply(self.random.permutation(np.arange(len(drawn)).repeat(drawn)))
            return
        self.work.spend(150 + len(self.counts) * len(self.blows) * 0.05)
        drawn = self.random.multinomial(self.counts, self.blows)
        group, blows = drawn.nonzero()
        self.parts = [part[group] for part in self.parts]
        self._apply(blows)
        self.parts, places = distinct_states(self.parts, self.caches, len(group))
        self.counts = np.bincount(places, drawn[group, blows]).astype(np.intp)

    def done(self) -> int:
        """Return how many trials are done."""
        return int(self.counts[self._finished()].sum())

    def remove_done(self) -> int:
        """Remove the trials that are done, and return how many there were."""
        gone, not_done = self.done(), ~self._finished()
        self.parts, self.counts = [part[not_done] for part in self.parts], self.counts[not_done]
        return gone

    def ends(self) -> list[dict[Hashable, int]]:
        """Return, for each stage, how many trials are in each state."""
        return [
            {
                cache.states[state]: int(count)
                for state, count in enumerate(np.bincount(part, self.counts).tolist())
                if count
            }
            for cache, part in zip(self.caches, self.parts, strict=True)
        ]

    def _apply(self, blows: Ints) -> None:
        for place, cache in enumerate(self.caches):
            passing = cache is not self.caches[-1]
            self.parts[place], blows = cache.lookup(self.parts[place], blows, passing)

    def _finished(self) -> Any:
        fresh = [self.is_done(state) for state in self.caches[-1].states[len(self._done) :]]
        self._done = np.append(self._done, np.array(fresh, bool))
        return self._done.take(self.parts[-1])


def batches(
    process: Process, blows: Weights[Any], sizes: list[int], seed: int, work: Work
) -> Iterator[Batch]:
    """Return batches of these sizes, which share their rule caches and their random numbers."""
    caches, random = rule_caches(process.stages, blows, work), np.random.default_rng(abs(seed))
    return (Batch(caches, chances_of(blows), process.done, size, random, work) for size in sizes)
