"""The web table, timed in Chromium against a real server: python -m benchmarks.web

Twenty players are connected throughout: one is a page in Chromium, and the rest read the stream.
A page's time runs from the pointer's event until the frame after the change has been laid out.
"""

import selectors
import socket
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlsplit

import httpx2

from benchmarks.measure import heading, row, seconds
from tests.maps.builders import encoded, uvtt, warren
from tests.web.serving import Served, chromium, on_screen, token_in

PLAYERS = 20
SHOTS = 40
PAUSE = 0.3
"""Seconds in which this script keeps off the processor that it is timing."""
BOULDER = {"demolition": 30, "damage": "3d10", "type": "bludgeoning", "area": "30 ft diameter"}
SLOW_QUESTION = {"damage": "10d10 LSD", "layers": ["20..60 LSR", "80 LSR", "200 TSR"], "hits": 40}

STOPWATCH = """selector => {
    window.drawn = [];
    const start = performance.timeOrigin;
    for (const type of ["pointermove", "click"]) {
        addEventListener(type, (event) => (window.began = start + event.timeStamp), true);
    }
    const note = () => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => (drawn.push(start + performance.now()), window.wake?.());
        channel.port2.postMessage(0);
    });
    window.watcher?.disconnect();
    window.watcher = new MutationObserver(note);
    watcher.observe(document.querySelector(selector), { childList: true });
}"""
DRAWN = """async count => {
    while (drawn.length < count) await new Promise((resolve) => (window.wake = resolve));
    return [window.began, ...drawn.splice(0)];
}"""


class Crowd(threading.Thread):
    """Players who only read, and note when each change reaches them."""

    def __init__(self, table, count):
        super().__init__(daemon=True)
        self.sockets, self.heard, self.over = selectors.DefaultSelector(), [], False
        link = urlsplit(table.players_link)
        for _ in range(count):
            line = socket.create_connection((link.hostname, link.port))
            key = f"Authorization: Bearer {token_in(table.players_link)}"
            line.sendall(
                f"GET {link.path}events HTTP/1.1\r\nHost: localhost\r\n{key}\r\n\r\n".encode()
            )
            self.sockets.register(line, selectors.EVENT_READ)
        self.start()

    def run(self):
        while not self.over:
            for ready, _ in self.sockets.select(0.1):
                if b"event: changes" in (data := ready.fileobj.recv(1 << 22)):
                    self.heard.append((time.time(), len(data)))

    def close(self):
        self.over = True
        self.join()
        for each in self.sockets.get_map().values():
            each.fileobj.close()


def dungeon(served, rooms_across):
    strokes, size = warren(rooms_across)
    table = served.table(file=("warren.dd2vtt", encoded(uvtt(strokes, size))))
    view = table.view()
    table.do("reveal", names=list(view["zones"]))
    table.do("create", kind="attack", name="trebuchet", values=BOULDER)
    for number in range(8):
        values = {"side": "party", "threshold": 4, "at": [52.5 + 10 * number, 52.5]}
        table.do("create", kind="creature", name=f"hero-{number}", values=values)
    return table


@contextmanager
def slow_odds(served):
    over = threading.Event()

    def ask():
        with served.client(token_in(served.gm_link)) as client:
            while not over.is_set():
                with suppress(httpx2.TimeoutException):
                    client.post("/api/odds/penetrate", json=SLOW_QUESTION, timeout=5)

    asker = threading.Thread(target=ask)
    asker.start()
    yield
    over.set()
    asker.join()


