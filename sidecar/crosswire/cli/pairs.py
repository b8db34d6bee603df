"""Showing how alike two things are."""

import click

from crosswire.cli.output import bold, described, dim, say, warn
from crosswire.protocol.similarity import Pair, PairList, ScoreParts

limit_option = click.option(
    "--limit", type=click.IntRange(1, 10_000), default=100, show_default=True, help="Pairs to show."
)


def parts_in_words(parts: ScoreParts) -> str:
    named = {"exact": parts.exact, "lexical": parts.lexical, "semantic": parts.semantic, "structural": parts.structural}
    return ", ".join(f"{name} {value:.2f}" for name, value in named.items() if value is not None)


def show_pair(pair: Pair) -> None:
    scores = [bold(f"{pair.score:.2f}  "), dim(f"{parts_in_words(pair.parts)}  ")] if pair.score else []
    say(*scores, pair.verdict or "")
    say("  ", *described(pair.first))
    say("  ", *described(pair.second))


def show_pairs(reply: PairList, if_none: str) -> None:
    for pair in reply.pairs:
        show_pair(pair)
        say()
    if reply.omitted:
        say(dim(f"and {reply.omitted:,} more; raise --limit to see them"))
    if not reply.pairs and not reply.warnings:
        say(if_none)


def warn_of(warnings: list[str]) -> None:
    for warning in warnings:
        warn(warning)
