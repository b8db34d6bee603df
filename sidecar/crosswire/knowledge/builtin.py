"""The default extractor, which needs no model: what a note's own layout and wording give away."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crosswire.knowledge import phrases
from crosswire.knowledge.english import BOILERPLATE
from crosswire.knowledge.facts import BUILTIN, Alias, Extraction, Listing, Mention, Reading, Sentence, Triple
from crosswire.knowledge.lists import listings_of
from crosswire.knowledge.names import key_of
from crosswire.knowledge.phrases import MAX_PHRASE_WORDS, Phrase
from crosswire.knowledge.prose import Marked, one_line, plain, sentences_of
from crosswire.knowledge.validation import MAX_NAME_CHARS, validated
from crosswire.notes.note import Note
from crosswire.notes.passages import MAX_PASSAGE_BYTES, passages_of, title_of
from crosswire.protocol.knowledge import ConceptType

LINKED = DEFINED = 0.95
SET_APART = RELATED = 0.85
CAPITALISED = 0.8
REPEATED = HEADING = 0.75
CODE = 0.7

_NUMBERING = re.compile(r"(?:(?:ADR|RFC|Agent|Plan)[ -]?\d+(?:\s*[-.:–—])?|\d[\d.-]*[.):]|\d{3,}[\d-]*)\s*(?=[^\W\d])")
_TERM_AND_MEANING = re.compile(r"\*\*([^*\n]{2,60}?)(?::\*\*|\*\*\s*[:—–-])\s+(?:\S+\s+){3}")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.-]{3,60}")
_FIELD_TYPES: dict[str, ConceptType] = {
    **dict.fromkeys(("author", "authors", "assignee", "people", "deciders", "attendees", "director"), "person"),
    **dict.fromkeys(("org", "organisation", "organization", "company", "publisher"), "organisation"),
}
_NOTE_TYPES: dict[str, ConceptType] = {"person": "person", "company": "organisation", "organization": "organisation"}


class NoteKnowledge(NamedTuple):
    readings: list[Reading]
    aliases: list[Alias]
    listings: list[Listing]


class _Unit(NamedTuple):
    """A sentence, with the names that its markup gives."""

    sentence: Sentence
    mentions: list[Mention]
    phrases: list[Phrase]
    heading: str


def read_note(note: Note) -> NoteKnowledge:
    aliases = _names_of(note)
    title = aliases[0].name
    units = list(_units(note))
    counts = Counter(each.text.lower() for unit in units for each in unit.phrases if len(each.words) > 1)
    readings = [_read(title, group, counts, aliases) for group in _by_passage(note, units)]
    return NoteKnowledge([_read_front_matter(note, title), *readings], aliases, listings_of(note, title))


def _unnumbered(name: str) -> str:
    found = _NUMBERING.match(name)
    return name[found.end() :] if found else name


def _names_of(note: Note) -> list[Alias]:
    """The title comes first. A note called “README” or “spec” is about its folder."""
    folder = note.path.rpartition("/")[0].rpartition("/")[2]
    own = [name for name in (one_line(title_of(note)), note.name) if key_of(name) not in {"", *BOILERPLATE}]
    title = _unnumbered((own or [folder or note.name])[0])[:MAX_NAME_CHARS].strip()
    others = dict.fromkeys([*own, note.front_matter.text("id"), *map(one_line, note.aliases)])
    aliases = [Alias(name[:MAX_NAME_CHARS], title, 1, "alias") for name in others if key_of(name)]
    return [Alias(title, title, 1, "title"), *(each for each in aliases if key_of(each.name) != key_of(title))]


def _read_front_matter(note: Note, title: str) -> Reading:
    """The title, and the links and people in the note's properties."""
    fields = note.front_matter.fields
    kinds = [key_of(each.text) for key in ("type", "categories") if key in fields for each in fields[key].members()]
    sentences = [Sentence(1, 0, title)]
    mentions = [Mention(title, 1.0, 0, next(filter(None, map(_NOTE_TYPES.get, kinds)), "concept"), defined=True)]
    for key, value in fields.items():
        for member in value.members():
            if member.text and ("[[" in member.text or key in _FIELD_TYPES):
                marked: list[Marked] = []
                text = plain(member.text[:300], marked)
                for mark in marked or [Marked(text.lstrip("@"))]:
                    kind = _FIELD_TYPES.get(key, "concept")
                    mentions.append(Mention(mark.text, LINKED, len(sentences), kind, mark.means))
                sentences.append(Sentence(member.line, member.line, f"{key}: {text}"))
    return Reading(title, "", sentences, {BUILTIN: validated(Extraction(mentions), [s.text for s in sentences])})


