import asyncio

import pytest

from crosswire.engine.engine import Engine
from tests.support import task


def overlaps(vault):
    return [(f["severity"], [s["id"][5:] for s in f["subjects"]], f["files"]) for f in vault.findings("file_overlap")]


@pytest.mark.parametrize(
    ("one", "other", "severity"),
    [
        ("doing", "WIP", "critical"),
        ("doing", "todo", "warning"),
        ("todo", "blocked", "info"),
        ("doing", "done", None),
        ("doing", "cancelled", None),
    ],
)
def test_severity_follows_how_many_are_in_progress(vault, one, other, severity):
    vault.write({"a.md": task("A", one, files=["x.py"]), "b.md": task("B", other, files=["x.py"])})
    assert overlaps(vault) == ([(severity, ["A", "B"], ["x.py"])] if severity else [])


def test_files_with_the_same_contenders_make_one_finding(vault):
    vault.write({f"{id}.md": task(id, files=["x.py", "y.py", *["z.py"] * (id != "C")]) for id in "ABC"})
    assert sorted(overlaps(vault)) == [("info", ["A", "B"], ["z.py"]), ("info", ["A", "B", "C"], ["x.py", "y.py"])]


def test_order_by_dependency_excuses_an_overlap_unless_both_are_in_progress(vault):
    vault.write(
        {
            "a.md": task("A", "doing", files=["x.py"]),
            "b.md": task("B", depends_on=["A"]),
            "c.md": task("C", depends_on=["B"], files=["x.py"]),
        }
    )
    assert overlaps(vault) == []
    vault.write({"c.md": task("C", "doing", depends_on=["B"], files=["x.py"])})
    assert overlaps(vault) == [("critical", ["A", "C"], ["x.py"])]


def test_no_order_passes_through_finished_work(vault):
    vault.write(
        {
            "a.md": task("A", "doing", files=["x.py"]),
            "b.md": task("B", "done", depends_on=["A"]),
            "c.md": task("C", depends_on=["B"], files=["x.py"]),
        }
    )
    assert overlaps(vault) == [("warning", ["A", "C"], ["x.py"])]


def test_a_dependency_between_plans_orders_their_tasks(vault):
    vault.write({f"plans/000{n}-p/agents/000_a.agent.md": task(None, "GAP", files=["x.py"]) for n in (1, 2)})
    assert overlaps(vault) == [("info", ["0001#000", "0002#000"], ["x.py"])]
    vault.write({"plans/0002-p/0002-p-plan.md": task(None, "draft", depends_on=["0001-p"])})
    assert overlaps(vault) == []


def test_a_subtask_is_no_rival_of_its_parent(vault):
    vault.write(
        {
            "backlog/tasks/task-1 - A.md": task("task-1", "In Progress", modified_files=["x.py"]),
            "backlog/tasks/task-1.1 - B.md": task(
                "task-1.1", "In Progress", parent_task_id="task-1", modified_files=["x.py"]
            ),
        }
    )
    assert overlaps(vault) == []


@pytest.mark.parametrize(
    ("wide", "narrow", "meet"),
    [
        ("src/", "src/auth/login.ts", True),
        ("src/auth", "src/auth/login.ts", True),
        ("src/auth", "src/authority.ts", False),
        ("src/*.ts", "src/cart.ts", True),
        ("src/*.ts", "src/deep/cart.ts", False),
        ("src/**/*.ts", "src/deep/cart.ts", True),
        ("src/**/*.ts", "src/deep/", True),
        ("src/**", "src/*.ts", True),
        ("src/*.ts", "src/*.py", False),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", True),
        ("app/[id]/*.tsx", "app/i/page.tsx", False),
        ("./SRC/Cart.ts", "src\\cart.ts", True),
    ],
)
def test_folders_and_globs_cover_what_lies_in_them(vault, wide, narrow, meet):
    vault.write({"a.md": task("A", files=[wide]), "b.md": task("B", files=[narrow])})
    assert len(overlaps(vault)) == meet


def test_lock_files_and_changelogs_are_passed_over_unless_the_settings_say_otherwise(vault):
    vault.write({f"{id}.md": task(id, files=["web/package-lock.json", "CHANGELOG.md", "gen/api.ts"]) for id in "AB"})
    assert overlaps(vault) == [("info", ["A", "B"], ["gen/api.ts"])]
    vault.write({".crosswire/config.toml": '[ignore]\nfiles = ["gen/", "*.json"]\n'})
    assert overlaps(vault) == [("info", ["A", "B"], ["CHANGELOG.md"])]


def test_the_id_survives_edits_renames_and_a_further_subject(vault):
    [before] = vault.write({f"{id}.md": task(id, files=["x.py"]) for id in "AB"}).findings()
    (vault.root / "A.md").rename(vault.root / "Renamed.md")
    [after] = vault.write({"C.md": task("C", "doing", files=["y.py", "x.py"])}).findings()
    assert after["id"] == before["id"]
    assert [(each["path"], each["evidence"]) for each in after["subjects"]][:2] == [
        ("C.md", 'files: ["y.py", "x.py"]'),
        ("Renamed.md", 'files: ["x.py"]'),
    ]


@pytest.mark.parametrize(
    ("glob", "other", "overlap"),
    [("*.css", "src/cart/", False), ("src/**/*.ts", "src/Makefile", False), ("src/**/*.ts", "src/cart/", True)],
)
def test_a_glob_reaches_only_into_folders_below_its_own(vault, glob, other, overlap):
    assert bool(overlaps(vault.write({"a.md": task("A", files=[glob]), "b.md": task("B", files=[other])}))) == overlap


def test_a_save_at_either_end_of_a_long_chain_reads_little_of_it(vault):
    def link(number, status="todo"):
        return {
            f"{number}.md": task(
                f"T-{number}", status, depends_on=[f"T-{number - 1}"] * bool(number), files=[f"{number}.py"]
            )
        }

    async def statements_for(files):
        engine, statements = Engine(vault.place), []
        await engine.take_in()
        engine.store.connection.set_trace_callback(statements.append)
        vault.write(files)
        await engine.refresh(files)
        await engine.close()
        return len(statements)

    vault.write({path: text for number in range(400) for path, text in link(number).items()})
    assert [asyncio.run(statements_for(link(end, "done"))) < 200 for end in (0, 399)] == [True, True]
