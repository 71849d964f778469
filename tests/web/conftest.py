import pytest

from tests.playing import EXAMPLES
from tests.web.serving import CHROMIUM, Served, chromium, need

LAPTOP = {"viewport": {"width": 1366, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def siege(served):
    return served.table()


@pytest.fixture
def board(served):
    return served.table(file=("examples.toml", EXAMPLES.read_bytes()))


@pytest.fixture(scope="module")
def browser():
    need(CHROMIUM, "chromium")
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. An error in any page's scripts fails the test."""
    contexts, errors = [], []

    def open_page(link, phone=False, **device):
        contexts.append(browser.new_context(**(PHONE if phone else LAPTOP) | device))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda said: "Content Security" in said.text and errors.append(said))
        page.goto(link)
        if page.locator("#link-state").count():
            page.wait_for_selector("[data-link=live]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
