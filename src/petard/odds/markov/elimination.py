"""Where a Markov chain ends, and how long that takes, if it is never stopped."""

import math
from collections.abc import Callable, Container
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

from petard.odds.certainty import Number
from petard.odds.work import Work

Row = list[tuple[int, Any]]
"""The states that one step can lead to, with their weights."""

_Exits = tuple[dict[int, Any], Any, Any]
"""The weight of each way out of a state, their sum, and that sum times the mean steps taken."""


def solve_to_end(
    row_of: Callable[[int], Row], done: Container[int], total: int | None, work: Work
) -> tuple[dict[int, Number], float | None]:
    """Return the chance of ending in each `done` state from state 0, and the mean number of steps.

    Weights are whole numbers out of `total`, or floats if that is None. The mean is None if the
    chain might never end.

    >>> solve_to_end({0: [(0, 1), (1, 3)], 1: [(0, 2), (2, 2)]}.get, {2}, 4, Work(1))
    ({2: Fraction(1, 1)}, 4.666666666666667)
    """
    kept = _without_loops(row_of, done, total, work)
    # No path passes a state twice, so whole weights out of this product always divide evenly.
    whole: Any = math.prod([out or 1 for _, out, _ in kept.values()]) if total else 1.0
    arriving: dict[int, Any] = dict.fromkeys(kept, 0 * whole) | {0: whole}
    ends: dict[int, Number] = {}
    all_steps, stuck = 0, False
    for state, (row, out, steps) in reversed(kept.items()):
        if state in done:
            ends[state] = Fraction(arriving[state], whole) if total else arriving[state]
        elif out:
            scale = arriving[state] // out if total else arriving[state] / out
            all_steps += scale * steps
            for after, weight in row.items():
                arriving[after] += scale * weight
        else:
            stuck = True
    return ends, None if stuck else all_steps / whole


def _without_loops(
    row_of: Callable[[int], Row], done: Container[int], total: int | None, work: Work
) -> dict[int, _Exits]:
    """Return an equivalent chain that has no loops, with each state after those it leads to.

    This is state elimination. A state that leads back to an earlier one is left out, and each move
    to it is replaced by its own ways out.
    """
    kept: dict[int, _Exits] = {}
    eliminated = _Eliminated(work)
    for state in _postorder(row_of, done):
        row, steps = {} if state in done else dict(row_of(state)), total or 1
        if eliminated.places:
            row, steps = eliminated.bypass(row, steps)
        row.pop(state, None)
        out = sum(row.values())
        if row.keys() <= kept.keys() or not out:
            kept[state] = row, out, steps
        else:
            eliminated.add(state, row, out, steps)
    return kept


class _Eliminated:
    """The states that were left out. Each leads only to later ones, and to states that are kept."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.places: dict[int, int] = {}
        self._states: list[tuple[int, _Exits]] = []

    def add(self, state: int, row: dict[int, Any], out: Any, steps: Any) -> None:
        """Remember a state's ways out, as probabilities or in lowest terms."""
        if isinstance(out, float):
            exits = {after: weight / out for after, weight in row.items()}, 1, steps / out
        else:
            common = math.gcd(steps, *row.values())
            exits = {after: n // common for after, n in row.items()}, out // common, steps // common
        self.places[state] = len(self._states)
        self._states.append((state, exits))

    def bypass(self, row: dict[int, Any], steps: Any) -> tuple[dict[int, Any], Any]:
        """Return a state's moves and steps, rewritten so that none goes to an eliminated state."""
        places, cost = self.places, 3.0
        waiting = sorted([places[after] for after in row if after in places])
        while waiting:
            state, (onward, out, more_steps) = self._states[heappop(waiting)]
            weight = row.pop(state)
            if out != 1:
                row, steps = {after: out * n for after, n in row.items()}, out * steps
            steps += weight * more_steps
            for after, n in onward.items():
                if after in row:
                    row[after] += weight * n
                else:
                    row[after] = weight * n
                    if after in places:
                        heappush(waiting, places[after])
            cost += 0.4 + 0.1 * len(onward)
        self.work.spend(cost)
        return row, steps


def _postorder(row_of: Callable[[int], Row], done: Container[int]) -> list[int]:
    """Return every reachable state, each after the states it leads to, except in a loop."""
    order, seen, stack = [], {0}, [(0, iter(() if 0 in done else row_of(0)))]
    while stack:
        for after, _ in stack[-1][1]:
            if after not in seen:
                seen.add(after)
                stack.append((after, iter(() if after in done else row_of(after))))
                break
        else:
            order.append(stack.pop()[0])
    return order
