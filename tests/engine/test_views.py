import networkx

from tests.support import task

PLANS = {
    "a.md": task("A", "done"),
    "b.md": task("B", depends_on=["A"], files=["x.py", "own.py"]),
    "c.md": task("C", depends_on=["B"]),
    "d.md": task("D", depends_on=["C"]),
    "e.md": task("E", "doing", files=["x.py"]),
    "far.md": task("FAR"),
}
HOSTILE = '"]; click n0 "javascript:x" <img src=x> `tick` %%{init}%% & \x01'


def test_the_plan_map_has_the_work_around_a_note(vault):
    drawn = vault.write(PLANS).ask("plan_map", around="c.md")
    assert {each["id"] for each in drawn["nodes"]} == {"task:B", "task:C", "task:D", "task:E", "file:x.py"}
    assert drawn["critical_path"] == ["task:B", "task:C", "task:D"]
    assert vault.ask("plan_map", around="c.md", finished=True, limit=3)["omitted"] == 2


def test_the_overlay_pairs_notes(vault):
    assert vault.write(PLANS).ask("overlay")["dependencies"] == [["b.md", "a.md"], ["c.md", "b.md"], ["d.md", "c.md"]]


def test_every_edge_of_an_export_has_both_of_its_nodes(vault):
    graph = vault.write(PLANS | {"note.md": "[[a]] [[missing]] #idea"}).ask("export")
    ids = {each["id"] for each in graph["nodes"]}
    assert {"file:x.py", "tag:idea"} < ids
    assert {end for each in graph["edges"] for end in (each["source"], each["target"])} <= ids
    assert [each["target"] for each in graph["edges"] if each["type"] == "LINKS_TO"] == ["note:a.md"]


def test_titles_stay_text_in_graphml_and_mermaid(vault):
    vault.write({"a.md": task("A", files=["x.py"], title=HOSTILE)})
    parsed = networkx.parse_graphml(vault.ask("export", format="graphml")["text"])
    assert parsed.nodes["task:A"]["title"] == HOSTILE.replace("\x01", "\ufffd")
    assert list(parsed.successors("task:A")) == ["file:x.py"]

    [line] = [each for each in vault.ask("export", format="mermaid", plan="A")["text"].splitlines() if "click" in each]
    assert not set(line.partition('["')[2].removesuffix('"]')) & set('"[]<>`%{}&\x01')
