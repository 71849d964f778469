"""`petard serve`, which starts the web table."""

from pathlib import Path

import click

from petard.cli.command_wording import CommandWording
from petard.cli.output import echo
from petard.cli.parameters import NumberOption, command, table_argument
from petard.demo import DEFAULT, FILES, Demo
from petard.parsing.refusals import Refused

DEFAULT_PORT = 8642


@command(
    table_argument(required=False),
    click.Option(["--demo"], is_flag=True, help=f"Open the bundled {DEFAULT}."),
    click.Option(["--scene"], type=click.Choice(list(FILES)), help="Open this bundled scene."),
    NumberOption(
        "--port",
        0,
        65535,
        default=DEFAULT_PORT,
        help=f"Listen on this port (default: {DEFAULT_PORT}; 0 takes any free one).",
    ),
    click.Option(["--lan"], is_flag=True, help="Let phones and TVs on your network connect."),
    click.Option(["--no-browser"], is_flag=True, help="Do not open a browser."),
    click.Option(["--renew"], is_flag=True, help="Make new links; the old ones stop working."),
    click.Option(
        ["--allow-origin", "origins"],
        multiple=True,
        metavar="URL",
        help="Let a virtual tabletop's macros call the API from this address.",
    ),
)
def serve(
    file: Path | None,
    demo: bool,
    scene: Demo | None,
    port: int,
    lan: bool,
    no_browser: bool,
    renew: bool,
    origins: tuple[str, ...],
) -> None:
    """Play in the browser, with a second link for the players' screen.

    Without FILE it opens a start page, with your tables, the demo and a place to drop a map.

    Example: game.petard --lan
    """
    scene = scene or (DEFAULT if demo else None)
    if file and scene:
        raise Refused("give a FILE or --demo, not both.")
    from petard.web.launch import Server

    server = Server(file, demo=scene, port=port, lan=lan, renew=renew, origins=origins)
    for line in server.announcement():
        echo(CommandWording().text(line))
    if lan:
        import segno

        segno.make(server.players_link).terminal(compact=True, border=2)
    echo("Press Ctrl+C to stop. Every action is saved as it happens.", "quiet")
    server.run(open_browser=not no_browser)
