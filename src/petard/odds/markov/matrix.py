"""Odds over millions of states, in floats, dropping the least likely and counting what is lost."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from petard.odds.markov.rule_cache import Floats, Ints, RuleCache, distinct, distinct_states
from petard.odds.work import Work, check_size

_MOST_MOVES = 4_000_000
_MOST_STATES = 12_000_000
_FITS_IN_CACHE = 16_000
"""Arrays of this many numbers are also under 128 KB, above which allocating them is slow."""


class Matrix:
    """The chance of every state: a row for the outer stages, and a column for the last one.

    A blow's way through the outer stages is then found once for a whole row. States that are
    `done` leave it.
    """

    def __init__(
        self, caches: list[RuleCache], blows: Floats, done: Callable[[Any], bool], work: Work
    ) -> None:
        *self.outer, self.last = caches
        self.blows, self.is_done, self.work = blows, done, work
        self.rows = [np.zeros(1, np.intp) for _ in self.outer]
        self.columns = np.zeros(1, np.intp)
        self.mass = np.ones((1, 1))
        self.finished: dict[Hashable, float] = {}
        self.dropped = 0.0
        self._unchanging = False

    def done(self) -> float:
        """Return the chance of being done by now."""
        return min(1.0, sum(self.finished.values()))

    def not_done(self) -> float:
        """Return the chance of not being done, less what was dropped."""
        return float(self.mass.sum())

    def ends(self) -> list[dict[Hashable, float]]:
        """Return, for each stage, the chance of each state. Outer stages omit what is done."""
        by_row, by_column = self.mass.sum(1), self.mass.sum(0)
        outer = [
            cache.chances(row, by_row) for cache, row in zip(self.outer, self.rows, strict=True)
        ]
        return [*outer, self.last.chances(self.columns, by_column) | self.finished]

    def step(self, may_drop: float) -> None:
        """Land one more blow, dropping unlikely states worth at most `may_drop` in all."""
        if self._unchanging or not self.mass.size:
            self.mass *= self.blows.sum()
            return
        size = len(self.mass) * len(self.blows)
        check_size(size * max(1, len(self.outer) / 3), _MOST_MOVES)
        self.work.spend(150 + (30 + size * 0.01) * (1 + len(self.outer)))
        parts, blows = [], np.arange(len(self.blows))[None, :]
        for cache, row in zip(self.outer, self.rows, strict=True):
            after, blows = cache.lookup(row[:, None], blows)
            parts.append(after.ravel())
        arriving, effect = distinct(blows.ravel(), len(self.last.stage.blows))
        check_size(len(arriving) * len(self.columns), _MOST_MOVES)
        targets = self.last.lookup(self.columns[None, :], arriving[:, None], passing=False)[0]
        columns, targets = distinct(targets, len(self.last.states))
        # Most blows leave the last stage in one state, whatever state it was in. Such a blow needs
        # only the sum of a row, and its effect is coded as -1 minus that state's column.
        one_target = (targets == targets[:, :1]).all(1)
        effect = np.where(one_target, -1 - targets[:, 0], np.arange(len(arriving))).take(effect)

        # Neighboring totals mostly have the same effect, so each run of them is one move.
        starts_run = np.zeros(size, bool)
        for part in (*parts, effect):
            starts_run[1:] |= part[1:] != part[:-1]
        starts_run[:: len(self.blows)] = True
        moves = starts_run.nonzero()[0]
        self._unchanging = len(moves) == 1 and all(
            np.array_equal(after, before)
            for after, before in zip(
                [*(part[:1] for part in parts), columns], [*self.rows, self.columns], strict=True
            )
        )
        chance = np.add.reduceat(self.blows[None].repeat(len(self.mass), 0).ravel(), moves)
        source = moves // len(self.blows)
        moved = self.mass.sum(1)[source] * chance
        likely = self._worth_keeping(moved, may_drop / 2)
        moves, chance, source, moved = moves[likely], chance[likely], source[likely], moved[likely]

        self.rows, row = distinct_states([part[moves] for part in parts], self.outer, len(moves))
        effect, height = effect[moves], int(row.max(initial=-1)) + 1
        check_size(height * len(columns), _MOST_STATES)
        ahead, place, summed = np.zeros(height * len(columns)), row * len(columns), effect < 0
        np.add.at(ahead, place[summed] - 1 - effect[summed], moved[summed])
        others = (~summed).nonzero()[0]
        self.work.spend(0.06 * len(moves) + 0.005 * (len(others) * len(self.columns) + ahead.size))
        batch = _FITS_IN_CACHE // len(self.columns) + 1
        for start in range(0, len(others), batch):
            some = others[start : start + batch]
            cells, mass = targets.take(effect[some], 0), self.mass.take(source[some], 0)
            cells += place[some, None]
            mass *= chance[some, None]
            np.add.at(ahead, cells.ravel(), mass.ravel())
        self._prune(ahead.reshape(height, len(columns)), columns, may_drop / 4)

    def _prune(self, mass: Floats, columns: Ints, may_drop: float) -> None:
        by_column = mass.sum(0)
        for place, state in enumerate(map(self.last.states.__getitem__, columns.tolist())):
            if self.is_done(state):
                if by_column[place]:
                    self.finished[state] = self.finished.get(state, 0) + float(by_column[place])
                by_column[place] = 0
        wanted = self._worth_keeping(by_column, may_drop)
        self.columns, mass = columns[wanted], mass.take(wanted, 1)
        wanted = self._worth_keeping(mass.sum(1), may_drop)
        self.rows, self.mass = [row[wanted] for row in self.rows], mass.take(wanted, 0)

    def _worth_keeping(self, chances: Floats, may_drop: float) -> Ints:
        """Return the indexes of the chances to keep. The rest add up to at most `may_drop`."""
        small, least = chances[chances <= may_drop], math.nextafter(may_drop, 1)
        if small.size:
            small.sort()
            lost = small.cumsum().searchsorted(may_drop, "right")
            least = small[lost] if lost < len(small) else least
            self.dropped += float(small[: small.searchsorted(least)].sum())
        return (chances >= least).nonzero()[0]
