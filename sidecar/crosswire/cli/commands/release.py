import click

from crosswire.cli.options import holder_option
from crosswire.cli.output import bold, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.work import RELEASE, ReleaseParams, ReleaseReply


@click.command("release")
@click.argument("words", metavar="ID", nargs=-1, required=True)
@holder_option
@on_vault
def command(target: Target, words: tuple[str, ...], holder: str | None) -> None:
    """Give up the lease on a task.

    With --holder, another holder's lease is refused; without, it is released.
    """
    target.answer(RELEASE, ReleaseParams(id=target.entity(words), holder=holder), _show)


def _show(reply: ReleaseReply) -> None:
    say(bold(reply.task), " is released." if reply.released else " was not claimed.")
