"""What one source file says, in terms that all languages share. Nothing here knows of any other file."""

from typing import Literal

from msgspec import Struct

from crosswire.code.keys import file_id

# An expression, as a start and the steps taken from it: `a.b().c` is ("a", "b", CALL, "c").
Chain = tuple[str, ...]

# A start is a name, one of these prefixes with a scope of this file or an import's specifier, or one of the two marks.
SCOPE, IMPORT = "#", "@"
UNKNOWN, FOREIGN = "?", "!"
# A step is a member's name, or one of these.
CALL, INSTANCE, SUPER = "()", ":", "^"

ScopeKind = Literal["class", "interface", "enum", "function", "module", "object"]
# Scopes that hold names and are no nodes of the graph.
NODELESS = ("module", "object")
UseKind = Literal["IMPORTS", "CALLS", "REFERENCES", "EXTENDS", "IMPLEMENTS"]


class Scope(Struct, array_like=True, gc=False):
    """A class, a function, an object literal, or a module: the file itself, or a namespace within it."""

    kind: ScopeKind
    name: str = ""
    parent: str | None = None
    line: int = 1
    end_line: int = 1
    signature: str = ""
    doc: str = ""
    # Empty for a function, whose local names are already written out in the chains that use them.
    names: dict[str, Chain] = {}
    # Modules, namespaces or classes all of whose names can be used here.
    wildcards: list[Chain] = []
    bases: list[Chain] = []
    returns: Chain = ()
    # The type of a method that is written outside it, as in Go and Rust.
    owner: Chain = ()


class Use(Struct, array_like=True, gc=False):
    """`scope` does something to `chain`. For `impl Trait for Type`, the type is the `subject` that does it."""

    relation: UseKind
    scope: str
    chain: Chain
    line: int
    subject: Chain = ()


class Facts(Struct, array_like=True, gc=False):
    """`scopes` are by dotted name, and the file's own is ""."""

    scopes: dict[str, Scope]
    uses: list[Use]
    # The specifiers of files whose names this one passes on as its own.
    reexports: list[str]
    # The packages or namespaces whose names it sees without an import, its own first.
    spaces: list[str]
    # What can be found without knowing the file: (space, name, the scope that has the name).
    offers: list[tuple[str, str, str]]
    # The first and last lines of the pieces in which it is searched.
    chunks: list[tuple[int, int]]


class Manifest(Struct, frozen=True, omit_defaults=True):
    """What a `package.json`, `tsconfig.json`, `go.mod` or `Cargo.toml` says about imports. Paths are as written."""

    name: str = ""
    # Patterns of specifiers and the paths that they stand for.
    paths: dict[str, list[str]] = {}
    base: str | None = None
    extends: list[str] = []
    references: list[str] = []


def scope_id(key: str, dotted: str, facts: Facts) -> str:
    """The node of a class or function; for any other scope, of the nearest one around it, or else of the file."""
    while dotted and facts.scopes[dotted].kind in NODELESS:
        dotted = facts.scopes[dotted].parent or ""
    if not dotted:
        return file_id(key)
    return f"{'function' if facts.scopes[dotted].kind == 'function' else 'class'}:{key}#{dotted}"


def symbols_of(facts: Facts) -> dict[str, Scope]:
    return {dotted: scope for dotted, scope in facts.scopes.items() if scope.kind not in NODELESS}


def changed_names(old: Facts, new: Facts) -> set[str] | None:
    """The names, and `#scopes`, that other files would now resolve differently. None if any might."""
    if _surroundings(old) != _surroundings(new):
        return None
    return {entry[0] for entry in _interface(old) ^ _interface(new)}


def _surroundings(facts: Facts) -> object:
    return facts.reexports, facts.spaces, {name: s.wildcards for name, s in facts.scopes.items() if s.wildcards}


def _interface(facts: Facts) -> set[tuple[str, object]]:
    entries: set[tuple[str, object]] = set()
    for dotted, scope in facts.scopes.items():
        entries.add((SCOPE + dotted, (scope.kind, scope.name, scope.parent, scope.returns, scope.owner, *scope.bases)))
        entries.update((name, (dotted, chain)) for name, chain in scope.names.items())
    return entries
