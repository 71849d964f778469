import random
import tomllib
from collections import Counter
from fractions import Fraction

import pytest
from msgspec import structs

from petard import odds
from petard.demo import siege
from petard.dice import Dice, Roll
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.dice.branches import Branches
from petard.odds.simulation import simulate
from petard.odds.work import Work
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.scene.actions import Attack
from petard.scene.document.building import build
from petard.scene.kinds.potentials import Wounded
from petard.scene.play import Play

# Small dice, so that playing every roll is quick.
KEEP = """
[rules.stress]
critical = "once"
[rules.collapse]
giving_way = { door = "d2*3", wall = "d2*7", support = "9" }
blast = { quarter = "d2", half = "d2+2", each_whole = "d2*3" }
[attacks.stone]
demolition = 27
damage = "d4*9"
area = "20 ft radius"
[zones]
hall = { supports = "wood", points = 7 }
tower = {}
yard = { kind = "outdoor" }
[structures]
wall = { durability = 30, ruin = 2, zones = ["hall", "yard"] }
inner = { material = "pine", ruin = 2, behind = "wall", zones = ["hall", "tower"] }
grate = { resistance = "4/6 MSR", kind = "door", zones = ["tower"] }
gate = { material = "oak", kind = "door", behind = "grate", zones = ["tower", "hall"] }
post = { material = "pine", kind = "support", zones = ["hall"] }
stump = { durability = 10, ruin = 7 }
[creatures]
ada = { side = "party", zone = "hall", behind = "wall", potentials = { nerve = 3 }, threshold = 2 }
bo = { hp = 9, zone = "tower", behind = "gate", armor = ["3 LSR"] }
cy = { con = 5, wgt = 6, zone = "hall", armor_range = [16, 28] }
"""


def keep(rules=""):
    return build(tomllib.loads(KEEP + rules), Dice.seeded(1))


def attack(*targets, name="stone", **options):
    return read(Attack, {"attack": name, "targets": targets, **options})


class OpenDice:
    """Passes on the rolls that decide an attack. Timing and types of injury do not."""

    def __init__(self, chance):
        self.chance = chance

    def answer(self, ask):
        idle = ask.roller == "secret" or "injury" in ask.what
        return Roll(ask.dice, 1) if idle else self.chance.answer(ask)


def unlit(structure):
    """To be set alight is not yet to be harmed."""
    return structs.asdict(structure.strength) | {"burning": None}


def every_play(scene, action):
    """The chance of each (name, outcome), by landing the attack itself with every roll."""

    def outcomes(dice):
        play = Play(scene, Dice(OpenDice(dice.chance)))
        action.run(play)
        wounds = {e.name for e in play.events if isinstance(e, Wounded) and e.wound.strain.fallout}
        found = {
            (name, f"degree {z.collapse.degree}"): True for name, z in play.scene.zones.items()
        }
        for name, each in play.scene.structures.items():
            found[name, "harmed"] = unlit(each) != unlit(scene.structures[name])
            found[name, "breached"] = each.stage not in ("undamaged", "battered")
            found[name, "razed"] = each.stage == "razed"
        for name, each in play.scene.creatures.items():
            found[name, "hurt"] = each.body != scene.creatures[name].body or name in wounds
            found[name, "fallout"] = name in wounds
            found[name, "down"] = each.state != "standing"
        return frozenset(key for key, holds in found.items() if holds)

    found, chances = Branches(Work(60)).walk(outcomes), Counter()
    for happened, weight in found.of.items():
        chances.update(dict.fromkeys(happened, Fraction(weight, found.total)))
    return chances


def flat(odds):
    """Return the chances of what an attack does at once."""
    rows = (row for row in odds.rows() if row["kind"] not in ("fall", "burial"))
    return {(row["name"], row["outcome"]): row["chance"] for row in rows}


@pytest.mark.parametrize(
    ("action", "rules"),
    [
        (attack("inner", "gate", "post", "stump", "ada", "bo", "cy", inside="hall"), ""),
        (attack("ada:half:crit", "bo:double", "cy", extra="d2"), ""),
        (attack("hall", "wall", technique="efficient", distance="lessened", drive=30), ""),
        (attack("inner", "ada", spill=False, demolition=45), ""),
        (attack("gate", "ada", name="ram", demolition=30, area="5 ft radius"), ""),
        (attack("grate", name="bolt", damage="2d6-3 MSD"), ""),
        (attack("bo", name="bolt", damage="2d6 LSD", ignore_cover=True), ""),
        (attack("inner", "post", "ada", damage="20"), '[rules.ruin]\nd20 = "per section"'),
    ],
)
def test_attack_odds_match_landing_the_attack_with_every_roll(action, rules):
    scene = keep(rules)
    found, played = flat(attack_odds(scene, action, Method(exact=True))), every_play(scene, action)
    assert found == {key: played[key] for key in found}
    changing = {name for (name, _), chance in played.items() if 0 < chance < 1}
    assert changing
    assert changing <= {name for name, _ in found}


