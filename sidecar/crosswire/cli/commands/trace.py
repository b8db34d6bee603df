from collections import defaultdict
from typing import get_args

import click

from crosswire.cli.code_options import code_or_entity, depth_option, page_options, repository_option, say_if_more
from crosswire.cli.output import bold, described, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.base import Relation
from crosswire.protocol.trace import TRACE, Direction, Step, TraceParams, TraceReply

HEADINGS = {"up": "Needs", "down": "Needed by"}


@click.command("trace")
@click.argument("words", metavar="ID", nargs=-1, required=True)
@click.option(
    "--direction",
    type=click.Choice(get_args(Direction)),
    default="both",
    show_default=True,
    help="up: what it needs; down: what needs it.",
)
@depth_option(3)
@click.option(
    "--relation",
    "relations",
    type=click.Choice(get_args(Relation), case_sensitive=False),
    metavar="RELATION",
    multiple=True,
    help="Follow only this relation; may repeat.",
)
@repository_option
@page_options(200)
@on_vault
def command(
    target: Target,
    words: tuple[str, ...],
    direction: Direction,
    depth: int,
    relations: tuple[Relation, ...],
    repository: str | None,
    limit: int,
    offset: int,
) -> None:
    """Follow the dependencies of work, notes or code up and down."""
    params = TraceParams(
        id=code_or_entity(target, words),
        direction=direction,
        depth=depth,
        relations=list(relations),
        repository=repository,
        limit=limit,
        offset=offset,
    )
    target.answer(TRACE, params, _show)


def _show(reply: TraceReply) -> None:
    say(*described(reply.root))
    for direction, heading in HEADINGS.items():
        if steps := [step for step in reply.steps if step.direction == direction]:
            say()
            say(bold(heading))
            _show_tree(steps)
    if not reply.steps:
        say(dim("Nothing is connected to it that way."))
    say_if_more(reply.next_offset)


def _show_tree(steps: list[Step]) -> None:
    shown = {step.node.id for step in steps}
    children: defaultdict[str | None, list[Step]] = defaultdict(list)
    for step in steps:
        origin = step.edge.source if step.direction == "up" else step.edge.target
        children[origin if origin in shown else None].append(step)

    def branch(parent: str | None, indent: str) -> None:
        for step in children[parent]:
            last = step is children[parent][-1]
            relation = "" if step.edge.type == "DEPENDS_ON" else f"{step.edge.type} "
            say(dim(indent + ("└─ " if last else "├─ ") + relation), *described(step.node))
            branch(step.node.id, indent + ("   " if last else "│  "))

    branch(None, "")
