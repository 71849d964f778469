"""A scene with more things than fit in a page is saved, changed and read back in order."""

import gc
import pickle
import sqlite3
from contextlib import closing
from random import Random

import msgspec.inspect
import pytest

from petard import Table, build, export, read
from petard.actions import Attack, Create, Draw, Remove, Rename, Set
from petard.scene.things import Structure, Zone
from petard.table import decoding, gm_view, players_view, state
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


@pytest.fixture
def posts(tmp_path):
    """A hall with three pages of short walls in it."""
    structures = {
        f"post-{n}": {"material": "brick", "line": [[5 + 5 * n, 10], [5 + 5 * n, 15]]}
        for n in range(2 * PAGE_SIZE + 1)
    }
    scene = build({"map": {"width": 1400, "height": 50}, "structures": structures})
    Table.new(tmp_path / "posts.petard", scene, seed=1).close()
    return tmp_path / "posts.petard"


def test_a_big_map_s_geometry_is_decoded_only_where_it_is_read(posts, monkeypatch):
    decoded, values_in = [], decoding.values_in
    monkeypatch.setattr(state, "MOST_PAGES_AT_ONCE", 2)
    monkeypatch.setattr(decoding, "values_in", lambda p: decoded.append(p.number) or values_in(p))
    with Table(posts) as table:
        lines = table.do(Set(["post-130"], {"notes": "loose"})).scene.lines
    assert (lines["post-130"], lines.get("post-999")) == (((655, 10), (655, 15)), None)
    assert (len(lines), "post-0" in lines, decoded) == (257, True, [1])


def test_a_game_goes_the_same_however_its_geometry_is_decoded(posts, monkeypatch):
    blast = {"demolition": 40, "area": "20 ft radius", "at": "640,20"}
    actions = [read(Attack, blast), read(Draw, {"kind": "wall", "points": ["0,30", "50,30"]})]
    actions += [Rename("post-3", "stump"), Remove(["post-200"])]

    def played(most_pages):
        monkeypatch.setattr(state, "MOST_PAGES_AT_ONCE", most_pages)
        with Table(posts) as start, start.copy(posts.with_name(f"{most_pages}")) as table:
            scenes = [table.do(each).scene and table.scene for each in actions]
            export(table, exported := posts.with_name(f"{most_pages}.toml"))
            scenes += [table.undo().scene for _ in actions]
        views = [(gm_view(each), players_view(each), repr(each.lines)) for each in scenes]
        return scenes, pickle.loads(pickle.dumps(scenes)), views, exported.read_text()

    assert played(0) == played(1000)
