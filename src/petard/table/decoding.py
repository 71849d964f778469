"""Turning pages of JSON into a scene's values, at once or as they are needed."""

import threading
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from functools import cache
from itertools import repeat
from typing import Any, get_args

import msgspec

from petard.parsing.refusals import Refused
from petard.parsing.values import fields
from petard.scene.freezing import FrozenDict, frozen
from petard.scene.garbage import collector_paused
from petard.scene.scene import Scene
from petard.table.rows import DAMAGED, Page

FIELDS = fields(Scene)
BY_NAME = {name for name, field in FIELDS.items() if get_args(field.type)[:1] == (str,)}
"""The fields with a row for each thing. Any other field is one row, whose name is empty."""
_NO_DICTS = {"structures", "zones", "lines", "outlines"}
"""The fields that grow with the map. Their values hold no dicts, so they need no freezing."""


@cache
def decoder(field: str) -> msgspec.json.Decoder[list[Any]]:
    """Return the decoder of a JSON array of a field's rows."""
    kind = FIELDS[field].type
    row: Any = get_args(kind)[1] if field in BY_NAME else kind
    return msgspec.json.Decoder(list[row])


def values_in(page: Page) -> Iterator[Any]:
    """Return the frozen value of each of a page's rows."""
    choices = decoder(page.field).decode(page.choices)
    if page.field not in _NO_DICTS:
        choices = list(map(frozen, choices))
    return map(choices.__getitem__, page.decoded_picks())


class LazyRows(Mapping[str, Any]):
    """A read-only mapping of a field's rows. It decodes a page when a value in it is first read.

    It compares, hashes, prints and pickles as the equal `FrozenDict` does.
    """

    def __init__(self, pages: list[Page], names: Mapping[bytes, list[str]]) -> None:
        """`names` has the decoded form of each page's names."""
        self._waiting = {page.number: (page, names[page.names]) for page in pages}
        self._lock = threading.Lock()
        self._rows: dict[str, Any] = {}
        """Each row's value, or until that is decoded, its page."""
        for page, own in self._waiting.values():
            self._rows.update(zip(own, repeat(page)))

    def __getitem__(self, name: str) -> Any:
        if type(value := self._rows[name]) is not Page:
            return value
        self._decode(value.number)
        return self._rows[name]

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, name: str, default: Any = None) -> Any:
        value = self._rows.get(name, default)
        return self[name] if type(value) is Page else value

    def copy(self) -> dict[str, Any]:
        return self._all().copy()

    def keys(self) -> KeysView[str]:
        return self._rows.keys()

    def values(self) -> ValuesView[Any]:
        return self._all().values()

    def items(self) -> ItemsView[str, Any]:
        return self._all().items()

    def __eq__(self, other: object) -> bool:
        return self is other or self._all() == other

    def __hash__(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return repr(self._all())

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (self._all(),)

    def _all(self) -> dict[str, Any]:
        if self._waiting:
            with collector_paused():
                for number in list(self._waiting):
                    self._decode(number)
        return self._rows

    def _decode(self, number: int) -> None:
        with self._lock:  # Actions tell what has changed by identity, so decode a page only once.
            if number in self._waiting:
                page, names = self._waiting[number]
                try:
                    self._rows.update(zip(names, values_in(page), strict=True))
                except msgspec.DecodeError as error:
                    raise Refused(DAMAGED) from error
                del self._waiting[number]
