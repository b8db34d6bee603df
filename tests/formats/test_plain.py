from datetime import UTC, datetime

import pytest

from crosswire.formats.ids import id_key
from crosswire.formats.reader import read_link_facts
from crosswire.notes.note import Note
from crosswire.notes.text import decode
from tests.formats.reading import entities, facts, files, note, one, refs, targets

TASK = "status: in progress\nfiles: [a.py]\n"


def test_a_task():
    task = one(
        "work/cart.md", note("id: W-1\nStatus: WIP\npriority: High\nDependsOn:\n  - W-2\ntags: [Shop]", "# Cart")
    )
    assert (task.id, task.title, task.priority, task.tags[0].value) == ("task:W-1", "Cart", 1, "shop")
    assert (task.state.status, task.state.word, task.state.line) == ("in_progress", "WIP", 3)
    assert [(ref.text, ref.line) for ref in refs(task)] == [("W-2", 6)]
    assert one("work/cart.md", note(TASK)).id == "task:work/cart"


@pytest.mark.parametrize(
    ("path", "yaml"),
    [
        ("a.md", "status: published"),
        ("a.md", "files: [a.py]"),
        ("Templates/Task.md", TASK),
        ("docs/examples/a.md", TASK),
        ("work/task-template.md", TASK),
        ("a.md", TASK + "id: {{id}}"),
        ("a.memory.md", TASK),
    ],
)
def test_what_is_no_task(path, yaml):
    assert not [entity for entity in entities(path, note(yaml)) if entity.type == "task"]


@pytest.mark.parametrize(
    ("path", "yaml"), [("Archive 2025/a.md", ""), ("cancelled/a.md", ""), ("a.md", "archived: true")]
)
def test_what_is_archived(path, yaml):
    assert one(path, note(TASK + yaml)).archived


def test_a_task_about_a_template_is_a_task():
    assert one("Fix the mail template.md", note(TASK)).type == "task"


def test_obsidians_template_folder():
    assert not entities("Meta/a.md", note(TASK), markers={"templates.json": '{"folder": "Meta"}'})


@pytest.mark.parametrize(
    ("word", "status"),
    [
        ("To-Do", "open"),
        ("NOT STARTED", "open"),
        ("approved", "open"),
        ("inProgress", "in_progress"),
        ("🚧 In_Progress (half)", "in_progress"),
        ("Ready for review", "in_progress"),
        ("进行中", "in_progress"),
        ("Phase 2 in progress", "in_progress"),
        ("'[[On hold]]'", "blocked"),
        ("[Done]", "done"),
        ("✅", "done"),
        ("Won’t Do", "dropped"),
    ],
)
def test_status_words(word, status):
    state = one("a.md", note(f"status: {word}\nfiles: []")).state
    assert (state.status, state.known) == (status, True)


def test_a_teams_own_keys_and_words():
    text = note("Stage: Cooking\ntouches: a.py")
    keys = {"status": ("stage",), "files": ("Touches",)}
    task = one("a.md", text, keys=keys, statuses={"in_progress": ("cooking",)})
    assert (task.state.status, files(task)) == ("in_progress", {"a.py": "change"})
    unknown = one("a.md", text, keys=keys).state
    assert (unknown.status, unknown.known) == ("open", False)


def test_own_words_may_be_numbers_or_hold_them():
    statuses = {"in_progress": ("2", "phase 1"), "done": ("3", "phase 2")}
    read = [one("a.md", note(f"status: {word}\nfiles: []"), statuses=statuses) for word in ("2", "Phase 1", "phase-2")]
    assert [task.state.status for task in read] == ["in_progress", "in_progress", "done"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("W-2, W-3", ["W-2", "W-3"]),
        ("W-2 W-3", ["W-2", "W-3"]),
        ("[[A, b|x]], [[C#d]]", ["A, b", "C"]),
        ("'[x](Some%20note.md)'", ["Some note.md"]),
        ("\n  - uid: '[[A]]'\n    reltype: FINISHTOSTART", ["A"]),
        ("\n  - W-2: needs its schema", ["W-2"]),
        ("none", []),
        ("[N/A]", []),
        ("'-'", []),
        ("No-1", ["No-1"]),
        ("[(none), None yet, no dependencies, '[[#Below]]']", []),
        ("['[W-2]', '**W-3**', '@W-4']", ["W-2", "W-3", "W-4"]),
        ("T08-T10", ["T08", "T09", "T10"]),
        ("\n  hard: [W-2]\n  soft: [W-3]", ["W-2"]),
    ],
)
def test_dependencies(written, expected):
    assert [ref.link for ref in refs(one("a.md", note(f"status: todo\ndepends_on: {written}")))] == expected


def test_what_lies_outside_the_vault_is_no_orphan():
    task = one(
        "a.md", note("status: todo\ndependencies: [https://example.com/1, org/repo#4, react, d3, lodash@4, W-2]")
    )
    assert [ref.text for ref in refs(task) if not ref.optional] == ["W-2"]


