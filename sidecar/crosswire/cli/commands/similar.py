import os

import click

from crosswire.cli.hits import show_hit, threshold_option, top_k_option
from crosswire.cli.output import say
from crosswire.cli.pairs import parts_in_words, warn_of
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.similarity import SIMILAR, SimilarParams, SimilarReply


@click.command("similar")
@click.argument("words", metavar="PATH_OR_TEXT", nargs=-1, required=True)
@top_k_option
@threshold_option(0, "score to show")
@on_vault
def command(target: Target, words: tuple[str, ...], top_k: int, threshold: float) -> None:
    """Find the notes that are most like a note, an id or some text."""
    typed = target.entity(words)
    names_note = typed.lower().endswith(".md") and (" " not in typed or os.path.isfile(target.place.vault / typed))
    path, text = (typed, None) if names_note else (None, typed)
    reply = target.ask(SIMILAR, SimilarParams(path=path, text=text, top_k=top_k, threshold=threshold))
    target.show(reply, _show)
    warn_of(reply.warnings)


def _show(reply: SimilarReply) -> None:
    for hit in reply.hits:
        show_hit(hit, f"{hit.score:.2f}: {parts_in_words(hit.parts)}" + (f"; {hit.verdict}" if hit.verdict else ""))
    if not reply.hits:
        say("Nothing similar found.")
