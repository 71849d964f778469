"""The application: its routes, the guard in front of them, and what each failure looks like."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from anyio import to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from petard.dice import RollNeeded
from petard.formats.options import NeedsChoice
from petard.parsing.refusals import Refused
from petard.table import Stale
from petard.web.api.asking import AskedMidway
from petard.web.api.openapi import description
from petard.web.api.payloads import NeededRoll
from petard.web.api.routes import ENDPOINTS
from petard.web.pages import gm_pages, odds_pages, personal_pages, players_pages
from petard.web.screens.tiles import ground
from petard.web.server.catalog import IDLE
from petard.web.server.guard import Guard
from petard.web.server.replies import ForPlayer, NotFound, error_response
from petard.web.server.site import Site, site_of
from petard.web.server.subprocesses import running_workers
from petard.web.wording import PAGE, wording_for

LARGEST_BODY = 25_000_000
"""Bytes, for anything but a map."""
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
"""The system's own list cannot be trusted: Windows often calls a script plain text."""


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        response.headers["Cache-Control"] = "no-cache"
        return response


def application(site: Site) -> Starlette:
    macros = Middleware(
        CORSMiddleware,
        allow_origins=site.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
    )
    app = Starlette(
        routes=[
            *gm_pages.ROUTES,
            *odds_pages.ROUTES,
            *players_pages.ROUTES,
            *personal_pages.ROUTES,
            *(endpoint.route() for endpoint in ENDPOINTS),
            Route("/api/openapi.json", description),
            Route("/static/ground/{surface}.webp", _ground),
            Mount("/static", _Static(packages=[("petard.web", "static")])),
        ],
        middleware=[*[macros] * bool(site.origins), Middleware(Guard)],
        exception_handlers=dict.fromkeys(
            (Refused, RollNeeded, HTTPException, ClientDisconnect), _failure
        ),
        max_body_size=LARGEST_BODY,
        lifespan=_lifespan,
    )
    app.state.site = site
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    """Keep worker processes, and free idle tables, for as long as the server runs."""

    async def again_and_again() -> None:
        while True:
            await asyncio.sleep(IDLE / 5)
            if await to_thread.run_sync(app.state.site.catalog.let_go):
                gc.collect()  # A table's screens refer to each other, and collections are rare.

    task = asyncio.create_task(again_and_again())
    with running_workers() as app.state.workers:
        yield
    task.cancel()


def _ground(request: Request) -> Response:
    picture = ground(request.path_params["surface"])
    return Response(picture, headers={"Cache-Control": "max-age=86400"}, media_type="image/webp")


async def _failure(request: Request, error: Exception) -> Response:
    match error:
        case RollNeeded():
            more: dict[str, object] = {"roll": NeededRoll.of(error)}
            if isinstance(error, AskedMidway):
                more["answers"] = error.answers
            return error_response(request, 428, f"roll {error}, and send it in answers.", **more)
        case HTTPException():
            response = error_response(
                request, error.status_code, f"{error.detail.lower().rstrip('.')}."
            )
            response.headers.update(error.headers or {})
            return response
        case ClientDisconnect():
            return Response(status_code=204)
    assert isinstance(error, Refused)
    return _refused(request, error)


def _refused(request: Request, refusal: Refused) -> Response:
    status = 409 if isinstance(refusal, Stale) else 404 if isinstance(refusal, NotFound) else 422
    if request.scope["path"].startswith("/play/") and not isinstance(refusal, ForPlayer):
        # A refusal may name the file, or anything in it.
        return error_response(request, status, "this table cannot be shown now. Ask your GM.")
    # Whoever asked knows which table they mean, and a bot may repeat this to its channel.
    if file := site_of(request).catalog.paths().get(request.path_params.get("table", "")):
        refusal.path = tuple(place for place in refusal.path if place != str(file))
    wording = wording_for(request)
    more: dict[str, object] = {"fields": refusal.fields} if refusal.fields else {}
    if isinstance(refusal, NeedsChoice):
        more["choices"] = refusal.choices
    if wording is PAGE and refusal.field:
        # A form that has the faulty field's input puts its label in place of the path.
        inside = takewhile(lambda place: isinstance(place, str), reversed(refusal.path))
        more["reason"] = Refused(refusal.message, path=tuple(inside)[::-1]).worded(PAGE)
    return error_response(request, status, refusal.worded(wording), **more)
