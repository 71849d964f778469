"""The command line. Commands load only when they are used, so that each starts quickly."""

import atexit
import gc
import io
import sys
from importlib import import_module
from pathlib import Path

import click

from petard.parsing.refusals import Refused
from petard.parsing.words import printable, unknown

# The help's headings, and under each its commands with the modules that define them.
_SECTIONS = {
    "Tables": {
        "serve": "serve",
        "demo": "play_demo",
        "new": "files",
        "copy": "files",
        "show": "show",
        "log": "history",
        "undo": "history",
        "redo": "history",
        "picture": "files",
        "export": "files",
        "rules": "show_rules",
    },
    "One ruling, with no file": dict.fromkeys(
        ("roll", "demolish", "penetrate", "wound", "dying", "collapse"), "ruling_commands"
    ),
    "Odds": {"odds": "odds_commands", "simulate": "simulate"},
    "Set-up": {"completion": "completion"},
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}


class _Commands(click.Group):
    """All the commands. A module defines each by its name, or builds it in `command_for`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from petard.scene.actions import ACTIONS

        return [*_MODULES, *ACTIONS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = import_module(f"petard.cli.{_MODULES.get(cmd_name, 'action_commands')}")
        build = getattr(module, "command_for", None)
        command: click.Command | None = build(cmd_name) if build else getattr(module, cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        command = self.get_command(ctx, name)
        if command is None and not ctx.resilient_parsing:
            raise unknown(args[0], self.list_commands(ctx), "command")
        return name if command else None, command, args[1:]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from petard.scene.actions import GROUPS

        tables, *others = [(title, list(names)) for title, names in _SECTIONS.items()]
        actions = [
            (title, [kind.__name__.lower() for kind in kinds]) for title, kinds in GROUPS.items()
        ]
        for title, names in [tables, *actions, *others]:
            rows = [
                (f"{name:10}", command.get_short_help_str(200))
                for name in names
                if (command := self.get_command(ctx, name))
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            click.echo(f"Error: {printable(str(refusal))}", err=True)
            ctx.exit(2)
        except BrokenPipeError:
            raise
        except OSError as error:
            # A refusal means that nothing changed, but this may come after an action is saved.
            raise click.ClickException(printable(str(error))) from error


@click.group(
    "petard",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with `petard serve` to play in a browser, or `petard demo` to watch a scene "
    "here. Each command's --help has an example.",
)
@click.version_option(package_name="petard")
def cli() -> None:
    """Work out what an attack does to the wall, the room, the armor and the hero.

    A table is a scene in play, saved in one file. Most commands take that FILE first.
    """


def main() -> None:
    """Run the `petard` command, and exit."""
    # A big map is many small objects with no cycles, so garbage collection only wastes time,
    # both while the command runs and when it exits.
    gc.set_threshold(1_000_000, 20, 100)
    atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # The older console would print color codes as text.
    # On Windows, Click would replace an argument of "*" with file names, even in quotes.
    cli(_windows_arguments() if sys.platform == "win32" else None, prog_name="petard")


def _windows_arguments() -> list[str]:
    """Return the arguments with a leading ~ expanded, since Windows shells do not expand it."""
    return [
        str(Path(word).expanduser()) if word.startswith(("~/", "~\\")) else word
        for word in sys.argv[1:]
    ]
