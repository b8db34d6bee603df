"""Python."""

import re
import sys
from collections.abc import Callable

import tree_sitter_python
from tree_sitter import Node

from crosswire.code.facts import CALL, IMPORT, INSTANCE, SCOPE, SUPER, UNKNOWN, Chain, Facts
from crosswire.code.keys import folder_of, folders_above, inside, name_of, root_of, stem_of
from crosswire.code.language import Language, words
from crosswire.code.outline import ASSIGNED, DEFINED, TYPED, Binding
from crosswire.code.project import Project, Value, nearest, whole_file
from crosswire.code.reader import Reader, line_of

ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
PACKAGES = "packages"
_TRANSPARENT_TYPES = ("Optional", "Annotated", "Final", "ClassVar")
_DOTTED = re.compile(r"\w+(?:\.\w+)*")


class PythonReader(Reader):
    query = """
        (class_definition) @class
        (function_definition) @function
        (lambda) @lambda
        (import_statement) @import
        (import_from_statement) @import_from
        (call function: (_) @call)
        (decorator [(identifier) (attribute)] @call)
        (assignment) @assignment
        (for_statement left: (_) @variable)
        (for_in_clause left: (_) @variable)
        (named_expression name: (_) @variable)
        (as_pattern_target) @variable
        (return_statement (call function: (identifier)) @returned)
    """
    restart = re.compile(rb"^(?:(?:async )?def \w+\(|class \w+[(:\[]|from [\w.]+ import |import \w)", re.MULTILINE)
    names = frozenset({"identifier"})
    literals = frozenset({"string", "concatenated_string", "list", "dictionary", "set", "tuple", "integer"})
    accesses = {"attribute": ("object", "attribute"), "member_type": None}
    calls = {"call": "function"}
    wrappers = {"await": 0, "parenthesized_expression": 0}

    def grammar(self) -> Callable[[], object]:
        return tree_sitter_python.language

    def read(self) -> Facts:
        if name_of(self.key) == "__init__.py":
            self.outline.offers.append((PACKAGES, name_of(folder_of(self.key)), ""))
        return super().read()

    def doc(self, node: Node) -> str:
        body = node.child_by_field_name("body")
        first = body.named_child(0) if body and body.named_child_count else None
        is_text = first and self.source[first.end_byte - 1] in b"\"'" and first.children[0].type == "string"
        return self.text(first).removeprefix("r").strip("\"'") if is_text else ""

    def instance(self, type_node: Node | None) -> Chain:
        """`"Cart"`, `Cart | None`, `Optional[Cart]` and `Cart[int]` are all carts."""
        options = [each.strip(" \"'") for each in self.text(type_node).split("|") if each.strip(" \"'") != "None"]
        names = _DOTTED.findall(options[0]) if len(options) == 1 else []
        name = next((each for each in names if not each.endswith(_TRANSPARENT_TYPES)), "Any")
        if name == "Self" and (owner := self.outline.enclosing_class()):
            return (SCOPE + owner.dotted, INSTANCE)
        return (UNKNOWN,) if name.rpartition(".")[2] in ("Any", "Union") else (*name.split("."), INSTANCE)

    def on_class(self, node: Node) -> None:
        itself = self.define(node, "class", self.field(node, "name"))
        self.outline.alias("super", (*itself, SUPER))
        bases = node.child_by_field_name("superclasses")
        for base in bases.named_children if bases else ():
            if base.type not in ("keyword_argument", "comment"):
                self.on_extends(base.named_children[0] if base.type == "subscript" else base)

    def on_function(self, node: Node) -> None:
        outline, outer, name = self.outline, self.outline.frame, self.field(node, "name")
        itself = self.define(node, "function", name)
        self.returns(node.child_by_field_name("return_type"))
        names = self._parameters(node)
        if outer.is_class:
            parent = node.parent
            start = parent.start_byte if parent and parent.type == "decorated_definition" else node.start_byte
            decorators = self.source[start : node.start_byte]
            if b"property" in decorators:
                outer.members[name] = Binding((*itself, CALL), outer, DEFINED)
            if names and b"staticmethod" not in decorators:
                is_of_class = b"classmethod" in decorators or name in ("__new__", "__init_subclass__")
                outline.alias(names[0], (SCOPE + outer.dotted,) if is_of_class else (SCOPE + outer.dotted, INSTANCE))

    def on_lambda(self, node: Node) -> None:
        self.on_block(node)
        self._parameters(node)

    def _parameters(self, node: Node) -> list[str]:
        names = []
        parameters = node.child_by_field_name("parameters")
        for each in parameters.named_children if parameters else ():
            is_plain = each.type == "identifier"
            if is_plain or each.named_child_count:
                names.append(self.text(each if is_plain else each.named_child(0)))
                declared = None if is_plain or names[-1].startswith("*") else each.child_by_field_name("type")
                chain, firmness = (self.instance(declared), TYPED) if declared else ((UNKNOWN,), ASSIGNED)
                self.outline.bind(names[-1].lstrip("*"), chain, firmness)
        return names

    def on_call(self, callee: Node) -> None:
        if (chain := self.chain(callee)) != ("super",):
            self.outline.use("CALLS", chain, callee.end_point[0] + 1)

    def on_assignment(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        declared = node.child_by_field_name("type")
        if not left or (right and not declared and right.type == "none"):
            return
        if left.type == "identifier":
            self.declare(left, declared, right)
        elif left.type.endswith(("pattern", "pattern_list")):
            self.on_variable(left)
        elif self.field(left, "object") == "self" and (owner := self.outline.enclosing_class()):
            chain, firmness = (self.instance(declared), TYPED) if declared else (self.chain(right), ASSIGNED)
            self.outline.bind(self.field(left, "attribute"), chain, firmness, owner)

    def _imported(self, node: Node) -> list[tuple[str, str]]:
        """Each name with its alias, if it has one."""
        return [
            (self.field(each, "name"), self.field(each, "alias"))
            if each.type == "aliased_import"
            else (self.text(each), "")
            for each in node.children_by_field_name("name")
        ]

    def on_import(self, node: Node) -> None:
        for module, alias in self._imported(node):
            top = module.partition(".")[0]
            self.outline.use("IMPORTS", (IMPORT + module,), line_of(node))
            self.outline.bind(alias or top, (IMPORT + (module if alias else top),), DEFINED)

    def on_import_from(self, node: Node) -> None:
        module = self.field(node, "module_name").replace(" ", "")
        if not (imported := self._imported(node)):
            self.outline.reexports.append(module)
            self.outline.use("IMPORTS", (IMPORT + module,), line_of(node))
        for name, alias in imported:
            self.outline.use("IMPORTS", (IMPORT + module, name), line_of(node))
            self.outline.bind(alias or name, (IMPORT + module, name), DEFINED)


def _is_package(project: Project, folder: str) -> bool:
    return project.exists(inside(folder, "__init__.py"))


def _search_path(project: Project, folder: str) -> list[str]:
    """The folders that `sys.path` may well hold for a file in `folder`: those around it that lie in no package."""
    roots: list[str] = []
    *below, top = folders_above(inside(folder, "_"))
    for each in below:
        roots = [] if _is_package(project, each) else [*roots, each]
    roots += [top]
    return list(dict.fromkeys([*roots, *(inside(root, "src") for root in roots), inside(top, "lib")]))


def _module_at(project: Project, folder: str, dotted: str) -> str | None:
    if not dotted:
        return project.first(inside(folder, "__init__"), (".py", ".pyi"))
    return project.first(inside(folder, dotted.replace(".", "/")), ENDINGS)


def _absolute(project: Project, folder: str, dotted: str) -> str | None:
    top, _, rest = dotted.partition(".")
    roots = project.recall(_search_path, folder)
    if top in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library.
        is_script = roots[0] == folder and not _is_package(project, folder)
        return _module_at(project, folder, dotted) if is_script else None
    for repository in project.repositories:
        if repository.folder.name == top and _is_package(project, repository.root):
            return _module_at(project, repository.root, rest)
    # A folder of scripts may lie within a package.
    for root in roots if _is_package(project, folder) else [*roots, folder]:
        if found := _module_at(project, root, dotted):
            return found
    installable = [key for key, _ in project.holders("python", PACKAGES, top) if _is_installable(project, key)]
    package = nearest(inside(folder, "_"), installable)
    return _module_at(project, folder_of(package), rest) if package else None


def _is_installable(project: Project, init_file: str) -> bool:
    """Whether a package is the top one of a project, or of another repository."""
    homes = list(folders_above(folder_of(init_file)))[:2]
    if not homes or _is_package(project, homes[0]):
        return False
    homes = homes if name_of(homes[0]) in ("src", "lib", "python") else homes[:1]
    return root_of(init_file) in homes or any(project.exists(inside(h, name)) for h in homes for name in PROJECT_FILES)


class Python(Language):
    common_methods = frozenset(
        name for kind in (str, bytes, int, float, dict, list, set, BaseException) for name in dir(kind)
    ) | words(
        """
        add_argument add_parser assert_called_once_with assert_called_with exec_module find_spec is_absolute
        is_alive is_dir is_file is_set is_symlink read_bytes read_text relative_to set_defaults
        set_exception set_result total_seconds with_name with_suffix write_bytes write_text
        """
    )

    def reader(self, key: str) -> type[Reader]:
        return PythonReader

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        dotted = specifier.lstrip(".")
        if dotted == specifier:
            found = project.recall(_absolute, folder_of(importer), dotted)
            return whole_file(found) or Value("outside", dotted.partition(".")[0], dotted)
        folders = list(folders_above(importer))[len(specifier) - len(dotted) - 1 :]
        found = _module_at(project, folders[0], dotted) if folders else None
        return whole_file(found) or Value("outside", "", specifier)

    def submodule(self, project: Project, importer: str, parent: Value, name: str) -> Value | None:
        if parent.kind == "scope":
            is_package = not parent.dotted and name_of(parent.where).startswith("__init__.")
            return whole_file(_module_at(project, folder_of(parent.where), name)) if is_package else None
        if parent.kind != "outside" or not parent.dotted or parent.where in sys.stdlib_module_names:
            return None
        # A package needs no `__init__.py`, so what was not found may still have modules.
        separator = "" if parent.dotted.endswith(".") else "."
        return self.locate(project, importer, f"{parent.dotted}{separator}{name}")

    def module_name(self, project: Project, key: str, space: str | None) -> str | None:
        roots = project.recall(_search_path, folder_of(key))
        # Without an `__init__.py`, nothing but a `src` says where the package starts.
        root = next((each for each in roots if name_of(each) == "src" and key.startswith(f"{each}/")), root_of(key))
        root = root if roots[0] == folder_of(key) else roots[0]
        return stem_of(key).removeprefix(root).strip("/").replace("/", ".")


LANGUAGE = Python()
