import base64
import json
from pathlib import Path

import pytest
import shapely
from msgspec.structs import replace
from PIL import ImageChops

from petard.formats import battlemap, picture
from petard.formats.drawing import ReadOptions
from petard.formats.export import export
from petard.geometry.lines import middle
from petard.geometry.sections import sections
from petard.geometry.zones import regions
from petard.render.board import Board, Figure, Piece, Room
from tests.maps.builders import HOUSE, encoded, foundry, png, ring, uvtt, wall, watabou

SECRET = wall((20, 10), (25, 10), kind="door", secret=True)
BETWEEN, DOOR = "40,15", "40,32.5"


def read(document, **reading):
    return battlemap.read(encoded(document), ReadOptions(**reading))


def board_of(drawing, **stages):
    """A board with each piece named for its middle."""
    found = sections(drawing.strokes, drawing.size, drawing.grid).found
    pieces = {"{:g},{:g}".format(*middle(each.line)): Piece(each) for each in found}
    rooms = {
        str(n): Room(*each) for n, each in enumerate(regions(found, drawing.size, drawing.grid))
    }
    pieces |= {name: replace(pieces[name], stage=stage) for name, stage in stages.items()}
    return Board("House", drawing.size, drawing.grid, pieces, rooms)


def changed(board, name, **state):
    piece = board.pieces[name]
    return replace(
        board, pieces=board.pieces | {name: replace(piece, stroke=replace(piece.stroke, **state))}
    )


def written(board, drawing, name, gm=False):
    return export(board, drawing, name, gm).files[name]


def linework(strokes):
    return shapely.union_all([shapely.LineString(each.line) for each in strokes])


@pytest.mark.parametrize(
    ("document", "name"),
    [
        (
            uvtt([*HOUSE, wall((90, 5), (99, 5))], unknown={"kept": 1}),
            "a.dd2vtt",
        ),
        (
            foundry([*HOUSE, SECRET], offset=(400, 300), padding=0.25, tokens=[{"x": 1, "y": 2}]),
            "a.json",
        ),
    ],
)
def test_an_undamaged_map_comes_back_as_it_went_in(document, name):
    drawing = read(document)
    assert json.loads(written(board_of(drawing), drawing, name)) == document


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.json"])
@pytest.mark.parametrize(
    "document", [uvtt(origin=(3, -2.5)), foundry(offset=(400, 300), padding=0.25)]
)
@pytest.mark.parametrize(
    ("stage", "hole"),
    [
        ("battered", []),
        ("breached", [(40, 12), (40, 18)]),
        ("compromised", [(40, 11), (40, 19)]),
        ("razed", [(40, 10), (40, 20)]),
    ],
)
def test_the_hole_is_where_the_wall_was_hit_and_nowhere_else(document, name, stage, hole):
    drawing = read(document)
    back = battlemap.read(written(board_of(drawing, **{BETWEEN: stage}), drawing, name))
    assert linework(back.strokes).equals(linework(HOUSE) - shapely.LineString(hole))
    assert [each.line for each in back.strokes if each.kind == "door"] == [HOUSE[2].line]


def test_only_the_foundry_wall_that_was_hit_changes_and_it_keeps_its_flags():
    document = foundry()
    drawing = read(document)
    walls = json.loads(written(board_of(drawing, **{BETWEEN: "breached"}), drawing, "a.json"))[
        "walls"
    ]
    assert walls[:4] + walls[6:] == document["walls"][:4] + document["walls"][5:]
    assert [each["c"] for each in walls[4:6]] == [[800, 200, 800, 240], [800, 360, 800, 600]]
    assert walls[4]["flags"] == walls[5]["flags"] == {"module": {"kept": True}}
    assert len({each["_id"] for each in walls}) == len(walls)


def test_a_wall_drawn_twice_or_just_off_the_map_is_cut_through():
    drawing = read(
        uvtt([wall((10, -0.5), (20, -0.5)), wall((10, 5), (20, 5)), wall((20, 5.1), (10, 5.1))])
    )
    board = board_of(drawing)
    board = board_of(drawing, **dict.fromkeys(board.pieces, "razed"))
    assert battlemap.read(written(board, drawing, "a.dd2vtt")).strokes == ()


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.json"])
@pytest.mark.parametrize("build", [uvtt, foundry])
@pytest.mark.parametrize("stage", ["breached", "compromised", "razed"])
def test_a_breached_door_goes_out_as_a_gap(stage, build, name):
    drawing = read(build())
    back = battlemap.read(written(board_of(drawing, **{DOOR: stage}), drawing, name))
    assert {each.kind for each in back.strokes} == {"wall"}
    assert linework(back.strokes).equals(linework(HOUSE) - linework([HOUSE[2]]))


