"""JavaScript and TypeScript, with JSX, in ES modules and CommonJS."""

import re
from collections.abc import Callable

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from crosswire.code.facts import CALL, IMPORT, INSTANCE, SCOPE, UNKNOWN, Chain
from crosswire.code.keys import folder_of
from crosswire.code.language import Language, words
from crosswire.code.node_paths import locate_specifier
from crosswire.code.outline import ASSIGNED, DEFINED, TYPED, Binding
from crosswire.code.project import Project, Value
from crosswire.code.reader import Reader, line_of
from crosswire.code.resolve import DEFAULT_EXPORT

EXPORTED = "."
FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_TRANSPARENT_TYPES = ("Promise", "Readonly", "Partial", "Required", "NonNullable")
_PATH_REFERENCE = re.compile(r"""///\s*<reference\s+path\s*=\s*["']([^"']+)""")
# The grammars lose the whole statement over `export * from "a" with {…}`, and over `export import a = require("a")`.
_BEYOND_THE_GRAMMARS = re.compile(
    rb"""(?<=["'])[ \t]+with[ \t]*\{[ \t]*type:[^{}\n]*\}|export(?= import \w+ = require\()"""
)


class JavaScriptReader(Reader):
    query = """
        [(class_declaration) (class)] @class
        [(function_declaration) (generator_function_declaration)] @function
        [(arrow_function) (function_expression) (generator_function)] @closure
        (method_definition) @method
        (variable_declarator) @declarator
        (pair) @pair
        (assignment_expression left: (member_expression)) @assignment
        (import_statement) @import
        (export_statement) @export
        (call_expression) @invocation
        (new_expression constructor: (_) @call)
        (decorator (identifier) @call)
        (for_in_statement left: (_) @variable)
        (catch_clause parameter: (_) @variable)
        (return_statement [(new_expression) (this)] @returned)
    """
    typed_query = f"""{query}
        (abstract_class_declaration) @class
        [(interface_declaration) (type_alias_declaration) (enum_declaration)] @type
        (internal_module) @namespace
        (interface_body (method_signature) @method)
        (abstract_method_signature) @method
        (public_field_definition) @field
        (interface_body (property_signature) @field)
        (extends_clause value: (_) @extends)
        (extends_type_clause type: (_) @extends)
        (implements_clause (_) @implements)
        (program (comment) @comment)
    """
    jsx_query = """
        (jsx_opening_element name: (_) @element)
        (jsx_self_closing_element name: (_) @element)
    """
    query += f"{jsx_query} (field_definition) @field (class_heritage (_) @extends)"
    restart = re.compile(rb"^(?:export|import|(?:async )?function|class|interface|const) ", re.MULTILINE)
    names = frozenset({"identifier", "type_identifier", "this", "super", "shorthand_property_identifier"})
    literals = frozenset({"string", "template_string", "array", "number", "regex", "array_type", "predefined_type"})
    accesses = {"member_expression": ("object", "property"), "nested_type_identifier": ("module", "name")}
    calls = {"call_expression": "function"}
    instances = {"new_expression": "constructor"}
    wrappers = dict.fromkeys(
        ("await_expression", "parenthesized_expression", "non_null_expression", "satisfies_expression"), 0
    ) | {"type_annotation": 0}
    envelopes = frozenset({"export_statement", "lexical_declaration", "variable_declarator", "expression_statement"})

    def __init__(self, key: str, source: bytes) -> None:
        super().__init__(key, _BEYOND_THE_GRAMMARS.sub(lambda found: b" " * len(found[0]), source))
        # Functions that already have a scope, under the name that they are assigned to.
        self._named: set[int] = set()

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_javascript.language

    def other(self, node: Node) -> Node | Chain | None:
        if node.type == "as_expression":
            is_const = node.named_child_count == 1
            return node.named_children[0] if is_const else self.instance(node.named_children[-1])
        if node.type == "generic_type":
            name, arguments = node.named_children[0], node.named_children[-1]
            return arguments.named_child(0) if self.text(name) in _TRANSPARENT_TYPES else name
        if node.type == "union_type":
            options = [each for each in node.named_children if each.type != "literal_type"]
            return options[0] if len(options) == 1 else None
        return ("this",) if node.type == "this_type" else None

    def _string(self, node: Node | None) -> str:
        is_fixed = node and node.type in ("string", "template_string") and node.named_child_count == 1
        return self.text(node)[1:-1] if is_fixed and "${" not in self.text(node) else ""

    def loaded(self, call: Node) -> Chain | None:
        callee = call.child_by_field_name("function")
        if (
            callee
            and callee.end_byte - callee.start_byte <= len("require")
            and self.text(callee) in ("require", "import")
        ):
            arguments = call.child_by_field_name("arguments")
            given = [each for each in arguments.named_children if each.type != "comment"] if arguments else []
            return (IMPORT + specifier,) if given and (specifier := self._string(given[0])) else None
        return None

    def on_invocation(self, node: Node) -> None:
        if required := self.loaded(node):
            self.outline.use("IMPORTS", required, line_of(node))
        elif callee := node.child_by_field_name("function"):
            self.on_call(callee)

    def on_element(self, name: Node) -> None:
        if name.type != "identifier" or self.text(name)[:1].isupper():
            self.on_call(name)

    def on_comment(self, node: Node) -> None:
        if found := _PATH_REFERENCE.match(self.text(node)):
            self.outline.use("IMPORTS", (f"{IMPORT}./{found[1]}",), line_of(node))

    def on_class(self, node: Node) -> None:
        if node.id not in self._named:
            self.define_class(node, "class", self.field(node, "name") or DEFAULT_EXPORT, "this", "super")

    def on_type(self, node: Node) -> None:
        value = node.child_by_field_name("value")
        name = self.field(node, "name")
        # A type often shares its name with a value, which is the one that can be called.
        itself = self.define(node, "enum" if node.type == "enum_declaration" else "interface", name, bound=False)
        self.outline.bind(name, itself, ASSIGNED, self.outline.frame.parent)
        if value and value.type in ("type_identifier", "generic_type"):
            self.on_extends(value)

    def on_namespace(self, node: Node) -> None:
        self.define(node, "module", self.field(node, "name"))

    def on_function(self, node: Node) -> None:
        self.define(node, "function", self.field(node, "name"))
        self._enter(node)

    def on_closure(self, node: Node) -> None:
        if node.id not in self._named:
            self.on_block(node)
            self._enter(node)

    def on_method(self, node: Node) -> None:
        outer, name = self.outline.frame, node.child_by_field_name("name")
        if not name or not name.type.endswith("property_identifier"):
            self.on_block(node)
            self._enter(node)
            return
        in_object = bool(node.parent and node.parent.type == "object")
        is_member = bool(node.parent and (not in_object or node.parent.id in self._named))
        itself = self.define(node, "function", self.text(name), bound=is_member)
        if is_member and any(child.type == "get" for child in node.children):
            outer.members[self.text(name)] = Binding((*itself, CALL), outer, DEFINED)
        self._enter(node, keeps_this=not in_object)
        if in_object and is_member:
            self.outline.alias("this", (SCOPE + outer.dotted,))

    def _enter(self, function: Node, *, keeps_this: bool = False) -> None:
        outline = self.outline
        if not keeps_this and function.type != "arrow_function":
            outline.alias("this", (UNKNOWN,))
        self.returns(function.child_by_field_name("return_type"))
        if single := function.child_by_field_name("parameter"):
            self.on_variable(single)
        parameters = function.child_by_field_name("parameters")
        for each in parameters.named_children if parameters else ():
            pattern = each.child_by_field_name("pattern") or each.child_by_field_name("left") or each
            declared = each.child_by_field_name("type")
            if pattern.type not in ("identifier", "this") or not declared:
                self.on_variable(pattern)
            elif pattern.type == "this":
                outline.alias("this", self.instance(declared))
            else:
                self.declare(pattern, declared, None)
                if any(child.type in ("accessibility_modifier", "readonly") for child in each.children):
                    outline.bind(self.text(pattern), self.instance(declared), TYPED, outline.enclosing_class())

    def _name_value(self, holder: Node, name: str, value: Node | None, *, bound: bool = True) -> Chain | None:
        """Make a definition of a function, class or object that gets its name by assignment."""
        function = value
        if value and value.type == "call_expression" and name[:1].isupper() and self.outline.frame is self.outline.top:
            # A component, as in `const Button = memo(() => …)`.
            arguments = value.child_by_field_name("arguments")
            function = arguments.named_child(0) if arguments and arguments.named_child_count else None
        if function and function.type in FUNCTIONS:
            self._named.add(function.id)
            in_class = holder.type.endswith("field_definition")
            itself = self.define(holder, "function", name, bound=bound, body=function.child_by_field_name("body"))
            self._enter(function, keeps_this=in_class)
            return itself
        if value and value.type == "class":
            self._named.add(value.id)
            self.define_class(value, "class", name, "this", "super")
            return (SCOPE + self.outline.frame.dotted,)
        if value and value.type == "object" and self.outline.frame.has_members:
            return self._object(name, value, bound)
        return None

    def _object(self, name: str, node: Node, bound: bool) -> Chain:
        outline, outer = self.outline, self.outline.frame
        self._named.add(node.id)
        itself = self.define(node, "object", name, bound=bound)
        inner, outline.frame = outline.frame, outer
        for member in node.named_children:
            if member.type == "shorthand_property_identifier":
                outline.bind(self.text(member), self.chain(member), into=inner)
        outline.frame = inner
        return itself

    def on_pair(self, node: Node) -> None:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        is_member = self.outline.frame.is_class and node.parent and node.parent.id in self._named
        if (
            is_member
            and key
            and key.type == "property_identifier"
            and not self._name_value(node, self.text(key), value)
        ):
            self.outline.bind(self.text(key), self.chain(value))

    def on_declarator(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and name.type == "object_pattern":
            self._destructure(name, self.chain(value))
        elif name and name.type != "identifier":
            self.on_variable(name)
        elif not self._name_value(node, self.text(name), value):
            self.declare(name, node.child_by_field_name("type"), value)

    def _destructure(self, pattern: Node, whole: Chain) -> None:
        for each in pattern.named_children:
            value = each.child_by_field_name("value")
            if each.type == "shorthand_property_identifier_pattern":
                self.outline.bind(self.text(each), (*whole, self.text(each)))
            elif value and value.type == "identifier":
                self.outline.bind(self.text(value), (*whole, self.field(each, "key")))
            else:
                self.on_variable(value or each.child_by_field_name("left") or each)

    def on_field(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        value = node.child_by_field_name("value")
        if not name or not name.type.endswith("property_identifier") or not self.outline.frame.is_class:
            return
        if not (value and value.type in FUNCTIONS and self._name_value(node, self.text(name), value)):
            self.declare(name, node.child_by_field_name("type"), value)

    def on_assignment(self, node: Node) -> None:
        outline, value = self.outline, node.child_by_field_name("right")
        match self.chain(node.child_by_field_name("left")):
            case ("this", name) if (owner := outline.enclosing_class()) and value and value.type != "null":
                outline.bind(name, self.chain(value), ASSIGNED, owner)
            case ("module", "exports"):
                self._export_value(node, DEFAULT_EXPORT, value)
            case ("exports", name) | ("module", "exports", name):
                self._export_value(node, name, value)
            case (owner_name, "prototype", name) if value and value.type in FUNCTIONS and owner_name != UNKNOWN:
                self._named.add(value.id)
                self.define(node, "function", name, owner=(owner_name,), body=value.child_by_field_name("body"))
                self._enter(value)
                outline.alias("this", (owner_name, INSTANCE))

    def _export_value(self, holder: Node, name: str, value: Node | None) -> None:
        own_name = self.field(value, "name") if value and value.type in (*FUNCTIONS, "class") else ""
        defined = self._name_value(holder, own_name or name, value, bound=bool(own_name))
        self._export(name, defined or self.chain(value))

    def _export(self, name: str, chain: Chain) -> None:
        self.outline.bind(EXPORTED + name, chain, DEFINED, self.outline.top)

    def on_import(self, node: Node) -> None:
        clause = next(self.within(node, "import_require_clause"), node) if b"=" in (node.text or b"") else node
        if not (specifier := self._string(clause.child_by_field_name("source"))):
            return
        module: Chain = (IMPORT + specifier,)
        self.outline.use("IMPORTS", module, line_of(node))
        for each in self.within(node, "identifier", "namespace_import", "import_specifier"):
            chain: Chain
            if each.type == "import_specifier":
                name = self.field(each, "name")
                local, chain = self.field(each, "alias") or name, (*module, name.strip("\"'"))
            elif each.type == "identifier":
                local, chain = self.text(each), (*module, DEFAULT_EXPORT) if clause is node else module
            else:
                local, chain = self.text(each.named_children[-1]), module
            self.outline.bind(local, chain, DEFINED)
            self.outline.use("IMPORTS", chain, line_of(node))

    def on_export(self, node: Node) -> None:
        if self.outline.frame is not self.outline.top:
            return
        specifier = self._string(node.child_by_field_name("source"))
        module: Chain = (IMPORT + specifier,) if specifier else ()
        if module:
            self.outline.use("IMPORTS", module, line_of(node))
        kinds = {child.type: child for child in node.children}
        if declaration := node.child_by_field_name("declaration"):
            for name in self._declared_names(declaration):
                self._export(DEFAULT_EXPORT if "default" in kinds else name, (name,))
        elif clause := kinds.get("export_clause"):
            for each in self.within(clause, "export_specifier"):
                name = self.field(each, "name")
                self._export((self.field(each, "alias") or name).strip("\"'"), (*module, name))
        elif module and (whole := kinds.get("namespace_export")):
            self._export(self.text(whole.children[-1]), module)
        elif module:
            self.outline.reexports.append(specifier)
        elif node.named_child_count:
            self._export_value(node, DEFAULT_EXPORT, node.child_by_field_name("value") or node.named_children[-1])

    def _declared_names(self, declaration: Node) -> list[str]:
        if name := self.field(declaration, "name"):
            return [name]
        patterns = [each.child_by_field_name("name") for each in declaration.named_children]
        kinds = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
        return [self.text(name) for pattern in patterns for name in self.within(pattern, *kinds)]


class TypeScriptReader(JavaScriptReader):
    query = JavaScriptReader.typed_query

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_typescript.language_typescript


class TsxReader(JavaScriptReader):
    query = JavaScriptReader.typed_query + JavaScriptReader.jsx_query

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_typescript.language_tsx


class JavaScript(Language):
    export_prefix = EXPORTED
    attaches_methods = True
    common_methods = words(
        """
        addEventListener addListener appendChild charAt charCodeAt codePointAt createElement dispatchEvent
        endsWith findIndex findLast flatMap forEach getAttribute getBoundingClientRect getElementById
        getItem getReader getTime hasAttribute hasOwnProperty indexOf insertBefore isDirectory isFile
        lastIndexOf localeCompare matchAll padEnd padStart postMessage preventDefault querySelector
        querySelectorAll readFile reduceRight removeAllListeners removeAttribute removeChild
        removeEventListener removeItem removeListener replaceAll scrollIntoView setAttribute setHeader
        setItem setState startsWith stopPropagation toFixed toISOString toJSON toLocaleString toLowerCase
        toString toUpperCase trimEnd trimStart valueOf writeFile
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return TsxReader if key.endswith(".tsx") else TypeScriptReader if key.endswith("ts") else JavaScriptReader

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        dialect = "ts" if self.reader(importer) is not JavaScriptReader else "js"
        return project.recall(locate_specifier, folder_of(importer), specifier, dialect)


LANGUAGE = JavaScript()
