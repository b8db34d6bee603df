from pathlib import Path

import pytest

from crosswire.notes.note import Note
from crosswire.notes.text import MAX_NOTE_LINES, within_limits
from scripts.compare_with_obsidian import compare

OBSIDIAN_TRUTH = Path(__file__).parents[3] / "shared/corpora/obsidian-truth"

BODY = """---
title: Shelves
---
# Plan

- [x] Measure
  twice
    - [/] Saw

  Then sand.
> Quoted

| a | b |
|---|---|
| 1 | [[C\\|c]] |

```sh
- [ ] no box
```
"""


def test_blocks_have_kind_lines_and_nesting():
    blocks = Note("a.md", BODY).blocks
    assert [(b.kind, b.line, b.end_line, b.text, b.mark, b.parent, b.quoted) for b in blocks] == [
        ("heading", 4, 4, "Plan", "", None, False),
        ("item", 6, 7, "Measure\ntwice", "x", None, False),
        ("item", 8, 8, "Saw", "/", 1, False),
        ("paragraph", 10, 10, "Then sand.", "", 1, False),
        ("paragraph", 11, 11, "Quoted", "", None, True),
        ("table", 13, 15, "a | b\n1 | [[C|c]]", "", None, False),
        ("code", 17, 19, "- [ ] no box", "", None, False),
    ]
    assert blocks[-1].language == "sh"
    assert [(link.target, link.label, link.line) for link in Note("a.md", BODY).links] == [("C", "c", 15)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[A#Part|shown]] and ![[b.png]]", [("A", "Part", False, 1), ("b.png", "", True, 1)]),
        ("one\n[x](My%20Note.md#A%20B)\n![y](<c d.png>)", [("My Note.md", "A B", False, 2), ("c d.png", "", True, 3)]),
        ("[[#Here]]", [("", "Here", False, 1)]),
        ("[^1]: see [[A]]", [("A", "", False, 1)]),
        ("%% [[A]] %%", [("A", "", False, 1)]),
        ("[web](https://example.com/a.md) [mail](mailto:a@example.com) [[]]", []),
        ("`[[A]]` \\[\\[B]] <!-- [[C]] --> $[[1]]$", []),
        ("```\n[[A]]\n```\n\n%%\n[[B]]\n\n%%\n\n$$\n[[1]]\n$$", []),
        ("---\nup: [[A]]\nsee:\n  - '[[B|b]]'\n---\n", [("A", "", False, 2), ("B", "", False, 4)]),
    ],
)
def test_links(text, expected):
    assert [(link.target, link.subpath, link.embed, link.line) for link in Note("a.md", text).links] == expected


def test_tags():
    note = Note("a.md", "---\ntags: [One, '#two']\n---\n#a/b, **#c** #日本語 #1 x#no `#code` [l](#anchor)\n#y2")
    assert [(tag.name, tag.line) for tag in note.tags] == [
        *[("One", 2), ("two", 2)],
        *[("a/b", 4), ("c", 4), ("日本語", 4), ("y2", 5)],
    ]


def test_title_and_aliases():
    assert Note("a/Shelf.md", "# Other").title == "Shelf"
    assert Note("a.md", BODY).title == "Shelves"
    assert Note("a.md", "---\naliases:\n  - Smith, John\n  - JS\n---\n").aliases == ["Smith, John", "JS"]


def test_drawing_data_is_skipped():
    text = "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\n[[A]]\n\n%%\n## Drawing\n" + "N4Ig" * 100_000
    note = Note("a.md", text)
    assert note.body == "## Text Elements\n[[A]]\n\n"


def test_five_thousand_links_in_one_paragraph():
    links = Note("a.md", "\n".join(f"[[N{n}]] [x](M{n}.md)" for n in range(2500))).links
    assert (len(links), links[-1].target, links[-1].line) == (5000, "M2499.md", 2500)


@pytest.mark.parametrize("piece", ["[", "[[a", "[a](", "![", "$a ", "<a ", "> ", "- "])
def test_heaps_of_openers_hide_nothing_after_them(piece):
    assert Note("a.md", piece * 20_000 + "]]\n\n\n[[End]]").links[-1].target == "End"


@pytest.mark.skipif(not OBSIDIAN_TRUTH.exists(), reason="needs Obsidian's recorded metadata")
def test_agreement_with_obsidian():
    results = compare(OBSIDIAN_TRUTH).values()
    assert [difference for result in results for difference in result.only_crosswire] == []
    assert sum(len(result.only_obsidian) for result in results) <= 7
    assert sum(result.agreed for result in results) >= 850


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_note_is_read_up_to_a_number_of_lines(ending):
    allowed = (b"a" + ending) * MAX_NOTE_LINES
    assert within_limits(allowed) == within_limits(allowed + b"more") == allowed
