"""How long the default extractor takes over a large vault of real notes, and how soon `ask` then answers."""

import asyncio
import os
import shutil
import time
from itertools import cycle, islice
from pathlib import Path

import click

from crosswire.engine.engine import Engine
from crosswire.engine.operations.knowledge import ask
from crosswire.engine.tiers.knowledge import KnowledgeTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.tiers.text import TextTier
from crosswire.protocol.knowledge import ASK, AskParams
from crosswire.vault.location import Place
from scripts.bench.ask import load_questions, set_names
from scripts.bench.harness import MEGABYTE, SHARED, machine, percentile, print_table, scratch

# Words that stand in thousands of the notes, which is the most work that a question can make.
BROAD_QUESTIONS = [
    "List all acceptance criteria",
    "List all tasks",
    "What are the steps to test the server?",
    "How is the CLI related to tests?",
    "How is TypeScript related to Paxos?",
    "How is MCP related to consensus?",
    "What do the API and the CLI share?",
    "What do Raft and Tendermint have in common?",
    "What is a task?",
    "What does the server use?",
]


def copy_notes(vault: Path, count: int) -> float:
    """The corpora, and as many of their notes again as it takes. Returns the megabytes."""
    corpora = SHARED / "corpora"
    notes = sorted(corpora.rglob("*.md"), key=lambda note: note.name[::-1])
    for number, note in enumerate(islice(cycle(notes), count)):
        copy = vault / str(number // len(notes)) / note.relative_to(corpora).as_posix().replace("/.", "/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(note, copy)
    return sum(note.stat().st_size for note in vault.rglob("*.md")) / MEGABYTE


async def cpu_seconds() -> float:
    """Of this process and its workers, which count only once they have ended."""
    await asyncio.sleep(2)
    return sum(os.times()[:4])


async def measure(vault: Path) -> list[list[object]]:
    engine = Engine(Place(vault))
    await engine.take_in()
    await engine.tiers.finish(TextTier)
    await engine.tiers.finish(LexicalTier)
    cpu, started = await cpu_seconds(), time.perf_counter()
    await engine.tiers.finish(KnowledgeTier)
    seconds = time.perf_counter() - started
    rows: list[list[object]] = [["default extractor", f"{seconds:.0f} s", f"{await cpu_seconds() - cpu:.0f} s"]]
    # As in a sidecar, a question need not look over the whole vault for changes first.
    waits, costs = [], []
    for question in [*(each.text for name in set_names() for each in load_questions(name)), *BROAD_QUESTIONS]:
        cpu, started = time.process_time(), time.perf_counter()
        await ask(engine, AskParams(question=question))
        waits.append((time.perf_counter() - started) * 1000)
        costs.append((time.process_time() - cpu) * 1000)
    await engine.close()
    for percent in (50, 95, 100):
        times = (f"{percentile(each, percent):.0f} ms" for each in (waits, costs))
        rows.append([f"`{ASK.name}`, p{percent} of {len(waits)} questions", *times])
    return rows


@click.command()
@click.option("--notes", default=10_000, show_default=True)
def main(notes: int) -> None:
    with scratch(models=False) as folder:
        size = copy_notes(folder / "vault", notes)
        rows = asyncio.run(measure(folder / "vault"))
    print_table(f"Knowledge: {notes:,} notes, {size:.0f} MB ({machine()})", ["work", "wall", "CPU"], rows)


if __name__ == "__main__":
    main()
