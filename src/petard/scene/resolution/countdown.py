"""One Test for a dying character."""

from typing import Annotated, get_args

from petard.dice import Dice
from petard.parsing.loose import Loose
from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.rules import stress
from petard.scene.events import Tested

VolatilityDice = Annotated[
    Loose[stress.Volatility | None, str | int], about("Volatility dice, such as d4 or 2d6")
]


def roll_test(
    name: str,
    character: stress.Character,
    potential: stress.Potential | None,
    result: stress.Result | None,
    dice: Dice,
    rules: stress.Rules,
    volatility: stress.Volatility | None = None,
) -> tuple[stress.Character, Tested]:
    """Return a dying character after one Test, and the event. The GM may give its `result`."""
    before = character.countdown
    if before is None:
        raise Refused(f"{name} is not dying.")
    potential = potential or stress.usual_potential(character)
    track, roll, shift = character.track(potential), None, None
    if result is None:
        results: tuple[stress.Result, ...] = get_args(stress.Result)
        roll = dice.roll("d20", "a Test against death", verdicts=results)
        typed = [word for word in results if word == roll.verdict]
        result = typed[0] if typed else stress.result_of(roll.total, track)
        if not typed and (shift := stress.shift(result, track, volatility, dice)):
            result = shift.after
    after = stress.count_down(before, result, rules)
    tested = Tested(name, roll, potential, track, result, before, after, shift)
    return stress.with_countdown(character, after), tested
