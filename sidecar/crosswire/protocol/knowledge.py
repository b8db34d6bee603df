"""Questions across notes, and the extractors whose facts answer them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.protocol.base import Limit, NoParams, Offset, Operation, Params, Text

ConceptType = Literal["concept", "person", "organisation", "section"]
Predicate = Literal["mentions", "defines", "relates_to", "contains", "part_of"]
AnswerKind = Literal["list", "relation", "shared", "about", "none"]
Provider = Literal["builtin", "spacy", "ollama", "openai", "anthropic"]

MAX_HOPS = 4


class AskParams(Params, frozen=True):
    """`entities` names what the question is about, where its wording leaves that open. `limit` bounds `items`."""

    question: Annotated[str, Meta(min_length=1, max_length=1000)]
    entities: Annotated[list[Annotated[str, Meta(min_length=1, max_length=200)]], Meta(max_length=8)] = []
    max_hops: Annotated[int, Meta(ge=1, le=MAX_HOPS)] = 2
    include_sources: bool = True
    limit: Limit = 200


class Concept(Struct, frozen=True):
    """Something that the notes speak of, with the place that best introduces it."""

    id: str
    name: str
    type: ConceptType
    confidence: float
    path: str
    line: int


class Statement(Struct, frozen=True):
    """A relation between two concepts, by name. `wording` is the note's own verb, where it has one."""

    subject: str
    predicate: Predicate
    object: str
    confidence: float
    path: str
    line: int
    quote: str
    wording: str = ""
    extractor: str = "builtin"


class Item(Struct, frozen=True):
    """A member of a list, or a concept that is shared. `group` is the label that it stands under."""

    text: str
    path: str
    line: int
    group: str = ""


class Source(Struct, frozen=True):
    """A place that the answer rests on."""

    path: str
    line: int
    quote: str


class AskReply(Struct):
    """`answer` is one sentence to show above the rest. With no evidence, `kind` is `none` and `answer` says so.

    Each of `paths` leads from one concept to the other, as indexes into `relations`. `omitted` counts the items past
    the limit.
    """

    kind: AnswerKind
    answer: str
    entities: list[Concept] = []
    relations: list[Statement] = []
    paths: list[list[int]] = []
    items: list[Item] = []
    sources: list[Source] = []
    omitted: int = 0


class ExtractorStatus(Struct):
    """`passages` counts those that it has read; `failed`, those of them for which its reply was unusable."""

    name: str
    active: bool
    passages: int
    failed: int
    cost: float


class KnowledgeStatusReply(Struct):
    """`pending` counts the passages that the chosen extractor has yet to read."""

    extractor: str
    passages: int
    pending: int
    concepts: int
    relations: int
    lists: int
    kept: list[ExtractorStatus]
    detail: str


class PendingParams(Params, frozen=True):
    """`after` is the digest of the last passage of the page before."""

    after: Annotated[str, Meta(max_length=64)] = ""
    limit: Annotated[int, Meta(ge=1, le=5000)] = 500


class PendingPassage(Struct, frozen=True):
    digest: str
    text: str


class PendingReply(Struct):
    passages: list[PendingPassage]


class FactsParams(Params, frozen=True):
    """`path` is a note or a folder."""

    extractor: Text | None = None
    path: Text | None = None
    limit: Limit = 100
    offset: Offset = 0


class FactsReply(Struct):
    """`limit` and `offset` apply to each list, and `next_offset` is set when either goes on."""

    entities: list[Concept]
    relations: list[Statement]
    next_offset: int | None


class DropParams(Params, frozen=True):
    """An extractor as `knowledge.status` names it, or a provider for all of its models."""

    extractor: Text
    # Forget only the unusable replies, so that those passages are read again.
    only_failed: bool = False


class DropReply(Struct):
    passages: int


ASK = Operation("ask", AskParams, AskReply, "Answer a list or relation question from the notes, with its sources.")
KNOWLEDGE_STATUS = Operation(
    "knowledge.status", NoParams, KnowledgeStatusReply, "Say what has been extracted, and by which extractor."
)
KNOWLEDGE_PENDING = Operation(
    "knowledge.pending", PendingParams, PendingReply, "Give the passages that the chosen extractor has yet to read."
)
KNOWLEDGE_FACTS = Operation("knowledge.facts", FactsParams, FactsReply, "List the concepts and relations extracted.")
KNOWLEDGE_DROP = Operation(
    "knowledge.drop", DropParams, DropReply, "Forget what an optional extractor made of this vault.", writes=True
)