def test_ids_are_found_however_they_are_typed():
    task = one("a/x.md", note("status: todo\ndepends_on: [w-02, 7, '091', W-4 (schema), D-1, W-20]"))
    others = [
        one("b/y.md", note(TASK + "id: W-2")),
        one("b/z.md", note(TASK + "id: '7'")),
        one("a/done/z.md", note(TASK + "id: 007")),
        one("a/091-tax.md", note(TASK)),
        one("a/w.md", note(TASK + "id: W-4")),
        facts("a/doc.md", note("id: D-1")).entities[0],
    ]
    assert targets(task, *others) == ["task:W-2", "task:007", "task:a/091-tax", "task:W-4", "note:a/doc.md", None]
    assert others[1].identity.value != others[2].identity.value


def test_id_key():
    assert id_key("BACK-012.03") == id_key("back 12/3") == "back-12-3"
    assert id_key("4.1") != id_key("4.10")
    assert id_key("000") == "0"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "[./src/a.ts:10-20, 'src\\b.ts', src/ui/, /c.ts]",
            dict.fromkeys(["src/a.ts", "src/b.ts", "src/ui", "c.ts"], "change"),
        ),
        ("src/{a,b}.ts, src/**/*.css", dict.fromkeys(["src/a.ts", "src/b.ts", "src/**/*.css"], "change")),
        ("\n  - a.ts (new)\n  - b.ts (read-only)\n  - c.ts - read the header", {"a.ts": "create", "c.ts": "change"}),
        ("\n  - {path: a.ts, action: add}\n  - {path: b.ts, action: delete}", {"a.ts": "create", "b.ts": "delete"}),
        ("\n  create: [a.ts]\n  modify: [b.ts]\n  read: [c.ts]", {"a.ts": "create", "b.ts": "change"}),
        (
            "['[[My Notes/a b.md]]', '`c.ts`', app/(shop)/page.tsx]",
            dict.fromkeys(["My Notes/a b.md", "c.ts", "app/(shop)/page.tsx"], "change"),
        ),
        ("[TBD, none, ., https://example.com/a.ts]", {}),
        ("[2, various, many files, '!src/gen/**']", {}),
        ("[no.json, 'docs/C#.md']", dict.fromkeys(["no.json", "docs/C#.md"], "change")),
        ("\n  - a.ts, b.ts\n  - M c.ts d.ts", dict.fromkeys(["a.ts", "b.ts", "c.ts", "d.ts"], "change")),
        ("|\n  - a.ts\n  - b.ts(new)", {"a.ts": "change", "b.ts": "create"}),
        ("'[a.ts, b.ts]'", dict.fromkeys(["a.ts", "b.ts"], "change")),
        ("['create: a.ts', 'read: b.ts', My Docs/a b.md]", {"a.ts": "create", "My Docs/a b.md": "change"}),
        ("[/Users/kim/vault/src/a.ts, home/page.ts]", dict.fromkeys(["src/a.ts", "home/page.ts"], "change")),
    ],
)
def test_declared_files(written, expected):
    assert files(one("a.md", note(f"status: todo\nfiles: {written}"))) == expected


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-25",
        "2026/3/25",
        "25.03.2026",
        "03/25/2026",
        "March 25, 2026",
        "25 Mar 2026",
        "2026年3月25日",
        "[[2026-03-25]]",
    ],
)
def test_date_spellings(written):
    assert (
        one("a.md", note(f"{TASK}created: 2026-01-01\nupdated: {written}")).updated == datetime(2026, 3, 25).timestamp()
    )


def test_a_time_zone_is_kept():
    task = one("a.md", note(TASK + "dateModified: 2026-03-25T10:00:00.000+10:00"))
    assert task.updated == datetime(2026, 3, 25, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("written", "cause"),
    [("01/02/2026", "2026-01-02 or 2026-02-01"), ("2026-13-45", "not a date"), ("March 3", "not a whole date")],
)
def test_an_unclear_date_is_named(written, cause):
    read = facts("a.md", note(f"{TASK}updated: {written}"))
    assert [(cause in problem.cause, problem.line, problem.in_task) for problem in read.problems] == [(True, 4, True)]


def test_an_ambiguous_date_counts_as_the_later_day_and_matters_only_in_progress():
    assert one("a.md", note(f"{TASK}updated: 01/02/2026")).updated == datetime(2026, 2, 1).timestamp()
    assert not facts("a.md", note("status: done\nfiles: []\nupdated: 01/02/2026")).problems


@pytest.mark.parametrize(
    "yaml",
    [
        "updated: 2026-01-01\nmodified: 2026-03-02",
        "updated: [2026-01-01, 2026-03-02]",
        "date: 02.03.2026",
        "started: 202603020000",
    ],
)
def test_the_latest_of_all_dates_counts(yaml):
    assert one("a.md", note(TASK + yaml)).updated == datetime(2026, 3, 2).timestamp()


