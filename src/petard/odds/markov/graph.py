"""Odds over a graph of whole states, in plain Python: small questions, and all exact ones."""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any

from petard.odds.certainty import Number
from petard.odds.markov.stages import RULE_COST, Numbering, Stage, numbered_stages
from petard.odds.weights import Weights
from petard.odds.work import Work, check_size

_MOST_BYTES = 400_000_000
_BITS = 24
_PART = 2**_BITS - 1
# `solve_to_end` keeps these columns beside the states: blows taken, no end, and then each end.
_TIME, _STUCK, _ENDS = -1, -2, -3

_Arriving = list[tuple[int, int, Any]]
"""Each path through the outer stages: their new states, the blow that passes, and its weight."""


class Graph:
    """States are numbered as they are found, and their moves are worked out when first needed.

    A state's code has its stages' states as digits, the last stage lowest. Weights are whole
    numbers over `total` if `exact`, and otherwise floats.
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
        self.stages = numbered_stages(stages, blows)
        self.per_blow = blows.total if exact else 1
        self.total = 1
        self.now: list[Any] = [1]
        self.states = Numbering([0])
        self.edges = self._bytes = 0
        self._rows: dict[int, list[tuple[int, Any]]] = {}
        self._stepped: list[list[tuple[int, Any]]] = []
        self._done = [0] if done(stages[-1].start) else []
        self._moves: list[dict[int, dict[int, tuple[int, int]]]] = [{} for _ in stages]
        weights = [weight if exact else weight / blows.total for weight in blows.of.values()]
        self._outer: list[dict[int, _Arriving]] = [{} for _ in stages]
        self._outer[0][0] = [(0, blow, weight) for blow, weight in enumerate(weights)]

    def row(self, state: int) -> list[tuple[int, Any]]:
        """Return the states that one blow can lead to from `state`, with their weights."""
        row = self._rows.get(state)
        if row is None:
            states = self.states
            arriving, moves = self._arriving(len(self.stages) - 1, states.seen[state])
            merged: dict[int, Any] = {}
            for outer, blow, weight in arriving:
                after = states[outer + moves[blow][0]]
                merged[after] = merged[after] + weight if after in merged else weight
            row = self._rows[state] = list(merged.items())
            self.edges += len(row)
        return row

    def _arriving(self, place: int, code: int) -> tuple[_Arriving, dict[int, tuple[int, int]]]:
        """Return the blows that reach stage `place`, and its moves. `code` ends in its state."""
        outer, state = code >> _BITS, code & _PART
        arriving = self._outer[place].get(outer)
        if arriving is None:
            further_out, moves = self._arriving(place - 1, outer)
            merged: dict[tuple[int, int], Any] = {}
            for before, blow, weight in further_out:
                after, passed = moves[blow]
                key = (before + after) << _BITS, passed
                merged[key] = merged[key] + weight if key in merged else weight
            arriving = self._outer[place][outer] = [(*key, n) for key, n in merged.items()]
        moves = self._moves[place].setdefault(state, {})
        unknown = {blow: None for _, blow, _ in arriving if blow not in moves}
        self.work.spend(1.5 + (0.25 + place / 100) * len(arriving) + RULE_COST * len(unknown))
        self._bytes += (100 + 4 * place) * len(arriving) + 150 * len(unknown)
        check_size(self._bytes, _MOST_BYTES)
        if unknown:
            moves.update(zip(unknown, self.stages[place].moves(state, unknown), strict=True))
        return arriving, moves

    def last(self, state: int) -> Any:
        """Return the last stage's part of a state."""
        return self.stages[-1].states.seen[self.states.seen[state] & _PART]

    def step(self, to_come: int = 0) -> None:
        """Land one more blow. Give up now if `to_come` more like it would be too much work."""
        now, rows, cost = self.now, self._stepped, 0.05
        if len(rows) < len(now):
            rows += map(self.row, range(len(rows), len(now)))
            fresh = range(len(now), len(self.states))
            self._done += [state for state in fresh if self.is_done(self.last(state))]
            now += [0] * len(fresh)
        if self.exact:
            bits = self.total.bit_length()
            cost += bits * (self.per_blow.bit_length() + 30) / 2e5 + bits**2 / 2e4 / self.edges
            self.total *= self.per_blow
        self.work.spend(2 + cost * self.edges, cost * self.edges * to_come)
        self.now = ahead = [0 if self.exact else 0.0] * len(now)
        for mass, row in zip(now, rows, strict=False):
            if mass:
                for after, weight in row:
                    ahead[after] += mass * weight

    def share(self, weight: Any) -> Number:
        """Return a weight as a probability."""
        return Fraction(weight, self.total) if self.exact else min(1.0, float(weight))

    def done(self, wanted: Callable[[Any], bool] | None = None) -> Number:
        """Return the chance of being done by now, counting only `wanted` ends if it is given."""
        states = self._done if wanted is None else [s for s in self._done if wanted(self.last(s))]
        return self.share(sum(map(self.now.__getitem__, states)))

    def ends(self) -> list[dict[Hashable, Number]]:
        """Return, for each stage, the chance of each state."""
        found = []
        held = {code: mass for code, mass in zip(self.states.seen, self.now, strict=False) if mass}
        for stage in reversed(self.stages):
            own: dict[int, Any] = {}
            outer: dict[int, Any] = {}
            for code, mass in held.items():
                own[code & _PART] = own.get(code & _PART, 0) + mass
                outer[code >> _BITS] = outer.get(code >> _BITS, 0) + mass
            self.work.spend(len(own) * self.total.bit_length() ** 2 / 2e4)
            found.append({stage.states.seen[part]: self.share(mass) for part, mass in own.items()})
            held = outer
        return found[::-1]

    def switch_to_floats(self, work: Work) -> None:
        """Continue in floats rather than whole numbers, with a new budget."""
        self.work = work
        if self.exact:
            scale = self.per_blow
            self.now = [mass / self.total for mass in self.now]
            for row in self._rows.values():
                row[:] = [(after, weight / scale) for after, weight in row]
            for arriving in (each for outer in self._outer for each in outer.values()):
                arriving[:] = [(code, blow, weight / scale) for code, blow, weight in arriving]
            self.exact, self.total, self.per_blow = False, 1, 1

    def can_finish(self) -> bool:
        """Return whether it can ever be done. Trying the hardest blows first soon finds a way."""
        waiting, seen = [0], {0}
        while waiting:
            state = waiting.pop()
            if self.is_done(self.last(state)):
                return True
            fresh = [after for after, _ in self.row(state) if after not in seen]
            seen.update(fresh)
            waiting += fresh
        return False

    def solve_to_end(
        self, end: Callable[[Any], Hashable] = bool
    ) -> tuple[dict[Hashable, Number], float | None]:
        """Return the chance of each `end`, and the mean number of blows, if blows never stop.

        This is state elimination: each state's moves are rewritten to skip the states after it,
        until the first state's moves lead straight to the ends. The mean is None if the blows
        might never finish it.
        """
        order, ends = self._postorder(), Numbering()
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
            solved.append(self._normalized(row))
        row, out = solved[-1]
        share = Fraction if self.exact else lambda n, out: min(1.0, n / out)
        found = {ends.seen[_ENDS - key]: share(n, out) for key, n in row.items() if key <= _ENDS}
        return found, None if _STUCK in row else row.get(_TIME, 0) / out

    def _normalized(self, row: dict[int, Any]) -> tuple[dict[int, Any], Any]:
        out = sum([weight for key, weight in row.items() if key != _TIME])
        if not out:
            return {_STUCK: 1}, 1
        if not self.exact:
            return {key: weight / out for key, weight in row.items()}, 1
        common = math.gcd(*row.values())
        return {key: weight // common for key, weight in row.items()}, out // common

    def _postorder(self) -> list[int]:
        """Return every reachable state, each after the states it leads to, except in a loop."""
        order, seen, stack = [], {0}, [(0, iter(self.row(0)))]
        while stack:
            for after, _ in stack[-1][1]:
                if after not in seen:
                    seen.add(after)
                    done = self.is_done(self.last(after))
                    stack.append((after, iter(() if done else self.row(after))))
                    break
            else:
                order.append(stack.pop()[0])
        return order
