"""Every map in the folder that PETARD_MAPS names. Real maps are their authors', so none is here."""

import json
import os
from pathlib import Path

import pytest
import shapely

from petard.formats import battlemap
from petard.formats.export import export
from petard.formats.importing import import_map
from petard.formats.uvtt import shift_to_origin
from petard.geometry.lines import length, middle
from petard.render.from_scene import board_of
from petard.rules.ruin.tables import MATERIALS
from petard.scene.document.building import build, to_document
from tests.maps.playing import do

FOLDER = os.environ.get("PETARD_MAPS")
MAPS = (
    sorted(path for path in Path(FOLDER).iterdir() if path.suffix.endswith(("vtt", "json")))
    if FOLDER
    else []
)

pytestmark = pytest.mark.skipif(not FOLDER, reason="PETARD_MAPS names no folder of real maps")


@pytest.fixture(scope="module", params=MAPS, ids=lambda path: path.name)
def real(request):
    data = request.param.read_bytes()
    return data, *import_map(data, as_storey=0)[:2]


def test_the_zones_cover_the_map_and_every_section_borders_one(real):
    _, scene, _ = real
    area = sum(shapely.Polygon(outer, holes).area for outer, *holes in scene.outlines.values())
    assert area == pytest.approx(scene.map.width * scene.map.height, rel=0.01)
    assert all(each.zones for each in scene.structures.values())
    assert all(
        length(scene.lines[n]) < 10.01
        for n, each in scene.structures.items()
        if each.kind == "wall"
    )
    assert build(to_document(scene)) == scene


def test_an_undamaged_map_goes_back_as_it_came(real):
    data, scene, drawing = real
    name = "a.dd2vtt" if drawing.format == "Universal VTT" else "a.json"
    file = export(board_of(scene), drawing, name).files[name]
    if drawing.format == "Watabou":
        assert import_map(file).scene.lines.keys() == scene.lines.keys()
    else:
        document = json.loads(data)
        if drawing.format == "Universal VTT":
            shift_to_origin(document)
            document = {"objects_line_of_sight": []} | document
        assert json.loads(file) | {"format": 0} == document | {"format": 0}


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.json"])
def test_a_hole_shakes_the_rooms_beside_it_and_is_exported_in_its_place(real, name):
    _, scene, drawing = real
    walls = [
        n
        for n, each in scene.structures.items()
        if each.kind == "wall" and length(scene.lines[n]) > 5
    ]
    if not walls:
        pytest.skip("this map has no walls")
    wall = max(walls, key=lambda n: sum(map(scene.can_collapse, scene.structures[n].zones)))
    spot = middle(scene.lines[wall])
    after = do(
        scene,
        "attack",
        [12],
        demolition=MATERIALS[scene.structures[wall].strength.material].durability,
        at=spot,
    )
    assert [n for n, each in after.structures.items() if each.stage != "undamaged"] == [wall]
    shaken = {n for n, zone in after.zones.items() if zone.collapse.points}
    assert shaken == set(filter(scene.can_collapse, scene.structures[wall].zones))

    back = battlemap.read(export(board_of(after), drawing, name).files[name])
    lines = shapely.MultiLineString([each.line for each in back.strokes])
    assert lines.distance(shapely.Point(spot)) > 1
    others = shapely.points([middle(scene.lines[n]) for n in walls if n != wall])
    assert shapely.distance(lines, others).max() < 0.5
