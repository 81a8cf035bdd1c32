"""HTTP and MCP, each in a server that has started and has loaded its models."""

import http.client
import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from processes import memory_mib, wait_until_idle
from workload import BROAD_QUERIES, FEW, KINDRED, TABLE_QUESTIONS, Rows, Workload, timed


@contextmanager
def running(work: Workload, *arguments: str) -> Iterator[subprocess.Popen]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([KINDRED, *arguments], env=work.environment, text=True, **pipes) as server:
        try:
            yield server
        finally:
            server.terminate()


def measure_http(work: Workload) -> Rows:
    with running(work, "--json", "serve", "--port", "0") as server:
        started = json.loads(server.stdout.readline())
        connection = http.client.HTTPConnection(urlsplit(started["address"]).netloc)

        def post(route: str, **body: object) -> dict:
            connection.request("POST", route, json.dumps(body), {"Authorization": f"Bearer {started['key']}"})
            return json.load(connection.getresponse())

        def search(**fields: object) -> Callable[[str], object]:
            return lambda query: post("/v1/search", query=query, **fields)["results"]

        search()("warm")
        wait_until_idle(server.pid)
        yield "Search, not reranked", timed(search(rerank=False), work.queries)
        yield "Search", timed(search(), work.queries)
        yield "Search in a tenth", timed(search(**{"in": [work.tenth]}), work.queries)
        broad = timed(search(), BROAD_QUERIES)
        yield "The slowest broad query", [max(broad)]
        print(*(f"  {query[:40]}: {1000 * seconds:.0f} ms" for query, seconds in zip(BROAD_QUERIES, broad)), sep="\n")
        print(f"  serve and its workers take {memory_mib(server.pid):.0f} MiB")
        yield "A question with short answers", timed(search(answer=True), work.questions)
        yield "Embed ten passages", timed(lambda _: post("/v1/embeddings", input=work.texts)["data"], range(FEW))
        rerank = lambda query: post("/v1/rerank", query=query, documents=work.texts)["results"]  # noqa: E731
        yield "Rerank ten passages", timed(rerank, work.queries[:FEW])


def measure_mcp(work: Workload) -> Rows:
    with running(work, "mcp") as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def call(tool: str, **arguments: object) -> dict:
            send(id=1, method="tools/call", params={"name": tool, "arguments": arguments})
            result = json.loads(server.stdout.readline())["result"]
            assert not result.get("isError"), result
            return json.loads(result["content"][0]["text"])

        def search(**fields: object) -> Callable[[str], object]:
            return lambda query: call("search", query=query, **fields)["results"]

        client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        send(id=0, method="initialize", params=client)
        server.stdout.readline()
        send(method="notifications/initialized")
        search()("warm")
        wait_until_idle(server.pid)
        yield "Search", timed(search(), work.queries)
        yield "Search in a tenth", timed(search(**{"in": [work.tenth]}), work.queries)
        yield "The slowest broad query", [max(timed(search(), BROAD_QUERIES))]
        yield "A question with short answers", timed(search(answer=True), work.questions)
        yield "Similar documents", timed(lambda path: call("similar", path=path)["results"], work.files)
        yield "Read a document", timed(lambda path: call("read", path=path)["passages"], work.files)
        table = lambda questions: call("table", questions=questions, **{"in": work.files})["rows"]  # noqa: E731
        yield "A table of ten cells", timed(table, [TABLE_QUESTIONS])
        yield "Status", timed(lambda _: call("status"), range(FEW))
