"""Tools for finding notes, code and answers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from crosswire.mcp.tool import Arguments, Ask, PageSize, Tool, page
from crosswire.protocol.base import Relation, Text
from crosswire.protocol.knowledge import ASK, MAX_HOPS, AskParams, AskReply
from crosswire.protocol.search import SEARCH, Hit, Query, Route, Score, SearchParams, Strategy
from crosswire.protocol.similarity import SIMILAR, SimilarParams, SimilarReply

# A search gives at most 1,000 hits, and one more than a page is asked for.
LAST_HIT_START = 899
HitStart = Annotated[int, Meta(ge=0, le=LAST_HIT_START, description="The `next_offset` of the page before.")]
Corpus = Annotated[Literal["notes", "code"], Meta(description="What to search.")]


class Hits(Struct):
    """`corrections` has the words searched for in place of mistyped ones; `warnings`, what the answer lacks."""

    route: Route
    hits: list[Hit]
    next_offset: int | None
    corrections: dict[str, str]
    warnings: list[str]


def paged_search(ask: Ask, params: SearchParams, offset: int) -> Hits:
    reply = ask(SEARCH, replace(params, top_k=offset + params.top_k + 1))
    hits, next_offset = page(reply.hits, offset, params.top_k)
    next_offset = next_offset if next_offset and next_offset <= LAST_HIT_START else None
    return Hits(reply.route, hits, next_offset, reply.corrections, reply.warnings)


class SearchArguments(Arguments, frozen=True):
    query: Annotated[
        Query, Meta(description='Words, an id or a question. Also "phrase", -word, tag:, path:, status:, type:.')
    ]
    top_k: PageSize = 10
    offset: HitStart = 0
    strategy: Strategy = "hybrid"
    type: Corpus = "notes"
    expand_chunks: Annotated[bool, Meta(description="Give every matching passage, not only each note's best.")] = False


def search(ask: Ask, arguments: SearchArguments) -> Hits:
    """Search notes and plans by exact words, id or meaning; with `type` code, search source by name or meaning. Start
    here when you do not know where something is written. Hits have a path, a line and a snippet."""
    params = SearchParams(
        query=arguments.query,
        top_k=arguments.top_k,
        strategy=arguments.strategy,
        expand=arguments.expand_chunks,
        type=arguments.type,
    )
    return paged_search(ask, params, arguments.offset)


class EnhancedSearchArguments(Arguments, frozen=True):
    query: Query
    threshold: Annotated[Score, Meta(description="Drop hits that score lower.")] = 0.0
    relations: Annotated[
        list[Relation], Meta(max_length=32, description="The edges along which to expand each hit.")
    ] = []
    type: Corpus = "notes"
    top_k: PageSize = 5
    offset: HitStart = 0


def enhanced_search(ask: Ask, arguments: EnhancedSearchArguments) -> Hits:
    """Search, and get with each hit its neighbours in the graph: by default what it imports, calls, depends on, changes
    or is referred to by. Use it in place of a search followed by one traversal a hit."""
    params = SearchParams(
        query=arguments.query,
        top_k=arguments.top_k,
        threshold=arguments.threshold,
        type=arguments.type,
        with_=arguments.relations or ["IMPORTS", "CALLS", "DEPENDS_ON", "MODIFIES", "REFERENCES"],
    )
    return paged_search(ask, params, arguments.offset)


class SimilarArguments(Arguments, frozen=True):
    path: Annotated[Text, Meta(description="A note's path or an id. Give this or `text`.")] | None = None
    text: Annotated[Query, Meta(description="A description of the work.")] | None = None
    top_k: PageSize = 10
    threshold: Score = 0.0


def similar(ask: Ask, arguments: SimilarArguments) -> SimilarReply:
    """Find the notes most like a note or a text. Use it before writing a new plan or task, to see whether the work is
    planned or done already: a score above 0.85 is a likely duplicate."""
    return ask(SIMILAR, SimilarParams(**asdict(arguments)))


class QuestionArguments(Arguments, frozen=True):
    query: Annotated[str, Meta(min_length=1, max_length=1000)]
    entities: Annotated[
        list[str], Meta(max_length=8, description="What the question is about, if its wording leaves that open.")
    ] = []
    max_hops: Annotated[int, Meta(ge=1, le=MAX_HOPS)] = 2
    include_sources: bool = True
    limit: PageSize = 100


def kag_query(ask: Ask, arguments: QuestionArguments) -> AskReply:
    """Answer a question that spans notes: "List all X", "How is X related to Y?", "What do X and Y share?". Every item
    and step is quoted from a note. For a single passage, use `search`."""
    others = asdict(arguments)
    return ask(ASK, AskParams(question=others.pop("query"), **others))


TOOLS = (Tool(search), Tool(enhanced_search), Tool(similar), Tool(kag_query))
