import click

from crosswire.cli.output import say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.findings import DISMISS, DismissParams, DismissReply


@click.command("dismiss")
@click.argument("finding")
@click.option("--reason", default="", help="Why, for whoever reads the record.")
@click.option("--undo", is_flag=True, help="Show the finding again.")
@on_vault
def command(target: Target, finding: str, reason: str, undo: bool) -> None:
    """Hide a finding until it gets worse.

    FINDING is its id, or the first few digits of it. The dismissal is a file in .crosswire/, to commit and share.
    """
    target.answer(DISMISS, DismissParams(finding=finding, reason=reason, undo=undo), _show)


def _show(reply: DismissReply) -> None:
    if reply.dismissed:
        say(f"Dismissed {reply.finding}. It returns if it gets more severe or involves more work.")
    else:
        say(f"{reply.finding} is no longer dismissed.")