def _units(note: Note) -> Iterator[_Unit]:
    heading = ""
    for block in note.blocks:
        if block.kind == "heading":
            marked: list[Marked] = []
            text = plain(block.text, marked)[: 2 * MAX_NAME_CHARS]
            heading = _unnumbered(text) if key_of(_unnumbered(text)) not in BOILERPLATE else ""
            mentions = [Mention(heading, HEADING, type="section"), *_marked_names(marked)]
            yield _Unit(Sentence(block.line, block.line, text), mentions, [], heading)
        elif block.is_prose:
            for unit in _prose_units(block.text, block.line, heading):
                unit.sentence.parent_line = None if block.parent is None else note.blocks[block.parent].line
                yield unit
        for line, row in list(block.numbered_rows())[1:]:
            yield from _prose_units(" | ".join(row), line, heading, f"**{row[0]}**" if row and row[0] else "")


def _prose_units(markdown: str, line: int, heading: str, lead: str = "") -> Iterator[_Unit]:
    marked: list[Marked] = []
    text = plain(markdown, marked)
    plain(lead, marked)
    names = list(_marked_names(marked[:200]))
    if term := _TERM_AND_MEANING.match(markdown):
        names.append(Mention(one_line(term[1]), SET_APART + 0.05, defined=True))
    for sentence_line, sentence in sentences_of(text, line):
        here = [each for each in names if each.name in sentence]
        names = [each for each in names if each.name not in sentence]
        yield _Unit(Sentence(sentence_line, line, sentence), here, phrases.phrases_of(sentence), heading)


def _marked_names(marked: list[Marked]) -> Iterator[Mention]:
    for text, means, is_code in marked:
        if means:
            yield Mention(text, LINKED, means=means)
        elif is_code:
            if _IDENTIFIER.fullmatch(text):
                yield Mention(text, CODE)
        elif text.count(" ") < MAX_PHRASE_WORDS and not text.endswith(":") and key_of(text) not in BOILERPLATE:
            yield Mention(text.rstrip("."), SET_APART)


def _by_passage(note: Note, units: list[_Unit]) -> Iterator[list[_Unit]]:
    """A heading goes with the passage below it. One long line holds several passages, so size cuts too."""
    ends = sorted({passage.end_line for passage in passages_of(note)})
    group: list[_Unit] = []
    current = size = 0
    for unit in units:
        index = bisect_right(ends, unit.sentence.line - 1)
        if group and (index != current or size > MAX_PASSAGE_BYTES):
            yield group
            group, size = [], 0
        group.append(unit)
        current, size = index, size + len(unit.sentence.text)
    if group:
        yield group


def _read(title: str, units: list[_Unit], counts: Counter[str], aliases: list[Alias]) -> Reading:
    """Adds the abbreviations that the passage introduces to `aliases`."""
    mentions: list[Mention] = []
    triples: list[Triple] = []
    for at, unit in enumerate(units):
        text, found = unit.sentence.text, unit.mentions
        for index, phrase in enumerate(unit.phrases):
            name = phrase.text
            if not name.islower():
                names = phrases.proper_names(phrase, opens_sentence=not (index or phrase.before))
                found += (Mention(each, CAPITALISED, type=phrases.type_of(each, text)) for each in names)
            if 1 < len(phrase.words) <= MAX_PHRASE_WORDS and counts[name.lower()] > 1:
                found.append(Mention(name, REPEATED))
        if term := phrases.defined_in(text, unit.phrases):
            found.append(Mention(term, DEFINED, type=phrases.type_of(term, text), defined=True))
        for short, long in phrases.abbreviations_in(text):
            aliases.append(Alias(short, long, unit.sentence.line, "abbreviation"))
            found.append(Mention(long, DEFINED, type=phrases.type_of(long, text), defined=True))
        for triple in phrases.triples_of(unit.phrases):
            triple.sentence = at
            triples.append(triple)
            confidence = min(RELATED, triple.confidence)
            found += (Mention(n, confidence, type=phrases.type_of(n, text)) for n in (triple.subject, triple.object))
        for mention in found:
            mention.sentence = at
        mentions += found
    sentences = [unit.sentence for unit in units]
    extraction = validated(Extraction(mentions, triples), [sentence.text for sentence in sentences])
    return Reading(title, units[-1].heading, sentences, {BUILTIN: extraction})
