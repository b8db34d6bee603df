"""Working out what a chain stands for, through scopes, imports, types and inheritance."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from crosswire.code.facts import CALL, FOREIGN, IMPORT, INSTANCE, NODELESS, SCOPE, SUPER, UNKNOWN, Chain, Facts, Scope
from crosswire.code.keys import root_of
from crosswire.code.language import family_of, language_named
from crosswire.code.outline import PRESENCE, attached_space
from crosswire.code.project import Project, Value, nearest

T = TypeVar("T")

# Known to be none of ours, so no guess is made about its members. None, in contrast, is simply unknown.
NOT_OURS = Value("outside", "")
# A name that is bound, to something unknown.
OPAQUE = Value("outside", UNKNOWN)
# The space and name under which a file offers its wildcards to all others, as C#'s `global using` does.
EVERYWHERE = (" ", "wildcards")
DEEPEST_LOOKUP = 60
DEFAULT_EXPORT = "default"


def reexported(project: Project, key: str) -> dict[str, str]:
    """For each name that a file passes on from others, however indirectly, the file that has it."""
    language = language_named(family_of(key) or "")
    names: dict[str, str] = {}
    files, seen = [key], {key}
    for file in files:
        if not (facts := project.facts(file)):
            continue
        if file != key:
            for name in facts.scopes[""].names:
                if name.startswith(language.export_prefix) and not name.startswith(("_", f".{DEFAULT_EXPORT}")):
                    names.setdefault(name, file)
        for specifier in facts.reexports:
            found = language.locate(project, file, specifier)
            if found and found.kind == "scope" and found.where not in seen:
                seen.add(found.where)
                files.append(found.where)
    return names


class Resolver:
    """For the chains of one file. It shares no answer with another's, so cycles end alike in any order of files."""

    def __init__(self, project: Project, key: str) -> None:
        self.project = project
        self.key = key
        self.family = family_of(key) or ""
        self.language = language_named(self.family)
        self._sees_members = self.language.reader(key).sees_members
        self._known: dict[tuple[object, ...], Any] = {}
        self._contexts: dict[tuple[str, str], str] = {}
        self._depth = 0

    def _once(self, work: Callable[..., T], *arguments: object) -> T | None:
        """None for a question that is already being worked out."""
        question = (work.__name__, *arguments)
        if question in self._known:
            known: T | None = self._known[question]
            return known
        if self._depth >= DEEPEST_LOOKUP:
            return None
        self._known[question] = None
        self._depth += 1
        answer = self._known[question] = work(*arguments)
        self._depth -= 1
        return answer

    def facts(self, key: str, name: str) -> Facts | None:
        """A file's facts, in order to look up `name`."""
        if key != self.key:
            self.project.note(self.project.stem(key), name)
        return self.project.facts(key)

    def scope(self, value: Value) -> Scope | None:
        facts = self.facts(value.where, SCOPE + value.dotted)
        return facts.scopes.get(value.dotted) if facts else None

    def evaluate(self, key: str, dotted: str, chain: Chain) -> Value | None:
        value = self.start(key, dotted, chain[0])
        for step in chain[1:]:
            if value is None or value is OPAQUE:
                return None
            value = self.step(value, step)
        return None if value is OPAQUE else value

    def start(self, key: str, dotted: str, head: str) -> Value | None:
        if head.startswith(SCOPE):
            return Value("scope", key, head[1:])
        if head in (UNKNOWN, FOREIGN):
            return NOT_OURS if head == FOREIGN else None
        if head.startswith(IMPORT):
            return self._once(self.language.locate, self.project, key, head[1:]) or NOT_OURS
        return self._once(self._visible, key, dotted and self._context(key, dotted), head)

    def _context(self, key: str, dotted: str) -> str:
        """The nearest scope that has names to look in. Most functions and classes have none, and so share answers."""
        if (key, dotted) not in self._contexts:
            here = dotted
            while here and (scope := self.scope(Value("scope", key, here))):
                if scope.wildcards or scope.kind == "module" or (self._sees_members and scope.kind != "function"):
                    break
                here = scope.parent or ""
            self._contexts[key, dotted] = here
        return self._contexts[key, dotted]

    def step(self, value: Value, step: str) -> Value | None:
        if value is NOT_OURS:
            return value
        if step not in (CALL, INSTANCE, SUPER):
            return self._once(self._member, value, step)
        if value.kind in ("space", "outside"):
            return NOT_OURS
        if value.kind != "scope":
            return value if step != CALL or value.kind == "super" else None
        value = self.callee(value)
        scope = self.scope(value)
        if scope is None or scope.kind in NODELESS:
            return None
        if scope.kind != "function" or (step == INSTANCE and not scope.returns):
            return Value("super" if step == SUPER else "instance", value.where, value.dotted)
        return self._once(self.evaluate, value.where, value.dotted, scope.returns) if scope.returns else None

    def callee(self, value: Value) -> Value:
        """A CommonJS module stands for what it assigns to `module.exports`."""
        if value.kind == "scope" and not value.dotted and self.language.export_prefix:
            exported = self._own(value, self.language.export_prefix + DEFAULT_EXPORT)
            return exported if exported and exported.kind in ("scope", "instance") else value
        return value

    def _visible(self, key: str, dotted: str, name: str) -> Value | None:
        """What a bare name means in a scope."""
        here = Value("scope", key, dotted)
        if not (scope := self.scope(here)):
            return None
        if scope.kind in ("module", "function"):
            found = self._own(here, name) or self._from_spaces(here, name) or self._from_wildcards(here, name)
        else:
            found = self._inherited(here, name, 0) if self._sees_members else None
        if found and not (found is NOT_OURS and scope.parent is not None and name not in scope.names):
            return found
        if scope.parent is not None:
            return self.start(key, scope.parent, name)
        return self.language.unbound(self.project, key, name) or NOT_OURS

    def _own(self, value: Value, name: str) -> Value | None:
        facts = self.facts(value.where, name)
        scope = facts.scopes.get(value.dotted) if facts else None
        if not facts or not scope:
            return None
        if chain := scope.names.get(name):
            return self.evaluate(value.where, value.dotted, chain) or OPAQUE
        if facts.reexports and not value.dotted:
            # The files behind this one pass their changes on to it, so only it needs noting, even by itself.
            self.project.note(self.project.stem(value.where), name)
            holder = self.project.recall(reexported, value.where, noted=False).get(name)
            return self._own(Value("scope", holder), name) if holder else None
        return None

    def _from_spaces(self, value: Value, name: str) -> Value | None:
        holder = None if value.dotted else self.neighbour(value.where, name)
        return self._own(Value("scope", holder), name) if holder else None

    def neighbour(self, key: str, name: str) -> str | None:
        """The file that offers a name in a space that `key` belongs to."""
        facts = self.facts(key, SCOPE)
        for space in facts.spaces if facts else ():
            if holder := self.holder(space, name):
                return holder
        return None

    def holder(self, space: str, name: str) -> str | None:
        holders = self.project.holders(self.family, space, name)
        return nearest(self.key, (key for key, _ in holders)) if holders else None

    def wildcards(self, value: Value) -> list[Value]:
        return self._once(self._wildcards, value) or []

    def _wildcards(self, value: Value) -> list[Value]:
        places = [value]
        if not value.dotted and self._sees_members:
            offering = self.project.holders(self.family, *EVERYWHERE)
            places += [Value("scope", key) for key, _ in offering if root_of(key) == root_of(value.where)]
        chains = [(place, chain) for place in places if (scope := self.scope(place)) for chain in scope.wildcards]
        found = (self.evaluate(place.where, place.dotted, chain) for place, chain in chains)
        return [each for each in found if each and each.kind != "outside" and self.is_present(each)]

    def is_present(self, value: Value) -> bool:
        return value.kind != "space" or bool(self.project.holders(self.family, value.where, PRESENCE, 1))

    def _from_wildcards(self, value: Value, name: str) -> Value | None:
        for source in self.wildcards(value):
            found = self._once(self._declared, source, name)
            if found and found is not NOT_OURS:
                return found
        return None

    def _member(self, value: Value, name: str) -> Value | None:
        found = self._once(self._declared, value, name)
        if found and found is not OPAQUE:
            return found
        if placed := self.language.submodule(self.project, self.key, value, name):
            return placed
        if found or value.kind in ("space", "outside"):
            return found or NOT_OURS
        if value.kind == "scope" and not value.dotted:
            if name == DEFAULT_EXPORT and self.language.export_prefix:
                return value
            return self.step(whole, name) if (whole := self.callee(value)) != value else NOT_OURS
        return None

    def _declared(self, value: Value, name: str) -> Value | None:
        if value.kind == "space":
            holder = self.holder(value.where, name)
            return self._own(Value("scope", holder), name) if holder else None
        scope = None if value.kind == "outside" else self.scope(value)
        if scope is None or (scope.kind == "function" and value.kind == "scope"):
            return None
        if scope.kind != "module":
            return self._inherited(Value("scope", value.where, value.dotted), name, int(value.kind == "super"))
        exported = name if value.dotted else self.language.export_prefix + name
        return self._own(value, exported) or self._from_wildcards(value, name)

    def _inherited(self, start: Value, name: str, skip: int) -> Value | None:
        lineage = self.lineage(start)
        for ancestor in lineage[skip:]:
            if ancestor is not NOT_OURS and (found := self._own(ancestor, name) or self._attached(ancestor, name)):
                return found
        return NOT_OURS if NOT_OURS in lineage else None

    def lineage(self, start: Value) -> list[Value]:
        """A class and its ancestors, each after all that inherit from it."""
        return self._once(self._lineage, start) or [start]

    def _lineage(self, start: Value) -> list[Value]:
        parts = [start, *self._other_parts(start)]
        line = list(parts)
        for part in parts:
            scope = self.scope(part)
            for chain in scope.bases if scope else ():
                base = self.evaluate(part.where, (scope and scope.parent) or "", chain)
                base = self.callee(base) if base else None
                line += self.lineage(base) if base and base.kind == "scope" else [NOT_OURS]
        return [start, *reversed([each for each in dict.fromkeys(reversed(line)) if each != start])]

    def _other_parts(self, start: Value) -> Iterator[Value]:
        """Of a partial class."""
        facts = self.facts(start.where, SCOPE) if self._sees_members else None
        for space in facts.spaces[:1] if facts else ():
            for key, _ in self.project.holders(self.family, attached_space([space], start.dotted), PRESENCE):
                if key != start.where:
                    yield Value("scope", key, start.dotted)

    def _attached(self, owner: Value, name: str) -> Value | None:
        facts = self.facts(owner.where, SCOPE) if self.language.attaches_methods else None
        if not facts:
            return None
        space = attached_space(facts.spaces, owner.dotted.rpartition(".")[2])
        for key, dotted in self.project.holders(self.family, space, name):
            method = Value("scope", key, dotted)
            scope = self.scope(method)
            if scope and scope.owner and self.evaluate(key, scope.parent or "", scope.owner) == owner:
                return method
        return None
