"""The pages in Chromium, one behavior at a time."""

import re

import pytest
from playwright.sync_api import expect

from petard import Table
from petard.scene.actions import ACTIONS, Heal
from tests.maps.builders import png
from tests.web.clicking import aim, button, click_at, drag, drop, fill, latest, menu, rolls, submit
from tests.web.network import Lost
from tests.web.serving import Served, on_screen, token_in


def card(page, name):
    return page.locator(f'.card[data-name="{name}"]')


def test_three_clicks_land_an_attack_and_saves_can_be_marked(siege, visit):
    gm = visit(siege.gm_link)
    aim(gm, "trebuchet")
    click_at(gm, 50, 31)
    maren = gm.locator("[data-target=maren]")
    expect(maren).to_contain_text("95.0%")
    maren.get_by_role("button", name="None").click()
    expect(maren.locator(".chance")).to_have_text(["0%"] * 3)
    assert siege.view()["revision"] == 1
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("Trebuchet on Maren")
    assert siege.get("/log").json()[-1]["action"]["targets"] == ["maren:none"]


def test_a_cone_asks_where_it_comes_from(siege, visit):
    siege.do("create", kind="attack", name="breath", values={"damage": "20", "area": "30 ft cone"})
    gm = visit(siege.gm_link)
    aim(gm, "breath")
    gm.mouse.move(*on_screen(gm, 3, 50))
    expect(gm.locator("#hint")).to_have_text("Click where it comes from.")
    click_at(gm, 3, 50)
    expect(gm.locator("#hint")).to_have_text("Aim on the map, and click.")
    click_at(gm, 20, 50)
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("Breath on")
    assert siege.view()["creatures"]["raider-1"]["hp"] == 0


@pytest.mark.parametrize(
    ("area", "clicks"),
    [("15 ft cone", 2), ("15 ft line", 2), ("Self (15-foot cube)", 2), ("15 ft emanation", 1)],
)
def test_an_area_from_a_token_starts_at_its_edge(siege, visit, area, clicks):
    siege.do("create", kind="attack", name="wave", values={"damage": "5", "area": area})
    siege.do("create", kind="creature", name="mage", values={"hp": 9, "at": [7.5, 17.5]})
    siege.do("create", kind="creature", name="rat", values={"hp": 9, "at": [7.5, 32.5]})
    gm = visit(siege.gm_link)
    aim(gm, "wave")
    if clicks == 2:
        gm.mouse.move(*on_screen(gm, 7.5, 17.5))
        expect(gm.locator("#hint")).to_have_text("Click where it comes from.")
    click_at(gm, 7.5, 17.5)
    if clicks == 2:
        expect(gm.locator("#hint")).to_have_text("Aim on the map, and click.")
        click_at(gm, 7.5, 32.5)
    expect(gm.locator('#aim [data-target="rat"]')).to_be_visible()
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("Wave on")
    creatures = siege.view()["creatures"]
    assert (creatures["mage"]["hp"], creatures["rat"]["hp"]) == (9, 4)


def test_a_board_of_cards_plays_by_keyboard_alone(board, visit):
    gm = visit(board.gm_link)
    gm.keyboard.press("3")
    expect(gm.locator("#aim h2")).to_have_text("Laser pistol")
    card(gm, "trooper").focus()
    gm.keyboard.press("Space")
    expect(gm.locator("#roll")).to_be_enabled()
    gm.keyboard.press("Enter")
    expect(card(gm, "trooper")).to_contain_text("3/5 LSR")
    expect(card(gm, "trooper")).to_contain_text("10/20")
    gm.keyboard.press("Control+z")
    expect(card(gm, "trooper")).to_contain_text("20/20")


