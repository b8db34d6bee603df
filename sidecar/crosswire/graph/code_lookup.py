"""Finding the code that someone means, and the files that work claims."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from crosswire.code.facts import scope_id, symbols_of
from crosswire.code.keys import (
    CODE_TYPES,
    SYMBOL_TYPES,
    Repository,
    file_id,
    folder_of,
    key_of,
    name_of,
    path_of,
    root_of,
    stem_of,
    symbol_name,
)
from crosswire.code.language import SUFFIXES
from crosswire.errors import UnknownEntityError
from crosswire.graph.claims import claims_covering, covers, preload_claims_covering
from crosswire.graph.lookup import candidate_list, find_entity, meanings
from crosswire.graph.view import GraphView, label, type_of
from crosswire.protocol.base import Node
from crosswire.store.code import CodeTables
from crosswire.store.work import Claim
from crosswire.vault.location import in_main_checkout
from crosswire.vault.scan import is_note

MOST_COMPARED = 2000
_FILE_AND_LINE = re.compile(r"(.+\.[a-z]+):(\d{1,9})")


class CodeView:
    """Like a `GraphView`, it is good until the next `await`."""

    def __init__(self, graph: GraphView, tables: CodeTables, repositories: Sequence[Repository]) -> None:
        self.graph = graph
        self.edges = graph.tables.graph
        self.tables = tables
        self.repositories = repositories

    def find(self, text: str) -> str:
        """A file, folder (as `file:FOLDER`), symbol or module; failing those, any other entity."""
        text = text.strip()
        if type_of(text) in CODE_TYPES and self.edges.node(text):
            return text
        for ids in self._readings(text):
            if len(ids) > 1:
                raise UnknownEntityError(f"“{text}” could mean any of these:\n{candidate_list(self.graph, ids)}")
            if ids:
                return ids[0]
        if not meanings(self.graph, text) and (near := self._near(text)):
            raise UnknownEntityError(f"Nothing is called “{text}”. The nearest:\n{candidate_list(self.graph, near)}")
        return find_entity(self.graph, text)

    def _near(self, text: str) -> list[str]:
        """Among the files of the folder or of the name that it gives, and the members of the class that it gives."""
        from rapidfuzz import fuzz, process

        path = self._key(text)
        keys = [*self.tables.in_folder(folder_of(path), MOST_COMPARED), *self.tables.named(name_of(path))]
        members = [each for owner in self.symbols(text.rpartition(".")[0]) for each in self.members(owner)]
        spellings = {file_id(key): key for key in keys} | {each: symbol_name(each) for each in members}
        return [each for _, _, each in process.extract(path, spellings, scorer=fuzz.ratio, score_cutoff=80)]

    def _readings(self, text: str) -> Iterator[list[str]]:
        path = self._key(text.removeprefix("file:"))
        if place := _FILE_AND_LINE.fullmatch(text):
            files = next(filter(None, self._readings(place[1])), [])
            yield [self._at_line(each, int(place[2])) for each in files if type_of(each) == "file"]
        keys = [path] if path.startswith("/") else [each.key(path) for each in self.repositories]
        keys += [f"/{path}"]
        if not is_note(path):
            yield [file_id(key) for key in keys if self.tables.exists(key)][:1]
        yield [each for each in (text, f"task:{text}", f"plan:{text}") if self.graph.find(each)]
        if "." in name_of(path) and not is_note(path):
            yield [file_id(key) for key in self.tables.named(name_of(path)) if key.endswith(f"/{path}")]
        yield self.symbols(text) if "#" not in text else self._symbols_in_file(*path.rsplit("#", 1))
        yield [each for family in SUFFIXES if self.edges.node(each := f"module:{family}/{text}")]
        for key in keys if path and not is_note(path) else ():
            found = self.tables.at_spot(key.casefold())
            yield [file_id(each[: len(key)]) for each in found[:1]]

    def _at_line(self, file: str, line: int) -> str:
        """The innermost symbol there, or else the file."""
        facts = self.tables.facts(label(file))
        scopes = symbols_of(facts) if facts else {}
        around = [dotted for dotted, scope in scopes.items() if scope.line <= line <= scope.end_line]
        return scope_id(label(file), max(around, key=len), facts) if facts and around else file

    def node(self, node_id: str) -> Node:
        """A file that is only imported or named has no row to give its path within its repository."""
        node = self.graph.node(node_id)
        return replace(node, path=path_of(node.label)) if node.type == "file" else node

    def _key(self, typed: str) -> str:
        if os.path.isabs(typed) and "\0" not in typed:
            real = Path(os.path.realpath(typed))
            for path, each in product((in_main_checkout(real), real), self.repositories):
                if path.is_relative_to(each.folder):
                    return each.key("/".join(path.relative_to(each.folder).parts))
        return typed.replace("\\", "/").removeprefix("./").rstrip("/")

    def symbols(self, written: str) -> list[str]:
        """Those that `total`, `Cart.total()`, `Cart::total` or `shop.cart.Cart` could mean, in this very case."""
        *qualifiers, name = written.removesuffix("()").replace("::", ".").split(".")
        named = [n.id for n in self.edges.nodes_titled(name) if n.type in SYMBOL_TYPES and n.title == name]
        dotted = ".".join((*qualifiers, name.replace("#", "~")))
        if not qualifiers:
            return named
        return [each for each in named if f".{_module_path(key_of(each))}.{symbol_name(each)}".endswith(f".{dotted}")]

    def _symbols_in_file(self, path: str, name: str = "") -> list[str]:
        within = [each for each in self.symbols(name) if f"/{key_of(each)}".endswith(f"/{path}")]
        return [each for each in within if symbol_name(each) == name] or within

    def among(self, repository: str | None) -> Callable[[str], bool]:
        """Whether a node passes a filter by repository. Notes, work and outside modules belong to none, and pass."""
        if repository is None:
            return lambda _: True
        for each in self.repositories:
            if repository in (each.name, each.id) or Path(repository) == each.folder:
                return lambda node: (
                    type_of(node) not in ("file", "chunk", *SYMBOL_TYPES) or root_of(key_of(node)) == each.root
                )
        known = ", ".join(each.name for each in self.repositories) or "none"
        raise UnknownEntityError(f"No repository is called “{repository}”. Attached: {known}.")

    def files_of(self, claim: Claim) -> list[str]:
        """The keys of the files that are there and that a claim covers."""
        return [key for key in self.tables.at_spot(claim.base) if covers(claim, key.casefold())]

    def claimants(self, keys: Collection[str]) -> dict[str, list[str]]:
        """The unfinished work that claims each of these files, for those that any does."""
        spots = {key: key.casefold() for key in keys if not root_of(key)}
        preload_claims_covering(self.graph, spots.values())
        found = {
            key: sorted({each.entity for each in claims_covering(self.graph, spot)}) for key, spot in spots.items()
        }
        return {key: work for key, work in found.items() if work}

    def members(self, node_id: str) -> list[str]:
        """The symbols within a file or symbol, to any depth."""
        within = [node_id]
        for each in within:
            within += [
                e.target for e in self.edges.outgoing(each, "DEFINES", "CONTAINS") if type_of(e.target) in SYMBOL_TYPES
            ]
        return within[1:]

    def dependents(self, key: str) -> dict[str, int | None]:
        """The files that import or use a file, each with the line on which it first does."""
        edges = self.edges.incoming(file_id(key), "IMPORTS", "REFERENCES")
        return {label(edge.source): edge.line for edge in edges if type_of(edge.source) == "file"}


def _module_path(key: str) -> str:
    return stem_of(key).replace("/", ".")
