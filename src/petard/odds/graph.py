"""Odds over a graph of whole states, in plain Python: small questions, and all exact ones."""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any

from petard.odds.certainty import Number
from petard.odds.stages import RULE_COST, Numbering, Stage, numbered
from petard.odds.weights import Weights, product_cost
from petard.odds.work import Work, within

_MOST_EDGES = 3_000_000
_TIME, _STUCK, _ENDS = -1, -2, -3


class Graph:
    """States are numbered as they are found, and their moves are worked out when first needed.

    Weights are whole numbers over `total` if `exact`, and otherwise floats.
    """

    def __init__(
        self,
        stages: Sequence[Stage],
        done: Callable[[Any], bool],
        blows: Weights[Any],
        work: Work,
        exact: bool = False,
    ) -> None:
        self.work, self.exact, self.is_done = work, exact, done
        self.stages = numbered(stages, blows)
        self.per_blow = blows.total if exact else 1
        self.total = 1
        self.now: list[Any] = [1]
        self.states = Numbering()
        self.states[(0,) * len(self.stages)]
        self.edges = 0
        self._rows: dict[int, list[tuple[int, Any]]] = {}
        self._done = [0] if done(stages[-1].start) else []
        self._looked_at = 0
        self._moves: list[dict[int, dict[int, tuple[int, int]]]] = [{} for _ in self.stages]
        weights = [weight if exact else weight / blows.total for weight in blows.of.values()]
        self._outer: dict[tuple[int, ...], list[tuple[tuple[int, ...], int, Any]]] = {
            (): [((), blow, weight) for blow, weight in enumerate(weights)]
        }

    def row(self, state: int) -> list[tuple[int, Any]]:
        """Where one blow can take a state, and with what weight."""
        if state not in self._rows:
            parts = self.states.seen[state]
            arriving, moves = self._arriving(parts)
            merged: dict[tuple[int, ...], Any] = {}
            for outer, blow, weight in arriving:
                after = (*outer, moves[blow][0])
                merged[after] = merged.get(after, 0) + weight
            self._rows[state] = [(self.states[after], weight) for after, weight in merged.items()]
            self.edges += len(merged)
            within(self.edges, _MOST_EDGES)
        return self._rows[state]

    def _arriving(
        self, parts: tuple[int, ...]
    ) -> tuple[list[tuple[tuple[int, ...], int, Any]], dict[int, tuple[int, int]]]:
        """What reaches the last of these parts, shared by all states with the same outer parts."""
        outer, state = parts[:-1], parts[-1]
        if outer not in self._outer:
            arriving, moves = self._arriving(outer)
            merged: dict[tuple[tuple[int, ...], int], Any] = {}
            for before, blow, weight in arriving:
                after, passed = moves[blow]
                key = (*before, after), passed
                merged[key] = merged.get(key, 0) + weight
            self._outer[outer] = [(*key, weight) for key, weight in merged.items()]
        arriving, stage = self._outer[outer], self.stages[len(outer)]
        moves = self._moves[len(outer)].setdefault(state, {})
        known = len(moves)
        for _, blow, _ in arriving:
            if blow not in moves:
                moves[blow] = stage.move(state, blow)
        self.work.spend(2 + 0.4 * len(arriving) + RULE_COST * (len(moves) - known))
        return arriving, moves

    def last(self, state: int) -> Any:
        return self.stages[-1].states.seen[self.states.seen[state][-1]]

    def step(self, to_come: int = 0) -> None:
        """Strike one more blow. If `to_come` more like it would be too much, give up now."""
        for state in range(self._looked_at, len(self.now)):
            self.row(state)
        self._looked_at = len(self.now)
        cost = 0.05 + 2 * product_cost(self.total.bit_length(), self.per_blow.bit_length())
        self.work.foresee(cost * self.edges * to_come)
        self.work.spend(2 + cost * self.edges + (self.total.bit_length() / 150) ** 2)
        rows, ahead = self._rows, [0] * len(self.states)
        for state, mass in enumerate(self.now):
            if mass:
                for after, weight in rows[state]:
                    ahead[after] += mass * weight
        found = range(len(self.now), len(ahead))
        self._done += [state for state in found if self.is_done(self.last(state))]
        self.now = ahead
        self.total *= self.per_blow

    def share(self, weight: Any) -> Number:
        return Fraction(weight, self.total) if self.exact else min(1.0, float(weight))

    def done(self, wanted: Callable[[Any], bool] | None = None) -> Number:
        states = self._done if wanted is None else [s for s in self._done if wanted(self.last(s))]
        return self.share(sum(map(self.now.__getitem__, states)))

    def ends(self) -> list[dict[Hashable, Number]]:
        """The chance of each state of each stage."""
        weights: list[dict[int, Any]] = [{} for _ in self.stages]
        for parts, mass in zip(self.states.seen, self.now, strict=False):
            for found, part in zip(weights, parts, strict=True) if mass else ():
                found[part] = found.get(part, 0) + mass
        self.work.spend(sum(map(len, weights)) * (self.total.bit_length() / 150) ** 2)
        return [
            {stage.states.seen[part]: self.share(mass) for part, mass in found.items()}
            for stage, found in zip(self.stages, weights, strict=True)
        ]

    def round_off(self) -> None:
        """Go on in floats."""
        if self.exact:
            scale = self.per_blow
            self.now = [mass / self.total for mass in self.now]
            for state, row in self._rows.items():
                self._rows[state] = [(after, weight / scale) for after, weight in row]
            for outer, arriving in self._outer.items():
                self._outer[outer] = [(parts, blow, n / scale) for parts, blow, n in arriving]
            self.exact, self.total, self.per_blow = False, 1, 1

    def can_finish(self) -> bool:
        """Search depth first, hardest blows first, which soon finds a way if there is one."""
        waiting, seen = [0], {0}
        while waiting:
            state = waiting.pop()
            if self.is_done(self.last(state)):
                return True
            fresh = [after for after, _ in self.row(state) if after not in seen]
            seen.update(fresh)
            waiting += fresh
        return False

    def settle(
        self, end: Callable[[Any], Hashable] = bool
    ) -> tuple[dict[Hashable, Number], float | None]:
        """With blows without end: the chance of each `end`, and the mean number of blows.

        Each state's moves are rewritten to skip the states after it, until the first state's
        lead straight to the ends. The mean is None if it may go on for ever.
        """
        order, ends = self._inside_out(), Numbering()
        solved: list[tuple[dict[int, Any], Any]] = []
        rank = {state: place for place, state in enumerate(order)}
        for place, state in enumerate(order):
            if self.is_done(self.last(state)):
                solved.append(({_ENDS - ends[end(self.last(state))]: 1}, 1))
                continue
            row = {rank[after]: weight for after, weight in self._rows[state]}
            row[_TIME] = self.per_blow
            known = [after for after in row if 0 <= after < place]
            heapify(known)
            skipped = 0
            while known:
                after = heappop(known)
                weight, (onward, out) = row.pop(after), solved[after]
                if out != 1:
                    row = {key: out * n for key, n in row.items()}
                for key, n in onward.items():
                    if key in row:
                        row[key] += weight * n
                    else:
                        row[key] = weight * n
                        if 0 <= key < place:
                            heappush(known, key)
                skipped += 3 + len(onward)
            self.work.spend(3 + 0.1 * skipped)
            row.pop(place, None)
            solved.append(self._normal(row))
        row, out = solved[-1]
        share = Fraction if self.exact else lambda n, out: min(1.0, n / out)
        found = {ends.seen[_ENDS - key]: share(n, out) for key, n in row.items() if key <= _ENDS}
        return found, None if _STUCK in row else row.get(_TIME, 0) / out

    def _normal(self, row: dict[int, Any]) -> tuple[dict[int, Any], Any]:
        out = sum([weight for key, weight in row.items() if key != _TIME])
        if not out:
            return {_STUCK: 1}, 1
        if not self.exact:
            return {key: weight / out for key, weight in row.items()}, 1
        common = math.gcd(*row.values())
        return {key: weight // common for key, weight in row.items()}, out // common

    def _inside_out(self) -> list[int]:
        """Every state that can be reached, each after those it leads to unless they loop."""
        order, seen, trail = [], {0}, [(0, iter(self.row(0)))]
        while trail:
            for after, _ in trail[-1][1]:
                if after not in seen:
                    seen.add(after)
                    done = self.is_done(self.last(after))
                    trail.append((after, iter(() if done else self.row(after))))
                    break
            else:
                order.append(trail.pop()[0])
        return order
