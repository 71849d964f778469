import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from petard.actions import ACTIONS
from petard.cli import cli
from petard.rulings import RULINGS
from tests.playing import EXAMPLES

COMMANDS = cli.list_commands(click.Context(cli))


@pytest.fixture(autouse=True)
def game(petard):
    petard(["new", "t.petard", "--from", str(EXAMPLES)])


def test_the_walk_through(petard):
    petard("attack t.petard laser-pistol trooper")
    petard("attack t.petard cannon pilot")
    before = petard.json("show t.petard")
    assert (before["creatures"]["trooper"]["armor"], before["creatures"]["trooper"]["hp"]) == (
        [3],
        10,
    )
    assert (before["structures"]["bulkhead"]["left"], before["creatures"]["pilot"]["hp"]) == (9, 30)
    petard("attack t.petard boulder castle ilse --dice 17,7,7,7,8,8")
    after = petard.json("show t.petard")
    assert (
        after["structures"]["curtain-wall"].items()
        >= {"kind": "wall", "ruin": 7, "stage": "razed"}.items()
    )
    assert after["structures"]["castle"]["ruin"] == 1
    assert (after["creatures"]["ilse"]["marks"], after["creatures"]["ilse"]["stress"]["nerve"]) == (
        1,
        0,
    )
    for zone in after["zones"].values():
        assert zone.items() >= {"points": 16, "degree": 1, "failed": False, "indoor": True}.items()
    assert (
        after["creatures"]["odo"].items() >= {"damage": 0, "injuries": {}, "conditions": []}.items()
    )
    petard("undo t.petard")
    assert petard.json("show t.petard") == before
    petard("redo t.petard")
    assert petard.json("show t.petard") == after


def test_narration_ends_with_what_is_owed(petard):
    assert petard("marks t.petard ilse 3").endswith(
        "To decide\n  Ilse is dying: Hope 4, Dread 4. [test, marks]\n"
    )
    assert petard("marks t.petard ilse -1").endswith("Ilse owes 1 Scar. [scar]\n")


def test_words_need_no_quotes_and_set_takes_several_names(petard):
    petard("next t.petard 2 minutes")
    petard("set t.petard pilot trooper hp=3 'notes=a = b'")
    shown = petard.json("show t.petard")
    assert (shown["round"], shown["creatures"]["trooper"]["hp"]) == (24, 3)
    assert petard.json("show t.petard pilot")["pilot"]["notes"] == "a = b"


def test_adding_a_party_and_exporting_the_scene(petard):
    Path("party.toml").write_text("creatures.wren = { hp = 9, side = 'party', zone = 'Hall' }")
    petard("add t.petard party.toml")
    assert "party.toml: creatures.wren: the name" in petard.refusal("add t.petard party.toml")
    petard("export t.petard out.toml")
    assert "already exists" in petard.refusal("export t.petard out.toml")
    petard("new u.petard --from out.toml")
    assert petard.json("show u.petard") == petard.json("show t.petard")


def test_prompts_name_whose_roll_it_is_and_skip_the_others(petard):
    result = petard.run("drop t.petard gatehouse --ask", keys="failed\n4\n")
    assert "Odo: roll 2d12 for DEX to evade debris" in result.stderr
    assert "Autocart" not in result.stderr
    assert (
        "Autocart: roll 4d10"
        in petard.run("drop t.petard gatehouse --ask-all", keys="passed\n4\n").stderr
    )


@pytest.mark.parametrize(
    "line",
    [
        "attack t.petard boulder castle --no-spill --dice 17,8,8,1",
        "attack t.petard boulder castle --ask",
        "attack t.petard boulder catsle",
        "set t.petard ilse marks",
        "next t.petard -1",
        "redo t.petard",
        "new t.petard",
        "show missing.petard",
        "export t.petard t.petard --force",
    ],
)
def test_a_refusal_changes_nothing(petard, line):
    before = Path("t.petard").read_bytes()
    assert "Error: " in petard.refusal(line, keys="")
    assert (Path("t.petard").read_bytes(), os.listdir()) == (before, ["t.petard"])  # noqa: PTH208


