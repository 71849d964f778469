"""Matching names and game words as people type them, and writing them back."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from petard.parsing.refusals import Refused

_ACCENT = re.compile("[\u0300-\u036f]")
_GAP = re.compile(r"[\s_\-\u2010-\u2015\u200b\ufeff]+")
# A gap between digits means something: "goblin-1-2" is not "goblin-12".
_IDLE_GAP = re.compile(r"(?<!\d)-|-(?!\d)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """The form in which two spellings of one name are equal.

    >>> fold(" Soft-Wood") == fold("soft wood"), fold("Éowyn")
    (True, 'eowyn')
    """
    bare = word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    return _IDLE_GAP.sub("", _GAP.sub("-", bare.casefold()))


def tidy(name: str) -> str:
    """A name as it is kept: accents composed, stray spaces gone."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def match(word: str, known: Collection[str]) -> str | None:
    """The known name that `word` spells, if there is one."""
    if word in known:
        return word
    folded = fold(word)
    return next((name for name in known if fold(name) == folded), None)


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that `word` most likely misspells."""
    from difflib import get_close_matches

    spellings = {fold(name): name for name in known}
    close = get_close_matches(fold(word[:100]), spellings, 1, cutoff)
    return spellings[close[0]] if close else None


def find(word: str, known: Collection[str], what: str) -> str:
    """The known name that `word` spells, or a refusal that suggests one."""
    name = match(word, known)
    if name is None:
        raise unknown(word, known, what)
    return name


def unknown(word: str, known: Collection[str], what: str) -> Refused:
    if guess := nearest(word, known):
        hint = f"Did you mean {quoted(guess)}?"
    elif known:
        hint = f"Choose from {sample(known)}."
    else:
        hint = "There are none yet."
    return Refused(f"unknown {what} {quoted(word)}. {hint}")


def quoted(text: object) -> str:
    """Someone's input, short enough to repeat in a message."""
    text = str(text)
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """
    >>> listed(["wall", "door", "window"], "or")
    'wall, door or window'
    """
    *others, final = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def sample(names: Collection[str], most: int = 24) -> str:
    shown = list(names)[:most]
    more = len(names) - len(shown)
    return listed([*shown, f"{more} more"] if more else shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "Mark"), counted(3, "Mark")
    ('1 Mark', '3 Marks')
    """
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def spoken(name: str) -> str:
    """A name as it is read aloud.

    >>> spoken("curtain-wall")
    'Curtain wall'
    """
    if name != name.lower():
        return name
    words = name.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def printable(text: str) -> str:
    r"""Text that cannot steer a terminal.

    >>> printable("a\x1b[2Jb")
    'a\\x1b[2Jb'
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
