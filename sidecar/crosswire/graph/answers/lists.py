"""The whole of the list that a question asks for, from however many places, and nothing of any other."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from crosswire.knowledge.facts import Listing
from crosswire.knowledge.matching import Wanted, is_made_of, score, wanted_by, weights_of
from crosswire.protocol.knowledge import Item
from crosswire.store.fulltext import Pattern
from crosswire.store.knowledge import KnowledgeTables

LISTS_COMPARED = 400
NOTES_IN_SCOPE = 20
ENOUGH = 0.55
# A list is part of the answer if it fits nearly as well as the best.
NEARLY = 0.945


class Found(NamedTuple):
    """`cut_short` says that more lists fit than were looked at."""

    items: list[Item]
    cut_short: bool = False


def find_items(tables: KnowledgeTables, phrase_of: Callable[[str], Pattern], question: str, limit: int) -> Found:
    wanted = wanted_by(question)
    if not wanted.wording.terms:
        return Found([])
    found = _find(tables, phrase_of, wanted, limit)
    if found.items or not wanted.head:
        return found
    # No label says “views”, but the members of “The 4+1 model” may.
    return _find(tables, phrase_of, wanted.of_anything(), limit, made_of=wanted.head)


def _find(
    tables: KnowledgeTables, phrase_of: Callable[[str], Pattern], wanted: Wanted, limit: int, made_of: str = ""
) -> Found:
    terms = wanted.wording.terms
    total = tables.count_listings()
    weights = weights_of(wanted, lambda term: 1 + math.log(1 + total / (1 + tables.count_listings(term))))
    label, compared = [wanted.head] if wanted.head else terms, max(LISTS_COMPARED, limit)
    candidates = tables.listings(label, terms, compared)
    is_full = len(candidates) == compared
    phrases = {term: phrase_of(wanted.typed[term]) for term in terms}
    if is_full and len(terms) > 1:
        telling = sorted(weights, key=weights.__getitem__)[-4:]
        notes = tables.notes_saying([[phrases[term]] for term in telling], NOTES_IN_SCOPE, within=100_000)
        candidates += tables.listings_in(notes, label, compared)
    candidates = [each for each in candidates if not made_of or is_made_of(each[1], made_of)]
    in_note: defaultdict[str, list[str]] = defaultdict(list)
    for term, phrase in phrases.items():
        for path in tables.notes_among({path for path, _ in candidates}, phrase):
            in_note[path].append(term)
    scores = [score(wanted, weights, listing, path, in_note[path]) for path, listing in candidates]
    least = max(max(scores, default=0) * NEARLY, ENOUGH)
    chosen: defaultdict[str, list[Listing]] = defaultdict(list)
    for (path, listing), fit in zip(candidates, scores, strict=True):
        if fit >= least:
            chosen[path].append(listing)
    items: dict[str, Item] = {}
    for path in sorted(chosen):
        for item in _items_of(path, chosen[path]):
            items.setdefault(item.text.casefold(), item)
    return Found(list(items.values()), is_full and 2 * sum(map(len, chosen.values())) > compared)


def _items_of(path: str, listings: list[Listing]) -> list[Item]:
    """Where one fitting list stands within a member of another, that member is its caption."""
    starts = [listing.members[0].line for listing in listings]
    items = []
    for listing in listings:
        members = [each for each in listing.members if not any(each.line < start <= each.end_line for start in starts)]
        if len(members) == len(listing.members) or not listing.of_headings:
            items += [Item(each.text, path, each.line, listing.labels[0].text) for each in members]
    return sorted(items, key=lambda item: item.line)
