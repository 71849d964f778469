"""A scene in play. Each action is checked, run and saved here before its result is returned."""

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
from petard.scene.garbage import collector_paused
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
        """Everything that is waiting to be decided after the action."""
        return decisions(self.scene)

    @property
    def lines(self) -> list[Line]:
        """The narration, and then the pending decisions. Only newly lit fires are listed."""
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
        self._cached: tuple[Head, Scene] | None = None
        self._handed_out: Head | None = None
        """The last revision that a caller was given, which they may hand back to `do`."""
        self._noted: set[str] = set()
        """The once-only notes that the log is known to contain."""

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
                scene = with_map(scene, storey, map.without_files())  # Another table has them.
        summary = f"New table: {title}" if (title := public_title(scene)) else "New table"
        entry = Entry(summary, scene.round, [Line(summary, "heading"), *source.lines])
        with creating(Path(path)) as db:
            db.execute("INSERT INTO meta VALUES (?, 0, 0)", (str(Cup(seed).seed),))
            state.write_whole(db, scene)
            db.executemany("INSERT INTO files VALUES (?, ?)", source.files.items())
            history.append(db, entry, [])
        return cls(path)

    def close(self) -> None:
        """Release the file and the cached scene. If the table is used again, it is read again."""
        with self._storage.lock:
            self._storage.close()
            self._state, self._cached = state.State(), None

    def paused(self) -> AbstractContextManager[object]:
        """Return a context in which no other thread is using the file, so that it can be moved."""
        return self._storage.lock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def scene(self) -> Scene:
        """The scene as it is now saved."""
        with self._storage.transaction() as db:
            head = history.head(db)
            if self._cached is None or self._cached[0] != head:
                self._cached = head, self._state.read(rows.read_pages(db))
            return self._cached[1]

    @property
    def revision(self) -> int:
        """The number of the last entry. It rises with every action, undo and redo."""
        with self._storage.transaction() as db:
            return self._hand_out_revision(db)

    def snapshot(self) -> tuple[int, Scene]:
        """Return the revision, and the scene as of that revision."""
        with self._storage.transaction() as db:
            return self._hand_out_revision(db), self.scene

    def log_end(self, earlier: Head | None = None) -> Head | None:
        """Return the log's last entry number and stamp, or None if the log lacks `earlier`.

        None means that the file has been replaced by another table, or by a copy of this one
        with a different history. The table itself reads whichever file is now at its path.
        """
        with self._storage.transaction() as db:
            return history.head(db) if earlier is None or history.contains(db, earlier) else None

    @collector_paused()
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
        notes: Collection[Line] = (),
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
        `by` and `rolled_by` go into the entry, to say which players took part.
        """
        action = read(type(action), action)
        with self._storage.lock:
            with self._storage.transaction(write=True) as db:
                if done := self._check_call(db, request, revision):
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
                entry = entry_for(action, cup, play, partial(self._log_contains, db))
                for lines in filter(None, (entry.lines, entry.full)):
                    lines.extend(notes)
                entry = replace(entry, by=by, rolled_by=rolled_by)
                entry = history.append(db, entry, changes, news, request)
                # Waiting keeps the seed, so an hour at once equals an hour round by round.
                if not isinstance(action, Next):
                    _advance_seed(db)
                head = history.head(db)
            self._handed_out = head
            if self._state.adopt(play.scene, pages):
                self._cached = head, play.scene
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
        from petard.table.adding_maps import add_map_action, check_vacant

        place = read(Placement, {"storey": storey, "offset": offset})
        with self._storage.transaction() as db:
            if done := self._check_call(db, request, revision):
                return done
        check_vacant(self.scene, place.storey)
        name, image = (
            name if isinstance(map, bytes) else str(map),
            _bytes(picture) if picture else None,
        )
        scene, data, map_options = self.scene, _bytes(map), read(MapOptions, options)
        game = Scene(rules=scene.rules, preset=scene.preset, attacks=scene.attacks)
        source = from_bytes(name, data, map_options, image, blank=game, as_storey=place.storey or 0)
        action, source = add_map_action(scene, source, place)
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
        """Bring in another table's party as it is now, and return the result.

        Each character replaces any older copy in this table. The other table is only read.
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
        """Return a copy in a new file, with its log. `as_it_began` copies the start, reseeded."""
        check_free(Path(path))
        with self._storage.transaction() as db, creating(Path(path), like=db) as copy:
            if as_it_began:
                undone = (
                    c.reversed() for changes in history.drop_all_but_first(copy) for c in changes
                )
                rows.apply(copy, rows.read_pages(copy), undone)
                copy.execute("UPDATE meta SET seed = ?, draws = 0", (str(Cup(None).seed),))
        return type(self)(path)

    def undo(self, *, revision: int | None = None, request: str | None = None) -> Result:
        """Take back the last action that is not yet undone, and return the result."""
        return self._undo_or_redo("undo", revision, request)

    def redo(self, *, revision: int | None = None, request: str | None = None) -> Result:
        """Restore the last action undone, with the same dice, and return the result."""
        return self._undo_or_redo("redo", revision, request)

    def next_to(self, step: Literal["undo", "redo"]) -> Entry | None:
        """Return the entry that an undo or a redo would act on, if there is one."""
        with self._storage.transaction() as db:
            return history.next_to(db, step)

    def log(self, last: int | None = None, before: int | None = None) -> list[Entry]:
        """Return the entries, oldest first: all of them, or the `last` few `before` a number."""
        with self._storage.transaction() as db:
            if before is None:
                self._hand_out_revision(db)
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
        """Return the result of the call that had this `request`, if there was one."""
        with self._storage.transaction() as db:
            return self._check_call(db, request, None)

    def file(self, name: str) -> bytes | None:
        """Return a file that the table stores: a map's "original", or a `MapPicture.file`."""
        with self._storage.transaction() as db:
            row = db.execute("SELECT data FROM files WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    @collector_paused()
    def _undo_or_redo(
        self, step: Literal["undo", "redo"], revision: int | None, request: str | None
    ) -> Result:
        with self._storage.lock:
            with self._storage.transaction(write=True) as db:
                if done := self._check_call(db, request, revision):
                    return done
                target = history.next_to(db, step)
                if target is None:
                    raise Refused(f"there is nothing to {step}.", path=(str(self.path),))
                before = self.scene
                changes = history.set_status(db, target, "undone" if step == "undo" else "done")
                changes = [c.reversed() for c in changes] if step == "undo" else changes
                pages = rows.apply(db, self._state.pages, changes)
                _advance_seed(db)
                self._cached = None
                scene = self._state.read(pages)
                lines = retelling(step, target, before, scene)
                full = retelling(step, target.in_full(), before, scene) if target.full else lines
                entry = Entry(lines[0].text, scene.round, lines, full=[] if full == lines else full)
                entry = history.append(db, entry, [], request=request)
                head = history.head(db)
            self._handed_out, self._cached = head, (head, scene)
        return Result(entry, [], scene)

    def _check_call(
        self, db: sqlite3.Connection, request: str | None, revision: int | None
    ) -> Result | None:
        """Return the earlier result of a repeated request, or refuse a stale revision."""
        if request and (entry := history.for_request(db, request)):
            return Result(entry, [], self.scene)
        # A copy that replaced the file may have the same revision but different entries.
        if revision is not None and (
            revision != history.head(db).revision or not self.log_end(self._handed_out)
        ):
            raise Stale("the table has changed since you last saw it. Look again, then retry.")
        return None

    def _log_contains(self, db: sqlite3.Connection, text: str) -> bool:
        if text not in self._noted and history.contains_text(db, text):
            self._noted.add(text)
        return text in self._noted

    def _hand_out_revision(self, db: sqlite3.Connection) -> int:
        self._handed_out = history.head(db)
        return self._handed_out.revision


def _bytes(file: str | os.PathLike[str] | bytes) -> bytes:
    return file if isinstance(file, bytes) else read_file(Path(file))


def _table_seed(db: sqlite3.Connection) -> str:
    return "{}/{}".format(*db.execute("SELECT seed, draws FROM meta").fetchone())


def _advance_seed(db: sqlite3.Connection) -> None:
    db.execute("UPDATE meta SET draws = draws + 1")
