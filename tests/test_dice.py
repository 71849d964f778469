import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from petard import Dice, Refused, RollNeeded, roll
from petard.dice import Ask, Cup, Roll, answered, parse
from petard.dice.expression import bounds


def typed(notation, faces):
    cup = Cup(faces=faces, ask="all")
    result = Dice(cup).roll(notation, "a test")
    cup.finish()
    assert sum(len(throw.rolled) for throw in result.throws) == len(faces.split())
    return result


@pytest.mark.parametrize(
    ("spellings", "faces", "total"),
    [
        (["4d6kh3", "4d6k3", "4d6dl1", "4d6d1", "4d6pl1", "4d6dl", "4D6 KH 3"], "1 5 3 6", 14),
        (["2d20kl1", "2d20kl", "2d20dh1", "2d20ph1"], "17 4", 4),
        (["2d20kh", "2d20k"], "17 4", 17),
        (["5d6dl1dh1", "5d6kh4dh1"], "1 2 3 4 6", 9),
        (["2d6!", "2d6x", "2d6e6", "2d6!6", "2d6x=6", "2d6!>6"], "6 2 6 1", 15),
        (["2d6!>=5", "2d6x>=5", "2d6e>=5"], "5 6 5 1 2", 19),
        (["2d6!!", "2d6!!6"], "6 2 6 1", 15),
        (["2d6!!5", "2d6!5"], "6 5 2", 13),
        (["3W6+2", "3w6 + 2", "3d+2", "3D + 2", "W6+2W6+2"], "1 2 6", 11),
        (["1d6+2×3", "1d6 + 2 × 3", "1d6+2 * 3"], "4", 10),
        (["2d-1"], "6 6", 11),
        (["2dx2", "2d×2", "2d6×2"], "6 5", 22),
        (["1d20>=19+5", "1d20cs>=19*6"], "19", 6),
        (["1d100/20", "1d100/10-4", "1d100+2*3-82"], "80", 4),
        (["2d6xo"], "6 2 6", 14),
        (["2d6ro1", "2d6ro", "2d6ro<=1", "2d6ro<1"], "1 4 1", 5),
        (["2d6ro1ro2", "2d6ro<=2"], "1 2 3 1", 4),
        (["2d6rr1"], "1 4 1 1 3", 7),
        (["2d6ro1!"], "1 6 6 2 3", 17),
        (["3d6min2", "3d6mi2"], "1 1 6", 10),
        (["3d6max5", "3d6ma5"], "1 6 6", 11),
        (["3d6cs>=4", "3d6>=4", "3d6cs>3", "3d6≥4"], "3 4 6", 2),
        (["3d6cs<4", "3d6<=3", "3d6cs=3"], "3 4 6", 1),
        (["d%", "1d100"], "00", 100),
        (["d10"], "0", 10),
        (["4dF", "4df"], "-1 0 1 1", 1),
        (["2d6x10", "2d6 × 10", "2d6*10", "10 * 2d6", "10x(2d6)"], "3 4", 70),
        (["2d6 x 2", "2d6x(1+1)"], "3 4", 14),
        (["1d20-2", "1d20−2", "1d20 – 2", "d20 + -2", "1d20\u00a0-\u00a02", "-2+d20"], "9", 7),
        (["/r 1d6+1", "/roll d6+1", "!r 1d6+1", "[[1d6+1]]", "1d6[fire]+1 # burn"], "4", 5),
        (["8 (2d6 + 1)", "8(2d6+1)", "1 + (2d6)", "+2d6+1", "2d6+1[+1 sword]"], "6 6", 13),
        (["(1d6+2)*3", "3*(2+1d6)"], "4", 18),
        (["1d6/4"], "3", 0),
        (["-1d6/4"], "3", -1),
        (["10-2-3+0d6"], "", 5),
    ],
)
def test_every_spelling_of_one_meaning(spellings, faces, total):
    for spelling in spellings:
        if faces:
            assert typed(spelling, faces).total == total, spelling
        else:
            assert roll(spelling).total == total


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ("2d6r1", "ro to reroll once, or rr"),
        ("3d6>4", ">=4 or >=5"),
        ("2d6!>5", ">=5 or >=6"),
        ("2d6ro<3", "<=3 or <=2"),
        ("2d10x10", r"\*10 to multiply, or !10"),
        *[(text, "cs marks criticals") for text in ("1d20cs>19+5", "d20cs20", "2d20kh1cs>18")],
        *[(text, "cs marks criticals") for text in ("1d20cs>=19+5", "2d10cs>9+3", "2d6cs>6")],
        ("1d20cf<3", "cf marks fumbles"),
        ("5d10!!kh3", "compounds"),
        *[(text, "critical range") for text in ("1d8+4/19-20", "2d4/18–20/×2", "1d8+4/20")],
        *[(text, "critical range") for text in ("1d8+3/×3", "1d12/x3")],
        *[(text, "what is multiplied") for text in ("1d8+3 x3", "1d4+1 × 10")],
        ("1d20+7/+2", "list of bonuses"),
        *[(text, "half a die") for text in ("1/2d6", "2d6 + 1/2d6")],
        ("2-12", "range.*2d6"),
        ("2 – 7", r"range.*1d6\+1"),
        ("3-18+2", "range.*3d6"),
        *[(text, "chained keeps") for text in ("10d6k1k2k3", "4d6kh1kl1", "4d6pl1pl2")],
        ("3d", "number of sides"),
        ("d+2", "number of sides"),
        ("2(1d6)", "to multiply"),
        ("2 (1d6)", "not the average"),
        ("1d20 + 5 (1d4)", "not the average"),
        ("1d20 [+5]", "cannot read"),
        ("d1!", "never end"),
        ("1d6rr<=6", "never end"),
        ("1d6/0", "divide by zero"),
        ("6/(1d2-1)", "divide by zero"),
        ("1d20 fire", 'cannot read "fire"'),
        ("1d20 5", 'cannot read "5"'),
        ("2d6 d4", 'cannot read "d4"'),
        ("2d6d4", "keeps no dice"),
        ("1d6+", "stops short"),
        ("", "stops short"),
        ("(1d6", "closing bracket"),
        ("1.5d6", "cannot read"),
        ("d0", "1 to 1,000,000 sides"),
        ("d1000001", "1 to 1,000,000 sides"),
        ("100001d6", "100,000"),
        ("10000d1000!>=2", "100,000"),
        ("(" * 31 + "1" + ")" * 31, "30 deep"),
        ("1+" * 500 + "1", "1,000 characters"),
        ("999999*999999*999999", "limit"),
    ],
)
def test_unclear_or_endless_notation_is_refused(notation, message):
    with pytest.raises(Refused, match=message):
        roll(notation)


