import pytest

from crosswire.formats.layout import is_marker
from tests.formats.reading import entities, files, note, one, refs, targets

CONFIG = {"backlog/config.yml": 'project_name: "Shop"\ntask_prefix: "shop"\n'}


def task(written_id, yaml="", folder="tasks", body=""):
    text = note(f"id: {written_id}\nstatus: To Do\n{yaml}", body)
    return one(f"backlog/{folder}/{written_id.lower()} - Title.md", text, markers=CONFIG)


def test_references_survive_a_change_of_prefix():
    others = task("SHOP-9"), task("SHOP-4.10"), task("DRAFT-8", folder="drafts")
    depender = task("SHOP-1", "dependencies: [task-09, 4.10, task-4.1, task-8, draft-8, JIRA-9]")
    assert targets(depender, *others) == ["task:SHOP-9", "task:SHOP-4.10", None, None, "task:DRAFT-8", None]


def test_a_parent_is_no_dependency():
    child = task("SHOP-9.1", "parent_task_id: task-9")
    assert (refs(child), targets(child, task("SHOP-9"), relation="CONTAINS")) == ([], ["task:SHOP-9"])


def test_the_archive_gives_ids_back():
    archived, completed = task("SHOP-1", folder="archive/tasks"), task("SHOP-1", folder="completed")
    assert (archived.archived, archived.retired, archived.identity.value) == (True, True, completed.identity.value)
    assert (completed.archived, completed.retired, completed.identity.value) == (
        True,
        False,
        task("task-1").identity.value,
    )


def test_files_are_declared_or_else_read_from_the_body():
    body = "Update src/b.ts\n"
    assert files(task("SHOP-1", "modified_files: [src/a.ts]\nreferences: [src/c.ts]", body=body)) == {
        "src/a.ts": "change"
    }
    assert files(task("SHOP-1", "references: [src/c.ts]", body=body)) == {"src/b.ts": "change"}


@pytest.mark.parametrize(
    "line",
    [
        "**Status**: ✅ Completed",
        "- **Status:** `DONE`",
        "## Status: Done",
        "## Status\n\nDone",
        "| | |\n|-|-|\n| Status | Done |",
    ],
)
def test_a_task_without_front_matter(line):
    found = one("backlog/tasks/epics/task-epic-11.4-Split-it.md", f"# Split it\n\n{line}\n")
    assert (found.id, found.title, found.state.status) == ("task:task-epic-11.4", "Split it", "done")


def test_a_note_only_named_after_a_task_yields_to_it():
    sketch = one("backlog/tasks/task-7-cart.md", "Update src/a.ts", markers=CONFIG)
    depender = task("SHOP-1", "dependencies: [task-7]")
    assert (sketch.identity, sketch.files) == (None, ())
    assert targets(depender, sketch, task("SHOP-7")) == ["task:SHOP-7"]
    assert targets(depender, sketch) == ["task:task-7"]


@pytest.mark.parametrize(
    ("name", "is_task"),
    [("-FOLLOW-UP", False), ("-test-results", False), ("-Add-a-summary", True), (" - Sales report", True)],
)
def test_a_report_on_a_task_is_no_task(name, is_task):
    assert bool(entities(f"backlog/tasks/task-7{name}.md", "**Status**: In Progress")) == is_task


def test_a_report_may_say_so_in_its_title():
    assert not entities("backlog/tasks/task-7-cart.md", "# Task 7: Cart - Overview\n\n**Status**: In Progress")


def test_a_dotted_id_implies_its_parent():
    assert targets(task("SHOP-9.1"), task("SHOP-9"), relation="CONTAINS") == ["task:SHOP-9"]


@pytest.mark.parametrize(
    "path", ["docs/doc-1 - A.md", "milestones/m-1 - A.md", "archive/milestones/m-1 - A.md", "tasks/readme.md"]
)
def test_what_is_no_task(path):
    assert not entities(f"backlog/{path}", markers=CONFIG)


@pytest.mark.parametrize(
    ("path", "vault", "markers"),
    [
        ("tasks/task-1 - A.md", "/repo/backlog", {}),
        ("task-1 - A.md", "/repo/backlog/tasks", {}),
        ("tasks/task-1 - A.md", "/repo/work", {"config.yml": "project_name: Shop"}),
        (".backlog/tasks/task-1 - A.md", "/repo", {}),
        ("work/tasks/task-1 - A.md", "/repo", {"backlog.config.yml": "project_name: Shop\nbacklog_directory: work"}),
    ],
)
def test_where_a_backlog_can_lie(path, vault, markers):
    assert all(map(is_marker, markers))
    assert one(path, note("status: To Do"), vault=vault, markers=markers).format == "backlog"


def test_a_task_answers_to_the_id_in_its_file_name_too():
    renamed = one("backlog/tasks/task-5 - Pack.md", note("id: FT-2\nstatus: To Do"))
    depender = one("backlog/tasks/task-6 - Ship.md", note("id: task-6\nstatus: To Do\ndependencies: [task-5, FT-2]"))
    assert targets(depender, renamed) == ["task:FT-2", "task:FT-2"]


def test_the_last_column_of_a_board_is_done_unless_another_is():
    def status(columns):
        markers = {"backlog/config.yml": f"project_name: Shop\nstatuses: {columns}\n"}
        return one("backlog/tasks/task-1 - Pack.md", note("id: task-1\nstatus: Klaar"), markers=markers).state.status

    assert status(["Te doen", "Bezig", "Klaar"]) == "done"
    assert status(["Te doen", "Done", "Klaar"]) == status(["Klaar", "Weg"]) == "open"
