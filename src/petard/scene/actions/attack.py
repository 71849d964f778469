"""The attack action, which turns what the GM typed into an attack and its targets."""

from collections.abc import Collection
from typing import Annotated

from msgspec.structs import replace

from petard.parsing.loose import Many, default
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, fields
from petard.parsing.words import match, nearest, quoted, unknown
from petard.rules import collapse
from petard.scene import attacks, things
from petard.scene.actions.base import Action
from petard.scene.document.validation import validated_attack
from petard.scene.play import Play
from petard.scene.resolution.aiming import Aimed, aim, aim_point, position
from petard.scene.resolution.harmless import if_harmless
from petard.scene.resolution.idle_options import idle_options, shields_passed_by
from petard.scene.resolution.landing import Land
from petard.scene.resolution.queue import resolve
from petard.scene.resolution.reach import Reach, Target
from petard.scene.resolution.roofs import Roofs
from petard.scene.resolution.shelter import is_placed
from petard.scene.resolution.targets import by_name, named, zone_of
from petard.scene.resolution.vehicles import carriers
from petard.scene.scene import TARGETS, Scene
from petard.scene.storeys import check_storey

IMPROVISED = "attack"
_KEYS = attacks.Attack.__struct_fields__
_HARMING_KEYS = {"damage", "demolition", "stress"}


class Attack(attacks.Attack, Action, frozen=True, tag_field="action", tag="attack"):
    """Land an attack, and work out everything that follows.

    Name structures, creatures, groups or a whole zone. Each creature rolls the attack's save, if it
    has one, unless its name ends in :full, :half, :none or :double. End a name in :crit if that
    defender rolled a Miff. With --at the map finds the targets, and names serve only to carry those
    endings. Options change the attack this once. To improvise an attack, give options with a new
    name, or with no name.

    Example: boulder curtain-wall ilse:half --in hall
    """

    arguments = ("attack", "targets")
    attack: Annotated[Name, about("One of the scene's attacks", names="attack")] = IMPROVISED
    targets: Annotated[Many[Name], about("What it hits", names="target")] = default(())
    inside: Annotated[Name | None, about("The zone it goes off in", names="zone", flag="in")] = None
    at: Annotated[things.Position | None, about("Aim on the map, in feet", metavar="X,Y")] = None
    origin: Annotated[
        things.Position | None, about("Where it comes from", flag="from", metavar="X,Y")
    ] = None
    by: Annotated[
        Name | None, about("The attacker, whose own attacks can then be named", names="creature")
    ] = None
    storey: Annotated[
        things.Storey | None,
        about("The storey aimed at; by default the target's, the attacker's or the ground"),
    ] = None
    crit: Annotated[bool, about("A Crit, or a critical hit in D&D")] = False
    distance: Annotated[
        collapse.Distance | None, about("For a blast far from walls: half its points, or none")
    ] = None

    def resolve_targets(self, scene: Scene) -> Land:
        """Return the step that lands the attack, with this action's options and its targets."""
        changes = {key: value for key in _KEYS if (value := getattr(self, key)) is not None}
        if self.origin and self.by:
            raise Refused("give ", Key("origin"), " or ", Key("by"), ", not both.")
        known = scene.attacks_of(self.by)
        name, words = self._name_and_targets(
            scene, known, improvised=bool(changes.keys() & _HARMING_KEYS)
        )
        attack = validated_attack(replace(known.get(name, attacks.Attack()), **changes))
        by = self.by and scene.name(self.by, "creature")
        check_storey(scene, self.storey or 0)
        roofs = Roofs(scene)
        if self.at or self.origin or (by and self._uses_the_map(roofs, attack, by, words)):
            reach, outline, holes = self._aimed(roofs, attack, by, words)
        else:
            reach, outline, holes = Aimed(by_name(scene, attack, words, self.inside, by, roofs), ())
        land = Land(name, attack, reach, self.distance, outline, roofs.built, holes=holes)
        return _with_critical(land, self.crit, scene.rules.objects.critical_hits)

    def run(self, play: Play) -> None:
        land = self.resolve_targets(play.scene)
        if not (land.reach.targets or land.reach.zones):
            raise Refused("that aim catches nothing. Positions are feet from the top left corner.")
        given = [key for key in fields(Attack) if getattr(self, key) not in (None, False)]
        notes = list(idle_options(land.ready(play.scene), land, given))
        if not (self.at or self.origin or self.by):
            notes += shields_passed_by(play.scene, land)
        notes += if_harmless(land.ready(play.scene), land)
        resolve(play, land)
        play.tell(*notes)

    def _uses_the_map(
        self, roofs: Roofs, attack: attacks.Attack, by: str, words: tuple[str, ...]
    ) -> bool:
        """Return whether to aim on the map, which needs both attacker and target placed on it."""
        if not words:
            return not self.inside
        scene = roofs.scene
        kind, target = named(scene, words[0])[0][0]
        if kind != "zone" and not attack.area and _from_above_or_below(roofs, attack, by, target):
            return False
        together = {by, *carriers(scene, by)} & {target, *carriers(scene, target)}
        return is_placed(scene, by) and is_placed(scene, target) and not (together and by != target)

    def _aimed(
        self, roofs: Roofs, attack: attacks.Attack, by: str | None, words: tuple[str, ...]
    ) -> Aimed:
        scene = roofs.scene
        if self.inside and not attack.area:
            raise Refused("only an area goes off in a zone. Leave out ", Key("inside"), ".")
        source, at = position(scene, by) if by else self.origin, self.at
        if words and not at:
            at = aim_point(scene, named(scene, words[0])[0][0][1], source)
        if not at and attack.area and attack.area.shape == "emanation":
            at = source
        if not at:
            raise Refused("say where to aim: give ", Key("at", "X,Y"), ", or name a target.")
        inside = self.inside and scene.name(self.inside, "zone")
        storey = self.storey
        if storey is None and inside:
            storey = scene.zones[inside].storey
        elif storey is None:
            name = by if self.at or not words else named(scene, words[0])[0][0][1]
            storey = (scene.creatures.get(name) or scene.structures[name]).storey if name else 0
        return aim(scene, attack, at, by or self.origin, words, inside, storey, roofs)

    def _name_and_targets(
        self, scene: Scene, attacks_known: Collection[str], improvised: bool
    ) -> tuple[str, tuple[str, ...]]:
        if name := match(self.attack, attacks_known):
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
            self._check_no_one_owns_it(scene)
            if self.by and scene.creatures[scene.name(self.by, "creature")].attacks:
                raise unknown(self.attack, attacks_known, "attack")
            return scene.name(self.attack, "attack"), self.targets
        if self.attack == IMPROVISED:
            return IMPROVISED, self.targets
        targets = [name for kind in TARGETS for name in scene.things(kind)]
        targets += [each.group for each in scene.creatures.values() if each.group]
        if match(self.attack, targets) or match(self.attack.partition(":")[0], targets):
            return IMPROVISED, (self.attack, *self.targets)
        # A misspelled name must not be taken for the name of a new attack.
        known = [*attacks_known, *targets]
        if nearest(self.attack.partition(":")[0], known, cutoff=0.8):
            raise unknown(self.attack, known, "attack or target")
        if not (self.targets or self.at or self.inside or self.by):
            raise Refused(
                f"nothing here is called {quoted(self.attack)}. If that is a new attack, name a "
                "target after it."
            )
        return self.attack, self.targets

    def _check_no_one_owns_it(self, scene: Scene) -> None:
        for name, creature in scene.creatures.items():
            if own := match(self.attack, creature.attacks or ()):
                raise Refused(f"{own} is a creature's own attack. Give ", Key("by", name), ".")


