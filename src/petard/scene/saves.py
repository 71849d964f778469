"""Saving throws: a d20 and a bonus against an attack's DC."""

import re
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct

from petard.dice import Dice, Roll
from petard.parsing.refusals import Refused
from petard.parsing.values import Bonus, Name, checked, read
from petard.parsing.words import find, quoted, with_article

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_IN_FULL = (
    *("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
    *("fortitude", "reflex", "will"),
)
_SHORT = dict(zip(_IN_FULL, (*ABILITIES, "fort", "ref", "will"), strict=True))
_FILLER = re.compile(r"\b(?:saving throw|save|vs|basic)\b|\bdc(?![a-z])|[.,:()]")


def _ability(word: str) -> str:
    name = find(word, dict.fromkeys([*_SHORT.values(), *_SHORT]), "save")
    return _SHORT.get(name, name)


Ability = Annotated[Name, checked(_ability)]
Bonuses = dict[Ability, Bonus]
DC = Annotated[int, Meta(ge=1, le=1000)]

OnSave = Literal["half", "none"]
Share = Literal["full", OnSave, "double"]
"""How much of an attack's damage a creature takes."""
_HALVES: dict[Share | None, int] = {"none": 0, "half": 1, "full": 2, None: 2, "double": 4}


class Save(Struct, frozen=True):
    """The save that an attack allows."""

    ability: Ability
    dc: DC

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the save that some text names.

        >>> print(Save.parse("DC 15 Dexterity saving throw"))
        dex 15
        """
        words = re.findall(r"[^\W\d]+|-?\d+|\S", _FILLER.sub(" ", text.lower()))
        if len(words) != 2 or words[0].isalpha() == words[1].isalpha():
            raise Refused(f'cannot read {quoted(text)} as a save. Write it like "dex 15".')
        ability, dc = words if words[0].isalpha() else reversed(words)
        return cls(_ability(ability), read(DC, dc))

    def __str__(self) -> str:
        return f"{self.ability} {self.dc}"


def roll_save(save: Save, bonus: int, dice: Dice) -> tuple[Roll, bool]:
    """Return the d20, and whether it passed. A GM may answer with the result instead."""
    what, needed = with_article(f"{save.ability.upper()} save"), save.dc - bonus
    roll = dice.roll("d20", what, verdicts=("passed", "failed"), against=(needed,))
    return roll, roll.verdict == "passed" if roll.verdict else roll.total >= needed


def share_of(points: int, share: Share | None) -> int:
    """Return a share of some points. Half is rounded down."""
    return points * _HALVES[share] // 2
