"""Making the dicts inside a scene as unchangeable as the structs around them."""

from functools import cache
from typing import Any, NoReturn, TypeVar, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.values import bare, fields

T = TypeVar("T")


class FrozenDict(dict[Any, Any]):
    """A dict that cannot be changed. It prints, compares and encodes as any other does."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a scene cannot be changed in place. Use an action, such as Set.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: T, earlier: T | None = None) -> T:
    """Return an equal struct in which every dict, at any depth, is a `FrozenDict`.

    To save time, what it shares with a frozen dict of an `earlier` value is not looked into.
    """
    result: T = _frozen(value, earlier, deep=True)
    return result


def _frozen(value: Any, earlier: Any, deep: bool) -> Any:
    if isinstance(value, Struct):
        parts = {
            name: part
            for name, inside in _fields_with_dicts(type(value)).items()
            for was in [getattr(value, name)]
            if (part := _frozen(was, getattr(earlier, name, None), inside)) is not was
        }
        return replace(value, **parts) if parts else value
    if type(value) is not dict:
        return tuple(map(frozen, value)) if isinstance(value, tuple) else value
    if deep:
        known = earlier if isinstance(earlier, FrozenDict) else {}
        value = value | {k: frozen(each) for k, each in value.items() if each is not known.get(k)}
    return FrozenDict(value)


@cache
def _fields_with_dicts(kind: type[Struct]) -> dict[str, bool]:
    """Return the fields that can hold a dict, each with whether that can hold further ones."""
    return {
        name: any(map(_holds_dicts, get_args(bare(field.type))))
        for name, field in fields(kind).items()
        if _holds_dicts(field.type)
    }


def _holds_dicts(kind: Any) -> bool:
    if isinstance(kind, type) and issubclass(kind, Struct):
        return bool(_fields_with_dicts(kind))
    return get_origin(kind) is dict or any(map(_holds_dicts, get_args(kind)))
