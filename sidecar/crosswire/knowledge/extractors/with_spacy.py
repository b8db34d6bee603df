"""Named entities, and the subjects and objects of verbs, from spaCy's dependency parse."""

from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc, Token

from crosswire.errors import UnavailableError
from crosswire.knowledge.choice import Choice
from crosswire.knowledge.english import PREDICATE_OF_VERB
from crosswire.knowledge.extractors.base import Extractor, Outcome
from crosswire.knowledge.facts import Extraction, Mention, Triple
from crosswire.protocol.knowledge import ConceptType

# spaCy gives no confidence, and its parses of technical prose are often wrong.
NAMED, PARSED = 0.8, 0.82

_TYPES: dict[str, ConceptType] = {"PERSON": "person", "ORG": "organisation"}
_AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})


class SpacyExtractor(Extractor):
    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        model = choice.model_name
        # Given any other name, spaCy would load a folder of that name from the current one, which may be the vault.
        if not (spacy.util.is_package(model) or (Path(model).is_absolute() and Path(model).is_dir())):
            raise UnavailableError(f"spaCy does not have {model}. Run: python -m spacy download {model}")
        self._parse = spacy.load(model)
        if not self._parse.has_pipe("parser"):
            raise UnavailableError(f"The spaCy model {model} has no dependency parser.")

    def extract(self, text: str) -> Outcome:
        facts = Extraction()
        for doc in self._parse.pipe(text.split("\n")):
            names = (each for each in doc.ents if each.label_ not in _AMOUNTS)
            facts.mentions += (Mention(each.text, NAMED, type=_TYPES.get(each.label_, "concept")) for each in names)
            facts.triples += triples_in(doc)
        facts.mentions += (Mention(name, NAMED) for each in facts.triples for name in (each.subject, each.object))
        return Outcome(facts)


def triples_in(doc: Doc) -> Iterator[Triple]:
    phrases = {}
    for chunk in doc.noun_chunks:
        if chunk.root.pos_ != "PRON":
            start = next((token.i for token in chunk if token.pos_ not in ("DET", "PRON")), chunk.start)
            phrases[chunk.root] = doc[start : chunk.end].text
    for verb in (token for token in doc if token.pos_ in ("VERB", "AUX")):
        is_plain = not any(child.dep_ in ("neg", "auxpass") for child in verb.children)
        predicate = PREDICATE_OF_VERB.get(verb.lemma_, "relates_to") if is_plain else "relates_to"
        for subject in _with_conjuncts(_subjects(verb)):
            for last_word, head in _objects(verb):
                first = min(each.i for each in (verb, *verb.lefts) if each == verb or each.dep_ in ("auxpass", "neg"))
                wording = doc[first : (last_word.i if last_word.i == verb.i + 1 else verb.i) + 1].text
                for other in _with_conjuncts([head]):
                    if subject in phrases and other in phrases:
                        yield Triple(phrases[subject], predicate, phrases[other], PARSED, wording)


def _subjects(verb: Token) -> list[Token]:
    own = [child for child in verb.children if child.dep_ in ("nsubj", "nsubjpass")]
    if verb.dep_ == "relcl" and all(each.tag_ in ("WDT", "WP") for each in own):
        return [verb.head]
    return own or (_subjects(verb.head) if verb.dep_ == "conj" else [])


def _objects(verb: Token) -> Iterator[tuple[Token, Token]]:
    """Each with the word that leads to it. A verb with a direct object has no other."""
    direct = [(verb, child) for child in verb.children if child.dep_ in ("dobj", "attr")]
    yield from direct
    for preposition in (child for child in verb.children if child.dep_ in ("prep", "agent") and not direct):
        yield from ((preposition, child) for child in preposition.children if child.dep_ == "pobj")


def _with_conjuncts(tokens: list[Token]) -> list[Token]:
    return [each for token in tokens for each in (token, *token.conjuncts)]


EXTRACTOR = SpacyExtractor
