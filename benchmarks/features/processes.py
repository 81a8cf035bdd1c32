"""What a process and its workers use, from Linux's /proc."""

import os
import time
from pathlib import Path


def family(pid: int) -> list[int]:
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}").glob("task/*/children")).split()
    return [pid, *(below for child in children for below in family(int(child)))]


def cpu_seconds(pids: list[int]) -> float:
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(user) + int(system) for user, system in (stat[11:13] for stat in stats)) / os.sysconf("SC_CLK_TCK")


def memory_mib(pid: int) -> float:
    """Of a process and its workers. Pages that they share count once."""
    rollups = (Path(f"/proc/{each}/smaps_rollup").read_text() for each in family(pid))
    return sum(int(rollup.split("Pss:")[1].split()[0]) for rollup in rollups) / 1024


def wait_until_idle(pid: int) -> None:
    before = None
    while (now := cpu_seconds(family(pid))) != before:
        before = now
        time.sleep(0.5)
