"""Rust."""

import re
from collections.abc import Callable, Iterator

import tree_sitter_rust
from tree_sitter import Node, Range

from crosswire.code.facts import CALL, IMPORT, INSTANCE, SCOPE, UNKNOWN, Chain, ScopeKind
from crosswire.code.keys import folder_of, folders_above, inside, joined, name_of, stem_of
from crosswire.code.language import Language, words
from crosswire.code.outline import DEFINED
from crosswire.code.project import Project, Value, whole_file
from crosswire.code.reader import Reader, line_of

ENDINGS = (".rs", "/mod.rs")
ROOTS = ("lib.rs", "main.rs")
# Each file directly in one of these folders is a crate of its own.
CRATE_FOLDERS = ("bin", "tests", "examples", "benches")
_KINDS: dict[str, ScopeKind] = {"trait_item": "interface", "enum_item": "enum"}
_TRANSPARENT_TYPES = ("Box", "Arc", "Rc", "Pin", "Result")
_TRANSPARENT_METHODS = ("unwrap()", "expect()")
_PATH_ATTRIBUTE = re.compile(r'#\[\s*path\s*=\s*"([^"]+)"')


class RustReader(Reader):
    query = """
        (source_file) @file
        (mod_item) @module
        (use_declaration argument: (_) @use)
        (extern_crate_declaration) @crate
        [(struct_item) (enum_item) (union_item) (trait_item) (type_item)] @type
        (impl_item) @impl
        [(function_item) (function_signature_item)] @function
        (closure_expression) @block
        [(field_declaration) (const_item) (static_item)] @field
        [(let_declaration) (parameter)] @let
        (closure_parameters (identifier) @pattern)
        (for_expression pattern: (_) @pattern)
        (let_condition pattern: (_) @pattern)
        (match_arm pattern: (match_pattern . (_) @pattern))
        (trait_item bounds: (trait_bounds (_) @extends))
        (call_expression) @invocation
        (struct_expression name: (_) @call)
        (macro_invocation (token_tree) @macro)
    """
    restart = re.compile(rb"^(?:pub(?:\(\w+\))? )?(?:(?:async )?fn|struct|enum|trait|impl|mod|use)[ <]", re.MULTILINE)
    names = frozenset({"identifier", "type_identifier", "self", "super", "crate"})
    literals = frozenset({"string_literal", "integer_literal", "array_type", "primitive_type", "macro_invocation"})
    accesses = {
        "field_expression": ("value", "field"),
        "scoped_identifier": ("path", "name"),
        "scoped_type_identifier": ("path", "name"),
    }
    calls = {"call_expression": "function"}
    instances = {"struct_expression": "name"}
    wrappers = dict.fromkeys(("try_expression", "await_expression", "parenthesized_expression", "generic_function"), 0)
    wrappers |= dict.fromkeys(("reference_type", "reference_expression", "dynamic_type", "abstract_type"), -1)

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_rust.language

    def callable_name(self, name: str) -> str:
        return name if name[:1].isupper() or not name.isidentifier() else name + CALL

    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        for step in super().chain(node):
            if step == CALL and steps:
                steps[-1] = self.callable_name(steps[-1])
                if len(steps) > 1 and steps[-1] in _TRANSPARENT_METHODS:
                    steps.pop()
                    continue
            steps.append(step)
        # `self` is a module only at the start of a path.
        if steps[0] == "self" and node and self.source.startswith(b"self::", node.start_byte):
            steps[0] = "self::"
        return tuple(steps)

    def other(self, node: Node) -> Node | Chain | None:
        if not node.type.startswith("generic_type"):
            return None
        outer, arguments = node.child_by_field_name("type"), node.child_by_field_name("type_arguments")
        is_transparent = self.text(outer).rpartition(":")[2] in _TRANSPARENT_TYPES
        return arguments.named_children[0] if is_transparent and arguments and arguments.named_children else outer

    def on_file(self, _: Node) -> None:
        if "crate" not in self.outline.top.locals:
            self.outline.alias("crate", (f"{IMPORT}crate",))
            self.outline.alias("super", (f"{IMPORT}super",))
            self.outline.alias("self::", (SCOPE,))

    def on_module(self, node: Node) -> None:
        outline, name, around = self.outline, self.field(node, "name"), self.outline.frame.dotted
        if node.child_by_field_name("body"):
            outline.alias("self::", self.define(node, "module", name))
            outline.alias("super", (SCOPE + around,))
            return
        module = (f"{IMPORT}mod {inside(around.replace('.', '/'), name)}",)
        above = node.prev_named_sibling
        while above and above.type == "attribute_item":
            if found := _PATH_ATTRIBUTE.match(self.text(above)):
                module = (f"{IMPORT}path {found[1]}",)
            above = above.prev_named_sibling
        outline.bind(name, module, DEFINED + 1)
        outline.use("IMPORTS", module, line_of(node))

    def on_crate(self, node: Node) -> None:
        crate = (f"{IMPORT}extern {self.field(node, 'name')}",)
        self.outline.bind(self.field(node, "alias") or self.field(node, "name"), crate, DEFINED)
        self.outline.use("IMPORTS", crate, line_of(node))

    def on_use(self, tree: Node) -> None:
        for path, alias in self._paths(tree):
            chain = ("self::", *path[1:]) if path[0] == "self" else path
            if alias == "*":
                self.outline.wildcard(chain)
            elif (alias,) != chain:
                self.outline.bind(alias, chain, DEFINED)
                if (called := self.callable_name(alias)) != alias:
                    self.outline.bind(called, (*chain[:-1], self.callable_name(chain[-1])), DEFINED)
            self.outline.use("IMPORTS", chain, line_of(tree))

    def _paths(self, tree: Node) -> Iterator[tuple[Chain, str]]:
        """Each path of a `use`, with the name that it gets."""
        pending: list[tuple[Chain, Node]] = [((), tree)]
        while pending:
            prefix, node = pending.pop()
            written = self.text(node) if node.type in ("use_list", "use_wildcard") else self.field(node, "path")
            if node.type == "use_list":
                pending += [(prefix, each) for each in reversed(node.named_children) if "comment" not in each.type]
            elif listed := node.child_by_field_name("list"):
                pending.append(((*prefix, *re.findall(r"\w+", written)), listed))
            else:
                is_whole = node.type not in ("use_as_clause", "use_wildcard")
                path = (*prefix, *re.findall(r"\w+", self.text(node) if is_whole else written))
                path = path[:-1] if len(path) > 1 and path[-1] == "self" else path
                if path:
                    yield path, "*" if node.type == "use_wildcard" else self.field(node, "alias") or path[-1]

    def on_type(self, node: Node) -> None:
        if node.type == "type_item" and self._owner(node):
            return
        self.outline.alias("Self", self.define(node, _KINDS.get(node.type, "class"), self.field(node, "name")))
        if node.type == "type_item" and (aliased := node.child_by_field_name("type")):
            self.on_extends(aliased)

    def on_impl(self, node: Node) -> None:
        implemented = self.chain(node.child_by_field_name("type"))
        if trait := node.child_by_field_name("trait"):
            self.outline.use("IMPLEMENTS", self.chain(trait), line_of(node), implemented)
        self.on_block(node)
        self.outline.alias("Self", implemented)

    def _owner(self, item: Node) -> Chain:
        holder = item.parent and item.parent.parent
        return self.chain(holder.child_by_field_name("type")) if holder and holder.type == "impl_item" else ()

    def on_function(self, node: Node) -> None:
        self.define(node, "function", self.field(node, "name"), owner=self._owner(node))
        self.outline.alias("self", ("Self", INSTANCE))
        self.returns(node.child_by_field_name("return_type"))

    def on_field(self, node: Node) -> None:
        self.declare(node.child_by_field_name("name"), node.child_by_field_name("type"), None)

    def on_let(self, node: Node) -> None:
        pattern, declared = node.child_by_field_name("pattern"), node.child_by_field_name("type")
        if not pattern or self.outline.frame.has_members:
            return
        if pattern.type != "identifier":
            self.on_pattern(pattern)
            return
        # A later `let` may give the name another type, so a declared one counts no more than an inferred one.
        value = node.child_by_field_name("value")
        self.outline.bind(self.text(pattern), self.instance(declared) if declared else self.chain(value))
        if node.type == "parameter" or (value and value.type == "closure_expression"):
            self.outline.bind(self.callable_name(self.text(pattern)), (UNKNOWN,))

    def on_pattern(self, pattern: Node) -> None:
        for each in self.within(pattern, "identifier", "shorthand_field_identifier", "scoped_identifier"):
            if each.type != "scoped_identifier" and (name := self.text(each))[:1].islower():
                self.outline.bind(name, (UNKNOWN,))

    def on_invocation(self, node: Node) -> None:
        callee = node.child_by_field_name("function")
        *path, name = self.chain(callee)
        self.outline.use("CALLS", (*path, self.callable_name(name)), (callee or node).end_point[0] + 1)

    def on_macro(self, tokens: Node) -> None:
        """The grammar sees only tokens in a macro, though most wrap items or, as `assert!` does, expressions."""
        is_braced = self.source[tokens.start_byte] == ord("{")
        if self.outline.frame.has_members and is_braced and tokens.child_count > 2:
            first, last = tokens.children[0], tokens.children[-1]
            self.read_range(Range(first.end_point, last.start_point, first.end_byte, last.start_byte))
        elif not self.outline.frame.has_members and self.source.find(b"(", tokens.start_byte + 1, tokens.end_byte) > 0:
            self.read_range(tokens.range)


