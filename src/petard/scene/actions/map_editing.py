"""Actions that edit the map: doors, materials, new walls and zones."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import combinations
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from petard.geometry import lines
from petard.geometry.area import Line
from petard.geometry.lines import WELD, Stroke, box
from petard.parsing.loose import Many, default
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about
from petard.parsing.words import match, with_article
from petard.scene.actions.base import Action, Several, Structures
from petard.scene.actions.editing import overrule, replace_name
from petard.scene.document.building import Names
from petard.scene.document.game_defaults import preset_object
from petard.scene.document.layout import line_of
from petard.scene.document.validation import check_shields
from petard.scene.events import Drawn, Guessed, Opened, Remade
from petard.scene.kinds import AnyStrength
from petard.scene.map import Map
from petard.scene.mapping.borders import zones_on_each_side
from petard.scene.mapping.naming import Namer
from petard.scene.mapping.objects import USUAL_SIZE, measured
from petard.scene.mapping.zone_kinds import guess_again
from petard.scene.mapping.zone_merging import joined_notes
from petard.scene.mapping.zoning import rezone
from petard.scene.materials import made_of, unharmed, usual_material
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import check_storey, index_of, map_of, plan_only, with_map
from petard.scene.things import Position, Storey, Structure, StructureKind, Width

Doors = Annotated[Several, about("Doors or windows", names="structure")]
_MATERIAL = 'A material, a Durability, a rating such as "10 MSR", or bedrock'


class Open(Action, frozen=True):
    """Open doors or windows, so that they shield nothing. An opened door is no longer secret.

    Example: bulkhead
    """

    arguments = ("doors",)
    doors: Doors

    def run(self, play: Play) -> None:
        _set_open(play, self.doors, open=True)


class Close(Open, frozen=True):
    """Close doors or windows.

    Example: bulkhead
    """

    def run(self, play: Play) -> None:
        _set_open(play, self.doors, open=False)


class Material(Action, frozen=True):
    """Say what sections are made of: some by name, a whole room's, or all those in a box.

    For a room or a box, it changes the walls and supports, but not the doors and windows.

    Example: "hard stone" hall castle
    """

    arguments = ("material", "names")
    material: Annotated[Name, about(_MATERIAL, names="material")]
    names: Annotated[Many[Name], about("Structures or zones", names="target")] = default(())
    corner: Annotated[Position | None, about("One corner of a box", flag="from", metavar="X,Y")] = (
        None
    )
    to: Annotated[Position | None, about("Its opposite corner", metavar="X,Y")] = None
    only: Annotated[StructureKind | None, about("Change this kind instead")] = None
    storey: Annotated[Storey, about("The storey that the box is on")] = 0

    def run(self, play: Play) -> None:
        scene = play.scene
        found = [each for word in self.names for each in scene.find(word, "structure", "zone")]
        rooms = {name for kind, name in found if kind == "zone"}
        around = [n for n, each in scene.structures.items() if not rooms.isdisjoint(each.zones)]
        chosen = [name for kind, name in found if kind == "structure"]
        chosen += [
            name
            for name in (*around, *self._in_the_box(scene))
            if self._applies_to(scene.structures[name])
        ]
        if not chosen:
            raise Refused(
                "that selects nothing. Name sections or zones, or give ",
                Key("corner"),
                " and ",
                Key("to"),
                ".",
            )
        remade = cache(partial(made_of, self.material, scene))
        for name in chosen:
            each = scene.structures[name]
            strength = remade(each.built_as, each.strength)
            play.change("structures", name, strength=strength)
        play.tell(Remade(self.material, tuple(dict.fromkeys(chosen))))

    def _in_the_box(self, scene: Scene) -> list[str]:
        if not (self.corner or self.to):
            return []
        if not (self.corner and self.to):
            raise Refused(
                "a box needs two corners: give both ", Key("corner"), " and ", Key("to"), "."
            )
        check_storey(scene, self.storey)
        return index_of(scene, self.storey).within(self.corner, self.to)

    def _applies_to(self, structure: Structure) -> bool:
        kinds = (self.only,) if self.only else ("wall", "support")
        return structure.standing and structure.built_as in kinds


class Draw(Action, frozen=True):
    """Draw a wall, door, window, support or object through some points, and update the zones.

    A door or window drawn along a wall is cut into it. A support or an object, such as a
    barrel, needs only its center. A divider splits a zone with no wall, as at an archway.
    A structure that is not on the map yet is put there by drawing it under its name.

    Example: wall 5,5 25,5 25,15 --material oak
    """

    arguments = ("kind", "points")
    kind: Annotated[Literal[StructureKind, "divider"], about("What to draw")]
    points: Annotated[
        Many[Position], Meta(min_length=1, max_length=10_000), about("Points as X,Y in feet")
    ]
    material: Annotated[
        Name | None, about(f"{_MATERIAL}; by default the map's", names="material")
    ] = None
    name: Annotated[
        Name | None, about("Its name, or that of a structure that is not on the map yet")
    ] = None
    secret: Annotated[bool, about("A door that the players see as wall")] = False
    size: Annotated[Width | None, about("The width in feet of an object drawn at a point")] = None
    storey: Annotated[Storey, about("0 is the ground, -1 a cellar; a new one is added")] = 0
    like: Annotated[Name | None, about("One of the game's ready objects", names="object")] = None

    def run(self, play: Play) -> None:
        from petard.geometry.insertion import insert_stroke

        before = play.scene
        map, plan = map_of(before, self.storey), plan_only(before, self.storey)
        check_storey(before, self.storey, or_next=True)
        for point in self.points:
            map.check_holds(point)
        if self.secret and self.kind != "door":
            raise Refused("only a door can be secret.")
        if self.kind in ("door", "window") and len(self.points) != 2:
            raise Refused(f"give a {self.kind} two points: its ends.")
        unplaced = self.name and match(self.name, before.structures.keys() - before.lines.keys())
        stem, like = (
            (unplaced, self._unplaced_structure(before, unplaced))
            if unplaced
            else self._preset_object(before)
        )
        line = self._line(like.size if like else None)
        if self.kind == "divider":
            play.scene = with_map(before, self.storey, replace(map, dividers=(*map.dividers, line)))
            play.tell(Drawn(self.kind, ()))
            rezone(play, before)
            return

        def is_wall(name: str) -> bool:
            return before.structures[name].kind == "wall"

        new, cut = insert_stroke(
            Stroke(line, self.kind), plan.lines, plan.outlines, is_wall, map.size, map.grid
        )
        if not new:
            raise Refused("a structure stands all along that line already. Change or remove it.")
        new_name = Namer(before, storey=self.storey)
        unchanged = like and not self.material and like.strength
        strength = unchanged or self._strength(before, map, list(cut))
        parts = {old: _shorten(play, old, left, new_name) for old, left in cut.items()}
        names = (
            [unplaced or self.name]
            if self.name and len(new) == 1
            else [new_name(stem) if stem else new_name.section(each.kind) for each in new]
        )
        if unplaced:
            replace_name(play, "structure", unplaced, names[0])
        elif self.name in names:
            Names(play.scene).claim("structure", self.name)
        for name, stroke in zip(names, new, strict=True):
            structure = Structure(strength, stroke.kind, secret=self.secret, storey=self.storey)
            if like:
                structure = replace(like, strength=strength, kind=stroke.kind, storey=self.storey)
            play.edit("structures")[name] = measured(structure, stroke.line)
            play.edit("lines")[name] = stroke.line
        play.tell(Drawn(new[0].kind, tuple(names)))
        cut_from = {part: old for old, left in parts.items() for part in left}
        if cut:
            wall = min(cut, key=lambda old: len(cut[old]))
            _replace_wall(play, names, wall, [old for old in cut if not cut[old]])
            cut_from |= dict.fromkeys(names, wall)
        rezone(play, before, cut_from=cut_from)

    def _unplaced_structure(self, scene: Scene, name: str) -> Structure:
        """Return a structure that is not on the map yet, or refuse if this cannot draw it."""
        structure = scene.structures[name]
        if structure.roof:
            raise Refused(f"{name} is a roof, which has no line. Choose another name.")
        if structure.kind != self.kind:
            kind = with_article(structure.kind)
            raise Refused(f"{name} is {kind}. Draw that, or choose another name.")
        return replace(structure, secret=structure.secret or self.secret)

    def _preset_object(self, scene: Scene) -> tuple[str | None, Structure | None]:
        """Return the stem of the new name, and the game's object that `like` names, if any."""
        if not self.like:
            return self.name, None
        if self.kind != "object":
            raise Refused(Key("like"), " is only for an object.")
        name, structure = preset_object(scene, self.like)
        return self.name or name, structure

    def _line(self, usual_size: float | None) -> Line:
        if self.kind == "object" and len(self.points) == 1:
            return box(self.points[0], self.size or usual_size or USUAL_SIZE)
        if self.size:
            raise Refused(Key("size"), " is only for an object that is drawn at one point.")
        return line_of(self.points, self.kind == "support")

    def _strength(self, scene: Scene, map: Map, cut: list[str]) -> AnyStrength:
        """Return the given material's strength, or else the map's, or else the commonest one."""
        kind = "wall" if self.secret or self.kind == "divider" else self.kind
        if self.secret and cut and not self.material:
            return unharmed(scene.structures[cut[0]].strength)
        if word := self.material or map.material_of(kind):
            return made_of(word, scene, kind)
        if kind != "object" and (usual := _commonest(scene, kind)):
            return usual
        # The first pillar copies the walls. So does the first door, if the walls soak damage.
        walls = _commonest(scene, "wall")
        soaks = walls and walls.soaks and not scene.preset.materials
        if walls and (soaks or (kind == "support" and (walls.soaks or walls.takes_check))):
            return walls
        return made_of(usual_material(scene, kind), scene, kind)


