"""What a personal link can do, what it cannot, and how long it lasts."""

from html import unescape

import pytest
import segno
from starlette.testclient import TestClient

from petard import build
from petard.scene.actions import ACTIONS
from petard.table.sources import Source
from petard.web.app import application
from petard.web.server.rates import RateLimit
from petard.web.server.site import Site
from petard.web.server.tokens import GM
from tests.web.serving import Served, act, begun, next_change, patiently, waiting, watching
from tests.web.test_safety import routes

PARTY = {
    "zones": {"hall": {"weight": "light"}},
    "creatures": {
        "ilse": {"side": "party", "threshold": 4, "zone": "hall"},
        "odo": {"side": "party", "hp": 90, "zone": "hall"},
        "wren": {"side": "party", "hp": 90, "zone": "hall"},
        "goblin": {"hp": 90, "zone": "hall"},
    },
}


@pytest.fixture
def hall(served):
    return served.table(PARTY)


def test_a_player_stands_up_and_the_log_says_who_and_the_gm_can_undo_it(hall):
    hall.do("set", names=["ilse", "odo"], values={"knocked_down": True})
    ilse = hall.player("ilse")
    assert ilse.get("view").json()["may"] == ["stand", "spend"]
    for _ in range(2):
        assert act(ilse, "stand", request="once").status_code == 200
    assert act(ilse, "stand").json() == {"error": "you cannot do that now."}
    creatures = hall.view()["creatures"]
    assert [creatures[name]["conditions"] for name in ("ilse", "odo")] == [[], ["knocked down"]]
    assert [entry["by"] for entry in hall.get("/log").json()] == [None, None, "ilse"]
    assert "by Ilse’s player" in hall.get("/export/log.md").text
    hall.post("/undo")
    assert hall.view()["creatures"]["ilse"]["knocked_down"]


def test_a_player_spends_resistance_and_chooses_a_scar(hall):
    hall.do("set", names="ilse", values={"scars_owed": 1, "alias": "stranger"})
    ilse = hall.player("ilse")
    refused = act(ilse, "spend", potential="heart", amount=5)
    assert refused.json()["error"] == "stranger has only 4 free on the Heart track."
    assert act(ilse, "spend", potential="heart", amount=2).status_code == 200
    assert act(ilse, "scar", lost="wit", gained="nerve", reason="wary").status_code == 200
    assert act(ilse, "scar", lost="wit", gained="nerve").status_code == 422
    sheet = hall.view()["creatures"]["ilse"]
    assert (sheet["spent"]["heart"], sheet["potentials"]["wit"]) == (2, 3)


def test_a_player_tries_to_get_free_with_real_faces_but_gives_no_verdict(hall):
    hall.do("set", names="odo", values={"pinned": True})
    odo = hall.player("odo")
    assert act(odo, "free").json()["roll"]["dice"] == "d20"
    assert [act(odo, "free", answer=each).status_code for each in ("passed", "21")] == [422, 422]
    assert act(odo, "free", answer="19").json() == {"total": 19, "faces": [19], "passed": False}
    assert act(odo, "free", answer="1").status_code == 422
    hall.do("next", duration="1 minute")
    assert act(odo, "free", answer="1").json()["passed"]


def test_a_player_s_escape_leaves_the_clock_alone_and_waits_for_its_minute(hall):
    hall.do("set", names="odo", values={"buried": True})
    odo = hall.player("odo")
    assert not act(odo, "escape", answer="=12").json()["passed"]
    assert hall.view()["round"] == 0
    assert odo.get("view").json()["may"] == []
    hall.do("next", duration="1 minute")
    assert act(odo, "escape", answer="=2").json()["passed"]


def test_several_are_asked_at_once_and_the_gm_rolls_for_a_sleeping_phone(hall):
    ilse, odo = hall.player("ilse"), hall.player("odo")
    with begun(hall, "drop", 2, zone="hall") as call:
        assert [each["who"] for each in waiting(hall, 2)] == ["ilse", "odo"]
        asked = {"number": 1, "dice": "2d12", "what": "DEX to evade debris"}
        assert ilse.get("view").json()["roll"] == odo.get("view").json()["roll"] == asked
        assert "wait until" in act(ilse, "spend", potential="wit").text
        for wrong, status in ({"answer": "passed"}, 422), ({"number": 2}, 409):
            assert ilse.post("roll", json={"number": 1} | wrong).status_code == status
        assert ilse.post("roll", json={"number": 1, "answer": "1 2"}).json()["total"] == 3
        assert ilse.post("roll", json={"number": 1, "answer": "1 1"}).status_code == 409
        assert hall.view()["revision"] == 1
        hall.post("/rolls", who="Odo", answer="pinned")
        entry = call.result().json()
    assert entry["rolled_by"] == ["ilse"]
    creatures = hall.view()["creatures"]
    assert (creatures["ilse"]["conditions"], creatures["odo"]["pinned"]) == ([], True)


