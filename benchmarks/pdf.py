#!/usr/bin/env python3
"""Prints the pages a second at which Kindred and pdftotext read a PDF, start-up included.

usage: pdf.py FILE

It needs `kindred` in $KINDRED_BIN or target/release, and poppler-utils.
"""

import os
import re
import subprocess
import sys
import time

(pdf,) = sys.argv[1:] or sys.exit(__doc__)
pages = int(re.findall(r"Pages: +(\d+)", subprocess.check_output(["pdfinfo", pdf], text=True))[0])


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


for command in ([os.environ.get("KINDRED_BIN", "target/release/kindred"), "read", pdf], ["pdftotext", pdf, "-"]):
    print(f"{os.path.basename(command[0])}: {pages / min(seconds(command) for _ in range(3)):.0f} pages a second")
