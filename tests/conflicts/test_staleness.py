import asyncio
import time
from datetime import date, timedelta

from crosswire.engine.engine import Engine
from crosswire.protocol.findings import FINDINGS_CHANGED
from tests.support import DAY, task


def day(offset):
    return (date.today() + timedelta(offset)).isoformat()


def stale_ids(vault, **params):
    return sorted(each["subjects"][0]["id"] for each in vault.findings("stale_wip", **params))


def test_the_later_of_the_written_date_and_the_file_time_counts(vault):
    vault.write({"old.md": task("OLD", "doing", files=[], updated=day(-7)), "open.md": task("OPEN")}, days_ago=30)
    vault.write({"written.md": task("WRITTEN", "doing", files=[], updated=day(-6))}, days_ago=30)
    vault.write({"saved.md": task("SAVED", "doing", files=[], updated=day(-30))})
    assert stale_ids(vault) == ["task:OLD"]
    assert [each["subjects"][0]["id"] for each in vault.ask("stale", days=6)["findings"]] == [
        "task:OLD",
        "task:WRITTEN",
    ]


def test_as_of_looks_forwards_and_backwards_and_leaves_no_trace(vault):
    vault.write({"old.md": task("OLD", "doing")}, days_ago=10).write({"new.md": task("NEW", "doing")})
    assert stale_ids(vault, as_of=day(7)) == ["task:NEW", "task:OLD"]
    assert stale_ids(vault, as_of=day(6)) == ["task:OLD"]
    assert stale_ids(vault, as_of=day(-5)) == []
    assert stale_ids(vault, as_of="0001-01-01") == []
    assert stale_ids(vault) == ["task:OLD"]


def test_the_period_can_be_set(vault):
    vault.write({"a.md": task("A", "doing")}, days_ago=10)
    assert stale_ids(vault) == ["task:A"]
    assert stale_ids(vault.write({".crosswire/config.toml": "stale_days = 14"})) == []


def test_work_goes_stale_as_time_passes_with_no_edit(vault, monkeypatch):
    vault.write({"a.md": task("A", "doing")})
    pushed = []

    async def wait_a_week():
        engine = Engine(vault.place, lambda push, payload: push is FINDINGS_CHANGED and pushed.extend(payload.added))
        engine.board.start_telling()
        await engine.take_in()
        assert pushed == []
        monkeypatch.setattr(time, "time", lambda now=time.time(): now + 8 * DAY)  # noqa: B008
        assert await engine.take_in() == 0
        await engine.close()

    asyncio.run(wait_a_week())
    assert [each.kind for each in pushed] == ["stale_wip"]


def test_progress_read_from_ticked_boxes_lapses_instead_of_going_stale(vault):
    steps = "- [x] T001 Plan\n- [ ] T002 Add rounding in `src/cart.go`\n"
    vault.write({f"specs/00{n}-cart/tasks.md": steps for n in (1, 2)})
    assert [each["severity"] for each in vault.findings()] == ["critical"]
    assert [each["severity"] for each in vault.findings(as_of=day(8))] == ["info"]


def test_a_plan_that_holds_tasks_does_not_go_stale(vault):
    vault.write(
        {"plans/0001-p/0001-p-plan.md": task(None, "WIP"), "plans/0001-p/agents/000_a.agent.md": task(None, "GAP")},
        days_ago=30,
    )
    assert stale_ids(vault) == []
