"""Padded and hex scenes, and correcting a map's grid and picture after play has begun."""

import base64
import io
import json
import shutil
from itertools import combinations
from math import dist
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from petard import Refused, Table, build
from petard.actions import Create, Draw, Grid, Move, Reveal, Ruin
from petard.formats import battlemap, picture
from petard.formats.options import MapOptions
from petard.geometry.lattice import Lattice
from petard.scene.mapping.placing import zone_at
from petard.table import exports, sources
from petard.web.screens.players_screen import PlayersScreen
from petard.web.screens.tiles import Tiles
from tests.maps.builders import encoded, foundry, png, uvtt, wall, zipped

CASES = Path(__file__).parents[1] / "cases"
WEST, EAST = (25, 25), (55, 25)


@pytest.fixture
def new(tmp_path):
    def make(name, data, picture=None, **options):
        source = sources.from_bytes(name, data, MapOptions(**options), picture)
        return Table.new(tmp_path / f"{len(list(tmp_path.iterdir()))}.petard", source)

    return make


def painted(margin=0, scale=10):
    """The house's picture, green but for the floor of its east room, which is red."""
    image = Image.new("RGB", (80 * scale + 2 * margin, 50 * scale + 2 * margin), "green")
    image.paste("red", [margin + round(feet * scale) for feet in (41.5, 11.5, 68.5, 38.5)])
    return picture.encode(image)


def reds(data):
    pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))
    return (pixels[..., 0] > 200) & (pixels[..., 1] < 60)


def red_box(data):
    return Image.fromarray(reds(data)).getbbox()


def players_get(table):
    """Return every picture that the players are given: their tiles, and their export."""
    screen, tiles = PlayersScreen(table), Tiles(table.file)
    cut = [tiles.image(screen.tile(name)) for name in screen.draw()["tiles"]]
    return cut, exports.exported(table, "a.png").files["a.png"]


def players_see_red(table):
    tiles, export = players_get(table)
    return any(reds(each).any() for each in (*tiles, export))


def house(new, image=None):
    table = new("a.json", encoded(foundry()), image)
    table.do(Reveal([zone_at(table.scene, WEST)]))
    return table


@pytest.mark.parametrize(
    ("file", "corner", "grid"),
    [("padding-rounding", (0, 0), 5), ("hex-padding", (5, 5), 5), ("yard-units", (12, 12), 6)],
)
def test_walls_start_where_foundry_shows_them(file, corner, grid):
    scene = sources.load(CASES / f"{file}.json").scene
    assert min(map(min, scene.lines.values())) == pytest.approx(corner, abs=0.02)
    assert scene.map.grid == grid


