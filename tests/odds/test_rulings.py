import math
from collections import Counter
from fractions import Fraction

import pytest
from icepool import d

from petard import odds, rulings
from petard.odds import Method
from petard.odds.dice.branches import Branches
from petard.odds.markov import solver
from petard.odds.work import Work
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.rules.resistance import layers as resistance
from petard.scene.rules import RULES, Rules
from tests.odds import oracle

THREE_LAYERS = {"damage": "6d10 MSD", "layers": ["30 MSR", "20 LSR", "60 TSR"]}


def played(name, key, **values):
    """The chance of each value of `key`, by playing the ruling itself with every roll."""
    rules = read(Rules, values.pop("rules", {}), RULES)
    ruling = read(rulings.RULINGS[name], values)
    found = Branches(Work(30)).walk(lambda dice: key(ruling.play(dice, rules).answer))
    return {value: Fraction(weight, found.total) for value, weight in found.of.items()}


def margins(joint):
    found = [Counter() for _ in next(iter(joint))]
    for values, chance in joint.items():
        for counts, value in zip(found, values, strict=True):
            counts[value] += chance
    return found


def test_known_answers():
    assert odds.ask("demolish", structures=30, bonus=30, hits=3, exact=True).by_hit[-1] == Fraction(
        5963, 8000
    )
    walls = odds.ask("demolish", structures=[30, 30], bonus=20, hits=20).by_hit
    assert (walls[9], walls[19]) == pytest.approx((0.1225978297, 0.8776930668), abs=1e-10)
    armor = odds.ask("penetrate", damage="2d8 LSD", layers=["5 LSR", "20 TSR"], hits=3, exact=True)
    assert armor.by_hit == [Fraction(3, 64), Fraction(255, 512), Fraction(114577, 131072)]
    hull = odds.ask("penetrate", **THREE_LAYERS, hits=10)
    assert hull.by_hit[-1] == pytest.approx(0.8088898791, abs=2e-10)
    maul = odds.ask("wound", damage="2d6", crit=True, score=6)
    assert maul.mean_stress == pytest.approx(2.1851010101, abs=1e-10)
    lives = [odds.ask("dying", score=6, die=die).stabilized for die in (4, 6, 8)]
    assert lives == pytest.approx([0.171137, 0.110383, 0.074044], abs=1e-6)
    assert odds.ask("collapse", points=50, rounds=3).by_round == [0, 1, 1]


@pytest.mark.parametrize(
    ("durabilities", "bonus", "spill"),
    [([30, 30], 20, True), ([25, 40, 20], 37, True), ([20, 20], 60, False), ([45], 20, True)],
)
def test_demolish_matches_icepool(durabilities, bonus, spill):
    found = odds.ask(
        "demolish", structures=durabilities, bonus=bonus, spill=spill, hits=25, exact=True
    )
    assert found.by_hit == oracle.by_hit(oracle.demolish(durabilities, bonus, spill), 25)


@pytest.mark.parametrize("rating", ["current", "original"])
@pytest.mark.parametrize(
    ("count", "sides", "tier", "layers"),
    [
        (2, 8, "L", [(5, "L"), (20, "T")]),
        (3, 10, "T", [(2, "M"), (4, "L"), (25, "T")]),
        (2, 4, "X", [(9, "H"), (12, "T"), (6, "M")]),
        (4, 8, "M", [(16, "M"), (11, "L"), (40, "T")]),
    ],
)
def test_penetrate_matches_icepool(count, sides, tier, layers, rating):
    expected = oracle.by_hit(
        oracle.penetrate(count @ d(sides), tier, layers, rating == "original"), 8
    )
    question = {
        "damage": f"{count}d{sides} {tier}SD",
        "layers": [f"{number} {name}SR" for number, name in layers],
        "hits": 8,
        "rules": {"resistance": {"rating": rating}},
    }
    assert odds.ask("penetrate", **question, exact=True).by_hit == expected
    assert odds.ask("penetrate", **question).by_hit == pytest.approx(expected, abs=2e-10)


@pytest.mark.parametrize(("shift", "guard"), [(0, {}), (-1, {"proof": True}), (1, {"bane": True})])
def test_critical_wounds_match_icepool(shift, guard):
    found = odds.ask("wound", damage="3d6", crit=True, score=5, threshold=6, hits=15, **guard)
    expected = oracle.by_hit(oracle.wound(oracle.critical_stress(3, 6), 5, 6, shift), 15)
    assert found.by_hit == pytest.approx(expected, abs=1e-11)
    assert found.certainty.method == "bounded"


