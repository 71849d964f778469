import contextlib
import csv
import json
import os
import select
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

from petard import odds
from petard.cli import cli
from petard.demo import SIEGE
from petard.odds import charts
from tests.playing import words_in

PETARD = [sys.executable, "-c", "from petard.cli import main; main()"]
SCENE = """
[attacks.ram]
demolition = 30
damage = "2d6"
area = "10 ft radius"
[structures."=wall $x^$ <b>"]
durability = 30
zones = ["hall"]
[zones.hall]
[creatures.ada]
hp = 8
zone = "hall"
"""
WALL = '"=wall $x^$ <b>"'


def run(line, status=0):
    result = CliRunner().invoke(cli, words_in(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def data(line):
    return json.loads(run(f"{line} --json"))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    run(f"new {tmp_path}/t.petard --from {tmp_path}/scene.toml")
    return tmp_path / "t.petard"


def test_json_has_the_promised_keys():
    two = data("odds roll 2d2 --exact")
    assert (two["distribution"], two["mean"]) == ({"2": "1/4", "3": "1/2", "4": "1/4"}, "3")
    assert (two["at_least"]["3"], two["at_most"]["3"], two["method"]) == ("3/4", "3/4", "exact")
    assert data("odds demolish 30 --bonus 30 --hits 3 --exact")["by_hit"][-1] == "5963/8000"
    assert data('odds penetrate "2d8 LSD" "5 LSR" "20 TSR"')["by_hit"] == [3 / 64]
    assert data("odds wound 21 --score 3 --threshold 2 --hits 2")["by_hit"] == [0, 1]
    assert data("odds dying --score 6 --die 6")["stabilized"] == pytest.approx(0.110383, abs=1e-6)
    assert data("odds collapse --points 50 --rounds 3")["by_round"] == [0, 1, 1]


def test_every_answer_says_how_sure_it_is():
    assert run("odds roll 2d6").endswith("Exact.\n")
    assert "Within " in run("odds roll 2d6!")
    assert "Sampled: 500 trials with seed 4." in run("odds roll 2d6 --trials 500 --seed 4")
    assert 0 < data("odds roll 2d6!")["left_out"] < 1e-13


def test_the_terminal_shows_bars():
    lines = run("odds roll d2+d2 --at-least 3").splitlines()
    assert "At least 3: 75.0%." in lines
    assert [line.count("█") for line in lines if "█" in line] == [18, 36, 18]
    assert len(run("odds roll 50d100").splitlines()) < 50


def test_set_changes_a_rule():
    line = 'odds penetrate "10 LSD" "5 LSR" "20 TSR" --hits 2'
    assert data(line)["left"][0] == {"0": 1}
    assert data(f"{line} --set resistance.rating=original")["left"][0] == {"1": 1}


def test_a_range_sweeps_and_two_make_a_grid():
    line = data("odds demolish 30 --bonus 20..30:5 --hits 3 --exact")
    assert line["axes"] == {"bonus": [20, 25, 30]}
    assert line["points"][-1]["by_hit"][-1] == "5963/8000"
    grid = list(
        csv.DictReader(run('odds penetrate "1..2d8 LSD" "4..5 LSR" "20 TSR" --csv').splitlines())
    )
    assert [(row["damage"], row["outer layer"]) for row in grid] == [
        ("1", "4"),
        ("1", "5"),
        ("2", "4"),
        ("2", "5"),
    ]
    assert float(grid[-1]["destroyed"]) == 3 / 64


@pytest.mark.parametrize(
    ("line", "axes"),
    [
        ("demolish 10 --bonus -2..1", {"bonus": [-2, -1, 0, 1]}),
        ("roll 2d6-1..2", {"expression": [1, 2]}),
        ("dying --score 3..1 --die 4..8", {"score": [3, 2, 1], "die": [4, 6, 8]}),
        ('demolish "brick ruin=0..1" --bonus 20', {"structures": [0, 1]}),
    ],
)
def test_ranges_as_people_type_them(line, axes):
    assert data(f"odds {line}")["axes"] == axes


def test_a_sweep_shows_the_figure_asked_for():
    text = run("odds demolish 45 --bonus 19..20 --figure mean")
    assert [line.split()[:4] for line in text.splitlines()[2:4]] == [
        ["19", "0%", "never", "never"],
        ["20", "0%", "134", "140"],
    ]


def test_the_library_sweeps_python_ranges():
    found = odds.sweep("demolish", structures=[range(30, 32)], bonus=30, hits=3)
    assert found.shown()[30,] == pytest.approx(5963 / 8000)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("odds demolsh 30", 'Did you mean "demolish"'),
        ("odds roll 2d6r1", "means two things"),
        ("odds roll 10000d100 --exact", "too large"),
        ("odds roll d6 --exact --trials 5", "Keep one"),
        ("odds roll d6 --trials 0", "trials can be"),
        ("odds roll d6 --csv --json", "not both"),
        ("odds roll d6 --plot odds.gif", ".png or .svg"),
        ("odds roll d6 --plot no/such/odds.png", "no folder"),
        ("odds demolish 30 --bonus 999..1001", "--bonus: "),
        ("odds demolish 1..2 --bonus 1..2 --hits 1..2", "3 ranges"),
        ("odds demolish 1..99 --bonus 1..99", "limit is 2,500"),
        ("odds demolish 30 --bonus 1..9:0", "step of 0"),
        ("odds demolish 30 --bonus 1..9 --figure maen", 'Did you mean "mean"'),
        ("odds dying --score 6 --die 1..3", "no number in that range"),
    ],
)
def test_bad_input_is_refused_with_the_reason(line, reason):
    assert reason in run(line, status=2)


