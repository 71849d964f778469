"""Both screens in Firefox. Playwright needs a build of its own, so Marionette drives this one."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.web.serving import need

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

KEEP_ERRORS = """
    window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => {
        if (event.reason.name !== "AbortError") errors.push(String(event.reason));
    });
    new MutationObserver(() => (document.body.dataset.blasted = "")).observe(
        document.querySelector(".effects"), { childList: true }
    );
"""


@pytest.fixture
def firefox(tmp_path):
    need(FIREFOX, "firefox-esr or firefox")
    browser = Marionette(
        bin=FIREFOX,
        port=0,
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"network.proxy.type": 0, "ui.prefersReducedMotion": 0},
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 20
        yield browser
    finally:
        browser.cleanup()


def test_a_hit_lands_on_both_screens(siege, firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def text(selector):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        return firefox.execute_script(script, [selector])

    def open_window(link):
        window = firefox.open(type="window")["handle"]
        firefox.switch_to_window(window)
        firefox.set_window_rect(width=1366, height=800)
        firefox.navigate(link)
        find("[data-link=live] .token")
        firefox.execute_script(KEEP_ERRORS, sandbox=None)
        return window

    siege.do("set", names=["ballista"], values={"damage": "20"})
    siege.do("set", names=["sella"], values={"armor": []})
    players, gm = open_window(siege.players_link), open_window(siege.gm_link)
    find("[data-attack=ballista]").click()
    find("#aim")
    token = find(".token[data-name=sella] .face")
    firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).click(token).perform()
    find("#roll:enabled").click()

    for window, log in (gm, ".history .entry"), (players, ".happened li"):
        firefox.switch_to_window(window)
        Wait(firefox, timeout=20).until(lambda _, log=log: "60 → 40" in text(log))
        find("[data-blasted]")
        assert find("#map").rect["height"] > 300
        assert firefox.execute_script("return errors", sandbox=None) == []
