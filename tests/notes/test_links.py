import pytest

from crosswire.notes.links import name_key, resolve_link

PATHS = ["Plan.md", "a/Plan.md", "a/Note.md", "a/deep/Note.md", "b/Note.md", "b/Cafe\u0301.md", "v1.2.md", "b/pic.png"]


@pytest.mark.parametrize(
    ("link", "source", "expected"),
    [
        ("plan", "a/x.md", "Plan.md"),
        ("./Plan", "a/x.md", "a/Plan.md"),
        ("../Note.md", "a/deep/x.md", "a/Note.md"),
        ("Note", "b/x.md", "b/Note.md"),
        ("Note", "a/deep/x.md", "a/deep/Note.md"),
        ("Note", "c/x.md", "a/Note.md"),
        ("deep/Note", "x.md", "a/deep/Note.md"),
        ("eep/Note", "x.md", None),
        ("/Note", "a/x.md", None),
        ("CAFÉ", "x.md", "b/Cafe\u0301.md"),
        ("v1.2", "x.md", "v1.2.md"),
        ("pic", "x.md", None),
        ("pic.png", "x.md", "b/pic.png"),
        ("", "x.md", "x.md"),
    ],
)
@pytest.mark.parametrize("paths", [PATHS, PATHS[::-1]], ids=["forward", "backward"])
def test_resolution(link, source, expected, paths):
    assert resolve_link(link, source, lambda name: [path for path in paths if name_key(path) == name]) == expected
