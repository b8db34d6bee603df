"""What the notes of a plan, feature or task say, as far as it bears on whether it is planned twice."""

import re
from functools import cached_property

from crosswire.formats.facts import Entity
from crosswire.graph.view import GraphView, label
from crosswire.notes.note import Note
from crosswire.search.gists import Gist, describing_note, gist_of
from crosswire.search.words import STOP_WORDS, split_humps, words
from crosswire.store.fulltext import Stemmer

MAX_CHARS_READ = 60_000

_IDENTIFIER = re.compile(r"\b[A-Za-z][A-Za-z0-9]*+(?:[_./][A-Za-z][A-Za-z0-9]++)++|\b[A-Za-z][a-z]++[A-Z]\w++")
_NUMBERED = re.compile(r"(?:([A-Za-z]+)[-_ ]?)?(\d{1,9}(?:\.\d{1,9})*)")
_CITATION = re.compile(r"\b([A-Za-z]+)[-_ /]#?(\d{1,9}(?:\.\d{1,9})*)\b")
_WORDS_FOR_WORK = frozenset({"task", "plan", "plans", "spec", "specs", "epic", "story", "ticket"})
_SIGNS_IN_NAMES = {"++": "plusplus", "#": "sharp"}
_SIGN_IN_NAME = re.compile(r"(?<=[A-Za-z])(?:\+\+|#)(?!\w)")
# Words by which two titles for the same work often differ.
_FILLERS = frozenset("add implement create build make provide introduce support enable allow new fix".split())  # noqa: SIM905
_ABSORBING = re.compile(
    r"merged|supersed|replac|absorb|folded|moved|retired|duplicate|split (?:out|from)", re.IGNORECASE
)
SHORTEST_TELLING_NAME = 8


def _dotted(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))


class WorkItem:
    def __init__(self, graph: GraphView, entity: Entity, stem: Stemmer) -> None:
        self.entity = entity
        self.standing = graph.standing(entity.id)
        self._graph = graph
        self._stem = stem

    @cached_property
    def _note(self) -> Note:
        path = describing_note(self.entity)
        return Note(path, self._graph.tables.files.text(path) or "")

    @cached_property
    def gist(self) -> Gist:
        return gist_of(self.entity, self._note)

    @cached_property
    def _text(self) -> str:
        """An item that shares its note with others has only its gist."""
        return self._note.text[:MAX_CHARS_READ] if self.entity.notes else self.gist.whole

    def _stems(self, text: str) -> frozenset[str]:
        text = _SIGN_IN_NAME.sub(lambda sign: _SIGNS_IN_NAMES[sign[0]], split_humps(text))
        return frozenset(self._stem([word for word in set(words(text)) if word not in STOP_WORDS]))

    @cached_property
    def title_stems(self) -> frozenset[str]:
        return self._stems(self.gist.title) - frozenset(self._stem(_FILLERS))

    @cached_property
    def gist_stems(self) -> frozenset[str]:
        return self._stems(self.gist.whole)

    @cached_property
    def phrases(self) -> frozenset[str]:
        """Each three words in a row of its gist."""
        said = words(self.gist.whole)
        return frozenset(" ".join(said[at : at + 3]) for at in range(len(said) - 2))

    @cached_property
    def all_stems(self) -> frozenset[str]:
        return self._stems(self._text) | self.gist_stems

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """The files and symbols that it names."""
        body = self._text[self._note.front_matter.end :] if self.entity.notes else self._text
        return frozenset(each.lower() for each in _IDENTIFIER.findall(body))

    @cached_property
    def _numbering(self) -> tuple[str, tuple[int, ...]]:
        key = label(self.entity.id).partition("@")[0]
        is_numbered_place = self.entity.type == "plan" and key[:1].isdigit()
        found = [] if "#" in key or "/" in key else _NUMBERED.findall(key)
        prefix, number = found[0 if is_numbered_place else -1] if found else ("", "")
        return prefix.lower(), _dotted(number) if number else ()

    @property
    def number(self) -> tuple[int, ...]:
        """`(12, 3)` for BACK-12.3. Empty if the id has no number, or has it only within a plan."""
        return self._numbering[1]

    def _numbers_in(self, text: str, other: "WorkItem") -> set[tuple[int, ...]]:
        prefixes = _WORDS_FOR_WORK | {self._numbering[0], other._numbering[0]}
        return {_dotted(number) for word, number in _CITATION.findall(text) if word.lower() in prefixes}

    def _names(self, other: "WorkItem", text: str) -> bool:
        if other.number != self.number and other.number in self._numbers_in(text, other):
            return True
        name, own = (each.entity.home.rpartition("/")[2].removesuffix(".md") for each in (other, self))
        is_telling = len(name) >= SHORTEST_TELLING_NAME and " " not in name and not name.isalpha() and name not in own
        return bool(other.entity.notes) and (
            (is_telling and name in text) or f"[[{name}]]" in text or f"[[{name}|" in text
        )

    def mentions(self, other: "WorkItem") -> bool:
        return self._names(other, self._text)

    def tells_of_merging_with(self, other: "WorkItem") -> bool:
        return any(_ABSORBING.search(line) and self._names(other, line) for line in self._text.split("\n"))
