"""After any run of edits, renames and deletes, the index equals a fresh rebuild."""

import asyncio
import random
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.text import TextTier
from crosswire.protocol.findings import FINDINGS_CHANGED
from crosswire.store.entities import decode_entity
from tests.support import task

IDS = ["T-1", "T-2", "T-3", "T-4", "T-5", "t-05", "T-12", "7", "07", "1"]
FILES = ["src/a.py", "src/b.py", "SRC/A.py", "src/", "src/*.py", "src/deep/c.py", "src/**/*.py", "lib/d.py"]
STATUSES = ["todo", "todo", "in progress", "in progress", "blocked", "done", "cancelled"]
NAMES = ["One", "Two", "Three", "Four"]
FOLDERS = ["", "work/", "work/sub/", "other/"]
TABLES = [
    "nodes",
    "edges",
    "names",
    "lookups",
    "orphans",
    "standings",
    "claims",
    "findings",
    "topics",
    "parts",
    "texts",
]


class Author:
    """Writes few enough distinct ids, files and names that they keep running into each other."""

    def __init__(self, rng):
        self.rng = rng
        self.pick = rng.choice

    def some(self, items, most=2):
        return self.rng.sample(items, self.rng.randint(0, most))

    def maybe(self, value, chance=0.3):
        return value if self.rng.random() < chance else None

    def values(self):
        return {"defaults": self.maybe({"db": self.pick("xy")}), "overrides": self.maybe({"db": self.pick("xz")}, 0.15)}

    def plain(self):
        targets = IDS + [f"[[{name}]]" for name in NAMES] + ["[[0001-choice]]", "[[Nick]]"]
        body = " ".join(f"[[{name}]] #{name}" for name in self.some(NAMES))
        text = task(
            self.maybe(self.pick(IDS), 0.8),
            self.pick(STATUSES),
            body,
            depends_on=self.some(targets),
            files=self.some(FILES),
            supersedes=self.maybe(self.pick(targets), 0.1),
            aliases=self.maybe(["nick"], 0.2),
            **self.values(),
        )
        return f"{self.pick(FOLDERS)}{self.pick(NAMES)}.md", self.maybe(body, 0.1) or self.maybe(
            "---\nstatus: todo\nfiles: [\n---", 0.05
        ) or text

    def document(self):
        fields = {"supersedes": self.maybe(f"[[{self.pick(NAMES)}]]", 0.6), "aliases": self.maybe(["Nick"])}
        return f"{self.pick(FOLDERS)}{self.pick(NAMES)}.md", task(
            self.maybe(self.pick(IDS)), self.pick([None, "draft", "approved", "superseded"]), **fields
        )

    def limps(self):
        plan = self.pick(["0001-a", "0002-b", "0002-c"])
        folder = f"plans/{self.pick(['', '', '', 'Completed/'])}{plan}"
        if self.rng.random() < 0.35:
            needs = self.some(["0001-a", "0002-b"], 1)
            return f"{folder}/{plan}-plan.md", task(
                None, self.pick(["draft", "PASS"]), depends_on=needs, **self.values()
            )
        needs = self.some(["000", "001", "0001#000", "0002-b"], 1)
        text = task(
            None,
            self.pick(["GAP", "GAP", "WIP", "PASS"]),
            depends_on=needs,
            blocks=self.maybe(["001"]),
            files=self.some(FILES),
            **self.values(),
        )
        return f"{folder}/agents/00{self.pick('012')}_agent_x.agent.md", text

    def backlog(self):
        number, folder = self.pick("123"), self.pick(["tasks", "tasks", "completed", "archive/tasks"])
        needs, parent = self.some(["task-1", "task-2", "task-13"], 1), self.maybe(f"task-{self.pick('123')}")
        text = task(
            f"task-{number}",
            self.pick(STATUSES),
            dependencies=needs,
            parent_task_id=parent,
            modified_files=self.some(FILES),
        )
        return f"backlog/{folder}/task-{number} - Work.md", text

    def openspec(self):
        folder = f"openspec/changes/{self.pick(['one', 'two', 'archive/2026-01-01-one'])}"
        if self.rng.random() < 0.5:
            return f"{folder}/tasks.md", f"- [{self.pick(' x')}] 1 Plan\n- [{self.pick(' x')}] 2 Update `src/a.py`\n"
        return (
            f"{folder}/specs/cart/spec.md",
            f"## {self.pick(['MODIFIED', 'REMOVED'])} Requirements\n### Requirement: Total\n",
        )

    def decision(self):
        status = self.pick(
            ["Accepted", "Proposed", "Accepted\n\nSupersedes [1](0001-choice.md)", "Superseded by [2](0002-choice.md)"]
        )
        return f"adr/000{self.pick('12')}-choice.md", f"# Choice\n\n## Status\n\n{status}\n"

    def context(self):
        return (
            f"{self.pick([*FOLDERS, 'plans/'])}{self.pick(['workspace', 'project'])}.md",
            f"---\ndefaults:\n  db: {self.pick('xy')}\n---\n",
        )

    def settings(self):
        return ".crosswire/config.toml", self.pick(
            ["", "stale_days = 60", "[ignore]\nfiles = ['src/a.py']", "[ignore]\nnotes = ['other/']"]
        )

    def edit(self, vault):
        """Change something, and return the paths that an event would name."""
        existing = sorted(path for path in vault.root.rglob("*") if ".crosswire" not in path.parts)
        roll = self.rng.random()
        if existing and roll < 0.2:
            old = self.pick(existing)
            new = vault.root / self.pick(FOLDERS) / (self.pick(NAMES) + old.suffix)
            if roll < 0.1 or new.exists() or new.is_relative_to(old):
                shutil.rmtree(old) if old.is_dir() else old.unlink()
            else:
                new.parent.mkdir(parents=True, exist_ok=True)
                old.rename(new)
            return [each.relative_to(vault.root).as_posix() for each in (old, new)]
        kinds = [self.plain, self.limps, self.backlog, self.openspec, self.decision, self.context, self.settings]
        path, text = self.rng.choices([*kinds, self.document], [10, 8, 4, 3, 2, 2, 0.5, 3])[0]()
        vault.write({path: text}, days_ago=self.pick([0, 0, 30]))
        return [path]


