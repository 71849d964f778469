"""The result that every engine returns."""

from collections.abc import Hashable, Sequence
from typing import Any

from msgspec import Struct

from petard.odds.certainty import Certainty, Number
from petard.odds.weights import Weights

NEARLY_SURE = 0.99
MOST_SHOWN = 100
HALF = 0.5 - 1e-12


class Findings(Struct):
    """The chances by hit and the end states. A mean or median of None could not be found."""

    by_hit: list[Number]
    ends: Sequence[dict[Hashable, Any]]
    certainty: Certainty
    later: list[float] = []
    mean: float | None = None
    median: int | None = None
    never: bool = False
    count_trials: int | None = None
    blows: Weights[Any] | None = None

    @property
    def has_counts(self) -> bool:
        """Whether the mean and the median number of hits are both settled."""
        return self.never or (self.mean is not None and self.median is not None)

    def fill_counts(self, curve: Sequence[float], tolerance: float = 0) -> None:
        """Set the median if the curve passes a half, and the mean if it ends close enough to 1."""
        if self.median is None:
            self.median = median(curve)
        if self.mean is None and curve and curve[-1] >= 1 - tolerance:
            self.mean = 1 + sum(1 - chance / curve[-1] for chance in curve)

    def extend_curve(self, curve: Sequence[float]) -> None:
        """Keep the curve past the hits that were asked about, until it is nearly sure."""
        sure = (hit for hit, chance in enumerate(curve, 1) if chance >= NEARLY_SURE)
        self.later = list(curve[len(self.by_hit) : min(next(sure, len(curve)), MOST_SHOWN)])


def median(curve: Sequence[Number]) -> int | None:
    """Return the first hit at which a cumulative curve reaches a half, or None."""
    # Comparing Fractions with floats is slow.
    return next((hit for hit, chance in enumerate(curve, 1) if float(chance) >= HALF), None)