@pytest.mark.parametrize(("score", "die", "spent"), [(6, 8, 0), (12, 4, 3), (1, 6, 1), (19, 6, 0)])
def test_dying_matches_icepool(score, die, spent):
    program = oracle.dying(score, die, spent)
    found = odds.ask("dying", score=score, die=die, spent=spent, exact=True)
    assert found.stabilized == oracle.stabilized(program) == 1 - found.dead
    decided = oracle.by_hit(program, 80)
    assert found.by_test == decided[: len(found.by_test)]
    assert found.mean == pytest.approx(1 + sum(1 - chance for chance in decided))


@pytest.mark.parametrize(("degree", "rounds", "dex"), [(4, 3, 7), (4, 9, 2), (3, 6, 9), (2, 3, 7)])
def test_getting_out_matches_icepool(degree, rounds, dex):
    found = odds.ask("collapse", points=10 * degree, rounds=rounds, dex=dex, exact=True)
    assert (found.struck, found.pinned, found.buried) == oracle.getaway(degree, rounds, dex)
    lasts = oracle.DEGREES[degree][-1]
    assert found.by_round == [lasts.probability("<", n) for n in range(1, rounds + 1)]
    assert found.mean == pytest.approx(1 + lasts.mean())


def test_rescue_matches_icepool():
    found = odds.ask(
        "collapse", points=40, weight="heavy", sealed=True, diggers=2, strength=9, exact=True
    )
    assert found.rescue.escapes == 1 - (2 @ d(12)).probability(">", 9) ** 2
    # At STR 6 the best die is the d6. Air for n hours allows n rolls, the first being at once.
    assert found.rescue.beats_air == (((2 * (2 @ d(8))) @ d(6)) >= 100).probability(True)
    assert found.rescue.mean_hours == pytest.approx((2 @ d(6)).mean_time_to_sum(100) - 1)


def test_rescue_with_no_limit_on_air_or_no_one_to_dig():
    assert odds.ask("collapse", points=40).rescue.beats_air == 1
    rescue = odds.ask("collapse", points=40, weight="massive", air=90, diggers=0).rescue
    assert (rescue.escapes, rescue.beats_air, rescue.mean_hours) == (0, 0, None)


def test_a_zone_of_the_first_degree_strikes_but_never_fails():
    found = odds.ask("collapse", points=15, rounds=1, exact=True)
    assert (found.never, found.by_round, found.buried) == (True, [0], 0)
    assert found.struck == Fraction(2, 6) * Fraction(41, 48)
    assert odds.ask("collapse", points=9).unscathed == 1


@pytest.mark.parametrize(
    "values",
    [
        {"structures": ["brick ruin=4", "pine ruin=7", "oak", "ice"], "bonus": 41, "type": "fire"},
        {"structures": ["glass", "ice"], "bonus": 18, "type": "cold"},
    ],
)
def test_demolish_ends_as_play_does(values):
    joint = played(
        "demolish", lambda a: tuple(s["ruin"] for s in a["structures"]), hits=2, **values
    )
    assert odds.ask("demolish", hits=2, exact=True, **values).ruin == margins(joint)


def test_penetrate_ends_as_play_does():
    values = {"damage": "2d6-3 MSD", "layers": ["3/6 MSR", "0/4 HSR", "4 LSR", "9 TSR"], "hits": 3}
    joint = played("penetrate", lambda a: tuple(layer["left"] for layer in a["layers"]), **values)
    assert odds.ask("penetrate", exact=True, **values).left == margins(joint)


@pytest.mark.parametrize("rating", ["current", "original"])
@pytest.mark.parametrize("layers", [["3 MSR"], ["2/4 LSR"], ["2 HSR", "2/3 MSR"], ["0/3 LSR"]])
def test_damage_far_beyond_the_last_layer_ends_as_play_does(layers, rating):
    values = {"damage": "d4*d6 LSD", "layers": layers, "hits": 2}
    values["rules"] = {"resistance": {"rating": rating}}
    joint = played("penetrate", lambda a: tuple(layer["left"] for layer in a["layers"]), **values)
    assert odds.ask("penetrate", exact=True, **values).left == margins(joint)


@pytest.mark.parametrize("guard", [{}, {"proof": True}, {"bane": True}])
@pytest.mark.parametrize("setting", [{"marks": {"minor": 2, "major": 1}}, {"marks_from": "stress"}])
def test_stress_far_beyond_the_track_ends_as_play_does(setting, guard):
    values = {"damage": "d12*5", "score": 4, "stress": 3, "threshold": 9, "hits": 2, **guard}
    values["rules"] = {"stress": setting}
    joint = played("wound", lambda a: (a["track"], a["marks"]), **values)
    found = odds.ask("wound", exact=True, **values)
    assert [found.track, found.marks] == margins(joint)


