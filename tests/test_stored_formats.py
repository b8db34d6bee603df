"""What a released version stored opens in every later one. A new format gets new samples, and these stay."""

import hashlib
import sqlite3
from contextlib import closing

from crosswire.knowledge.facts import Extraction, Mention, Triple
from crosswire.store.database import INDEX_VERSION, Store
from crosswire.store.extractions import Extractions
from tests.support import task

NOTES = {f"{id}.md": task(id, files=["x.py"]) for id in "AB"}

DISMISSAL_1 = """{"finding": "file_overlap-bd0c941aab61", "kind": "file_overlap", "severity": "info",
"subjects": ["task:A", "task:B"], "files": ["x.py"], "message": "A and B will both change x.py.", "reason": "agreed",
"version": 1}"""
LINK_1 = '{"source": "task:A", "type": "RELATED_TO", "target": "task:B", "version": 1}'
VERDICT_1 = '{"pair": ["task:A", "task:B"], "duplicate": true, "version": 1}'
LEASES_1 = '{"version": 1, "leases": [{"task": "task:A", "holder": "agent-1", "expires": "2999-01-01T00:00:00Z"}]}'
EXTRACTIONS_1 = """
    CREATE TABLE extractions (
        number INTEGER PRIMARY KEY AUTOINCREMENT, extractor TEXT NOT NULL, digest TEXT NOT NULL, vault TEXT NOT NULL,
        facts TEXT NOT NULL, failure TEXT NOT NULL, cost REAL NOT NULL, UNIQUE (digest, extractor)
    );
    CREATE TABLE epoch AS SELECT 'E1' AS id;
    INSERT INTO extractions VALUES (1, 'some-model', 'd1', 'v1',
        '[[["Cart", 0.9, 1, "concept", "", true]], [["Cart", "part_of", "Shop", 0.8, "is part of", 1]]]', '', 0.25);
    PRAGMA user_version = 1;
"""
INDEX_SCHEMAS = {1: "b8a48ef51b59"}


def test_a_dismissal_of_version_1(vault):
    health = vault.write({**NOTES, ".crosswire/dismissals/a9fe93bb68d443d6.json": DISMISSAL_1}).ask("health")
    assert (health["findings"], [each["id"] for each in health["dismissed"]]) == ([], ["file_overlap-bd0c941aab61"])


def test_a_link_of_version_1(vault):
    edges = vault.write({**NOTES, ".crosswire/links/31075c136a828aa3.json": LINK_1}).ask("export")["edges"]
    assert ("task:A", "RELATED_TO", "task:B") in [(each["source"], each["type"], each["target"]) for each in edges]


def test_a_verdict_of_version_1(vault):
    [finding] = vault.write({**NOTES, ".crosswire/verdicts/6084213739d6cfb1.json": VERDICT_1}).findings(
        "duplicate_work"
    )
    assert [each["id"] for each in finding["subjects"]] == ["task:A", "task:B"]


def test_leases_of_version_1(vault):
    (vault.place.state / "leases.json").write_text(LEASES_1)
    [finding] = vault.write(NOTES).findings()
    assert "A is claimed by agent-1" in finding["message"]


def test_extractions_of_format_1():
    extractions = Extractions("v1")
    extractions.file.parent.mkdir()
    with closing(sqlite3.connect(extractions.file)) as stored:
        stored.executescript(EXTRACTIONS_1)
    facts = Extraction(
        [Mention("Cart", 0.9, 1, defined=True)], [Triple("Cart", "part_of", "Shop", 0.8, "is part of", 1)]
    )
    assert extractions.find("some-model", ["d1"]) == {"d1": facts}


def test_a_change_of_the_tables_comes_with_a_new_index_version(tmp_path):
    with closing(Store(tmp_path / "index.db")) as store:
        tables = store.column("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
        shape = [(name, store.column("SELECT name FROM pragma_table_info(?)", name)) for name in tables]
    assert hashlib.sha256(repr(shape).encode()).hexdigest()[:12] == INDEX_SCHEMAS[INDEX_VERSION]
