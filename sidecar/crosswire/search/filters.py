"""Which notes a query's filters, phrases and exclusions let through."""

from crosswire.formats.statuses import status_of
from crosswire.graph.lookup import TYPE_ALIASES
from crosswire.graph.view import GraphView
from crosswire.search.query import Filter, Query
from crosswire.search.words import fold
from crosswire.store.facets import Facets
from crosswire.store.fulltext import FullText


def allowed_notes(query: Query, graph: GraphView, index: FullText, facets: Facets) -> set[str] | None:
    """None for all. Filters on one field are alternatives, except for tags, of which a note must have each."""
    if not (query.filters or query.required or query.excluded):
        return None
    paths = set(index.all_paths())

    def passing(each: Filter) -> set[str]:
        value = fold(each.value)
        if each.field == "path":
            return {path for path in paths if value.replace("\\", "/").removeprefix("./") in fold(path)}
        if each.field == "tag":
            return set(facets.tagged(each.value.removeprefix("#").lower()))
        if each.field == "status":
            own_words = {word: status for status, words in graph.settings.statuses.items() for word in words}
            return set(facets.with_status(status_of(value, own_words), each.value))
        kind = value.removesuffix("s")
        return set(facets.of_type(TYPE_ALIASES.get(kind, kind)))

    alternatives: dict[object, set[str]] = {}
    for each in query.filters:
        if each.negated:
            paths -= passing(each)
        else:
            alternatives.setdefault(each if each.field == "tag" else each.field, set()).update(passing(each))
    paths = paths.intersection(*alternatives.values(), *map(index.matching, query.required))
    return paths.difference(*map(index.matching, query.excluded))
