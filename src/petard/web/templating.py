"""Renders the Jinja templates. Every value is escaped, so that users' names stay text."""

from functools import cache
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader
from starlette.responses import HTMLResponse, Response

from petard.dice import parse
from petard.dice.expression import pools
from petard.odds.report.numerals import percent
from petard.parsing.words import counted, spoken
from petard.rules import collapse
from petard.scene import visibility
from petard.scene.duration import spoken_time
from petard.scene.storeys import storey_name
from petard.views.bearing import bearers
from petard.web.wording import PAGE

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
    "dice_count": lambda dice: sum(pool.count for pool in pools(parse(dice))),
    "storey_name": storey_name,
    "percent": percent,
    "worded": lambda line: line.worded(PAGE).text,
    "json": lambda value: msgspec.json.encode(value).decode(),
    "sentence": lambda text: text[:1].upper() + text[1:],
}
_TEMPLATES.globals |= {
    "MOST_POINTS": collapse.MOST_POINTS,
    "bearers": bearers,
    "is_secret": visibility.is_secret,
    "known_as": visibility.known_as,
}


@cache
def macros(name: str) -> Any:
    """Return a template as a module, whose attributes are its macros."""
    return _TEMPLATES.get_template(f"{name}.html").module


def html(template: str, /, **values: object) -> str:
    """Return a template rendered with some values."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def page(template: str, /, **values: object) -> Response:
    """Return a response that holds a rendered template."""
    return HTMLResponse(html(template, **values))
