"""What was probably meant by a word that no note has."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice
from string import ascii_lowercase

from crosswire.search.lexical import Lexicon
from crosswire.search.query import PREFIX_WEIGHT, RESPELLING_WEIGHT, Query, Term
from crosswire.search.words import UNSPACED_RUN, fold
from crosswire.store.facets import Facets
from crosswire.store.fulltext import Pattern

SHORTEST_WORD = 4
LONGEST_WORD = 40
SHORTEST_WORD_WITH_TWO_SLIPS = 9
SHORTEST_STEM_BEFORE_A_SLIP = 5
LONGEST_ENDING = 6
SHORTEST_PART = 3
SHORTEST_STEM_OF_PREFIX = 4
LONGEST_ACRONYM = 5
MAX_GUESSES = 4
CORRECTION_WEIGHT = 0.8
# Looking within words reads every note, so a larger vault gets it last, and for one word of a query.
NOTES_READ_AT_ONCE = 1500
NOTES_SAMPLED, LONGER_WORDS = 20, 6

_ENDINGS = "ation ization ement ing ency ance ence ity ive able ible ness ally".split()  # noqa: SIM905
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")

Forms = dict[Pattern, float]


class Guesser:
    """`absent` has the words that no note has, and `corrections` the stem that stands in for each mistyped one."""

    def __init__(self, lexicon: Lexicon, facets: Facets) -> None:
        self._lexicon = lexicon
        self._facets = facets
        self.corrections: dict[str, str] = {}
        self.absent: list[str] = []

    def amend(self, query: Query) -> None:
        """Add forms to the terms that no note has. The letters of an id such as `SHOP-2` are taken as meant."""
        ids = {fold(each) for each in re.findall(r"\b([^\W\d_]+)-\d", query.text)}
        terms = self._lexicon.most_telling(query.terms)
        unknown = (term for term in terms if len(term.typed.words) == 1 and not (term.extra or self._is_known(term)))
        for term in islice(unknown, MAX_GUESSES):
            word = term.typed.words[0]
            if len(word) <= LONGEST_WORD and word not in ids and not UNSPACED_RUN.match(word):
                term.forms |= self._split(word) or self._guess(word, term, query.is_sentence)

    def _is_known(self, term: Term) -> bool:
        return any(map(self._lexicon.postings, term.forms))

    def _guess(self, word: str, term: Term, in_sentence: bool) -> Forms:
        ways = [self._unfinished] if Pattern((word,), prefix=True) in term.forms else []
        if in_sentence:
            ways += [self._corrected]
        elif self._lexicon.notes <= NOTES_READ_AT_ONCE:
            ways += [self._begun, self._within, self._corrected]
        else:
            ways += [self._begun, self._corrected, self._within]
        self.absent.append(word)
        return next(filter(None, (way(word) for way in ways)), {})

    def _split(self, word: str) -> Forms:
        """`healthcheck` as `health check`, `dont` as `don't`, `usa` as `U.S.A.` and `10000` as `10,000`."""
        splits: list[tuple[str, ...]] = [(word[:at], word[at:]) for at in range(1, len(word))]
        if word.isdigit():
            # `12` is not `1.2`.
            splits = [each for each in splits if min(map(len, each)) > 2] + [tuple(_THOUSANDS.split(word))]
        elif len(word) <= LONGEST_ACRONYM:
            splits.append(tuple(word))
        return {Pattern(each): RESPELLING_WEIGHT for each in splits if self._lexicon.postings(Pattern(each))}

    def _begun(self, word: str) -> Forms:
        start = Pattern((word,), prefix=True)
        return {start: PREFIX_WEIGHT} if len(word) >= SHORTEST_PART and self._lexicon.postings(start) else {}

    def _unfinished(self, word: str) -> Forms:
        """A word that is typed up to the middle of its ending is longer than its stem."""
        known = self._lexicon.stems_from(word[:SHORTEST_STEM_OF_PREFIX]) if len(word) > SHORTEST_STEM_OF_PREFIX else {}
        for end in range(len(word) - 1, max(len(word) - 5, SHORTEST_STEM_OF_PREFIX - 1), -1):
            if word[:end] in known:
                completions = [word + ending[start:] for ending in _ENDINGS for start in range(1, len(ending))]
                if word[:end] in self._lexicon.stem(completions):
                    return {self._as_pattern(word[:end]): PREFIX_WEIGHT}
        return {}

    def _within(self, word: str) -> Forms:
        """`kamera` in `Videokamera`."""
        if len(word) < (SHORTEST_WORD if word.isalpha() and word.isascii() else SHORTEST_PART):
            return {}
        if self._lexicon.notes > NOTES_READ_AT_ONCE and len(self.absent) > 1:
            return {}
        longer = re.compile(rf"(?<![^\W_])(?=[^\W_]{{0,{LONGEST_WORD}}}?{re.escape(word)})[^\W_]++")
        texts = self._facets.containing(word, NOTES_SAMPLED).values()
        found = Counter(each for text in texts for each in longer.findall(text.lower()))
        return {Pattern((each,)): PREFIX_WEIGHT for each, _ in found.most_common(LONGER_WORDS)}

    def _corrected(self, word: str) -> Forms:
        if stem := nearest_stem(word, self._lexicon.stem.of(word), self._lexicon.stems_from):
            self.corrections[word] = stem
            return {self._as_pattern(stem): CORRECTION_WEIGHT}
        return {}

    def _as_pattern(self, stem: str) -> Pattern:
        """FTS5 stems whatever it is asked for, and the stem of a stem may be shorter still."""
        spellings = [stem, f"{stem}e", f"{stem}ed", f"{stem}ation", f"{stem}ement"]
        stems = self._lexicon.stem(spellings)
        word = next((word for word, its in zip(spellings, stems, strict=True) if its == stem), None)
        return Pattern((word or stem,), prefix=not word)


def nearest_stem(word: str, stem: str, stems_from: Callable[[str], dict[str, int]]) -> str | None:
    """`stems_from` gives the known stems with some start, each with its frequency."""
    if not (word.isalpha() and SHORTEST_WORD <= len(word) <= LONGEST_WORD):
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # One slip leaves the first two letters, or has changed them in one of these ways.
    starts = {word[:2], word[1:3], word[1] + word[0], word[0] + word[2]}
    for letter in {*ascii_lowercase, *word}:
        starts |= {letter + word[1:3], letter + word[:2], word[0] + letter + word[1], word[0] + letter + word[2]}
    known = {each: frequency for start in starts for each, frequency in stems_from(start).items()}
    slips = 2 if len(word) >= SHORTEST_WORD_WITH_TWO_SLIPS else 1
    distances: dict[str, float] = {}
    for typed in {word, stem}:
        for each, distance, _ in process.extract(
            typed, list(known), scorer=OSA.distance, score_cutoff=slips, limit=None
        ):
            if len(each) >= SHORTEST_WORD - 1 and each.isalpha():
                distances[each] = min(distance, distances.get(each, distance))
    # A slip in the ending keeps the stemmer from taking it off.
    for end in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM_BEFORE_A_SLIP), len(word)):
        if word[:end] in known:
            distances.setdefault(word[:end], 1.5 - end / 100)
    return min(distances, key=lambda each: (distances[each], -known[each], each), default=None)
