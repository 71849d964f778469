"""A table's file is shared, damaged or taken away while it is being served."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from petard import Table
from tests.playing import EXAMPLES
from tests.web.serving import once_closed, watching


def test_the_server_and_several_commands_lose_none_of_each_other_s_actions(siege):
    command = [sys.executable, "-m", "petard", "next", siege.file]
    with watching(siege.served.api, f"{siege.page}events") as events, ThreadPoolExecutor(6) as pool:
        jobs = [pool.submit(subprocess.check_output, command) for _ in range(4)]
        jobs += [pool.submit(siege.do, "next") for _ in range(30)]
        assert all(job.result() for job in jobs)
        assert any("<b>34</b>" in text for _, text in events)
    assert siege.view()["revision"] == 35


def cut_short(file):
    with file.open("r+b") as opened:
        opened.truncate(file.stat().st_size // 2)


def test_a_read_only_table_refuses_until_it_is_writable_again(siege):
    siege.do("next")
    siege.file.chmod(0o444)
    with suppress(PermissionError), siege.file.open("r+b"):
        pytest.skip("this user can write to any file")
    assert "read-only" in siege.post("/actions/next").json()["error"]
    assert siege.view()["round"] == 1
    siege.file.chmod(0o644)
    assert siege.do("next")["round"] == 2


def swap(new, file):
    once_closed(os.replace, new, file)


def other_table(file):
    Table.new(other := file.with_suffix(".other"), EXAMPLES).close()
    return other


@pytest.mark.parametrize(
    ("mishap", "status", "words"),
    [
        (cut_short, 422, "damaged or cut short"),
        (lambda file: file.write_bytes(b""), 422, "not a Petard table"),
        (lambda file: once_closed(file.unlink), 404, "no table called"),
    ],
    ids=["cut short", "emptied", "deleted"],
)
def test_a_ruined_file_is_reported_and_a_copy_brings_it_back(served, siege, mishap, status, words):
    siege.do("next")
    copy = siege.file.read_bytes()
    with watching(served.api, f"{siege.page}events") as events:
        next(events)
        mishap(siege.file)
        assert list(events) == []
    for reply in siege.get(), siege.post("/actions/next"), served.api.get(f"{siege.page}events"):
        assert (reply.status_code, words in reply.json()["error"]) == (status, True), reply.text
    assert served.api.get("/").status_code == 200
    siege.file.write_bytes(copy)
    assert siege.do("next")["round"] == 2
    with siege.players() as player:
        assert player.get("view").json()["view"]["round"] == 2


@pytest.mark.parametrize("put", [shutil.copyfile, swap])
def test_another_table_put_in_its_place_is_the_gm_s_alone(siege, put):
    with siege.players() as player, watching(player) as events:
        next(events)
        put(other_table(siege.file), siege.file)
        assert list(events) == []
        assert player.get("view").status_code == 404
    assert "ilse" in siege.view()["creatures"]


@pytest.mark.parametrize("put", [shutil.copyfile, swap])
def test_a_copy_that_went_another_way_is_taken_as_it_is(siege, petard, put):
    shutil.copyfile(siege.file, "copy.petard")
    petard(["next", "copy.petard", "5 rounds"])
    siege.do("next")
    put("copy.petard", siege.file)
    assert siege.view()["round"] == 5
    assert siege.do("next")["round"] == 6


@pytest.mark.parametrize("put", [shutil.copyfile, swap])
def test_a_revision_of_the_file_that_was_replaced_is_stale(siege, petard, put):
    shutil.copyfile(siege.file, "copy.petard")
    petard(["next", "copy.petard", "5 rounds"])
    revision = siege.do("next")["number"]
    put("copy.petard", siege.file)
    assert siege.post("/actions/next", revision=revision).status_code == 409
    assert siege.do("next", revision=siege.view()["revision"])["round"] == 6
