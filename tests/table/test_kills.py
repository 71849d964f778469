"""Writers that are killed in the middle of a long chain of explosions, and of a migration."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from petard import Table, build
from petard.actions import Attack, Next

FORMAT_1 = Path(__file__).with_name("format-1.petard")
KEGS = 1000

# The child counts its SQL statements. At the chosen one it says so, and waits to be killed.
PAUSING = """
import os, sqlite3, sys
path, pause_at, count, connect = sys.argv[1], int(sys.argv[2]), 0, sqlite3.connect

def trace(statement):
    global count
    count += 1
    if count == pause_at:
        print("paused", flush=True)
        sys.stdin.read()
        os._exit(1)
    if statement.upper().startswith(("BEGIN IMMEDIATE", "COMMIT")):
        print(statement.split()[0].upper(), count, flush=True)

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")  # So that half-made pages reach the disk.
    db.set_trace_callback(trace)
    return db

sqlite3.connect = traced
from petard import Table, actions
table = Table(path)
"""
CHAIN = """
table.do(actions.Next())
print("acknowledged", flush=True)
table.do(actions.Attack("keg-0", damage="10"))
"""


def command(code, path, pause_at):
    return [sys.executable, "-c", PAUSING + code, str(path), str(pause_at)]


def last_write(code, path):
    """Run the child to its end, and return the first and last statements of its last write."""
    lines = subprocess.check_output(command(code, path, 0), text=True).splitlines()
    begin = max(n for n, line in enumerate(lines) if line.startswith("BEGIN"))
    return [int(line.split()[1]) for line in lines[begin : begin + 2]]


def killed(code, path, pause_at):
    """Kill the child at one of its statements, and return the lines that it had printed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(code, path, pause_at), **pipes) as child:
        lines = []
        while (line := child.stdout.readline().strip()) not in ("paused", ""):
            lines.append(line)
        child.kill()
    assert line == "paused"
    return lines


def contents(path):
    """Open a table, which recovers or migrates it, and return all that it holds."""
    with Table(path) as table:
        found = table.scene, [(e.summary, e.lines) for e in table.log()], table.news()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return found


@pytest.fixture(scope="module")
def kegs(tmp_path_factory):
    keg = {"kind": "object", "hp": 5, "explodes": "powder"}
    places = ([5 + 8 * (n % 40), 5 + 8 * (n // 40)] for n in range(KEGS))
    document = {
        "attacks": {"powder": {"damage": "6d6", "area": "10 ft radius"}},
        "structures": {f"keg-{n}": keg | {"at": at} for n, at in enumerate(places)},
    }
    path = tmp_path_factory.mktemp("kegs") / "kegs.petard"
    Table.new(path, build(document), seed=1).close()
    return path


def test_a_writer_killed_in_a_chain_loses_only_that_chain(kegs, tmp_path):
    finished, expected = (shutil.copy(kegs, tmp_path / name) for name in ("finished", "expected"))
    begin, commit = last_write(CHAIN, finished)
    assert not any(keg.standing for keg in contents(finished)[0].structures.values())
    with Table(expected) as table:
        table.do(Next())
    for pause_at in begin + 1, (begin + commit) // 2, commit:
        path = shutil.copy(kegs, tmp_path / f"killed-{pause_at}")
        assert "acknowledged" in killed(CHAIN, path, pause_at)
        left = path.read_bytes()
        assert contents(path) == contents(expected)
    assert left != path.read_bytes(), "the last kill should have left changes to roll back"
    with Table(path) as table:
        table.do(Attack("keg-0", damage="10"))
    assert contents(path) == contents(finished)


def test_a_migration_that_is_killed_is_made_again(tmp_path):
    finished = shutil.copy(FORMAT_1, tmp_path / "finished")
    begin, commit = last_write("", finished)
    expected = contents(finished)
    assert len(expected[1]) == 310
    for pause_at in (begin + commit) // 2, commit:
        path = shutil.copy(FORMAT_1, tmp_path / f"killed-{pause_at}")
        killed("", path, pause_at)
        assert path.read_bytes() != FORMAT_1.read_bytes()
        assert contents(path) == expected
