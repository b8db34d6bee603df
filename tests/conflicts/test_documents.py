import pytest

from tests.support import task


def delta(change, action, name="Cart total"):
    return {
        f"openspec/changes/{change}/specs/cart/spec.md": f"## {action} Requirements\n\n### Requirement: {name}\nText.\n"
    }


def record(number, status):
    return {f"docs/adr/000{number}-choice.md": f"# {number}. Choice\n\n## Status\n\n{status}\n\n## Context\n\nText.\n"}


def test_active_changes_to_one_requirement_overlap(vault):
    vault.write(delta("one", "ADDED") | delta("archive/2026-01-01-old", "MODIFIED") | delta("other", "MODIFIED", "Tax"))
    assert vault.findings() == []
    [overlap] = vault.write(delta("two", "MODIFIED", "cart  TOTAL")).findings()
    assert (overlap["kind"], overlap["severity"]) == ("requirement_overlap", "warning")
    assert [(each["id"], each["line"]) for each in overlap["subjects"]] == [("plan:one", 3), ("plan:two", 3)]
    [overlap] = vault.write(delta("two", "REMOVED")).findings()
    assert overlap["severity"] == "critical"


def test_a_replaced_decision_must_say_so(vault):
    vault.write(record(1, "Accepted") | record(2, "Proposed\n\nSupersedes [1](0001-choice.md)"))
    assert vault.findings() == []
    [finding] = vault.write(record(2, "Accepted\n\nSupersedes [1](0001-choice.md)")).findings()
    assert finding["message"] == "Decision 0001 is replaced by decision 0002, but does not say so."
    assert vault.write(record(1, "Superseded by [2](0002-choice.md)")).findings() == []


def test_only_live_work_that_declares_the_dependency_rests_on_a_decision(vault):
    vault.write(record(1, "Superseded by [2](0002-choice.md)") | record(2, "Accepted"))
    vault.write(
        {
            "live.md": task("LIVE", depends_on=["[[0001-choice]]"]),
            "done.md": task("DONE", "done", depends_on=["[[0001-choice]]"]),
            "prose.md": task("PROSE", body="See [[0001-choice]]."),
        }
    )
    assert [each["message"] for each in vault.findings()] == [
        "LIVE rests on decision 0001, which is replaced by decision 0002."
    ]


CHAIN = {
    "workspace.md": "---\ndefaults:\n  database: sqlite\n  licence: MIT\n  style: tabs\n---\n",
    "plans/project.md": "---\ndefaults:\n  style: spaces\n---\n",
    "plans/0041-shop/0041-shop-plan.md": "---\nstatus: draft\noverrides:\n  database: postgres\n---\n# Shop\n",
    "plans/0041-shop/agents/001_cart.agent.md": task(None, "GAP", defaults={"database": "Postgres"}),
    "plans/0041-shop/agents/001_cart.memory.md": "Totals are in cents.\n",
}


def test_context_gives_each_value_with_its_source(vault):
    context = vault.write(CHAIN).ask("context", id="0041#001")
    assert [each["id"] for each in context["chain"]] == [
        "context:workspace.md",
        "context:plans/project.md",
        "plan:0041",
        "task:0041#001",
    ]
    assert {each["key"]: (each["value"], each["source"]) for each in context["values"]} == {
        "database": ("Postgres", "task:0041#001"),
        "licence": ("MIT", "context:workspace.md"),
        "style": ("spaces", "context:plans/project.md"),
    }
    assert [each["text"] for each in context["memories"]] == ["Totals are in cents.\n"]
    edges = {(each["source"], each["type"], each["target"]) for each in vault.ask("export")["edges"]}
    assert ("plan:0041", "OVERRIDES", "context:workspace.md") in edges
    assert ("memory:plans/0041-shop/agents/001_cart.memory.md", "REMEMBERS", "task:0041#001") in edges
    assert vault.findings() == []


def test_an_undeclared_difference_is_a_conflict_whichever_end_was_edited(vault):
    vault.write(CHAIN | {"plans/0041-shop/0041-shop-plan.md": "---\nstatus: draft\n---\n# Shop\n"})
    [conflict] = vault.findings()
    assert conflict["kind"] == "context_conflict"
    assert [(each["path"], each["line"]) for each in conflict["subjects"]][1] == ("workspace.md", 3)
    assert vault.write({"workspace.md": "---\ndefaults:\n  database: postgres\n---\n"}).findings() == []


def test_a_broken_note_is_reported_and_the_rest_of_it_is_used(vault):
    vault.write(
        {
            "a.md": '---\nid: A\nstatus: doing\nfiles: [x.py]\ndepends_on: {"B]\n---\n',
            "b.md": task("B", "doing", files=["x.py"]),
            "c.md": b"\xff\xfe\x00caf\xe9",
        }
    )
    found = [(each["kind"], each["severity"], each["subjects"][0]["path"]) for each in vault.findings()]
    assert {
        ("file_overlap", "critical", "a.md"),
        ("unreadable_note", "warning", "a.md"),
        ("unreadable_note", "info", "c.md"),
    } <= set(found)


@pytest.mark.parametrize(
    ("old", "new", "unmarked"),
    [
        ("# Old", "supersedes: old", True),
        ("---\nstatus: approved\n---\n", "status: approved\nsupersedes: old", True),
        ("# Old\n\nSuperseded by: none\n", "supersedes: old", True),
        ("# Old", "status: draft\nsupersedes: old", False),
        ("# Old", "replaces: old", False),
        ("---\nstatus: superseded\n---\n", "supersedes: old", False),
        ("---\nstatus: archived\n---\n", "supersedes: old", False),
        ("---\nsuperseded_by: new\n---\n", "supersedes: old", False),
        ("# Old\n\n> [!warning] This is superseded by [[new]].\n", "supersedes: old", False),
    ],
)
def test_a_replaced_document_must_say_so(vault, old, new, unmarked):
    vault.write({"old.md": old, "new.md": f"---\n{new}\n---\n"})
    assert [each["kind"] for each in vault.findings()] == ["supersession"] * unmarked


@pytest.mark.parametrize(
    ("yaml", "conflict"),
    [
        ("defaults: {db: postgres}", True),
        ("defaults: {db: postgres}\noverrides: [defaults.db]", False),
        ("defaults: {db: postgres}\noverrides: '[[project]]'", False),
        ("defaults: {db: postgres}\noverrides: '[[workspace]]'", True),
        ("defaults: {targets: [ios, web]}", False),
        ("defaults: {targets: [ios]}", True),
    ],
)
@pytest.mark.parametrize("path", ["plans/cart.md", "specs/001-cart/plan.md"])
def test_ways_to_agree_with_inherited_values(vault, path, yaml, conflict):
    vault.write({"project.md": "---\ndefaults: {db: sqlite, targets: [web, ios]}\n---\n", path: f"---\n{yaml}\n---\n"})
    assert [each["kind"] for each in vault.findings()] == ["context_conflict"] * conflict


def test_a_record_stays_replaced_when_its_successor_is_replaced_too(vault):
    vault.write(record(1, "Accepted") | record(2, "Superseded by ADR-3\n\nSupersedes ADR-1") | record(3, "Accepted"))
    assert [each["subjects"][0]["id"] for each in vault.findings("supersession")] == ["decision:0001"]


def test_a_second_part_of_a_record_shares_its_number_by_right(vault):
    assert vault.write(record(1, "Accepted") | {"docs/adr/0001-choice-technical.md": "Details"}).findings() == []
