"""What passes a structure goes on, and `behind` shields only from the other side."""

from fractions import Fraction
from pathlib import Path

import pytest

from petard.actions import Attack, Heal, Set
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.parsing.values import read
from tests.playing import Game

CASES = Path(__file__).parents[1] / "cases"
SIEGE = Path(__file__).parents[2] / "src/petard/demo/siege.toml"

KEEP = """
[attacks]
blast = { demolition = 30, damage = "12", area = "20 ft radius" }
bolt = { demolition = 30, damage = "12" }
[zones]
hall = {}
yard = { kind = "outdoor" }
[rules.collapse]
enabled = false
[structures]
wall = { durability = 30, zones = ["hall", "yard"] }
inner = { durability = 30, behind = "wall" }
shell = { resistance = "2 LSR" }
[creatures]
ann = { hp = 50, zone = "hall", behind = "wall" }
bob = { hp = 50, zone = "hall" }
cat = { hp = 50, behind = "inner" }
dan = { hp = 50, zone = "hall", behind = "shell" }
eve = { hp = 50, zone = "hall", behind = "shell" }
orc = { hp = 50, zone = "yard" }
"""

STREET = """
[map]
width = 100
height = 40
[rules.collapse]
enabled = false
[structures]
plate = { resistance = "2 MSR", line = "20,0 20,20" }
panel = { resistance = "2 LSR", line = "40,0 40,20" }
brick = { material = "brick", line = "20,25 20,35" }
[creatures]
gunner = { hp = 50, at = [2.5, 12.5] }
near = { hp = 50, at = [62.5, 12.5] }
far = { hp = 50, at = [82.5, 12.5] }
aside = { hp = 50, at = [42.5, 2.5] }
lurker = { hp = 50, at = [22.5, 32.5] }
passer = { hp = 50, at = [42.5, 27.5] }
"""


def case(name):
    return Game((CASES / name).read_text())


def hurt(game, full=50):
    creatures = game.scene.creatures
    return {name: full - each.body.hp for name, each in creatures.items() if each.body.hp < full}


def crew(game):
    return [20 - game.body(f"a-crew-{n}").hp for n in (1, 2, 3)]


def test_a_hull_with_no_line_shields_from_an_aimed_area():
    game = case("tank.toml").do(Attack("he", at="50,50", by="tank-b"), "4 4 4 3")
    assert (crew(game), game.left("a-skirt"), game.left("a-hull")) == ([14, 14, 14], 0, 9)


def test_a_shot_through_a_hull_hits_one_of_the_crew_by_an_open_roll():
    game = case("tank.toml").do(Attack("cannon", ["a-hull"]), "4 4 4 3 2")
    assert (crew(game), game.asked) == ([0, 14, 0], ["4d6", "d3"])


def test_a_shot_goes_on_through_each_layer_and_rolls_for_no_one_if_nothing_passes():
    assert crew(case("tank.toml").do(Attack("cannon", ["a-skirt"]), "4 4 4 3 3")) == [0, 0, 14]
    assert case("tank.toml").do(Attack("cannon", ["a-hull"]), "1 1 1 1").asked == ["4d6"]


def test_the_odds_share_a_shot_among_the_crew():
    action = read(Attack, {"attack": "cannon", "targets": "a-hull", "damage": "15 HSD"})
    odds = attack_odds(case("tank.toml").scene, action, Method(exact=True))
    assert [each.hurt for each in odds.creatures.values()] == [Fraction(1, 3)] * 3


def test_an_area_that_catches_one_of_the_crew_reaches_them_all():
    game = case("tank.toml").do(Set(["a-crew-3"], {"at": "none"}))
    assert crew(game.do(Attack("he", at="50,50"), "4 4 4 3")) == [14, 14, 14]


@pytest.mark.parametrize("attack", ["he", "cannon"])
def test_nothing_goes_on_without_spill(attack):
    game = case("tank.toml").do(Attack(attack, ["a-hull"], spill=False), "4 4 4 3")
    assert (crew(game), game.left("a-hull")) == ([0, 0, 0], 9)


def test_an_area_reaches_everything_behind_a_structure_however_deep():
    game = Game(KEEP).do(Attack("blast", ["wall"], demolition=70), "10")
    assert (game.ruin("wall"), game.ruin("inner"), hurt(game)) == (7, 4, {"ann": 12, "cat": 12})
    assert game.text.startswith("Blast on Wall\n")


def test_an_area_on_one_creature_reaches_others_behind_the_same_structure():
    assert hurt(Game(KEEP).do(Attack("blast", ["dan"]))) == {"dan": 8, "eve": 8}


def test_a_shot_on_one_creature_reaches_no_other():
    assert hurt(Game(KEEP).do(Attack("bolt", ["dan"]))) == {"dan": 8}


