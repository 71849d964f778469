"""How a siege goes, by the best method that its size allows."""

import contextlib
import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate, count
from typing import Any

from msgspec import Struct

from petard.dice import Dice
from petard.odds.branches import Tumbler
from petard.odds.certainty import Certainty, Method, Number, share, short_by
from petard.odds.graph import Graph
from petard.odds.stages import RULE_COST, Siege
from petard.odds.trials import how_many
from petard.odds.weights import Weights
from petard.odds.work import SECOND, TooLarge, Work, within

TOLERANCE = 1e-10
LOOSE_TOLERANCE = 1e-5
NEARLY_SURE = 0.99
MOST_SHOWN = 100

_SMALL = 40_000
_HALF = 0.5 - 1e-12
_CROWD = 2_000_000


class Course(Struct):
    """What the engines find. A mean or median of None is too far off to have been found."""

    by_hit: list[Number]
    ends: Sequence[dict[Hashable, Any]]
    certainty: Certainty
    later: list[float] = []
    mean: float | None = None
    median: int | None = None
    never: bool = False
    blows: Weights[Any] | None = None


def course(siege: Siege, hits: int, method: Method, throw_cost: float) -> Course:
    blows = None
    try:
        blows = siege.blows(method.work(1.5))
    except TooLarge:
        if method.exact:
            raise
    if blows is None:
        found = _played(siege, hits, method, throw_cost)
    else:
        found = _tabulated(siege, blows, hits, method, throw_cost)
        found.blows = blows
    if siege.done(siege.stages[-1].start):
        found.mean = found.median = 0
    return found


def _tabulated(
    siege: Siege, blows: Weights[Any], hits: int, method: Method, throw_cost: float
) -> Course:
    small = math.prod(stage.size for stage in siege.stages) * len(blows.of) <= _SMALL

    def by_graph() -> Course:
        within(0 if small or method.exact else 1, 0)
        graph = Graph(
            siege.stages, siege.done, blows, method.work(4 if method.exact else 0.3), method.exact
        )
        by_hit = []
        for hit in range(hits):
            graph.step(hits - hit - 1)
            by_hit.append(graph.done())
        found = Course(by_hit, graph.ends(), short_by(_cut_off(blows, hits, method.exact)))
        if small:
            graph.round_off()
            graph.work = method.work(0.5)
            _count_by_graph(found, graph, blows)
            return found
        with contextlib.suppress(TooLarge):
            rough = _bounded(siege, blows, hits, method, seconds=1)
            found.later, found.mean, found.median = rough.later, rough.mean, rough.median
            found.never = rough.never
        found.median = median(by_hit) or found.median
        return found

    def by_sampling() -> Course:
        try:
            return _crowded(siege, blows, hits, method)
        except TooLarge:
            return _played(siege, hits, method, throw_cost)

    return method.best(by_graph, lambda: _bounded(siege, blows, hits, method), sampled=by_sampling)


def _cut_off(blows: Weights[Any], hits: int, exact: bool) -> Number:
    """The chance that some blow was one of those left out."""
    if not blows.missing:
        return 0
    if exact:
        return 1 - share(blows.total - blows.missing, blows.total, True) ** hits
    return -math.expm1(hits * math.log1p(-blows.missing / blows.total))


def median(curve: Sequence[Number]) -> int | None:
    # Comparing Fractions with floats is slow.
    return next((hit for hit, chance in enumerate(curve, 1) if float(chance) >= _HALF), None)


def _later(curve: Sequence[float], hits: int) -> list[float]:
    """The curve past the hits that were asked about, until it is nearly sure."""
    end = next((hit for hit, chance in enumerate(curve, 1) if chance >= NEARLY_SURE), len(curve))
    return list(curve[hits : min(end, MOST_SHOWN)])


def _count_by_graph(found: Course, graph: Graph, blows: Weights[Any]) -> None:
    curve = [float(chance) for chance in found.by_hit]
    with contextlib.suppress(TooLarge):
        if curve[-1] > 1 - TOLERANCE:
            found.mean, found.median = _mean(curve), median(curve)
            return
        ends, found.mean = graph.settle()
        found.never = not ends and not blows.missing
        while ends and curve[-1] < NEARLY_SURE and len(curve) < MOST_SHOWN:
            graph.step()
            curve.append(float(graph.done()))
        found.later, found.median = _later(curve, len(found.by_hit)), median(curve)
        hit = len(curve)
        while found.median is None and sum(ends.values()) >= _HALF:
            graph.step()
            hit += 1
            if graph.done() >= _HALF:
                found.median = hit
            elif hit % 1000 == 0 and len(graph.states) <= 1000:
                from petard.odds.tables import far_median

                found.median = far_median(graph)
                break
    found.median = found.median or median(curve)


def _is_never(siege: Siege, blows: Weights[Any], method: Method) -> bool:
    with contextlib.suppress(TooLarge):
        return (
            not blows.missing
            and not Graph(siege.stages, siege.done, blows, method.work(1)).can_finish()
        )
    return False