async def contents(engine):
    await engine.tiers.finish(TextTier)
    tables = {table: sorted(engine.store.rows(f"SELECT * FROM {table}"), key=repr) for table in TABLES}
    return tables | {
        "entities": {id: decode_entity(data) for id, data in engine.store.rows("SELECT id, data FROM entities")}
    }


async def rebuilt(vault):
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(SimpleNamespace(vault=vault.root, repos=(), state=Path(folder), key="rebuild"))
        await engine.take_in()
        found = await contents(engine)
        await engine.close()
        return found


async def edit_and_compare(vault, seed, rounds):
    rng = random.Random(seed)
    author, told, kinds = Author(rng), {}, set()

    def listen(push, payload):
        if push is FINDINGS_CHANGED:
            told.update({finding.id: finding.message for finding in payload.added})
            for finding_id in payload.removed:
                del told[finding_id]

    engine = Engine(vault.place, listen)
    engine.board.start_telling()
    await engine.take_in()
    for _ in range(rounds):
        for _ in range(rng.randint(1, 4)):
            paths = [path for _ in range(rng.choice([1, 1, 1, 3])) for path in author.edit(vault)]
            await (engine.refresh(paths) if rng.random() < 0.8 else engine.take_in())
        actual, expected = await contents(engine), await rebuilt(vault)
        for table in expected:
            assert actual[table] == expected[table], table
        findings = engine.tables.findings.all()
        assert told == {finding.id: finding.message for finding in findings}
        kinds.update(finding.kind for finding in findings)
    await engine.close()
    return kinds


@pytest.mark.parametrize("seed", range(6))
def test_the_index_and_the_pushes_add_up_to_a_fresh_rebuild(vault, seed):
    kinds = asyncio.run(edit_and_compare(vault, seed, rounds=45))
    assert len(kinds) >= 5, "the edits were too tame to prove much"
