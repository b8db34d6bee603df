"""Creating the tables. Only a new index imports this, since sqlite-utils is slow to load."""

import importlib
import pkgutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import crosswire.store


@contextmanager
def _not_importing(*modules: str) -> Iterator[None]:
    hidden = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


# sqlite-utils would load these only to learn their column types, which takes thrice as long as loading itself.
with _not_importing("numpy", "pandas"):
    from sqlite_utils import Database


def create_schema(connection: sqlite3.Connection) -> None:
    with closing(Database(memory=True)) as draft:
        draft.create_table("meta", {"key": str, "value": bytes}, pk="key")
        for module in pkgutil.iter_modules(crosswire.store.__path__, "crosswire.store."):
            if create_tables := getattr(importlib.import_module(module.name), "create_tables", None):
                create_tables(draft)
        # sqlite-utils commits as it goes. Replaying its statements makes the schema appear whole or not at all.
        for name, statement in draft.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"):
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone():
                connection.execute(statement)
