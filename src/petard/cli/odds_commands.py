"""`petard odds`: any ruling's chances, or an attack's on a table."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from petard.cli.odds_output import method_options, output_options, print_answer, typed_question
from petard.cli.parameters import Command, parameters, parse_pairs, table_argument
from petard.cli.ruling_commands import read_rules, rules_options
from petard.odds import QUESTIONS
from petard.odds.sweeps import answer
from petard.parsing.words import find


class _Questions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*QUESTIONS, "attack"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx) and ctx.resilient_parsing:
            return None
        name = find(cmd_name, self.list_commands(ctx), "question")
        return _attack() if name == "attack" else _question(name)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  {ctx.command_path} demolish brick --bonus 10..40 --hits 5\n")


odds = _Questions(
    "odds",
    help="""Give the chances of a ruling or an attack, without rolling.

    Any number may be a range such as 10..40, or 10..40:5 in steps. Any value may be several
    choices, as "rifle: 2d8 | laser: 3d10", or a .csv file of them. Two of these give a grid.
    """,
)


def _question(name: str) -> Command:
    kind = QUESTIONS[name]

    def run(**values: Any) -> None:
        typed = typed_question(kind, values)
        rules = read_rules({"rules_file": values.get("rules_file")})
        settings = parse_pairs(values.get("settings", ()))
        print_answer(
            values, partial(answer, kind, typed, rules, settings=settings, settings_from="--set")
        )

    settings = [] if name == "roll" else rules_options()
    params = [*parameters(kind), *settings, *method_options(), *output_options()]
    return Command(name, callback=run, params=params, help=kind.__doc__ or "")


def _attack() -> Command:
    from petard.scene.actions.attack import Attack

    def attack(file: Path, **values: Any) -> None:
        """What one attack would do to each structure, zone and creature. Nothing changes.

        To compare attacks or targets, give several as "a | b", or all of them as "*".

        Example: t.petard boulder curtain-wall ilse:half --in hall
        """
        from petard.cli.show_rules import load_scene
        from petard.odds.scene_sweeps import answer_on

        print_answer(values, partial(answer_on, load_scene(file), typed_question(Attack, values)))

    params = [table_argument(), *parameters(Attack), *method_options(), *output_options()]
    return Command("attack", callback=attack, params=params, help=attack.__doc__ or "")
