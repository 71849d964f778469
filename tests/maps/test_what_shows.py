"""What the players' screen and the exported pictures show of what stands on a map."""

import base64
import json

import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw

from petard.formats import picture
from petard.formats.export import export
from petard.formats.importing import import_map
from petard.formats.options import MapOptions
from petard.narration import narrate
from petard.parsing.values import read
from petard.render.from_scene import board_of
from petard.scene.actions import ACTIONS
from petard.scene.events import Drawn
from petard.scene.mapping.placing import zone_at
from petard.scene.visibility import public_name, sees_picture, sees_structure
from petard.table import Table
from petard.table.sources import from_bytes
from petard.views.players_map import SectionsInSight
from petard.web.screens.players_screen import PlayersScreen
from petard.web.screens.tiles import SIDE, Tiles
from tests.maps.builders import HOUSE, encoded, foundry, png, uvtt, watabou
from tests.maps.playing import do, imported, section_at

FLOOR = 200, 190, 170
PICTURES = [("a.png", False, True), ("a.png", False, False), ("a.dd2vtt",), ("a.json",)]


def exported_picture(scene, drawing, name, *choices):
    files = export(board_of(scene), drawing, name, *choices).files
    if name.endswith("vtt"):
        return picture.decode(base64.b64decode(json.loads(files[name])["image"]))
    [data] = filter(picture.kind, files.values())
    return picture.decode(data)


def lit(scene, *points):
    shown = {zone_at(scene, point) for point in points}
    return replace(
        scene, zones={n: replace(each, revealed=n in shown) for n, each in scene.zones.items()}
    )


def with_zones(scene, name, *zones):
    changed = replace(scene.structures[name], zones=zones)
    return replace(scene, structures=scene.structures | {name: changed})


@pytest.mark.parametrize("how", [*PICTURES, ("a.png", True)])
def test_what_is_drawn_on_a_plain_picture_is_in_every_exported_picture(how):
    scene, drawing, *_ = import_map(png(1600, 1000), MapOptions(grid=100))
    scene = do(scene, "draw", kind="wall", points=["10,10", "60,10"])
    scene = do(scene, "draw", kind="door", points=["30,10", "35,10"])
    scene = do(scene, "draw", kind="object", points=["50,30"])
    image = exported_picture(scene, drawing, *how)
    wall, door, barrel = (image.getpixel(at) for at in [(230, 205), (615, 203), (975, 620)])
    assert len({wall, door, FLOOR}) == 3
    assert barrel != FLOOR
    assert image.getpixel((300, 900)) == FLOOR


@pytest.mark.parametrize("how", PICTURES)
def test_a_secret_door_that_is_cut_into_a_painted_wall_leaves_no_mark(how):
    scene, drawing, *_ = import_map(encoded(uvtt()))
    scene = lit(scene, (20, 20))
    secret = do(scene, "draw", kind="door", points=["22,10", "27,10"], secret=True)
    plain = do(scene, "draw", kind="door", points=["22,10", "27,10"])
    assert exported_picture(secret, drawing, *how) == exported_picture(scene, drawing, *how)
    assert exported_picture(plain, drawing, *how) != exported_picture(scene, drawing, *how)


MASONRY, OAK = (70, 70, 80), (170, 90, 20)
DOOR = 40 * 20, 650


def painted_house():
    """The house at 20 pixels to a foot, with its walls and its door painted."""
    image = Image.new("RGB", (1600, 1000), FLOOR)
    for stroke in HOUSE:
        pixels = [(20 * x, 20 * y) for x, y in stroke.line]
        ImageDraw.Draw(image).line(pixels, OAK if stroke.kind == "door" else MASONRY, 20)
    return picture.encode(image)


@pytest.mark.parametrize("how", PICTURES)
def test_a_painted_door_is_covered_with_wall_while_it_is_secret(how):
    scene, drawing, *_ = import_map(encoded(uvtt()), picture=painted_house())
    scene = lit(scene, (20, 20))
    hidden = do(scene, "hide", names=["door-1"])
    assert exported_picture(scene, drawing, *how).getpixel(DOOR) == OAK
    assert exported_picture(hidden, drawing, *how).getpixel(DOOR) == MASONRY
    assert exported_picture(hidden, drawing, "gm.png", True).getpixel((792, 610)) == OAK


def test_a_door_that_a_foundry_scene_has_as_secret_is_covered_only_in_the_players_picture():
    walls = [replace(each, secret=each.kind == "door") for each in HOUSE]
    scene, drawing, *_ = import_map(encoded(foundry(walls)), picture=painted_house())
    scene = lit(scene, (20, 20))
    assert exported_picture(scene, drawing, "a.png").getpixel(DOOR) == MASONRY
    assert list(export(board_of(scene), drawing, "a.json").files) == ["a.json"]


