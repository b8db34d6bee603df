"""The whole of the list that a question asks for, from however many places, and nothing of any other."""

import math
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from crosswire.knowledge.facts import Listing
from crosswire.knowledge.matching import (
    Wanted,
    best_possible,
    is_labelled_in_full,
    is_made_of,
    plainer,
    score,
    wanted_by,
    weights_of,
)
from crosswire.protocol.knowledge import Item
from crosswire.store.fulltext import Pattern
from crosswire.store.knowledge import KnowledgeTables, StoredListing

LISTS_COMPARED = 400
NOTES_IN_SCOPE = 20
ENOUGH = 0.55
# A list is part of the answer if it fits nearly as well as the best.
NEARLY = 0.945
# Notes differ in how they write a list, so one that is asked for from all of them may fit less well in some.
NEARLY_IN_ANOTHER_NOTE = 0.86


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
    found = _find(tables, phrase_of, wanted.of_anything(), limit, made_of=wanted.head)
    if found.items or not (reworded := plainer(question)):
        return found
    return find_items(tables, phrase_of, reworded, limit)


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
    in_note: defaultdict[str, list[str]] = defaultdict(list)
    for term, phrase in phrases.items():
        for path in tables.notes_among({each.path for each in candidates}, phrase):
            in_note[path].append(term)
    chosen = _fitting(wanted, weights, candidates, in_note, made_of)
    items: list[Item] = []
    seen: set[str] = set()
    for path in sorted(chosen):
        # A step may come twice in one list, but what another note repeats is given once.
        own = {(item.line, item.text): item for item in _items_of(path, chosen[path])}
        items += [item for item in own.values() if item.text.casefold() not in seen]
        seen.update(item.text.casefold() for item in own.values())
    return Found(items, is_full and 2 * sum(map(len, chosen.values())) > compared)


def _fitting(
    wanted: Wanted,
    weights: dict[str, float],
    candidates: list[StoredListing],
    in_note: defaultdict[str, list[str]],
    made_of: str,
) -> dict[str, list[Listing]]:
    """By note. The most promising are scored first, and the rest only while they could still fit."""
    bounds = {each: best_possible(weights, each.terms.split(), each.path, in_note[each.path]) for each in candidates}
    lenience = NEARLY if wanted.is_scoped else NEARLY_IN_ANOTHER_NOTE
    best, best_in, scored = 0.0, defaultdict[str, float](float), []
    for stored in sorted(bounds, key=lambda each: -bounds[each]):
        if bounds[stored] < max(ENOUGH, best * lenience):
            break
        listing, path = stored.unpacked(), stored.path
        if not made_of or is_made_of(listing, made_of):
            fit = score(wanted, weights, listing, path, in_note[path])
            best, best_in[path] = max(best, fit), max(best_in[path], fit)
            scored.append((stored.id, path, listing, fit))
    chosen: defaultdict[str, list[Listing]] = defaultdict(list)
    for _, path, listing, fit in sorted(scored, key=itemgetter(0)):
        is_near = fit >= best * NEARLY or (fit >= best * lenience and is_labelled_in_full(wanted, listing))
        if is_near and fit >= max(ENOUGH, best_in[path] * NEARLY):
            chosen[path].append(listing)
    return chosen


def _items_of(path: str, listings: list[Listing]) -> list[Item]:
    """Where one fitting list stands within a member of another, that member is its caption."""
    starts = [listing.members[0].line for listing in listings]
    items = []
    for listing in listings:
        members = [each for each in listing.members if not any(each.line < start <= each.end_line for start in starts)]
        if len(members) == len(listing.members) or not listing.of_headings:
            items += [Item(each.text, path, each.line, listing.labels[0].text) for each in members]
    return sorted(items, key=lambda item: item.line)
