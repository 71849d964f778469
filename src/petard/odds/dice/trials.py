"""Sampling: how many trials to play, and playing a rule that many times."""

import math
from collections import Counter
from collections.abc import Callable

from petard.dice import Dice, parse
from petard.dice.expression import pools
from petard.odds.certainty import Certainty, Method
from petard.odds.dice.branches import RandomFaces
from petard.odds.weights import T, Weights
from petard.odds.work import SECOND, Work
from petard.parsing.refusals import Refused

USUAL_SECONDS = 3
LONGEST_SECONDS = 600
FEWEST_TRIALS = 100


def cost_of(*notations: str | None) -> float:
    """Return about how many microseconds some dice take to roll."""
    cost = 0.0
    for pool in (pool for dice in notations if dice for pool in pools(parse(dice))):
        sides = len(pool.faces)
        again = sides / max(1, sides - len(pool.explode)) + sides / max(1, sides - len(pool.reroll))
        cost += 3 + 0.15 * pool.count * (again - 1) * (3 if again > 2 or pool.cuts else 1)
    return cost


def how_many(method: Method, cost: float, usual: int = 1_000_000) -> int:
    """Return the number of trials asked for, or else as many as fit in a few seconds.

    `cost` is the microseconds that one trial takes.
    """
    most = int(LONGEST_SECONDS * SECOND / cost)
    if method.trials is not None:
        if method.trials > most:
            raise Refused(f"that many trials would take too long. Ask for at most {most:,}.")
        return method.trials
    trials = min(usual, USUAL_SECONDS * SECOND * method.effort / cost)
    if FEWEST_TRIALS * cost > 10 * USUAL_SECONDS * SECOND:
        raise Refused("that is too large even to sample. Ask about fewer dice, layers or hits.")
    trials = max(trials, FEWEST_TRIALS)
    unit: int = 10 ** math.floor(math.log10(trials))
    return int(trials) // unit * unit


def sampled(play: Callable[[Dice], T], cost: float, method: Method) -> tuple[Weights[T], Certainty]:
    """Return the count of each result of `play` over many trials, and how certain that is."""
    trials, seed = how_many(method, cost), method.some_seed()
    dice, work = Dice(RandomFaces(seed)), Work(1.001 * trials * cost / SECOND, method.progress)
    counts: Counter[T] = Counter()
    for _ in range(trials):
        work.spend(cost)
        counts[play(dice)] += 1
    return Weights(dict(counts), trials), Certainty("sampled", 0, trials, seed)
