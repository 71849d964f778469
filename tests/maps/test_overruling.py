"""No edit of the map undoes what the GM has set."""

from random import Random

import pytest
from msgspec.structs import replace

from petard.formats import scene as scene_file
from petard.geometry.arrays import polygons
from petard.geometry.lines import area, middle
from petard.parsing.refusals import Refused
from petard.scene.document.building import build, to_document
from petard.scene.mapping.borders import zones_on_each_side
from petard.scene.mapping.placing import zone_at
from tests.maps.builders import foundry, ring, uvtt, warren
from tests.maps.playing import do, imported, with_creatures

WEST, EAST, OUTSIDE = "room-f6", "room-l6", "outside-a1"
HUT = ["2,2", "8,2", "8,8", "2,8", "2,2"]


def draw(scene, kind, *points, **options):
    return do(scene, "draw", kind=kind, points=points, **options)


def overruled(scene, name, **values):
    return do(scene, "set", names=[name], values=values)


def entry(scene, name):
    return to_document(scene)["structures"][name]


def through_a_file(scene):
    return build(scene_file.parse(scene_file.dump(scene).encode()))


@pytest.fixture
def pillared():
    """The house, with a pillar in the west room that is said to hold up both rooms."""
    return overruled(draw(imported(), "support", "15,20"), "pillar-1", zones=[WEST, EAST])


def test_drawing_a_pillar_leaves_another_pillars_zones(pillared):
    for scene in pillared, through_a_file(pillared):
        after = draw(scene, "support", "25,20")
        assert after.structures["pillar-1"].zones == (WEST, EAST)
        assert after.structures["pillar-2"].zones == (WEST,)


def test_set_zones_follow_splits_merges_and_new_names(pillared):
    scene = draw(pillared, "wall", "20,10", "20,40")
    assert scene.structures["pillar-1"].zones == ("room-d6", EAST)
    scene = draw(scene, "divider", "60,10", "60,40")
    assert scene.structures["pillar-1"].zones == ("room-d6", EAST, "room-n6")
    scene = do(do(scene, "join", zones=[EAST, "room-n6"]), "rename", name=EAST, to="hall")
    scene = do(scene, "remove", names=["door-1"])
    assert scene.structures["pillar-1"].zones == ("room-d6", "hall")


def test_a_wall_that_is_said_to_hold_up_nothing_goes_on_doing_so():
    scene = draw(overruled(imported(), "wall-1", zones="none"), "door", "12,10", "17,10")
    scene = draw(scene, "wall", "18,10", "18,40")
    assert [scene.structures[n].zones for n in ("wall-1", "door-2", "wall-22")] == [(), (), ()]


def test_a_structure_with_no_line_holds_up_both_halves_but_no_new_hut():
    beam = {"material": "oak", "zones": [WEST, OUTSIDE]}
    scene = do(imported(), "create", kind="structure", name="beam", values=beam)
    scene = draw(draw(scene, "wall", "20,10", "20,40"), "wall", *HUT)
    assert set(scene.structures["beam"].zones) == {WEST, "room-d6", OUTSIDE}


def test_rezone_hands_a_structure_back_to_the_map(pillared):
    scene = do(pillared, "rezone", structures=["pillar-1"])
    assert scene.structures["pillar-1"].zones == (WEST,)
    scene = do(scene, "create", kind="structure", name="beam", values={"material": "oak"})
    with pytest.raises(Refused, match="cannot say"):
        do(scene, "rezone", structures=["beam"])


@pytest.mark.parametrize("kind", ["wall", "support", "door", "window"])
def test_the_first_of_a_kind_takes_the_maps_material_or_rating(kind):
    points = ["20,20"] if kind == "support" else ["20,20", "25,20"]

    def first(**options):
        scene = through_a_file(imported(uvtt([]), **options))
        return entry(draw(scene, kind, *points, name="it"), "it")

    usual = {"door": "soft wood", "window": "glass"}
    assert first(material="granite")["material"] == usual.get(kind, "granite")
    assert first(resistance="10 MSR")["resistance"] == "10 MSR"