def test_odds_and_simulation_leave_the_table_as_it_was(table):
    before = table.read_bytes()
    found = data(f"odds attack {table} ram {WALL} ada --exact")
    assert found["creatures"]["ada"]["down"] == "5/12"
    assert found["structures"][WALL.strip('"')]["breached"] == "11/20"
    sampled = data(f"simulate {table} ram ada --trials 400 --seed 1")
    low, high = sampled["intervals"]["creatures"]["ada"]["down"]
    assert low < 5 / 12 < high
    assert table.read_bytes() == before


def test_attacks_simulations_and_settings_take_ranges_too(table):
    rows = list(
        csv.DictReader(run(f"odds attack {table} ram {WALL} --bonus 25..30:5 --csv").splitlines())
    )
    assert [row["'=wall $x^$ <b> breached"] for row in rows] == ["0.3", "0.55"]
    points = data(f"simulate {table} ram ada --damage 3 --hits 2..3 --trials 5")["points"]
    assert [point["creatures"]["ada"]["down"] for point in points] == [0, 1]
    points = data("odds wound 21 --score 3 --set stress.marks.minor=3..4")["points"]
    assert [point["by_hit"] for point in points] == [[0], [1]]


def test_exact_shows_fractions_that_are_short_enough_to_read():
    assert "within 3 hits: 5963/8000 (74.5%)." in run(
        "odds demolish 30 --bonus 30 --hits 3 --exact"
    )
    assert "within 40 hits: 99.9%." in run("odds demolish 30 --bonus 16 --hits 40 --exact")
    assert "/" not in run("odds demolish 30 --bonus 30 --hits 3")
    assert data("odds dying --score 6 --die 4 --exact")["left_out"] == "0"


def test_structures_and_layers_are_named_as_in_their_rulings():
    assert data("odds demolish brick 30 --bonus 30")["names"] == ["outer brick", "inner structure"]
    assert "Inner layer after 1 hit" in run("odds penetrate 2d8LSD 5LSR 20TSR")


