"""How the API and the pages name the fields and actions that a message refers to."""

import inspect
import json

from msgspec import Struct
from starlette.requests import Request

from petard.narration.labels import label
from petard.parsing.messages import Key, Use, Wording
from petard.parsing.words import spoken

# Where to find the keys that have no input in the form that shows the message.
_ELSEWHERE = {
    "picture": "the map's file, by dropping the two together",
    "tokens": "“Tokens”, under Options for a map,",
    "height": "“Height”, under Options for a map,",
    "values.new_body": "new_body=true under Any other key",
}
_BUTTONS = {"set": "Overrule"}


def help_of(kind: type[Struct]) -> list[str]:
    """Return the paragraphs of a command's help, without any sentence that names an option."""
    text = inspect.cleandoc(kind.__doc__ or "").partition("Example:")[0]
    paragraphs = (" ".join(each.split()).split(". ") for each in text.split("\n\n"))
    kept = (". ".join(one for one in each if "--" not in one) for each in paragraphs)
    return list(filter(None, kept))


class ApiWording(Wording):
    """Names fields and actions by their JSON keys."""

    advice = {
        "new-table": "",
        "enable-collapse": 'Set "collapse.enabled" to true for "rules"',
        "set-picture": "the table's /picture route",
        "show-picture": 'post "show": true to /picture',
        "attack-odds": 'use "preview"',
        "lift-fog": "add ?fog=false. ?gm=true shows",
    }

    def key(self, key: Key) -> str:
        if key.value is None:
            return f'"{key.name}"'
        name, _, inner = key.name.partition(".")
        return f'"{name}": {json.dumps({inner: key.value} if inner else key.value)}'

    def use(self, use: Use) -> str:
        return f'"{use.action}"' + (f" with {self.key(use.key)}" if use.key else "")


class PageWording(Wording):
    """Names fields and actions by their labels and buttons."""

    advice = {
        "new-table": "",
        "see-zones": " (click one to see or change it)",
        "set-kind": "click it and choose Indoor, Outdoor or Solid",
        "enable-collapse": "Turn it on under Settings and tables",
        "set-picture": "“Picture and grid”, in the menu",
        "show-picture": "show it from “Picture and grid”",
        "preview": "Aiming an attack",
        "attack-odds": "aim it",
        "lift-fog": "export it with every room lit. The GM’s picture shows",
    }

    def field(self, name: str) -> str:
        return label(name)

    def key(self, key: Key) -> str:
        if key.name in _ELSEWHERE:
            return _ELSEWHERE[key.name]
        name = f"“{label(key.name.rpartition('.')[2])}”"
        if key.value is False:
            return f"{name} off"
        # A checkbox is ticked, and has no value to type.
        return name if key.value is None or key.value is True else f"{name}: {key.value}"

    def use(self, use: Use) -> str:
        button = f"“{_BUTTONS.get(use.action) or spoken(use.action)}”"
        return f"{button} with {self.key(use.key)}" if use.key else button


API, PAGE = ApiWording(), PageWording()


def wording_for(request: Request) -> Wording:
    """Return the caller's wording. Only programs send their token in a header."""
    return API if "authorization" in request.headers else PAGE
