"""A target as stages that a blow passes through, so that a rule is called once for each case.

A stage is one layer, one section or one track. A blow is whatever arrives at a stage: a d20 roll,
damage or Stress. The whole target has many states, but each stage has few, so the results of its
rule fit in a table.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count, pairwise
from typing import Any

from msgspec import Struct

from petard.dice import Dice
from petard.odds.weights import Weights
from petard.odds.work import Work

RULE_COST = 2.5


class Stage(Struct, frozen=True):
    """`rule(state, blow)` gives the next state, and the blow that goes on to the next stage."""

    start: Hashable
    rule: Callable[[Any, Any], tuple[Hashable, Hashable]]
    size: int = 1
    """About how many states it has. This only guides the choice of method."""
    simplify: Callable[[Any], Hashable] | None = None
    """Maps blows that do the same in every state to one blow, which spares calls to `rule`."""


class Process(Struct, frozen=True, kw_only=True):
    """One attack, repeated until the last stage is `done`. A stage that is done stays done."""

    stages: Sequence[Stage]
    done: Callable[[Any], bool]
    blows: Callable[[Work], Weights[Any]]
    sample: Callable[[Dice], Hashable]
    """Rolls one blow, for when there are too many to list."""
    sample_cost: float


class Numbering(dict[Hashable, int]):
    """A dict that gives each new key the next number. `seen` lists the keys in that order."""

    def __init__(self, first: Iterable[Hashable] = ()) -> None:
        self.seen: list[Any] = list(first)
        self.update(zip(self.seen, count()))

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = len(self.seen)
        self.seen.append(value)
        return number


class _Simplified(dict[Hashable, int]):
    """A dict that gives each blow the number of its simplified form."""

    def __init__(self, simplify: Callable[[Any], Hashable], numbers: Numbering) -> None:
        self.simplify, self.numbers = simplify, numbers

    def __missing__(self, blow: Hashable) -> int:
        self[blow] = number = self.numbers[self.simplify(blow)]
        return number


class NumberedStage:
    """A stage whose states and blows are numbers. It starts in state 0."""

    def __init__(self, stage: Stage, blows: Numbering, passed: dict[Hashable, int] | None) -> None:
        """`passed` numbers the blows for the next stage, if there is one."""
        self.rule, self.blows, self.passed = stage.rule, blows, passed
        self.states = Numbering([stage.start])

    def moves(self, state: int, blows: Iterable[int]) -> list[tuple[int, int]]:
        """Return, for each blow, the state after it and the blow that passes on."""
        rule, states, passed, seen = self.rule, self.states, self.passed, self.blows.seen
        before = states.seen[state]
        if passed is None:
            return [(states[rule(before, seen[blow])[0]], 0) for blow in blows]
        ruled = [rule(before, seen[blow]) for blow in blows]
        return [(states[after], passed[onward]) for after, onward in ruled]


def numbered_stages(stages: Sequence[Stage], blows: Weights[Any]) -> list[NumberedStage]:
    """Return the stages, each fed by the one before. Blows are numbered in the order of `blows`."""
    arriving, joined = Numbering(blows.of), []
    for stage, behind in pairwise(stages):
        onward = Numbering()
        passed = _Simplified(behind.simplify, onward) if behind.simplify else onward
        joined.append(NumberedStage(stage, arriving, passed))
        arriving = onward
    return [*joined, NumberedStage(stages[-1], arriving, None)]
