"""The JSON API and the live streams behind the screens."""

import io
import json
import re
import select
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from petard import Table
from petard.scene.actions import ACTIONS
from petard.web.api.openapi import document
from petard.web.app import application
from petard.web.screens.gm_screen import GmScreen
from petard.web.server.site import Site
from tests.maps.builders import encoded, foundry, png, uvtt, warren
from tests.playing import EXAMPLES
from tests.web.serving import Served, next_change, token_in, watching

BOULDER = {"attack": "boulder", "targets": ["castle", "ilse"]}


def test_lines_are_read_before_they_are_entered(siege):
    lines, revision = "Ilse 34 hp\n2 wolves 9 ph", siege.view()["revision"]
    good, bad = siege.post("/lines", lines=lines, party="named").json()
    assert (good["names"], good["party"], good["figures"]) == (["Ilse"], True, "hp 34/34")
    assert (bad["number"], bad["span"]) == (2, [9, 13])
    assert siege.post("/actions/enter", lines=lines).json()["error"].endswith(bad["error"])
    assert siege.view()["revision"] == revision
    siege.do("enter", lines=["Ilse 34 hp", "2 wolves 9 hp"])
    assert siege.view()["creatures"]["wolf-2"]["hp"] == 9


def test_it_runs_the_same_actions_as_the_command_line(board, petard):
    petard(["new", "twin.petard", "--from", str(EXAMPLES)])
    typed = petard.json("attack twin.petard boulder castle ilse --dice 17,7,7,7,8,8 --seed 1")
    called = board.do("attack", **BOULDER, dice=[17, 7, 7, 7, 8, 8], seed=1)
    assert called | {"time": ""} == typed | {"time": ""}
    assert board.view() == {"revision": 2, **petard.json("show twin.petard")}
    assert board.get("/players").json() == petard.json("show twin.petard --player")
    assert board.view()["creatures"]["ilse"]["marks"] == 1


def test_physical_rolls_are_asked_for_in_turn(board):
    answers, asked = {}, []
    for answer in "17", "7 7 7", "16":
        reply = board.post("/actions/attack", **BOULDER, ask="party", answers=answers)
        assert (reply.status_code, board.view()["revision"]) == (428, 1)
        asked.append(reply.json()["roll"]["dice"])
        answers[reply.json()["roll"]["key"]] = answer
    board.do("attack", **BOULDER, ask="party", answers=answers)
    assert asked == ["d20", "3d10", "2d8"]
    assert board.view()["zones"]["hall"]["points"] == 16


def test_a_request_counts_once_however_often_it_arrives(board):
    with ThreadPoolExecutor(8) as pool:
        numbers = set(pool.map(lambda _: board.do("next", request="a")["number"], range(8)))
    assert (numbers, board.view()["round"]) == ({2}, 1)
    assert board.post("/actions/next", revision=1).status_code == 409
    assert board.post("/undo", revision=1).status_code == 409


def test_a_preview_gives_the_odds_and_changes_nothing(board):
    odds = board.post("/preview", attack="boulder", targets=["curtain-wall"], exact=True).json()
    assert odds["structures"]["curtain-wall"]["razed"] == "11/20"
    assert board.view()["revision"] == 1


def test_a_simulation_equals_the_command_s_and_changes_nothing(board, petard):
    body = {"attack": "boulder", "targets": ["curtain-wall"], "hits": 2, "trials": 400, "seed": 1}
    found = board.post("/simulate", **body, every="1 minute").json()
    words = "boulder curtain-wall --hits 2 --trials 400 --seed 1 --every '1 minute'"
    assert found == petard.json(f"simulate {board.file} {words}")
    assert found["by_hit"]["curtain-wall"][0] == pytest.approx(11 / 20, abs=0.08)
    assert '"wait"' in board.post("/simulate").json()["error"]
    assert board.view()["revision"] == 1


