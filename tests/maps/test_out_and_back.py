"""Importing Petard's own export."""

import json
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

import pytest
import shapely

from petard import MapOptions, Table
from petard import actions as do
from petard.formats.own_key import NOT_EXPORTED
from petard.geometry.lines import middle
from petard.parsing.refusals import Refused
from petard.scene.document.building import build, to_document
from petard.scene.document.presets import blank_scene
from petard.scene.mapping.placing import zone_at
from petard.table import sources
from petard.table.exports import exported
from petard.table.stored_files import for_export
from tests.maps.builders import HOUSE, encoded, foundry, loosely, png, uvtt, wall, watabou, zipped
from tests.maps.playing import section_at
from tests.maps.test_real_maps import MAPS

NAMES = "a.dd2vtt", "a.json"
SECRET = wall((20, 10), (25, 10), kind="door", secret=True)
SOURCES = {
    "universal": (encoded(uvtt(origin=(3, 2))), MapOptions(scale=10)),
    "foundry": (encoded(foundry([*HOUSE, SECRET], offset=(400, 300), padding=0.25)), None),
    "loose": (encoded(foundry(loosely(HOUSE))), MapOptions(collapse=False)),
    "dungeon": (encoded(watabou(6)), None),
    "picture": (png(), MapOptions(grid=20)),
}


@pytest.fixture
def opened(tmp_path_factory):
    tables = []

    def opened(source):
        tables.append(Table.new(tmp_path_factory.mktemp("t") / "t.petard", source, seed=1))
        return tables[-1]

    yield opened
    for table in tables:
        table.close()


@pytest.fixture
def house(opened):
    """The west room is lit and named, a wall of it is breached, and the rest is dark."""
    table = opened(sources.from_bytes("house.json", encoded(foundry())))
    table.do(do.Hide(list(table.scene.zones)))
    table.do(do.Rename(zone_at(table.scene, (20, 20)), "hall"))
    table.do(do.Reveal(["hall"]))
    table.do(do.Material("granite", ["hall"]))
    table.do(do.Ruin([section_at(table.scene, 10, 15)], 3))
    return table


def back(table, name, options=None, **how):
    files = exported(table, name, **how).files
    if len(files) > 1:
        return sources.from_bytes("a.zip", zipped(files), options)
    return sources.from_bytes(name, files[name], options)


def edited(table, name, edit):
    document = json.loads(exported(table, name).files[name])
    edit(document)
    return sources.from_bytes(name, encoded(document))


def the_map(scene):
    document = to_document(scene)
    things = {
        name: {key: value for key, value in entry.items() if key not in NOT_EXPORTED}
        for kind in ("structures", "zones")
        for name, entry in document.get(kind, {}).items()
    }
    return things, scene.rules, scene.map.without_files()


def lit_floor(scene):
    lit = [outline for name, outline in scene.outlines.items() if scene.zones[name].revealed]
    return shapely.union_all([shapely.make_valid(shapely.Polygon(o, holes)) for o, *holes in lit])


def told(source):
    return " ".join(line.text for line in source.lines)


def knock_about(table, chance, count):
    width, height = table.scene.map.size
    for number in range(count):
        scene = table.scene
        section = chance.choice(list(scene.structures) or ["none"])
        zone = chance.choice(list(scene.zones))
        x, y = chance.randrange(5, int(width) - 15), chance.randrange(5, int(height) - 15)
        along = scene.lines.get(section, ((0, 0), (5, 0)))
        crate = {"kind": "object", "hp": 9, "at": [x, y], "secret": chance.random() < 0.5}
        action = chance.choice(
            [
                *[do.Ruin([section], chance.randint(1, 7))] * 3,
                do.Attack(at=middle(along), damage="4d10", demolition=30, area="10 ft radius"),
                do.Material(chance.choice(["oak", "10 MSR", "bedrock", "40"]), [section]),
                do.Open([section]),
                do.Remove([section]),
                do.Ignite([section]),
                do.Draw("wall", ((x, y), (x + 10, y), (x + 10, y + 10), (x, y + 10), (x, y))),
                do.Draw("door", (along[0], middle(along)), secret=chance.random() < 0.5),
                do.Draw("divider", ((x, 0), (x, height))),
                do.Draw("support", ((x, y),)),
                do.Create("structure", f"crate-{number}", crate),
                do.Set([zone], {"weight": "heavy", "kind": chance.choice(["indoor", "outdoor"])}),
                do.Rename(zone, f"place-{number}"),
                do.Shake([zone], "2d10"),
                do.Drop(zone),
                do.Reveal([zone]),
                do.Hide([zone]),
            ]
        )
        with suppress(Refused):
            table.do(action)


