"""Landing an attack."""

from typing import Annotated

from msgspec.structs import replace

from petard.reading import Name, about, fields
from petard.rules import collapse
from petard.scene import things
from petard.scene.actions.base import Action
from petard.scene.chain import land
from petard.scene.play import Play
from petard.scene.scene import TARGETS, Scene
from petard.scene.settling import check_attack
from petard.scene.targets import Reach, by_name
from petard.words import match, nearest, unknown

IMPROVISED = "attack"


class Attack(things.Attack, Action, frozen=True, tag_field="action", tag="attack"):
    """Land an attack, and work out everything that follows.

    Name structures, creatures, groups or a whole zone. Mark a creature's save with :half, :none
    or :double, and its Miff with :crit. Options change the attack for this once; to improvise,
    give them with a new name, or with none.

    Example: boulder curtain-wall ilse:half --in hall
    """

    arguments = ("attack", "targets")
    attack: Annotated[Name, about("One of the scene's attacks", names="attack")] = IMPROVISED
    targets: Annotated[tuple[Name, ...], about("What it hits", names="target")] = ()
    inside: Annotated[Name | None, about("The zone it goes off in", names="zone", flag="in")] = None
    crit: Annotated[bool, about("The attacker rolled a Crit")] = False
    distance: Annotated[
        collapse.Distance | None, about("For a blast far from walls: half its points, or none")
    ] = None

    def plan(self, scene: Scene) -> tuple[str, things.Attack, Reach]:
        """The attack's name, the attack with this action's changes, and what it catches."""
        given = {key: getattr(self, key) for key in fields(things.Attack)}
        changes = {key: value for key, value in given.items() if value is not None}
        name, words = self._named(scene, improvised=bool(changes.keys() & {"damage", "demolition"}))
        attack = replace(scene.attacks.get(name, things.Attack()), **changes)
        check_attack(attack)
        reach = by_name(scene, attack, words, self.inside)
        if self.crit:
            reach = replace(reach, targets=tuple(replace(t, critical=True) for t in reach.targets))
        return name, attack, reach

    def run(self, play: Play) -> None:
        land(play, *self.plan(play.scene), self.distance)

    def _named(self, scene: Scene, improvised: bool) -> tuple[str, tuple[str, ...]]:
        if name := match(self.attack, scene.attacks):
            return name, self.targets
        if not improvised:
            return scene.name(self.attack, "attack"), self.targets
        targets = [name for kind in TARGETS for name in scene.things(kind)]
        targets += [each.group for each in scene.creatures.values() if each.group]
        if match(self.attack, targets) or match(self.attack.partition(":")[0], targets):
            return IMPROVISED, (self.attack, *self.targets)
        # A slip in a known name must not turn into a new attack that lacks half its keys.
        if self.attack != IMPROVISED and nearest(self.attack, scene.attacks, cutoff=0.8):
            raise unknown(self.attack, scene.attacks, "attack")
        return self.attack, self.targets
