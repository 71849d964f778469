"""Turning an action that has run into an entry for the log."""

from msgspec import to_builtins

from petard.dice import Cup
from petard.narration import Line, narrate
from petard.parsing.values import written
from petard.parsing.words import fold, sample, spoken
from petard.scene.actions import Action
from petard.scene.play import Play
from petard.table.history import Entry


def entry_for(action: Action, cup: Cup, play: Play) -> Entry:
    secret = play.scene.secrets()
    lines = narrate(play.events, secret)
    if not lines or lines[0].tone != "heading":
        lines.insert(0, Line(_heading(action, play, secret), "heading"))
    rolls = [
        {"who": ask.who, "what": ask.what, "secret": ask.roller == "secret", **to_builtins(roll)}
        for ask, roll in cup.rolls
    ]
    record = {"action": type(action).__name__.lower(), **to_builtins(written(action))}
    events = to_builtins(play.events)
    return Entry(lines[0].text, play.scene.round, lines, record, rolls, events, status="done")


def _heading(action: Action, play: Play, secret: set[str]) -> str:
    """The action's name and what it is about, such as "Heal: Ilse and Odo"."""
    first = getattr(action, "name", None) or getattr(action, action.arguments[0])
    words = [first] if isinstance(first, str) else first if isinstance(first, tuple) else ()
    groups = [each.group for name, each in play.scene.creatures.items() if name in secret]
    secrets = set(map(fold, filter(None, [*secret, *groups])))
    names = sample([spoken(word) for word in words if fold(word) not in secrets], 4)
    return f"{type(action).__name__}: {names}" if names else type(action).__name__