def test_a_shot_that_breaches_a_wall_may_be_stopped_by_the_next():
    game = Game(KEEP).do(Attack("bolt", ["wall"]), "10 1")
    assert (game.ruin("wall"), game.ruin("inner"), hurt(game)) == (3, 0, {})
    assert hurt(Game(KEEP).do(Attack("bolt", ["wall"]), "10 2")) == {"ann": 12}


def test_a_shot_does_not_go_on_to_the_dead():
    game = Game(KEEP).do(Set(["dan"], {"state": "dead"})).do(Attack("bolt", ["shell"]))
    assert (hurt(game), game.asked) == ({"eve": 8}, [])


@pytest.mark.parametrize(
    ("attack", "harm"),
    [
        (Attack("bolt", ["ann"], by="orc", demolition=0), {}),
        (Attack("bolt", ["ann"], by="bob", demolition=0), {"ann": 12}),
        (Attack("bolt", ["ann"], by="cat", demolition=0), {"ann": 12}),
        (Attack("blast", ["ann"], inside="hall", demolition=0), {"ann": 12}),
        (Attack("blast", ["ann"], inside="yard", demolition=0), {}),
        (Attack("blast", ["hall"], demolition=0), {"ann": 12, "bob": 12, "dan": 8, "eve": 8}),
        (Attack("bolt", ["dan"], by="bob"), {"dan": 8}),
        (Attack("bolt", ["dan"], by="eve"), {"dan": 12}),
        (Attack("bolt", ["shell"], by="eve"), {}),
    ],
)
def test_a_structure_shields_only_from_its_other_side(attack, harm):
    assert hurt(Game(KEEP).do(attack)) == harm


@pytest.mark.parametrize(
    ("by", "stress"), [("tobin", {"might": 2}), (None, {"might": 2}), ("raider-1", {})]
)
def test_the_map_decides_whether_a_wall_shields_from_an_axe(by, stress):
    game = Game(SIEGE.read_text()).do(Set(["raider-1"], {"at": "42.5,32.5"}))
    game.do(Attack("greataxe", ["maren"], by=by), "7")
    assert game.body("maren").stress == stress
    assert ("No attacker is given" in game.text) == (by is None)


def test_a_shot_goes_on_along_its_line_to_the_first_creature():
    game = Game(STREET).do(Attack(damage="10 MSD", at="20,12.5", by="gunner"))
    # 8 MSD passes the plate, and 14 LSD the panel.
    assert (game.left("plate"), game.left("panel"), hurt(game)) == (0, 0, {"near": 28})


def test_a_shot_that_breaches_a_wall_reaches_only_someone_just_behind_it():
    shot = Attack(demolition=30, damage="9", at="20,27.5", origin="0,27.5")
    assert hurt(Game(STREET).do(shot, "10")) == {"lurker": 9}
    assert hurt(Game(STREET).do(shot, "9")) == {}


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"crit": True}, "The Crit"),
        ({"targets": ["bob:crit"]}, "The Crit"),
        ({"potential": "wit"}, "The Potential"),
        ({"drive": 5}, "The drive"),
        ({"demolition": 5}, "The Demolition bonus"),
        ({"technique": "precise"}, "The technique"),
        ({"distance": "waived"}, "The distance from walls"),
        ({"damage": "3 fire", "type": "cold"}, "The type"),
    ],
)
def test_an_option_that_can_have_no_effect_says_so(options, note):
    game = Game(KEEP).do(Attack("bolt", **{"targets": ["bob"]} | options))
    assert (game.text.count("has no effect"), f"\n{note} has no effect" in game.text) == (1, True)


def test_options_that_matter_pass_without_remark():
    attack = Attack(
        "boulder",
        ["ilse", "odo", "stable"],
        "hall",
        crit=True,
        potential="wit",
        drive=9,
        demolition=9,
        technique="precise",
        distance="waived",
        type="fire",
    )
    assert "no effect" not in Game().do(attack).text
    assert "no effect" not in Game().do(Heal(["ilse"], "5", "wit")).text
    assert "The Potential has no effect" in Game().do(Heal(["pilot"], "5", "wit")).text


def test_left_over_ruin_is_not_said_to_pass_to_something_with_hit_points():
    game = Game("""
        [structures]
        pane = { material = "glass" }
        keg = { kind = "object", hp = 50, behind = "pane" }
        screen = { material = "cloth", behind = "pane" }
    """)
    game.do(Attack("pane", demolition=60, damage="5", area="5 ft radius"), dice="10")
    assert "Pane 0 → 7, razed; 6 pass to the screen." in game.text
    assert "Keg: 5 damage. Hit points 50 → 45." in game.text
