"""Storeys coming in from files and going out again, and what the players get of them."""

import io
import json

import pytest
from click.testing import CliRunner
from msgspec.json import encode
from PIL import Image

from petard import Refused, Table, actions
from petard.cli import cli
from petard.formats import battlemap
from petard.formats.drawing import ReadOptions
from petard.formats.options import MapOptions
from petard.geometry.lines import middle
from petard.scene.storeys import map_of, on_storey, storeys_of
from petard.table import players_view, sources
from petard.table.exports import exported
from tests.maps.builders import HOUSE, encoded, foundry, png, ring, uvtt, zipped
from tests.maps.playing import do, imported
from tests.maps.test_out_and_back import back, edited, the_map
from tests.maps.test_storeys import footings, inn, place

LOFT = [ring(10, 10, 40, 40)]
VAULT = [ring(40, 10, 70, 40)]
FLOORS = {-8: VAULT, 0: HOUSE, 15: LOFT}
RED, BLUE = (200, 0, 0), (0, 0, 200)
HOW = pytest.mark.parametrize("how", ["levels", "wall-height"])


def stacked(how, floors=FLOORS, **more):
    """A house with a loft over its west room and a vault under its east room."""
    tops = dict(zip(floors, [*list(floors)[1:], 30], strict=True))
    walls = [
        wall | {"_id": f"{at}-{wall['_id']}"} | {"levels": [f"at{at}"]}
        if how == "levels"
        else wall | {"flags": {"wall-height": {"bottom": at, "top": tops[at] - 1}}}
        for at, strokes in floors.items()
        for wall in foundry(strokes)["walls"]
    ]
    levels = [
        {
            "_id": f"at{at}",
            "elevation": {"bottom": at, "top": top},
            "background": {"src": f"at{at}.png"},
        }
        for at, top in tops.items()
    ]
    return foundry(walls=walls, **({"levels": levels} if how == "levels" else {}), **more)


@pytest.fixture
def opened(tmp_path):
    tables = []

    def opened(source):
        if isinstance(source, dict):
            source = sources.from_bytes("house.json", encoded(source))
        tables.append(Table.new(tmp_path / f"{len(tables)}.petard", source, seed=1))
        return tables[-1]

    yield opened
    for table in tables:
        table.close()


@pytest.mark.parametrize("right", [35, 70], ids=["a tower's top", "the whole roof"])
def test_a_parapet_parts_a_flat_roof_from_the_open_air(right):
    document = stacked("levels", {0: HOUSE, 15: [ring(10, 10, right, 40)]})
    for each in document["walls"][-4:]:
        each["sight"] = 0
    scene = imported(document)
    air, roof = (each for each in scene.zones.values() if each.storey == 1)
    assert (air.open_air, roof.deck, roof.above[0], roof.revealed) == (True, True, "room-f6", False)
    assert {n.split("-")[2] for n, each in scene.structures.items() if each.storey} == {"rail"}


def section(scene, storey, x, y):
    [name] = [n for n, line in on_storey(scene, storey).lines.items() if middle(line) == (x, y)]
    return name


def lines_at(data, height):
    return {each.line for each in battlemap.read(data, ReadOptions(height=height)).strokes}


def color(data, *pixel):
    return Image.open(io.BytesIO(data)).convert("RGB").getpixel(pixel)


@HOW
def test_every_storey_of_a_foundry_scene_comes_in(how):
    scene = imported(stacked(how))
    assert storeys_of(scene) == [-1, 0, 1]
    assert footings(scene) == {
        "storey-1-room-f6": (("room-f6",), 15),
        "room-l6": (("cellar-room-l6",), 8),
    }
    assert scene.zones["storey-1-outside-a1"].kind == "outdoor"
    assert scene.zones["cellar-rock-a1"].kind == "solid"
    assert not any(zone.revealed for zone in scene.zones.values() if zone.storey)


@HOW
def test_a_height_still_picks_one_storey(how):
    scene = imported(stacked(how), height=15)
    assert (storeys_of(scene), set(scene.zones)) == ([0], {"outside-a1", "room-f6"})


def test_heights_in_meters_become_feet():
    scene = stacked(
        "levels", {0: HOUSE, 3: LOFT}, grid={"size": 100, "distance": 1.5, "units": "m"}
    )
    [(_, height)] = footings(imported(scene)).values()
    assert height == pytest.approx(10, abs=0.2)


