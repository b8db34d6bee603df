"""Reading a query. Whatever is not an operator is text, so no query is an error."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from crosswire.search.words import STOP_WORDS, UNSPACED_RUN, split_humps, words
from crosswire.store.fulltext import Pattern

_PIECE = re.compile(
    r"""(?P<minus>(?<!\S)-(?=[^\W\d_]|["“]))?
        (?:(?<![^\s-])(?P<field>tag|path|status|type):(?=\S))?
        (?:["“„](?P<quoted>[^"“”]*)["”“]|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE,
)
_QUESTION = re.compile(r"(?:how|why|what|when|where|which|who|is|are|does|do|did|can|should)\s+\S+\s+\S", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s\b")
SENTENCE_WORDS = 6
PASTED_WORDS = 40
SHORTEST_PREFIX = 2
LONGEST_PHRASE = 64

# Beside a word's weight of 1: the same as the start of a longer word, a word within a camel-case identifier, and the
# words of an identifier or a short query in their order.
PREFIX_WEIGHT = 0.6
HUMP_WEIGHT = 0.3
COMPOUND_WEIGHT = 1.0
COMPOUND_WEIGHT_IN_SENTENCE = 0.3
ORDER_WEIGHT = 0.5


class Filter(NamedTuple):
    field: str
    value: str
    negated: bool


@dataclass
class Term:
    """One thing asked for. A note scores by the best of its `forms`. One that is `extra` only refines the order."""

    forms: dict[Pattern, float]
    weight: float = 1.0
    extra: bool = False

    @property
    def typed(self) -> Pattern:
        return next(iter(self.forms))


@dataclass
class Query:
    """`text` is the query without its filters and exclusions."""

    text: str = ""
    terms: list[Term] = field(default_factory=list)
    required: list[Pattern] = field(default_factory=list)
    excluded: list[Pattern] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    is_sentence: bool = False


def parse_query(typed: str) -> Query:
    """In a pasted text, dashes and quotation marks are its own; so are the quotation marks of a sentence."""
    if "\n" in typed.strip() or len(typed.split()) > PASTED_WORDS:
        return query_like(typed)
    query = Query()
    pieces: list[str] = []
    loose: list[str] = []
    for piece in _PIECE.finditer(typed):
        value = piece["bare"] or piece["quoted"]
        pattern = Pattern(tuple(words(value))[:LONGEST_PHRASE])
        if piece["field"]:
            query.filters.append(Filter(piece["field"].lower(), value, bool(piece["minus"])))
        elif piece["minus"]:
            query.excluded += [pattern] if pattern.words else []
        else:
            pieces.append(value)
            if piece["bare"]:
                loose.append(value)
            elif pattern.words:
                query.required.append(pattern)
    query.text = " ".join(pieces)
    query.is_sentence = len(loose) >= SENTENCE_WORDS or bool(_QUESTION.match(query.text))
    terms = _terms(query.text.split(), query.is_sentence)
    if query.is_sentence:
        query.required = []
    elif 1 < len(in_order := words(query.text)) <= LONGEST_PHRASE:
        terms.setdefault(Pattern(tuple(in_order)), Term({Pattern(tuple(in_order)): 1.0}, ORDER_WEIGHT, extra=True))
    last = words(loose[-1])[-1:] if loose and typed.endswith(loose[-1]) and typed[-1].isalnum() else []
    if last and len(last[0]) >= SHORTEST_PREFIX and (term := terms.get(Pattern(tuple(last)))):
        term.forms[Pattern(tuple(last), prefix=True)] = PREFIX_WEIGHT
    query.terms = list(terms.values())
    return query


def query_like(text: str) -> Query:
    """For what resembles a text, which has no operators."""
    terms = list(_terms(text.split(), is_sentence=True).values())
    for term in terms:
        # Or a pasted log would be searched for by the one word that it repeats.
        term.weight = min(term.weight, 1 + math.log(max(term.weight, 1)))
    return Query(text, terms, is_sentence=True)


def _terms(pieces: list[str], is_sentence: bool) -> dict[Pattern, Term]:
    terms: dict[Pattern, Term] = {}

    def add(parts: list[str], weight: float = 1.0, extra: bool = False) -> None:
        pattern = Pattern(tuple(parts[:LONGEST_PHRASE]))
        term = terms.setdefault(pattern, Term({pattern: 1.0}, 0.0, extra))
        term.weight += weight
        term.extra &= extra

    compound_weight = COMPOUND_WEIGHT_IN_SENTENCE if is_sentence else COMPOUND_WEIGHT
    for piece in (_POSSESSIVE.sub("", piece) for piece in pieces):
        parts = words(piece)
        for run in UNSPACED_RUN.findall("".join(part if UNSPACED_RUN.match(part) else " " for part in parts)):
            for pair in list(pairwise(run)) or [(run,)]:
                add(list(pair))
        for part in parts:
            if not UNSPACED_RUN.match(part):
                add([part])
        if len(parts) > 1 and not UNSPACED_RUN.fullmatch("".join(parts[:2])):
            add(parts, compound_weight, extra=is_sentence)
        if (humps := words(split_humps(piece))) != parts:
            for part in humps:
                if part not in parts:
                    add([part], HUMP_WEIGHT, extra=True)
            if len(parts) == 1:
                terms[Pattern(tuple(parts))].forms[Pattern(tuple(humps))] = PREFIX_WEIGHT
    telling = {pattern: term for pattern, term in terms.items() if not STOP_WORDS.issuperset(pattern.words)}
    return telling or terms
