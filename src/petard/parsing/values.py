"""Typed values from what people write, and back. Scene files, commands and forms all use it.

msgspec checks data that a program wrote. This reader is for data that a person wrote: it
matches keys in any spelling, takes "5" for 5, and says how to fix what it refuses.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sized
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, overload

from msgspec import NODEFAULT, Meta, Struct, structs

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.words import find, fold, match, quoted, tidy

T = TypeVar("T")

LARGEST = 1_000_000
LONGEST_LIST = 100_000

Amount = Annotated[int, Meta(ge=0, le=LARGEST)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST)]
Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Round = Annotated[int, Meta(ge=0, le=10**12)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
LONGEST_TEXT = 2000
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]

_YES_NO = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
_PAIR_GAP = re.compile(r"\s*,\s*|\s+to\s+|(?<=\d)\s*[-–—]\s*(?=\d)|\s+")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,'’\s]\d{3})+")
"""A number with its thousands set apart. `float` would take "2.000" for 2."""
_ITEM = re.compile(r'(?:"[^"]*"|\[[^][]*]|{[^{}]*}|[^,])++')
"""The text up to the next comma that is not in quotes or brackets."""
_IN_QUOTES = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)')\s*""")


def about(description: str, **hints: Any) -> Meta:
    """Return an annotation that describes a field, for help texts, forms and the API."""
    return Meta(description=description, extra=hints or None)


def checked(check: Callable[[str], str]) -> Meta:
    """Return an annotation that passes a text field through `check`, to tidy or refuse it."""
    return Meta(extra={"check": check})


class Field(Struct, frozen=True):
    """One field of a struct, with its annotations gathered."""

    name: str
    type: Any
    default: Any
    description: str
    hints: Mapping[str, Any]

    @property
    def required(self) -> bool:
        """Return whether the field has no default."""
        return self.default is NODEFAULT


@cache
def fields(kind: type[Struct]) -> dict[str, Field]:
    """Return a struct's fields by name."""
    found = {}
    for field in structs.fields(kind):
        notes = get_args(field.type)[1:] if get_origin(field.type) is Annotated else ()
        factory = field.default_factory
        found[field.name] = Field(
            field.name,
            field.type,
            field.default if factory is NODEFAULT else factory(),
            next((note.description for note in reversed(notes) if note.description), ""),
            {key: hint for note in notes for key, hint in (note.extra or {}).items()},
        )
    return found


def bare(kind: Any) -> Any:
    """Return a type without its annotations and its `| None`."""
    if get_origin(kind) is Annotated or NoneType in get_args(kind):
        return bare(get_args(kind)[0])
    return kind


@overload
def read(kind: type[T], raw: object, over: T | None = None) -> T: ...
@overload
def read(kind: object, raw: object, over: object = None) -> Any: ...
def read(kind: object, raw: object, over: object = None) -> Any:
    """Return `raw` as a `kind`, or refuse it. Keys that are left out keep their value in `over`.

    >>> read(tuple[int, int], "16-28"), read(Literal["soft wood"], "Soft-Wood")
    ((16, 28), 'soft wood')
    """
    return _read(kind, raw, over)


def written(value: Any, over: Any = None) -> Any:
    """Return the plain data that `read` turns back into `value`, omitting what `over` has."""
    if isinstance(value, Struct):
        if hasattr(value, "parse"):
            return str(value)
        usual = structs.asdict(over) if over else _defaults(type(value))
        return _changes(structs.asdict(value), usual)
    if isinstance(value, dict):
        return _changes(value, over or {})
    if isinstance(value, tuple):
        return [written(item) for item in value]
    return "none" if value is None else value


def table_of(raw: object) -> Mapping[str, Any]:
    """Return `raw` as a mapping. It may be typed as "might=4, nerve=3", with or without braces."""
    if isinstance(raw, Struct):
        return structs.asdict(raw)
    if isinstance(raw, Mapping):
        return raw
    if isinstance(raw, str):
        text = raw.strip()
        text = text[1:-1] if text.startswith("{") and text.endswith("}") else text
        pairs = [part.split("=", 1) for part in _ITEM.findall(text) if part.strip()]
        if all(len(pair) == 2 for pair in pairs):
            return {unquoted(key.strip()): unquoted(value) for key, value in pairs}
    raise Refused(f"expected keys with values, such as key = value, not {quoted(raw)}.")


