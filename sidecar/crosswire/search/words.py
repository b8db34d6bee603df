"""Words as the full-text index sees them: without case or accents, and with identifiers and unspaced scripts split."""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul. Each character is a word of the index, and is searched for in pairs.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
SPACED_LETTER = f"[^\\W_{_UNSPACED}]"
# `\w` lacks the vowel signs of Indic scripts.
_WORD = re.compile(f"[{_UNSPACED}]|(?:{SPACED_LETTER}+|[\u0900-\u0963\u0966-\u0dff])++")
_ASCII_WORD = re.compile("[a-z0-9]+")
_NON_ASCII_RUN = re.compile("[^\x00-\x7f]+")
# A character that folding may change, with the half-width voicing mark that folding joins to it.
_CLUSTER = re.compile("[^\x00-\x7f\u3400-\u9fff\uac00-\ud7a3][\uff9e\uff9f]?")
# Accents, Hebrew and Arabic vowel points, soft hyphens, kashidas, joiners and variation selectors.
_ACCENTS = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\u2060\ufe00-\ufe0f]"
)
_SAME_LETTERS = {
    **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}),
    # The Persian yeh and kaf as the Arabic ones, the digits of both as ASCII, and katakana as hiragana.
    **str.maketrans({"\u06cc": "\u064a", "\u06a9": "\u0643"}),
    **{zero + digit: str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    **{katakana: chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)},
}
_HUMP = r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))"
HUMP = re.compile(_HUMP)
_FROM_HUMP = re.compile(f"{_HUMP}[A-Za-z0-9]*")
_ALPHANUMERIC = string.ascii_letters + string.digits
LONGEST_IDENTIFIER = 80

STOP_WORDS = frozenset(
    """a about also am an and any are as at be because been being both but by can could did do does for from had has
    have he her him his how i if in into is it its me my no nor not of on or our s she should so such t than that the
    their them then there these they this those to us was we were what when where which while who whom whose why will
    with would you your""".split()  # noqa: SIM905
)


@lru_cache(4096)
def _fold_run(run: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", run.replace("™", " ")))
    return unicodedata.normalize("NFC", bare).casefold().translate(_SAME_LETTERS)


def fold(text: str) -> str:
    """Without case, accents or compatibility forms."""
    return text.lower() if text.isascii() else _NON_ASCII_RUN.sub(lambda run: _fold_run(run[0]), text).lower()


def fold_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The folded text, and where each of its characters, and its end, stood in `text`."""
    if text.isascii() or all(len(_fold_run(each)) == len(each) for each in set(_CLUSTER.findall(text))):
        return fold(text), range(len(text) + 1)
    folded, offsets, done = "", list[int](), 0
    for cluster in _CLUSTER.finditer(text):
        start, plain = cluster.start(), _fold_run(cluster[0])
        folded += text[done:start] + plain
        offsets += [*range(done, start), *[start] * len(plain)]
        done = cluster.end()
    return (folded + text[done:]).lower(), [*offsets, *range(done, len(text) + 1)]


def words(text: str) -> list[str]:
    folded = fold(text)
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


def split_humps(identifier: str) -> str:
    """`parseHTTPHeader` gives `parse HTTP Header`."""
    return HUMP.sub(r" \g<0>", identifier)


def searchable(text: str) -> str:
    """The text to give FTS5 in place of this. The words within each camel-case identifier follow at its end."""
    identifiers: dict[str, None] = {}
    for tail in _FROM_HUMP.finditer(text):
        before = text[max(tail.start() - LONGEST_IDENTIFIER, 0) : tail.start()]
        identifier = before[len(before.rstrip(_ALPHANUMERIC)) :] + tail[0]
        if len(identifier) <= LONGEST_IDENTIFIER:
            identifiers[identifier] = None
    if not text.isascii():
        text = _NON_ASCII_RUN.sub(lambda run: _searchable_run(run[0]), text)
    return f"{text}\n{split_humps(' '.join(identifiers))}" if identifiers else text


@lru_cache(4096)
def _searchable_run(run: str) -> str:
    return UNSPACED_RUN.sub(lambda unspaced: f" {' '.join(unspaced[0])} ", _fold_run(run))
