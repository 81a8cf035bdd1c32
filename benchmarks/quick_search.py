#!/usr/bin/env python3
"""Prints how soon quick search is drawn after its shortcut and after `--quick`, and what Kindred uses in the tray.

usage: xvfb-run -s '-screen 0 1280x800x24' benchmarks/quick_search.py LIBRARY

It needs libXtst, and `kindred-desktop` in $KINDRED_BIN_DIR or target/release.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from features.processes import cpu_seconds, family
from x_display import CONTROL, SHIFT, middle_of_screen, press

RUNS = 11
ESCAPE = 0xFF1B
# The middle of the empty window holds an icon and words, so it matches only once the page is drawn.
SIDE = 60
SETTLED_SECONDS, IDLE_SECONDS = 40, 60

[library] = sys.argv[1:] or sys.exit(__doc__)
program = os.path.join(os.environ.get("KINDRED_BIN_DIR", "target/release"), "kindred-desktop")


def shortcut() -> None:
    press(CONTROL, SHIFT, ord(" "))


def ms_until_drawn(summon: Callable[[], object], drawn: list[int]) -> float:
    assert middle_of_screen(SIDE) != drawn, "it shows already"
    started = time.perf_counter()
    summon()
    while middle_of_screen(SIDE) != drawn:
        assert time.perf_counter() - started < 30, "it did not appear"
        time.sleep(0.003)
    taken = time.perf_counter() - started
    time.sleep(0.2)
    press(ESCAPE)
    time.sleep(0.317)
    return taken * 1000


@contextmanager
def in_the_tray(keys: str | None) -> Iterator[dict[str, str]]:
    """Starts Kindred as a login does, gives its environment, and at the end prints what it uses when left alone."""
    with tempfile.TemporaryDirectory() as data:
        Path(data, "kindred").mkdir()
        Path(data, "kindred/at-hand.json").write_text(json.dumps({"shortcut": keys, "tray": True}))
        env = os.environ | {"KINDRED_LIBRARY": library, "XDG_DATA_HOME": data}
        with subprocess.Popen([program, "--background"], env=env, stderr=subprocess.DEVNULL) as app:
            try:
                time.sleep(6)
                yield env
                time.sleep(SETTLED_SECONDS)
                pids = family(app.pid)
                before = cpu_seconds(pids)
                time.sleep(IDLE_SECONDS)
                used = cpu_seconds(pids) - before
                names = ", ".join(Path(f"/proc/{pid}/comm").read_text().strip() for pid in pids)
                print(f"idle with {keys or 'no shortcut'}: {used:.2f} s of CPU in {IDLE_SECONDS} s, in {names}")
            finally:
                app.terminate()


with in_the_tray(None):
    pass

with in_the_tray("Ctrl+Shift+Space") as env:
    shortcut()
    time.sleep(2)
    drawn = middle_of_screen(SIDE)
    press(ESCAPE)
    time.sleep(1)
    for name, summon in [("shortcut", shortcut), ("--quick", lambda: subprocess.Popen([program, "--quick"], env=env))]:
        times = [ms_until_drawn(summon, drawn) for _ in range(RUNS)]
        print(f"{name}: {statistics.median(times):.0f} ms ({min(times):.0f} to {max(times):.0f}) until it is drawn")
