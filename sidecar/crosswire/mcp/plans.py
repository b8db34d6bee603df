"""Tools for choosing work and staying out of other people's way."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from crosswire.mcp.tool import Arguments, Ask, Id, PageSize, PageStart, Tool, page
from crosswire.protocol import work
from crosswire.protocol.base import Kind, Severity, Text
from crosswire.protocol.findings import HEALTH, Finding, HealthParams, Incomplete

Holder = Annotated[
    str,
    Meta(min_length=1, max_length=200, description="A name for yourself that no other agent uses. Needed to renew."),
]


class ContentionArguments(Arguments, frozen=True):
    plan: Id | None = None
    severity: Annotated[Severity, Meta(description="The mildest severity to include.")] = "info"
    kind: Kind | None = None
    limit: PageSize = 20
    offset: PageStart = 0


class Contention(Struct):
    """Rules under `incomplete` have not run to the end, so their silence means nothing."""

    findings: list[Finding]
    total: int
    next_offset: int | None
    incomplete: list[Incomplete]
    warnings: list[str]


def find_contention(ask: Ask, arguments: ContentionArguments) -> Contention:
    """List conflicts between plans, worst first: tasks or branches on one file, cycles, missing dependencies, stale or
    duplicate work. Use it before starting work and after editing a plan. Each finding cites its lines and a fix."""
    health = ask(HEALTH, HealthParams(plan=arguments.plan, severity=arguments.severity))
    found = [finding for finding in health.findings if arguments.kind in (None, finding.kind)]
    shown, next_offset = page(found, arguments.offset, arguments.limit)
    return Contention(shown, len(found), next_offset, health.incomplete, health.warnings)


class ClaimsArguments(Arguments, frozen=True):
    paths: Annotated[
        list[Text],
        Meta(max_length=1000, description="Files, folders or globs; absolute, or from the repository's root."),
    ] = []
    task: (
        Annotated[Text, Meta(description="Your own task. It is left out; without `paths`, its files are checked.")]
        | None
    ) = None
    limit: PageSize = 50
    offset: PageStart = 0


class Claims(Struct):
    claims: list[work.FileClaim]
    next_offset: int | None


def check_claims(ask: Ask, arguments: ClaimsArguments) -> Claims:
    """Before editing files, find out which other unfinished tasks claim them. Tasks in progress come first: agree with
    their owner, or pick other work. An empty list means that no plan claims them."""
    reply = ask(work.CLAIMS, work.ClaimsParams(paths=arguments.paths, task=arguments.task))
    return Claims(*page(reply.claims, arguments.offset, arguments.limit))


class NextArguments(Arguments, frozen=True):
    plan: Id | None = None
    limit: PageSize = 5
    parallel: Annotated[int, Meta(ge=1, le=100, description="Give this many tasks that share no file.")] | None = None
    claim: Annotated[bool, Meta(description="Also lease the best task (or all of `parallel`), in one atomic step.")] = (
        False
    )
    holder: Holder | None = None
    minutes: work.Minutes = work.DEFAULT_LEASE_MINUTES


def next_task(ask: Ask, arguments: NextArguments) -> work.NextReply:
    """Choose what to work on: tasks whose dependencies are finished, best first, with reasons. When other agents are at
    work too, set `claim`, so that no two of you get the same task."""
    return ask(work.NEXT, work.NextParams(**asdict(arguments)))


class ClaimArguments(Arguments, frozen=True):
    id: Id
    holder: Holder | None = None
    minutes: work.Minutes = work.DEFAULT_LEASE_MINUTES


def claim_task(ask: Ask, arguments: ClaimArguments) -> work.ClaimReply:
    """Take an expiring lease on a task before working on it, so that others see it as in progress. No note is changed.
    Fails if somebody else holds it. Call it again with the same `holder` to renew."""
    return ask(work.CLAIM, work.ClaimParams(**asdict(arguments)))


class ReleaseArguments(Arguments, frozen=True):
    id: Id
    holder: Holder | None = None


def release_task(ask: Ask, arguments: ReleaseArguments) -> work.ReleaseReply:
    """Give up your lease on a task when you stop working on it. If it is finished, first set its status in its note."""
    return ask(work.RELEASE, work.ReleaseParams(**asdict(arguments)))


class ContextArguments(Arguments, frozen=True):
    id: Id


def get_context(ask: Ask, arguments: ContextArguments) -> work.ContextReply:
    """Before starting a task, get the defaults that it inherits from its plan, project and workspace, each with its
    source, and the memory notes kept for it."""
    return ask(work.CONTEXT, work.ContextParams(id=arguments.id))


TOOLS = (
    Tool(find_contention),
    Tool(check_claims),
    Tool(next_task, writes=True),
    Tool(claim_task, writes=True),
    Tool(release_task, writes=True),
    Tool(get_context),
)
