"""The speed and memory of search, beside MiniSearch.

python -m scripts.bench.search [--only lexical|hybrid] [--embed-corpora] [--static FOLDER]

Lexical search runs on all corpora as one vault, and hybrid search on all labelled sets as one. Embedding those takes
some minutes, and the corpora a quarter of an hour; later runs reuse the vectors.
"""

import argparse
import json
import os
import random
import re
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from crosswire.client.connection import Connection
from crosswire.protocol.base import NoParams
from crosswire.protocol.findings import FINDINGS_CHANGED
from crosswire.protocol.index import REINDEX, STATUS, VAULT_EVENTS, ReindexParams, VaultEvent, VaultEventsParams
from crosswire.protocol.search import SEARCH, SearchParams, Strategy
from crosswire.search.models import settings_file
from scripts.bench.embedded import embedded, write_documents
from scripts.bench.harness import (
    CROSSWIRE,
    SHARED,
    Cost,
    forget_indexes,
    machine,
    megabytes_of,
    milliseconds,
    npm_peer,
    percentile,
    print_table,
    run,
    scratch,
    sidecar,
    typical,
)
from scripts.bench.retrieval import SETS

QUERIES = 300
REPEATS = 3
SAVES = 40


def make_vault(folder: Path) -> Path:
    shutil.copytree(SHARED / "corpora", folder / "vault", copy_function=shutil.copyfile)
    long_ago = time.time() - 86_400
    for path in (folder / "vault").rglob("*"):
        path.chmod(0o755)
        os.utime(path, (long_ago, long_ago))
    return folder / "vault"


def make_queries(vault: Path) -> list[str]:
    """One to four words in a row from some note. A fifth are still being typed, and a tenth have a slip."""
    rng, notes = random.Random(1), sorted(vault.rglob("*.md"))
    queries: list[str] = []
    while len(queries) < QUERIES:
        words = re.findall(r"[^\W\d_]{2,12}", rng.choice(notes).read_text("utf-8", "replace"))
        if len(words) > 20:
            start, roll = rng.randrange(len(words) - 4), rng.random()
            *first, last = words[start : start + rng.randint(1, 4)]
            if len(last) > 5 and roll < 0.3:
                last = last[:-2] if roll < 0.2 else last[:2] + last[3] + last[2] + last[4:]
            queries.append(" ".join([*first, last]))
    return queries


def query_p95(connection: Connection, queries: list[str], strategy: Strategy) -> float:
    asks = [partial(connection.call, SEARCH, SearchParams(query=each, strategy=strategy)) for each in queries]
    return percentile(map(milliseconds, asks), 95)


def row(work: str, ours: float, theirs: float, unit: str) -> list[str]:
    digits = 2 if unit == "s" else 0
    return [work, f"{ours:.{digits}f} {unit}", f"{theirs:.{digits}f} {unit}", f"{theirs / ours:.1f}×"]


class Peer(NamedTuple):
    indexing_seconds: float
    query_p95: float
    megabytes: float


def minisearch(vault: Path, queries: list[str]) -> Peer:
    (vault.parent / "queries.json").write_text(json.dumps(queries))
    script = Path(__file__).with_name("minisearch.js")
    command: list[str | Path] = ["node", script, npm_peer("minisearch", "7.2.0"), vault, vault.parent / "queries.json"]
    runs = [json.loads(run(command).output) for _ in range(REPEATS)]
    figures = [(each["seconds"], percentile(each["milliseconds"], 95), each["megabytes"]) for each in runs]
    return Peer(*map(median, zip(*figures, strict=True)))


def lexical_rows(vault: Path, queries: list[str], peer: Peer) -> Iterator[list[str]]:
    search = partial(run, [*CROSSWIRE, "search", "release notes", "--strategy", "lexical", "--vault", vault])

    def search_with_no_index() -> Cost:
        forget_indexes()
        return search()

    first = typical(search_with_no_index, REPEATS)
    yield row("first lexical search, no index", first.seconds, peer.indexing_seconds, "s")
    yield row("first lexical search after a restart", typical(search, REPEATS).seconds, peer.indexing_seconds, "s")
    with sidecar(vault) as connection:
        connection.call(REINDEX, ReindexParams())
        yield row("lexical query, p95", query_p95(connection, queries, "lexical"), peer.query_p95, "ms")
        yield row("memory without models", megabytes_of(connection), peer.megabytes, "MB")


def save_p95_while_embedding(vault: Path) -> float:
    """From a save that makes or mends an orphan to the push."""
    pushed: list[object] = []

    def is_embedding(connection: Connection) -> bool:
        tiers = connection.call(STATUS, NoParams()).tiers
        return any(each.name == "contextual" and each.state == "working" and each.done for each in tiers)

    def save(connection: Connection, number: int) -> None:
        (vault / "Saved.md").write_text(f"---\nstatus: todo\ndepends_on: [{'' if number % 2 else 'X-1'}]\n---\n")
        connection.call(VAULT_EVENTS, VaultEventsParams(events=[VaultEvent("modify", "Saved.md")]))
        while len(pushed) <= number:
            connection.call(STATUS, NoParams())

    with sidecar(
        vault, on_push=lambda name, news: pushed.extend([news] * (name == FINDINGS_CHANGED.name))
    ) as connection:
        while not is_embedding(connection):
            time.sleep(0.5)
        pushed.clear()
        times = []
        for number in range(SAVES):
            times.append(milliseconds(partial(save, connection, number)))
            time.sleep(0.2)
        assert is_embedding(connection), "The embedding was over too soon."
    return percentile(times, 95)


def hybrid_rows(vault: Path, queries: list[str], peer: Peer) -> Iterator[list[str]]:
    with embedded(vault) as connection:
        yield row("hybrid query, p95", query_p95(connection, queries, "hybrid"), peer.query_p95, "ms")
        yield row("memory with models", megabytes_of(connection), peer.megabytes, "MB")


def report(what: str, vault: Path, rows: Callable[[Path, list[str], Peer], Iterator[list[str]]]) -> None:
    queries = make_queries(vault)
    title = f"Search in {what}: {sum(1 for _ in vault.rglob('*.md')):,} notes ({machine()})"
    print_table(title, ["work", "Crosswire", "MiniSearch", "ratio"], rows(vault, queries, minisearch(vault, queries)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["lexical", "hybrid"])
    parser.add_argument("--embed-corpora", action="store_true")
    parser.add_argument("--static", help="The static model, in place of the default.")
    options = parser.parse_args()
    models = f"static = {json.dumps(options.static)}" if options.static else ""
    if options.only != "hybrid":
        with scratch(models=False) as folder:
            vault = make_vault(folder)
            report("the corpora", vault, lexical_rows)
            settings_file().write_text(models)
            print(f"\nSave to pushed finding while embedding runs, p95: {save_p95_while_embedding(vault):.0f} ms")
            if options.embed_corpora:
                report("the corpora", vault, hybrid_rows)
    if options.only != "lexical":
        with scratch() as folder:
            settings_file().write_text(models)
            for name in SETS:
                write_documents(name, folder / "vault" / name)
            report("the labelled sets", folder / "vault", hybrid_rows)


if __name__ == "__main__":
    main()
