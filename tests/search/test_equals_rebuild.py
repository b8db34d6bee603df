"""After any run of edits, with the tiers cut off at any point, search and similarity equal a fresh rebuild's."""

import asyncio
import random
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.contextual import ContextualTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.tiers.similarity import SimilarityTier
from crosswire.protocol.search import SEARCH, SearchParams
from crosswire.search import embedding, likeness, neighbours
from crosswire.vault.records import Verdict, write_record
from tests.search.notes import TOPICS, WORK, work

IDS = [f"T-{number}" for number in range(1, 9)]
QUERIES = [
    *(f"SELECT * FROM {table}" for table in ("passages", "note_names", "note_vocabulary", "gists", "gist_stems")),
    *(f"SELECT * FROM {table}" for table in ("neighbours", "pairs", "verdicts", "edges", "findings", "topics")),
    "SELECT path, title, names, headings, body FROM indexed_notes JOIN note_words ON note_words.rowid = id",
    "SELECT * FROM vectors WHERE key NOT IN (SELECT key FROM spare_vectors)",
]


def edit(vault, rng):
    notes, roll = sorted(vault.root.rglob("*.md")), rng.random()
    if notes and roll < 0.12:
        rng.choice(notes).unlink()
    elif notes and roll < 0.2:
        rng.choice(notes).replace(vault.root / f"{rng.choice(IDS)}.md")
    elif roll < 0.25:
        pair = tuple(f"task:{each}" for each in rng.sample(IDS, 2))
        write_record(vault.root, Verdict(pair=pair, duplicate=rng.random() < 0.5))
    elif roll < 0.35:
        vault.write({rng.choice(list(TOPICS)): rng.choice(list(TOPICS.values()))})
    else:
        title, text = rng.choice(list(WORK.values()))
        text += rng.choice(["", "", " It is urgent.", f"\n\n## Links\nSee {rng.choice(IDS)}."])
        needs = rng.sample(IDS, rng.choice([0, 0, 1]))
        vault.write(work(rng.choice(IDS), title, text, rng.choice(["todo", "todo", "done"]), depends_on=needs))


async def catch_up(engine):
    for tier in (LexicalTier, ContextualTier, SimilarityTier):
        await engine.tiers.finish(tier)


async def contents(engine):
    await engine.take_in()
    await catch_up(engine)
    found = {sql: sorted(engine.store.rows(sql), key=repr) for sql in QUERIES}
    return found | {"search": await engine.call(SEARCH, SearchParams(query="download a report", top_k=20))}


async def cut_off(engine, steps):
    """Stop the tiers at their nth pause."""
    pause, left = engine.pause, iter(range(steps))

    async def pause_or_stop():
        if next(left, None) is None:
            raise asyncio.CancelledError
        await pause()

    await engine.take_in()
    engine.pause = pause_or_stop
    with suppress(asyncio.CancelledError):
        await catch_up(engine)
    engine.pause = pause


async def edit_and_compare(vault, rng):
    engine, pairs = Engine(vault.place), 0
    for _ in range(14):
        for _ in range(rng.randint(1, 4)):
            edit(vault, rng)
            await cut_off(engine, rng.randint(0, 14))
            if rng.random() < 0.3:
                await engine.close()
                engine = Engine(vault.place)
        with tempfile.TemporaryDirectory() as folder:
            fresh = Engine(SimpleNamespace(vault=vault.root, repos=(), state=Path(folder), key="rebuild"))
            actual, expected = await contents(engine), await contents(fresh)
            await fresh.close()
        for key in expected:
            assert actual[key] == expected[key], key
        pairs += len(actual["SELECT * FROM pairs"])
    await engine.close()
    return pairs


@pytest.mark.parametrize("seed", range(3))
def test_search_and_similarity_equal_a_fresh_rebuild(vault, contextual, minilm, monkeypatch, seed):
    embedder = embedding.embedder_for(minilm)
    embed = cache(lambda text: embedding.Embedder.embed(embedder, [text])[0])
    monkeypatch.setattr(embedder, "embed", lambda texts: list(map(embed, texts)))
    # Short lists, so that items push each other off them.
    for module in (likeness, neighbours):
        monkeypatch.setattr(module, "NEIGHBOURS", 2)
    monkeypatch.setattr(likeness, "CROWD_WITHIN", -1)
    assert asyncio.run(edit_and_compare(vault, random.Random(seed))) > 5, "the edits were too tame to prove much"
