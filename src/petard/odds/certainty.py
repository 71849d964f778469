"""The options for computing an answer, and the answer's margin of error."""

import math
import random
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, Literal, TypeVar

from msgspec import Struct

from petard.odds.weights import T, Weights
from petard.odds.work import Progress, TooLarge, Work
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused

Number = float | Fraction
"""A probability: a Fraction if the question was asked with `exact`."""

A = TypeVar("A")

MOST_TRIALS = 1_000_000_000
_Z = 1.959964
"""The standard deviations in a 95% confidence interval."""


class Certainty(Struct, frozen=True, omit_defaults=True):
    """How far an answer can be off. A bounded chance is too low by `left_out` at most."""

    method: Literal["exact", "bounded", "sampled"]
    left_out: Number = 0
    trials: int | None = None
    seed: int | None = None

    def interval(self, chance: Number) -> tuple[float, float]:
        """Return bounds on the true chance. If it was sampled, they are a 95% Wilson interval."""
        if self.trials is None:
            return float(chance), min(1.0, float(chance + self.left_out))
        scale = _Z**2 / self.trials
        middle = (chance + scale / 2) / (1 + scale)
        half = math.sqrt(scale * chance * (1 - chance) + scale**2 / 4) / (1 + scale)
        return (middle - half if chance else 0.0), (middle + half if chance < 1 else 1.0)

    @property
    def margin(self) -> float:
        """The most that any chance may be off by."""
        return self.interval(0.5)[1] - 0.5 if self.trials else float(self.left_out)

    def __str__(self) -> str:
        if self.trials:
            return (
                f"Sampled: {self.trials:,} trials with seed {self.seed}. Each chance is within "
                f"±{_rounded_up(100 * self.margin):g} percentage points, at 95% confidence."
            )
        if self.left_out:
            bound = _in_words(float(self.left_out))
            return f"Within {bound}: outcomes with at most that chance in all were left out."
        return "Exact."


def _in_words(bound: float) -> str:
    """Return a small probability as "one in" a round number.

    >>> _in_words(7.1e-16), _in_words(3e-8), _in_words(0.0000123), _in_words(0.02)
    ('one in a trillion', 'one in a million', 'one in 81,000', 'one in 50')
    """
    for word, odds in ("trillion", 1e12), ("billion", 1e9), ("million", 1e6):
        if bound * odds <= 1:
            return f"one in a {word}"
    whole = math.floor(1 / bound)
    step = 10 ** max(0, len(str(whole)) - 2)
    return f"one in {whole // step * step:,}"


def _rounded_up(bound: float) -> float:
    step = 10 ** (math.floor(math.log10(max(bound, 1e-300))) - 1)
    return float(f"{math.ceil(bound / step) * step:.2g}")


def short_by(left_out: Number) -> Certainty:
    """Return the certainty of an answer that leaves out this much probability."""
    return Certainty("bounded", left_out) if left_out else Certainty("exact", left_out)


def least_certain(certainties: Iterable[Certainty]) -> Certainty:
    """Return the certainty with the widest margin."""
    return max(certainties, key=lambda certainty: certainty.margin, default=Certainty("exact"))


def share(weight: int, total: int, exact: bool) -> Number:
    """Return a weight as a probability, which is a Fraction if `exact`."""
    return Fraction(weight, total) if exact else weight / total


def shares(weights: Weights[T], exact: bool) -> dict[T, Number]:
    """Return each outcome's probability."""
    return {key: share(weight, weights.total, exact) for key, weight in weights.of.items()}


class Method(Struct, frozen=True):
    """How to find an answer. The default is the most exact way that takes a few seconds.

    `exact` gives Fractions or a refusal, and `trials` asks for sampling. `effort` scales every
    limit on work.
    """

    exact: bool = False
    trials: int | None = None
    seed: int | None = None
    progress: Progress | None = None
    effort: float = 1
    shared: dict[Hashable, Any] | None = None
    """A cache that is shared by the points of a sweep that have the same rules."""

    def __post_init__(self) -> None:
        if self.exact and self.trials is not None:
            raise Refused(
                Key("trials"), " asks for sampling, so it cannot be ", Key("exact"), ". Keep one."
            )
        if self.trials is not None and not 1 <= self.trials <= MOST_TRIALS:
            raise Refused(f"trials can be 1 to {MOST_TRIALS:,}.")

    def work(self, seconds: float) -> Work:
        """Return a budget of this many seconds, scaled by `effort`."""
        return Work(seconds * self.effort, self.progress)

    def some_seed(self) -> int:
        """Return the seed, or a random one if none was given."""
        return random.SystemRandom().randrange(10**6) if self.seed is None else self.seed

    def once(self, key: Hashable, work: Callable[[], A]) -> A:
        """Return the result of some work, which a sweep does only once for each key."""
        if self.shared is None:
            return work()
        if key not in self.shared:
            self.shared[key] = work()
        found: A = self.shared[key]
        return found

    def best(self, *ways: Callable[[], A], sampled: Callable[[], A]) -> A:
        """Return the result of the first way that is not too much work, or else of `sampled`.

        With `exact`, only the first way is tried. With `trials`, none of them is.
        """
        if self.exact:
            return ways[0]()
        for way in ways if self.trials is None else ():
            try:
                return way()
            except TooLarge:
                continue
        return sampled()


USUAL = Method()
