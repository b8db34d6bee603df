"""Inline Markdown as the words that a reader sees, and those as sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from crosswire.notes.syntax import WIKILINK

MAX_SENTENCE_CHARS = 1200

_MAY_BE_MARKED = re.compile(r"[*_`\[<=~%\\]|://")
_MARKED = re.compile(
    rf"""(?=[*_`\[!<=~%\\h])(?:{WIKILINK.pattern}
    | (?P<image>!)?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{{0,200}}+\]){{0,300}}+)\]
        \((?P<address><[^<>\n]{{0,999}}+>|(?:[^()\n]|\([^()\n]{{0,200}}+\)){{0,999}}+)\)
    | `{{1,3}}+(?P<code>[^`]{{1,300}}+)`+
    | (?:\*\*|(?<!\w)__|==)(?=\S)(?P<strong>.{{1,200}}?)(?<=\S)(?:\*\*|__(?!\w)|==)
    | (?<![\w*])[*_](?=[^\s*_])(?P<stressed>[^*\n]{{1,200}}?)(?<=\S)[*_](?![\w*])
    | \\(?P<escaped>[^\w\s])
    | <!--.{{0,999}}?--> | %%.{{0,999}}?%% | ~~.{{1,300}}?~~ | \[[!^][\w-]{{1,30}}\][+-]? | \*\*
    | </?(?:br|b|i|u|em|strong|sub|sup|span|div|p|a|img|kbd|code|mark)\b[^<>]{{0,300}}> | <?https?://[^\s<>]+>?)""",
    re.VERBOSE | re.DOTALL,
)
_SENTENCE_END = re.compile(
    r"""[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bProf\.)
    ["”’)]{0,2}\s++(?![a-z]) | [。！？]\s*+ | \n(?=[A-Z][\w ]{1,30}:\s)""",
    re.VERBOSE,
)


class Marked(NamedTuple):
    """Words that the writer set apart: a link (with the name of the note that it `means`), or bold or code."""

    text: str
    means: str = ""
    is_code: bool = False


def plain(markdown: str, marked: list[Marked] | None = None) -> str:
    """Keeps every line break."""
    if not _MAY_BE_MARKED.search(markdown):
        return markdown

    def unmark(found: re.Match[str]) -> str:
        mark = None
        if found[1]:
            address, _, label = found[1].replace("\\|", "|").partition("|")
            mark = Marked(label.strip() or _note_name(address) or address.strip("#"), _note_name(address))
        elif found["address"] is not None and not found["image"]:
            mark = Marked(plain(found["label"]), _note_name(unquote(found["address"].strip("<>"))))
        elif found["code"]:
            mark = Marked(found["code"], is_code=True)
        elif found["strong"]:
            mark = Marked(plain(found["strong"], marked))
        if mark and marked is not None:
            marked.append(mark)
        text = mark.text if mark else found["escaped"] or plain(found["stressed"] or "", marked)
        return text + "\n" * (found[0].count("\n") - text.count("\n")) or " " * found[0].startswith("<br")

    return _MARKED.sub(unmark, markdown)


def one_line(markdown: str) -> str:
    return " ".join(plain(markdown).split())


def _note_name(address: str) -> str:
    name = address.partition("#")[0].rpartition("/")[2].strip()
    is_other_file = re.search(r"\.(?!md$)[a-z]{2,4}$", name)
    return "" if "://" in address or is_other_file else name.removesuffix(".md")


def sentences_of(text: str, line: int) -> Iterator[tuple[int, str]]:
    start = 0
    for end in (*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)):
        while start < end:
            stop = end
            if end - start > MAX_SENTENCE_CHARS:
                stop = text.rfind(" ", start, start + MAX_SENTENCE_CHARS) + 1 or start + MAX_SENTENCE_CHARS
            piece = text[start:stop]
            if sentence := piece.strip():
                yield line + piece.count("\n", 0, piece.index(sentence[0])), sentence
            line += piece.count("\n")
            start = stop
