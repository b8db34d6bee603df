"""Following imports backwards through the files that vaults share, and so into repositories that only others have."""

from collections.abc import Collection
from typing import NamedTuple

from crosswire.team.server import Server

MOST_FILES = 10_000


class Importer(NamedTuple):
    depth: int
    repository: str
    path: str


def importers(server: Server, keys: Collection[str], vaults: Collection[str], depth: int) -> list[Importer]:
    """By the imports that any of `vaults` has seen, nearest first."""
    match = f"""UNWIND $keys AS row MATCH (b:File {{key: row}}) WITH b MATCH (b)<-[r:IMPORTS|REFERENCES]-(a:File)
        WHERE r.vault IN $vaults WITH DISTINCT a ORDER BY a.key LIMIT {MOST_FILES}"""
    seen, frontier = set(keys), list(keys)
    found: list[Importer] = []
    for distance in range(1, depth + 1):
        rows = server.gather(match, "[a.key, a.repository, a.path]", {"keys": frontier, "vaults": list(vaults)})
        fresh = {key: Importer(distance, str(name), str(path)) for key, name, path in rows if key not in seen}
        seen.update(fresh)
        frontier = list(fresh)
        found += sorted(fresh.values())
        if not frontier or len(found) >= MOST_FILES:
            break
    return found[:MOST_FILES]
