"""Chooses the most exact engine that a question's size allows."""

import contextlib
import math
from functools import partial
from typing import TYPE_CHECKING, Any

from petard.odds.certainty import Method, Number, share, short_by
from petard.odds.markov import sampling
from petard.odds.markov.findings import HALF, MOST_SHOWN, NEARLY_SURE, Findings
from petard.odds.markov.graph import Graph
from petard.odds.markov.stages import Process
from petard.odds.weights import Weights
from petard.odds.work import SECOND, TooLarge, check_size

if TYPE_CHECKING:
    from petard.odds.markov.matrix import Matrix

TOLERANCE = 1e-10
LOOSE_TOLERANCE = 1e-5

_SMALL = 40_000
"""Up to about this many moves, plain Python is done before NumPy would have loaded."""


def solve(process: Process, hits: int, method: Method) -> Findings:
    """Return the findings for some hits, from the most exact engine that is within budget."""
    try:
        blows = process.blows(method.work(1.5))
    except TooLarge:
        if method.exact:
            raise
        found = sampling.one_by_one(process, hits, method)
    else:
        found = _Solver(process, blows, hits, method).solve()
    if process.done(process.stages[-1].start):
        found.mean, found.median, found.count_trials = 0, 0, None
    return found


class _Solver:
    def __init__(self, process: Process, blows: Weights[Any], hits: int, method: Method) -> None:
        self.process, self.blows, self.hits, self.method = process, blows, hits, method
        self.moves = math.prod(stage.size for stage in process.stages) * len(blows.of)
        self._never: bool | None = None

    def solve(self) -> Findings:
        found = self.method.best(self.by_graph, self.by_matrix, sampled=self.by_sampling)
        found.blows = self.blows
        if not found.has_counts:
            found.never = not found.by_hit[-1] and self.never()
        if not found.has_counts and found.mean is None and self.method.trials is None:
            with contextlib.suppress(TooLarge):
                found.mean = self.graph(1.2).solve_to_end()[1]
        if not found.has_counts and (found.mean or 0) < sampling.LONGEST_COUNT:
            sampling.count_in_batches(found, self.process, self.blows, self.method)
        return found

    def graph(self, seconds: float, exact: bool = False) -> Graph:
        work = self.method.work(seconds)
        return Graph(self.process.stages, self.process.done, self.blows, work, exact)

    def by_graph(self) -> Findings:
        exact = self.method.exact
        check_size(self.moves, math.inf if exact else _SMALL)
        graph = self.graph(4 if exact else 0.3, exact)
        by_hit = [graph.step(to_come) for to_come in reversed(range(self.hits))]
        found = Findings(
            by_hit, graph.ends(), short_by(_chance_left_out(self.blows, self.hits, exact))
        )
        found.fill_counts(graph.curve, TOLERANCE)
        with contextlib.suppress(TooLarge):
            if not found.has_counts and self.moves <= _SMALL:
                graph.switch_to_floats(self.method.work(0.5))
                self.count_by_graph(found, graph)
            elif not found.has_counts:
                bounded = self.by_matrix(seconds=3)
                found.later, found.mean = bounded.later, bounded.mean
                found.median = found.median or bounded.median
        return found

    def count_by_graph(self, found: Findings, graph: Graph) -> None:
        """Fill in the mean and median, going on past the hits that were asked about."""
        ends, found.mean = graph.solve_to_end()
        curve = graph.curve
        found.never = not ends and not self.blows.missing
        while ends and curve[-1] < NEARLY_SURE and len(curve) < MOST_SHOWN:
            graph.step()
        found.extend_curve(curve)
        found.fill_counts(curve)
        if found.median or sum(ends.values()) < HALF:
            return
        if (found.mean or 0) * graph.edges > 2e6 and len(graph.codes) <= 1000:
            from petard.odds.markov.rule_cache import median_by_squaring

            found.median = median_by_squaring(graph)
            return
        while curve[-1] < HALF:
            graph.step()
        found.fill_counts(curve)

    def by_matrix(self, seconds: float = 6) -> Findings:
        from petard.odds.markov.matrix import Matrix
        from petard.odds.markov.rule_cache import chances_of, rule_caches

        hits, work = self.hits, self.method.work(seconds)
        blows = _likely(self.blows, TOLERANCE / 10 / max(hits, 100))
        caches, chances = rule_caches(self.process.stages, blows, work), chances_of(blows)

        def advance(matrix: Matrix, hit: int) -> float:
            before = work.left
            # Past half of the work allowed, a looser bound still beats sampling.
            matrix.step(0.9 * (TOLERANCE if before > work.limit / 2 else LOOSE_TOLERANCE) / hits)
            work.spend(0, (before - work.left) * min(hits - hit, 4))
            return matrix.done()

        matrix = Matrix(caches, chances, self.process.done, work)
        curve = list(map(partial(advance, matrix), range(1, hits + 1)))
        ends, dropped = matrix.ends(), matrix.dropped
        if len(caches) > 1 and matrix.finished:
            # The outer stages go on wearing when the last is done, and never depend on it.
            outer = Matrix(caches[:-1], chances, lambda _: False, work)
            for hit in range(1, hits + 1):
                advance(outer, hit)
            ends, dropped = [*outer.ends(), ends[-1]], max(dropped, outer.dropped)
        found = Findings(
            list(curve), ends, short_by(dropped + float(_chance_left_out(blows, hits, False)))
        )
        if curve[-1] or not self.never():
            work.left = work.limit = min(work.left, 2.5 * SECOND * self.method.effort)
            _count_by_matrix(found, matrix, curve)
        return found

    def by_sampling(self) -> Findings:
        try:
            return sampling.in_batches(self.process, self.blows, self.hits, self.method)
        except TooLarge:
            return sampling.one_by_one(self.process, self.hits, self.method)

    def never(self) -> bool:
        """Return whether it is proven that no run of blows can finish the target."""
        if self._never is None:
            try:
                self._never = not self.blows.missing and not self.graph(1).can_finish()
            except TooLarge:
                self._never = False
        return self._never


def _count_by_matrix(found: Findings, matrix: "Matrix", curve: list[float]) -> None:
    """Fill in the mean and median, going on past the hits that were asked about."""
    # If the chance stays under 1% for this many hits, sampling finds them sooner.
    longest = len(curve) + 300
    with contextlib.suppress(TooLarge):
        while matrix.not_done() > 1e-8 and len(curve) < longest * (100 if curve[-1] > 0.01 else 1):
            matrix.step(1e-10)
            curve.append(matrix.done())
    found.extend_curve(curve)
    found.fill_counts(curve, 1 if matrix.not_done() <= 1e-8 < curve[-1] else 0)


def _likely(blows: Weights[Any], may_drop: float) -> Weights[Any]:
    """Return the blows without the very unlikely ones, which would only fill the caches."""
    least = blows.total // math.ceil(len(blows.of) / may_drop)
    return Weights({blow: n for blow, n in blows.of.items() if n > least}, blows.total)


def _chance_left_out(blows: Weights[Any], hits: int, exact: bool) -> Number:
    """Return the chance that some blow was one of those left out."""
    if not blows.missing:
        return 0
    if exact:
        return 1 - share(blows.total - blows.missing, blows.total, True) ** hits
    return -math.expm1(hits * math.log1p(-blows.missing / blows.total))
