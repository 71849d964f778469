"""A table saved by a release opens, whole, in every later one.

The format-1 files were written by release 0.1.0. Never regenerate or edit them: if a change
breaks these tests, write a migration.
"""

import hashlib
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from petard import Refused, Table, actions, export
from petard.table import gm_view, migrations, players_view, storage

SAVED = Path(__file__).with_name("format-1.petard")
WITH_SECRETS = SAVED.with_name("format-1-secrets.petard")


@pytest.fixture
def file(tmp_path):
    return Path(shutil.copy(SAVED, tmp_path))


@pytest.fixture
def old(file):
    with Table(file) as table:
        yield table


def test_the_file_is_the_one_that_was_released():
    assert hashlib.sha256(SAVED.read_bytes()).hexdigest().startswith("4cebd76ec3ab169e")


def test_it_opens_whole(old):
    view = gm_view(old.scene)
    wren, odo = view["creatures"]["wren"], view["creatures"]["odo"]
    assert (old.revision, view["round"], len(view["structures"])) == (310, 308, 58)
    assert wren["countdown"] == {"die": 4, "hope": 3, "dread": 4}
    assert wren["scars"] == [{"lost": "wit", "gained": "instinct", "reason": "wary"}]
    assert (wren["proof"], wren["spent"]["heart"]) == (["fire 2"], 1)
    assert (odo["conditions"], odo["damage"], odo["injuries"]) == (
        ["buried"],
        28,
        {"perception": 3},
    )
    assert view["zones"]["room-d4"].items() >= {"degree": 3, "fails_in": 319}.items()
    assert view["zones"]["room-h4"].items() >= {"labor": 10, "air_ends": 8948}.items()
    assert view["structures"]["door-8"]["stage"] == "compromised"
    assert old.scene.rules.ruin.materials["adamant"].durability == 90
    assert "spy" not in players_view(old.scene).creatures
    assert (len(old.log()), len(old.news()), len(old.file("picture"))) == (310, 64, 863)
    assert old.log()[12].lines[3].text == "Damage 3d10 (8, 6, 10) = 24."


def test_it_undoes_to_its_start_and_redoes_to_its_end(old):
    saved = old.scene
    assert "rat-3" not in old.redo().scene.creatures
    for _ in range(214):
        start = old.undo().scene
    assert (old.next_to("undo"), start.round, start.creatures) == (None, 0, {})
    assert {each.stage for each in start.structures.values()} == {"undamaged"}
    for _ in range(213):
        old.redo()
    assert old.scene == saved


def test_it_plays_on(old, tmp_path):
    for _ in range(2):
        old.do(actions.Test("wren", result="success"))
    assert old.scene.creatures["wren"].state == "stabilized"
    assert "Round 319: room d4 comes down." in str(old.do(actions.Next("phase", through=True)))
    assert old.scene.structures["wall-20"].strength.ruin == 1
    assert old.do(actions.Dig("room-h4", points=40, through=True)).scene.round == 1028
    assert old.scene.creatures["odo"].conditions == []
    old.do(actions.Attack("boulder", at=(45, 35), origin=(35, 35)), dice=[20])
    export(old, tmp_path / "after.dd2vtt")
    with Table.new(tmp_path / "again.petard", tmp_path / "after.dd2vtt") as again:
        assert again.scene.zones.keys() == old.scene.zones.keys()


def sql(file, statement):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(statement).fetchall()


def lines_of(table):
    return [f"{news.round} {line}" for news in table.news() for line in news.lines]


def test_the_players_log_reads_as_it_did(old):
    query = "SELECT json_extract(news, '$.round') || ' ' || value FROM entries, "
    query += "json_each(news, '$.lines') WHERE status = 'done' ORDER BY number, key"
    with closing(sqlite3.connect(f"{SAVED.as_uri()}?mode=ro", uri=True)) as db:
        assert lines_of(old) == [line for (line,) in db.execute(query)]


