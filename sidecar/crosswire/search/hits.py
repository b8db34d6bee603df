"""From ranked notes and answers of the graph to hits."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from crosswire.graph.names import stand_in_name
from crosswire.graph.resolve import preferred
from crosswire.graph.view import GraphView, type_of
from crosswire.notes.passages import Passage
from crosswire.protocol.base import Node
from crosswire.protocol.search import Hit
from crosswire.search.graph_answers import Answer
from crosswire.search.lexical import Lexicon
from crosswire.search.query import Term
from crosswire.search.ranking import LEAST_CLOSENESS_TO_KEYWORDS
from crosswire.search.snippets import Highlighter
from crosswire.store.passages import PassageTable

if TYPE_CHECKING:
    from crosswire.search.semantic import Closeness

PASSAGES_COMPARED = 4
HEADING_SHARE = 0.5
CODE_TYPES = frozenset({"repository", "module", "file", "class", "function", "chunk"})


def node_of_note(graph: GraphView, path: str) -> Node:
    """The work or decision that the note stands for, or else the note."""
    holders = preferred(graph.tables.entities.holders(stand_in_name(path)))
    return graph.node(holders[0] if holders else f"note:{path}")


class HitMaker:
    def __init__(
        self, graph: GraphView, lexicon: Lexicon, table: PassageTable, terms: list[Term], closeness: Closeness | None
    ) -> None:
        self._graph = graph
        self._closeness = closeness
        self._highlighter = Highlighter(terms, lexicon.stem)
        self._full_weight = sum(term.weight for term in terms if not term.extra) or 1
        self._passages = cache(table.of_note)

    def _roughly(self, passage: Passage) -> float:
        return self._highlighter.estimate(passage.in_context) / self._full_weight

    def _by_words(self, passage: Passage) -> float:
        terms_in, weigh = self._highlighter.terms_in, self._highlighter.weigh
        own, above = terms_in(passage.text), terms_in("\n".join((*passage.headings, passage.lead)))
        return (weigh(own) + HEADING_SHARE * weigh(above - own)) / self._full_weight

    def best_passage(self, path: str) -> Passage:
        passages = self._passages(path)
        if len(passages) == 1:
            return passages[0]
        near = self._closeness.of_passages(path) if self._closeness else {}
        rough = [self._roughly(each) + near.get(at, 0) for at, each in enumerate(passages)]
        best, best_score = 0, -1.0
        for at in heapq.nlargest(PASSAGES_COMPARED, range(len(passages)), key=rough.__getitem__):
            if rough[at] > best_score and (score := self._by_words(passages[at]) + near.get(at, 0)) > best_score:
                best, best_score = at, score
        return passages[best]

    def best_hit(self, path: str, score: float) -> Hit:
        hit = self.hit(self.best_passage(path), score)
        return hit if hit.matches else self._in_front_matter(hit)

    def all_hits(self, path: str, score: float) -> Iterator[Hit]:
        """One for each passage that matches, scored by how it compares with the note's best."""
        near = self._closeness.of_passages(path) if self._closeness else {}
        found = []
        for at, passage in enumerate(self._passages(path)):
            by_words = self._roughly(passage) and self._by_words(passage)
            if by_words or near.get(at, 0) >= max(LEAST_CLOSENESS_TO_KEYWORDS, 0.8 * max(near.values(), default=0)):
                found.append((by_words + max(near.get(at, 0), 0), passage))
        if not found:
            yield self.best_hit(path, score)
        found.sort(key=lambda each: -each[0])
        for strength, passage in found:
            yield self.hit(passage, score * strength / found[0][0])

    def hit(self, passage: Passage, score: float) -> Hit:
        node = node_of_note(self._graph, passage.path)
        snippet = self._highlighter.snippet(passage.text)
        line = passage.line + snippet.line
        if not snippet.matches and passage.headings and self._highlighter.score(passage.headings[-1]):
            snippet = self._highlighter.snippet(f"{passage.headings[-1]} — {snippet.text}".removesuffix(" — "))
            line = passage.heading_line
        return Hit(
            id=node.id,
            path=passage.path,
            line=line,
            title=node.title if node.type == "task" and node.title else passage.title,
            snippet=snippet.text,
            score=round(min(score, 1), 4),
            matches=snippet.matches,
            headings=list(passage.headings),
            status=node.status,
        )

    def _in_front_matter(self, hit: Hit) -> Hit:
        """Show the property that matches, if it is not just the title."""
        from crosswire.notes.note import Note
        from crosswire.search.documents import properties

        note = Note(hit.path, self._graph.tables.files.text(hit.path) or "")
        if self._highlighter.estimate(note.text[: note.front_matter.end]):
            values = [
                (self._highlighter.score(text), line, text) for line, text in properties(note) if text != hit.title
            ]
            strength, line, text = max(values, key=lambda each: each[0], default=(0, 0, ""))
            if strength > self._highlighter.score(hit.title):
                hit.snippet, hit.matches, _ = self._highlighter.snippet(text)
                hit.line, hit.headings = line, []
        return hit

    def of_answer(self, answer: Answer) -> Hit | None:
        """None for what is in no file, as a tag is."""
        node, edge = self._graph.node(answer.id), answer.edge
        path, line = (edge.path, edge.line) if edge and edge.path == node.path else (node.path, node.line)
        if not path:
            return None
        in_code = type_of(node.id) in CODE_TYPES
        passages = [] if in_code else self._passages(path)
        holder = next((each for each in passages if each.end_line >= (line or 1)), None)
        text = "\n".join(holder.text.split("\n")[max((line or 1) - holder.line, 0) :]) if holder else ""
        return Hit(
            id=node.id,
            path=path,
            line=line or 1,
            title=holder.title if holder and node.type == "note" else node.title,
            snippet=self._highlighter.snippet(text).text,
            score=1.0,
            status=node.status,
            origin="repository" if in_code else "vault",
            reason=answer.reason,
        )
