"""Treat a sidecar badly, and check that it loses nothing: kill it at random moments, or edit for a long time."""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Timer

import psutil

from crosswire.client.call import call
from crosswire.client.connection import Connection, SidecarGoneError
from crosswire.protocol.findings import DISMISS, HEALTH, DismissParams, HealthParams
from crosswire.protocol.graph import EXPORT, LINK, ExportParams, LinkParams
from crosswire.protocol.index import REINDEX, VAULT_EVENTS, ReindexParams, VaultEvent, VaultEventsParams
from crosswire.protocol.search import SEARCH, SearchParams
from crosswire.protocol.similarity import VERDICT, VerdictParams
from crosswire.vault.location import Place
from scripts.bench.harness import MEGABYTE, megabytes_of, print_table, scratch, sidecar
from scripts.bench.vaults import Prose, ordinary, task_note, task_path, write_vault

LONGEST_LIFE_SECONDS = 1.5
KILLS_PER_COMPARISON = 5


def edits(vault: Path, tasks: int, prose: Prose) -> Iterator[list[VaultEvent]]:
    """Rewrites, renames and deletes among a fixed number of notes, so that the vault keeps its size."""
    rng = prose.rng
    while True:
        number = rng.randrange(tasks)
        path, moved = task_path(number), f"moved/Task {number}.md"
        (vault / moved).parent.mkdir(exist_ok=True)
        (vault / moved).unlink(missing_ok=True)
        if (roll := rng.random()) < 0.1 and (vault / path).exists():
            (vault / path).rename(vault / moved)
        elif roll < 0.15:
            (vault / path).unlink(missing_ok=True)
        else:
            status = rng.choice(["todo", "in progress", "done"])
            needs = rng.sample(range(tasks), rng.randrange(2))
            (vault / path).write_text(
                task_note(number, status, [f"src/{rng.randrange(tasks)}.py"], needs, prose.body())
            )
        yield [VaultEvent("rename", moved, path)]


def add_user_data(connection: Connection, vault: Path, rng: random.Random) -> set[Path]:
    """Returns the records that are there once the sidecar has confirmed one more."""
    first, second = (f"Note {number}" for number in rng.sample(range(20), 2))
    findings = connection.call(HEALTH, HealthParams(wait=False)).findings
    tasks = sorted({subject.id for finding in findings for subject in finding.subjects})
    if (roll := rng.random()) < 0.3 and findings:
        connection.call(DISMISS, DismissParams(finding=rng.choice(findings).id))
    elif roll < 0.6 and len(tasks) > 1:
        first, second = rng.sample(tasks, 2)
        connection.call(VERDICT, VerdictParams(first=first, second=second, duplicate=False))
    else:
        connection.call(LINK, LinkParams(source=first, target=second, type="RELATED_TO"))
    return set((vault / ".crosswire").glob("*/*.json"))


def answers(vault: Path, query: str) -> dict[str, object]:
    place = Place.find(vault)
    call(place, REINDEX, ReindexParams())
    health = call(place, HEALTH, HealthParams())
    assert not any(each.kind == "unreadable_note" for each in health.findings), "A record was left half-written."
    hits = call(place, SEARCH, SearchParams(query=query, top_k=1000, strategy="lexical")).hits
    return {
        "health": health,
        "graph": call(place, EXPORT, ExportParams()),
        "search": {(hit.path, hit.line) for hit in hits},
    }


def check_equals_rebuild(vault: Path, query: str) -> None:
    survived = answers(vault, query)
    with scratch(models=False):
        rebuilt = answers(vault, query)
    if differing := [name for name in rebuilt if survived[name] != rebuilt[name]]:
        raise AssertionError(f"The index differs from a rebuild in: {', '.join(differing)}")


def kill_repeatedly(times: int, notes: int, seed: int) -> int:
    """Returns how many records were made, all of which were kept."""
    prose = Prose(seed)
    confirmed: set[Path] = set()
    with scratch(models=False) as folder:
        vault = write_vault(folder / "vault", ordinary(notes, seed))
        changes = edits(vault, notes // 2, prose)
        for life in range(1, times + 1):
            with sidecar(vault) as connection, suppress(SidecarGoneError):
                killer = Timer(prose.rng.uniform(0, LONGEST_LIFE_SECONDS), psutil.Process(connection.endpoint.pid).kill)
                killer.start()
                while True:
                    connection.call(VAULT_EVENTS, VaultEventsParams(events=next(changes)))
                    if prose.rng.random() < 0.02:
                        confirmed |= add_user_data(connection, vault, prose.rng)
                    time.sleep(prose.rng.choice([0, 0, 0, 0.03]))
            assert all(map(Path.exists, confirmed)), "A record was lost."
            if life % KILLS_PER_COMPARISON == 0 or life == times:
                check_equals_rebuild(vault, prose.words(1))
    return len(confirmed)


def soak(count: int, notes: int, seed: int) -> None:
    prose, rows = Prose(seed), []
    with scratch(models=False) as folder:
        vault = write_vault(folder / "vault", ordinary(notes, seed))
        changes = edits(vault, notes // 2, prose)
        with sidecar(vault) as connection:
            for done in range(1, count + 1):
                connection.call(VAULT_EVENTS, VaultEventsParams(events=next(changes)))
                if done % (count // 5) == 0:
                    connection.call(REINDEX, ReindexParams())
                    size = sum(file.stat().st_size for file in Place.find(vault).state.glob("index.db*")) / MEGABYTE
                    rows.append([f"{done:,}", f"{megabytes_of(connection):.0f} MB", f"{size:.1f} MB"])
        check_equals_rebuild(vault, prose.words(1))
    print_table(f"Soak, {notes:,} notes", ["edits", "memory", "index with its log"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--edits", type=int, default=50_000)
    parser.add_argument("--notes", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.kills:
        records = kill_repeatedly(options.kills, options.notes, options.seed)
        print(f"{options.kills} kills: the index equalled a rebuild, and all {records} records were kept.")
        sys.stdout.flush()
    if options.edits:
        soak(options.edits, options.notes, options.seed)


if __name__ == "__main__":
    main()
