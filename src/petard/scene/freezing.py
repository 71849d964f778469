"""Making the dicts inside a scene as unchangeable as the structs around them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, repeat
from operator import is_not
from typing import Any, NoReturn, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

T = TypeVar("T")

_ABSENT = object()


class FrozenDict(dict[Any, Any]):
    """A dict that cannot be changed. It prints, compares and encodes as any other does."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a scene cannot be changed in place. Use an action, such as Set.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return len(self)  # Equal dicts are equally long, and this costs nothing on a big map.

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: T, earlier: T | None = None) -> T:
    """Return an equal value in which every dict, at any depth, is a `FrozenDict`.

    To save time, items that it shares with a frozen dict of an `earlier` value are skipped.
    """
    result: T = _frozen(value, earlier)
    return result


def _frozen(value: Any, earlier: Any = None) -> Any:
    if type(value) is dict:
        result = FrozenDict(value)
        known = isinstance(earlier, Mapping) and _is_frozen(earlier)
        keys = list(replaced_keys(earlier, value) if known else value)
        if not _is_frozen(tuple(map(value.__getitem__, keys))):
            dict.update(result, {key: _frozen(value[key]) for key in keys})
        return result
    if not isinstance(value, (Struct, tuple)) or _is_frozen(value):
        return value
    if isinstance(value, tuple):
        return tuple(map(_frozen, value))
    parts = {
        name: _frozen(part, getattr(earlier, name, None))
        for name, part in asdict(value).items()
        if isinstance(part, (dict, Struct, tuple))
    }
    return replace(value, **parts)


def replaced_keys(was: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    """Return the keys of `now` that are new, or whose value is not the same object as it was."""
    if list(was) == list(now):  # The values line up, and need no looking up.
        old: Iterable[Any] = was.values()
    else:
        plain = was if isinstance(was, dict) else dict(was.items())  # A dict's `get` is faster.
        old = map(plain.get, now, repeat(_ABSENT))
    return compress(now, map(is_not, old, now.values()))


def _is_frozen(value: object) -> bool:
    """Return whether a value holds no plain dict, which is so if it can be hashed."""
    try:
        hash(value)
    except TypeError:
        return False
    return True