def test_limits_are_well_above_play():
    assert 100_000 <= roll("100000d6").total <= 600_000
    assert roll("(" * 30 + "1" + ")" * 30).total == 1
    assert roll("1+" * 499 + "1").total == 500


@pytest.mark.parametrize(
    ("notation", "faces", "shown"),
    [
        ("d20", "17", "d20 (17)"),
        ("1d20+7", "17", "1d20 (17) + 7 = 24"),
        ("4d6kh3", "1 5 3 6", "4d6kh3 (1, 5, 3, 6 → 3, 5, 6) = 14"),
        ("(2d6+1)*2-(d4-1)", "3 4 2", "(2d6 (3, 4) + 1) × 2 − (d4 (2) − 1) = 15"),
        ("12/(2*d2)", "2", "12 ÷ (2 × d2 (2)) = 3"),
    ],
)
def test_every_face_is_shown(notation, faces, shown):
    assert str(typed(notation, faces)) == shown


def test_a_logged_roll_is_shown_even_if_its_notation_is_now_refused():
    assert str(Roll("2-12", -10)) == "2-12 = -10"


def test_a_seed_repeats_and_faces_are_fair():
    assert roll("20d20", seed=5) == roll("20d20", seed=5) != roll("20d20", seed=6)
    faces = roll("60000d6", seed=1).throws[0].rolled
    assert all(9600 < faces.count(face) < 10400 for face in range(1, 7))


def test_the_global_generator_is_left_alone():
    state = random.getstate()
    roll("8d6")
    Dice.seeded().roll("8d6", "a test")
    assert random.getstate() == state


def test_missing_faces_are_rolled_and_spare_ones_refused():
    assert Dice.typed(6).roll("3d6", "damage").throws[0].rolled[0] == 6
    with pytest.raises(Refused, match='left over: "3"'):
        typed("2d6", "1 2 3")
    with pytest.raises(Refused, match='"7" does not fit 2d6'):
        typed("2d6", "1 7")


def test_secret_rolls_take_no_typed_face_and_shift_no_open_one():
    plain, with_secret = Dice(Cup(3, "6")), Dice(Cup(3, "6"))
    with_secret.secret().roll("6d12", "timing")
    assert plain.roll("9d6", "damage") == with_secret.roll("9d6", "damage")


def test_only_the_party_is_asked_unless_everyone_is():
    Dice(Cup(ask="party")).of("orc", "others").roll("d20", "a save")
    Dice(Cup(ask="all")).secret().roll("d20", "timing")
    with pytest.raises(RollNeeded) as needed:
        Dice(Cup(ask="all")).of("orc", "others").roll("d20", "a save")
    again = Dice(Cup(ask="all", answers={needed.value.key: "13"}))
    assert again.of("orc", "others").roll("d20", "a save").total == 13


@pytest.mark.parametrize(
    ("dice", "text", "total"),
    [
        ("3d6", "1, 2 3", 6),
        ("3d6", "11", 11),
        ("d8+3", "7", 10),
        ("d8+3", "=7", 7),
        ("d8+3", "11", 11),
    ],
)
def test_an_answer_is_faces_or_a_total(dice, text, total):
    assert answered(Ask(dice, "damage"), text).total == total


@pytest.mark.parametrize("text", ["19", "2", "1 2", "1 2 3 4", "1 2 7", "passed", "="])
def test_an_impossible_answer_is_refused(text):
    with pytest.raises(Refused):
        answered(Ask("3d6", "damage"), text)


def test_critical_dice_need_their_faces():
    with pytest.raises(Refused, match="each face"):
        answered(Ask("2d6", "damage", needs_faces=True), "9")


PIECES = ["d", "d6", "2d4", "1", "3", "10", "0", "kh", "kl", "dl", "ro", "rr", "min", "max", "cs"]
PIECES += [">=", "[a]", *"+-*/()!xr<=%f#w×"]


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_is_refused_or_rolls_within_its_bounds(text):
    try:
        low, high = bounds(parse(text))
    except Refused:
        return
    result = roll(text, seed=1)
    assert low <= result.total <= high
    assert str(result).rstrip(")").endswith(str(result.total))
