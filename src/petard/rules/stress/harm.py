"""The steps of a hit (Proof, conversion, the track, Fallout, Marks), critical dice and healing."""

from collections.abc import Iterable
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.rules.common import Parts, damage_type, type_in
from petard.rules.stress.character import (
    PHYSICAL,
    POTENTIALS,
    Character,
    Potential,
    Track,
    with_boxes,
)
from petard.rules.stress.dying import set_marks
from petard.rules.stress.tables import RULES, Fallout, Rules

DAMAGE_PER_STRESS = 5
LEVELS: tuple[Fallout, ...] = get_args(Fallout)
NEXT_DIE = {4: 6, 6: 8, 8: 10, 10: 12, 12: 12}


class Explosion(Struct, frozen=True):
    """A critical die that showed its maximum, and its rerolls as (sides, face)."""

    sides: int
    rerolls: tuple[tuple[int, int], ...]

    @property
    def stress(self) -> int:
        return 1 + sum(face == sides for sides, face in self.rerolls)


class Guard(Struct, frozen=True):
    """The Proof and Bane that match a hit."""

    proof: bool = False
    bane: bool = False
    reduction: int = 0


class Strain(Struct, frozen=True):
    """What some Stress does to a track. `plain` is the Fallout before Proof and Bane."""

    before: Track
    after: Track
    excess: int = 0
    plain: Fallout | None = None
    fallout: Fallout | None = None
    marks: int = 0
    measure: int = 0
    """The amount of Stress that decided the level of Fallout."""


class Wound(Struct, frozen=True):
    potential: Potential
    damage: int
    guard: Guard
    bonus: int
    stress: int
    strain: Strain
    before: Character
    after: Character
    direct: int = 0


def to_stress(damage: int) -> int:
    """Return the Stress for some damage: 1 for each 5 points or part of 5.

    >>> [to_stress(damage) for damage in (0, 1, 5, 6, 21)]
    [0, 1, 1, 2, 5]
    """
    return max(0, -(-damage // DAMAGE_PER_STRESS))


def fallout_level(stress: int) -> Fallout:
    """Return the level of Fallout for an amount of Stress."""
    return "minor" if stress <= 2 else "major" if stress <= 5 else "severe"


def explode(sides: int, dice: Dice, rules: Rules = RULES) -> Explosion:
    """Return the rerolls of a critical die that showed its maximum, one size up each time."""
    rerolls: list[tuple[int, int]] = []
    size = face = sides
    while face == size and not (rerolls and rules.critical == "once"):
        size = NEXT_DIE[size]
        face = dice.roll(f"d{size}", "a critical die").total
        rerolls.append((size, face))
    return Explosion(sides, tuple(rerolls))


def critical(maxima: Iterable[int], dice: Dice, rules: Rules = RULES) -> tuple[Explosion, ...]:
    """Return the explosions of the base dice that showed their maximum, given their sizes."""
    return tuple(explode(sides, dice, rules) for sides in maxima if sides in NEXT_DIE)


def guard(character: Character, potential: Potential, type: str | Parts | None) -> Guard:
    """Return the Proof and Bane that match a hit.

    In a hit of several types, a Proof reduces only the damage of its own type, and only a Proof or
    Bane for the largest part changes the Fallout.
    """
    if not (character.proof or character.bane):
        return Guard()
    parts = type if isinstance(type, tuple) else ((type, 0),)
    largest = max(parts, key=lambda part: part[1])[0]
    sources = ("physical" if potential in PHYSICAL else "mental", *filter(None, [largest]))
    amounts = [proof.amount for proof in character.proof if type_in(proof.source, sources)]
    reduction = max(amounts, default=0)
    if len(parts) > 1:
        general = _proof_amount(character, sources[0])
        reduction = max(general, sum(min(n, _proof_amount(character, each)) for each, n in parts))
    return Guard(bool(amounts), any(type_in(bane, sources) for bane in character.bane), reduction)


def _proof_amount(character: Character, source: str | None) -> int:
    return max(
        (each.amount for each in character.proof if type_in(source, [each.source])), default=0
    )


def stress_dealt(damage: int, guarded: Guard, bonus: int = 0) -> int:
    """Return a hit's Stress. The critical `bonus` is added only if some damage arrived."""
    return to_stress(damage - guarded.reduction) + (bonus if damage > 0 else 0)


def strain(track: Track, stress: int, guarded: Guard, rules: Rules = RULES) -> Strain:
    """Return what some Stress does to a track, with any Fallout and Marks."""
    excess = stress - track.free
    if excess <= 0:
        return Strain(track, Track(track.score, track.stress + stress, track.spent))
    measure = excess if rules.fallout_from == "excess" else stress
    plain = fallout_level(measure)
    fallout = LEVELS[min(LEVELS.index(plain) + guarded.bane - guarded.proof, len(LEVELS) - 1)]
    by_level = rules.marks_from == "level" or fallout == "narrative"
    marks = rules.marks[fallout] if by_level else measure
    return Strain(track, Track(track.score, 0, track.spent), excess, plain, fallout, marks, measure)


def wound(
    character: Character,
    damage: int,
    potential: Potential = "nerve",
    type: str | Parts | None = None,
    bonus: int = 0,
    hero: bool = True,
    rules: Rules = RULES,
    direct: int = 0,
) -> Wound:
    """Return what a hit does to a character. Only a `hero` can be left dying, and not just down.

    For damage of several types, give its parts as the `type`. `direct` is Stress that the attack
    gives without damage.

    >>> hurt = wound(Character(potentials={"nerve": 3}), 21)
    >>> hurt.stress, hurt.strain.fallout, hurt.after.marks
    (5, 'minor', 1)
    """
    if potential not in POTENTIALS:
        potential = read(Potential, potential)
    guarded = guard(character, potential, damage_type(type) if isinstance(type, str) else type)
    stress = stress_dealt(damage, guarded, bonus) + direct
    strained = strain(character.track(potential), stress, guarded, rules)
    after = replace(
        character, stress=with_boxes(character.stress, potential, strained.after.stress)
    )
    if strained.marks:
        after = set_marks(after, after.marks + strained.marks, hero, strained.fallout, rules)
    return Wound(potential, damage, guarded, bonus, stress, strained, character, after, direct)


def heal(character: Character, healing: int, potential: Potential) -> Character:
    """Return the character with healing converted to Stress and removed from one track."""
    left = max(0, character.track(potential).stress - to_stress(healing))
    return replace(character, stress=with_boxes(character.stress, potential, left))


def spend(character: Character, potential: Potential, resistance: int = 1) -> Character:
    """Return the character after spending Resistance, which fills the same boxes as Stress."""
    track = character.track(potential)
    if resistance > track.free:
        raise Refused(f"has only {track.free} free on the {potential.title()} track.")
    spent = with_boxes(character.spent, potential, track.spent + resistance)
    return replace(character, spent=spent)
