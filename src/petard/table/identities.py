"""A lasting identity for each member of the party, which survives renaming."""

import threading
from collections import Counter
from collections.abc import Iterable, Mapping

from petard.scene.scene import Scene
from petard.table.news import SavedNews
from petard.table.table import Table


class Identities:
    """The identities of a table's party. It reads the log again only if they may have changed."""

    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, threading.Lock()
        self._revision, self._names = 0, dict[str, str]()

    def snapshot(self) -> tuple[int, Scene, dict[str, str]]:
        """Return the revision, its scene, and the name that each identity in the party has."""
        with self._lock:
            revision, scene = self._table.snapshot()
            party = [name for name, each in scene.creatures.items() if each.hero]
            if revision - self._revision not in (0, 1) or party != list(self._names.values()):
                self._names = identities(party, self._table.name_changes(revision))
            self._revision = revision
            return revision, scene, self._names


def identities(names: Iterable[str], changes: Mapping[int, SavedNews]) -> dict[str, str]:
    """Return the party's names by identity. `changes` are by entry number, newest first.

    An identity is a character's first name, how many had that name before, and the entry in which
    they first joined the party. That entry tells them from a namesake whose arrival was undone.

    >>> left, came = SavedNews(0, removed={"odo": None}), SavedNews(0, joined=["odo"])
    >>> identities(["ilse", "otto"], {4: SavedNews(0, renamed={"odo": "otto"}), 3: came, 2: left})
    {'ilse 0 0': 'ilse', 'odo 1 3': 'otto'}
    """
    first_names, earlier_holders = {name: name for name in names}, Counter[str]()
    joined = dict.fromkeys(first_names, 0)
    for number, change in changes.items():
        was = {new: old for old, new in change.renamed.items()}
        for name, old_name in first_names.items():
            if old_name in change.removed or old_name in change.renamed:
                earlier_holders[name] += 1
            elif old_name in was and not earlier_holders[name]:
                first_names[name] = was[old_name]
            elif old_name in change.joined and not earlier_holders[name]:
                joined[name] = number
    return {
        f"{old_name} {earlier_holders[name]} {joined[name]}": name
        for name, old_name in first_names.items()
    }