@pytest.mark.parametrize("mapped", [True, False])
def test_the_cards_view_offers_an_attacker_and_sends_it(served, visit, mapped):
    line = {"line": [[5, 0], [5, 20]]} if mapped else {}
    table = served.table(
        scene={
            "attacks": {"axe": {"damage": "3"}},
            "structures": {"wall": {"material": "brick", **line}},
            "creatures": {name: {"hp": 9, "behind": "wall"} for name in ("ana", "bo")},
        }
    )
    gm = visit(table.gm_link)
    if mapped:
        gm.keyboard.press("c")
    aim(gm, "axe")
    fill(gm, "#aim", By="bo")
    with gm.expect_request("**/preview") as preview:
        card(gm, "ana").click()
    assert preview.value.post_data_json == {"attack": "axe", "by": "bo", "targets": ["ana"]}
    gm.click("#roll")
    # They are behind the same wall, so it does not stop the axe.
    expect(card(gm, "ana")).to_contain_text("6/9")


def test_an_attack_from_the_cards_view_is_logged_with_its_attacker(siege, visit):
    gm = visit(siege.gm_link)
    gm.keyboard.press("c")
    aim(gm, "ballista")
    fill(gm, "#aim", By="tobin")
    card(gm, "maren").click()
    expect(gm.locator("#roll")).to_be_enabled()
    gm.click("#roll")
    expect(latest(gm)).to_contain_text("Ballista on Maren")
    assert siege.get("/log").json()[-1]["action"]["by"] == "tobin"


def test_giving_up_on_a_roll_leaves_the_aim_held_until_escape(siege, visit):
    gm = visit(siege.gm_link)
    menu(gm, "dice", "Real dice for attacks")
    aim(gm, "trebuchet")
    click_at(gm, 50, 31)
    gm.click("#roll")
    expect(gm.locator("#prompt")).to_be_visible()
    gm.keyboard.press("Escape")
    gm.wait_for_selector("#aim[data-state=held]")
    expect(gm.locator("#hint")).to_have_text("Roll, or first mark anyone who takes less or more.")
    gm.keyboard.press("Escape")
    expect(gm.locator("#hint")).to_have_text("Aim on the map, and click.")
    gm.keyboard.press("Escape")
    expect(gm.locator("#aim")).to_have_count(0)
    assert siege.view()["revision"] == 1


def test_a_refusal_marks_its_input_until_it_is_mended(board, visit):
    gm = visit(board.gm_link)
    card(gm, "trooper").click()
    gm.click("[data-dialog=overrule]")
    fill(gm, Hit_points="many")
    gm.click("#dialog footer .primary")
    expect(gm.locator("#dialog .error")).to_have_text('Hit points: expected a number, not "many".')
    expect(gm.locator("[aria-invalid]")).to_have_attribute("name", "values.hp")
    expect(gm.locator("[aria-invalid]")).to_be_focused()
    submit(gm, Hit_points="7")
    expect(gm.locator("[aria-invalid]")).to_have_count(0)


def test_a_double_click_counts_once(siege, visit):
    gm = visit(siege.gm_link)
    button(gm, "Next round").dblclick(delay=60)
    gm.keyboard.press("n")
    gm.keyboard.press("n")
    menu(gm, "skip", "1 minute")
    expect(latest(gm)).to_contain_text("Round 15", ignore_case=True)
    assert siege.view()["round"] == 15


def test_a_lost_reply_is_retried_and_counts_once(siege, visit):
    gm = visit(siege.gm_link)
    lost = Lost(gm, "/actions/next")
    gm.keyboard.press("n")
    assert (lost.statuses(), siege.view()["round"]) == ([200, 200], 1)


def test_a_stale_tab_is_told_so_and_changes_nothing(siege, visit):
    gm = visit(siege.gm_link)
    gm.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    siege.do("next")
    gm.keyboard.press("n")
    expect(gm.locator("#toast")).to_contain_text("The table has changed")
    assert siege.view()["round"] == 1
    gm.evaluate(
        "() => (delete document.hidden, document.dispatchEvent(new Event('visibilitychange')))"
    )
    expect(gm.locator("#clock b")).to_have_text("1")


