"""Incapacitation, the Hope and Dread countdown, rest and Scars."""

import re
from typing import Annotated, Literal, Self, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from petard.dice import Dice, Roll
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import quoted
from petard.rules.stress.character import (
    HIGHEST_SCORE,
    Character,
    Countdown,
    CountdownDie,
    Potential,
    Scar,
    Track,
    with_boxes,
)
from petard.rules.stress.tables import RULES, Fallout, Result, Rules

COUNTDOWN_DICE: dict[Fallout | None, CountdownDie] = {"major": 6, "severe": 8}
BEST_FIRST: tuple[Result, ...] = get_args(Result)

VolatilityDie = Literal[4, 6, 8, 10, 12]
Pool = Annotated[int, Meta(ge=0, le=20)]


class Volatility(Struct, frozen=True):
    """The Volatility dice of a Test. Written "2d6", or as a number of d4s."""

    count: Pool
    die: VolatilityDie = 4

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the dice that text such as "2d6" or "2" describes, or refuse it."""
        found = re.fullmatch(r"(\d*) ?(?:d(\d+))?", text.lower())
        if not (found and text):
            raise Refused(f"cannot read {quoted(text)} as Volatility dice. Write them like 2d4.")
        return cls(read(Pool, found[1] or 1), read(VolatilityDie, found[2] or 4))

    def __str__(self) -> str:
        return f"{self.count}d{self.die}"


class Shift(Struct, frozen=True):
    """What Volatility dice did to a result. `stress` is the Stress that they had to beat."""

    roll: Roll
    stress: int
    before: Result
    after: Result


def set_marks(
    character: Character,
    marks: int,
    hero: bool = True,
    cause: Fallout | None = None,
    rules: Rules = RULES,
) -> Character:
    """Return the character with `marks` Marks, capped at the threshold, and the state to match."""
    taken = marks > character.marks
    character = replace(character, marks=max(0, min(marks, character.threshold)))
    if character.state == "dead":
        return character
    if marks < character.threshold:
        return _recovered(character, hero)
    if character.state == "stabilized" and taken:
        return start_countdown(character, COUNTDOWN_DICE.get(cause, 4))
    if character.incapacitated:
        return character
    if not hero:
        return replace(character, state="down")
    if rules.campaign == "light":
        return replace(character, state="away")
    return start_countdown(character, COUNTDOWN_DICE.get(cause, 4))


def start_countdown(character: Character, die: CountdownDie) -> Character:
    """Return the character dying, with Hope and Dread on the die's highest face."""
    return replace(character, state="dying", countdown=Countdown(die, die, die))


def result_of(face: int, track: Track) -> Result:
    """Return the result of a Test's d20 against a track."""
    if face == track.score:
        return "crit"
    if face == 20:
        return "miff"
    if face <= track.spent:
        return "mixed"
    return "success" if face < track.score else "failure"


def shift(result: Result, track: Track, volatility: Volatility | None, dice: Dice) -> Shift | None:
    """Return how Volatility dice change a result, or None with no dice. A Crit or Miff stays."""
    if not (volatility and volatility.count):
        return None
    stress = min(track.stress, volatility.die - 1)
    highest = f"{volatility}kh1" if volatility.count > 1 else f"d{volatility.die}"
    roll = dice.roll(highest, "Volatility", against=(stress + 1,))
    step = 0 if result in ("crit", "miff") else -1 if roll.total > stress else 1
    return Shift(roll, stress, result, BEST_FIRST[BEST_FIRST.index(result) + step])


def usual_potential(character: Character) -> Potential:
    """Return the default Potential for a dying Test: the higher of Nerve and Heart."""
    return "heart" if character.track("heart").score > character.track("nerve").score else "nerve"


def count_down(countdown: Countdown, result: Result, rules: Rules = RULES) -> Countdown:
    """Return the countdown after a Test's result has moved Hope and Dread."""
    hope, dread = rules.counters[result]
    die = countdown.die
    return Countdown(
        die, max(1, min(die, countdown.hope + hope)), max(1, min(die, countdown.dread + dread))
    )


def fate(countdown: Countdown) -> Literal["stabilized", "dead", "dying"]:
    """Return the state that a countdown has led to. A tie stabilizes."""
    return "stabilized" if countdown.hope == 1 else "dead" if countdown.dread == 1 else "dying"


def with_countdown(character: Character, countdown: Countdown) -> Character:
    """Return a dying character with a new countdown, stabilized or dead if it has ended."""
    state = fate(countdown)
    return replace(character, state=state, countdown=countdown if state == "dying" else None)


def long_rest(character: Character, marks: int = 1, hero: bool = True) -> Character:
    """Return the character with tracks cleared and Marks removed, no longer incapacitated."""
    if character.state in ("dying", "dead"):
        raise Refused(f"is {character.state}, and cannot rest.")
    left = max(0, min(character.marks - marks, character.threshold - 1))
    return _recovered(replace(character, stress={}, spent={}, marks=left), hero)


def take_scar(character: Character, scar: Scar) -> Character:
    """Return the character with a point moved between two Potentials.

    Stress that no longer fits the smaller track is dropped, with no Fallout.
    """
    lost, gained = character.track(scar.lost), character.track(scar.gained)
    if not character.scars_owed:
        raise Refused("owes no Scar.")
    if scar.lost == scar.gained:
        raise Refused("must move the point between two different Potentials.")
    if lost.score == 1 or gained.score == HIGHEST_SCORE:
        raise Refused(f"must keep each score from 1 to {HIGHEST_SCORE}. Choose another Potential.")
    score = lost.score - 1
    spent = min(lost.spent, score)
    return replace(
        character,
        potentials=character.potentials | {scar.lost: score, scar.gained: gained.score + 1},
        stress=with_boxes(character.stress, scar.lost, min(lost.stress, score - spent)),
        spent=with_boxes(character.spent, scar.lost, spent),
        scars_owed=character.scars_owed - 1,
        scars=(*character.scars, scar),
    )


def _recovered(character: Character, hero: bool) -> Character:
    if not character.incapacitated:
        return character
    # Anyone the GM gave a countdown is important enough for a Scar.
    scarred = hero or character.state in ("dying", "stabilized")
    owed = character.scars_owed + scarred
    return replace(character, state="standing", countdown=None, scars_owed=owed)
