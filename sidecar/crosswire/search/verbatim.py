"""Preferring the notes that have a query as it was typed.

The index knows neither symbols nor accents, and gives `universe` and `university` one stem. So the first notes are
read.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from crosswire.search.lexical import Lexicon
from crosswire.search.query import Query
from crosswire.search.ranking import best_first
from crosswire.search.words import HUMP, SPACED_LETTER, STOP_WORDS, fold, words
from crosswire.store.files import FileTable
from crosswire.store.fulltext import Pattern

NOTES_READ = 10
# The index cannot tell `C++` from `C`, so the notes that have it may be far down.
NOTES_READ_FOR_SYMBOLS = 150
MAX_CHARS_READ = 1_000_000
MAX_PLACES_TRIED = 2000

# The share of its score that a note keeps when it lacks each of these.
WITHOUT_SYMBOLS = WITHOUT_QUOTATION = 0.3
WITHOUT_IDENTIFIER, WITHOUT_WORD, WITHOUT_PHRASE, WITHOUT_ENDING = 0.4, 0.55, 0.6, 0.9

_PUNCTUATION = re.compile(r"""^[(\[{<"'“‘«*`]+|(?:['’]s|(?<=\w\w)\*+)?[)\]}>"'”’»`.,;:!?。，？！]*$""")
_ONLY_PUNCTUATION = frozenset("-–—/?&")
_PLAIN = re.compile(r"[^\W_](?:.*[^\W_])?")
_IDENTIFIER = re.compile(r"[\d_./:@]|[a-z][A-Z]")
_ENDING = re.compile(r"(?<=.{4})(?:ies|e?s|e?d|ing|[ey])$")
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ies", "ied", "e", "y")
# Places that are no edge of a word. A number may follow a `v`, and `C` is not found in `C++` nor `1.2` in `1.2.3`.
_AMID_WORD = rf"(?<={SPACED_LETTER})(?={SPACED_LETTER})(?!{HUMP.pattern})"
_NO_START = re.compile(rf"(?!(?<=v)\d){_AMID_WORD}|(?<=\d\.)\d")
_NO_END = re.compile(rf"{_AMID_WORD}|(?<=\w)(?:\+\+|#(?!\w))|(?<=\d)\.\d")
_GAP = re.compile(r"[^\w.!?]{0,6}")
_SAME_TO_A_READER = {"’": "'", "–": "-", "İ": "I", "**": "", "\\_": "_"}


def _as_read(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for written, read in _SAME_TO_A_READER.items():
        text = text.replace(written, read)
    return text


class _Text:
    def __init__(self, text: str) -> None:
        self._text, self._lowered = text, text.lower()

    @cached_property
    def folded(self) -> "_Text":
        """Without accents, and without the capitals that divide an identifier."""
        return _Text(fold(self._text))

    def _ends_of(self, piece: str) -> Iterator[int]:
        at = -1
        for _ in range(MAX_PLACES_TRIED):
            if (at := self._lowered.find(piece, at + 1)) < 0:
                return
            if not _NO_START.match(self._text, at):
                yield at + len(piece)

    def has(self, piece: str, endings: Sequence[str] = ("",)) -> bool:
        return any(
            self._lowered.startswith(ending, end) and not _NO_END.match(self._text, end + len(ending))
            for end in self._ends_of(piece)
            for ending in endings
        )

    def has_in_a_row(self, pieces: list[str]) -> bool:
        for end in self._ends_of(pieces[0]):
            for piece in pieces[1:]:
                gap = _GAP.match(self._text, end)
                if not gap or (start := self._lowered.find(piece, end, gap.end() + len(piece))) < 0:
                    break
                end = start + len(piece)
            else:
                if not _NO_END.match(self._text, end):
                    return True
        return False


def _pieces(query: Query) -> list[str]:
    """Without the punctuation round them. A tag that is filtered by may be written in another way."""
    tags = {f"#{each.value}" for each in query.filters}
    pieces = [piece for piece in query.text.split() if piece not in tags and piece not in _ONLY_PUNCTUATION]
    bare = (_as_read(_PUNCTUATION.sub("", piece) if words(piece) else piece) for piece in pieces)
    return [piece for piece in bare if fold(piece).strip() and fold(piece).isprintable()]


def _is_symbolic(piece: str) -> bool:
    return not _PLAIN.fullmatch("".join(each for each in fold(piece) if not unicodedata.category(each).startswith("M")))


def symbols_in(query: Query) -> list[str]:
    """The pieces that begin or end with what the index leaves out: `C++`, `.env`, `=>`, an emoji."""
    return [] if query.is_sentence else [fold(piece) for piece in _pieces(query) if _is_symbolic(piece)]


def _share_for(typed: str, text: _Text, is_quoted: bool) -> float:
    """Whoever types no accents may mean them. `user` is found in `getUserName`, but `getUser` is not."""
    piece = typed.lower()
    if (not HUMP.search(typed) and text.has(piece)) or (piece.isascii() and text.folded.has(piece)):
        return 1
    if _is_symbolic(piece):
        return WITHOUT_SYMBOLS
    if is_quoted or _IDENTIFIER.search(typed):
        return WITHOUT_IDENTIFIER
    root = _ENDING.sub("", piece)
    return WITHOUT_ENDING if text.has(root, (*_ENDINGS, f"{root[-1]}ed", f"{root[-1]}ing")) else WITHOUT_WORD


def reordered(scores: dict[str, float], query: Query, lexicon: Lexicon, files: FileTable) -> dict[str, float]:
    """`scores` are best first. The best score stays what it was, whichever note then has it."""
    if query.is_pasted or len(scores) < 2:
        return scores
    pieces = _pieces(query)
    quoted = [[piece.lower() for piece in _pieces(Query(each))] for each in query.quoted]
    phrases = [([piece.lower() for piece in pieces], WITHOUT_PHRASE), *((each, WITHOUT_QUOTATION) for each in quoted)]
    # A note that the index did not find a word in has lost by that already.
    holders = {
        piece: None if _is_symbolic(piece) else lexicon.postings(Pattern(tuple(words(piece))))
        for piece in pieces
        if piece.lower() not in STOP_WORDS and not query.is_sentence
    }
    shares = {}
    read = islice(scores, NOTES_READ_FOR_SYMBOLS if None in holders.values() else NOTES_READ)
    for path, note in lexicon.index.ids(read).items():
        text = _Text(_as_read(f"{path}\n{(files.text(path) or '')[:MAX_CHARS_READ]}"))
        shares[path] = math.prod(share for each, share in phrases if len(each) > 1 and not text.has_in_a_row(each))
        for piece, notes in holders.items():
            if notes is None or note in notes:
                shares[path] *= _share_for(piece, text, any(piece.lower() in each for each in quoted))
    least = min(shares.values(), default=1)
    weighed = {path: score * shares.get(path, least) for path, score in scores.items()}
    scale = max(scores.values()) / (max(weighed.values()) or 1)
    return best_first({path: score * scale for path, score in weighed.items()})
