"""The notes that a passage points to, by a link or by saying their names."""

from collections import Counter

from crosswire.graph.view import GraphView, label
from crosswire.notes.passages import Passage
from crosswire.search.lexical import Lexicon
from crosswire.search.words import STOP_WORDS, words
from crosswire.store.fulltext import Pattern

LONGEST_NAME = 10
MOST_HOLDERS = 2
# A name of one word that stands in more notes than this share, and than a few, is just a word.
RARE_SHARE = 0.005
FEW_NOTES = 5


def pointed_to(passage: Passage, graph: GraphView, lexicon: Lexicon) -> list[str]:
    said = words(passage.text)
    found: dict[int, tuple[int, str]] = {}
    runs = {
        " ".join(said[start:end]): (start, end)
        for start in lexicon.index.starts_of_names(said)
        for end in range(start + 1, min(start + LONGEST_NAME, len(said)) + 1)
    }
    named = lexicon.index.named(runs)
    holders = Counter(name for name, _ in named)
    for name in holders:
        start, end = runs[name]
        found[start] = max((end, name), found.get(start, (0, "")))
    names, covered_to = set(), 0
    for _, (end, name) in sorted(found.items()):
        if end > covered_to and holders[name] <= MOST_HOLDERS and _is_telling(name, lexicon):
            names.add(name)
        covered_to = max(covered_to, end)
    links = graph.tables.graph.outgoing(f"note:{passage.path}", "LINKS_TO")
    linked = {label(link.target) for link in links if passage.line <= (link.line or 0) <= passage.end_line}
    return sorted((linked | {path for name, path in named if name in names}) - {passage.path})


def _is_telling(name: str, lexicon: Lexicon) -> bool:
    telling = [word for word in name.split() if word not in STOP_WORDS and not word.isdigit()]
    if len(telling) != 1:
        return bool(telling)
    return lexicon.frequency(Pattern(tuple(name.split()))) <= max(RARE_SHARE * lexicon.notes, FEW_NOTES)
