"""Estimates the odds of hit after hit from trials, in batches or one by one."""

import contextlib
from collections import Counter
from collections.abc import Hashable
from itertools import accumulate, count
from typing import Any

from petard.dice import Dice
from petard.odds.certainty import Certainty, Method
from petard.odds.dice.branches import RandomFaces
from petard.odds.dice.trials import how_many
from petard.odds.markov.findings import Findings
from petard.odds.markov.stages import RULE_COST, Process
from petard.odds.weights import Weights
from petard.odds.work import SECOND, TooLarge, Work

LONGEST_COUNT = 20_000

_LARGEST_BATCH = 8_000_000


def in_batches(process: Process, blows: Weights[Any], hits: int, method: Method) -> Findings:
    """Return findings from trials that run together in NumPy."""
    from petard.odds.markov.batches import batches

    cost = hits * (0.03 + 0.01 * len(process.stages))
    trials, seed = how_many(method, cost), method.some_seed()
    work = Work(3 * method.effort + 1.5 * trials * cost / SECOND, method.progress)
    most = _LARGEST_BATCH // max(4, len(process.stages))
    sizes = [min(most, trials - start) for start in range(0, trials, most)]
    fallen = [0] * hits
    ends: list[Counter[Hashable]] = [Counter() for _ in process.stages]
    for batch in batches(process, blows, sizes, seed, work):
        for hit in range(hits):
            batch.step()
            fallen[hit] += batch.done()
        for counts, more in zip(ends, batch.ends(), strict=True):
            counts.update(more)
    return _findings(fallen, hits, ends, trials, seed)


def count_in_batches(
    found: Findings, process: Process, blows: Weights[Any], method: Method
) -> None:
    """Estimate a mean or median that is missing, by playing until every trial is over."""
    from petard.odds.markov.batches import batches

    for trials, seconds in (20_000, 0.7), (1_000, 1.5):
        curve, fallen = [], 0
        with contextlib.suppress(TooLarge):
            for batch in batches(process, blows, [trials], method.seed or 0, method.work(seconds)):
                while fallen < trials:
                    batch.step()
                    fallen += batch.remove_done()
                    curve.append(fallen / trials)
        before = found.mean, found.median
        found.fill_counts(curve)
        if (found.mean, found.median) != before:
            found.count_trials = trials
        if found.has_counts:
            return


def one_by_one(process: Process, hits: int, method: Method) -> Findings:
    """Return findings from trials played singly, for stages with too many cases to cache."""
    each, longest = (
        process.sample_cost + RULE_COST * len(process.stages),
        hits + min(hits + 20, 100),
    )
    trials, seed = how_many(method, each * longest), method.some_seed()
    dice, fell = Dice(RandomFaces(seed)), [0] * longest
    ends: list[Counter[Hashable]] = [Counter() for _ in process.stages]
    for trial in range(trials):
        if method.progress:
            method.progress(trial / trials)
        states, not_done = [stage.start for stage in process.stages], True
        for hit in count(1):
            blow = process.sample(dice)
            for place, stage in enumerate(process.stages):
                states[place], blow = stage.rule(states[place], blow)
            if not_done and process.done(states[-1]):
                not_done = False
                fell[hit - 1] += 1
            if hit == hits:
                for counts, state in zip(ends, states, strict=True):
                    counts[state] += 1
            if hit >= (longest if not_done else hits):
                break
    return _findings(list(accumulate(fell)), hits, ends, trials, seed)


def _findings(
    fallen: list[int], hits: int, ends: list[Counter[Hashable]], trials: int, seed: int
) -> Findings:
    curve = [number / trials for number in fallen]
    found = Findings(
        list(curve[:hits]),
        [{state: number / trials for state, number in counts.items()} for counts in ends],
        Certainty("sampled", 0, trials, seed),
    )
    found.fill_counts(curve)
    found.extend_curve(curve)
    if found.mean or found.median:
        found.count_trials = trials
    return found
