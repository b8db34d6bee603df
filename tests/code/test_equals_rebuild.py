"""After any edits, and after being stopped at any point, the code's tables equal those of a fresh build."""

import asyncio
import random
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import crosswire.engine.tiers.code
from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.code_words import CodeWordsTier
from crosswire.engine.tiers.references import ReferenceTier
from tests.code.projects import with_code

TABLES = {
    "nodes": "*",
    "edges": "*",
    "code_files": "key, digest",
    "code_facts": "*",
    "code_count WHERE files": "*",
    "code_offers": "*",
    "code_needs": "*",
    "code_unlinked": "*",
    "code_mentions": "*",
    "code_documents JOIN code_words ON code_words.rowid = id": "node, line, end_line, gist, name, about, body",
    "code_words": "count(*)",
}
FIELDS = {
    "m": "abc",
    "d": ["", "p/", "p/a/"],
    "f": ["run", "go_on"],
    "C": ["One", "Two", "Three"],
    "n": ["p", "p.a", "q"],
}
# For each language its file names, its first line and its other lines. Each field is filled in at random.
LANGUAGES = {
    "python": (
        ["<d><m>.py", "<d>__init__.py"],
        "",
        """from .<m> import *|from p.<m> import <f>, <C>|import p.<m> as <m>|from . import <m>|from <m> import *
        |def <f>() -> <C>: <f>().<f>()|class <C>(<C>):\n  def <f>(self): self.<f>()|<m>.<f>()|x.go_on()|<C>().<f>()""",
    ),
    "typescript": (
        ["<d><m>.ts", "<d>index.ts", "<d><m>.js"],
        'import {<f>, <C>} from "./<m>"',
        """export * from "./<m>"|export * from "./p"|<f>()|import {<f>} from "@/<m>"
        |import {<f>} from "."|export function <f>() { <f>() }|export class <C> extends <C> { <f>() { this.<f>() } }
        |new <C>().<f>()|export {<f>} from "../<m>"|import {<f>} from "lib" """,
    ),
    "go": (
        ["<d><m>.go"],
        "package p",
        """import "m/p"|import "m/p/a"|func <f>() *<C> { p.<f>().<f>(); <f>() }|type <C> struct { <C> }
        |func (x *<C>) <f>() { x.<f>(); a.<f>() }""",
    ),
    "rust": (
        ["<d><m>.rs", "<d>mod.rs", "lib.rs", "main.rs"],
        "",
        """mod <m>;|mod p;|use crate::<m>::*;|use super::*;|pub use self::<m>::<C>;|fn <f>() { <C>::<f>(); <m>::<f>(); }
        |struct <C>;|impl <C> { fn <f>(&self) { self.<f>(); } }|impl <C> for <C> {}""",
    ),
    "java": (
        ["<d><C>.java"],
        "package <n>;",
        "import <n>.*;|import <n>.<C>;|class <C> extends <C> { <C> <f>() { <f>().<f>(); } }|interface <C> {}",
    ),
    "csharp": (
        ["<d><m>.cs"],
        "namespace <n>;",
        "using <n>;|global using <n>;|partial class <C> : <C> { <C> <f>() { <f>().<f>(); } }|partial class <C> {}",
    ),
}
OTHERS = [
    ("<d>.gitignore", "<m>.*"),
    ("<d>.gitignore", "a/"),
    ("tsconfig.json", '{"compilerOptions": {"paths": {"@/*": ["<d>*"]}}}'),
    ("<d>package.json", '{"name": "lib"}'),
    ("<d>go.mod", "module m"),
    ("Cargo.toml", '[package]\nname = "a"\n[lib]\npath = "lib.rs"'),
    ("<m>.md", "See `<C>`, `<C>.<f>()` and <m>.py or `<d><m>.ts`."),
]


def filled(rng, template):
    for field, values in FIELDS.items():
        while f"<{field}>" in template:
            template = template.replace(f"<{field}>", rng.choice(values), 1)
    return template