def test_saves_tests_and_escapes_that_the_gm_begins_are_asked_for_too(hall):
    def asked(action, **body):
        with begun(hall, action, 1, **body) as call:
            roll = ilse.get("view").json()["roll"]
            ilse.post("roll", json={"number": roll["number"], "answer": "2"})
            assert call.result().json()["rolled_by"] == ["ilse"]
        return roll["what"]

    ilse = hall.player("ilse")
    assert asked("attack", damage="5", save="dex 15", targets="ilse") == "a DEX save"
    hall.do("set", names="ilse", values={"buried": True})
    assert asked("escape", creatures="ilse") == "STR to escape burial"
    hall.do("marks", creature="ilse", change=4)
    hall.do("attack", damage="100", type="slashing", potential="might", targets="ilse")
    assert asked("test", creature="ilse") == "a Test against death"


def test_a_wait_asks_for_one_round_s_rolls_at_a_time_and_does_not_say_which(hall):
    hall.do("add", scene={"zones": {"loft": {}}})
    hall.do("move", creature="wren", to="loft")
    for zone, round in ("hall", 3), ("loft", 5):
        hall.do("set", names=zone, values={"points": 100, "fails_in": round, "next_check": 50})
    odo, wren = hall.player("odo"), hall.player("wren")
    with begun(hall, "next", 1, duration="9 rounds", through=True) as call:
        seen = wren.get("view").json()
        assert (seen["roll"], seen["view"]["round"]) == (None, 0)
        odo.post("roll", json={"number": 1})
        assert [each["who"] for each in waiting(hall, 1)] == ["wren"]
        wren.post("roll", json={"number": 1})
        assert call.result().json()["rolled_by"] == ["odo", "wren"]


def test_a_tap_rolls_what_petard_would_have(served):
    asked, unasked = served.table(PARTY), served.table(PARTY)
    odo = asked.player("odo")
    with begun(asked, "drop", 1, zone="hall", seed=5) as call:
        total = odo.post("roll", json={"number": 1}).json()["total"]
        rolls = call.result().json()["rolls"]
    assert rolls == unasked.do("drop", zone="hall", seed=5)["rolls"]
    assert total == next(each["total"] for each in rolls if each["who"] == "odo")


def test_the_players_answers_come_back_when_the_gm_s_real_dice_are_needed(served):
    table = served.table(PARTY)
    table.do("remove", names=["ilse", "wren"])
    odo = table.player("odo")
    with begun(table, "drop", 1, zone="hall", ask="party") as call:
        odo.post("roll", json={"number": 1, "answer": "5 6"})
        needed = call.result().json()
    assert needed["roll"]["what"] == "debris damage"
    answers = needed["answers"] | {needed["roll"]["key"]: ""}
    entry = table.do("drop", zone="hall", ask="party", players=True, answers=answers)
    assert (entry["rolls"][0]["total"], entry["rolled_by"]) == (11, ["odo"])


def test_an_action_that_is_called_off_changes_nothing_and_takes_its_prompts_away(hall):
    odo = hall.player("odo")
    with begun(hall, "drop", 1, zone="hall") as call:
        hall.post("/rolls/cancel")
        assert call.result().status_code == 410
    assert (odo.get("view").json()["roll"], hall.view()["revision"]) == (None, 1)


def test_a_prompt_goes_to_its_own_player_alone(hall):
    odo, wren = hall.player("odo"), hall.player("wren")
    hall.do("move", creature="wren", to="out")
    with hall.players() as tv, watching(odo) as his, watching(wren) as hers, watching(tv) as all:
        assert ["own-card" in next(each)[1] for each in (his, hers, all)] == [True, True, False]
        with begun(hall, "drop", 1, zone="hall") as call:
            assert list(next_change(his)) == ["own-roll"]
            assert wren.post("roll", json={"number": 1}).status_code == 409
            assert tv.post("roll", json={"number": 1}).status_code == 403
            hall.post("/rolls", who="odo", answer="failed")
            call.result()
        assert not [name for each in (hers, all) for name in next_change(each) if "own" in name]


def test_no_one_is_asked_without_an_opened_link_or_while_hidden_or_switched_off(hall):
    hall.get("/links/personal")
    hall.do("drop", zone="hall", players=True)
    hall.do("set", names="odo", values={"hidden": True, "knocked_down": True, "pinned": False})
    odo = hall.player("odo")
    hall.do("drop", zone="hall", players=True)
    assert (odo.get("view").json()["you"], act(odo, "stand").status_code) == (None, 422)
    hall.player("wren")
    hall.post("/switches", rolls=False)
    assert hall.do("drop", zone="hall", players=True)["rolled_by"] == []


