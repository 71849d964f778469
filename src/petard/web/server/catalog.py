"""The tables that a server offers: the file it was started on, and those in the user's folder."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import quote

import platformdirs
from msgspec import Struct

from petard import demo
from petard.narration import Line
from petard.parsing.refusals import Refused, at, file_errors
from petard.parsing.words import quoted
from petard.table import Entry, Table
from petard.table.sources import Source
from petard.table.storage import copying
from petard.table.thumbnail import thumbnail
from petard.web.screens.gm_screen import GmScreen
from petard.web.screens.players_screen import PlayersScreen
from petard.web.screens.tiles import Tiles
from petard.web.screens.updates import Screen
from petard.web.server.feed import Feed
from petard.web.server.phones import Phones
from petard.web.server.priority import Priority
from petard.web.server.replies import NotFound
from petard.web.wording import PAGE

IDLE_SECONDS = 300
"""A table is closed once no page has watched it and no request has used it for this long."""

_WINDOWS_DEVICES = {"con", "prn", "aux", "nul"} | {
    port + digit for port in ("com", "lpt") for digit in "0123456789¹²³"
}
"""Windows allows no file to have one of these names, whatever its extension."""

_THUMBNAIL_LOCK = threading.Lock()
"""Thumbnails are drawn one at a time, because a large picture takes much memory to decode."""


def data_folder() -> Path:
    """Return the folder that holds the user's tables and links."""
    home = os.environ.get("PETARD_HOME")
    return Path(home).resolve() if home else platformdirs.user_data_path("petard").resolve()


_FIRST_STEPS = {
    "tower": [
        Line("Ilse is in the toll hall, Osk is on the bridge, and Wren has waded up the river."),
        Line(
            "To begin, go down to the cellar, pick the fire arrow, and aim it at the keg by the "
            "water gate. Then let some rounds pass. Click any room to see what holds it up.",
            "secret",
        ),
    ]
}


class Listing(Struct, frozen=True):
    """One table in the list of tables. `trouble` says why it cannot be opened, if it cannot."""

    id: str
    title: str
    played: datetime
    round: int = 0
    map: bool = False
    party: tuple[str, ...] = ()
    trouble: str | None = None
    game: str | None = None


class OpenTable:
    """A table that is open, with its live screens."""

    def __init__(self, id: str, table: Table, priority: Priority, switches: Path) -> None:
        self.id, self.table = id, table
        self.used = time.monotonic()
        self._log_end, self._lock = table.log_end(), threading.Lock()
        self.url = f"/tables/{quote(id, safe='')}/"
        # This is the id in the players' link. A later table at the same path gets a different one.
        made = self.table.log(last=1, before=2)[0]
        self.link_id = _digest(f"{table.path.as_uri()} {made.time} {made.summary}", 12)
        self.tiles = Tiles(self.table.file)
        self.phones = phones = Phones(self.table, self.link_id, switches)
        gm, players = GmScreen(self.table, self.link_id), PlayersScreen(self.table)
        self.players_screen = players
        self.gm = Feed(self._if_same_table(lambda: {**gm.draw(), **phones.gm_layers()}), priority)
        self.players = Feed(
            self._if_same_table(lambda: {**players.draw(), **phones.own_layers()}), priority
        )

    @property
    def is_same_table(self) -> bool:
        """Whether the file still has every log entry that the screens have shown."""
        with self._lock:
            try:
                self._log_end = self._log_end and self.table.log_end(self._log_end)
            except Refused:
                self._log_end = None
            return self._log_end is not None

    def close(self) -> None:
        self.tiles.close()
        self.table.close()

    def refresh_soon(self) -> None:
        self.gm.refresh_soon()
        self.players.refresh_soon()

    def _if_same_table(self, draw: Callable[[], Screen]) -> Callable[[], Screen]:
        def drawn() -> Screen:
            # The check is repeated, in case the file was replaced while the screen was being drawn.
            if self.is_same_table and (screen := draw()) and self.is_same_table:
                return screen
            raise NotFound("the table's file has been moved or replaced.")

        return drawn


