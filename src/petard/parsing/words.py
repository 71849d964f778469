"""Matching names and game words as people type them, and writing them back."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from petard.parsing.refusals import Refused

_ACCENT = re.compile("[\u0300-\u036f]")
_GAP = re.compile(r"[\s_\-\u2010-\u2015\u200b\ufeff]+")
# A gap between digits means something: "goblin-1-2" is not "goblin-12".
_IGNORED_GAP = re.compile(r"(?<!\d)-|-(?!\d)")
_TWO_DIGITS = frozenset(f"{number:02}" for number in range(100))
"""Folding keeps these endings, which rules out most of a map's names without folding them."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_PLURALS = (
    ("(zomb|pix|brown|gen|valkyr)ies", r"\1ie"),
    ("ies", "y"),
    ("(l|ar|ie)ves", r"\1f"),
    ("(ss|x|ch|sh|ero)es", r"\1"),
    ("(m)en", r"\1an"),
    ("([^su])s", r"\1"),
)


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Return the form in which two spellings of one name are equal.

    >>> fold(" Soft-Wood") == fold("soft wood"), fold("Éowyn")
    (True, 'eowyn')
    """
    bare = word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    return _IGNORED_GAP.sub("", _GAP.sub("-", bare.casefold()))


def tidy(name: str) -> str:
    """Return a name as it is stored, with accents composed and stray spaces removed."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def match(word: str, known: Collection[str]) -> str | None:
    """Return the known name that `word` spells, or None."""
    if word in known:
        return word
    folded = fold(word)
    ending = folded[-2:]
    likely = (name for name in known if name[-2:] not in _TWO_DIGITS or name[-2:] == ending)
    return next((name for name in likely if fold(name) == folded), None)


class Spellings:
    """Many names, to be matched often. Each is folded only once a word could spell it.

    >>> names = Spellings(["wall-12", "Wall 1-2", "Éowyn"])
    >>> [names.match(word) for word in ("WALL12", "wall_1 2", "eowyn", "wall-112")]
    ['wall-12', 'Wall 1-2', 'Éowyn', None]
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[str, list[str]] = {ending: [] for ending in _TWO_DIGITS}
        others: list[str] = []
        for name in names:
            self._by_ending.get(name[-2:], others).append(name)
        self._folded = {fold(name): name for name in others}

    def match(self, word: str) -> str | None:
        """Return the name that `word` spells, or None."""
        folded = fold(word)
        for name in self._by_ending.pop(folded[-2:], ()):
            self._folded[fold(name)] = name
        return self._folded.get(folded)


def nearest(word: str, known: Iterable[str], cutoff: float | None = None) -> str | None:
    """Return the known name that `word` most likely misspells, or None."""
    from difflib import get_close_matches

    spellings = {fold(name): name for name in known}
    typed = fold(word[:100])
    close = get_close_matches(typed, spellings, 1, cutoff or 0.75)
    if not (close or cutoff):  # A weaker match counts only if the first letters agree.
        close = get_close_matches(typed, [s for s in spellings if s[:1] == typed[:1]], 1, 0.6)
    if not close and len(typed) > 3:  # Two swapped letters score poorly in a short word.
        swaps = (typed[:n] + typed[n : n + 2][::-1] + typed[n + 2 :] for n in range(len(typed)))
        close = [each for each in swaps if each in spellings]
    return spellings[close[0]] if close else None


def find(word: str, known: Collection[str], what: str) -> str:
    """Return the known name that `word` spells, or refuse it with a suggestion."""
    name = match(word, known)
    if name is None:
        raise unknown(word, known, what)
    return name


def unknown(word: str, known: Collection[str], what: str) -> Refused:
    """Return the refusal for an unknown name, with the nearest one or the choices."""
    if guess := nearest(word, known):
        hint = f"Did you mean {quoted(guess)}?"
    elif known:
        hint = f"Choose from {sample(known)}."
    else:
        hint = "There are none yet."
    return Refused(f"unknown {what} {quoted(word)}. {hint}")


def quoted(text: object) -> str:
    """Return a user's input in quotes, cut short enough to repeat in a message."""
    text = str(text)
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """Return the items as a list in a sentence.

    >>> listed(["wall", "door", "window"], "or")
    'wall, door or window'
    """
    *others, final = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def sample(names: Collection[str], most: int = 24) -> str:
    """Return the first few names as a list in a sentence, and how many more there are."""
    shown = list(names)[:most]
    more = len(names) - len(shown)
    return listed([*shown, f"{more} more"] if more else shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, in the plural where that is needed.

    >>> counted(1, "Mark"), counted(3, "Mark")
    ('1 Mark', '3 Marks')
    """
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def with_article(noun: str) -> str:
    """Return a noun with "a" or "an", which is chosen by its first letter.

    >>> with_article("wall"), with_article("object"), with_article("INT save")
    ('a wall', 'an object', 'an INT save')
    """
    return f"an {noun}" if noun[0].lower() in "aeiou" else f"a {noun}"


def singular(name: str) -> str:
    """Return a name with its main noun in the singular, if it looks like an English plural.

    >>> singular("dire wolves"), singular("men-at-arms"), singular("boss")
    ('dire wolf', 'man-at-arms', 'boss')
    """
    head, *rest = re.split(r"([ -](?:of|at|in)[ -])", name, maxsplit=1, flags=re.IGNORECASE)
    for ending, single in _PLURALS:
        changed, found = re.subn(f"{ending}$", single, head, flags=re.IGNORECASE)
        if found:
            return "".join([changed, *rest])
    return name


def spoken(name: str) -> str:
    """Return a name as it is read aloud.

    >>> spoken("curtain-wall")
    'Curtain wall'
    """
    if name != name.lower():
        return name
    words = name.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def printable(text: str) -> str:
    r"""Return the text with control characters escaped, so that a terminal only shows it.

    >>> printable("a\x1b[2Jb")
    'a\\x1b[2Jb'
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
