"""Over random play, the lines to read aloud, the players' view and their log tell one story.

Every name here is a made-up word, so that a search of any text finds just the things it names.
"""

import re
from itertools import count, pairwise, product
from random import Random

import pytest
import shapely

from petard import Refused, Table, build
from petard import actions as do
from petard.table import players_view

NAME = re.compile(r"zq[a-z]{3}(?:[- ]\d+(?!\d|,\d| →))?")


def names_in(texts):
    return {name.replace(" ", "-") for text in texts for name in NAME.findall(text.lower())}


def scene_of(words, mapped):
    lit, dark, other, door, hatch, post, wall = (next(words) for _ in range(7))
    zones = {lit: {}, dark: {"revealed": False}, other: {"revealed": False, "points": 20}}
    structures = {
        door: {"kind": "door", "zones": [lit, dark], "line": "30,10 30,15"},
        hatch: {"kind": "door", "zones": [lit, dark], "line": "30,15 30,30", "secret": True},
        post: {"kind": "support", "zones": [dark], "line": "50,20"},
        wall: {"zones": [dark, other], "line": "60,0 60,30"},
    }
    for structure in structures.values():
        structure["material"] = "pine"
        del structure["zones" if mapped else "line"]
    creatures = {
        next(words): {"side": "party", "hp": 90, "zone": lit},
        next(words): {"hp": 40, "count": 4, "zone": dark},
        next(words): {"hp": 40, "zone": lit, "hidden": True},
        next(words): {"hp": 40, "zone": lit, "alias": next(words)},
        next(words): {"threshold": 5},
    }
    document = {"zones": zones, "structures": structures, "creatures": creatures}
    if mapped:
        document["map"] = {"width": 90, "height": 30, "dividers": [[[30, 0], [30, 10]]]}
        for zone, x in zip(zones.values(), (15, 45, 75), strict=True):
            zone["at"] = [x, 5]
    return build(document)


def any_action(scene, chance, words):
    creature, zone, structure = (
        chance.choice(list(things) or ["none"])
        for things in (scene.creatures, scene.zones, scene.structures)
    )
    thing = chance.choice([creature, creature, zone, structure])
    x, y = chance.randrange(5, 80, 5), chance.randrange(5, 25, 5)
    return chance.choice(
        [
            do.Attack(
                "attack", [chance.choice([creature, structure])], damage="2d6", demolition=15
            ),
            do.Attack("attack", [zone], damage="3d6", area="10 ft radius"),
            do.Attack(at=(x, y), origin=(2, 2), damage="3d6", demolition=15, area="20 ft radius"),
            do.Move(creature, zone),
            do.Move(creature, zone),
            do.Move(creature, "out"),
            do.Move(creature, behind=structure),
            do.Hide([thing]),
            do.Reveal([thing]),
            do.Reveal([thing]),
            do.Rename(thing, next(words)),
            do.Remove([thing]),
            do.Create("creature", next(words), {"hp": 9, "count": chance.choice([1, 3])}),
            do.Create("creature", next(words), {"hp": 9, "zone": zone, "pinned": True}),
            do.Set([creature], {"zone": zone, "behind": structure}),
            do.Set([creature], {"alias": next(words)}),
            do.Heal([creature], "1d6"),
            do.Free(creature, by=chance.choice(list(scene.creatures) or ["none"])),
            do.Ignite([structure]),
            do.Ruin([structure], 2),
            do.Repair([structure]),
            do.Open([structure]),
            do.Material("oak", [structure]),
            do.Shake([zone], "2d10"),
            do.Drop(zone),
            do.Next(chance.choice(["1", "1 minute", "phase"])),
            do.Draw("wall", ((x, y), (x + 5, y), (x + 5, y + 5), (x, y + 5), (x, y))),
        ]
    )


def known_in(scene):
    """The names in the players' view, and those of the sections that it draws with no name."""
    view = players_view(scene)
    lit = view.zones.keys()

    def in_sight(name):
        if zones := scene.structures[name].zones:
            return not lit.isdisjoint(zones)
        # A pillar that stands on a wall holds up no zone, but can be seen.
        line = shapely.LineString(scene.lines[name])
        floors = (scene.outlines[zone] for zone in lit)
        return any(shapely.Polygon(outer, holes).intersects(line) for outer, *holes in floors)

    sections = {n for n in scene.lines if not scene.structures[n].secret and in_sight(n)}
    return {*view.creatures, *view.zones, *view.structures, *sections}


def stems(names):
    return {name.partition("-")[0] for name in names}


