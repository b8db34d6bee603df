"""The names, definitions and relations in a sentence. A noun phrase is a run of words that are nothing else."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from crosswire.knowledge import english
from crosswire.knowledge.english import BE, DETERMINERS, FUNCTION_WORDS, INFLECTED, MODALS, PREPOSITIONS, VERBS
from crosswire.knowledge.facts import Triple
from crosswire.knowledge.names import CJK
from crosswire.protocol.knowledge import ConceptType, Predicate

MAX_PHRASE_WORDS = 5

_TOKEN = re.compile(rf"[^\W{CJK}]++(?:[-./'’][^\W{CJK}]++)*+(?:\+\+|#)?|\S")
_NO_NOUNS = FUNCTION_WORDS | english.NUMBERS
_AROUND_VERB = MODALS | BE | english.ADVERBS | english.NEGATIONS | PREPOSITIONS | {"has", "have", "had", "which", "who"}
_BEFORE_NOUN = DETERMINERS | english.NUMBERS
_BEFORE_VERB = MODALS | english.NEGATIONS | {"we", "they", "you", "i"}
_PARTS = english.word_set("part member component subset module subsystem")
_IN_BRACKETS = re.compile(r"\(([A-Z][\w&-]{1,9}|[A-Za-z][A-Za-z -]{6,70})\)")
_STANDS_FOR = re.compile(r"\b([A-Z][\w&-]{1,9}),? (?:stands for|is short for|means) ([A-Za-z][A-Za-z -]{6,70})")
_WORD = re.compile(r"[^\W_]+")
_DEFINING = re.compile(r"\s(?:(?:is|are) (?:an?|the|defined as)|means|refers to|stands for)\s")
_ORGANISATION = re.compile(
    r"\b(?:Inc|Ltd|LLC|GmbH|Corp|Corporation|Company|Foundation|University|Institute|Labs?|Agency|Bank|Council|"
    r"Association|Committee|Consortium|Ministry|Department|Team)$"
)
_FULL_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+(?:-[A-Z][a-z]+)?){1,2}")
# The name has been replaced by a NUL.
_PERSON = re.compile(
    r"(?:\b(?:Dr|Mr|Mrs|Ms|Prof)\.?|(?:written|founded|led|authored) by|Authors?:) \0"
    r"|\0 (?:said|says|wrote|argues|founded|leads|works)"
)


class Phrase(NamedTuple):
    """`before` has the tokens between the last phrase and this one."""

    words: list[str]
    before: list[str]
    text: str


def _joined(words: list[str]) -> str:
    return " ".join(words).removesuffix("'s").removesuffix("’s")


def phrases_of(sentence: str) -> list[Phrase]:
    tokens = _TOKEN.findall(sentence)
    lowered = [*" ".join(tokens).lower().replace("’", "'").split(" "), ""]
    phrases: list[Phrase] = []
    words: list[str] = []
    before: list[str] = []
    for at, token in enumerate(tokens):
        low = lowered[at]
        if len(token) == 1:
            is_noun = bool(words) and token.isascii() and (token.isdigit() or (token.isupper() and token != "I"))
        elif low in _NO_NOUNS:
            is_noun = False
        elif token != low:
            is_noun = at > 0 or low not in english.IMPERATIVES or (lowered[1] in INFLECTED and low in VERBS)
        else:
            might_be_verb = low.endswith(("s", "ed", "ly")) or low in VERBS or low in INFLECTED
            is_noun = not (might_be_verb and _is_verb(tokens, lowered, at, bool(words)))
        if is_noun:
            words.append(token)
            continue
        if words:
            phrases.append(Phrase(words, before, _joined(words)))
            words, before = [], []
        before.append(token)
    return [*phrases, Phrase(words, before, _joined(words))] if words else phrases


def _is_verb(tokens: list[str], lowered: list[str], at: int, after_noun: bool) -> bool:
    word, previous, following = lowered[at], lowered[at - 1], lowered[at + 1]
    if previous in DETERMINERS and previous != "that":
        return False
    if word in INFLECTED:
        ends_clause = not following[:1].isalnum() or following in BE or following == "of"
        return not word.endswith("s") or word == "consists" or not ends_clause
    if word in VERBS:
        after_plural = after_noun and previous.endswith("s") and following[:1].isalnum() and following not in INFLECTED
        return previous in _BEFORE_VERB or after_plural
    if word.endswith(("s", "ed")):
        takes_object = following in DETERMINERS or (following != "" and tokens[at + 1][0].isupper())
        is_participle = word.endswith("ed") and following in PREPOSITIONS
        return (after_noun or previous in BE) and (is_participle or (takes_object and following != "that"))
    return word.endswith("ly") and len(word) > 7 and not word.endswith("assembly")


def proper_names(phrase: Phrase, opens_sentence: bool) -> Iterator[str]:
    """The runs of capitalised words. The capital that opens a sentence shows nothing by itself."""
    run: list[str] = []
    for at, word in enumerate((*phrase.words, "")):
        if (word and not word.islower() and not word[0].isdigit()) or (run and word[:1].isdigit()):
            run.append(word)
        elif run:
            is_plain_word = opens_sentence and at == 1 and run[0].istitle() and run[0].isalpha()
            if not is_plain_word and len(run) <= MAX_PHRASE_WORDS:
                yield _joined(run)
            run = []


def type_of(name: str, sentence: str) -> ConceptType:
    if " " not in name:
        return "concept"
    if _ORGANISATION.search(name):
        return "organisation"
    if _FULL_NAME.fullmatch(name) and _PERSON.search(sentence.replace(name, "\0")):
        return "person"
    return "concept"


def triples_of(phrases: list[Phrase]) -> Iterator[Triple]:
    """Neighbouring noun phrases with nothing but a verb between them, and further objects joined by “and”."""
    last: Triple | None = None
    for at in range(1, len(phrases)):
        subject, other = phrases[at - 1], phrases[at]
        between, predicate = _connection(tuple(other.before))
        following = phrases[at + 1] if at + 1 < len(phrases) else None
        if last and between in (("and",), (",",), (",", "and")) and not (following and _has_verb(following.before)):
            last = Triple(last.subject, last.predicate, other.text, 0.8, last.wording)
        elif following and other.text in _PARTS and following.before[:1] == ["of"] and set(between) <= BE:
            last, other = Triple(subject.text, "part_of", following.text, 0.9), following
        elif predicate:
            # In “the cost of Redis exceeds …”, Redis is not the subject.
            sure = not (at > 1 and PREPOSITIONS.intersection(subject.before))
            wording = " ".join(token for token in between if token not in (",", "which", "who"))
            last = Triple(subject.text, predicate, other.text, 0.9 if sure else 0.7, wording)
        else:
            last = None
        if last and max(len(subject.words), len(other.words)) <= MAX_PHRASE_WORDS:
            yield last


def _has_verb(tokens: list[str]) -> bool:
    return any(token in INFLECTED or token in BE or token in MODALS for token in tokens if token != "to")


@lru_cache(maxsize=1 << 13)
def _connection(tokens: tuple[str, ...]) -> tuple[tuple[str, ...], Predicate | None]:
    """What stands between two phrases, less its articles, and the relation that it states."""
    between = [token for token in tokens if token.lower() not in _BEFORE_NOUN or token == "no"]
    return tuple(between), _predicate(between, tokens)


def _predicate(between: list[str], with_articles: tuple[str, ...]) -> Predicate | None:
    if not 0 < len(between) < 7:
        return None
    words = [token.lower().replace("’", "'") for token in between[between[:2] in ([",", "which"], [",", "who"]) :]]
    if words[0] in PREPOSITIONS:
        return None
    verbs = [word for word in words if word not in _AROUND_VERB and not word.endswith("ly")] or words[-1:]
    if verbs in (["is"], ["are"]):
        return "relates_to" if with_articles[-1] in ("a", "an", "the") else None
    if len(verbs) > 1 or not verbs[0].isalpha() or (verbs[0] in _NO_NOUNS and verbs[0] not in ("has", "have")):
        return None
    if english.NEGATIONS.intersection(words) or BE.intersection(words) or "by" in words:
        return "relates_to"
    return english.PREDICATE_OF_VERB.get(INFLECTED.get(verbs[0], verbs[0]), "relates_to")


def defined_in(sentence: str, phrases: list[Phrase]) -> str | None:
    """The term of a sentence such as “A quorum is the …”."""
    found = _DEFINING.search(sentence, 0, 120)
    if not found or not phrases or any(token.lower() not in ("a", "an", "the") for token in phrases[0].before):
        return None
    subject = " ".join(sentence[: found.start()].partition("(")[0].split())
    return phrases[0].text if subject.endswith(phrases[0].text) else None


def abbreviations_in(sentence: str) -> Iterator[tuple[str, str]]:
    """Each short form with its long one, where the initials bear the pairing out."""
    for found in _IN_BRACKETS.finditer(sentence) if "(" in sentence else ():
        before = sentence[max(0, found.start() - 100) : found.start()].rstrip()
        short, long = (found[1], before) if " " not in found[1] else ((before.split() or [""])[-1], found[1])
        if spelled := _spelled_out(short, long):
            yield short, spelled
    for found in _STANDS_FOR.finditer(sentence) if " for " in sentence or " means " in sentence else ():
        ends = (word.end() for word in _WORD.finditer(found[2]))
        if spelled := next(filter(None, (_spelled_out(found[1], found[2][:end]) for end in ends)), None):
            yield found[1], spelled


def _spelled_out(short: str, text: str) -> str | None:
    """The words at the end of `text` whose initials give `short`. Small words, or those after a hyphen, may not."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    if sum(map(str.isupper, short)) < 2:
        return None
    for word in reversed(list(_WORD.finditer(text))):
        if word[0][0].lower() == letters[-1]:
            letters.pop()
            if not letters:
                return " ".join(text[word.start() :].split())
        elif word[0].lower() not in FUNCTION_WORDS and text[word.start() - 1 : word.start()] != "-":
            return None
    return None
