"""Tools for following the graph of plans and code."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from crosswire.errors import InvalidRequestError
from crosswire.mcp.retrieval import Hits, HitStart, paged_search
from crosswire.mcp.tool import Arguments, Ask, PageSize, PageStart, Tool
from crosswire.protocol.base import Depth, Relation, Text
from crosswire.protocol.code import IMPACT, RELATED, ImpactParams, ImpactReply, Kinship, RelatedParams, RelatedReply
from crosswire.protocol.search import SearchParams
from crosswire.protocol.team import CYPHER, CypherParams, CypherReply
from crosswire.protocol.trace import TRACE, Direction, TraceParams, TraceReply

Target = Annotated[Text, Meta(description="A file's path, a symbol's name, or the id of a task or plan.")]
Repository = Annotated[Text, Meta(description="Keep to one attached repository, by its name or folder.")]


class TraverseArguments(Arguments, frozen=True):
    id: Target
    direction: Annotated[Direction, Meta(description="up: what it needs; down: what needs it.")] = "both"
    depth: Depth = 2
    relations: Annotated[list[Relation], Meta(description="By default, those that mean a dependency.")] = []
    repository: Repository | None = None
    limit: PageSize = 50
    offset: PageStart = 0


def graph_traverse(ask: Ask, arguments: TraverseArguments) -> TraceReply:
    """Walk the graph from a task, note, file or symbol along chosen relations, nearest first. Use it for chains: what
    blocks a task, what a function calls in the end."""
    return ask(TRACE, TraceParams(**asdict(arguments)))


class DependenciesArguments(Arguments, frozen=True):
    target: Target
    depth: Depth = 3
    repository: Repository | None = None
    limit: PageSize = 25
    offset: PageStart = 0


def graph_dependencies(ask: Ask, arguments: DependenciesArguments) -> ImpactReply:
    """Before changing code, see what it depends on, what depends on it, an impact score from 0 to 1, and the unfinished
    tasks that the change would reach. A task as target stands for its files."""
    return ask(IMPACT, ImpactParams(**asdict(arguments)))


class RelatedArguments(Arguments, frozen=True):
    seeds: Annotated[list[Target], Meta(min_length=1, max_length=100)]
    relations: list[Kinship] = []
    depth: Depth = 1
    repository: Repository | None = None
    limit: PageSize = 20
    offset: PageStart = 0


def graph_context(ask: Ask, arguments: RelatedArguments) -> RelatedReply:
    """Find what to read around some files or symbols: imports, callers, callees, siblings and the notes that document
    them, most relevant first, each with its reason."""
    return ask(RELATED, RelatedParams(**asdict(arguments)))


class GraphSearchArguments(Arguments, frozen=True):
    query: Annotated[Text, Meta(description="A pattern in plain words. Give this or `cypher`.")] | None = None
    cypher: (
        Annotated[
            str, Meta(min_length=1, max_length=65_536, description="A read-only query for the team's graph server.")
        ]
        | None
    ) = None
    parameters: Annotated[dict[str, Any], Meta(description="Values for the $names in `cypher`.")] = {}
    limit: PageSize = 25
    offset: HitStart = 0


class GraphAnswer(Struct):
    """`found` answers a `query`; `table` answers `cypher`, which pages by its own SKIP."""

    found: Hits | None = None
    table: CypherReply | None = None


def graph_search(ask: Ask, arguments: GraphSearchArguments) -> GraphAnswer:
    """Ask the graph in plain words: "callers of X", "who imports X", "subclasses of X", "what blocks 0041", "who
    modifies auth.ts". If the user has set up a team graph server, `cypher` queries that instead; its labels are the
    entity types, capitalised (Task, File)."""
    if arguments.cypher and not arguments.query:
        params = CypherParams(query=arguments.cypher, parameters=arguments.parameters, limit=arguments.limit)
        return GraphAnswer(table=ask(CYPHER, params))
    if arguments.query and not arguments.cypher:
        pattern = SearchParams(query=arguments.query, strategy="graph", top_k=arguments.limit)
        return GraphAnswer(found=paged_search(ask, pattern, arguments.offset))
    raise InvalidRequestError("Give either `query` or `cypher`.")


TOOLS = (Tool(graph_traverse), Tool(graph_dependencies), Tool(graph_context), Tool(graph_search))
