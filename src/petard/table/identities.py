"""Who each member of the party is, whatever they have been called."""

import threading
from collections import Counter
from collections.abc import Iterable

from petard.scene.scene import Scene
from petard.table.news import SavedNews
from petard.table.table import Table


class Identities:
    """Follows a table, and reads its log again only when a name may have changed hands."""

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


def identities(names: Iterable[str], changes: Iterable[SavedNews]) -> dict[str, str]:
    """Return the names by identity: the first name, and how many had borne it before.

    `changes` come newest first.

    >>> left, renamed = SavedNews(0, removed={"odo": None}), SavedNews(1, renamed={"odo": "otto"})
    >>> identities(["ilse", "otto", "odo"], [renamed, left])
    {'0 ilse': 'ilse', '1 odo': 'otto', '2 odo': 'odo'}
    """
    first, forerunners = {name: name for name in names}, Counter[str]()
    for change in changes:
        was = {new: old for old, new in change.renamed.items()}
        for name, then in first.items():
            if then in change.removed or then in change.renamed:
                forerunners[name] += 1
            elif then in was and not forerunners[name]:
                first[name] = was[then]
    return {f"{forerunners[name]} {then}": name for name, then in first.items()}
