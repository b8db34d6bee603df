"""Which unfinished work claims a file. A claim on a folder or glob covers what lies in it."""

import re
from collections.abc import Iterable, Iterator

from crosswire.formats.facts import Entity
from crosswire.graph.view import GraphView
from crosswire.settings import Settings
from crosswire.store.work import Claim
from crosswire.vault.patterns import matcher

WILDCARD = re.compile(r"[*?]")
_FILE_NAME = re.compile(r".*\..*|(?:make|docker|container|gem|just|proc|rake|jenkins)file|licen[sc]e|readme|codeowners")


def base_of(spot: str) -> str:
    wildcard = WILDCARD.search(spot)
    return spot[: wildcard.start()].rpartition("/")[0] if wildcard else spot


def claims_made_by(entity: Entity, settings: Settings) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for use in sorted(entity.files, key=lambda use: not use.declared):
        spot = use.file.casefold()
        if spot not in claims and not matcher(*settings.ignore.files)(spot):
            claims[spot] = Claim(spot, base_of(spot), entity.id, use.file, use.path, use.line, use.declared)
    return list(claims.values())


def preload_claims_covering(graph: GraphView, spots: Iterable[str]) -> None:
    graph.claims_based_at.preload(base for spot in spots for base in _bases(base_of(spot)))


def claims_covering(graph: GraphView, spot: str) -> list[Claim]:
    """The claims on this very file, folder or glob, and on those that hold it."""
    return [claim for base in _bases(base_of(spot)) for claim in graph.claims_based_at(base) if covers(claim, spot)]


def claims_within(graph: GraphView, spot: str) -> list[Claim]:
    """The claims that a claim on `spot` would cover."""
    outer = Claim(spot, base_of(spot), "", spot, "", 0, True)
    nearby = {*graph.claims_based_at(outer.base), *graph.tables.work.claims_below(outer.base)}
    return [claim for claim in nearby if covers(outer, claim.spot)]


def claims_touching(graph: GraphView, file: str) -> list[Claim]:
    """Every claim that has some file in common with a file, folder or glob."""
    spot = file.casefold()
    return sorted({*claims_covering(graph, spot), *claims_within(graph, spot)})


def _bases(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def covers(claim: Claim, spot: str) -> bool:
    if claim.spot == spot:
        return True
    if claim.base == claim.spot:
        return spot.startswith(f"{claim.spot}/")
    # Brackets are literal, as in a web framework's `[id].tsx`.
    matches = matcher(re.sub(r"[\[\]\\!#]", r"\\\g<0>", claim.spot))
    if matches(spot):
        return True
    # `*.css` says nothing of any one folder, whereas `src/**/*.css` reaches into each folder of `src`.
    is_folder = not _FILE_NAME.fullmatch(spot.rpartition("/")[2])
    return is_folder and bool(claim.base) and matches(f"{spot}/{claim.spot.rpartition('/')[2]}")
