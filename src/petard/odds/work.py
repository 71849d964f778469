"""Limits on work, so that no question hangs.

Work is estimated, in microseconds of an ordinary machine, and never timed. So whether a question
is answered exactly, within a bound or by sampling does not depend on how busy the machine is.
"""

from collections.abc import Callable

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused

Progress = Callable[[float], None]
"""A callback for the fraction done, called many times a second. It may raise to stop the work."""

SECOND = 1e6
_BETWEEN_REPORTS = 0.02 * SECOND


class TooLarge(Refused):
    """Raised when a way of answering would take more work than its budget."""

    def __init__(self) -> None:
        super().__init__(
            "that is too large to work out exactly. Leave out ",
            Key("exact"),
            " for a bounded or sampled answer, or ask about fewer dice, layers or hits.",
        )


class Work:
    """A budget of work, which raises `TooLarge` when it runs out."""

    def __init__(self, seconds: float, progress: Progress | None = None) -> None:
        self.limit = self.left = seconds * SECOND
        self.progress = progress
        self._next_report = self.left - _BETWEEN_REPORTS

    def spend(self, cost: float, to_come: float = 0) -> None:
        """Deduct work before doing it. Raise `TooLarge` if less than `to_come` would be left."""
        self.left -= cost
        if self.left < to_come:
            raise TooLarge
        if self.progress and self.left < self._next_report:
            self._next_report = self.left - _BETWEEN_REPORTS
            self.progress(1 - self.left / self.limit)


def check_size(size: float, most: float) -> None:
    """Raise `TooLarge` if `size` is over `most`."""
    if size > most:
        raise TooLarge
