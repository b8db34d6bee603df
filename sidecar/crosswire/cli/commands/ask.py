from itertools import groupby

import click

from crosswire.cli.output import bold, dim, place, say
from crosswire.cli.statements import show_statement
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.knowledge import ASK, MAX_HOPS, AskParams, AskReply


@click.command("ask")
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--entity", "entities", metavar="NAME", multiple=True, help="What the question is about; may repeat.")
@click.option(
    "--max-hops", type=click.IntRange(1, MAX_HOPS), default=2, show_default=True, help="The longest path to look for."
)
@click.option("--no-sources", is_flag=True, help="Leave out quotations and places.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=200, show_default=True, help="Items to show.")
@on_vault
def command(
    target: Target, words: tuple[str, ...], entities: tuple[str, ...], max_hops: int, no_sources: bool, limit: int
) -> None:
    """Answer from the notes: "List all threat models", "How is X related to Y?", "What do A and B share?"."""
    params = AskParams(
        question=" ".join(words),
        entities=list(entities),
        max_hops=max_hops,
        include_sources=not no_sources,
        limit=limit,
    )
    target.answer(ASK, params, lambda reply: _show(reply, not no_sources))


def _show(reply: AskReply, sources: bool) -> None:
    say(bold(reply.answer))
    if reply.kind == "list":
        _show_items(reply, sources)
    elif reply.kind == "about":
        for source in reply.sources[:1]:
            say("  ", place(source.path, source.line))
    paths = reply.paths or [list(range(len(reply.relations)))] * (reply.kind == "about" and bool(reply.relations))
    for index, path in enumerate(paths):
        say()
        if reply.kind == "shared" and index < len(reply.items):
            say(bold(reply.items[index].text))
        for step in path:
            show_statement(reply.relations[step], sources)
    if reply.omitted:
        say(dim(f"  and {reply.omitted:,} more" + "; raise --limit to see them" * (reply.kind == "list")))


def _show_items(reply: AskReply, sources: bool) -> None:
    for (path, group), items in groupby(reply.items, lambda item: (item.path, item.group) if sources else ("", "")):
        members = list(items)
        say()
        if sources:
            say(place(path, members[0].line), "  ", dim(group))
        for item in members:
            say("  - ", item.text)