def test_the_players_tiles_cover_a_secret_door_and_their_names_do_not_tell(tmp_path):
    def seen(*action):
        if action:
            table.do(read(*action))
        screen.draw()
        tiles = screen._storeys[0].tiles
        [(name, tile)] = [(n, each) for n, each in tiles.items() if n.startswith("1-1-")]
        image = picture.decode(Tiles(table.file).image(tile))
        return name, image.getpixel((DOOR[0] - SIDE - 4, DOOR[1] - SIDE + 20))

    source = from_bytes("a.uvtt", encoded(uvtt()), picture=painted_house())
    with Table.new(tmp_path / "a.petard", source) as table:
        screen = PlayersScreen(table)
        door_name, door = seen(ACTIONS["reveal"], {"names": ["room-f6"]})
        secret_name, secret = seen(ACTIONS["hide"], {"names": ["door-1"]})
        wall_name, _ = seen(ACTIONS["set"], {"names": ["door-1"], "values": {"kind": "wall"}})
    assert door == pytest.approx(OAK, abs=12)
    assert secret == pytest.approx(MASONRY, abs=12)
    assert door_name != secret_name == wall_name


@pytest.mark.parametrize("how", PICTURES)
@pytest.mark.parametrize("kind", ["object", "support"])
@pytest.mark.parametrize("document", [uvtt(), uvtt(image="")], ids=["painted", "drawn"])
def test_a_secret_object_is_in_no_picture_but_the_gms(document, kind, how):
    scene, drawing, *_ = import_map(encoded(document))
    scene = lit(scene, (20, 20))
    hidden = do(scene, "draw", kind=kind, points=["20,20"], name="hoard")
    secret = replace(hidden.structures["hoard"], secret=True)
    hidden = replace(hidden, structures=hidden.structures | {"hoard": secret})
    assert exported_picture(hidden, drawing, *how) == exported_picture(scene, drawing, *how)
    assert SectionsInSight(hidden).seen() == SectionsInSight(scene).seen()


@pytest.mark.parametrize("room", [(17, 17), (37, 17)])
def test_a_dungeons_secret_door_looks_like_no_door_at_all_from_either_side(room):
    secret = import_map(encoded(watabou(6, columns=[])))
    none = import_map(encoded(watabou(rects=watabou()["rects"][:2], doors=[], columns=[])))
    one, other = lit(secret.scene, room), lit(none.scene, room)
    assert SectionsInSight(one).seen() == SectionsInSight(other).seen()
    assert board_of(one).rooms[zone_at(one, room)] == board_of(other).rooms[zone_at(other, room)]
    for how in PICTURES:
        assert exported_picture(one, secret.drawing, *how) == exported_picture(
            other, none.drawing, *how
        )


def test_the_passage_is_drawn_once_a_secret_door_into_it_is_opened():
    scene, drawing, *_ = import_map(encoded(watabou(6)))
    opened = do(scene, "open", doors=[section_at(scene, 25, 17.5)])
    before, after = (
        exported_picture(each, drawing, "a.png", False, False) for each in (scene, opened)
    )
    passage = 540, 335, 570, 365
    assert before.crop(passage) != after.crop(passage)


def test_a_pillar_in_a_dark_room_is_unseen_though_it_holds_up_a_lit_one():
    scene = lit(do(imported(), "draw", kind="support", points=["55,25"], name="pier"), (20, 20))
    scene = with_zones(scene, "pier", zone_at(scene, (20, 20)))
    assert public_name(scene, "pier") is None
    assert board_of(scene).pieces["pier"].in_the_dark
    assert public_name(lit(scene, (55, 20)), "pier") == "pier"


def test_a_wall_is_seen_from_the_rooms_beside_it_whatever_zones_it_is_given():
    scene = lit(imported(), (20, 20))
    west, east = zone_at(scene, (20, 20)), zone_at(scene, (55, 20))
    between, beyond = section_at(scene, 40, 15), section_at(scene, 70, 15)
    for zones in (), (east,), (west,), (west, east):
        assert sees_structure(with_zones(scene, between, *zones), between)
        assert not sees_structure(with_zones(scene, beyond, *zones), beyond)


def test_drawing_an_object_is_told_in_good_english():
    [line] = narrate([Drawn("object", ("barrel",))], {})
    assert "Drew an object: barrel." in str(line)


def test_a_picture_of_the_wrong_shape_is_withheld_even_while_every_room_is_lit(tmp_path):
    (tmp_path / "whole-keep.png").write_bytes(png(300, 300))
    with Table.new(tmp_path / "a.petard", from_bytes("a.uvtt", encoded(uvtt()))) as table:
        table.do(read(ACTIONS["reveal"], {"names": list(table.scene.zones)}))
        table.set_picture(tmp_path / "whole-keep.png")
        assert not sees_picture(table.scene)
        table.set_picture(show=True)
        assert sees_picture(table.scene)
