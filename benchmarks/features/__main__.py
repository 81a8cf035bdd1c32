"""Times each feature through each interface that has it, and prints a table for each size of library. Linux only.

usage: xvfb-run -a -s '-screen 0 1280x800x24' python3 benchmarks/features COLLECTION WORK [PASSAGES...]

COLLECTION is in BEIR's layout. WORK keeps the libraries for the next run. They have 10,000 and a million PASSAGES unless
others are given. It needs WebKitWebDriver, `pip install selenium`, and the programs in $KINDRED_BIN_DIR or
target/release. $KINDRED_INTERFACES, such as `http,mcp`, chooses among the columns.
"""

import os
import statistics
import sys
from pathlib import Path

import command_line
import servers
import window
from workload import Timings, Workload

INTERFACES = {
    "window": ("Window", window.measure),
    "cli": ("Command line", command_line.measure),
    "http": ("HTTP", servers.measure_http),
    "mcp": ("MCP", servers.measure_mcp),
}


def cell(seconds: list[float]) -> str:
    """The median in milliseconds, and of many runs also the 95th percentile."""
    if not seconds:
        return ""
    median = f"{1000 * statistics.median(seconds):,.0f}"
    return f"{median} ({1000 * statistics.quantiles(seconds, n=20)[-1]:,.0f})" if len(seconds) >= 40 else median


def main(collection: Path, work: Path, sizes: list[int]) -> None:
    chosen = os.environ.get("KINDRED_INTERFACES", ",".join(INTERFACES)).split(",")
    for passages in sizes:
        workload = Workload(collection, work, passages)
        columns: dict[str, Timings] = {}
        for title, measure in (INTERFACES[name] for name in chosen):
            columns[title] = dict(measure(workload))
        print(f"\n| {passages:,} passages | {' | '.join(columns)} |\n{'|---' * (1 + len(columns))}|")
        for feature in dict.fromkeys(feature for timings in columns.values() for feature in timings):
            print(f"| {feature} | {' | '.join(cell(timings.get(feature, [])) for timings in columns.values())} |", flush=True)


if len(sys.argv) < 3:
    sys.exit(__doc__)
main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), [int(size) for size in sys.argv[3:]] or [10_000, 1_000_000])
