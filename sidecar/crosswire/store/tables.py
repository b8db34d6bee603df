"""The tables of the findings tier, together."""

from crosswire.store.database import Store
from crosswire.store.entities import EntityTables
from crosswire.store.files import FileTable
from crosswire.store.findings import FindingTables
from crosswire.store.graph import GraphTables
from crosswire.store.work import WorkTables


class Tables:
    def __init__(self, store: Store) -> None:
        self.files = FileTable(store)
        self.graph = GraphTables(store)
        self.entities = EntityTables(store)
        self.work = WorkTables(store)
        self.findings = FindingTables(store)
