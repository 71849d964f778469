"""Players take part from their phones, in a real browser."""

from playwright.sync_api import expect

from tests.web.clicking import button, drag, fill, latest, rolls, swiping
from tests.web.serving import Remote, on_screen, patiently
from tests.web.test_personal_links import PARTY


def phone_of(visit, table, name):
    return visit(table.personal_link(name), phone=True)


def drop_debris(gm):
    gm.click(".card[data-name=hall]")
    button(gm, "Drop debris").click()


def show_map(phone):
    button(phone, "Map").tap()
    phone.wait_for_function(
        "() => document.querySelector('#ground').getBoundingClientRect().x === 0"
    )


def test_share_gives_each_character_a_link_that_opens_on_their_own_sheet(siege, visit):
    gm = visit(siege.gm_link)
    button(gm, "Share").click()
    button(gm, "Maren", "#dialog").click()
    link = gm.get_by_label("Maren’s link").input_value()
    phone = visit(link, phone=True)
    expect(phone.locator("#own h3")).to_have_text("Maren")
    expect(phone.locator("#own")).to_be_in_viewport(ratio=1)
    expect(phone.locator("#map")).not_to_be_in_viewport(ratio=0.01)
    assert phone.evaluate("document.documentElement.scrollWidth") == 375

    # A busy browser scrolls behind the finger, and would snap back if it lifted too soon.
    with swiping(phone, [[(x, 300)] for x in range(340, 10, -10)]):
        expect(button(phone, "Map")).to_have_attribute("aria-pressed", "true")
    expect(phone.locator("#own")).not_to_be_in_viewport(ratio=0.01)

    gm.click("#switches summary")
    expect(button(phone, "Spend Resistance…")).to_have_count(1)
    gm.get_by_label("Spend Resistance").uncheck()
    expect(button(phone, "Spend Resistance…")).to_have_count(0)
    button(gm, "Make a new link").click()
    expect(phone.locator("#link-state")).to_contain_text("Ask your GM")
    expect(gm.get_by_label("Maren’s link")).not_to_have_value(link)


def test_three_are_asked_at_once_and_one_taps_one_types_and_one_sleeps(served, visit):
    table = served.table(PARTY)
    gm = visit(table.gm_link)
    ilse, odo, wren = (phone_of(visit, table, name) for name in ("ilse", "odo", "wren"))
    wren.close()
    drop_debris(gm)
    expect(gm.locator("#waiting[open] .awaited b")).to_have_text(["Ilse", "Odo", "Wren"])
    expect(ilse.locator("#asked")).to_contain_text("for DEX to evade debris")
    ilse.reload()
    button(ilse, "Roll").tap()
    expect(ilse.locator("#rolled")).to_be_visible()
    expect(gm.locator("[data-who=ilse] output")).to_have_text(ilse.inner_text("#rolled b"))

    odo.fill("#asked input", "25")
    button(odo, "Enter").tap()
    expect(odo.locator("#asked .error")).to_contain_text("2d12 cannot total 25")
    fill(odo, "#asked", Die_1="12", Die_2="12")
    button(odo, "Enter").tap()
    expect(odo.locator("#asked")).to_be_hidden()

    button(gm, "Roll for Wren").click()
    expect(latest(gm)).to_contain_text("rolled by Ilse’s and Odo’s players")
    expect(gm.locator("#waiting")).to_be_hidden()
    expect(odo.locator("#own")).to_contain_text("pinned")


def test_the_gm_calls_off_an_action_and_then_mixes_real_dice_with_a_phone_s(served, visit):
    table = served.table(PARTY)
    table.do("remove", names=["ilse", "wren"])
    gm, odo = visit(table.gm_link), phone_of(visit, table, "odo")
    drop_debris(gm)
    expect(odo.locator("#asked")).to_be_visible()
    button(gm, "Cancel", "#waiting").click()
    expect(odo.locator("#asked")).to_be_hidden()
    expect(gm.locator("#toast")).to_be_hidden()

    gm.click("[popovertarget=dice]")
    gm.click("[data-dice=party]")
    button(gm, "Drop debris").click()
    odo.fill("#asked input", "11")
    button(odo, "Enter").tap()
    rolls(gm, "debris damage", "=6")
    expect(odo.locator("#own")).to_contain_text("84/90")
    assert table.view()["revision"] == 3


