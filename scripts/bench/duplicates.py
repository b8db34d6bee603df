"""How many planted rewordings raise `duplicate_work`, and how many of its warnings on untouched corpora are true.

python -m scripts.bench.duplicates

The rewordings, and the judgements of real pairs, are model-labelled. Each rewording names a real task by its id.
"""

import json
import shutil
import time
import tomllib
from collections import Counter
from pathlib import Path

from crosswire.client.connection import Connection
from crosswire.graph.view import label
from crosswire.protocol.base import NoParams
from crosswire.protocol.findings import HEALTH, HealthParams
from crosswire.protocol.index import REINDEX, STATUS, ReindexParams
from crosswire.protocol.similarity import SIMILAR, SimilarParams
from scripts.bench.embedded import embedded
from scripts.bench.harness import SHARED, print_table, scratch

LABELS = tomllib.loads(Path(__file__).with_name("duplicates.toml").read_text("utf-8"))
PLAN_NOTE = "-plan.md"


def warned_pairs(connection: Connection) -> set[frozenset[str]]:
    while True:
        health = connection.call(HEALTH, HealthParams())
        if all(each.kind != "duplicate_work" for each in health.incomplete):
            break
        [tier] = (each for each in connection.call(STATUS, NoParams()).tiers if each.name == "similarity")
        assert tier.state != "unavailable", tier.detail
        time.sleep(0.5)
    findings = [each for each in health.findings if each.kind == "duplicate_work"]
    return {frozenset(label(subject.id).partition("@")[0] for subject in each.subjects) for each in findings}


def plant(vault: Path, number: int, rewording: dict[str, str]) -> str:
    """As a new open task. Returns its id."""
    name = f"NEW-{9000 + 10 * number}"
    criteria = "".join(f"- [ ] {each}\n" for each in rewording["criteria"])
    fields = f"id: {name}\ntitle: {json.dumps(rewording['title'])}\nstatus: To Do\ndepends_on: []"
    body = f"## Description\n\n{rewording['text']}\n\n## Acceptance Criteria\n\n{criteria}"
    (vault / f"{name}.md").write_text(f"---\n{fields}\n---\n\n{body}", "utf-8")
    return name


def nearest_plan(connection: Connection, plan: str) -> str:
    connection.call(REINDEX, ReindexParams())
    hits = connection.call(SIMILAR, SimilarParams(path=f"plan:{plan}", top_k=100)).hits
    return next(Path(hit.path).name[:4] for hit in hits if hit.path.endswith(PLAN_NOTE))


def main() -> None:
    planted, raised = Counter[str](), Counter[str]()
    warnings: list[tuple[str, str, bool]] = []
    rows = []
    for corpus in LABELS["corpora"]:
        with scratch() as folder:
            vault = shutil.copytree(SHARED / "corpora" / corpus, folder / "vault", copy_function=shutil.copyfile)
            vault.chmod(0o755)
            with embedded(vault, wait=False) as connection:
                true = set(map(frozenset, LABELS["true"].get(corpus, [])))
                warnings += [(corpus, " and ".join(sorted(pair)), pair in true) for pair in warned_pairs(connection)]
                if corpus == "limps":
                    rows += [
                        [f"nearest plan to {each} in limps", nearest_plan(connection, each)]
                        for each in ("0038", "0039")
                    ]
                own = [each for each in LABELS["rewording"] if each["corpus"] == corpus]
                for group in dict.fromkeys(each["group"] for each in own):
                    names = {plant(vault, n, each): each["of"] for n, each in enumerate(own) if each["group"] == group}
                    pairs = warned_pairs(connection)
                    planted[group] += len(names)
                    raised[group] += sum(frozenset(pair) in pairs for pair in names.items())
                    for name in names:
                        (vault / f"{name}.md").unlink()
    rows += [[f"rewordings that raise a warning, {group}", f"{raised[group]} of {planted[group]}"] for group in planted]
    rows += [["warnings on untouched corpora that are true", f"{sum(each[2] for each in warnings)} of {len(warnings)}"]]
    print_table("Duplicate work", ["what", "result"], rows)
    print_table("Warnings on untouched corpora", ["corpus", "pair", "labelled true"], sorted(warnings))


if __name__ == "__main__":
    main()
