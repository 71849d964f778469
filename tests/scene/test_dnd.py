from fractions import Fraction

import pytest

from petard import Refused
from petard.actions import Attack, Draw, Rest, Set
from petard.odds import Method, attack_odds
from petard.parsing.values import read
from petard.scene.resolution.harmless import reasons
from tests.playing import Game

SCENE = """
game = "dnd5e"
[structures]
wall = {}
door = { kind = "door" }
[creatures]
ilse = { hp = 34, side = "party" }
goblin = {}
knight = {}
treant = {}
imp = {}
"""


@pytest.fixture
def game():
    return Game(SCENE)


def hp(game, name):
    thing = game.scene.creatures.get(name)
    return (thing.body if thing else game.scene.structures[name].strength).hp


def odds(game, attack):
    return attack_odds(game.scene, attack, Method(exact=True))


def test_three_rocks_fell_a_wall_that_a_sword_cannot_scratch(game):
    assert odds(game, Attack("longsword", "wall", crit=True)).structures["wall"].harmed == 0
    for left in 42, 14, 0:
        assert hp(game.do(Attack("giant-rock", "wall"), "5 6 5 6"), "wall") == left


def test_a_fireball_lights_a_door_and_does_not_harm_it(game):
    game.do(Attack("fireball", ("door", "goblin")), "1 1 1 1 1 1 1 2 13")
    assert (hp(game, "door"), game.scene.structures["door"].burning) == (18, True)
    assert hp(game, "goblin") == 3  # 13 + 2 meets DC 15, and half of 9 is 4.


@pytest.mark.parametrize(
    ("damage", "asked"),
    [
        ("1d8+3", ["2d8+3"]),
        ("d12 - 1", ["2d12-1"]),
        ("2d6ro<=2 + 4", ["4d6ro<=2+4"]),
        ("2d6kh1", ["(2d6kh1 + 2d6kh1)"]),
        ("(1d4+1)*2", ["(2d4+1)*2"]),
        ("1d8+4 slashing plus 2d6 fire", ["2d8+4", "4d6"]),
        ("1d8 plus 1d6 fire", ["2d8", "2d6"]),
    ],
)
def test_a_critical_hit_rolls_the_dice_twice_and_the_numbers_once(game, damage, asked):
    assert game.do(Attack(targets="treant", damage=damage, crit=True)).asked == asked


def test_a_critical_hit_can_be_marked_and_is_in_the_odds(game):
    game.do(Attack("longsword", "ilse:crit", extra="1d6"), "8 7 2 1")
    assert hp(game, "ilse") == 34 - 21
    assert "a critical hit" in game.text
    assert "no effect" not in game.text
    # 7 hit points need a 4 on 1d8+3, or a total of 4 on 2d8+3.
    assert odds(game, Attack("longsword", "goblin")).creatures["goblin"].down == Fraction(5, 8)
    critical = odds(game, Attack("longsword", "goblin", crit=True))
    assert critical.creatures["goblin"].down == Fraction(61, 64)


def test_other_games_do_not_double_dice_or_heal_by_resting():
    game = Game('[creatures.ilse]\nhp = 20\nside = "party"')
    game.do(Attack(targets="ilse", damage="1d8", crit=True), "5").do(Rest())
    assert hp(game, "ilse") == 15


def test_a_long_rest_restores_the_partys_hit_points(game):
    game.do(Set(("ilse", "goblin"), {"hp": 1})).do(Rest())
    assert (hp(game, "ilse"), hp(game, "goblin")) == (34, 1)


def test_a_creatures_own_attack_goes_before_the_scenes(game):
    assert hp(game.do(Attack("scimitar", "ilse", by="goblin"), "4"), "ilse") == 28
    game.do(Set(("knight",), {"attacks.longsword.damage": "1d10"}))
    assert game.do(Attack("longsword", "ilse", by="knight")).asked == ["1d10"]
    assert game.do(Attack("greatsword", "treant", by="knight")).asked == ["2d6+3"]
    with pytest.raises(Refused, match="by='goblin'"):
        game.do(Attack("scimitar", "ilse"))
    with pytest.raises(Refused, match='Did you mean "scimitar"'):
        game.do(Attack("scimtar", "ilse", by="goblin"))


def test_a_siege_monster_deals_double_to_walls(game):
    assert hp(game.do(Attack("slam", "wall", by="treant"), "2 2 2"), "wall") == 70 - 24


def test_a_ready_object_is_drawn_whole_and_goes_off():
    game = Game('game = "dnd5e"\nmap = { width = 50, height = 50 }\ncreatures.ogre.at = [15, 10]')
    game.do(Draw("object", [(10, 10)], like="powder kegs"))
    keg = game.scene.structures["powder-keg-1"]
    assert (keg.size, keg.strength.max_hp, keg.explodes) == (2, 4, "powder-blast")
    assert hp(game.do(Attack("longsword", "powder-keg-1")), "ogre") < 59


@pytest.mark.parametrize(
    ("thing", "attack", "why"),
    [
        ('structures.x.material = "brick"', {"damage": "3d10"}, "least +5, or +19 for even odds"),
        ("structures.x.durability = 45", {"demolition": 19}, "at least +20"),
        ("structures.x.durability = 45", {"demolition": 20}, None),
        ('structures.x.material = "ice"', {"demolition": 90, "type": "cold"}, "immune to cold"),
        ("structures.x = {hp = 9, damage_threshold = 12}", {"damage": "1d8+3"}, "needs 12"),
        ("structures.x = {hp = 9, damage_threshold = 11}", {"damage": "1d8+3"}, None),
        ("structures.x = {hp = 9, hardness = 11}", {"damage": "1d8+3"}, "needs 12"),
        ("structures.x.hp = 9", {"damage": "9", "harms": "creatures"}, "only creatures"),
        ("structures.x.hp = 9", {"demolition": 30}, "only by damage"),
        ('structures.x.resistance = "11 MSR"', {"damage": "11 LSD"}, "needs 6 MSD"),
        ('structures.x.resistance = "11 MSR"', {"damage": "12 LSD"}, None),
        ('creatures.x = {hp = 9, immune = ["fire"]}', {"damage": "9 fire"}, "immune to fire"),
        ('creatures.x = {hp = 9, armor = ["5 LSR"]}', {"damage": "1d4"}, "armor of 5 LSR"),
        ("creatures.x = {hp = 9, armor_range = [16, 28]}", {"damage": "15"}, "drive of 16"),
        ("creatures.x = {hp = 9, armor_range = [16, 28]}", {"damage": "16"}, None),
    ],
)
def test_an_attack_that_cannot_harm_says_what_it_needs(thing, attack, why):
    game, action = Game(thing), Attack(targets="x", **attack)
    land = read(Attack, action).resolve_targets(game.scene)
    answer = attack_odds(game.scene, action)
    can_harm = answer.structures["x"].harmed if answer.structures else answer.creatures["x"].hurt
    assert bool(reasons(game.scene, land)) == (why is not None) == (not can_harm)
    assert why is None or why in game.do(action).text
