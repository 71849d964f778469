"""A long table in format 2 opens, whole, in every later release.

It holds every action and every kind of thing. Never regenerate or edit it: if a change breaks
these tests, write a migration.
"""

import hashlib
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from petard import Table, actions, export
from petard.formats import picture
from petard.table import gm_view, players_view

SAVED = Path(__file__).with_name("format-2.petard")
ENTRIES, UNDOABLE = 371, 338


@pytest.fixture
def saved(tmp_path):
    with Table(shutil.copy(SAVED, tmp_path)) as table:
        yield table


def has(view, **values):
    return {key: view[key] for key in values} == values


def test_the_file_is_the_one_that_was_released():
    assert hashlib.sha256(SAVED.read_bytes()).hexdigest().startswith("9a38d52724ae9654")


def test_its_map_rules_and_game_are_whole(saved):
    scene = saved.scene
    assert (scene.title, scene.game, scene.round) == ("Alder Gorge", "dnd5e", 78)
    assert (scene.map.grid_type, sorted(scene.storeys)) == ("hex-rows", [-1, 3])
    files = [saved.file(each.picture.file) for each in (scene.map, *scene.storeys.values())]
    assert list(map(picture.size, files)) == [(48, 28), (48, 28), (480, 280)]
    assert json.loads(saved.file(scene.storeys[3].original.file))["format"] == 0.3
    assert scene.rules.ruin.materials["adamant"].durability == 90
    assert (scene.rules.resistance.rating, scene.rules.collapse.round_seconds) == ("original", 6)
    assert (str(scene.attacks["fireball"].save), scene.attacks["mangonel"].overhead) == (
        "dex 15",
        True,
    )


def test_its_structures_and_zones_are_whole(saved):
    view = gm_view(saved.scene)
    structures, zones = view["structures"], view["zones"]
    assert (len(structures), len(zones)) == (73, 18)
    assert has(structures["hall-north-2"], material="pine", ruin=3)
    assert has(structures["pavise"], left=9, rating=10)
    assert has(structures["wagon"], hp=40, damage_threshold=5, riders=["osk"])
    assert has(structures["menhir"], indestructible=True)
    assert has(structures["postern"], kind="door", secret=True)
    assert has(structures["spare-keg"], kind="object", explodes="powder")
    assert [structures[f"keg-{n}"]["hp"] for n in (1, 2, 3)] == [0, 0, 0]
    assert has(zones["cellar"], failed=True, burning=True, labor=5, storey=-1)
    assert has(zones["bridge"], kind="outdoor", above=["river"], height=20)
    assert has(zones["stable"], points=25, revealed=False)


def test_its_creatures_are_whole(saved):
    creatures = gm_view(saved.scene)["creatures"]
    assert has(creatures["maren"], state="dying", marks=3, proof=["fire 2"])
    assert creatures["maren"]["scars"] == [{"lost": "wit", "gained": "instinct", "reason": "wary"}]
    assert list(creatures["maren"]["attacks"]) == ["sling"]
    assert has(creatures["Odo"], damage=30, state="down", armor_range=[16, 28])
    assert has(creatures["wren"], hp=24, conditions=["soaked"])
    assert has(creatures["tank"], layers=["11/12 MSR"], riders=["driver"])
    assert has(creatures["marine-2"], saves={"dex": 2}, resists=["fire"])
    assert has(creatures["Brannoch"], buried=True, zone="cellar")
    assert has(creatures["ogre"], like="ogre", max_hp=59, hidden=True)
    assert has(creatures["spy"], alias="pilgrim", notes="Works for the baron.")


def test_its_secrets_are_kept(saved):
    seen = f"{players_view(saved.scene)} {saved.news()}".lower()
    assert ("pilgrim" in seen, len(saved.news())) == (True, 183)
    assert [word for word in ("ogre", "spy", "baron", "postern") if word in seen] == []


def test_its_whole_log_reads_as_it_was_written(saved):
    with closing(sqlite3.connect(shutil.copy(SAVED, saved.path.with_name("as-written")))) as db:
        rows = db.execute("SELECT told, status FROM entries ORDER BY number").fetchall()
    log = saved.log()
    assert len(log) == len(rows) == saved.revision == ENTRIES
    for entry, (told, status) in zip(log, rows, strict=True):
        written = json.loads(zlib.decompress(told))
        assert (entry.summary, entry.status) == (written["summary"], status)
        assert (entry.rolls, entry.events) == (written["rolls"], written["events"])
        for lines, key in (entry.lines, "lines"), (entry.full, "full"):
            assert [line.text for line in lines] == [line["text"] for line in written[key]]
    assert {entry.status for entry in log} == {"done", "undone", "dropped", "noted"}
    assert len({entry.action["action"] for entry in log if entry.action}) == 42


def test_it_undoes_to_its_start_and_redoes_past_its_end(saved):
    scenes = [saved.scene, *(saved.undo().scene for _ in range(UNDOABLE))]
    start = scenes.pop()
    assert (saved.next_to("undo"), start.round, start.map.picture) == (None, 0, None)
    assert (len(start.creatures), start.structures["keg-1"].explodes) == (8, "powder")
    assert {each.stage for each in start.structures.values()} == {"undamaged"}
    for scene in reversed(scenes):
        assert saved.redo().scene == scene
    assert saved.redo().scene.structures["wagon"].strength.hp == 29
    assert (saved.redo().scene.round, saved.next_to("redo")) == (88, None)


def test_it_plays_on(saved, tmp_path):
    assert saved.do(actions.Next(), request="sword-1").entry.number < ENTRIES
    assert "Spare keg explodes" in str(saved.do(actions.Attack("spare-keg", damage="30")))
    assert saved.do(actions.Next("1 hour", through=True)).scene.zones["stable"].collapse.failed
    export(saved, tmp_path / "after.toml")
    with Table.new(tmp_path / "again.petard", tmp_path / "after.toml") as again:
        assert again.scene.creatures == saved.scene.creatures
