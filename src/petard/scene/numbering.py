"""The numbers that players know creatures by, given in the order in which they come into sight.

The GM's own numbers would tell them how many they have yet to see.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import compress, count
from operator import is_not

from petard.parsing.words import fold
from petard.scene.scene import Scene
from petard.scene.things import Creature
from petard.scene.visibility import called, name_parts, sees_creature, sees_zone


def new_numbers(before: Scene, after: Scene, old_names: Mapping[str, str]) -> dict[str, int | None]:
    """Return the new `number` of each creature whose number must change between two scenes.

    `old_names` maps each creature that has just been renamed to its name `before`.
    """
    if _same_in_sight(before, after):
        return {}
    families: dict[str, list[str]] = defaultdict(list)
    for name, creature in after.creatures.items():
        families[_family(name, creature)].append(name)
    return {
        name: number
        for family in families.values()
        for name, number in _numbered(before, after, family, old_names)
        if number != after.creatures[name].number
    }


def _same_in_sight(before: Scene, after: Scene) -> bool:
    """Return whether the same creatures are in sight under the same names, as is usual."""

    def lit(scene: Scene) -> list[str | None]:
        return [zone for zone in (*scene.zones, None) if sees_zone(scene, zone)]

    def shown(scene: Scene, name: str) -> object:
        creature = scene.creatures[name]
        return sees_creature(scene, name), creature.hidden, creature.alias, creature.number

    was, now = before.creatures, after.creatures
    if list(was) != list(now) or (before.zones is not after.zones and lit(before) != lit(after)):
        return False
    changed = [*compress(now, map(is_not, was.values(), now.values()))]
    changed += [name for name, each in now.items() if each.aboard]
    return all(shown(before, name) == shown(after, name) for name in changed)


def _family(name: str, creature: Creature) -> str:
    """Return a creature's public name without its number, which its like share."""
    return fold(creature.alias or name).rstrip("0123456789-#()")


def _numbered(
    before: Scene, after: Scene, family: list[str], old_names: Mapping[str, str]
) -> Iterator[tuple[str, int | None]]:
    """Yield each creature of a family with its number. A number never changes while in sight."""
    seen = {name for name in family if sees_creature(after, name)}
    # These pair a creature with the number that it has or wants. `staying` has first choice.
    staying: list[tuple[str, int | None]] = []
    others: list[tuple[str, int | None]] = []
    waiting = []
    for name in family:
        now, old = after.creatures[name], old_names.get(name, name)
        was = before.creatures.get(old)
        number, kept = now.number, was is not None and was.number == now.number
        was_seen = was is not None and sees_creature(before, old)
        if was and kept and called(old, was.alias, 0) != called(name, now.alias, 0):
            number, kept = None, False
        if name not in seen:
            # A creature that walks out of sight keeps its number while others are still in view.
            walked = was and not now.hidden and (was.zone != now.zone or not was_seen)
            if number is None or (kept and not (seen and walked)):
                yield name, None
            else:
                others.append((name, number))
        elif kept and was_seen:
            staying.append((name, number or _own_number(name, now)))
        elif number or _keeps_own_name(name, now, whole=len(seen) == len(family)):
            others.append((name, number or _own_number(name, now)))
        else:
            waiting.append(name)

    taken: set[str] = set()

    def takes(name: str, number: int | None) -> bool:
        public = fold(called(name, after.creatures[name].alias, number))
        free = public not in taken
        taken.add(public)
        return free

    for name, number in staying + others:
        if takes(name, number):
            yield name, number
        elif name in seen:
            waiting.append(name)
        else:
            yield name, None
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for name in sorted(waiting, key=lambda name: _own_number(name, after.creatures[name]) or 0):
        untried = numbers[called(name, after.creatures[name].alias, 0)]
        yield name, next(number for number in untried if takes(name, number))


def _own_number(name: str, creature: Creature) -> int | None:
    parts = None if creature.alias else name_parts(name)
    return parts[1] if parts and called(name, None, parts[1]) == name else None


def _keeps_own_name(name: str, creature: Creature, whole: bool) -> bool:
    """Return whether the GM's name gives nothing away. `whole` says if all its like are seen."""
    if creature.alias:
        return False
    parts = name_parts(name)
    counted = parts and parts[0] == f"{creature.group}-"
    return creature.hero or not parts or (whole and not counted)
