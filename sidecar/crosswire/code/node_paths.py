"""Where a JavaScript or TypeScript specifier leads: relative paths, tsconfig's `paths`, and workspaces' packages."""

import re
from collections.abc import Iterator, Mapping

from crosswire.code.keys import folder_of, folders_above, inside, joined
from crosswire.code.project import Project, Value, whole_file

_TYPED, _UNTYPED = (".ts", ".tsx", ".d.ts"), (".js", ".jsx", ".mjs", ".cjs")
_SUFFIXES = {"ts": (*_TYPED, *_UNTYPED, ".mts", ".cts", ".json", ".vue"), "js": (*_UNTYPED, ".json", *_TYPED, ".vue")}
_ENDINGS = {dialect: (*each, *(f"/index{suffix}" for suffix in each)) for dialect, each in _SUFFIXES.items()}
# An import names the file that the compiler will write.
_SOURCES = {".js": _TYPED, ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
_BUILT = re.compile(
    r"(?:\./)?(?:dist|build|lib|out|esm|cjs)(?:/(?:esm?|cjs|types|src))?/(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?"
)
_PACKAGE = re.compile(r"(?:node:)?((?:@[\w.-]+/)?\w[\w.-]*)(/.*)?")


def locate_specifier(project: Project, folder: str, specifier: str, dialect: str) -> Value | None:
    specifier = specifier.partition("?")[0]
    if specifier.partition("/")[0] in (".", ".."):
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        return whole_file(_at(project, joined(folder, specifier), dialect, is_folder))
    for path in _aliased(project, folder, specifier):
        if found := _at(project, path, dialect):
            return whole_file(found)
    here = inside(folder, "_")
    if specifier.startswith("#") and (manifest := project.manifest_above(here, "package.json")):
        return whole_file(_entry(project, folder_of(manifest), specifier, dialect))
    if not (named := _PACKAGE.fullmatch(specifier)):
        return None
    home = None if specifier.startswith("node:") else project.package("package.json", named[1], here)
    found = None if home is None else _entry(project, home, f".{named[2] or ''}", dialect)
    return whole_file(found) or Value("outside", named[1])


def _file(project: Project, path: str, dialect: str) -> str | None:
    stem, dot, suffix = path.rpartition(".")
    if sources := _SOURCES.get(dot + suffix):
        written = (dot + suffix,)
        return project.first(stem, (*sources[:2], *written, *sources[2:]) if dialect == "ts" else written + sources)
    return project.first(path, _ENDINGS[dialect]) or (project.first(path, ("",)) if dot else None)


def _at(project: Project, path: str, dialect: str, is_folder: bool = False) -> str | None:
    found = _file(project, inside(path, "index") if is_folder else path, dialect)
    if not found and inside(path, "package.json") in project.manifests:
        return _entry(project, path, ".", dialect)
    return found


def _entry(project: Project, home: str, subpath: str, dialect: str) -> str | None:
    """A package's manifest names what is built from its sources, which is rarely in the repository."""
    targets = list(_matching(project.manifests[inside(home, "package.json")].paths, subpath))
    sources = [f"{top}/{built[1]}" for each in targets if (built := _BUILT.fullmatch(each)) for top in ("src", ".")]
    usual = ["src/index", "index"] if subpath == "." else [subpath, f"src/{subpath}"]
    unbuilt = [each for each in targets if not _BUILT.fullmatch(each)]
    found = (_file(project, joined(home, each), dialect) for each in (*unbuilt, *sources, *targets, *usual))
    return next(filter(None, found), None)


def _matching(patterns: Mapping[str, list[str]], specifier: str) -> Iterator[str]:
    """The targets of the pattern that fits exactly, or else of the one with most text before its star."""
    if specifier in patterns:
        yield from patterns[specifier]
        return
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in patterns[pattern])
            return


def _aliased(project: Project, folder: str, specifier: str) -> Iterator[str]:
    for lineage in project.recall(_configurations, folder):
        manifests = [(folder_of(key), project.manifests[key]) for key in lineage]
        base = next((joined(home, each.base) for home, each in manifests if each.base is not None), None)
        for home, manifest in [(home, each) for home, each in manifests if each.paths][:1]:
            for target in _matching(manifest.paths, specifier):
                start = folder_of(lineage[0]) if "${configDir}" in target else home if base is None else base
                yield joined(start, target.replace("${configDir}", "."))
        if base is not None:
            yield joined(base, specifier)


def _configurations(project: Project, folder: str) -> list[list[str]]:
    """The nearest tsconfig and those beside it that it refers to, each followed by all that it extends."""
    here = inside(folder, "_")
    nearest = project.manifest_above(here, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
    if not nearest:
        return []
    referred = [_configuration(project, nearest, each) for each in project.manifests[nearest].references]
    around = set(folders_above(here))
    lineages = [[key] for key in (nearest, *referred) if key and folder_of(key) in around]
    for lineage in lineages:
        for key in lineage:
            parents = (_configuration(project, key, each) for each in reversed(project.manifests[key].extends))
            lineage += [parent for parent in parents if parent and parent not in lineage]
    return lineages


def _configuration(project: Project, referrer: str, written: str) -> str | None:
    path = joined(folder_of(referrer), written)
    if (named := _PACKAGE.fullmatch(written)) and (home := project.package("package.json", named[1], referrer)):
        path = joined(home, named[2] or ".")
    return next(filter(project.manifests.__contains__, (path, f"{path}.json", inside(path, "tsconfig.json"))), None)
