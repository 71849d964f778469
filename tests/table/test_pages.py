"""A scene with more things than fit in a page is saved, changed and read back in order."""

import gc
import sqlite3
from contextlib import closing
from random import Random

import msgspec.inspect
import pytest

from petard import Table, build
from petard.actions import Create, Remove, Rename, Set
from petard.scene.things import Structure, Zone
from petard.table.rows import PAGE_SIZE


@pytest.fixture
def walls(tmp_path):
    structures = {f"wall-{n}": {"material": "brick"} for n in range(2 * PAGE_SIZE + 1)}
    with Table.new(tmp_path / "walls.petard", build({"structures": structures})) as table:
        yield table


def saved(table):
    with Table(table.path) as other:
        return list(other.scene.structures.items())


def test_edits_across_pages_are_saved_and_undone_in_order(walls):
    chance, history = Random(1), [list(walls.scene.structures.items())]
    for number in range(40):
        names = list(walls.scene.structures)
        some = {names[-1], *chance.sample(names, 3)}
        action = [
            Remove(sorted(some)),
            Set(sorted(some), {"notes": f"note {number}"}),
            Rename(chance.choice(names), f"renamed-{number}"),
            Create("structure", f"new-{number}", {"material": "ice"}),
        ][number % 4]
        history.append(list(walls.do(action).scene.structures.items()))
        assert saved(walls) == list(walls.scene.structures.items()) == history[-1]
    for expected in reversed(history[:-1]):
        assert list(walls.undo().scene.structures.items()) == expected == saved(walls)


def test_equal_things_are_stored_once_in_each_page(walls):
    query = "SELECT json_array_length(names), json_array_length(choices) FROM state"
    with closing(sqlite3.connect(walls.path)) as db:
        pages = db.execute(f"{query} WHERE field = 'structures' ORDER BY page").fetchall()
    assert pages == [(128, 1), (128, 1), (1, 1)]


def test_what_another_writer_left_alone_keeps_its_identity(walls):
    before = walls.scene.structures
    with Table(walls.path) as other:
        other.do(Set(["wall-5"], {"notes": "cracked"}))
    after = walls.scene.structures
    assert [name for name in after if after[name] is not before[name]] == ["wall-5"]


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_reading_leaves_the_garbage_collector_as_it_was(walls, switch):
    switch()
    try:
        saved(walls)
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", [Structure, Zone])
def test_what_is_read_without_freezing_holds_no_dict(kind):
    assert "DictType" not in repr(msgspec.inspect.type_info(kind))