def test_one_odd_pillar_does_not_outvote_the_maps_material():
    scene = draw(imported(material="granite"), "support", "15,20", material="oak")
    assert entry(draw(scene, "support", "25,20"), "pillar-2")["material"] == "granite"


@pytest.mark.parametrize(
    ("key", "value", "kind"), [("material", "oak", "support"), ("resistance", "4 LSR", "window")]
)
def test_where_the_map_records_no_material_its_walls_tell(key, value, kind):
    scene = imported(**{key: value})
    scene = replace(scene, map=imported().map)
    assert entry(draw(scene, kind, "20,20", "22,20", name="it"), "it")[key] == value


def test_new_rooms_take_the_maps_weight_and_supports():
    written = build(
        {
            "map": {"width": 80, "height": 50, "weight": "Heavy", "supports": "wood"},
            "zones": {"field": {"at": [50, 30], "kind": "outdoor"}},
        }
    )
    for scene in written, imported(uvtt([]), weight="heavy", supports="wood"):
        hut = draw(scene, "wall", *ring(5, 5, 25, 25).line).zones["room-d4"].collapse
        assert (hut.weight, hut.supports) == ("heavy", "wood")


@pytest.mark.parametrize("key", ["material", "weight", "supports"])
def test_a_map_with_an_unknown_word_is_refused(key):
    with pytest.raises(Refused, match="jelly"):
        build({"map": {"width": 80, "height": 50, key: "jelly"}})


def test_a_merge_keeps_the_smaller_rooms_name_and_settings():
    scene = draw(imported(), "divider", "15,10", "15,40")
    scene = do(scene, "rename", name="room-c6", to="vault")
    scene = overruled(scene, "vault", weight="heavy", sealed=True, notes="gold")
    scene = overruled(scene, WEST, points=15, labor_goal=9, notes="bats")
    zone = do(scene, "join", zones=["vault", WEST]).zones["vault"]
    fall = zone.collapse
    assert (fall.weight, fall.sealed, fall.labor_goal, fall.points) == ("heavy", True, 9, 15)
    assert zone.notes == "gold | bats"


def test_notes_too_long_to_join_are_not_cut_short():
    scene = overruled(overruled(imported(), WEST, notes="a" * 1500), EAST, notes="b" * 1500)
    with pytest.raises(Refused, match="Shorten"):
        do(scene, "remove", names=["door-1"])


def test_a_room_hidden_with_the_party_in_it_stays_hidden():
    scene = with_creatures(imported(), ilse={"side": "party", "at": [15, 20]})
    scene = draw(do(scene, "hide", names=[WEST]), "wall", "20,10", "20,40")
    assert not scene.zones[scene.creatures["ilse"].zone].revealed


def test_naming_a_room_by_a_point_keeps_what_was_set_on_it():
    scene = overruled(imported(), WEST, kind="outdoor", sealed=True, notes="gold", points=25)
    yard = {"at": [20, 20], "weight": "light"}
    after = do(scene, "create", kind="zone", name="yard", values=yard)
    was = scene.zones[WEST]
    assert after.zones["yard"] == replace(was, collapse=replace(was.collapse, weight="light"))
    with pytest.raises(Refused, match="yard and court lie in the same space"):
        do(after, "create", kind="zone", name="court", values=yard)


def test_a_door_in_place_of_a_whole_section_takes_over_from_it():
    scene = overruled(imported(), "wall-1", notes="a draught", behind="wall-9")
    scene = with_creatures(scene, imp={"behind": "wall-1"})
    after = draw(scene, "door", "10,10", "20,10", name="gate")
    gate = after.structures["gate"]
    assert "wall-1" not in after.structures
    assert (gate.notes, gate.behind) == ("a draught", "wall-9")
    assert after.creatures["imp"].behind == "gate"


