import pytest

from petard import Refused
from petard.actions import Attack, Ignite, Material, Next, Set
from petard.rules import objects, ruin
from petard.rules.objects import Object
from tests.playing import Game

INN = """
[zones.inn]
[structures]
door = { kind = "door", hp = 18, material = "oak", zones = "inn" }
wall = { hp = 40, material = "brick", damage_threshold = 10, zones = "inn" }
[creatures]
guard = { hp = 20, behind = "door" }
"""


def hp(game, name):
    return game.scene.structures[name].strength.hp


@pytest.mark.parametrize(
    ("target", "damage", "left"),
    [
        (Object(18, damage_threshold=10), 9, 18),
        (Object(18, damage_threshold=10), 10, 8),
        (Object(40, hardness=10), 14, 36),
        (Object(40, hardness=10), 4, 40),
        (Object(18), [("poison", 30)], 18),
        (Object(18), [("psychic", 30), ("acid", 2)], 16),
        (Object(18, damage_threshold=10, resists=("cold",)), [("cold", 19)], 18),
        (Object(18, damage_threshold=10), [("cold", 5), ("acid", 5)], 8),
        (Object(18, vulnerable=("sonic",)), [("thunder", 4)], 10),
    ],
)
def test_a_hit(target, damage, left):
    assert objects.hit(target, damage).after.hp == left


@pytest.mark.parametrize(
    ("target", "siege", "passed"),
    [
        (Object(18), False, 7),
        (Object(18), True, 16),
        (Object(18, vulnerable=("cold",)), False, 16),
        (Object(10, resists=("cold",)), False, 2),
        (Object(10, hardness=5), False, 10),
        (Object(25), False, 0),
    ],
)
def test_what_passes_was_never_doubled(target, siege, passed):
    assert sum(n for _, n in objects.hit(target, [("cold", 25)], siege).passed) == passed


@pytest.mark.parametrize(
    ("material", "ac"),
    [("rope", 11), ("glass", 13), ("oak", 15), ("brick", 17), ("steel", 19), ("adamantine", 23)],
)
def test_armor_class(material, ac):
    assert Object(1, material=material).armor_class() == ac


def test_every_material_of_ruin_is_known():
    assert all(map(objects.substance_of, [*ruin.RULES.materials, *ruin.EXAMPLES]))


def test_what_is_beyond_a_door_s_last_hit_point_reaches_the_guard():
    game = Game(INN).do(Attack("door", damage="25"))
    assert (game.scene.structures["door"].stage, game.body("guard").hp) == ("razed", 13)
    assert "Door: 25 damage. Hit points 18 → 0, destroyed; 7 passes." in game.text


def test_it_shields_fully_until_it_is_destroyed_and_then_gives_way_twice():
    game = Game(INN).do(Attack("guard", damage="17"))
    assert (game.scene.structures["door"].stage, game.body("guard").hp) == ("battered", 20)
    assert game.do(Attack("wall", damage="5 LSD", siege=True)).zone("inn").points == 0
    assert game.do(Attack("wall", damage="20"), "3 4").zone("inn").points == 8


def test_an_attack_may_harm_only_creatures_or_only_structures():
    game = Game(INN).do(Attack("guard", damage="99", harms="creatures"))
    assert (hp(game, "door"), game.body("guard").hp) == (18, 20)
    game.do(Attack("guard", damage="99", harms="structures"))
    assert (hp(game, "door"), game.body("guard").hp) == (0, 20)


def test_wood_burns_each_minute_whatever_its_threshold():
    game = Game(INN).do(Set(["door"], {"damage_threshold": 8})).do(Attack("door", damage="8 fire"))
    assert hp(game.do(Next("2 minutes"), "2 3"), "door") == 5
    with pytest.raises(Refused, match="wall is not flammable"):
        game.do(Ignite(["wall"]))


def test_a_long_wait_burns_as_single_minutes_do():
    whole, pieces = (Game(INN).do(Ignite(["door"])) for _ in range(2))
    whole.do(Next("3 minutes"))
    for _ in range(3):
        pieces.do(Next("1 minute"))
    assert hp(whole, "door") == hp(pieces, "door") < 16


def test_a_new_material_keeps_its_hit_points():
    for action in Material("steel", ["door"]), Set(["door"], {"material": "steel"}):
        door = Game(INN).do(action).scene.structures["door"].strength
        assert (door.hp, door.armor_class()) == (18, 19)