def test_rulings_and_odds_need_no_table(served):
    hit = {"damage": "10 LSD", "layers": ["5 LSR", "20 TSR"]}
    layers = served.api.post("/api/rulings/penetrate", json=hit).json()["layers"]
    assert layers == [{"left": 3}, {"left": 10}]
    odds = served.api.post("/api/odds/roll", json={"expression": "2d6", "exact": True}).json()
    assert odds["distribution"]["7"] == "1/6"
    csv = served.api.get("/odds/dying/csv", params={"score": "5..6", "die": 4})
    assert [line[:2] for line in csv.text.splitlines()] == ["sc", "5,", "6,"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/actions/atack", b"{}", 404, 'Did you mean "attack"?'),
        ("/actions/next", b'{"duraton": "1"}', 422, 'Did you mean "duration"?'),
        ("/actions/next", b"[1]", 422, "must be a JSON object"),
        ("/actions/next", b'{"duration": "\xff"}', 422, "must be a JSON object"),
        ("/actions/next", b'{"a":' + b"[" * 100_000, 422, "must be a JSON object"),
        ("/actions/heal", b'{"creatures": "ilsa", "amount": 1}', 422, 'Did you mean "ilse"?'),
        ("/undo", b"", 422, "nothing to undo"),
        ("x/undo", b"", 404, "no table called"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_message(served, board, path, body, status, words):
    reply = served.api.post(board.path + path, content=body)
    assert (reply.status_code, words in reply.json()["error"]) == (status, True), reply.text
    assert board.view()["revision"] == 1


def test_every_thing_can_be_inspected_and_overruled(served, siege, board):
    for table in siege, board:
        view = table.view()
        for kind in "attack", "structure", "zone", "creature":
            for name in list(view[f"{kind}s"])[:9]:
                for part in "inspect", "overrule":
                    it = {"kind": kind, "name": name}
                    reply = served.api.post(f"{table.page}parts/{part}", json=it)
                    assert (reply.status_code, "Undefined" in reply.text) == (200, False)


def test_only_what_the_rules_allow_now_is_offered(served, board):
    def offered():
        it = {"kind": "creature", "name": "odo"}
        panel = served.api.post(f"{board.page}parts/inspect", json=it).text
        return {"free", "stand", "escape", "test"} & set(re.findall(r'data-do="(\w+)"', panel))

    assert offered() == set()
    board.do("set", names="odo", values={"pinned": True, "knocked_down": True})
    assert offered() == {"free"}
    board.do("free", creature="odo", dice=[1])
    assert offered() == {"stand"}


def test_the_description_covers_every_route_and_refers_only_to_what_it_holds(served, tmp_path):
    described = served.api.get("/api/openapi.json").json()
    assert described["paths"].keys() == document()["paths"].keys()
    for route in application(Site(tmp_path, 0)).routes:
        if route.path.startswith("/api/") and "openapi" not in route.path:
            method = min(route.methods).lower()
            paths = described["paths"].items()
            assert any(route.path_regex.match(p) and method in ops for p, ops in paths), route.path
    assert {f"/api/tables/{{table}}/actions/{name}" for name in ACTIONS} <= described[
        "paths"
    ].keys()
    assert " --" not in json.dumps(described)
    referred = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(described)))
    assert referred <= described["components"]["schemas"].keys()
    ids = [each["operationId"] for ops in described["paths"].values() for each in ops.values()]
    assert len(ids) == len(set(ids))


def test_a_foundry_scene_is_exported_with_its_picture(served):
    table = served.table(
        file=("inn.json", encoded(foundry())), picture=("inn.png", png(1600, 1000))
    )
    table.do("ruin", structures=["wall-1"], ruin=7)
    bundle = zipfile.ZipFile(io.BytesIO(table.get("/export/inn.json").content))
    assert bundle.namelist() == ["inn.json", "inn-map.png"]
    pictures = [table.get(f"/export/inn.png{whose}") for whose in ("", "?fog=false", "?gm=true")]
    assert len({each.raise_for_status().content for each in pictures}) == 3
    assert table.get("/export/inn.exe").status_code == 422


