"""Reading requests and making responses."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from petard.parsing.refusals import Refused
from petard.parsing.words import match, unknown
from petard.web.templating import html

T = TypeVar("T")


class NotFound(Refused):
    """There is no such table, action or tile."""


async def body_of(request: Request) -> dict[str, Any]:
    """A JSON object. An empty body is an empty one."""
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise Refused(f"the body must be a JSON object ({error}).") from None


def json_response(value: object, status: int = 200) -> Response:
    return Response(encoded(value), status, media_type="application/json")


def trouble(request: Request, status: int, message: str, **more: object) -> Response:
    """A page for someone who followed a link, and JSON for a program."""
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(html("trouble", message=message, status=status), status)
    # Unlike msgspec, this can escape a lone surrogate in text that the message repeats.
    body = json.dumps({"error": message, **msgspec.to_builtins(more)})
    return Response(body, status, media_type="application/json")


def named(word: str, known: Mapping[str, T], what: str) -> T:
    name = match(word, known)
    if name is None:
        raise NotFound(unknown(word, known, what).message)
    return known[name]


def tile_response(image: bytes) -> Response:
    kept = {"Cache-Control": "private, max-age=604800, immutable"}
    return Response(image, headers=kept, media_type="image/webp")


def encoded(value: object) -> bytes:
    """JSON, in which what a macro gave is plain text."""
    return msgspec.json.encode(value, enc_hook=str)
