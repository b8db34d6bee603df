"""Cutting a source file into what can be found: each symbol's own lines, and what is left of each chunk."""

import hashlib
from typing import NamedTuple

import msgspec

from crosswire.code.facts import Facts, Scope, scope_id, symbols_of
from crosswire.code.keys import file_id, name_of, path_of, stem_of
from crosswire.code.reading import digest_of, read_bytes
from crosswire.notes.text import decode
from crosswire.search.words import searchable, split_humps, words
from crosswire.store.code_search import CodeDocument, Words

GIST_DOC_CHARS = 160


class Source(NamedTuple):
    key: str
    location: str
    digest: bytes | None
    facts: bytes | None


def read_documents(sources: list[Source]) -> dict[str, list[tuple[CodeDocument, Words]] | None]:
    """None for a file that is no longer what its facts were read from."""
    return {source.key: _documents(source) for source in sources}


def _documents(source: Source) -> list[tuple[CodeDocument, Words]] | None:
    if source.facts is None:
        return []
    try:
        content, _ = read_bytes(source.location)
    except OSError:
        return None
    if digest_of(content) != source.digest:
        return None
    key, facts = source.key, msgspec.msgpack.decode(source.facts, type=Facts)
    lines = decode(content).split("\n")

    def take(first: int, last: int) -> str:
        text = "\n".join(filter(None, lines[first - 1 : last]))
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
        return searchable(text)

    path = searchable(path_of(key))
    documents = [(_document(file_id(key), key, 1, 1, ""), (searchable(name_of(key)), path, ""))]
    innermost_first = sorted(symbols_of(facts).items(), key=lambda each: each[1].end_line - each[1].line)
    for dotted, scope in innermost_first:
        document = _document(scope_id(key, dotted, facts), key, scope.line, scope.end_line, _gist(key, dotted, scope))
        about = f"{searchable(f'{dotted} {scope.doc}')} {path}"
        documents.append((document, (searchable(scope.name), about, take(scope.line, scope.end_line))))
    for number, (first, last) in enumerate(facts.chunks, 1):
        if (rest := take(first, last)).strip():
            documents.append((_document(f"chunk:{key}#{number}", key, first, last, ""), ("", path, rest)))
    return documents


def _gist(key: str, dotted: str, scope: Scope) -> str:
    """In plain words, since that is what the models know."""
    name, owner = (
        " ".join(words(split_humps(each))) for each in (scope.name, dotted.rpartition(".")[0] or name_of(stem_of(key)))
    )
    return f"{name} ({owner}). {scope.doc[:GIST_DOC_CHARS]}".strip()


def _document(node: str, key: str, line: int, end_line: int, gist: str) -> CodeDocument:
    vector_key = f"code {hashlib.sha256(gist.encode()).hexdigest()[:24]}" if gist else ""
    return CodeDocument(node, key, line, end_line, gist, vector_key)