def edit(rng, vault, language):
    """Change something, and return the paths that a watcher would name."""
    existing = sorted(vault.root.rglob("*"))
    roll = rng.random()
    if existing and roll < 0.12:
        old = rng.choice(existing)
        new = vault.root / filled(rng, "<d><m>" + old.suffix)
        if roll < 0.07 or new.exists() or new.is_relative_to(old) or old.is_dir():
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        else:
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new.with_suffix(old.suffix or ".txt"))
        return {old, new, new.with_suffix(".txt")}
    names, first, others = LANGUAGES[language]
    chosen = [each.strip() for each in rng.sample(others.split("|"), rng.randint(1, 4))]
    path, text = rng.choice(OTHERS) if roll < 0.25 else (rng.choice(names), "\n".join([first, *chosen]))
    path = filled(rng, path)
    if roll > 0.7 and (vault.root / path).exists():
        text = f"{(vault.root / path).read_text()}\n{chosen[0]}"
    vault.write({path: filled(rng, text)})
    return {vault.root / path}


async def contents(engine):
    for tier in (ReferenceTier, CodeWordsTier):
        await engine.tiers.finish(tier)
    return {table: sorted(engine.store.rows(f"SELECT {what} FROM {table}"), key=repr) for table, what in TABLES.items()}


async def rebuilt(vault):
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(SimpleNamespace(vault=vault.root, repos=vault.place.repos, state=Path(folder), key="rebuild"))
        await engine.take_in()
        found = await contents(engine)
        await engine.close()
        return found


async def stopped_midway(engine, vault, rng):
    """A new engine, after the old one was stopped at some `await`."""
    work = asyncio.ensure_future(contents(engine))
    for _ in range(rng.randrange(12)):
        await asyncio.sleep(0)
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)
    await engine.close()
    engine = Engine(vault.place)
    await engine.take_in()
    return engine


async def edit_and_compare(vault, language, seed, rounds):
    rng = random.Random(seed)
    engine = Engine(with_code(vault, {"go.mod": "module m"}).place)
    await engine.take_in()
    crossing = 0
    for _ in range(rounds):
        for _ in range(rng.randint(1, 4)):
            paths = edit(rng, vault, language)
            await engine.refresh([path.relative_to(vault.root).as_posix() for path in paths])
            engine.tiers.disk_changed(paths)
            if (roll := rng.random()) < 0.15:
                engine = await stopped_midway(engine, vault, rng)
            elif roll < 0.7:
                await engine.tiers.finish(CodeTier)
        actual, expected = await contents(engine), await rebuilt(vault)
        for table in expected:
            assert actual[table] == expected[table], table
        crossing += sum(
            kind == "CALLS" and f":{path}#" not in target for _, kind, target, _, path, *_ in actual["edges"]
        )
    await engine.close()
    return crossing


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tables_equal_a_fresh_build(vault, monkeypatch, language):
    monkeypatch.setattr(crosswire.engine.tiers.code, "LONE_SLICE_SECONDS", 0)
    assert asyncio.run(edit_and_compare(vault, language, seed=1, rounds=30)), "no call crossed files"


def test_they_do_also_when_it_is_quicker_to_link_all_files_anew(vault, monkeypatch):
    monkeypatch.setattr("crosswire.graph.code_changes.NEEDS_PER_LINKING", 0)
    assert asyncio.run(edit_and_compare(vault, "python", seed=1, rounds=30))


def test_an_edit_resolves_again_only_the_files_that_looked_at_what_changed(vault, monkeypatch):
    import crosswire.graph.code_changes as changes

    library = "def one(): ...\ndef two(): ...\n"
    with_code(vault, {"lib.py": library, "a.py": "from lib import one", "b.py": "from lib import two"})
    vault.ask("export")
    linked, links_of = [], changes.links_of
    monkeypatch.setattr(changes, "links_of", lambda project, key: linked.append(key) or links_of(project, key))
    vault.write({"lib.py": f"\n\n{library}def three(): one()"}).ask("export")
    assert linked == ["lib.py"]
    vault.write({"lib.py": "def one(): ..."}).ask("export")
    assert sorted(linked[1:]) == ["b.py", "lib.py"]
