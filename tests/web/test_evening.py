"""A whole evening in Chromium, with the GM's page and a player's phone open throughout."""

import json
import re
import tomllib

from playwright.sync_api import expect

from tests.maps.builders import encoded, uvtt
from tests.web.clicking import aim, button, click_at, drag, drop, latest, menu, rolls, submit
from tests.web.serving import Served, on_screen

PARTY = b"""
[attacks.ram]
demolition = 30

[creatures.maren]
side = "party"
at = [22.5, 22.5]
threshold = 3
potentials = { nerve = 3 }

[creatures.tobin]
side = "party"
at = [32.5, 22.5]
hp = 40
"""


def test_an_evening(tmp_path, visit):
    with Served(tmp_path) as served:
        gm = visit(served.gm_link)
        assert gm.url == f"{served.base}/"

        # A map is dropped, and the players get their link. Its rooms are dark to them.
        drop(gm, "manor.dd2vtt", encoded(uvtt()))
        expect(latest(gm)).to_contain_text("2 rooms")
        button(gm, "Share").click()
        players = visit(gm.get_by_label("The players’ link").input_value(), phone=True)
        gm.keyboard.press("Escape")
        assert "token" not in players.url
        news, owed = players.locator("[data-layer=news]"), gm.locator(".owed")
        rooms_seen = players.locator("[data-layer=zones] > *")
        in_the_dark = rooms_seen.count()

        # The party comes from a file, and one more by form. They light the rooms they are in.
        menu(gm, "add", "A party or scene file")
        party = {"name": "party.toml", "mimeType": "", "buffer": PARTY}
        # Until the new dialog arrives, the closed one still holds the Share link's input.
        gm.set_input_files("#dialog input[type=file]", party)
        submit(gm)
        expect(rooms_seen).to_have_count(in_the_dark + 1)
        menu(gm, "add", "Creature")
        submit(gm, Name="Sella", Side="party", Hit_points="30")
        click_at(gm, 57, 17)
        expect(rooms_seen).to_have_count(in_the_dark + 2)
        expect(players.locator(".token")).to_have_count(3)
        expect(gm.locator('.token[data-name="Sella"]')).to_have_attribute("data-x", "57.5")

        # The ram breaches the west wall, on the table's own dice.
        menu(gm, "dice", "Real dice for attacks")
        aim(gm, "ram")
        gm.mouse.move(*on_screen(gm, 10, 25))
        expect(gm.locator("#caught tr", has_text="Wall")).to_contain_text("55.0%")
        click_at(gm, 10, 25)
        rolls(gm, "d20", "25")
        expect(gm.locator("#prompt .error")).to_contain_text("cannot total 25")
        rolls(gm, "d20", "15")
        rolls(gm, "2d8", "8 8")
        expect(latest(gm)).to_contain_text("d20 15 + 30 = 45 against Durability 30")
        expect(players.locator("#map .breached")).to_have_count(1)
        expect(news).to_contain_text("is shaking")

        # The room starts to go. Only the GM knows when.
        click_at(gm, 17, 35)
        button(gm, "Shake…").click()
        submit(gm, Points="40")
        expect(gm.locator("#panel")).to_contain_text("Fails in 2 rounds")
        assert not re.search(r"fails|degree|points", players.inner_text("body"), re.IGNORECASE)

        # Debris pins Tobin, and Maren frees him.
        gm.keyboard.press("n")
        rolls(gm, "Maren rolls", "2 3")
        expect(gm.locator("#prompt-who")).to_have_text("tobin rolls")
        button(gm, "pinned").click()
        rolls(gm, "3d8", "9")
        expect(players.locator(".card", has_text="Tobin")).to_contain_text("31/40")
        expect(players.locator(".card", has_text="Tobin")).to_contain_text("pinned")
        button(gm, "Maren helps", ".owed").click()
        rolls(gm, "Maren rolls", "2")
        expect(news).to_contain_text("no longer pinned")
        drag(gm, (32.5, 22.5), (53, 32))
        expect(players.locator('.token[data-x="52.5"][data-y="32.5"]')).to_have_count(1)

        # It comes down on Maren, who is buried and dying.
        button(gm, "Next round").click()
        rolls(gm, "Maren rolls", "19")
        rolls(gm, "6d10", "36")
        expect(players.locator("#map .fallen").first).to_be_attached()
        expect(owed).to_contain_text("Maren is dying: Hope 6, Dread 6")
        expect(players.locator(".countdown .hope b")).to_have_text("6")

        # Her friends dig her out, and Hope wins.
        button(gm, "Dig out…", ".owed").click()
        gm.locator("#dialog").get_by_label("Sella").check()
        gm.fill("#dialog [name=points]", "50")
        gm.click("#dialog footer .primary")
        rolls(gm, "Sella rolls", "3")
        expect(news).to_contain_text("no longer buried")
        for hope in range(6, 1, -1):
            expect(owed).to_contain_text(f"Hope {hope}")
            button(gm, "Test", ".owed").click()
            rolls(gm, "a Test against death", "success")
        expect(players.locator(".card", has_text="Maren")).to_contain_text("stabilized")

        # She rests and takes a Scar, which is undone and redone.
        button(gm, "Long rest", ".owed").click()
        button(gm, "Take a Scar…", ".owed").click()
        submit(gm, Lost="finesse", Gained="instinct", Reason="she listens to ceilings")
        scar = players.locator(".scar")
        expect(scar).to_have_text("Scar Finesse → Instinct: she listens to ceilings")
        button(gm, "Undo").click()
        expect(scar).to_have_count(0)
        expect(owed).to_contain_text("owes 1 Scar")

        # Both pages say when the server is gone, and catch up by themselves.
        served.stop()
        for page in gm, players:
            expect(page.locator("#link-state")).to_contain_text("Offline")
        served.start()
        expect(gm.locator("#link-state")).to_be_hidden()
        gm.keyboard.press("Shift+Z")
        expect(scar).to_have_count(1)
        expect(players.locator("#link-state")).to_be_hidden()

        # The exports hold the evening.
        def export(item):
            with gm.expect_download() as saved:
                menu(gm, "more", item)
            return saved.value.path().read_text("utf-8")

        maren = tomllib.loads(export("Scene file"))["creatures"]["maren"]
        assert maren["scars"][0]["reason"] == "she listens to ceilings"
        assert "comes down" in export(re.compile("^Log"))
        assert json.loads(export("Universal VTT"))["line_of_sight"] != uvtt()["line_of_sight"]
