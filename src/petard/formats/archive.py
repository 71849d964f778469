"""A zip, read in memory and within limits. Nothing in it is ever written to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import PurePosixPath

from petard.formats.options import LARGEST_FILE
from petard.parsing.refusals import Refused
from petard.parsing.words import fold

MOST_FILES = 50_000
PICTURES = ".png", ".jpg", ".jpeg", ".webp"

_UNPACK = "Unpack it, and give Petard the map."
_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError


class Archive:
    """The files in a zip, without the hidden and the empty ones."""

    def __init__(self, data: bytes) -> None:
        if data.count(_ENTRY) > MOST_FILES:
            raise Refused(f"the zip holds over {MOST_FILES:,} files. {_UNPACK}")
        with _damage_as_refusal():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._files = {
            path: entry
            for entry in self._zip.infolist()
            for path in [PurePosixPath(entry.filename.replace("\\", "/"))]
            # A Mac adds a hidden companion of each file.
            if entry.file_size and not path.name.startswith(".") and "__MACOSX" not in path.parts
        }
        self._bytes_left = LARGEST_FILE

    def paths(self, *suffixes: str) -> list[PurePosixPath]:
        """Return the paths that have one of the suffixes, or every path if none is given."""
        return sorted(p for p in self._files if not suffixes or p.suffix.lower() in suffixes)

    def read(self, path: PurePosixPath) -> bytes:
        """Return one file. All that is read from a zip counts toward the limit for a file."""
        entry = self._files[path]
        if entry.flag_bits & _ENCRYPTED:
            raise Refused(f"the zip is locked with a password. {_UNPACK}")
        # Other methods cannot stop unpacking a file that is larger than it claims to be.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(f"the zip is packed in an unusual way. {_UNPACK}")
        self._bytes_left -= entry.file_size
        if self._bytes_left < 0:
            raise Refused(f"the zip's maps come to over {LARGEST_FILE // 10**6} MB. {_UNPACK}")
        with _damage_as_refusal(), self._zip.open(entry) as file:
            return file.read(entry.file_size)

    def picture_for(self, named: str, source: PurePosixPath, alone: bool) -> PurePosixPath | None:
        """Return the picture that a map names, or one with the map's name, or None.

        A map that is `alone` in the zip may also take the zip's only picture.
        """
        pictures, wanted = self.paths(*PICTURES), PurePosixPath(named.replace("\\", "/"))

        def likeness(path: PurePosixPath) -> tuple[int, bool, bool]:
            steps = zip(_folded_parts_reversed(path), _folded_parts_reversed(wanted), strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], steps)))
            return shared, path.suffix == wanted.suffix, path.parent == source.parent

        if wanted.name and pictures and likeness(best := max(pictures, key=likeness))[0]:
            return best
        same_name = [
            path
            for path in pictures
            if _folded_parts_reversed(path) == _folded_parts_reversed(source)
        ]
        return next(iter(same_name or (pictures if alone and len(pictures) == 1 else [])), None)


def _folded_parts_reversed(path: PurePosixPath) -> list[str]:
    return [fold(part) for part in (path.stem, *reversed(path.parent.parts))]


@contextmanager
def _damage_as_refusal() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Refused("the zip is cut off or damaged. Download it again.") from None