def shoot(table, gm, player, crowd, places, times):
    for place in places:
        gm.keyboard.press("1")
        gm.wait_for_selector("#aim")
        gm.evaluate(STOPWATCH, "#caught")
        spot = on_screen(gm, *place)
        time.sleep(PAUSE)
        gm.mouse.move(*spot)
        time.sleep(PAUSE)
        began, glanced, stared, *_ = gm.evaluate(DRAWN, 2)
        times["aim"].append((glanced - began) / 1000)
        times["rest"].append((stared - began) / 1000)

        gm.evaluate(STOPWATCH, "[data-layer=log]")
        player.evaluate(STOPWATCH, "[data-layer=news]")
        crowd.heard.clear()
        if gm.locator("[data-target]").count():  # The first click only holds the aim.
            gm.mouse.click(*spot)
            gm.wait_for_selector("#aim.ready")
            time.sleep(PAUSE)
        gm.mouse.click(*spot)
        time.sleep(PAUSE)
        began, told, *_ = gm.evaluate(DRAWN, 1)
        # Some shots change nothing that the players can see.
        if crowd.heard:
            seen = player.evaluate(DRAWN, 1)[1]
            last = max(told, seen, 1000 * max(when for when, _ in crowd.heard))
            times["click"].append((last - began) / 1000)
            times["bytes"].append(crowd.heard[0][1])
        table.post("/undo")


def call(table, places, times):
    for at in places:
        for name, path in ("preview", "/preview"), ("attack", "/actions/attack"):
            start = time.perf_counter()
            table.post(path, attack="trebuchet", at=at).raise_for_status()
            times[name].append(time.perf_counter() - start)
            time.sleep(0.08)
        table.post("/undo")
        time.sleep(0.08)


def measure(browser, served, table, places):
    times = {name: [] for name in ("aim", "rest", "click", "bytes", "preview", "attack", "load")}
    with ExitStack() as stack:
        pages = []
        for link in table.gm_link, table.players_link:
            page = stack.enter_context(browser.new_context(viewport={"width": 1440, "height": 860}))
            pages.append(page.new_page())
            start = time.perf_counter()
            pages[-1].goto(link)
            pages[-1].wait_for_selector("[data-link=live]")
            times["load"].append(time.perf_counter() - start)
        crowd = Crowd(table, PLAYERS - 1)
        stack.callback(crowd.close)
        time.sleep(2)
        shoot(table, *pages, crowd, places, times)
        call(table, places, times)
        busy = {name: [] for name in times}
        with slow_odds(served):
            shoot(table, *pages, crowd, places[: SHOTS // 2], busy)
    return times | {"busy": busy["click"]}


def slowest(times):
    return quantiles(times, n=20, method="inclusive")[-1]


def main():
    chance = Random(1)
    with tempfile.TemporaryDirectory() as home, Served(Path(home)) as served, chromium() as browser:
        siege, big = served.table(), dungeon(served, 28)
        on_walls = [(chance.uniform(48, 52), chance.uniform(28, 37)) for _ in range(SHOTS)]
        anywhere = [(chance.uniform(40, 520), chance.uniform(40, 500)) for _ in range(SHOTS)]
        small, large = (
            measure(browser, served, siege, on_walls),
            measure(browser, served, big, anywhere),
        )
        sizes = [f"{len(each.view()['structures']):,} sections" for each in (siege, big)]

    heading("Median / 95th percentile", f"The siege, {sizes[0]}", sizes[1], "Ratio at the 95th")
    for name, label in {
        "aim": "Pointer move to template and structures' odds",
        "rest": "Pointer move to all odds, with the wait for it to rest",
        "click": "Click to result on every screen",
        "busy": "The same while a slow question is worked out",
        "preview": "API: preview with all odds",
        "attack": "API: attack, saved",
    }.items():
        cells = [
            f"{seconds(median(t[name]))} / {seconds(slowest(t[name]))}" for t in (small, large)
        ]
        row(label, *cells, f"{slowest(large[name]) / slowest(small[name]):.1f}×")
    row(
        "Bytes to a player for one attack, median",
        *(f"{median(t['bytes']):,.0f}" for t in (small, large)),
        "",
    )
    row("First load of the GM's page, once", *(seconds(t["load"][0]) for t in (small, large)), "")


if __name__ == "__main__":
    main()
