"""Vaults for the search benchmarks, whose vectors are kept from run to run."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from crosswire.client.call import call
from crosswire.client.connection import Connection
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import REINDEX, STATUS, ReindexParams
from crosswire.search.models import load_model_settings
from crosswire.vault.location import Place
from scripts.bench.harness import PEERS, SHARED, sidecar


def lines_of(name: str, file: str) -> list[Any]:
    with open(SHARED / "eval" / name / file, encoding="utf-8") as stream:
        return list(map(json.loads, stream))


def write_documents(name: str, folder: Path) -> None:
    """Each document of a labelled set as a note."""
    folder.mkdir(parents=True)
    for each in lines_of(name, "corpus.jsonl"):
        (folder / f"{each['_id']}.md").write_bytes(f"# {each['title']}\n\n{each['text']}\n".encode())


def _with_kept_vectors(vault: Path, statement: str) -> None:
    PEERS.mkdir(parents=True, exist_ok=True)
    kept = PEERS / f"vectors-{load_model_settings().contextual.replace('/', '-')}.db"
    with closing(sqlite3.connect(Place.find(vault).state / "index.db", timeout=60)) as db, db:
        db.execute("ATTACH ? AS kept", [str(kept)])
        db.execute("CREATE TABLE IF NOT EXISTS kept.known (key PRIMARY KEY, vector)")
        db.execute(statement)


def lend_vectors(vault: Path) -> None:
    call(Place.find(vault), STATUS, NoParams())
    _with_kept_vectors(vault, "INSERT OR IGNORE INTO vectors SELECT key, 'contextual', vector FROM kept.known")


def keep_vectors(vault: Path) -> None:
    _with_kept_vectors(vault, "INSERT OR IGNORE INTO known SELECT key, vector FROM vectors WHERE space = 'contextual'")


@contextmanager
def embedded(vault: Path, *, wait: bool = True) -> Iterator[Connection]:
    """A sidecar whose tiers are all complete, or on their way there."""
    lend_vectors(vault)
    with sidecar(vault) as connection:
        try:
            if wait:
                connection.call(REINDEX, ReindexParams())
            yield connection
        finally:
            keep_vectors(vault)
