"""What a name in a question refers to, and the sentences that speak of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from crosswire.graph.concepts import resolve
from crosswire.knowledge.english import FUNCTION_WORDS
from crosswire.knowledge.facts import Mention, Reading
from crosswire.knowledge.names import key_of, pattern_of, without_article
from crosswire.store.fulltext import Pattern
from crosswire.store.knowledge import KnowledgeTables, Placed

MAX_NAMES = 6
# A title that more notes than this have, such as “Meeting”, is about none of them.
MAX_HOMES = 3
LEAST_LIKENESS = 86


@dataclass(frozen=True)
class Topic:
    """`keys` and `spellings` are of all its names. `homes` are the notes that it is the title of."""

    key: str
    name: str
    keys: frozenset[str]
    spellings: tuple[str, ...]
    homes: tuple[str, ...]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return pattern_of(self.spellings)

    def is_named_by(self, mention: Mention) -> bool:
        return key_of(mention.name) in self.keys or (bool(mention.means) and key_of(mention.means) in self.keys)

    def places_in(self, reading: Reading) -> dict[int, tuple[int, int]]:
        """The span of its name in each sentence that has it."""
        places = {
            at: found.span() for at, each in enumerate(reading.sentences) if (found := self.pattern.search(each.text))
        }
        for mention in mentions_in(reading):
            if mention.sentence not in places and self.is_named_by(mention):
                start = max(reading.sentences[mention.sentence].text.find(mention.name), 0)
                places[mention.sentence] = start, start + len(mention.name)
        return places


def mentions_in(reading: Reading) -> Iterator[Mention]:
    return (mention for extraction in reading.extractions.values() for mention in extraction.mentions)


class Library:
    """The notes, as one question consults them. `phrase_of` prepares words for the full-text index."""

    def __init__(self, tables: KnowledgeTables, phrase_of: Callable[[str], Pattern]) -> None:
        self.tables = tables
        self.phrase_of = phrase_of
        self.resolve: Callable[[str], str] = cache(lambda key: resolve(tables, key))
        self.frequency: Callable[[str], int] = cache(lambda key: tables.count_naming([key]))
        self._readings_of = cache(tables.readings_of)

    def topic(self, name: str) -> Topic:
        name = without_article(name)
        key = self.resolve(key_of(name))
        keys = {key_of(name), key, *(k for k in self.tables.sources_of(key, MAX_NAMES) if self.resolve(k) == key)}
        spellings = [name, *(spelling for each in sorted(keys) for spelling in self.tables.spellings(each))]
        named = self.tables.readings_naming([keys], 3)
        spellings += (m.name for each in named for m in mentions_in(each.reading) if key_of(m.name) in keys)
        homes = sorted({path for each in keys for path in self.tables.notes_titled(each, MAX_HOMES + 1)})
        distinct = tuple({spelling.casefold(): spelling for spelling in spellings}.values())[:MAX_NAMES]
        return Topic(key, name, frozenset(keys), distinct, tuple(homes) if len(homes) <= MAX_HOMES else ())

    def known_topic(self, name: str) -> Topic | None:
        """None if no note speaks of it, even allowing for a slip of the fingers."""
        if not key_of(name) or name in FUNCTION_WORDS:
            return None
        topic = self.topic(name)
        if topic.homes or any(topic.places_in(each.reading) for each in self.passages([topic], 3)):
            return topic
        meant = self._nearest_name(topic.key)
        return self.topic(meant) if meant else None

    def _nearest_name(self, key: str) -> str | None:
        from rapidfuzz import fuzz, process

        # A last letter or a number tells siblings apart: “Team A” is no slip for “Team B”.
        known = {
            each: name
            for each, name in self.tables.concept_names_from(key[0]).items()
            if re.findall(r"\d+", each) == re.findall(r"\d+", key) and each[:-1] != key[:-1]
        }
        found = process.extractOne(key, list(known), scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        return known[found[0]] if found and abs(len(found[0]) - len(key)) < 2 else None

    def passages(self, topics: list[Topic], limit: int) -> Iterator[Placed]:
        """Those most likely to speak of all the topics. The extractors may have passed over a name, so words count."""
        named = self.tables.readings_naming([topic.keys for topic in topics], 2 * limit)
        choices = [[phrase for phrase in map(self.phrase_of, topic.spellings) if phrase.words] for topic in topics]
        saying = self.tables.notes_saying(choices, limit) if all(choices) else []
        paths = dict.fromkeys([*(path for topic in topics for path in topic.homes), *saying])
        yield from (placed for placed in named if placed.path not in paths)
        yield from self._readings(paths)

    def _readings(self, paths: Iterable[str]) -> Iterator[Placed]:
        return (placed for path in paths for placed in self._readings_of(path))
