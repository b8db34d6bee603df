import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from crosswire.errors import AlreadyClaimedError, InvalidRequestError, UnknownEntityError
from tests.support import task


def upcoming(vault, **params):
    return [each["task"]["id"][5:] for each in vault.ask("next", **params)["tasks"]]


def test_next_ranks_ready_tasks_by_priority_and_what_they_unblock(vault):
    vault.write(
        {
            "plain.md": task("PLAIN"),
            "urgent.md": task("URGENT", files=[], priority="high"),
            "key.md": task("KEY"),
            "waits.md": task("WAITS", depends_on=["KEY"], priority="high"),
            "lost.md": task("LOST", depends_on=["GONE-1"]),
            "busy.md": task("BUSY", "doing"),
            "held.md": task("HELD", "blocked"),
        }
    )
    reply = vault.ask("next")
    assert upcoming(vault) == ["URGENT", "KEY", "PLAIN"]
    assert (reply["ready"], reply["waiting"]) == (3, 2)
    assert "unblocks WAITS" in reply["tasks"][1]["reasons"]


def test_unfinished_work_further_back_lowers_a_task(vault):
    vault.write(
        {
            "a.md": task("A", depends_on=["B"]),
            "b.md": task("B", "done", depends_on=["C"]),
            "c.md": task("C", "blocked"),
            "z.md": task("Z"),
        }
    )
    first, second = vault.ask("next")["tasks"]
    assert (first["task"]["id"], second["reasons"][-1]) == ("task:Z", "further back, still unfinished: C")


def test_parallel_tasks_share_no_file_with_each_other_or_with_work_in_progress(vault):
    files = {"A": ["src/"], "B": ["src/b.py"], "C": ["lib/c.py"], "D": ["docs/d.md"], "E": ["web/e.ts"]}
    vault.write(
        {f"{id}.md": task(id, files=each) for id, each in files.items()}
        | {"w.md": task("W", "doing", files=["lib/*.py"])}
    )
    assert upcoming(vault, parallel=9) == ["A", "D", "E"]
    assert upcoming(vault, parallel=2, claim=True) == ["A", "D"]
    assert upcoming(vault, parallel=9) == ["E"]


def test_claims_name_other_unfinished_tasks(vault):
    vault.write(
        {
            "a.md": task("A", files=["src/x.py"]),
            "b.md": task("B", "doing", files=["src/"]),
            "c.md": task("C", "done", files=["src/x.py"]),
        }
    )

    def claimants(**params):
        return [(each["task"]["id"], each["claimed"]) for each in vault.ask("claims", **params)["claims"]]

    assert (
        claimants(paths=["./src/x.py"])
        == claimants(paths=[str(vault.root / "src/x.py")])
        == [("task:B", "src"), ("task:A", "src/x.py")]
    )
    assert claimants(paths=["src/x.py"], task="A") == claimants(task="A") == [("task:B", "src")]
    assert claimants(paths=["other.py"]) == []


def test_a_lease_counts_as_progress_and_outlives_the_index(vault):
    vault.write({"a.md": task("A", files=["x.py"]), "b.md": task("B", "doing", files=["x.py"])})
    reply = vault.ask("claim", id="a", holder="first")
    assert [each["task"]["id"] for each in reply["contended"]] == ["task:B"]
    vault.ask("reindex", force=True)
    [overlap] = vault.findings()
    assert (overlap["severity"], overlap["message"].endswith("A is claimed by first.")) == ("critical", True)

    for method, holder in (("claim", "second"), ("claim", None), ("release", "second")):
        with pytest.raises(AlreadyClaimedError, match="claimed by first"):
            vault.ask(method, id="A", holder=holder)
    assert vault.ask("claim", id="A", holder="first", minutes=120)["lease"]["expires"] > reply["lease"]["expires"]
    assert [vault.ask("release", id="A")["released"] for _ in range(2)] == [True, False]
    assert vault.findings()[0]["severity"] == "warning"
    assert (vault.root / "a.md").read_text() == task("A", files=["x.py"])


def test_finished_work_cannot_be_claimed(vault):
    with pytest.raises(InvalidRequestError, match="is done"):
        vault.write({"a.md": task("A", "done")}).ask("claim", id="A")


@pytest.mark.parametrize("with_sidecar", [False, True])
def test_ten_agents_asking_at_once_get_ten_different_tasks(vault, with_sidecar):
    vault.write({f"{n}.md": task(f"T-{n}", files=["shared.py"]) for n in range(10)})
    if with_sidecar:
        vault.serve()
    with ThreadPoolExecutor(10) as pool:
        outputs = list(pool.map(lambda _: vault.run("next", "--claim", "--json").stdout, range(10)))
    assert {json.loads(each)["tasks"][0]["lease"]["task"] for each in outputs} == {f"task:T-{n}" for n in range(10)}
    assert upcoming(vault, claim=True) == []


