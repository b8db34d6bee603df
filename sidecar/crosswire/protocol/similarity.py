"""Similar notes, and work that may be planned twice."""

from typing import Literal

from msgspec import Struct

from crosswire.protocol.base import Limit, Node, Operation, Params, Push, Text
from crosswire.protocol.search import Hit, Query, Score, TopK

REVIEW_FROM = 0.7
EDGE_FROM = 0.8
WARNING_FROM = 0.85

Judgement = Literal["confirmed", "rejected"]


class ScoreParts(Struct, frozen=True):
    """What a similarity is made of, each from 0 to 1: alike titles, shared rare words, meaning (null without vectors),
    and shared files, links and tags."""

    exact: float
    lexical: float
    semantic: float | None
    structural: float


class SimilarHit(Hit, kw_only=True):
    """The snippet is from the passage that explains the likeness, with the shared words as its matches."""

    parts: ScoreParts
    verdict: Judgement | None = None


class SimilarParams(Params, frozen=True):
    """Give either `path`, which is a note's path or an id, or free `text`."""

    path: Text | None = None
    text: Query | None = None
    top_k: TopK = 10
    threshold: Score = 0.0


class SimilarReply(Struct):
    """`source` is the id of what was compared, for a verdict; null for free text."""

    hits: list[SimilarHit]
    source: str | None = None
    warnings: list[str] = []


class Pair(Struct):
    """Two plans, features or tasks that are alike."""

    first: Node
    second: Node
    score: float
    parts: ScoreParts
    verdict: Judgement | None = None


class PairList(Struct):
    """Most alike first. `omitted` counts the pairs past the limit."""

    pairs: list[Pair]
    omitted: int = 0
    warnings: list[str] = []


class ResolveParams(Params, frozen=True):
    threshold: Score = REVIEW_FROM
    limit: Limit = 100


class DuplicatesParams(Params, frozen=True):
    """`rejected` lists the rejected pairs instead."""

    threshold: Score = WARNING_FROM
    rejected: bool = False
    limit: Limit = 100


class VerdictParams(Params, frozen=True):
    """`first` and `second` are ids or paths. `undo` forgets the pair's verdict, whichever it was."""

    first: Text
    second: Text
    duplicate: bool = True
    undo: bool = False


class VerdictReply(Struct):
    first: str
    second: str
    verdict: Judgement | None


class SimilarChanged(Struct):
    """`paths` are notes whose text, vectors or verdicts changed, or the first hundred of them. Any note's list of
    similar notes may have changed with them."""

    paths: list[str]


SIMILAR = Operation("similar", SimilarParams, SimilarReply, "Find the notes that are most like a note or a text.")
RESOLVE = Operation("resolve", ResolveParams, PairList, "List alike pairs of work that have no verdict yet.")
DUPLICATES = Operation("duplicates", DuplicatesParams, PairList, "List likely and confirmed duplicates.")
VERDICT = Operation(
    "verdict", VerdictParams, VerdictReply, "Say whether two items are the same work, or undo that.", writes=True
)
SIMILAR_CHANGED = Push("similar.changed", SimilarChanged, "Similar notes may have changed; ask again.")