def test_an_old_log_keeps_no_trace_of_what_was_hidden_or_renamed(tmp_path):
    """Its GM hid a ninja, a spy and a room, renamed a vampire and a room, and set the title."""
    with Table(shutil.copy(WITH_SECRETS, tmp_path)) as table:
        assert [line.removeprefix("0 ") for line in lines_of(table)] == [
            "Ilse comes into view.",
            "Butler comes into view.",
            "Rat comes into view.",
            "Goblin 3 comes into view.",
            "Butler: hurt.",
            "Parlor is shaking.",
            "Ilse: hit points 20 → 2; knocked down; pinned.",
            "Butler: badly hurt; knocked down.",
            "Goblin 3: down; knocked down.",
            "Rat: down; knocked down.",
            "Debris falls in the parlor.",
            "A door opens.",
        ]
        table.redo()
        assert "0 Count: hurt." in lines_of(table)
        titles = [players_view(table.undo().scene).title for _ in range(8)]
        assert titles == ["Cave", "Cave", *[""] * 6]
        assert table.scene.title == "Lair of the lich"
        back = {"0 Ninja: hurt.", "0 Spy comes into view.", "0 Room l6 is shaking."}
        assert back | {"0 Vampire: hurt."} <= set(lines_of(table))


def test_a_number_that_the_players_already_knew_is_kept(tmp_path):
    with Table(shutil.copy(WITH_SECRETS, tmp_path)) as table:
        seen = players_view(table.do(actions.Move("goblin-2", "parlor")).scene).creatures
        assert (seen["goblin-1"].health, seen["goblin-3"].health) == ("unhurt", "down")


def test_it_ends_in_the_format_of_a_new_table(old, table):
    columns = "SELECT m.name, c.name, c.type FROM sqlite_schema m, pragma_table_info(m.name) c"
    for query in f"{columns} ORDER BY m.name, c.cid", "PRAGMA user_version":
        assert sql(old.path, query) == sql(table.path, query)
    assert sql(old.path, "PRAGMA user_version") == [(max(migrations.STEPS),)] == [(storage.FORMAT,)]
    assert sql(old.path, "SELECT names FROM state WHERE choices LIKE '%fabric%'") == []


def test_it_keeps_its_own_rules_and_saves_the_defaults_of_new_ones(file, monkeypatch):
    def as_if_older(table):
        for rules in table.values("rules"):
            del rules["stress"]
            rules["collapse"]["quiet_after"] = 7

    monkeypatch.setitem(migrations.STEPS, 2, [*migrations.STEPS[2], as_if_older])
    assert Table(file).scene.rules.collapse.quiet_after == 7
    saved = "SELECT json_extract(choices, '$[0].stress.marks.major') FROM state"
    saved += " WHERE field = 'rules'"
    assert sql(file, saved) == [(3,)]


def test_a_migration_that_fails_changes_nothing(file, monkeypatch):
    def spoil(table):
        for zone in table.values("zones"):
            zone["kind"] = 7

    monkeypatch.setitem(migrations.STEPS, 2, [*migrations.STEPS[2], spoil])
    with pytest.raises(Refused):
        Table(file)
    assert file.read_bytes() == SAVED.read_bytes()


def test_programs_that_open_it_at_once_migrate_it_once(file):
    command = [sys.executable, "-m", "petard", "next", file]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait() for each in running] == [0, 0, 0]
    assert Table(file).revision == 313


def test_a_read_only_one_is_read_and_left_as_it_is(file, monkeypatch):
    # Root may write to anything, so the file is opened as SQLite opens one that it may not.
    connect = sqlite3.connect
    with monkeypatch.context() as locked:
        locked.setattr(sqlite3, "connect", lambda to, **k: connect(to.replace("=rw", "=ro"), **k))
        table = Table(file)
        test_it_opens_whole(table)
        with pytest.raises(Refused, match="read-only"):
            table.do(actions.Next())
        assert file.read_bytes() == SAVED.read_bytes()
    assert table.do(actions.Next(), revision=table.revision).scene.round == 309


def test_an_old_copy_put_in_an_open_table_s_place_is_migrated(table, file):
    file.replace(table.path)
    test_it_opens_whole(table)


@pytest.mark.parametrize(
    "damage",
    ["DELETE FROM meta", "DELETE FROM state", "UPDATE state SET value = 0 WHERE field = 'zones'"],
)
def test_a_damaged_one_is_refused_and_left_as_it_is(file, damage):
    sql(file, damage)
    before = file.read_bytes()
    with pytest.raises(Refused, match="damaged"):
        Table(file)
    assert file.read_bytes() == before


def test_damage_is_neither_hidden_nor_spread_by_a_migration(file, tmp_path):
    other = shutil.copy(file, tmp_path / "other.petard")
    sql(other, "UPDATE state SET value = '309' WHERE field = 'round'")
    with pytest.raises(Refused, match="damaged"):
        Table(other)
    sql(file, "UPDATE entries SET changes = x'00', told = x'00' WHERE number = 14")
    assert Table(file).do(actions.Next()).scene.round == 309
