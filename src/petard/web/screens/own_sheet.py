"""What a player may do with their own character, and the part of their screen that offers it."""

from typing import Annotated, NamedTuple

from msgspec import Struct

from petard.dice import Dice
from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.scene import actions as do
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.visibility import public_name
from petard.table import Entry, Table
from petard.views.players import SeenCreature, seen_creature
from petard.web.screens.updates import Screen
from petard.web.templating import macros

NOT_NOW = "you cannot do that now."


class Switches(Struct, frozen=True):
    """What the GM lets the players do with their personal links."""

    rolls: Annotated[bool, about("Be asked for their own rolls")] = True
    faces: Annotated[bool, about("Type what real dice show")] = True
    move: Annotated[bool, about("Move their token")] = True
    stand: Annotated[bool, about("Stand up")] = True
    free: Annotated[bool, about("Try to get free")] = True
    spend: Annotated[bool, about("Spend Resistance")] = True
    scar: Annotated[bool, about("Choose their Scar")] = True


class PlayerAction(NamedTuple):
    """One of the GM's actions, as a player may take it."""

    kind: type[do.Action]
    label: str
    switch: str
    keys: tuple[str, ...] = ()
    """The keys that the player gives. The first argument is always their own character."""
    fixed: dict[str, object] = {}


PLAYER_ACTIONS = {
    "stand": PlayerAction(do.Stand, "Stand up", "stand"),
    "free": PlayerAction(do.Free, "Pull free", "free"),
    # The clock is the GM's, so a player's try does not move it.
    "escape": PlayerAction(do.Escape, "Try to escape", "free", fixed={"wait": False}),
    "scar": PlayerAction(do.Scar, "Choose your Scar", "scar", ("lost", "gained", "reason")),
    "spend": PlayerAction(do.Spend, "Spend Resistance", "spend", ("potential", "amount")),
    "move": PlayerAction(do.Move, "Move", "move", ("to", "get_out")),
}


class OwnSheet(Struct, frozen=True):
    """All that a personal link adds to the players' view."""

    name: str
    seen: SeenCreature
    may: tuple[str, ...]
    hint: str
    """Why a pinned or buried character cannot try to get free now."""


def own_sheet(table: Table, scene: Scene, name: str, switches: Switches) -> OwnSheet | None:
    """Return a character's sheet and what they may do now, or None while they are hidden."""
    public, seen = public_name(scene, name), seen_creature(scene, name)
    if not (public and seen):
        return None
    creature, plight = scene.creatures[name], scene.creatures[name].plight
    way_out = "escape" if plight.buried else "free"
    trial = do.Escape((name,), wait=False) if plight.buried else do.Free(name)
    stuck = plight.buried or plight.pinned
    hint = (_refusal(scene, name, trial) or _escape_wait(table, scene, name)) if stuck else ""
    owed = [action for _, actions in creature.body.owed(True) for action in actions]
    able = {
        "stand": plight.knocked_down and not _refusal(scene, name, do.Stand((name,))),
        way_out: stuck and not hint,
        "scar": "scar" in owed and creature.state != "dead",
        "spend": creature.body.has_potentials and creature.state != "dead",
        "move": scene.map and creature.at and not creature.hindered,
    }
    may = [
        key
        for key, action in PLAYER_ACTIONS.items()
        if able.get(key) and getattr(switches, action.switch)
    ]
    return OwnSheet(public, seen, tuple(may), hint if switches.free else "")


def told_to_player(refusal: Refused, scene: Scene, name: str) -> str:
    """Return a refusal's text if it is about the player's own character, and else `NOT_NOW`."""
    text, prefix = str(refusal), f"{name} "
    public = public_name(scene, name)
    return f"{public} {text.removeprefix(prefix)}" if text.startswith(prefix) else NOT_NOW


def layers(sheet: OwnSheet | None) -> Screen:
    """Return the layers that show a player's own sheet and buttons."""
    templates = macros("own")
    if sheet is None:
        return {"own-card": {"card": templates.unseen()}}
    buttons = {
        key: templates.action_button(key, PLAYER_ACTIONS[key]) for key in sheet.may if key != "move"
    }
    return {
        "own-card": {"card": templates.card(sheet)},
        "own-actions": ({"hint": templates.hint(sheet.hint)} if sheet.hint else {}) | buttons,
    }


def _refusal(scene: Scene, name: str, trial: do.Action) -> str:
    try:
        trial.run(Play(scene, Dice.seeded(0)))
    except Refused as refusal:
        return told_to_player(refusal, scene, name)
    return ""


def _escape_wait(table: Table, scene: Scene, name: str) -> str:
    """Return why a character must wait, if their last try at escaping was under a minute ago."""
    plight, before = scene.creatures[name].plight, None
    while plight.buried and plight.escapes_failed and (entries := table.log(20, before)):
        for entry in reversed(entries):
            if (done := entry.round + scene.rules.collapse.minute) <= scene.round:
                return ""
            if entry.status == "done" and _is_players_escape(entry, name):
                return f"a try takes a minute. The next is in round {done}."
        before = entries[0].number
    return ""


def _is_players_escape(entry: Entry, name: str) -> bool:
    action = entry.action or {}
    was_a_try = action.get("action") == "escape" and not action.get("wait", True)
    return was_a_try and any(event.get("name") == name for event in entry.events)
