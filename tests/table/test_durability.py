"""Real processes, killed, racing each other, and out of room."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from petard import Refused, Table, build
from petard.actions import Next, Set
from petard.table.storage import Storage

KILLS = int(os.environ.get("PETARD_KILLS", 8))
WRITER = """
import sys
from petard import Table
from petard.actions import Set
table = Table(sys.argv[1])
while True:
    hp = table.scene.creatures["pilot"].body.hp + 1
    table.do(Set(["pilot", "trooper"], {"hp": hp, "notes": "x" * (hp % 1999)}))
    print(hp, flush=True)
"""


def python(code, *args, **options):
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def test_a_killed_writer_leaves_the_table_before_or_after_its_action(table):
    moments = random.Random(1)
    for _ in range(KILLS):
        with python(WRITER, table.path) as writer:
            first = writer.stdout.readline()
            time.sleep(moments.uniform(0, 0.03))
            writer.kill()
            acknowledged = int((first + writer.stdout.read()).split()[-1])
        with Table(table.path) as after:
            pilot, trooper = (after.scene.creatures[n].body.hp for n in ("pilot", "trooper"))
            assert pilot == trooper == 50 + after.revision - 1
            assert pilot - acknowledged in (0, 1)


def test_writers_at_once_lose_nothing(table):
    code = "import sys, petard\ntable = petard.Table(sys.argv[1])\n"
    code += "for _ in range(30): table.do(petard.actions.Next())"
    writers = [python(code, table.path) for _ in range(3)]
    for _ in range(30):
        table.do(Next())
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0, 0]
    assert (table.scene.round, table.revision) == (120, 121)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX's limit on a file's size")
def test_a_disk_with_no_room_gets_a_message_and_changes_nothing(table):
    import resource

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (table.path.stat().st_size,) * 2)

    before = table.scene
    line = ["create", table.path, "creature", "rat", "hp=1", "count=900"]
    command = [sys.executable, "-m", "petard", *line]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=no_room)
    assert (done.returncode, done.stdout) == (2, "")
    assert "full" in done.stderr
    with Table(table.path) as after:
        assert (after.scene, after.revision) == (before, 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_gets_a_message_and_the_action_stands(table):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "petard", "next", table.path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert table.scene.round == 1


def test_a_read_only_table_can_be_read_and_refuses_changes(table, monkeypatch):
    # Root may write to anything, so the file is opened as SQLite opens one that it may not.
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda to, *a, **k: connect(to.replace("=rw", "=ro"), *a, **k)
    )
    with Table(table.path) as locked:
        with pytest.raises(Refused, match="read-only"):
            locked.do(Next())
        assert locked.scene == table.scene


def test_a_copy_written_over_an_open_table_is_read_though_the_files_times_stand_still(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Storage, "_file_state", lambda _: (1, 2, 3, 4))
    ours = Table.new(tmp_path / "ours", build({"creatures": {"guard": {"hp": 9}}}))
    shutil.copy(ours.path, tmp_path / "theirs")
    Table(tmp_path / "theirs").do(Set(["guard"], {"hp": 2}))
    ours.do(Set(["guard"], {"hp": 7}))
    assert ours.scene.creatures["guard"].body.hp == 7
    ours.path.write_bytes((tmp_path / "theirs").read_bytes())
    assert ours.scene.creatures["guard"].body.hp == 2
