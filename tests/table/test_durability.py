"""Real processes, killed, racing each other, and out of room."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from petard import Table
from petard.actions import Next

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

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
