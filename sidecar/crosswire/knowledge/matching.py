"""How well a list answers a question. A list's label must name the thing asked for, and not merely mention it."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from crosswire.knowledge.english import FUNCTION_WORDS, INFLECTED, MODALS, NUMBERS, PREPOSITIONS, VERBS, word_set
from crosswire.knowledge.facts import Label, Listing
from crosswire.knowledge.names import is_plural, stem, words_of

# What it is worth that a word of the question stands in each place.
IN_LABEL, IN_CONTEXT, IN_PATH, IN_MEMBERS, IN_NOTE = 1.0, 0.97, 0.9, 0.7, 0.55
LIGHT_WORD = 0.15

_REQUEST = re.compile(
    r"""(?:(?:list|enumerate|name|show|give|tell|find|get|summari[sz]e|outline|me|what|which|who|are|were|is|all|every|each|of|the|our|my
    |an?|full|complete|down|out|(?:kinds?|types?|sorts?)\ of)\s+)*+""",
    re.IGNORECASE | re.VERBOSE,
)
_HOW_TO = re.compile(r"^how (?:to|(?:do|can|should) (?:i|we|you)) ", re.IGNORECASE)
_EXAMPLES = re.compile(r"\bexamples? of ", re.IGNORECASE)
_OBJECT_FIRST = re.compile(r"^wh(?:at|ich) (?:\S+ ){1,3}?(?=do(?:es)? |did )", re.IGNORECASE)
_CHINESE_REQUEST = re.compile("请|列出|列举|所有的?|全部的?|都?有哪些|是什么|包括哪些|哪些")
_EXHAUSTIVE = re.compile(r"\b(?:all|every|each)\b|所有|全部", re.IGNORECASE)
_EVERYWHERE = re.compile(r"\b(?:in|across|from) (?:all )?(?:the |this |my |our )?(?:vault|notes|docs|documents)$", re.I)
_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）")
_CLAUSE = re.compile(r"[,;:：，–—的]| - ")
_ENDS_PHRASE = FUNCTION_WORDS - {"other", "more", "non", "no", "not", "out"}
_ANNOUNCES = NUMBERS | {"following"}
_FILLER = NUMBERS | word_set(
    """following continued cont contd additional further remaining rest main key known list listed part different
    various mentioned described documented defined identified discussed covered exist named noted ii iii iv ve ll"""
)
# A “risk register” lists risks.
_COLLECTIONS = word_set("catalog catalogue register inventory overview")
_LIGHT = frozenset(
    map(
        stem,
        word_set(
            """provide need use make give offer change touch modify include contain define consider take get say
            related associated involve require plan task spec note adr decision document feature proposal agent section
            project record page"""
        ),
    )
)
# A question may ask for these of any list.
_ANYTHING = frozenset(map(stem, word_set("step item thing point entry way member element subtask detail")))
_CONTRARY = word_set("non not anti out rejected excluded deprecated obsolete retired former dropped unsupported")
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "advantage pro benefit upside",
        "disadvantage con drawback downside",
        "option alternative",
        "goal objective aim",
        "assume assumption",
        "depend dependency prerequisite",
        "limitation limit",
        "decision decide",
        "attendee attend participant",
    )
    for word in group.split()
}


class Wording(NamedTuple):
    """`heads` end the noun phrases that could say what is listed; `phrase` is the first of those in full."""

    terms: frozenset[str]
    phrase: tuple[str, ...]
    heads: frozenset[str]
    plural: bool
    contrary: frozenset[str]


class Wanted(NamedTuple):
    wording: Wording
    exhaustive: bool
    # Each term as it was typed.
    typed: dict[str, str]

    @property
    def head(self) -> str:
        """Empty if the question takes a list of anything."""
        phrase = self.wording.phrase
        return phrase[-1] if phrase and phrase[-1] not in _ANYTHING else ""

    @property
    def is_scoped(self) -> bool:
        """Whether the question says more than what is to be listed, as “the risks of the upgrade” does."""
        return bool(self.wording.terms - _LIGHT - _ANYTHING - set(self.wording.phrase))

    def of_anything(self) -> "Wanted":
        return self._replace(wording=self.wording._replace(phrase=()))


@lru_cache(maxsize=1 << 14)
def _term(word: str) -> str:
    return _SYNONYMS.get(stem(word), stem(word))


@lru_cache(maxsize=4096)
def index_terms(text: str) -> frozenset[str]:
    return frozenset(_term(word) for word in words_of(text) if word not in FUNCTION_WORDS)


def _noun_phrases(text: str) -> list[tuple[str, list[str]]]:
    """Each with the word before it."""
    found: list[tuple[str, list[str]]] = []
    for clause in _CLAUSE.split(text):
        before, run = "", list[str]()
        for word in (*words_of(clause), ""):
            after_plural = bool(run) and is_plural(run[-1]) and (word in INFLECTED or word in VERBS)
            is_verb = after_plural and not is_plural(word)
            if word and word not in _ENDS_PHRASE and word not in _ANNOUNCES and not is_verb:
                if word not in _FILLER and word not in FUNCTION_WORDS and not word[0].isdigit():
                    run.append(word)
                continue
            if run:
                found.append((before, run))
            if run or word not in ("the", "a", "an", "our"):
                before = word
            run = []
    return found


@lru_cache(maxsize=4096)
def wording_of(text: str) -> Wording:
    words = words_of(text)
    terms = frozenset(_term(word) for word in words if word not in FUNCTION_WORDS and word not in _FILLER)
    phrases = _noun_phrases(_ASIDE.sub(" ", text)) or _noun_phrases(text)
    is_collection = bool(phrases) and len(phrases[0][1]) > 1 and phrases[0][1][-1] in _COLLECTIONS
    if is_collection:
        phrases[0][1].pop()
    if "的" in text:
        phrases.reverse()
    announced = [run for before, run in phrases if before in _ANNOUNCES]
    announced += [run for before, run in phrases[-1:] if before == "these" and not announced]
    first = (announced or [run for _, run in phrases] or [[]])[0]
    others = [run for before, run in phrases if before not in PREPOSITIONS and before not in ("these", "those", "each")]
    runs = announced or [first, *others]
    return Wording(
        terms,
        tuple(map(_term, first)),
        frozenset(_term(run[-1]) for run in runs if run),
        plural=is_collection or any(is_plural(run[-1]) or not run[-1].isascii() for run in runs if run),
        contrary=_CONTRARY.intersection(words),
    )


def wanted_by(question: str) -> Wanted:
    question = _HOW_TO.sub("steps to ", question)
    request = _REQUEST.match(question)
    text = _CHINESE_REQUEST.sub(" ", _EVERYWHERE.sub("", question[request.end() if request else 0 :]))
    wording = wording_of(text)
    words = words_of(text)
    # “What does the process assume?” is answered by what follows “assumes”.
    if words and words[0] in MODALS:
        verb = next((word for word in reversed(words) if word not in FUNCTION_WORDS), "")
        wording = wording._replace(phrase=() if _term(verb) in _LIGHT else (_term(verb),), plural=False)
    typed = {_term(word): word for word in words}
    return Wanted(wording, bool(_EXHAUSTIVE.search(question)), typed)


def plainer(question: str) -> str | None:
    """Without a noun that the note itself may leave out: “The importer supports:” says nothing of formats."""
    for pattern, replacement in ((_OBJECT_FIRST, "what "), (_EXAMPLES, "items of ")):
        if pattern.search(question):
            return pattern.sub(replacement, question)
    return None


def weights_of(wanted: Wanted, rarity: Callable[[str], float]) -> dict[str, float]:
    phrase = wanted.wording.phrase
    return {
        term: rarity(term) * (LIGHT_WORD if term in _ANYTHING or (term in _LIGHT and term not in phrase) else 1)
        for term in sorted(wanted.wording.terms)
    }


def is_made_of(listing: Listing, term: str) -> bool:
    """Whether most members say that they are one."""
    return 2 * sum(term in index_terms(member.text[:80]) for member in listing.members) > len(listing.members) > 1


def is_labelled_in_full(wanted: Wanted, listing: Listing) -> bool:
    """Whether a label names all that is to be listed, as “Threat models” does and “Models” under “Threats” doesn't."""
    asked = wanted.wording
    return any(index_terms(label.text).issuperset(asked.phrase) for label in listing.labels if not label.joined)