def test_an_upload_s_name_never_chooses_where_it_is_saved(served):
    table = served.table(file=("../../away.toml", b'title = "../../away"'))
    assert (table.id, table.file.is_file()) == ("away", True)
    assert served.table({"title": "Away"}).id == "away-2"


def test_a_damaged_table_is_listed_with_its_trouble(served):
    (served.table().file.parent / "torn.petard").write_bytes(b"not a table")
    [torn] = [each for each in served.api.get("/api/tables").json() if each["id"] == "torn"]
    assert "not a Petard table" in torn["trouble"]
    assert served.api.get("/tables/torn/").status_code == 422


def test_an_update_holds_only_what_changed(served):
    table = served.table(file=("warren.dd2vtt", encoded(uvtt(*warren(8)))))
    with watching(served.api, f"{table.page}events") as events:
        whole = json.loads(next(events)[1])
        table.do("ruin", structures=["wall-1"], ruin=1)
        change = next_change(events)
    assert len(whole["sections"]) > 300
    assert [name for name, _ in change["sections"]["put"]] == ["wall-1"]
    assert change.keys().isdisjoint({"tiles", "floors", "zones", "frame"})


def test_a_screen_that_followed_every_change_equals_a_fresh_one(served, siege):
    def apply(screen, change):
        for name, layer in change.items():
            items = screen.setdefault(name, {})
            for key in layer.get("drop", ()):
                del items[key]
            items.update(layer.get("put", ()))
            screen[name] = {key: items[key] for key in layer.get("order", items)}

    with watching(served.api, f"{siege.page}events") as events:
        screen = {name: dict(items) for name, items in json.loads(next(events)[1]).items()}
        for path, body in [
            ("/actions/attack", {"attack": "trebuchet", "at": "50,31", "dice": [20]}),
            ("/actions/shake", {"zones": "stable", "points": 30}),
            ("/actions/next", {}),
            ("/actions/remove", {"names": ["stable-wall", "raider-2"]}),
            ("/undo", {}),
            ("/actions/rename", {"name": "barracks", "to": "dormitory"}),
            ("/actions/set", {"names": "rules", "values": {"ruin.materials.brick.durability": 1}}),
            ("/actions/move", {"creature": "sella", "to": "cellar"}),
        ]:
            assert siege.post(path, **body).status_code == 200
            apply(screen, next_change(events))
    with Table(siege.file) as table:
        fresh = GmScreen(table, "").draw()
    assert {name: list(layer.items()) for name, layer in screen.items()} == {
        name: list(layer.items()) for name, layer in fresh.items()
    }


def test_the_manual_s_bot_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    [bot] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    with Served(tmp_path, "--demo") as served:
        env = {"PETARD_URL": served.base, "PETARD_TOKEN": token_in(served.gm_link)}
        said = [
            subprocess.check_output([sys.executable, "-X", "utf8", "-c", bot], env=env)
            for _ in range(2)
        ]
    assert said[0].startswith(b"Ballista on Sella")
    assert said[0] == said[1]


def test_play_goes_on_while_slow_odds_are_worked_out_and_hanging_up_stops_them(served, siege):
    question = json.dumps(
        {"damage": "3d10", "score": "2..19", "threshold": "20..100", "hits": 300, "trials": 10**6}
    )
    head = f"Host: localhost\r\nAuthorization: {served.api.headers['authorization']}"
    request = f"POST /api/odds/wound HTTP/1.1\r\n{head}\r\nContent-Length: {len(question)}"
    with ExitStack() as stack:
        lines = [socket.create_connection(("127.0.0.1", served.port)) for _ in range(4)]
        for line in map(stack.enter_context, lines):
            line.sendall(f"{request}\r\n\r\n{question}".encode())
        siege.do("attack", attack="trebuchet", at="50,31")
        assert siege.post("/preview", attack="trebuchet", at="50,31").status_code == 200
        assert select.select(lines, [], [], 2)[0] == []
    assert served.api.post("/api/odds/roll", json={"expression": "d6"}).json()["mean"] == 3.5
