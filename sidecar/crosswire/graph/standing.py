"""Where a piece of work stands: its written status, corrected by its folder, its plan, the clock and activity."""

from datetime import date, datetime, time, timedelta

from crosswire.formats.facts import Entity
from crosswire.formats.statuses import decision_status_of
from crosswire.graph.resolve import parent_among
from crosswire.graph.view import WORK_TYPES, GraphView, type_of
from crosswire.protocol.base import FINISHED, Status
from crosswire.store.work import Standing, Timing

LATEST_TIME = datetime(3000, 1, 1).timestamp()


def has_standing(entity: Entity) -> bool:
    return entity.type in WORK_TYPES or (entity.state is not None and entity.type != "note")


def status_of(graph: GraphView, entity: Entity) -> Status | None:
    return graph.standing(entity.id).status if has_standing(entity) else entity.state.status if entity.state else None


def is_unsettled_note(entity: Entity) -> bool:
    """Whether a note that is no task still says "to do", "draft" or the like, rather than "approved" or "done"."""
    if entity.type != "note" or entity.archived or entity.state is None or entity.state.status in FINISHED:
        return False
    return decision_status_of(entity.state.word, {}) != "done"


def start_of(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def day_of(moment: float) -> date:
    """Times that no platform's calendar functions take, before 1970 or far ahead, are moved into range."""
    return date.fromtimestamp(min(max(moment, 86_400), LATEST_TIME))


def stale_from(updated: float, days: int) -> float:
    return start_of(day_of(updated) + timedelta(days))


def written_status(entity: Entity) -> Status:
    status = entity.state.status if entity.state else "open"
    if entity.archived and status not in FINISHED:
        return "dropped" if entity.retired else "done"
    return status


def assess(graph: GraphView, entity: Entity, activity: str, now: float) -> tuple[Standing, Timing]:
    status = written_status(entity)
    parent = parent_among(entity.id, graph.containers(entity.id))
    plan = entity.id if entity.type == "plan" else parent if parent and type_of(parent) == "plan" else None
    if plan and status in ("open", "blocked") and (of_plan := written_status(graph.entity(plan))) in FINISHED:
        status = of_plan
    holds_tasks = entity.type == "plan" and any(type_of(child) == "task" for child in graph.children(entity.id))
    unit = entity.type in ("task", "plan") and not holds_tasks

    timing, stale_since = Timing(), None
    if unit and entity.state and status == "in_progress":
        updated = max(entity.updated or 0, *map(graph.tables.files.last_change, {entity.path, entity.state.path}))
        due = stale_from(updated, graph.settings.stale_days)
        timing = Timing(updated, due if now < due else None)
        if now >= due and entity.state.inferred:
            status = "open"
        elif now >= due:
            stale_since = start_of(day_of(updated))

    via = activity if unit and status not in FINISHED else ""
    if via:
        status, stale_since = "in_progress", None
    return Standing(status, unit, parent, plan, stale_since, via), timing
