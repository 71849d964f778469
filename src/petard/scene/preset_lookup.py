"""Finds a preset's creatures and objects by the names that people type."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from petard import games
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.words import fold, listed, nearest, quoted
from petard.scene.kinds.base import Entry
from petard.scene.preset import without_source
from petard.scene.scene import Scene

MOST_SUGGESTIONS = 5

_ENDINGS = {"s": "", "es": "", "ies": "y", "ves": "f", "men": "man", "i": "us", "ae": "a"}
_OTHER_NAMES = {
    "vampire": "vampire-vampire-form",
    **{f"were{a}": f"were{a}-hybrid-form" for a in ("bear", "boar", "rat", "tiger", "wolf")},
    **dict.fromkeys(("deep-gnome", "svirfneblin"), "deep-gnome-svirfneblin"),
    **dict.fromkeys(("succubus", "incubus"), "succubus-incubus"),
}


class PresetEntry(NamedTuple):
    """A preset's creature or object: its proper name, and its keys as in a scene file."""

    name: str
    keys: Entry


def creature_names(scene: Scene) -> list[str]:
    """Return the name of every creature that the scene's game has."""
    preset = scene.preset
    return [*preset.creatures, *(games.bestiary(preset.bestiary) if preset.bestiary else ())]


def match_creature(scene: Scene, word: str) -> PresetEntry | None:
    """Return the game's creature that a word names, in the singular or plural, or None."""
    preset, name = scene.preset, _known_name(word, creature_names(scene))
    if name is None:
        return None
    if name in preset.creatures or not preset.bestiary:
        return PresetEntry(name, without_source(preset.creatures[name]))
    return PresetEntry(name, games.creature_keys(games.bestiary(preset.bestiary)[name]))


def find_creature(scene: Scene, word: str) -> PresetEntry:
    """Return the game's creature that a word names, or refuse it and suggest similar names."""
    if found := match_creature(scene, word):
        return found
    raise _unknown(scene, word, creature_names(scene), "creature")


def match_structure(scene: Scene, word: str) -> PresetEntry | None:
    """Return the game's object that a word names, or None."""
    name = _known_name(word, scene.preset.structures)
    return PresetEntry(name, without_source(scene.preset.structures[name])) if name else None


def find_structure(scene: Scene, word: str) -> PresetEntry:
    """Return the game's object that a word names, or refuse it and suggest similar names."""
    if found := match_structure(scene, word):
        return found
    raise _unknown(scene, word, scene.preset.structures, "object")


def near_names(word: str, known: Collection[str]) -> list[str]:
    """Return a few known names that contain a word, resemble it, or are contained in it.

    >>> near_names("goblns", ["goblin", "ogre"]), near_names("red dragons", ["young-red-dragon"])
    (['goblin'], ['young-red-dragon'])
    """
    forms = list(_forms(word))
    found = [name for name in known if any(f"-{form}-" in f"-{name}-" for form in forms)]
    typos = (nearest(form, known, cutoff=0.8) for form in forms)
    found = found or [name for name in typos if name][:1]
    found = found or [name for name in known if any(f"-{name}-" in f"-{form}-" for form in forms)]
    return found[:MOST_SUGGESTIONS]


def _unknown(scene: Scene, word: str, known: Collection[str], what: str) -> Refused:
    if not scene.game:
        return Refused(
            f"this table has no game to take {quoted(word)} from. Give the scene one, as in ",
            Key("values.game", "dnd5e"),
            ".",
        )
    near = listed(map(quoted, near_names(word, known)), "or")
    hint = f"Did you mean {near}?" if near else "Give its own figures instead, such as hp."
    return Refused(f"{scene.preset.title} has no {what} called {quoted(word)}. {hint}")


def _known_name(word: str, known: Collection[str]) -> str | None:
    if not known:
        return None
    names = _by_spelling(tuple(known))
    return next((names[fold(form)] for form in _forms(word) if fold(form) in names), None)


@lru_cache(maxsize=8)
def _by_spelling(known: tuple[str, ...]) -> dict[str, str]:
    names = {fold(other): name for other, name in _OTHER_NAMES.items() if name in known}
    return names | {fold("-".join(_words(name))): name for name in reversed(known)}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", name.lower()))


def _forms(name: str) -> Iterator[str]:
    """Yield a name as it is, without a number at its end, and with each word made singular."""
    words = _words(name[:200])
    yield "-".join(words)
    if words[1:] and words[-1].isdecimal():
        words.pop()
        yield "-".join(words)
    for place, word in reversed(list(enumerate(words))):
        for ending, single in _ENDINGS.items():
            if word.endswith(ending):
                yield "-".join([*words[:place], word[: -len(ending)] + single, *words[place + 1 :]])