def spoil_the_digest(document):
    """As a tabletop does when it saves the same walls in its own way."""
    document.get("flags", document)["petard"]["walls"] = "other"


@pytest.mark.parametrize("name", NAMES)
def test_ten_foot_squares_and_a_breached_door_come_back(opened, name):
    table = opened(sources.load(Path(__file__).parents[1] / "cases/ten-foot-squares.toml"))
    table.do(do.Ruin(["door"], 4))
    source = back(table, name)
    door = source.scene.structures["door"]
    assert (source.scene.map.size, source.scene.map.grid) == ((60, 40), 10)
    assert (door.kind, door.strength.material, door.strength.ruin) == ("door", "oak", 4)
    assert the_map(source.scene) == the_map(table.scene)
    assert "Guessed" not in told(source)


@pytest.mark.parametrize(
    ("source", "seed"),
    [*product(SOURCES, range(3)), *product(MAPS, [0])],
    ids=lambda each: getattr(each, "name", each),
)
def test_any_play_comes_back_the_same_trip_after_trip(opened, source, seed):
    data, options = SOURCES.get(source) or (source.read_bytes(), None)
    table, chance = (
        opened(sources.from_bytes("map", data, options)),
        Random(f"{Path(source).name}{seed}"),
    )
    for name in chance.sample(NAMES, 2):
        knock_about(table, chance, 15)
        # Universal VTT has no grid offset, so a map with one gains a margin.
        wanted = the_map(for_export(table.file, table.scene, Path(name).suffix)[0])
        saved_again = edited(table, name, spoil_the_digest)
        assert "the walls were edited" not in told(saved_again)
        assert the_map(saved_again.scene) == wanted
        source = back(table, name)
        assert the_map(source.scene) == wanted
        table = opened(source)


@pytest.mark.parametrize("name", NAMES)
def test_timers_notes_and_creatures_stay_out_but_the_clock_starts_again(house, name):
    house.do(do.Set(["hall"], {"notes": "the vampire sleeps", "points": 30}))
    house.do(do.Create("creature", "assassin", {"hp": 9, "zone": "hall"}))
    file = exported(house, name).files[name]
    assert [word for word in ("vampire", "assassin", *NOT_EXPORTED) if word.encode() in file] == []
    hall = back(house, name).scene.zones["hall"].collapse
    assert hall.points == 30
    assert hall.next_check is not None


@pytest.mark.parametrize("storey", [0, 1])
def test_storeys_and_what_explodes_travel_and_a_file_shows_one_storey(opened, storey):
    square = [[10, 10], [30, 10], [30, 30], [10, 30]]
    scene = build(
        {
            "map": {"width": 40, "height": 40},
            "attacks": {"blast": {"damage": "3d6", "area": "10 ft radius"}, "bow": {"damage": 4}},
            "zones": {
                "shop": {"outline": square},
                "loft": {"outline": square, "storey": 1, "above": ["shop"]},
            },
            "structures": {
                "front": {"material": "oak", "line": "10,10 30,10", "zones": ["shop"]},
                "gable": {"material": "oak", "line": "10,30 30,30", "zones": ["loft"], "storey": 1},
                "keg": {"kind": "object", "hp": 5, "at": [20, 20], "explodes": "blast"},
            },
        }
    )
    table = opened(scene)
    files, _ = exported(table, "a.dd2vtt", storey=storey)
    [line] = json.loads(files["a.dd2vtt"])["line_of_sight"]
    assert line[0]["y"] == (6 if storey else 2)
    returned = back(table, "a.dd2vtt", storey=storey).scene
    assert the_map(returned) == the_map(scene)
    assert list(returned.attacks) == ["blast"]


def test_a_breached_dungeon_comes_back_as_dark_as_it_was_and_is_drawn_afresh(opened):
    table = opened(sources.from_bytes("crypt.json", encoded(watabou())))
    table.do(do.Ruin([n for n, each in table.scene.structures.items() if each.kind == "wall"], 7))
    for name in NAMES:
        source = back(table, name)
        assert not any(zone.revealed for zone in source.scene.zones.values())
        assert "solid" in {zone.kind for zone in source.scene.zones.values()}
        assert "picture" not in source.files


