import random

import pytest

from crosswire.notes.note import Note
from crosswire.notes.passages import MAX_PASSAGE_BYTES, passages_of


def cut(text, path="Note.md"):
    return passages_of(Note(path, text))


def test_passages_follow_headings():
    text = "---\na: 1\n---\nIntro\n# Top\n## One\nFirst\n```\n# no heading\n```\n## Empty\n## Two\n\nSecond\n"
    assert [(each.headings, each.line, each.text) for each in cut(text)] == [
        ((), 4, "Intro"),
        (("Top", "One"), 7, "First\n```\n# no heading\n```"),
        (("Top", "Empty"), 11, ""),
        (("Top", "Two"), 14, "Second"),
    ]


def test_a_list_stays_with_its_lead_in():
    items = "".join(f"- item number {n}\n" for n in range(20))
    first, second = cut(f"# Trip\n{'Words go on. ' * 70}\n\nPack these:\n\n{items}")
    assert second.text == f"Pack these:\n\n{items}".strip()
    assert "Pack" not in first.text


def test_a_long_list_is_split_between_items_and_each_part_keeps_heading_and_lead_in():
    items = [f"- item {n} is described here\n  - and has a detail" for n in range(80)]
    first, *rest = cut("## Gear\nPack these:\n" + "\n".join(items))
    assert rest
    for part in (first, *rest):
        assert part.in_context.startswith("Gear\nPack these:\n- item")
        assert part.text.endswith("a detail")


def test_a_long_table_repeats_its_header():
    _, *rest = cut("| name | size |\n|---|---|\n" + "| something | rather large |\n" * 100)
    assert {each.lead for each in rest} == {"name | size"}


def test_an_empty_note_has_a_passage_for_its_title():
    assert [each.with_title.strip() for each in cut("", "a/Idea.md")] == ["Idea"]


def test_a_digest_survives_moving_and_renaming():
    assert cut("# A\nSame\n", "One.md")[0].digest == cut("Before\n\n# A\nSame\n", "Two.md")[1].digest


@pytest.mark.parametrize("seed", range(20))
def test_any_note_is_covered_once_by_short_passages_at_the_right_lines(seed):
    rng = random.Random(seed)
    starts = ["", "", "", "- ", "  - ", "1. ", "> ", "    ", "| ", "```\n", "\n", "\n\n", "%% "]
    pieces = ["word{} ", "End{}. ", "字{}", "x{}"]
    count = iter(range(10**6))
    lines = (
        rng.choice(starts) + "".join(piece.format(next(count)) for _ in range(rng.choice([1, 5, 400])))
        for piece in rng.choices(pieces, k=40)
    )
    text = "\n".join(lines)
    passages = cut(text)
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
    for each in passages:
        assert len(each.text.encode()) <= MAX_PASSAGE_BYTES
        assert each.text in "\n".join(text.split("\n")[each.line - 1 : each.end_line])


def test_a_long_lead_in_is_repeated_by_its_last_sentence():
    *_, last = cut("word " * 50_000 + "end. Pack these:\n" + "- an item of some length\n" * 100)
    assert last.lead == "Pack these:"