def test_typed_faces_are_kept_when_the_table_changes_meanwhile(board, visit):
    gm = visit(board.gm_link)
    menu(gm, "dice", "Real dice for attacks")
    aim(gm, "boulder")
    card(gm, "curtain-wall").click()
    gm.click("#roll")
    rolls(gm, "d20", "17")
    rolls(gm, "3d10", "3")
    expect(gm.locator("#prompt-dice")).to_have_text("2d8")
    board.do("next")
    board.post("/undo")
    expect(latest(gm)).to_contain_text("Undo")
    rolls(gm, "2d8", "8 8")
    expect(gm.locator("#prompt .error")).to_contain_text("Your rolls are kept")
    gm.keyboard.press("Enter")
    expect(latest(gm)).to_contain_text("d20 17 + 30 = 47")
    assert board.view()["zones"]["hall"]["points"] == 16


def test_a_change_from_another_program_appears(siege, visit):
    siege.do("set", names="sella", values={"hp": 1})
    players = visit(siege.players_link)
    with Table(siege.file) as table:
        table.do(Heal(("sella",), "11"))
    expect(players.locator(".card", has_text="Sella")).to_contain_text("12/60")


def test_pips_and_forms_overrule_only_what_was_changed(board, visit):
    gm = visit(board.gm_link)
    card(gm, "ilse").click()
    button(gm, "Set Nerve Stress to 2").click()
    expect(latest(gm)).to_contain_text("Nerve Stress 0 → 2")
    button(gm, "Overrule…").click()
    fill(gm, Threshold="lots")
    gm.click("#dialog footer .primary")
    expect(gm.locator("#dialog .error")).to_contain_text("expected a number")
    submit(gm, Threshold="5", Proof="")
    assert board.get("/log").json()[-1]["action"]["values"] == {"threshold": "5", "proof": ""}
    ilse = board.view()["creatures"]["ilse"]
    assert (ilse["stress"]["nerve"], ilse["threshold"], ilse["proof"]) == (2, 5, [])


def test_every_setting_survives_its_own_form(board, visit):
    gm = visit(board.gm_link)
    menu(gm, "more", "Settings and tables")
    gm.wait_for_selector("#dialog .rules")
    before = board.get("/rules").json()
    gm.eval_on_selector_all(
        "#dialog [name^='values.']", "all => all.map(e => e.dataset.usual = '?')"
    )
    submit(gm)
    sent = board.get("/log").json()[-1]["action"]["values"]
    assert {".".join(key.split(".")[:2]) for key in sent} == before.keys()
    assert board.get("/rules").json() == before

    menu(gm, "more", "Settings and tables")
    gm.locator("#dialog").get_by_label("Collapse", exact=True).check()
    gm.click("#dialog summary:has-text('Weights')")
    submit(gm, heavy_debris="5d10", Any_other_key="ruin.materials.mithral.durability=60")
    rules = board.get("/rules").json()
    assert rules["collapse.weights"]["value"]["heavy"]["debris"] == "5d10"
    assert rules["ruin.materials"]["value"]["mithral"] == {"durability": 60}


def test_every_action_has_a_form(board, visit):
    gm = visit(board.gm_link)
    for name in ACTIONS:
        gm.keyboard.press("/")
        gm.click(f"#found [data-ask={name}]")
        expect(gm.locator(f"#dialog form[data-do={name}] [name]").first).to_be_visible()
        gm.keyboard.press("Escape")
    gm.keyboard.press("/")
    gm.keyboard.type("ruin")
    gm.keyboard.press("Enter")
    gm.locator("#dialog").get_by_label("Stable").check()
    submit(gm, Ruin="3")
    expect(card(gm, "stable")).to_contain_text("breached")


