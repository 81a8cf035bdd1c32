#!/usr/bin/env python3
"""Prints what it costs to forget a large log: by excluding it, and by removing its source on an almost full disk.

usage: reclaiming.py WORK [MEGABYTES]

WORK is a folder for the files and libraries. MEGABYTES is the size of the log, 300 unless given. It needs `kindred` in
$KINDRED_BIN or target/release, and mounts a tmpfs as the small disk, so run it under `unshare -rm`.
"""

import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

from changes import KINDRED, Library, lines

FREE_BYTES = 5_000_000


def run(library: Library, *args: str | Path) -> None:
    """Runs a command that forgets the log. Meanwhile it searches, writes a setting each second, and watches the log."""
    file, most, waits = Path(library.env["KINDRED_LIBRARY"]), [0], []
    before, started = file.stat().st_size, time.perf_counter()
    process = subprocess.Popen([KINDRED, *args], env=library.env, stdout=subprocess.DEVNULL)

    def watch_log() -> None:
        while process.returncode is None:
            most.extend(log.stat().st_size for log in file.parent.glob("*-wal"))
            time.sleep(0.02)

    threading.Thread(target=watch_log, daemon=True).start()
    gone = library.seconds_until("lastline", found=False)
    while process.poll() is None:
        began = time.perf_counter()
        library.ask("settings", f"limits.seconds={100 + len(waits)}")
        waits.append(time.perf_counter() - began)
        time.sleep(1)
    print(
        f"{args[0]}: exit {process.returncode}, out of search in {gone:.1f} s, done in {time.perf_counter() - started:.0f} s, "
        f"library {before / 1e6:.0f} to {file.stat().st_size / 1e6:.1f} MB, log at most {max(most) / 1e6:.0f} MB, "
        f"another write at most {max(waits, default=0):.1f} s",
        flush=True,
    )
    library.ask("check")


def main() -> None:
    work, *rest = sys.argv[1:] or sys.exit(__doc__)
    library = Library(Path(work).resolve())
    library.put("app.log", lambda path: path.write_text(lines("log", int(rest[0]) if rest else 300) + "lastline\n"))
    with library.watched():
        library.seconds_until("lastline")

    file, disk = library.work / "library.db", library.work / "disk"
    # With nothing else to embed, the commands need no model.
    library.folder.joinpath("first.txt").write_text("")
    subprocess.run([KINDRED, "sync"], env=library.env, capture_output=True, check=False)
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={file.stat().st_size + FREE_BYTES}", "tmpfs", disk], check=True)
    shutil.copy(file, disk)
    run(library, "exclude", library.folder / "app.log")
    library.env["KINDRED_LIBRARY"] = str(disk / file.name)
    run(library, "remove", library.folder)


if __name__ == "__main__":
    main()
