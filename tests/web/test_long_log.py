"""Long stories in the browser."""

from playwright.sync_api import expect

from tests.web.clicking import button

SHED = "\n".join(f'[structures.wall-{n}]\nmaterial = "pine"' for n in range(1, 21))


def test_the_log_is_abridged_and_the_arithmetic_is_a_click_away(served, visit):
    table = served.table(file=("shed.toml", SHED.encode()))
    page = visit(table.gm_link)
    done = table.do("ignite", structures=[f"wall-{n}" for n in range(1, 21)])
    assert (len(done["lines"]), len(done["full"])) == (2, 21)
    expect(page.locator(".history .entry").first).to_contain_text("20 sections catch fire.")
    button(page, "All the arithmetic…").click()
    expect(page.locator("#dialog .lines p")).to_have_count(20)
    page.keyboard.press("Escape")
    button(page, "Put them out").click()
    expect(page.locator(".history .entry").first).to_contain_text("20 sections stop burning.")
