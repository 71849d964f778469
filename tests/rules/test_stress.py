import pytest

from petard import Dice, Refused
from petard.rules import stress
from petard.rules.stress import Character, Countdown, Proof, Rules, Scar, Track


def holding(score, held=0, spent=0, **others):
    return Character(
        {"nerve": score}, {"nerve": held}, {"nerve": spent}, **{"threshold": 9, **others}
    )


def test_five_damage_to_one_stress_rounded_up():
    damage = (-3, 0, 1, 5, 6, 21, 25, 26)
    assert [stress.to_stress(each) for each in damage] == [0, 0, 1, 1, 2, 5, 5, 6]


FIRE = (Proof("fire"),)


@pytest.mark.parametrize(
    ("character", "damage", "fallout", "marks", "track"),
    [
        (holding(4, 1), 15, None, 0, 4),
        (holding(4, 1), 16, "minor", 1, 0),
        (holding(5, 5), 21, "major", 3, 0),
        (holding(5, 5), 26, "severe", 3, 0),
        (holding(5, 5, proof=FIRE), 21, "minor", 1, 0),
        (holding(5, 5, bane=("fire",)), 21, "severe", 3, 0),
        (holding(5, 5, bane=("fire",)), 60, "severe", 3, 0),
        (holding(5, 5, proof=FIRE, bane=("physical",)), 21, "major", 3, 0),
        (holding(5, 5, proof=(*FIRE, Proof("physical"))), 21, "minor", 1, 0),
        (holding(5, 5, proof=(Proof("mental"), Proof("cold"))), 21, "major", 3, 0),
        (holding(6, spent=2), 21, "minor", 1, 0),
        (holding(5, 5, proof=FIRE), 1, "narrative", 0, 0),
        (holding(4, proof=(Proof("fire", 3),)), 23, None, 0, 4),
    ],
)
def test_a_hit(character, damage, fallout, marks, track):
    wound = stress.wound(character, damage, type="fire")
    after = wound.after.track("nerve")
    assert (wound.strain.fallout, wound.after.marks, after.stress) == (fallout, marks, track)
    assert after.spent == character.track("nerve").spent


def test_the_settings_for_fallout_and_marks():
    assert stress.wound(holding(3), 21, rules=Rules(fallout_from="hit")).strain.fallout == "major"
    assert stress.wound(holding(3), 21, rules=Rules(marks_from="stress")).after.marks == 2


@pytest.mark.parametrize(
    ("dice", "faces", "extra", "damage", "dealt"),
    [
        ("d12", (12, 12, 3), 0, 12, 5),
        ("2d6", (6, 3, 8, 10, 2), 0, 9, 5),
        ("d8", (5,), 4, 9, 2),
        ("2d6kl1", (6, 3), 0, 3, 1),
        ("d20", (20,), 0, 20, 4),
    ],
)
def test_critical_dice(dice, faces, extra, damage, dealt):
    table = Dice.typed(*faces)
    base = table.roll(dice, "damage")
    bonus = sum(each.stress for each in stress.critical(base.maxima, table))
    wound = stress.wound(holding(19), base.total + extra, bonus=bonus)
    assert (wound.damage, wound.stress) == (damage, dealt)
    assert sum(len(roll.throws[0].rolled) for _, roll in table.chance.rolls) == len(faces)


def test_a_critical_chain_can_be_set_to_stop_after_one_reroll():
    assert stress.explode(6, Dice.typed(8, 10), Rules(critical="once")).rerolls == ((8, 8),)


def test_healing_converts_alike_and_leaves_marks():
    hurt = holding(5, 4, marks=2)
    assert [stress.heal(hurt, n, "nerve").track("nerve").stress for n in (6, 99)] == [2, 0]
    assert stress.heal(hurt, 99, "nerve").marks == 2


WOLF = Character({"might": 5, "finesse": 3, "nerve": 6, "seep": 6, "heart": 2}, threshold=3)