class TableCatalog:
    """Finds, opens, creates and deletes tables by their ids."""

    def __init__(self, folder: Path, priority: Priority) -> None:
        self.folder, self._priority = folder, priority
        self._outside_files: dict[str, Path] = {}
        self.trash = folder / "deleted"
        self._open: dict[str, OpenTable] = {}
        # A closed Table is kept, because it is tiny and remembers which revisions it gave out.
        self._tables: dict[Path, Table] = {}
        self._lock = threading.Lock()

    def paths(self) -> dict[str, Path]:
        """Return each table's file by its id."""
        return {path.stem: path for path in self.folder.glob("*.petard")} | self._outside_files

    def add(self, file: Path) -> OpenTable:
        """Open a table's file and return it. Outside the folder, its id ends in a hash."""
        Table(file).close()
        path = file.resolve()
        if path.parent == self.folder and path.suffix == ".petard":
            return self.open(path.stem)
        id = f"{_slug(path.stem)}-{_digest(path.as_uri(), 4)}"
        self._outside_files[id] = path
        return self.open(id)

    def open(self, id: str) -> OpenTable:
        """Return the table with this id, reopening it if its file was replaced."""
        if (opened := self._open.get(id)) and opened.is_same_table:
            opened.used = time.monotonic()
            return opened
        with self._lock:
            path = self.path(id)
            if not ((opened := self._open.get(id)) and opened.is_same_table):
                table = self._tables[path] = self._tables.get(path) or Table(path)
                opened = self._open[id] = OpenTable(
                    id, table, self._priority, self.folder.with_name("switches")
                )
            return opened

    def path(self, id: str) -> Path:
        """Return the file of the table with this id."""
        if path := self.paths().get(id):
            return path
        if id in self._deleted():
            raise NotFound(
                f"{quoted(id)} has been deleted. It can be restored from the start page."
            )
        raise NotFound(f"there is no table called {quoted(id)}.")

    def close_idle(self, idle: float = IDLE_SECONDS) -> list[str]:
        """Close the tables that no one has used for `idle` seconds, and return their ids."""
        now, freed = time.monotonic(), []
        with self._lock:
            for id, opened in list(self._open.items()):
                if opened.gm.watched or opened.players.watched or opened.phones.questions:
                    opened.used = now
                elif now - opened.used >= idle:
                    freed.append(self._open.pop(id))
        for opened in freed:
            opened.close()
        return [opened.id for opened in freed]

    def copy(self, id: str, as_it_began: bool = False) -> OpenTable:
        """Save a copy of a table in the folder under an unused name, and return it."""
        table = self.open(id).table
        return self._save(id, lambda path: table.copy(path, as_it_began=as_it_began).close())

    def delete(self, id: str) -> str:
        """Move a table's file to the folder of deleted tables, and return its id there."""
        with self._lock:
            path = self.path(id)
            if id in self._outside_files:
                raise Refused("its file is outside Petard's folder, so it is yours to delete.")
            kept = _unused(id, self._deleted())
            opened = self._open.pop(id, None)
            with opened.table.paused() if opened else nullcontext():
                _move(path, self.trash / f"{kept}.petard")
        if opened:
            opened.close()
        return kept

    def restore(self, id: str) -> OpenTable:
        """Move a deleted table back and return it. Its links work if its old id is still free."""
        with self._lock:
            if not (path := self._deleted().get(id)):
                raise NotFound(f"there is no deleted table called {quoted(id)}.")
            id = _unused(id, self.paths())
            _move(path, self.folder / f"{id}.petard")
        return self.open(id)

    def picture(self, id: str) -> bytes:
        """Return a small picture of a table, without keeping the table open."""
        path = self.path(id)
        with at(path), file_errors():
            found = path.stat()
        with _THUMBNAIL_LOCK:
            return _picture(path, found.st_ino, found.st_mtime_ns)

    def _deleted(self) -> dict[str, Path]:
        return {path.stem: path for path in self.trash.glob("*.petard")}

    def by_link_id(self, link_id: str, uri: str) -> OpenTable | None:
        """Return the table that a players' link opens, or None if this server does not have it."""
        found = (self.open(id) for id, path in self.paths().items() if path.as_uri() == uri)
        return next((opened for opened in found if opened.link_id == link_id), None)

    def create(self, source: Source, name: str = "") -> OpenTable:
        """Save a new table in the folder under an unused name, and return it."""
        return self._save(name or source.scene.title, lambda path: Table.new(path, source).close())

    def copy_in(self, name: str, data: bytes) -> OpenTable:
        """Save an uploaded table in the folder under an unused name, and return it."""

        def write(path: Path) -> None:
            with copying(path, data) as draft:
                try:
                    with Table(draft) as table:
                        table.snapshot()
                        table.log(last=1, before=2)
                except Refused as refusal:
                    raise Refused(refusal.message, path=(name,)) from None

        return self._save(PurePath(name).stem, write)

    def _save(self, name: str, write: Callable[[Path], None]) -> OpenTable:
        stem = _slug(name)
        with self._lock:
            with at(self.folder), file_errors():
                self.folder.mkdir(parents=True, exist_ok=True)
            id = _unused(stem, self.paths() | self._deleted())
            write(self.folder / f"{id}.petard")
        return self.open(id)

    def demo(self, name: demo.Demo, afresh: bool = False) -> OpenTable:
        """Return a bundled scene's table as it was left, or a new copy of it."""
        if name in self.paths() and not afresh:
            return self.open(name)
        return self.create(Source(demo.scene(name), lines=_FIRST_STEPS.get(name, [])), name)

    def listing(self, deleted: bool = False) -> list[Listing]:
        """Return the tables, or the deleted ones, the most recently played first."""
        listed = []
        for id, path in (self._deleted() if deleted else self.paths()).items():
            with suppress(OSError):  # It may be deleted at this moment.
                if path.is_file():
                    listed.append(_listing(id, path, path.stat().st_mtime_ns))
        return sorted(listed, key=lambda each: each.played, reverse=True)

    def parties(self, exclude: str) -> list[Listing]:
        """Return the other tables that have a party, the most recently played first."""
        return [each for each in self.listing() if each.party and each.id != exclude]


