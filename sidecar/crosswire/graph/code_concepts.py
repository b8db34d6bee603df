"""Tagging files and symbols with the concepts of the notes that their names and comments mention."""

from pathlib import PurePosixPath

from crosswire.code.facts import Facts, scope_id, symbols_of
from crosswire.code.keys import path_of
from crosswire.graph.concepts import concept_id, resolve
from crosswire.knowledge.code_words import keys_in
from crosswire.protocol.base import Edge
from crosswire.store.code import CodeTables
from crosswire.store.code_concepts import CodeConceptTables
from crosswire.store.database import Store
from crosswire.store.graph import GraphTables
from crosswire.store.knowledge import KnowledgeTables

IN_NAME, IN_COMMENT = 0.9, 0.7
TAGS_PER_SYMBOL = 5


def _candidates(file: str, facts: Facts) -> dict[str, dict[str, float]]:
    """For each scope, the keys that it holds, the surest first."""
    names = {"": PurePosixPath(path_of(file)).stem} | {dotted: s.name for dotted, s in symbols_of(facts).items()}
    found = {dotted: dict.fromkeys(keys_in(name), IN_NAME) for dotted, name in names.items()}
    for dotted, keys in found.items():
        keys |= {key: IN_COMMENT for key in keys_in(facts.scopes[dotted].doc) if key not in keys}
    return found


def tag_file(store: Store, file: str) -> None:
    tables, own, facts = KnowledgeTables(store), CodeConceptTables(store), CodeTables(store).facts(file)
    candidates = _candidates(file, facts) if facts else {}
    keys = {key for found in candidates.values() for key in found}
    own.replace(file, keys)
    meanings = {key: resolve(tables, key) for key in own.aliases_among(keys)}
    known = tables.concept_titles({*keys, *meanings.values()})
    edges = []
    for dotted, found in candidates.items():
        assert facts
        tags: dict[str, float] = {}
        for key, confidence in found.items():
            meant = meanings.get(key, key)
            # Any comment may say “file” or “name” without meaning the concept.
            if meant not in known or (confidence == IN_COMMENT and known[meant].isalpha() and known[meant].islower()):
                continue
            # `EventBus` is about the event bus, and not also about events and buses.
            if len(tags) < TAGS_PER_SYMBOL and not any(meant in longer for longer in tags):
                tags[meant] = confidence
        source, line = scope_id(file, dotted, facts), facts.scopes[dotted].line
        edges += [Edge(source, "MENTIONS", concept_id(key), sure, path_of(file), line) for key, sure in tags.items()]
    owner = f"code concepts:{file}"
    GraphTables(store).replace_edges([owner], ((owner, edge) for edge in edges))
