"""Crosswire beside limps, on the same generated plans."""

import argparse
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

from scripts.bench.harness import (
    CROSSWIRE,
    SHARED,
    Cost,
    forget_indexes,
    machine,
    npm_peer,
    print_table,
    run,
    scratch,
    typical,
)

LIMPS = ("@sudosandwich/limps", "3.4.0")
STARTING_SECONDS = 5.0
QUIET_SECONDS = 1.0


def save_to_report(
    command: Sequence[str | Path], vault: Path, env: dict[str, str], saves: int, is_report: Callable[[str], bool]
) -> float:
    """Median seconds from a save that makes or ends a collision until a watching command reports."""
    note = next(iter(sorted(vault.glob("plans/*/agents/001_*"))))
    rival = next(
        text for path in vault.glob("plans/*/agents/000_*") if "status: WIP" in (text := path.read_text("utf-8"))
    )
    contested = rival.partition("files: [")[2].partition(",")[0]
    original = note.read_text("utf-8")
    colliding = original.replace("status: GAP", "status: WIP").replace("files: [", f"files: [{contested}, ")
    lines: queue.Queue[tuple[float, str]] = queue.Queue()
    with subprocess.Popen(
        command, cwd=vault, env=os.environ | env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watch:

        def listen() -> None:
            # The pipe is closed under this thread when the command is killed.
            with suppress(ValueError):
                for line in watch.stdout or ():
                    lines.put((time.perf_counter(), line))

        def await_quiet() -> None:
            with suppress(queue.Empty):
                while True:
                    lines.get(timeout=QUIET_SECONDS)

        threading.Thread(target=listen, daemon=True).start()
        try:
            time.sleep(STARTING_SECONDS)
            times = []
            for number in range(saves):
                await_quiet()
                started = time.perf_counter()
                note.write_text(original if number % 2 else colliding, "utf-8")
                while not is_report((line := lines.get(timeout=120))[1]):
                    pass
                times.append(line[0] - started)
        finally:
            watch.kill()
            note.write_text(original, "utf-8")
    return median(times)


def row(work: str, theirs: Cost, ours: Cost) -> list[str]:
    costs = [f"{each.seconds:.2f} s, {each.megabytes:.0f} MB" for each in (theirs, ours)]
    return [work, *costs, f"{theirs.seconds / ours.seconds:.1f}×"]


def compare(plans: int, repeats: int) -> list[list[str]]:
    program = npm_peer(*LIMPS) / ".bin/limps"
    with scratch(models=False) as folder:
        vault, env = folder / "vault", {"HOME": str(folder)}
        run([sys.executable, SHARED / "tools/make_plans.py", vault, "--plans", str(plans)])
        run([program, "init", "."], vault, env)
        untouched = set(folder.rglob("*"))

        def limps_health() -> Cost:
            return run([program, "graph", "health"], vault, env, check=False)

        def limps_first() -> Cost:
            for database in set(folder.rglob("*.sqlite*")) - untouched:
                database.unlink()
            index, health = run([program, "graph", "reindex"], vault, env), limps_health()
            return Cost(index.seconds + health.seconds, 0, max(index.megabytes, health.megabytes), "")

        def health() -> Cost:
            return run([*CROSSWIRE, "health", "--json"], vault)

        def first() -> Cost:
            forget_indexes()
            return health()

        is_small = plans <= 100
        rows = [
            row(
                f"first `health`, {plans:,} plans",
                typical(limps_first, repeats if is_small else 1),
                typical(first, repeats),
            )
        ]
        if is_small:
            rows.append(
                row(f"`health` again, {plans:,} plans", typical(limps_health, repeats), typical(health, repeats))
            )
            theirs = save_to_report(
                [program, "graph", "watch"], vault, env, repeats, lambda line: "file_contention" in line
            )
            ours = save_to_report(
                [*CROSSWIRE, "watch", "--json"], vault, {}, repeats, lambda line: '"findings"' in line
            )
            rows.append(
                [
                    f"save to report in `watch`, {plans:,} plans",
                    f"{theirs:.2f} s",
                    f"{ours * 1000:.0f} ms",
                    f"{theirs / ours:.0f}×",
                ]
            )
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plans", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    rows = [each for plans in options.plans for each in compare(plans, options.repeats)]
    print_table(f"Beside limps {LIMPS[1]} ({machine()})", ["work", "limps", "Crosswire", "ratio"], rows)


if __name__ == "__main__":
    main()
