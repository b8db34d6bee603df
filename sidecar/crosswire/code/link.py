"""The nodes and edges of one file: those that it has by itself, and those that resolving its uses gives."""

from collections import defaultdict

from crosswire.code.facts import NODELESS, UNKNOWN, Chain, Facts, Use, scope_id, symbols_of
from crosswire.code.keys import file_id, name_of, path_of
from crosswire.code.outline import PRESENCE, guess_space
from crosswire.code.project import PASSES_ON, Needs, Project, Value
from crosswire.code.resolve import NOT_OURS, Resolver
from crosswire.protocol.base import Edge, Node, Relation

CERTAIN = 1.0
# A method of a value whose type is declared or inferred: a subclass may override it.
BY_TYPE = 0.9
# The only method of that name, called on a value of unknown type.
BY_NAME = 0.5


def structure_of(key: str, facts: Facts, repository_id: str) -> tuple[list[Node], list[Edge]]:
    path, file = path_of(key), file_id(key)
    nodes = [Node(file, "file", path, 1, name_of(key))]
    edges = [Edge(repository_id, "CONTAINS", file, CERTAIN, path, 1)]
    for dotted, scope in symbols_of(facts).items():
        symbol, parent = scope_id(key, dotted, facts), scope_id(key, scope.parent or "", facts)
        nodes.append(Node(symbol, "function" if scope.kind == "function" else "class", path, scope.line, scope.name))
        edges.append(Edge(parent, "DEFINES" if parent == file else "CONTAINS", symbol, CERTAIN, path, scope.line))
    for number, (first, last) in enumerate(facts.chunks, 1):
        chunk = f"chunk:{key}#{number}"
        nodes.append(Node(chunk, "chunk", path, first, f"{name_of(key)}:{first}-{last}"))
        edges.append(Edge(file, "HAS_CHUNK", chunk, CERTAIN, path, first))
    return nodes, edges


def links_of(project: Project, key: str) -> tuple[list[Edge], Needs]:
    """A file's edges to other code, and all that they rest on."""
    needs = project.needs = defaultdict(set)
    if not (facts := project.facts(key)):
        return [], needs
    # So every linked file has a need on record, even one that looks at no other.
    project.note(project.stem(key))
    return _Linker(project, key, facts).edges(), needs


