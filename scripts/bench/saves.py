"""From a save to the pushed finding, as the vault grows and for awkward shapes."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from crosswire.client.connection import Connection
from crosswire.protocol.findings import FINDINGS_CHANGED, HEALTH, HealthParams
from crosswire.protocol.index import REINDEX, VAULT_EVENTS, ReindexParams, VaultEvent, VaultEventsParams
from scripts.bench.harness import (
    CROSSWIRE,
    forget_indexes,
    machine,
    megabytes_of,
    percentile,
    print_table,
    run,
    scratch,
    sidecar,
)
from scripts.bench.vaults import SHAPES, Files, ordinary, task_note, task_path, write_vault

PAUSE_BETWEEN_SAVES = 0.15


class Saver:
    """Saves a task so that it collides with one in progress, and then so that it no longer does."""

    def __init__(self, vault: Path, path: str, text: Callable[[bool], str]) -> None:
        self._vault, self._path, self._text = vault, path, text
        self._pushed_at: float | None = None
        self._colliding = False

    def on_push(self, method: str, _: object) -> None:
        if method == FINDINGS_CHANGED.name and self._pushed_at is None:
            self._pushed_at = time.perf_counter()

    def save(self, connection: Connection, *, with_event: bool) -> float:
        """Milliseconds until the push. Without the plugin's event, the watcher has to notice."""
        time.sleep(PAUSE_BETWEEN_SAVES)
        self._colliding = not self._colliding
        text = self._text(self._colliding)
        self._pushed_at, started = None, time.perf_counter()
        (self._vault / self._path).write_text(text, "utf-8")
        if with_event:
            connection.call(VAULT_EVENTS, VaultEventsParams(events=[VaultEvent("modify", self._path)]))
        while self._pushed_at is None:
            connection.receive(timeout=60)
        return (self._pushed_at - started) * 1000


def measure(files: Files, saves: int, *, edit_first_task: bool = False) -> list[str]:
    with scratch(models=False) as folder:
        vault = write_vault(folder / "vault", files)
        cold = run([*CROSSWIRE, "health", "--json", "--vault", vault])
        forget_indexes()
        if edit_first_task:
            (vault / "Rival.md").write_text(task_note(10**7, "in progress", ["src/area0/part0.py"], []))
            original = (vault / task_path(0)).read_text("utf-8")
            saver = Saver(vault, task_path(0), lambda odd: original.replace("in progress", "done", odd))
        else:
            saver = Saver(
                vault, "Saved.md", lambda odd: task_note(10**7, "in progress", ["src/area0/part0.py"] * odd, [])
            )
        with sidecar(vault, on_push=saver.on_push) as connection:
            connection.call(HEALTH, HealthParams(wait=False))
            early = [saver.save(connection, with_event=True) for _ in range(saves // 4)]
            connection.call(REINDEX, ReindexParams())
            told = [saver.save(connection, with_event=True) for _ in range(saves)]
            watched = [saver.save(connection, with_event=False) for _ in range(saves)]
            memory = megabytes_of(connection)
    spreads = [f"{median(times):.1f} / {percentile(times, 95):.1f}" for times in (told, watched, early)]
    return [*spreads, f"{cold.seconds:.2f} s, {cold.megabytes:.0f} MB", f"{memory:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, nargs="*", default=[500, 10_000, 100_000])
    parser.add_argument("--saves", type=int, default=40)
    parser.add_argument("--shapes", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    header = [
        "vault",
        "with the plugin's event",
        "by the watcher",
        "while later tiers index",
        "first `health`",
        "sidecar",
    ]
    rows = [[f"{size:,} notes", *measure(ordinary(size), options.saves)] for size in options.notes]
    for name, (shape, size) in SHAPES.items() if options.shapes else ():
        rows.append([f"{size:,} {name}", *measure(shape(size), 8, edit_first_task=True)])
    print_table(f"Save to push, median / p95 in ms ({machine()})", header, rows)


if __name__ == "__main__":
    main()
