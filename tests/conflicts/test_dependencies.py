import pytest

from tests.support import task


def summary(vault, kind):
    return [(f["severity"], sorted(s["path"] for s in f["subjects"])) for f in vault.findings(kind)]


def test_a_cycle_is_one_finding_that_shows_the_loop(vault):
    needs = {"A": ["B"], "B": ["C"], "C": ["A", "B"], "D": ["A"]}
    [cycle] = vault.write({f"{id}.md": task(id, depends_on=each) for id, each in needs.items()}).findings()
    assert cycle["message"] == "3 items depend on each other: A → B → C → A."
    assert [(each["path"], each["line"]) for each in cycle["subjects"]] == [("A.md", 4), ("B.md", 4), ("C.md", 4)]


def test_a_cycle_is_critical_until_all_of_it_is_finished(vault):
    vault.write({"a.md": task("A", "done", depends_on=["B"]), "b.md": task("B", depends_on=["A"])})
    assert summary(vault, "cycle") == [("critical", ["a.md", "b.md"])]
    vault.write({"b.md": task("B", "cancelled", depends_on=["A"])})
    assert summary(vault, "cycle") == [("info", ["a.md", "b.md"])]


def test_a_task_can_depend_on_itself(vault):
    assert [each["message"] for each in vault.write({"a.md": task("A", depends_on=["A"])}).findings()] == [
        "A depends on itself."
    ]


def test_a_larger_cycle_replaces_one_that_it_swallows(vault):
    vault.write({"a.md": task("A", depends_on=["B"]), "b.md": task("B", depends_on=["A", "C"]), "c.md": task("C")})
    assert summary(vault, "cycle") == [("critical", ["a.md", "b.md"])]
    vault.write({"c.md": task("C", depends_on=["A"])})
    assert summary(vault, "cycle") == [("critical", ["a.md", "b.md", "c.md"])]


def test_a_long_chain_closes_into_one_cycle(vault):
    vault.write({f"{n}.md": task(f"T-{n}", depends_on=[f"T-{(n + 1) % 1200}"], files=["x.py"]) for n in range(1200)})
    assert [(each["kind"], len(each["subjects"])) for each in vault.findings()] == [("cycle", 1200)]


def test_an_orphan_offers_the_nearest_id_and_follows_new_ones(vault):
    vault.write({"a.md": task("SHOP-1", depends_on=["SHOP-27", "unheard-of"]), "b.md": task("SHOP-2")})
    suggestions = sorted(each["suggestion"] for each in vault.findings("orphan_dependency"))
    assert [each.partition("?")[0] for each in suggestions] == [
        "Correct or remove the dependency, or create what it names.",
        "Did you mean SHOP-2",
    ]
    vault.write({"c.md": task("SHOP-27"), "d.md": task("unheard-off")})
    [orphan] = vault.findings("orphan_dependency")
    assert orphan["suggestion"].startswith("Did you mean unheard-off?")


def test_a_broken_link_offers_the_nearest_note(vault):
    vault.write({"a.md": task("A", "done", depends_on=["[[Oder shelves]]"]), "work/Order shelves.md": task()})
    [orphan] = vault.findings()
    assert (orphan["severity"], orphan["suggestion"][:30]) == ("info", "Did you mean [[Order shelves]]")


def test_a_duplicate_id_is_critical_only_while_it_misleads_live_work(vault):
    vault.write({"a.md": task("T-1"), "b.md": task("t-01")})
    assert summary(vault, "duplicate_id") == [("warning", ["a.md", "b.md"])]
    vault.write({"c.md": task("T-2", depends_on=["T-1"])})
    assert summary(vault, "duplicate_id") == [("critical", ["a.md", "b.md"])]
    vault.write({"a.md": task("T-1", "done"), "b.md": task("T-1", "done"), "c.md": task("T-2", depends_on=["T-1"])})
    assert summary(vault, "duplicate_id") == [("info", ["a.md", "b.md"])]
    (vault.root / "b.md").unlink()
    assert vault.findings() == []
    assert vault.ask("entity", id="T-1")["entity"]["id"] == "task:T-1"


