"""The processes that work out slow odds for the server."""

import asyncio
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from petard import Refused
from petard.web.server.subprocesses import running_workers


def run(scenario):
    """Return the result of an async function of the workers."""
    # The browser's driver may have this thread's event loop.
    with running_workers() as workers, ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, scenario(workers)).result()


def test_a_worker_is_used_again():
    async def scenario(workers):
        return await workers.start(os.getpid), await workers.start(os.getpid)

    first, second = run(scenario)
    assert first == second != os.getpid()


def test_stopping_cancels_unfinished_work():
    async def scenario():
        with running_workers() as workers:
            await workers.start(os.getpid)
            slow = workers.start(partial(time.sleep, 60))
        await asyncio.wait([slow])
        return slow

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, scenario()).result().cancelled()


def test_ctrl_c_in_a_worker_is_a_refusal_and_not_a_crash():
    async def scenario(workers):
        await workers.start(partial(signal.default_int_handler, signal.SIGINT, None))

    with pytest.raises(Refused, match="server was stopped"):
        run(scenario)
