"""Walking a graph of a million nodes and five million edges, with 500 open tasks on its files.

The graph has no files behind it, so the engine runs in this process with its scan of the repository turned off. Each
time covers the lookup, the operation and encoding its reply.
"""

import asyncio
import random
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import AsyncMock, patch

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.protocol.base import Operation, Params
from crosswire.protocol.code import IMPACT, RELATED, ImpactParams, RelatedParams
from crosswire.protocol.trace import TRACE, TraceParams
from crosswire.protocol.wire import dumps
from crosswire.vault.location import Place
from scripts.bench import harness
from scripts.bench.big_graph import FILES, FUNCTIONS_PER_FILE, REPOSITORY, big_index, file_key, function_id

TASKS = 500
SAMPLES = 200
WORK: dict[str, tuple[Operation[Any, Any], Callable[[str], Params]]] = {
    "`trace`, depth 1": (TRACE, lambda node: TraceParams(id=node, depth=1)),
    "`trace`, depth 3": (TRACE, lambda node: TraceParams(id=node, depth=3)),
    "`impact`, depth 3": (IMPACT, lambda node: ImpactParams(target=node)),
    "`related`": (RELATED, lambda node: RelatedParams(seeds=[node])),
}


async def measure(place: Place, rng: random.Random) -> list[list[object]]:
    engine = Engine(place)
    await engine.take_in()
    picks: dict[str, Callable[[], str]] = {
        "a file": lambda: f"file:{file_key(rng.randrange(FILES))}",
        "a function": lambda: function_id(rng.randrange(FILES), rng.randrange(FUNCTIONS_PER_FILE)),
    }
    rows: list[list[object]] = []
    # A sidecar's watcher spares it this scan of the notes.
    with patch.object(CodeTier, "catch_up", AsyncMock()), patch.object(engine, "take_in", AsyncMock()):
        for title, (operation, params) in WORK.items():
            for kind, pick in picks.items():
                times, cpu_times = [], []
                for _ in range(SAMPLES):
                    started, cpu_started = time.perf_counter(), time.process_time()
                    dumps(await engine.call(operation, params(pick())))
                    times.append((time.perf_counter() - started) * 1000)
                    cpu_times.append((time.process_time() - cpu_started) * 1000)
                figures = median(times), harness.percentile(times, 95), harness.percentile(cpu_times, 95)
                rows.append([title, kind, *(f"{each:.1f}" for each in figures)])
    await engine.close()
    return rows


def write_tasks(vault: Path, rng: random.Random) -> None:
    vault.mkdir()
    for number in range(TASKS):
        files = ", ".join(file_key(rng.randrange(FILES)) for _ in range(4))
        (vault / f"task-{number}.md").write_text(f"---\nid: T-{number}\nstatus: todo\nfiles: [{files}]\n---\n")


def main() -> None:
    rng = random.Random(0)
    with harness.scratch(models=False) as folder:
        write_tasks(folder / "vault", rng)
        place = Place(folder / "vault", (folder / REPOSITORY,))
        shutil.copyfile(big_index(), place.state / "index.db")
        rows = asyncio.run(measure(place, rng))
    harness.print_table(f"A million nodes, ms ({harness.machine()})", ["", "from", "median", "p95", "p95, CPU"], rows)


if __name__ == "__main__":
    main()
