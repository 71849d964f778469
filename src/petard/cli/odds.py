"""`petard odds`: any ruling's chances, or an attack's on a table."""

from pathlib import Path
from typing import Any

import click

from petard.cli.odds_output import answering, method_options, output_options
from petard.cli.parameters import Command, build, given, parameters, table_argument
from petard.cli.rulings import rules_in, rules_options
from petard.odds import QUESTIONS, answer
from petard.words import find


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
    help="""Put in front of a ruling or an attack for its chances.

    Any number may be a range such as 10..40, or 10..40:5 in steps. Two ranges give a grid.
    """,
)


def _question(name: str) -> Command:
    kind = QUESTIONS[name]

    def run(**values: Any) -> None:
        typed, rules = given(kind, values), rules_in(values)
        answering(
            values, lambda method: answer(kind, typed, rules, method, values["figure"], build)
        )

    figure = click.Option(
        ["--figure"],
        metavar="NAME",
        help="What a sweep shows, such as mean, in place of the chance.",
    )
    settings = [] if name == "roll" else rules_options()
    params = [*parameters(kind), *settings, *method_options(), figure, *output_options()]
    return Command(name, callback=run, params=params, help=kind.__doc__ or "")


def _attack() -> Command:
    from petard.scene.actions.attack import Attack

    def attack(file: Path, **values: Any) -> None:
        """What one attack would do to each structure, zone and creature. Nothing changes.

        Example: t.petard boulder curtain-wall ilse:half --in hall
        """
        from petard.cli.settings import scene_in
        from petard.odds.attacks import attack_odds

        scene, action = scene_in(file), build(Attack, given(Attack, values))
        answering(values, lambda method: attack_odds(scene, action, method))

    params = [table_argument(), *parameters(Attack), *method_options(), *output_options()]
    return Command("attack", callback=attack, params=params, help=attack.__doc__ or "")