@pytest.mark.parametrize(
    ("result", "fate"), [("success", "stabilized"), ("failure", "dead"), ("mixed", "stabilized")]
)
def test_the_dire_wolf_goes_down_and_five_tests_decide(result, fate):
    wound = stress.wound(WOLF, 26, "finesse")
    wolf, states = wound.after, []
    assert (wound.strain.fallout, wolf.countdown) == ("major", Countdown(6, 6, 6))
    while wolf.countdown:
        wolf = stress.with_countdown(wolf, stress.count_down(wolf.countdown, result))
        states.append(wolf.state)
    assert states == ["dying"] * 4 + [fate]


@pytest.mark.parametrize(
    ("damage", "bane", "die"), [(5, (), 4), (15, (), 6), (30, (), 8), (5, ("physical",), 6)]
)
def test_the_countdown_die_follows_the_fallout(damage, bane, die):
    assert stress.wound(holding(4, 4, threshold=1, bane=bane), damage).after.countdown.die == die


def test_who_is_left_dying():
    assert stress.wound(WOLF, 99, hero=False).after.state == "down"
    assert stress.wound(WOLF, 99, rules=Rules(campaign="light")).after.state == "away"
    assert stress.set_marks(WOLF, 9).countdown.die == 4
    assert stress.set_marks(WOLF, 9).marks == 3


def test_reading_a_test():
    results = [stress.result_of(face, Track(6, spent=2)) for face in (1, 2, 3, 5, 6, 7, 19, 20)]
    assert results == ["mixed", "mixed", "success", "success", "crit", "failure", "failure", "miff"]


def test_counters_never_rise_above_the_die():
    assert stress.count_down(Countdown(6, 6, 6), "crit") == Countdown(6, 5, 6)
    assert stress.count_down(Countdown(6, 3, 3), "crit") == Countdown(6, 2, 4)
    assert stress.count_down(Countdown(6, 3, 3), "miff") == Countdown(6, 4, 2)


def test_hits_on_the_fallen():
    dying = stress.with_countdown(stress.set_marks(WOLF, 3), Countdown(4, 2, 3))
    assert stress.wound(dying, 99).after.countdown == Countdown(4, 2, 3)
    stable = stress.with_countdown(dying, Countdown(4, 1, 3))
    assert stress.wound(stable, 5).after.state == "stabilized"
    assert stress.wound(stable, 99).after.countdown == Countdown(8, 8, 8)


def test_recovery_owes_one_scar_and_the_dead_stay_dead():
    dying = stress.set_marks(WOLF, 3)
    restored = stress.set_marks(dying, 2)
    assert (restored.state, restored.countdown, restored.scars_owed) == ("standing", None, 1)
    assert stress.set_marks(restored, 1).scars_owed == 1
    assert stress.set_marks(stress.with_countdown(dying, Countdown(4, 4, 1)), 0).state == "dead"
    assert stress.set_marks(stress.set_marks(WOLF, 3, hero=False), 0, hero=False).scars_owed == 0


def test_a_long_rest():
    assert stress.long_rest(holding(5, 2, 1, marks=3), 2) == Character(
        {"nerve": 5}, threshold=9, marks=1
    )
    dying = stress.set_marks(WOLF, 3)
    rested = stress.long_rest(stress.with_countdown(dying, Countdown(4, 1, 4)))
    assert (rested.state, rested.marks, rested.scars_owed) == ("standing", 2, 1)
    with pytest.raises(Refused, match="cannot rest"):
        stress.long_rest(dying)


@pytest.mark.parametrize(("gained", "score"), [("nerve", 4), ("instinct", 6)])
def test_a_scar_moves_a_point(gained, score):
    hero = Character({"finesse": 4, "nerve": 3, "instinct": 5}, {"finesse": 4}, scars_owed=1)
    after = stress.take_scar(hero, Scar("finesse", gained))
    assert (after.track("finesse"), after.track(gained).score) == (Track(3, 3), score)
    assert (after.marks, after.scars_owed) == (0, 0)
    with pytest.raises(Refused, match="owes no Scar"):
        stress.take_scar(after, Scar("finesse", gained))