def test_a_scene_is_built_from_nothing(served, visit):
    gm = visit(served.gm_link)
    gm.click("#blank")
    gm.get_by_label("An empty map").check()
    fill(gm, "#new", Title="Shed", Width="60", Height="40")
    button(gm, "Create").click()
    gm.wait_for_selector("[data-link=live]")

    def tool(key, *points):
        gm.keyboard.press("Escape")
        gm.keyboard.press(key)
        gm.wait_for_selector("#tool")
        for point in points:
            click_at(gm, *point)

    tool("w", (10.4, 9.7), (40, 10), (40, 30), (10, 30), (10, 10))
    expect(gm.locator("[data-layer=zones] > *")).to_have_count(2)
    tool("d", (20, 30), (25, 30))
    expect(gm.locator("#map g.door")).to_have_count(1)
    tool("p")
    fill(gm, "#tool", Material="oak")
    drag(gm, (5, 5), (45, 12))
    expect(gm.locator("[data-layer=walls] .wood")).to_have_count(1)
    gm.keyboard.press("Escape")
    click_at(gm, 15, 10)
    expect(gm.locator("#panel")).to_contain_text("Oak, Durability 35")
    click_at(gm, 25, 17)
    button(gm, "Solid").click()
    expect(button(gm, "Solid")).to_have_attribute("aria-pressed", "true")
    button(gm, "New attack to use again").click()
    submit(gm, Name="Axe", Damage="d12", Demolition="20")
    expect(gm.locator(".dock")).to_contain_text("Axe")

    view = served.api.get("/api/tables/shed").json()
    oak = [each["line"] for each in view["structures"].values() if each["material"] == "oak"]
    assert sorted(map(sorted, oak)) == [[[x, 10], [x + 10, 10]] for x in (10, 20, 30)]
    assert sorted(zone["kind"] for zone in view["zones"].values()) == ["outdoor", "solid"]


def test_a_plain_picture_is_asked_for_its_grid_and_a_bad_file_is_refused(served, visit):
    gm = visit(served.gm_link)
    drop(gm, "notes.toml", b"hp = = 3")
    expect(gm.locator("#toast")).to_contain_text("not a scene file")
    drop(gm, "meadow.png", png(400, 200))
    gm.fill("#pixels", "20")
    button(gm, "Open it").click()
    expect(latest(gm)).to_contain_text("100 × 50 ft")


def test_the_map_pans_and_zooms_by_mouse_trackpad_and_touch(siege, visit):
    gm = visit(siege.gm_link)
    at = on_screen(gm, 100, 90)
    gm.mouse.move(*at)
    far = on_screen(gm, 0, 90)[0]
    gm.mouse.wheel(0, -120)
    gm.wait_for_selector(".world:not(.zooming)")
    gm.wait_for_function(
        "x => document.querySelector('.world').getBoundingClientRect().x < x - 50", arg=far
    )
    assert on_screen(gm, 100, 90) == pytest.approx(at, abs=1)
    gm.mouse.wheel(30, 10)
    gm.mouse.down()
    gm.mouse.move(at[0] + 100, at[1], steps=3)
    gm.mouse.up()
    assert on_screen(gm, 100, 90) == pytest.approx([at[0] + 70, at[1] - 10], abs=1)
    expect(gm.locator("#panel")).to_be_empty()

    phone = visit(siege.players_link, phone=True)
    (x, y), width = on_screen(phone, 70, 50), phone.locator(".world").bounding_box()["width"]
    touch = phone.context.new_cdp_session(phone)
    for kind, spread in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert phone.locator(".world").bounding_box()["width"] == pytest.approx(2 * width, rel=0.02)


def test_a_finger_sees_the_template_before_it_rolls(siege, visit):
    gm = visit(siege.gm_link, phone=True)
    aim(gm, "ram")
    gm.touchscreen.tap(*on_screen(gm, 40, 50))
    expect(gm.locator("#caught")).to_contain_text("Portcullis")
    assert siege.view()["revision"] == 1
    gm.tap("#roll")
    expect(latest(gm)).to_contain_text("Ram on Portcullis")


def test_no_page_is_wider_than_a_phone(served, siege, board, visit):
    odds = f"{served.base}/odds/collapse?token={token_in(served.gm_link)}"
    for link in served.gm_link, odds, siege.gm_link, siege.players_link, board.gm_link:
        page = visit(link, phone=True)
        assert page.evaluate("Math.max(document.body.scrollWidth, innerWidth)") == 375, link