def test_a_wall_that_was_added_elsewhere_parts_the_room_and_the_rest_is_kept(house):
    def add(document):
        document["line_of_sight"].append([{"x": 7, "y": 2}, {"x": 7, "y": 8}])

    source = edited(house, "a.dd2vtt", add)
    scene = source.scene
    assert zone_at(scene, (20, 20)) == "hall" != zone_at(scene, (38, 20))
    assert scene.structures[section_at(scene, 10, 15)].strength.ruin == 3
    assert scene.structures[section_at(scene, 10, 25)].strength.material == "granite"
    assert "the walls were edited after Petard wrote the file: 3 sections new" in told(source)


def test_a_wall_that_was_removed_elsewhere_is_gone_and_shows_no_dark_room(house):
    def remove(document):
        document["walls"] = [
            each for each in document["walls"] if each["c"] != [800, 200, 800, 600]
        ]

    source = edited(house, "a.json", remove)
    assert zone_at(source.scene, (20, 20)) == zone_at(source.scene, (55, 20))
    assert lit_floor(source.scene).is_empty
    assert "2 sections gone" in told(source)


def test_a_breach_that_was_walled_up_elsewhere_is_whole_and_a_door_is_as_foundry_has_it(house):
    def mend(document):
        document["walls"].append({"c": [200, 240, 200, 360]})
        next(each for each in document["walls"] if each.get("door"))["ds"] = 1

    scene = edited(house, "a.json", mend).scene
    assert {each.stage for each in scene.structures.values()} == {"undamaged"}
    assert scene.structures["door-1"].open
    assert scene.outlines == house.scene.outlines


@pytest.mark.parametrize("seed", range(10))
def test_no_edit_elsewhere_lights_floor_that_was_dark(opened, seed):
    chance, table = Random(seed), opened(sources.from_bytes("crypt.json", encoded(watabou())))
    table.do(do.Reveal([zone_at(table.scene, (20, 20))]))
    knock_about(table, chance, 6)

    def edit(document):
        for entry in chance.sample(document["walls"], 2):
            entry["c"] = [at + chance.choice([-100, 0, 0, 100]) for at in entry["c"]]
        document["walls"].remove(chance.choice(document["walls"]))

    source = edited(table, "a.json", edit)
    assert "the walls were edited" in told(source)
    assert (lit_floor(source.scene) - lit_floor(table.scene).buffer(1)).area < 1


@pytest.mark.parametrize(
    "spoiled",
    [
        7,
        {"scene": "{"},
        {"scene": "[]"},
        {"scene": "{}"},
        {"scene": "[" * 100_000},
        {"scene": "\ud800"},
        {"scene": '{"zones": {"a": 1}}'},
        {"scene": '{"map": {"width": 10, "height": 10}}'},
        {"scene": '{"map": {"width": 80, "height": 50}, "structures": {"a": {"hp": -1}}}'},
        {"scene": "{}", "grid": 0},
    ],
    ids=lambda each: ascii(each)[:30],
)
def test_a_spoiled_key_is_left_out_and_every_zone_is_dark(house, spoiled):
    source = edited(house, "a.dd2vtt", lambda document: document.update(petard=spoiled))
    assert source.scene.structures
    assert lit_floor(source.scene).is_empty
    assert "Left out Petard's record of the zones and damage" in told(source)


def test_a_key_brings_in_no_creature_note_or_title(house):
    def add(document):
        scene = json.loads(document["petard"]["scene"])
        scene["zones"]["hall"]["notes"] = "a note"
        scene |= {"creatures": {"orc": {"hp": 5}}, "title": "Other", "round": 9}
        document["petard"]["scene"] = json.dumps(scene)

    scene = edited(house, "a.dd2vtt", add).scene
    assert (scene.creatures, scene.zones["hall"].notes, scene.title, scene.round) == (
        {},
        "",
        "A",
        0,
    )


def test_the_gms_options_go_before_the_key(house):
    scene = back(house, "a.dd2vtt", MapOptions(scale=10, material="oak", weight="heavy")).scene
    hole = scene.structures[section_at(scene, 20, 30)].strength
    assert (scene.map.size, hole.material, hole.ruin) == ((160, 100), "oak", 3)
    assert scene.zones["hall"].collapse.weight == "heavy"


def test_a_second_trip_leaves_foundrys_walls_as_they_were(house, opened):
    first = json.loads(exported(house, "a.json").files["a.json"])
    second = json.loads(exported(opened(back(house, "a.json")), "a.json").files["a.json"])
    assert second["walls"] == first["walls"]


def through_foundry(document):
    """Foundry keeps only the keys of its own schema, and gives each wall its defaults."""
    document.pop("petard", None)
    for each in document["walls"]:
        each.setdefault("dir", 0)


