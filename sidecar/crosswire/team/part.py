"""This vault's part of the server's graph, and every statement about it. Both servers take the same Cypher.

Only labels and relations of our own are written into a statement; all else is a parameter. Each write holds only
while the vault's `turn` is the one that we know, so a write that arrives late, or after a wipe, does nothing.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, get_args

from crosswire.protocol.base import Relation
from crosswire.store.team_work import WORK_KINDS
from crosswire.team.local import KINDS, Identity, Properties, Ref, Tie
from crosswire.team.server import Server

LABELS = [kind.capitalize() for kind in KINDS]
WORK_LABELS = [kind.capitalize() for kind in WORK_KINDS]
RELATIONS = frozenset(get_args(Relation))
INDEXES = [
    ("Vault", "key"),
    *((label, name) for label in LABELS for name in ("key", "id")),
    *((label, "vault") for label in WORK_LABELS),
]
ROWS_PER_STATEMENT = 2500

VAULT = "MATCH (v:Vault {key: $vault})"
EACH_ROW = "UNWIND $rows AS row"
FENCE = f"{VAULT} WHERE v.turn = $turn"
OTHER_HOLDERS = "[each IN coalesce(n.vaults, []) WHERE each <> $vault]"
EDGE_VALUES = "r.confidence, r.path, r.line"


class Changes(NamedTuple):
    """An edge that changes is cut and made again."""

    put: Mapping[Ref, Properties] = {}
    drop: Collection[Ref] = ()
    make: Mapping[Tie, list[Any]] = {}
    cut: Collection[Tie] = ()

    @property
    def size(self) -> int:
        return len(self.put) + len(self.drop) + len({*self.make, *self.cut})


def _ours(label: str) -> str:
    return "$vault IN n.vaults" if label == "File" else "n.vault = $vault"


def _ends(tie: Tie) -> str:
    """Both ends are found by index first. Else a planner may walk all edges of one to find the other."""
    return f"MATCH (a:{tie.source.label} {{key: row[0]}}) WITH row, a MATCH (b:{tie.target.label} {{key: row[1]}})"


def _edge(tie: Tie) -> str:
    return f"{_ends(tie)} WITH a, b MATCH (a)-[r:{tie.type}]->(b) WHERE r.vault = $vault"


def _grouped(rows: Iterable[tuple[str, Any]]) -> list[tuple[str, list[Any]]]:
    """Rows that share a statement go together."""
    groups: defaultdict[str, list[Any]] = defaultdict(list)
    for statement, row in rows:
        groups[statement].append(row)
    return [
        (statement, group[start : start + ROWS_PER_STATEMENT])
        for statement, group in groups.items()
        for start in range(0, len(group), ROWS_PER_STATEMENT)
    ]


class Part:
    def __init__(self, server: Server, identity: Identity) -> None:
        self._server = server
        self._identity = identity

    def _gather(self, match: str, expression: str, **parameters: object) -> list[Any]:
        return self._server.gather(match, expression, {"vault": self._identity.key, **parameters})

    def _write(self, statement: str, **parameters: object) -> list[list[Any]]:
        return self._server.write(statement, {"vault": self._identity.key, **parameters})

    def turn(self) -> int | None:
        return next(iter(self._gather(VAULT, "v.turn")), None)

    def enrol(self) -> int:
        """Start a new run of turns, which no earlier one can be taken for."""
        self._server.add_indexes(INDEXES)
        turn = random.getrandbits(48)
        self._write("MERGE (v:Vault {key: $vault}) SET v.turn = $turn, v.work = $turn", turn=turn)
        return turn

    def advance(self, turn: int, *, slack: int = 0) -> int | None:
        """The next turn, or None if the server is not at this one."""
        identity = self._identity
        rows = self._write(
            f"""{VAULT} WHERE v.turn >= $turn AND v.turn <= $turn + $slack
            SET v += $about, v.synced = timestamp(), v.turn = v.turn + 1
            RETURN v.turn""",
            turn=turn,
            slack=slack,
            about={"name": identity.name, "home": str(identity.home), "repository": identity.main.repository},
        )
        return rows[0][0] if rows else None

    def leave(self) -> None:
        self._write(f"{VAULT} DETACH DELETE v")

    def listing(self, label: str, after: str, limit: int) -> dict[str, str]:
        """The next keys, with their ids."""
        match = f"MATCH (n:{label}) WHERE {_ours(label)} AND n.key > $after WITH n ORDER BY n.key LIMIT {limit:d}"
        return dict(self._gather(match, "[n.key, n.id]", after=after))

    def count_nodes(self, label: str) -> int:
        return self._count(f"MATCH (n:{label}) WHERE {_ours(label)} RETURN count(n)")

    def count_edges(self, label: str, key_start: str) -> int:
        """Of those from nodes whose key starts like this."""
        sources = f"MATCH (n:{label}) WHERE {_ours(label)} AND n.key STARTS WITH $start WITH n"
        return self._count(f"{sources} MATCH (n)-[r]->() WHERE r.vault = $vault RETURN count(r)", start=key_start)

    def _count(self, statement: str, **parameters: object) -> int:
        return sum(row[0] for row in self._server.read(statement, {"vault": self._identity.key, **parameters}))

    def nodes(self, refs: Iterable[Ref]) -> dict[Ref, Properties]:
        held = {}
        for label, keys in _grouped(refs):
            match = f"{EACH_ROW} MATCH (n:{label} {{key: row}}) WITH n WHERE {_ours(label)}"
            for properties in self._gather(match, "properties(n)", rows=keys):
                held[Ref(label, properties["key"])] = {name: v for name, v in properties.items() if name != "vaults"}
        return held

    def edges(self, ties: Iterable[Tie]) -> list[tuple[Tie, list[Any]]]:
        by_ends = {(tie.source.key, tie.type, tie.target.key): tie for tie in ties}
        groups = _grouped((_edge(tie), [tie.source.key, tie.target.key]) for tie in by_ends.values())
        return [
            (by_ends[tuple(row[:3])], row[3:])
            for match, rows in groups
            for row in self._gather(f"{EACH_ROW} {match}", f"[a.key, type(r), b.key, {EDGE_VALUES}]", rows=rows)
        ]

    def edges_from(self, refs: Iterable[Ref]) -> list[tuple[Tie, list[Any]]]:
        return [
            (Tie(Ref(label, source), relation, Ref(target_label, target)), values)
            for label, keys in _grouped(refs)
            for source, relation, target_label, target, *values in self._gather(
                f"{EACH_ROW} MATCH (a:{label} {{key: row}}) WITH a MATCH (a)-[r]->(b) WHERE r.vault = $vault",
                f"[a.key, type(r), [each IN labels(b) WHERE each IN $labels][0], b.key, {EDGE_VALUES}]",
                rows=keys,
                labels=LABELS,
            )
            if relation in RELATIONS and target_label
        ]

    def apply(self, changes: Changes, turn: int) -> None:
        values = "vault: $vault, confidence: row[2], path: row[3], line: row[4]"
        steps = (
            ((f"{_edge(tie)} DELETE r", [tie.source.key, tie.target.key]) for tie in changes.cut),
            ((step, ref.key) for ref in changes.drop for step in _steps_to_drop(ref.label)),
            ((_step_to_put(ref.label), properties) for ref, properties in changes.put.items()),
            (
                (f"{_ends(tie)} CREATE (a)-[:{tie.type} {{{values}}}]->(b)", [tie.source.key, tie.target.key, *row])
                for tie, row in changes.make.items()
            ),
        )
        # `work` tells the others when to look again. It changes with the work, so no kill can come between the two.
        touches_work = any(ref.label in WORK_LABELS for ref in (*changes.put, *changes.drop))
        fence = f"{FENCE}{' SET v.work = $stamp' * touches_work} WITH v {EACH_ROW}"
        for statement, rows in (group for step in steps for group in _grouped(step)):
            self._write(f"{fence} {statement}", rows=rows, turn=turn, stamp=random.getrandbits(48))


def _step_to_put(label: str) -> str:
    if label == "File":
        return f"MERGE (n:File {{key: row.key}}) SET n += row SET n.vaults = {OTHER_HOLDERS} + [$vault]"
    return f"MERGE (n:{label} {{key: row.key}}) SET n = row"


def _steps_to_drop(label: str) -> tuple[str, ...]:
    node = f"MATCH (n:{label} {{key: row}})"
    if label != "File":
        return (f"{node} DETACH DELETE n",)
    return (
        f"{node} WITH n MATCH (n)-[r]->() WHERE r.vault = $vault DELETE r",
        f"{node} WITH n MATCH (n)<-[r]-() WHERE r.vault = $vault DELETE r",
        f"{node} SET n.vaults = {OTHER_HOLDERS} WITH n WHERE size(n.vaults) = 0 DETACH DELETE n",
    )
