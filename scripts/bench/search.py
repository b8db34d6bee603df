"""The speed and memory of search, beside MiniSearch, on all corpora together as one vault.

python -m scripts.bench.search [--skip-models] [--static FOLDER]

The first run with models embeds the whole vault, which takes some ten minutes; later runs reuse the vectors.
"""

import argparse
import json
import os
import random
import re
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from crosswire.client.connection import Connection
from crosswire.protocol.index import REINDEX, ReindexParams
from crosswire.protocol.search import SEARCH, SearchParams, Strategy
from crosswire.search.models import settings_file
from scripts.bench.embedded import embedded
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

QUERIES = 300
REPEATS = 3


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


def rows(vault: Path, with_models: bool, static: str | None) -> Iterator[list[str]]:
    queries = make_queries(vault)
    (vault.parent / "queries.json").write_text(json.dumps(queries))
    script = Path(__file__).with_name("minisearch.js")
    command: list[str | Path] = ["node", script, npm_peer("minisearch", "7.2.0"), vault, vault.parent / "queries.json"]
    peers = [json.loads(run(command).output) for _ in range(REPEATS)]
    indexing, megabytes = (median(each[key] for each in peers) for key in ("seconds", "megabytes"))
    peer_p95 = median(percentile(each["milliseconds"], 95) for each in peers)

    search = partial(run, [*CROSSWIRE, "search", "release notes", "--strategy", "lexical", "--vault", vault])

    def search_with_no_index() -> Cost:
        forget_indexes()
        return search()

    yield row("first lexical search, no index", typical(search_with_no_index, REPEATS).seconds, indexing, "s")
    yield row("first lexical search after a restart", typical(search, REPEATS).seconds, indexing, "s")
    with sidecar(vault) as connection:
        connection.call(REINDEX, ReindexParams())
        yield row("lexical query, p95", query_p95(connection, queries, "lexical"), peer_p95, "ms")
        yield row("memory without models", megabytes_of(connection), megabytes, "MB")
    if with_models:
        settings_file().write_text(f"static = {json.dumps(static)}" if static else "")
        with embedded(vault) as connection:
            yield row("hybrid query, p95", query_p95(connection, queries, "hybrid"), peer_p95, "ms")
            yield row("memory with models", megabytes_of(connection), megabytes, "MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-models", action="store_true")
    parser.add_argument("--static", help="The static model, in place of the default.")
    options = parser.parse_args()
    with scratch(models=False) as folder:
        vault = make_vault(folder)
        title = f"Search in {sum(1 for _ in vault.rglob('*.md')):,} notes ({machine()})"
        header = ["work", "Crosswire", "MiniSearch", "ratio"]
        print_table(title, header, rows(vault, not options.skip_models, options.static))


if __name__ == "__main__":
    main()
