"""Maps that arrive inside something else, and files that are not maps at all."""

import gzip
import io
import json
import zipfile
from pathlib import Path
from random import Random

import pytest
import yaml

from petard import Refused, Table
from petard.actions import Ruin
from petard.formats import archive, documents
from petard.formats import scene as scene_file
from petard.formats.options import MapOptions, NeedsChoice
from petard.table import exports, sources
from tests.maps.builders import encoded, foundry, png, uvtt, zipped

CASES = Path(__file__).parents[1] / "cases"
HALL, CELLAR = foundry(name="Hall", _id="a"), foundry(size=(100, 50), name="Café cellar", _id="b")


def load(name, data, **options):
    return sources.from_bytes(name, data, MapOptions(**options))


def pack(*lines):
    return b"\n".join(map(encoded, lines)) + b"\n"


def choices(name, data, **options):
    with pytest.raises(NeedsChoice) as refusal:
        load(name, data, **options)
    return refusal.value.choices


@pytest.mark.parametrize(
    ("file", "pick", "title"),
    [
        ("pack.db", "B", "B"),
        ("adventure.json", None, "proximity-window"),
        ("scene.yml", None, "Hut"),
    ],
)
def test_a_pack_an_adventure_and_a_yaml_source_are_read(file, pick, title):
    scene = sources.load(CASES / file, MapOptions(pick=pick)).scene
    assert (scene.title, min(map(min, scene.lines.values()))) == (title, (10, 10))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.db", pack(HALL, {"name": "Goblin", "type": "npc"}, CELLAR)),
        ("a.db", b"\xef\xbb\xbf" + pack(HALL, CELLAR).replace(b"\n", b"\r\n\r\n")),
        ("a.db", pack({"name": "One", "scenes": [HALL]}, {"name": "Two", "scenes": [CELLAR]})),
        ("a.txt", pack(HALL, CELLAR).decode().encode("utf-16")),
        ("a.json", json.dumps({"scenes": [HALL, CELLAR]}, indent=2).encode()),
        ("a.json", encoded([HALL, CELLAR])),
        ("a.yaml", yaml.safe_dump_all([HALL, CELLAR], encoding="utf-8")),
        ("download", yaml.safe_dump({"name": "Trip", "scenes": [HALL, CELLAR]}).encode()),
        ("a.zip", zipped({"module.json": b"{}", "lang.json": b"{,", "a.db": pack(HALL, CELLAR)})),
        ("a.zip", zipped({"1.json": encoded(HALL), "2.yml": yaml.safe_dump(CELLAR).encode()})),
    ],
    ids=range(10),
)
def test_one_scene_of_several_is_picked_by_name_and_only_that_one_is_kept(name, data):
    assert choices(name, data) == choices(name, data, pick="attic") == ["Hall", "Café cellar"]
    source = load(name, data, pick="cafe-cellar")
    assert source.scene == load("alone.json", encoded(CELLAR)).scene
    assert json.loads(source.files["original"]) == CELLAR


def test_the_refusal_lists_the_scenes():
    with pytest.raises(Refused, match=r'holds 2 scenes\. Choose with `pick` from "A" and "B"'):
        sources.load(CASES / "pack.db")


def test_a_later_line_of_a_pack_replaces_or_deletes_a_scene():
    data = pack(HALL, CELLAR, HALL | {"name": "Great hall"}, {"$$deleted": True, "_id": "b"})
    assert load("a.db", data).scene.title == "Great hall"


def test_scenes_of_one_name_can_each_be_picked():
    data = pack(HALL, CELLAR | {"name": "Hall"})
    widths = [load("a.db", data, pick=name).scene.map.width for name in choices("a.db", data)]
    assert widths == [80, 100]


def test_the_picture_in_a_zip_is_the_one_that_the_scene_names():
    scene = foundry(background={"src": "modules/keep/maps/great%20hall.png"})
    wanted = png(color="red")
    files = {
        "keep/packs/scenes.db": encoded(scene),
        "keep/icons/great hall.png": png(color="blue"),
        "keep/maps/great hall.png": wanted,
        "__MACOSX/keep/maps/._great hall.png": b"\x00\x05",
    }
    assert wanted in load("a.zip", zipped(files)).files.values()
    del files["keep/maps/great hall.png"], files["keep/icons/great hall.png"]
    assert list(load("a.zip", zipped(files | {"a.png": wanted, "b.png": wanted})).files) == [
        "original"
    ]


def test_a_zip_may_hold_any_kind_of_map_or_a_scene_file():
    files = {"day.dd2vtt": encoded(uvtt()), "night.dd2vtt": encoded(uvtt()), "day.png": png()}
    assert choices("a.zip", zipped(files)) == ["day", "night"]
    assert load("a.zip", zipped(files), pick="night").scene.title == "Night"
    assert load("a.zip", zipped({"moor.png": png()}), grid=20).scene.map.size == (80, 50)
    assert load("a.zip", zipped({"a.toml": b"title = 'Ford'"})).scene.title == "Ford"


def test_a_zip_of_petards_own_foundry_export_comes_back_with_its_picture(tmp_path):
    with Table.new(tmp_path / "a.petard", load("a.uvtt", encoded(uvtt()))) as table:
        table.do(Ruin(["wall-1"], 1))
        files = exports.exported(table, "my keep.json").files
    source = load("my keep.zip", zipped(files))
    assert files["my keep-map.png"] in source.files.values()
    assert source.scene.map.size == (80, 50)