@pytest.fixture
def lair(house):
    """The house, with a secret of each kind that its walls do not show."""
    east, breath = zone_at(house.scene, (55, 20)), {"damage": "9d6", "area": "10 ft radius"}
    house.do(do.Rename(east, "lich-crypt"))
    house.do(do.Rename(section_at(house.scene, 70, 15), "lich-mural"))
    house.do(do.Create("attack", "lich-breath", breath))
    for name, keys in {
        "lich-urn": {"kind": "object", "at": "50,20", "secret": True},
        "jar": {"kind": "object", "at": "20,20", "explodes": "lich-breath", "behind": "lich-urn"},
        "lich-ward": {"zones": "lich-crypt"},
    }.items():
        house.do(do.Create("structure", name, {"hp": 5} | keys))
    house.do(do.Set(["hall"], {"above": "lich-crypt"}))
    return house


def test_what_foundry_sends_to_players_has_no_secret_yet_the_file_brings_them_all_back(lair):
    document = json.loads(exported(lair, "a.json").files["a.json"])
    through_foundry(document)
    assert [word for word in ("lich", "explodes", "9d6") if word in json.dumps(document)] == []
    assert the_map(back(lair, "a.json").scene) == the_map(lair.scene)
    assert "hidden objects" not in told(back(lair, "a.json"))


def test_a_scene_that_has_been_through_foundry_keeps_its_damage_and_says_what_it_lost(lair):
    source = edited(lair, "a.json", through_foundry)
    scene = source.scene
    assert scene.structures[section_at(scene, 10, 15)].strength.ruin == 3
    assert (zone_at(scene, (55, 20)), scene.zones["hall"].above) == ("room-l6", ("room-l6",))
    assert lit_floor(scene).equals(lit_floor(lair.scene))
    assert "the walls were edited" not in told(source)
    assert "Left out any hidden objects, what explodes" in told(source)


@pytest.mark.parametrize("storey", [0, 1])
def test_foundry_s_flags_tell_nothing_of_a_storey_that_the_scene_does_not_show(house, storey):
    house.do(do.Draw("wall", ((10, 10), (40, 10), (40, 40), (10, 40), (10, 10)), storey=1))
    document = json.loads(exported(house, "a.json", storey=storey).files["a.json"])
    through_foundry(document)
    scene = sources.from_bytes("a.json", encoded(document)).scene
    assert {each.storey for each in scene.structures.values()} == {storey}
    assert ("hall" in scene.zones) == (storey == 0)
    whole = edited(house, "a.json", through_foundry).scene
    assert the_map(whole) == the_map(house.scene)


def test_foundry_s_flags_hold_a_bundled_game_s_attacks_but_not_the_gm_s_own(opened):
    own = {"game": "dnd5e", "attacks": {"lich-breath": {"damage": "9d6"}}}
    for game in "dnd5e", own:
        table = opened(sources.from_bytes("a.json", encoded(foundry()), blank=blank_scene(game)))
        attacks = edited(table, "a.json", through_foundry).scene.attacks
        assert ("lich-breath" in attacks, "fireball" in attacks) == (False, game == "dnd5e")


def test_the_gm_is_told_when_a_file_holds_secrets(house):
    assert not exported(house, "a.dd2vtt").notes
    house.do(do.Set(["door-1"], {"secret": True}))
    assert "holds the map's secrets" in exported(house, "a.dd2vtt").notes[0]


def test_a_curtain_blocks_sight_on_every_trip_and_never_becomes_masonry(opened):
    document = foundry()
    document["walls"].append({"c": [400, 200, 400, 800], "move": 0})
    table = opened(sources.from_bytes("house.json", encoded(document)))
    again = opened(edited(table, "a.dd2vtt", spoil_the_digest))
    assert again.scene.lines == table.scene.lines
    lines = json.loads(exported(again, "a.dd2vtt").files["a.dd2vtt"])["line_of_sight"]
    assert [{"x": 4, "y": 2}, {"x": 4, "y": 8}] in lines


def test_a_pillar_that_is_drawn_as_a_cross_stays_one_when_a_wall_is_built_against_it(opened):
    cross = [wall((18, 25), (22, 25)), wall((20, 23), (20, 27))]
    table = opened(sources.from_bytes("house.json", encoded(foundry([*HOUSE, *cross]))))
    table.do(do.Draw("wall", ((17.5, 20), (17.5, 30))))
    assert the_map(edited(table, "a.json", spoil_the_digest).scene) == the_map(table.scene)
