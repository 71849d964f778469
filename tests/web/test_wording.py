"""Neither a page nor the API tells anyone to use a command-line option."""

import ast
import re
from pathlib import Path

import petard
from petard.geometry.lines import Stroke
from petard.web.wording import _ADVICE, for_people, for_programs
from tests.maps.builders import HOUSE, encoded, foundry, uvtt
from tests.web.serving import watching

ONLY_ON_THE_COMMAND_LINE = "--force", "--figure", "Leave out --\0"


def messages():
    """The engine's strings, docstrings apart, with a NUL for each value in one."""
    root = Path(petard.__file__).parent
    for path in root.rglob("*.py"):
        if path.relative_to(root).parts[0] not in ("cli", "web"):
            nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and node not in docstrings:
                    yield re.sub(r"--$", "--\0", str(node.value))


def test_every_option_in_a_message_is_reworded():
    known = list(messages())
    assert [advice for advice in _ADVICE if not any(advice in each for each in known)] == []
    for message in known:
        if not any(word in message for word in ONLY_ON_THE_COMMAND_LINE):
            for text in for_people(message), for_programs(message):
                assert not re.search(r"--[a-z]", text), text


def test_a_refusal_names_a_key_to_a_bot_and_a_field_to_a_page(served, board):
    path, body = f"{board.path}/actions/attack", {"damage": 1, "targets": "ilse", "inside": "hall"}
    assert served.api.post(path, json=body).json()["error"].endswith('"area": "10 ft radius".')
    with served.client() as page:
        page.get(served.gm_link)
        assert page.post(path, json=body).json()["error"].endswith('“Area”: "10 ft radius".')
    assert board.post("/undo").json() == {"error": "there is nothing to undo."}


def test_an_import_s_summary_says_what_to_do_in_the_browser(served):
    def summary(drawing):
        table = served.table(file=("inn.json", encoded(drawing)))
        with watching(served.api, f"{table.page}events") as events:
            return next(events)[1]

    assert "drop it together with" in summary(foundry())
    cell = Stroke(((15, 15), (25, 15), (25, 25), (15, 25), (15, 15)), "wall")
    assert "to correct one, mark it Solid" in summary(uvtt([*HOUSE, cell]))