def test_a_cropped_map_is_shifted_to_start_at_0_0_with_its_doors_and_lights():
    strokes = [*HOUSE, replace(ring(20, 20, 24, 24), kind="support")]
    cropped, plain = uvtt(strokes, origin=(46.5, 41)), uvtt(strokes)
    cropped["lights"][0]["position"] = {"x": 50.5, "y": 45}
    cropped["portals"][0]["position"] = {"x": 54.5, "y": 47.5}
    plain["portals"][0]["position"] = {"x": 8, "y": 6.5}
    drawing = read(cropped)
    assert json.loads(written(board_of(drawing), drawing, "a.dd2vtt")) == plain


@pytest.mark.parametrize("missing", [{}, {"lights": None, "portals": None}])
def test_lights_and_portals_are_always_written(missing):
    drawing = read({"resolution": uvtt()["resolution"]} | missing)
    back = json.loads(written(board_of(drawing), drawing, "a.dd2vtt"))
    assert back["lights"] == back["portals"] == back["line_of_sight"] == []


def test_no_number_that_json_lacks_is_written_nor_a_wall_that_held_one():
    nan, scene = float("nan"), foundry(unknown=float("inf"))
    scene["walls"].append({"c": [nan, 0, 100, 100]})
    case = Path(__file__).parents[1] / "cases/nan-point.uvtt"
    universal = json.loads(case.read_bytes()) | {"lights": [{"position": {"x": nan, "y": 1}}]}

    def back(document, name):
        drawing = read(document)
        return json.loads(written(board_of(drawing), drawing, name), parse_constant=pytest.fail)

    assert back(scene, "a.json")["walls"] == foundry()["walls"]
    assert back(universal, "a.uvtt")["line_of_sight"] == [[{"x": 2, "y": 2}, {"x": 8, "y": 2}]]
    assert back(universal, "a.uvtt")["lights"] == []


@pytest.mark.parametrize("build", [uvtt, foundry])
def test_an_opened_door_is_still_a_door_in_universal_vtt(build):
    document = build()
    drawing = read(document)
    back = json.loads(written(changed(board_of(drawing), DOOR, open=True), drawing, "a.dd2vtt"))
    assert [each["closed"] for each in back["portals"]] == [True]


def test_a_razed_pillar_is_gone():
    drawing = read(uvtt([*HOUSE, replace(ring(20, 20, 24, 24), kind="support")]))
    back = json.loads(written(board_of(drawing, **{"22,22": "razed"}), drawing, "a.dd2vtt"))
    assert back["objects_line_of_sight"] == []
    assert back["line_of_sight"] == uvtt()["line_of_sight"]


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.png"])
def test_a_secret_door_goes_out_as_plain_wall(name):
    plain, secret = read(foundry()), read(foundry([*HOUSE, SECRET]))
    assert written(board_of(secret), secret, name) == written(board_of(plain), plain, name)
    found = changed(board_of(secret), "22.5,10", secret=False)
    assert written(found, secret, name) != written(board_of(plain), plain, name)


def test_watabou_goes_out_with_a_drawn_picture_its_locks_and_none_of_its_story():
    drawing = read(watabou(door=5))
    files = export(board_of(drawing), drawing, "crypt.json").files
    scene = json.loads(files["crypt.json"])
    assert picture.size(files[scene["background"]["src"]]) == (scene["width"], scene["height"])
    assert [each["ds"] for each in scene["walls"] if each["door"]] == [2]
    assert b"lich" not in files["crypt.json"]


def test_lights_cross_between_formats():
    drawing = read(uvtt())
    scene = battlemap.read(written(board_of(drawing), drawing, "a.json"))
    assert (
        battlemap.read(written(board_of(scene), scene, "a.dd2vtt")).lights == drawing.lights != ()
    )


def test_the_picture_is_redrawn_only_around_the_damage():
    drawing = read(uvtt())
    back = json.loads(written(board_of(drawing, **{BETWEEN: "breached"}), drawing, "a.dd2vtt"))
    after = picture.decode(base64.b64decode(back["image"]))
    left, top, right, bottom = (
        side / 4 for side in ImageChops.difference(after, picture.decode(png())).getbbox()
    )
    assert 33 <= left < 40 < right <= 47
    assert 3 <= top < 12 < 18 < bottom <= 27


def test_a_breach_paints_the_floor_over_the_pictures_wall():
    image = picture.decode(png(1600, 1000))
    image.paste((255, 0, 255), (790, 200, 810, 800))
    drawing = read(foundry(), picture=picture.encode(image))
    files = export(board_of(drawing, **{BETWEEN: "razed"}), drawing, "a b.json").files
    assert json.loads(files["a b.json"])["background"] == {"src": "a%20b-map.png"}
    after = picture.decode(files["a b-map.png"])
    column = [after.getpixel((800, y)) for y in range(220, 380)]
    assert (255, 0, 255) not in column
    assert any(red > green > blue for red, green, blue in column)
    assert after.getpixel((800, 560)) == (255, 0, 255)


