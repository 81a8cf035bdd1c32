#!/usr/bin/env python3
"""Embeds the same texts on the GPU with Kindred and llama-server, and prints speed and accuracy. Linux only.

usage: gpu.py COLLECTION [ENGINE...]

It needs what embedding.py needs, with a GPU backend in both programs. Both servers are timed warm, with one client.
"""

import base64
import json
import os
import socket
import struct
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from embedding import KINDRED, ROOT, cosine, records, watched

MODEL = "all-MiniLM-L6-v2"
KEY = "benchmark"
REQUEST_TEXTS = 512
CALLERS = 4
# The tokens of a batch, and the slots that fill it.
SERVER_SETTINGS = [(1024, 32), (2048, 64), (4096, 128)]


def ask(port: int, texts: list[str]) -> dict:
    body = json.dumps({"input": texts, "encoding_format": "base64"}).encode()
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


def main(collection: Path, chosen: list[str]) -> None:
    documents = [record["text"].split() for record in records(collection / "corpus.jsonl")]
    shapes = [(120, 4096), (10, 16384)]
    sets = [[" ".join(words[:length]) for words in islice(cycle(documents), count)] for length, count in shapes]
    model = json.loads(subprocess.check_output([KINDRED, "--json", "model", "get", MODEL]))["path"]
    engines = {"Kindred": [KINDRED, "serve", "--device", "gpu"]}
    for tokens, slots in SERVER_SETTINGS:
        flags = f"--embedding -ngl 99 -b {tokens} -ub {tokens} -np {slots} -c {512 * slots} --cache-ram 0".split()
        engines[f"llama-server, {tokens:,}-token batches"] = [os.environ.get("LLAMA_SERVER", "llama-server"), "-m", model, *flags]
    print("| | Passages, tokens/s | Short texts, tokens/s | Least cosine |\n|---|---|---|---|")
    for name, command in engines.items():
        if not chosen or name.startswith(tuple(chosen)):
            measure(name, command, sets)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