def _from_above_or_below(roofs: Roofs, attack: attacks.Attack, by: str, target: str) -> bool:
    """Return whether a shot comes through floors, and so has no line across the map."""
    start, end = roofs.scene.creatures[by].zone, zone_of(roofs.scene, target)
    if not (start and end) or start == end:
        return False
    indoors = roofs.scene.zones[end].kind == "indoor"
    return bool((attack.overhead and indoors) or roofs.floored_between(start, end))


def _with_critical(land: Land, crit: bool, doubles: bool) -> Land:
    """Return the step with the attack's critical hit applied.

    If a critical hit `doubles` the dice, it does so for all targets or none, since they share a
    roll.
    """
    targets = land.reach.targets
    marks = [each.critical for each in targets if not each.spilled]
    if doubles and (crit or (marks and all(marks))):
        attack, reach = land.attack.with_dice_doubled(), _marked_critical(land.reach, False)
        return replace(land, attack=attack, reach=reach, doubled=attack != land.attack)
    return replace(land, reach=_marked_critical(land.reach, True)) if crit else land


def _marked_critical(reach: Reach, critical: bool) -> Reach:
    def marked(targets: tuple[Target, ...]) -> tuple[Target, ...]:
        return tuple(replace(t, critical=critical, onward=marked(t.onward)) for t in targets)

    return replace(reach, targets=marked(reach.targets))
