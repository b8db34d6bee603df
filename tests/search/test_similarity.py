import json

import pytest

from crosswire.errors import InvalidRequestError, UnknownEntityError
from tests.search.notes import TOPICS, WORK, all_work, marked, paths, work
from tests.terminal import converse, needs_terminal


def duplicates(vault):
    vault.ask("reindex")
    return [sorted(subject["id"] for subject in each["subjects"]) for each in vault.findings("duplicate_work")]


def similar_edges(vault):
    return [(e["source"], e["target"]) for e in vault.ask("export")["edges"] if e["type"] == "SIMILAR_TO"]


PAIR = ["task:T-1", "task:T-2"]


def test_similar_works_by_words_alone_and_explains_itself(vault):
    vault.write(TOPICS | {"Stew.md": "# Notes\nBuy milk.\n# Stew\nSimmer carrots and onions slowly."})
    hit, *_ = vault.ask("similar", path="Kitchen.md")["hits"]
    assert (hit["path"], hit["line"], marked(hit)) == ("Stew.md", 4, ["Simmer", "carrots", "onions"])
    assert hit["parts"]["lexical"] > 0
    assert hit["parts"]["semantic"] is None
    assert vault.ask("similar", path="Kitchen.md", threshold=0.9)["hits"] == []


def test_similar_takes_a_path_an_id_or_text(vault, contextual):
    vault.write(TOPICS | all_work())
    for argument, first in (("T-1.md", "T-2.md"), ("T-1", "T-2.md"), ("a puppy that growls", "Kennel.md")):
        found = paths(json.loads(vault.run("similar", argument, "--json").stdout))
        assert found[0] == first
        assert argument == "a puppy that growls" or "T-1.md" not in found
    with pytest.raises(UnknownEntityError):
        vault.ask("similar", path="Missing.md")
    with pytest.raises(InvalidRequestError):
        vault.ask("similar")


def test_a_rewording_gets_a_warning_an_edge_and_the_same_score_everywhere(vault, contextual):
    vault.write(all_work())
    assert [each["kind"] for each in vault.ask("health")["incomplete"]] == ["duplicate_work"]
    assert duplicates(vault) == [PAIR]
    assert vault.ask("health")["incomplete"] == []
    assert similar_edges(vault) == [tuple(PAIR)]
    [pair] = vault.ask("duplicates")["pairs"]
    assert vault.ask("resolve")["pairs"] == [pair]
    first, *others = vault.ask("similar", path="T-1.md")["hits"]
    assert first["score"] == pair["score"] > 0.85
    assert all(hit["score"] < 0.7 for hit in others)


def test_with_nothing_to_compare_health_is_complete(vault, contextual):
    assert vault.write(TOPICS | work("T-1")).ask("health")["incomplete"] == []


def test_health_never_shows_a_pair_that_an_edit_has_outdated(vault, contextual):
    assert duplicates(vault.write(all_work())) == [PAIR]
    vault.write(work("T-1", status="done") | TOPICS)
    health = vault.ask("health")
    assert "which is done" in health["findings"][0]["message"]
    assert health["incomplete"] == []
    vault.write(work("T-2", "Paint the fence", "Two coats of green."))
    health = vault.ask("health")
    assert (health["findings"], len(health["incomplete"])) == ([], 1)


@pytest.mark.parametrize(
    "change",
    [
        work("T-1", status="done") | work("T-2", status="done"),
        work("T-2", depends_on=["T-1"]),
        work("T-2", text=f"{WORK['T-2'][1]}\n\nReplaces T-1."),
    ],
    ids=["both finished", "ordered", "known"],
)
def test_a_settled_pair_is_no_warning(vault, contextual, change):
    assert duplicates(vault.write(all_work() | change)) == []
    assert vault.ask("resolve")["pairs"] == []


