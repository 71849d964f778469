"""Limits how fast a players' link may call, so that one phone cannot slow the table."""

import time
from collections.abc import Callable, Hashable


class RateLimit:
    """Allows each caller a burst of calls, and then so many a second."""

    def __init__(
        self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._gap, self._clock = burst, 1 / per_second, clock
        self._refilled_at: dict[Hashable, float] = {}
        """The time at which each caller will have their whole burst back."""

    def allows(self, caller: Hashable) -> bool:
        """Return whether a call may go ahead, and count it if so."""
        now = self._clock()
        refilled_at = max(now, self._refilled_at.get(caller, now))
        if refilled_at - now > (self._burst - 1) * self._gap:
            return False
        self._refilled_at[caller] = refilled_at + self._gap
        return True
