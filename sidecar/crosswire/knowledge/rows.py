"""A note's knowledge in the form in which it is stored. Made in worker processes, so that writing it is quick."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping

from crosswire.knowledge.builtin import NoteKnowledge
from crosswire.knowledge.facts import (
    BUILTIN,
    ConceptRow,
    Extraction,
    ListRow,
    Mention,
    NameRow,
    NoteRows,
    Reading,
    ReadingRow,
    pack,
    unpack,
)
from crosswire.knowledge.matching import context_of, index_terms
from crosswire.knowledge.names import key_of
from crosswire.protocol.base import Relation

# The shared graph is exported and mirrored, so it gets only a note's main concepts.
CONCEPTS_PER_NOTE = 8
RELATIONS_PER_NOTE = 8
WORDS_WORTH_A_MODEL = 6


def digest_of(reading: Reading) -> str | None:
    """Of exactly what an optional extractor is given. None for a passage that is not worth giving."""
    text = reading.text
    is_prose = reading.sentences[0].block_line and (text.count(" ") >= WORDS_WORTH_A_MODEL or len(text.encode()) > 60)
    return hashlib.sha256(text.encode()).hexdigest()[:32] if is_prose else None


def _reading_row(reading: Reading, applied: str = "") -> ReadingRow:
    return ReadingRow(digest_of(reading), applied, " ".join(_keys(reading)), pack(reading))


def rows_of(note: NoteKnowledge) -> NoteRows:
    lists = [
        ListRow(
            " ".join(sorted(frozenset[str]().union(*(index_terms(label.text) for label in each.labels)))),
            " ".join(sorted(index_terms(context_of(each)))),
            pack(each),
        )
        for each in note.listings
    ]
    names = {NameRow(key_of(a.name), key_of(a.target), a.name, a.target, a.kind) for a in note.aliases}
    return NoteRows(list(map(_reading_row, note.readings)), lists, sorted(names), list(_main_concepts(note.readings)))


def with_extractions(rows: NoteRows, extractor: str, kept: Mapping[str, Extraction]) -> NoteRows:
    """The rows with an optional extractor's facts added, which `kept` has by digest."""
    if not any(row.digest in kept for row in rows.readings):
        return rows
    readings, renewed = [unpack(row.data, Reading) for row in rows.readings], list(rows.readings)
    for index, (row, reading) in enumerate(zip(rows.readings, readings, strict=True)):
        if row.digest and row.digest in kept:
            reading.extractions[extractor] = kept[row.digest]
            renewed[index] = _reading_row(reading, extractor)
    return rows._replace(readings=renewed, concepts=list(_main_concepts(readings)))


def _keys(reading: Reading) -> list[str]:
    mentions = (mention for extraction in reading.extractions.values() for mention in extraction.mentions)
    return sorted({key_of(name) for mention in mentions for name in (mention.name, mention.means) if name})


def _weight(mention: Mention, sentence: str) -> int:
    """Two make a main concept."""
    name = mention.name
    is_everyday_word = name.isalpha() and (name.islower() or (name.istitle() and sentence.startswith(name)))
    return 2 if mention.means else mention.defined + (not is_everyday_word)


def _main_concepts(readings: list[Reading]) -> Iterator[ConceptRow]:
    """What the note defines, links to and keeps coming back to, and the relations that it states among those."""
    weights: Counter[str] = Counter()
    first: dict[str, ConceptRow] = {}
    related: dict[tuple[str, str], ConceptRow] = {}
    for reading in readings:
        for extractor, extraction in reading.extractions.items():
            for mention in extraction.mentions:
                if mention.type == "section" or not reading.sentences[mention.sentence].block_line:
                    continue
                name = mention.means or mention.name
                key, line = key_of(name), reading.sentences[mention.sentence].line
                relation: Relation = "DEFINES" if mention.defined else "MENTIONS"
                weights[key] += (
                    2 if extractor != BUILTIN else _weight(mention, reading.sentences[mention.sentence].text)
                )
                if key not in first or (relation == "DEFINES" and first[key].relation != relation):
                    first[key] = ConceptRow(key, name, relation, "", line, mention.confidence)
            for triple in extraction.triples:
                ends, line = (key_of(triple.subject), key_of(triple.object)), reading.sentences[triple.sentence].line
                related.setdefault(ends, ConceptRow(ends[0], "", "RELATED_TO", ends[1], line, triple.confidence))
    for ends in related:
        weights.update(key for key in ends if weights[key])
    main = {key for key, weight in weights.most_common(CONCEPTS_PER_NOTE) if weight > 1 and key}
    title = readings[0].title
    # A title that reads as a sentence names a piece of work, and no concept.
    if key_of(title) and (title.count(" ") < 4 or key_of(title) in main):
        first[key_of(title)] = ConceptRow(key_of(title), title, "DEFINES", "", 1, 1.0)
        main.add(key_of(title))
    yield from (first[key] for key in sorted(main))
    yield from [row for ends, row in related.items() if main.issuperset(ends)][:RELATIONS_PER_NOTE]
