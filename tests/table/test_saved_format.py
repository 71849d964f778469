"""A table saved by a release opens, whole, in every later one.

format-1.petard was written by release 0.1.0. Never regenerate or edit it: if a change breaks
this test, write a migration.
"""

import hashlib
import shutil
from pathlib import Path

import pytest

from petard import Table, actions, export
from petard.table import gm_view, players_view

SAVED = Path(__file__).with_name("format-1.petard")


@pytest.fixture
def old(tmp_path):
    with Table(shutil.copy(SAVED, tmp_path)) as table:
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
        assert 0 < len(again.scene.zones) < len(old.scene.zones)
