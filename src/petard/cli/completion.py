"""Installing shell completion."""

import click
from click.shell_completion import get_completion_class

from petard.cli.parameters import command


@command(click.Argument(["shell"], type=click.Choice(["bash", "zsh", "fish"])))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands and names.

    Add eval "$(petard completion bash)" to ~/.bashrc, the same with zsh to ~/.zshrc, or
    petard completion fish | source to fish's config.

    Example: bash
    """
    script = get_completion_class(shell)
    assert script
    root = click.get_current_context().find_root().command
    click.echo(script(root, {}, "petard", "_PETARD_COMPLETE").source())
