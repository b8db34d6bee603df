import click

from crosswire.cli.leases import lease_words, show_claims
from crosswire.cli.options import holder_option, minutes_option
from crosswire.cli.output import bold, described, say, styled
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.work import CLAIM, ClaimParams, ClaimReply


@click.command("claim")
@click.argument("words", metavar="ID", nargs=-1, required=True)
@holder_option
@minutes_option
@on_vault
def command(target: Target, words: tuple[str, ...], holder: str | None, minutes: float) -> None:
    """Take a lease on a task, so that it counts as in progress.

    The note is not changed. Claim again under the same --holder to renew.
    """
    target.answer(CLAIM, ClaimParams(id=target.entity(words), holder=holder, minutes=minutes), _show)


def _show(reply: ClaimReply) -> None:
    say(bold(reply.lease.task), f" is {lease_words(reply.lease)}.")
    if reply.waits_for:
        say()
        say(styled("It depends on unfinished work:", fg="yellow"))
        for node in reply.waits_for:
            say("  ", *described(node))
    if reply.contended:
        say()
        say(styled("Work in progress changes some of its files:", fg="yellow"))
        show_claims(reply.contended)