def test_a_player_gets_free_stands_spends_and_chooses_a_scar(served, visit):
    table = served.table(PARTY)
    table.do("set", names="ilse", values={"pinned": True, "knocked_down": True, "scars_owed": 1})
    gm, ilse = visit(table.gm_link), phone_of(visit, table, "ilse")
    button(ilse, "Pull free").tap()
    ilse.fill("#own-try input", "20")
    button(ilse, "Enter").tap()
    expect(ilse.locator(".own-actions")).to_contain_text("can try again in round 12")
    table.do("next", duration="1 minute")
    button(ilse, "Pull free").tap()
    ilse.fill("#own-try input", "1")
    button(ilse, "Enter").tap()
    expect(ilse.locator("#rolled")).to_contain_text("You are free")
    button(ilse, "Stand up").tap()
    expect(latest(gm)).to_contain_text("Stand: Ilse, by Ilse’s player")

    button(ilse, "Spend Resistance…").tap()
    fill(ilse, "#form-spend", Potential="heart", Amount="9")
    button(ilse, "Confirm").tap()
    expect(ilse.locator("#form-spend .error")).to_contain_text("only 4 free")
    fill(ilse, "#form-spend", Amount="2")
    button(ilse, "Confirm").tap()
    expect(ilse.locator("#own .spent")).to_have_count(2)

    button(ilse, "Choose your Scar…").tap()
    fill(ilse, "#form-scar", Lost="wit", Gained="nerve", Reason="<b>wary</b>")
    button(ilse, "Confirm").tap()
    expect(ilse.locator("#own .scar")).to_contain_text("<b>wary</b>")
    button(gm, "Undo").click()
    expect(button(ilse, "Choose your Scar…")).to_be_visible()


def test_a_player_taps_or_drags_to_move_and_a_wall_or_a_pin_stops_them(siege, visit):
    def stands_at(x, y):
        expect(phone.locator("#own")).to_have_attribute("data-at", f"[{x},{y}]")

    phone = phone_of(visit, siege, "sella")
    show_map(phone)
    phone.touchscreen.tap(*on_screen(phone, 78, 52))
    assert siege.view()["revision"] == 1
    button(phone, "Move here").tap()
    stands_at(77.5, 52.5)
    drag(phone, (77.5, 52.5), (72, 48))
    stands_at(72.5, 47.5)
    drag(phone, (72.5, 47.5), (44, 30))
    expect(phone.locator("#toast")).to_contain_text("You see no way to get there.")
    siege.do("set", names="sella", values={"pinned": True})
    expect(phone.locator("#walk-hint")).to_have_text("You are pinned, and cannot move.")
    assert patiently(siege.player("sella"), "move", {"to": [77.5, 52.5]}).status_code == 422
    stands_at(72.5, 47.5)


def test_a_rider_must_choose_to_get_out(siege, visit):
    siege.do("move", creature="sella", aboard="supply-cart")
    assert "aboard" in patiently(siege.player("sella"), "move", {"to": [80, 75]}).text
    phone = phone_of(visit, siege, "sella")
    show_map(phone)
    phone.touchscreen.tap(*on_screen(phone, 82, 72))
    button(phone, "Get out here").tap()
    expect(phone.locator("#own")).to_have_attribute("data-at", "[82.5,72.5]")
    creatures = siege.view()["creatures"]
    assert (creatures["sella"]["aboard"], creatures["supply-cart"]["at"]) == (None, [90, 75])


def test_a_phone_shows_its_own_storey_and_follows_its_character_upstairs(served, visit):
    tower = Remote(served, served.api.post("/api/tables", json={"demo": "tower"}).json())
    tower.do("move", creature="wren", to="52.5,12.5", storey=-1)
    phone = phone_of(visit, tower, "wren")
    show_map(phone)
    shown = phone.locator(".storeys [aria-pressed=true]")
    expect(shown).to_have_attribute("data-storey", "-1")
    phone.touchscreen.tap(*on_screen(phone, 57, 17))
    button(phone, "Move here").tap()
    expect(phone.locator("#own")).to_have_attribute("data-at", "[57.5,17.5]")
    assert tower.view()["creatures"]["wren"]["zone"] == "river"
    phone.tap(".storeys [data-storey='0']")
    expect(phone.locator("#overlay .you")).to_have_count(0)
    tower.do("move", creature="wren", to="guardroom")
    expect(shown).to_have_attribute("data-storey", "1")
    expect(phone.locator("#overlay .you")).to_have_count(1)


def test_a_player_on_another_pane_hears_of_a_hit_and_reads_how_their_test_went(served, visit):
    table = served.table(PARTY)
    gm, ilse = visit(table.gm_link), phone_of(visit, table, "ilse")
    button(ilse, "Table").tap()
    expect(button(ilse, "You")).to_have_attribute("aria-pressed", "false")
    table.do("marks", creature="ilse", change=4)
    expect(ilse.locator("#toast")).to_have_text("Ilse: Marks 0 → 4; dying.")

    button(gm, "Test", ".owed").click()
    ilse.fill("#asked input", "2")
    button(ilse, "Enter").tap()
    news = ilse.locator(".happened li").first.locator("p")
    expect(news).to_have_text(["Ilse Tests Nerve 4: Success.", "Ilse: Hope 4 → 3."])
    for _ in range(2):
        table.do("test", creature="ilse", result="success")
    table.do("rest")
    expect(news).to_have_text(["Ilse: Marks 4 → 3; recovers."])
