"""Fire that spreads, and structures that explode."""

from statistics import mean

import pytest

from petard import Table, build
from petard.actions import Attack, Extinguish, Ignite, Next, Set
from petard.scene.events import Exploded
from tests.playing import Game

BARN = """
[zones]
barn = { supports = "wood" }
loft = { supports = "wood", above = ["barn"] }
yard = { kind = "outdoor" }
[structures]
a = { material = "pine", zones = ["barn"] }
b = { material = "pine", zones = ["barn"] }
c = { material = "pine", zones = ["barn"] }
d = { material = "pine", zones = ["barn"] }
e = { material = "granite", zones = ["barn"] }
f = { material = "granite", zones = ["barn"] }
rafter = { material = "pine", zones = ["loft"] }
fence = { material = "pine", zones = ["yard"] }
gate = { material = "pine", zones = ["yard"] }
"""
COW = '[creatures]\ncow = { hp = 900, zone = "barn" }'


def kegs(places, radius=15):
    keg = {"kind": "object", "hp": 5, "explodes": "powder"}
    return build(
        {
            "map": {"width": 400, "height": 400},
            "attacks": {"powder": {"damage": "10", "area": f"{radius} ft radius"}},
            "structures": {f"keg-{n}": keg | {"at": at} for n, at in enumerate(places)},
        }
    )


def burning(game):
    things = game.scene.structures | game.scene.zones
    return {name for name, each in things.items() if each.burning}


def blasts(result):
    return [event.name for event in result.events if isinstance(event, Exploded)]


def test_soft_wood_catches_from_its_neighbor_two_minutes_in_six():
    games = (Game(BARN, seed).do(Ignite(["fence"])).do(Next("1 minute")) for seed in range(300))
    assert mean("gate" in burning(game) for game in games) == pytest.approx(2 / 6, abs=0.07)


def test_a_room_is_on_fire_once_a_third_of_its_walls_burn():
    game = Game(BARN).do(Ignite(["a"]))
    assert burning(game) == {"a"}
    assert burning(game.do(Ignite(["b"]))) == {"a", "b", "c", "d", "barn"}
    assert burning(game.do(Extinguish(["barn"]))) == set()


def test_a_room_on_fire_burns_those_inside_and_stops_the_clock():
    game = Game(BARN + COW).do(Ignite(["barn"])).do(Next("1 hour"), "4")
    assert (game.scene.round, game.body("cow").hp) == (1, 896)


def test_fire_climbs_and_brings_the_timber_down_and_burns_out():
    game = Game(BARN).do(Ignite(["barn"])).do(Next("1 minute"))
    assert 1 <= game.zone("barn").points <= 6
    game.do(Next("3 hours"))
    assert (game.zone("barn").failed, game.zone("loft").failed) == (True, True)
    assert game.scene.structures["a"].stage == "razed"
    assert game.scene.structures["e"].stage == "undamaged"
    assert burning(game) == set()


def test_a_room_burns_for_ten_minutes_with_no_fuel():
    game = Game("[zones]\nvault = {}").do(Ignite(["vault"]))
    assert burning(game.do(Next("10 minutes"))) == {"vault"}
    assert burning(game.do(Next("1 minute"))) == set()


def test_spreading_can_be_switched_off():
    game = Game(BARN).do(Set(["rules"], {"buildings.fire_spreads": False}))
    assert burning(game.do(Ignite(["a", "b"])).do(Next("20 minutes"))) == {"a", "b"}


def test_the_length_of_a_phase_is_a_setting():
    game = Game(BARN).do(Set(["rules"], {"ruin.phase_minutes": 1})).do(Ignite(["fence"]))
    assert game.do(Next("1 minute")).ruin("fence") == 2


def test_an_attack_that_ignites_lights_what_it_does_not_harm():
    game = Game(BARN).do(Attack(targets=["fence"], damage="1", ignites=True))
    assert (burning(game), game.ruin("fence")) == ({"fence"}, 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_wait_gives_what_single_rounds_give(seed):
    whole, stepped = (Game(BARN + COW, seed).do(Ignite(["a", "fence"])) for _ in range(2))
    whole.do(Next("400 rounds", through=True))
    for _ in range(400):
        stepped.do(Next())
    assert whole.scene == stepped.scene


def test_three_kegs_in_a_row_are_one_entry_and_one_undo(tmp_path):
    with Table.new(tmp_path / "t.petard", kegs([[10, 10], [20, 10], [30, 10]])) as table:
        before, entries = table.scene, len(table.log())
        result = table.do(Attack(targets=["keg-0"], damage="10"))
        assert blasts(result) == ["keg-0", "keg-1", "keg-2"]
        assert not any(each.standing for each in table.scene.structures.values())
        assert len(table.log()) == entries + 1
        table.undo()
        assert table.scene == before


def test_the_nearest_keg_goes_off_first(tmp_path):
    with Table.new(tmp_path / "t.petard", kegs([[50, 10], [38, 10], [56, 10]])) as table:
        assert blasts(table.do(Attack(targets=["keg-0"], damage="10")))[1:] == ["keg-2", "keg-1"]


def test_fire_sets_a_keg_off_though_it_does_not_break_it(tmp_path):
    with Table.new(tmp_path / "t.petard", kegs([[10, 10]])) as table:
        assert blasts(table.do(Attack(targets=["keg-0"], damage="1 piercing"))) == []
        assert blasts(table.do(Attack(targets=["keg-0"], damage="1 fire"))) == ["keg-0"]


def test_with_no_map_a_blast_fills_its_zone():
    game = Game("""
    attacks.powder = { damage = "10" }
    zones = { store = {}, hall = {} }
    structures.keg = { kind = "object", hp = 5, explodes = "powder", zones = ["store"] }
    creatures = { rat = { hp = 20, zone = "store" }, cat = { hp = 20, zone = "hall" } }
    """).do(Attack(targets=["keg"], damage="10"))
    assert (game.body("rat").hp, game.body("cat").hp) == (10, 20)


def test_a_field_of_a_thousand_kegs_goes_off_once_each(tmp_path):
    field = kegs([[5 + 8 * (n % 40), 5 + 8 * (n // 40)] for n in range(1000)], radius=10)
    with Table.new(tmp_path / "t.petard", field) as table:
        found = blasts(table.do(Attack(targets=["keg-0"], damage="10")))
    assert len(found) == len(set(found)) == 1000


def test_a_long_wait_shows_a_hole_to_a_hero_who_does_not_last():
    game = Game("""
        [zones]
        hall = { points = 20, next_check = 900, fails_in = 500 }
        vault = { revealed = false }
        [structures]
        door = { kind = "door", material = "pine", burning = 3, zones = ["hall", "vault"] }
        [creatures]
        odo = { hp = 1, side = "party", zone = "hall" }
        [rules.buildings]
        fire_spreads = false
    """).do(Next("1 hour", through=True))
    assert game.scene.creatures["odo"].state == "down"
    assert game.scene.zones["vault"].revealed


@pytest.mark.parametrize("lit", ["store", "keg"])
def test_flames_set_off_a_charge_that_is_given_no_material(lit):
    game = Game("""
        [attacks]
        powder = { damage = "3" }
        [zones]
        store = {}
        [structures]
        keg = { kind = "object", hp = 5, zones = "store", explodes = "powder" }
        drum = { kind = "object", hp = 5, material = "iron", zones = "store", explodes = "powder" }
    """).do(Ignite([lit]))
    assert [name for name, each in game.scene.structures.items() if each.standing] == ["drum"]
