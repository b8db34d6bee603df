import click
from msgspec.structs import replace

from crosswire.cli.code_options import code_or_entity, depth_option, page_options, repository_option, say_if_more
from crosswire.cli.output import bold, described, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.cli.team_options import server_option, team_password
from crosswire.protocol.code import IMPACT, Extent, ImpactParams, ImpactReply, Reach
from crosswire.protocol.team import TeamReach

FILES_PER_TASK = 3


@click.command("impact")
@click.argument("words", metavar="TARGET", nargs=-1, required=True)
@depth_option(3)
@repository_option
@page_options(100)
@click.option("--team", is_flag=True, help="Also follow imports into teammates' repositories, and name their tasks.")
@server_option
@on_vault
def command(
    target: Target,
    words: tuple[str, ...],
    depth: int,
    repository: str | None,
    limit: int,
    offset: int,
    team: bool,
    server: str | None,
) -> None:
    """Show what a change to a file, folder, symbol or task would reach."""
    named = code_or_entity(target, words)
    params = ImpactParams(target=named, depth=depth, repository=repository, limit=limit, offset=offset)
    if team or server:
        params = replace(params, team=True, server=server, password=team_password())
    target.answer(IMPACT, params, _show)


def _show(reply: ImpactReply) -> None:
    say(*described(reply.target))
    if definition := reply.definition:
        say(definition.signature, dim(f"  lines {definition.line}–{definition.end_line}"))
    say("Impact ", bold(f"{reply.score:.2f}"))
    if reply.affected:
        say()
        say(bold("Work affected"))
    for each in reply.affected:
        more = len(each.files) - FILES_PER_TASK
        files = ", ".join(each.files[:FILES_PER_TASK]) + (f" and {more} more" if more > 0 else "")
        say("  ", *described(each.task), dim(f"  in {each.plan.id}" if each.plan else ""))
        say(dim(f"    changes {files}"))
    _show_reach("Needed by", reply.dependents, reply.dependent_count)
    _show_reach("Needs", reply.dependencies, reply.dependency_count)
    _show_team(reply.team)
    say_if_more(reply.next_offset)


def _show_team(reached: list[TeamReach]) -> None:
    if reached:
        say()
        say(bold("Across the team"))
    for file in reached:
        say("  ", bold(file.path), dim(f"  in {file.repository}"))
        for task in file.tasks:
            say("    ", task.id, "  ", task.evidence, dim(f"  [{(task.status or '').replace('_', ' ')}]"))


def _show_reach(heading: str, steps: list[Reach], extent: Extent) -> None:
    say()
    at_least = "at least " * extent.capped
    say(bold(heading), dim(f"  {at_least}{extent.direct:,} directly, {extent.transitive:,} through others"))
    for step in steps:
        via = step.edge.target if step.edge.source == step.node.id else step.edge.source
        remarks = [f"via {via.partition(':')[2]}"] * (step.depth > 1) + ["by name only"] * (step.edge.confidence <= 0.5)
        say("  ", *described(step.node), dim(f"  {', '.join(remarks)}" if remarks else ""))
