import click

from crosswire.cli.options import plan_option
from crosswire.cli.output import counted, say, warn
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.index import REINDEX, ReindexParams, ReindexReply


@click.command("reindex")
@plan_option
@click.option("--file", metavar="PATH", help="Only this note or folder.")
@click.option("--force", is_flag=True, help="Read even what has not changed; for the whole vault, start from nothing.")
@on_vault
def command(target: Target, plan: str | None, file: str | None, force: bool) -> None:
    """Bring the whole index up to date, vectors too."""
    reply = target.ask(REINDEX, ReindexParams(plan=plan, file=file and target.vault_path(file), force=force))
    target.show(reply, _show)
    for tier in reply.tiers:
        if tier.state == "unavailable":
            warn(f"{tier.name}: {tier.detail}")


def _show(reply: ReindexReply) -> None:
    say(f"Read {counted(reply.read, 'file')}; the index has {counted(reply.notes, 'note')}.")
