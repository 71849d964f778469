"""Questions for the odds that may be slow. Each runs in another process, away from play."""

import io
import os
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import anyio
import msgspec
from anyio import to_process
from anyio.lowlevel import RunVar
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from petard.odds import Answer, Method, Sweep, answer
from petard.odds.text import as_csv, report
from petard.rulings import Ruling
from petard.scene.scene import Rules
from petard.web.priority import while_wanted

T = TypeVar("T")

_workers: RunVar[anyio.CapacityLimiter] = RunVar("workers")


class Shown(Struct, frozen=True):
    facts: list[str]
    certainty: str
    chart: bytes
    figures: str


class Asked(Struct, frozen=True):
    kind: type[Ruling]
    values: dict[str, Any]
    rules: Rules
    method: Method
    narrow: bool = False

    def answered(self) -> Answer | Sweep:
        return answer(self.kind, self.values, self.rules, self.method)

    def csv(self) -> str:
        return as_csv(self.answered())

    def shown(self) -> Shown:
        from petard.odds import charts

        found = self.answered()
        figure, chart = charts.figure(found, charts.DARK, 1 if self.narrow else 2), io.BytesIO()
        figure.suptitle("")  # The page says it, just above.
        figure.savefig(chart, format="svg")
        facts = [] if isinstance(found, Sweep) else found.facts()
        return Shown(facts, str(found.certainty), chart.getvalue(), report(found))


async def reply(request: Request, work: Callable[[], Answer | Sweep]) -> Response:
    return Response(await apart(request, partial(_json, work)), media_type="application/json")


def _json(work: Callable[[], Answer | Sweep]) -> bytes:
    return msgspec.json.encode(work().data())


async def apart(request: Request, work: Callable[[], T]) -> T:
    """Do work in a spare process, which is stopped if the caller hangs up."""
    if _workers.get(None) is None:
        _workers.set(anyio.CapacityLimiter(2))
    done = to_process.run_sync(_gently, work, cancellable=True, limiter=_workers.get())
    return await while_wanted(request, done)


def _gently(work: Callable[[], T]) -> T:
    if hasattr(os, "nice"):
        os.nice(max(0, 10 - os.nice(0)))
    return work()
