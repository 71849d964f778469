"""The live parts of the GM's screen: the map, the cards, what to decide, and the log."""

from msgspec.structs import replace

from petard.narration.pending_decisions import MOST_DECISIONS, decision_text, like_decisions
from petard.scene.decisions import decisions
from petard.scene.relations import Relations
from petard.scene.scene import TARGETS, Scene
from petard.scene.storeys import storeys_of
from petard.scene.visibility import known_as, party_storey
from petard.table import Entry, Table
from petard.views.cards import attack_card, creature_card
from petard.web.screens import map_layers
from petard.web.screens.gm_storey import CARD_LAYERS, GmStorey
from petard.web.screens.offers import offers_for_decision, put_out
from petard.web.screens.updates import Layer, LayerCache, PieceCache, Screen
from petard.web.templating import macros

LOG_SHOWN = 40


class GmScreen:
    def __init__(self, table: Table, link_id: str) -> None:
        self._table, self._link_id = table, link_id
        self._revision = 0
        self._storeys: dict[int, GmStorey] = {}
        self._all_attacks = LayerCache()
        self._drawn_creatures = PieceCache[tuple[str, str]]()
        self._screen: Screen = {}
        self._entries: list[Entry] = []
        self._log = PieceCache[str]()

    def draw(self) -> Screen:
        """Return the screen for the table as it is now, redrawing only what has changed."""
        revision, scene = self._table.snapshot()
        if revision != self._revision:
            relations = Relations(scene)
            self._screen = {
                **self._history(revision, scene),
                **self._map(scene, relations),
                **self._creatures(scene, relations),
                **self._all_attacks(list(scene.attacks.items()), lambda: _attacks(scene)),
                "owed": _decisions(scene),
            }
            self._revision = revision
        return self._screen

    def _history(self, revision: int, scene: Scene) -> Screen:
        count = min(LOG_SHOWN, max(0, revision - self._revision))
        new = self._table.log(count, revision + 1)
        # An undo or a redo changes the status of an earlier entry.
        if not new or any(entry.status == "noted" for entry in new):
            self._entries, new = [], self._table.log(LOG_SHOWN, revision + 1)
        self._entries = [*self._entries, *new][-LOG_SHOWN:]
        entries = {str(entry.number): entry for entry in reversed(self._entries)}
        cards = macros("cards")
        log = self._log(
            {key: entry.heading for key, entry in entries.items()},
            lambda key: cards.entry(entries[key]),
        )
        steps = {way: self._table.next_to(way) for way in ("undo", "redo")}
        clock = cards.clock(
            scene.title,
            scene.round,
            scene.rules.collapse.minute,
            mapped=bool(scene.map),
            revision=revision,
            **{way: entry.summary for way, entry in steps.items() if entry},
        )
        older = {"older": cards.older(self._entries[0].number)} if revision > LOG_SHOWN else {}
        return {"clock": {"clock": clock}, "log": log | older}

    def _map(self, scene: Scene, relations: Relations) -> Screen:
        self._storeys = {
            storey: self._storeys.get(storey) or GmStorey(storey, self._link_id)
            for storey in storeys_of(scene) or [0]
        }
        drawn = {n: dict(each.draw(scene, relations)) for n, each in self._storeys.items()}
        cards = {
            layer: {key: card for each in drawn.values() for key, card in each.pop(layer).items()}
            for layer in CARD_LAYERS
        }
        return {
            **cards,
            **map_layers.merge_storeys(drawn, party_storey(scene), _storey_marks(scene)),
        }

    def _creatures(self, scene: Scene, relations: Relations) -> Screen:
        creatures, cards = scene.creatures, macros("cards")

        def card_and_row(name: str) -> tuple[str, str]:
            view = creature_card(scene, name, relations)
            return cards.creature(name, view, gm=True), cards.creature_row(name, view)

        shared_inputs = scene.rules, bool(scene.zones)
        stamps = {
            name: (each, known_as(scene, name), relations.riders.get(name), shared_inputs)
            for name, each in creatures.items()
        }
        drawn = self._drawn_creatures(stamps, card_and_row)
        party_first = sorted(drawn, key=lambda name: not creatures[name].hero)
        return {
            "party": {name: each[0] for name, each in drawn.items() if creatures[name].hero},
            "others": {name: each[0] for name, each in drawn.items() if not creatures[name].hero},
            "roster": {name: drawn[name][1] for name in party_first} if scene.map else {},
        }


def _storey_marks(scene: Scene) -> dict[str, set[int]]:
    heroes = (each for each in scene.creatures.values() if each.hero and each.at and each.present)
    return {
        "party": {each.storey for each in heroes},
        "fire": {zone.storey for zone in scene.zones.values() if zone.burning},
    }


def _attacks(scene: Scene) -> Screen:
    buttons = {
        name: macros("cards").attack(name, attack_card(scene, name), number)
        for number, name in enumerate(scene.attacks, 1)
    }
    return {"attacks": buttons}


def _decisions(scene: Scene) -> Layer:
    owed, cards = decisions(scene), macros("cards")
    # Each creature needs buttons of its own, but one button serves for many fires.
    groups = [[each] for each in owed if not each.is_fire]
    groups += like_decisions([each for each in owed if each.is_fire])
    layer = {
        f"{first.name} {first.text}": cards.decision(
            replace(first, text=decision_text([first, *others])),
            scene.find(first.name, *TARGETS)[0][0],
            [put_out([first, *others])] if others else offers_for_decision(scene, first),
        )
        for first, *others in groups[:MOST_DECISIONS]
    }
    more = sum(map(len, groups[MOST_DECISIONS:]))
    return layer | ({"": cards.more_decisions(more)} if more > 0 else {})
