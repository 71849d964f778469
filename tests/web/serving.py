"""A real server in a process of its own, and a real browser. The benchmark uses them too."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import httpx2
import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]
SERVER_PROCESS = Path(__file__).with_name("server_process.py")


def need(program, name):
    """Skip a test whose browser is missing, unless this run must have them all."""
    if not program:
        required = os.environ.get("PETARD_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)(f"this test needs {name} on PATH")


def once_closed(change, *arguments):
    """Move or delete a served file. Windows refuses at the moments when the server has it open."""
    deadline = time.monotonic() + 20
    while True:
        try:
            return change(*arguments)
        except PermissionError:
            assert time.monotonic() < deadline, "the server holds the file open"
            time.sleep(0.02)


def token_in(link):
    return parse_qs(urlsplit(link).query)["token"][0]


class Served:
    """`petard serve`, with its data folder at `home`. `within` is a command to run it under."""

    def __init__(self, home, *arguments, within=()):
        self.within = within
        self.home, self.arguments, self.port = home, [*map(str, arguments)], 0
        self.start()
        self.base = f"http://127.0.0.1:{self.port}"
        self.api = self.client(token_in(self.gm_link))

    def start(self):
        self.stop_flag = Path(gettempdir(), f"petard-stop-{uuid4()}")
        python = [*self.within, sys.executable, "-P"]
        command = [*python, SERVER_PROCESS, self.stop_flag, "serve", *self.arguments]
        self.process = subprocess.Popen(
            [*command, "--no-browser", "--port", str(self.port)],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PETARD_HOME": str(self.home)},
        )
        self.gm_link = self.process.stdout.readline().removeprefix("GM: ").strip()
        self.players_link = self.process.stdout.readline().removeprefix("Players: ").strip()
        self.port = urlsplit(self.gm_link).port

    def stop(self):
        if sys.platform == "win32":
            # There `terminate` kills, and Wine may then keep the dead server's port open.
            self.stop_flag.touch()
        else:
            self.process.terminate()
        self.process.communicate(timeout=60)
        self.stop_flag.unlink(missing_ok=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        self.stop()

    def client(self, token=None, path=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx2.Client(
            base_url=self.base + path, headers=headers, timeout=60, trust_env=False
        )

    def table(self, scene=None, **upload):
        """A new table, from a scene's contents or from (name, bytes) parts. Else the siege."""
        body = (
            {"files": upload} if upload else {"json": {"scene": scene} if scene else {"demo": True}}
        )
        made = self.api.post("/api/tables", **body)
        assert made.status_code == 201, made.text
        return Remote(self, made.json())


class Remote:
    """One table of a server."""

    def __init__(self, served, links):
        self.served, self.id, self.players_link = served, links["id"], links["players"]
        self.path = f"/api/tables/{self.id}"
        self.page = links["page"]
        self.gm_link = f"{served.base}{self.page}?token={token_in(served.gm_link)}"
        self.file = served.home / "tables" / f"{self.id}.petard"

    def get(self, path=""):
        return self.served.api.get(self.path + path)

    def post(self, path, /, **body):
        return self.served.api.post(self.path + path, json=body)

    def do(self, action, /, **body):
        done = self.post(f"/actions/{action}", **body)
        assert done.status_code == 200, done.text
        return done.json()

    def view(self):
        return self.get().json()

    def players(self):
        return self.served.client(token_in(self.players_link), urlsplit(self.players_link).path)

    def personal_link(self, name):
        return self.get("/links/personal").json()[name]

    def player(self, name):
        """A client that has opened a character's link."""
        link = self.personal_link(name)
        client = self.served.client(token_in(link), urlsplit(link).path)
        client.get("view")
        return client


@contextmanager
def watching(client, path="events"):
    """A screen's events as (name, text) pairs, without the heartbeat."""

    def events(chunks):
        rest = b""
        for chunk in chunks:
            *whole, rest = (rest + chunk).split(b"\n\n")
            for event in whole:
                name, text = event.decode().removeprefix("event: ").split("\ndata: ")
                if name != "alive":
                    yield name, text

    with client.stream("GET", path) as response:
        assert response.status_code == 200
        yield events(response.iter_bytes())


def next_change(events):
    name, text = next(events)
    assert name == "changes"
    return json.loads(text)


def act(player, action, **body):
    return player.post(f"actions/{action}", json=body)


def patiently(player, action, body):
    while (reply := act(player, action, **body)).status_code == 429:
        time.sleep(0.25)
    return reply


def waiting(table, count):
    """The rolls that the table waits for, once there are so many."""
    deadline = time.monotonic() + 20
    while len(rolls := table.get("/rolls").json()) != count:
        assert time.monotonic() < deadline, rolls
        time.sleep(0.02)
    return rolls


@contextmanager
def begun(table, action, count, **body):
    """An action of the GM's that has come to wait for so many players."""
    with ThreadPoolExecutor() as pool:
        call = pool.submit(table.post, f"/actions/{action}", players=True, **body)
        try:
            waiting(table, count)
            yield call
        finally:
            table.post("/rolls/cancel")


@contextmanager
def chromium(path=CHROMIUM):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


def on_screen(page, x, y):
    """Where a place on the map, in feet, is in the window."""
    return page.evaluate(
        """([x, y]) => {
            const world = document.querySelector(".world");
            const box = world.getBoundingClientRect();
            const scale = box.width / parseFloat(world.style.width);
            return [box.x + x * scale, box.y + y * scale];
        }""",
        [x, y],
    )