@pytest.mark.parametrize("slots", [("C", "C#"), ("French", "German"), ("Ruby", "Go", "Java", "Swift", "Kotlin")])
def test_siblings_from_one_template_are_no_duplicates(vault, contextual, slots):
    text = "Add the grammar for {0}, write its queries and fixtures, and list {0} in the table of languages."
    for number, slot in enumerate(slots):
        vault.write(work(f"L-{number}", f"Add {slot} language support", text.format(slot)))
    assert duplicates(vault) == []
    assert similar_edges(vault) == []


def test_a_task_that_every_plan_has_is_no_duplicate_nor_is_a_recurring_chore(vault, contextual):
    for number in range(6):
        vault.write(work(f"R-{number}", "Update the changelog", "Describe the change for users, and bump the version."))
    vault.write(
        {
            "a.md": "- [ ] Water all the plants on the balcony 🆔 abc123",
            "b.md": "- [x] Water all the plants on the balcony 🆔 def456",
        }
    )
    assert duplicates(vault) == []


def test_a_verdict_is_remembered_and_can_be_undone(vault, contextual):
    vault.write(all_work()).ask("reindex")
    assert vault.run("resolve", "--reject", "T-2", "T-1.md").returncode == 0
    vault.ask("reindex", force=True)
    assert (duplicates(vault), similar_edges(vault), vault.ask("resolve")["pairs"]) == ([], [], [])
    assert [each["verdict"] for each in vault.ask("duplicates", rejected=True)["pairs"]] == ["rejected"]
    assert vault.ask("similar", path="T-1")["hits"][0]["verdict"] == "rejected"
    vault.ask("verdict", first="T-1", second="T-2", undo=True)
    assert duplicates(vault) == [PAIR]


def test_a_confirmed_pair_needs_no_model(vault):
    vault.write(all_work()).ask("verdict", first="T-3", second="T-4")
    assert duplicates(vault) == [["task:T-3", "task:T-4"]]
    assert "confirmed" in vault.run("duplicates").stdout
    assert "is confirmed as the same work" in vault.findings("duplicate_work")[0]["message"]
    (vault.root / "T-4.md").unlink()
    assert (duplicates(vault), similar_edges(vault)) == ([], [])
    assert vault.ask("verdict", first="task:T-3", second="task:T-4", undo=True)["verdict"] is None
    with pytest.raises(InvalidRequestError):
        vault.ask("verdict", first="T-3", second="T-3.md")


def test_a_sidecar_pushes_a_duplicate_when_it_is_saved(vault, contextual):
    sidecar = vault.write(work("T-1") | work("T-3")).serve()
    client, listener = sidecar.client(), sidecar.client()
    client.ask("reindex")
    vault.write(work("T-2"))
    [finding] = listener.push("findings.changed", lambda news: news["added"])["added"]
    assert finding["kind"] == "duplicate_work"
    assert [each["evidence"] for each in finding["subjects"]] == [WORK["T-1"][1], WORK["T-2"][1]]
    client.push("similar.changed", lambda news: "T-2.md" in news["paths"])
    assert paths(client.ask("similar", path="T-1.md"))[0] == "T-2.md"


def test_a_close_rewording_is_not_taken_for_a_template(vault, contextual):
    text = "Sign-in is refused for fifteen minutes once five passwords in a row were wrong."
    vault.write(all_work() | work("T-9", "Lock an account after repeated failed sign-ins", text))
    assert ["task:T-3", "task:T-9"] in duplicates(vault)


@needs_terminal
def test_a_person_is_asked_about_each_pair(vault, contextual):
    vault.write(all_work())
    status, shown = converse(vault, ["resolve"], "")
    assert status == 0
    assert "Export reports as CSV" in shown
    converse(vault, ["resolve"], "maybe", "No")
    assert [each["verdict"] for each in vault.ask("duplicates", rejected=True)["pairs"]] == ["rejected"]


def test_a_note_may_be_given_by_its_full_path(vault):
    assert vault.write(all_work()).ask("similar", path=str(vault.root / "T-1.md"))["hits"][0]["path"] == "T-2.md"
