import io
import json

import pytest
from PIL import Image

from petard.formats import battlemap, picture
from petard.formats.drawing import ReadOptions
from petard.formats.options import LARGEST_FILE
from petard.geometry.ground_by_evidence import Hints
from petard.geometry.sections import sections
from petard.geometry.zone_layout import lay_out_zones
from petard.parsing.refusals import Refused
from petard.table import sources
from tests.maps.builders import HOUSE, SIZE, encoded, foundry, png, uvtt, wall, watabou


def read(document, **reading):
    return battlemap.read(encoded(document), ReadOptions(**reading))


def split_into_sections(drawing):
    return sections(drawing.strokes, drawing.size, drawing.grid).found


def grounds(drawing):
    signs = Hints(dividers=drawing.dividers, solid=drawing.solid)
    return [
        each.ground
        for each in lay_out_zones(
            split_into_sections(drawing), drawing.size, drawing.grid, signs
        ).guesses
    ]


def foundry_07():
    scene = foundry(offset=(425, 285), padding=0.25, shiftX=-25, shiftY=15)
    scene |= {
        "grid": 100,
        "gridDistance": 5,
        "gridUnits": "ft.",
        "img": scene.pop("background")["src"],
    }
    for each in scene["walls"]:
        each |= {"move": 1, "sense": each.pop("sight") // 20}
    return scene


@pytest.mark.parametrize(
    "document",
    [
        uvtt(),
        uvtt(origin=(46.5, -41)),
        foundry(),
        foundry(offset=(390, 300), padding=0.25, background={"offsetX": 10}),
        foundry(walls=[{"c": each["c"], "door": each["door"]} for each in foundry()["walls"]]),
        foundry_07(),
    ],
)
def test_every_format_gives_the_same_house(document):
    drawing = read(document)
    assert drawing.size == SIZE
    assert split_into_sections(drawing) == sections(HOUSE, SIZE, 5).found


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_is_read(encoding):
    data = json.dumps(foundry(name="Café"), ensure_ascii=False, indent=1).encode(encoding)
    assert battlemap.read(data).title == "Café"


def test_foundry_walls_keep_what_they_are():
    def at(y, **keys):
        return {"c": [0, y, 100, y]} | keys

    walls = [
        at(100, door=2, ds=1),
        at(200, door=1, ds=2),
        at(300, sight=0),
        at(400, move=0),
        at(500, sight=10),
    ]
    drawing = read(foundry(walls=walls))
    assert [(each.kind, each.open, each.secret, each.locked) for each in drawing.strokes] == [
        ("door", True, True, False),
        ("door", False, False, True),
        ("object", False, False, False),
        ("object", False, False, False),
    ]
    assert [each.low for each in drawing.strokes[2:]] == [True, False]
    assert drawing.curtains == (((0, 20), (5, 20)),)


def test_meters_become_feet_and_a_scale_overrules_the_file():
    metric = foundry(grid={"size": 100, "distance": 1.5, "units": "m"})
    assert read(metric).grid == 4.921
    assert read(foundry(grid={"size": 100, "distance": 2, "units": " Mètres"})).grid == 6.562
    assert read(metric, scale=10).size == (160, 100)


def storeyed(how):
    scene = foundry([wall((5, y), (10, y)) for y in (5, 10, 15)])
    if how == "levels":
        scene["levels"] = [
            {"_id": id, "elevation": {"bottom": low, "top": low + 10}}
            for id, low in [("a", 0), ("b", 10)]
        ]
    for each, (id, low) in zip(scene["walls"], [("a", 0), ("b", 10)], strict=False):
        each |= (
            {"levels": [id]}
            if how == "levels"
            else {"flags": {"wall-height": {"bottom": low, "top": low + 10}}}
        )
    return scene


@pytest.mark.parametrize("how", ["levels", "flags"])
def test_one_storey_is_read_and_the_others_are_named(how):
    ground, upper = read(storeyed(how)), read(storeyed(how), height=10)
    assert [each.line[0][1] for each in ground.strokes] == [5, 15]
    assert [each.line[0][1] for each in upper.strokes] == [10, 15]
    assert "the walls at height 10:" in ground.left_out[0]
    with pytest.raises(Refused, match="Choose from 0 and 10"):
        read(storeyed(how), height=50)


@pytest.mark.parametrize(("door", "doors", "dividers"), [(1, 1, 0), (2, 0, 1)])
def test_watabou_rooms_lie_in_rock_and_part_at_their_doorways(door, doors, dividers):
    drawing = read(watabou(door))
    kinds = [each.kind for each in split_into_sections(drawing)]
    assert (kinds.count("door"), kinds.count("support"), len(drawing.dividers)) == (
        doors,
        1,
        dividers,
    )
    assert grounds(drawing) == ["solid", "indoor", "indoor"]


def test_a_watabou_secret_door_is_flush_with_the_wall_on_each_side():
    faces = [each.line for each in read(watabou(6)).strokes if each.secret]
    assert faces == [((25, 15), (25, 20)), ((30, 15), (30, 20))]


def test_a_rotunda_opens_onto_its_doorway():
    document = watabou(2)
    document["rects"][1]["rotunda"] = True
    assert grounds(read(document)) == ["solid", "indoor", "indoor"]
    assert grounds(read(document | {"doors": []})) == ["solid", "indoor"]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_plain_picture_needs_only_its_grid_size(format):
    data = png(700, 350, format=format)
    assert battlemap.read(data, ReadOptions(grid=70)).size == (50, 25)
    with pytest.raises(Refused, match="grid=70"):
        battlemap.read(data)
    with pytest.raises(Refused, match="cut off"):
        battlemap.read(data[: len(data) * 3 // 4], ReadOptions(grid=70))


def test_a_photo_is_measured_the_way_up_that_it_is_shown():
    out, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (200, 100)).save(out, "JPEG", exif=exif)
    assert picture.size(out.getvalue()) == picture.decode(out.getvalue()).size == (100, 200)


@pytest.mark.parametrize(
    "bad", [None, "x", {"x": 1}, {"x": float("nan"), "y": 1}, {"x": 1e99, "y": 1}]
)
def test_a_bad_point_costs_only_its_own_segments_and_is_listed(bad):
    points = [{"x": x, "y": 1} for x in range(1, 6)]
    points[2] = bad
    drawing = read(uvtt(line_of_sight=[points], portals=[{"bounds": [bad, bad]}]))
    assert [each.line for each in drawing.strokes] == [((5, 5), (10, 5)), ((20, 5), (25, 5))]
    assert drawing.left_out == ("2 unreadable entries: line_of_sight[0] and portals[0]",)


def test_a_path_in_a_map_is_never_opened(tmp_path):
    (tmp_path / "map.png").write_bytes(png())
    assert read(uvtt(image=str(tmp_path / "map.png"))).picture is None
    assert read(foundry(background={"src": str(tmp_path / "map.png")})).picture is None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n", "empty"),
        (encoded(uvtt())[:-50], "cut off"),
        (encoded(foundry())[:300], "cut off"),
        (b'{"a": 1,, "b": {}}', "broken at line 1, column 9"),
        (b'{"name": "Ilse", "hp": 3}', "JSON, but not a map: its keys are name and hp"),
        (b"[1, 2]", "a JSON list"),
        (b"[" * 100_000, "not a map"),
        (b"<!doctype html>", "a web page"),
        (b"PK\x03\x04\xff\xfe\x80", "a ZIP archive, not a map"),
        (encoded(foundry()) + b"\n" + encoded(foundry()), "several documents"),
        (encoded(uvtt(resolution={})), "damaged.*map_size"),
        (encoded(foundry(grid=0)), "damaged.*grid"),
        (encoded(foundry(width=9e6)), "over 100,000 ft"),
        (encoded(foundry(walls=[0] * 200_001)), "the limit is 200,000"),
        (encoded(watabou(rects=[])), "no rooms"),
        (png(20_001, 1), "over 20,000 pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_map_is_named_for_what_it_is(data, message):
    with pytest.raises(Refused, match=message):
        battlemap.read(data)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    with pytest.raises(Refused, match="over 300 MB"):
        sources.load(tmp_path / "huge")


def test_an_unreadable_token_is_listed():
    drawing = read(foundry(tokens=[{"x": 0, "y": 0}, {"x": "here"}]))
    assert (len(drawing.tokens), drawing.left_out[0]) == (1, "1 unreadable entry: tokens[1]")