def test_fences_and_sills_make_no_storeys():
    low = [{"bottom": 0, "top": 3}, {"bottom": 3, "top": 7}, {"bottom": 4, "top": None}]
    document = foundry()
    for wall, span in zip(document["walls"], low, strict=False):
        wall["flags"] = {"wall-height": span}
    assert storeys_of(imported(document)) == [0]


def test_walls_with_no_height_stand_on_the_ground_too():
    document = foundry([*HOUSE, ring(15, 15, 25, 25)])
    for wall in document["walls"][-4:]:
        wall["flags"] = {"wall-height": {"bottom": 10, "top": 20}}
    scene = imported(document)
    assert [len(on_storey(scene, n).outlines) for n in storeys_of(scene)] == [3, 4]


def test_a_scene_of_too_many_storeys_is_refused():
    with pytest.raises(Refused, match="31 storeys"):
        imported(stacked("levels", dict.fromkeys(range(-300, 1, 10), LOFT)))


@HOW
def test_knocking_out_a_room_brings_down_the_one_above_and_whoever_is_in_it(how):
    guard = {"name": "Guard", "x": 400, "y": 400, "elevation": 15, "level": "at15"}
    scene = imported(stacked(how, tokens=[guard]), tokens=True, material="pine")
    assert place(scene, "guard") == ("storey-1-room-f6", 1, (22.5, 22.5))
    blast = {"demolition": 200, "damage": "1", "area": "25 ft radius", "at": "25,25"}
    scene = do(do(scene, "attack", **blast), "next", duration="10 minutes", through=True)
    assert scene.zones["room-f6"].collapse.failed
    assert scene.zones["storey-1-room-f6"].collapse.failed
    assert place(scene, "guard") == ("room-f6", 0, (22.5, 22.5))
    assert scene.creatures["guard"].plight.buried


def test_each_level_in_a_zip_gets_its_own_picture():
    files = {"a.json": encoded(stacked("levels")), "at0.png": png(), "at15.png": png(color=RED)}
    source = sources.from_bytes("a.zip", zipped(files))
    assert source.files[map_of(source.scene, 1).picture.file] == png(color=RED)
    assert map_of(source.scene, -1).picture is None


def test_a_map_file_is_added_as_a_storey_and_taken_away_by_one_undo(opened):
    table = opened(uvtt())
    before = table.scene
    assert "1 more zone now rests" in str(table.add_map(encoded(uvtt(LOFT)), 1))
    table.add_map(encoded(uvtt(VAULT)), -1, material="granite")
    assert footings(table.scene) == {
        "storey-1-room-f6": (("room-f6",), 10),
        "room-l6": (("cellar-room-l6",), 10),
    }
    assert table.file(map_of(table.scene, 1).picture.file)
    assert players_view(table.scene).storeys == (0,)
    table.undo()
    assert table.undo().scene == before


@pytest.mark.parametrize(("corner", "size"), [((5, 5), (40, 40)), ((20, 15), (60, 60))])
def test_an_offset_lines_a_storey_up_with_the_ground(opened, corner, size):
    (x, y), table = corner, opened(uvtt())
    table.add_map(encoded(uvtt([ring(x, y, x + 30, y + 30)], size)), 1, offset=(10 - x, 10 - y))
    [loft] = [name for name, zone in table.scene.zones.items() if zone.above]
    assert set(table.scene.outlines[loft][0]) == {(10, 10), (40, 10), (40, 40), (10, 40)}
    assert map_of(table.scene, 1).pixel_at((10, 10)) == (4 * x, 4 * y)
    table.do(actions.Draw("wall", ["25,10", "25,40"], storey=1))
    assert sum(bool(zone.above) for zone in table.scene.zones.values()) == 2
    written = json.loads(exported(table, "a.dd2vtt", storey=1).files["a.dd2vtt"])
    assert {p["x"] for line in written["line_of_sight"] for p in line} == {2, 5, 8}


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (encoded(uvtt(LOFT)), {}, "has a map already"),
        (encoded(uvtt(LOFT)), {"storey": 0}, "has storey 0 already"),
        (encoded(uvtt(LOFT)), {"storey": 1, "offset": (-20, 0)}, "off the top or the left"),
        (b"[zones.hall]", {"storey": 1}, "a scene file"),
    ],
)
def test_a_map_that_cannot_be_added_changes_nothing(opened, data, options, message):
    table = opened(uvtt())
    with pytest.raises(Refused, match=message):
        table.add_map(data, **options)
    assert table.revision == 1