@pytest.mark.parametrize(
    ("switch", "action", "body"),
    [
        ("stand", "stand", {}),
        ("free", "free", {"answer": ""}),
        ("free", "escape", {"answer": ""}),
        ("spend", "spend", {"potential": "wit"}),
        ("scar", "scar", {"lost": "wit", "gained": "nerve"}),
        ("move", "move", {"to": [62.5, 32.5]}),
    ],
)
def test_the_gm_can_switch_each_action_off(siege, switch, action, body):
    plight = {"stand": "knocked_down", "free": "pinned", "escape": "buried"}.get(action)
    siege.do("set", names="maren", values={"scars_owed": 1} | ({plight: True} if plight else {}))
    if action == "escape":
        siege.do(
            "set", names=siege.view()["creatures"]["maren"]["zone"], values={"weight": "light"}
        )
    maren = siege.player("maren")
    assert sum(siege.post("/switches", **{switch: False}).json().values()) == 6
    assert action not in maren.get("view").json()["may"]
    assert act(maren, action, **body).status_code == 403
    siege.post("/switches", **{switch: True})
    assert act(maren, action, **body).status_code == 200


def test_with_real_dice_off_a_player_can_only_tap(hall):
    hall.post("/switches", faces=False)
    odo = hall.player("odo")
    with begun(hall, "drop", 1, zone="hall") as call:
        assert odo.post("roll", json={"number": 1, "answer": "1 1"}).status_code == 403
        assert odo.post("roll", json={"number": 1}).status_code == 200
        assert call.result().status_code == 200


def test_every_action_against_every_kind_of_link(served, hall):
    hall.do("set", names=["odo", "goblin"], values={"knocked_down": True, "pinned": True})
    hall.do("set", names="ilse", values={"knocked_down": True})
    before, other = hall.view(), served.table(PARTY)
    for name, kind in ACTIONS.items():
        odo = hall.player("odo")
        links = [odo, hall.player("wren"), hall.players(), other.player("odo"), served.client()]
        for number, link in enumerate(links):
            token = {"Authorization": link.headers.get("authorization", "")}
            as_gm = served.api.post(f"{hall.path}/actions/{name}", headers=token)
            assert as_gm.status_code == 401, name
            if number:
                assert odo.post(f"actions/{name}", headers=token).status_code == 401, name
        body = dict.fromkeys(kind.arguments[:1], "ilse")
        own = name in ("stand", "free", "escape", "spend", "scar", "move")
        assert patiently(odo, name, body).status_code == (422 if own else 403), name
        assert patiently(links[2], name, body).status_code == 403, name
        for link in links:
            link.close()
    assert hall.view() == before


@pytest.mark.parametrize("key", ["by", "seed", "dice", "answers", "wait", "through", "revision"])
def test_a_player_cannot_give_the_gm_s_options(hall, key):
    hall.do("set", names="odo", values={"buried": True})
    refused = act(hall.player("odo"), "escape", answer="", **{key: "1"})
    assert (refused.status_code, hall.view()["revision"]) == (422, 2)


def test_a_personal_link_opens_no_other_route(served, hall, tmp_path):
    with served.client(hall.player("odo").headers["authorization"].split()[1]) as player:
        for method, path in routes(hall, tmp_path):
            assert player.request(method, path).status_code == 401, path


def test_a_link_follows_a_rename_and_its_undo_and_not_the_name(hall):
    def whose(link):
        return link.get("view").json().get("you")

    odo, wren = hall.player("odo"), hall.player("wren")
    hall.do("rename", name="odo", to="otto")
    hall.do("rename", name="wren", to="odo")
    assert [whose(odo), whose(wren)] == ["otto", "odo"]
    assert hall.player("otto").base_url == odo.base_url
    hall.post("/undo")
    hall.post("/undo")
    assert [whose(odo), whose(wren)] == ["odo", "wren"]


def test_a_link_dies_with_its_character_and_does_not_pass_to_a_namesake(hall):
    odo, wren = hall.player("odo"), hall.player("wren")
    with watching(odo) as events:
        next(events)
        hall.do("remove", names="odo")
        assert list(events) == []
    hall.do("create", kind="creature", name="odo", values={"side": "party", "hp": 5})
    hall.do("set", names="wren", values={"side": "other"})
    for link in odo, wren:
        replies = [link.get(path) for path in ("", "view", "events")] + [act(link, "stand")]
        assert {each.status_code for each in replies} == {401}
    assert hall.player("odo").get("view").json()["you"] == "odo"
    for _ in range(3):
        hall.post("/undo")
    assert odo.get("view").json()["view"]["creatures"]["odo"]["hp"] == 90


