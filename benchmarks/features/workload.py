"""A library of one size, and what each interface is asked of it."""

import json
import os
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

PROGRAMS = Path(os.environ.get("KINDRED_BIN_DIR", "target/release")).resolve()
KINDRED = PROGRAMS / "kindred"
MODELS = ["ms-marco-MiniLM-L6-v2", "tinyroberta-squad2"]
QUERIES = 100
# For what takes long, or starts a program each time.
FEW = 5
# Each has the longest postings of its kind.
BROAD_QUERIES = [
    "s*",
    "pro*",
    '"of the"',
    '"cells in"',
    "cells NEAR/5 cancer",
    "the NEAR/100 of",
    "the NEAR of NEAR in NEAR and NEAR to",
    " OR ".join(f"title:{first}{second}" for first in "cdehmpst" for second in "aehiloru"),
]
TABLE_QUESTIONS = ["Which cells were studied?", "What was measured?"]

Item = TypeVar("Item")
# The seconds of each run, by feature.
Timings = dict[str, list[float]]
Rows = Iterator[tuple[str, list[float]]]


def timed(run: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    """A run must give something: an empty answer would be quick."""
    seconds = []
    for item in items:
        started = time.perf_counter()
        assert run(item), f"no answer to {item}"
        seconds.append(time.perf_counter() - started)
    return seconds


class Workload:
    def __init__(self, collection: Path, work: Path, passages: int) -> None:
        for model in MODELS:
            subprocess.run([KINDRED, "model", "get", model], check=True, capture_output=True)
        subprocess.run([PROGRAMS / "kindred-scale", collection, work, str(passages)], check=True)
        self.folder = work / str(passages)
        self.library = self.folder / "library.db"
        self.environment = os.environ | {"KINDRED_LIBRARY": str(self.library), "KINDRED_DEVICE": "cpu"}
        lines = (collection / "queries.jsonl").read_text().splitlines()
        self.queries: list[str] = [json.loads(line)["text"].replace('"', " ") for line in lines[-QUERIES:]]
        self.questions = [f"What is known of {' '.join(query.split()[:4])}?" for query in self.queries[:FEW]]
        self.tenth = str(self.folder / "documents/0")
        self.files = [f"{self.tenth}/{10 * number}.md" for number in range(FEW)]
        self.thousand_files = [str(self.folder / f"documents/{number % 10}/{number}.md") for number in range(1000)]
        self.texts = Path(self.files[0]).read_text().split("\n\n")[-10:]
        self.contracts = [str(self.folder / "documents" / name) for name in ("first.txt", "second.txt")]
        # The system's file cache holds the library, as it does once Kindred has been in use.
        with self.library.open("rb") as library:
            while library.read(1 << 24):
                pass

    def forget_derived(self) -> None:
        """So that duplicates and the map are worked out as they are the first time."""
        with closing(sqlite3.connect(self.library)) as library, library:
            library.execute("DELETE FROM signatures")
            library.execute("DELETE FROM map")

    def kindred(self, *arguments: str, given: str | None = None) -> str:
        run = subprocess.run([KINDRED, "--json", *arguments], env=self.environment, input=given, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    def remove_tables(self) -> None:
        for table in json.loads(self.kindred("table", "list"))["tables"]:
            self.kindred("table", "remove", table["name"])