def test_a_renewed_link_shuts_the_old_page_out(siege, visit):
    gm, players = visit(siege.gm_link), visit(siege.players_link)
    button(gm, "Share").click()
    button(gm, "Make a new link").click()
    expect(players.locator("#link-state")).to_contain_text("Ask your GM")
    expect(gm.get_by_label("The players’ link")).not_to_have_value(siege.players_link)
    again = visit(gm.get_by_label("The players’ link").input_value())
    expect(again.locator("#clock h1")).to_have_text("The Siege of Heron Ford")


def test_the_odds_page_can_be_bookmarked(served, visit):
    page = visit(served.gm_link)
    page.click("text=Odds")
    expect(page.locator(".chart")).to_be_visible()
    fill(page, "#question", Expression="2d6", At_least="11")
    button(page, "Work it out").click()
    expect(page.locator(".facts")).to_contain_text("8.3%")
    assert page.url == f"{served.base}/odds/roll?expression=2d6&at_least=11"
    page.reload()
    expect(page.locator(".facts")).to_contain_text("8.3%")
    assert page.locator(".chart").evaluate("async img => (await img.decode(), img.naturalWidth)")
    button(page, "Roll it once").click()
    expect(page.locator("#rolled")).to_contain_text(re.compile(r"2d6 \(\d, \d\) = \d+"))
    for tab in "Wall", "Armor", "Stress", "Dying", "Collapse":
        page.click(f".tabs >> text={tab}")
        expect(page.locator(".chart")).to_be_visible()
        button(page, "Roll it once").click()
        expect(page.locator("#rolled p").first).to_be_visible()
    fill(page, "#question", Points="20..50:10")
    page.keyboard.press("Enter")
    expect(page.locator("#answer pre")).to_contain_text("points  ")
    fill(page, "#question", Points="many")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("expected a number")


def test_an_attack_is_improvised_and_aimed_by_keyboard_and_is_remembered(siege, visit):
    gm = visit(siege.gm_link)
    gm.keyboard.press("0")
    fill(gm, "#aim", Damage="4", Area="40 ft radius")
    gm.focus("#map")
    gm.keyboard.press("ArrowRight")
    gm.keyboard.press("Enter")
    expect(gm.locator("#roll")).to_be_enabled()
    gm.keyboard.press("Enter")
    expect(latest(gm)).to_contain_text("Attack on")
    assert siege.get("/log").json()[-1]["action"]["damage"] == "4"
    expect(gm.locator("#aim")).to_have_count(0)
    gm.keyboard.press("0")
    expect(gm.locator("#aim [name=area]")).to_have_value("40 ft radius")


def test_players_who_came_early_are_let_in_when_the_gm_opens_a_table(tmp_path, visit):
    with Served(tmp_path) as served:
        phone = visit(served.players_link, phone=True)
        expect(phone.locator("h1")).to_have_text("Waiting for your GM")
        visit(served.gm_link).click("#demo")
        expect(phone.locator(".card", has_text="Maren")).to_be_visible()


def test_a_table_for_stress_alone_asks_for_nothing_else(served, visit):
    table = served.table({"creatures": {"ilse": {"side": "party", "threshold": 4}}})
    gm = visit(table.gm_link, phone=True)
    assert button(gm, "Undo").bounding_box()["y"] == button(gm, "Menu").bounding_box()["y"]
    menu(gm, "add", "Creature")
    fill(gm, Name="Odo", Nerve="lots")
    expect(gm.locator("#dialog")).not_to_contain_text("Zone")
    gm.click("#dialog footer .primary")
    expect(gm.locator("#dialog .error")).to_have_text('Nerve: expected a number, not "lots".')
    expect(gm.get_by_label("Nerve", exact=True).first).to_be_focused()
    submit(gm, Nerve="2")
    assert table.view()["creatures"]["Odo"]["potentials"]["nerve"] == 2
    aim(gm, "")
    card(gm, "Odo").click()
    expect(gm.locator("#hint")).to_contain_text("give “Damage”")
