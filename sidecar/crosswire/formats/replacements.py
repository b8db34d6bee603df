"""Sentences such as "Supersedes ADR 3 in part": which records they name, and whether they mean the whole of them."""

import re
from collections.abc import Iterator
from itertools import islice

from crosswire.formats.facts import Ref, Stated
from crosswire.notes.inline import links_in

REPLACES = re.compile(
    r"(?<![a-z])(?:(?P<inverse>(?:super[sc]ee?ded|replaced|obsoleted)(?:\s\w+){0,2}?[\s*_-]{1,4}by"
    r"|deprecated\s(?:by|in\sfavou?r\sof))"
    r"|super[sc]ee?d(?:e?s|ing)|replaces|obsoletes)\b",
    re.IGNORECASE,
)
IN_PART = re.compile(
    r"\b(?:in part|partly|partial(?:ly)?|parts? of|portions?|sections?|items?|clauses?|aspects?|only)\b|§|部分", re.I
)
# What follows a record when only something in it is meant: "'s cache", " for uploads", " (the cache)", ": the cache".
_NARROWED = re.compile(
    r"['’]s\b|[\s*_]*+\((?:the|its|for)\s|[\s*_,(]*+(?:(?i:decision|point|rule|paragraph|step|phase)s?\s#?|[A-Z])\d"
    r"|[\s*_,]*+(?:for|on(?!\s\d)|regarding|concerning|about|where|insofar|with respect|as to|except|its|their)\b"
    r"|[\s*_]*+(?:[:–—]|-\s)\s*+(?!(?:see|which|because|since|as|now|in full|entirely)\b)[a-z]"
)
_RECORD_CITED = re.compile(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|\d++(?:-[\w.-]+)?\]?")
_ASIDE = re.compile(r"(?:\]\([^()]*\)|\]\]|adr[-_ ]?\d+)[\s*_,]*(?:\(|[-–—]\s|which\b|now\b|itself\b)[\w\s*]*$", re.I)
_DENIED = re.compile(r"\b(?:not|never|nor|may|might|will|would|could|if|to be)\b", re.IGNORECASE)
_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
# A sentence of the discussion means all of a record only if it says no more.
_NOTHING_MORE = re.compile(r"[\W_]*(?:$|(?:in full|in its entirety|entirely|completely|which|because)\b)")
# "Replaces 3 servers" cites no record.
_COUNT = re.compile(r"\s[1-9]\d?\s(?!(?:and|as|in|on|since|because|which)\b)[a-z]")
# The records right after "supersedes"; what follows them is explanation.
_TARGETS = re.compile(
    rf"(?:[\s*_:,&/`]|and\b|in part\b|(?:parts? of|the|decisions?|made|in|records?)\b|{_LINK.pattern}|\([^()]*\)"
    r"|\[?(?:adrs?[-_ ]?|(?:d|dr|dec|ad)-)?#?\d{1,5}\b(?!-\d\d-)(?:-[\w.-]+|\]|:[^,;\[\]]*)?)*+",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.])(?:adrs?[-_ ]?|(?:d|dr|dec|ad)-)?(\d{1,5})\b(?:-[\w.-]+|:[^,;]*)?", re.IGNORECASE)


def supersessions_in(stated: Stated) -> Iterator[Ref]:
    text = stated.value
    for phrase in islice(REPLACES.finditer(text), 4):
        before = re.split(r"[.;]\s", text[: phrase.start()])[-1]
        targets = _TARGETS.match(text, phrase.end())
        if phrase["inverse"] and is_about_another(before):
            continue
        if not targets or _DENIED.search(before[-30:]) or _COUNT.match(text, phrase.end()):
            continue
        after = re.split(r"[.;]\s", text[targets.end() :])[0]
        partial = bool(IN_PART.search(" ".join((before, phrase[0], _LINK.sub("", targets[0]), after[:60]))))
        if not partial and not phrase["inverse"]:
            partial = _is_narrowed(text, targets) or (before.startswith("This") and not _NOTHING_MORE.match(after))
        for shown, link in _cited(targets[0]):
            yield Ref(
                relation="SUPERSEDES",
                text=shown,
                path=stated.path,
                line=stated.line,
                link=link,
                inverse=bool(phrase["inverse"]),
                partial=partial,
            )


def is_about_another(before: str) -> bool:
    """Whether what comes next is said of a record just cited, as in "Amends ADR 2 (superseded by ADR 5)"."""
    return bool(_ASIDE.search(before[-200:]))


def _is_narrowed(text: str, targets: re.Match[str]) -> bool:
    ends = [cited.end() for cited in _RECORD_CITED.finditer(text, targets.start(), targets.end())]
    return any(_NARROWED.match(text, end) for end in (*ends, targets.start() + len(targets[0].rstrip())))


def _cited(text: str) -> Iterator[tuple[str, str]]:
    """Each record that a text cites, with its link if it has one."""
    for found in _LINK.finditer(text):
        if links := links_in(found[0], 1):
            yield from ((link.target, link.target) for link in links if link.target)
        elif number := re.match(r"\W*(?:adr\W{0,2}|(?=0))(\d+)", found[1] or "", re.IGNORECASE):
            yield number[1], ""
    for number in _NUMBER.finditer(re.sub(r"\([^()]*\)", "", _LINK.sub("", text))):
        if not (number[0][0].isdigit() and _LINK.search(text)):
            yield number[1], ""
