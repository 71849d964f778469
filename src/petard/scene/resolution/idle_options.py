"""Finding the options that the GM gave for one attack, and that can have no effect on it."""

from collections.abc import Collection, Iterator

from petard.scene.events import Event, NoEffect, ShieldPassedBy
from petard.scene.resolution.harm import makes_saves
from petard.scene.resolution.landing import Land
from petard.scene.resolution.passage import ways_from
from petard.scene.resolution.shelter import shields_of
from petard.scene.scene import Scene


def idle_options(scene: Scene, land: Land, given: Collection[str]) -> Iterator[Event]:
    """Yield an event for each option among `given` that can have no effect, whatever is rolled."""
    attack, reach = land.attack, land.reach
    ways = [way for target in reach.targets for way in ways_from(scene, target)]
    structures = [scene.structures[shield.name] for way, _ in ways for shield in way]
    reached = [(end, scene.creatures[end.name]) for _, end in ways if end.name in scene.creatures]
    blasts = bool(attack.parts) and any(map(scene.takes_points, reach.zones))
    stressed = [end for end, each in reached if each.body.has_potentials and attack.parts]
    matters = {
        "crit": land.doubled or (attack.damage and any(end.critical for end in stressed)),
        "potential": stressed,
        "stress": stressed,
        "save": attack.parts and any(makes_saves(each) for _, each in reached),
        "on_save": attack.save,
        "drive": blasts or any(each.armor_range for _, each in reached),
        "demolition": any(each.strength.takes_check for each in structures),
        "siege": any(each.strength.takes_siege for each in structures),
        "ignites": any(each.strength.flammability(scene.rules) for each in structures),
        "spreads": attack.area and land.outline,
        "type": attack.type in attack.types,
        "distance": blasts,
        "technique": blasts
        or any(scene.takes_points(z) for each in structures for z in each.zones),
    }
    marked = ["crit"] * any(end.critical for end, _ in reached)
    yield from (
        NoEffect(key) for key, does in matters.items() if not does and key in (*given, *marked)
    )


def shields_passed_by(scene: Scene, land: Land) -> Iterator[Event]:
    """Yield an event for each wall that a named target is behind, and that the map has left out."""
    for target in (
        land.reach.targets
        if not (land.attack.area or land.attack.ignore_cover or land.attack.overhead)
        else ()
    ):
        met = [shield.name for shield in target.shields]
        for name in shields_of(scene, target.name):
            if name not in met and scene.structures[name].standing and name in scene.lines:
                yield ShieldPassedBy(target.name, name)
