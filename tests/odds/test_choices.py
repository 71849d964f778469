"""Sweeps over named things, their headlines, and the hits needed."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

from petard import build, odds
from petard.actions import Attack

ARMORY = """
[attacks]
sword = { damage = "d8+3" }
fireball = { damage = "20 fire", save = "dex 15", area = "20 ft radius" }
[creatures]
goblin = { hp = 7, count = 3 }
ilse = { hp = 12, saves = { dex = 2 } }
"a|b" = { hp = 45, immune = "fire" }
[structures]
door = { hp = 18 }
"""


@pytest.fixture(autouse=True)
def files(petard):
    Path("armory.toml").write_text(ARMORY)
    weapons = "\ufeffWeapon;Cost;Damage\r\nKnife;1,5;4\r\n=Rifle;50;10 LSD\r\n;;\r\n"
    Path("weapons.csv").write_bytes(weapons.encode())
    Path("armors.csv").write_text('name,layer\nBare,none\nVest,5 LSR\nSuit,"4 MSR, 5 LSR"\n')


def test_a_table_of_weapons_against_a_table_of_armors(petard):
    text = petard('odds penetrate weapons.csv armors.csv "20 TSR" --csv --plot grid.svg')
    rows = [(r["damage"], r["outer layer"], r["median"]) for r in csv.DictReader(text.splitlines())]
    assert rows[:5] == [
        ("Knife", "Bare", "5"),
        ("Knife", "Vest", ""),
        ("Knife", "Suit", ""),
        ("'=Rifle", "Bare", "1"),
        ("'=Rifle", "Vest", "2"),
    ]
    suit = odds.ask("penetrate", damage="10 LSD", layers=["4 MSR", "5 LSR", "20 TSR"])
    assert rows[5:] == [("'=Rifle", "Suit", str(suit.median))]
    assert "Vest" in Path("grid.svg").read_text()


@pytest.mark.parametrize(
    ("weapons", "armors"),
    [
        ("Weapon,Damage\nRifle,10 LSD", "Name,Layers\nBare,none\nSuit,1 LSR + 2 LSR"),
        ("Weapon,Dice,Tier\nRifle,10,LSD", "Name,Armor,Cost\nBare,,0\nSuit,1 LSR + 2 LSR,9"),
        ("Weapon,Damage,Tier\nRifle,10,Light", "Armor,Outer,Inner\nBare\nSuit,1 LSR,2 LSR"),
        ("Weapon,Hit,Damage\rRifle,+3,10 LSD", "Armor,Layer 1,Layer 2,Tier\nBare\nSuit,1,2,L"),
        ("Weapon,Tier,Damage\nRifle,3,10 LSD", "Armor,Layer,Layer\nBare,,\nSuit,1 LSR,2 LSR"),
    ],
)
def test_spreadsheets_laid_out_in_different_ways_agree(weapons, armors):
    Path("w.csv").write_text(weapons)
    Path("a.csv").write_text(armors)
    found = odds.sweep("penetrate", damage=Path("w.csv"), layers=[Path("a.csv"), "100 TSR"])
    # Bare takes 20 a hit. The suit lets 14 through, and is destroyed by it.
    assert found.shown() == {("Rifle", "Bare"): 5, ("Rifle", "Suit"): 6}
    assert found.answers["Rifle", "Suit"].left == [{0: 1}, {0: 1}, {86: 1}]


@pytest.mark.parametrize(
    "rules",
    [{"resistance.rating": "current | original"}, {"resistance": {"rating": "current | original"}}],
)
def test_a_house_rule_may_be_swept_in_the_library(rules):
    found = odds.sweep("penetrate", damage="10 LSD", layers=["9 LSR", "12 TSR"], rules=rules)
    assert found.shown() == {("current",): 3, ("original",): 6}


def test_each_point_of_a_sweep_follows_its_own_house_rules():
    key, lengths = "collapse.degrees.3.fails_after", ["2", "50"]
    question = {"points": 30, "rounds": 1, "exact": True}
    found = odds.sweep("collapse", rules={key: " | ".join(lengths)}, **question)
    alone = [odds.ask("collapse", rules={key: each}, **question) for each in lengths]
    assert list(found.answers.values()) == alone
    assert [each.median for each in alone] == [3, 51]


def test_a_crew_that_fares_alike_shares_one_curve():
    crew = {"hp": 5, "count": 6, "aboard": "tank"}
    scene = build({"creatures": {"tank": {"hp": 12}, "crew": crew}})
    shell = Attack(targets=["tank"], damage="4", area="5 ft radius")
    text = str(odds.simulate(scene, shell, hits=3, workers=1))
    assert "tank: down by hit\n" in text
    assert "crew-1: down by hit (the same for 5 more)\n" in text


def test_a_crew_that_fares_alike_leaves_room_for_its_tank():
    crew = {"hp": 5, "count": 6, "aboard": "tank"}
    scene = build({"creatures": {"tank": {"hp": 50, "armor": "2 TSR"}, "crew": crew}})
    found = odds.sweep_on(scene, targets=["tank"], damage="d8", area="none | 5 ft radius")
    assert found.columns == ["crew-1 hurt", "crew-1 down", "tank hurt"]


def test_other_columns_set_their_own_keys(petard):
    Path("engines.csv").write_text("type,bonus,hits\nram,30,3\nboulder,30,\n")
    points = petard.json("odds demolish 30 --bonus engines.csv --exact")["points"]
    assert [(each["at"], len(each["by_hit"])) for each in points] == [
        ({"bonus": "ram"}, 3),
        ({"bonus": "boulder"}, 1),
    ]
    assert points[0]["by_hit"][-1] == "5963/8000"


def test_choices_as_text_and_as_a_mapping_agree():
    text = odds.sweep("roll", expression="axe: d12 | 2d6[a|b]", at_least=12, exact=True)
    mapping = odds.sweep("roll", expression={"axe": "d12", "maul": "2d6"}, at_least=12, exact=True)
    assert list(text.shown()) == [("axe",), ("2d6[a|b]",)]
    chances = [Fraction(1, 12), Fraction(1, 36)]
    assert list(text.shown().values()) == list(mapping.shown().values()) == chances


def test_a_mapping_of_a_value_s_own_keys_is_no_choice():
    damage = {"dice": "10", "tier": "L"}
    found = odds.sweep("penetrate", damage=damage, layers=["20..21 TSR"], hits=1)
    assert list(found.shown().values()) == [1, 0]


def test_every_attack_of_a_scene_against_every_creature(petard):
    rows = csv.DictReader(petard("odds attack armory.toml * * --exact --csv").splitlines())
    assert [(row["attack"], row["target"], row["target down"]) for row in rows] == [
        ("sword", "goblin", "5/8"),
        ("sword", "ilse", "0"),
        ("sword", "a|b", "0"),
        ("fireball", "goblin", "1"),
        ("fireball", "ilse", "3/5"),
        ("fireball", "a|b", "0"),
    ]


def test_a_name_with_a_bar_in_it_is_one_name(petard):
    assert list(petard.json("odds attack armory.toml sword a|b:half")["creatures"]) == ["a|b"]


def test_an_improvised_attack_s_targets_may_come_first(petard):
    found = petard.json("odds attack armory.toml goblin|ilse --damage weapons.csv")
    assert found["headline"].startswith("Highest: 100%, for =Rifle against goblin (and 1 more).")


def test_the_hits_needed_in_a_scene():
    scene = build({"creatures": {"imp": {"hp": 10}, "ogre": {"hp": 59}}})
    values = {"damage": "4 | 10", "targets": "*", "hits": 8, "trials": 5, "workers": 1}
    found = odds.sweep_on(scene, figure="hits", **values)
    assert list(found.shown().values()) == [3, None, 1, 6]
    assert found.headline == (
        "Fewest hits: 1, for 10 against imp. Most: 6, for 10 against ogre. Over 8 in 1 of 4 cases."
    )


@pytest.mark.parametrize(
    ("line", "headline"),
    [
        (
            "roll d4+0..3 --at-least 5",
            "Highest: 75.0%, for expression 3. Lowest: 0%, for expression 0. "
            "From expression 2 on it is at least 50%.",
        ),
        ("demolish 90 --bonus 1..3 --hits 1", "It is 0% throughout."),
        ("penetrate 4..5 '20 TSR'", "Fewest hits: 4, for damage 5. Most: 5, for damage 4."),
        (
            "demolish 45 --bonus 19..20 --figure hits",
            "Fewest hits: 140, for bonus 20. Never in 1 of 2 cases.",
        ),
    ],
)
def test_a_sweep_has_a_headline(petard, line, headline):
    assert headline in petard(f"odds {line} --plot chart.png").splitlines()


@pytest.mark.parametrize(
    ("line", "table", "says"),
    [
        ("roll 'a: d6 | a: d8'", "", 'two choices are called "a"'),
        ("roll 'd6 |'", "", "one choice is empty"),
        ("roll 'a: d6 | b: 2dd'", "", '"b": expression'),
        ("roll 1..2d6 --figure hits", "", "counts no hits"),
        ("wound none.csv --score 4", "", "none.csv: cannot read it"),
        ("wound t.csv --score 4", "Knife,d4\nAxe,d12", 'needs the heading "damage"'),
        ("wound t.csv --score 4", "", 'needs the heading "damage"'),
        ("wound t.csv --score 4", "name,damage", "nothing to choose from"),
        ("wound t.csv --score 4", "name,damage\nAxe", '"Axe" is empty'),
        ("wound t.csv --score 4", "name,damage\nAxe, big,d12", "a row is longer"),
        ("wound t.csv --score 4", "name,damage\nÉpée,d6", "not UTF-8"),
        ("wound t.csv --score 4", "name,damage,Damage\nAxe,d6,d8", "more than one column"),
        ("wound t.xlsx --score 4", "", "t.xlsx: cannot read it"),
        ("attack armory.toml sword 'ilse | goblni'", "", 'Did you mean "goblin"'),
    ],
)
def test_bad_choices_are_refused(petard, line, table, says):
    Path("t.csv").write_bytes(table.encode("latin-1"))
    assert says in petard.refusal(f"odds {line}")