@pytest.mark.parametrize(
    ("type", "side", "padding", "first_hex"),
    [
        (2, 2200, (650, 606), (5, 2.887)),
        (3, 2200, (650, 606), (2.5, 2.887)),
        (4, 2200, (606, 650), (2.887, 5)),
        (5, 2200, (606, 650), (2.887, 2.5)),
        (2, 2000, (500, 520), (5, 2.887)),
        (5, 2000, (520, 500), (2.887, 2.5)),
    ],
)
def test_each_hex_grid_is_padded_and_starts_with_a_whole_hex_or_half(
    type, side, padding, first_hex
):
    grid = {"type": type, "size": 100, "distance": 5, "units": "ft"}
    size = (side // 20,) * 2
    half_a_hex = (50, 57.7) if type < 4 else (57.7, 50)
    corner = np.add(padding, np.multiply(first_hex, 20)) - half_a_hex
    token = dict(zip("xy", corner.tolist(), strict=True))
    scene = foundry([wall((5, 5), (25, 5))], size, padding, padding=0.25, grid=grid, tokens=[token])
    drawing = battlemap.read(encoded(scene))
    assert drawing.strokes[0].line[0] == pytest.approx((5, 5), abs=0.03)
    assert drawing.lattice.snap((3.5, 3.5)) == pytest.approx(first_hex, abs=0.002)
    assert drawing.tokens[0].at == pytest.approx(first_hex, abs=0.03)


@pytest.mark.parametrize(
    "keys",
    [
        {"grid": 100, "gridType": 4, "gridDistance": 5},
        {"grid": {"type": 4, "size": 87, "distance": 5}, "flags": {"core": {"legacyHex": True}}},
    ],
)
def test_a_hex_scene_from_before_v10_is_measured_between_points_and_padded_as_squares(keys):
    scene = foundry([wall((0, 0), (43.4, 0))], offset=(400, 300), padding=0.25, **keys)
    start, end = battlemap.read(encoded(scene)).strokes[0].line
    assert (start, end[0]) == ((0, 0), pytest.approx(50, abs=0.15))


@pytest.mark.parametrize(
    ("distance", "units", "feet"),
    [(1, "Yards", 3), (1.5, "m.", 4.921), (0.1, "km", 328.084), (2, "sq", 10), (6, "mi", 5)],
)
def test_other_units_become_feet(distance, units, feet):
    drawing = battlemap.read(encoded(foundry(grid={"distance": distance, "units": units})))
    assert (drawing.grid, bool(drawing.guessed)) == (feet, units == "mi")


def test_a_shifted_background_shifts_the_grid():
    drawing = battlemap.read(encoded(foundry(background={"offsetX": 20, "offsetY": -40})))
    assert drawing.lattice == Lattice(5, "squares", (1, 3))


@pytest.mark.parametrize("type", ["hex-rows", "hex-columns"])
@pytest.mark.parametrize("where", [{"at": [31, 29]}, {"zone": "field"}])
def test_a_group_spreads_over_neighboring_hexes(type, where):
    map = {"width": 60, "height": 60, "grid_type": type, "grid_offset": [1, 2]}
    orcs = {"orc": {"hp": 5, "count": 7, **where}}
    scene = build({"map": map, "zones": {"field": {"at": [9, 9]}}, "creatures": orcs})
    middle, *around = [each.at for each in scene.creatures.values()]
    assert [dist(middle, at) for at in around] == pytest.approx([5] * 6, abs=0.01)
    assert min(dist(*pair) for pair in combinations(around, 2)) > 4.99
    assert all(dist(scene.map.lattice.snap(at), at) < 0.01 for at in around)


def test_a_plan_is_drawn_with_the_maps_own_grid(tmp_path):
    def plan(**grid):
        scene = build({"map": {"width": 20, "height": 20, **grid}})
        with Table.new(tmp_path / f"{len(grid)}.petard", scene) as table:
            data = exports.exported(table, "a.png", gm=True).files["a.png"]
        return np.asarray(picture.decode(data).convert("L"), int)

    darker = plan(grid_type="hex-rows") - plan()
    assert darker[144, 150] < 0 < darker[144, 100]  # A side in the second row, and no square's.


def test_correcting_the_grid_keeps_everything_in_its_place_on_the_picture(new):
    table = new("a.png", png(800, 500), grid=50)
    table.do(Draw("wall", ((10, 10), (40, 10), (40, 40), (10, 40), (10, 10))))
    table.do(Create("creature", "ilse", {"hp": 9, "at": [20, 20]}))
    table.do(Create("structure", "keg", {"kind": "object", "hp": 5, "at": [30, 30], "size": 4}))
    before = table.do(Ruin(["wall-1"], 3)).scene
    after = table.do(Grid(pixels=100, offset=(130, 20))).scene
    assert (after.map.size, after.map.grid_offset) == ((40, 25), (1.5, 1))
    assert after.lines["wall-1"] == tuple((x / 2, y / 2) for x, y in before.lines["wall-1"])
    assert (after.structures["wall-1"], after.zones) == (before.structures["wall-1"], before.zones)
    assert (after.structures["keg"].at, after.structures["keg"].size) == ((15, 15), 2)
    assert zone_at(after, after.creatures["ilse"].at) == before.creatures["ilse"].zone
    assert table.do(Move("ilse", zone_at(after, (1, 1)))).scene.creatures["ilse"].at[0] % 5 == 4
    table.undo()
    assert table.undo().scene == before


def test_zones_keep_their_names_through_an_edit_after_an_awkward_correction(new):
    table = house(new, painted())
    zones = table.do(Grid(pixels=47.3)).scene.zones
    assert table.do(Draw("support", ((25, 25),))).scene.zones == zones


def test_a_picture_is_added_replaced_and_undone(new):
    table, day, night = house(new), png(800, 500, "white"), png(400, 250, "navy")

    def seen():
        return picture.decode(players_get(table)[0][0]).getpixel((150, 150))

    assert players_get(table)[0] == []
    assert "Picture added" in str(table.set_picture(day))
    assert "does not fit" not in str(table.set_picture(night))
    assert seen() == pytest.approx((0, 0, 128), abs=6)
    files = exports.exported(table, "a.json").files
    assert files[json.loads(files["a.json"])["background"]["src"]] == night
    table.undo()
    assert seen() == pytest.approx((255, 255, 255), abs=6)


def test_a_picture_that_may_be_out_of_line_waits_for_the_gm(new):
    table = house(new)
    assert "does not fit the map's" in str(table.set_picture(painted(margin=100)))
    assert players_get(table)[0] == []
    table.set_picture(pixels=50, offset=(400, 100))  # A slip, which puts red in the lit room.
    assert not players_see_red(table)
    table.set_picture(offset=(100, 100), show=True)
    assert players_get(table)[0]
    assert not players_see_red(table)
    assert red_box(exports.exported(table, "a.png", fog=False).files["a.png"]) == (
        415,
        115,
        685,
        385,
    )
    table.set_picture(painted(margin=200, scale=20))
    assert table.scene.map.picture.crop == (200, 200, 1800, 1200)
    table.do(Reveal([zone_at(table.scene, EAST)]))
    assert any(reds(tile).any() for tile in players_get(table)[0])


def test_far_larger_squares_uncover_nothing_beyond_a_lit_rooms_walls(new):
    table = house(new, painted())
    table.do(Grid(pixels=400))
    assert players_get(table)[0]
    assert not players_see_red(table)
    assert table.do(Grid(pixels=50)).scene.map.picture.wall_shown == 1


SOURCES = {
    "foundry": lambda: ("a.json", encoded(foundry(tokens=[{"x": 450, "y": 450}])), painted()),
    "padded": lambda: ("a.json", encoded(foundry(offset=(400, 300), padding=0.25)), painted()),
    "old": lambda: ("a.json", encoded(foundry(grid=100)), painted()),
    "uvtt": lambda: ("a.uvtt", encoded(uvtt(image=base64.b64encode(painted()).decode()))),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("a.json", Grid(offset=(10, 20))),
        ("a.json", Grid(pixels=62.7, offset=(10, 20), scale=10)),
        ("a.json", Grid(pixels=40, type="hex-columns")),
        ("a.uvtt", Grid(offset=(10, 20))),
        ("a.uvtt", Grid(pixels=62.7, offset=(10, 20))),
    ],
)
def test_an_export_has_the_corrected_grid_with_its_walls_still_on_the_picture(
    new, source, name, grid
):
    table = new(*SOURCES[source]())
    scene = table.do(grid).scene
    files = exports.exported(table, name).files
    back = battlemap.read(files[name])
    image = back.picture or next((data for n, data in files.items() if n != name), painted())
    foot = scene.map.width / 80
    corner = min(point for stroke in back.strokes for point in stroke.line)
    red = np.array(red_box(image)[:2]) * back.size[0] / picture.size(image)[0]
    assert red - corner == pytest.approx((31.5 * foot, 1.5 * foot), abs=0.2)
    assert back.grid_type == scene.map.grid_type

    def from_a_cell(lattice, point):
        return np.subtract(point, lattice.snap(point))

    was = from_a_cell(scene.map.lattice, (10 * foot, 10 * foot))
    assert from_a_cell(back.lattice, corner) == pytest.approx(was, abs=0.1)
    for token in back.tokens:
        assert token.at == pytest.approx((25 * foot, 25 * foot), abs=0.1)


