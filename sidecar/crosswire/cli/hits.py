"""Showing the hits of a search."""

from collections.abc import Callable

import click

from crosswire.cli.output import STATUS_COLOURS, Piece, bold, described, dim, place, say, styled
from crosswire.protocol.search import Hit

top_k_option = click.option(
    "--top-k", type=click.IntRange(1, 1000), default=10, show_default=True, help="How many hits to show."
)


def threshold_option(default: float, what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--threshold", type=click.FloatRange(0, 1), default=default, show_default=True, help=f"The lowest {what}."
    )


def marked(hit: Hit) -> list[Piece]:
    units = hit.snippet.encode("utf-16-le")
    cuts = [0, *(2 * offset for match in hit.matches for offset in match), len(units)]
    texts = [units[cuts[at] : cuts[at + 1]].decode("utf-16-le") for at in range(len(cuts) - 1)]
    return [styled(text, fg="yellow", bold=True) if at % 2 else text for at, text in enumerate(texts)]


def show_hit(hit: Hit, details: str = "") -> None:
    status = [styled(f"  [{hit.status.replace('_', ' ')}]", fg=STATUS_COLOURS.get(hit.status))] if hit.status else []
    headings = [heading for heading in hit.headings if heading != hit.title]
    say(bold(hit.title), dim("".join(f" › {heading}" for heading in headings[-2:])), *status)
    say("  ", place(hit.path, hit.line), dim(f"  {hit.reason}" if hit.reason else ""))
    if hit.snippet:
        say("  ", *marked(hit))
    for each in hit.related:
        arrow = f"{each.edge.type} → " if each.edge.target == each.node.id else f"← {each.edge.type} "
        say("    ", dim(arrow), *described(each.node))
    if details:
        say("  ", dim(details))
    say()
