"""The code graph beside CodeGraph, on Django and RxJS: how right its imports are, and what it costs.

With `--calls`, prints a seeded sample of call edges of each, to be labelled by reading the source.
"""

import json
import random
import shutil
import sqlite3
import sys
import zipfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import harmonic_mean, median

import psutil

from crosswire.protocol.code import IMPACT, ImpactParams
from crosswire.protocol.index import REINDEX, ReindexParams
from crosswire.protocol.search import SEARCH, SearchParams
from scripts.bench import harness
from scripts.bench.harness import CROSSWIRE, PEERS, Cost, milliseconds, npm_peer, percentile, print_table, run

DJANGO, RXJS = "5.2.20", "7.8.2"
REPEATS = 3
SAMPLE = 100
QUIET = dict.fromkeys(
    ("DO_NOT_TRACK", "CODEGRAPH_NO_UPDATE_CHECK", "CODEGRAPH_NO_DOWNLOAD", "CODEGRAPH_NO_DAEMON"), "1"
)
QUERIES = (
    "get_or_create",
    "QuerySet.filter",
    "hash a password",
    "send an email with an attachment",
    "parse a multipart upload",
    "csrf token",
    "run migrations backwards",
    "cache key",
    "escape html",
    "reverse a url by its name",
)
GRIMP = """
import grimp, json
graph = grimp.build_graph("django", cache_dir=None)
print(json.dumps({module: sorted(graph.find_modules_directly_imported_by(module)) for module in graph.modules}))
"""

Pairs = set[tuple[str, str]]


def _pip(*arguments: str | Path) -> None:
    run([shutil.which("pip") or "pip", *arguments])


def django() -> Path:
    folder = PEERS / f"django-{DJANGO}"
    if not (wheels := list(folder.glob("*.whl"))):
        _pip("download", "--no-deps", "--dest", folder, f"django=={DJANGO}")
        wheels = list(folder.glob("*.whl"))
    if not (folder / "source").exists():
        with zipfile.ZipFile(wheels[0]) as wheel:
            wheel.extractall(folder / "source")
    return folder / "source"


def rxjs() -> Path:
    return npm_peer("rxjs", RXJS) / "rxjs" / "src"


def by_grimp(repository: Path) -> tuple[Pairs, set[str]]:
    """The imports, and the files that it looks at."""
    library = PEERS / "grimp"
    if not library.exists():
        _pip("install", "--target", library, "grimp")
    output = run([sys.executable, "-B", "-c", GRIMP], repository, {"PYTHONPATH": str(library)}).output

    def file_of(module: str) -> str:
        path = module.replace(".", "/")
        return f"{path}/__init__.py" if (repository / path / "__init__.py").exists() else f"{path}.py"

    imports = json.loads(output)
    return {(file_of(one), file_of(other)) for one in imports for other in imports[one]}, set(map(file_of, imports))


def by_cruiser(repository: Path) -> tuple[Pairs, set[str]]:
    modules = npm_peer("dependency-cruiser", "16.10.4")
    if not (modules / "typescript").exists():
        run(["npm", "install", "--prefix", modules.parent, "--no-audit", "--no-fund", "typescript@5"])
    options = ["--no-config", "--ts-pre-compilation-deps", "--output-type", "json"]
    found = json.loads(run([modules / ".bin" / "depcruise", *options, "."], repository).output)["modules"]
    files = {each["source"] for each in found if (repository / each["source"]).is_file()}
    return {(each["source"], other["resolved"]) for each in found for other in each["dependencies"]}, files


def _crosswire(repository: Path, *arguments: str) -> Cost:
    vault = repository.parent / "vault"
    vault.mkdir(exist_ok=True)
    return run([*CROSSWIRE, *arguments, "--vault", vault, "--repo", repository, "--json"])


def by_crosswire(repository: Path) -> Pairs:
    graph = json.loads(_crosswire(repository, "export", "--format", "json").output)
    paths = {node["id"]: node["path"] for node in graph["nodes"] if node["type"] == "file"}
    imports = (edge for edge in graph["edges"] if edge["type"] == "IMPORTS" and edge["target"] in paths)
    return {(paths[edge["source"]], paths[edge["target"]]) for edge in imports}


def _codegraph(repository: Path) -> Cost:
    shutil.rmtree(repository / ".codegraph", ignore_errors=True)
    program = npm_peer("@colbymchenry/codegraph", "1.6.1") / ".bin" / "codegraph"
    return run([program, "init", "-y", repository], env=QUIET | {"HOME": str(repository.parent)})


def by_codegraph(repository: Path) -> list[Pairs]:
    """Its imports end at files or at symbols, so they can be read in two ways: only the former, or both."""
    _codegraph(repository)
    sql = """SELECT one.file_path, other.file_path FROM edges JOIN nodes one ON one.id = source
        JOIN nodes other ON other.id = target WHERE edges.kind = 'imports' AND other.kind LIKE ?"""
    with closing(sqlite3.connect(repository / ".codegraph" / "codegraph.db")) as db:
        return [set(db.execute(sql, [kind])) for kind in ("file", "%")]


