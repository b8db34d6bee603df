import pytest

from tests.formats.reading import entities, files, note, one, refs, targets

AGENTS = "plans/0041-shop/agents/"
SIBLINGS = [one(f"{AGENTS}00{number}_agent_x.agent.md") for number in range(4)]
ELSEWHERE = entities("plans/Completed/0007-Tax Rules/agents/002-x.md")


def test_an_agent_and_the_plan_that_its_folder_implies():
    task, plan = entities(
        AGENTS + "008_agent_cart.agent.md", note("status: GAP\ndepends_on: [000, 010]\nblocks: ['3']")
    )
    assert (task.id, plan.id, plan.home) == ("task:0041#008", "plan:0041", "plans/0041-shop")
    assert targets(task, *SIBLINGS) == ["task:0041#000", None, "task:0041#003"]
    assert [ref.inverse for ref in refs(task)] == [False, False, True]
    assert targets(task, plan, relation="CONTAINS") == ["plan:0041"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Agent 1", "task:0041#001"),
        ("001_agent_x.agent.md", "task:0041#001"),
        ("0041#002", "task:0041#002"),
        ("0007#002", "task:0007#002"),
        ("7/2", "task:0007#002"),
        ("0007-Tax Rules#002", "task:0007#002"),
        ("0007-Tax Rules", "plan:0007"),
        ("0007", "plan:0007"),
        ("0007#003", None),
    ],
)
def test_references(written, expected):
    task = one(AGENTS + "009-a.md", note(f"status: GAP\ndepends_on: ['{written}']"))
    assert targets(task, *SIBLINGS, *ELSEWHERE) == [expected]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Depend on: Agents 000-002 for the price types", ["000", "001", "002"]),
        ("**Depends on:** Agent 0 + Agent 1 (2 of its types)", ["000", "001"]),
        ("\n**Depends on:**\n- Agent 000\n- Agent 002 (types)", ["000", "002"]),
        ("Depend on: Plan 0007 agent 2", ["0007#002"]),
        ("Depend on: **none** (Agent 2 is independent)", []),
        ("Depend on: CodeBox, CopyButton components", []),
        ("Block: Agent 001 can go on in parallel", []),
    ],
)
def test_scope_lines(line, expected):
    task = one(AGENTS + "009-a.md", f"# A\n\nOwn: `src/a.ts`, `src/b.ts` (create), tests\n{line}\n")
    assert [ref.text for ref in refs(task)] == expected
    assert files(task) == {"src/a.ts": "change", "src/b.ts": "create"}


@pytest.mark.parametrize(
    ("words", "status", "inferred"),
    [
        ("PASS PASS", "done", False),
        ("PASS GAP", "in_progress", True),
        ("GAP WIP", "in_progress", False),
        ("GAP GAP", "open", False),
    ],
)
def test_an_agent_is_as_far_as_its_features(words, status, inferred):
    body = "".join(f"### #{n}: Part\n\nStatus: `{word}`\n\n" for n, word in enumerate(words.split()))
    state = one(AGENTS + "000-a.md", body).state
    assert (state.status, state.inferred) == (status, inferred)


def test_a_range_may_have_gaps():
    task = one(AGENTS + "009-a.md", "Depend\u00a0on: Agents\u00a01–3")
    assert [(ref.text, ref.optional) for ref in refs(task)] == [("001", False), ("002", True), ("003", False)]


def test_a_plan_with_features():
    body = "### #1: Cart\nStatus: `PASS`\nFiles: `src/a.ts`\n\n### #2: Tax\nStatus: `GAP`\nFiles: `src/b.ts`\n"
    plan, *features = entities("plans/0041-shop/0041-shop-plan.md", note("status: draft", body))
    assert [(it.id, it.title, it.state.status) for it in features] == [
        ("feature:0041#1", "Cart", "done"),
        ("feature:0041#2", "Tax", "open"),
    ]
    assert files(plan) == {"src/b.ts": "change"}


def test_numbers_clash_across_the_archive_but_not_across_projects():
    live, finished, other = (
        one(f"{folder}/0041-x/0041-x-plan.md") for folder in ("plans", "plans/Completed", "other/plans")
    )
    assert live.identity.value == finished.identity.value != other.identity.value
    assert (live.archived, finished.archived) == (False, True)


def test_what_is_no_work():
    assert not entities("plans/0041-shop/gotchas.md")
    assert not entities(AGENTS + "README.md")
    assert not entities("Plans/2024 Japan/2024 Japan plan.md")


def test_a_vault_opened_at_the_plans():
    assert one("0041-shop/agents/000-a.md", vault="/repo/plans").id == "task:0041#000"
    assert one("agents/000-a.md", vault="/repo/plans/0041-shop").id == "task:0041#000"
