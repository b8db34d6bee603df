import click

from crosswire.cli.output import bold, described, dim, place, say, styled
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.work import CONTEXT, ContextParams, ContextReply


@click.command("context")
@click.argument("words", metavar="ID", nargs=-1, required=True)
@on_vault
def command(target: Target, words: tuple[str, ...]) -> None:
    """Show what a task or plan inherits, and from where."""
    target.answer(CONTEXT, ContextParams(id=target.entity(words)), _show)


def _show(reply: ContextReply) -> None:
    for depth, node in enumerate(reply.chain):
        say(dim("   " * (depth - 1) + "└─ " * bool(depth)), *described(node))
    for successor in reply.superseded_by:
        say(styled("Superseded by ", fg="yellow"), *described(successor))
    say()
    width = max((len(each.key) for each in reply.values), default=0)
    for each in reply.values:
        replaces = dim(f"  replaces {each.replaces}") if each.replaces else ""
        say(bold(f"{each.key:<{width}}"), f"  {each.value}  ", place(each.path, each.line), replaces)
    if not reply.values:
        say(dim("No `defaults:` are set along this chain."))
    for memory in reply.memories:
        say()
        say(bold("Memory  "), place(memory.path))
        for line in memory.text.strip().split("\n"):
            say("  ", line)
