"""How well search finds labelled documents, through the WebSocket, beside plain BM25.

python -m scripts.bench.retrieval [--static FOLDER] [SET ...]
"""

import argparse
import csv
import json
import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean

from crosswire.client.connection import Connection
from crosswire.protocol.search import SEARCH, SearchParams, Strategy
from crosswire.protocol.similarity import SIMILAR, SimilarParams
from crosswire.search.models import settings_file
from scripts.bench.embedded import embedded, lines_of, write_documents
from scripts.bench.harness import SHARED, print_table, scratch

Metric = Callable[[list[str], set[str]], float]
# From a query's id and text to the ids of documents.
System = Callable[[str, str], list[str]]
DEPTH = 11


def ndcg_at_10(found: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    return sum(gain for gain, each in zip(gains, found, strict=False) if each in relevant) / sum(gains[: len(relevant)])


def recall_at_5(found: list[str], relevant: set[str]) -> float:
    return len(relevant.intersection(found[:5])) / len(relevant)


def hit_at_5(found: list[str], relevant: set[str]) -> float:
    return float(not relevant.isdisjoint(found[:5]))


SETS: dict[str, Metric] = {"scifact": ndcg_at_10, "hotpotqa": recall_at_5, "2wiki": recall_at_5, "dup-hadoop": hit_at_5}


def finds_duplicates(name: str) -> bool:
    """Whether each query is itself a document."""
    return name.startswith("dup-")


def measure(name: str, system: System) -> float:
    relevant = defaultdict(set)
    with open(SHARED / "eval" / name / "qrels.tsv", encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            relevant[row["query-id"]].add(row["corpus-id"])
    scores = []
    for query in lines_of(name, "queries.jsonl"):
        own = query["_id"] if finds_duplicates(name) else None
        found = [each for each in system(query["_id"], query["text"]) if each != own]
        scores.append(SETS[name](found, relevant[query["_id"]]))
    return mean(scores)


def bm25(name: str) -> float:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, text, tokenize='porter unicode61')")
        db.executemany("INSERT INTO docs VALUES (:_id, :title, :text)", lines_of(name, "corpus.jsonl"))

        def system(_: str, text: str) -> list[str]:
            match = " OR ".join(f'"{word}"' for word in re.findall(r"[^\W_]+", text))
            sql = "SELECT id FROM docs WHERE docs MATCH ? ORDER BY bm25(docs) LIMIT ?"
            return [row[0] for row in db.execute(sql, (match, DEPTH))]

        return measure(name, system)


def by_search(connection: Connection, strategy: Strategy, _: str, text: str) -> list[str]:
    hits = connection.call(SEARCH, SearchParams(query=text, top_k=DEPTH, strategy=strategy)).hits
    return [Path(hit.path).stem for hit in hits]


def by_keywords(connection: Connection, query: str, text: str) -> list[str]:
    """By the three longest words of the query's first line, in their order."""
    said = list(dict.fromkeys(re.findall(r"\w[\w.-]*\w", text.partition("\n")[0])))
    longest = sorted(said, key=len, reverse=True)[:3]
    return by_search(connection, "hybrid", query, " ".join(word for word in said if word in longest))


def by_similarity(connection: Connection, document: str, _: str) -> list[str]:
    return [Path(hit.path).stem for hit in connection.call(SIMILAR, SimilarParams(path=f"{document}.md")).hits]


def rows(names: list[str], models: dict[str, str]) -> Iterator[list[str]]:
    for name in names:
        with scratch() as folder:
            settings_file().write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in models.items()))
            write_documents(name, folder / "vault")
            with embedded(folder / "vault") as connection:
                systems: list[System] = [partial(by_search, connection, each) for each in ("lexical", "hybrid")]
                systems.append(partial(by_keywords, connection))
                systems += [partial(by_similarity, connection)] if finds_duplicates(name) else []
                figures = [f"{each:.3f}" for each in (bm25(name), *(measure(name, system) for system in systems))]
        yield [name, SETS[name].__name__.replace("_at_", "@"), *figures, ""][:7]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--static", help="The static model, in place of the default.")
    parser.add_argument("--contextual", help="The contextual model, in place of the default.")
    options = parser.parse_args()
    models = {kind: name for kind in ("static", "contextual") if (name := getattr(options, kind))}
    header = ["set", "metric", "BM25", "`search --strategy lexical`", "`search`", "three keywords", "`similar`"]
    print_table("Retrieval", header, rows(options.sets, models))


if __name__ == "__main__":
    main()
