"""What is generated is current, and the manual covers the product and leads where it says."""

import re
from pathlib import Path
from typing import get_args

import pytest

from crosswire.protocol.base import Kind
from scripts.generate_docs import pages
from scripts.generate_schema import SCHEMA_FILE, protocol_schema

ROOT = Path(__file__).resolve().parents[1]
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_schema_is_current():
    assert SCHEMA_FILE.read_text("utf-8") == protocol_schema(), "run `npm run schema`"


def test_the_references_are_current():
    stale = [page.name for page, text in pages().items() if page.read_text("utf-8") != text]
    assert not stale, "run `python -m scripts.generate_docs`"


def test_each_kind_of_finding_has_an_entry_with_its_fix():
    sections = (ROOT / "docs/findings.md").read_text("utf-8").split("\n## ")
    explained = {section.partition("\n")[0].strip("`") for section in sections if "**Fix:**" in section}
    assert explained == set(get_args(Kind))


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [
        (file, anchor) for file, anchor in targets if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []
