from functools import partial
from typing import Literal, get_args

import click

from crosswire.cli.hits import show_hit, threshold_option, top_k_option
from crosswire.cli.output import dim, say
from crosswire.cli.pairs import warn_of
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.base import Relation
from crosswire.protocol.search import SEARCH, SearchParams, SearchReply, Strategy

RELATIONS: tuple[Relation, ...] = get_args(Relation)


# With no short options, and unknown ones left alone, `-word` can be typed without quotes.
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@top_k_option
@click.option("--strategy", type=click.Choice(get_args(Strategy)), default="hybrid", show_default=True, help="By what.")
@click.option("--expand", is_flag=True, help="Show every matching passage, not only each note's best.")
@threshold_option(0, "score to show")
@click.option(
    "--type", "kind", type=click.Choice(["notes", "code"]), default="notes", show_default=True, help="What to search."
)
@click.option(
    "--with",
    "relations",
    metavar="RELATION",
    type=click.Choice(RELATIONS, case_sensitive=False),
    multiple=True,
    help="Add each hit's neighbours along this relation. More may follow it, in capitals.",
)
@click.option("--verbose", is_flag=True, help="Show the route, the weights and each retriever's rank.")
@on_vault
def command(
    target: Target,
    words: tuple[str, ...],
    top_k: int,
    strategy: Strategy,
    expand: bool,
    threshold: float,
    kind: Literal["notes", "code"],
    relations: tuple[Relation, ...],
    verbose: bool,
) -> None:
    """Find notes by id, words, meaning or a question such as "what blocks 0041".

    QUERY may hold "phrases", -word, tag:, path:, status: and type:.
    """
    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    if len(words) > 1 and (unknown := next((word for word in words if word.startswith("--")), None)):
        raise click.NoSuchOption(unknown)
    further = [each for each in RELATIONS if relations and each in words[1:]]
    params = SearchParams(
        query=" ".join(word for at, word in enumerate(words) if not (at and word in further)),
        top_k=top_k,
        strategy=strategy,
        expand=expand,
        threshold=threshold,
        type=kind,
        with_=[*relations, *further],
    )
    reply = target.ask(SEARCH, params)
    target.show(reply, partial(_show, verbose=verbose))
    warn_of(reply.warnings)


def _show(reply: SearchReply, verbose: bool) -> None:
    if verbose:
        weights = ", ".join(f"{name} {weight:.2f}" for name, weight in reply.weights.items())
        say(dim(f"Route: {reply.route}. Weights: {weights}."))
    for typed, meant in reply.corrections.items():
        say(dim(f"No note has “{typed}”, so this is for “{meant}”."))
    for hit in reply.hits:
        ranks = "".join(f", {name} #{position}" for name, position in hit.ranks.items())
        show_hit(hit, f"score {hit.score:.3f}{ranks}" if verbose else "")
    if not reply.hits:
        say("Nothing found.")