@pytest.mark.parametrize(
    ("before", "material", "after"),
    [
        ({"resistance": "7/10 MSR"}, "20 HSR", {"resistance": "14/20 HSR"}),
        ({"resistance": "1/10 MSR"}, "4 MSR", {"resistance": "1/4 MSR"}),
        ({"resistance": "7/10 MSR"}, "9/10 MSR", {"resistance": "9/10 MSR"}),
        ({"resistance": "4/10 MSR"}, "oak", {"ruin": 3}),
        ({"ruin": 1}, "10 MSR", {"resistance": "9/10 MSR"}),
        ({"ruin": 4}, "10 MSR", {"resistance": "5/10 MSR"}),
        ({"ruin": 7}, "10 MSR", {"resistance": "0/10 MSR"}),
        ({"ruin": 4, "reinforcement": "heavy"}, "oak", {"ruin": 4, "reinforcement": "heavy"}),
    ],
)
def test_a_new_material_is_no_repair(before, material, after):
    scene = overruled(imported(), "wall-1", **before)
    scene = do(scene, "material", material=material, names=["wall-1"])
    assert entry(scene, "wall-1").items() >= after.items()


def test_joining_two_zones_leaves_the_rest_of_a_long_divider():
    scene = draw(imported(), "divider", "10,20", "70,20")
    after = do(scene, "join", zones=[zone_at(scene, (20, y)) for y in (15, 30)])
    assert after.map.dividers == (((40, 20), (70, 20)),)
    assert len(after.zones) == len(scene.zones) - 1


def test_an_outline_across_walls_outlasts_edits_elsewhere():
    scene = imported(foundry([ring(10, 10, 20, 40), ring(20, 10, 30, 40)]))
    document = to_document(scene)
    document["zones"] = {"keep": {"outline": ring(10, 10, 30, 40).line}}
    for each in document["structures"].values():
        del each["zones"]
    scene = build(document)
    after = draw(draw(scene, "support", "15,20"), "wall", "50,10", "60,10")
    assert after.outlines["keep"] == scene.outlines["keep"]
    assert len(after.zones) == 2


def test_a_zone_drawn_inside_another_does_not_take_its_state():
    stage = {"outline": [[15, 15], [25, 15], [25, 25], [15, 25]], "notes": "trapdoor"}
    scene = overruled(imported(), WEST, notes="bats", points=12)
    scene = do(scene, "create", kind="zone", name="stage", values=stage)
    after = draw(scene, "wall", "20,20", "20,30")
    assert (after.zones["stage"], after.zones[WEST]) == (scene.zones["stage"], scene.zones[WEST])


def some_setting(scene, chance, step):
    """Returns the name of a thing, and keys to set on it."""
    structure, other = chance.sample(sorted(scene.structures), 2)
    zone = chance.choice(sorted(scene.zones))
    return chance.choice(
        [
            (structure, {"zones": chance.sample(sorted(scene.zones), chance.randint(0, 2))}),
            (structure, {"zones": [zone]}),
            (structure, {"notes": f"note {step}", "behind": other}),
            (structure, {"ruin": 2, "construction": "expert", "resists": ["fire"]}),
            (structure, chance.choice([{"secret": True}, {"open": True}])),
            (zone, {"notes": f"note {step}", "revealed": chance.random() < 0.5}),
            (zone, chance.choice([{"weight": "heavy"}, {"sealed": True}, {"labor_goal": 7}])),
            (zone, {"kind": chance.choice(["indoor", "outdoor", "solid"])}),
            (chance.choice(sorted(scene.creatures)), {"behind": structure}),
        ]
    )


