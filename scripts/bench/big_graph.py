"""A generated code graph of a million nodes and five million edges, made once and kept with the peers.

Its rows are shaped as the code tier writes them. Imports and calls are mostly local; a tenth go to a skewed choice of
popular files, so there are hubs. No source files stand behind it.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from crosswire.store.database import Store
from scripts.bench.harness import PEERS

FILES = 50_000
FILES_PER_FOLDER = 50
FUNCTIONS_PER_FILE = 19
IMPORTS_PER_FILE = 12
CALLS_PER_FILE = 68
REPOSITORY = "generated"


def file_key(number: int) -> str:
    return f"src/p{number // FILES_PER_FOLDER:04}/m{number:05}.py"


def function_id(file: int, number: int) -> str:
    return f"function:{file_key(file)}#f{file}_{number}"


def _imported(file: int, slot: int) -> int:
    """The file that fills one of a file's import slots."""
    draw = hash((file, slot, 1)) % 1_000_003 / 1_000_003
    if hash((file, slot, 2)) % 10 == 0:
        target = int(FILES * draw**4)
    else:
        target = (file + (slot - IMPORTS_PER_FILE // 2) * 40 + int(draw * 40)) % FILES
    return target if target != file else (file + 1) % FILES


FILL = f"""
    CREATE TEMP TABLE n (i INTEGER PRIMARY KEY);
    WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r WHERE i < {FILES - 1}) INSERT INTO n SELECT i FROM r;
    CREATE TEMP TABLE f (i INTEGER PRIMARY KEY, key TEXT);
    INSERT INTO f SELECT i, file_key(i) FROM n;
    CREATE TEMP TABLE imports (file INTEGER, slot INTEGER, target INTEGER, PRIMARY KEY (file, slot)) WITHOUT ROWID;
    INSERT INTO imports SELECT f.i, n.i, imported(f.i, n.i) FROM f CROSS JOIN n WHERE n.i < {IMPORTS_PER_FILE};

    INSERT INTO code_files SELECT key, key, substr(key, 11), substr(key, 1, 16), '', NULL FROM f;
    INSERT INTO code_facts SELECT key, 'source', 0, NULL FROM f;
    INSERT INTO nodes VALUES ('repository:{REPOSITORY}', 'repository', NULL, NULL, '{REPOSITORY}', NULL, '', '');
    INSERT INTO nodes SELECT 'file:' || key, 'file', key, 1, substr(key, 11), NULL, '', 'code:' || key FROM f;
    INSERT INTO nodes SELECT 'function:' || key || '#f' || f.i || '_' || n.i, 'function', key, 20 + 10 * n.i,
        'f' || f.i || '_' || n.i, NULL, '', 'code:' || key FROM f CROSS JOIN n WHERE n.i < {FUNCTIONS_PER_FILE};
    INSERT INTO edges SELECT CASE type WHEN 'file' THEN 'repository:{REPOSITORY}' ELSE 'file:' || path END,
        CASE type WHEN 'file' THEN 'CONTAINS' ELSE 'DEFINES' END, id, 1.0, path, line, owner
        FROM nodes WHERE path NOT NULL;
    INSERT INTO edges SELECT 'file:' || f.key, 'IMPORTS', 'file:' || t.key, 1.0, f.key, slot + 1, 'links:' || f.key
        FROM imports CROSS JOIN f ON f.i = file CROSS JOIN f t ON t.i = target;
    INSERT INTO edges SELECT 'function:' || f.key || '#f' || f.i || '_' || (n.i % {FUNCTIONS_PER_FILE}), 'CALLS',
        'function:' || t.key || '#f' || t.i || '_' || ((f.i * 7 + n.i * 5) % {FUNCTIONS_PER_FILE}),
        1.0, f.key, 21 + 10 * (n.i % {FUNCTIONS_PER_FILE}), 'links:' || f.key
        FROM f CROSS JOIN n CROSS JOIN imports ON file = f.i AND slot = n.i % {IMPORTS_PER_FILE}
        CROSS JOIN f t ON t.i = target WHERE n.i < {CALLS_PER_FILE};
"""


def big_index() -> Path:
    """An `index.db` that holds the graph. Building it takes a minute and over a gigabyte."""
    PEERS.mkdir(parents=True, exist_ok=True)
    draft = PEERS / "big-graph.draft"
    draft.unlink(missing_ok=True)
    Store(draft).close()
    done = PEERS / "big-graph.db"
    if done.exists():
        _adopt_schema(done, draft)
        draft.unlink()
        return done
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        db.create_function("file_key", 1, file_key)
        db.create_function("imported", 2, _imported)
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;")
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'index' AND sql NOT NULL").fetchall():
            db.execute(f'DROP INDEX "{name}"')
        db.executescript(f"BEGIN; {FILL} COMMIT;")
    draft.replace(done)
    return big_index()


def _adopt_schema(graph: Path, model: Path) -> None:
    """Add the indexes, which are quicker to build last, and any table that is newer than the graph."""
    with closing(sqlite3.connect(model)) as wanted, closing(sqlite3.connect(graph, isolation_level=None)) as db:
        db.execute("PRAGMA cache_size = -500000")
        for name, sql in wanted.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"):
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone():
                db.execute(sql)


if __name__ == "__main__":
    print(big_index())
