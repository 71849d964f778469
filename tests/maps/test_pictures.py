"""Pictures as image editors and map makers really save them."""

import io

import numpy as np
import pytest
from PIL import Image, ImageChops, PngImagePlugin

from petard import Refused, Table
from petard.formats import picture
from petard.table import exports
from petard.table.sources import from_bytes
from tests.maps.builders import encoded, uvtt


def saved(image, format, **settings):
    out = io.BytesIO()
    image.save(out, format, **settings)
    return out.getvalue()


def noise(width, height, channels=3):
    return Image.fromarray(
        np.random.default_rng(1).integers(0, 256, (height, width, channels), np.uint8)
    )


def test_a_16_bit_png_keeps_its_shades():
    levels = Image.fromarray(np.array([[0, 100 * 257, 65_535]], np.uint16))
    shown = np.asarray(picture.decode(saved(levels, "PNG")))
    assert shown.tolist() == [[[0] * 3, [100] * 3, [255] * 3]]


@pytest.mark.parametrize("chunk", ["text", "profile"])
def test_megabytes_of_metadata_are_not_damage_and_are_not_passed_on(chunk):
    history = PngImagePlugin.PngInfo()
    history.add_itxt("XML:com.adobe.xmp", "x" * 2_000_000, zip=True)
    settings = {"pnginfo": history} if chunk == "text" else {"icc_profile": b"x" * 2_000_000}
    data = saved(Image.new("RGB", (30, 20), "teal"), "PNG", **settings)
    assert picture.size(data) == (30, 20)
    assert picture.decode(data).info == {}


@pytest.mark.parametrize(
    ("channels", "settings"),
    [
        (3, {}),
        (3, {"lossless": True}),
        (4, {}),
        (4, {"lossless": True}),
        (3, {"save_all": True, "append_images": [Image.new("RGB", (70, 600))]}),
    ],
    ids=["lossy", "lossless", "see-through", "both", "animated"],
)
def test_every_kind_of_webp_is_read_as_pillow_reads_it(channels, settings):
    data = saved(noise(70, 600, channels), "WEBP", **settings)
    image = picture.decode(data)
    assert picture.size(data) == image.size == (70, 600)
    assert image.tobytes() == Image.open(io.BytesIO(data)).convert(image.mode).tobytes()
    assert len(image.mode) == channels


def test_a_webp_that_is_spoiled_inside_is_called_damaged():
    data = saved(noise(64, 64), "WEBP")
    with pytest.raises(Refused, match="damaged"):
        picture.decode(data[:20] + b"\xff" * 6 + data[26:])


@pytest.mark.parametrize("format", ["PNG", "WEBP"])
@pytest.mark.parametrize(
    ("size", "part"),
    [
        ((285, 1100), None),
        ((150, 600), None),
        ((330, 1300), None),
        (None, (20, 30, 200, 900)),
        (None, (-20, -600, 400, 1900)),
    ],
)
def test_resizing_and_cropping_in_bands_leave_no_seams(format, size, part):
    image = noise(300, 1200).point(lambda level: 64 + level // 2)  # So that nothing is clipped.
    banded = picture.decode(saved(image, format, lossless=True), size, part)
    at_once = image.crop(part) if part else image.resize(size)
    assert banded.size == at_once.size
    assert np.asarray(ImageChops.difference(banded, at_once)).max() <= 2


@pytest.mark.parametrize(
    ("mode", "size", "kind"),
    [
        ("RGB", (400, 400), "WEBP"),
        ("RGB", (7680, 6144), "JPEG"),
        ("RGB", (17_000, 10), "JPEG"),
        ("RGBA", (17_000, 10), "PNG"),
    ],
)
def test_a_picture_too_large_for_webp_is_written_as_another_kind(mode, size, kind):
    data = picture.encode(Image.new(mode, size), "WEBP")
    assert (picture.kind(data), picture.size(data)) == (kind, size)


def test_a_picture_that_does_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    def no_room(*_):
        raise MemoryError

    with Table.new(tmp_path / "a.petard", from_bytes("a.uvtt", encoded(uvtt()))) as table:
        monkeypatch.setattr(Image.core, "new", no_room)
        with pytest.raises(Refused, match="does not fit in this computer's memory"):
            exports.export(table, tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()
