"""What the keys of the scene file and the fields of actions are called in plain words."""

from petard.parsing.words import spoken
from petard.rules.stress import POTENTIALS

_LABELS = {
    "hp": "Hit points",
    "max_hp": "Full hit points",
    "at": "Position",
    "above": "Rests on",
    "explodes": "Explodes as",
    "inside": "Goes off in",
    "origin": "From position",
    "crit": "Critical",
    "strength": "STR",
    "digger_str": "Diggers’ STR",
    **{stat: stat.upper() for stat in ("dex", "str", "con", "wgt", "ac")},
}
_OF_A_POTENTIAL = {"stress": "{} Stress", "spent": "{} Resistance spent", "potentials": "{}"}


def label(key: str) -> str:
    """Return the label of a field's input."""
    return _LABELS.get(key) or spoken(key)


def in_words(key: str) -> str:
    """Return what a key, which may be dotted, is called in the middle of a sentence.

    >>> in_words("stress.might"), in_words("saves.dex"), in_words("max_hp")
    ('Might Stress', 'DEX save', 'full hit points')
    """
    table, _, inner = key.partition(".")
    if table in _OF_A_POTENTIAL and inner in POTENTIALS:
        return _OF_A_POTENTIAL[table].format(inner.title())
    if table == "countdown" and inner in ("hope", "dread"):
        return inner.title()
    if table == "saves" and inner:
        return f"{inner.upper()} save"
    labels = map(label, key.split("."))
    return " ".join(each if each[-2:].isupper() else each.lower() for each in labels)
