"""Searching notes and code."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.protocol.base import Edge, Node, Operation, Params, Relation, Status

MAX_QUERY_CHARS = 100_000

Strategy = Literal["lexical", "semantic", "graph", "hybrid"]
Route = Literal["exact", "relational", "status", "conceptual", "default", "code"]
Query = Annotated[str, Meta(max_length=MAX_QUERY_CHARS)]
Score = Annotated[float, Meta(ge=0, le=1)]
TopK = Annotated[int, Meta(ge=1, le=1000)]


class Related(Struct):
    edge: Edge
    node: Node


class Hit(Struct, kw_only=True):
    """`snippet` is plain text on one line. `matches` are its matched ranges, start to just past the end, counted in
    UTF-16 code units as JavaScript counts. `score` runs from 0 to 1. `headings` are those above the passage, outermost
    first. `reason` says why the graph gave the hit, and `ranks` has its rank, from 1, with each retriever that found
    it. `related` is filled when the search is asked `with` relations."""

    id: str
    path: str
    line: int
    title: str
    snippet: str
    score: float
    matches: list[tuple[int, int]] = []
    headings: list[str] = []
    status: Status | None = None
    origin: Literal["vault", "repository"] = "vault"
    reason: str = ""
    ranks: dict[str, int] = {}
    related: list[Related] = []


class SearchParams(Params, frozen=True, rename={"with_": "with"}):
    """`expand` gives every matching passage rather than each note's best. `threshold` drops lower scores."""

    query: Query
    top_k: TopK = 10
    strategy: Strategy = "hybrid"
    expand: bool = False
    threshold: Score = 0.0
    type: Literal["notes", "code"] = "notes"
    with_: Annotated[list[Relation], Meta(max_length=32)] = []


class SearchReply(Struct):
    """`weights` has each retriever's share in the fusion, `corrections` the words that were searched for in place of
    mistyped ones, and `warnings` what the answer lacks, such as a model."""

    route: Route
    hits: list[Hit]
    weights: dict[str, float] = {}
    corrections: dict[str, str] = {}
    warnings: list[str] = []


SEARCH = Operation(
    "search", SearchParams, SearchReply, "Find notes by id, words, meaning or a question about the graph; or find code."
)
