import time
from datetime import date

from crosswire.engine.board import as_dismissal
from crosswire.engine.engine import Engine
from crosswire.engine.scheduler import tier_types
from crosswire.engine.tiers.team import TeamTier
from crosswire.errors import UnknownEntityError
from crosswire.graph.lookup import find_entity
from crosswire.graph.standing import stale_from, start_of
from crosswire.protocol.base import NoParams, rank
from crosswire.protocol.findings import (
    DismissParams,
    DismissReply,
    Finding,
    FindingList,
    HealthParams,
    HealthReply,
    Incomplete,
    StaleParams,
)
from crosswire.vault.records import delete_record, write_record


async def health(engine: Engine, params: HealthParams) -> HealthReply:
    await engine.take_in()
    if params.wait:
        engine.check_settings()
        await _finish_rules(engine)
    unseen = await engine.tiers.get(TeamTier).review(params.team, params.server, params.password)
    findings = _findings_as_of(engine, params.as_of) if params.as_of else engine.tables.findings.all()
    if params.plan:
        graph = engine.graph()
        members = graph.members(find_entity(graph, params.plan, ("plan", "task")))
        members |= {f"note:{graph.entity(each).path}" for each in members}
        findings = [finding for finding in findings if any(subject.id in members for subject in finding.subjects)]
    shown, dismissed = (
        engine.board.present(each for each in group if rank(each.severity) <= rank(params.severity or "info"))
        for group in engine.board.split(findings)
    )
    notes, tasks = engine.tables.files.count_notes(), sum(engine.tables.work.count_units().values())
    return HealthReply(shown, dismissed, _incomplete(engine) + unseen, engine.status.warnings(), notes, tasks)


async def _finish_rules(engine: Engine) -> None:
    for tier in tier_types():
        if tier.holds_health:
            await engine.tiers.attempt(tier)


def _findings_as_of(engine: Engine, day: date) -> list[Finding]:
    """Turn the clock for a moment, and keep nothing of it."""
    work, days = engine.tables.work, engine.settings.stale_days
    then, now = _noon(day), time.time()
    affected = [
        each
        for each, updated in work.last_updates().items()
        if min(then, now) < stale_from(updated, days) <= max(then, now)
    ]
    with engine.store.transaction(keep=False):
        engine.index.review(reassess=affected, now=then)
        return engine.tables.findings.all()


def _noon(day: date) -> float:
    return start_of(min(max(day, date(1971, 1, 1)), date(3000, 1, 1))) + 12 * 3600


def _incomplete(engine: Engine) -> list[Incomplete]:
    reasons = {}
    for tier in tier_types():
        if tier.rules and (status := engine.tiers.status(tier)).state not in ("ready", "off"):
            waiting = "it is still being indexed" if engine.is_sidecar else "run `crosswire reindex`"
            for kind in tier.rules:
                reasons[kind] = (
                    status.detail if status.state == "unavailable" else f"the {tier.name} tier is behind; {waiting}"
                )
    return [Incomplete(kind, reason) for kind, reason in reasons.items() if engine.settings.severity.get(kind) != "off"]


async def stale(engine: Engine, params: StaleParams) -> FindingList:
    from crosswire.conflicts.stale_wip import stale_finding

    await _finish_rules(engine)
    graph = engine.graph()
    now = _noon(params.as_of) if params.as_of else time.time()
    days = engine.settings.stale_days if params.days is None else params.days
    findings = [
        stale_finding(graph, each, updated)
        for each, updated in engine.tables.work.last_updates().items()
        if stale_from(updated, days) <= now
        and not graph.standing(each).via
        and (state := graph.entity(each).state)
        and not state.inferred
    ]
    return FindingList(engine.board.present(findings))


async def orphans(engine: Engine, _: NoParams) -> FindingList:
    return FindingList(engine.board.present(engine.tables.findings.of_kind("orphan_dependency")))


async def dismiss(engine: Engine, params: DismissParams) -> DismissReply:
    board = engine.board
    findings = {finding.id: finding for finding in board.configured(engine.tables.findings.all())}
    past = [each.finding for each in board.dismissals.values()] if params.undo else []
    finding_id = _finding_meant(params.finding, {*findings, *past})
    if params.undo:
        covering = board.dismissed.covering(findings[finding_id]) if finding_id in findings else []
        paths = [path for path, each in board.dismissals.items() if each.finding == finding_id or each in covering]
        for path in paths:
            delete_record(engine.vault, path)
    else:
        record = as_dismissal(findings[finding_id], params.reason)
        write_record(engine.vault, record)
        paths = [record.path]
    await engine.refresh(paths)
    return DismissReply(finding_id, dismissed=not params.undo)


def _finding_meant(text: str, ids: set[str]) -> str:
    """The start of an id will do, with or without its kind."""
    typed = text.strip().lower()
    meant = sorted(each for each in ids if each.startswith(typed) or each.partition("-")[2].startswith(typed))
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise UnknownEntityError(f"“{text}” could mean any of these findings:\n  " + "\n  ".join(meant[:10]))
    raise UnknownEntityError(f"No finding has the id “{text}”. `crosswire health` shows each finding's id.")
