import pytest

from tests.formats.reading import entities, note, one, refs, targets

OTHERS = [one(f"docs/adr/000{number}-queue.md") for number in (2, 3)]


def record(status):
    return one(
        "docs/adr/0009-mail.md",
        f"# 9. Mail\n\n## Status\n\n{status}\n\n## Context\n\nThis supersedes ADR 2 in spirit.\n",
    )


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("**Accepted** (lazy consensus)", "done"),
        ("Partly superseded", "done"),
        ("In review", "open"),
        ("Not-Implemented", "open"),
        ("Rejected in favour of ADR 3", "dropped"),
        ("Accepted\n\nSuperceded by [3. Queue](0003-queue.md)", "dropped"),
        ("- [ ] Proposed\n- [x] Accepted", "done"),
        ('> It may be marked as "superseded" by ADR 3.', None),
        ("{Deprecated|Proposed|Accepted}", None),
    ],
)
def test_status(written, status):
    state = record(written).state
    assert (state and state.status) == status


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Supersedes [the queue](0002-queue.md)", [("0002", False, False)]),
        ("Accepted. Supersedes ADR-0002, ADR-0003. Amends ADR-0007", [("0002", False, False), ("0003", False, False)]),
        ("Supersedes ADRs 2 and 3 as of 2026", [("0002", False, False), ("0003", False, False)]),
        ("Superseded by\n[[0003-queue]]", [("0003", True, False)]),
        ("Partially superseded by ADR 3", [("0003", True, True)]),
        ("Supersedes ADR-0002 (section 4)", [("0002", False, True)]),
        ("Accepted; not superseded by ADR 3", []),
        ("Supersedes [[0002-queue]] in 3 ways", [("0002", False, False)]),
        ("Accepted\n\n## Supersedes\n\n- [[0002-queue]]\n- ADR 3", [("0002", False, False), ("0003", False, False)]),
        ("Accepted, superseding ADR-2", [("0002", False, False)]),
        ("Supersedes [ADR-2][3]", [("0002", False, False)]),
        ("Accepted\n\n## Decision\n\nWe mail. This ADR supersedes ADR-2.", [("0002", False, False)]),
        ("Accepted\n\n## Decision\n\nThis ADR supersedes ADR-2\nwhen mail is late.", [("0002", False, True)]),
        ("Accepted\n\n## Decision\n\nReplaces 2 servers with one.", []),
        ("Accepted", []),
    ],
)
def test_supersession(written, expected):
    decision = record(written)
    found = zip(targets(decision, *OTHERS, relation="SUPERSEDES"), refs(decision, "SUPERSEDES"), strict=True)
    assert [(target[-4:], ref.inverse, ref.partial) for target, ref in found] == expected


@pytest.mark.parametrize(
    "text",
    [
        note("status: superseded by ADR-0003"),
        note("status: accepted\nsuperseded_by: ADR-3"),
        "# Mail\n\n* Status: superseded by [ADR-0003](0003-queue.md)\n* Date: 2026-01-05\n",
        "# Mail\n\n**Status:** Accepted\n**Superseded by:** 0003\n",
        "# Mail\n" + "\nWords.\n" * 40 + "\n## Status\n\nSuperseded by ADR 3\n",
    ],
)
def test_where_a_status_can_stand(text):
    decision = one("docs/adr/0009-mail.md", text)
    assert (decision.state.status, targets(decision, *OTHERS, relation="SUPERSEDES")) == ("dropped", ["decision:0003"])


@pytest.mark.parametrize(
    "path",
    [
        "adr/README.md",
        "adr/0000-template.md",
        "adr/adr-template.md",
        "architecture/001-overview.md",
        "notes/0001-a.md",
        "decisions/2026 Car.md",
    ],
)
def test_what_is_no_record(path):
    assert not entities(path, "# Title")


def test_numbers_clash_within_a_folder_only():
    clash, other = one("docs/adr/adr-2-other.md"), one("api/adr/0002-other.md")
    assert OTHERS[0].identity.value == clash.identity.value != other.identity.value
    assert one("docs/adr/0002-queue.ja.md").identity is None
    assert one("0002-queue.md", vault="/repo/docs/adr").id == "decision:0002"


def test_work_can_rest_on_a_decision():
    assert targets(one("a.md", note("status: todo\ndepends_on: [ADR-0002]")), *OTHERS) == ["decision:0002"]


@pytest.mark.parametrize(
    ("rest", "partial"),
    [
        ("ADR-2 for outgoing mail", True),
        ("ADR 2's retry policy", True),
        ("[ADR-2](0002-queue.md), its choice of broker", True),
        ("[ADR-2](0002-queue.md) on the sending side", True),
        ("[ADR-2](0002-queue.md): the retry policy", True),
        ("ADR-2 (Queue the mail) - retry policy", True),
        ("ADR-2 (the retry policy)", True),
        ("ADR-2 (Queue the mail)", False),
        ("ADR-2: Queue the mail", False),
        ("[ADR-2](0002-queue.md) - Queue the mail", False),
        ("[ADR-2](0002-queue.md) on 2026-01-05", False),
        ("[ADR-2](0002-queue.md), which was never built", False),
        ("DR-2. For the reasons, see below.", False),
    ],
)
def test_words_after_the_record_may_narrow_a_supersession(rest, partial):
    assert [ref.partial for ref in refs(record(f"Accepted. Supersedes {rest}"), "SUPERSEDES")] == [partial]