def _bounded(
    siege: Siege, blows: Weights[Any], hits: int, method: Method, seconds: float = 8
) -> Course:
    from petard.odds.cloud import Cloud
    from petard.odds.tables import chances_of, tabulated

    work = method.work(seconds)
    tables, chances = tabulated(siege.stages, blows, work), chances_of(blows)

    def advance(cloud: Cloud, hit: int) -> None:
        before = work.left
        # Past half of the time allowed, a looser bound still beats sampling.
        cloud.step((TOLERANCE if work.left > work.limit / 2 else LOOSE_TOLERANCE) / hits)
        work.spend(0, (before - work.left) * min(hits - hit, 4))

    cloud, curve = Cloud(tables, chances, siege.done, work), []
    for hit in range(1, hits + 1):
        advance(cloud, hit)
        curve.append(cloud.done())
    ends, dropped = cloud.ends(), cloud.dropped
    if len(tables) > 1 and cloud.finished:
        # The outer stages go on wearing when the last is done, and never depend on it.
        outer = Cloud(tables[:-1], chances, lambda _: False, work)
        for hit in range(1, hits + 1):
            advance(outer, hit)
        ends, dropped = [*outer.ends(), ends[-1]], max(dropped, outer.dropped)
    found = Course(list(curve), ends, short_by(dropped + float(_cut_off(blows, hits, False))))

    found.never = not curve[-1] and _is_never(siege, blows, method)
    if not found.never:
        work.left = min(work.left, (work.limit - work.left) + 0.7 * SECOND * method.effort)
        with contextlib.suppress(TooLarge):
            while cloud.standing() > 100 * TOLERANCE:
                cloud.step(TOLERANCE)
                curve.append(cloud.done())
            found.mean = _mean(curve)
        found.later, found.median = _later(curve, hits), median(curve)
        if found.mean is None:
            with contextlib.suppress(TooLarge):
                found.mean = Graph(siege.stages, siege.done, blows, method.work(0.7)).settle()[1]
    return found


def _mean(curve: Sequence[float]) -> float:
    """Of a curve that has as good as reached its top."""
    return 1 + sum(1 - chance / curve[-1] for chance in curve)


def _crowded(siege: Siege, blows: Weights[Any], hits: int, method: Method) -> Course:
    import numpy as np

    from petard.odds.crowd import Crowd
    from petard.odds.tables import chances_of, tabulated

    cost = hits * (0.03 + 0.01 * len(siege.stages))
    trials, seed = how_many(method, cost), method.some_seed()
    work = Work(3 * method.effort + 2 * trials * cost / SECOND, method.progress)
    tables, random = tabulated(siege.stages, blows, work), np.random.default_rng(abs(seed))
    tally = _Tally(len(tables))
    for start in range(0, trials, batch := _CROWD * 4 // max(4, len(tables))):
        size = min(batch, trials - start)
        crowd, done = Crowd(tables, chances_of(blows), siege.done, size, random, work), 0
        for hit in range(1, hits + 1):
            crowd.step()
            fallen = crowd.done()
            tally.fell[hit] += fallen - done
            done = fallen
        for counts, ends in zip(tally.ends, crowd.ends(), strict=True):
            counts.update(ends)
        crowd.dismiss()
        for hit in range(hits + 1, max(2 * hits, MOST_SHOWN) + 1):
            if not len(crowd.counts):
                break
            if work.left < work.limit * (1 - (start + size) / trials) + cost / hits * size + 2e5:
                tally.watched = min(tally.watched, hit - 1)
                break
            crowd.step()
            tally.fell[hit] += crowd.dismiss()
    found = tally.course(hits, trials, seed)
    found.never = not any(tally.fell.values()) and _is_never(siege, blows, method)
    return found


def _played(siege: Siege, hits: int, method: Method, throw_cost: float) -> Course:
    """Trial by trial, for stages with too many states or blows to tabulate."""
    each = throw_cost + RULE_COST * len(siege.stages)
    further = max(hits, 20)
    trials, seed = how_many(method, each * (hits + further)), method.some_seed()
    dice, tally = Dice(Tumbler(seed)), _Tally(len(siege.stages))
    for trial in range(trials):
        if method.progress:
            method.progress(trial / trials)
        states, standing = [stage.start for stage in siege.stages], True
        for hit in count(1):
            blow = siege.throw(dice)
            for place, stage in enumerate(siege.stages):
                states[place], blow = stage.rule(states[place], blow)
            if standing and siege.done(states[-1]):
                standing = False
                tally.fell[hit] += 1
            if hit == hits:
                for counts, state in zip(tally.ends, states, strict=True):
                    counts[state] += 1
            if hit >= (hits + further if standing else hits):
                break
    return tally.course(hits, trials, seed)


class _Tally:
    def __init__(self, stages: int) -> None:
        self.fell: Counter[int] = Counter()
        self.ends: list[Counter[Hashable]] = [Counter() for _ in range(stages)]
        self.watched = 10**9

    def course(self, hits: int, trials: int, seed: int) -> Course:
        last = min(self.watched, max(hits, *self.fell, 0))
        curve = [n / trials for n in accumulate(self.fell[hit] for hit in range(1, last + 1))]
        return Course(
            list(curve[:hits]),
            [{state: n / trials for state, n in counts.items()} for counts in self.ends],
            Certainty("sampled", 0, trials, seed),
            _later(curve, hits),
            _mean(curve) if curve[-1] == 1 else None,
            median(curve),
        )
