"""The commands that act on a table: one for each action."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from petard.cli.adding import add_map_or_party, map_options
from petard.cli.dice_prompts import dice_options, run_with_prompts
from petard.cli.output import echo_result
from petard.cli.parameters import (
    Command,
    action_help,
    full_option,
    json_option,
    parameters,
    table_argument,
    typed_values,
)
from petard.cli.preview import preview, preview_option
from petard.parsing.refusals import at
from petard.parsing.values import read
from petard.scene.actions import ACTIONS, Add, Attack, Enter
from petard.table import Table


def command_for(name: str) -> Command | None:
    """Return the command for an action, or None if there is no such action."""
    kind = ACTIONS.get(name)
    if kind is None:
        return None
    if kind is Enter:
        from petard.cli.enter import enter

        return enter

    def run(file: Path, as_json: bool, full: bool, previewing: bool = False, **values: Any) -> None:
        with Table(file) as table:
            if kind is Add and (added := add_map_or_party(table, values)):
                echo_result(added, as_json)
                return
            action = read(kind, typed_values(kind, values))
            if previewing and isinstance(action, Attack):
                preview(table.scene, action, as_json)
                return
            with at(values["scene"]) if kind is Add else nullcontext():
                result = run_with_prompts(values, partial(table.do, action))
        echo_result(result.in_full() if full else result, as_json)

    params = [table_argument(), *parameters(kind), *dice_options(), full_option(), json_option()]
    params += [preview_option()] if kind is Attack else []
    params += map_options() if kind is Add else []
    return Command(name, callback=run, params=params, help=action_help(kind))
