"""Finding a query's words in a text, and cutting out the stretch that shows them best."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from crosswire.search.query import Term
from crosswire.search.words import UNSPACED_RUN, fold, fold_with_offsets
from crosswire.store.fulltext import Stemmer

SNIPPET_CHARS = 220
CHARS_BEFORE_MATCH = 50
MAX_MARKS_PER_WORD = 20

_WORD_END = re.compile(r"(?:[^\W_]+|[\u0900-\u0963\u0966-\u0dff])*+")
# What only gets in the way of reading one line. None of it spans lines, so lines can still be counted afterwards.
_MARKUP = re.compile(
    r"^[ \t>]*+(?:[-*+] (?:\[.\] )?|#+ |```.*|~~~.*|[-:| ]++$)?|\*\*|==|~~|`+|!?\[\[|\]\]|<!--[^\n>]*+>"
    r"|!?\[([^\[\]\n]*+)\]\([^()\n]*+\)",
    re.MULTILINE,
)
_SPACE = re.compile(r"\s+")


class Mark(NamedTuple):
    start: int
    end: int
    term: int


class Snippet(NamedTuple):
    """`matches` count UTF-16 code units. `line` is that of the first, from 0 for the text's first."""

    text: str
    matches: list[tuple[int, int]]
    line: int


class _Needle(NamedTuple):
    """`root` starts every form of the word. Without a `stem`, whatever starts with it matches."""

    root: str
    stem: str
    term: int


class _Folded(NamedTuple):
    """`offsets` lead from `text` back to `written`."""

    written: str
    text: str
    offsets: Sequence[int]

    @classmethod
    def of(cls, written: str) -> "_Folded":
        return cls(written, *fold_with_offsets(written))

    def words_from(self, root: str) -> Iterator[tuple[int, int]]:
        """Words, and the parts of identifiers, that start with `root`."""
        text, start = self.text, -1
        for _ in range(MAX_MARKS_PER_WORD):
            if (start := text.find(root, start + 1)) < 0:
                return
            end = start + len(root)
            if _is_unspaced(root) or _has_symbols(root):
                yield start, end
            elif not start or self._is_boundary(start):
                whole = _WORD_END.match(text, end)
                assert whole
                if whole[0].isascii() and self.written[self.offsets[end] : self.offsets[whole.end()]] == whole[0]:
                    yield start, whole.end()
                    continue
                part_end = next((at for at in range(end, whole.end()) if self._is_boundary(at)), whole.end())
                yield start, part_end
                if part_end < whole.end() and text[part_end : whole.end()].isascii():
                    yield start, whole.end()

    def _is_boundary(self, at: int) -> bool:
        before, here = self.text[at - 1], self.text[at]
        if not before.isalnum() or _is_unspaced(before) or _is_unspaced(here):
            return True
        written, at = self.written, self.offsets[at]
        return written[at].isupper() and (not written[at - 1].isupper() or written[at + 1 : at + 3].islower())


class Highlighter:
    def __init__(self, terms: list[Term], stem: Stemmer) -> None:
        self._stem = stem
        self._weights = [term.weight for term in terms]
        needles: dict[tuple[str, str], int] = {}
        for number, term in sorted(enumerate(terms), key=lambda each: each[1].extra):
            for pattern in term.forms if term.weight else ():
                if UNSPACED_RUN.fullmatch(joined := "".join(pattern.words)) or _has_symbols(joined):
                    needles.setdefault((joined, ""), number)
                    continue
                for word, its in zip(pattern.words, stem(pattern.words), strict=True):
                    root = commonprefix([word, its[:-1] if len(its) > 3 else its]) or word  # noqa: RUF071
                    needles.setdefault((word, "") if pattern.prefix else (root, its), number)
        self._needles = [_Needle(*needle, number) for needle, number in needles.items()]

    def estimate(self, text: str) -> float:
        """Quick, and never less than `score`."""
        folded = fold(text)
        return self.weigh({term for root, _, term in self._needles if root in folded})

    def terms_in(self, text: str) -> set[int]:
        folded = _Folded.of(_composed(text))
        return {each.term for each in self._needles if each.root in folded.text and any(self._find(each, folded))}

    def score(self, text: str) -> float:
        """The weight of the terms that the text has."""
        return self.weigh(self.terms_in(text))

    def weigh(self, terms: set[int]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))

    def _find(self, needle: _Needle, folded: _Folded) -> Iterator[Mark]:
        for start, end in folded.words_from(needle.root):
            if not needle.stem or self._stem.of(folded.text[start:end]) == needle.stem:
                yield Mark(folded.offsets[start], folded.offsets[end], needle.term)

    def _marks(self, text: str) -> list[Mark]:
        folded = _Folded.of(text)
        return sorted(mark for each in self._needles if each.root in folded.text for mark in self._find(each, folded))

    def snippet(self, text: str, *, markdown: bool = True) -> Snippet:
        text = _composed(text)
        plain = without_markup(text) if markdown else text
        if not (marks := self._marks(plain)) and (marks := self._marks(text)):
            plain = text
        first = self._start_of_best_stretch(marks)
        anchor = first.start if first else len(plain) - len(plain.lstrip())
        start, end = _window(plain, anchor)
        shown = "…" if plain[:start].strip() else ""
        matches: list[tuple[int, int]] = []
        for mark in marks:
            if max(start, mark.start) < mark.end <= end:
                between = _SPACE.sub(" ", plain[start : mark.start])
                shown += between if shown.strip("…") else between.lstrip()
                begins = matches.pop()[0] if matches and mark.start <= start else _utf16_length(shown)
                shown += plain[max(start, mark.start) : mark.end]
                matches.append((begins, _utf16_length(shown)))
                start = mark.end
        shown = (shown + _SPACE.sub(" ", plain[start:end])).strip()
        return Snippet(shown + "…" * bool(plain[end:].strip()), matches, plain.count("\n", 0, anchor))

    def _start_of_best_stretch(self, marks: list[Mark]) -> Mark | None:
        best, best_weight, most = None, -1.0, self.weigh({mark.term for mark in marks})
        for at, first in enumerate(marks):
            end = bisect_left(marks, (first.start + SNIPPET_CHARS - CHARS_BEFORE_MATCH,), at)
            if (weight := self.weigh({mark.term for mark in marks[at:end]})) > best_weight:
                best, best_weight = first, weight
            if weight == most:
                break
        return best


def without_markup(text: str) -> str:
    return _MARKUP.sub(lambda markup: markup[1] or "", text)


@lru_cache(1024)
def _has_symbols(text: str) -> bool:
    return not _WORD_END.fullmatch(text)


@lru_cache(1024)
def _is_unspaced(text: str) -> bool:
    return bool(UNSPACED_RUN.match(text))


def _window(text: str, anchor: int) -> tuple[int, int]:
    """From the start of the anchor's line if that is near, and between words."""
    earliest = max(min(anchor - CHARS_BEFORE_MATCH, len(text) - SNIPPET_CHARS), 0)
    start = text.rfind("\n", earliest, anchor) + 1 or (earliest and (text.find(" ", earliest, anchor) + 1 or earliest))
    end = start + SNIPPET_CHARS
    return start, len(text) if end >= len(text) else max(text.rfind(" ", end - 30, end + 1), 0) or end


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
