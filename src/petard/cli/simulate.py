"""`petard simulate`, which plays a whole scene many times."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from petard.cli.odds_output import method_options, output_options, print_answer, typed_question
from petard.cli.parameters import NumberOption, command, parameters, table_argument
from petard.odds.scene.workers import MOST_WORKERS, cores
from petard.scene.actions.attack import Attack


@command(
    table_argument(),
    *parameters(Attack),
    click.Option(["--hits"], default="1", metavar="N", help="How many times the attack lands."),
    click.Option(["--every"], metavar="TIME", help='Time between hits, such as "1 minute".'),
    click.Option(["--wait"], metavar="TIME", help="Time to let pass after the last hit."),
    *method_options(exact=False),
    NumberOption(
        "--workers",
        1,
        MOST_WORKERS,
        default=cores(),
        help="Processes to use (default: one for each core).",
    ),
    *output_options(),
)
def simulate(file: Path, **values: Any) -> None:
    """Estimate the odds of repeated attacks, or of time passing, by playing them many times.

    The table does not change, and no one moves or acts during a trial. To let only the clock
    run, name no attack.

    Example: game.petard boulder curtain-wall --hits 3 --every "1 minute" --wait "10 minutes"
    """
    from petard.cli.show_rules import load_scene
    from petard.odds.scene_sweeps import REPEATING, answer_on

    typed = typed_question(Attack, values) | {key: values[key] for key in REPEATING}
    print_answer(values, partial(answer_on, load_scene(file), typed, workers=values["workers"]))
