"""What the shape of the graph of files says: which are central, and which belong together."""

from collections import Counter
from typing import NamedTuple

from crosswire.code.keys import folders_above, name_of

# Pairs of file keys, of which the first depends on the second.
Dependencies = list[tuple[str, str]]

# Past this many, each file has little say in the ranks, so they must be worked out more finely.
FILES_AT_DEFAULT_PRECISION = 100
SHARE_IN_NAMESAKE_FOLDER = 0.6


class Rank(NamedTuple):
    centrality: float
    dependents: int


class Group(NamedTuple):
    """`keys` has the most central first."""

    name: str
    keys: list[str]
    cohesion: float


def ranks_of(dependencies: Dependencies) -> dict[str, Rank]:
    import networkx

    graph = networkx.DiGraph(dependencies)
    tolerance = 1e-6 * min(FILES_AT_DEFAULT_PRECISION / max(len(graph), 1), 1)
    ranks = networkx.pagerank(graph, max_iter=500, tol=tolerance)
    highest = max(ranks.values(), default=1)
    return {key: Rank(round(rank / highest, 4), len(graph.pred[key])) for key, rank in ranks.items()}


def groups_of(dependencies: Dependencies) -> list[Group]:
    """Largest first."""
    import networkx

    graph = networkx.Graph(dependencies)
    groups = []
    for members in networkx.community.louvain_communities(graph, seed=0):
        inner = {key: sum(other in members for other in graph[key]) for key in members}
        keys = sorted(members, key=lambda key: (-inner[key], key))
        within, touching = sum(inner.values()) / 2, sum(len(graph[key]) for key in members)
        groups.append(Group(_name(keys), keys, round(within / (touching - within), 3)))
    return sorted(groups, key=lambda group: (-len(group.keys), group.keys[0]))


def _name(keys: list[str]) -> str:
    """The deepest folder that holds most of the files, and the file at their centre."""
    counts = Counter(folder for key in keys for folder in folders_above(key))
    folder = max((each for each in counts if counts[each] >= SHARE_IN_NAMESAKE_FOLDER * len(keys)), key=len, default="")
    centre = keys[0].removeprefix(f"{folder}/") or name_of(keys[0])
    return f"{folder}/, around {centre}" if folder else f"around {centre}"
