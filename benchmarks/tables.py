#!/usr/bin/env python3
"""Prints how long tables take to fill, to learn from a confirmed cell, and to be refused.

usage: tables.py WORK AGREEMENTS [ROWS...]

WORK keeps the documents and their library for the next run. AGREEMENTS is a folder of .txt files, such as those of
ContractNLI. The first 25 are asked ten questions. Larger tables, of 100 and 1,000 ROWS unless given, get one question
and numbered copies of those files. It needs `kindred` in $KINDRED_BIN or target/release.
"""

import itertools
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

KINDRED = os.environ.get("KINDRED_BIN", "target/release/kindred")
AGREEMENTS = 25
QUESTIONS = [
    "Which law governs the agreement?",
    "How long does it last?",
    "Who are the parties?",
    "What may the information be used for?",
    "Which courts have jurisdiction?",
    "When must the information be returned?",
    "Can we share it with our advisers?",
    "Must information be marked as confidential?",
    "Do the obligations survive termination?",
    "Is reverse engineering forbidden?",
]


def kindred(*args: str | Path) -> dict:
    return json.loads(subprocess.check_output([KINDRED, "--json", *args]))


def asking(questions: list[str]) -> list[str]:
    return [f"--ask={question}" for question in questions]


def write_copies(folder: Path, texts: list[str], count: int) -> None:
    """Each sentence of a copy has its number, or else the models' answers for one copy would be remembered for all."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in zip(range(count), itertools.cycle(texts)):
        (folder / f"{number}.txt").write_text(re.sub(r"(?<=[a-z])\.(?=\s)", f" ({count + number}).", text))


def time_filling(folder: Path, questions: list[str]) -> dict:
    started = time.perf_counter()
    table = kindred("table", "run", "timed", "--in", folder, *asking(questions))
    seconds = time.perf_counter() - started
    cells = len(table["rows"]) * len(questions)
    print(f"{len(table['rows'])} documents by {len(questions)}: {seconds:.1f} s, {1000 * seconds / cells:.0f} ms a cell")
    return table


def time_learning(table: dict) -> None:
    """The first figure is when the other cells change. It includes starting the program with nothing cached."""
    row = table["rows"][0]
    kindred("table", "confirm", "timed", row["path"], "--ask", table["columns"][0], f"--quote={row['cells'][0]['sentence']}")
    with closing(sqlite3.connect(os.environ["KINDRED_LIBRARY"])) as library:

        def version() -> int:
            return library.execute("PRAGMA data_version").fetchone()[0]

        before = version()
        started = time.perf_counter()
        with subprocess.Popen([KINDRED, "table", "run", "timed"], stdout=subprocess.DEVNULL) as run:
            while version() == before and run.poll() is None:
                time.sleep(0.005)
            learnt = time.perf_counter() - started
    print(f"  a confirmation: reflected in {learnt:.2f} s, all answers read in {time.perf_counter() - started:.2f} s")


def time_refusal() -> None:
    questions = [f"What is point {number}?" for number in range(100)]
    started = time.perf_counter()
    run = subprocess.run([KINDRED, "table", "run", "refused", *asking(questions)], capture_output=True, text=True, check=False)
    print(f"{time.perf_counter() - started:.2f} s: {run.stderr.strip()}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    work = Path(sys.argv[1]).resolve()
    texts = [path.read_text() for path in sorted(Path(sys.argv[2]).glob("*.txt"))[:AGREEMENTS]]
    sizes = [int(rows) for rows in sys.argv[3:]] or [100, 1000]
    os.environ["KINDRED_LIBRARY"] = str(work / "library.db")
    for rows in [AGREEMENTS, *sizes]:
        write_copies(work / "documents" / str(rows), texts, rows)
    kindred("add", work / "documents")
    kindred("model", "get", "tinyroberta-squad2")

    for rows in [AGREEMENTS, *sizes]:
        for table in kindred("table", "list")["tables"]:
            kindred("table", "remove", table["name"])
        time_learning(time_filling(work / "documents" / str(rows), QUESTIONS if rows == AGREEMENTS else QUESTIONS[:1]))
    if sum(sizes) >= 200:
        time_refusal()


if __name__ == "__main__":
    main()
