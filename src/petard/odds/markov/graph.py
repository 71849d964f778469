"""Odds over a graph of whole states, in plain Python: small questions, and all exact ones."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any

from petard.odds.certainty import Number
from petard.odds.markov.elimination import Row, solve_to_end
from petard.odds.markov.stages import RULE_COST, Stage, numbered_stages
from petard.odds.weights import Weights
from petard.odds.work import Work, check_size

_MOST_BYTES = 400_000_000
_BITS = 24
_PART = 2**_BITS - 1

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
        blows = blows.map(stages[0].simplify) if stages[0].simplify else blows
        self.stages = numbered_stages(stages, blows)
        self.per_blow = blows.total if exact else 1
        self.total = 1
        self.now: list[Any] = [1]
        self.codes = [0]
        self.finished: dict[int, Any] = {0: stages[-1].start} if done(stages[-1].start) else {}
        """The states that are done, with the last stage's part of each."""
        self.curve: list[float] = []
        """The chance of being done after each blow so far."""
        self.edges = self._bytes = 0
        self._numbers = {0: 0}
        self._rows: dict[int, Row] = {}
        self._stepped: list[Row] = []
        self._moves: list[dict[int, dict[int, Any]]] = [defaultdict(dict) for _ in stages]
        weights = [weight if exact else weight / blows.total for weight in blows.of.values()]
        self._outer: list[dict[int, _Arriving]] = [{} for _ in stages]
        self._outer[0][0] = [(0, blow, weight) for blow, weight in enumerate(weights)]

    def row(self, state: int) -> Row:
        """Return the states that one blow can lead to from `state`, with their weights."""
        if state in self._rows:
            return self._rows[state]
        code, place, numbers = self.codes[state], len(self.stages) - 1, self._numbers
        stage, moves = self.stages[place], self._moves[place][code & _PART]
        rule, parts, blows = stage.rule, stage.states, stage.blows.seen
        before, known = parts.seen[code & _PART], len(moves)
        arriving = self._arriving(place, code >> _BITS)
        merged: dict[int, Any] = {}
        for outer, blow, weight in arriving:
            if blow not in moves:
                moves[blow] = parts[rule(before, blows[blow])[0]]
            code = outer + moves[blow]
            after = numbers[code] if code in numbers else self._add(code)
            merged[after] = merged[after] + weight if after in merged else weight
        self._spend(place, len(arriving), len(moves) - known)
        self.edges += len(merged)
        row = self._rows[state] = list(merged.items())
        return row

    def _add(self, code: int) -> int:
        """Return the number of a state that has just been found."""
        state = self._numbers[code] = len(self.codes)
        self.codes.append(code)
        part = self.stages[-1].states.seen[code & _PART]
        if self.is_done(part):
            self.finished[state] = part
        return state

    def _arriving(self, place: int, code: int) -> _Arriving:
        """Return the blows that reach stage `place`, given the code of the stages before it."""
        if code not in self._outer[place]:
            further_out = self._arriving(place - 1, code >> _BITS)
            moves = self._moves[place - 1][code & _PART]
            unknown = {blow: None for _, blow, _ in further_out if blow not in moves}
            self._spend(place - 1, len(further_out), len(unknown))
            if unknown:
                ruled = self.stages[place - 1].moves(code & _PART, unknown)
                moves.update(zip(unknown, ruled, strict=True))
            merged: dict[tuple[int, int], Any] = {}
            for before, blow, weight in further_out:
                after, passed = moves[blow]
                key = (before + after) << _BITS, passed
                merged[key] = merged[key] + weight if key in merged else weight
            self._outer[place][code] = [(outer, blow, n) for (outer, blow), n in merged.items()]
        return self._outer[place][code]

    def _spend(self, place: int, paths: int, rule_calls: int) -> None:
        self.work.spend(1.5 + (0.25 + place / 100) * paths + RULE_COST * rule_calls)
        self._bytes += (100 + 4 * place) * paths + 150 * rule_calls
        check_size(self._bytes, _MOST_BYTES)

    def step(self, to_come: int = 0) -> Number:
        """Land one more blow, and return the chance of being done by now.

        Give up at once if `to_come` more blows like it would be too much work.
        """
        now, rows, cost = self.now, self._stepped, 0.05
        if len(rows) < len(now):
            rows += map(self.row, range(len(rows), len(now)))
        if self.exact:
            bits = self.total.bit_length()
            cost += bits * (self.per_blow.bit_length() + 30) / 2e5 + bits**2 / 2e4 / self.edges
            self.total *= self.per_blow
        self.work.spend(2 + cost * self.edges, cost * self.edges * to_come)
        ahead: list[Any] = [0 if self.exact else 0.0] * len(self.codes)
        for mass, row in zip(now, rows, strict=False):
            if mass:
                for after, weight in row:
                    ahead[after] += mass * weight
        self.now = ahead
        done = sum(map(ahead.__getitem__, self.finished))
        self.curve.append(done / self.total if done < self.total else 1.0)
        return Fraction(done, self.total) if self.exact else self.curve[-1]

    def share(self, weight: Any) -> Number:
        """Return a weight as a probability."""
        if self.exact:
            return Fraction(weight, self.total)
        return float(weight) if weight < 1 else 1.0

    def finished_as(self, end: Hashable) -> Number:
        """Return the chance of being done by now, with the last stage in the state `end`."""
        return self.share(sum([self.now[s] for s, part in self.finished.items() if part == end]))

    def ends(self) -> list[dict[Hashable, Number]]:
        """Return, for each stage, the chance of each state."""
        found = []
        held = {code: mass for code, mass in zip(self.codes, self.now, strict=False) if mass}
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
        while waiting and not self.finished:
            fresh = [after for after, _ in self.row(waiting.pop()) if after not in seen]
            seen.update(fresh)
            waiting += fresh
        return bool(self.finished)

    def solve_to_end(self) -> tuple[dict[Hashable, Number], float | None]:
        """Return the chance of each end of the last stage, and the mean number of blows it takes.

        The mean is None if the blows might never finish it.
        """
        total = self.per_blow if self.exact else None
        chances, mean = solve_to_end(self.row, self.finished, total, self.work)
        ends: dict[Hashable, Number] = {}
        for state, chance in chances.items():
            end = self.finished[state]
            ends[end] = ends[end] + chance if end in ends else chance
        return ends if self.exact else {end: self.share(n) for end, n in ends.items()}, mean
