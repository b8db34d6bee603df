import asyncio
import random
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code_concepts import CodeConceptsTier
from crosswire.vault.location import Place

NAMES = ["Event Bus", "event buses", "EB", "Edge Box", "Token Vault", "TV", "Tier-3", "Tier-4"]
QUERIES = [
    "SELECT * FROM nodes",
    "SELECT * FROM edges",
    "SELECT * FROM concept_names",
    "SELECT * FROM note_concepts",
    "SELECT path, digest, applied, data, keys FROM reading_keys LEFT JOIN readings ON id = reading_keys.rowid",
    "SELECT path, data, labels, context FROM listing_terms LEFT JOIN listings ON id = listing_terms.rowid",
    "SELECT file, keys FROM tagged_file_keys LEFT JOIN tagged_files ON id = tagged_file_keys.rowid",
    "SELECT (SELECT count(*) FROM readings), (SELECT count(*) FROM listings), (SELECT count(*) FROM tagged_files)",
]


def edit(rng, vault):
    def name():
        return rng.choice(NAMES)

    path, roll = vault.root / f"{rng.choice(['', 'sub/'])}{name()}.md", rng.random()
    existing = sorted(each for each in vault.root.rglob("*") if each.is_file())
    if existing and roll < 0.15:
        rng.choice(existing).unlink()
    elif existing and roll < 0.3:
        path.parent.mkdir(exist_ok=True)
        rng.choice(existing).replace(path)
    elif roll < 0.45:
        vault.write({f"m{rng.randint(1, 2)}.py": f'def event_bus():\n    """Feeds the {name()} and {name()}."""\n'})
    else:
        lines = [f"The {name()} uses the {name()}.", f"See [[{name()}]].", "An Event Bus (EB) is a pipe."]
        lines += ["The Edge Box (EB) hums.", "Our TV (Token Vault) is shut.", f"## Parts\n- {name()}\n- {name()}"]
        aliases = f"---\naliases: [{name()}]\n---\n" * (rng.random() < 0.3)
        vault.write({path.relative_to(vault.root): aliases + "\n\n".join(rng.sample(lines, rng.randint(0, 3)))})


async def contents(engine):
    await engine.take_in()
    await engine.tiers.finish(CodeConceptsTier)
    return [sorted(engine.store.rows(query), key=repr) for query in QUERIES]


async def rebuilt(vault):
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(SimpleNamespace(vault=vault.root, repos=(vault.root,), state=Path(folder), key="rebuild"))
        found = await contents(engine)
        await engine.close()
        return found


async def interrupted(place, turns):
    """Stops the tiers part of the way, as a kill would."""
    engine = Engine(place)
    await engine.take_in()
    work = asyncio.create_task(engine.tiers.finish(CodeConceptsTier))
    for _ in range(turns):
        await asyncio.sleep(0)
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)
    await engine.close()


async def edit_and_compare(vault, rng):
    place, seen = Place(vault.root, (vault.root,)), set()
    for _ in range(20):
        for _ in range(rng.randint(1, 3)):
            edit(rng, vault)
            if rng.random() < 0.3:
                await interrupted(place, rng.randint(1, 8))
        engine = Engine(place)
        actual = await contents(engine)
        await engine.close()
        for query, ours, fresh in zip(QUERIES, actual, await rebuilt(vault), strict=True):
            assert ours == fresh, query
        concepts = {row[0] for row in actual[0] if row[1] == "concept"}
        assert concepts == {end for row in actual[1] for end in (row[0], row[2]) if end.startswith("concept:")}
        seen |= {(row[0].partition(":")[0], row[1]) for row in actual[1]}
    return seen


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_and_interruptions_the_knowledge_equals_a_fresh_rebuild(vault, seed):
    seen = asyncio.run(edit_and_compare(vault, random.Random(seed)))
    assert seen >= {("note", "MENTIONS"), ("note", "DEFINES"), ("concept", "RELATED_TO"), ("function", "MENTIONS")}


def test_code_is_tagged_with_the_concepts_in_its_names_and_comments(vault):
    vault.place = Place(vault.root, (vault.root,))
    code = 'class RateLimiter:\n    def flush(self):\n        """Empties the WAL."""\n\ndef other():\n    pass\n'
    notes = {"Rate limiter.md": "", "terms.md": "A write-ahead log (WAL) is a file."}
    vault.write({**notes, "src/rate_limiters.py": code})
    edges = vault.ask("export")["edges"]
    assert {(e["source"], e["target"]) for e in edges if e["type"] == "MENTIONS" and "src/" in e["source"]} == {
        ("file:src/rate_limiters.py", "concept:ratelimiter"),
        ("class:src/rate_limiters.py#RateLimiter", "concept:ratelimiter"),
        ("function:src/rate_limiters.py#RateLimiter.flush", "concept:writeaheadlog"),
    }


def test_an_export_has_no_concept_of_a_note_that_is_gone(vault):
    def concepts():
        return [node["id"] for node in vault.ask("export")["nodes"] if node["type"] == "concept"]

    vault.write({"Edge Box.md": "", "Token Vault.md": ""})
    assert concepts() == ["concept:edgebox", "concept:tokenvault"]
    (vault.root / "Edge Box.md").unlink()
    assert concepts() == ["concept:tokenvault"]


def test_a_concept_does_not_get_in_the_way_of_a_lookup_by_title(vault):
    vault.write({"a.md": "---\ntitle: Token Vault\n---\nThe [[Edge Box]] hums."}).ask("reindex")
    assert vault.ask("entity", id="Token Vault")["entity"]["id"] == "note:a.md"
    assert vault.ask("entity", id="Edge Box")["entity"]["id"] == "concept:edgebox"
