"""How the command line names the fields and actions that a message refers to."""

import click

from petard.parsing.messages import Key, Use, Wording


class CommandWording(Wording):
    """Names each field by its option or argument in a command, by default the running one."""

    advice = {
        "server": "petard serve",
        "new-table": " Make one with: petard new FILE --from SCENE",
        "see-zones": " (export a .png with --gm to see them)",
        "set-kind": "set FILE {subject} kind=indoor, outdoor or solid",
        "enable-collapse": "Set rules collapse.enabled=true",
        "set-picture": "the picture command",
        "show-picture": "run: picture FILE --show",
        "preview": "attack --preview",
        "attack-odds": "use odds attack",
        "lift-fog": "give --no-fog. --gm shows",
    }

    def __init__(self, command: click.Command | None = None) -> None:
        context = click.get_current_context(silent=True)
        command = command or (context.command if context else None)
        self._params = {param.name: param for param in command.params} if command else {}

    def field(self, name: str) -> str:
        param = self._params.get(name)
        if param is None:
            return name
        return name.upper() if isinstance(param, click.Argument) else param.opts[0]

    def key(self, key: Key) -> str:
        _, dot, inner = key.name.partition(".")
        if dot:
            return inner if key.value is None else f"{inner}={_as_argument(key.value)}"
        known = key.name in self._params
        flag = self.field(key.name) if known else f"--{key.name.replace('_', '-')}"
        if key.value is False:
            return f"--no-{flag[2:]}"
        return (
            flag if key.value is None or key.value is True else f"{flag} {_as_argument(key.value)}"
        )

    def use(self, use: Use) -> str:
        if use.key is None:
            return use.action
        context = click.get_current_context().find_root()
        assert isinstance(context.command, click.Group)
        other = CommandWording(context.command.get_command(context, use.action))
        return f"{use.action} {other.key(use.key)}"


def _as_argument(value: str | int | bool) -> str:
    """Return a value as it would be typed on the command line."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f'"{text}"' if " " in text else text
