import click

from crosswire.cli.output import bold, counted, dim, say, styled, warn
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import STATUS, StatusReply

COLOURS = {"ready": "green", "working": "yellow", "downloading": "yellow", "unavailable": "red"}


@click.command("status")
@on_vault
def command(target: Target) -> None:
    """Say how far indexing is, and what is missing."""
    target.answer(STATUS, NoParams(), _show)


def _show(status: StatusReply) -> None:
    say(bold(status.vault), f"  {counted(status.notes, 'note')}, {counted(status.tasks, 'task')}")
    say(f"Code: {', '.join(status.repos) or 'none'}")
    say("Sidecar: running" if status.sidecar else "Sidecar: not running")
    say()
    width = max(len(tier.name) for tier in status.tiers)
    for tier in status.tiers:
        state = "behind" if tier.state == "working" and not status.sidecar else tier.state
        progress = f"{tier.done:,} of {tier.total:,}  " if tier.done < tier.total else ""
        say(f"  {tier.name:<{width}}  ", styled(f"{state:<13}", fg=COLOURS.get(tier.state)), progress, dim(tier.detail))
    for warning in status.warnings:
        warn(warning)
