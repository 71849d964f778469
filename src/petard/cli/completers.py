"""Tab completion for a field: its choices, or the names on the table."""

from collections.abc import Callable
from typing import Literal, get_args, get_origin

import click

from petard.parsing.refusals import Refused
from petard.parsing.values import Field, bare
from petard.parsing.words import fold, printable

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def completer(field: Field) -> Completer | None:
    """Return a field's completion function, or None if it takes free text."""
    kind = bare(field.type)
    if get_origin(kind) is not Literal and "names" not in field.hints:
        return None

    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
        known = get_args(kind) if get_origin(kind) is Literal else _names(ctx, field.hints["names"])
        words = map(str, known)
        return [
            word for word in words if fold(word).startswith(fold(typed)) and word == printable(word)
        ]

    return complete


def _names(ctx: click.Context, hint: str) -> list[str]:
    from petard.scene.scene import Scene
    from petard.scene.vocabulary import vocabulary
    from petard.table import Table

    try:
        with Table(ctx.params.get("file") or "") as table:
            scene = table.scene
    except Refused:
        scene = Scene()
    return vocabulary(scene, hint)
