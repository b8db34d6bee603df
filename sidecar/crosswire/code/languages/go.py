"""Go. A package is the space named after its folder."""

import re
from collections.abc import Callable

import tree_sitter_go
from tree_sitter import Node

from crosswire.code.facts import IMPORT, UNKNOWN, Chain
from crosswire.code.keys import folder_of, inside, joined
from crosswire.code.language import Language, words
from crosswire.code.outline import DEFINED
from crosswire.code.project import Project, Value
from crosswire.code.reader import Reader, line_of

_PACKAGE_NAME = re.compile(r"(?:.*/)??(?:go-)?(\w+)(?:[.-][^/]*)?(?:/v\d+)?")
_OUTSIDE_TESTS = " tests"


class GoReader(Reader):
    query = """
        (package_clause) @package
        (import_spec) @import
        [(type_spec) (type_alias)] @type
        [(function_declaration) (method_declaration) (method_elem)] @function
        (func_literal) @closure
        (field_declaration) @field
        (interface_type (type_elem . (_) @extends .))
        [(var_spec) (const_spec)] @specification
        (short_var_declaration) @assignment
        (range_clause left: (_) @variable)
        (type_switch_statement alias: (_) @variable)
        (call_expression function: (_) @call)
        [(qualified_type) (selector_expression operand: (identifier))] @reference
        [(type_identifier) (identifier)] @name
    """
    restart = re.compile(rb"^(?:func|type|var|const) ", re.MULTILINE)
    names = frozenset({"identifier", "type_identifier", "package_identifier"})
    literals = frozenset({"interpreted_string_literal", "int_literal", "slice_type", "map_type", "channel_type"})
    accesses = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    calls = {"call_expression": "function"}
    instances = {"composite_literal": "type", "type_assertion_expression": "type"}
    wrappers = dict.fromkeys(("pointer_type", "unary_expression", "parenthesized_expression", "generic_type"), 0) | {
        "parameter_list": 0
    }
    envelopes = frozenset({"type_declaration"})

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_go.language

    def other(self, node: Node) -> Node | Chain | None:
        return node.child_by_field_name("type") if node.type == "parameter_declaration" else None

    def on_package(self, node: Node) -> None:
        is_apart = self.key.endswith("_test.go") and self.text(node).endswith("_test")
        self.enter_space(folder_of(self.key) + _OUTSIDE_TESTS * is_apart)

    def on_import(self, node: Node) -> None:
        path, alias = self.field(node, "path")[1:-1], self.field(node, "name")
        package = (IMPORT + path,)
        self.outline.use("IMPORTS", package, line_of(node))
        if alias == ".":
            self.outline.wildcard(package)
        elif alias == "_":
            self.outline.use("REFERENCES", (*package, "init"), line_of(node))
        elif name := alias or (found[1] if (found := _PACKAGE_NAME.fullmatch(path)) else ""):
            self.outline.bind(name, package, DEFINED)

    def on_name(self, node: Node) -> None:
        is_qualified = self.source[node.start_byte - 1 : node.start_byte] == b"."
        # Before a colon stands the name of a field, except in a `case`.
        is_key = self.source.startswith(b":", node.end_byte) and node.parent and node.parent.type == "literal_element"
        if not (is_qualified or is_key):
            self.on_reference(node)

    def on_type(self, node: Node) -> None:
        underlying = node.child_by_field_name("type")
        is_interface = underlying and underlying.type == "interface_type"
        self.define(node, "interface" if is_interface else "class", self.field(node, "name"))
        if underlying and node.type == "type_alias":
            self.on_extends(underlying)

    def on_function(self, node: Node) -> None:
        receiver = node.child_by_field_name("receiver")
        is_stray = node.type == "method_elem" and not self.outline.frame.is_class
        if not is_stray:
            self.define(node, "function", self.field(node, "name"), owner=self.chain(receiver) if receiver else ())
            self._enter(node)

    def on_closure(self, node: Node) -> None:
        self.on_block(node)
        self._enter(node)

    def _enter(self, function: Node) -> None:
        self.returns(function.child_by_field_name("result"))
        for part in ("receiver", "parameters", "result"):
            listed = function.child_by_field_name(part)
            for each in listed.named_children if listed and listed.type == "parameter_list" else ():
                declared = each.child_by_field_name("type") if each.type == "parameter_declaration" else None
                for name in each.children_by_field_name("name"):
                    self.declare(name, declared, None)

    def on_field(self, node: Node) -> None:
        declared, names = node.child_by_field_name("type"), node.children_by_field_name("name")
        if declared and self.outline.frame.is_class:
            for name in names:
                self.declare(name, declared, None)
            if not names:
                self.on_extends(declared)
                self.outline.bind(self.chain(declared)[-1], self.instance(declared))

    def on_specification(self, node: Node) -> None:
        names = [each for each in node.children_by_field_name("name") if each.is_named]
        self._assign(names, node.child_by_field_name("type"), node.child_by_field_name("value"))

    def on_assignment(self, node: Node) -> None:
        if left := node.child_by_field_name("left"):
            self._assign(left.named_children, None, node.child_by_field_name("right"))

    def _assign(self, names: list[Node], declared: Node | None, right: Node | None) -> None:
        """Of a call's several results, only the first is followed."""
        values = right.named_children if right else []
        for index, name in enumerate(names):
            if declared or index < len(values):
                self.declare(name, declared, None if declared else values[index])
            else:
                self.outline.bind(self.text(name), (UNKNOWN,))
            if self.outline.frame is self.outline.top and self.text(name) != "_":
                self.offer(self.text(name))


class Go(Language):
    attaches_methods = True
    common_methods = words(
        """
        ExitCode FindStringSubmatch IsDir IsNil IsValid IsZero MarshalJSON MatchString ModTime NumField
        ReadByte ReadFrom ReadString ServeHTTP SetDeadline UnixNano UnmarshalJSON WithContext WriteByte
        WriteHeader WriteRune WriteString WriteTo
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return GoReader

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        if specifier.startswith("."):
            return Value("space", joined(folder_of(importer), specifier))
        module = specifier
        while module:
            if (home := project.package("go.mod", module, importer)) is not None:
                return Value("space", joined(home, f".{specifier[len(module) :]}"))
            module = folder_of(module)
        return Value("outside", specifier)

    def module_name(self, project: Project, key: str, space: str | None) -> str | None:
        if space is None:
            return None
        folder = space.removesuffix(_OUTSIDE_TESTS)
        if not (manifest := project.manifest_above(inside(folder, "_"), "go.mod")):
            return folder
        return joined(project.manifests[manifest].name, folder.removeprefix(folder_of(manifest)) or ".")


LANGUAGE = Go()