def _is_crate_root(key: str) -> bool:
    return name_of(key) in (*ROOTS, "build.rs") or name_of(folder_of(key)) in CRATE_FOLDERS


def _library(project: Project, home: str) -> str | None:
    key = joined(home, project.manifests[inside(home, "Cargo.toml")].paths.get(".", ["src/lib.rs"])[0])
    return key if project.exists(key) else None


def _parent(project: Project, key: str) -> str | None:
    """The file whose `mod` declares this one."""
    module = folder_of(key) if name_of(key) == "mod.rs" else key.removesuffix(".rs")
    if name_of(key) in ROOTS:
        return None
    for folder in folders_above(module):
        if inside(folder, "Cargo.toml") in project.manifests:
            library = _library(project, folder)
            return library if library != key and not _is_crate_root(key) else None
        if parent := project.first(folder, ENDINGS):
            return parent
        roots = [root for name in ROOTS if project.exists(root := inside(folder, name))]
        for root in roots[:-1]:
            project.note(stem_of(root), name_of(module))
            if (facts := project.facts(root)) and name_of(module) in facts.scopes[""].names:
                return root
        if roots or name_of(folder) in CRATE_FOLDERS:
            return roots[-1] if roots else None
    return None


def _crate_root(project: Project, key: str) -> str:
    seen = [key]
    while (parent := project.recall(_parent, seen[-1])) and parent not in seen:
        seen.append(parent)
    return seen[-1]