def unquoted(text: str) -> str:
    """Return a typed value without the quotes that a scene file would put around it.

    >>> unquoted('"dex 15"'), unquoted('Bran "the Axe"')
    ('dex 15', 'Bran "the Axe"')
    """
    found = _IN_QUOTES.fullmatch(text)
    return found[1] or found[2] or "" if found else text


def keyed(raw: object, known: Collection[str]) -> dict[str, Any]:
    """Return `raw` as a dict, with each key spelled as in `known`. Any other key is refused."""
    found: dict[str, Any] = {}
    for key, value in table_of(raw).items():
        name = find(str(key), known, "key")
        if name in found:
            raise Refused(f"{name} is given twice. Keep one.")
        found[name] = value
    return found


def nested(values: dict[str, Any]) -> dict[str, Any]:
    """Return the values with each dotted key expanded into nested dicts.

    >>> nested({"stress.nerve": 2, "stress.wit": 1})
    {'stress': {'nerve': 2, 'wit': 1}}
    """
    table: dict[str, Any] = {}
    # Whole tables come first, so that a dotted key adds to one and neither is lost.
    for key in sorted(values, key=lambda key: key.count(".")):
        *path, last = key.split(".", 5)
        inner = table
        for part in path:
            with at(Key(part)):
                inner[part] = dict(table_of(inner.get(part, {})))
            inner = inner[part]
        inner[last] = values[key]
    return table


@cache
def _defaults(kind: type[Struct]) -> dict[str, Any]:
    return {name: field.default for name, field in fields(kind).items() if not field.required}


def _changes(values: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: written(value, usual.get(key))
        for key, value in values.items()
        if key not in usual or usual[key] != value
    }


def _read(kind: Any, raw: Any, over: Any) -> Any:
    if kind is Any:
        return raw
    if isinstance(kind, type):
        return _SCALARS[kind](raw) if kind in _SCALARS else _struct(kind, raw, over)
    origin = get_origin(kind)
    if origin is Annotated:
        return _limited(_read(kind.__origin__, raw, over), kind.__metadata__)
    parts = kind.__args__
    if origin in (Union, UnionType):
        # "none" clears a key, unless it is one of the key's own choices.
        blanks = ("",) if "none" in get_args(parts[0]) else ("", "none")
        blank = raw is None or (isinstance(raw, str) and fold(raw) in blanks)
        # A flag may have named choices too, as `bool | Literal["siege", "tower"]` does.
        named = parts[0] is bool and parts[1] is not NoneType and fold(str(raw)) not in _YES_NO
        return None if blank else _read(parts[named], raw, over)
    if origin is Literal:
        choices = {str(choice): choice for choice in parts}
        # Only dice are chosen by number, and people write those as "d6".
        word = _text(raw).lower().removeprefix("d") if isinstance(parts[0], int) else _text(raw)
        return choices[find(word, choices, "choice")]
    if origin is tuple:
        return _tuple(parts, raw)
    if origin is dict:
        return _dict(parts, raw, over or {})
    raise TypeError(f"{kind} cannot be read")


def _limited(value: Any, notes: tuple[Meta, ...]) -> Any:
    for note in notes if value is not None else ():
        if note.ge is not None and note.le is not None and not note.ge <= value <= note.le:
            raise Refused(f"{quoted(value)} is out of range. Use {note.ge:,} to {note.le:,}.")
        if note.min_length and len(value) < note.min_length:
            too_few = f"needs at least {note.min_length} items." if value else "cannot be empty."
            raise Refused(too_few)
        if note.max_length and len(value) > note.max_length:
            raise _too_long(value, note.max_length)
        if note.extra and "check" in note.extra:
            value = note.extra["check"](value)
    return value


