"""Vehicles with layered hulls, and those aboard."""

import pytest

from petard import Refused
from petard.actions import Attack, Drop, Ignite, Move, Next, Set
from tests.playing import Game

COLUMN = """
[attacks]
shell = { damage = "15 HSD", area = "10 ft radius" }
dart = { damage = "15 HSD" }
pistol = { damage = "9" }
[zones]
depot = {}
road = { kind = "outdoor" }
[structures]
wagon = { kind = "object", hp = 10, zones = ["road"] }
[creatures]
tank = { hp = 500, armor = ["4 MSR", "10 HSR"], zone = "depot" }
driver = { hp = 20, armor = ["5 LSR"], aboard = "tank" }
gunner = { hp = 20, armor = ["5 LSR"], aboard = "tank" }
cadet = { hp = 20, aboard = "tank" }
carter = { hp = 20, aboard = "wagon" }
scout = { hp = 20, zone = "road" }
"""


@pytest.fixture
def game():
    return Game(COLUMN)


def hp(game, *names):
    return [game.body(name).hp for name in names]


def test_an_area_that_passes_the_hull_reaches_everyone_aboard(game):
    game.do(Attack("shell", ["tank"]))
    assert hp(game, "driver", "gunner") == [6, 6]
    assert game.body("tank").hp < 500


def test_a_shot_reaches_only_the_one_who_is_named(game):
    assert hp(game.do(Attack("dart", ["gunner"])), "tank", "driver", "gunner") == [500, 20, 6]
    game = Game(COLUMN).do(Attack("dart", ["tank"]))
    assert hp(game, "driver", "gunner") == [20, 20]
    assert game.body("tank").hp < 500


def test_the_hull_stops_a_pistol_from_outside_and_none_from_inside(game):
    assert hp(game.do(Attack("pistol", ["cadet"], by="scout")), "cadet") == [20]
    assert hp(game.do(Attack("pistol", ["cadet"], by="driver")), "cadet") == [11]
    assert hp(game.do(Attack("pistol", ["scout"], by="driver")), "scout") == [11]


def test_an_object_shields_its_riders(game):
    assert hp(game.do(Attack("pistol", ["carter"])), "carter") == [20]
    assert game.scene.structures["wagon"].strength.hp == 1


def test_riders_go_where_their_vehicle_goes_until_they_get_out(game):
    def zones(*names):
        return [game.scene.creatures[name].zone for name in names]

    game.do(Move("tank", "road")).do(Move("wagon", "depot"))
    assert zones("driver", "gunner", "carter") == ["road", "road", "depot"]
    game.do(Move("driver", "road")).do(Move("scout", aboard="tank")).do(Move("tank", "depot"))
    assert zones("driver", "gunner", "scout") == ["road", "depot", "depot"]


def test_burial_strikes_the_vehicle_first(game):
    game.do(Drop("depot", whole=True))
    assert hp(game, "driver", "cadet") == [20, 20]
    assert (game.plight("tank").buried, game.plight("driver").buried) == (True, True)


def test_nothing_can_be_aboard_its_own_rider(game):
    with pytest.raises(Refused, match="tank aboard driver aboard tank"):
        game.do(Move("tank", aboard="driver"))


def test_flames_reach_the_riders_of_a_wreck(game):
    game.do(Set(["tank"], {"hp": 0, "armor": []})).do(Ignite(["depot"]))
    assert hp(game.do(Next(), "4"), "cadet") == [16]


def test_flames_meet_an_object_before_its_riders(game):
    game.do(Set(["wagon"], {"hp": 7})).do(Move("wagon", "depot")).do(Move("tank", "road"))
    game.do(Ignite(["depot"]))
    assert hp(game.do(Next(), "5"), "carter") == [20]
    assert hp(game.do(Next(), "5"), "carter") == [17]
    assert hp(game.do(Next(), "5"), "carter") == [12]


