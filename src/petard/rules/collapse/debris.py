"""Debris strikes, pins and burial."""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice, Roll
from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Round, about
from petard.rules.collapse.tables import RULES, Rules
from petard.rules.collapse.zone import Fall

PINNED_BY = 10
ESCAPE_FATIGUE = 10
ESCAPE_TRIES = 2
ORDINARY_DEX = 7
ORDINARY_STR = 6

Verdict = Literal["passed", "failed", "pinned"]
VERDICTS: tuple[Verdict, ...] = ("passed", "failed", "pinned")
Victim = Literal["able", "helpless", "vehicle"]


class Plight(Struct, frozen=True, omit_defaults=True):
    """The effects of a collapse on one creature."""

    knocked_down: Annotated[bool, about("On the floor until they stand")] = False
    pinned: Annotated[bool, about("Cannot stand until freed")] = False
    buried: Annotated[bool, about("Under the rubble")] = False
    next_try: Annotated[Round, about("The round they may next try to free themselves")] = 0
    escapes_failed: Annotated[Amount, about("Failed tries at escaping burial")] = 0
    fatigue: Annotated[Amount, about("From trying to escape")] = 0
    exhaustion: Annotated[Amount, about("From labor")] = 0


class Save(Struct, frozen=True):
    """A roll against a stat, which passes if it is at or under the stat."""

    roll: Roll
    stat: int
    verdict: Verdict

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"


class Debris(Struct, frozen=True):
    """What fell on someone. `roll` is None if they evaded it."""

    fall: Fall
    save: Save | None
    roll: Roll | None = None
    damage: int = 0
    drive: int = 0


def to_collapse_scale(score: int, rules: Rules = RULES) -> int:
    """Return a DEX or STR score on Collapse's scale, converting a d20 score if needed."""
    return score // 2 + 2 if rules.scores == "d20" else score


def roll_on(stat: int, notation: str, what: str, dice: Dice, can_pin: bool = False) -> Save:
    """Return a save against a stat. The GM may give its verdict in place of the dice."""
    verdicts = VERDICTS if can_pin else VERDICTS[:2]
    roll = dice.roll(notation, what, verdicts=verdicts, against=(stat + 1, stat + PINNED_BY))
    if roll.verdict:
        return Save(roll, stat, next(word for word in verdicts if word == roll.verdict))
    if roll.total <= stat:
        return Save(roll, stat, "passed")
    return Save(roll, stat, "pinned" if can_pin and roll.total - stat >= PINNED_BY else "failed")


def fall_on(
    fall: Fall, victim: Victim, dex: int, weight: str, dice: Dice, rules: Rules = RULES
) -> Debris:
    """Return what a debris strike, or the zone's final failure, does to one victim.

    >>> debris = fall_on("failure", "able", 7, "light", Dice.typed(3, 4, 10, 5, 5, 5))
    >>> debris.damage, debris.drive
    (12, 25)
    """
    strike = fall == "strike"
    what = "DEX to evade debris" if strike else "DEX to halve the burial"
    save = roll_on(dex, "2d12", what, dice, can_pin=strike) if victim == "able" else None
    passed = save is not None and save.passed
    if strike and passed:
        return Debris(fall, save)
    row = rules.weights[weight]
    roll = dice.roll(*((row.debris, "debris damage") if strike else (row.burial, "burial damage")))
    damage = max(0, roll.total)
    return Debris(fall, save, roll, *((damage // 2, damage) if passed else (damage, 2 * damage)))


def after_fall(plight: Plight, debris: Debris, victim: Victim) -> Plight:
    """Return a victim's plight after debris has fallen on them."""
    if debris.fall == "failure":
        return replace(plight, buried=True, pinned=False, escapes_failed=0)
    if debris.roll is None or victim == "vehicle":
        return plight
    pinned = debris.save is not None and debris.save.verdict == "pinned"
    return replace(plight, knocked_down=True, pinned=plight.pinned or pinned)


def stand(plight: Plight) -> Plight:
    """Return the plight of someone who stands up, or refuse if they cannot."""
    if plight.buried:
        raise Refused("is buried, and must escape or be dug out first.")
    if plight.pinned:
        raise Refused("is pinned, and must be freed first.")
    if not plight.knocked_down:
        raise Refused("is already standing.")
    return replace(plight, knocked_down=False)


def check_pinned(plight: Plight, now: int, by_ally: bool) -> None:
    """Refuse unless someone is pinned and a try to free them is allowed now."""
    if not plight.pinned:
        raise Refused("is not pinned.")
    if not by_ally and now < plight.next_try:
        raise Refused(f"can try again in round {plight.next_try}. An ally can try now.")


def free(
    plight: Plight, strength: int, now: int, by_ally: bool, dice: Dice, rules: Rules = RULES
) -> tuple[Plight, Save]:
    """Return the plight and the save after a try to free someone who is pinned.

    They can try once a minute themselves, and an ally can try at any time.
    """
    check_pinned(plight, now, by_ally)
    save = roll_on(strength, "d20", "STR to shift the debris", dice)
    next_try = plight.next_try if by_ally else now + rules.minute
    return replace(plight, pinned=not save.passed, next_try=next_try), save


def check_escape(plight: Plight, weight: str, rules: Rules = RULES) -> str:
    """Return the dice of the escape roll, or refuse if no try is allowed."""
    notation = rules.weights[weight].escape
    if not plight.buried:
        raise Refused("is not buried.")
    if notation is None:
        raise Refused(f"cannot shift {weight} rubble, and must be dug out.")
    if plight.escapes_failed >= ESCAPE_TRIES:
        raise Refused("has failed twice, and must be dug out.")
    return notation


def escape(
    plight: Plight, strength: int, weight: str, dice: Dice, rules: Rules = RULES
) -> tuple[Plight, Save]:
    """Return the plight and the save after a try to escape burial, which costs fatigue."""
    save = roll_on(strength, check_escape(plight, weight, rules), "STR to escape burial", dice)
    plight = replace(plight, fatigue=plight.fatigue + ESCAPE_FATIGUE)
    if save.passed:
        return unearth(plight), save
    return replace(plight, escapes_failed=plight.escapes_failed + 1), save


def unearth(plight: Plight) -> Plight:
    """Return the plight of someone who is no longer buried."""
    return replace(plight, buried=False, escapes_failed=0)
