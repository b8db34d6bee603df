"""What a passage says that ties one concept to another, and how sure that is."""

from collections.abc import Iterator
from typing import NamedTuple

from crosswire.graph.answers.topics import Library, Topic, mentions_in
from crosswire.knowledge.english import BOILERPLATE
from crosswire.knowledge.facts import Reading, Triple
from crosswire.knowledge.names import key_of
from crosswire.protocol.knowledge import Predicate, Statement
from crosswire.store.knowledge import Placed

LINKED_FROM_ITS_NOTE = 0.85
SAME_SENTENCE = 0.8
IN_ITS_NOTE = 0.75
FAR_APART = 0.72
NEARBY = 0.7
FAR_CHARS = 160
MAX_QUOTE_CHARS = 500


class Tie(NamedTuple):
    """A statement between a topic and the concept called `name`."""

    name: str
    statement: Statement


def quote_of(reading: Reading, first: int, last: int | None = None, offset: int = 0) -> tuple[int, str]:
    """The line and the words of a run of sentences. Of a long one, those around `offset`."""
    sentence = reading.sentences[first]
    text = " ".join(each.text for each in reading.sentences[first : (last or first) + 1])
    start = max(0, min(offset - MAX_QUOTE_CHARS // 4, len(text) - MAX_QUOTE_CHARS))
    words = " ".join(text[start : start + MAX_QUOTE_CHARS].split())
    quote = "…" * (start > 0) + words + "…" * (start + MAX_QUOTE_CHARS < len(text))
    return sentence.line + sentence.text.count("\n", 0, offset), quote


def stated(placed: Placed) -> Iterator[tuple[Triple, Statement]]:
    reading = placed.reading
    for extractor, extraction in reading.extractions.items():
        for each in extraction.triples:
            offset = max(reading.sentences[each.sentence].text.find(each.subject), 0)
            line, quote = quote_of(reading, each.sentence, offset=offset)
            where = placed.path, line, quote, each.wording, extractor
            yield each, Statement(each.subject, each.predicate, each.object, each.confidence, *where)


def _says(placed: Placed, ends: tuple[str, Predicate, str], confidence: float, *where: int) -> Statement:
    return Statement(*ends, confidence, placed.path, *quote_of(placed.reading, *where))


def _has_end(topic: Topic, reading: Reading, name: str) -> bool:
    links = (each for each in mentions_in(reading) if each.name == name)
    return key_of(name) in topic.keys or any(map(topic.is_named_by, links))


def between(one: Topic, other: Topic, placed: Placed) -> Iterator[Statement]:
    reading = placed.reading
    theirs = other.places_in(reading)
    ours = one.places_in(reading) if theirs or placed.path in other.homes else {}
    for triple, statement in stated(placed) if ours and theirs else ():
        for a, b in ((one, other), (other, one)):
            if _has_end(a, reading, triple.subject) and _has_end(b, reading, triple.object):
                yield statement
    for at in sorted(ours.keys() & theirs.keys()):
        (start, end), (next_start, _) = sorted((ours[at], theirs[at]))
        if next_start >= end:
            confidence = SAME_SENTENCE if next_start - end < FAR_CHARS else FAR_APART
            yield _says(placed, (one.name, "relates_to", other.name), confidence, at, at, start)
    for a, a_places, b, b_places in ((one, ours, other, theirs), (other, theirs, one, ours)):
        for at, (start, _) in b_places.items():
            sentence = reading.sentences[at]
            if not sentence.block_line:
                continue
            if placed.path in a.homes:
                linked = any(m.means and m.sentence == at and b.is_named_by(m) for m in mentions_in(reading))
                confidence = LINKED_FROM_ITS_NOTE if linked else IN_ITS_NOTE
                yield _says(placed, (a.name, "mentions", b.name), confidence, at, at, start)
            elif at in a_places:
                continue
            elif earlier := [each for each in a_places if _leads_to(reading, each, at)]:
                first = max(earlier)
                yield _says(placed, (a.name, "relates_to", b.name), NEARBY, first, at, a_places[first][0])
            elif a.pattern.search(reading.heading) or a.pattern.search(reading.title):
                yield _says(placed, (a.name, "mentions", b.name), NEARBY, at, at, start)


def _leads_to(reading: Reading, first: int, last: int) -> bool:
    """Whether one sentence comes shortly before the other in its paragraph, or heads the item that holds it."""
    one, other = reading.sentences[first], reading.sentences[last]
    return one.block_line == other.parent_line or (0 < last - first < 3 and one.block_line == other.block_line)


def around(library: Library, topic: Topic, placed: Placed) -> Iterator[Tie]:
    """Whatever the passage ties to the topic."""
    reading = placed.reading
    places, is_home = topic.places_in(reading), placed.path in topic.homes
    if not (places or is_home):
        return
    meanings = {each.name: each.means for each in mentions_in(reading) if each.means}
    for triple, statement in stated(placed):
        for near, far in ((triple.subject, triple.object), (triple.object, triple.subject)):
            if _has_end(topic, reading, near):
                yield Tie(meanings.get(far, far), statement)
    for mention in mentions_in(reading):
        at, name = mention.sentence, mention.means or mention.name
        is_everyday_word = name.islower() and " " not in name and not (mention.means or mention.defined)
        if mention.type == "section" or is_everyday_word or not reading.sentences[at].block_line:
            continue
        start = max(reading.sentences[at].text.find(mention.name), 0)
        if at in places and not topic.pattern.search(name):
            confidence = SAME_SENTENCE if abs(start - places[at][0]) < FAR_CHARS else FAR_APART
            yield Tie(name, _says(placed, (topic.name, "relates_to", name), confidence, at, at, start))
        if is_home:
            confidence = LINKED_FROM_ITS_NOTE if mention.means else IN_ITS_NOTE
            predicate: Predicate = "defines" if mention.defined else "mentions"
            yield Tie(name, _says(placed, (topic.name, predicate, name), confidence, at, at, start))
    if not is_home and _is_sole_title(library, reading.title):
        linking = {m.sentence for m in mentions_in(reading) if m.means and topic.is_named_by(m)}
        for at, (start, _) in places.items():
            if reading.sentences[at].block_line:
                confidence = LINKED_FROM_ITS_NOTE if at in linking else IN_ITS_NOTE
                ends: tuple[str, Predicate, str] = reading.title, "mentions", topic.name
                yield Tie(reading.title, _says(placed, ends, confidence, at, at, start))


def _is_sole_title(library: Library, title: str) -> bool:
    key = key_of(title)
    return key not in BOILERPLATE and len(library.tables.notes_titled(key, 2)) == 1
