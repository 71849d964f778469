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


def frozen(value: T) -> T:
    """Return an equal struct in which every dict, at any depth, is a `FrozenDict`."""
    result: T = _frozen(value, True)
    return result


def _frozen(value: Any, deep: bool) -> Any:
    if isinstance(value, Struct):
        parts = {
            name: part
            for name, inside in _fields_with_dicts(type(value)).items()
            for was in [getattr(value, name)]
            if (part := _frozen(was, inside)) is not was
        }
        return replace(value, **parts) if parts else value
    if type(value) is dict:
        return FrozenDict({key: frozen(each) for key, each in value.items()} if deep else value)
    return tuple(map(frozen, value)) if isinstance(value, tuple) else value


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
