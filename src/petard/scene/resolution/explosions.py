"""Structures that explode. Each goes off once, and is then gone."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from petard.geometry.area import Area
from petard.scene.attacks import Attack
from petard.scene.events import Exploded
from petard.scene.play import Play
from petard.scene.resolution.aiming import aim, position
from petard.scene.resolution.changes import change_structures
from petard.scene.resolution.landing import Land
from petard.scene.resolution.reach import Reach
from petard.scene.resolution.roofs import ceiling_gone
from petard.scene.resolution.steps import Step
from petard.scene.resolution.targets import zone_wide_reach

LEAST_BLAST = Area("radius", 5)
"""The area of an explosion whose attack has none, or one that must be pointed somewhere."""
MOST_REMEMBERED = 2000


def set_off(play: Play, names: Iterable[str]) -> tuple[Sequence[Step], Sequence[Step]]:
    """Raze the structures that explode. Return the steps that follow at once, and the blasts."""
    blasts, gone = [], {}
    for name in names:
        structure = play.scene.structures[name]
        if structure.explodes:
            blasts.append(Explode(name, structure.explodes))
            strength = structure.strength
            strength = strength.extinguished(name)[0] if strength.alight else strength
            gone[name] = strength.damaged_to("razed")
            play.change("structures", name, explodes=None)
    return change_structures(play, gone), blasts


class Explode(Step, frozen=True):
    """Set off an attack at a structure, against the scene as the last blast left it."""

    name: str
    attack: str

    def run(self, play: Play) -> Sequence[Step]:
        attack = replace(play.scene.attacks[self.attack], overhead=None)
        if not attack.area or attack.area.shape not in ("radius", "diameter", "cube", "emanation"):
            attack = replace(attack, area=LEAST_BLAST)
        play.tell(Exploded(self.name, self.attack))
        return [Land(self.name, attack, self._reach(play, attack), by_itself=True)]

    def _reach(self, play: Play, attack: Attack) -> Reach:
        scene = play.scene
        if self.name not in scene.lines:
            return zone_wide_reach(play, attack, self.name)
        # Simulation sets off the same blast many times, and aiming it is most of the work.
        known = play.relations.reaches
        key = self.name, _surroundings(play, self.name, attack)
        if key not in known:
            if len(known) > MOST_REMEMBERED:
                known.clear()
            storey = scene.structures[self.name].storey
            known[key] = aim(scene, attack, position(scene, self.name), storey=storey).reach
        reach: Reach = known[key]
        return reach


def _surroundings(play: Play, name: str, attack: Attack) -> object:
    """Return a key made of everything that play can change and that a blast's reach depends on."""
    assert attack.area
    scene = play.scene
    near = play.relations.within(name, attack.area.size + attack.area.width)
    return (
        tuple([scene.structures[other].standing for other in near]),
        attack.spreads and tuple([scene.structures[n].strength.times_given_way for n in near]),
        tuple(
            [
                (each.at, each.storey, each.state in ("dead", "away"))
                for each in scene.creatures.values()
            ]
        ),
        tuple([ceiling_gone(scene, play.relations, zone) for zone in play.relations.bearing]),
    )
