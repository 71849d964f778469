"""Pictures in and out, and the map that is only a picture."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import ExifTags, Image, ImageOps

from petard.formats.drawing import Drawing, Reading, measured
from petard.geometry.lines import SQUARE
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused

LONGEST_SIDE = 20_000
Image.MAX_IMAGE_PIXELS = LONGEST_SIDE**2

_SETTINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 92},
    "WEBP": {"quality": 90, "method": 1},
}
_TOO_LARGE = f"the picture is over {LONGEST_SIDE:,} pixels a side. Export it smaller."


def kind(data: bytes) -> str | None:
    """PNG, JPEG or WEBP, going by the first bytes."""
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    return "WEBP" if data.startswith(b"RIFF") and data[8:12] == b"WEBP" else None


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if not kind(data):
        raise Refused("the picture is not a PNG, JPEG or WebP file. Save it as one of those.")
    try:
        image = Image.open(io.BytesIO(data), formats=list(_SETTINGS))
        if max(image.size) > LONGEST_SIDE:
            raise Refused(_TOO_LARGE)
        yield image
    except Image.DecompressionBombError:
        raise Refused(_TOO_LARGE) from None
    except Refused:
        raise
    except (OSError, SyntaxError, ValueError):
        raise Refused("the picture is cut off or damaged. Export it again.") from None


def size(data: bytes) -> tuple[int, int]:
    """A picture's pixels as it is shown, checking that it is whole without decoding it all."""
    with _opened(data) as image:
        width, height = image.size
        if image.format == "PNG":
            image.verify()
        elif image.format != "WEBP":
            image.draft("L", (1, 1))
            image.load()
            if image.getexif().get(ExifTags.Base.Orientation, 1) > 4:
                return height, width
        return width, height


def decode(data: bytes) -> Image.Image:
    with _opened(data) as image:
        image.load()
        if image.format not in ("PNG", "WEBP"):
            ImageOps.exif_transpose(image, in_place=True)
        mode = "RGBA" if image.has_transparency_data else "RGB"
        return image if image.mode == mode else image.convert(mode)


def encode(image: Image.Image, kind: str = "PNG") -> bytes:
    out = io.BytesIO()
    image.save(out, kind, **_SETTINGS[kind])
    return out.getvalue()


def read(data: bytes, reading: Reading) -> Drawing:
    width, height = size(data)
    if not reading.grid or not reading.grid >= 1:
        raise Refused(
            "a picture does not say how large its squares are. "
            "Give the grid size in pixels, such as ",
            Key("grid", 70),
            ".",
        )
    grid = reading.scale or SQUARE
    feet = measured(width / reading.grid, height / reading.grid, grid)
    guessed = () if reading.scale else (f"that a square is {grid:g} ft",)
    return Drawing("picture", feet, grid, picture=data, guessed=guessed)
