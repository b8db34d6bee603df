"""Finding the stem that a mistyped word was meant to have."""

from collections.abc import Callable
from string import ascii_lowercase

SHORTEST_WORD = 4
LONGEST_WORD = 40
SHORTEST_WORD_WITH_TWO_SLIPS = 9
SHORTEST_STEM_BEFORE_A_SLIP = 5
LONGEST_ENDING = 6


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
