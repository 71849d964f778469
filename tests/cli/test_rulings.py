import pytest


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ('roll "4d6kh3+2" --dice 1,5,3,6', {"total": 16}),
        ("roll -1 + d6 --dice 4", {"total": 3}),
        (
            'demolish "brick ruin=4" 30 --bonus 30 --dice 17',
            {"structures": [{"ruin": 7, "stage": "razed"}, {"ruin": 1, "stage": "battered"}]},
        ),
        (
            'demolish "Soft Wood ruin=6" 20 --bonus 30 --no-spill --dice 17',
            {"structures": [{"ruin": 7, "stage": "razed"}, {"ruin": 0, "stage": "undamaged"}]},
        ),
        (
            "demolish ice --bonus 10 --type fire --dice 10",
            {"structures": [{"ruin": 1, "stage": "battered"}]},
        ),
        ("demolish 10 --bonus -5 --dice 15", {"structures": [{"ruin": 1, "stage": "battered"}]}),
        ('penetrate "10 LSD" "5 LSR" "20 TSR"', {"layers": [{"left": 3}, {"left": 10}]}),
        (
            'penetrate "2d8 LSD" "5 LSR" "20 TSR" --hits 2 --dice 5,5,6,4',
            {"layers": [{"left": 0}, {"left": 0}]},
        ),
        (
            'penetrate "10 LSD" "5 LSR" "20 TSR" --hits 2 --set resistance.rating=original',
            {"layers": [{"left": 1}, {"left": 0}]},
        ),
        (
            "wound 2d6 --score 6 --crit --dice 6,3,8,10,2",
            {
                "damage": 9,
                "stress_dealt": 5,
                "track": 5,
                "fallout": None,
                "marks": 0,
                "countdown_die": None,
            },
        ),
        ("wound d8 --score 5 --crit --extra 1d4 --dice 5,4", {"damage": 9, "stress_dealt": 2}),
        ("wound 21 --score 5 --stress 5 --proof", {"fallout": "minor", "marks": 1, "track": 0}),
        ("wound 21 --score 6 --spent 2", {"fallout": "minor", "incapacitated": False}),
        (
            "wound 21 --score 5 --stress 5 --bane --marks 2",
            {"fallout": "severe", "marks": 4, "incapacitated": True, "countdown_die": 8},
        ),
        ("dying --score 6 --die d4 --dice 1,2,3", {"stabilized": True}),
        ("dying --score 6 --die 4 --dice 7,20,9", {"stabilized": False}),
        ("collapse --points 50 --weight heavy --dex 7", {"degree": 5, "failed_in_round": 2}),
        ("collapse --points 50 --rounds 1", {"degree": 5, "failed_in_round": None}),
        ("collapse --points 19", {"degree": 1, "failed_in_round": None}),
        ("collapse --points 0", {"degree": 0, "failed_in_round": None}),
    ],
)
def test_answers(petard, line, answer):
    assert petard.json(line).items() >= answer.items()
    assert petard(line).strip()


def test_a_seed_gives_the_command_and_the_library_the_same_roll(petard):
    from petard import roll

    assert petard("roll 20d20 --seed 4") == f"{roll('20d20', seed=4)}\n"


def test_prompts_say_what_each_roll_is_for_and_ask_again_after_a_slip(petard):
    result = petard.run("wound 2d6 --score 5 --extra d4 --ask", keys="13\n11\n\n")
    assert result.stderr.count("Roll 2d6 for damage") == 2
    assert "2d6 cannot total 13" in result.stderr
    assert "Damage 2d6 = 11, and extra d4" in result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roll 2d6 --dice 1,2,3", "left over"),
        ("roll 2d6 --dice 7", "does not fit"),
        ("roll 2d6r1", "EXPRESSION: "),
        ("demolish brik --bonus 3", 'Did you mean "brick"'),
        ('demolish "brick ruin=9" --bonus 3', "ruin: "),
        ("demolish -30 --bonus 3", "out of range"),
        ("demolish 30 --bonus 1e9", "--bonus: "),
        ('penetrate "5 LSR" "5 LSR"', "is a rating"),
        ('penetrate 5 "5 LSR" --hits 0', "--hits: "),
        ("wound -5 --score 5", "out of range"),
        ("wound 5 --score 20", "Use 1 to 19"),
        ("wound 5 --score 4 --stress 3 --spent 2", "do not fit"),
        ("dying --score 5 --die 10", "--die: "),
        ("collapse --points -1", "--points: "),
        ("collapse --points 10 --weight hevy", 'Did you mean "heavy"'),
        ("wound 10000d6 --score 5 --hits 10000", "Do it in parts"),
        ("rol 2d6", 'Did you mean "roll"'),
    ],
)
def test_refusals(petard, line, message):
    assert message in petard.refusal(line)
