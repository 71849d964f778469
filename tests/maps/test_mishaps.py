"""Spoiled maps going in, and exports that fail on the way out."""

import errno
import os

import pytest

from petard.formats.options import MapOptions
from petard.parsing.refusals import Refused
from petard.scene.actions import ACTIONS
from petard.table import Table, exports, sources
from tests.maps.builders import encoded, foundry, png
from tests.maps.mutations import mutated


@pytest.mark.parametrize("seed", range(120))
def test_a_spoiled_map_is_refused_or_else_goes_out_and_comes_back(seed, tmp_path):
    try:
        source = sources.from_bytes("a.json", mutated(seed), MapOptions(tokens=True), png(32, 20))
    except Refused as refusal:
        assert 30 < len(str(refusal)) < 300  # noqa: PT017
        return
    with Table.new(tmp_path / "t", source) as table:
        for name in list(table.scene.lines)[:9:3]:
            table.do(ACTIONS["ruin"](structures=(name,), ruin=3))
        for name in "b.dd2vtt", "b.json":
            back = sources.from_bytes(name, exports.exported(table, name).files[name], None, png())
            map = table.scene.map
            margin = -map.grid_offset[0] % map.grid if name == "b.dd2vtt" else 0
            assert back.scene.map.width / back.scene.map.grid == pytest.approx(
                (map.width + margin) / map.grid, rel=0.01
            )


@pytest.fixture
def breached(tmp_path):
    source = sources.from_bytes("house.json", encoded(foundry()), picture=png())
    with Table.new(tmp_path / "t", source) as table:
        table.do(ACTIONS["ruin"](structures=("wall-8",), ruin=3))
        yield table


@pytest.mark.parametrize("old", [{}, {"out.json": b"my scene", "out-map.png": b"my picture"}])
@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), Refused), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_an_export_that_fails_leaves_the_folder_as_it_was(
    breached, tmp_path, monkeypatch, old, mishap, raised
):
    for name, data in old.items():
        (tmp_path / name).write_bytes(data)
    written = []

    def second_fails(file):
        written.append(file)
        if len(written) == 2:
            raise mishap

    monkeypatch.setattr(os, "fsync", second_fails)
    with pytest.raises(raised):
        exports.export(breached, tmp_path / "out.json", overwrite=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != "t"} == old


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and POSIX permissions")
def test_an_export_keeps_the_link_and_the_permissions_of_what_it_overwrites(breached, tmp_path):
    (tmp_path / "real.md").touch(0o600)
    (tmp_path / "link.md").symlink_to("real.md")
    exports.export(breached, tmp_path / "link.md", overwrite=True)
    assert (tmp_path / "link.md").is_symlink()
    assert "House" in (tmp_path / "real.md").read_text()
    assert (tmp_path / "real.md").stat().st_mode & 0o777 == 0o600


def test_a_folder_in_the_pictures_place_stops_the_whole_export(breached, tmp_path):
    (tmp_path / "out-map.png").mkdir()
    with pytest.raises(Refused, match="not a file"):
        exports.export(breached, tmp_path / "out.json", overwrite=True)
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("text", ["\ud800", "\x1b[2J", "\0"])
def test_unprintable_text_in_a_map_is_saved_and_shown_harmlessly(text, tmp_path):
    grid = {"size": 100, "distance": 5, "units": f"a{text}b"}
    tokens = [{"x": 500, "y": 500, "name": f"a{text}b"}]
    data = encoded(foundry(name=f"a{text}b", grid=grid, tokens=tokens))
    source = sources.from_bytes("a.json", data, MapOptions(tokens=True))
    with Table.new(tmp_path / "t", source) as table:
        told = "".join(map(str, table.log()[0].lines))
        assert told.isprintable()
        assert 'the scene says "5 a' in told
        assert len(table.scene.creatures) == 1
