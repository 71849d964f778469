"""The commands that make one ruling, with no file."""

from typing import Any

import click

from petard.cli.dice_prompts import dice_options, run_with_prompts
from petard.cli.output import echo_json, echo_lines
from petard.cli.parameters import PATH, Command, json_option, parameters, parse_pairs, typed_values
from petard.dice import Cup, Dice
from petard.narration import narrate
from petard.parsing.refusals import at
from petard.parsing.values import nested, read
from petard.rulings import RULINGS, Roll, Ruled
from petard.scene.rules import RULES, Rules


def command_for(name: str) -> Command:
    """Return the command for a ruling."""
    kind = RULINGS[name]

    def run(as_json: bool, **values: Any) -> None:
        ruling, rules = read(kind, typed_values(kind, values)), read_rules(values)
        # The ruling runs again after each prompt, and must roll the same dice each time.
        values["seed"] = Cup(values["seed"]).seed

        def play(dice: str, **others: Any) -> Ruled:
            cup = Cup(faces=dice, **others)
            ruled = ruling.play(Dice(cup), rules)
            cup.finish()
            return ruled

        ruled = run_with_prompts(values, play)
        lines = narrate(ruled.events)
        if as_json:
            echo_json({**ruled.answer, "lines": lines, "events": ruled.events})
        else:
            echo_lines(lines, indent=lines[0].tone == "heading")

    settings = [] if kind is Roll else rules_options()
    params = [*parameters(kind), *settings, *dice_options(), json_option()]
    return Command(name, callback=run, params=params, help=kind.__doc__ or "")


def rules_options() -> list[click.Parameter]:
    """Return the options that change the rules' settings for one command."""
    return [
        click.Option(
            ["--rules", "rules_file"],
            type=PATH,
            help="Use the settings of this scene file or table.",
        ),
        click.Option(
            ["--set", "settings"],
            multiple=True,
            metavar="KEY=VALUE",
            help="Change a setting, such as resistance.rating=original.",
        ),
    ]


def read_rules(values: dict[str, Any]) -> Rules:
    """Return the rules that the options from `rules_options` ask for."""
    rules = RULES
    if path := values.get("rules_file"):
        from petard.cli.show_rules import load_scene

        rules = load_scene(path).rules
    if settings := values.get("settings"):
        with at("--set"):
            rules = read(Rules, nested(parse_pairs(settings)), rules)
    return rules
