"""Dates as people write them. One without a time zone is in local time."""

import re
from datetime import datetime

_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)\d{4}(?:\d\d)?$")
_REMARK = re.compile(r"\s+(?:\(|[|·—]|by\b).*")
_EPOCH = re.compile(r"\d{10}(?:\d{3})?")


class UnclearDateError(Exception):
    """The text is meant as a date, but does not say which. `at_latest` is the later of two that it may mean."""

    def __init__(self, cause: str, at_latest: float | None = None) -> None:
        super().__init__(cause)
        self.at_latest = at_latest


def parse_date(written: str) -> float | None:
    """Seconds since the epoch, or None for a text with no date in it, such as `TBD` or a placeholder."""
    text = _REMARK.sub("", written[:100]).strip(" []*_`\"'“”")
    if not re.search(r"\d", text) or "{{" in text or "<%" in text:
        return None
    if _EPOCH.fullmatch(text):
        return float(text[:10])
    try:
        return _parse(text).timestamp()
    except (ValueError, ArithmeticError, OSError):
        raise UnclearDateError(f"`{text}` is not a date") from None


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if found := _YEAR_FIRST.match(text) or _COMPACT.match(text):
            return datetime(int(found[1]), int(found[2]), int(found[3]))
        if (found := _DOTTED.match(text)) and int(found[2]) <= 12:
            return datetime(int(found[3]), int(found[2]), int(found[1]))
    from dateutil import parser  # slow to import, and seldom needed

    month_first = parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True)
    day_first = parser.parse(text, default=datetime(2004, 3, 3), ignoretz=True, dayfirst=True)
    if month_first == day_first:
        return month_first
    if (month_first.year, month_first.month, month_first.day) == (day_first.year, day_first.day, day_first.month):
        cause = f"the date `{text}` may be {month_first:%Y-%m-%d} or {day_first:%Y-%m-%d}"
        raise UnclearDateError(cause, max(month_first, day_first).timestamp())
    raise UnclearDateError(f"`{text}` is not a whole date")
