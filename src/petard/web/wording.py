"""The engine's messages name command-line options. Here they name a key or a form's field."""

import re
from functools import cache

from petard.formats.options import MapOptions
from petard.odds import QUESTIONS
from petard.parsing.values import fields
from petard.parsing.words import spoken
from petard.scene.actions import ACTIONS

_LABELS = {
    "hp": "Hit points",
    "max_hp": "Full hit points",
    "at": "Position",
    "inside": "Goes off in",
    "origin": "From position",
    "crit": "Critical",
    "strength": "STR",
    "digger_str": "Diggers’ STR",
    **{stat: stat.upper() for stat in ("dex", "str", "con", "wgt")},
}

_ADVICE = {
    # As the command line has it: (for the API, for a page)
    " Make one with: petard new FILE --from SCENE": ("", ""),
    " (export a .png with --gm to see them)": ("", " (click one to see or change it)"),
    "give it with --picture": ('send it as "picture"', "drop it together with the map's file"),
    "Give that with --picture": ('Send that as "picture"', "Drop the two files together"),
    "--tokens brings": ('"tokens" brings', "“Tokens”, under Options for a map, brings"),
    "--height picks": ('"height" picks', "“Height”, under Options for a map, picks"),
    "--from and --to": ('"corner" and "to"', "“Corner” and “To”"),
    "or set kind=solid": ('or set its "kind" to "solid"', "or click it and choose Solid"),
    "add new_body=true": ('add "new_body": true', "add new_body=true under Any other key"),
    "Set rules collapse.enabled=true": (
        'Set "collapse.enabled" to true for "rules"',
        "Turn it on under Settings and tables",
    ),
    "use odds attack": ("use preview", "aim it"),
    "use attack --damage": ('use attack with "damage"', "improvise an attack"),
    "give --at X,Y": ('give "at"', "click the map"),
    "attack --preview lists": ("A preview lists", "Aiming an attack lists"),
    "give --no-fog. --gm shows": (
        "add ?fog=false. ?gm=true shows",
        "export it with every room lit. The GM’s picture shows",
    ),
}
_MARK_SOLID = re.compile(r"set FILE \S+ kind=solid")
# Quoted text is the user's own, and stays as it is.
_OPTION = re.compile(r'"[^"]*"|(?<![\w-])--([a-z][a-z-]*)(?=( ["\d])?)')


def label(key: str) -> str:
    return _LABELS.get(key) or spoken(key)


def for_programs(text: str) -> str:
    """
    >>> for_programs("give --from or --by, not both.")
    'give "origin" or "by", not both.'
    """
    return _reworded(text, on_a_page=False)


def for_people(text: str) -> str:
    """
    >>> for_people('there is no zone "a --in". Leave out --in.')
    'there is no zone "a --in". Leave out “Goes off in”.'
    """
    return _reworded(text, on_a_page=True)


def _reworded(text: str, on_a_page: bool) -> str:
    def named(found: re.Match[str]) -> str:
        key = _keys().get(found[1])
        if key is None:
            return found[0]
        return (f"“{label(key)}”" if on_a_page else f'"{key}"') + (":" if found[2] else "")

    for advice, instead in _ADVICE.items():
        text = text.replace(advice, instead[on_a_page])
    return _OPTION.sub(named, _MARK_SOLID.sub("mark it Solid", text))


@cache
def _keys() -> dict[str, str]:
    """The key that each option stands for."""
    kinds = [*ACTIONS.values(), *QUESTIONS.values(), MapOptions]
    keys = {
        str(field.hints.get("flag", key)).replace("_", "-"): key
        for kind in reversed(kinds)
        for key, field in fields(kind).items()
    }
    return keys | {key: key for key in ("exact", "trials", "wait", "gm")} | {"no-fog": "fog"}
