"""The working copy of a scene while one action runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from msgspec.structs import replace

from petard.dice import Dice
from petard.dice.chance import Roller
from petard.scene.events import Event, Renamed
from petard.scene.freezing import frozen
from petard.scene.numbering import new_numbers
from petard.scene.relations import Relations
from petard.scene.rules import Rules
from petard.scene.scene import Scene


class Play:
    """Collects an action's changes and events. The scene it started from is never touched."""

    watched = True
    """False in a simulated trial, which needs no working and no record of who sees what."""
    shortcuts: ClassVar[Mapping[type, Callable[[Any, Any], Sequence[Any]]]] = {}
    """Functions that take the place of `Step.run` for some types of step. Trials use them."""

    def __init__(self, scene: Scene, dice: Dice) -> None:
        self.before = self.scene = scene
        self.events: list[Event] = []
        self.changed: list[str] = []
        """The name of each thing that has been replaced, in order and with repeats."""
        self._occupants: dict[str | None, list[str]] | None = None
        self._dice = dice
        self._copied: set[str] = set()
        self._last_seen = scene
        """The scene as of the last change to what the players can see."""
        self._span_ends: list[tuple[int, Scene]] = []

    @property
    def rules(self) -> Rules:
        return self.scene.rules

    @cached_property
    def relations(self) -> Relations:
        """What borders, bears and touches what. Read it only after any change to the map."""
        return Relations(self.scene)

    @property
    def occupied(self) -> dict[str | None, list[str]]:
        """The creatures in each zone that has any. It spares a search of all creatures."""
        if self._occupants is None:
            self._occupants = {}
            for name, creature in self.scene.creatures.items():
                self._occupants.setdefault(creature.zone, []).append(name)
        return self._occupants

    def occupants(self, zone: str) -> list[str]:
        """Return the creatures that are in a zone and have not left the scene."""
        creatures = self.scene.creatures
        return [name for name in self.occupied.get(zone, ()) if creatures[name].present]

    def active(self) -> Iterable[str]:
        """Return the zones and structures that may be on fire or have a clock running."""
        scene = self.scene
        zones = [name for name, zone in scene.zones.items() if zone.burning or zone.collapse.due]
        return zones + [name for name, each in scene.structures.items() if each.strength.alight]

    def next_due(self, zone: str) -> int | None:
        """Return the next round in which the clock must give a zone a turn."""
        return self.scene.zones[zone].collapse.due

    def beyond_harm(self, name: str) -> bool:
        """Return whether further harm to a thing can be skipped, as it can only in a trial."""
        return False

    def dice(self, name: str = "") -> Dice:
        """Return the dice of an attack, zone or creature. A hidden creature rolls in secret."""
        roller: Roller = "party"
        if creature := self.scene.creatures.get(name):
            roller = "secret" if creature.hidden else "party" if creature.hero else "others"
        return Dice(self._dice.chance, name, roller, self.scene.round)

    def tell(self, *events: Event) -> None:
        """Record some events."""
        self.events += events

    def set(self, **fields: Any) -> None:
        """Replace whole fields of the scene."""
        self.scene = replace(self.scene, **fields)
        self._copied.difference_update(fields)

    def edit(self, field: str) -> dict[str, Any]:
        """Return one of the scene's dicts to change in place. It is copied on first use."""
        if field not in self._copied:
            self.set(**{field: getattr(self.scene, field).copy()})
            self._copied.add(field)
        things: dict[str, Any] = getattr(self.scene, field)
        return things

    def snapshot(self) -> Scene:
        """Return the scene as it is now, which later edits will leave alone."""
        self._copied.clear()
        return self.scene

    def change(self, field: str, name: str, **parts: Any) -> None:
        """Replace parts of one thing, as in `change("zones", "hall", revealed=True)`."""
        if "zone" in parts:
            self._occupants = None
        self.put(field, name, replace(getattr(self.scene, field)[name], **parts))

    def put(self, field: str, name: str, thing: object) -> None:
        """Replace one thing whole."""
        self.edit(field)[name] = thing
        self.changed.append(name)

    def start_span(self, first_event: int) -> None:
        """Record that the events from this index on have changed what the players can see."""
        self._span_ends.append((first_event, self._last_seen))
        self._number_creatures({})
        self._last_seen = self.snapshot()

    def spans(self) -> Iterator[tuple[list[Event], Scene]]:
        """Yield the events in runs, each with a scene that shows what the players could see then.

        There is one run, unless something came into sight or left it during a wait.
        """
        start = 0
        for end, scene in *self._span_ends, (len(self.events), self.scene):
            yield self.events[start:end], scene
            start = end

    def finish(self) -> Scene:
        """Number the creatures that have come into sight, and return the scene, frozen."""
        self._number_creatures({e.to: e.name for e in self.events if isinstance(e, Renamed)})
        self.scene = frozen(self.scene, self.before)
        self._copied.clear()
        return self.scene

    def _number_creatures(self, old_names: Mapping[str, str]) -> None:
        for name, number in new_numbers(self._last_seen, self.scene, old_names).items():
            self.change("creatures", name, number=number)
