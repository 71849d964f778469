"""What a GM's hands do."""

import base64
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.serving import on_screen


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True)


def wait_for_the_map(page):
    """An action's result can be on every screen before its prompt has closed."""
    expect(page.locator("dialog[open]")).to_have_count(0)


def click_at(page, x, y):
    wait_for_the_map(page)
    page.mouse.click(*on_screen(page, x, y))


def drag(page, start, end):
    wait_for_the_map(page)
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=4)
    page.mouse.up()


def drop(page, name, data):
    page.evaluate(
        """([name, data]) => {
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt());
            dataTransfer.items.add(new File([bytes], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [name, base64.b64encode(data).decode()],
    )


def fill(page, within="#dialog", **values):
    for label, value in values.items():
        field = page.locator(within).get_by_label(label.replace("_", " "), exact=True)
        field = field.and_(page.locator(":visible:not([type=radio])"))
        is_choice = field.evaluate("field => field.tagName") == "SELECT"
        field.select_option(value) if is_choice else field.fill(value)


def submit(page, **values):
    fill(page, **values)
    page.click("#dialog footer .primary")
    expect(page.locator("#dialog")).to_be_hidden()


def menu(page, which, item):
    page.click(f"[popovertarget={which}]")
    page.locator(f"#{which}").get_by_text(item).click()


def aim(page, attack):
    page.click(f'.dock [data-attack="{attack}"]')
    page.wait_for_selector("#aim")


def rolls(page, asked, answer):
    """Answer the prompt that holds some words."""
    expect(page.locator("#prompt[open]")).to_contain_text(
        asked, use_inner_text=True, ignore_case=True
    )
    page.fill("#prompt-answer", answer)
    page.keyboard.press("Enter")


def latest(page):
    return page.locator(".history .entry").first


@contextmanager
def swiping(page, steps):
    """Move fingers through some steps, each a list of (x, y), and lift them when the block ends."""
    screen = page.context.new_cdp_session(page)
    page.evaluate("lifted = false; addEventListener('touchend', (e) => (lifted = !e.touches[0]))")
    for number, step in enumerate(steps):
        points = [{"x": x, "y": y} for x, y in step]
        kind = "touchMove" if number else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    yield
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => lifted")