class Join(Action, frozen=True):
    """Merge zones that only a divider separates, such as two rooms with an archway between them.

    Example: hall gatehouse
    """

    arguments = ("zones",)
    zones: Annotated[Many[Name], Meta(min_length=2), about("Zones", names="zone")]

    def run(self, play: Play) -> None:
        from petard.geometry.outlines import without
        from petard.geometry.zones import sides

        before = play.scene
        zones = before.names(self.zones, "zone")
        storey = before.zones[zones[0]].storey
        map, outlines = map_of(before, storey), plan_only(before, storey).outlines
        beside = sides([Stroke(line) for line in map.dividers], outlines, map.grid)
        slack, kept = WELD * map.grid, list[Line]()

        def along(line: Line, zone: str) -> list[Line]:
            rest = without(line, before.outlines[zone], slack)
            return without(line, rest, slack) if rest else [line]

        for line, parted in zip(map.dividers, beside, strict=True):
            joined = [zone for zone in parted if zone in zones]
            if len(joined) < 2:
                kept.append(line)
            elif len(joined) < len(parted):  # The part that separates other zones must stay.
                shared = [
                    stretch
                    for one, other in combinations(joined, 2)
                    for piece in along(line, one)
                    for stretch in along(piece, other)
                ]
                kept += without(line, shared, slack) if shared else [line]
        if tuple(kept) == map.dividers:
            raise Refused("no divider parts those zones. If a wall does, remove the wall.")
        play.scene = with_map(before, storey, replace(map, dividers=tuple(kept)))
        rezone(play, before)


