"""What `behind` means for one attack: which things are shielded, and which it can go on to."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.scene.resolution.reach import Shield, Target
from petard.scene.resolution.vehicles import carriers
from petard.scene.scene import Scene
from petard.scene.things import Creature, Structure

DEEPEST_SHIELDS = 100


class Shelter(Struct, frozen=True):
    """Decides which of the structures that things are `behind` stand in one attack's way."""

    scene: Scene
    attacker: str | None = None
    zones: tuple[str, ...] = ()
    """The zones that the attack is made in and goes off in."""
    map_decides: bool = False
    """Whether a drawn structure shields a thing on the map only if it lies in the way."""

    def shields(self, name: str) -> tuple[Shield, ...]:
        """Return what shields a thing, outermost first."""
        row = self._outside(name)
        if self.map_decides and is_placed(self.scene, name):
            hulls = carriers(self.scene, name)
            row = [shield for shield in row if shield not in self.scene.lines or shield in hulls]
        structures, hulls = self.scene.structures, carriers(self.scene, name)
        return tuple(
            Shield(each, False, True)
            if structures[each].kind == "object" and each not in hulls
            else Shield(each)
            for each in row
        )

    def spilled(self, targets: Mapping[str, Target]) -> Iterator[Target]:
        """Yield everything else that is behind a structure that an area hits."""
        ways: dict[str, tuple[Shield, ...]] = {}
        for target in targets.values():
            own = (Shield(target.name),) if target.name in self.scene.structures else ()
            way = target.shields + own
            ways |= (
                {each.name: way[: n + 1] for n, each in enumerate(way) if each.caught}
                if way
                else {}
            )
        for name, _ in self._sheltered() if ways else ():
            row = () if name in targets else self.shields(name)
            if hit := [place for place, shield in enumerate(row) if shield.name in ways]:
                yield Target(name, ways[row[hit[-1]].name][:-1] + row[hit[-1] :], spilled=True)

    def onward(self, structure: str) -> tuple[Target, ...]:
        """Return the things directly behind a structure. A shot may go on to one of them."""
        directly: dict[str | None, list[str]] = {}
        for name, thing in self._sheltered():
            # A shot at a vehicle reaches only its body.
            if not carriers(self.scene, name):
                directly.setdefault(thing.behind, []).append(name)

        def behind(front: str) -> Iterator[Target]:
            for name in directly.get(front, ()):
                own = self.scene.structures.get(name)
                if front not in [shield.name for shield in self.shields(name)]:
                    continue
                if own and (own.open or not own.standing):
                    yield from behind(name)
                else:
                    yield Target(name, spilled=True, onward=tuple(behind(name)))

        return tuple(behind(structure))

    def _outside(self, name: str) -> list[str]:
        """Return the structures that a thing is behind and that the attack starts outside of."""
        scene, row = self.scene, shields_of(self.scene, name)
        if not (row and (self.attacker or self.zones)):
            return row
        shared = shields_of(scene, self.attacker) if self.attacker else []
        own = (
            scene.structures[name].zones
            if name in scene.structures
            else [scene.creatures[name].zone]
        )
        inside = set(self.zones).intersection(own)
        hulls = carriers(scene, name)
        for place, shield in reversed(list(enumerate(row))):
            # To be in a room is to be inside its walls, but not inside a vehicle that stands there.
            walled_in = shield not in hulls and inside.intersection(scene.structures[shield].zones)
            if shield in shared or walled_in:
                return row[place + 1 :]
        return row

    def _sheltered(self) -> Iterator[tuple[str, Structure | Creature]]:
        scene = self.scene
        # A big map has many sections, and the map has already found those that are hit.
        all_placed = self.map_decides and len(scene.structures) == len(scene.lines)
        structures: Iterable[tuple[str, Structure]] = () if all_placed else scene.structures.items()
        return chain(
            ((name, each) for name, each in structures if each.behind),
            (
                (n, c)
                for n, c in scene.creatures.items()
                if (c.behind or c.aboard in scene.structures) and c.state not in ("dead", "away")
            ),
        )


def is_placed(scene: Scene, name: str) -> bool:
    """Return whether a structure or a creature has a place on the map."""
    return name in scene.lines or (name in scene.creatures and scene.creatures[name].at is not None)


def shields_of(scene: Scene, name: str) -> list[str]:
    """Return the structures that a thing is `behind` or rides in, outermost first."""
    row = [name]
    outermost = [name, *carriers(scene, name)][-1]
    if outermost != name and outermost in scene.structures:
        row.append(outermost)
    behind = (scene.structures.get(outermost) or scene.creatures[outermost]).behind
    while behind is not None:
        if behind in row:
            circle = " behind ".join([*row[row.index(behind) :], behind])
            raise Refused(f"things are behind each other in a circle: {circle}. Remove one link.")
        if len(row) > DEEPEST_SHIELDS:
            raise Refused(f"nothing can be behind more than {DEEPEST_SHIELDS} structures.")
        row.append(behind)
        behind = scene.structures[behind].behind
    return row[:0:-1]
