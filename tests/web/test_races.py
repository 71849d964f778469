"""Replies that come at an awkward moment."""

from playwright.sync_api import expect

from tests.web.clicking import aim, button, latest
from tests.web.serving import on_screen


def test_a_late_answer_to_an_earlier_aim_is_not_shown(siege, visit):
    siege.do("create", kind="attack", name="breath", values={"damage": "20", "area": "30 ft cone"})
    gm, held = visit(siege.gm_link), []
    aim(gm, "breath")
    gm.mouse.move(*on_screen(gm, 3, 50))
    expect(gm.locator("#hint")).to_have_text("Click where it comes from.")
    gm.route("**/preview?quick", lambda route: held.append(route), times=1)
    with gm.expect_request("**/preview?quick"):
        gm.mouse.move(*on_screen(gm, 3, 50))
    gm.mouse.down()
    gm.mouse.up()
    expect(gm.locator("#hint")).to_have_text("Aim on the map, and click.")
    with gm.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    gm.wait_for_timeout(200)
    assert gm.inner_text("#hint") == "Aim on the map, and click."


def test_a_button_that_is_held_through_a_change_still_clicks(board, visit):
    gm = visit(board.gm_link)
    gm.click('.card[data-name="ilse"]')
    button(gm, "Overrule…").hover()
    gm.mouse.down()
    with gm.expect_request_finished(lambda request: request.url.endswith("/inspect")):
        board.do("next")
    expect(latest(gm)).to_contain_text("Round 1", ignore_case=True)
    gm.wait_for_timeout(200)
    gm.mouse.up()
    expect(gm.locator("#dialog")).to_be_visible()
