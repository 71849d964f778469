"""Odds questions that may be slow, as jobs that can be sent to another process."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from petard.odds import Answer, Method, Sweep, answer
from petard.odds.report.text import as_csv, report
from petard.rulings import Ruling
from petard.scene.rules import RULES
from petard.web.server.subprocesses import run_in_subprocess


class DrawnAnswer(Struct, frozen=True):
    """An answer as the odds page shows it: an SVG `chart`, and the terminal's `text`."""

    facts: list[str]
    certainty: str
    chart: bytes
    text: str
    captions: dict[str, str] = {}
    """What else a sweep's chart could show, by figure."""
    shown: str = ""


class OddsJob(Struct, frozen=True):
    """A question as it was typed."""

    kind: type[Ruling]
    values: dict[str, Any]
    settings: dict[str, Any]
    """Changes to the rules as they were typed, which may hold ranges."""
    method: Method = Method()
    figure: str | None = None

    def solve(self) -> Answer | Sweep:
        """Return the answer, or a sweep if the question holds ranges."""
        return answer(self.kind, self.values, RULES, self.method, self.figure, self.settings)

    def csv(self) -> str:
        """Return the answer's main table as CSV."""
        return as_csv(self.solve())

    def drawn(self, wanted: str | None, narrow: bool) -> DrawnAnswer:
        """Return the answer for the page. A `wanted` figure that it lacks is ignored."""
        from petard.odds import charts

        found = self.solve()
        if isinstance(found, Sweep) and wanted and wanted in found.figures:
            found = found.showing(wanted)
        figure, chart = charts.figure(found, charts.DARK, 1 if narrow else 2), io.BytesIO()
        figure.suptitle("")  # The page has the title, just above the chart.
        figure.savefig(chart, format="svg")
        drawn = str(found.certainty), chart.getvalue(), report(found)
        if not isinstance(found, Sweep):
            return DrawnAnswer(found.facts(), *drawn)
        captions = {name: found.caption(name) for name in found.columns}
        return DrawnAnswer([found.headline], *drawn, captions, found.figure)


async def reply(request: Request, work: Callable[[], Answer | Sweep]) -> Response:
    """Return an answer as JSON, calculated in another process."""
    return Response(
        await run_in_subprocess(request, partial(_json, work)), media_type="application/json"
    )


def _json(work: Callable[[], Answer | Sweep]) -> bytes:
    return msgspec.json.encode(work().data())
