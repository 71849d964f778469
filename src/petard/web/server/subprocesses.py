"""Runs slow work in other processes, where it cannot hold up play."""

import os
from collections.abc import Callable
from typing import TypeVar

import anyio
from anyio import to_process
from anyio.lowlevel import RunVar
from starlette.requests import Request

from petard.web.server.priority import cancel_on_disconnect

T = TypeVar("T")

_workers: RunVar[anyio.CapacityLimiter] = RunVar("workers")


async def run_in_subprocess(request: Request, work: Callable[[], T]) -> T:
    """Return the work's result from another process, which is stopped if the caller hangs up."""
    if _workers.get(None) is None:
        _workers.set(anyio.CapacityLimiter(2))
    done = to_process.run_sync(_at_low_priority, work, cancellable=True, limiter=_workers.get())
    return await cancel_on_disconnect(request, done)


def _at_low_priority(work: Callable[[], T]) -> T:
    if hasattr(os, "nice"):
        os.nice(max(0, 10 - os.nice(0)))
    return work()