def some_edit(scene, chance, step):
    """Returns an action's name and its values."""
    x, y = chance.randrange(5, 50, 5), chance.randrange(5, 50, 5)
    ends = [(x, y), chance.choice([(x + 20, y), (x, y + 20), (x + 17, y + 13)])]
    structure = chance.choice(sorted(scene.lines))
    line, point = scene.lines[structure], (x + 2, y + 3)
    opening = [line[0], chance.choice([line[-1], middle(line)])]
    fence = {"material": "oak", "line": ends, "sections": True}
    return chance.choice(
        [
            ("draw", {"kind": "wall", "points": ends}),
            ("draw", {"kind": "divider", "points": ends}),
            ("draw", {"kind": "support", "points": [point]}),
            ("draw", {"kind": chance.choice(["door", "window"]), "points": opening}),
            ("remove", {"names": [structure]}),
            ("remove", {"names": [structure]}),
            ("join", {"zones": [zone_at(scene, point), zone_at(scene, (x - 2, y - 3))]}),
            ("add", {"scene": {"structures": {f"fence-{step}": fence}}}),
            ("rename", {"name": zone_at(scene, point), "to": f"place-{step}"}),
            ("material", {"material": "oak", "names": [structure]}),
        ]
    )


def parts_of(before, after):
    """Returns the zones that now cover each old zone's floor."""
    old, new = (
        dict(zip(scene.outlines, polygons(scene.outlines.values()), strict=True))
        for scene in (before, after)
    )
    return {
        name: {n for n, part in new.items() if floor.intersection(part).area > 5}
        for name, floor in old.items()
    }


def check_structures(before, after, parts, by_hand):
    derived = zones_on_each_side(after, after.lines)
    old, new = (to_document(scene)["structures"] for scene in (before, after))
    for name in old.keys() & new.keys():
        was, now = old[name], new[name]
        zones, old_zones = set(now["zones"]), was["zones"]
        if name in by_hand:
            assert zones <= {part for zone in old_zones for part in parts[zone]}
            assert all(zones & parts[zone] for zone in old_zones if parts[zone])
        else:
            assert zones == set(derived[name])
        free = {"zones", "line", "material"}
        free |= set() if was.get("behind", name) in after.structures else {"behind"}
        assert {k: was[k] for k in was.keys() - free} == {k: now[k] for k in now.keys() - free}


def check_zones(before, after, parts):
    for name, zone in before.zones.items():
        if not parts[name]:
            continue
        heirs = [after.zones[part] for part in parts[name]]
        assert all(note in each.notes for note in zone.notes.split(" | ") for each in heirs)
        if sum(not parts[name].isdisjoint(others) for others in parts.values()) == 1:
            # Nothing was merged with it, so one part is just as it was.
            [heir] = [name] if name in after.zones else parts[name]
            assert after.zones[heir] == zone
        for each in heirs:
            if each.kind == zone.kind == "indoor":
                assert each.collapse.sealed >= zone.collapse.sealed
                assert zone.collapse.weight in ("medium", each.collapse.weight)
                assert zone.collapse.labor_goal in (None, each.collapse.labor_goal)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_keep_whatever_was_set(seed):
    chance, edits = Random(seed), 0
    scene = imported(foundry(*warren(3)))
    scene = with_creatures(
        scene,
        ilse={"side": "party", "at": [12, 13]},
        imp={"at": [32, 33]},
        ghost={"zone": zone_at(scene, (52, 13)), "at": "none"},
    )
    for step in range(30):
        try:
            for _ in range(3):
                name, values = some_setting(scene, chance, step)
                scene = overruled(scene, name, **values)
        except Refused:
            pass
        try:
            action, values = some_edit(scene, chance, step)
            after = do(scene, action, **values)
        except Refused:
            continue
        edits += 1
        derived, parts = zones_on_each_side(scene, scene.lines), parts_of(scene, after)
        by_hand = {n for n, each in scene.structures.items() if set(each.zones) != set(derived[n])}
        check_structures(scene, after, parts, by_hand)
        check_zones(scene, after, parts)
        for name, was in scene.creatures.items():
            now = after.creatures[name]
            assert now.at == was.at
            assert now.zone in parts[was.zone]
            assert now.behind == was.behind or was.behind not in after.structures
        assert action == "join" or set(scene.map.dividers) <= set(after.map.dividers)
        assert sum(map(area, after.outlines.values())) == pytest.approx(70 * 70, rel=0.03)
        scene = after
    assert edits > 15
    assert through_a_file(scene) == scene