@pytest.mark.parametrize("mapped", [False, True], ids=["no map", "map"])
@pytest.mark.parametrize("seed", range(4))
def test_the_marks_the_view_and_the_log_agree(seed, mapped, tmp_path):
    chance = Random(seed)
    words = ("zq" + "".join(letters) for letters in product("abcdefghij", repeat=3))
    table = Table.new(tmp_path / "t.petard", scene_of(words, mapped), seed=seed)
    seen_leaving, marked, unmarked, done = set(), 0, 0, count()
    while next(done) < 120:
        before, knew, logged = table.scene, known_in(table.scene), table.news()
        action = any_action(before, chance, words)
        try:
            result = table.do(action)
        except Refused:
            continue
        knows, view = known_in(result.scene), players_view(result.scene)
        # What is taken off the table in plain sight is no secret.
        removed = isinstance(action, do.Remove) or before.zones.keys() - result.scene.zones.keys()
        leaving = knew - knows if removed and not isinstance(action, do.Rename) else set()
        seen_leaving |= leaving

        aloud = names_in(line.text for line in result.lines if line.tone != "secret")
        aloud |= names_in(line.text for line in result.entry.full if line.tone != "secret")
        assert aloud <= knows | leaving | stems(knows | leaving), (action, str(result))
        log = names_in(line for news in table.news() for line in news.lines)
        assert log <= knows | seen_leaving, action
        came = view.creatures.keys() - players_view(before).creatures.keys()
        assert came <= log or isinstance(action, do.Rename | do.Set), action

        # The other way round: what they watch happen to a creature is not kept from them.
        if isinstance(action, do.Attack | do.Drop | do.Heal) and table.news() != logged:
            assert names_in(table.news(1)[0].lines) & view.creatures.keys() <= aloud, str(result)
        # A numbered name is left out here, since the players may know another by it.
        # So is being cut off, which is a secret while a dark room might hold a way out.
        secret = (each for each in result.decisions if each.secret and "cut off" not in each.text)
        kept = {each.name for each in secret if "-" not in each.name}
        assert kept.isdisjoint(knows), action
        marked += any(line.tone == "secret" for line in result.lines)
        unmarked += bool(aloud)

        if chance.random() < 0.15:
            said = names_in(line.text for line in table.undo().lines if line.tone != "secret")
            gone = (
                set() if isinstance(action, do.Reveal | do.Move | do.Set) else knows | stems(knows)
            )
            assert said <= knew | stems(knew) | gone, action
            assert table.news() == logged
    assert min(marked, unmarked) > 15


def powder_house(words):
    """Three storeys of timber, lit and dark by turns, with kegs and people on each."""
    cellar, hall, loft, blast = (next(words) for _ in range(4))
    zones = {
        cellar: {"supports": "wood", "revealed": False},
        hall: {"supports": "wood", "above": [cellar]},
        loft: {"supports": "wood", "above": [hall], "revealed": False},
    }
    keg = {"kind": "object", "hp": 4, "material": "wood", "explodes": blast}
    structures, creatures = {}, {next(words): {"side": "party", "hp": 200, "zone": hall}}
    for zone in zones:
        structures |= {next(words): keg | {"zones": [zone]} for _ in range(3)}
        structures |= {next(words): {"material": "pine", "zones": [zone]} for _ in range(5)}
        creatures[next(words)] = {"hp": 60, "count": 3, "zone": zone}
        creatures[next(words)] = {"hp": 60, "zone": zone, "hidden": True}
    attack = {"damage": "2d6", "type": "fire", "demolition": 10, "area": "10 ft radius"}
    return build(
        {
            "attacks": {blast: attack},
            "zones": zones,
            "structures": structures,
            "creatures": creatures,
        }
    )


@pytest.mark.parametrize("seed", range(8))
def test_blasts_fires_and_falls_give_nothing_away(seed, tmp_path):
    chance = Random(seed)
    words = ("zq" + "".join(letters) for letters in product("abcdefghij", repeat=3))
    table = Table.new(tmp_path / "t.petard", powder_house(words), seed=seed)
    happened = set()
    for step in range(12):
        zone, structure = (
            chance.choice(list(t)) for t in (table.scene.zones, table.scene.structures)
        )
        actions = [
            do.Attack("attack", [structure], damage="2d6"),
            do.Next("5 minutes", through=True),
        ]
        action = do.Ignite([zone]) if step == 4 else chance.choice(actions)
        try:
            result = table.do(do.Drop(zone, whole=True) if step == 8 else action)
        except Refused:
            continue
        knows, full = known_in(result.scene), result.in_full().lines
        aloud = [line.text for line in result.lines + full if line.tone != "secret"]
        assert names_in(aloud) <= knows | stems(knows), str(result)
        assert names_in(line for news in table.news() for line in news.lines) <= knows
        # A blast's roll names no one, and is as secret as the line before it.
        for line, roll in pairwise(full):
            if line.text.endswith(" explodes.") and roll.text.startswith("Damage"):
                assert (line.tone == "secret") == (roll.tone == "secret")
        happened |= {event["event"] for event in result.entry.events}
    assert {"exploded", "fire spread", "zone fell"} <= happened
