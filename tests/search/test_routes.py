import pytest

from tests.search.notes import paths
from tests.support import task

FILES = {
    "plans/0041-auth/0041-auth-plan.md": "---\nstatus: draft\n---\n# Sign-in\n",
    "plans/0041-auth/agents/000_agent_a.agent.md": task(None, "WIP", files=["src/auth.ts"], depends_on=["[[One]]"]),
    "One.md": task("T-1", "todo", "See [[Guide]]. #infra", files=["src/db.ts"], depends_on=["T-2", "T-3"]),
    "Two.md": task("T-2", "blocked", files=["src/"]),
    "Three.md": task("T-3", "done", "Unlike T-1, this is over."),
    "Guide.md": "What blocks drains is mostly hair.",
}


@pytest.mark.parametrize(
    ("query", "route", "expected"),
    [
        ("T-1", "exact", ["task:T-1", "task:T-3"]),
        ("what blocks T-1?", "relational", ["task:T-2"]),
        ("What blocks 0041", "relational", ["task:T-1"]),
        ("what does t-1 depend on", "relational", ["task:T-2", "task:T-3"]),
        ("what is blocked by T-2", "relational", ["task:T-1"]),
        ("what is T-1 blocked by", "relational", ["task:T-2"]),
        ("what depends on T-3", "relational", ["task:T-1"]),
        ("what blocks T-2", "relational", []),
        ("who modifies auth.ts", "relational", ["task:0041#000", "task:T-2"]),
        ("which tasks touch src/new.ts", "relational", ["task:T-2"]),
        ("what links to Guide", "relational", ["note:One.md"]),
        ("notes tagged infra", "relational", ["note:One.md"]),
        ("blocked tasks", "status", ["task:T-2"]),
        ("what's in progress", "status", ["task:0041#000"]),
        ("show unfinished tasks in plan 41", "status", ["task:0041#000"]),
        ("unfinished tasks -path:plans", "status", ["task:T-2", "task:T-1"]),
        ("status of T-3", "status", ["task:T-3"]),
        ("what blocks drains", "conceptual", ["note:Guide.md"]),
        ("hair", "default", ["note:Guide.md"]),
    ],
)
def test_routes(vault, query, route, expected):
    reply = vault.write(FILES).ask("search", query=query)
    ids = [hit["id"] for hit in reply["hits"]]
    assert (reply["route"], ids if route in ("relational", "status") else ids[: len(expected)]) == (route, expected)


def test_the_lexical_strategy_asks_nothing_of_the_graph(vault):
    assert vault.write(FILES).ask("search", query="blocked tasks", strategy="lexical")["route"] == "default"


def test_the_graph_strategy_gives_an_entity_with_its_neighbours(vault):
    assert paths(vault.write(FILES).ask("search", query="T-2", strategy="graph")) == ["Two.md", "src", "One.md"]


@pytest.mark.parametrize("pointer", ["Marta Kowal", "[[Marta Kowal|a newcomer]]"])
def test_a_note_that_the_best_hit_points_to_is_found_too(vault, pointer):
    vault.write({"Blue Harbour.md": f"A film directed by {pointer}.", "Marta Kowal.md": "Grew up in Gdynia."})
    vault.write({f"{n}.md": "Another film." for n in range(4)})
    hits = vault.ask("search", query="where was the director of the film Blue Harbour born")["hits"]
    assert [(hit["path"], hit["reason"]) for hit in hits[:2]] == [
        ("Blue Harbour.md", ""),
        ("Marta Kowal.md", "mentioned in Blue Harbour.md"),
    ]


def test_a_note_that_is_called_like_a_question_comes_before_its_answer(vault):
    vault.write({**FILES, "Blocked tasks.md": "My own list."})
    assert paths(vault.ask("search", query="blocked tasks")) == ["Blocked tasks.md", "Two.md"]


def test_a_question_about_an_unknown_id_says_so_and_corrects_nothing(vault):
    reply = vault.write({**FILES, "Plan.md": task("SHOW-2", body="Show it.")}).ask("search", query="what blocks SHOP-2")
    [warning] = reply["warnings"]
    assert "Nothing is called “SHOP-2”" in warning
    assert "task:SHOW-2" in warning
    assert reply["corrections"] == {}
