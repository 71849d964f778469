"""Which of a table's attacks are the party's, as its log shows."""

from collections.abc import Iterable

from petard.parsing.words import fold
from petard.scene.scene import Scene
from petard.table.history import Entry


def party_attacks(scene: Scene, log: Iterable[Entry]) -> list[str]:
    """Return the attacks that one of the party has made, or that came to the table with them.

    On a table that has nothing but the party, that is all of them.
    """
    heroes = {fold(name) for name, each in scene.creatures.items() if each.hero}
    if heroes and len(heroes) == len(scene.creatures) and not (scene.structures or scene.map):
        return list(scene.attacks)
    # The log is read backward, so each earlier name is mapped to the one that it has now.
    attacks, theirs = {fold(name): name for name in scene.attacks}, set()
    for entry in (each for each in reversed(list(log)) if each.status == "done"):
        action, added = entry.action or {}, dict[str, list[str]]()
        for event in entry.events:
            if event["event"] == "added":
                added[event["name"]] = [fold(name) for name in event["names"]]
            elif event["event"] == "renamed":
                old, new = fold(event["name"]), fold(event["to"])
                heroes |= {old} if new in heroes else set()
                attacks |= {old: attacks[new]} if new in attacks else {}
        only_party = added.keys() == {"attack", "creature"} and heroes >= set(added["creature"])
        if only_party or action.get("action") == "bring":
            theirs |= {attacks.get(name) for name in added.get("attack", ())}
        elif action.get("action") == "attack" and fold(action.get("by", "")) in heroes:
            theirs.add(attacks.get(fold(action.get("attack", ""))))
    return [name for name in scene.attacks if name in theirs]
