"""The log as Markdown."""

import re
from collections.abc import Iterable

from petard.parsing.words import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!]|^[-+=]|(?<=^\d)[.)]|(?<=\w):(?=//)")


def dump(title: str, sections: Iterable[tuple[str, Iterable[str]]]) -> str:
    """Return a title, and then a heading and a list for each entry, with any markup escaped."""
    parts = [f"# {_plain(title)}"]
    for heading, lines in sections:
        parts += [f"## {_plain(heading)}", "\n".join(f"- {_plain(line)}" for line in lines)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text.strip()))
