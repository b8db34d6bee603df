"""Offers a line only to the block rules that can begin with its first character.

markdown-it tries every rule on every line, which is where over a quarter of its time goes.
"""

import re

from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock

_FIRST_CHARACTERS = {
    "fence": "`~",
    "blockquote": ">",
    "hr": "*-_",
    "list": "*-+0123456789",
    "html_block": "<",
    "heading": "#",
    "comment_or_math": "%$",
}
# Rules that are decided by a later line, and what that line looks like.
_LATER_LINES = {
    "table": re.compile(r"\n(?<!\n\n)[ \t>]*+[-:|][-:| \t]++$", re.MULTILINE),
    "lheading": re.compile(r"\n(?<!\n\n)[ \t>]*+(?:=++|-++)[ \t]*+$", re.MULTILINE),
}


class DispatchingRuler(Ruler[RuleFuncBlockType]):
    """Stands in for a finished ruler, without its rules named in `absent`."""

    def __init__(self, ruler: Ruler[RuleFuncBlockType], absent: frozenset[str]) -> None:
        super().__init__()
        self._names = ruler.get_active_rules()
        name_of = dict(zip(ruler.getRules(""), self._names, strict=True))
        self._chains = {
            chain: [
                _dispatcher([(name_of[rule], rule) for rule in ruler.getRules(chain) if name_of[rule] not in absent])
            ]
            for chain in ("", "paragraph", "blockquote", "list")
        }

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:  # noqa: N802, N803
        return self._chains[chainName]

    def get_active_rules(self) -> list[str]:
        return self._names


def rules_absent_from(text: str) -> frozenset[str]:
    return frozenset(name for name, line in _LATER_LINES.items() if not line.search(text))


def _dispatcher(rules: list[tuple[str, RuleFuncBlockType]]) -> RuleFuncBlockType:
    for_any = [rule for name, rule in rules if name not in _FIRST_CHARACTERS]
    by_character = {
        character: [rule for name, rule in rules if character in _FIRST_CHARACTERS.get(name, character)]
        for character in "".join(_FIRST_CHARACTERS.values())
    }

    def dispatch(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
        at = state.bMarks[start_line] + state.tShift[start_line]
        for rule in by_character.get(state.src[at : at + 1], for_any):
            if rule(state, start_line, end_line, silent):
                return True
        return False

    return dispatch
