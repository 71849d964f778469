"""Importing a map, attacking on it, and moving about it."""

import pytest

from petard.formats.export import export
from petard.formats.importing import import_map
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.render.from_scene import board_of
from petard.scene.actions import Attack
from petard.scene.resolution.reach import Shield, Target
from tests.maps.builders import HOUSE, encoded, foundry, ring, uvtt, wall, watabou
from tests.maps.playing import BOULDER, do, imported, section_at, with_creatures

SECRET = wall((20, 10), (25, 10), kind="door", secret=True)


def reach(scene, **values):
    return read(Attack, BOULDER | values).resolve_targets(scene).reach


def test_everything_gets_a_short_name_a_material_and_its_zones():
    scene = imported(
        foundry([*HOUSE, SECRET, wall((50, 40), (55, 40), kind="window"), ring(50, 20, 53, 23)])
    )
    assert {name: zone.kind for name, zone in scene.zones.items()} == {
        "outside-a1": "outdoor",
        "room-f6": "indoor",
        "room-l6": "indoor",
    }
    told = ["wall-1", "door-1", "door-2", "window-1", "pillar-1"]
    assert [(scene.structures[n].strength.material, scene.structures[n].zones) for n in told] == [
        ("brick", ("outside-a1", "room-f6")),
        ("brick", ("outside-a1", "room-f6")),
        ("soft wood", ("room-f6", "room-l6")),
        ("glass", ("outside-a1", "room-l6")),
        ("brick", ("room-l6",)),
    ]


def test_the_summary_says_what_was_found_guessed_and_left_out():
    report = import_map(encoded(uvtt([*HOUSE, wall((90, 5), (99, 5))])))
    assert report.found == ("21 wall sections", "1 door", "2 rooms", "1 outdoor zone")
    assert report.guessed[:2] == (
        "that a square is 5 ft",
        "that walls are brick and doors are soft wood",
    )
    assert report.left_out == ("1 segment outside the picture",)


def test_options_set_material_rating_weight_and_collapse():
    keep = imported(material="Granite", weight="heavy")
    assert [keep.structures[n].strength.material for n in ("wall-1", "door-1")] == [
        "granite",
        "soft wood",
    ]
    assert keep.zones["room-f6"].collapse.weight == "heavy"
    ship = imported(resistance="10 MSR", collapse=False)
    assert {str(each.strength.resistance) for each in ship.structures.values()} == {"10 MSR"}
    assert not ship.can_collapse("room-f6")


def test_only_the_ways_in_start_revealed():
    def revealed(document):
        return [name for name, zone in imported(document).zones.items() if zone.revealed]

    assert revealed(foundry([*HOUSE, SECRET])) == []
    assert revealed(foundry([*HOUSE, wall((20, 10), (25, 10), kind="door")])) == ["outside-a1"]
    assert revealed(foundry([])) == ["outside-a1"]
    stairs = [{"x": -3, "y": 0, "dir": {"x": 1, "y": 0}, "type": 3}]
    assert revealed(watabou(doors=stairs + watabou()["doors"])) == ["room-d4"]


def test_tokens_come_in_only_when_asked_for():
    tokens = [
        {"name": "Ilse", "x": 300, "y": 300, "disposition": 1, "actorLink": True},
        {"name": "Goblin", "x": 1000, "y": 300, "hidden": True},
        {"name": "goblin", "x": 1100, "y": 300, "width": 2, "height": 2},
        {
            "name": "Room F6",
            "x": 0,
            "y": 0,
            "delta": {"system": {"attributes": {"hp": {"value": 7}}}},
        },
    ]
    assert not imported(foundry(tokens=tokens)).creatures
    scene = imported(foundry(tokens=tokens), tokens=True)
    assert {n: (c.at, c.zone, c.hero, c.hidden, c.body.hp) for n, c in scene.creatures.items()} == {
        "ilse": ((17.5, 17.5), "room-f6", True, False, 10),
        "goblin-2": ((52.5, 17.5), "room-l6", False, True, 10),
        "goblin-1": ((60, 20), "room-l6", False, False, 10),
        "room-f6-1": ((2.5, 2.5), "outside-a1", False, False, 7),
    }
    assert [name for name, zone in scene.zones.items() if zone.revealed] == ["room-f6"]