def test_the_mean_allows_for_a_track_that_fills_and_clears_with_no_marks():
    found = odds.ask("wound", damage="3d8", score=4, threshold=3, proof=True)
    program = oracle.wound((3 @ d(8)).map(lambda damage: -(-damage // 5)), 4, 3, -1)
    assert found.mean == pytest.approx(1 + sum(1 - by for by in oracle.by_hit(program, 400)))


def test_a_zone_that_goes_quiet_strikes_only_until_then():
    # Debris is checked for in rounds 1, 3 and 5, and the zone is quiet before round 7.
    first = {"every": "2", "first_strike": 3, "strike": 1}
    rules = {"collapse": {"quiet_after": 6, "degrees": {"1": first}}}
    found = odds.ask("collapse", points=10, rules=rules, exact=True)
    hit = Fraction(41, 48)
    assert found.unscathed == (1 - hit / 2) * (1 - hit / 6) ** 2


@pytest.mark.parametrize("setting", [{}, {"fallout_from": "hit"}, {"marks_from": "stress"}])
def test_wound_ends_as_play_does(setting):
    values = {"damage": "d4*4", "extra": "d2", "crit": True, "score": 4, "stress": 1, "spent": 1}
    values |= {"marks": 1, "hits": 3, "rules": {"stress": {"critical": "once", **setting}}}
    joint = played("wound", lambda a: (a["track"], a["marks"], a["countdown_die"]), **values)
    track, marks, die = margins(joint)
    found = odds.ask("wound", exact=True, **values)
    assert found.by_hit[-1] == 1 - die.pop(None, 0)
    assert (found.track, found.marks, found.countdown_die) == (track, marks, die)


@pytest.mark.parametrize(
    ("name", "values", "rules", "figure"),
    [
        (
            "demolish",
            {"structures": "brick", "bonus": 25, "hits": 4},
            {"ruin": {"materials": {"brick": {"durability": 35}}}},
            "razed",
        ),
        (
            "penetrate",
            {**THREE_LAYERS, "hits": 8},
            {"resistance": {"rating": "original"}},
            "destroyed",
        ),
        (
            "wound",
            {"damage": "2d10", "score": 4, "hits": 5},
            {"stress": {"marks": {"major": 1}}},
            "incapacitated",
        ),
        (
            "dying",
            {"score": 6, "die": 6},
            {"stress": {"counters": {"failure": [0, -2]}}},
            "stabilized",
        ),
        (
            "collapse",
            {"points": 40, "rounds": 4},
            {"collapse": {"degrees": {"4": {"fails_after": "2d6"}}}},
            "buried",
        ),
    ],
)
@pytest.mark.parametrize("method", [{}, {"trials": 1500, "seed": 1}])
def test_a_setting_moves_the_odds(name, values, rules, figure, method):
    usual, changed = (odds.ask(name, rules=each, **values, **method) for each in ({}, rules))
    assert changed.figures()[figure] < usual.figures()[figure] - 0.05


@pytest.mark.parametrize("method", [{}, {"exact": True}, {"trials": 1000}])
def test_a_changed_rule_changes_the_odds(monkeypatch, method):
    monkeypatch.setattr(resistance, "wear", lambda rating, damage: rating)
    assert odds.ask("penetrate", **THREE_LAYERS, **method).left[0] == {0: pytest.approx(1)}


def test_the_count_of_hits_does_not_depend_on_how_many_are_asked_about():
    # Only a natural 20 gives Ruin, so the count is a sum of seven geometric waits.
    found = odds.ask("demolish", structures=45, bonus=20)
    assert (found.mean, found.median) == (pytest.approx(140), 134)
    hull = odds.ask("penetrate", **THREE_LAYERS)
    long = odds.ask("penetrate", **THREE_LAYERS, hits=40).by_hit
    assert (hull.mean, hull.median) == (pytest.approx(1 + sum(1 - chance for chance in long)), 9)


def test_a_one_in_a_million_hit_is_counted():
    found = odds.ask("penetrate", damage="6d10-59", layers=["1 TSR"])
    assert (found.mean, found.median) == (
        pytest.approx(1e6),
        math.ceil(math.log(0.5) / math.log1p(-1e-6)),
    )


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("demolish", {"structures": [20, "steel"], "bonus": 20}),
        ("demolish", {"structures": ["ice"], "bonus": 90, "type": "cold"}),
        ("penetrate", {"damage": "6d10 MSD", "layers": ["121 MSR", "20 LSR", "60 TSR"]}),
        ("penetrate", {"damage": "6d10 MSD", "layers": ["30 MSR", "31 XSR", "60 TSR"]}),
        ("penetrate", {"damage": "0", "layers": ["1 TSR"]}),
        ("wound", {"damage": "d10", "score": 4, "proof": True}),
    ],
)
@pytest.mark.parametrize("method", [{}, {"exact": True}, {"trials": 100}])
def test_never_is_said_as_never(name, values, method):
    found = odds.ask(name, hits=3, **values, **method)
    assert (found.never, found.mean, found.median, found.by_hit) == (True, None, None, [0, 0, 0])
    assert str(found).startswith("Never")


def test_a_countdown_that_cannot_end_is_never_decided():
    still = dict.fromkeys(("crit", "success", "mixed", "failure", "miff"), (0, 0))
    found = odds.ask("dying", score=6, die=6, rules={"stress": {"counters": still}})
    assert (found.never, found.stabilized, found.dead) == (True, 0, 0)


def test_what_has_already_fallen_needs_no_hits():
    found = odds.ask("demolish", structures=[30, "30 ruin=7"], bonus=0, hits=2)
    assert (found.by_hit, found.mean, found.median) == ([1, 1], 0, 0)


@pytest.mark.parametrize("tolerance", [1e-10, 1e-3])
def test_a_bound_holds_for_every_chance(monkeypatch, tolerance):
    monkeypatch.setattr(solver, "TOLERANCE", tolerance)
    exact, found = (odds.ask("penetrate", **THREE_LAYERS, hits=9, exact=e) for e in (True, False))
    bound = found.certainty.left_out
    assert found.certainty.method == "bounded"
    assert tolerance / 1000 < bound <= tolerance
    pairs = list(zip(exact.by_hit, found.by_hit, strict=True))
    for true, given in zip(exact.left, found.left, strict=True):
        pairs += [(chance, given.get(left, 0)) for left, chance in true.items()]
    assert all(-1e-14 <= true - given <= bound + 1e-14 for true, given in pairs)


@pytest.mark.parametrize("trials", [3000, 300_000, 5_000_000])
def test_sampling_agrees_with_the_true_odds(trials):
    true = odds.ask("penetrate", **THREE_LAYERS, hits=9)
    found = odds.ask("penetrate", **THREE_LAYERS, hits=9, trials=trials, seed=3)
    margin = 2 * found.certainty.margin
    assert found.by_hit == pytest.approx(true.by_hit, abs=margin)
    assert found.left[1][0] == pytest.approx(true.left[1][0], abs=margin)
    assert found.mean == pytest.approx(true.mean, abs=8 / math.sqrt(found.count_trials))
    assert found == odds.ask("penetrate", **THREE_LAYERS, hits=9, trials=trials, seed=3)


def test_too_much_work_is_sampled_or_with_exact_refused():
    huge = read(rulings.Penetrate, {"damage": "2d1000000", "layers": ["1000000 TSR"], "hits": 1})
    found = odds.of(huge, method=Method(seed=1, effort=0.05))
    assert found.certainty.method == "sampled"
    assert found.by_hit[0] == pytest.approx(0.5, abs=2 * found.certainty.margin)
    with pytest.raises(Refused, match="`exact`"):
        odds.of(huge, method=Method(exact=True))


def test_progress_can_stop_the_work():
    def stop(share):
        raise KeyboardInterrupt

    layers = ["100 HSR", "60 MSR", "40 LSR", "200 TSR"]
    ruling = read(rulings.Penetrate, {"damage": "12d12 HSD", "layers": layers, "hits": 60})
    with pytest.raises(KeyboardInterrupt):
        odds.of(ruling, method=Method(progress=stop))


def test_a_count_too_long_to_work_out_is_estimated_and_says_so():
    # Each point of the outer layer takes a 6, and the first hit after the last of them kills.
    values = {"damage": "d6*100 LSD", "layers": ["200/1200 LSR", "200 TSR"]}
    found = odds.ask("penetrate", **values, rules={"resistance": {"rating": "original"}})
    assert (found.mean, found.median) == (pytest.approx(1201), pytest.approx(1199, abs=10))
    assert f"(from {found.count_trials:,} trials)" in str(found)


@pytest.mark.parametrize("method", [{"exact": True}, {"trials": 2000, "seed": 1}])
def test_a_zone_that_never_fails_or_goes_quiet_needs_a_number_of_rounds(method):
    rules = {"collapse": {"degrees": {"4": {"fails_after": None, "strike": 6}}}}
    with pytest.raises(Refused, match="Give `rounds`"):
        odds.ask("collapse", points=40, rules=rules, **method)
    found = odds.ask("collapse", points=40, rounds=3, strength=0, rules=rules, **method)
    assert found.pinned == pytest.approx(1 - Fraction(3, 4) ** 3, abs=2 * found.certainty.margin)
