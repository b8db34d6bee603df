"""Treat a sidecar badly, and check that it loses nothing: kill it at random moments, or edit for a long time."""

import argparse
import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
from crosswire.search.models import ModelSettings
from crosswire.vault.location import Place, user_config_home
from scripts.bench.harness import MEGABYTE, print_table, scratch, sidecar
from scripts.bench.vaults import Prose, ordinary, task_note, task_path, write_vault

LONGEST_LIFE_SECONDS = 2.0
KILLS_PER_COMPARISON = 5
SAMPLES = 10
MOST_GROWTH = 1.25


@contextmanager
def home(*, static: str) -> Iterator[Path]:
    """The contextual model would take up all of the time, and its vectors are kept as the static ones are."""
    with scratch() as folder:
        (user_config_home() / "models.toml").write_text(f'static = {json.dumps(static)}\ncontextual = "off"\n')
        yield folder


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
    missing = [tier.detail for tier in call(place, REINDEX, ReindexParams()).tiers if tier.state == "unavailable"]
    assert not missing, f"A tier went untested: {missing[0]}"
    health = call(place, HEALTH, HealthParams())
    assert not any(each.kind == "unreadable_note" for each in health.findings), "A record was left half-written."
    hits = call(place, SEARCH, SearchParams(query=query, top_k=1000, strategy="lexical")).hits
    return {
        "health": health,
        "graph": call(place, EXPORT, ExportParams()),
        "search": {(hit.path, hit.line) for hit in hits},
    }


def check_equals_rebuild(vault: Path, query: str, *, static: str) -> None:
    survived = answers(vault, query)
    with home(static=static):
        rebuilt = answers(vault, query)
    if differing := [name for name in rebuilt if survived[name] != rebuilt[name]]:
        raise AssertionError(f"The index differs from a rebuild in: {', '.join(differing)}")


def kill_repeatedly(times: int, notes: int, seed: int, *, static: str) -> int:
    """Returns how many records were made, all of which were kept."""
    prose = Prose(seed)
    confirmed: set[Path] = set()
    with home(static=static) as folder:
        vault = write_vault(folder / "vault", ordinary(notes, seed))
        changes = edits(vault, notes // 2, prose)
        for life in range(1, times + 1):
            with sidecar(vault) as connection, suppress(SidecarGoneError):
                killer = Timer(prose.rng.uniform(0, LONGEST_LIFE_SECONDS), psutil.Process(connection.endpoint.pid).kill)
                killer.start()
                if prose.rng.random() < 0.1:
                    connection.call(REINDEX, ReindexParams(force=True))
                while True:
                    connection.call(VAULT_EVENTS, VaultEventsParams(events=next(changes)))
                    if prose.rng.random() < 0.2:
                        confirmed |= add_user_data(connection, vault, prose.rng)
                    time.sleep(prose.rng.choice([0, 0, 0, 0.03]))
            assert all(map(Path.exists, confirmed)), "A record was lost."
            if life % KILLS_PER_COMPARISON == 0 or life == times:
                check_equals_rebuild(vault, prose.words(1), static=static)
    return len(confirmed)


def soak(count: int, notes: int, seed: int, *, static: str) -> None:
    prose = Prose(seed)
    samples: dict[int, tuple[float, float, int]] = {}
    with home(static=static) as folder:
        vault = write_vault(folder / "vault", ordinary(notes, seed))
        changes = edits(vault, notes // 2, prose)
        with sidecar(vault) as connection:
            process = psutil.Process(connection.endpoint.pid)
            for done in range(1, count + 1):
                connection.call(VAULT_EVENTS, VaultEventsParams(events=next(changes)))
                if done % (count // SAMPLES) == 0:
                    connection.call(REINDEX, ReindexParams())
                    size = sum(file.stat().st_size for file in Place.find(vault).state.glob("index.db*"))
                    samples[done] = (process.memory_info().rss / MEGABYTE, size / MEGABYTE, process.num_fds())
        rows = [
            [f"{done:,}", f"{memory:.0f} MB", f"{size:.1f} MB", files]
            for done, (memory, size, files) in samples.items()
        ]
        print_table(f"Soak, {notes:,} notes", ["edits", "memory", "index with its log", "open files"], rows)
        check_equals_rebuild(vault, prose.words(1), static=static)
    for name, series in zip(
        ("Memory", "The index", "The count of open files"), zip(*samples.values(), strict=True), strict=True
    ):
        assert series[-1] <= MOST_GROWTH * max(series[:2]), f"{name} grew."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--edits", type=int, default=50_000)
    parser.add_argument("--notes", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--static", default=ModelSettings().static, help="the static model: a name, a folder or off")
    options = parser.parse_args()
    if options.kills:
        records = kill_repeatedly(options.kills, options.notes, options.seed, static=options.static)
        print(f"{options.kills} kills: the index equalled a rebuild, and all {records} records were kept.", flush=True)
    if options.edits:
        soak(options.edits, options.notes, options.seed, static=options.static)


if __name__ == "__main__":
    main()
