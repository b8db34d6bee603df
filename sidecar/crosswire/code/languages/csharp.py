"""C#."""

from collections.abc import Callable

import tree_sitter_c_sharp
from tree_sitter import Node

from crosswire.code.facts import IMPORT, UNKNOWN, Chain, Facts, ScopeKind
from crosswire.code.language import words
from crosswire.code.namespaces import Namespaced
from crosswire.code.outline import DEFINED, PRESENCE, attached_space
from crosswire.code.reader import Reader, line_of
from crosswire.code.resolve import EVERYWHERE

_KINDS: dict[str, ScopeKind] = {"interface_declaration": "interface", "enum_declaration": "enum"}
_TRANSPARENT_TYPES = ("Task", "ValueTask")


class CSharpReader(Reader):
    query = """
        [(namespace_declaration) (file_scoped_namespace_declaration)] @namespace
        (using_directive) @using
        [(class_declaration) (struct_declaration) (record_declaration) (interface_declaration) (enum_declaration)
         (delegate_declaration)] @class
        (base_list (_) @extends)
        [(method_declaration) (constructor_declaration) (local_function_statement)] @method
        [(lambda_expression) (anonymous_method_expression) (accessor_declaration)] @block
        (implicit_parameter) @implicit
        (variable_declaration) @declaration
        [(parameter) (property_declaration) (declaration_expression) (declaration_pattern) (catch_declaration)] @typed
        (foreach_statement) @loop
        (invocation_expression) @invocation
        (object_creation_expression) @creation
        [(type_argument_list) (typeof_expression) (cast_expression) (as_expression)] @types
        (member_access_expression) @access
        (attribute) @attribute
        (tuple_element type: (_) @reference)
        (array_creation_expression type: (array_type type: (_) @reference))
        (type_parameter_constraint type: (_) @reference)
        (recursive_pattern type: (_) @reference)
        (is_expression right: (_) @reference)
        (constant_pattern (identifier) @reference)
    """
    sees_members = True
    names = frozenset({"identifier", "this", "base"})
    literals = frozenset({"string_literal", "interpolated_string_expression", "predefined_type", "array_type"})
    accesses = {"member_access_expression": ("expression", "name"), "qualified_name": ("qualifier", "name")}
    calls = {"invocation_expression": "function"}
    instances = {"object_creation_expression": "type", "cast_expression": "type", "as_expression": "right"}
    wrappers = dict.fromkeys(
        (
            "parenthesized_expression",
            "await_expression",
            "nullable_type",
            "pointer_type",
            "postfix_unary_expression",
            "primary_constructor_base_type",
        ),
        0,
    ) | {"alias_qualified_name": -1}

    def __init__(self, key: str, source: bytes) -> None:
        super().__init__(key, source)
        self.space = ""
        # The namespaces around the place being read, each with its end.
        self._namespaces: list[tuple[str, int]] = []

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_c_sharp.language

    def read(self) -> Facts:
        facts = super().read()
        around = [space.rsplit(".", cut)[0] for space in facts.spaces for cut in range(space.count(".") + 1)]
        facts.spaces = list(dict.fromkeys([*sorted(around, key=len, reverse=True), ""]))
        return facts

    def other(self, node: Node) -> Node | Chain | None:
        if node.type == "generic_name":
            name, arguments = node.named_children[0], node.named_children[-1].named_children
            return arguments[0] if arguments and self.text(name) in _TRANSPARENT_TYPES else name
        if node.type == "member_binding_expression":
            return (*self._conditional_owner(node), self.field(node, "name").partition("<")[0])
        return node.named_children[-1] if node.type == "conditional_access_expression" else None

    def _conditional_owner(self, binding: Node) -> Chain:
        """The `a` of `a?.b`, which the grammar keeps apart from its `.b`."""
        around = binding.parent
        while around and around.start_byte == binding.start_byte:
            around = around.parent
        owner = around.child_by_field_name("condition") if around else None
        # Only the first `?.` of a row is followed, since each further one would take a call of this.
        return (
            self.chain(owner)
            if owner and owner.end_byte < binding.start_byte and "?" not in self.text(owner)
            else (UNKNOWN,)
        )

    def _leave_namespaces(self, node: Node) -> None:
        while self._namespaces and self._namespaces[-1][1] <= node.start_byte:
            self._namespaces.pop()
        self.space = ".".join(name for name, _ in self._namespaces)

    def on_namespace(self, node: Node) -> None:
        self._leave_namespaces(node)
        end = node.end_byte if node.type == "namespace_declaration" else len(self.source)
        self._namespaces.append((self.field(node, "name"), end))
        self.enter_space(".".join(name for name, _ in self._namespaces))

    def on_using(self, node: Node) -> None:
        kinds = {child.type for child in node.children}
        steps = self.chain(node.named_children[-1]) if node.named_children else ("",)
        names_a_type = "static" in kinds or "=" in kinds
        chain = (IMPORT + ".".join(steps[:-1]), steps[-1]) if names_a_type else (IMPORT + ".".join(steps),)
        # A bare name may be one of the namespace that the directive stands in.
        if names_a_type and len(steps) == 1 and steps[0] != self.field(node, "name"):
            chain = steps
        self.outline.use("IMPORTS", chain, line_of(node))
        if "=" in kinds:
            self.outline.bind(self.field(node, "name"), chain, DEFINED)
            return
        self.outline.wildcard(chain)
        if "global" in kinds:
            self.outline.offers.append((*EVERYWHERE, ""))

    def on_class(self, node: Node) -> None:
        self._leave_namespaces(node)
        self.define_class(node, _KINDS.get(node.type, "class"), self.field(node, "name"), "this", "base")
        if any(child.type == "modifier" and self.text(child) == "partial" for child in node.children):
            dotted = self.outline.frame.dotted
            self.outline.offers.append((attached_space([self.space or ""], dotted), PRESENCE, dotted))

    def on_extends(self, node: Node) -> None:
        if node.type != "argument_list":
            super().on_extends(node)
            self.on_reference(node)

    def on_method(self, node: Node) -> None:
        self.define(node, "function", self.field(node, "name"), bound=node.type != "constructor_declaration")
        self.returns(self._declared(node, "returns") or self._declared(node))

    def _declared(self, node: Node, field: str = "type") -> Node | None:
        declared = node.child_by_field_name(field)
        if not declared or declared.type == "implicit_type":
            return None
        self.on_reference(declared.named_children[0] if declared.type == "array_type" else declared)
        return declared

    def declare(self, name: Node | None, type_node: Node | None, value: Node | None) -> None:
        # `Color Color { get; }` must not hide its own type.
        if not type_node or self.chain(type_node)[0] != self.text(name):
            super().declare(name, type_node, value)

    def on_implicit(self, node: Node) -> None:
        self.declare(node, None, None)

    def on_declaration(self, node: Node) -> None:
        declared = self._declared(node)
        for each in node.named_children:
            if each.type == "variable_declarator":
                value = each.named_children[-1] if each.named_child_count > 1 else None
                self.declare(each.child_by_field_name("name"), declared, value)
                if declared and value and value.type == "implicit_object_creation_expression":
                    self.on_call(declared)

    def on_typed(self, node: Node) -> None:
        self.declare(node.child_by_field_name("name"), self._declared(node), None)

    def on_loop(self, node: Node) -> None:
        self.declare(node.child_by_field_name("left"), self._declared(node), None)

    def on_invocation(self, node: Node) -> None:
        if callee := node.child_by_field_name("function"):
            self.on_call(callee)

    def on_creation(self, node: Node) -> None:
        if created := self._declared(node):
            self.on_call(created)

    def on_types(self, node: Node) -> None:
        for each in node.named_children:
            if each.type in ("identifier", "qualified_name", "generic_name", "nullable_type", "pointer_type"):
                self.on_reference(each)

    def on_access(self, node: Node) -> None:
        if (owner := node.child_by_field_name("expression")) and owner.type != "invocation_expression":
            self.on_reference(owner)

    def on_attribute(self, node: Node) -> None:
        *qualifier, name = self.chain(node.child_by_field_name("name"))
        self.outline.use("REFERENCES", (*qualifier, name.removesuffix("Attribute") + "Attribute"), line_of(node))


class CSharp(Namespaced):
    common_methods = words(
        """
        AddRange CompareTo ConfigureAwait ContainsKey CopyTo DisposeAsync EndsWith FirstOrDefault ForEach
        GetEnumerator GetHashCode GetType GetValue IndexOf MoveNext OrderBy ReadAsync RemoveAt SetValue
        StartsWith ToArray ToDictionary ToList ToString TryAdd TryGetValue TryParse WriteAsync WriteLine
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return CSharpReader


LANGUAGE = CSharp()