def test_a_scene_that_took_its_size_from_its_picture_keeps_it(new):
    table = new("a.json", encoded(foundry(width=None, height=None)), png(1600, 1000))
    table.set_picture(png(800, 500))
    assert battlemap.read(exports.exported(table, "a.json").files["a.json"]).size == (80, 50)


def test_a_universal_vtt_export_measures_a_new_picture(new):
    table = new("a.uvtt", encoded(uvtt()))
    table.set_picture(png(1600, 1000))
    document = json.loads(exports.exported(table, "a.uvtt").files["a.uvtt"])
    assert document["resolution"]["pixels_per_grid"] == 100


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.set_picture(png(format="TIFF")), "is a TIFF picture"),
        (lambda table: table.set_picture(png()[:-30]), "damaged"),
        (lambda table: table.set_picture(png(), offset=(900, 0)), "none of the picture"),
        (lambda table: table.set_picture(pixels=5000), "over 20,000 pixels"),
        (lambda table: table.set_picture(png(), remove=True), "by itself"),
        (lambda table: table.set_picture(), "say what to do"),
        (lambda table: table.do(Grid(pixels=900)), "between one square and"),
        (lambda table: table.do(Grid()), "give `pixels`"),
    ],
)
def test_a_bad_change_is_refused_and_keeps_nothing(new, change, message):
    table = house(new, painted())
    before = table.path.read_bytes()
    with pytest.raises(Refused, match=message):
        change(table)
    assert table.path.read_bytes() == before