def test_a_table_with_no_map_takes_its_ground_first(opened):
    table = opened(None)
    with pytest.raises(Refused, match="no map yet"):
        table.add_map(encoded(uvtt(LOFT)), 1)
    table.add_map(encoded(uvtt()))
    assert the_map(table.scene)[0] == the_map(imported(uvtt()))[0]


def test_correcting_the_grid_measures_every_storey_again(opened):
    table = opened(stacked("levels"))
    table.do(actions.Grid(scale=10))
    assert {map_of(table.scene, n).size for n in (-1, 0, 1)} == {(160, 100)}
    assert (80, 80) in table.scene.outlines["storey-1-room-f6"][0]


@HOW
def test_a_foundry_scene_goes_back_with_each_storeys_own_damage(opened, how):
    table = opened(stacked(how))
    table.do(actions.Ruin([section(table.scene, 1, 10, 15), section(table.scene, -1, 70, 15)], 7))
    files = exported(table, "a.json").files
    assert list(files) == ["a.json"]
    first = encoded(stacked(how))
    assert lines_at(files["a.json"], 0) == lines_at(first, 0)
    assert ((10, 40), (10, 20)) in lines_at(files["a.json"], 15)
    assert ((70, 20), (70, 40)) in lines_at(files["a.json"], -8)
    assert the_map(back(table, "a.json").scene) == the_map(table.scene)


def test_a_wall_taken_out_upstairs_in_foundry_is_gone_upstairs(opened):
    table = opened(stacked("levels"))
    scene = edited(table, "a.json", lambda document: document["walls"].pop()).scene
    counts = [len(on_storey(each, n).lines) for each in (table.scene, scene) for n in (0, 1)]
    assert counts == [22, 12, 22, 9]


@pytest.mark.parametrize("ground", [uvtt(), foundry(), stacked("levels"), stacked("wall-height")])
def test_added_storeys_go_out_as_foundry_levels(opened, ground):
    table = opened(ground)
    top = storeys_of(table.scene)[-1] + 1
    table.add_map(png(200, 200, BLUE), top, grid=20)
    table.do(actions.Draw("wall", ["15,15", "25,15"], storey=top))
    files = exported(table, "a.json").files
    *_, level = levels = json.loads(files["a.json"])["levels"]
    assert len(levels) == len(storeys_of(table.scene))
    assert lines_at(files["a.json"], level["elevation"]["bottom"]) == {((15, 15), (25, 15))}
    assert len(lines_at(files["a.json"], 0)) >= 7
    assert Image.open(io.BytesIO(files[level["background"]["src"]])).size == (320, 200)
    returned = back(table, "a.json").scene
    assert the_map(returned) == the_map(table.scene)
    assert map_of(returned, top).picture.box == (0, 0, 200, 200)


def test_a_storey_is_not_added_among_levels_that_the_table_left_out(opened):
    table = opened(sources.from_bytes("a.json", encoded(stacked("levels")), MapOptions(height=0)))
    table.add_map(encoded(uvtt(VAULT)), 1)
    files = exported(table, "a.json").files
    assert json.loads(files["a.json"])["walls"] == stacked("levels")["walls"]
    assert len(lines_at(files["a-storey-1.json"], None)) == 4


def test_universal_vtt_has_a_file_for_each_storey(opened):
    table = opened(inn())
    files, notes = exported(table, "inn.dd2vtt")
    assert list(files) == ["inn.dd2vtt", "inn-cellar.dd2vtt", "inn-storey-1.dd2vtt"]
    assert "inn-cellar.dd2vtt (cellar)" in notes[0]
    upstairs = files["inn-storey-1.dd2vtt"]
    assert the_map(sources.from_bytes("a", upstairs).scene) == the_map(table.scene)
    other = opened(uvtt())
    other.add_map(upstairs, 1)
    assert footings(other.scene) == {"storey-1-loft": (("room-f6",), 10)}