class Setting(Action, frozen=True):
    """Say what kind of place the whole map is, and have the zones' kinds guessed again.

    "open country" has no roofs, "buildings" stand in the open, and "underground" has no sky.
    A kind that you set yourself stays.

    Example: buildings
    """

    arguments = ("setting",)
    setting: Annotated[lines.Setting, about("What kind of place it is")]
    storey: Annotated[Storey, about("The storey to guess again")] = 0

    def run(self, play: Play) -> None:
        if not play.scene.outlines:
            raise Refused("this scene has no zones on a map. Set each zone's kind instead.")
        before = play.scene
        check_storey(before, self.storey)
        names = guess_again(play, self.setting, self.storey)
        changed = [
            name
            for name, zone in play.scene.zones.items()
            if name not in before.zones or zone.kind != before.zones[name].kind
        ]
        for old, new in names.items():
            replace_name(play, "zone", old, new)
        play.events.clear()
        play.tell(Guessed(self.setting, tuple(names.get(name, name) for name in changed)))


class Rezone(Action, frozen=True):
    """Reset the zones that some structures border to what the map shows.

    Example: curtain-wall
    """

    arguments = ("structures",)
    structures: Structures

    def run(self, play: Play) -> None:
        scene = play.scene
        names = scene.names(self.structures, "structure")
        for name in names:
            if name not in scene.lines or not scene.outlines:
                raise Refused(f"the map cannot say which zones {name} borders. Set them yourself.")
        for name, zones in zones_on_each_side(scene, names).items():
            overrule(play, "structure", name, {"zones": list(zones)})


def _set_open(play: Play, words: Sequence[str], open: bool) -> None:
    for name in play.scene.names(words, "structure"):
        structure = play.scene.structures[name]
        if structure.kind not in ("door", "window"):
            kind = with_article(structure.kind)
            raise Refused(f"{name} is {kind}, and only doors and windows open and close.")
        if not structure.standing:
            raise Refused(f"nothing is left of {name} to open or close.")
        play.change("structures", name, open=open, secret=structure.secret and not open)
        play.tell(Opened(name, open))


def _commonest(scene: Scene, kind: StructureKind) -> AnyStrength | None:
    """Return what most structures of a kind are made of, or None if there are none."""
    alike = (each for each in scene.structures.values() if each.kind == kind and not each.secret)
    usual: Counter[AnyStrength] = Counter()
    for strength, count in Counter(each.strength for each in alike).items():
        usual[unharmed(strength)] += count
    return usual.most_common(1)[0][0] if usual else None


def _shorten(play: Play, name: str, left: list[Line], new_name: Namer) -> list[str]:
    """Replace a wall with its parts beside a new opening, and return their names."""
    parts = [new_name.section("wall") if number else name for number in range(len(left))]
    for part, line in zip(parts, left, strict=True):
        play.edit("structures")[part] = play.scene.structures[name]
        play.edit("lines")[part] = line
    return parts


def _replace_wall(play: Play, openings: list[str], wall: str, replaced: list[str]) -> None:
    """Give new openings their wall's zones and shield, and remove the `replaced` walls."""
    like = play.scene.structures[wall]
    notes = joined_notes(play.scene.structures[old].notes for old in replaced)
    behind = None if like.behind in replaced else like.behind
    for name in openings:
        play.change("structures", name, zones=like.zones, behind=behind, notes=notes)
    for old in replaced:
        # Removing the wall then leaves whatever it shielded behind the opening.
        play.change("structures", old, behind=openings[0])
        replace_name(play, "structure", old, None)
    if replaced:
        check_shields(play.scene)
