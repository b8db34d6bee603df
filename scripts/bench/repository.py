"""How a git repository's size bears on indexing, on saves, and on a branch switch that changes every file."""

import argparse
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from crosswire.client.connection import Connection
from crosswire.protocol.base import NoParams
from crosswire.protocol.code import IMPACT, ImpactParams
from crosswire.protocol.findings import HEALTH, HealthParams
from crosswire.protocol.index import REINDEX, STATUS, ReindexParams
from scripts.bench import harness
from scripts.bench.branches import commit
from scripts.bench.harness import CROSSWIRE, milliseconds, percentile, run
from scripts.bench.saves import PAUSE_BETWEEN_SAVES, Saver
from scripts.bench.vaults import task_note, task_path

FILES_PER_FOLDER, TASKS, SAVES = 50, 100, 20

Figures = dict[str, float | None]


def path_of(number: int) -> str:
    folder, place = divmod(number, FILES_PER_FOLDER)
    return f"src/area{folder}/part{place}.{'ts' if folder % 2 else 'py'}"


def source(number: int, edition: str) -> str:
    """Each file calls its neighbour, and a helper that all files of its language share."""
    other = number - 1 if number % FILES_PER_FOLDER else number + 1
    name, used, place = f"{edition}_{number}", f"{edition}_{other}", other % FILES_PER_FOLDER
    if path_of(number).endswith(".py"):
        imports = f"from common import helper\nfrom .part{place} import {used}\n"
        return f"{imports}\ndef {name}(value):\n    return helper({used}(value))\n"
    imports = f'import {{ helper }} from "../common";\nimport {{ {used} }} from "./part{place}";\n'
    return f"{imports}\nexport function {name}(value) {{\n  return helper({used}(value));\n}}\n"


def sources(size: int, edition: str) -> dict[str, str]:
    return {path_of(number): source(number, edition) for number in range(size)}


def add_branch(root: Path, name: str, files: dict[str, str], start: str = "") -> None:
    stream = commit(name, int(time.time()), f"Write {name}", files, start)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)


def build(root: Path, size: int) -> None:
    """With the plans, and a small live branch."""
    files = {
        "src/common.py": "def helper(value):\n    return value\n",
        "src/common.ts": "export function helper(value) {\n  return value;\n}\n",
    }
    for number in range(TASKS):
        status = "todo" if number % 10 else "in progress"
        files[f"plans/{task_path(number)}"] = task_note(number, status, [path_of(number * 7)], [])
    run(["git", "init", "--initial-branch=main", root])
    add_branch(root, "main", files | sources(size, "old"))
    add_branch(root, "small", sources(10, "other"), "main")
    run(["git", "reset", "--hard"], cwd=root)
    # Git compares the contents of files that are no older than its index, until a command of the user's rewrites that.
    time.sleep(1)
    run(["git", "status"], cwd=root)


def cpu_seconds(connection: Connection) -> float:
    """Of a sidecar and the processes that it has waited for, such as git."""
    return sum(psutil.Process(connection.endpoint.pid).cpu_times()[:4])


def cost_of_saves(connection: Connection, title: str, save: Callable[[int], float]) -> Figures:
    before, times = cpu_seconds(connection), []
    for number in range(SAVES):
        times.append(save(number))
        connection.call(HEALTH, HealthParams())
    time.sleep(PAUSE_BETWEEN_SAVES)
    return {
        f"{title}, median ms": median(times),
        f"{title}, CPU ms with all tiers, git and a `health`": (cpu_seconds(connection) - before) * 1000 / SAVES,
    }


def save_source(connection: Connection, root: Path, number: int) -> float:
    def save_and_ask() -> None:
        (root / path_of(number * 11)).write_text(source(number * 11, "old") + source(number * 11, "added"), "utf-8")
        connection.call(IMPACT, ImpactParams(target=f"added_{number * 11}", depth=1))

    time.sleep(PAUSE_BETWEEN_SAVES)
    return milliseconds(save_and_ask)


def switch_branch(connection: Connection, root: Path, saver: Saver, patience: float) -> Figures:
    """Notes are saved from when git starts until the code graph has caught up, or patience runs out."""

    def is_reading() -> bool:
        # A saved note is a file of the repository too, which the tier has yet to look at.
        time.sleep(PAUSE_BETWEEN_SAVES)
        tiers = connection.call(STATUS, NoParams()).tiers
        return any(each.name == "code" and each.state == "working" for each in tiers)

    started, times = time.perf_counter(), []
    with subprocess.Popen(["git", "switch", "--quiet", "--discard-changes", "rewrite"], cwd=root) as git:
        while git.poll() is None or (is_reading() and time.perf_counter() < started + patience):
            times.append(saver.save(connection, with_event=True))
    if has_caught_up := time.perf_counter() < started + patience:
        connection.call(IMPACT, ImpactParams(target="new_0", depth=1))
    return {
        "branch switch: until the graph has caught up, s": time.perf_counter() - started if has_caught_up else None,
        "a note saved meanwhile, to its finding: median ms": median(times),
        "p95": percentile(times, 95),
        "slowest": max(times),
    }


def measure(size: int, patience: float) -> Figures:
    with harness.scratch(models=False) as folder:
        root, vault = folder / "repo", folder / "repo" / "plans"
        build(root, size)
        first, again = (run([*CROSSWIRE, "health", "--json", "--vault", vault]) for _ in range(2))
        figures: Figures = {
            "first `health`, which reads all code: CPU s": first.cpu_seconds,
            "its peak MB": first.megabytes,
            "`health` again, without a sidecar, s": again.seconds,
        }
        saver = Saver(vault, "Saved.md", lambda odd: task_note(TASKS, "in progress", [path_of(0)] * odd, []))
        with harness.sidecar(vault, on_push=saver.on_push) as connection:
            figures["indexing it for search and concepts, s"] = (
                milliseconds(partial(connection.call, REINDEX, ReindexParams())) / 1000
            )
            # A worker's time counts as the sidecar's only once it has ended.
            time.sleep(2)
            figures["sidecar, MB"] = harness.megabytes_of(connection)
            figures |= cost_of_saves(connection, "a note", lambda _: saver.save(connection, with_event=True))
            figures |= cost_of_saves(connection, "a source file", partial(save_source, connection, root))
            add_branch(root, "rewrite", sources(size, "new"), "main")
            figures |= switch_branch(connection, root, saver, patience)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--patience", type=float, default=180, help="seconds for which a branch switch is followed")
    options = parser.parse_args()
    sizes = options.files
    columns = [measure(size, options.patience) for size in sizes]

    def shown(figure: float | None) -> str:
        return f"over {options.patience:g}" if figure is None else f"{figure:.1f}"

    rows = [[title, *(shown(column[title]) for column in columns)] for title in columns[0]]
    harness.print_table(f"A git repository ({harness.machine()})", ["", *(f"{each:,} files" for each in sizes)], rows)


if __name__ == "__main__":
    main()
