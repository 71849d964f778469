"""Reading and writing pictures, and reading a map that is only a picture.

A decoded picture takes 4 bytes a pixel. It is cropped and resized a band at a time, so there are
never more than two copies of it, and of a lossy WebP barely more than one.
"""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor
from typing import Any

from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from petard.formats.drawing import Drawing, ReadOptions, size_in_feet
from petard.formats.file_types import what_is
from petard.formats.options import LARGEST_FILE, memory_errors
from petard.geometry.lines import SQUARE
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.scene.map import LONGEST_PICTURE, Box

LONGEST_SIDE = LONGEST_PICTURE
LARGEST_WEBP = 8_000_000
"""The most pixels written as WebP. Twice as many can overflow its fixed room for block modes."""
LONGEST_WEBP = 16_383
BAND = 256
"""Rows to work on at a time, where working on all of them would take another whole copy."""

Image.MAX_IMAGE_PIXELS = LONGEST_SIDE**2
# Image editors leave megabytes of history in a PNG, and Pillow's own limit is one.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = LARGEST_FILE // 3
# Large blocks go back to the system when freed. Each of a server's threads would keep small ones.
Image.core.set_block_size(64 << 20)  # type: ignore[attr-defined]
# A flaw in a picture's metadata is of no concern to a GM.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

_SETTINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 92},
    "WEBP": {"quality": 90, "method": 1},
}
_TOO_LARGE = f"the picture is over {LONGEST_SIDE:,} pixels a side. Export it smaller."
_DAMAGED = "the picture is cut off or damaged. Export it again."
_OUT_OF_MEMORY = re.compile(r"(?i)memory|encoding error [12]\b")
"""How the codecs report running out of memory. The error numbers are libwebp's."""
_PICTURE_LOCK = threading.RLock()


def kind(data: bytes) -> str | None:
    """Return PNG, JPEG or WEBP, going by the first bytes."""
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    return "WEBP" if data.startswith(b"RIFF") and data[8:12] == b"WEBP" else None


@contextmanager
def in_memory() -> Iterator[None]:
    """Allow work on only one whole picture at a time, and refuse one that exhausts memory."""
    with _PICTURE_LOCK, memory_errors():
        yield


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if not kind(data):
        what = (what_is(data) or ["text" if data else "an empty file"])[0]
        raise Refused(f"the picture is {what}, not a PNG, JPEG or WebP. Save it as one of those.")
    try:
        image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
        if max(image.size) > LONGEST_SIDE:
            raise Refused(_TOO_LARGE)
        yield image
    except Image.DecompressionBombError:
        raise Refused(_TOO_LARGE) from None
    except Refused:
        raise
    except (OSError, SyntaxError, ValueError):
        raise Refused(_DAMAGED) from None


def size(data: bytes) -> tuple[int, int]:
    """Return a picture's width and height as it is shown, without decoding it in full."""
    if kind(data) == "WEBP":
        return _webp_size(data)
    with memory_errors(), _opened(data) as image:
        width, height = image.size
        if image.format == "PNG":
            image.verify()
            return width, height
        image.draft("L", (1, 1))
        image.load()
        turned = image.getexif().get(ExifTags.Base.Orientation, 1) in (5, 6, 7, 8)
        return (height, width) if turned else (width, height)


def _webp_size(data: bytes) -> tuple[int, int]:
    """Read the header. Pillow would set aside 8 bytes a pixel just to open the file."""

    def number(start: int, end: int) -> int:
        return int.from_bytes(data[start:end], "little")

    width, height = {
        b"VP8 ": (number(26, 28) & 0x3FFF, number(28, 30) & 0x3FFF),
        b"VP8L": ((number(21, 25) & 0x3FFF) + 1, (number(21, 25) >> 14 & 0x3FFF) + 1),
        b"VP8X": (number(24, 27) + 1, number(27, 30) + 1),
    }.get(data[12:16], (0, 0))
    if not (width and height) or len(data) < number(4, 8) + 8:
        raise Refused(_DAMAGED)
    if max(width, height) > LONGEST_SIDE:
        raise Refused(_TOO_LARGE)
    return width, height


