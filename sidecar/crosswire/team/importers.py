"""Following imports backwards through the files that vaults share, and so into repositories that only others have."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from crosswire.team.server import Server

MOST_FILES = 10_000


class Importer(NamedTuple):
    depth: int
    repository: str
    path: str


def with_importers(
    server: Server, known: Mapping[str, Importer], vaults: Collection[str], depth: int
) -> list[Importer]:
    """The files `known` by their keys, and those that import them as far as any of `vaults` has seen. Nearest first."""
    match = f"""UNWIND $keys AS row MATCH (b:File {{key: row}}) WITH b MATCH (b)<-[r:IMPORTS|REFERENCES]-(a:File)
        WHERE r.vault IN $vaults WITH DISTINCT a ORDER BY a.key LIMIT {MOST_FILES}"""
    found = dict(known)
    for distance in range(depth):
        frontier = [key for key, file in found.items() if file.depth == distance][:MOST_FILES]
        rows = server.gather(match, "[a.key, a.repository, a.path]", {"keys": frontier, "vaults": list(vaults)})
        for key, repository, path in rows:
            found.setdefault(key, Importer(distance + 1, str(repository), str(path)))
    return sorted(found.values())
