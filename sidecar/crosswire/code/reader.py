"""What the readers of all languages share: running a query over a file, and turning expressions into chains."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import ClassVar

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from crosswire.code.facts import CALL, FOREIGN, INSTANCE, SCOPE, SUPER, UNKNOWN, Chain, Facts, Scope, ScopeKind, UseKind
from crosswire.code.outline import (
    ASSIGNED,
    DEFINED,
    LONGEST_CHAIN,
    PRESENCE,
    TYPED,
    Outline,
    attached_space,
    guess_space,
)

LONGEST_SIGNATURE = 240
LONGEST_DOC = 300
DEEPEST_REREADING = 3
# Queries take time by the square of the depth.
DEEPEST_NODE = 500
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+|//[/!]?|\*+/?)|\*/\s*$|</?summary>", re.MULTILINE)


@cache
def _compiled(grammar: Callable[[], object], query: str) -> tuple[Language, Query]:
    language = Language(grammar())
    return language, Query(language, query)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


class Reader:
    """Calls the method `on_NAME` with each node that `query` captures as `@NAME`, in the order of the source."""

    query: ClassVar[str]
    # A line that surely starts a definition, from which a file with a syntax error can be read afresh.
    restart: ClassVar[re.Pattern[bytes] | None] = None
    # Whether a method can name the members of its class without `this`.
    sees_members: ClassVar[bool] = False

    # The shapes of expressions and types, by node type.
    names: ClassVar[frozenset[str]]
    literals: ClassVar[frozenset[str]]
    # The fields of the object and of the member's name; None for the first and last named child.
    accesses: ClassVar[Mapping[str, tuple[str, str] | None]]
    # The field of what is called.
    calls: ClassVar[Mapping[str, str]] = {}
    # The field of the type of which the expression gives an instance.
    instances: ClassVar[Mapping[str, str]] = {}
    # The index of the named child that the node stands for.
    wrappers: ClassVar[Mapping[str, int]]
    # Nodes that lie between a definition and its comment.
    envelopes: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, key: str, source: bytes) -> None:
        self.key = key
        self.source = source
        self.outline = Outline(len(source), self.sees_members)
        # The package or namespace in which definitions are now made.
        self.space: str | None = None
        self._rereading = 0

    def grammar(self) -> Callable[[], object]:
        raise NotImplementedError

    def read(self) -> Facts:
        self._language, self._query = _compiled(self.grammar(), self.query)
        root = Parser(self._language).parse(self.source).root_node
        if root.has_error and (pieces := self._pieces(root)):
            for piece in pieces:
                self.read_range(piece)
        else:
            self._visit(root)
        return self.outline.facts(self.source.count(b"\n") + (not self.source.endswith(b"\n")))

    def _pieces(self, root: Node) -> list[Range]:
        """An unclosed bracket can swallow the rest of a file. Cut it at each definition that an error has taken in."""
        broken = [root] if root.is_error else [child for child in root.children if child.has_error]
        cuts = {
            found.start()
            for node in (broken if self.restart else ())
            for found in self.restart.finditer(self.source, node.start_byte + 1, node.end_byte)  # type: ignore[union-attr]
        }
        pieces, row = [], 0
        for start, end in pairwise([0, *sorted(cuts), len(self.source)] if cuts else ()):
            first, row = row, row + self.source.count(b"\n", start, end)
            pieces.append(Range((first, 0), (row + (end == len(self.source)), 0), start, end))
        return pieces

    def read_range(self, piece: Range) -> None:
        if self._rereading < DEEPEST_REREADING:
            self._rereading += 1
            self._visit(Parser(self._language, included_ranges=[piece]).parse(self.source).root_node)
            self._rereading -= 1

    def _visit(self, root: Node) -> None:
        found: list[tuple[int, int, str, int]] = []
        cursor = QueryCursor(self._query)
        cursor.set_max_start_depth(DEEPEST_NODE)
        captures = cursor.captures(root)
        for name, nodes in captures.items():
            found += [(node.start_byte, -node.end_byte, name, index) for index, node in enumerate(nodes)]
        handlers = {name: getattr(self, f"on_{name}") for name in captures}
        outline = self.outline
        for start, _, name, index in sorted(found):
            if start >= outline.frame.end:
                outline.move_to(start)
            handlers[name](captures[name][index])

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode() if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def callable_name(self, name: str) -> str:
        """Where a function and a variable may share a name, what sets the function's apart."""
        return name

    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        while node and len(steps) < LONGEST_CHAIN:
            kind = node.type
            if kind in self.names:
                return (self.text(node), *reversed(steps))
            if kind in self.accesses:
                if fields := self.accesses[kind]:
                    node, member = map(node.child_by_field_name, fields)
                else:
                    node, member = node.named_children[0], node.named_children[-1]
                steps.append(self.text(member).partition("<")[0])
            elif kind in self.calls:
                if module := self.loaded(node):
                    return (*module, *reversed(steps))
                steps.append(CALL)
                node = node.child_by_field_name(self.calls[kind])
            elif kind in self.instances:
                steps.append(INSTANCE)
                node = node.child_by_field_name(self.instances[kind])
            elif kind in self.wrappers and node.named_child_count:
                node = node.named_children[self.wrappers[kind]]
            elif kind in self.literals:
                return (FOREIGN,)
            elif isinstance(other := self.other(node), tuple):
                return (*other, *reversed(steps))
            else:
                node = other
        return (UNKNOWN, *reversed(steps))

    def loaded(self, call: Node) -> Chain | None:
        """The module that a call such as `require("x")` gives."""
        return None

    def other(self, node: Node) -> Node | Chain | None:
        """For an expression of a shape that no table has: its chain, or the node that it stands for."""
        return None

    def instance(self, type_node: Node | None) -> Chain:
        return (*self.chain(type_node), INSTANCE)

    def within(self, pattern: Node | None, *kinds: str) -> Iterator[Node]:
        """The outermost nodes of these types in a pattern."""
        pending = [pattern] if pattern else []
        while pending:
            node = pending.pop()
            if node.type in kinds:
                yield node
            else:
                pending += reversed(node.named_children)

    def declare(self, name: Node | None, type_node: Node | None, value: Node | None) -> None:
        """A variable, parameter or field."""
        if type_node:
            self.outline.bind(self.text(name), self.instance(type_node), TYPED)
        else:
            self.outline.bind(self.text(name), self.chain(value), ASSIGNED)

    def define(
        self, node: Node, kind: ScopeKind, name: str, *, bound: bool = True, owner: Chain = (), body: Node | None = None
    ) -> Chain:
        """Open the scope of a definition, and return the chain that stands for it."""
        outline, outer = self.outline, self.outline.frame
        body = body or node.child_by_field_name("body")
        end = min(body.start_byte if body else node.end_byte, node.start_byte + 4 * LONGEST_SIGNATURE)
        heading = self.source[node.start_byte : end].decode(errors="ignore")
        signature = " ".join((heading if body else heading.partition("{")[0]).split()).removesuffix("=>").rstrip(":; ")
        doc = " ".join(self.doc(node)[: 2 * LONGEST_DOC].split())[:LONGEST_DOC]
        scope = Scope(kind, name, None, line_of(node), node.end_point[0] + 1, signature[:LONGEST_SIGNATURE], doc)
        scope.owner = owner
        dotted = outline.open_scope(scope, node.end_byte, owner[-1] if owner else "")
        called = self.callable_name(name) if kind == "function" else name
        if owner:
            outline.offers.append((attached_space(outline.spaces, owner[-1]), called, dotted))
        elif bound:
            outline.bind(called, (SCOPE + dotted,), DEFINED, outer)
            if outer is outline.top:
                self.offer(called)
        if kind == "function" and (owner or outer.is_class) and (space := guess_space(called)):
            outline.offers.append((space, PRESENCE, dotted))
        return (SCOPE + dotted,)

    def define_class(self, node: Node, kind: ScopeKind, name: str, this: str, base: str) -> None:
        itself = self.define(node, kind, name)
        self.outline.alias(this, (*itself, INSTANCE))
        self.outline.alias(base, (*itself, SUPER))

    def returns(self, type_node: Node | None) -> None:
        if type_node:
            self.outline.bind("return", self.instance(type_node), TYPED)

    def enter_space(self, space: str) -> None:
        self.space = space
        self.outline.spaces.append(space)
        self.outline.offers.append((space, PRESENCE, ""))

    def offer(self, name: str) -> None:
        if self.space is not None:
            self.outline.offers.append((self.space, name, ""))

    def doc(self, node: Node) -> str:
        """The comment just above a definition."""
        while (parent := node.parent) and parent.type in self.envelopes:
            node = parent
        comments: list[str] = []
        while (above := node.prev_named_sibling) and above.end_point[0] >= node.start_point[0] - 1:
            if above.type.endswith("comment") and len(comments) < LONGEST_DOC:
                comments.append(self.text(above))
            elif above.type not in ("attribute_item", "decorator"):
                break
            node = above
        return _COMMENT_MARKS.sub("", "\n".join(reversed(comments)))

    def use(self, kind: UseKind, node: Node) -> None:
        self.outline.use(kind, self.chain(node), line_of(node))

    def on_call(self, callee: Node) -> None:
        self.outline.use("CALLS", self.chain(callee), callee.end_point[0] + 1)

    def on_reference(self, node: Node) -> None:
        self.use("REFERENCES", node)

    def on_extends(self, node: Node) -> None:
        if self.outline.frame.is_class:
            self.use("EXTENDS", node)

    def on_implements(self, node: Node) -> None:
        if self.outline.frame.is_class:
            self.use("IMPLEMENTS", node)

    def on_block(self, node: Node) -> None:
        self.outline.open_block(node.end_byte)

    def on_variable(self, pattern: Node) -> None:
        """Names of which nothing is known, except that they hide others."""
        for name in self.within(pattern, "identifier", "shorthand_property_identifier_pattern", *self.accesses):
            if name.type not in self.accesses:
                self.outline.bind(self.text(name), (UNKNOWN,))

    def on_returned(self, value: Node) -> None:
        if not self.outline.frame.has_members:
            self.outline.bind("return", self.chain(value))
