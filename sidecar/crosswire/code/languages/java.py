"""Java."""

import re
from collections.abc import Callable

import tree_sitter_java
from tree_sitter import Node

from crosswire.code.facts import CALL, IMPORT, UNKNOWN, Chain, Facts, ScopeKind
from crosswire.code.language import words
from crosswire.code.namespaces import Namespaced
from crosswire.code.outline import DEFINED, LONGEST_CHAIN
from crosswire.code.reader import Reader, line_of

_KINDS: dict[str, ScopeKind] = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}


class JavaReader(Reader):
    query = """
        (package_declaration) @package
        (import_declaration) @import
        [(class_declaration) (record_declaration) (interface_declaration) (enum_declaration)
         (annotation_type_declaration)] @class
        (object_creation_expression (class_body) @anonymous)
        (superclass (_) @extends)
        (extends_interfaces (type_list (_) @extends))
        (super_interfaces (type_list (_) @implements))
        [(method_declaration) (constructor_declaration)] @method
        (lambda_expression) @block
        (lambda_expression parameters: [(identifier) (inferred_parameters)] @variable)
        [(field_declaration) (constant_declaration) (local_variable_declaration)] @declaration
        [(formal_parameter) (enhanced_for_statement) (resource)] @parameter
        (catch_formal_parameter name: (_) @variable)
        (instanceof_expression name: (_)) @test
        (method_invocation) @invocation
        (object_creation_expression type: (_) @call)
        (explicit_constructor_invocation constructor: (super) @call)
        [(type_identifier) (scoped_type_identifier)] @type
        (method_invocation object: [(identifier) (field_access)] @reference)
        (field_access object: (identifier) @reference)
        (method_reference . (identifier) @reference)
        (marker_annotation name: (_) @reference)
        (annotation name: (_) @reference)
    """
    sees_members = True
    names = frozenset({"identifier", "type_identifier", "this", "super"})
    literals = frozenset({"string_literal", "array_type", "integral_type", "boolean_type", "class_literal"})
    accesses = {"field_access": ("object", "field"), "scoped_type_identifier": None, "scoped_identifier": None}
    instances = {"object_creation_expression": "type", "cast_expression": "type"}
    wrappers = {"parenthesized_expression": 0, "generic_type": 0, "annotated_type": -1}

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_java.language

    def read(self) -> Facts:
        if not re.search(rb"^[ \t]*package\s", self.source, re.MULTILINE):
            self.enter_space("")
        return super().read()

    def callable_name(self, name: str) -> str:
        return name + CALL

    def other(self, node: Node) -> Node | Chain | None:
        steps: Chain = ()
        receiver: Node | None = node
        while receiver and receiver.type == "method_invocation" and len(steps) < LONGEST_CHAIN:
            steps = (self.callable_name(self.field(receiver, "name")), CALL, *steps)
            receiver = receiver.child_by_field_name("object")
        if not steps or not receiver:
            return steps or None
        return (*self._far(receiver), *steps)

    def _far(self, receiver: Node) -> Chain:
        """A receiver may hold further calls, to any depth; only short ones are worth following."""
        return self.chain(receiver) if receiver.descendant_count < 10 * LONGEST_CHAIN else (UNKNOWN,)

    def on_package(self, node: Node) -> None:
        self.enter_space(".".join(self.chain(node.named_children[-1])))

    def on_import(self, node: Node) -> None:
        path = next(self.within(node, "scoped_identifier", "identifier"), None)
        steps, kinds = self.chain(path), {child.type for child in node.children}
        # By convention the package is what comes before the first capital.
        split = next(
            (index for index, step in enumerate(steps) if step[:1].isupper()), len(steps) - ("asterisk" not in kinds)
        )
        chain = (IMPORT + ".".join(steps[:split]), *steps[split:])
        self.outline.use("IMPORTS", chain, line_of(node))
        if "asterisk" in kinds:
            self.outline.wildcard(chain)
            return
        self.outline.bind(steps[-1], chain, DEFINED)
        if "static" in kinds:
            self.outline.bind(steps[-1] + CALL, (*chain[:-1], steps[-1] + CALL), DEFINED)

    def on_class(self, node: Node) -> None:
        self.define_class(node, _KINDS.get(node.type, "class"), self.field(node, "name"), "this", "super")

    def on_anonymous(self, body: Node) -> None:
        self.on_block(body)
        self.outline.alias("this", (UNKNOWN,))
        self.outline.alias("super", self.instance(body.parent and body.parent.child_by_field_name("type")))

    def on_method(self, node: Node) -> None:
        self.define(node, "function", self.field(node, "name"))
        self.returns(node.child_by_field_name("type"))

    def _declared(self, node: Node) -> Node | None:
        declared = node.child_by_field_name("type")
        return None if self.text(declared) == "var" else declared

    def on_declaration(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            self.declare(each.child_by_field_name("name"), self._declared(node), each.child_by_field_name("value"))

    def on_parameter(self, node: Node) -> None:
        self.declare(node.child_by_field_name("name"), self._declared(node), None)

    def on_test(self, node: Node) -> None:
        self.declare(node.child_by_field_name("name"), node.child_by_field_name("right"), None)

    def on_invocation(self, node: Node) -> None:
        self.outline.use("CALLS", self.chain(node)[:-1], line_of(node.child_by_field_name("name") or node))

    def on_type(self, node: Node) -> None:
        if self.source[node.start_byte - 1 : node.start_byte] != b".":
            self.on_reference(node)


class Java(Namespaced):
    common_methods = words(
        """
        addAll charAt compareTo containsKey endsWith entrySet equalsIgnoreCase forEach getBytes getCause
        getClass getKey getMessage getName getValue hashCode hasNext indexOf isEmpty isPresent keySet orElse
        printStackTrace putAll startsWith toArray toString valueOf
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return JavaReader


LANGUAGE = Java()
