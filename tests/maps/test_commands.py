"""Maps through the command line and the table's file."""

import json
from unittest.mock import ANY

import pytest
from click.testing import CliRunner
from msgspec.json import encode

from petard.cli import cli
from petard.formats import battlemap, picture
from petard.table import players_view
from tests.maps.builders import HOUSE, encoded, foundry, png, uvtt, wall, warren
from tests.maps.playing import do, imported, section_at, with_creatures

BOULDER = "--demolition 30 --damage 3d10 --area 12ft-diameter"


@pytest.fixture
def petard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.dd2vtt").write_bytes(encoded(uvtt()))
    (tmp_path / "house.json").write_bytes(encoded(foundry()))
    (tmp_path / "house.png").write_bytes(png())

    def run(line, status=0):
        result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in line else result.output

    return run


def test_a_map_goes_in_takes_a_hit_and_comes_out(petard, tmp_path):
    assert "Found 21 wall sections, 1 door, 2 rooms" in petard("new t --from house.dd2vtt")
    petard(f"attack t {BOULDER} --at 40,20 --from 20,20 --dice 10,1,1,1,4,5")
    zones = petard("show t --json")["zones"]
    assert {name: zone["points"] for name, zone in zones.items()} == {
        "outside-a1": 0,
        "room-f6": 14,
        "room-l6": 14,
    }
    petard("export t out.dd2vtt")
    assert "21 wall sections, 1 door, 2 rooms" in petard("new again --from out.dd2vtt")
    petard("undo t")
    petard("export t out.dd2vtt --force")
    assert json.loads((tmp_path / "out.dd2vtt").read_bytes()) == uvtt() | {"petard": ANY}


def test_a_preview_lists_what_is_caught_and_changes_nothing(petard):
    petard("new t --from house.dd2vtt")
    petard("create t creature ogre hp=9 at=42.5,15")
    before = petard("log t")
    found = petard(f"attack t {BOULDER} --at 40,15 --from 20,20 --preview --json")
    assert [(each["name"], each["shields"]) for each in found["targets"]] == [
        ("wall-8", []),
        ("ogre", [{"name": "wall-8", "caught": True, "cover_only": False}]),
    ]
    assert found["zones"] == ["room-f6"]
    assert "behind wall-8" in petard(f"attack t {BOULDER} --at 40,15 --preview")
    assert petard("log t") == before


def test_export_overwrites_neither_the_scene_nor_its_picture_nor_the_table(petard, tmp_path):
    petard("new t.png --from house.json --picture house.png")
    petard("ruin t.png wall-8 3")
    (tmp_path / "out-map.png").write_text("mine")
    assert "out-map.png: it already exists" in petard("export t.png out.json", 2)
    assert not (tmp_path / "out.json").exists()
    assert "table's own file" in petard("export t.png t.png --force", 2)
    assert petard("export t.png out.json --force --json")["written"] == ["out.json", "out-map.png"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--from house.png", "--grid"),
        ("--from house.json --picture house.json", "not a PNG, JPEG or WebP"),
        ("--from house.json --picture gone.png", "gone.png"),
        ("--from house.json --material bricc", 'Did you mean "brick"'),
        ("--from house.json --material oak --resistance 5LSR", "not both"),
        ("--from house.json --scale 0", "--scale"),
        ("--tokens", "--from"),
    ],
)
def test_a_refused_import_leaves_no_table(petard, tmp_path, line, message):
    assert message in petard(f"new t {line}", 2)
    assert not (tmp_path / "t").exists()


def test_a_map_is_known_by_its_content_whatever_its_name(petard, tmp_path):
    (tmp_path / "house.dd2vtt").rename("house.txt")
    assert "Universal VTT" in petard("new t --from house.txt")


def test_a_plain_picture_goes_out_with_the_walls_drawn_on_it(petard, tmp_path):
    petard("new t --from house.png --grid 20")
    petard("draw t wall 10,10 30,10")
    petard("export t out.dd2vtt")
    back = battlemap.read((tmp_path / "out.dd2vtt").read_bytes())
    assert back.strokes == (wall((10, 10), (30, 10)),)
    assert back.picture != png()


def test_an_attack_adds_only_kilobytes_to_a_large_maps_file(petard, tmp_path):
    (tmp_path / "big.dd2vtt").write_bytes(encoded(uvtt(*warren(15))))
    petard("new t --from big.dd2vtt")
    before = (tmp_path / "t").stat().st_size
    for x in range(25, 225, 20):
        petard(
            f"attack t --demolition 30 --damage 3d10 --area 30ft-diameter --at {x},100 --seed {x}"
        )
    assert 0 < (tmp_path / "t").stat().st_size - before < 10 * 5000


def seen(*strokes):
    scene = with_creatures(imported(foundry(list(strokes))), ilse={"side": "party", "at": [20, 20]})
    return scene, encode(players_view(scene))


def test_players_cannot_tell_a_secret_door_or_what_lies_in_the_dark():
    secret = wall((40, 12), (40, 17), kind="door", secret=True)
    vault = wall((1, 1), (9, 1), (9, 9), (1, 9), (1, 1))
    scene, view = seen(*HOUSE)
    assert seen(*HOUSE, secret, vault, wall((40, 23), (70, 23)))[1] == view
    assert encode(players_view(with_creatures(scene, imp={"at": [50, 20]}, spare={}))) == view
    assert encode(players_view(do(scene, "draw", kind="wall", points=["43,10", "43,40"]))) == view


def test_players_see_doors_and_damage_by_place_and_not_by_name():
    scene, _ = seen(*HOUSE)
    scene = do(
        scene,
        "ruin",
        structures=[
            section_at(scene, 40, 15),
            section_at(scene, 40, 25),
            section_at(scene, 70, 15),
        ],
        ruin=1,
    )
    view = players_view(scene)
    assert {name: (each.stage, each.line) for name, each in view.structures.items()} == {
        "door at 40,32.5": ("undamaged", ((40, 30), (40, 35))),
        "wall at 40,20": ("battered", ((40, 10), (40, 30))),
    }
    assert view.map.walls == {"brick": [((40, 10), (10, 10), (10, 40), (40, 40), (40, 35))]}
    assert list(view.zones) == ["room-f6"]


def test_a_wall_is_not_seen_running_on_into_a_dark_room():
    scene, _ = seen(*HOUSE)
    scene = do(
        do(scene, "move", creature="ilse", to="12,20"),
        "draw",
        kind="wall",
        points=["15,10", "15,40"],
    )
    scene = do(scene, "hide", names=["room-f6"])
    assert players_view(scene).map.walls == {
        "brick": [((10, 10), (15, 10), (15, 40), (10, 40), (10, 10))]
    }


def test_a_secret_door_looks_like_its_wall_whatever_it_is_made_of():
    scene, view = seen(*HOUSE, wall((40, 12), (40, 17), kind="door", secret=True))
    assert encode(players_view(do(scene, "material", material="oak", names=["door-1"]))) == view


def test_no_fog_shows_every_room_but_no_creature_in_the_dark(petard, tmp_path):
    petard("new t --from house.dd2vtt")
    petard("create t creature ogre hp=9 at=25,25")
    assert "3 zones still dark (outside-a1, room-f6 and room-l6)" in petard("export t dark.png")
    assert petard("export t lit.png --no-fog") == "Wrote lit.png.\n"
    assert (
        picture.decode((tmp_path / "lit.png").read_bytes()).tobytes()
        == picture.decode(png()).tobytes()
    )
    assert "Leave out --no-fog" in petard("export t lit.json --no-fog", 2)
