"""Whatever a file holds, it gives well-formed facts, and the same ones however it was saved."""

import subprocess
import sys

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from crosswire.formats.facts import Facts
from crosswire.formats.reader import READER_FAILED, read_link_facts
from crosswire.notes.note import Note
from crosswire.notes.text import decode
from tests.formats.reading import facts

PATHS = st.sampled_from(
    [
        "a.md",
        "plan.md",
        "project.md",
        "plans/0001-a/agents/000-a.md",
        "plans/0001-a/0001-a-plan.md",
        "backlog/tasks/task-1 - A.md",
        "specs/001-a/spec.md",
        "specs/001-a/tasks.md",
        "openspec/changes/a/proposal.md",
        "openspec/changes/a/specs/b/spec.md",
        "openspec/changes/a/.openspec.yaml",
        ".kiro/specs/a/spec.json",
        "docs/adr/0001-a.md",
    ]
)
PIECES = [
    *"[]{}()`*#:,-/\\'\"|&!%$<>?@~. \t\n\0\x85\u2028²é中",
    *["[[", "]]", "](", "%%", "\n  - ", "\n  ", "&a ", "*a", "<<: ", "\\ud800", "src/a.ts", "{a,b}", "W-1", "0001#002"],
    *[
        "wip",
        "done",
        "Add ",
        "Run ",
        "Agents 0-2",
        "ADR 3",
        "2026-01-05",
        "1/2/26",
        "0001-01-01",
        "9" * 30,
        "🆔 a",
        "⛔ b",
    ],
]
VALUES = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
KEYS = [
    "id",
    "status",
    "depends_on",
    "blocks",
    "files",
    "updated",
    "tags",
    "priority",
    "defaults",
    "overrides",
    "supersedes",
]
OPENERS = [
    *[
        "",
        "# ",
        "- [ ] ",
        "- [x] ",
        "> ",
        "| a | b |\n|-|-|\n| ",
        "**Status**: ",
        "## Status\n",
        "Superseded by ",
        "Own: ",
    ],
    *["Depend on: ", "### #1: ", "## Impact\n- ", "## RENAMED Requirements\n- FROM: ", "### Requirement: ", "Date: "],
]


def lines(openers):
    return st.lists(st.tuples(st.sampled_from(openers), VALUES).map("".join), max_size=6).map("\n".join)


TEXTS = st.builds(
    "{}{}\n---\n{}".format,
    st.sampled_from(["---\nstatus: wip\ndeps: []\n", "---\n", ""]),
    lines([f"{key}: " for key in KEYS]),
    lines(OPENERS),
)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(PATHS, TEXTS)
def test_facts_are_well_formed(path, text):
    read = facts(path, text)
    assert not [problem for problem in read.problems if READER_FAILED in problem.cause]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(read), type=Facts) == read
    assert read == facts(path, decode(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()))
    assert not path.endswith(".md") or read.entities[0].id == f"note:{path}"
    for entity in (*read.entities, *read_link_facts(Note(path, text)).entities):
        for placed in (entity, *entity.refs, *entity.files, *entity.tags, *entity.requirements, *read.problems):
            assert 1 <= placed.line <= text.count("\n") + 1
        for name in (*entity.names, *(name for ref in entity.refs for name in ref.names)):
            assert name.count("/") == 1
        for use in entity.files:
            assert use.file == use.file.strip("/").removeprefix("./") != ""


def test_a_fault_in_a_reader_is_a_problem_of_that_note(monkeypatch):
    monkeypatch.setattr("crosswire.formats.reader.NOTE_READERS", (lambda source: 1 / 0,))
    read = facts("a.md", "")
    assert (read.entities[0].id, "ZeroDivisionError" in read.problems[0].cause) == ("note:a.md", True)


def test_light_modules_import_no_parser():
    code = (
        "import sys, crosswire.notes.text, crosswire.notes.links, crosswire.formats.layout, crosswire.formats.ids;"
        "print(sorted({'yaml', 'markdown_it', 'frontmatter', 'dateutil'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