def test_rules_marks_what_is_ours_and_what_the_scene_changed(petard):
    petard("set t.petard rules collapse.giving_way.wall=3d8")
    sources = {key: each["source"] for key, each in petard.json("rules t.petard").items()}
    assert (sources["collapse.degrees"], sources["ruin.materials"]) == ("ours", "game")
    assert sources["collapse.giving_way"] == "ours"
    assert "changed in this scene: wall" in petard("rules t.petard")
    assert "Petard's stand-ins" in petard("drop t.petard hall")
    assert "wall: 3d8" in petard("rules t.petard")


def test_names_stay_text_in_a_terminal(petard):
    name = "[red]\x1b[2J\x9b'; DROP TABLE state; --"
    petard(["rename", "t.petard", "pilot", name])
    for line in "show", "show --json", "show --player", "log", f"heal {shlex.quote(name)} 1":
        command, *rest = shlex.split(line)
        result = petard.run([command, "t.petard", *rest], color=True)
        assert "[red]" in result.stdout or command == "heal"
        assert "\x1b[2J" not in result.output
        assert "\x9b" not in result.output


def test_color_only_on_a_terminal(petard):
    assert "\x1b[" in petard.run("next t.petard", color=True).stdout
    assert "\x1b[" not in petard("next t.petard")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(petard, name):
    assert f"petard {name} " in petard(f"{name} --help").partition("Example")[2]
    assert f"\n  {name} " in petard("--help")


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("att", ["attack"]),
        ("attack t.petard l", ["laser-pistol"]),
        ("attack t.petard boulder c", ["curtain-wall", "castle"]),
        ("scar t.petard ilse w", ["wit"]),
    ],
)
def test_completion(words, offered):
    settings = {"COMP_WORDS": f"petard {words}", "COMP_CWORD": str(len(words.split()))}
    env = os.environ | settings | {"_PETARD_COMPLETE": "bash_complete"}
    done = subprocess.run([sys.executable, "-m", "petard"], env=env, capture_output=True, text=True)
    assert [line.removeprefix("plain,") for line in done.stdout.split()] == offered


def test_the_bundled_siege_plays_to_its_end(petard):
    told = petard("demo siege.petard")
    for beat in "razed", "comes down", "→ 0, destroyed", "dying", "takes a Scar":
        assert beat in told
    assert petard.json("show siege.petard")["creatures"]["maren"]["scars"]


def test_the_manual_lists_every_command():
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")
    assert [name for name in COMMANDS if not re.search(rf"`(.*petard )?{name}\b", manual)] == []


@pytest.mark.parametrize("name", [*ACTIONS, *RULINGS])
def test_the_example_in_each_commands_help_is_understood(petard, name):
    Path("t.petard").rename("game.petard")
    Path("party.toml").write_text("creatures.wren.hp = 9")
    example = petard(f"{name} --help").partition("Example:")[2].strip().removeprefix("petard ")
    result = petard.run(example)
    # Some need a state of play that this table is not in, such as someone who is pinned.
    assert not re.search("Usage|unknown|expected|out of range", result.stderr), result.stderr
    assert result.stdout or result.stderr.startswith("Error: ")


def test_one_fire_arrow_brings_down_the_tower_and_the_bridge(petard):
    petard("demo tower.petard --scene tower")
    shown = petard.json("show tower.petard")
    fallen = {name for name, zone in shown["zones"].items() if zone["failed"]}
    assert fallen == {"cellar", "toll-hall", "guardroom", "lookout", "bridge"}
    assert shown["zones"]["cellar"]["burning"]
    places = {name: shown["creatures"][name]["zone"] for name in ("ilse", "osk", "watchman")}
    assert places == {"ilse": "east-road", "osk": "river", "watchman": "cellar"}


def test_show_lists_only_the_zones_of_a_big_map_where_something_is_happening(petard):
    rooms = "".join(f"[zones.room-{n}]\n" for n in range(101))
    Path("big.toml").write_text(f'{rooms}[creatures.orc]\nhp = 5\nzone = "room-7"\n')
    petard("new big.petard --from big.toml")
    petard("set big.petard room-9 points=3")
    shown = petard("show big.petard")
    assert re.findall(r"(?m)^  room-\d+", shown) == ["  room-7", "  room-9"]
    assert "99 quiet, empty zones are listed with --all." in shown
    assert len(re.findall(r"(?m)^  room-\d+", petard("show big.petard --all"))) == 101
