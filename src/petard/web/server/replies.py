"""Reads requests and makes responses."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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


class ForPlayer(Refused):
    """A refusal that a player may read. Any other could name a secret, and is kept from them."""


@contextmanager
def for_player() -> Iterator[None]:
    """Let a player read any refusal raised inside, which must depend only on their own input."""
    try:
        yield
    except Refused as refusal:
        raise ForPlayer(refusal.message, path=refusal.path) from None


async def body_of(request: Request) -> dict[str, Any]:
    """Return the request's JSON object. An empty body counts as an empty object."""
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise Refused(f"the body must be a JSON object ({error}).") from None


def json_response(value: object, status: int = 200) -> Response:
    """Return a response that holds a value as JSON."""
    return Response(encoded(value), status, media_type="application/json")


def error_response(request: Request, status: int, message: str, **details: object) -> Response:
    """Return an error as a page for someone who followed a link, or as JSON for a program."""
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(html("trouble", message=message, status=status), status)
    # Unlike msgspec, this can escape a lone surrogate in text that the message repeats.
    body = json.dumps({"error": message, **msgspec.to_builtins(details)})
    return Response(body, status, media_type="application/json")


def find_or_404(word: str, known: Mapping[str, T], what: str) -> T:
    """Return the value whose name `word` spells, or raise `NotFound`."""
    name = match(word, known)
    if name is None:
        raise NotFound(unknown(word, known, what).message)
    return known[name]


def tile_response(image: bytes) -> Response:
    """Return a tile that the browser may cache, since its name changes when its contents do."""
    headers = {"Cache-Control": "private, max-age=604800, immutable"}
    return Response(image, headers=headers, media_type="image/webp")


def encoded(value: object) -> bytes:
    """Return the value as JSON, with any rendered HTML as plain strings."""
    return msgspec.json.encode(value, enc_hook=str)
