"""Replies that come at an awkward moment. Each test also shows that the moment came about."""

import json

from playwright.sync_api import expect

from tests.web.clicking import aim, button
from tests.web.network import Delayed
from tests.web.serving import on_screen

KEEP_HINTS = """(hint) => {
    window.hints = [];
    const keep = (changes) => changes.flatMap((change) => [...change.addedNodes]);
    new MutationObserver((changes) => hints.push(...keep(changes).map((node) => node.data)))
        .observe(hint, { childList: true });
}"""
KEEP_REQUESTS = """() => {
    const send = fetch;
    window.requested = [];
    window.fetch = (url, options) => (requested.push(url), send(url, options));
}"""


def test_a_late_answer_to_an_earlier_aim_is_not_shown(siege, visit):
    siege.do("create", kind="attack", name="breath", values={"damage": "20", "area": "30 ft cone"})
    gm = visit(siege.gm_link)
    aim(gm, "breath")
    gm.locator("#hint").evaluate(KEEP_HINTS)
    earlier = Delayed(gm, "preview?quick")
    gm.mouse.move(*on_screen(gm, 3, 50))
    earlier.wait()
    gm.mouse.down()
    gm.mouse.up()
    # The click has been answered once the cone has its source and wants an aim.
    gm.wait_for_function("() => hints.length > 1 && hints.at(-1) === 'Aim on the map, and click.'")
    gm.evaluate("hints.length = 0")
    assert json.loads(earlier.deliver())["needs_origin"]
    assert "Click where it comes from." not in gm.evaluate("hints")


def test_a_slow_quick_preview_does_not_take_away_the_odds(siege, visit):
    gm = visit(siege.gm_link)
    aim(gm, "greataxe")
    slow = Delayed(gm, "preview?quick")
    gm.mouse.move(*on_screen(gm, 3, 50))
    slow.wait()
    gm.mouse.move(*on_screen(gm, 82.5, 47.5))
    expect(gm.locator("[data-target=sella] .chance").first).to_contain_text("%")
    gm.evaluate(KEEP_REQUESTS)
    slow.deliver()
    assert "preview?quick" not in gm.evaluate("requested")


def test_a_button_that_is_held_through_a_change_still_clicks(board, visit):
    gm = visit(board.gm_link)
    gm.click('.card[data-name="ilse"]')
    held = button(gm, "Overrule…").element_handle()
    held.hover()
    gm.mouse.down()
    redrawn = Delayed(gm, "inspect")
    board.do("attack", targets=["ilse"], damage="3")
    redrawn.wait()
    assert "Overrule…" in redrawn.deliver()
    assert held.evaluate("button => button.matches(':active')")
    gm.mouse.up()
    expect(gm.locator("#dialog")).to_be_visible()
    # The redrawing was only put off.
    gm.wait_for_function("button => !button.isConnected", arg=held)
