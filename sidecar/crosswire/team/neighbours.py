"""What the other vaults are working on. Anyone may have written it, so it is checked like any input."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from crosswire.protocol.base import Status
from crosswire.store.team_work import Source, Work
from crosswire.team.local import node_ref
from crosswire.team.part import WORK_LABELS
from crosswire.team.server import Server

T = TypeVar("T")

DAY_MILLISECONDS = 86_400_000


class VaultNode(msgspec.Struct):
    key: str
    name: str
    home: str
    repository: str
    work: int
    synced: Annotated[int, msgspec.Meta(ge=0)]


class WorkNode(msgspec.Struct):
    id: str
    status: Status
    title: str = ""
    path: str = ""
    line: int = 1
    unit: bool = False
    parent: str | None = None
    plan: str | None = None
    needs: list[str] = []
    claims: list[str] = []


class Neighbour(NamedTuple):
    """`stamp` changes with the vault's work. Of the ids in `asked`, `source` has the finished copies too."""

    stamp: int
    source: Source
    asked: frozenset[str]


def look_around(
    server: Server, own_key: str, days: float, repository: str | None, known: Mapping[str, Neighbour]
) -> dict[str, Neighbour]:
    """The vaults that have synced within `days` by the server's clock, and work on `repository` (for None, on any).

    A vault's work is read only if it has changed since it was `known`.
    """
    match = "MATCH (v:Vault) WHERE v.key <> $vault AND v.synced >= timestamp() - $age"
    rows = server.gather(match, "[properties(v), timestamp()]", {"vault": own_key, "age": int(days * DAY_MILLISECONDS)})
    neighbours = {}
    for vault in sorted(_readable((row[0] for row in rows), VaultNode), key=lambda each: (each.name, each.key)):
        if repository in (None, vault.repository):
            if (old := known.get(vault.key)) and old.stamp == vault.work:
                works, asked = old.source.works, old.asked
            else:
                works = _unfinished_work(server, vault.key)
                asked = frozenset(work.id for work in works)
            is_recent = rows[0][1] - vault.synced < DAY_MILLISECONDS
            as_of = "" if is_recent else date.fromtimestamp(vault.synced / 1000).isoformat()
            source = Source(vault.name, vault.home, vault.repository, works, as_of)
            neighbours[vault.key] = Neighbour(vault.work, source, asked)
    return neighbours


def with_finished_copies(
    server: Server, neighbours: Mapping[str, Neighbour], ids: Collection[str]
) -> dict[str, Neighbour]:
    """A clone that lags behind still shows a task as open when another has finished it."""
    completed = {}
    for key, (stamp, source, asked) in neighbours.items():
        refs = [node_ref(key, each) for each in ids if each not in asked]
        copies = [
            work
            for label in WORK_LABELS
            if (keys := [ref.key for ref in refs if ref.label == label])
            for work in _works(server, f"UNWIND $keys AS row MATCH (n:{label} {{key: row}})", keys=keys)
            if work.finished
        ]
        completed[key] = Neighbour(stamp, source._replace(works=source.works + copies), asked.union(ids))
    return completed


def _unfinished_work(server: Server, vault: str) -> list[Work]:
    matches = (f"MATCH (n:{label} {{vault: $vault}}) WHERE n.unfinished = true" for label in WORK_LABELS)
    return [work for match in matches for work in _works(server, match, vault=vault)]


def _works(server: Server, match: str, **parameters: object) -> list[Work]:
    return [
        Work(n.id, n.title, n.path, n.line, n.status, n.unit, n.parent, n.plan, n.needs, places)
        for n in sorted(_readable(server.gather(match, "properties(n)", parameters), WorkNode), key=lambda n: n.id)
        for places in [dict.fromkeys(n.claims, (n.path, n.line))]
    ]


def _readable(rows: Iterable[Any], shape: type[T]) -> Iterator[T]:
    for row in rows:
        with suppress(msgspec.ValidationError):
            yield msgspec.convert(row, shape)
