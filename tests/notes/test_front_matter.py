import pytest

from crosswire.notes.front_matter import MAX_FRONT_MATTER_CHARS
from crosswire.notes.note import Note
from crosswire.notes.text import decode


def front_matter(yaml):
    return Note("a.md", f"---\n{yaml}\n---\nBody\n").front_matter


def texts(yaml, key="key"):
    return [member.text for member in front_matter(yaml).fields[key].members()]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[000, 010, 008, 1.10, no, 12:30, 2026-01-02]", ["000", "010", "008", "1.10", "no", "12:30", "2026-01-02"]),
        ("[[Note]]", ["[[Note]]"]),
        ("[[Größe, groß#Teil|so]]", ["[[Größe, groß#Teil|so]]"]),
        ("[[[A]], [[B]]]", ["[[A]]", "[[B]]"]),
        ("\n  - [[A]]\n  - '[[B]]'", ["[[A]]", "[[B]]"]),
        ("{{date}}", ["{{date}}"]),
        ("null", []),
        ("'null'", ["null"]),
        ("!!python/object/apply:os.getcwd []", []),
    ],
)
def test_scalars_stay_text(written, expected):
    assert texts(f"key: {written}") == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("key: @kim", ["@kim"]),
        ("key: [@kim, @lee]", ["@kim", "@lee"]),
        ("key:\n  - @kim\n  - b", ["@kim", "b"]),
        ("key:\n\t- a\n\t- b", ["a", "b"]),
        ("key: Fix: the cart", ["Fix: the cart"]),
        ("key: [WIP] cart", ["[WIP] cart"]),
        ("key: [[A]], [[B]]", ["[[A]], [[B]]"]),
        ("key: *.ts", ["*.ts"]),
        ("key: [*.ts, src/a.ts]", ["*.ts", "src/a.ts"]),
        ("key: [app/[id]/page.tsx, b.ts]", ["app/[id]/page.tsx", "b.ts"]),
        ('key: "src\\cart\\sum.ts"', ["src\\cart\\sum.ts"]),
        ("key:todo", ["todo"]),
        ("key:\u00a0todo", ["todo"]),
    ],
)
def test_invalid_yaml_whose_meaning_is_plain_is_read_whole(written, expected):
    yaml = f"before: 1\n{written}\nafter: [2]"
    assert (texts(yaml), texts(yaml, "after"), front_matter(yaml).flaws) == (expected, ["2"], ())


def test_a_broken_value_is_named_and_the_rest_is_kept():
    read = front_matter('id: W-1\nfiles: [a.css, "web/\nstatus: todo')
    assert (read.text("id"), read.text("status")) == ("W-1", "todo")
    assert [(flaw.key, flaw.line) for flaw in read.flaws] == [("files", 3)]


def test_keys_and_list_items_have_lines():
    value = front_matter("id: 1\nDepends On:\n  - a\n\n  - b").fields["dependson"]
    assert (value.line, [item.line for item in value.items]) == (3, [4, 6])


def test_a_key_given_twice_is_a_flaw_only_if_the_values_differ():
    assert not front_matter("status: todo\nstatus: todo").flaws
    assert "twice" in front_matter("status: todo\nStatus: done").flaws[0].cause


def test_aliases_are_followed():
    assert texts("a: &shared [x, y]\nkey: *shared") == ["x", "y"]


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [
        ("key: " + "[" * 50_000 + "]" * 50_000, "nest"),
        ("key:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25)), "aliases"),
        ("key:\n  a0: &a0 [x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(90)), "nested more than"),
        ("key: " + "x" * MAX_FRONT_MATTER_CHARS, "longer than"),
        ("key:\n  " + "- " * 5000 + "a", "nested more than"),
        (f"a: &a {'word ' * 5000}\nkey: [{'*a, ' * 500}]", "aliases"),
    ],
    ids=["nesting", "aliases", "nesting by aliases", "size", "nested dashes", "aliases of a long text"],
)
def test_limits_are_named(yaml, cause):
    assert cause in front_matter(yaml).flaws[0].cause


def test_unclosed_front_matter_is_read_and_reported():
    note = Note("a.md", "---\nid: W-1\n\n# Title\n")
    assert (note.front_matter.text("id"), note.headings[0].line) == ("W-1", 4)
    assert "closing" in note.front_matter.flaws[0].cause


def test_a_comment_may_stand_before_the_front_matter():
    note = Note("a.md", "<!-- Generated.\nDo not edit. -->\n\n---\nid: W-1\n---\n# Title\n")
    assert (note.front_matter.fields["id"].line, note.headings[0].line) == (5, 7)


def test_prose_between_rules_is_body():
    note = Note("a.md", "---\n\nJust [[words]] here\n\n---\n")
    assert not note.front_matter.flaws
    assert [link.target for link in note.links] == ["words"]


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf---\nid: 1\n---\n", b"---\r\nid: 1\r\n---\r\n", b"---\rid: 1\r---", b"\n\n--- \nid: 1\n...\n"],
)
def test_files_as_people_save_them(data):
    assert Note("a.md", decode(data)).front_matter.text("id") == "1"
