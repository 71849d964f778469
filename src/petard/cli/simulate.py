"""`petard simulate`: a whole scene, played many times."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from petard.cli.odds_output import method_options, output_options, print_answer, typed_question
from petard.cli.parameters import command, parameters, table_argument
from petard.odds.scene.workers import MOST_WORKERS, cores
from petard.scene.actions.attack import Attack


@command(
    table_argument(),
    *parameters(Attack),
    click.Option(["--hits"], default="1", metavar="N", help="How many times the attack lands."),
    click.Option(["--every"], metavar="TIME", help='Time between hits, such as "1 minute".'),
    click.Option(["--wait"], metavar="TIME", help="Time to let pass after the last hit."),
    *method_options(exact=False),
    click.Option(
        ["--workers"],
        type=click.IntRange(1, MOST_WORKERS),
        default=cores,
        metavar="N",
        help="Processes to use (default: one for each core).",
    ),
    *output_options(),
)
def simulate(file: Path, **values: Any) -> None:
    """Repeat an attack, or let the clock run, many times over. Nothing changes.

    No one moves or acts meanwhile. To let only the clock run, name no attack.

    Example: t.petard boulder curtain-wall --hits 3 --every "1 minute" --wait "10 minutes"
    """
    from petard.cli.show_rules import load_scene
    from petard.odds.scene_sweeps import REPEATING, answer_on

    typed = typed_question(Attack, values) | {key: values[key] for key in REPEATING}
    print_answer(values, partial(answer_on, load_scene(file), typed, workers=values["workers"]))