def test_a_dependency_may_name_an_alias_or_a_title(vault):
    vault.write({"a.md": task("A", depends_on=["[[Boxes]]", "Pay the printer"]), "b.md": task("B", depends_on=["A"])})
    assert len(vault.findings("orphan_dependency")) == 2
    vault.write({"b.md": task("B", depends_on=["A"], aliases=["boxes"])})
    vault.write({"c.md": task("C", files=[], title="Pay the printer")})
    assert [each["kind"] for each in vault.findings()] == ["cycle"]
    assert vault.write({"Boxes.md": "A note of that very name comes first."}).findings() == []


def test_folders_that_each_count_from_one_share_a_number_until_live_work_could_mean_either(vault):
    vault.write({"web/a.md": task("7"), "app/a.md": task("7"), "web/b.md": task("1", depends_on=["7"])})
    assert summary(vault, "duplicate_id") == [("warning", ["app/a.md", "web/a.md"])]
    vault.write({"app/b.md": task("1")})
    assert vault.findings() == []
    vault.write({"ops/c.md": task("OPS-1", depends_on=["7"])})
    assert summary(vault, "duplicate_id") == [("critical", ["app/a.md", "web/a.md"])]
    assert vault.write({"ops/c.md": task("OPS-1", "done", depends_on=["7"])}).findings() == []


@pytest.mark.parametrize(
    ("written", "path", "its_id"),
    [
        ("2", "work/b.md", "W-2"),
        ("task:W-2", "work/b.md", "W-2"),
        ("W-2 Order them", "work/b.md", "W-2"),
        ("Task 2", "work/b.md", "002"),
        ("Order the boxes", "work/b.md", None),
        ("work\\b.md", "work/b.md", None),
        ("002", "work/002-boxes/task.md", None),
        ("002-boxes", "work/002-boxes/README.md", "B-7"),
    ],
)
def test_a_dependency_as_people_type_it(vault, written, path, its_id):
    vault.write({"work/a.md": task("W-1", depends_on=[written])})
    assert [each["kind"] for each in vault.findings()] == ["orphan_dependency"]
    vault.write({path: task(its_id, body="# Order the boxes", depends_on=["W-1"])})
    assert [each["kind"] for each in vault.findings()] == ["cycle"]


@pytest.mark.parametrize("ids", [("TBD", "TBD"), ("lang-c", "lang-c#")])
def test_what_is_not_one_id(vault, ids):
    assert vault.write({"a.md": task(ids[0]), "b.md": task(ids[1])}).findings() == []


@pytest.mark.parametrize("path", ["specs/cart/plan.md", "architecture/001-cart.md", "backlog/tasks/W-2 - Cart.md"])
def test_a_plain_task_counts_wherever_it_lies(vault, path):
    vault.write({path: task("W-2", depends_on=["W-1"]), "a.md": task("W-1", depends_on=["W-2"])})
    assert [each["kind"] for each in vault.findings()] == ["cycle"]


def agent(plan, status="GAP", needs=(), number=0):
    return {f"plans/{plan}-x/agents/00{number}_agent_x.agent.md": task(None, status, depends_on=list(needs))}


def plan(number, needs=()):
    return {f"plans/{number}-x/{number}-x-plan.md": task(None, "draft", depends_on=list(needs))}


def test_waiting_for_a_plan_whose_task_waits_for_you_is_a_cycle(vault):
    vault.write(plan("0001") | plan("0002") | agent("0001", needs=["0002-x"]))
    assert vault.findings() == []
    [cycle] = vault.write(agent("0002", needs=["0001#000"])).findings()
    assert (cycle["message"], cycle["severity"]) == ("0001#000 and 0002#000 depend on each other.", "critical")
    assert vault.write(agent("0002", "PASS", needs=["0001#000"])).findings() == []


@pytest.mark.parametrize(
    "files", [plan("0001", ["0001#000"]) | agent("0001"), plan("0001") | agent("0001", needs=["0001-x"])]
)
def test_a_dependency_between_a_plan_and_its_own_task_holds_nothing_up(vault, files):
    assert vault.write(files).findings() == []
    assert [each["task"]["id"] for each in vault.ask("next")["tasks"]] == ["task:0001#000"]