def test_a_foundry_scene_that_came_without_its_picture_keeps_pointing_to_it():
    drawing = read(foundry())
    files, notes = export(board_of(drawing, **{BETWEEN: "razed"}), drawing, "a.json")
    assert list(files) == ["a.json"]
    assert json.loads(files["a.json"])["background"] == {"src": "maps/house.webp"}
    assert "keeps its own picture" in notes[0]


def test_the_players_picture_hides_dark_rooms_and_hidden_creatures():
    drawing = read(uvtt())
    board = board_of(drawing)
    board = replace(board, rooms=board.rooms | {"2": replace(board.rooms["2"], revealed=False)})
    lurking = replace(board, figures={"assassin": Figure((20, 20), 5, hidden=True)})
    assert written(lurking, drawing, "a.png") == written(board, drawing, "a.png")
    assert written(lurking, drawing, "a.png", gm=True) != written(board, drawing, "a.png", gm=True)
    shown = picture.decode(written(board, drawing, "a.png"))
    assert shown.getpixel((100, 100)) == (200, 190, 170)
    assert max(shown.getpixel((220, 100))) < 20


@pytest.mark.parametrize("build", [uvtt, foundry])
def test_a_hole_is_cut_in_a_loosely_drawn_wall_whose_ends_stay_as_drawn(build):
    loose = wall((10, 10), (30, 10.5))
    drawing = read(build([loose, wall((29.5, 9.75), (30, 40))]))
    board = board_of(drawing)
    first = min(board.pieces, key=lambda name: middle(board.pieces[name].stroke.line))
    name = "a.dd2vtt" if build is uvtt else "a.json"
    back = battlemap.read(written(board_of(drawing, **{first: "razed"}), drawing, name))
    assert [each.line[1] for each in back.strokes] == [(30, 10.5), (30, 40)]
    assert back.strokes[0].line[0] == pytest.approx((19.75, 9.9), abs=0.05)


def test_sections_too_small_to_label_are_left_unlabelled_and_the_gm_is_told():
    drawing = read(foundry(), picture=png(80, 50))
    assert "too small" in export(board_of(drawing), drawing, "a.png", gm=True).notes[0]
    drawing = read(foundry(), picture=png(160, 100))
    assert not export(board_of(drawing), drawing, "a.png", gm=True).notes


@pytest.mark.parametrize("how", ["wall-height", "levels", "every height"])
def test_a_wall_through_three_storeys_is_broken_only_on_the_one_in_play(how):
    scene = foundry([wall((5, y), (15, y)) for y in (5, 10, 15, 20)])
    spans = {"a": (0, 10), "b": (10, 20), "c": (20, 30)}
    if how == "levels":
        scene["levels"] = [
            {"_id": id, "elevation": {"bottom": bottom, "top": top}}
            for id, (bottom, top) in spans.items()
        ]
    for each, ids in zip(scene["walls"], ["a", "b", "c", "abc"], strict=True):
        if how == "levels":
            each["levels"] = list(ids)
        elif how == "wall-height" or len(ids) == 1:
            each["flags"]["wall-height"] = {"bottom": spans[ids[0]][0], "top": spans[ids[-1]][1]}
    drawing = read(scene, height=10)
    board = board_of(drawing, **{"10,20": "breached"})
    board = replace(board, pieces=board.pieces | {"new": Piece(wall((5, 30), (15, 30)))})
    back = json.loads(written(board, drawing, "a.json"))

    def storey(height):
        return [each.line for each in read(back, height=height).strokes]

    assert storey(0) == [((5, 5), (15, 5)), ((5, 20), (15, 20))]
    assert storey(10)[1:] == [((5, 20), (7, 20)), ((13, 20), (15, 20)), ((5, 30), (15, 30))]
    assert storey(20) == [((5, 15), (15, 15)), ((5, 20), (15, 20))]
    assert len({each["_id"] for each in back["walls"]}) == len(back["walls"])


def test_a_level_with_a_spoiled_background_still_gets_the_redrawn_picture():
    drawing = read(foundry(levels=[{"_id": "a", "background": "a.png"}]), picture=png())
    back = json.loads(written(board_of(drawing, **{BETWEEN: "razed"}), drawing, "a.json"))
    assert back["levels"][0]["background"] == {"src": "a-map.png"}


def test_a_stretched_picture_is_never_blown_up_to_fit_whole_squares():
    drawing = read(foundry([], size=(5, 5000)), picture=png(4000, 2000))
    back = battlemap.read(written(board_of(drawing), drawing, "a.dd2vtt"))
    assert picture.size(back.picture) == (2, 2000)