def test_what_passes_an_object_reaches_those_in_a_vehicle_inside_it(game):
    game.do(Set(["wagon"], {"hp": 1})).do(Move("cadet", aboard="carter"))
    game.do(Move("tank", "road")).do(Move("wagon", "depot")).do(Ignite(["depot"]))
    assert hp(game.do(Next(), "5"), "carter", "cadet") == [16, 16]


def test_the_clock_stops_when_something_befalls_a_vehicle_with_people_in_it(game):
    game.do(Move("wagon", "depot")).do(Move("tank", "road"))
    game.do(Set(["depot"], {"points": 20, "fails_in": 3, "next_check": 50}))
    assert game.do(Next("1 minute")).scene.round == 3


def test_an_object_with_riders_cannot_become_a_wall(game):
    with pytest.raises(Refused, match="Move carter out of it"):
        game.do(Set(["wagon"], {"kind": "wall"}))


BARGE = """
[map]
width = 100
height = 60
[zones]
river = { at = [5, 5], kind = "outdoor" }
[structures]
barge = { kind = "object", hp = 30, at = [70, 30], size = 20 }
[creatures]
pilot = { hp = 100, aboard = "barge" }
cook = { hp = 100, aboard = "barge" }
pirate = { hp = 100, at = [20, 30] }
"""
BURST = {"damage": "40", "area": "10 ft radius"}


@pytest.mark.parametrize(
    "attack",
    [
        Attack(at=(70, 30), **BURST),
        Attack("river", **BURST),
        Attack("barge", inside="river", **BURST),
        Attack("pilot", by="pirate", damage="40"),
    ],
    ids=["aimed", "filling the zone", "named", "a shot"],
)
def test_an_object_shields_its_riders_from_what_is_in_the_same_zone(attack):
    game = Game(BARGE).do(attack)
    assert not game.scene.structures["barge"].standing
    assert hp(game, "pilot") == [90]


def test_a_burst_that_a_rider_sets_off_aboard_catches_the_crew_and_not_the_hull():
    game = Game(BARGE).do(Attack(at=(70, 30), by="pilot", **BURST))
    assert hp(game, "pilot", "cook") == [60, 60]
    assert game.scene.structures["barge"].standing


def test_a_shot_at_a_rider_is_named_after_them(game):
    assert game.do(Attack("dart", ["gunner"])).text.startswith("Dart on Gunner")


DUEL = """
game = "resistance"
[map]
width = 100
height = 100
[creatures]
tank = { at = [52.5, 52.5] }
crew = { count = 9, aboard = "tank" }
"""


def test_a_crew_bails_out_beside_its_tank():
    game = Game(DUEL).do(Move("crew", "out"))
    crew = [each for each in game.scene.creatures.values() if each.group == "crew"]
    assert {each.aboard for each in crew} == {None}
    assert len({each.at for each in crew}) == 9
    assert {max(abs(feet - 52.5) for feet in each.at) for each in crew} == {10}


def test_with_no_map_a_rider_gets_out_where_the_vehicle_is(game):
    driver = game.do(Move("driver", "out")).scene.creatures["driver"]
    assert (driver.aboard, driver.zone) == (None, "depot")
    assert "Driver gets out of the tank." in game.text
    assert game.do(Move("driver", "out")).scene.creatures["driver"].zone is None


def test_a_rider_in_a_carried_vehicle_gets_out_into_the_carrier(game):
    game.do(Move("tank", aboard="wagon")).do(Move("driver", "out"))
    assert game.scene.creatures["driver"].aboard == "wagon"


def test_a_shot_at_a_rider_tells_of_no_damage_to_the_vehicle(game):
    game.do(Attack("dart", ["gunner"]))
    assert "Tank: " not in game.text
    assert "Gunner: 14 damage" in game.text


@pytest.mark.parametrize("typed", ["8 HSR + 4 MSR", "8 HSR, 4 MSR", '["8 HSR","4 MSR"]'])
def test_a_hull_may_be_typed_as_one_text(game, typed):
    armor = game.do(Set("tank", {"armor": typed})).scene.creatures["tank"].armor
    assert list(map(str, armor)) == ["8 HSR", "4 MSR"]
