"""The GM's screen counts every click that is meant, and always shows a way on."""

import mimetypes
from pathlib import Path

from playwright.sync_api import expect
from starlette.testclient import TestClient

from petard.web.app import application
from petard.web.server.site import Site
from tests.web.clicking import button, fill, latest, submit
from tests.web.serving import Served, token_in


def owed(page, text):
    return page.locator(".owed li", has_text=text)


def test_five_quick_clicks_are_five_steps(siege, visit):
    gm = visit(siege.gm_link)
    for name, round in ("Next round", "5"), ("Undo", "0"), ("Redo", "5"):
        button(gm, name).click(click_count=5, delay=20)
        expect(gm.locator("#clock b")).to_have_text(round)


def test_a_failed_pull_says_what_it_waits_for(board, visit):
    board.do("set", names="odo", values={"pinned": True})
    board.do("free", creature="odo", dice="20")
    gm = visit(board.gm_link)
    expect(owed(gm, "Odo is pinned")).to_contain_text("They can try again in round 12.")
    button(gm, "Wait until round 12").click()
    expect(button(gm, "Pull free", ".owed")).to_be_visible()


def test_someone_buried_in_a_zone_that_was_removed_can_be_let_out(board, visit):
    board.do("set", names="odo", values={"buried": True, "escapes_failed": 2})
    board.do("remove", names="gatehouse")
    gm = visit(board.gm_link)
    expect(owed(gm, "Odo is buried")).to_contain_text("no fallen zone")
    button(gm, "Rule them dug out").click()
    expect(latest(gm)).to_contain_text("no longer buried")
    expect(gm.locator(".owed li")).to_have_count(0)


def test_the_stabilized_are_dug_out_before_they_rest(board, visit):
    board.do("set", names="hall", values={"failed": True, "labor_goal": 100})
    board.do("set", names="ilse", values={"buried": True, "state": "stabilized"})
    gm = visit(board.gm_link)
    expect(gm.locator(".owed li button:not(.link)")).to_have_text(["Dig out…"])
    expect(gm.locator(".owed li").last).to_contain_text("must wait while they are buried")
    for points, so_far in ("30", 30), ("30", 60), ("40", None):
        button(gm, "Dig out…").click()
        expect(gm.locator("#dialog .chips label")).to_have_text(
            ["Trooper", "Pilot", "Odo", "Assassin"]
        )
        submit(gm, Points=points)
        expect(latest(gm).locator("summary span")).to_have_text("Dig: Hall")
        if so_far:
            expect(owed(gm, "Ilse is buried")).to_contain_text(f"Dug so far: {so_far} of 100.")
    expect(button(gm, "Long rest", ".owed")).to_be_visible()


def test_a_renamed_attack_keeps_its_key(board, visit):
    gm = visit(board.gm_link)
    board.do("rename", name="fireball", to="blaze")
    expect(gm.locator("[data-layer=attacks] b")).to_have_text(
        ["Boulder", "Blaze", "Laser pistol", "Cannon"]
    )
    gm.keyboard.press("2")
    expect(gm.locator("#aim h2")).to_have_text("Blaze")


def test_a_refusal_names_a_button_and_not_a_command(board, visit):
    board.do("set", names="odo", values={"pinned": True})
    gm = visit(board.gm_link)
    gm.click('.card[data-name="odo"]')
    button(gm, "Move…").click()
    fill(gm, To="hall")
    gm.click("#dialog footer .primary")
    expect(gm.locator("#dialog .error")).to_contain_text("use “Overrule” with “Pinned” off.")


def test_a_form_asks_for_names_until_one_is_ticked(board, visit):
    gm = visit(board.gm_link)
    gm.keyboard.press("/")
    gm.click("#found [data-ask=hide]")
    expect(gm.locator("#dialog input:invalid")).to_have_count(1)
    gm.locator("#dialog").get_by_label("Trooper").check()
    submit(gm)
    expect(latest(gm)).to_contain_text("Trooper")


def test_find_knows_the_menus_and_the_tools(siege, visit):
    gm = visit(siege.gm_link)

    def find(text):
        gm.keyboard.press("/")
        gm.keyboard.type(text)
        gm.keyboard.press("Enter")

    for text, opens in ("settings", ".rules"), ("title", "#form-title"), ("paint", "#tool"):
        find(text)
        expect(gm.locator(opens)).to_be_visible()
        gm.keyboard.press("Escape")
    with gm.expect_download() as saved:
        find("export log")
    assert saved.value.suggested_filename.endswith(".md")


def test_the_csv_is_of_the_form_and_a_house_rule_takes_a_range(served, visit):
    page = visit(f"{served.base}/odds/collapse?token={token_in(served.gm_link)}")
    expect(page.locator(".chart")).to_be_visible()
    page.click("summary:has-text('House rules')")
    fill(page, "#question", Rounds="2", Settings_to_change="collapse.round_seconds=4..6")
    with page.expect_download() as saved:
        page.click("#csv")
    rows = Path(saved.value.path()).read_text().splitlines()
    assert [row.split(",")[0] for row in rows] == ["collapse.round_seconds", "4", "5", "6"]
    expect(page.locator("#answer")).to_contain_text("collapse.round_seconds")


def test_scripts_are_scripts_whatever_the_system_calls_them(tmp_path, monkeypatch):
    mimetypes.init()
    for ending in ".js", ".css":
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    assert mimetypes.guess_type("gm.js")[0] == "text/plain"
    client = TestClient(application(Site(tmp_path, 8642)), "http://localhost:8642")
    for file, kind in ("gm.js", "text/javascript"), ("map.css", "text/css"):
        assert client.get(f"/static/{file}").headers["content-type"].startswith(kind)


def test_an_allowed_origin_may_be_given_with_its_usual_port(tmp_path):
    allowed = (
        "--allow-origin",
        "https://vtt.example:443",
        "--allow-origin",
        "http://vtt.example:443",
    )
    with Served(tmp_path, *allowed) as served:
        for origin, status in (
            ("https://vtt.example", 200),
            ("http://vtt.example:443", 200),
            ("http://vtt.example", 403),
        ):
            assert served.api.get("/api/tables", headers={"Origin": origin}).status_code == status