def test_a_zip_is_read_only_so_far(monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_FILE", 2_000_000)
    monkeypatch.setattr(archive, "MOST_FILES", 5)
    with pytest.raises(Refused, match="come to over 2 MB"):
        load("a.zip", zipped({f"{n}.json": b" " * 900_000 for n in range(3)}))
    with pytest.raises(Refused, match="over 5 files"):
        load("a.zip", zipped({f"{n}.txt": b"a" for n in range(6)}))


def _bzipped():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_BZIP2) as file:
        file.writestr("a.json", encoded(HALL))
    return out.getvalue()


TABLE = (Path(__file__).parents[1] / "table" / "format-1.petard").read_bytes()
WRONG = [
    ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "a PDF document, not"),
    ("a.toml", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "a PDF document, not"),
    ("a.tif", png(format="TIFF"), "a TIFF picture, not"),
    ("a.png", png(format="GIF"), "a GIF picture, not"),
    ("a.bmp", png(format="BMP"), "a BMP picture, not"),
    ("a.petard", TABLE, "a Petard table, not"),
    ("a.gz", gzip.compress(b"hello"), "a GZ archive, not"),
    ("a.rtf", b"{\\rtf1\\ansi Notes}", "RTF document, not"),
    ("a.docx", zipped({"[Content_Types].xml": b"<a/>", "word/document.xml": b"<a/>"}), "a DOCX"),
    ("a.dam", bytes(range(256)), "a binary file"),
    ("notes.md", b"# Notes\n", "holds nothing"),
    ("a.toml", b"\xef\xbb\xbf# Ambush\r\n[creatures]\r\n", "holds nothing"),
    ("notes.txt", "BMW in the café".encode("cp1252"), "plain text, not"),
    ("a.html", b'<!doctype html><a href="x">', "a web page"),
]


@pytest.mark.parametrize(("name", "data", "message"), WRONG, ids=[each[0] for each in WRONG])
def test_a_wrong_file_is_named_with_what_petard_reads(name, data, message):
    for read in lambda: load(name, data), lambda: scene_file.parse(data):
        with pytest.raises(Refused, match=f"{message}.*Petard reads") as refusal:
            read()
        assert "UTF-8" not in str(refusal.value)


LAUGHS = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.zip", zipped({"rules.pdf": b"%PDF"}), "a zip with no map in it, only rules.pdf"),
        ("a.zip", zipped({"in.zip": zipped({"a.json": encoded(HALL)})}), "in.zip. Unpack it"),
        ("a.zip", zipped({}), "a zip with no map"),
        ("a.zip", zipped({"a.json": encoded(HALL)})[:-30], "zip is cut off"),
        ("a.zip", zipped({"a.json": encoded(HALL)[:-30]}), "a.json: the file is cut off"),
        ("a.zip", zipped({"p/CURRENT": b"M", "p/5.ldb": b"x", "a.png": png()}), "Export Data"),
        ("a.zip", _bzipped(), "packed in an unusual way"),
        ("a.db", pack({"name": "Goblin"}, {"name": "Orc"}), "holds no scene"),
        ("a.db", pack(HALL, CELLAR)[:-40], "cut off"),
        ("a.yml", b"# Notes\n", "holds no scene"),
        ("a.yml", b"name: Hut\nwalls:\n\t- c: [1]", "YAML is broken at line 3"),
        ("a.yml", b"when: 2024-13-45", "cannot be read"),
        ("a.yml", b"a: &a [*a]", "cannot be read"),
        ("a.yml", b"- " * 100_000, "nests or repeats"),
        ("a.yml", LAUGHS.encode(), "nests or repeats"),
        ("a.dungeondraft_map", encoded({"header": {}, "world": {}}), "Export it from there"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_container_with_no_sound_map_says_why(name, data, message):
    with pytest.raises(Refused, match=message):
        load(name, data)


def test_a_file_that_would_fill_the_memory_or_take_minutes_is_refused(monkeypatch):
    levels = [{"_id": n, "elevation": {"bottom": n, "top": n + 1}} for n in range(2001)]
    with pytest.raises(Refused, match="over 2,000 different heights"):
        load("a.json", encoded(foundry(levels=levels)))
    monkeypatch.setattr(documents, "MOST_YAML_VALUES", 100)
    with pytest.raises(Refused, match="over 100 keys and values"):
        load("a.yml", yaml.safe_dump(HALL, encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.db", pack(HALL, {"name": "Goblin"})),
        ("a.yml", yaml.safe_dump({"scenes": [HALL]}, encoding="utf-8")),
        ("a.zip", zipped({"a.db": pack(HALL), "maps/house.webp": png(format="WEBP")})),
    ],
    ids=["pack", "adventure", "zip"],
)
def test_a_container_with_bytes_changed_is_read_or_refused(name, data):
    chance, outcomes = Random(1), set()
    for _ in range(60):
        spoiled = bytearray(data)
        spoiled[chance.randrange(len(data))] = chance.choice(b"\0\xff1a &*!:-[{\n")
        try:
            outcomes.add(load(name, bytes(spoiled)).scene.mapped().grid > 0)
        except Refused:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
