"""From a question to its answer."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec.structs import replace

from crosswire.graph.answers.evidence import quote_of, stated
from crosswire.graph.answers.lists import find_items
from crosswire.graph.answers.paths import NOTES_READ, in_common, routes_between, ties_of
from crosswire.graph.answers.topics import Library, Topic, mentions_in
from crosswire.graph.concepts import concept_id
from crosswire.knowledge.english import INFLECTED, NEGATIONS
from crosswire.knowledge.names import key_of
from crosswire.knowledge.question import Question, open_end, parse_question
from crosswire.knowledge.validation import MIN_CONFIDENCE
from crosswire.protocol.knowledge import AskParams, AskReply, Concept, Item, Source, Statement

STATEMENTS_ABOUT = 12
MAX_SHARED = 25
MAX_PAIRS = 6


def answer(library: Library, params: AskParams) -> AskReply:
    reply = _Answerer(library, params).answer()
    reply.omitted += max(len(reply.items) - params.limit, 0)
    del reply.items[params.limit :]
    sources = [*reply.sources, *(Source(each.path, each.line, each.quote) for each in reply.relations)]
    if reply.kind == "list":
        sources += (Source(item.path, item.line, item.text) for item in reply.items)
    by_place = {(each.path, each.line): each for each in reversed(sources)}
    reply.sources = [by_place[place] for place in dict.fromkeys((each.path, each.line) for each in sources)]
    return reply if params.include_sources else replace(reply, sources=[])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _joined(names: Iterable[str], word: str = "and") -> str:
    *others, last = (f"“{name}”" for name in names)
    return f"{', '.join(others)} {word} {last}" if others else last


class _Answerer:
    def __init__(self, library: Library, params: AskParams) -> None:
        self._library = library
        self._params = params

    def answer(self) -> AskReply:
        question, named = parse_question(self._params.question), self._params.entities
        if question.form in ("relation", "shared"):
            return self._about_several(question, self._with_named(question.readings))
        if question.form == "relation or list":
            reply = self._about_several(question, self._with_named(question.readings))
            return reply if reply.entities else self._list(question) or reply
        if question.form == "about" and len(named) < 2:
            return self._about(named or question.readings[0]) or self._list(question) or self._nothing()
        if listed := self._list(question):
            return listed
        if len(named) > 1:
            return self._about_several(question, [named])
        if told := self._open_end(question) or self._about(named or [question.text]):
            return told
        # Nothing but names: “Redis and the gateway”.
        reply = self._about_several(question, question.readings) if question.readings else self._nothing()
        return reply if reply.entities else self._nothing()

    def _with_named(self, readings: list[list[str]]) -> list[list[str]]:
        """The entities given beside the question stand in for its own words, such as “it” or “they”."""
        named = self._params.entities
        if len(named) != 1:
            return [named] if named else readings
        others = [name for names in readings for name in names if key_of(name) != key_of(named[0])]
        return [*readings, *([named[0], other] for other in reversed(others))]

    def _nothing(self) -> AskReply:
        return AskReply("none", "The notes hold no evidence that answers this.")

    def _list(self, question: Question) -> AskReply | None:
        library, scope = self._library, "".join(f" for {name}" for name in self._params.entities)
        items, cut_short = find_items(library.tables, library.phrase_of, question.text + scope, self._params.limit)
        if not items:
            return None
        summary = f"{_counted(len(items), 'item')} in {_counted(len({item.path for item in items}), 'note')}"
        ending = ", and there are more. Say which notes you mean." if cut_short else "."
        return AskReply("list", summary + ending, items=items)

    def _open_end(self, question: Question) -> AskReply | None:
        asked = open_end(question.text)
        if not asked or not (topic := self._library.known_topic(asked.name)):
            return None
        found: dict[str, tuple[str, Statement]] = {}
        for placed in self._library.passages([topic], NOTES_READ):
            for _, each in stated(placed):
                words = [INFLECTED.get(word, word) for word in each.wording.split()]
                near, far = (each.subject, each.object)[:: 1 if asked.wants_objects != ("by" in words) else -1]
                if asked.verb in words and not NEGATIONS.intersection(words) and key_of(near) in topic.keys:
                    found.setdefault(self._library.resolve(key_of(far)), (far, each))
        if not found:
            return None
        items = [Item(name, each.path, each.line) for name, each in found.values()]
        relations = [each for _, each in found.values()]
        return AskReply("list", f"{_counted(len(items), 'item')}.", self._concepts([topic]), relations, items=items)

    def _about(self, names: Sequence[str]) -> AskReply | None:
        topic = self._library.known_topic(names[0])
        if not topic:
            return None
        ties = sorted(ties_of(self._library, topic).values(), key=lambda tie: -tie.statement.confidence)
        surest_of_quote = {tie.statement.quote: tie.statement for tie in reversed(ties)}
        relations = [tie.statement for tie in ties if surest_of_quote[tie.statement.quote] is tie.statement]
        del relations[STATEMENTS_ABOUT:]
        concept, source = self._introduce(topic)
        return AskReply("about", source.quote, [concept], relations, sources=[source])

    def _about_several(self, question: Question, readings: list[list[str]]) -> AskReply:
        unknown: list[str] = []
        for names in readings:
            topics = [self._library.known_topic(name) for name in names]
            if all(topics):
                distinct = list({topic.key: topic for topic in topics if topic}.values())
                if len(distinct) == 1:
                    reply = self._about(names) or self._nothing()
                    return replace(reply, answer=f"{_joined(names)} name the same thing.")
                return self._shared(distinct) if question.form == "shared" else self._relation(distinct)
            unknown = unknown or [name for name, topic in zip(names, topics, strict=True) if not topic]
        return AskReply("none", f"No evidence: no note mentions {_joined(unknown, 'or')}.")

    def _relation(self, topics: list[Topic]) -> AskReply:
        hops, names = self._params.max_hops, _joined(topic.name for topic in topics)
        pairs = list(combinations(topics, 2))[:MAX_PAIRS]
        routes = [route for pair in pairs for route in routes_between(self._library, *pair, hops)]
        if not routes:
            return AskReply(
                "none", f"No evidence connects {names} within {_counted(hops, 'step')}.", self._concepts(topics)
            )
        relations = list(dict.fromkeys(step for route in routes for step in route.steps))
        paths = [[relations.index(step) for step in route.steps] for route in routes]
        ends = (name for each in relations for name in (each.subject, each.object))
        passed = {topic.key: topic for topic in (*map(self._library.topic, dict.fromkeys(ends)), *topics)}
        concepts = self._concepts([*topics, *(each for each in passed.values() if each not in topics)], relations)
        how = "directly" if len(paths[0]) == 1 else f"in {len(paths[0])} steps"
        return AskReply("relation", f"{names} are connected {how}.", concepts, relations, paths)

    def _shared(self, topics: list[Topic]) -> AskReply:
        names = _joined(topic.name for topic in topics)
        shared = in_common(self._library, topics)
        if not shared:
            return AskReply("none", f"No evidence shows anything that {names} share.", self._concepts(topics))
        shown = shared[:MAX_SHARED]
        items = [Item(first.name, first.statement.path, first.statement.line) for first, *_ in shown]
        relations = [tie.statement for ties in shown for tie in ties]
        paths = [list(range(at, at + len(topics))) for at in range(0, len(relations), len(topics))]
        concepts = self._concepts([*topics, *(self._library.topic(item.text) for item in items)], relations)
        summary = f"{names} share {_counted(len(shared), 'concept')}."
        return AskReply("shared", summary, concepts, relations, paths, items, omitted=len(shared) - len(shown))

    def _concepts(self, topics: list[Topic], relations: Sequence[Statement] = ()) -> list[Concept]:
        return [self._introduce(topic, relations)[0] for topic in topics]

    def _introduce(self, topic: Topic, relations: Sequence[Statement] = ()) -> tuple[Concept, Source]:
        """Its definition if it has one, else the opening of its note, else its surest mention."""
        library, best = self._library, list[tuple[tuple[float, ...], Concept, Source]]()
        cited = [each for each in relations if topic.name in (each.subject, each.object)]
        for placed in library.tables.readings_naming([topic.keys], 8) if cited else library.passages([topic], 8):
            reading, is_home = placed.reading, placed.path in topic.homes
            named = sorted(filter(topic.is_named_by, mentions_in(reading)), key=lambda each: each.defined)
            mentions = {each.sentence: each for each in named}
            for at in [*topic.places_in(reading), *range(len(reading.sentences) if is_home else 0)]:
                mention, (line, quote) = mentions.get(at), quote_of(reading, at)
                kind, confidence = (mention.type, mention.confidence) if mention else ("concept", MIN_CONFIDENCE)
                says_more = len(quote) > len(topic.name) + 15 and quote != reading.heading
                rank = says_more, bool(mention and mention.defined), is_home, 0 if is_home else confidence
                concept = Concept(concept_id(topic.key), topic.name, kind, confidence, placed.path, line)
                best.append((rank, concept, Source(placed.path, line, quote)))
        if not best:
            path, line, quote = (cited[0].path, cited[0].line, cited[0].quote) if cited else ("", 1, topic.name)
            return Concept(concept_id(topic.key), topic.name, "concept", MIN_CONFIDENCE, path, line), Source(
                path, line, quote
            )
        _, concept, source = max(best, key=lambda each: each[0])
        kinds = [each.type for _, each, _ in best if each.type in ("person", "organisation")]
        return replace(concept, type=kinds[0]) if kinds else concept, source
