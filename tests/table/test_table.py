import json
import operator
import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy
from functools import partial

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from petard import Refused, RollNeeded, Table, build, export
from petard.actions import Attack, Create, Drop, Heal, Next, Remove, Rename, Set
from petard.demo import siege
from petard.table import Stale
from petard.table.sources import from_bytes, load
from tests.maps.builders import encoded, uvtt
from tests.playing import EXAMPLES

BOULDER = Attack("boulder", ["castle", "ilse"])


def fresh(table):
    with Table(table.path) as again:
        return again.scene


def test_undo_and_redo_walk_the_whole_history(table):
    scenes = [table.scene]
    for action in BOULDER, Rename("hall", "nave"), Next("1 hour"), Remove(["curtain-wall"]):
        scenes.append(table.do(action).scene)
    assert [table.undo().scene for _ in range(4)] == scenes[-2::-1]
    assert list(fresh(table).structures) == list(scenes[0].structures)
    with pytest.raises(Refused, match="nothing to undo"):
        table.undo()
    assert [table.redo().scene for _ in range(4)] == scenes[1:]
    assert fresh(table) == scenes[-1]


def test_an_action_after_an_undo_rolls_afresh_and_ends_the_redo(table):
    rolls = []
    for _ in range(4):
        rolls.append(str(table.do(Attack("pilot", damage="20d20")).entry.rolls))
        table.undo()
    assert len(set(rolls)) == 4
    table.do(Next())
    with pytest.raises(Refused, match="nothing to redo"):
        table.redo()
    assert [entry.status for entry in table.log(3)] == ["dropped", "noted", "done"]


def test_waiting_at_once_or_round_by_round_gives_the_same_table(table, tmp_path):
    table.do(Set(["hall", "gatehouse"], {"points": 30}))
    with Table(shutil.copy(table.path, tmp_path / "copy.petard")) as copy:
        copy.do(Next("25 rounds", through=True))
        assert [table.do(Next()).scene for _ in range(25)][-1] == copy.scene
    assert table.scene.zones["hall"].collapse.failed


def test_physical_dice_are_asked_one_at_a_time_and_kept_if_the_table_moves(table):
    answers, asked, replies = {}, [], iter(["17", "21", "8 8"])
    while True:
        try:
            result = table.do(BOULDER, ask="party", answers=answers)
            break
        except RollNeeded as needed:
            asked.append(needed.ask.dice)
            answers[needed.key] = next(replies)
            with Table(table.path) as other:
                other.do(Heal(["pilot"], "1"))
    assert (asked, result.scene.zones["hall"].collapse.points) == (["d20", "3d10", "2d8"], 16)


def test_a_retried_request_counts_once_and_a_stale_one_not_at_all(table):
    first = table.do(Next(), request="a", revision=1)
    assert table.do(Next(), request="a", revision=1).entry == first.entry
    with pytest.raises(Stale):
        table.do(Next(), request="b", revision=1)
    assert table.scene.round == 1


def test_a_value_that_could_not_be_read_back_is_never_saved(table):
    table.do(Attack("odo", damage="900000"))
    with pytest.raises(Refused, match="limit"):
        table.do(Attack("odo", damage="900000"))
    assert fresh(table).creatures["odo"].body.damage == 900_000


def test_lines_about_a_hidden_creature_are_not_for_reading_aloud(table):
    lines = table.do(Attack("fireball", ["hall"])).lines
    assert {line.tone for line in lines if "Assassin" in line.text} == {"secret"}


def test_nor_are_those_about_a_dark_room_a_secret_door_or_a_hidden_group(table):
    table.do(Create("zone", "vault", {"revealed": False, "points": 50}))
    table.do(Create("creature", "lich", {"hp": 300, "zone": "vault"}))
    table.do(Create("creature", "spy", {"hp": 9, "count": 2, "hidden": True}))
    table.do(Create("structure", "trapdoor", {"material": "oak", "secret": True, "burning": 1}))
    table.do(Set(["trooper"], {"behind": "trapdoor"}))
    actions = Next("1 minute"), Heal(["spy"], "3"), Attack("laser-pistol", ["trooper"])
    lines = [line for action in actions for line in table.do(action).lines]
    aloud = " ".join(line.text for line in lines if line.tone != "secret").lower()
    assert [name for name in ("vault", "lich", "spy", "trapdoor") if name in aloud] == []
    assert table.scene.round == 12


def test_the_action_after_a_wait_has_dice_of_its_own(table):
    table.do(Set(["gatehouse"], {"points": 50}))
    waited, dropped = (table.do(each).entry.rolls for each in (Next(), Drop("gatehouse")))
    assert [roll for roll in waited if roll["who"] == "autocart" and roll in dropped] == []


def test_new_never_overwrites_and_leaves_nothing_behind_when_refused(table, tmp_path):
    before = table.path.read_bytes()
    with pytest.raises(Refused, match="never overwritten"):
        Table.new(table.path, EXAMPLES)
    with pytest.raises(Refused, match="no such file"):
        Table.new(tmp_path / "other.petard", tmp_path / "missing.toml")
    with pytest.raises(Refused, match="no such file"):
        Table.new(tmp_path / "missing" / "other.petard")
    assert (table.path.read_bytes(), list(tmp_path.iterdir())) == (before, [table.path])


