from hypothesis import given, settings
from hypothesis import strategies as st

from crosswire.notes.syntax import block_parser, make_parser

PIECES = [*"\n\n\n \t>#-*+_=|:a", "- ", "1. ", "  ", "    ", "```", "~~~", "---", "%%", "$$", "<div>", "a|b\n", "-|-\n"]
PLAIN = make_parser()


def tokens(markdown, text):
    return markdown.block.parse(text, markdown, {}, [])


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_dispatching_changes_no_token(text):
    assert tokens(block_parser(text), text) == tokens(PLAIN, text)
