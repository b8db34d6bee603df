import sys
from functools import partial

import click

from crosswire.cli.hits import threshold_option
from crosswire.cli.output import dim, say
from crosswire.cli.pairs import limit_option, show_pair, show_pairs, warn_of
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.similarity import (
    RESOLVE,
    REVIEW_FROM,
    VERDICT,
    PairList,
    ResolveParams,
    VerdictParams,
    VerdictReply,
)

Ids = tuple[str, str] | None


@click.command("resolve")
@threshold_option(REVIEW_FROM, "score to offer")
@limit_option
@click.option("--confirm", nargs=2, metavar="ID ID", help="Record that these two are the same work.")
@click.option("--reject", nargs=2, metavar="ID ID", help="Record that these two are different work.")
@click.option("--undo", nargs=2, metavar="ID ID", help="Forget the verdict on these two.")
@on_vault
def command(target: Target, threshold: float, limit: int, confirm: Ids, reject: Ids, undo: Ids) -> None:
    """Go through alike pairs of work, and say which are duplicates.

    On a terminal this asks about each pair; elsewhere it lists them.
    """
    given = [ids for ids in (confirm, reject, undo) if ids]
    if len(given) > 1:
        raise click.UsageError("Give only one of --confirm, --reject and --undo.")
    if given:
        first, second = (target.entity([each]) for each in given[0])
        params = VerdictParams(first=first, second=second, duplicate=not reject, undo=bool(undo))
        target.answer(VERDICT, params, _show_verdict)
        return
    reply = target.ask(RESOLVE, ResolveParams(threshold=threshold, limit=limit))
    warn_of(reply.warnings)
    if reply.pairs and not target.json and sys.stdin.isatty() and sys.stdout.isatty():
        _ask_about(target, reply)
        return
    target.show(reply, partial(show_pairs, if_none="Nothing to review."))
    if reply.pairs and not target.json:
        say(dim("Decide with `crosswire resolve --confirm ID ID` or `--reject ID ID`."))


def _ask_about(target: Target, reply: PairList) -> None:
    answers = click.Choice(["y", "n", "s", "q", "yes", "no", "skip", "quit"], case_sensitive=False)
    for pair in reply.pairs:
        show_pair(pair)
        answer = click.prompt("The same work? (y)es, (n)o, (s)kip or (q)uit", "s", type=answers, show_choices=False)[0]
        if answer == "q":
            return
        if answer != "s":
            target.ask(VERDICT, VerdictParams(first=pair.first.id, second=pair.second.id, duplicate=answer == "y"))
        say()


def _show_verdict(reply: VerdictReply) -> None:
    outcome = {"confirmed": "are the same work", "rejected": "are different work", None: "have no verdict"}
    say(f"{reply.first} and {reply.second} {outcome[reply.verdict]}.")
