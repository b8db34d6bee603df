"""Languages whose imports name dotted namespaces, which any file may add to, rather than files."""

from crosswire.code.language import Language
from crosswire.code.project import Project, Value


class Namespaced(Language):
    """Any name that is nothing else may start a qualified one."""

    def locate(self, project: Project, importer: str, specifier: str) -> Value | None:
        return Value("space", specifier)

    def submodule(self, project: Project, importer: str, parent: Value, name: str) -> Value | None:
        return Value("space", f"{parent.where}.{name}") if parent.kind == "space" and name.isidentifier() else None

    def unbound(self, project: Project, key: str, name: str) -> Value | None:
        return Value("space", name) if name.isidentifier() else None
