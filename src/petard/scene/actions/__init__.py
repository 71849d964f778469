"""Everything a GM can do to a scene. Each action is also a command, an API route and a form."""

from petard.scene.actions.attack import Attack
from petard.scene.actions.base import Action
from petard.scene.actions.bodies import (
    Condition,
    Countdown,
    Down,
    Heal,
    Marks,
    Rest,
    Scar,
    Spend,
    Test,
)
from petard.scene.actions.editing import Add, Create, Hide, Remove, Rename, Reveal, Set
from petard.scene.actions.map_editing import Close, Draw, Join, Material, Open, Rezone, Setting
from petard.scene.actions.map_setup import Grid
from petard.scene.actions.movement import Move
from petard.scene.actions.quick_entry import Enter
from petard.scene.actions.rescue import Dig, Escape, Free, Shore, Stand
from petard.scene.actions.structures import Extinguish, Ignite, Repair, Ruin
from petard.scene.actions.zones import Drop, Next, Shake

GROUPS: dict[str, tuple[type[Action], ...]] = {
    "Play": (Attack, Next, Move),
    "Structures": (Ruin, Ignite, Extinguish, Repair),
    "Collapse": (Shake, Drop, Stand, Free, Escape, Dig, Shore),
    "Bodies": (Heal, Condition, Down, Marks, Spend, Countdown, Test, Rest, Scar),
    "The map": (Open, Close, Material, Draw, Join, Rezone, Setting, Grid),
    "The scene": (Enter, Add, Create, Set, Reveal, Hide, Rename, Remove),
}
ACTIONS = {kind.__name__.lower(): kind for group in GROUPS.values() for kind in group}

__all__ = [
    "ACTIONS",
    "GROUPS",
    "Action",
    "Add",
    "Attack",
    "Close",
    "Condition",
    "Countdown",
    "Create",
    "Dig",
    "Down",
    "Draw",
    "Drop",
    "Enter",
    "Escape",
    "Extinguish",
    "Free",
    "Grid",
    "Heal",
    "Hide",
    "Ignite",
    "Join",
    "Marks",
    "Material",
    "Move",
    "Next",
    "Open",
    "Remove",
    "Rename",
    "Repair",
    "Rest",
    "Reveal",
    "Rezone",
    "Ruin",
    "Scar",
    "Set",
    "Setting",
    "Shake",
    "Shore",
    "Spend",
    "Stand",
    "Test",
]
