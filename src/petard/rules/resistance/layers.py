"""Tiers, layers, and what a hit does to them."""

import re
from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import parse
from petard.dice.expression import bounds, pools
from petard.dice.notation import LONGEST, normalized
from petard.parsing.refusals import Refused
from petard.parsing.values import LARGEST, Amount, read
from petard.parsing.words import quoted
from petard.rules.common import setting
from petard.rules.damage_text import DamageText, damage_notation

Tier = Literal["T", "L", "M", "H", "X"]
"""Tissue, light, medium, heavy and extra heavy."""

WORTH: dict[Tier, int] = {"T": 1, "L": 2, "M": 4, "H": 8, "X": 16}

_RATING = re.compile(r"(?:(\S+?) ?/ ?)?([^\s/]+?)[ -]?([TLMHX])SR")
# A tier may also stand before a type, but inside a label it is only a word.
_TIER = re.compile(r"[ -]?([TLMHX])S([DR])\b(?![^\[]*\])", re.IGNORECASE | re.ASCII)


class Rules(Struct, frozen=True):
    rating: Annotated[
        Literal["current", "original"],
        setting("ours", "Which rating a worn layer wears and absorbs by"),
    ] = "current"


RULES = Rules()


class Layer(Struct, frozen=True):
    """A wall, a piece of armor or a body: its tier, its rating, and how much of that is left.

    >>> Layer.parse("3/5 LSR")
    Layer(tier='L', rating=5, left=3)
    """

    tier: Tier
    rating: Amount
    left: Amount

    separator: ClassVar[str] = "+"
    """Several layers may be written as one text, such as "4 MSR + 5 LSR"."""

    def __post_init__(self) -> None:
        if self.left > self.rating:
            raise Refused(f"{self.left} left is more than the rating of {self.rating}.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the layer that text such as "10 MSR" or "7/10 MSR" describes, or refuse it."""
        found = _RATING.fullmatch(text.strip().upper())
        if not found:
            raise Refused(
                f'{quoted(text)} is not a rating. Write it like "10 MSR", or "7/10 MSR" if worn, '
                "in TSR, LSR, MSR, HSR or XSR."
            )
        left, rating, tier = found.groups()
        return cls(read(Tier, tier), read(Amount, rating), read(Amount, left or rating))

    def __str__(self) -> str:
        worn = f"{self.left}/" if self.left != self.rating else ""
        return f"{worn}{self.rating} {self.tier}SR"


class Damage(Struct, frozen=True):
    points: int
    tier: Tier = "T"

    def to(self, tier: Tier) -> "Damage":
        """Return the damage in another tier: halved for each step up, doubled for each down.

        Halving rounds down.

        >>> print(Damage(15).to("M"), Damage(1, "X").to("T"))
        3 MSD 16 TSD
        """
        if tier == self.tier:
            return self
        return Damage(self.points * WORTH[self.tier] // WORTH[tier], tier)

    def __str__(self) -> str:
        return f"{self.points} {self.tier}SD"


class DamageDice(Struct, frozen=True):
    """Damage before it is rolled, such as "6d10 MSD" or "8d6 fire". With no tier it is TSD."""

    dice: DamageText
    tier: Tier = "T"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the damage that notation or a rulebook's phrase describes, or refuse it."""
        phrase, tier = _split_tier(text.strip())
        dice = damage_notation(phrase)
        term = parse(dice)
        low, high = bounds(term)
        # A penalty may leave nothing, as in 1d3-4, but damage is not written as a negative.
        negative = high < 0 and (not pools(term) or normalized(dice).startswith("-"))
        if low > LARGEST or negative:
            raise Refused(f"{quoted(text)} is out of range. Use 0 to {LARGEST:,} damage.")
        return cls(dice, tier)

    def rolled(self, total: int) -> Damage:
        """Return the damage that a total on these dice deals."""
        return Damage(max(0, total), self.tier)

    def __str__(self) -> str:
        return self.dice if self.tier == "T" else f"{self.dice} {self.tier}SD"


def _split_tier(text: str) -> tuple[str, Tier]:
    if len(text) > LONGEST + len(" XSD"):
        return text, "T"  # It is refused for its length next.
    note = len(text.partition("#")[0])
    marks = [mark for mark in _TIER.finditer(text) if mark.end() <= note or mark.end() == len(text)]
    if not marks:
        return text, "T"
    tier = read(Tier, marks[0][1])
    if any(mark[2] in "Rr" for mark in marks):
        raise Refused(f"{quoted(text)} is a rating. Damage is in {tier}SD.")
    dice_follow = re.search(r"\d", text[marks[-1].end() : note])
    if dice_follow or any(mark[1].upper() != tier for mark in marks):
        raise Refused(f"{quoted(text)}: all of the damage has one tier. Write it once, at the end.")
    for mark in reversed(marks):
        text = text[: mark.start()] + text[mark.end() :]
    return text, tier


class Hit(Struct, frozen=True):
    """What a hit did to one layer. `against` is the rating that the damage was compared with."""

    before: Layer
    after: Layer
    arrived: Damage
    converted: Damage
    against: int
    passed: Damage


def wear(rating: int, damage: int) -> int:
    """Return the rating that a layer above tissue loses.

    Damage of at least half the rating wears 1, and greater damage 1 for each whole multiple.
    """
    return 0 if 2 * damage < rating else damage // rating or 1


def hit(layer: Layer, damage: Damage, rules: Rules = RULES) -> Hit:
    """Return what damage does to one layer. It passes a destroyed layer without being rounded."""
    if not layer.left:
        return Hit(layer, layer, damage, damage, 0, damage)
    converted = damage.to(layer.tier)
    if layer.tier == "T":
        against, lost = layer.left, converted.points
    else:
        against = layer.left if rules.rating == "current" else layer.rating
        lost = wear(against, converted.points)
    # The odds call this thousands of times, and comparisons are faster than max().
    left, excess = layer.left - lost, converted.points - against
    after = Layer(layer.tier, layer.rating, left if left > 0 else 0) if lost else layer
    passed = Damage(excess if excess > 0 else 0, layer.tier)
    return Hit(layer, after, damage, converted, against, passed)


def penetrate(layers: Iterable[Layer], damage: Damage, rules: Rules = RULES) -> list[Hit]:
    """Return the hit on each layer as damage passes through them, outermost first.

    >>> hits = penetrate(map(Layer.parse, ["5 LSR", "20 TSR"]), Damage(10, "L"))
    >>> [each.after.left for each in hits]
    [3, 10]
    """
    hits = []
    for layer in layers:
        hits.append(hit(layer, damage, rules))
        damage = hits[-1].passed
    return hits


def repair(layer: Layer, points: int | None = None) -> Layer:
    """Return the layer with some of its rating restored, or all of it."""
    left = layer.rating if points is None else min(layer.rating, layer.left + points)
    return replace(layer, left=left)
