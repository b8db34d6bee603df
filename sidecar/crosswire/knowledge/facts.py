"""What extractors find."""

import zlib
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct, msgpack

from crosswire.protocol.base import Relation
from crosswire.protocol.knowledge import ConceptType, Predicate

S = TypeVar("S", bound=Struct)

BUILTIN = "builtin"


class Sentence(Struct, array_like=True, gc=False):
    """Plain text, with its line breaks. Sentences of one paragraph, item or row have the same `block_line`.

    `parent_line` is the `block_line` of the item that it is nested in.
    """

    line: int
    block_line: int
    text: str
    parent_line: int | None = None


class Mention(Struct, array_like=True, gc=False):
    """`sentence` is an index within the passage. A link `means` its target, whatever its label says."""

    name: str
    confidence: float
    sentence: int = 0
    type: ConceptType = "concept"
    means: str = ""
    defined: bool = False


class Triple(Struct, array_like=True, gc=False):
    subject: str
    predicate: Predicate
    object: str
    confidence: float
    wording: str = ""
    sentence: int = 0


class Extraction(Struct, array_like=True):
    mentions: list[Mention] = []
    triples: list[Triple] = []


class Reading(Struct, array_like=True):
    """A passage as sentences, and what each extractor made of it. `title` is what its note is about."""

    title: str
    heading: str
    sentences: list[Sentence]
    extractions: dict[str, Extraction] = {}

    @property
    def text(self) -> str:
        """All that an optional extractor is given: a sentence a line."""
        return "\n".join(" ".join(sentence.text.split()) for sentence in self.sentences)


class Alias(Struct, frozen=True):
    """Another name for `target`. A title is an alias of itself."""

    name: str
    target: str
    line: int
    kind: Literal["title", "alias", "abbreviation"]


class Label(Struct, array_like=True, frozen=True, gc=False):
    """Words that may say what a list holds, and how likely they are to. A `kind` names one member, not the list.

    A `joined` label is the list's first label with the heading above that.
    """

    text: str
    weight: float = 1.0
    kind: bool = False
    joined: bool = False


class Member(Struct, array_like=True, gc=False):
    """`end_line` takes in whatever is nested below it."""

    line: int
    end_line: int
    text: str


class Listing(Struct, array_like=True):
    """Things that a note sets side by side. `trail` has the headings and items above them, outermost first."""

    labels: list[Label]
    trail: list[str]
    members: list[Member]
    title: str = ""
    of_headings: bool = False


class ReadingRow(NamedTuple):
    digest: str | None
    applied: str
    keys: str
    data: bytes


class ListRow(NamedTuple):
    labels: str
    context: str
    data: bytes


class NameRow(NamedTuple):
    key: str
    target: str
    name: str
    target_name: str
    kind: str


class ConceptRow(NamedTuple):
    """What a note adds to the shared graph. `other` is the far end of a RELATED_TO."""

    key: str
    name: str
    relation: Relation
    other: str
    line: int
    confidence: float


class NoteRows(NamedTuple):
    readings: list[ReadingRow]
    lists: list[ListRow]
    names: list[NameRow]
    concepts: list[ConceptRow]


def pack(value: Struct) -> bytes:
    return zlib.compress(msgpack.encode(value), 1)


def unpack(data: bytes, shape: type[S]) -> S:
    return msgpack.decode(zlib.decompress(data), type=shape)
