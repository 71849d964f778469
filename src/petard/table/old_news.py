"""Format 1 kept the players' log as finished lines. This finds the subject of each line."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from petard.narration.lines import the
from petard.parsing.words import spoken
from petard.table.old_tables import Json, OldEntry, OldTable

_TOPICS = {"structures": "structure", "zones": "zone", "creatures": "creature"}
_ABOUT_A_NAME = re.compile(
    r"(.*)(: [^:]*| comes (into view|down)| opens| closes| has stopped burning| is (shaking"
    r"|still again|on fire|whole again|battered|breached|compromised|razed))\."
)


class _Rows:
    """The rows of a format 1 scene at one moment of its history."""

    def __init__(self, table: OldTable) -> None:
        self._texts = {key: row.after for key, row in table.state.items()}

    def move(self, entry: OldEntry, forward: bool) -> None:
        """Apply an entry's changes, or undo them."""
        for change in entry.changes:
            self._texts[change.field, change.name] = change.after if forward else change.before

    def get(self, field: str, name: str) -> Any:
        """Return a row's value, or None if there is no such row."""
        text = self._texts.get((field, name))
        return text and _decoded(text)

    def label(self, field: str, name: str, mapped: bool) -> str | None:
        """Return what the players called a thing, by the rules of the release that saved it."""
        thing = self.get(field, name)
        if thing is None or thing.get("hidden") or not thing.get("revealed", True):
            return None
        on_map = field == "structures" and self.get("lines", name)
        zones = thing.get("zones") or ([thing["zone"]] if "zone" in thing else [])
        in_sight = any((self.get("zones", zone) or {}).get("revealed", True) for zone in zones)
        if not zones:
            in_sight = not (mapped and (on_map or field == "creatures"))
        if not (in_sight or thing.get("side") == "party"):
            return None
        if on_map:
            return "a wall" if thing.get("secret") else f"a {thing.get('kind', 'wall')}"
        return None if thing.get("secret") else name


@lru_cache(1000)
def _decoded(text: str) -> Any:
    return msgspec.json.decode(text)


def name_the_subjects(table: OldTable) -> None:
    """Turn each entry's news into sightings, and note what it renamed or removed."""
    rows = _Rows(table)
    mapped = any(field == "outlines" for field, _ in table.state)
    for entry in reversed(table.entries):
        if entry.status == "done":
            rows.move(entry, forward=False)
    for entry in table.entries:
        if entry.status in ("done", "undone"):
            entry.news = _news(table, entry, rows, mapped)
        else:
            entry.news = None  # It can never be shown again.


def _news(table: OldTable, entry: OldEntry, rows: _Rows, mapped: bool) -> Json | None:
    things = [change for change in entry.changes if change.field in _TOPICS]
    removed = {c.name: rows.label(c.field, c.name, mapped) for c in things if c.after is None}
    rows.move(entry, forward=True)
    if not (entry.news or removed):
        return None
    events = table.told(entry.number).get("events", [])
    renamed = {
        event["name"]: event["to"]
        for event in events
        if event["event"] == "renamed" and event["name"] in removed
    }
    subjects: dict[str, list[tuple[str, str]]] = {}
    for change in things:
        label = rows.label(change.field, change.name, mapped)
        if label and change.name not in renamed.values():
            subjects.setdefault(spoken(label), []).append((change.field, change.name))
    debris = {
        f"Debris falls in {the(event['name'])}.": event["name"]
        for event in events
        if event["event"] == "zone fell"
    }

    def sightings(line: str) -> Iterator[list[str]]:
        if line in debris:
            yield ["debris", debris[line], "Debris falls in {}."]
        elif found := _ABOUT_A_NAME.fullmatch(line):
            # "A wall" may be any that changed. A secret door that passed for one comes last.
            named = subjects.get(found[1], [])
            plain = [each for each in named if not rows.get(*each).get("secret")]
            for field, name in plain or named:
                yield [_TOPICS[field], name, f"{{}}{found[2]}."]

    lines = entry.news["lines"] if entry.news else []
    return {
        "round": rows.get("round", ""),
        "sightings": [each for line in lines for each in sightings(line)],
        "renamed": renamed,
        "removed": {name: label for name, label in removed.items() if name not in renamed},
    }
