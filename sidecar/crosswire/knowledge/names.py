"""When two spellings are one name, and when two words are one term."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from crosswire.knowledge.english import FUNCTION_WORDS, IRREGULAR

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_PIECE = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+(?:\+\+|#)?")
_TERM = re.compile(rf"[{CJK}]+|\d+(?:\.\d+)*|[^\W\d_{CJK}]+(?:\+\+|#)?")
_IS_CJK = re.compile(f"[{CJK}]")
# Of the scripts before those of `CJK`. Leaving those out instead would take milliseconds to compile.
_SPACED_LETTER = r"(?=[\0-\u1fff])[^\W_]"
_ARTICLE = re.compile(r"(?:the|an?) +(?=\S{2})", re.IGNORECASE)
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s\b")
_POSSESSIVE = re.compile(r"['’]s\b")
_BRITISH = re.compile(r"(?<=[a-z]{3})(?:is(?=(?:e|ed|er|ing|ation)$)|ou(?=r(?:al)?$))")
_VOWEL = re.compile("[aeiouy]")
_SINGULARS = {"criteria": "criterion", "people": "person", "indices": "index", "children": "child", "apis": "api"}
_NOT_PLURAL = frozenset({"news", "series", "species", "windows", "alias", "bias", "canvas", "lens", "aws", "ios"})


def _fold(text: str) -> str:
    text = _PLURAL_ACRONYM.sub("", _POSSESSIVE.sub("", text))
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
    return text.casefold()


def singular(word: str) -> str:
    if word in _SINGULARS:
        return _SINGULARS[word]
    if not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in _NOT_PLURAL or not _VOWEL.search(word):
        return word
    if word.endswith("ies") and len(word) > 4 and not word.endswith(("movies", "cookies")):
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "xes", "tuses", "iases", "ches", "buses")) and word not in ("caches", "abuses"):
        return word[:-2]
    return word[:-1] if len(word) > 3 else word


def is_plural(word: str) -> bool:
    return singular(word.casefold()) != word.casefold() or bool(_PLURAL_ACRONYM.search(word))


def _american(word: str) -> str:
    return _BRITISH.sub(lambda found: "iz" if found[0] == "is" else "o", word)


def without_article(name: str) -> str:
    found = _ARTICLE.match(name)
    return name[found.end() :] if found else name


@lru_cache(maxsize=1 << 14)
def key_of(name: str) -> str:
    """The same for “Event bus”, “EventBus” and “the event-buses”; never the same for names whose numbers differ."""
    return ["", *keys_along(pieces_of(without_article(name)))][-1]


def pieces_of(text: str) -> list[str]:
    return _PIECE.findall(_fold(text))


def keys_along(pieces: Iterable[str]) -> Iterator[str]:
    """The key of the first piece, of the first two, and so on."""
    start = ""
    for piece in pieces:
        if piece[0].isdigit() and start[-1:].isdigit():
            start += "."
        within, last = _forms(piece)
        yield start + last
        start += within


@lru_cache(maxsize=1 << 14)
def _forms(piece: str) -> tuple[str, str]:
    return _american(piece), _american(singular(piece))


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """Of a word in lower case. Joins its inflections, and leaves derived words apart."""
    word = _american(singular(IRREGULAR.get(word, word)))
    if word.endswith("ied") and len(word) > 4:
        return word[:-3] + "y"
    for suffix in ("ing", "ed"):
        base = word.removesuffix(suffix)
        if base != word and len(base) > 2 and _VOWEL.search(base) and not word.endswith("eed"):
            return base[:-1] if base[-1] == base[-2] and base[-1] not in "lsd" else base
    return word.removesuffix("e") if len(word) > 3 else word


def words_of(text: str) -> list[str]:
    """In lower case. Scripts without spaces give each pair of neighbouring characters."""
    words: list[str] = _TERM.findall(_fold(text))
    if text.isascii():
        return words
    return [
        part
        for word in words
        for part in ([word[at : at + 2] for at in range(max(len(word) - 1, 1))] if _IS_CJK.match(word) else [word])
    ]


def pattern_of(names: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the names in running text, however it is spaced, cased or numbered."""
    return re.compile("|".join(sorted(filter(None, map(_pattern, set(names))), key=lambda p: (-len(p), p))) or "(?!)")


def _pattern(name: str) -> str:
    name = _PLURAL_ACRONYM.sub("", without_article(name))
    pieces = _PIECE.findall(name)
    if not pieces:
        return ""
    # “IT” and “US” are not “it” and “us”.
    cased = name.casefold() in FUNCTION_WORDS
    if not cased:
        pieces[-1] = singular(pieces[-1].lower())
    units = [unit for piece in pieces for unit in ([piece] if piece[0].isdigit() else piece)]
    # “CRDTs” are more than one CRDT, but “HTTPS” is not more than one HTTP.
    plural = "(?:e?s)?" if _VOWEL.search(pieces[-1]) else "(?-i:(?<=[A-Z])s)?"
    ending = "(?:y|ies)" if units[-1] == "y" else re.escape(units[-1]) + plural
    gap = r"[\W_]{0,2}" if len(pieces) > 1 else r"[-_ ]?" if len(units) > 5 else ""
    body = gap.join([*map(re.escape, units[:-1]), ending])
    before = "" if _IS_CJK.match(units[0]) else f"(?<!{_SPACED_LETTER})"
    after = "" if _IS_CJK.match(units[-1]) else rf"(?!{_SPACED_LETTER}|\+\+|#|(?<=\d)\.\d)"
    return f"{before}(?{'' if cased else 'i'}:{body}){after}"
