"""Lets `print` write Petard's text to a stream whose encoding lacks some of its characters.

On Windows, output to a pipe or a file has the system's code page, such as cp1252, which has no
arrow. There `print(result)` would raise an error after its action had been saved.
"""

import codecs
import io

_ERROR_HANDLER = "petard.ascii"
_ASCII = str.maketrans(
    {"→": "->", "−": "-", "–": "-", "—": "-", "×": "x", "÷": "/", "±": "+/-", "·": "-", "…": "..."}
    | {"█": "#"}
    | dict.fromkeys("▏▎▍▌▋▊▉", "|")
)


def make_printable(stream: object) -> None:
    """Make a stream write ASCII in place of any character that it would raise an error for.

    Its encoding stays as it is. A UTF-8 stream, or one that would not raise, is left alone.
    """
    if (
        isinstance(stream, io.TextIOWrapper)
        and not stream.closed
        and stream.errors in ("strict", "surrogateescape")
        and not codecs.lookup(stream.encoding).name.startswith("utf")
    ):
        codecs.register_error(_ERROR_HANDLER, _in_ascii)
        stream.reconfigure(errors=_ERROR_HANDLER)


def _in_ascii(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    # A lone surrogate stands for a byte that Python could not decode, and is written as that byte.
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "backslashreplace"
    return character.translate(_ASCII).encode("ascii", errors), error.start + 1