def test_a_table_from_the_first_release_still_has_its_picture(tmp_path):
    shutil.copy(CASES.with_name("table") / "format-1.petard", tmp_path / "a.petard")
    with Table(tmp_path / "a.petard") as table:
        image = table.scene.map.picture
        assert picture.size(table.file(image.file)) == image.size


def test_a_hex_table_from_the_first_release_goes_back_to_foundry_as_it_came(tmp_path):
    shutil.copy(CASES.with_name("table") / "format-1-hexes.petard", tmp_path / "a.petard")
    with Table(tmp_path / "a.petard") as table:
        back = json.loads(exports.exported(table, "a.json").files["a.json"])
    came = json.loads((CASES / "hex-padding.json").read_bytes())
    assert {key: back[key] for key in came} == came
    assert "petardFrame" not in back


@pytest.mark.parametrize("name", ["a.json", "a.uvtt"])
@pytest.mark.parametrize("grid", [Grid(pixels=62.7, offset=(10, 20)), Grid(type="hex-rows")])
def test_a_corrected_map_comes_back_from_its_export_with_its_grid_and_damage(new, name, grid):
    table = house(new, painted())
    table.do(Ruin(["wall-1"], 3))
    scene = table.do(grid).scene
    back = new("a.zip", zipped(exports.exported(table, name).files)).scene
    assert back.map.grid_type == scene.map.grid_type
    assert (back.structures, back.zones) == (scene.structures, scene.zones)
    corners = [(each.map.lattice, each.lines["wall-1"][0]) for each in (scene, back)]
    was, now = (np.subtract(at, lattice.snap(at)) for lattice, at in corners)
    assert now == pytest.approx(was, abs=0.1)


def test_another_scale_changes_no_wall_of_a_foundry_scene_though_a_rail_ends_at_one(tmp_path):
    document = foundry()
    document["walls"].append({"c": [300, 200, 300, 560], "move": 20, "sight": 0})
    with Table.new(tmp_path / "t.petard", sources.from_bytes("a.json", encoded(document))) as table:
        table.do(Grid(scale=10))
        written = json.loads(exports.exported(table, "a.json").files["a.json"])
    assert written["walls"] == document["walls"]
