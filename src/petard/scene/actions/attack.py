"""Landing an attack."""

from typing import Annotated

from msgspec.structs import replace

from petard.geometry.area import Line
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, fields
from petard.parsing.words import match, nearest, unknown
from petard.rules import collapse
from petard.scene import things
from petard.scene.actions.base import Action
from petard.scene.document.validation import labelled_type, validated_attack
from petard.scene.play import Play
from petard.scene.resolution.aiming import Aimed, aim, position
from petard.scene.resolution.chain import land
from petard.scene.resolution.targets import Reach, by_name, named
from petard.scene.scene import TARGETS, Scene

IMPROVISED = "attack"


class Attack(things.Attack, Action, frozen=True, tag_field="action", tag="attack"):
    """Land an attack, and work out everything that follows.

    Name structures, creatures, groups or a whole zone. Mark a creature's save with :half, :none
    or :double, and its Miff with :crit. With --at the map finds the targets, and names only mark
    them. Options change the attack for this once; to improvise, give them with a new name, or
    with none.

    Example: boulder curtain-wall ilse:half --in hall
    """

    arguments = ("attack", "targets")
    attack: Annotated[Name, about("One of the scene's attacks", names="attack")] = IMPROVISED
    targets: Annotated[tuple[Name, ...], about("What it hits", names="target")] = ()
    inside: Annotated[Name | None, about("The zone it goes off in", names="zone", flag="in")] = None
    at: Annotated[things.Position | None, about("Aim on the map, in feet", metavar="X,Y")] = None
    origin: Annotated[
        things.Position | None, about("Where it comes from", flag="from", metavar="X,Y")
    ] = None
    by: Annotated[Name | None, about("The creature that it comes from", names="creature")] = None
    crit: Annotated[bool, about("The attacker rolled a Crit")] = False
    distance: Annotated[
        collapse.Distance | None, about("For a blast far from walls: half its points, or none")
    ] = None

    def plan(self, scene: Scene) -> tuple[str, things.Attack, Reach]:
        """The attack's name, the attack with this action's changes, and what it catches."""
        return self.resolve_targets(scene)[:3]

    def resolve_targets(self, scene: Scene) -> tuple[str, things.Attack, Reach, Line]:
        """The plan, and the outline of its template if it is aimed on the map."""
        given = {key: getattr(self, key) for key in fields(things.Attack)}
        changes = {key: value for key, value in given.items() if value is not None}
        name, words = self._named(scene, improvised=bool(changes.keys() & {"damage", "demolition"}))
        if self.damage and not self.type and (type := labelled_type(self.damage, self.extra)):
            changes["type"] = type
        attack = validated_attack(replace(scene.attacks.get(name, things.Attack()), **changes))
        if self.at or self.origin or self.by:
            reach, outline = self._aimed(scene, attack, words)
        else:
            reach, outline = by_name(scene, attack, words, self.inside), ()
        if self.crit:
            reach = replace(reach, targets=tuple(replace(t, critical=True) for t in reach.targets))
        return name, attack, reach, outline

    def run(self, play: Play) -> None:
        name, attack, reach = self.plan(play.scene)
        if not (reach.targets or reach.zones):
            raise Refused("that aim catches nothing. Positions are feet from the top left corner.")
        land(play, name, attack, reach, self.distance)

    def _aimed(self, scene: Scene, attack: things.Attack, words: tuple[str, ...]) -> Aimed:
        if self.origin and self.by:
            raise Refused("give ", Key("origin"), " or ", Key("by"), ", not both.")
        if self.inside and not attack.area:
            raise Refused("only an area goes off in a zone. Leave out ", Key("inside"), ".")
        by = self.by and scene.name(self.by, "creature")
        at = self.at or (position(scene, named(scene, words[0])[0][0][1]) if words else None)
        if not at and attack.area and attack.area.shape == "emanation":
            at = position(scene, by) if by else self.origin
        if not at:
            raise Refused("say where to aim: give ", Key("at", "X,Y"), ", or name a target.")
        reach, outline = aim(scene, attack, at, by or self.origin, words)
        zones = (scene.name(self.inside, "zone"),) if self.inside else reach.zones
        return Aimed(replace(reach, zones=zones), outline)

    def _named(self, scene: Scene, improvised: bool) -> tuple[str, tuple[str, ...]]:
        if name := match(self.attack, scene.attacks):
            return name, self.targets
        if not improvised and self.attack == IMPROVISED:
            raise Refused(
                "name one of the scene's attacks, or give ",
                Key("damage"),
                " or ",
                Key("demolition"),
                ".",
            )
        if not improvised:
            return scene.name(self.attack, "attack"), self.targets
        if self.attack == IMPROVISED:
            return IMPROVISED, self.targets
        targets = [name for kind in TARGETS for name in scene.things(kind)]
        targets += [each.group for each in scene.creatures.values() if each.group]
        if match(self.attack, targets) or match(self.attack.partition(":")[0], targets):
            return IMPROVISED, (self.attack, *self.targets)
        # A slip in a known name must not pass for the name of a new attack.
        known = [*scene.attacks, *targets]
        if nearest(self.attack.partition(":")[0], known, cutoff=0.8):
            raise unknown(self.attack, known, "attack or target")
        return self.attack, self.targets
