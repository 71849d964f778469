"""Templates. Everything that goes into one is escaped, so names stay text."""

from functools import cache
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from petard.odds.answers import percent
from petard.parsing.words import counted, spoken
from petard.rules import collapse, ruin
from petard.scene.duration import spoken_time
from petard.web.wording import for_people, for_programs

_TEMPLATES = Environment(
    loader=PackageLoader("petard.web"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "spoken": spoken,
    "spoken_time": spoken_time,
    "counted": counted,
    "percent": percent,
    "for_people": for_people,
    "json": lambda value: msgspec.json.encode(value).decode(),
    "sentence": lambda text: text[:1].upper() + text[1:],
}
_TEMPLATES.globals |= {
    "RAZED": ruin.RAZED,
    "stage_of": ruin.stage,
    "MOST_POINTS": collapse.MOST_POINTS,
}


def encoded(value: object) -> bytes:
    """JSON, in which what a macro gave is plain text."""
    return msgspec.json.encode(value, enc_hook=str)


@cache
def macros(name: str) -> Any:
    return _TEMPLATES.get_template(f"{name}.html").module


def html(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def page(template: str, /, **values: object) -> Response:
    return HTMLResponse(html(template, **values))


def worded(request: Request, message: str) -> str:
    """A message in the caller's terms. Only programs send their token in a header."""
    return (for_programs if "authorization" in request.headers else for_people)(message)


def trouble(request: Request, status: int, message: str, **more: object) -> Response:
    """A page for someone who followed a link, and JSON for a program."""
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(html("trouble", message=message, status=status), status)
    body = {"error": message.encode(errors="replace").decode(), **more}
    return JSONResponse(msgspec.to_builtins(body), status)