@pytest.mark.parametrize("hidden", [False, True])
def test_a_link_does_not_pass_to_a_namesake_of_one_whose_arrival_was_undone(hall, hidden):
    values = {"side": "party", "hp": 5, "hidden": hidden}
    hall.do("create", kind="creature", name="bran", values=values)
    first = hall.player("bran")
    hall.post("/undo")
    hall.post("/redo")
    for side in "other", "party":
        hall.do("set", names="bran", values={"side": side})
    assert first.get("view").status_code == 200
    for _ in range(3):
        hall.post("/undo")
    hall.do("create", kind="creature", name="bran", values=values)
    assert [each.get("view").status_code for each in (first, hall.player("bran"))] == [401, 200]


def test_one_link_is_renewed_without_the_others(hall):
    odo, wren = hall.player("odo"), hall.player("wren")
    with watching(odo) as events:
        next(events)
        hall.post("/links/personal/renew", character="Odo")
        assert list(events) == []
    hall.post("/links/renew")
    links = odo, wren, hall.player("odo")
    assert [each.get("view").status_code for each in links] == [401, 200, 200]
    assert hall.post("/links/personal/renew", character="goblin").status_code == 422


def test_links_and_switches_outlive_a_restart_and_renew_ends_only_the_links(tmp_path, petard):
    with Served(tmp_path) as served:
        table = served.table(PARTY)
        ilse = table.player("ilse")
        table.post("/switches", spend=False)
        served.stop()
        petard(["rename", str(table.file), "ilse", "ilsa"])
        served.start()
        assert ilse.get("view").json()["you"] == "ilsa"
        served.stop()
        served.arguments.append("--renew")
        served.start()
        assert ilse.get("view").status_code == 401
        served.api.headers["authorization"] = f"Bearer {served.gm_link.partition('token=')[2]}"
        assert not table.get("/switches").json()["spend"]


def test_after_a_restart_the_printed_link_leads_to_the_table_that_the_gm_has_open(tmp_path):
    with Served(tmp_path) as served:
        table = served.table(PARTY)
        served.api.get(table.page)
        served.stop()
        served.start()
        with watching(served.api, f"{table.page}events"), served.client() as phone:
            reached = phone.get(served.players_link, follow_redirects=True)
        assert reached.url == table.players_link.partition("?")[0]


def test_a_flood_from_one_link_is_turned_away_and_others_play_on(hall):
    odo, ilse = hall.player("odo"), hall.player("ilse")
    for call in lambda: act(odo, "stand"), lambda: odo.get("nothing"):
        refusal = next(reply for _ in range(2000) if (reply := call()).status_code == 429)
        assert refusal.headers["retry-after"] == "1"
    assert act(ilse, "spend", potential="wit").status_code == 200
    assert act(ilse, "scar", reason="x" * 5000).status_code == 413


def test_a_rate_limit_allows_a_burst_and_then_a_steady_pace():
    now = [0]
    limit = RateLimit(3, per_second=2, clock=lambda: now[0])
    assert [limit.allows("a") for _ in range(4)] + [limit.allows("b")] == [1, 1, 1, 0, 1]
    now[0] = 1
    assert [limit.allows("a") for _ in range(3)] == [True, True, False]
    now[0] = 1000
    assert sum(limit.allows("a") for _ in range(9)) == 3


def test_a_link_stays_with_a_character_who_is_brought_again_from_another_table(served, hall):
    odo, other = hall.player("odo"), served.table(PARTY)
    other.do("attack", damage="10", targets="odo")
    assert hall.post("/party", table=other.id).status_code == 200
    assert odo.get("view").json()["view"]["creatures"]["odo"]["hp"] == 80


def test_on_a_network_share_shows_a_character_s_link_as_a_qr_code(tmp_path):
    site = Site(tmp_path, 8642, lan="192.0.2.7")
    table = site.catalog.create(Source(build(PARTY)))
    key = {"Authorization": f"Bearer {site.tokens.token(GM)}"}
    with TestClient(application(site), base_url="http://localhost", headers=key) as gm:
        link = gm.get(f"/api/tables/{table.id}/links/personal").json()["odo"]
        share = unescape(gm.post(f"{table.url}parts/share", json={"character": "odo"}).text)
    table.close()
    assert link.startswith("http://192.0.2.7:8642/play/")
    assert segno.make(link).svg_data_uri(light="#fff", omitsize=True, border=3) in share
