#!/usr/bin/env python3
"""Prints what it costs when large files change: a mailbox, a ZIP and logs, and a note that is saved beside them.

usage: changes.py WORK [MEGABYTES [CASE...]]

WORK is a folder for the files and libraries. MEGABYTES is the size of the mailbox, 500 unless given; the ZIP's text
and each of the large logs is a fifth of that. The cases are mailbox, archive, logs and note.
It needs `kindred` in $KINDRED_BIN or target/release. Only reading is timed: the libraries have no model, so their
passages are found by words and stay pending.
"""

import base64
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

KINDRED = os.environ.get("KINDRED_BIN", "target/release/kindred")
CHANCE = random.Random(1)
WORDS = ["".join(CHANCE.choices("etaoinshrdlucm", k=CHANCE.randint(2, 9))) for _ in range(30_000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
LINES: dict[str, Callable[[int, str], str]] = {
    "log": lambda number, word: f"2026-01-01 12:00:00 INFO request {number:x} for {word} took {number % 997} ms\n",
    "csv": lambda number, word: f"{number},2026-01-01,{word},{number % 997}.50\n",
    "jsonl": lambda number, word: json.dumps({"id": number, "event": word, "ms": number % 997}) + "\n",
}


class Library:
    """A folder and its library, which `kindred watch` follows."""

    def __init__(self, work: Path) -> None:
        shutil.rmtree(work, ignore_errors=True)
        self.work, self.folder = work, work / "files"
        self.folder.mkdir(parents=True)
        (self.folder / "first.txt").write_text("A first note.")
        # No model can be put where a file is, so none is downloaded.
        (work / "models").touch()
        self.env = os.environ | {"KINDRED_LIBRARY": str(work / "library.db"), "KINDRED_MODELS": str(work / "models")}
        subprocess.run([KINDRED, "add", self.folder], env=self.env, capture_output=True, check=False)

    def ask(self, *args: str) -> dict:
        return json.loads(subprocess.check_output([KINDRED, "--json", *args], env=self.env))

    def megabytes(self) -> float:
        """Without the write-ahead log, which is used again and again."""
        return (self.work / "library.db").stat().st_size / 1e6

    @contextmanager
    def watched(self) -> Iterator[None]:
        with subprocess.Popen([KINDRED, "watch"], env=self.env, stderr=subprocess.DEVNULL) as watch:
            try:
                yield
            finally:
                watch.terminate()

    def seconds_until(self, word: str, found: bool = True) -> float:
        started = time.perf_counter()
        while bool(self.ask("search", "--mode", "words", word)["results"]) != found:
            time.sleep(max(0.1, (time.perf_counter() - started) / 20))
        return time.perf_counter() - started

    def report(self, what: str, word: str, found: bool = True) -> None:
        before, seconds = self.megabytes(), self.seconds_until(word, found)
        time.sleep(3)
        log = (self.work / "library.db-wal").stat().st_size / 1e6
        print(f"{what}: {seconds:.1f} s, library {self.megabytes():.1f} MB ({self.megabytes() - before:+.1f}), log {log:.0f} MB", flush=True)

    def put(self, name: str, write: Callable[[Path], object]) -> None:
        """As a careful program saves: beside the file, and then over it."""
        write(self.work / "saving")
        (self.work / "saving").rename(self.folder / name)


def prose(paragraphs: int) -> str:
    return "\n\n".join(" ".join(CHANCE.choices(WORDS, cum_weights=ZIPF, k=90)) + "." for _ in range(paragraphs))


def message(subject: str, attached_bytes: int = 0) -> bytes:
    attachment = base64.encodebytes(CHANCE.randbytes(attached_bytes)).decode()
    part = f"--cut\nContent-Type: video/mp4; name=clip.mp4\nContent-Transfer-Encoding: base64\n\n{attachment}"
    return (
        f"From - Mon Jan  1 09:30:00 2024\nX-Mozilla-Status: 0000\nFrom: ada@example.org\nSubject: {subject}\n"
        f"Content-Type: multipart/mixed; boundary=cut\n\n--cut\n\n{prose(4)}\n{part if attached_bytes else ''}--cut--\n\n"
    ).encode()


def lines(kind: str, megabytes: float) -> str:
    count = int(megabytes * 1e6 / len(LINES[kind](1 << 39, "abcde")))
    return "".join(LINES[kind](CHANCE.getrandbits(40), word) for word in CHANCE.choices(WORDS, cum_weights=ZIPF, k=count))


def append(path: Path, added: bytes) -> None:
    with path.open("ab") as file:
        file.write(added)


def mailbox(library: Library, megabytes: int) -> None:
    """A hundred messages to the megabyte. Every twentieth has an attachment, and those are three quarters of it."""
    messages = [message(f"mail{number}x", 0 if number % 20 else 110_000) for number in range(megabytes * 100)]
    library.put("Inbox", lambda path: path.write_bytes(b"".join(messages)))
    with library.watched():
        library.report(f"Mailbox of {len(messages)} messages, {sum(map(len, messages)) / 1e6:.0f} MB, first", "mail0x")
        messages.append(message("kayak"))
        append(library.folder / "Inbox", messages[-1])
        library.report("One message appended", "kayak")
        del messages[megabytes * 50]
        library.put("Inbox", lambda path: path.write_bytes(b"".join(messages)))
        library.report("One deleted from the middle", f"mail{megabytes * 50}x", found=False)
        kept = (text.replace(b"Status: 0000", b"Status: 0001", 1) for number, text in enumerate(messages) if number % 100)
        library.put("Inbox", lambda path: path.write_bytes(b"".join(kept)))
        library.report("Compacted: all marked as read, a hundredth deleted", "mail0x", found=False)


def archive(library: Library, megabytes: int) -> None:
    entries = [f"entry{number}x {prose(80)}" for number in range(megabytes * 4)]

    def pack(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            for number, text in enumerate(entries):
                packed.writestr(f"{number}.txt", text)

    library.put("all.zip", pack)
    with library.watched():
        library.report(f"ZIP of {len(entries)} entries, {sum(map(len, entries)) / 1e6:.0f} MB unpacked, first", "entry0x")
        entries[len(entries) // 2] += " kayak"
        library.put("all.zip", pack)
        library.report("One entry changed", "kayak")


def logs(library: Library, _megabytes: int) -> None:
    """Each has 10 MB, and then gets a line five times a second, so that it is never quiet."""
    with library.watched():
        for kind, line in LINES.items():
            path, waits = library.folder / f"app.{kind}", []
            library.put(path.name, lambda path: path.write_text(lines(kind, 10) + line(0, f"first{kind}")))
            library.report(f"10 MB of {kind}, first", f"first{kind}")
            before = library.megabytes()
            for number in range(30):
                append(path, line(number, f"marmot{number}{kind}").encode())
                started = time.perf_counter()
                while not library.ask("search", "--mode", "words", f"marmot{number}{kind}")["results"]:
                    append(path, line(number, "noise").encode())
                    time.sleep(0.2)
                waits.append(time.perf_counter() - started)
            print(f"30 new lines: median {sorted(waits)[15]:.1f} s, at most {max(waits):.1f} s, library {library.megabytes() - before:+.1f} MB")
            append(path, line(0, f"last{kind}").encode())
            path.rename(f"{path}.1")
            path.write_text(line(0, "fresh"))
            library.report("Rotated", f"last{kind}")


def note(library: Library, megabytes: int) -> None:
    """Ten notes, while three large logs are read, and ten while they are deleted."""
    for number in range(3):
        library.put(f"{number}.log", lambda path: path.write_text(lines("log", megabytes / 5) + f"end{number}x\n"))

    def save_notes(doing: str) -> None:
        waits = []
        for number in range(10):
            (library.folder / f"{doing}{number}.txt").write_text(f"Feed the axolotl{doing}{number}x.")
            waits.append(library.seconds_until(f"axolotl{doing}{number}x"))
        print(f"A note while 3 logs of {megabytes // 5} MB are {doing}: median {sorted(waits)[5]:.1f} s, at most {max(waits):.1f} s", flush=True)

    with library.watched():
        time.sleep(3)
        save_notes("read")
        for number in range(3):
            library.seconds_until(f"end{number}x")
        for number in range(3):
            (library.folder / f"{number}.log").unlink()
        save_notes("deleted")


def main() -> None:
    work, *rest = sys.argv[1:] or sys.exit(__doc__)
    for case in (mailbox, archive, logs, note):
        if case.__name__ in rest[1:] or not rest[1:]:
            folder = Path(work).resolve() / case.__name__
            case(Library(folder), int(rest[0]) if rest else 500)
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