def test_a_hole_between_two_rooms_shakes_both_and_lets_the_blast_through():
    scene = with_creatures(imported(), ogre={"at": [42.5, 20]})
    between = [section_at(scene, 40, y) for y in (15, 25)]
    # 10 + 30 breaches brick. 15 damage. 9 points for a wall, × 1.4 for two that bear a twelfth
    # of the room each, is 13; and 1 for the second.
    after = do(
        scene,
        "attack",
        [10, 5, 5, 5, 4, 5],
        **BOULDER | {"area": "8 ft radius"},
        at="40,20",
        origin="20,20",
    )
    assert {
        n: s.stage for n, s in after.structures.items() if s != scene.structures[n]
    } == dict.fromkeys(between, "breached")
    assert [zone.collapse.points for zone in after.zones.values()] == [0, 14, 14]
    assert after.creatures["ogre"].body.hp == 35
    assert after.lines is scene.lines


def test_a_wall_that_the_area_does_not_catch_takes_no_check_and_still_shields():
    scene = with_creatures(imported(), ogre={"at": [42.5, 12.5]})
    found = reach(scene, area="60 ft line", at="70,12.5", origin="20,12.5")
    assert found.targets[-1] == Target("ogre", (Shield(section_at(scene, 40, 15), caught=False),))
    assert found.zones == ("room-f6",)


def test_an_open_door_shields_nothing():
    scene = with_creatures(imported(), ogre={"at": [45, 32.5]}, ilse={"at": [35, 32.5]})
    shot = {"damage": "9", "targets": ["ogre"], "by": "ilse"}
    assert do(scene, "attack", **shot).creatures["ogre"].body.hp == 50
    assert do(do(scene, "open", doors=["door-1"]), "attack", **shot).creatures["ogre"].body.hp == 41


def test_names_beside_an_aim_mark_saves_and_must_be_caught():
    scene = with_creatures(imported(), ilse={"at": [25, 25]}, odo={"at": [65, 25]})
    assert reach(scene, area="5 ft radius", at="25,25", targets=["ilse:half"]).targets == (
        Target("ilse", save="half"),
    )
    with pytest.raises(Refused, match="does not catch odo"):
        reach(scene, at="25,25", targets=["odo:half"])


def test_ignoring_cover_drops_the_shields():
    scene = with_creatures(imported(), ogre={"at": [45, 15]})
    assert reach(scene, at="35,15", ignore_cover=True).targets[-1] == Target("ogre")


def test_an_aim_at_nothing_is_refused():
    with pytest.raises(Refused, match="catches nothing"):
        do(imported(), "attack", **BOULDER, at="900,900")


def test_a_position_decides_the_zone_and_the_party_lights_it():
    scene = with_creatures(imported(), ilse={"at": [5, 5], "side": "party"}, ogre={"at": [5, 15]})
    moved = do(do(scene, "move", creature="ilse", to="20,20"), "move", creature="ogre", to="50,20")
    assert [each.zone for each in moved.creatures.values()] == ["room-f6", "room-l6"]
    assert [zone.revealed for zone in moved.zones.values()] == [True, True, False]
    assert do(scene, "set", names=["ilse"], values={"at": "50,20"}).zones["room-l6"].revealed
    with pytest.raises(Refused, match="off the map"):
        do(scene, "move", creature="ilse", to="200,20")


@pytest.mark.parametrize("where", [{"zone": "room-l6"}, {"at": [42.5, 12.5]}])
def test_a_group_spreads_out_within_its_zone(where):
    goblins = with_creatures(imported(), goblin={"count": 9} | where).creatures.values()
    assert len({each.at for each in goblins}) == 9
    assert {(each.zone, each.at[0] % 5, each.at[1] % 5) for each in goblins} == {
        ("room-l6", 2.5, 2.5)
    }


def test_no_one_steps_around_a_hidden_creature():
    empty = with_creatures(imported(), ilse={"side": "party"})
    place = do(empty, "move", creature="ilse", to="room-f6").creatures["ilse"].at
    for hidden in True, False:
        scene = with_creatures(empty, assassin={"at": place, "hidden": hidden})
        assert (
            do(scene, "move", creature="ilse", to="room-f6").creatures["ilse"].at == place
        ) is hidden


def test_the_players_picture_is_the_same_with_or_without_a_secret_passage():
    def picture(*more):
        edge = [wall((0, 0), (80, 0), (80, 50), (0, 50), (0, 0)), ring(10, 10, 40, 40)]
        scene = do(imported(foundry([*edge, *more])), "reveal", names=["room-f6"])
        return export(board_of(scene), None, "a.png").files["a.png"]

    door = wall((40, 22), (40, 27), kind="door", secret=True)
    assert picture(door, wall((40, 22), (70, 22), (70, 27), (40, 27))) == picture()


def test_rooms_with_no_way_in_are_named_as_perhaps_rock():
    guessed = import_map(encoded(foundry([*HOUSE, ring(15, 15, 25, 25)]))).guessed
    assert [each for each in guessed if "room-e5" in each] == [
        "indoor for room-e5, but check: it has no way in, so it may be rock "
        "(to correct it, set its kind)"
    ]
