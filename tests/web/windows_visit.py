"""Starts the server with a Windows Python, and plays one attack on it in this machine's Chromium.

`.ci/windows` runs this. The arguments are the command that runs that Python.
"""

import subprocess
import sys

from playwright.sync_api import expect

from tests.web.clicking import aim, click_at, latest
from tests.web.serving import chromium

SERVER = """
import os, sys
assert sys.platform == "win32"
print(os.getpid(), flush=True)
from petard.cli import main
main()
"""


def play(gm_link, players_link):
    expect.set_options(timeout=60_000)
    errors = []
    with chromium() as browser:
        gm, players = (browser.new_page(viewport={"width": 1366, "height": 800}) for _ in range(2))
        for page, link in (gm, gm_link), (players, players_link):
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.goto(link)
            page.wait_for_selector("[data-link=live]")
        aim(gm, "ballista")
        click_at(gm, 82.5, 47.5)
        gm.click("#roll")
        expect(latest(gm)).to_contain_text("Ballista on Sella")
        expect(players.locator(".happened")).to_contain_text("Sella")
    assert errors == []


def visit(python):
    command = [*python, "-c", SERVER, "serve", "--demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        process_id = int(server.stdout.readline())
        try:
            play(*(server.stdout.readline().split()[-1] for _ in range(2)))
        finally:
            # That is Windows' id for the process, so Windows has to stop it.
            subprocess.run([*python, "-c", f"import os; os.kill({process_id}, 15)"], check=True)
    print("The server ran on Windows, and an attack on the GM's page reached the players' page.")


if __name__ == "__main__":
    visit(sys.argv[1:])