def test_a_teams_own_prefix_for_decisions():
    assert one("docs/decisions/D-012-queue.md", "Status: Accepted").id == "decision:012"
    assert not entities("docs/decisions/d3-charts.md", "Status: Accepted")


@pytest.mark.parametrize(
    ("path", "text", "status"),
    [
        ("0001-a.md", "## Status\n\n~~Accepted~~ Superseded\n", "dropped"),
        ("0001-a.md", "# 1\n\n> **Superseded** by [ADR-4](0004-d.md).\n\nStatus: Accepted\n", "dropped"),
        ("0001-a.md", "Status: Accepted\n\n> [!NOTE]\n> This ADR has been superseded by ADR-4.\n", "dropped"),
        ("0001-a.md", "Status: Accepted\n\n> This ADR is partly superseded by ADR-4.\n", "done"),
        ("0001-a.md", "Status: Accepted\n\n## Context\n\nThis library was superseded by 4 others.\n", "done"),
        ("0001-a.md", "| Status | Date | By |\n|---|---|---|\n| Superseded | 2026 | Kim |\n", "dropped"),
        ("0001-a.md", "# 1. [SUPERSEDED] Queue\n\nStatus: Accepted\n", "dropped"),
        ("0001-a.md", "# 1. Remove deprecated calls\n\nStatus: Accepted\n", "done"),
        ("superseded/0001-a.md", "Status: Accepted\n", "dropped"),
        ("0001-a.md", "## Status\n\n- 2025-01-05 Accepted\n- 2026-01-05 Deprecated\n", "dropped"),
        ("0001-a.md", "Status: Accepted → Superseded\n", "dropped"),
        ("0001-a.md", "## Status\n\nAccepted\n\nSuperseded by [4. D](https://example.com/4)\n", "dropped"),
        ("0001-a.md", "## Status\n\nAccepted\n\nSuperseded by: N/A\n", "done"),
        ("0001-a.md", "Status: Accepted\n\n## Note\n\nThis decision was superseded by ADR-4.\n", "dropped"),
        ("0001-a.md", "**Status**\n\nAprobado\n", "done"),
        ("0001-a.md", "Date: 2026-01-05. Status: proposed.\n", "open"),
        ("0001-a.md", "Status: Accepted, but superseded\n", "dropped"),
        ("0001-a.md", "Status: Accepted <!-- or superseded by ADR-4 -->\n", "done"),
        ("0001-a.md", "Status: Accepted. Supersedes ADR-4 (deprecated)\n", "done"),
        ("0001-a.md", "Status: Accepted. Amends [4](0004-d.md), which is superseded by ADR-5\n", "done"),
        ("0001-a.md", "Status: Accepted. Supersedes ADR-4, superseded by ADR-5\n", "dropped"),
        ("0001-a/README.md", "Status: Accepted\n", "done"),
    ],
)
def test_other_ways_to_say_where_a_record_stands(path, text, status):
    decision = one(f"docs/adr/{path}", text)
    assert (decision.id, decision.state.status) == ("decision:0001", status)


@pytest.mark.parametrize(
    ("text", "partial"),
    [
        ("- **Status:** Accepted\n- **Related:** Supersedes [ADR-2](0002-queue.md)", False),
        ("**Accepted, 2026-01-05.** Supersedes ADR 2. The evidence follows.", False),
        ("| Status | Accepted |\n|-|-|\n| Supersedes | ADR-002 |", False),
        ("Supersedes: ADR-002 decisions 4-6", True),
        (note("status: accepted\nsupersedes: ADR-0002 (partially)"), True),
    ],
)
def test_a_supersession_at_the_top(text, partial):
    decision = one("docs/adr/0009-mail.md", text)
    assert targets(decision, *OTHERS, relation="SUPERSEDES")[0] == "decision:0002"
    assert {ref.partial for ref in refs(decision, "SUPERSEDES")} == {partial}


def test_a_link_into_another_folder_means_that_folders_record():
    decision = record("Supersedes [theirs](../../api/adr/0002-cache.md)")
    theirs = one("api/adr/0002-cache.md")
    [ref] = refs(decision, "SUPERSEDES")
    assert next(name for name in ref.names if name in {*theirs.names, OTHERS[0].identity.value}) in theirs.names


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("adr/0012-pr-template", "adr/0012-b", True),
        ("adr/0003_use_go", "adr/0003_use_vue", True),
        ("records/0004-a", "records/0004-b", True),
        ("adr/SHOP-ADR-0004-a", "adr/SHOP-ADR-0004-b", True),
        ("adr/ADR-UI-004-a", "adr/ADR-UI-004-b", True),
        ("adr/ADR-UI-004-a", "adr/ADR-API-004-b", False),
        ("adr/ADR-2026-001-a", "adr/ADR-2026-002-b", False),
        ("adr/ADR-20260105-a", "adr/ADR-20260105-b", False),
        ("adr/adr-050-a", "adr/adr-050-a-annex1", False),
        ("adr/0005-a", "adr/0005-a-ja", False),
    ],
)
def test_which_records_have_one_number(first, second, clash):
    ours, theirs = (one(f"{name}.md", "Status: Accepted\n\n## Decision\n").identity for name in (first, second))
    assert (theirs is not None and ours.value == theirs.value) == clash
