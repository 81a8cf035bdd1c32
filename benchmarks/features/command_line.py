"""Each run starts `kindred`, which loads the models that it needs."""

import json
from collections.abc import Callable

from workload import BROAD_QUERIES, FEW, TABLE_QUESTIONS, Rows, Workload, timed


def measure(work: Workload) -> Rows:
    def search(*flags: str) -> Callable[[str], object]:
        return lambda query: json.loads(work.kindred("search", *flags, "--", query))["results"]

    def once(*arguments: str, given: str | None = None) -> list[float]:
        return timed(lambda _: work.kindred(*arguments, given=given), [arguments])

    queries = work.queries[:FEW]
    yield "Search, not reranked", timed(search("--no-rerank"), queries)
    yield "Search", timed(search(), queries)
    yield "Search in a tenth", timed(search("--in", work.tenth), queries)
    yield "The slowest broad query", [max(timed(search(), BROAD_QUERIES))]
    yield "A question with short answers", timed(search("--answer"), work.questions)
    yield "Similar documents", timed(lambda path: json.loads(work.kindred("similar", path))["results"], work.files)
    yield "Read a document", timed(lambda path: work.kindred("read", path), work.files)
    work.remove_tables()
    cells = [f"--in={path}" for path in work.files] + [f"--ask={question}" for question in TABLE_QUESTIONS]
    yield "A table of ten cells", once("table", "run", "timed", *cells)
    yield "Status", once("status")
    work.forget_derived()
    yield "Duplicates, the first time", once("duplicates")
    yield "Duplicates, again", once("duplicates")
    yield "Compare 700 paragraphs", once("compare", *work.contracts)
    lines = "".join(json.dumps(text) + "\n" for text in work.texts)
    yield "Embed ten passages", once("embed", "--jsonl", given=lines)
    yield "Rerank ten passages", once("rerank", "--jsonl", queries[0], given=lines)
    yield "Sync with no change", once("sync")
    yield "Export one year of 36", once("export", "--year", "2020")
