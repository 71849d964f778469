"""Each front end names fields and actions in its own terms, in every message."""

import ast
import json
import pickle
import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import petard
from petard import Refused, Table
from petard.cli import cli
from petard.cli.command_wording import CommandWording
from petard.geometry.lines import Stroke
from petard.odds.work import TooLarge
from petard.parsing.messages import PYTHON, Advice, Key, Use
from petard.parsing.refusals import at
from petard.rulings import RULINGS
from petard.scene.actions import ACTIONS, Attack
from petard.web.wording import API, PAGE
from tests.maps.builders import HOUSE, encoded, foundry, uvtt
from tests.web.serving import watching

ROOT = Path(petard.__file__).parent
COMMAND_SYNTAX = re.compile(r"(?<![\w-])--[a-z]| --$|\bpetard [a-z]|\bFILE\b|\b[Ss]et [\w. ]+=\w")
# A server is only ever started from the command line.
HOW_TO_START_THE_SERVER = "See --allow-origin.", "which petard serve prints"


def nodes():
    """Yield the syntax outside cli/, less the docstrings, which are the commands' help."""
    for path in ROOT.rglob("*.py"):
        if path.relative_to(ROOT).parts[0] != "cli":
            found = list(ast.walk(ast.parse(path.read_text("utf-8"))))
            docstrings = {node.value for node in found if isinstance(node, ast.Expr)}
            yield from (node for node in found if node not in docstrings)


def references(kind):
    """Return the first argument of every reference of a kind that the source spells out."""
    return {
        node.args[0].value
        for node in nodes()
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == kind.__name__
        and isinstance(node.args[0], ast.Constant)
    }


def commands(group=cli):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def test_no_text_outside_the_command_line_has_its_syntax():
    texts = [n.value for n in nodes() if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    found = [text for text in texts if COMMAND_SYNTAX.search(text)]
    assert [text for text in found if not any(ok in text for ok in HOW_TO_START_THE_SERVER)] == []


def test_every_key_in_a_message_is_a_real_option():
    everything = list(nodes())
    in_paths = {
        node.args[0]
        for node in everything
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "at"
    }
    names = {
        node.args[0].value
        for node in everything
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "Key"
        and node not in in_paths
        and isinstance(node.args[0], ast.Constant)
    }
    options = {param.name.removeprefix("no_") for each in commands() for param in each.params}
    assert "origin" in names
    assert {name.partition(".")[0] for name in names} <= options


def test_every_action_in_a_message_exists():
    assert {"shore"} <= references(Use) <= {*ACTIONS, *RULINGS}


def test_the_command_line_words_all_advice_and_no_front_end_has_any_to_spare():
    assert set(CommandWording.advice) == references(Advice)
    for wording in API, PAGE:
        assert set(wording.advice) <= references(Advice)


@pytest.mark.parametrize(
    ("part", "python", "command", "api", "page"),
    [
        (Key("origin"), "`origin`", "--from", '"origin"', "“From position”"),
        (Key("targets"), "`targets`", "TARGETS", '"targets"', "“Targets”"),
        (Key("area", "5 ft"), "`area='5 ft'`", '--area "5 ft"', '"area": "5 ft"', "“Area”: 5 ft"),
        (Key("crit", True), "`crit=True`", "--crit", '"crit": true', "“Critical”"),
        (
            Use("set", Key("values.hp", 3)),
            "`Set(values={'hp': 3})`",
            "set hp=3",
            '"set" with "values": {"hp": 3}',
            "“Overrule” with “Hit points”: 3",
        ),
    ],
)
def test_a_reference_in_each_front_end(part, python, command, api, page):
    with click.Context(cli) as context:
        typed = CommandWording(cli.get_command(context, "attack"))
        texts = [wording.text(part) for wording in (PYTHON, typed, API, PAGE)]
    assert texts == [python, command, api, page]


def test_a_refusal_crosses_between_processes_whole():
    with pytest.raises(TooLarge) as raised, at(Key("hits")), at("a name"):
        raise TooLarge
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), copy.fields) == (TooLarge, ["hits", "exact"])
    assert copy.worded(PAGE).startswith("Hits: a name: that is too large")
    assert "Leave out “Exact” for" in copy.worded(PAGE)


def test_a_refusal_from_a_subprocess_names_its_key(served):
    body = {"expression": "1000d1000kh500", "exact": True}
    reply = served.api.post("/api/odds/roll", json=body).json()
    assert 'Leave out "exact"' in reply["error"]
    assert reply["fields"] == ["exact"]


def test_a_refusal_names_a_key_to_a_bot_and_a_label_to_a_page(served, board):
    path, body = f"{board.path}/actions/attack", {"damage": 1, "targets": "ilse", "inside": "hall"}
    reply = served.api.post(path, json=body).json()
    assert reply["error"].endswith('"area": "10 ft radius".')
    assert reply["fields"] == ["area"]
    with served.client() as page:
        page.get(served.gm_link)
        assert page.post(path, json=body).json()["error"].endswith("“Area”: 10 ft radius.")
    assert board.post("/undo").json() == {"error": "there is nothing to undo."}


def test_the_api_gives_the_path_of_a_faulty_key(board, served):
    body = {"names": ["ilse"], "values": {"stress": {"nerve": "much"}}}
    reply = served.api.post(f"{board.path}/actions/set", json=body).json()
    assert reply["fields"] == ["stress.nerve"]


def test_a_name_is_never_taken_for_a_reference(served, tmp_path):
    scene = {"creatures": {"inside": {"hp": 5}, "--in": {"hp": 5, "state": "dead"}}}
    table = served.table(scene=scene)
    reply = served.api.post(f"{table.path}/actions/heal", json={"creatures": "--in", "amount": 1})
    assert reply.json()["error"].startswith("--in is dead.")
    Table.new(tmp_path / "t.petard").close()
    run = CliRunner().invoke
    run(cli, ["create", str(tmp_path / "t.petard"), "creature", "values", "hp=5"])
    failed = run(cli, ["set", str(tmp_path / "t.petard"), "values", "hp=many"])
    assert failed.stderr.startswith("Error: values: hp: expected a number")


def test_python_gets_keywords(tmp_path):
    with Table.new(tmp_path / "t.petard") as table, pytest.raises(Refused) as raised:
        table.do(Attack(origin=(0, 0), by="ilse", damage="1"))
    assert str(raised.value) == "give `origin` or `by`, not both."


def test_an_import_s_saved_summary_is_worded_for_whoever_reads_it(served, tmp_path):
    def summary(table):
        with watching(served.api, f"{table.page}events") as events:
            return next(events)[1]

    table = served.table(file=("inn.json", encoded(foundry())))
    assert "by dropping the two together" in summary(table)
    lines = served.api.get(f"{table.path}/log").json()[0]["lines"]
    assert lines[-1] == {
        "text": 'Left out the picture, which Foundry keeps apart: give it with "picture".',
        "tone": "secret",
    }
    cell = Stroke(((15, 25), (25, 25), (25, 35), (15, 35), (15, 25)), "wall")
    sealed = served.table(file=("inn.json", encoded(uvtt([*HOUSE, cell]))))
    assert "click it and choose Indoor, Outdoor or Solid" in summary(sealed)

    file, source = str(tmp_path / "inn.petard"), tmp_path / "inn.json"
    source.write_bytes(encoded(foundry()))
    run = CliRunner().invoke
    assert "give it with --picture." in run(cli, ["new", file, "--from", str(source)]).stdout
    assert "give it with --picture." in run(cli, ["log", file]).stdout
    assert "--picture" in json.dumps(json.loads(run(cli, ["log", file, "--json"]).stdout))
