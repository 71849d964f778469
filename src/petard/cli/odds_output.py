"""What `odds` and `simulate` share: their options, a progress bar, and printing the answer."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from petard.cli.output import echo, echo_json
from petard.cli.parameters import json_option, typed_values
from petard.odds import Answer, Method, Sweep
from petard.odds.report.text import as_csv, lines
from petard.odds.spreadsheets import is_file_name
from petard.odds.work import Progress
from petard.parsing.refusals import Refused

PROGRESS_DELAY = 0.7
"""The seconds of work after which a progress bar appears."""


def method_options(exact: bool = True) -> list[click.Parameter]:
    """Return the options that choose between exact and sampled odds."""
    trials = "Sample this many trials." if exact else "How many times to play it."
    return [
        *[click.Option(["--exact"], is_flag=True, help="Give exact fractions.")] * exact,
        click.Option(["--trials"], type=int, metavar="N", help=trials),
        click.Option(["--seed"], type=int, metavar="N", help="Makes sampling repeatable."),
    ]


def output_options() -> list[click.Parameter]:
    """Return the options that choose how an answer is shown."""
    plot = click.Path(path_type=Path, dir_okay=False, readable=False)
    return [
        click.Option(["--figure"], metavar="NAME", help="What a sweep shows, such as hits."),
        click.Option(["--plot"], type=plot, help="Also save a chart, as .png or .svg."),
        click.Option(["--csv", "as_csv"], is_flag=True, help="Print CSV."),
        json_option(),
    ]


def typed_question(kind: type[Struct], values: dict[str, Any]) -> dict[str, Any]:
    """Return what the user typed, with the name of any spreadsheet as a `Path`."""

    def with_paths(value: object) -> object:
        if isinstance(value, list):
            return [with_paths(each) for each in value]
        return Path(str(value)) if is_file_name(value) else value

    return {key: with_paths(value) for key, value in typed_values(kind, values).items()}


def print_answer(
    values: dict[str, Any], solve: Callable[[Method, str | None], Answer | Sweep]
) -> None:
    """Call `solve` with the method and figure that the options ask for, and print its answer."""
    plot = values["plot"]
    if values["as_json"] and values["as_csv"]:
        raise Refused("give --json or --csv, not both.")
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise Refused(f"--plot: name a .png or .svg file, not {plot}.")
    if plot and not plot.parent.is_dir():
        raise Refused(f"--plot: there is no folder {plot.parent}.")
    # The matrices are too small to gain from NumPy's threads, which take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with _progress_bar() as progress:
        method = Method(values.get("exact", False), values["trials"], values["seed"], progress)
        answer = solve(method, values["figure"])
    if plot:
        from petard.odds.charts import save

        try:
            save(answer, plot)
        except OSError as error:
            raise Refused(f"--plot: cannot write {plot}: {error.strerror}.") from None
    if values["as_json"]:
        echo_json(answer.data())
    elif values["as_csv"]:
        click.echo(as_csv(answer), nl=False)
    else:
        for text, tone in lines(answer):
            echo(text, tone)


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    bars: list[tuple[Any, Any]] = []
    with ExitStack() as stack:

        def show(share: float) -> None:
            if not bars and time.monotonic() - start > PROGRESS_DELAY:
                from rich import console, progress

                bar = progress.Progress(
                    "Working",
                    progress.BarColumn(),
                    progress.TaskProgressColumn(),
                    console=console.Console(stderr=True),
                    transient=True,
                )
                bars.append((stack.enter_context(bar), bar.add_task("", total=1)))
            for bar, task in bars:
                bar.update(task, completed=share)

        yield show
