"""`petard completion`, which prints a shell's completion script."""

import click
from click.shell_completion import get_completion_class

from petard.cli.parameters import command


@command(click.Argument(["shell"], type=click.Choice(["bash", "zsh", "fish"])))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands and names.

    \b
    Add the line for your shell to its start-up file:
      ~/.bashrc    eval "$(petard completion bash)"
      ~/.zshrc     eval "$(petard completion zsh)"
      config.fish  petard completion fish | source

    Example: bash
    """
    script = get_completion_class(shell)
    assert script
    root = click.get_current_context().find_root().command
    click.echo(script(root, {}, "petard", "_PETARD_COMPLETE").source())