class Rust(Language):
    attaches_methods = True
    common_methods = words(
        """
        and_then as_bytes as_deref as_mut as_mut_ptr as_ptr as_ref as_slice as_str borrow_mut contains_key
        ends_with extend_from_slice filter_map flat_map for_each from_str get_mut get_ref into_inner
        into_iter is_empty is_err is_none is_ok is_some iter_mut map_err map_or next_back ok_or partial_cmp
        push_str read_to_string size_hint sort_by split_at starts_with to_owned to_string to_vec try_from
        try_into unwrap_or unwrap_or_else write_all write_fmt write_str
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return RustReader

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        how, _, what = specifier.partition(" ")
        if how == "crate":
            return whole_file(_crate_root(project, importer))
        if how == "super":
            return whole_file(project.recall(_parent, importer))
        if how == "extern":
            return self.unbound(project, importer, what)
        if how == "path":
            return whole_file(project.first(joined(folder_of(importer), what), ("",)))
        below = project.first(inside(importer.removesuffix(".rs"), what), ENDINGS)
        return whole_file(below or project.first(inside(folder_of(importer), what), ENDINGS))

    def submodule(self, project: Project, importer: str, parent: Value, name: str) -> Value | None:
        if parent.kind != "scope" or parent.dotted:
            return None
        if name == "super":
            return self.locate(project, parent.where, name)
        project.note(stem_of(parent.where), name)
        facts = project.facts(parent.where)
        head = facts.scopes[""].names.get(name, ("",))[0] if facts else ""
        is_declared = head.startswith((f"{IMPORT}mod ", f"{IMPORT}path "))
        return self.locate(project, parent.where, head[1:]) if is_declared else None

    def unbound(self, project: Project, key: str, name: str) -> Value | None:
        if not name.isidentifier() or not name.islower():
            return None
        home = project.package("Cargo.toml", name, key)
        return (None if home is None else whole_file(_library(project, home))) or Value("outside", name)

    def module_name(self, project: Project, key: str, space: str | None) -> str | None:
        root, manifest = _crate_root(project, key), project.manifest_above(key, "Cargo.toml")
        if not manifest or root != _library(project, folder_of(manifest)):
            return None
        within = "" if key == root else stem_of(key).removeprefix(folder_of(root)).strip("/")
        return "::".join(filter(None, (project.manifests[manifest].name, *within.split("/"))))


LANGUAGE = Rust()