def test_damage_that_wears_alike_is_one_case():
    scene, method = siege(), Method(exact=True, effort=0.01)
    blast = attack(name="trebuchet", at=[35, 50], area="60 ft radius", damage="12d6 MSD")
    found = attack_odds(scene, blast, method, structures_only=True)
    assert found.structures["portcullis"].breached == odds.roll("12d6", exact=True).at_least(50)


def test_structures_alone_are_the_same_structures():
    scene, action = keep(), attack("inner", "gate", "ada", inside="hall")
    alone = attack_odds(scene, action, structures_only=True)
    assert alone.structures == attack_odds(scene, action).structures
    assert (alone.zones, alone.creatures) == ({}, {})


@pytest.mark.parametrize("seed", range(4))
def test_simulating_one_aimed_attack_agrees_with_its_odds(seed):
    scene, pick = siege(), random.Random(seed)
    name, at = pick.choice(["trebuchet", "fire-pot"]), [pick.uniform(45, 70), pick.uniform(25, 50)]
    action = attack(name=name, at=at, crit=seed % 2 == 0)
    true = flat(attack_odds(scene, action))
    found = simulate(scene, action, method=Method(trials=400, seed=seed))
    sampled = flat(found)
    assert sampled == pytest.approx(
        {key: true[key] for key in sampled}, abs=2 * found.certainty.margin
    )


def test_one_seed_gives_one_answer_with_any_number_of_workers():
    plan = keep(), attack("inner", "ada", inside="hall"), 3, "1 minute", "phase"
    one, three = (simulate(*plan, Method(trials=400, seed=5), workers) for workers in (1, 3))
    assert one == three
    assert one != simulate(*plan, Method(trials=400, seed=6))


def test_repeated_attacks_raze_as_the_ruling_says():
    scene = build({"structures": {"wall": {"durability": 30}}})
    action = attack("wall", name="ram", demolition=30)
    found = simulate(scene, action, 3, method=Method(trials=3000, seed=1))
    low, high = found.certainty.interval(found.structures["wall"].razed)
    assert low < 5963 / 8000 < high
    assert found.by_hit["wall"][::2] == [0, found.structures["wall"].razed]


def test_the_clock_buries_whoever_stays():
    scene = build(
        {"zones": {"mine": {"points": 50}}, "creatures": {"ed": {"hp": 999, "zone": "mine"}}}
    )
    early, late = (simulate(scene, wait=wait, method=Method(trials=2000, seed=2)) for wait in "12")
    assert (early.zones["mine"].failed, late.zones["mine"].failed) == (0, 1)
    assert early.creatures["ed"].pinned == pytest.approx(1 / 4, abs=0.03)
    assert late.creatures["ed"].buried == 1


def test_a_setting_moves_a_simulation():
    action, method = attack("ada", name="axe", damage="20", ignore_cover=True), Method(trials=50)
    assert simulate(keep(), action, method=method).creatures["ada"].down == 0
    harsh = keep("[rules.stress.marks]\nminor = 2")
    assert simulate(harsh, action, method=method).creatures["ada"].down == 1
    assert attack_odds(harsh, action).creatures["ada"].down == 1


def test_attacks_stop_when_their_target_has_left_the_scene():
    scene = build(
        {
            "rules": {"stress": {"campaign": "light"}},
            "creatures": {"ada": {"side": "party", "potentials": {"nerve": 1}, "threshold": 1}},
        }
    )
    found = simulate(scene, attack("ada", name="axe", damage="99"), 3, method=Method(trials=10))
    assert found.by_hit == {"ada": [1, 1, 1]}


def test_an_attack_too_large_to_list_is_sampled():
    action = attack("cy", name="nova", damage="3d1000000")
    found = attack_odds(keep(), action, Method(effort=0.02))
    assert (found.certainty.method, found.creatures["cy"].hurt) == ("sampled", 1)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "name an attack"),
        ({"wait": "soonish"}, "unit of time"),
        ({"action": attack("wall"), "hits": 0}, "hits can be"),
        ({"action": attack("wal")}, "Did you mean"),
        ({"action": attack("wall"), "method": Method(trials=10**9)}, "too long"),
    ],
)
def test_a_simulation_that_cannot_be_played_is_refused(options, reason):
    with pytest.raises(Refused, match=reason):
        simulate(keep(), **options)


def test_a_clock_that_never_rests_is_refused_a_year():
    rules = {"collapse": {"degrees": {"3": {"fails_after": "none", "every": "999d2-1500"}}}}
    ghost = {"hp": 9, "immune": "bludgeoning", "zone": "mine"}
    scene = build(
        {"rules": rules, "zones": {"mine": {"points": 30}}, "creatures": {"ghost": ghost}}
    )
    with pytest.raises(Refused, match="less time"):
        simulate(scene, wait="365 days")