def _too_long(value: Sized, limit: int) -> Refused:
    unit = "characters" if isinstance(value, str) else "items"
    return Refused(f"has {len(value):,} {unit}, and the limit is {limit:,}.")


def _tuple(parts: tuple[Any, ...], raw: Any) -> tuple[Any, ...]:
    any_length = parts[-1] is ...
    if isinstance(raw, str):
        text = raw.strip().strip("[]").strip()
        pieces = _ITEM.findall(text) if any_length else _PAIR_GAP.split(text)
        raw = [unquoted(piece) for piece in pieces if piece.strip()] if fold(text) != "none" else []
    items = raw if isinstance(raw, list | tuple) else [raw]
    if any_length and (separator := getattr(parts[0], "separator", None)):
        items = [piece for item in items for piece in _pieces(item, separator)]
    if len(items) > LONGEST_LIST:
        raise _too_long(items, LONGEST_LIST)
    if any_length:
        return tuple(_read(parts[0], item, None) for item in items)
    if len(items) != len(parts):
        raise Refused(f"needs {len(parts)} values, such as [16, 28], and has {len(items)}.")
    return tuple(_read(part, item, None) for part, item in zip(parts, items, strict=True))


def _pieces(item: Any, separator: str) -> list[Any]:
    """Return the values that one item of a list holds, without any quotes around them."""
    if not isinstance(item, str):
        return [item]
    pieces = (piece.strip(" \"'") for piece in item.replace(",", separator).split(separator))
    return [piece for piece in pieces if piece] or [item]


def _dict(parts: tuple[Any, ...], raw: Any, over: Mapping[Any, Any]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    if len(table := table_of(raw)) > LONGEST_LIST:
        raise _too_long(table, LONGEST_LIST)
    for spelling, value in table.items():
        key = _read(parts[0], spelling, None)
        key = match(key, over) or key
        with at(Key(str(key))):
            if key in found:
                raise Refused("is given twice. Keep one.")
            found[key] = _read(parts[1], value, over.get(key))
    return {**over, **found}


def _struct(kind: Any, raw: Any, over: Any) -> Any:
    if hasattr(kind, "parse") and not isinstance(raw, Mapping | Struct):
        return kind.parse(_read(Text, raw, None))
    known = fields(kind)
    values = dict(_defaults(kind)) if over is None else structs.asdict(over)
    if type(raw) is kind:
        # Most of an action's fields keep their defaults, which need no reading.
        given = {k: v for k, v in structs.asdict(raw).items() if v is not values.get(k, NODEFAULT)}
    else:
        given = keyed(raw, known)
    for name, value in given.items():
        with at(Key(name)):
            values[name] = _read(known[name].type, value, values.get(name))
    if len(values) < len(known):
        missing = next(name for name in known if name not in values)
        raise Refused(f"{missing} is missing. Add it.")
    return kind(**values)


def _text(raw: Any) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int):
        raise Refused(f"expected text in quotes, not {quoted(raw)}.")
    # A lone surrogate is what a terminal in the wrong encoding sends, and it cannot be saved.
    return tidy(str(raw).encode(errors="replace").decode())


def _number(raw: Any) -> float:
    try:
        number = float(raw.replace("−", "-") if isinstance(raw, str) else raw)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(raw, bool) or not math.isfinite(number):
        raise Refused(f"expected a number, not {quoted(raw)}.")
    return number


def _whole(raw: Any) -> int:
    if type(raw) is int and raw.bit_length() < 1000:
        return raw
    if isinstance(raw, str) and _GROUPED.fullmatch(raw.strip()):
        raise Refused(f"write {quoted(raw)} with digits alone, and nothing between the thousands.")
    number = _number(raw)
    if not number.is_integer():
        raise Refused(f"expected a whole number, not {quoted(raw)}.")
    return int(number)


def _flag(raw: Any) -> bool:
    answer = _YES_NO.get(fold(str(raw)))
    if answer is None:
        raise Refused(f"expected true or false, not {quoted(raw)}.")
    return answer


_SCALARS: dict[type, Callable[[Any], Any]] = {str: _text, float: _number, int: _whole, bool: _flag}
