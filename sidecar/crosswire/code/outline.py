"""Collecting the scopes, names and uses of one file, as a language's reader comes upon them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crosswire.code.facts import SCOPE, UNKNOWN, Chain, Facts, Scope, ScopeKind, Use, UseKind

# How firmly a name is bound. A firmer binding wins, and two guesses that differ cancel out.
ASSIGNED, TYPED, DEFINED = range(3)

LONGEST_CHAIN = 24
DEEPEST_NESTING = 60
CHUNK_LINES = 60
# The name under which a file offers its presence in a package or namespace.
PRESENCE = ""
_SEVERAL_WORDS = re.compile(r"[a-z0-9](?:_[a-z]|[A-Z])")


class Binding(NamedTuple):
    chain: Chain
    frame: "Frame"
    firmness: int


class Frame:
    """A stretch of source with names of its own. `members` can be reached from outside; `locals` cannot."""

    __slots__ = ("depth", "dotted", "end", "has_members", "is_class", "locals", "members", "parent")

    def __init__(self, parent: "Frame | None", dotted: str, end: int, kind: ScopeKind) -> None:
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.dotted = dotted
        self.end = end
        self.has_members = kind != "function"
        self.is_class = kind not in ("function", "module")
        self.members: dict[str, Binding] = {}
        self.locals: dict[str, Binding] = {}

    def outwards(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent


def guess_space(name: str) -> str | None:
    """Where methods of this name are offered to callers of unknown type. A one-word name says too little for that."""
    return f".{name}" if _SEVERAL_WORDS.search(name) else None


def attached_space(spaces: list[str], type_name: str) -> str:
    """Where the methods of a type are offered that are written outside it."""
    return f"{''.join(spaces[:1])} {type_name}"


class Outline:
    def __init__(self, size: int, sees_members: bool) -> None:
        self._sees_members = sees_members
        self.top = self.frame = Frame(None, "", size + 1, "module")
        self.scopes = {"": Scope("module")}
        self.reexports: list[str] = []
        self.spaces: list[str] = []
        self.offers: list[tuple[str, str, str]] = []
        self._frames = [self.top]
        self._uses: dict[tuple[UseKind, Frame, Chain, Chain], int] = {}
        self._wildcards: list[tuple[Frame, Chain]] = []

    def move_to(self, position: int) -> None:
        while position >= self.frame.end and self.frame.parent:
            self.frame = self.frame.parent

    def open_block(self, end: int) -> None:
        """A scope with no name, such as a lambda."""
        self._open(self.frame.dotted, end, "function")

    def open_scope(self, scope: Scope, end: int, prefix: str = "") -> str:
        """Returns its dotted name. Overloads, and a getter with its setter, share one."""
        scope.parent = self.frame.dotted
        dotted = ".".join(filter(None, (scope.parent, prefix, scope.name.replace("#", "~"))))
        if self.frame.depth >= DEEPEST_NESTING:
            return scope.parent
        first = self.scopes.setdefault(dotted, scope)
        if first is not scope and first.kind == scope.kind:
            first.end_line = max(first.end_line, scope.end_line)
        self._open(dotted, end, scope.kind)
        return dotted

    def _open(self, dotted: str, end: int, kind: ScopeKind) -> None:
        if self.frame.depth < DEEPEST_NESTING:
            self.frame = Frame(self.frame, dotted, end, kind)
            self._frames.append(self.frame)

    def bind(self, name: str, chain: Chain, firmness: int = ASSIGNED, into: Frame | None = None) -> None:
        frame = into or self.frame
        names = frame.members if frame.has_members else frame.locals
        held = names.get(name)
        if held is None or firmness > held.firmness:
            names[name] = Binding(chain, self.frame, firmness)
        elif firmness == held.firmness != DEFINED and chain != held.chain:
            names[name] = Binding((UNKNOWN,), self.frame, firmness)

    def alias(self, name: str, chain: Chain) -> None:
        """A name such as `this`, which holds within the current scope and is no member of it."""
        self.frame.locals[name] = Binding(chain, self.frame, DEFINED)

    def use(self, kind: UseKind, chain: Chain, line: int, subject: Chain = ()) -> None:
        self._uses.setdefault((kind, self.frame, chain, subject), line)

    def wildcard(self, chain: Chain) -> None:
        self._wildcards.append((self.frame, chain))

    def enclosing_class(self) -> Frame | None:
        return next((frame for frame in self.frame.outwards() if frame.is_class), None)

    def _without_locals(self, chain: Chain, frame: Frame) -> Chain:
        """The chain with each local name at its start replaced by what it stands for."""
        replaced: list[Binding] = []
        here: Frame | None = frame
        while here:
            head = chain[0]
            binding = here.locals.get(head)
            if binding and binding not in replaced:
                replaced.append(binding)
                chain = binding.chain + chain[1:]
                if len(chain) > LONGEST_CHAIN or len(replaced) > LONGEST_CHAIN:
                    return (UNKNOWN, chain[-1])
                here = frame = binding.frame
            elif head in here.members and (self._sees_members or not here.is_class):
                break
            elif head in here.members and here is frame and here.members[head].chain[0] != head:
                return (SCOPE + here.dotted, *chain)
            else:
                here = here.parent
        return chain

    def facts(self, lines: int) -> Facts:
        for frame in self._frames:
            scope = self.scopes[frame.dotted]
            for name, binding in frame.members.items():
                scope.names.setdefault(name, self._without_locals(binding.chain, binding.frame))
            if (returned := frame.locals.get("return")) and frame.parent and frame.parent.dotted != frame.dotted:
                scope.returns = self._without_locals(returned.chain, returned.frame)
        for frame, chain in self._wildcards:
            self.scopes[frame.dotted].wildcards.append(self._without_locals(chain, frame))
        uses: dict[tuple[UseKind, str, Chain, Chain], int] = {}
        for (kind, frame, written, subject), line in self._uses.items():
            inherits = kind in ("EXTENDS", "IMPLEMENTS") and not subject
            chain = self._without_locals(written, frame.parent or frame if inherits else frame)
            if inherits:
                self.scopes[frame.dotted].bases.append(chain)
            if chain[0] != UNKNOWN or (kind == "CALLS" and guess_space(chain[-1])):
                uses.setdefault((kind, "" if kind == "REFERENCES" else frame.dotted, chain, subject), line)
        self.scopes[""].end_line = lines
        return Facts(
            self.scopes,
            [Use(kind, dotted, chain, line, subject) for (kind, dotted, chain, subject), line in uses.items()],
            self.reexports,
            self.spaces,
            sorted(set(self.offers)),
            list(self._chunks(lines)),
        )

    def _chunks(self, lines: int) -> Iterator[tuple[int, int]]:
        """Cut where a definition starts, if one does."""
        starts = {scope.line for scope in self.scopes.values()}
        first = 1
        while first <= lines:
            limit = first + CHUNK_LINES
            cuts = (line for line in range(limit, first + CHUNK_LINES // 4, -1) if line in starts)
            following = lines + 1 if limit > lines else next(cuts, limit)
            yield first, following - 1
            first = following
