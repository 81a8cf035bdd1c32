#!/usr/bin/env python3
"""Prints how soon after its start the window has taken a typed query, for each library.

usage: xvfb-run benchmarks/window_start.py LIBRARY...

It types a query and saves it with Ctrl+S, again and again, until the library holds it. It needs libXtst, and
`kindred-desktop` in $KINDRED_BIN_DIR or target/release.
"""

import os
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing

from x_display import CONTROL, press

RUNS = 11

libraries = sys.argv[1:] or sys.exit(__doc__)
program = os.path.join(os.environ.get("KINDRED_BIN_DIR", "target/release"), "kindred-desktop")


def seconds_to_query(library: str) -> float:
    with closing(sqlite3.connect(library, isolation_level=None)) as saved:
        last = saved.execute("SELECT coalesce(max(id), 0) FROM searches").fetchone()[0]
        started = time.perf_counter()
        with subprocess.Popen([program], env=os.environ | {"KINDRED_LIBRARY": library}, stderr=subprocess.DEVNULL) as app:
            try:
                tries = 0
                while not saved.execute("SELECT 1 FROM searches WHERE id > ?", [last]).fetchone():
                    assert time.perf_counter() - started < 30, "the window took no query"
                    if tries % 10 == 0:
                        press(ord("x"))
                        press(CONTROL, ord("s"))
                    tries += 1
                    time.sleep(0.005)
                taken = time.perf_counter() - started
            finally:
                app.terminate()
        saved.execute("DELETE FROM searches WHERE id > ?", [last])
    # WebKit's own processes end a moment later.
    time.sleep(0.5)
    return taken


for library in libraries:
    times = [seconds_to_query(library) * 1000 for _ in range(RUNS)]
    print(f"{library}: {statistics.median(times):.0f} ms ({min(times):.0f} to {max(times):.0f}) from start to a query taken")
