"""YAML as text with lines: no scalar is taken for a number, a date or a truth value."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler
from msgspec import Struct

MAX_NESTING = 32
MAX_ALIASED_VALUES = 10_000
# A long text counts as one value for each this many characters.
CHARS_PER_VALUE = 100

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
# YAML takes an unquoted wikilink for a list in a list, and a template's placeholder for a map in a map.
_DOUBLE_BRACKETS = re.compile(r"\[\[(?![\"'])[^\[\]]+\]\]|\{\{[^{}]*\}\}")

_NUMBERS = re.compile(r"(?:[ ,]++#\d++)++ *")


class Value(Struct, frozen=True):
    """A scalar (`text`), a list (`items`) or a map (`fields`, as written). A field's line is that of its key."""

    line: int
    text: str = ""
    items: tuple["Value", ...] = ()
    fields: tuple[tuple[str, "Value"], ...] = ()

    def members(self) -> Iterator["Value"]:
        """The scalars and maps that this value is or lists."""
        if self.text or self.fields:
            yield self
        for item in self.items:
            yield from item.members()


class YamlError(Exception):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class YamlLimitError(YamlError):
    pass


def load_values(source: str, first_line: int = 1) -> Value:
    try:
        value: Value = YAMLHandler().load(source, Loader=lambda text: _Loader(text, first_line))
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise YamlError(error.problem or "invalid YAML", first_line + (mark.line if mark else 0)) from error
    except (yaml.YAMLError, ValueError) as error:
        raise YamlError("a character that YAML does not allow", first_line) from error
    return value


class _Loader:
    """Builds values from libyaml's events, since its own composer has no limit on nesting."""

    def __init__(self, source: str, first_line: int) -> None:
        parser = yaml.CBaseLoader(source)
        self._next_event: Any = parser.get_event
        self.dispose = parser.dispose
        self._lines = source.splitlines()
        self._first_line = first_line
        self._anchors: dict[str, tuple[Value, int, int]] = {}
        self._count = 0
        self._aliased = 0
        self._deepest = 0

    def get_single_data(self) -> Value:
        self._next_event()
        if isinstance(self._next_event(), yaml.StreamEndEvent):
            return Value(self._first_line)
        value = self._value(self._next_event(), 0)
        self._next_event()
        if not isinstance(self._next_event(), yaml.StreamEndEvent):
            raise YamlError("more than one document", self._first_line)
        return value

    def _value(self, event: Any, depth: int, line: int = 0) -> Value:
        line = line or self._first_line + event.start_mark.line
        count_before = self._count
        self._count += 1
        if type(event) is yaml.ScalarEvent:
            value = Value(line, event.value.strip() if event.style or event.value not in _NULLS else self._null(event))
            self._count += len(value.text) // CHARS_PER_VALUE
        elif type(event) is yaml.AliasEvent:
            return self._alias(event.anchor or "", depth, line)
        else:
            value = self._collection(event, depth + 1, line)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - count_before, max(self._deepest - depth, 0)
        return value

    def _null(self, event: Any) -> str:
        """YAML takes the value of `depends_on: #12` for a comment."""
        mark = event.end_mark
        numbers = mark.line < len(self._lines) and _NUMBERS.fullmatch(self._lines[mark.line], mark.column)
        return numbers[0].strip() if numbers else ""

    def _alias(self, anchor: str, depth: int, line: int) -> Value:
        if anchor not in self._anchors:
            raise YamlError(f"*{anchor} is not defined", line)
        value, size, height = self._anchors[anchor]
        self._descend_to(depth + height, line)
        self._count += size - 1
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise YamlLimitError(f"aliases repeat more than {MAX_ALIASED_VALUES:,} values", line)
        return Value(line, value.text, value.items, value.fields)

    def _descend_to(self, depth: int, line: int) -> None:
        if depth > MAX_NESTING:
            raise YamlLimitError(f"nested more than {MAX_NESTING} deep", line)
        self._deepest = max(self._deepest, depth)

    def _collection(self, start: Any, depth: int, line: int) -> Value:
        self._descend_to(depth, line)
        items: list[Value] = []
        fields: list[tuple[str, Value]] = []
        is_list = isinstance(start, yaml.SequenceStartEvent)
        while not isinstance(event := self._next_event(), yaml.CollectionEndEvent):
            item = self._value(event, depth)
            if is_list:
                items.append(item)
            elif item.text == "<<":
                fields += self._value(self._next_event(), depth).fields
            else:
                fields.append((item.text, self._value(self._next_event(), depth, item.line)))
        first, last = start.start_mark, event.end_mark
        if start.flow_style and last and first.line == last.line:
            written = self._lines[first.line][first.column : last.column]
            if _DOUBLE_BRACKETS.fullmatch(written):
                return Value(line, written)
        return Value(line, "", tuple(items), tuple(fields))
