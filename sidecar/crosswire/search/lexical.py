"""Ranking notes by their words: BM25 from FTS5, a term at a time."""

import heapq
import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, lru_cache
from operator import itemgetter

from crosswire.search.query import PREFIX_WEIGHT, Query, Term
from crosswire.search.words import STOP_WORDS
from crosswire.store.fulltext import FullText, Pattern, Stemmer

MAX_TERMS = 48
MAX_TERMS_WEIGHED = 400
ENOUGH_NOTES = 400
MAX_REMEMBERED_POSTINGS = 150_000
# What a note gains when the query says all of one of its names, as a share of the weight of those words.
NAME_BONUS = 1.0
NAMES_COMPARED = 30


@dataclass
class Matches:
    """`terms` are those that were searched for, each weighed by its rarity; `scores` are by the index's note ids."""

    terms: list[Term] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)
    # Of a few keywords: how many each note has, and the share of its score that a note with so many keeps.
    found_in: Counter[int] = field(default_factory=Counter)
    shares: list[float] = field(default_factory=list)

    def completeness(self, note: int) -> float:
        return self.shares[self.found_in.get(note, 0)] if self.shares else 1


class Lexicon:
    """Remembers what it has read, so make a new one when the index changes."""

    def __init__(self, index: FullText, stem: Stemmer) -> None:
        self.index = index
        self.stem = stem
        self.notes = index.count()
        self.frequency = lru_cache(20_000)(index.frequency)
        self.stems_from = cache(index.stems_from)
        self._postings: dict[Pattern, dict[int, float]] = {}
        self._remembered = 0

    def rarity(self, frequency: int) -> float:
        return math.log(1 + (self.notes - frequency + 0.5) / (frequency + 0.5))

    def postings(self, pattern: Pattern) -> dict[int, float]:
        if pattern not in self._postings:
            if self._remembered > MAX_REMEMBERED_POSTINGS:
                self._postings, self._remembered = {}, 0
            self._postings[pattern] = self.index.saturations(pattern, self.notes)
            self._remembered += len(self._postings[pattern]) + 1
        return self._postings[pattern]

    def match(self, query: Query) -> Matches:
        matches = Matches()
        scores, found_in = matches.scores, matches.found_in
        for term in self.most_telling(query.terms):
            best, rarity = self._best_of(term.forms)
            weight = term.weight * rarity
            matches.terms.append(Term(term.forms, weight, term.extra))
            for note, saturation in best.items():
                scores[note] = scores.get(note, 0.0) + weight * saturation
            if not (term.extra or query.is_sentence) and len(query.terms) > 1:
                found_in.update(best.keys())
        # Someone who types a few keywords wants the notes that have all of them.
        if not query.is_sentence and (most := max(found_in.values(), default=0)) > 1:
            shares = matches.shares = [(max(count, 0.5) / most) ** 2 for count in range(most + 1)]
            matches.scores = {note: score * shares[found_in.get(note, 0)] for note, score in scores.items()}
        return matches

    def most_telling(self, terms: list[Term]) -> list[Term]:
        if len(terms) <= MAX_TERMS:
            return terms
        terms = heapq.nlargest(MAX_TERMS_WEIGHED, terms, key=lambda term: term.weight)
        present = [term for term in terms if self.frequency(term.typed)]
        return heapq.nlargest(MAX_TERMS, present, key=lambda t: t.weight * self.rarity(self.frequency(t.typed)))

    def _best_of(self, forms: dict[Pattern, float]) -> tuple[dict[int, float], float]:
        """Each note's score by its best form, and the rarity of the first form that any note has."""
        found: list[tuple[dict[int, float], float]] = []
        for pattern, weight in forms.items():
            # Where many notes have the very word, those with a longer one would not be among the first.
            if not (found and len(found[0][0]) > ENOUGH_NOTES) and (postings := self.postings(pattern)):
                found.append((postings, weight))
        if not found:
            return {}, 0.0
        (best, first_weight), *others = found
        rarity = self.rarity(len(best))
        for postings, weight in others:
            share = weight / first_weight * min(self.rarity(len(postings)) / rarity, 1)
            best = {note: share * saturation for note, saturation in postings.items()} | best
        return best, rarity * first_weight

    def ranked(self, matches: Matches, count: int, among: Collection[str] | None = None) -> dict[str, float]:
        """The best notes by path, best first."""
        scores = matches.scores
        if among is not None:
            scores = {note: scores[note] for note in self.index.ids(among).values() if note in scores}
        count = max(count, NAMES_COMPARED)
        if len(scores) > count:
            least = sorted(scores.values())[-count]
            scores = {note: score for note, score in scores.items() if score >= least}
        paths = self.index.paths(scores)
        by_path = sorted((path, scores[note]) for note, path in paths.items())
        best = dict(sorted(by_path, key=itemgetter(1), reverse=True)[:count])
        ids = {path: note for note, path in paths.items()}
        for path, bonus in self._name_bonuses(matches.terms, list(best)[:NAMES_COMPARED]).items():
            best[path] += bonus * matches.completeness(ids[path])
        return dict(sorted(best.items(), key=itemgetter(1), reverse=True))

    def scores_of(self, matches: Matches, paths: Collection[str]) -> dict[str, float]:
        return {path: matches.scores[note] for path, note in self.index.ids(paths).items() if note in matches.scores}

    def _name_bonuses(self, terms: list[Term], paths: list[str]) -> dict[str, float]:
        weights: dict[str, float] = {}
        prefixes: dict[str, float] = {}
        for term in terms:
            for pattern in () if term.extra else term.forms:
                for stem in self.stem(pattern.words):
                    (prefixes if pattern.prefix else weights).setdefault(stem, term.weight / len(pattern.words))
        names = [
            (path, [word for word in name.split() if word not in STOP_WORDS])
            for name, path in self.index.names_of(paths)
        ]
        self.stem([word for _, name in names for word in name])
        bonuses: dict[str, float] = {}
        for path, name in names:
            stems = set(self.stem(name))
            said = [weights[stem] for stem in stems & weights.keys()]
            for prefix, weight in prefixes.items():
                if prefix not in stems and any(word.startswith(prefix) for word in name):
                    said.append(weight * PREFIX_WEIGHT)
            if said:
                bonus = NAME_BONUS * sum(said) * min(len(said) / len(stems), 1) ** 2
                bonuses[path] = max(bonus, bonuses.get(path, 0))
        return bonuses