def test_only_a_loss_that_matters_is_a_problem_in_a_task():
    assert not facts("a.md", note(TASK + "assignee: @kim\ncreated: {{date}}")).problems
    assert [problem.in_task for problem in facts("a.md", note(TASK + "mood: [ok")).problems] == [False]
    assert [problem.in_task for problem in facts("a.md", note(TASK + "depends_on: {W-2]")).problems] == [True]


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-16-le", "UTF-16"), ("utf-16-be", "UTF-16"), ("latin-1", "not UTF-8")]
)
def test_other_encodings_are_named(encoding, cause):
    [problem] = facts("a.md", decode(note("status: todo\nfiles: [é.py]").encode(encoding))).problems
    assert (cause in problem.cause, problem.in_task) == (True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_says_how_to_read_a_note(encoding):
    text = note("status: todo\nfiles: [é.py]")
    assert facts("a.md", decode(f"\ufeff{text}".replace("\n", "\r\n").encode(encoding))) == facts("a.md", text)


def test_a_note_cut_short_is_used_and_reported():
    read = facts("a.md", note(TASK, "long\ufffd"), cut_short=True)
    assert (read.entities[1].type, ["only the first" in problem.cause for problem in read.problems]) == ("task", [True])


@pytest.mark.parametrize("path", ["a.sync-conflict-20260101-120000-ABC.md", "a (Kim's conflicted copy 2026-01-01).md"])
def test_a_sync_conflict_copy_is_pointed_out_and_no_task(path):
    read = facts(path, note(TASK))
    assert [entity.type for entity in read.entities] == ["note"]
    assert "a.md" in read.problems[0].remedy
    assert not facts(path, "Just words").problems


def test_context_documents():
    context = one("team a/project.md", note("defaults:\n  db: {engine: pg}\n  os: [linux, mac]\noverrides: [lang]"))
    assert (context.id, context.names) == ("context:team a/project.md", ("context/project:team%20a",))
    assert {key: stated.value for key, stated in context.defaults.items()} == {"db.engine": "pg", "os": "linux, mac"}
    assert context.overrides["lang"].value == ""
    assert not entities("project.md", "# About")


def test_a_plan_note_with_defaults_holds_the_tasks_near_it():
    plan = one("shop/plan.md", note("defaults: {db: pg}"))
    assert targets(one("shop/tasks/a.md", note(TASK)), plan, relation="CONTAINS") == ["plan:shop/plan"]
    assert targets(one("other/a.md", note(TASK)), plan, relation="CONTAINS") == [None]


def test_memory_looks_for_its_task_beside_it():
    memory = one("p/000-a.memory.md")
    assert [ref.link for ref in refs(memory, "REMEMBERS")] == ["./000-a.md", "./000-a.agent.md"]


def test_any_document_can_replace_another():
    [document] = facts("a.md", note("status: superseded\nsupersedes: '[[Old]]'\nsuperseded_by: New")).entities
    assert [(ref.link, ref.inverse) for ref in refs(document, "SUPERSEDES")] == [("Old", False), ("New", True)]
    assert document.state.status == "dropped"


def test_link_facts_hold_each_note_and_tag_once():
    [part] = read_link_facts(Note("a.md", "[[B]] ![[c.png]] [[#Here]] #Shop\n\n[[B|again]] #shop")).entities
    assert (part.id, part.supplement) == ("note:a.md", True)
    assert ([(ref.link, ref.line) for ref in part.refs], [tag.value for tag in part.tags]) == ([("B", 1)], ["shop"])


@pytest.mark.parametrize(
    ("yaml", "expected"),
    [
        ("depends_on: #12", ["#12"]),
        ("depends_on: #12, #13\nfiles: []", ["#12", "#13"]),
        ("depends_on:\n  - #12\n  - W-1", ["#12", "W-1"]),
        ("depends_on: # 12 at most", []),
        ("depends_on: [W-1，W-2]", ["W-1", "W-2"]),
        ("depends_on:\n  - W-1 and 12", ["W-1", "12"]),
    ],
)
def test_ids_that_yaml_would_lose_or_join(yaml, expected):
    assert [ref.text for ref in refs(one("a.md", note(f"status: todo\n{yaml}")))] == expected


@pytest.mark.parametrize(
    ("written", "optional"),
    [
        ("waiting for legal", True),
        ("a reply from the printer", True),
        ("src/cart.ts", True),
        ("[[sketch.png]]", True),
        ("#412", True),
        ("engine#412", True),
        ("Order the boxes", False),
        ("[[a reply from the printer]]", False),
        ("work/gone.md", False),
        ("W-1 (needs the new price list first)", False),
    ],
)
def test_what_cannot_be_a_note_is_no_orphan(written, optional):
    assert [ref.optional for ref in refs(one("a.md", note(f'status: todo\nblocked_by: "{written}"')))] == [optional]


def test_a_linked_note_among_the_files():
    assert set(files(one("a.md", note('status: todo\nfiles: ["[[docs/guide]]", "[[a.py]]", "[[b.pdf]]"]')))) == {
        "docs/guide.md",
        "a.py",
    }