def test_each_storeys_file_has_its_own_picture(opened):
    table = opened(uvtt())
    table.add_map(png(color=BLUE), 1, grid=20)
    table.set_picture(png(color=RED), storey=1)
    files = exported(table, "a.png", gm=True).files
    assert color(files["a-storey-1.png"], 2, 190) == RED != color(files["a.png"], 2, 190)
    returned = back(table, "a.dd2vtt")
    assert the_map(returned.scene) == the_map(table.scene)
    assert color(returned.files[map_of(returned.scene, 1).picture.file], 2, 190) == RED


def test_the_players_know_nothing_of_a_storey_until_they_reach_it(opened):
    table = opened(inn())
    table.do(actions.Ruin(["upper", "vault"], 3))
    table.do(actions.Move("guard", "20,20"))
    for asked in None, 1, -1, 9:
        known = encode([players_view(table.scene, asked), table.news()]).decode()
        assert players_view(table.scene, asked) == players_view(table.scene)
        assert not any(word in known for word in ("loft", "guard", "keg", 'store"', "breached"))
    assert list(exported(table, "a.png").files) == ["a.png"]
    with pytest.raises(Refused, match="have not reached storey 1"):
        exported(table, "a.png", storey=1)

    table.do(actions.Move("ilse", storey=1))
    view = players_view(table.scene)
    assert (view.storey, view.storeys, view.creatures["guard"].at) == (1, (0, 1), (20, 20))
    table.do(actions.Move("ilse", storey=0))
    view = players_view(table.scene)
    assert (view.storey, view.storeys, view.creatures["guard"].at) == (0, (0, 1), None)
    assert list(exported(table, "a.png").files) == ["a.png", "a-storey-1.png"]
    table.do(actions.Reveal(["store"]))
    assert players_view(table.scene).storeys == (-1, 0, 1)


def test_a_pillar_in_a_dark_cellar_is_not_seen_from_the_room_that_it_holds_up():
    pillar = {"kind": "support", "material": "oak", "line": "50,30", "zones": "kitchen"}
    scene = do(inn(), "create", kind="structure", name="post", values=pillar | {"storey": -1})
    assert players_view(scene) == players_view(inn())


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.dd2vtt").write_bytes(encoded(uvtt()))
    (tmp_path / "vault.dd2vtt").write_bytes(encoded(uvtt(VAULT)))
    (tmp_path / "party.toml").write_text('creatures.ilse = { hp = 9, side = "party", at = "5,5" }')

    def petard(line, status=0):
        result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    petard("new t --from house.dd2vtt")
    petard("add t party.toml")
    assert "--storey 1" in petard("add t vault.dd2vtt", 2)
    assert "are for a map" in petard("add t party.toml --storey 1", 2)
    petard("add t vault.dd2vtt --storey -1")
    assert "ellar" not in petard("show t --player")
    petard("move t ilse 50,20 --storey -1")
    for line in "show t", "show t --player":
        ground, cellar = petard(line).split("== Cellar ==")
        assert "outside-a1" in ground
        assert "ilse" in cellar
    assert "out.png and out-cellar.png" in petard("export t out.png")


def test_options_for_the_whole_table_are_refused_with_a_storey():
    with pytest.raises(Refused, match="whole table"):
        sources.from_bytes("a", encoded(uvtt()), MapOptions(collapse=False), as_storey=1)


@HOW
@pytest.mark.parametrize(
    ("grid", "factor"),
    [(actions.Grid(scale=10), 2), (actions.Grid(pixels=25, offset=(5, 5), storey=1), 1.6)],
    ids=["scale", "pixels"],
)
def test_a_corrected_grid_holds_for_every_storey_and_travels(opened, how, grid, factor):
    table = opened(sources.from_bytes("house.json", encoded(stacked(how)), picture=png()))
    table.set_picture(png(640, 400), storey=1)
    table.do(actions.Create("creature", "bat", {"hp": 9, "at": "20,20", "storey": 1}))
    before, scene = table.scene, table.do(grid).scene
    maps = [map_of(scene, storey) for storey in storeys_of(scene)]
    assert {(each.size, each.lattice) for each in maps} == {
        ((80 * factor, 50 * factor), scene.map.lattice)
    }
    assert place(scene, "bat") == (place(before, "bat")[0], 1, (20 * factor, 20 * factor))
    assert footings(scene) == footings(before)
    walls = json.loads(exported(table, "a.json").files["a.json"])["walls"]
    assert len(walls) == len(stacked(how)["walls"])
    assert the_map(back(table, "a.json").scene) == the_map(scene)
    assert table.undo().scene == before
