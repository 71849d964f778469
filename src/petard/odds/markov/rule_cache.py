"""A stage's rule as NumPy tables, filled by calling the rule for each case that comes up."""

import math
from collections.abc import Hashable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from petard.odds.markov.graph import Graph
from petard.odds.markov.stages import RULE_COST, NumberedStage, Stage, numbered_stages
from petard.odds.weights import Weights
from petard.odds.work import Work, check_size

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

_MOST_CELLS = 12_000_000


class RuleCache:
    """One stage's results by state and blow. A cell of -1 has not been computed yet."""

    def __init__(self, stage: NumberedStage, work: Work, most_cells: float) -> None:
        self.stage, self.work, self.most_cells = stage, work, most_cells
        self._after = np.full((1, 1), -1, np.intp)
        self._passed = self._after.copy()

    @property
    def states(self) -> list[Any]:
        return self.stage.states.seen

    def lookup(self, states: Ints, blows: Ints, passing: bool = True) -> tuple[Ints, Ints]:
        """Return the states after these blows and, if `passing`, the blows that pass on."""
        self._grow()
        cells = states * self._after.shape[1] + blows
        after = self._after.take(cells)
        if after.size and after.min() < 0:
            self._fill(distinct(cells[after < 0], self._after.size)[0])
            after = self._after.take(cells)
        return after, self._passed.take(cells) if passing else blows

    def chances(self, states: Ints, mass: Floats) -> dict[Hashable, float]:
        """Return the total probability of each state."""
        sums = np.bincount(states, mass).tolist()
        return {self.states[state]: min(1.0, chance) for state, chance in enumerate(sums) if chance}

    def _grow(self) -> None:
        (height, width), states, blows = self._after.shape, len(self.states), len(self.stage.blows)
        if states <= height and blows <= width:
            return
        shape = (
            height if states <= height else states * 3 // 2,
            width if blows <= width else blows * 3 // 2,
        )
        check_size(math.prod(shape), self.most_cells)
        self.work.spend(0.005 * math.prod(shape))
        after, passed = np.full(shape, -1, np.intp), np.empty(shape, np.intp)
        after[:height, :width], passed[:height, :width] = self._after, self._passed
        self._after, self._passed = after, passed

    def _fill(self, cells: Ints) -> None:
        states, blows = np.divmod(cells, self._after.shape[1])
        moves: list[tuple[int, int]] = []
        pairs = zip(states.tolist(), blows.tolist(), strict=True)
        for state, group in groupby(pairs, itemgetter(0)):
            unknown = [blow for _, blow in group]
            to_come = len(cells) - len(moves) - len(unknown)
            self.work.spend(1 + RULE_COST * len(unknown), RULE_COST * to_come)
            moves += self.stage.moves(state, unknown)
        self._after.flat[cells], self._passed.flat[cells] = zip(*moves, strict=True)


def rule_caches(stages: Sequence[Stage], blows: Weights[Any], work: Work) -> list[RuleCache]:
    """Return an empty cache for each stage."""
    return [
        RuleCache(stage, work, _MOST_CELLS / len(stages))
        for stage in numbered_stages(stages, blows)
    ]


def chances_of(blows: Weights[Any]) -> Floats:
    """Return each blow's probability, in order."""
    return np.array([weight / blows.total for weight in blows.of.values()])


def distinct(values: Ints, under: int) -> tuple[Ints, Ints]:
    """Return `np.unique` with its inverse, without a sort if the bound `under` is low."""
    if under > 20 * values.size + 10_000:
        found, places = np.unique(values, return_inverse=True)
        return found, places.reshape(values.shape)
    seen = np.zeros(under, bool)
    seen[values] = True
    found, places = seen.nonzero()[0], np.empty(under, np.intp)
    places[found] = np.arange(len(found))
    return found, places.take(values)


def distinct_states(
    parts: Sequence[Ints], caches: Sequence[RuleCache], size: int
) -> tuple[list[Ints], Ints]:
    """Return the distinct whole states among `size`, given by stage, and each one's index."""
    codes, under = np.zeros(size, np.intp), 1
    for part, cache in zip(parts, caches, strict=True):
        if under * len(cache.states) > 2**62:
            codes, under = distinct(codes, under)[1], size
        codes, under = codes * len(cache.states) + part, under * len(cache.states)
    found, places = distinct(codes, under)
    examples = np.empty(len(found), np.intp)
    examples[places] = np.arange(size)
    return [part[examples] for part in parts], places


def median_by_squaring(graph: Graph) -> int | None:
    """Return a very large median number of blows, by squaring the transition matrix."""
    size = len(graph.codes)
    done = np.array([state in graph.finished for state in range(size)])
    powers = [np.zeros((size, size))]
    for state in np.flatnonzero(~done).tolist():
        for after, chance in graph.row(state):
            powers[0][state, after] = 0 if done[after] else chance
    while powers[-1][0].sum() > 0.5:
        # Beyond this, rounding in the chance of no change would show in the answer.
        if len(powers) > 26:
            return None
        powers.append(powers[-1] @ powers[-1])
    not_done, blows = np.eye(1, size)[0], 0
    for power, matrix in reversed(list(enumerate(powers))):
        if (ahead := not_done @ matrix).sum() > 0.5:
            not_done, blows = ahead, blows + 2**power
    return blows + 1
