"""The game presets that come with Petard. Their files are read only when they are needed."""

from functools import cache
from pathlib import Path
from typing import Any

from petard.parsing.words import match, unknown

MIXED = "mixed"
"""The name of the choice to use no preset."""
GAMES = {
    "dnd5e": "D&D 5e",
    "quest-of-destiny": "Quest of Destiny",
    "lur-asko": "Legends of Lur-Asko",
    "sunder": "Sunder",
    "resistance": "Five-tier Resistance",
    MIXED: "All of them mixed",
}
_SPELLINGS = {word: name for name, title in GAMES.items() for word in (name, title)} | {
    **dict.fromkeys(("dnd", "d&d", "5e"), "dnd5e"),
    "none": MIXED,
}
_FOLDER = Path(__file__).parent


def game_named(word: str) -> str:
    """Return the proper name of the bundled game that a word names, or refuse the word.

    >>> game_named("D&D 5e"), game_named("Lur Asko")
    ('dnd5e', 'lur-asko')
    """
    if spelling := match(word, _SPELLINGS):
        return _SPELLINGS[spelling]
    raise unknown(word, GAMES, "game")


def preset_document(name: str) -> dict[str, Any]:
    """Return the contents of a game's preset file."""
    import tomllib

    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def bestiary(name: str) -> dict[str, str]:
    """Return each creature's line in a bundled list, by name. `creature_keys` parses a line."""
    text = (_FOLDER / f"{name}-creatures.toml").read_text("utf-8")
    return {line.partition(" ")[0]: line for line in text.splitlines() if line.endswith("}")}


def creature_keys(line: str) -> dict[str, Any]:
    """Return the keys of the creature on one line of a bestiary."""
    import tomllib

    keys: dict[str, Any] = tomllib.loads(line).popitem()[1]
    return keys
