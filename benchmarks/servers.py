#!/usr/bin/env python3
"""Prints how indexing grows with the number of embedding servers, and how many passages a second Kindred can feed them.

usage: servers.py COLLECTION [PASSAGES [SECONDS]]

COLLECTION is a folder with BEIR's corpus.jsonl. The library has PASSAGES (60,000) and each number of servers runs for
SECONDS (30). It needs `kindred` in $KINDRED_BIN or target/release, and Linux or macOS.

The servers are mocks on this computer that answer one request at a time after a fixed wait. Their vectors are real, or
Kindred would refuse them: the model ignores letter case, so the passages are a thousand abstracts, each many times with
a few words in another case, and the mocks look the vectors up. The local engine works too, and is not counted.
"""

import fcntl
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

KINDRED = os.environ.get("KINDRED_BIN", "target/release/kindred")
MODEL = "all-MiniLM-L6-v2"
ABSTRACTS, PASSAGE_CHARACTERS = 1000, 700
# Such a word is new to Kindred's count of tokens, as about this share of a real archive's words is.
RECASED_SHARE = 0.05
# Seconds and the most texts of a request. The first makes the servers the limit, and the second Kindred.
SLOW, QUICK = (0.25, 32), (0.1, 256)


class Vectors:
    """The model's vectors in base64, each asked of `kindred serve` once."""

    def __init__(self, serving: dict[str, str]) -> None:
        self.url, self.key = serving["address"] + "/v1/embeddings", serving["key"]
        self.known: dict[str, str] = {}

    def of(self, texts: list[str]) -> list[str]:
        texts = [text.lower() if text.isascii() else text for text in texts]
        if missing := [text for text in texts if text not in self.known]:
            body = json.dumps({"input": missing, "encoding_format": "base64"}).encode()
            headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            rows = json.load(direct.open(urllib.request.Request(self.url, body, headers)))["data"]
            self.known.update(zip(missing, (row["embedding"] for row in rows), strict=True))
        return [self.known[text] for text in texts]


@contextmanager
def mocks(count: int, vectors: Vectors, latency: float, most_texts: int) -> Iterator[list[str]]:
    class Mock(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_POST(self) -> None:
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            status, rows = 413, ""
            if len(texts) <= most_texts:
                status, rows = 200, ",".join(f'{{"index":{at},"embedding":"{own}"}}' for at, own in enumerate(vectors.of(texts)))
                with turns[self.server]:
                    time.sleep(latency)
            body = f'{{"data":[{rows}]}}'.encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, *_: object) -> None:
            pass

    turns = {ThreadingHTTPServer(("127.0.0.1", 0), Mock): threading.Lock() for _ in range(count)}
    for server in turns:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    yield [f"http://127.0.0.1:{server.server_port}/v1" for server in turns]
    for server in turns:
        server.shutdown()


def ask(library: Path, *args: str) -> dict:
    return json.loads(subprocess.run([KINDRED, "--json", "--library", library, *args], capture_output=True, check=True).stdout)


@contextmanager
def running(library: Path, *args: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([KINDRED, "--json", "--library", library, *args], stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def unembedded_library(work: Path, abstracts: list[str], count: int) -> Path:
    chance, library = random.Random(1), work / "read.db"
    (work / "files").mkdir()
    for number, abstract in zip(range(count), itertools.cycle(abstracts)):
        words = abstract.split(" ")
        for at in chance.sample(range(len(words)), round(len(words) * RECASED_SHARE)):
            words[at] = "".join(chance.choice((letter.lower(), letter.upper())) for letter in words[at])
        (work / f"files/{number}.txt").write_text(" ".join(words))
    ask(library, "model", "use", MODEL)
    # Whoever holds this lock is taken to be embedding.
    with open(f"{library}-embedding.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with running(library, "add", work / "files") as adding:
            while adding.poll() is None and ask(library, "status")["documents"] < count:
                time.sleep(2)
    ask(library, "backup", str(work / "unembedded.db"))
    return work / "unembedded.db"


def stored_a_second(unembedded: Path, urls: list[str], seconds: float | None) -> tuple[float, bool]:
    """What a whole `sync` stores of the servers' vectors, with its start and the probes, and whether it came to its end."""
    library = Path(shutil.copy(unembedded, tempfile.mkdtemp(dir=unembedded.parent)))
    for url in urls:
        ask(library, "remote", "add", url)
    started = time.perf_counter()
    # With no path to scan, this is the embedding alone.
    with running(library, "model", "use", MODEL) as indexing:
        with suppress(subprocess.TimeoutExpired):
            indexing.wait(seconds)
        took, ended = time.perf_counter() - started, indexing.poll() is not None
    servers = ask(library, "remote", "list")["remotes"]
    assert all(server["state"] == "ready" for server in servers), servers
    shutil.rmtree(library.parent)
    return sum(server["passages"] for server in servers) / took, ended


def main() -> None:
    collection, *sizes = sys.argv[1:] or sys.exit(__doc__)
    count, seconds = [*map(int, sizes), *(60_000, 30)[len(sizes) :]]
    with open(Path(collection, "corpus.jsonl")) as corpus:
        texts = (" ".join(json.loads(line)["text"].split()) for line in corpus)
        usable = (text[:PASSAGE_CHARACTERS].rsplit(" ", 1)[0] for text in texts if text.isascii() and len(text) > PASSAGE_CHARACTERS)
        # Many digits and signs would make two passages of one.
        abstracts = list(itertools.islice((text for text in usable if sum(map(str.isalpha, text)) > 0.82 * len(text)), ABSTRACTS))
    with tempfile.TemporaryDirectory() as folder:
        unembedded = unembedded_library(Path(folder), abstracts, count)
        ask(Path(folder, "serving.db"), "model", "use", MODEL)
        with running(Path(folder, "serving.db"), "serve", "--port", "0") as serving:
            assert serving.stdout
            vectors = Vectors(json.loads(serving.stdout.readline()))
            vectors.of(abstracts[:count])
            print(f"{ask(unembedded, 'status')['pending']:,} passages\n\n| Servers | Passages a second | Of linear |\n|---|---|---|")
            alone = 0.0
            for servers in (1, 2, 4, 8):
                with mocks(servers, vectors, *SLOW) as urls:
                    rate, ended = stored_a_second(unembedded, urls, seconds)
                alone = alone or rate
                print(f"| {servers} | {rate:,.0f} | {rate / alone / servers:.2f}{' (ran out of passages)' * ended} |", flush=True)
            with mocks(8, vectors, *QUICK) as urls:
                print(f"\nEight quick servers: {stored_a_second(unembedded, urls, None)[0]:,.0f} passages a second fed and stored")


if __name__ == "__main__":
    main()
