"""Every everyday operation through the WebSocket, MCP and the CLI, on a small vault and a large one."""

import argparse
import asyncio
import os
import shutil
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil
from mcp import Client, StdioServerParameters

from crosswire.client.connection import Connection
from crosswire.protocol import all_operations
from crosswire.protocol.graph import EXPORT, ExportParams
from crosswire.protocol.index import REINDEX, ReindexParams
from crosswire.protocol.wire import shaped
from scripts.bench.harness import (
    CROSSWIRE,
    ROOT,
    SHARED,
    machine,
    megabytes_of,
    milliseconds,
    print_table,
    run,
    scratch,
    sidecar,
)

IDLE_SECONDS = 20


class Case(NamedTuple):
    command: list[str]
    params: dict[str, Any]
    tool: str | None = None
    arguments: dict[str, Any] | None = None


def cases(connection: Connection) -> list[Case]:
    """The subjects are whichever task, note and file come in the middle of their kind."""
    graph = connection.call(EXPORT, ExportParams())

    def middle(relation: str) -> tuple[str, str]:
        edges = [edge for edge in graph.edges if edge.type == relation]
        return edges[len(edges) // 2].source, edges[len(edges) // 2].target

    task, claimed = middle("DEPENDS_ON")[0], middle("MODIFIES")[1].removeprefix("file:")
    note, code = middle("LINKS_TO")[0].removeprefix("note:"), middle("IMPORTS")[0]
    words, question = "keep track of open loans", "List all acceptance criteria"
    return [
        Case(["status"], {}),
        Case(["health"], {}, "find_contention"),
        Case(["next"], {}, "next_task"),
        Case(["claims", claimed], {"paths": [claimed]}, "check_claims"),
        Case(["context", task], {"id": task}, "get_context"),
        Case(["entity", task], {"id": task}),
        Case(["trace", task], {"id": task}, "graph_traverse"),
        Case(["stale"], {}),
        Case(["stats"], {}),
        Case(["search", words], {"query": words}, "search"),
        Case(["similar", note], {"path": note}, "similar"),
        Case(["duplicates"], {}),
        Case(["ask", question], {"question": question}, "kag_query", {"query": question}),
        Case(["impact", code], {"target": code}, "graph_dependencies"),
        Case(["related", code], {"seeds": [code]}, "graph_context"),
        Case(["hotspots"], {}),
    ]


async def through_mcp(place: list[str], work: list[Case], repeats: int) -> list[str]:
    server = StdioServerParameters(command=CROSSWIRE[0], args=[*CROSSWIRE[1:], "mcp", *place], env=dict(os.environ))
    figures = []
    async with Client(server) as client:
        for case in work:
            times = []
            for _ in range(repeats if case.tool else 0):
                started = time.perf_counter()
                result = await client.call_tool(case.tool or "", case.arguments or case.params)
                times.append((time.perf_counter() - started) * 1000)
                assert not result.is_error, result.content
            figures.append(f"{median(times):.0f}" if times else "")
    return figures


def idle_share(connection: Connection) -> float:
    process = psutil.Process(connection.endpoint.pid)

    def used() -> float:
        return sum(process.cpu_times()[:4])

    time.sleep(2)
    before = used()
    time.sleep(IDLE_SECONDS)
    return (used() - before) / IDLE_SECONDS


def measure(name: str, vault: Path, repository: Path, repeats: int) -> None:
    place = ["--vault", str(vault), "--repo", str(repository)]

    def through_cli(work: list[Case]) -> list[str]:
        commands = ([*CROSSWIRE, *case.command, "--json", *place] for case in work)
        return [f"{median(run(command).seconds for _ in range(repeats)) * 1000:.0f}" for command in commands]

    with sidecar(vault, repository) as connection:
        notes = connection.call(REINDEX, ReindexParams()).notes
        work, by_socket = cases(connection), []
        for case in work:
            operation = all_operations()[case.command[0]]
            ask = partial(connection.call, operation, shaped(case.params, operation.params))
            by_socket.append(f"{median(milliseconds(ask) for _ in range(repeats)):.1f}")
        columns = [by_socket, asyncio.run(through_mcp(place, work, repeats)), through_cli(work)]
        idle, memory = idle_share(connection), megabytes_of(connection)
    rows = zip((f"`{case.command[0]}`" for case in work), *columns, through_cli(work), strict=True)
    print_table(
        f"{name}, {notes:,} notes: median ms ({machine()})", ["", "WebSocket", "MCP", "CLI", "CLI, no sidecar"], rows
    )
    print(f"\nIdle, the sidecar uses {idle:.2%} of a core and {memory:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--models", action="store_true", help="also embed the notes, which takes many minutes")
    options = parser.parse_args()
    for name, source in {
        "The example vault": ROOT / "scripts/example-vault",
        "The corpora together": SHARED / "corpora",
    }.items():
        with scratch(models=options.models) as folder:
            code = shutil.copytree(ROOT / "sidecar", folder / "code", ignore=shutil.ignore_patterns("__pycache__"))
            measure(name, source.resolve(), code, options.repeats)


if __name__ == "__main__":
    main()