def context_of(listing: Listing) -> str:
    return " | ".join([listing.title, *listing.trail])


def score(wanted: Wanted, weights: Mapping[str, float], listing: Listing, path: str, in_note: Collection[str]) -> float:
    """From 0 to 1. `in_note` has the question's terms that stand anywhere in the list's note."""
    asked = wanted.wording
    context = index_terms(context_of(listing)).union(*(index_terms(label.text) for label in listing.labels))
    # That a note speaks of threats somewhere does not make its “deployment models” threat models.
    worth = {term: IN_NOTE for term in in_note if term not in asked.phrase}
    if not asked.terms <= context:
        members = " ".join(member.text for member in listing.members)
        worth |= dict.fromkeys(index_terms(members[:2000]).intersection(in_note), IN_MEMBERS)
        worth |= dict.fromkeys(asked.terms & index_terms(path), IN_PATH)
    worth |= dict.fromkeys(asked.terms & context, IN_CONTEXT)
    # In “threat models”, the threat must be said of the models themselves.
    worth |= {term: worth[term] * 0.75 for term in asked.phrase if term in worth}
    best, own = 0.0, wording_of(listing.labels[0].text).terms
    for label in listing.labels:
        said = wording_of(label.text)
        covered = sum(weight * (IN_LABEL if t in said.terms else worth.get(t, 0)) for t, weight in weights.items())
        # Under “Risks”, the list below “Payments” is what “the risks of payments” means.
        weight = 1 if label.joined and own and own <= asked.terms else label.weight
        best = max(best, weight * _fit(wanted, said, label) * covered / sum(weights.values()))
    if not worth.keys() >= set(asked.phrase):
        best *= 0.7
    if listing.of_headings and not wanted.head:
        best *= 0.85
    if any(wording_of(heading).contrary - asked.contrary for heading in listing.trail[-2:] if len(heading) < 40):
        best *= 0.6
    return best if wanted.exhaustive or not wanted.is_scoped else best * _focus(asked, listing)