def _unused(stem: str, ids: Iterable[str]) -> str:
    taken = {id.lower() for id in ids} | _WINDOWS_DEVICES
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name.lower() not in taken)


def _move(path: Path, to: Path) -> None:
    """Move a table together with any journal that a crash has left, which it needs to recover."""
    with at(path), file_errors():
        to.parent.mkdir(exist_ok=True)
        path.rename(to)
        with suppress(FileNotFoundError):
            Path(f"{path}-journal").rename(f"{to}-journal")


@lru_cache(200)
def _picture(path: Path, *version: int) -> bytes:
    with Table(path) as table:
        return thumbnail(table)


@lru_cache(1000)
def _listing(id: str, path: Path, changed: int) -> Listing:
    played = datetime.fromtimestamp(changed / 1e9).astimezone()
    try:
        with Table(path) as table:
            scene, log = table.scene, table.log(5)
    except Refused as refusal:
        return Listing(id, id, played, trouble=PAGE.text(refusal.message))
    # Renaming does not count as play, or an old table's party would be offered as the latest.
    last = next((each for each in reversed(log) if not _only_renames(each)), log[0])
    # Nor does a migration, though it changes the file. An entry's time is in whole seconds.
    played = min(played, datetime.fromisoformat(last.time).astimezone() + timedelta(seconds=1))
    party = tuple(name for name, each in scene.creatures.items() if each.hero)
    return Listing(
        id, scene.title or id, played, scene.round, bool(scene.map), party, game=scene.game or None
    )


def _only_renames(entry: Entry) -> bool:
    return list((entry.action or {}).get("values", ())) == ["title"]


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def _slug(title: str) -> str:
    """Return a title as a file name.

    >>> _slug("The Siege of Heron Ford!"), _slug("../..")
    ('the-siege-of-heron-ford', 'table')
    """
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:40].strip("-") or "table"