def test_the_report_answers_what_was_asked():
    assert "From 5 to 8: 55.6%." in run("odds roll 2d6 --at-least 5 --at-most 8")
    assert "Gets out before it fails: 75.0%." in run("odds collapse --points 50 --rounds 1")


def test_a_sweep_too_long_to_hold_is_refused():
    assert "too long to hold" in run("odds roll d100000..101000", 2)


def test_a_huge_range_in_place_of_a_word_is_refused(table):
    assert "no number" in run(f"odds attack {table} ram ada --technique 1..99999999999", 2)


def test_a_sweep_over_the_map_shows_harm_by_x_and_y():
    first = run(f"odds attack {SIEGE} trebuchet --at 40..60:10,30..40:10").splitlines()[0]
    assert first == "Maren hurt, by x and y"


def test_names_stay_text_in_a_spreadsheet(table):
    rows = list(csv.DictReader(run(f"odds attack {table} ram {WALL} --csv").splitlines()))
    assert rows[0]["name"] == "'=wall $x^$ <b>"


@pytest.mark.parametrize(
    "line",
    [
        "odds roll 3d6!",
        "odds demolish 99 --bonus 0",
        "odds wound 2d6 --score 4 --hits 9 --trials 200",
        "odds collapse --points 30 --rounds 5",
        "odds demolish 45 --bonus 18..22 --figure mean",
        "odds dying --score 4..6 --die 4..8",
        f"simulate TABLE ram {WALL} ada --hits 3 --trials 50",
    ],
)
def test_each_kind_of_answer_makes_a_chart(line, table):
    chart = table.with_name("odds.svg")
    run(f"{line.replace('TABLE', str(table))} --plot {chart}")
    groups = ElementTree.parse(chart).iter("{http://www.w3.org/2000/svg}g")
    assert any(group.get("id") == "axes_1" for group in groups)


def test_a_chart_shows_no_number_that_cannot_be():
    marks = charts.figure(odds.ask("wound", damage="2d6", score=6)).axes[2]
    low, high = marks.get_xlim()
    assert (marks.get_xlabel(), [n for n in marks.get_xticks() if low <= n <= high]) == (
        "Marks",
        [0],
    )


def test_a_chart_can_be_a_png(tmp_path):
    run(f"odds roll 2d6 --plot {tmp_path}/odds.PNG")
    with Image.open(tmp_path / "odds.PNG") as chart:
        assert (chart.format, chart.width) == ("PNG", 1200)


def test_small_questions_do_not_wait_for_numpy():
    script = (
        "import sys; from petard.cli import cli\n"
        "for line in 'roll 4d6kh3', 'demolish 30 --bonus 20', 'collapse --points 30 --sealed':\n"
        "    cli(['odds', *line.split()], standalone_mode=False)\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and a pseudo-terminal")
@pytest.mark.parametrize("ending", ["Ctrl-C", "killed"])
def test_a_long_simulation_shows_progress_and_leaves_no_worker(table, ending):
    stop, signal_number, status = {
        "Ctrl-C": (os.killpg, signal.SIGINT, 1),
        "killed": (os.kill, signal.SIGKILL, -signal.SIGKILL),
    }[ending]
    ours, theirs = os.openpty()
    line = ["simulate", str(table), "ram", "ada", "--hits", "20", "--trials", "800000"]
    options = {"stderr": theirs, "start_new_session": True, "env": os.environ | {"TERM": "xterm"}}
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*PETARD, *line, "--workers", "2"], **options) as process:
        os.close(theirs)
        shown = b""
        while b"Working" not in shown:
            shown += os.read(ours, 4096)
        stop(process.pid, signal_number)
        # The terminal closes when the last process that holds it has gone.
        with contextlib.suppress(OSError):
            while True:
                assert select.select([ours], [], [], 30)[0], "a worker is still running"
                if not (more := os.read(ours, 4096)):
                    break
                shown += more
    os.close(ours)
    assert (process.returncode, b"Traceback" in shown) == (status, False)
