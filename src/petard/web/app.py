"""The application: its routes, its access checks, and the response to each kind of error."""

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
from petard.web.api.openapi import description
from petard.web.api.payloads import NeededRoll
from petard.web.api.phone_handlers import RollNeededWithAnswers
from petard.web.api.routes import ENDPOINTS
from petard.web.pages import gm_pages, odds_pages, personal_pages, players_pages
from petard.web.screens.tiles import ground
from petard.web.server.catalog import IDLE_SECONDS
from petard.web.server.guard import Guard
from petard.web.server.replies import ForPlayer, NotFound, error_response
from petard.web.server.site import Site, site_of
from petard.web.server.subprocesses import running_workers
from petard.web.wording import PAGE, wording_for

LARGEST_BODY = 25_000_000
"""The limit in bytes on any request but a map's upload."""
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
"""These replace the system's own list, because Windows often calls a script plain text."""


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        response.headers["Cache-Control"] = "no-cache"
        return response


def application(site: Site) -> Starlette:
    """Return the web application for a site."""
    cors = Middleware(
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
            Route("/static/ground/{surface}.webp", _ground_texture),
            Mount("/static", _Static(packages=[("petard.web", "static")])),
        ],
        middleware=[cors, Middleware(Guard)] if site.origins else [Middleware(Guard)],
        exception_handlers=dict.fromkeys(
            (Refused, RollNeeded, HTTPException, ClientDisconnect), _error_response
        ),
        max_body_size=LARGEST_BODY,
        lifespan=_lifespan,
    )
    app.state.site = site
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    """Keep worker processes, and free idle tables, for as long as the server runs."""

    async def close_idle_tables() -> None:
        while True:
            await asyncio.sleep(IDLE_SECONDS / 5)
            if await to_thread.run_sync(app.state.site.catalog.close_idle):
                gc.collect()  # A table's screens refer to each other, and collections are rare.

    task = asyncio.create_task(close_idle_tables())
    with running_workers() as app.state.workers:
        yield
    task.cancel()


def _ground_texture(request: Request) -> Response:
    picture = ground(request.path_params["surface"])
    return Response(picture, headers={"Cache-Control": "max-age=86400"}, media_type="image/webp")


async def _error_response(request: Request, error: Exception) -> Response:
    match error:
        case RollNeeded():
            details: dict[str, object] = {"roll": NeededRoll.of(error)}
            if isinstance(error, RollNeededWithAnswers):
                details["answers"] = error.answers
            return error_response(request, 428, f"roll {error}, and send it in answers.", **details)
        case HTTPException():
            response = error_response(
                request, error.status_code, f"{error.detail.lower().rstrip('.')}."
            )
            response.headers.update(error.headers or {})
            return response
        case ClientDisconnect():
            return Response(status_code=204)
    assert isinstance(error, Refused)
    return _refusal_response(request, error)


def _refusal_response(request: Request, refusal: Refused) -> Response:
    status = 409 if isinstance(refusal, Stale) else 404 if isinstance(refusal, NotFound) else 422
    if request.scope["path"].startswith("/play/") and not isinstance(refusal, ForPlayer):
        # A refusal may name the file, or anything in it.
        return error_response(request, status, "this table cannot be shown now. Ask your GM.")
    # The file's path is left out, because a bot may repeat the message in a public channel.
    if file := site_of(request).catalog.paths().get(request.path_params.get("table", "")):
        refusal.path = tuple(place for place in refusal.path if place != str(file))
    wording = wording_for(request)
    details: dict[str, object] = {"fields": refusal.fields} if refusal.fields else {}
    if isinstance(refusal, NeedsChoice):
        details["choices"] = refusal.choices
    if wording is PAGE and refusal.field:
        # A form that has the faulty field's input puts its label in place of the path.
        inside = takewhile(lambda place: isinstance(place, str), reversed(refusal.path))
        details["reason"] = Refused(refusal.message, path=tuple(inside)[::-1]).worded(PAGE)
    return error_response(request, status, refusal.worded(wording), **details)
