"""A scene in play. Every action goes through here: check, run, save, and only then tell."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Asking, Cup, Dice
from petard.formats.options import MapOptions
from petard.geometry.area import Point
from petard.narration import Line, to_decide
from petard.narration.outcomes import set_alight
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import printable
from petard.scene.actions import Action, Next
from petard.scene.actions.map_setup import Picture, PictureOptions, Placement
from petard.scene.decisions import Decision, decisions
from petard.scene.events import Event
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, with_map
from petard.scene.visibility import public_title
from petard.table import history, rows, state
from petard.table.history import Entry, Head
from petard.table.news import News, SavedNews, news_of, worded
from petard.table.recording import entry_for, retelling
from petard.table.sources import Source, blank_for, from_bytes, load, read_file
from petard.table.storage import Storage, check_free, creating


class Stale(Refused):
    """The table has changed since the revision that the caller last saw."""


class Result(Struct, frozen=True):
    """What an action did. Print it to get the narration."""

    entry: Entry
    events: list[Event]
    scene: Scene

    @property
    def decisions(self) -> list[Decision]:
        return decisions(self.scene)

    @property
    def lines(self) -> list[Line]:
        """The narration, and what is to decide. A fire is listed only as it is lit."""
        lit = set_alight(self.events)
        owed = [d for d in decisions(self.scene, bool(lit)) if d.name in lit or not d.is_fire]
        return self.entry.lines + to_decide(owed)

    def in_full(self) -> "Result":
        """Return the result with all of its arithmetic in its lines, however long they are."""
        return replace(self, entry=self.entry.in_full())

    def __str__(self) -> str:
        return "\n".join(printable(str(line)) for line in self.lines)


class Table:
    """One saved table. Threads may share it, and other processes may use the same file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._storage = Storage(self.path)
        self._state = state.State()
        self._read: tuple[Head, Scene] | None = None
        self._shown: Head | None = None
        """The last revision that a caller was given, which they may hand back to `do`."""
        self._said: set[str] = set()

    @classmethod
    def new(
        cls,
        path: str | os.PathLike[str],
        source: str | os.PathLike[str] | Scene | Source | None = None,
        *,
        seed: int | None = None,
        game: str | Path | None = None,
    ) -> Self:
        """Make a table from a scene, a scene file or a map. It never overwrites a file.

        A `seed` makes every roll that the table will ever make repeatable. `game` is the name or
        the file of a preset, for a table that is blank or made from a file.
        """
        check_free(Path(path))
        if isinstance(source, str | os.PathLike):
            source = load(Path(source), seed=seed, game=game)
        elif source and game:
            raise Refused(
                "a scene that is already built has its game. Leave out ", Key("game"), "."
            )
        elif not isinstance(source, Source):
            source = Source(source or blank_for(game) or Scene())
        scene = source.scene
        for storey in (0, *scene.storeys) if scene.map else ():
            map = map_of(scene, storey)
            if any(each and each.file not in source.files for each in (map.picture, map.original)):
                scene = with_map(scene, storey, map.without_files())  # They were another table's.
        summary = f"New table: {title}" if (title := public_title(scene)) else "New table"
        entry = Entry(summary, scene.round, [Line(summary, "heading"), *source.lines])
        with creating(Path(path)) as db:
            db.execute("INSERT INTO meta VALUES (?, 0, 0)", (str(Cup(seed).seed),))
            state.write_whole(db, scene)
            db.executemany("INSERT INTO files VALUES (?, ?)", source.files.items())
            history.append(db, entry, [])
        return cls(path)

    def close(self) -> None:
        """Let go of all that is held in memory. The file is read afresh if it is used again."""
        with self._storage.lock:
            self._storage.close()
            self._state, self._read = state.State(), None

    def paused(self) -> AbstractContextManager[object]:
        """Return a context in which no other thread is using the file, so that it can be moved."""
        return self._storage.lock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def scene(self) -> Scene:
        with self._storage.transaction() as db:
            head = history.head(db)
            if self._read is None or self._read[0] != head:
                self._read = head, self._state.read(rows.read_pages(db))
            return self._read[1]

    @property
    def revision(self) -> int:
        """The number of the last entry. It rises with every action, undo and redo."""
        with self._storage.transaction() as db:
            return self._show(db)

    def snapshot(self) -> tuple[int, Scene]:
        """The revision, and the scene as of that revision."""
        with self._storage.transaction() as db:
            return self._show(db), self.scene

    def log_end(self, earlier: Head | None = None) -> Head | None:
        """Return a mark of where the log now ends, or None if it has not grown from `earlier`.

        None means that the file has been replaced by another table, or by a copy of this one
        that went another way. The table itself reads whatever is now in its place.
        """
        with self._storage.transaction() as db:
            return history.head(db) if earlier is None or history.holds(db, earlier) else None

    def do(
        self,
        action: Action,
        *,
        seed: int | None = None,
        dice: str | Iterable[int | str] = (),
        ask: Asking | None = None,
        answers: Mapping[str, str] | None = None,
        revision: int | None = None,
        request: str | None = None,
        files: Mapping[str, bytes] | None = None,
        notes: Iterable[Line] = (),
        players: Collection[str] = (),
        by: str | None = None,
        rolled_by: tuple[str, ...] = (),
    ) -> Result:
        """Run an action and save it. If it is refused, nothing changes.

        `dice` are faces rolled at the table. With `ask`, a roll that is not among `answers`
        raises `RollNeeded`. With a `revision`, a table that has moved on raises `Stale`.
        A `request` is the caller's own name for this call, which makes it safe to retry.
        `files` are kept with the table from then on, under names that the action refers to,
        and `notes` are told after its own lines.
        The characters in `players` are asked for their own rolls, by raising `PlayersAsked`.
        `by` and `rolled_by` go into the entry, to say which players had a hand in it.
        """
        action = read(type(action), action)
        with self._storage.lock:
            with self._storage.transaction(write=True) as db:
                if done := self._already(db, request, revision):
                    return done
                before = self.scene
                own_seed = f"{_table_seed(db)}/{type(action).__name__}"
                cup = Cup(own_seed if seed is None else seed, dice, ask, answers, players)
                play = Play(before, Dice(cup))
                action.perform(play)
                cup.finish()
                play.finish()
                changes = self._state.changes_to(play.scene)
                pages = rows.apply(db, self._state.pages, changes)
                db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", (files or {}).items())
                news = news_of(play, changes)
                entry = entry_for(action, cup, play, partial(self._has_said, db))
                for lines in filter(None, (entry.lines, entry.full)):
                    lines.extend(notes)
                entry = replace(entry, by=by, rolled_by=rolled_by)
                entry = history.append(db, entry, changes, news, request)
                # Waiting draws no new seed, so an hour at once equals an hour round by round.
                if not isinstance(action, Next):
                    _draw(db)
                head = history.head(db)
            self._shown = head
            if self._state.adopt(play.scene, pages):
                self._read = head, play.scene
        return Result(entry, play.events, play.scene)

    def set_picture(
        self,
        image: str | os.PathLike[str] | bytes | None = None,
        *,
        revision: int | None = None,
        request: str | None = None,
        **options: Any,
    ) -> Result:
        """Add or replace the map's picture, or move the one it has, and return what was done.

        `image` is a path or a file's bytes, and the `options` are those of `PictureOptions`.
        """
        from petard.table.stored_files import map_picture

        new, files = None, {}
        if image is not None:
            data = _bytes(image)
            new = map_picture(data)
            files = {new.file: data}
        action = Picture(new, read(PictureOptions, options))
        return self.do(action, revision=revision, request=request, files=files)

    def add_map(
        self,
        map: str | os.PathLike[str] | bytes,
        storey: int | None = None,
        *,
        offset: Point | str | None = None,
        picture: str | os.PathLike[str] | bytes | None = None,
        name: str = "upload",
        revision: int | None = None,
        request: str | None = None,
        **options: Any,
    ) -> Result:
        """Add a map file as another storey, or as the ground, and return what was done.

        `offset` is where its top left corner lies on the ground's map, in feet. The `options` are
        those of `MapOptions`. For bytes, `name` is the name of their file.
        """
        from petard.table.adding_maps import check_vacant, prepared

        place = read(Placement, {"storey": storey, "offset": offset})
        with self._storage.transaction() as db:
            if done := self._already(db, request, revision):
                return done
        check_vacant(self.scene, place.storey)
        name, image = (
            name if isinstance(map, bytes) else str(map),
            _bytes(picture) if picture else None,
        )
        scene, data, how = self.scene, _bytes(map), read(MapOptions, options)
        game = Scene(rules=scene.rules, preset=scene.preset, attacks=scene.attacks)
        source = from_bytes(name, data, how, image, blank=game, as_storey=place.storey or 0)
        action, source = prepared(scene, source, place)
        return self.do(
            action, revision=revision, request=request, files=source.files, notes=source.lines
        )

    def bring_party(
        self,
        other: "Table | str | os.PathLike[str]",
        *,
        revision: int | None = None,
        request: str | None = None,
    ) -> Result:
        """Bring another table's party, as they now are, and return what was done.

        They take the places of any older copies of them. The other table is only read.
        """
        from petard.scene.actions.party import bring_action
        from petard.table.party_attacks import attacks_to_bring

        with nullcontext(other) if isinstance(other, Table) else Table(other) as source:
            if source.path.samefile(self.path):
                raise Refused("that is this same table. Name another.")
            with source._storage.transaction() as db:
                theirs, log = source.scene, history.latest(db, None)
        with self._storage.transaction() as db:
            scene = self.scene
            attacks = attacks_to_bring(theirs, log, scene, history.latest(db, None))
        return self.do(bring_action(theirs, attacks, scene), revision=revision, request=request)

    def copy(self, path: str | os.PathLike[str], *, as_it_began: bool = False) -> Self:
        """Return a copy in a new file: as it stands, log and all, or as it began, with new dice."""
        check_free(Path(path))
        with self._storage.transaction() as db, creating(Path(path), like=db) as copy:
            if as_it_began:
                undone = (c.reversed() for changes in history.forget_play(copy) for c in changes)
                rows.apply(copy, rows.read_pages(copy), undone)
                copy.execute("UPDATE meta SET seed = ?, draws = 0", (str(Cup(None).seed),))
        return type(self)(path)

    def undo(self, *, revision: int | None = None, request: str | None = None) -> Result:
        """Take back the last action that stands, hidden timing and all."""
        return self._step("undo", revision, request)

    def redo(self, *, revision: int | None = None, request: str | None = None) -> Result:
        """Put back what was last undone, with the same dice."""
        return self._step("redo", revision, request)

    def next_to(self, step: Literal["undo", "redo"]) -> Entry | None:
        """The entry that an undo or a redo would act on."""
        with self._storage.transaction() as db:
            return history.next_to(db, step)

    def log(self, last: int | None = None, before: int | None = None) -> list[Entry]:
        """Entries, oldest first: all of them, or the `last` so many `before` a number."""
        with self._storage.transaction() as db:
            if before is None:
                self._show(db)
            return history.latest(db, last, before)

    def news(self, last: int | None = None) -> list[News]:
        """Return the players' log, oldest first. It tells only of what they may now know."""
        with self._storage.transaction() as db, closing(history.news(db)) as saved:
            return list(islice(worded(saved, self.scene), last))[::-1]

    def name_changes(self, revision: int) -> dict[int, SavedNews]:
        """Return the renamings, removals and additions to the party, up to a revision."""
        with self._storage.transaction() as db:
            return history.name_changes(db, revision)

    def already_done(self, request: str) -> Result | None:
        """Return the result of the call that had this name, if there was one."""
        with self._storage.transaction() as db:
            return self._already(db, request, None)

    def file(self, name: str) -> bytes | None:
        """A file that is kept with the table: a map's "original", or a `MapPicture.file`."""
        with self._storage.transaction() as db:
            row = db.execute("SELECT data FROM files WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def _step(
        self, step: Literal["undo", "redo"], revision: int | None, request: str | None
    ) -> Result:
        with self._storage.lock:
            with self._storage.transaction(write=True) as db:
                if done := self._already(db, request, revision):
                    return done
                target = history.next_to(db, step)
                if target is None:
                    raise Refused(f"there is nothing to {step}.", path=(str(self.path),))
                before = self.scene
                changes = history.mark(db, target, "undone" if step == "undo" else "done")
                changes = [c.reversed() for c in changes] if step == "undo" else changes
                pages = rows.apply(db, self._state.pages, changes)
                _draw(db)
                self._read = None
                scene = self._state.read(pages)
                lines = retelling(step, target, before, scene)
                full = retelling(step, target.in_full(), before, scene) if target.full else lines
                entry = Entry(lines[0].text, scene.round, lines, full=[] if full == lines else full)
                entry = history.append(db, entry, [], request=request)
                head = history.head(db)
            self._shown, self._read = head, (head, scene)
        return Result(entry, [], scene)

    def _already(
        self, db: sqlite3.Connection, request: str | None, revision: int | None
    ) -> Result | None:
        if request and (entry := history.answer_to(db, request)):
            return Result(entry, [], self.scene)
        # A copy that was put in the file's place may have reached the same number another way.
        if revision is not None and (
            revision != history.head(db).revision or not self.log_end(self._shown)
        ):
            raise Stale("the table has changed since you last saw it. Look again, then retry.")
        return None

    def _has_said(self, db: sqlite3.Connection, text: str) -> bool:
        if text not in self._said and history.has_said(db, text):
            self._said.add(text)
        return text in self._said

    def _show(self, db: sqlite3.Connection) -> int:
        self._shown = history.head(db)
        return self._shown.revision


def _bytes(file: str | os.PathLike[str] | bytes) -> bytes:
    return file if isinstance(file, bytes) else read_file(Path(file))


def _table_seed(db: sqlite3.Connection) -> str:
    return "{}/{}".format(*db.execute("SELECT seed, draws FROM meta").fetchone())


def _draw(db: sqlite3.Connection) -> None:
    db.execute("UPDATE meta SET draws = draws + 1")
