"""A siege by trials: in crowds through the rules' tables, or else one by one."""

import contextlib
from collections import Counter
from collections.abc import Hashable
from itertools import accumulate, count
from typing import Any

from petard.dice import Dice
from petard.odds.branches import Tumbler
from petard.odds.certainty import Certainty, Method
from petard.odds.course import Course
from petard.odds.stages import RULE_COST, Siege
from petard.odds.trials import how_many
from petard.odds.weights import Weights
from petard.odds.work import SECOND, TooLarge, Work

LONGEST_COUNT = 20_000

_LARGEST_CROWD = 8_000_000


def in_crowds(siege: Siege, blows: Weights[Any], hits: int, method: Method) -> Course:
    from petard.odds.crowd import crowds

    cost = hits * (0.03 + 0.01 * len(siege.stages))
    trials, seed = how_many(method, cost), method.some_seed()
    work = Work(3 * method.effort + 1.5 * trials * cost / SECOND, method.progress)
    most = _LARGEST_CROWD // max(4, len(siege.stages))
    sizes = [min(most, trials - start) for start in range(0, trials, most)]
    fallen = [0] * hits
    ends: list[Counter[Hashable]] = [Counter() for _ in siege.stages]
    for crowd in crowds(siege, blows, sizes, seed, work):
        for hit in range(hits):
            crowd.step()
            fallen[hit] += crowd.done()
        for counts, more in zip(ends, crowd.ends(), strict=True):
            counts.update(more)
    return _course(fallen, hits, ends, trials, seed)


def count_in_crowds(found: Course, siege: Siege, blows: Weights[Any], method: Method) -> None:
    """Estimate a mean or median that is missing, by playing until every trial is over."""
    from petard.odds.crowd import crowds

    for trials, seconds in (20_000, 0.7), (1_000, 1.5):
        curve, fallen = [], 0
        with contextlib.suppress(TooLarge):
            for crowd in crowds(siege, blows, [trials], method.seed or 0, method.work(seconds)):
                while fallen < trials:
                    crowd.step()
                    fallen += crowd.dismiss()
                    curve.append(fallen / trials)
        before = found.mean, found.median
        found.count_by(curve)
        if (found.mean, found.median) != before:
            found.count_trials = trials
        if found.counted:
            return


def one_by_one(siege: Siege, hits: int, method: Method) -> Course:
    """For stages with too many states or blows to tabulate."""
    each, longest = siege.throw_cost + RULE_COST * len(siege.stages), hits + min(hits + 20, 100)
    trials, seed = how_many(method, each * longest), method.some_seed()
    dice, fell = Dice(Tumbler(seed)), [0] * longest
    ends: list[Counter[Hashable]] = [Counter() for _ in siege.stages]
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
                fell[hit - 1] += 1
            if hit == hits:
                for counts, state in zip(ends, states, strict=True):
                    counts[state] += 1
            if hit >= (longest if standing else hits):
                break
    return _course(list(accumulate(fell)), hits, ends, trials, seed)


def _course(
    fallen: list[int], hits: int, ends: list[Counter[Hashable]], trials: int, seed: int
) -> Course:
    curve = [number / trials for number in fallen]
    found = Course(
        list(curve[:hits]),
        [{state: number / trials for state, number in counts.items()} for counts in ends],
        Certainty("sampled", 0, trials, seed),
    )
    found.count_by(curve)
    found.carry_on(curve)
    if found.mean or found.median:
        found.count_trials = trials
    return found
