"""Reading a query. Whatever is not an operator is text, so no query is an error."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from crosswire.search.words import STOP_WORDS, UNSPACED_RUN, split_humps, words
from crosswire.store.fulltext import Pattern

_PIECE = re.compile(
    r"""(?P<minus>(?<!\S)-(?=[^\W_]|["“#])|(?-i:(?<=[^\sA-Z]\ )NOT)\ (?=\S+$))?
        (?:(?<![^\s-])(?:(?P<field>tags?|path|status|type|file|title):|(?P<hash>\#))(?=\S))?
        (?:["“„](?P<quoted>[^"“”]*)["”“]|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE,
)
_FIELD_ALIASES = {"tags": "tag", "title": "file"}
_QUESTION = re.compile(r"(?:how|why|what|when|where|which|who|is|are|does|do|did|can|should)\s+\S+\s+\S", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s\b")
_WILDCARD = re.compile(r"[^*]*\w\*")
_VERSION = re.compile(r"[vV]?[0-9]+(?:\.[0-9]+)+")
SENTENCE_WORDS = 6
PASTED_WORDS, PASTED_CHARS = 40, 1000
SHORTEST_PREFIX = 2
LONGEST_PHRASE = 64

# Beside a word's weight of 1: the same as the start of a longer word, a word within a camel-case identifier, and the
# words of an identifier or a short query in their order.
PREFIX_WEIGHT = 0.6
HUMP_WEIGHT = 0.3
COMPOUND_WEIGHT = 1.0
COMPOUND_WEIGHT_IN_SENTENCE = 0.3
ORDER_WEIGHT = 0.5
RESPELLING_WEIGHT = 0.9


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
    """`text` is the query without its filters and exclusions.

    `doubts` has each piece that may be an operator or just text, such as `-rf` or `#include`, with the filter or
    exclusion that it would be.
    """

    text: str = ""
    terms: list[Term] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    required: list[Pattern] = field(default_factory=list)
    excluded: list[Pattern] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    is_sentence: bool = False
    is_pasted: bool = False
    doubts: dict[str, Filter | Pattern] = field(default_factory=dict)


def parse_query(typed: str, is_operator: Mapping[str, bool] = MappingProxyType({})) -> Query:
    """In a pasted text, dashes and quotation marks are its own. What a sentence quotes is preferred, but not required.

    `is_operator` settles the `doubts` of an earlier reading.
    """
    if "\n" in typed.strip() or len(typed) > PASTED_CHARS or len(typed.split()) > PASTED_WORDS:
        return query_like(typed)
    query = Query()
    pieces: list[str] = []
    loose: list[str] = []
    for piece in _PIECE.finditer(typed):
        value = piece["bare"] or piece["quoted"]
        pattern = Pattern(tuple(words(value))[:LONGEST_PHRASE])
        name = "tag" if piece["hash"] else (piece["field"] or "").lower()
        name = _FIELD_ALIASES.get(name, name)
        operator = Filter(name, value, bool(piece["minus"])) if name else pattern if piece["minus"] else None
        if operator and (piece["hash"] or name in ("type", "file") or (piece["bare"] and not name)):
            query.doubts[piece[0]] = operator
        if operator and is_operator.get(piece[0], not piece["hash"] and name != "file"):
            if isinstance(operator, Filter):
                query.filters.append(operator)
            elif operator.words:
                query.excluded.append(operator)
            # A tag is also a word to show.
            pieces += [piece[0]] if piece["hash"] and not piece["minus"] else []
        elif operator or piece["bare"]:
            pieces.append(piece[0])
            loose.append(piece[0])
        else:
            pieces.append(value)
            query.quoted.append(value)
            query.required += [pattern] if pattern.words else []
    query.text = " ".join(pieces)
    query.is_sentence = len(loose) >= SENTENCE_WORDS or bool(_QUESTION.match(query.text))
    terms = _terms(query.text.split(), query.is_sentence)
    in_order = Pattern(tuple(words(query.text)))
    # Of a sentence such as “to be or not to be”, little else is left to search for.
    if 1 < len(in_order.words) <= LONGEST_PHRASE and (not query.is_sentence or _is_mostly_stop_words(in_order)):
        terms.setdefault(in_order, Term({in_order: 1.0}, ORDER_WEIGHT, extra=True))
    if query.is_sentence:
        terms |= {
            each: Term({each: 1.0}, extra=True) for each in query.required if each not in terms and len(each.words) > 1
        }
        query.required = []
    else:
        _add_respellings(terms, loose)
    still_typing = loose[-1:] if loose and typed.endswith(loose[-1]) and typed[-1].isalnum() else []
    for begun in (*still_typing, *(piece for piece in loose if _WILDCARD.fullmatch(piece))):
        last = tuple(words(begun)[-1:])
        if last and len(last[0]) >= SHORTEST_PREFIX and (term := terms.get(Pattern(last))):
            term.forms[Pattern(last, prefix=True)] = PREFIX_WEIGHT
    query.terms = list(terms.values())
    return query


def _is_mostly_stop_words(phrase: Pattern) -> bool:
    return sum(word not in STOP_WORDS for word in phrase.words) <= 1


def _add_respellings(terms: dict[Pattern, Term], pieces: list[str]) -> None:
    """`wi-fi` and `health check` may be written as one word, and a version with or without its `v`."""
    runs = [tuple(words(piece)) for piece in pieces]
    pairs = [(*first, *second) for first, second in pairwise(runs) if len(first) == len(second) == 1]
    respellings: list[tuple[tuple[str, ...], tuple[str, ...]]]
    respellings = [(run, ("".join(run),)) for run in (*runs, *pairs) if len(run) > 1 and not "".join(run).isdigit()]
    for piece, run in zip(pieces, runs, strict=True):
        if _VERSION.fullmatch(piece):
            respellings.append((run, (run[0][1:] if run[0][0] == "v" else f"v{run[0]}", *run[1:])))
    for run, respelled in respellings:
        if not UNSPACED_RUN.search("".join(run)) and (len(run) > 2 or STOP_WORDS.isdisjoint(run) or run in runs):
            for pattern in terms.keys() & {Pattern(run), *(Pattern((word,)) for word in run)}:
                terms[pattern].forms[Pattern(respelled)] = RESPELLING_WEIGHT


def query_like(text: str) -> Query:
    """For what resembles a text, which has no operators."""
    terms = list(_terms(text.split(), is_sentence=True).values())
    for term in terms:
        # Or a pasted log would be searched for by the one word that it repeats.
        term.weight = min(term.weight, 1 + math.log(max(term.weight, 1)))
    return Query(text, terms, is_sentence=True, is_pasted=True)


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
