import click
from msgspec.structs import replace

from crosswire.cli.leases import lease_words
from crosswire.cli.options import holder_option, minutes_option, plan_option
from crosswire.cli.output import described, dim, say, styled
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.work import NEXT, NextParams, NextReply


@click.command("next")
@plan_option
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="How many tasks to list.")
@click.option(
    "--parallel",
    type=click.IntRange(1),
    metavar="N",
    help="Up to N tasks that share no file with each other or with work in progress.",
)
@click.option("--claim", is_flag=True, help="Take a lease on the best task, or on all those of --parallel.")
@holder_option
@minutes_option
@on_vault
def command(
    target: Target, plan: str | None, limit: int, parallel: int | None, claim: bool, holder: str | None, minutes: float
) -> None:
    """Say what to do next, and why."""
    target.answer(
        NEXT, NextParams(plan=plan, limit=limit, parallel=parallel, claim=claim, holder=holder, minutes=minutes), _show
    )


def _show(reply: NextReply) -> None:
    for number, candidate in enumerate(reply.tasks, 1):
        say(f"{number:>2}. ", *described(replace(candidate.task, status=None) if candidate.lease else candidate.task))
        if candidate.reasons:
            say("    ", dim("; ".join(candidate.reasons)))
        if candidate.lease:
            say("    ", styled(lease_words(candidate.lease), fg="green"))
    if reply.tasks:
        say()
    elif reply.ready:
        say("Every ready task shares a file with work in progress.")
    say(f"{reply.ready:,} ready, {reply.waiting:,} waiting for other work.")
