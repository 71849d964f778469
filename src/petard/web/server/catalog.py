"""The tables that a server offers: the file it was started on, and those in the user's folder."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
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
from petard.table import Table
from petard.table.sources import Source
from petard.table.storage import copying
from petard.web.screens.gm_screen import GmScreen
from petard.web.screens.players_screen import PlayersScreen
from petard.web.screens.tiles import Tiles
from petard.web.screens.updates import Screen
from petard.web.server.feed import Feed
from petard.web.server.priority import Priority
from petard.web.server.replies import NotFound
from petard.web.wording import PAGE


def data_folder() -> Path:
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
    id: str
    title: str
    played: datetime
    round: int = 0
    map: bool = False
    party: tuple[str, ...] = ()
    trouble: str | None = None


class OpenTable:
    """A table that is open, with the screens of those who are watching it."""

    def __init__(self, id: str, table: Table, priority: Priority) -> None:
        self.id, self.table = id, table
        self._log_end, self._lock = table.follow(), threading.Lock()
        self.url = f"/tables/{quote(id, safe='')}/"
        # The seat is the id in the players' link. A later table at the same path gets another.
        made = self.table.log(last=1, before=2)[0]
        self.seat = _digest(f"{table.path.as_uri()} {made.time} {made.summary}", 12)
        self.tiles = Tiles(self.table.file)
        self.gm = Feed(self._checked(GmScreen(self.table, self.seat).draw), priority)
        self.players_screen = PlayersScreen(self.table)
        self.players = Feed(self._checked(self.players_screen.draw), priority)

    @property
    def is_same_table(self) -> bool:
        """Whether the file still holds all that the screens have shown."""
        with self._lock:
            try:
                self._log_end = self._log_end and self.table.follow(self._log_end)
            except Refused:
                self._log_end = None
            return self._log_end is not None

    def refresh_soon(self) -> None:
        self.gm.refresh_soon()
        self.players.refresh_soon()

    def _checked(self, draw: Callable[[], Screen]) -> Callable[[], Screen]:
        def drawn() -> Screen:
            # Asked again afterwards, in case the file changed while it was being drawn.
            if self.is_same_table and (screen := draw()) and self.is_same_table:
                return screen
            raise NotFound("the table's file has been moved or replaced.")

        return drawn


class TableCatalog:
    def __init__(self, folder: Path, priority: Priority) -> None:
        self.folder, self._priority = folder, priority
        self._outside_files: dict[str, Path] = {}
        self._open: dict[str, OpenTable] = {}
        self._lock = threading.Lock()

    def paths(self) -> dict[str, Path]:
        """Return each table's file by its id."""
        return {path.stem: path for path in self.folder.glob("*.petard")} | self._outside_files

    def add(self, file: Path) -> OpenTable:
        """Open a table outside the folder. Its id tells it from other files of that name."""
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
            return opened
        with self._lock:
            path = self.paths().get(id)
            if path is None:
                raise NotFound(f"there is no table called {quoted(id)}.")
            if not ((opened := self._open.get(id)) and opened.is_same_table):
                # The same Table knows which revisions were given out for the file as it was.
                table = opened.table if opened else Table(path)
                opened = self._open[id] = OpenTable(id, table, self._priority)
            return opened

    def by_seat(self, seat: str, uri: str) -> OpenTable | None:
        """Return the table that a players' link opens, or None if this server does not have it."""
        found = (self.open(id) for id, path in self.paths().items() if path.as_uri() == uri)
        return next((opened for opened in found if opened.seat == seat), None)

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
            taken = {id.lower() for id in self.paths()}
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            id = next(name for name in names if name not in taken)
            write(self.folder / f"{id}.petard")
        return self.open(id)

    def demo(self, name: demo.Demo, afresh: bool = False) -> OpenTable:
        """Return a bundled scene's table as it was left, or a new copy of it."""
        if name in self.paths() and not afresh:
            return self.open(name)
        return self.create(Source(demo.scene(name), lines=_FIRST_STEPS.get(name, [])), name)

    def listing(self) -> list[Listing]:
        """Return the tables, the most recently played first."""
        found = [(id, path) for id, path in self.paths().items() if path.is_file()]
        listed = [_listing(id, path, path.stat().st_mtime_ns) for id, path in found]
        return sorted(listed, key=lambda each: each.played, reverse=True)


@lru_cache(1000)
def _listing(id: str, path: Path, changed: int) -> Listing:
    played = datetime.fromtimestamp(changed / 1e9).astimezone()
    try:
        with Table(path) as table:
            scene, last = table.scene, table.log(1)[0]
    except Refused as refusal:
        return Listing(id, id, played, trouble=PAGE.text(refusal.message))
    # A migration changes the file, and is no play. An entry's time is in whole seconds.
    played = min(played, datetime.fromisoformat(last.time).astimezone() + timedelta(seconds=1))
    party = tuple(name for name, each in scene.creatures.items() if each.hero)
    return Listing(id, scene.title or id, played, scene.round, bool(scene.map), party)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def _slug(title: str) -> str:
    """
    >>> _slug("The Siege of Heron Ford!"), _slug("../..")
    ('the-siege-of-heron-ford', 'table')
    """
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:40].strip("-") or "table"
