"""Which of a table's attacks are the party's, as its log shows."""

from collections.abc import Iterable

from petard.parsing.words import fold, match
from petard.scene.document.presets import source_of
from petard.scene.scene import Scene
from petard.table.history import Entry


def attacks_to_bring(
    scene: Scene, log: Iterable[Entry], to: Scene, its_log: Iterable[Entry]
) -> list[str]:
    """Return the party's attacks, except any whose name the scene `to` uses for another attack."""
    older = party_attacks(to, its_log)

    def is_brought(name: str) -> bool:
        other = match(name, to.attacks)
        if other is None:
            return True
        changed = scene.attacks[name] != to.attacks[other] and not source_of(scene, name)
        return changed and (other in older or bool(source_of(to, other)))

    return list(filter(is_brought, party_attacks(scene, log)))


def party_attacks(scene: Scene, log: Iterable[Entry]) -> list[str]:
    """Return the attacks that one of the party has made, or that came to the table with them.

    On a table that holds only the party, those are all of its attacks except the preset's.
    """
    heroes = {fold(name) for name, each in scene.creatures.items() if each.hero}
    own = [name for name in scene.attacks if not source_of(scene, name)]
    # Whatever no entry added was there from the start.
    from_the_start = {"attack": set(map(fold, own)), "creature": set(map(fold, scene.creatures))}
    no_map_or_walls = heroes and not (scene.structures or scene.map)
    if no_map_or_walls and heroes == from_the_start["creature"]:
        return own
    # The log is read backward, so that each earlier name can be mapped to the present name.
    attacks, of_the_party = {fold(name): name for name in scene.attacks}, set()
    for entry in (each for each in reversed(list(log)) if each.status == "done"):
        action, added = entry.action or {}, dict[str, list[str]]()
        for event in entry.events:
            if event["event"] == "added":
                added[event["name"]] = [fold(name) for name in event["names"]]
            elif event["event"] == "renamed":
                old, new = fold(event["name"]), fold(event["to"])
                heroes |= {old} if new in heroes else set()
                attacks |= {old: attacks[new]} if new in attacks else {}
        from_the_start = {
            kind: names.difference(added.get(kind, ())) for kind, names in from_the_start.items()
        }
        only_party = added.keys() == {"attack", "creature"} and heroes >= set(added["creature"])
        if only_party or action.get("action") == "bring":
            of_the_party |= {attacks.get(name) for name in added.get("attack", ())}
        elif action.get("action") == "attack" and fold(action.get("by", "")) in heroes:
            of_the_party.add(attacks.get(fold(action.get("attack", ""))))
    if no_map_or_walls and from_the_start["creature"] and from_the_start["creature"] <= heroes:
        of_the_party |= {attacks[name] for name in from_the_start["attack"]}
    return [name for name in scene.attacks if name in of_the_party]
