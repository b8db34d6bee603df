"""Mirroring a million nodes and five million edges to FalkorDB, walking them there, and a save on its way."""

import argparse
import random
import shutil
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from crosswire.client.call import call
from crosswire.client.connection import Connection
from crosswire.protocol.index import REINDEX, ReindexParams
from crosswire.protocol.team import CYPHER, SYNC, CypherParams, SyncParams
from crosswire.team.address import Address
from crosswire.team.falkor import Falkor
from crosswire.team.settings import settings_file
from crosswire.vault.location import Place
from scripts.bench.big_graph import FILES, FUNCTIONS_PER_FILE, big_index, file_key, function_id
from scripts.bench.harness import (
    MEGABYTE,
    machine,
    megabytes_of,
    milliseconds,
    percentile,
    print_table,
    scratch,
    sidecar,
)
from scripts.bench.saves import Saver
from scripts.bench.vaults import ordinary, task_note, write_vault
from scripts.graph_servers import falkordb

NOTES = 500
SAVES = 40
WALKS = 200
QUERIES = {
    "what a function calls": "MATCH (:Function {id: $id})-[:CALLS*1..3]->(n) RETURN count(DISTINCT n)",
    "what calls a function": "MATCH (:Function {id: $id})<-[:CALLS*1..3]-(n) RETURN count(DISTINCT n)",
    "what a file imports": "MATCH (:File {id: $id})-[:IMPORTS*1..3]->(n) RETURN count(DISTINCT n)",
    "what imports a file": "MATCH (:File {id: $id})<-[:IMPORTS*1..3]-(n) RETURN count(DISTINCT n)",
}


def spread(times: Sequence[float]) -> str:
    return f"{median(times):.1f} / {percentile(times, 95):.1f} ms"


def cpu_seconds(pid: int) -> float:
    return float(sum(psutil.Process(pid).cpu_times()[:2]))


def plant_big_graph(place: Place) -> None:
    """The code tier must not know these rows as its own, or it would drop them for lack of files."""
    index = shutil.copy(big_index(), place.state / "index.db")
    with closing(sqlite3.connect(index)) as db:
        db.executescript("DELETE FROM code_files; DELETE FROM code_facts;")


def walks(connection: Connection, name: str) -> str:
    """Through the sidecar's `cypher`, which connects anew for each query."""
    rng, query, times, reached = random.Random(1), QUERIES[name], [], []
    for _ in range(WALKS):
        file = rng.randrange(FILES)
        start = (
            function_id(file, rng.randrange(FUNCTIONS_PER_FILE)) if "Function" in query else f"file:{file_key(file)}"
        )
        params = CypherParams(query=query, parameters={"id": start}, timeout=60)
        began = time.perf_counter()
        reached.append(connection.call(CYPHER, params).rows[0][0])
        times.append((time.perf_counter() - began) * 1000)
    return f"{spread(times)}; median {median(reached):,.0f} nodes reached"


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.005)


def saves_on_their_way(vault: Path, url: str) -> list[float]:
    """From writing the file, with no event from the plugin, until a query finds its task."""
    times = []
    with closing(Falkor(Address.parse(url))) as server:
        for number in range(10**8, 10**8 + SAVES):
            time.sleep(0.3)
            (vault / "Visible.md").write_text(task_note(number, "todo", [f"src/{number}.py"], [0]), "utf-8")
            match = "MATCH (t:Task {id: $id})-[:MODIFIES]->(:File)"
            times.append(
                milliseconds(partial(until, partial(server.gather, match, "t.id", {"id": f"task:T-{number}"})))
            )
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", action="store_true", help="also compare every node and edge, which takes longest")
    arguments = parser.parse_args()
    with scratch(models=False) as folder, falkordb(folder) as server:
        vault = write_vault(folder / "vault", ordinary(NOTES))
        plant_big_graph(place := Place.find(vault))
        settings_file().write_text(f'server = "{server.url}"\n')
        saver = Saver(vault, "Saved.md", lambda odd: task_note(10**7, "in progress", ["src/area0/part0.py"] * odd, []))
        with sidecar(vault, on_push=saver.on_push) as connection, ThreadPoolExecutor() as threads:
            connection.call(REINDEX, ReindexParams())
            pids = (connection.endpoint.pid, server.process.pid)
            before, began = list(map(cpu_seconds, pids)), time.perf_counter()
            syncing = threads.submit(call, place, SYNC, SyncParams())
            time.sleep(5)
            meanwhile = [saver.save(connection, with_event=True) for _ in range(SAVES)]
            reply, seconds = syncing.result(), time.perf_counter() - began
            ours, theirs = (cpu_seconds(pid) - spent for pid, spent in zip(pids, before, strict=True))
            rows = [
                ("first sync", f"{seconds:.0f} s; CPU {ours:.0f} s in the sidecar, {theirs:.0f} s in the server"),
                ("server's memory", f"{psutil.Process(server.process.pid).memory_info().rss / MEGABYTE:,.0f} MB"),
                ("sidecar's memory", f"{megabytes_of(connection):,.0f} MB"),
                ("save to finding during that sync, p50 / p95", spread(meanwhile)),
                ("save to visible on the server, p50 / p95", spread(saves_on_their_way(vault, server.url))),
                *((f"depth 3, {name}, p50 / p95", walks(connection, name)) for name in QUERIES),
                ("`sync` again", f"{milliseconds(lambda: connection.call(SYNC, SyncParams())) / 1000:.0f} s"),
            ]
            if arguments.verify:
                began = time.perf_counter()
                difference = connection.call(SYNC, SyncParams(verify=True)).difference
                assert difference, "A comparison was asked for."
                rows.append(
                    ("`sync --verify`", f"{time.perf_counter() - began:.0f} s; {difference.examples or 'equal'}")
                )
    print_table(f"{reply.nodes:,} nodes and {reply.edges:,} edges on FalkorDB ({machine()})", ["", "result"], rows)


if __name__ == "__main__":
    main()