def accuracy(name: str, repository: Path, reference: Callable[[Path], tuple[Pairs, set[str]]]) -> list[list[object]]:
    listed, files = reference(repository)

    def comparable(pairs: Pairs) -> Pairs:
        return {(one, other) for one, other in pairs if one != other and {one, other} <= files}

    expected = comparable(listed)

    def precision_and_recall(pairs: Pairs) -> tuple[float, float]:
        right = len(comparable(pairs) & expected)
        return right / max(len(comparable(pairs)), 1), right / len(expected)

    scores = {
        "Crosswire": precision_and_recall(by_crosswire(repository)),
        "CodeGraph": max(map(precision_and_recall, by_codegraph(repository)), key=harmonic_mean),
    }
    return [[name, len(expected), tool, *(f"{each:.3f}" for each in pair)] for tool, pair in scores.items()]


def first_build(repository: Path) -> list[list[object]]:
    def ours() -> Cost:
        harness.forget_indexes()
        return _crosswire(repository, "impact", "django/utils/text.py", "--limit", "1")

    costs = harness.typical(ours, REPEATS), harness.typical(partial(_codegraph, repository), REPEATS)
    own_cost, peer_cost = costs
    figures = (
        ("CPU seconds", own_cost.cpu_seconds, peer_cost.cpu_seconds),
        ("seconds", own_cost.seconds, peer_cost.seconds),
        ("peak MB, largest process", own_cost.megabytes, peer_cost.megabytes),
    )
    return [[title, f"{own:.1f}", f"{peer:.1f}", f"{own / peer:.2f}"] for title, own, peer in figures]


def in_a_sidecar(repository: Path) -> list[list[object]]:
    """An edit is timed from the write to the answer of a query that must see it."""
    rng = random.Random(0)
    sources = sorted(file for file in repository.rglob("*.py") if file.stat().st_size and "locale" not in file.parts)
    with harness.sidecar(repository.parent / "vault", repository) as sidecar:
        sidecar.call(REINDEX, ReindexParams())

        def edit(file: Path, number: int) -> None:
            file.write_text(f"{file.read_text('utf-8')}\n\ndef added_{number}():\n    pass\n", "utf-8")
            sidecar.call(IMPACT, ImpactParams(target=f"added_{number}", depth=1))

        def search(query: str) -> None:
            sidecar.call(SEARCH, SearchParams(query=query, type="code", with_=["CALLS", "IMPORTS"]))

        process = psutil.Process(sidecar.endpoint.pid)

        def timed(action: Callable[[], None]) -> tuple[float, float]:
            before = sum(process.cpu_times()[:2])
            return milliseconds(action), (sum(process.cpu_times()[:2]) - before) * 1000

        search("warm up")
        searches = [timed(partial(search, query)) for query in QUERIES * 4]
        edits = []
        for number, file in enumerate(rng.sample(sources, 40)):
            edits.append(timed(partial(edit, file, number)))
            sidecar.call(REINDEX, ReindexParams())
    rows: list[list[object]] = []
    for title, samples in (("one changed file", edits), ("search with expansion", searches)):
        times, cpu_times = zip(*samples, strict=True)
        rows.append(
            [title, *(f"{each:.0f}" for each in (median(times), percentile(times, 95), percentile(cpu_times, 95)))]
        )
    return rows


def print_calls(repository: Path) -> None:
    edges = json.loads(_crosswire(repository, "export", "--format", "json").output)["edges"]
    for edge in random.Random(0).sample([each for each in edges if each["type"] == "CALLS"], SAMPLE):
        line = (repository / edge["path"]).read_text("utf-8").split("\n")[edge["line"] - 1].strip()
        print(f"{edge['confidence']} {edge['source'].partition(':')[2]}:{edge['line']} | {line} | {edge['target']}")


def main() -> None:
    with harness.scratch() as folder:
        python = Path(shutil.copytree(django(), folder / "django" / "source"))
        typescript = Path(shutil.copytree(rxjs(), folder / "rxjs" / "source"))
        if "--calls" in sys.argv:
            print_calls(python)
            print_calls(typescript)
            return
        rows = accuracy("Django, by grimp", python, by_grimp) + accuracy(
            "RxJS, by dependency-cruiser", typescript, by_cruiser
        )
        print_table("Imports between files", ["against", "imports", "tool", "precision", "recall"], rows)
        print_table(
            f"Django's graph ({harness.machine()})", ["", "Crosswire", "CodeGraph", "ratio"], first_build(python)
        )
        print_table("Django in a sidecar, ms", ["", "median", "p95", "p95, CPU"], in_a_sidecar(python))


if __name__ == "__main__":
    main()
