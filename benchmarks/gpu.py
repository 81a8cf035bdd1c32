#!/usr/bin/env python3
"""Embeds the same texts on the GPU with Kindred and llama-server, and prints speed and accuracy. Then times `add`.

usage: gpu.py COLLECTION [ENGINE...]

It needs Linux, the full build in $KINDRED_BIN or staged, and `llama-server` with a GPU backend in $LLAMA_SERVER or on PATH.
Both servers are timed warm, with one client. `embed` and `add` are timed as whole processes.
"""

import base64
import json
import os
import random
import socket
import struct
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from embedding import ROOT, cosine, records, watched

KINDRED = os.environ.get("KINDRED_BIN", str(ROOT / "target/full/stage/bin/kindred"))
MODEL = "granite-embedding-30m-english"
ADDED_PASSAGES = 40_000
PASSAGES_A_FILE = 20
KEY = "benchmark"
REQUEST_TEXTS = 512
CALLERS = 4
# The tokens of a batch, and the slots that fill it.
SERVER_SETTINGS = [(1024, 32), (2048, 64), (4096, 128)]


def paragraphs(collection: Path, count: int, length: int) -> list[str]:
    """Different runs of so many words from the collection's texts."""
    words = [word for record in records(collection / "corpus.jsonl") for word in record["text"].split()]
    starts = random.Random(length).sample(range(len(words) - length), count)
    return [" ".join(words[start : start + length]) + "." for start in starts]


def write_documents(folder: Path, passages: list[str]) -> None:
    folder.mkdir()
    for at in range(0, len(passages), PASSAGES_A_FILE):
        (folder / f"{at}.txt").write_text("\n\n".join(passages[at : at + PASSAGES_A_FILE]))


def ask(port: int, texts: list[str]) -> dict:
    body = json.dumps({"model": MODEL, "input": texts, "encoding_format": "base64"}).encode()
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    with urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{port}/v1/embeddings", body, headers)) as reply:
        return json.load(reply)


def speed(port: int, texts: list[str]) -> float:
    """Tokens a second."""
    requests = [texts[at : at + REQUEST_TEXTS] for at in range(0, len(texts), REQUEST_TEXTS)]
    with ThreadPoolExecutor(CALLERS) as callers:
        started = time.perf_counter()
        tokens = sum(reply["usage"]["prompt_tokens"] for reply in callers.map(lambda own: ask(port, own), requests))
        return tokens / (time.perf_counter() - started)


def least_cosine(port: int) -> float:
    rows = records(ROOT / f"tests/reference/{MODEL}.jsonl")
    packed = (base64.b64decode(item["embedding"]) for item in ask(port, [row["text"] for row in rows])["data"])
    vectors = (struct.unpack(f"<{len(data) // 4}f", data) for data in packed)
    return min(cosine(list(vector), row["embedding"]) for vector, row in zip(vectors, rows, strict=True))


def measure(name: str, command: list[str], sets: list[list[str]]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | {"KINDRED_API_KEY": KEY}}
    with watched([*command, "--port", str(port)], **quiet):
        for _ in range(300):
            try:
                ask(port, ["warm"])
                break
            except OSError:
                time.sleep(0.2)
        # The first round compiles shaders.
        speeds = [max(speed(port, texts) for _ in range(2)) for texts in sets]
        print(f"| {name} | {speeds[0]:,.0f} | {speeds[1]:,.0f} | {least_cosine(port):.4f} |", flush=True)


def seconds_of(*args: object, lines: str = "") -> float:
    started = time.perf_counter()
    command = [KINDRED, "--device", "gpu", *args, "--model", MODEL]
    subprocess.run(command, input=lines, text=True, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def time_add(passages: list[str]) -> None:
    with tempfile.TemporaryDirectory() as work:
        write_documents(Path(work, "documents"), passages)
        embed = seconds_of("embed", lines="\n".join(passages))
        add = seconds_of("--library", Path(work, "library.db"), "add", Path(work, "documents"))
    print(f"\n`add` does {len(passages) / add:,.0f} passages a second, which is {embed / add:.2f} of `embed`.")


def main(collection: Path, chosen: list[str]) -> None:
    sets = [paragraphs(collection, 4096, 120), paragraphs(collection, 16_384, 10)]
    model = json.loads(subprocess.check_output([KINDRED, "--json", "model", "get", MODEL]))["path"]
    engines = {"Kindred": [KINDRED, "serve", "--device", "gpu"]}
    for tokens, slots in SERVER_SETTINGS:
        flags = f"--embedding -ngl 99 -b {tokens} -ub {tokens} -np {slots} -c {512 * slots} --cache-ram 0".split()
        engines[f"llama-server, {tokens:,}-token batches"] = [os.environ.get("LLAMA_SERVER", "llama-server"), "-m", model, *flags]
    print("| | Passages, tokens/s | Short texts, tokens/s | Least cosine |\n|---|---|---|---|")
    for name, command in engines.items():
        if not chosen or name.startswith(tuple(chosen)):
            measure(name, command, sets)
    time_add(paragraphs(collection, ADDED_PASSAGES, 100))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
