"""Each part of the damage keeps its own type."""

from fractions import Fraction
from pathlib import Path

import pytest

from petard.actions import Attack
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.parsing.values import read
from tests.playing import Game

IMP = (Path(__file__).parents[1] / "cases/mixed-types.toml").read_text()
SCENE = """
[zones]
barn = { supports = "wood" }
[structures]
pane = { material = "glass" }
floe = { material = "ice" }
plank = { material = "pine" }
[creatures]
troll = { hp = 90, resists = ["slashing"], vulnerable = ["fire"], immune = ["sonic"] }
knight = { hp = 90, immune = ["fire"], armor = ["5 LSR"] }
ilse = { nerve = 19, proof = ["fire 10"] }
"""


@pytest.mark.parametrize(
    "options",
    [
        {"damage": "1d8 + 2d6[fire]"},
        {"damage": "1d8 slashing plus 2d6 fire"},
        {"damage": "1d8", "type": "slashing", "extra": "2d6[fire]"},
        {"damage": "1d8[slashing] + 2d6", "type": "fire"},
    ],
)
def test_only_the_part_that_is_not_fire_lands_on_an_imp(options):
    game = Game(IMP).do(Attack("imp", **options), "5 3 4")
    assert (game.body("imp").hp, len(game.asked)) == (35, 2)


def test_a_constant_in_extra_damage_is_like_the_dice_before_it():
    assert Game(IMP).do(Attack("imp", damage="8 fire", extra="3")).body("imp").hp == 40


@pytest.mark.parametrize(
    ("target", "damage", "lost"),
    [
        ("troll", "7 slashing plus 5 fire", 13),
        ("troll", "3 slashing plus 1 cold plus 3 slashing", 4),
        ("troll:half", "8 slashing plus 4 fire", 6),
        ("troll", "9 thunder", 0),
        ("troll", "1d1-4 cold plus 2 fire", 4),
        ("knight", "15 cold plus 15 fire", 10),
    ],
)
def test_each_part_is_resisted_on_its_own(target, damage, lost):
    game = Game(SCENE).do(Attack(target, damage=damage))
    assert game.body(target.partition(":")[0]).hp == 90 - lost


def test_a_proof_takes_its_amount_off_its_own_part():
    assert Game(SCENE).do(Attack("ilse", damage="11 cold plus 4 fire")).body("ilse").stress == {
        "nerve": 3
    }


def test_supports_take_their_share_of_each_part():
    game = Game(SCENE).do(
        Attack(damage="20 blast plus 40 fragment", area="5 ft radius", inside="barn")
    )
    assert "leaves 60, and 30 after resistance" in game.text


@pytest.mark.parametrize(
    ("target", "damage", "ruin"),
    [("pane", "1 thunder", 2), ("pane", "1 cold plus 1 sonic", 2), ("pane", "1 cold", 1)],
)
def test_a_check_goes_by_the_most_telling_type(target, damage, ruin):
    assert Game(SCENE).do(Attack(target, demolition=0, damage=damage), "10").ruin(target) == ruin


def test_a_flaming_axe_melts_ice_and_lights_wood():
    axe = {"demolition": 10, "damage": "5 cold plus 1 fire"}
    assert Game(SCENE).do(Attack("floe", **axe), "10").ruin("floe") == 1
    assert Game(SCENE).do(Attack("plank", **axe), "10").scene.structures["plank"].burning


def test_the_odds_keep_the_types_apart():
    action = read(Attack, {"attack": "imp", "damage": "1d8+33 + 20d6[fire]"})
    assert attack_odds(Game(IMP).scene, action, Method(exact=True)).creatures[
        "imp"
    ].down == Fraction(1, 4)
