"""All files together, as resolution sees them. It notes what each answer rested on, so that edits redo little."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, Protocol, TypeVar

from crosswire.code.facts import Facts, Manifest
from crosswire.code.keys import Repository, folder_of, folders_above, inside, name_of, stem_of

T = TypeVar("T")

FILES_KEPT = 2000
ANSWERS_KEPT = 20_000
# Noted in place of a name by a file that passes on all names of another.
PASSES_ON = "*"

# For each stem of a file, or `space_topic`, the names that were looked up in it.
Needs = defaultdict[str, set[str]]


class Value(NamedTuple):
    """What a chain stands for. `where` is a file's key, or the name of a space or of an outside module."""

    kind: Literal["scope", "instance", "super", "space", "outside"]
    where: str
    dotted: str = ""


class Library(Protocol):
    def facts(self, key: str) -> Facts | None: ...
    def with_stem(self, stem: str) -> list[str]: ...
    def holders(self, space: str, name: str, limit: int) -> list[tuple[str, str]]: ...
    def manifests(self) -> dict[str, Manifest]: ...


def space_topic(family: str, space: str) -> str:
    return f"{family}//{space}"


def whole_file(key: str | None) -> Value | None:
    return None if key is None else Value("scope", key)


def nearest(key: str, candidates: Iterable[str]) -> str | None:
    """The candidate that has most folders in common with `key`. `Cart.cs` goes before `Cart.Tax.cs`."""
    around = set(folders_above(key))

    def distance(other: str) -> tuple[int, int, str]:
        return -len(around.intersection(folders_above(other))), len(other), other

    return min(candidates, key=distance, default=None)


class Project:
    """Remembers what it has read, so make a new one when any file has changed."""

    def __init__(self, library: Library, repositories: Sequence[Repository]) -> None:
        self._library = library
        self.repositories = repositories
        self.needs: Needs = defaultdict(set)
        self.facts = lru_cache(FILES_KEPT)(library.facts)
        self.stem = lru_cache(ANSWERS_KEPT)(stem_of)
        self._with_stem = lru_cache(ANSWERS_KEPT)(library.with_stem)
        self._holders = lru_cache(ANSWERS_KEPT)(library.holders)
        self._answers = lru_cache(ANSWERS_KEPT)(self._answer)

    def note(self, topic: str, *names: str) -> None:
        """Record that the answer being worked out rests on a topic, and on these names in it."""
        self.needs[topic].update(names)

    def exists(self, key: str) -> bool:
        return self.first(key, ("",)) is not None

    def first(self, base: str, endings: Sequence[str]) -> str | None:
        """The first file that is `base` with one of the endings, all of which must leave it the same stem."""
        stem = self.stem(base + endings[0])
        self.note(stem)
        if present := self._with_stem(stem):
            for ending in endings:
                if (key := base + ending if base else ending.removeprefix("/")) in present:
                    return key
        return None

    def holders(self, family: str, space: str, name: str, limit: int = -1) -> list[tuple[str, str]]:
        """The files that offer a name, each with the scope that has it."""
        topic = space_topic(family, space)
        self.note(topic, name)
        return self._holders(topic, name, limit)

    def recall(self, question: Callable[..., T], *arguments: str, noted: bool = True) -> T:
        """`question(project, *arguments)`, worked out once for all files that ask."""
        answer: T
        answer, needs = self._answers(question, *arguments)  # type: ignore[assignment]
        for topic, names in needs.items() if noted else ():
            self.needs[topic] |= names
        return answer

    def _answer(self, question: Callable[..., object], *arguments: str) -> tuple[object, Needs]:
        outer, self.needs = self.needs, defaultdict(set)
        try:
            return question(self, *arguments), self.needs
        finally:
            self.needs = outer

    # Any change of a manifest has every file resolved again, so what is read from them needs no noting.

    @cached_property
    def manifests(self) -> dict[str, Manifest]:
        return self._library.manifests()

    def manifest_above(self, key: str, *file_names: str) -> str | None:
        candidates = (inside(folder, name) for folder in folders_above(key) for name in file_names)
        return next(filter(self.manifests.__contains__, candidates), None)

    def package(self, file_name: str, name: str, near: str) -> str | None:
        """The folder of the package that a manifest of this kind calls so."""
        found = nearest(near, self._packages.get((file_name, name), ()))
        return None if found is None else folder_of(found)

    @cached_property
    def _packages(self) -> dict[tuple[str, str], list[str]]:
        packages = defaultdict(list)
        for key, manifest in self.manifests.items():
            if manifest.name:
                packages[name_of(key), manifest.name].append(key)
        return packages
