"""Telling, by patterns alone, what kind of question a query is."""

import re
from typing import Literal, NamedTuple

from crosswire.protocol.base import Relation, Status

Direction = Literal["in", "out"]
LONGEST_QUESTION = 300


class Relational(NamedTuple):
    """What lies at the other end of `subject`'s edges. With `blocking`, only unfinished work counts."""

    subject: str
    relations: tuple[Relation, ...]
    direction: Direction
    blocking: bool = False


class StatusQuestion(NamedTuple):
    """For the work of some types and statuses, within `subject` if there is one; without statuses, for `subject`."""

    statuses: tuple[Status, ...]
    types: tuple[str, ...]
    subject: str


_ITEMS = r"(?:tasks?|agents?|plans?|features?|work|items?|notes?|files?|code|functions?|classes|decisions?)"
_WHO = rf"(?:(?:who|what|which)(?:['’]s)?(?: else)?(?: {_ITEMS})?(?: is| are| will)?|{_ITEMS}(?: that| which)?)"
_WHAT_DOES = rf"(?:what|which|who)(?: {_ITEMS})? (?:does|do|is|are|will)"
_X = "(.+?)"


def _both_ways(verb: str, *relations: Relation) -> list[tuple[str, Relational]]:
    return [
        (f"{_WHAT_DOES} {_X} (?:{verb})", Relational("", relations, "out")),
        (f"{_WHO} (?:{verb}) {_X}", Relational("", relations, "in")),
    ]


_NEEDS: tuple[Relation, ...] = ("DEPENDS_ON",)
_RELATIONAL: list[tuple[str, Relational]] = [
    (f"{_WHO} (?:blocked by|waits? (?:for|on)|waiting (?:for|on)) {_X}", Relational("", _NEEDS, "in", blocking=True)),
    (f"{_WHAT_DOES} {_X} (?:blocked by|wait(?:ing)? (?:for|on))", Relational("", _NEEDS, "out", blocking=True)),
    (f"{_WHAT_DOES} {_X} (?:un)?block(?:ing)?", Relational("", _NEEDS, "in", blocking=True)),
    (f"(?:{_WHO} block(?:s|ing)?|blockers (?:of|for)) {_X}", Relational("", _NEEDS, "out", blocking=True)),
    (f"why is {_X} blocked", Relational("", _NEEDS, "out", blocking=True)),
    (f"(?:dependencies|deps|prerequisites) (?:of|for) {_X}", Relational("", _NEEDS, "out")),
    (f"depend[ae]nts (?:of|on) {_X}", Relational("", _NEEDS, "in")),
    *_both_ways(r"depend(?:s|ing)? (?:up)?on|needs?|requires?", "DEPENDS_ON"),
    *_both_ways(r"modif(?:y|ies|ying)|(?:touch|chang|edit)(?:e|es|s|ing)?|work(?:s|ing)? on", "MODIFIES"),
    (f"files (?:modified|changed|touched) by {_X}", Relational("", ("MODIFIES",), "out")),
    *_both_ways(r"link(?:s|ing)? to", "LINKS_TO"),
    (f"(?:backlinks (?:of|to|for)|links to) {_X}", Relational("", ("LINKS_TO",), "in")),
    *_both_ways(r"mention(?:s|ing)?|referenc(?:e|es|ing)|refers? to", "REFERENCES", "MENTIONS", "LINKS_TO"),
    *_both_ways(r"supersede[sd]?|replace[sd]?", "SUPERSEDES"),
    (f"{_WHO} tagged(?: with)? {_X}", Relational("", ("TAGGED_WITH",), "in")),
    (f"(?:(?:sub)?tasks|agents|features) (?:in|of) {_X}", Relational("", ("CONTAINS",), "out")),
    *_both_ways(r"call(?:s|ing)?", "CALLS"),
    (f"callers of {_X}", Relational("", ("CALLS",), "in")),
    *_both_ways(r"import(?:s|ing)?", "IMPORTS"),
    (f"importers of {_X}", Relational("", ("IMPORTS",), "in")),
    *_both_ways(r"extends?|inherits? from", "EXTENDS"),
    (f"subclasses of {_X}", Relational("", ("EXTENDS",), "in")),
    *_both_ways(r"implements?", "IMPLEMENTS"),
    (f"implement(?:ations|ers) of {_X}", Relational("", ("IMPLEMENTS", "EXTENDS"), "in")),
    (f"{_WHO} defined in {_X}", Relational("", ("DEFINES",), "out")),
    *_both_ways(r"defines?", "DEFINES"),
]
_RELATIONAL_PATTERNS = [(re.compile(pattern, re.IGNORECASE), question) for pattern, question in _RELATIONAL]

_STATUS_WORDS: dict[str, tuple[Status, ...]] = {
    "in[ -]progress|wip|active|ongoing|being worked on": ("in_progress",),
    "blocked|on hold|stuck": ("blocked",),
    "open|to[ -]?do|pending|not started|gap": ("open",),
    "unfinished|remaining|left|incomplete|not done|outstanding": ("in_progress", "blocked", "open"),
    "done|completed?|finished|closed": ("done",),
    "dropped|cancell?ed|abandoned": ("dropped",),
}
_STATUS = f"(?P<status>{'|'.join(_STATUS_WORDS)})"
_WORK = "(?P<type>task|agent|plan|feature|work|item)s?"
_WITHIN = "(?: (?:right )?now)?(?: (?:in|of|for|under|on) (?P<subject>.+))?"
_STATUS_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        f"{_STATUS} {_WORK}{_WITHIN}",
        f"(?:(?:what|which) )?{_WORK}(?: that)?(?: is| are)?(?: still| currently)? {_STATUS}{_WITHIN}",
        f"what(?:['’]?s| is)(?: still| currently)? {_STATUS}{_WITHIN}",
        "(?:what(?:['’]?s| is) the )?(?:status|progress) of (?P<subject>.+)",
        f"is (?P<subject>.+) (?:{'|'.join(_STATUS_WORDS)})(?: yet)?",
    )
]
_COURTESY = re.compile(r"(?:(?:show|list|find)(?: me)? )?(?:all )?(?:the )?", re.IGNORECASE)
_ID = re.compile(r"(?:[a-z]+ )?(?=\S*\d)\S+|[a-z]+:\S.*|.+\.md|\[\[.+\]\]|\S+[-/]\S+", re.IGNORECASE)


def looks_like_id(text: str) -> bool:
    return len(text) <= LONGEST_QUESTION and bool(_ID.fullmatch(text))


def questions_in(text: str) -> list[Relational | StatusQuestion]:
    """The ways to read the text as a question about the graph. Whether its subject exists decides between them."""
    if len(text) > LONGEST_QUESTION:
        return []
    text = _COURTESY.sub("", text.rstrip("?!. "), count=1)
    readings: list[Relational | StatusQuestion] = []
    for pattern in _STATUS_PATTERNS:
        if found := pattern.fullmatch(text):
            parts = {name: value or "" for name, value in found.groupdict().items()}
            word, kind = parts.get("status", "").lower(), parts.get("type", "").lower()
            statuses = next((its for spelling, its in _STATUS_WORDS.items() if re.fullmatch(spelling, word)), ())
            readings.append(StatusQuestion(statuses, (kind,) if kind in ("plan", "feature") else (), parts["subject"]))
    for pattern, question in _RELATIONAL_PATTERNS:
        if found := pattern.fullmatch(text):
            readings.append(question._replace(subject=found[1]))
    return readings
