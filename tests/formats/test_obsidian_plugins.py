"""Obsidian Tasks and TaskNotes."""

import json

import pytest

from tests.formats.reading import entities, note, one, refs, targets

TASKS = "plugins/obsidian-tasks-plugin/data.json"


@pytest.mark.parametrize(
    "fields",
    [
        "🆔 pack ⛔\ufe0f pay, a01 ⏫ 🔁 every day 📅 2026-03-04 #shop ^abc123",
        "[id:: pack]  (dependsOn:: pay,a01) [priority:: high]",
    ],
)
def test_a_task_line(fields):
    pack, *others = entities("a.md", f"- [/] Pack it {fields}\n- [-] Pay 🆔 pay\n- [ ] Pick 🆔 a1\n")
    assert (pack.id, pack.title, pack.state.status, pack.priority) == ("task:pack", "Pack it", "in_progress", 1)
    assert targets(pack, *others) == ["task:pay", None]
    assert (others[0].state.status, others[0].line) == ("dropped", 2)


@pytest.mark.parametrize(
    "text",
    ["- [ ] Buy milk 📅 2026-03-04", "- [ ] ⛔ blocked until May", "- no box 🆔 a", "```tasks\n- [ ] A 🆔 a\n```"],
)
def test_what_is_no_planned_work(text):
    assert not entities("a.md", text)


def test_holders_of_one_id_have_different_homes():
    assert [task.home for task in entities("a.md", "- [ ] A 🆔 x\n- [ ] B 🆔 x\n")] == ["a.md#1", "a.md#2"]


def test_an_id_does_not_depend_on_the_line():
    assert one("a.md", "- [ ] Ship it ⛔ x").id == one("a.md", "Intro\n\n- [ ] Ship it ⛔ x").id == "task:a#ship-it"


def test_the_tasks_plugins_settings():
    settings = {"globalFilter": "#task", "statusSettings": {"customStatuses": [{"symbol": "d", "type": "DONE"}]}}
    found = entities("a.md", "- [d] #task A 🆔 a\n- [ ] B 🆔 b\n", markers={TASKS: json.dumps(settings)})
    assert [(task.title, task.state.status) for task in found] == [("A", "done")]


@pytest.mark.parametrize("text", ["{", "[]", '{"statusSettings": 3, "globalFilter": {}}'])
def test_broken_settings_mean_the_defaults(text):
    assert one("a.md", "- [ ] A 🆔 a", markers={TASKS: text}).id == "task:a"


def test_a_task_note():
    task = one(
        "Tasks/Pack.md", note("tags: [task/home, archived]\nstatus: open\nblockedBy:\n  - uid: '[[Order boxes]]'")
    )
    assert (task.id, task.format, task.archived) == ("task:Tasks/Pack", "tasknotes", True)
    assert [(ref.link, ref.names) for ref in refs(task)] == [("Order boxes", ())]
    assert not entities("a.md", note("tags: [tasking]\nstatus: open"))


def test_the_tasknotes_plugins_settings():
    settings = {
        "taskIdentificationMethod": "property",
        "taskPropertyName": "type",
        "taskPropertyValue": "Todo",
        "fieldMapping": {"status": "stage"},
        "customStatuses": [{"value": "served", "isCompleted": True}],
    }
    task = one("a.md", note("type: todo\nstage: served"), markers={"plugins/tasknotes/data.json": json.dumps(settings)})
    assert task.state.status == "done"


def test_tasknotes_excluded_folders_and_archive_tag():
    settings = {"excludedFolders": "Old, Trash/,", "fieldMapping": {"archiveTag": "shelved"}}
    markers = {"plugins/tasknotes/data.json": json.dumps(settings)}
    text = note("tags: [task, shelved]\nstatus: open")
    assert not entities("Trash/a.md", text, markers=markers)
    assert one("Older/a.md", text, markers=markers).archived


def test_a_core_status_of_obsidian_tasks():
    markers = {TASKS: json.dumps({"statusSettings": {"coreStatuses": [{"symbol": ">", "type": "IN_PROGRESS"}]}})}
    assert one("a.md", "- [>] Pack 🆔 pack", markers=markers).state.status == "in_progress"


def test_an_id_before_other_text_counts_and_a_stop_sign_with_a_status_does_not():
    assert [task.id for task in entities("a.md", "- [ ] Pack 🆔 pack [[Boxes]]\n- [ ] Ship ⛔ Blocked")] == [
        "task:pack"
    ]


def test_a_dependency_before_other_text_counts_only_if_it_exists():
    task = one("a.md", "- [ ] Pack 🆔 pack ⛔ pay ⏰ 10:00")
    assert [(ref.text, ref.optional) for ref in task.refs] == [("pay", True)]


def test_an_emoji_as_a_picture_or_in_code_makes_no_task():
    assert not entities("a.md", "- [ ] ⛔ Stop\n- [ ] Explain `🆔 a1` to Kim")