LOOSE = {
    "plans/0041-shop/0041-shop-plan.md": "---\nstatus: draft\n---\n# Shop front\n",
    "plans/0041-shop/agents/001_cart.agent.md": task(None, "GAP", files=["src/cart.ts"]),
    "backlog/tasks/back-12 - Pay.md": task("BACK-12", "To Do"),
    "backlog/tasks/back-41 - Ship.md": task("BACK-41", "To Do"),
    "Ideas.md": "#someday\n",
}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0041", "plan:0041"),
        ("plan 41", "plan:0041"),
        ("plans/0041-shop/", "plan:0041"),
        ("shop FRONT", "plan:0041"),
        ("agent:0041#001", "task:0041#001"),
        ("plans/0041-shop/agents/001_cart.agent.md", "task:0041#001"),
        ("back-012", "task:BACK-12"),
        ("Task 41", "task:BACK-41"),
        ("[[ideas]]", "note:Ideas.md"),
        ("#Someday", "tag:someday"),
        ("cart.ts", "file:src/cart.ts"),
    ],
)
def test_an_id_may_be_typed_loosely(vault, typed, meant):
    assert vault.write(LOOSE).ask("entity", id=typed)["entity"]["id"] == meant


def test_an_ambiguous_or_unknown_id_lists_the_candidates(vault):
    vault.write(LOOSE)
    with pytest.raises(UnknownEntityError, match=r"(?s)could mean.*plan:0041.*task:BACK-41"):
        vault.ask("entity", id="41")
    with pytest.raises(UnknownEntityError, match=r"The nearest:\n  task:BACK-12"):
        vault.ask("entity", id="BAKC-12")


@pytest.mark.parametrize(("status", "ready"), [("todo", []), ("approved", ["A"]), ("done", ["A"])])
def test_a_note_that_is_no_task_holds_work_back_while_it_is_unsettled(vault, status, ready):
    vault.write({"a.md": task("A", depends_on=["B"]), "b.md": f"---\nid: B\nstatus: {status}\n---\n"})
    assert upcoming(vault) == ready


def test_an_override_may_give_its_reason_beside_the_value(vault):
    vault.write({"project.md": "---\ndefaults: {db: sqlite}\n---\n"})
    vault.write({"a.md": task("A", files=[], defaults={"db": "postgres"}, overrides={"db": "many writers"})})
    assert [each["value"] for each in vault.ask("context", id="A")["values"]] == ["postgres"]


@pytest.mark.parametrize("typed", ["plan 41 agent 1", "Plan 0041, task 001", "Totals"])
def test_an_agent_by_its_plan_or_its_alias(vault, typed):
    vault.write({"plans/0041-cart/agents/001-sum.md": task(aliases=["totals"])})
    assert vault.ask("context", id=typed)["chain"][-1]["id"] == "task:0041#001"


def test_a_claim_goes_to_a_task_that_collides_only_when_no_other_is_ready(vault):
    vault.write({"w.md": task("W", "doing", files=["x.py"]), "a.md": task("A", files=["x.py"], priority="P0")})
    vault.write({"b.md": task("B", files=["y.py"], priority="low")})
    assert [upcoming(vault, claim=True) for _ in range(2)] == [["B"], ["A"]]


def test_a_claim_names_what_the_task_still_waits_for(vault):
    vault.write({"a.md": task("A", depends_on=["B", "C"]), "b.md": task("B"), "c.md": task("C", "done")})
    assert [node["id"] for node in vault.ask("claim", id="A")["waits_for"]] == ["task:B"]


def test_a_path_of_endless_folders_is_refused(vault):
    with pytest.raises(InvalidRequestError, match="50 folders"):
        vault.ask("claims", paths=["a/" * 51])


def test_a_diagram_has_work_and_its_files_only(vault):
    vault.write({"a.md": task("A", body="#shop [[Plain]]", files=["x.py"]), "Plain.md": "Words"})
    assert vault.ask("export", format="mermaid")["text"].count('["') == 2


def test_a_bare_number_means_the_one_task_that_has_it(vault):
    vault.write({"a.md": task("T-007"), "b.md": task("T-1.7")})
    assert vault.ask("claim", id="7")["lease"]["task"] == "task:T-007"
