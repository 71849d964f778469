"""Peak memory with a very large WebP map: python -m benchmarks.pictures

Each step runs in a process of its own, whose address space is capped at 2 GB. Linux only.
To use a picture of your own, at 256 pixels to a square, give its path.
"""

import base64
import io
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import heading, row, seconds
from tests.maps.builders import encoded, uvtt, warren
from tests.web.serving import Served, watching

SIZE = 12_288, 10_240
SQUARE = 256
CAP = 2_000_000_000


def make_map(path, picture):
    """Write a map of 81 rooms. A child's peak starts at its parent's, so this runs apart."""
    import numpy as np
    from PIL import Image

    if not picture:
        speckles = np.random.default_rng(1).integers(60, 200, (640, 768, 3), np.uint8)
        out = io.BytesIO()
        Image.fromarray(speckles).resize(SIZE, Image.Resampling.BILINEAR).save(
            out, "WEBP", method=2
        )
        picture = out.getvalue()
    document = uvtt(warren(9)[0], [5 * side // SQUARE for side in SIZE])
    document["resolution"]["pixels_per_grid"] = SQUARE
    path.write_bytes(encoded(document | {"image": base64.b64encode(picture).decode()}))


def cap(pid):
    import resource

    resource.prlimit(pid, resource.RLIMIT_AS, (CAP, CAP))


def report(step, start, kilobytes):
    peak = kilobytes * 1024
    each = f"{peak / SIZE[0] / SIZE[1]:.1f}"
    row(step, seconds(time.perf_counter() - start), f"{peak / 1e6:,.0f} MB", each)


def petard(*arguments, step=None):
    start = time.perf_counter()
    command = [sys.executable, "-m", "petard", *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    cap(child.pid)
    _, child.returncode, used = os.wait4(child.pid, 0)
    assert not child.returncode, arguments
    if step:
        report(step, start, used.ru_maxrss)


def serving(folder):
    """One server does all of this in turn, so each peak is the highest so far."""
    with Served(folder / "home") as served:
        cap(served.process.pid)

        def done(step):
            status = Path(f"/proc/{served.process.pid}/status").read_text()
            report(f"One server: {step}", start, int(re.search(r"VmHWM:\s*(\d+)", status)[1]))

        start = time.perf_counter()
        table = served.table(file=("map.dd2vtt", (folder / "map.dd2vtt").read_bytes()))
        table.do("reveal", names=list(table.view()["zones"])[:40])
        table.do("ruin", structures=["wall-1", "wall-50"], ruin=4)
        done("upload")
        for whose, client, page in (
            ("the GM's", served.api, table.page),
            ("the players'", table.players(), ""),
        ):
            start = time.perf_counter()
            with watching(client, f"{page}events") as events:
                tiles = re.findall(r"tiles/[\w-]+", next(events)[1])
            with ThreadPoolExecutor(6) as browser:
                for reply in browser.map(client.get, [page + tile for tile in tiles]):
                    reply.raise_for_status()
            done(f"{whose} {len(tiles)} tiles")
        for name in "map.dd2vtt", "map.png":
            start = time.perf_counter()
            table.get(f"/export/{name}").raise_for_status()
            done(f"export {name}")
        start = time.perf_counter()
        table.do("grid", pixels=SQUARE - 0.5, offset=[20, 20])
        table.get("/export/map.dd2vtt").raise_for_status()
        done("export with a corrected grid")


def main(picture=None):
    if sys.platform != "linux":
        return
    with TemporaryDirectory() as name:
        folder, table = Path(name), Path(name, "big.petard")
        with ProcessPoolExecutor(1) as apart:
            apart.submit(make_map, folder / "map.dd2vtt", picture).result()
        heading(f"{SIZE[0]:,} × {SIZE[1]:,} px", "Time", "Peak memory", "Bytes a pixel")
        petard("new", table, "--from", folder / "map.dd2vtt", step="`new`")
        petard("ruin", table, "wall-1", "wall-50", "4")
        for out, *more in ["a.dd2vtt"], ["a.json"], ["a.png"], ["gm.png", "--gm"]:
            step = f"`export {' '.join([out, *more])}`"
            petard("export", table, folder / out, *more, step=step)
        serving(folder)


if __name__ == "__main__":
    main(*(Path(path).read_bytes() for path in sys.argv[1:]))
