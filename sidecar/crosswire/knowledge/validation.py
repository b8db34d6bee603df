"""The one gate that every extractor's facts pass."""

import re
from collections.abc import Sequence
from itertools import chain

from crosswire.knowledge.english import FUNCTION_WORDS
from crosswire.knowledge.facts import Extraction, Mention, Triple
from crosswire.knowledge.names import CJK, key_of

MIN_CONFIDENCE = 0.7
MAX_ENTITIES = 20
MAX_RELATIONS = 40
MAX_NAME_CHARS = 100
MAX_WORDING_CHARS = 60

_LETTER = re.compile(r"[^\W\d_]")
_WITHIN_WORD = re.compile(rf"(?<=[^\W_{CJK}])(?!(?<!\d)e?s\b)[^\W_{CJK}]|(?<=\d)\.\d")


def validated(extraction: Extraction, sentences: Sequence[str]) -> Extraction:
    """The confident facts whose entities occur in the passage, each tied to a sentence that bears it out."""
    texts = list(map(_plain, sentences))
    kept: dict[str, Mention] = {}
    for mention in sorted(extraction.mentions, key=lambda each: -each.confidence):
        mention.name = " ".join(mention.name.split())
        if not (MIN_CONFIDENCE <= mention.confidence <= 1 and _is_name(mention.name)):
            continue
        if (key := key_of(mention.name)) in kept:
            kept[key].means = kept[key].means or mention.means
        elif len(kept) < MAX_ENTITIES and (at := _find(texts, mention.sentence, mention.name)) is not None:
            mention.sentence = at
            kept[key] = mention
    triples: dict[tuple[str, str, str], Triple] = {}
    for triple in extraction.triples:
        subject, other = key_of(triple.subject), key_of(triple.object)
        if not (MIN_CONFIDENCE <= triple.confidence <= 1 and subject in kept and other in kept and subject != other):
            continue
        names = kept[subject].name, kept[other].name
        at = _find(texts, triple.sentence, triple.subject, triple.object)
        at = max(kept[subject].sentence, kept[other].sentence) if at is None else at
        wording = " ".join(triple.wording.split())
        wording = wording if len(wording) <= MAX_WORDING_CHARS and _plain(wording) in texts[at] else ""
        triples.setdefault(
            (subject, triple.predicate, other),
            Triple(names[0], triple.predicate, names[1], triple.confidence, wording, at),
        )
    return Extraction(list(kept.values()), list(triples.values())[:MAX_RELATIONS])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_name(name: str) -> bool:
    is_filler = name.casefold() in FUNCTION_WORDS and name not in ("IT", "US", "WHO")
    return 1 < len(name) <= MAX_NAME_CHARS and not is_filler and bool(_LETTER.search(name))


def _find(texts: list[str], likely: int, *names: str) -> int | None:
    """The sentence that has all the names."""
    wanted = list(map(_plain, names))
    for at in chain([likely], range(len(texts))):
        if 0 <= at < len(texts) and all(_occurs(name, texts[at]) for name in wanted):
            return at
    return None


def _occurs(name: str, text: str) -> bool:
    start = text.find(name)
    while start >= 0:
        if not (_WITHIN_WORD.match(text, start) or _WITHIN_WORD.match(text, start + len(name))):
            return True
        start = text.find(name, start + 1)
    return False
