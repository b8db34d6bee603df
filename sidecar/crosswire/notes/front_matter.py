"""A note's front matter, read key by key when it is not valid YAML as a whole."""

import re

from msgspec import Struct

from crosswire.notes.keys import normal_key
from crosswire.notes.yaml_values import Value, YamlError, YamlLimitError, load_values

MAX_FRONT_MATTER_CHARS = 1_000_000

# Generators and licence checkers put a comment first.
_OPENING = re.compile(r"[\s\ufeff]*+(?:(?><!--(?s:.){0,4000}?-->)\s*+){0,4}-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""["']?(\w[\w .-]{0,80}?)["']?[ \t]{0,40}[:：](?!//)(.*)""")
_LIST_ITEM = re.compile(r"\s*[-*•]\s+(.*)")
_LIST_MEMBER = re.compile(r"(?:\[\[[^\[\]]*\]\]|\{[^{}]*\}|\([^()]*\)|[^,，、;\n])++")
_PLAIN_LIST = re.compile(r"\[(?!\[[^\[\]]*\]\](?!\s*\]|.*\]\]\s*\]))(.*)\]")
# Anchors, aliases and deep nesting: YAML that was refused, rather than text.
_YAML_ITSELF = re.compile(r"&|\[\*\w|\[{4}")
# Spaces that YAML doesn't take for spaces, and line breaks that editors don't count.
_ODD_SPACE = re.compile("[\u00a0\u202f\u0085\u2028\u2029]")


class Flaw(Struct, frozen=True):
    """Something in the front matter that was lost. `key` is in its normal form, and empty when it is not known."""

    key: str
    cause: str
    line: int


class FrontMatter(Struct, frozen=True):
    """`fields` are keyed by `normal_key`. The body starts at the offset `end` of the note's text."""

    fields: dict[str, Value] = {}
    flaws: tuple[Flaw, ...] = ()
    end: int = 0

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.text if value else ""


def split_list(text: str) -> list[str]:
    """The members of a list that was typed as one text, such as `a, [[b, c]]`."""
    return [member for found in _LIST_MEMBER.findall(text) if (member := found.strip())]


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter()
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    closing = _CLOSING.search(text, start)
    if not closing:
        return _read_unclosed(text, start, first_line)
    source = text[start : closing.start()]
    front_matter = read_fields(source, first_line)
    if front_matter.flaws and not front_matter.fields and len(source) <= MAX_FRONT_MATTER_CHARS:
        return FrontMatter()  # prose between two horizontal rules
    return FrontMatter(front_matter.fields, front_matter.flaws, min(closing.end() + 1, len(text)))


def read_fields(source: str, first_line: int = 1) -> FrontMatter:
    """The top-level keys of a YAML text."""
    if len(source) > MAX_FRONT_MATTER_CHARS:
        cause = f"the front matter is longer than {MAX_FRONT_MATTER_CHARS:,} characters"
        return FrontMatter(flaws=(Flaw("", cause, first_line),))
    if not source.isascii():
        source = _ODD_SPACE.sub(" ", source)
    flaws: list[Flaw] = []
    try:
        root = load_values(source, first_line)
        pairs = _recover(source, first_line, flaws) if root.text or root.items else list(root.fields)
    except YamlError as error:
        pairs = _recover(source, first_line, flaws, error if isinstance(error, YamlLimitError) else None)
    fields: dict[str, Value] = {}
    for written, value in pairs:
        key = normal_key(written)
        if key in fields and _texts(fields[key]) not in ([], _texts(value)):
            flaws.append(Flaw(key, f"`{written}` is given twice, and only the first is used", value.line))
        else:
            fields[key] = value
    return FrontMatter(fields, tuple(flaws))


def _texts(value: Value) -> list[str]:
    return [member.text for member in value.members()]


def _read_unclosed(text: str, start: int, first_line: int) -> FrontMatter:
    source = text[start : start + MAX_FRONT_MATTER_CHARS].partition("\n\n")[0]
    if not _KEY.match(source):
        return FrontMatter()
    flaw = Flaw("", "the front matter has no closing `---`", first_line - 1)
    return FrontMatter(read_fields(source, first_line).fields, (flaw,), start + len(source))


def _recover(
    source: str, first_line: int, flaws: list[Flaw], excess: YamlLimitError | None = None
) -> list[tuple[str, Value]]:
    """`excess` is what stopped the reading of the whole. Read alone, a key can find no anchor of another key."""
    entries: list[tuple[int, list[str]]] = []
    for number, line in enumerate(source.expandtabs(2).split("\n"), first_line):
        if entries and (line[:1] in " #]}" or _LIST_ITEM.match(line)):
            entries[-1][1].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            entries.append((number, [line.lstrip()]))
    pairs: list[tuple[str, Value]] = []
    for number, lines in entries:
        entry = _KEY.match(lines[0])
        if not entry:
            flaws.append(Flaw("", "a line of the front matter is not `key: value`", number))
            continue
        key, rest = entry[1], entry[2].strip()
        try:
            pairs += load_values("\n".join([f"{key}: {rest}", *lines[1:]]), number).fields
        except YamlError as error:
            value = None if isinstance(error, YamlLimitError) else _as_typed(rest, lines[1:], number)
            if value is None:
                reason = excess if excess and error.cause.startswith("*") else error
                fault = "is past a limit" if isinstance(reason, YamlLimitError) else "is not valid YAML"
                line_at_fault = min(error.line, number + len(lines) - 1)
                flaws.append(Flaw(normal_key(key), f"`{key}` {fault} ({reason.cause})", line_at_fault))
            pairs.append((key, value or Value(number)))
    return pairs


def _as_typed(rest: str, more_lines: list[str], line: int) -> Value | None:
    """What a value that YAML refuses plainly means, such as `@kim` or `Fix: the cart`; None if that isn't plain."""
    below = [(at, text) for at, text in enumerate(more_lines, line + 1) if text.strip()[:1] not in ("", "#")]
    if not rest:
        items = [(at, item[1].strip()) for at, text in below if (item := _LIST_ITEM.match(text))]
        if len(items) < len(below) or not all(_is_closed(text) for _, text in items):
            return None
        return Value(line, items=tuple(Value(at, _unquoted(text)) for at, text in items))
    if any(_KEY.match(text.strip()) or _LIST_ITEM.match(text) for _, text in below):
        return None
    whole = " ".join([rest, *(text.strip() for _, text in below)])
    if not _is_closed(whole):
        return None
    if listed := _PLAIN_LIST.fullmatch(whole):
        members = split_list(listed[1])
        if not all(map(_is_closed, members)):
            return None
        return Value(line, items=tuple(Value(line, _unquoted(member)) for member in members))
    return Value(line, _unquoted(whole))


def _is_closed(text: str) -> bool:
    if _YAML_ITSELF.match(text) or (text.startswith(("'", '"')) and text.count(text[0]) < 2):
        return False
    return text.count("[") == text.count("]") and text.count("{") == text.count("}")


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
