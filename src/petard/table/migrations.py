"""Bringing a table that an earlier release saved up to the present format.

A step works on plain JSON, never on the structs, which will have changed again by the time it
runs. To add one, write a function here and list it in `STEPS` under the format that it leads to.
"""

import json
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import suppress
from math import ceil

from petard.parsing.refusals import Refused
from petard.table import rows
from petard.table.old_news import name_the_subjects
from petard.table.old_tables import OldTable
from petard.table.rows import Change


def _put_the_rows_in_pages(db: sqlite3.Connection) -> None:
    """Format 1 had an SQL row for each thing, and its checksum was the sum of theirs."""
    query = "SELECT field, name, place, NULL, CAST(value AS TEXT) FROM state"
    old = [Change(*row) for row in db.execute(query)]
    checksum = sum(zlib.crc32(f"{row.field}/{row.name}/{row.after}".encode()) for row in old)
    sound = db.execute("SELECT checksum FROM meta").fetchone() == (checksum,)
    if not (sound and all(isinstance(row.place, int) for row in old)):
        raise sqlite3.DatabaseError("the scene does not match its checksum")
    db.execute("DROP TABLE state")
    db.execute(rows.SCHEMA)
    db.execute("UPDATE meta SET checksum = 0")
    rows.apply(db, {}, old)


def _stamp_the_entries(table: OldTable) -> None:
    table.db.execute("ALTER TABLE entries ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0")
    # These are not random, so that every copy of one old table gets the same stamps.
    (seed,) = table.db.execute("SELECT seed FROM meta").fetchone()
    stamp = zlib.crc32(seed.encode())
    query = "SELECT number, CAST(told AS BLOB) FROM entries ORDER BY number"
    for number, told in table.db.execute(query).fetchall():
        stamp = zlib.crc32(told, stamp)
        table.db.execute("UPDATE entries SET stamp = ? WHERE number = ?", (stamp, number))


def _keep_the_name_of_a_map_secret(table: OldTable) -> None:
    """A map's title was its own name until the GM changed it."""
    made = table.told(1)
    if not any(line["text"].startswith("Found ") for line in made.get("lines", [])[1:2]):
        return
    retitled = [(e, c) for e in table.entries for c in e.changes if c.field == "title"]
    name = retitled[0][1].before if retitled else table.state["title", ""].after
    flags = {True: "true", False: "false"}
    for entry, change in retitled:
        before, after = flags[change.before == name], flags[change.after == name]
        entry.changes.append(Change("secret_title", "", 0, before, after))
    now = flags[table.state["title", ""].after == name]
    table.state["secret_title", ""] = Change("secret_title", "", 0, None, now)


def _store_collapse_under_its_own_name(table: OldTable) -> None:
    for zone in table.values("zones"):
        zone["collapse"] = zone.pop("fabric")


def _keep_fire_from_spreading(table: OldTable) -> None:
    for rules in table.values("rules"):
        rules["buildings"] = {"fire_spreads": False}


def _name_the_picture_on_the_map(table: OldTable) -> None:
    row = table.db.execute("SELECT data FROM files WHERE name = 'picture'").fetchone()
    if row:
        from petard.formats.picture import size

        with suppress(Refused):  # The rest of the table is still worth having.
            width, height = size(row[0])
            for map in table.values("map"):
                map["picture"] = {"file": "picture", "width": width, "height": height}


def _name_the_file_on_the_map(table: OldTable) -> None:
    kept = table.db.execute("SELECT 1 FROM files WHERE name = 'original'").fetchone()
    for map in table.values("map"):
        height = map.pop("storey", None)
        if kept:
            map["original"] = {"file": "original", "picture": "picture", "height": height}


def _keep_the_frame_of_a_foundry_scene(table: OldTable) -> None:
    """Release 0.1.0 measured hexes and padding differently, and exports must use its measure."""
    row = table.db.execute("SELECT data FROM files WHERE name = 'original'").fetchone()
    with suppress(ValueError, TypeError, KeyError, AttributeError):  # Not a Foundry scene.
        scene, map = json.loads(row[0]), json.loads(table.state["map", ""].after or "")
        grid, shift = scene["grid"], scene.get("background") or {}
        pixels = float(grid.get("size", 100) if isinstance(grid, dict) else grid)
        per_foot = pixels / map.get("grid", 5)
        padding = 0.25 if scene.get("padding") is None else float(scene["padding"])
        left, top = (
            ceil(float(scene.get(side) or round(map[side] * per_foot)) * padding / pixels) * pixels
            - float(scene.get(f"shift{axis}") or shift.get(f"offset{axis}") or 0)
            for side, axis in (("width", "X"), ("height", "Y"))
        )
        kept = json.dumps(scene | {"petardFrame": [left, top, pixels]}).encode()
        table.db.execute("UPDATE files SET data = ? WHERE name = 'original'", (kept,))
        for each in table.values("map"):
            each["grid_offset"] = [round(-at % pixels / per_foot, 3) for at in (left, top)]


STEPS: dict[int, list[Callable[[OldTable], None]]] = {
    2: [
        _stamp_the_entries,
        name_the_subjects,
        _keep_the_name_of_a_map_secret,
        _store_collapse_under_its_own_name,
        _keep_fire_from_spreading,
        _name_the_picture_on_the_map,
        _keep_the_frame_of_a_foundry_scene,
        _name_the_file_on_the_map,
    ],
}


def migrate(db: sqlite3.Connection, saved_in: int) -> None:
    """Run every step since the format that a table was `saved_in`, in the caller's transaction."""
    if saved_in < 2:
        _put_the_rows_in_pages(db)
    try:
        table = OldTable(db)
        for format, steps in STEPS.items():
            for step in steps if format > saved_in else ():
                step(table)
        table.save()
    except (LookupError, TypeError, AttributeError, json.JSONDecodeError) as error:
        # The steps read plain JSON, so damage shows as a value of the wrong shape.
        raise sqlite3.DatabaseError("a row is not as its format wrote it") from error
    db.execute(f"PRAGMA user_version = {max(STEPS)}")
