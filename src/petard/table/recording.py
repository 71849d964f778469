"""Turning an action that has run into an entry for the log."""

from collections.abc import Callable, Mapping

from msgspec import to_builtins
from msgspec.structs import replace

from petard.dice import Cup
from petard.narration import Line, narration, stand_in_note
from petard.parsing.values import written
from petard.parsing.words import fold, match, sample, singular, spoken
from petard.scene.actions import Action, Enter, Next
from petard.scene.events import TimePassed
from petard.scene.freezing import replaced_keys
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.visibility import public_name, public_names, sees_creature
from petard.table.history import Entry


def entry_for(action: Action, cup: Cup, play: Play, logged: Callable[[str], bool]) -> Entry:
    """Return the log entry for an action that has finished.

    `logged` returns whether the log already has a line, so that a note is given only once.
    """
    spans = [(events, public_names(play.before, seen, events)) for events, seen in play.spans()]
    public = {name: to for _, names in spans for name, to in names.items()}
    notes = [line for line in stand_in_note(spans) if not logged(line.text)]
    lines, full = (each + notes for each in narration(spans, play.scene))
    # Digging or shoring may begin by passing time, but its heading must name the action.
    began_with_a_wait = any(isinstance(each, TimePassed) for each in play.events[:1])
    if (
        not lines
        or lines[0].tone != "heading"
        or (began_with_a_wait and not isinstance(action, Next))
    ):
        title = type(action).__name__
        aloud = any(line.tone != "secret" for line in lines)
        names = sample(_subjects(action, play, public), 4) if aloud or all(public.values()) else ""
        lines.insert(0, Line(f"{title}: {names}" if names else title, "heading"))
        full.insert(0, lines[0])
    rolls = [
        {"who": ask.who, "what": ask.what, "secret": secret, **to_builtins(roll)}
        for ask, roll in cup.rolls
        for secret in [ask.roller == "secret" or not public.get(ask.who, True)]
    ]
    record = {"action": type(action).__name__.lower(), **to_builtins(written(action))}
    events = to_builtins(play.events)
    entry = Entry(lines[0].text, play.scene.round, lines, record, rolls, events, status="done")
    return entry if full == lines else replace(entry, full=full)


def _subjects(action: Action, play: Play, public: Mapping[str, str | None]) -> list[str]:
    """Return the public names of an action's subjects, for a heading like "Heal: Ilse"."""
    if isinstance(action, Enter):
        return []  # Its lines hold figures, and perhaps hidden creatures.
    first = getattr(action, "name", None) or getattr(action, action.arguments[0])
    words = [first] if isinstance(first, str) else list(first) if isinstance(first, tuple) else []
    known_as: dict[str, str | None] = {}
    for scene in play.before, play.scene:
        groups = {group for each in scene.creatures.values() if (group := each.group)}
        words = [
            word if match(word, groups) else match(singular(word), groups) or word for word in words
        ]
        groups = {group for group in groups if match(group, words)}
        known_as |= dict.fromkeys(map(fold, groups))
        known_as |= {
            fold(each.group): each.group
            for name, each in (scene.creatures.items() if groups else ())
            if each.group in groups and sees_creature(scene, name) and not each.alias
        }
        # A word may name something that the action passed over, and so never mentioned.
        known_as |= {fold(word): public_name(scene, word) for word in words if scene.has(word)}
    known_as |= {fold(name): to for name, to in public.items()}
    return [spoken(name) for word in words if (name := known_as.get(fold(word), word))]


def retelling(step: str, target: Entry, before: Scene, after: Scene) -> list[Line]:
    """Return the lines of an undo or a redo. Its heading names nothing that it makes secret."""
    heading, summary = f"{step.title()} {target.number}", target.summary
    if step == "redo":
        retold = [line for line in target.lines if line.tone != "heading"]
        return [Line(f"{heading}: {summary}", "heading"), *retold]
    structures = replaced_keys(before.structures, after.structures)
    hidden = [
        public
        for name in (*after.creatures, *replaced_keys(before.zones, after.zones), *structures)
        if (public := public_name(before, name)) and public != public_name(after, name)
    ]
    # Only the stem is looked for, since a heading may name a whole group.
    if any(fold(name.rstrip("-0123456789")) in fold(summary) for name in hidden):
        return [Line(heading, "heading"), Line(summary, "secret")]
    return [Line(f"{heading}: {summary}", "heading")]
