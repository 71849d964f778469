"""Dice on the command line: a seed, typed faces, and prompts for physical dice."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from petard.cli.command_wording import CommandWording
from petard.dice import Ask, RollNeeded, answered
from petard.parsing.refusals import Refused
from petard.parsing.words import listed, printable, spoken

T = TypeVar("T")


def dice_options() -> list[click.Parameter]:
    """Return the options that say where a command's rolls come from."""
    return [
        click.Option(["--seed"], type=int, metavar="N", help="Make the rolls repeatable."),
        click.Option(["--dice"], metavar="FACES", help="Use dice that you rolled, such as 17,3,4."),
        click.Option(["--ask"], is_flag=True, help="Ask you to roll for attacks and the party."),
        click.Option(["--ask-all"], is_flag=True, help="Ask you to roll for everyone."),
    ]


def run_with_prompts(values: dict[str, Any], run: Callable[..., T]) -> T:
    """Return `run(seed, dice, ask, answers)`, which is called again after each prompt."""
    ask = "all" if values["ask_all"] else "party" if values["ask"] else None
    answers: dict[str, str] = {}
    while True:
        try:
            return run(seed=values["seed"], dice=values["dice"] or "", ask=ask, answers=answers)
        except RollNeeded as needed:
            answers[needed.key] = _prompt(needed.ask)


def _prompt(ask: Ask) -> str:
    """Return a valid answer for a roll, or "" if the user leaves the roll to Petard."""
    who = f"{spoken(ask.who)}: roll" if ask.who else "Roll"
    faces, total = ("the die's face", "=TOTAL") if ask.lone_die else ("faces", "a total")
    ways = listed([faces, *([total] * (not ask.needs_faces)), *ask.verdicts, "Enter"], "or")
    question = printable(f"{who} {ask.dice} for {ask.what} ({ways})")
    while True:
        try:
            text: str = click.prompt(question, default="", show_default=False, err=True)
        except click.Abort:
            click.echo(err=True)
            raise Refused(f"no answer for {ask.what}, so nothing was changed.") from None
        try:
            if text.strip():
                answered(ask, text)
        except Refused as refusal:
            click.echo(printable(refusal.worded(CommandWording())), err=True)
        else:
            return text
