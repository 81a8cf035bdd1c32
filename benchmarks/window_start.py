#!/usr/bin/env python3
"""Prints how soon after its start the window has taken a typed query.

usage: xvfb-run benchmarks/window_start.py LIBRARY

It types a query and saves it with Ctrl+S, again and again, until the library holds it. It needs xdotool, and
`kindred-desktop` in $KINDRED_BIN_DIR or target/release.
"""

import os
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing

(library,) = sys.argv[1:] or sys.exit(__doc__)
program = os.path.join(os.environ.get("KINDRED_BIN_DIR", "target/release"), "kindred-desktop")


def seconds_to_query() -> float:
    with closing(sqlite3.connect(library, isolation_level=None)) as saved:
        last = saved.execute("SELECT coalesce(max(id), 0) FROM searches").fetchone()[0]
        started = time.perf_counter()
        with subprocess.Popen([program], env=os.environ | {"KINDRED_LIBRARY": library}, stderr=subprocess.DEVNULL) as app:
            try:
                while not saved.execute("SELECT 1 FROM searches WHERE id > ?", [last]).fetchone():
                    assert time.perf_counter() - started < 30, "the window took no query"
                    keys = "search --onlyvisible --name ^Kindred$ windowfocus key --window 0 --delay 0 x ctrl+s"
                    subprocess.run(["xdotool", *keys.split()], stderr=subprocess.DEVNULL)
                    time.sleep(0.05)
                taken = time.perf_counter() - started
            finally:
                app.terminate()
        saved.execute("DELETE FROM searches WHERE id > ?", [last])
    return taken


print(f"{statistics.median(seconds_to_query() for _ in range(5)) * 1000:.0f} ms from start to a query taken")