@pytest.mark.parametrize("data", [b"", b"title = 'x'\n", b"\0" * 8192])
def test_what_is_not_a_table_is_refused_untouched(tmp_path, data):
    path = tmp_path / "x.petard"
    path.write_bytes(data)
    with pytest.raises(Refused, match=r"x\.petard: this is not a Petard table"):
        Table(path)
    assert path.read_bytes() == data


def test_a_newer_format_is_refused_untouched(table):
    with closing(sqlite3.connect(table.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = table.path.read_bytes()
    with pytest.raises(Refused, match="a newer Petard"):
        Table(table.path)
    assert table.path.read_bytes() == before


@pytest.mark.parametrize("missing", [1, 100, 4096, 20_000])
def test_a_table_that_is_cut_short_is_refused(table, tmp_path, missing):
    cut = tmp_path / "cut.petard"
    cut.write_bytes(table.path.read_bytes()[:-missing])
    with pytest.raises(Refused, match="damaged or cut short"):
        Table(cut).scene  # noqa: B018


def test_names_stay_text_in_markdown(table, tmp_path):
    table.do(Rename("pilot", "<b>[x](y)*\x1b[2J"))
    export(table, tmp_path / "log.md")
    assert r"to \<b\>\[x\](y)\*\\x1b\[2J." in (tmp_path / "log.md").read_text()


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE state SET choices = replace(choices, '50', '58') WHERE field = 'creatures'",
        "DELETE FROM state WHERE field = 'zones'",
    ],
)
def test_a_changed_digit_or_a_lost_row_is_noticed(table, damage):
    with closing(sqlite3.connect(table.path)) as db, db:
        db.execute(damage)
    with pytest.raises(Refused, match="damaged"):
        fresh(table)


@pytest.fixture(params=[shutil.copyfile, os.replace], ids=["written over", "swapped"])
def replaced(request, table, tmp_path):
    """Puts a copy with as many entries in the file's place, and gives the revision seen before."""
    with Table(shutil.copy(table.path, tmp_path / "copy.petard")) as copy:
        copy.do(Set(["pilot"], {"hp": 11}))
    table.do(Set(["pilot"], {"hp": 22}))
    revision = table.revision
    request.param(tmp_path / "copy.petard", table.path)
    return revision


def test_a_copy_put_in_its_place_is_played_on_as_it_is(table, replaced):
    assert table.do(Heal(["pilot"], "1")).scene.creatures["pilot"].body.hp == 12
    assert fresh(table) == table.scene
    assert table.undo().scene.creatures["pilot"].body.hp == 11


def test_a_revision_from_before_the_copy_is_stale_until_it_is_read_again(table, replaced):
    assert table.scene.creatures["pilot"].body.hp == 11
    for attempt in partial(table.do, Next()), table.undo:
        with pytest.raises(Stale):
            attempt(revision=replaced)
    assert table.revision == replaced
    assert table.do(Next(), revision=replaced).scene.round == 1


def test_a_table_whose_file_is_gone_says_so(table):
    table.path.unlink()
    with pytest.raises(Refused, match="no such table"):
        table.do(Next())
    assert not table.path.exists()


def dicts_in(value):
    if isinstance(value, dict):
        yield value
    parts = astuple(value) if isinstance(value, Struct) else value
    parts = parts.values() if isinstance(parts, dict) else parts
    assert not isinstance(parts, list | set)
    for part in parts if isinstance(value, Struct | dict | tuple) else ():
        yield from dicts_in(part)


def test_no_scene_can_be_changed_in_place(table, tmp_path):
    hit = table.do(Attack("fireball", ["hall"]))
    scenes = [hit.scene, table.scene, table.undo().scene, fresh(table), siege(), build({})]
    scenes += [table.do(Set(["rules"], {"ruin.materials.slag.durability": 3})).scene]
    scenes += [from_bytes("a.uvtt", encoded(uvtt())).scene, load(EXAMPLES).scene]
    scenes += [pickle.loads(pickle.dumps(hit.scene)), deepcopy(hit.scene)]
    assert scenes[-1] == scenes[-2] == hit.scene
    for each in (each for scene in scenes for each in dicts_in(scene)):
        for change in (
            partial(operator.setitem, each, "a", 1),
            partial(operator.delitem, each, "a"),
            partial(operator.ior, each, {}),
            partial(each.pop, "a"),
            partial(each.setdefault, "a"),
            each.popitem,
            each.update,
            each.clear,
        ):
            with pytest.raises(TypeError, match="cannot be changed"):
                change()


def test_a_scene_s_dicts_print_compare_and_copy_as_plain_ones(table):
    stress = table.do(Set(["ilse"], {"stress.nerve": 2})).scene.creatures["ilse"].body.stress
    assert (repr(stress), stress, json.dumps(stress)) == (
        "{'nerve': 2}",
        {"nerve": 2},
        '{"nerve": 2}',
    )
    assert type(stress.copy()) is type(stress | {}) is dict


def test_a_revision_is_stale_in_another_process_after_an_undo_and_a_different_action(table):
    table.do(Next())
    seen = table.revision
    table.undo()
    table.do(Next("2"))
    with Table(table.path) as other, pytest.raises(Stale):
        other.do(Next(), revision=seen)
