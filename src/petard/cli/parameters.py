"""Builds commands from structs, with an argument or an option for each field."""

import inspect
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from msgspec import Struct

from petard.cli.command_wording import CommandWording
from petard.cli.completers import completer
from petard.parsing.refusals import Refused
from petard.parsing.values import Field, bare, fields, unquoted
from petard.parsing.words import printable, quoted

PATH = click.Path(path_type=Path, readable=False)

_PAIR = re.compile(r"[^\W\d][\w.\- ]*=")


class Failure(click.ClickException):
    """A refusal, worded for the command line."""

    exit_code = 2

    def format_message(self) -> str:
        return printable(self.message)


class Command(click.Command):
    """A command whose help ends with an example, and which takes negative numbers as arguments."""

    def __init__(self, name: str, *, help: str, **kwargs: Any) -> None:
        text, _, example = inspect.cleandoc(help).partition("Example:")
        super().__init__(name, help=text.strip(), **kwargs)
        self.example = example.strip()

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  {ctx.command_path} {self.example}".rstrip() + "\n")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        take_values = {flag for option in options for flag in option.opts}
        # Click would take -1 or -d6 for an option, so the hyphen becomes a minus sign.
        args = [
            f"−{word[1:]}" if re.match(r"-d?[\d(]", word) and before not in take_values else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            raise Failure(refusal.worded(CommandWording(self))) from None


class NumberOption(click.Option):
    """An option for a whole number within limits, which its help does not list."""

    def __init__(self, flag: str, least: int, most: int, *, default: int, help: str) -> None:
        within = click.IntRange(least, most)
        super().__init__([flag], type=within, default=default, metavar="N", help=help)

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        return {}


def command(*params: click.Parameter) -> Callable[[Callable[..., None]], Command]:
    """Return a decorator like `click.command`. The docstring must end "Example: ARGUMENTS"."""
    return lambda run: Command(
        run.__name__, callback=run, params=list(params), help=run.__doc__ or ""
    )


def action_help(kind: type[Struct]) -> str:
    """Return an action's docstring, with a table's file at the start of its example."""
    return (kind.__doc__ or "").replace("Example:", "Example: game.petard")


def table_argument(required: bool = True) -> click.Argument:
    """Return the FILE argument, which names a table."""
    return click.Argument(["file"], type=PATH, required=required)


def json_option() -> click.Option:
    """Return the --json option."""
    return click.Option(["--json", "as_json"], is_flag=True, help="Print JSON.")


def picture_option() -> click.Option:
    """Return the --picture option, for commands that read a map."""
    return click.Option(["--picture"], type=PATH, help="The picture of a Foundry scene.")


def full_option() -> click.Option:
    """Return the --full option."""
    return click.Option(["--full"], is_flag=True, help="Show all the arithmetic, however long.")


def parameters(kind: type[Struct]) -> list[click.Parameter]:
    """Return an argument or an option for each of a struct's fields."""
    known = fields(kind)
    positional: tuple[str, ...] = getattr(kind, "arguments", ())
    has_pairs = any(_takes_pairs(known[name]) for name in positional)
    return [
        *(_argument(known[name], has_pairs) for name in positional),
        *(_option(field) for name, field in known.items() if name not in positional),
    ]


def typed_values(kind: type[Struct], values: dict[str, Any]) -> dict[str, Any]:
    """Return what the user typed for each of a struct's fields, still as text."""
    typed: dict[str, Any] = {}
    for name, field in fields(kind).items():
        value = values.get(name)
        if value is None or value == ():
            continue
        if field.hints.get("words"):
            value = " ".join(value)
        elif field.hints.get("document"):
            from petard.formats.scene import read_file

            value = read_file(Path(value))
        elif _takes_pairs(field):
            # Any words before the first KEY=VALUE belong to the list argument before this one.
            words = list(value)
            lists = [key for key in typed if get_origin(bare(fields(kind)[key].type)) is tuple]
            while lists and words and not _PAIR.match(words[0]):
                typed[lists[-1]].append(words.pop(0))
            value = parse_pairs(words)
        elif get_origin(bare(field.type)) is tuple and name in getattr(kind, "arguments", ()):
            value = [value] if isinstance(value, str) else list(value)
        typed[name] = value
    return typed


def parse_pairs(words: Iterable[str]) -> dict[str, str]:
    """Return words of the form key=value as a dict."""
    pairs = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise Refused(f"expected key=value, with no spaces around =, not {quoted(word)}.")
        pairs[key] = unquoted(value)
    return pairs


def _takes_pairs(field: Field) -> bool:
    return get_origin(bare(field.type)) is dict and not field.hints.get("document")


def _argument(field: Field, has_pairs: bool) -> click.Argument:
    """Return a field's argument. `has_pairs` says whether its command takes KEY=VALUE words."""
    several = get_origin(bare(field.type)) is tuple and get_args(bare(field.type))[-1] is ...
    # Click allows one argument of any length, so `typed_values` splits names from the pairs.
    variadic = _takes_pairs(field) or field.hints.get("words") or (several and not has_pairs)
    word = "KEY=VALUE" if _takes_pairs(field) else field.name.upper()
    word += "..." if several or _takes_pairs(field) else ""
    return click.Argument(
        [field.name],
        nargs=-1 if variadic else 1,
        required=field.required,
        metavar=word if field.required else f"[{word}]",
        type=click.Path(readable=False) if field.hints.get("document") else None,
        shell_complete=completer(field),
    )


def _flag(field: Field) -> str:
    return "--" + str(field.hints.get("flag", field.name)).replace("_", "-")


def _option(field: Field) -> click.Option:
    kind, flag = bare(field.type), _flag(field)
    text = field.description
    if kind is bool:
        spelling = flag if field.default is False else f"{flag}/--no-{flag[2:]}"
        return click.Option([spelling, field.name], is_flag=True, default=None, help=f"{text}.")
    if not field.required and field.default not in (None, "", ()):
        text += f" (default: {field.default})"
    if get_origin(kind) is Literal:
        text += f". One of: {', '.join(map(str, get_args(kind)))}"
    flags = [flag, f"--{field.hints['alias']}"] if "alias" in field.hints else [flag]
    metavar = "N" if kind in (int, float) else str(field.hints.get("names", "text")).upper()
    return click.Option(
        [*flags, field.name],
        required=field.required,
        metavar=field.hints.get("metavar", "CHOICE" if get_origin(kind) is Literal else metavar),
        help=f"{text}.",
        shell_complete=completer(field),
    )
