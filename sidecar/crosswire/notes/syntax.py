"""The Markdown parser, with Obsidian's syntax as markdown-it plugins."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from crosswire.notes.dispatch import DispatchingRuler, rules_absent_from

MAX_BLOCK_NESTING = 60

TAG = re.compile(r"#((?:[^\s\u2000-\u206f\u2e00-\u2e7f'!\"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]|\u200d)+)")
WIKILINK = re.compile(r"!?\[\[((?:[^\[\]\n]|\[[^\[\]\n]*+\](?!\](?!\])))++)\]\]")
_LINK_SHAPE = re.compile(r"!?\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\((?:[^()]*+\(){0,4}+[^()]*+\)")
_BEFORE_TAG = re.compile(r"(?:^|\s)[*_=~]{0,3}\Z")
_INLINE_MATH = re.compile(r"\$\$[^$]++\$\$|\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)")

InlineRule = Callable[[StateInline, bool], bool]


class _Parser(MarkdownIt):
    """Leaves link targets as they were written, since nothing is rendered."""

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True


def block_parser(text: str) -> MarkdownIt:
    return _block_parser(rules_absent_from(text))


@cache
def _block_parser(absent: frozenset[str]) -> MarkdownIt:
    markdown = make_parser()
    markdown.block.ruler = DispatchingRuler(markdown.block.ruler, absent)
    return markdown


@cache
def inline_parser() -> MarkdownIt:
    return make_parser()


def make_parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"maxNesting": MAX_BLOCK_NESTING}).enable("table")
    # Obsidian indexes no reference links, and `[^1]: [[Note]]` is a footnote to it.
    markdown.disable(["reference", "emphasis", "entity", "newline", "balance_pairs", "fragments_join"])
    markdown.inline.terminator_re = re.compile(r"[\]!#`<\\$]|\[(?!\[\[)")
    markdown.block.ruler.before("table", "too_deep", _too_deep)
    return markdown.use(_fenced_plugin).use(_links_plugin).use(_tags_plugin)


def _fenced_plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("html_block", "comment_or_math", _comment_or_math, {"alt": ["paragraph"]})
    markdown.inline.ruler.push("math", _inline_math)


def _links_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("link", "wikilink", _wikilink)
    markdown.inline.ruler.at("link", _located(rules_inline.link, "["))
    markdown.inline.ruler.at("image", _located(rules_inline.image, "!"))


def _tags_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.push("tag", _tag)


def _too_deep(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Past its limit on nesting markdown-it drops the rest of the note, so just short of it all is a paragraph."""
    return state.level >= MAX_BLOCK_NESTING - 2 and rules_block.paragraph(state, start_line, end_line, silent)


def _comment_or_math(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """A block between `%%` or `$$` marks that stand on different lines."""
    start = state.bMarks[start_line] + state.tShift[start_line]
    mark = state.src[start : start + 2]
    if mark not in ("%%", "$$") or state.is_code_block(start_line):
        return False
    close = state.src.find(mark, start + 2)
    if close < state.eMarks[start_line] or close > state.eMarks[end_line - 1]:
        return False
    if not silent:
        state.line = start_line + state.src.count("\n", start, close) + 1
        token = state.push("comment" if mark == "%%" else "math", "", 0)
        token.content = state.src[start + 2 : close]
        token.map = [start_line, state.line]
    return True


def _inline_math(state: StateInline, silent: bool) -> bool:
    found = _INLINE_MATH.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
    return bool(found)


def _wikilink(state: StateInline, silent: bool) -> bool:
    found = WIKILINK.match(state.src, state.pos, state.posMax)
    return bool(found and _take(state, silent, "wikilink", found))


def _tag(state: StateInline, silent: bool) -> bool:
    found = TAG.match(state.src, state.pos, state.posMax)
    if not found or found[1].isdigit() or not _BEFORE_TAG.search(state.src, max(state.pos - 4, 0), state.pos):
        return False
    return _take(state, silent, "tag", found)


def _take(state: StateInline, silent: bool, kind: str, found: re.Match[str]) -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content = found[1]
        token.meta = {"span": found.span()}
    state.pos = found.end()
    return True


def _located(rule: InlineRule, opener: str) -> InlineRule:
    """Has one of markdown-it's link rules record its span, and spares it heaps of brackets, on which it is slow."""

    def located_rule(state: StateInline, silent: bool) -> bool:
        start, first_token = state.pos, len(state.tokens)
        if state.src[start] != opener or not _LINK_SHAPE.match(state.src, start, state.posMax):
            return False
        if not rule(state, silent):
            return False
        if not silent:
            token = next(token for token in state.tokens[first_token:] if token.type != "text")
            token.meta = {"span": (start, state.pos)}
        return True

    return located_rule