def best_possible(weights: Mapping[str, float], terms: Collection[str], path: str, in_note: Collection[str]) -> float:
    """What `score` cannot pass for a list with these `terms` in its labels and headings. Far quicker to tell."""
    in_path = index_terms(path)
    return sum(
        weight * (IN_LABEL if term in terms else IN_PATH if term in in_path else IN_MEMBERS * (term in in_note))
        for term, weight in weights.items()
    ) / sum(weights.values())


def _fit(wanted: Wanted, said: Wording, label: Label) -> float:
    asked = wanted.wording
    extra = said.terms - asked.terms
    if not said.terms & asked.terms or (wanted.head and wanted.head not in said.terms):
        return 0.0
    fit = 1 - 0.01 * min(len(extra), 4)
    if wanted.head in said.heads or not extra:
        fit *= 0.85 if extra and asked.plural and not (said.plural or label.kind) else 1
    elif wanted.head:
        fit *= 0.9 if said.heads & asked.terms or not asked.plural else 0.55
    else:
        fit *= len(said.terms & asked.terms) / len(said.terms) * 0.3 + 0.7
    return fit * (0.5 if said.contrary != asked.contrary and len(said.terms) < 8 else 1)


def _focus(asked: Wording, listing: Listing) -> float:
    """Of two notes that both fit “… of the resolver”, the one that is about nothing else fits better."""
    scope = asked.terms.difference(asked.phrase)
    places = [index_terms(text) for text in (listing.title, *listing.trail, listing.labels[0].text)]
    shares = [len(terms & asked.terms) / len(terms) for terms in places if terms & scope]
    return 0.85 + 0.15 * max(shares, default=0) if scope else 1
