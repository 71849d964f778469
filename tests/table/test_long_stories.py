"""A long chain is abridged for reading aloud, and keeps its arithmetic one option away."""

from itertools import count
from pathlib import Path

import pytest

from petard import Table, build
from petard import actions as do
from petard.narration import STAND_INS

POWDER = {"damage": "10", "demolition": 20, "area": "10 ft radius"}
BURST = {"damage": "10", "area": "20 ft radius"}


@pytest.fixture
def new(tmp_path):
    numbers = count()
    return lambda **scene: Table.new(tmp_path / f"{next(numbers)}.petard", build(scene), seed=1)


def walls(number, **keys):
    return {f"wall-{n}": {"material": "pine"} | keys for n in range(1, number + 1)}


def keg(**keys):
    return {"kind": "object", "hp": 2, "explodes": "powder"} | keys


def aloud(result):
    return [line.text for line in result.entry.lines if line.tone != "secret"]


def test_a_small_attack_keeps_its_arithmetic(new):
    table = new(structures=walls(6), creatures={"orc": {"hp": 15, "count": 3}})
    result = table.do(do.Attack("bomb", [*walls(6), "orc"], demolition=10, **BURST), dice=[12])
    assert result.entry.full == []
    assert len(aloud(result)) == 1 + 6 + 1 + 3


def test_people_come_before_unharmed_walls(new):
    table = new(structures=walls(26), creatures={"orc": {"hp": 15}})
    result = table.do(do.Attack("fireball", [*walls(26), "orc"], **BURST))
    assert aloud(result)[0].startswith("Fireball on Orc, Wall 1,")
    assert aloud(result)[1:] == [
        "Damage 10.",
        "Orc: 10 damage. Hit points 15 → 5.",
        "26 sections are unharmed.",
    ]
    assert str(result.in_full()).count("is unharmed") == 26


def test_like_results_share_a_line_after_one_example(new):
    table = new(structures=walls(20, durability=20), creatures={"orc": {"hp": 9, "count": 3}})
    result = table.do(do.Attack("bomb", [*walls(20), "orc"], demolition=10, **BURST), dice=[10])
    assert aloud(result)[1:] == [
        "Damage 10.",
        "Orc 1, Orc 2 and Orc 3 are down.",
        "d20 10 + 10 = 20 against Durability 20: 1 Ruin. Wall 1: 0 → 1, battered.",
        "19 more sections are battered.",
    ]


def test_a_wall_that_falls_in_front_of_someone_is_told_first(new):
    table = new(
        structures=walls(20) | {"gate": {"hp": 4}}, creatures={"orc": {"hp": 15, "behind": "gate"}}
    )
    result = table.do(do.Attack("bomb", [*walls(20), "gate"], demolition=0, **BURST), dice=[2])
    assert [line.partition(":")[0] for line in aloud(result)[2:4]] == ["Gate", "Orc"]


def test_a_strike_on_the_downed_is_one_line(new):
    table = new(zones={"hall": {}}, creatures={"orc": {"hp": 0, "max_hp": 9, "zone": "hall"}})
    assert [line for line in aloud(table.do(do.Drop("hall"))) if "Orc" in line] == [
        "Orc is struck by debris."
    ]


def test_a_field_of_kegs_is_a_few_lines(new):
    kegs = {f"keg-{n}": keg(at=[10 + 8 * (n % 20), 10 + 8 * (n // 20)]) for n in range(200)}
    table = new(
        map={"width": 200, "height": 100},
        attacks={"powder": POWDER},
        structures=kegs,
        creatures={"ogre": {"hp": 90, "at": [14, 14], "side": "party"}},
    )
    result = table.do(do.Attack("shot", ["keg-0"], damage="5"))
    left = result.scene.creatures["ogre"].body.hp
    assert aloud(result)[-2:] == [
        "Keg 0, keg 1, keg 2, keg 3 and 196 more explode.",
        f"Ogre is hurt: hit points 90 → {left}.",
    ]
    assert len(result.entry.lines) < 6
    assert sum(event["event"] == "exploded" for event in result.entry.events) == 200
    table.undo()
    assert str(table.redo().in_full()).count(" explodes.") == 200


def test_an_hour_of_fire_is_readable(new):
    rooms = {f"room-{n}": {"supports": "wood"} for n in range(41)}
    planks = {
        f"wall-{n}": {"material": "pine", "zones": [f"room-{n // 6}", f"room-{n // 6 + 1}"]}
        for n in range(240)
    }
    table = new(zones=rooms, structures=planks)
    table.do(do.Ignite(["room-0"]))
    result = table.do(do.Next("1 hour"))
    assert len(result.entry.full) > 1000
    assert len(result.lines) < 25
    razed = sum(not each.standing for each in result.scene.structures.values())
    assert f"and {razed - 4} more are razed." in str(result)


@pytest.mark.parametrize("orcs", [1, 5, 30])
def test_what_is_hidden_changes_no_line_that_is_read_aloud(new, orcs):
    def told(spies, doors):
        table = new(
            structures={
                name: wall | {"kind": "door", "secret": True} if n % 2 else wall
                for n, (name, wall) in enumerate(walls(12).items())
                if doors or not n % 2
            },
            creatures={"orc": {"hp": 9, "count": orcs}}
            | {f"spy-{n}": {"hp": 9, "hidden": True} for n in range(spies)},
        )
        everything = [*table.scene.structures, *table.scene.creatures]
        return aloud(table.do(do.Attack("bomb", everything, demolition=9, **BURST), dice=[10]))

    assert told(0, False) == told(3, True) == told(40, True)


def test_the_rolls_of_a_blast_out_of_sight_are_secret(new):
    table = new(
        attacks={"powder": POWDER},
        zones={"hall": {}, "vault": {"revealed": False}},
        structures={"keg": keg(zones=["vault"])},
        creatures={"ilse": {"hp": 30, "zone": "hall"}, "rat": {"hp": 3, "zone": "vault"}},
    )
    entry = table.do(do.Attack("bomb", ["ilse", "keg"], **BURST | {"damage": "5"})).entry.in_full()
    rolls = {line.text: line.tone for line in entry.lines if line.text.startswith("Damage")}
    assert rolls == {"Damage 5.": "plain", "Damage 10.": "secret"}


def test_the_note_on_stand_ins_is_given_once_for_a_table(new):
    table = new(zones={"hall": {}})
    assert STAND_INS in str(table.do(do.Drop("hall")))
    assert STAND_INS not in str(table.do(do.Drop("hall")))
    assert STAND_INS not in str(Table(table.path).do(do.Drop("hall")))


def test_the_command_line_reminds_of_fires_once_and_has_the_arithmetic(petard):
    Table.new(Path("t.petard"), build({"structures": walls(20)})).close()
    names = " ".join(walls(20))
    lit = petard(f"ignite t.petard {names}")
    assert "20 sections catch fire." in lit
    assert lit.count("[extinguish]") == 1
    assert petard("next t.petard") == "Round 1\n"
    assert len(petard.json("next t.petard")["decisions"]) == 20
    assert petard("show t.petard").count("burning") == 20 + 1
    assert (
        petard("log t.petard").count("alight"),
        petard("log t.petard --full").count("alight"),
    ) == (0, 20)
    assert petard(f"extinguish t.petard {names} --full").count("is out") == 20
