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
        ("0001-a/README.md", "Status: Accepted\n", "done"),
    ],
)
def test_other_ways_to_say_where_a_record_stands(path, text, status):
    decision = one(f"docs/adr/{path}", text)
    assert (decision.id, decision.state.status) == ("decision:0001", status)