def decode(
    data: bytes, size: tuple[int, int] | None = None, part: Box | None = None
) -> Image.Image:
    """Return a picture as RGB, or as RGBA if it has transparency, with no metadata.

    It is the whole picture at its own size, unless another `size` or a `part` is asked for.
    """
    with in_memory():
        source = _WebpPixels(data) if kind(data) == "WEBP" else _decode_other(data)
        if isinstance(source, _WebpPixels) or part or size not in (None, source.size):
            left, top, right, bottom = part = part or (0, 0, *source.size)
            return _copied(source, part, size or (right - left, bottom - top))
    # The metadata may hold a thumbnail of the whole map, which the players must not get.
    source.info.clear()
    return source


def _decode_other(data: bytes) -> Image.Image:
    with _opened(data) as image:
        image.load()
        if image.format != "PNG":
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":  # Converting would clip every level above 255 to white.
            return image.point(lambda level: level / 257).convert("L").convert("RGB")
        mode = "RGBA" if image.has_transparency_data else "RGB"
        return image if image.mode == mode else image.convert(mode)


class _WebpPixels:
    """A decoded WebP that is read once, from the bottom up. Pillow would hold four copies."""

    def __init__(self, data: bytes) -> None:
        from imagecodecs import WebpError, webp_decode

        self.size = _webp_size(data)
        try:
            self._rows = rows = webp_decode(data)
        except WebpError as error:
            raise MemoryError if _OUT_OF_MEMORY.search(str(error)) else Refused(_DAMAGED) from None
        self.mode = "RGBA" if rows.shape[2] == 4 and rows[..., 3].min() < 255 else "RGB"

    def crop(self, box: Box) -> Image.Image:
        """Return a part of the picture, and free the memory of all the rows below that part."""
        (left, top, right, bottom), rows = box, self._rows
        first, last = (min(max(0, row), len(rows)) for row in (top, bottom))
        if first == last:
            return Image.new(self.mode, (right - left, bottom - top))
        if rows.flags.owndata:
            rows.resize((last, *rows.shape[1:]), refcheck=False)
        band = Image.fromarray(rows[first:last]).convert(self.mode)
        return band.crop((left, top - first, right, bottom - first))


def _copied(source: Image.Image | _WebpPixels, part: Box, size: tuple[int, int]) -> Image.Image:
    left, top, right, bottom = part
    result, step = Image.new(source.mode, size, None), (bottom - top) / size[1]
    # The filter reaches beyond each band, or seams would show.
    margin = 0 if step == 1 else ceil(2 * max(step, 1))
    for row in reversed(range(0, size[1], BAND)):
        rows = min(BAND, size[1] - row)
        start, end = top + row * step, min(bottom, top + (row + rows) * step)
        first, last = max(top, floor(start) - margin), min(bottom, ceil(end) + margin)
        band = source.crop((left, first, right, last))
        box = 0, start - first, band.width, end - first
        result.paste(band.resize((size[0], rows), box=box), (0, row))
    return result


def encode(image: Image.Image, kind: str = "PNG") -> bytes:
    """Return a picture's file. One too large for WebP is a JPEG, or a PNG if transparent."""
    fits = image.width * image.height <= LARGEST_WEBP and max(image.size) <= LONGEST_WEBP
    if kind == "WEBP" and not fits:
        kind = "PNG" if image.has_transparency_data else "JPEG"
    out = io.BytesIO()
    try:
        image.save(out, kind, **_SETTINGS[kind])
    except (OSError, ValueError) as error:
        if _OUT_OF_MEMORY.search(str(error)):
            raise MemoryError from error
        raise
    return out.getvalue()


def read(data: bytes, reading: ReadOptions) -> Drawing:
    """Return the drawing of a plain picture, which has no walls."""
    width, height = size(data)
    if not reading.grid or not reading.grid >= 1:
        raise Refused(
            "a picture does not say how large its squares are. "
            "Give the grid size in pixels, such as ",
            Key("grid", 70),
            ".",
        )
    grid = reading.scale or SQUARE
    feet = size_in_feet(width / reading.grid, height / reading.grid, grid)
    guessed = () if reading.scale else (f"that a square is {grid:g} ft",)
    return Drawing("picture", feet, grid, picture=data, guessed=guessed)