class _Linker:
    def __init__(self, project: Project, key: str, facts: Facts) -> None:
        self._project = project
        self._key = key
        self._file = file_id(key)
        self._facts = facts
        self._resolver = Resolver(project, key)
        self._language = self._resolver.language
        self._edges: dict[tuple[str, Relation, str], tuple[float, int]] = {}
        self._files_used: dict[str, tuple[float, int]] = {}

    def edges(self) -> list[Edge]:
        for use in self._facts.uses:
            if use.relation == "IMPORTS":
                self._import(use)
            elif use.relation == "REFERENCES":
                self._reference(use)
            elif use.relation == "CALLS":
                self._call(use)
            else:
                self._inherit(use)
        self._place()
        for key, (confidence, line) in self._files_used.items():
            if (self._file, "IMPORTS", file_id(key)) not in self._edges:
                self._add(self._file, "REFERENCES", file_id(key), line, confidence)
        path = path_of(self._key)
        return [Edge(*ends, confidence, path, line) for ends, (confidence, line) in self._edges.items()]

    def _add(self, source: str, relation: Relation, target: str, line: int, confidence: float = CERTAIN) -> None:
        held = self._edges.get((source, relation, target))
        if (source != target or relation == "CALLS") and (held is None or held[0] < confidence):
            self._edges[source, relation, target] = (confidence, line)

    def _symbol(self, value: Value | None) -> str | None:
        """The node of a class or function."""
        if value and value.kind == "scope" and (scope := self._resolver.scope(value)) and scope.kind not in NODELESS:
            return f"{'function' if scope.kind == 'function' else 'class'}:{value.where}#{value.dotted}"
        return None

    def _relate(self, source: str, relation: Relation, value: Value | None, line: int, confidence: float) -> None:
        if value and (target := self._symbol(value)):
            self._add(source, relation, target, line, confidence)
            if confidence > BY_NAME:
                self._files_used.setdefault(value.where, (confidence, line))

    def _module(self, relation: Relation, name: str | None, line: int) -> None:
        if name:
            self._add(self._file, relation, f"module:{self._resolver.family}/{name}", line)

    def _place(self) -> None:
        space = self._facts.spaces[0] if self._facts.spaces else None
        self._module("DEFINES", self._language.module_name(self._project, self._key, space), 1)
        for specifier in self._facts.reexports:
            # Whatever the specifier finds, now or later, is passed on.
            needs, self._project.needs = self._project.needs, defaultdict(set)
            self._language.locate(self._project, self._key, specifier)
            for topic, names in self._project.needs.items():
                needs[topic] |= {PASSES_ON, *names}
            self._project.needs = needs

    def _import(self, use: Use) -> None:
        """An import ends at the last file or module that it spells out, even if the name comes from further on."""
        resolver = self._resolver
        value = named = resolver.start(self._key, use.scope, use.chain[0])
        for position, step in enumerate(use.chain[1:], 2):
            if not value or value is NOT_OURS:
                break
            parent, value = value, resolver.step(value, step)
            if parent.kind == "space":
                holder = resolver.holder(parent.where, step)
                named = Value("scope", holder) if holder else named
            elif placed := self._language.submodule(self._project, self._key, parent, step):
                named = placed
            elif value and value.kind == "scope" and position < len(use.chain) and not self._symbol(value):
                named = value
        if named and named.kind == "scope":
            self._add(self._file, "IMPORTS", file_id(named.where), use.line)
        elif named and named.kind == "space":
            self._module("IMPORTS", self._language.module_name(self._project, self._key, named.where), use.line)
        elif named and named.where != UNKNOWN:
            self._module("IMPORTS", named.where, use.line)
        if value and value.where != self._key:
            self._relate(self._file, "REFERENCES", value, use.line, CERTAIN)

    def _reference(self, use: Use) -> None:
        """Where an import names a whole package, the files that it imports are those whose names are used."""
        resolver = self._resolver
        if holder := self._imported_through_space(use.chain):
            self._add(self._file, "IMPORTS", file_id(holder), use.line)
        elif use.chain[0] not in self._facts.scopes[""].names and (
            holder := resolver.neighbour(self._key, use.chain[0])
        ):
            self._files_used.setdefault(holder, (CERTAIN, use.line))
        value = resolver.evaluate(self._key, use.scope, use.chain)
        if value and value.where != self._key:
            self._relate(self._file, "REFERENCES", value, use.line, CERTAIN)

    def _imported_through_space(self, chain: Chain) -> str | None:
        resolver, head = self._resolver, chain[0]
        value = resolver.start(self._key, "", head)
        for step in chain[1:]:
            if not value or value.kind != "space":
                break
            if holder := resolver.holder(value.where, step):
                return holder
            value = resolver.step(value, step)
        if head in self._facts.scopes[""].names or resolver.neighbour(self._key, head):
            return None
        spaces = (each.where for each in resolver.wildcards(Value("scope", self._key)) if each.kind == "space")
        return next(filter(None, (resolver.holder(space, head) for space in spaces)), None)

    def _call(self, use: Use) -> None:
        resolver, chain = self._resolver, use.chain
        confidence = CERTAIN
        if len(chain) == 1:
            value = resolver.evaluate(self._key, use.scope, chain)
        elif receiver := resolver.evaluate(self._key, use.scope, chain[:-1]):
            value = resolver.step(receiver, chain[-1])
            confidence = BY_TYPE if receiver.kind == "instance" else CERTAIN
        else:
            value, confidence = self._guess(chain[-1]), BY_NAME
        if value and value.kind == "super":
            value = next(iter(resolver.lineage(value._replace(kind="scope"))[1:]), None)
        if value and value.kind == "scope":
            source = scope_id(self._key, use.scope, self._facts)
            self._relate(source, "CALLS", resolver.callee(value), use.line, confidence)

    def _guess(self, name: str) -> Value | None:
        space = guess_space(name)
        if not space or name.removesuffix("()") in self._language.common_methods:
            return None
        holders = self._project.holders(self._resolver.family, space, PRESENCE, 2)
        return Value("scope", *holders[0]) if len(holders) == 1 else None

    def _inherit(self, use: Use) -> None:
        resolver = self._resolver
        around = use.scope if use.subject else self._facts.scopes[use.scope].parent or ""
        heir = (
            resolver.evaluate(self._key, around, use.subject) if use.subject else Value("scope", self._key, use.scope)
        )
        base = resolver.evaluate(self._key, around, use.chain)
        base = base and resolver.callee(base)
        if heir and base and (source := self._symbol(heir)) and self._symbol(base):
            # C# writes both relations alike.
            heir_kind, base_kind = (scope and scope.kind for scope in map(resolver.scope, (heir, base)))
            fulfils = base_kind == "interface" != heir_kind
            self._relate(source, "IMPLEMENTS" if fulfils else use.relation, base, use.line, CERTAIN)
