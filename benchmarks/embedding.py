#!/usr/bin/env python3
"""Embeds the same texts with Kindred and its peers on the CPU, and prints speed, memory and accuracy. Linux only.

usage: embedding.py COLLECTION [ENGINE...]

COLLECTION is in BEIR's layout. It needs `kindred` in $KINDRED_BIN or target/release, `llama-server` in $LLAMA_SERVER or
on PATH, and `pip install onnxruntime 'tokenizers<1' numpy huggingface_hub`. An ENGINE is the start of a row's name.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KINDRED = os.environ.get("KINDRED_BIN", str(ROOT / "target/release/kindred"))
CORES = len(os.sched_getaffinity(0))
ROUNDS = 2
MODEL = "all-MiniLM-L6-v2"
KERNELS = ["amx", "avx512-vnni", "avx-vnni", "avx2", "neon-i8mm", "neon-dotprod"]
SERVER_SETTINGS = {"512": "-b 512 -ub 512", "2,048": "-b 2048 -ub 2048 -c 8192 -np 16"}

# The vectors, the seconds that they took, and the most memory in MiB.
Run = tuple[list[list[float]], float, float]


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def resident_mib(pid: int | str) -> float:
    folder = Path(f"/proc/{pid}")
    try:
        children = " ".join(path.read_text() for path in folder.glob("task/*/children")).split()
        return int((folder / "statm").read_text().split()[1]) / 256 + sum(map(resident_mib, children))
    except OSError:
        return 0


@contextmanager
def watched(command: list[str], **options: object) -> Iterator[tuple[subprocess.Popen, list[float]]]:
    """Runs a program, and samples its memory while it lives."""
    process, samples = subprocess.Popen(command, **options), [0.0]

    def sample() -> None:
        while process.poll() is None:
            samples.append(resident_mib(process.pid))
            time.sleep(0.1)

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield process, samples
    finally:
        process.terminate()
        process.wait()


def piped(command: list[str], texts: list[str], **environment: str) -> tuple[list[dict], float, float]:
    with tempfile.TemporaryFile("w+") as given:
        given.writelines(json.dumps(text) + "\n" for text in texts)
        given.seek(0)
        started = time.perf_counter()
        with watched(command, stdin=given, stdout=subprocess.PIPE, env=os.environ | environment) as (process, memory):
            output = process.stdout.read()
            seconds = time.perf_counter() - started
    return [json.loads(line) for line in output.splitlines()], seconds, max(memory)


def embed_with_kindred(texts: list[str], **environment: str) -> tuple[list[dict], float, float]:
    return piped([KINDRED, "embed", "--jsonl", "--model", MODEL, "--device", "cpu"], texts, **environment)


def kindred(texts: list[str], **environment: str) -> Run:
    """The whole process, start-up included."""
    rows, seconds, memory = embed_with_kindred(texts, **environment)
    return [row["embedding"] for row in rows], seconds, memory


def runs_here(kernels: str) -> bool:
    doctor = subprocess.run([KINDRED, "doctor"], env=os.environ | {"KINDRED_KERNELS": kernels}, capture_output=True, text=True)
    return f" {kernels} kernels" in doctor.stdout


def llama_server(texts: list[str], settings: str) -> Run:
    """One request to a warm server, with Kindred's own GGUF."""
    model = json.loads(subprocess.check_output([KINDRED, "--json", "model", "get", MODEL]))["path"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def ask(inputs: list[str]) -> list[list[float]]:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/v1/embeddings", json.dumps({"input": inputs}).encode()) as reply:
            return [item["embedding"] for item in json.load(reply)["data"]]

    flags = f"--embedding --host 127.0.0.1 --port {port} -t {CORES} -ngl 0 {settings}".split()
    command = [os.environ.get("LLAMA_SERVER", "llama-server"), "-m", model, *flags]
    with watched(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as (_, memory):
        for _ in range(100):
            try:
                ask(["warm"])
                break
            except urllib.error.URLError:
                time.sleep(0.2)
        started = time.perf_counter()
        return ask(texts), time.perf_counter() - started, max(memory)


def onnx(texts: list[str]) -> Run:
    """In a process of its own, timed once the model is loaded."""
    (answer,), _, memory = piped([sys.executable, str(Path(__file__).with_name("onnx_peer.py"))], texts)
    return answer["vectors"], answer["seconds"], memory


def cosine(a: list[float], b: list[float]) -> float:
    return sum(x * y for x, y in zip(a, b)) / (sum(x * x for x in a) * sum(y * y for y in b)) ** 0.5


def main(collection: Path, chosen: list[str]) -> None:
    documents = [record["text"].split() for record in records(collection / "corpus.jsonl")]
    sets = [[" ".join(words[:120]) for words in documents[:250]], [" ".join(words[:10]) for words in documents[:1200]]]
    tokens = [sum(row["tokens"] for row in embed_with_kindred(texts)[0]) for texts in sets]
    reference = records(ROOT / "tests/reference/all-MiniLM-L6-v2.jsonl")
    engines: dict[str, Callable[[list[str]], Run]] = {
        **{f"Kindred, {name}": partial(kindred, KINDRED_KERNELS=name) for name in KERNELS if runs_here(name)},
        "Kindred with llama.cpp's own kernels": partial(kindred, KINDRED_STOCK_KERNELS="1"),
        **{f"llama-server, {size}-token batches": partial(llama_server, settings=flags) for size, flags in SERVER_SETTINGS.items()},
        "ONNX Runtime, int8": onnx,
    }
    print(f"{CORES} cores. Tokens a text: {tokens[0] / len(sets[0]):.0f} and {tokens[1] / len(sets[1]):.0f}.\n")
    print("| | Passages, tokens/s | Short texts, tokens/s | Memory, MiB | Least cosine |\n|---|---|---|---|---|")
    for name, engine in engines.items():
        if chosen and not name.startswith(tuple(chosen)):
            continue
        runs = [min((engine(texts) for _ in range(ROUNDS)), key=lambda run: run[1]) for texts in sets]
        speeds = " | ".join(f"{count / seconds:,.0f}" for count, (_, seconds, _) in zip(tokens, runs))
        vectors = engine([row["text"] for row in reference])[0]
        least = min(cosine(vector, row["embedding"]) for vector, row in zip(vectors, reference, strict=True))
        print(f"| {name} | {speeds} | {max(memory for *_, memory in runs):.0f} | {least:.4f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
