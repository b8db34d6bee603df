import click

from crosswire.cli.leases import show_claims
from crosswire.cli.output import say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.work import CLAIMS, ClaimsParams, ClaimsReply


@click.command("claims")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--task", metavar="ID", help="Your own task: it is left out, and without PATH its files are looked at.")
@on_vault
def command(target: Target, paths: tuple[str, ...], task: str | None) -> None:
    """Say which other unfinished tasks claim some files."""
    target.answer(CLAIMS, ClaimsParams(paths=list(map(target.code_path, paths)), task=task), _show)


def _show(reply: ClaimsReply) -> None:
    show_claims(reply.claims)
    if not reply.claims:
        say("No other unfinished task claims these files.")
