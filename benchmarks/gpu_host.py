#!/usr/bin/env python3
"""Shows the most that this host can feed a GPU and store, by skipping the GPU's own computing. Linux only.

usage: gpu_host.py COLLECTION [BATCH_TOKENS...]

It needs the full build with Vulkan, in $KINDRED_BIN or staged, a C compiler, and any Vulkan device, such as Mesa's
software one. Kindred runs unchanged, under vulkan_probe.c. The vectors that it stores are made up.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from gpu import KINDRED, MODEL, paragraphs, write_documents

PASSAGES = 40_000
SHORT_TEXTS = 120_000
COUNTS = struct.Struct("5Q")


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    batches: int
    tokens: int
    padding: int
    dispatches: int
    waits: int


def busy_seconds() -> float:
    """Of the whole machine, so that workers which outlive their parent count too."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run(work: Path, *args: object, texts: list[str] | None = None) -> Run:
    (work / "counts").write_bytes(bytes(COUNTS.size))
    (work / "input").write_text("".join(f"{text}\n" for text in texts or ()))
    env = {"GGML_VK_VISIBLE_DEVICES": "0"} | os.environ | {
        "LD_PRELOAD": str(work / "probe.so"),
        "VULKAN_PROBE_COUNTS": str(work / "counts"),
        "KINDRED_MODELS": str(work),
        "KINDRED_DEVICE": "gpu",
    }
    started, busy = time.perf_counter(), busy_seconds()
    with (work / "input").open() as lines:
        command = [KINDRED, *args, "--model", work / "model.gguf"]
        done = subprocess.run(command, stdin=lines, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=env)
    if done.returncode:
        sys.exit(done.stderr)
    return Run(time.perf_counter() - started, busy_seconds() - busy, *COUNTS.unpack((work / "counts").read_bytes()))


def set_batch_tokens(work: Path, tokens: int) -> None:
    """Changes the plan that `kindred bench` has remembered."""
    records = json.loads((work / "speeds.json").read_text())
    for record in records:
        if plan := record["finding"].get("GpuPlan"):
            plan["best"] |= {"contexts": 2, "batch_tokens": tokens}
    (work / "speeds.json").write_text(json.dumps(records))


def report(name: str, whole: Run, start: Run) -> None:
    """The speed includes the start. The rest is for the work after it."""
    tokens, batches = whole.tokens - start.tokens, whole.batches - start.batches
    cells = [
        f"{tokens / whole.seconds:,.0f}",
        f"{(whole.cpu_seconds - start.cpu_seconds) / tokens * 1e9:,.0f}",
        f"{tokens / batches:,.0f}",
        f"{(whole.padding - start.padding) / tokens:.0%}",
        f"{(whole.dispatches - start.dispatches) / batches:.0f}",
        f"{(whole.waits - start.waits) / batches:.1f}",
    ]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(collection: Path, sizes: list[int], work: Path) -> None:
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", work / "probe.so", Path(__file__).with_name("vulkan_probe.c")], check=True)
    # By its own name, the model would have to give its reference vector.
    (work / "model.gguf").symlink_to(json.loads(subprocess.check_output([KINDRED, "--json", "model", "get", MODEL]))["path"])
    passages = paragraphs(collection, PASSAGES, 100)
    write_documents(work / "documents", passages)
    run(work, "bench")
    print("| | Tokens/s | Host CPU, ns a token | Tokens a batch | Padding | Dispatches a batch | Waits a batch |")
    print("|---|---|---|---|---|---|---|")
    for size in sizes:
        set_batch_tokens(work, size)
        start = run(work, "embed")
        report(f"`add`, {size:,}", run(work, "--library", work / f"{size}.db", "add", work / "documents"), start)
        report(f"`embed`, {size:,}", run(work, "embed", texts=passages), start)
        report(f"`embed` of short texts, {size:,}", run(work, "embed", texts=paragraphs(collection, SHORT_TEXTS, 10)), start)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [1024, 16_384], Path(folder))
