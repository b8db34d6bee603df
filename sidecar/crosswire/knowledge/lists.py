"""The lists of a note, in each form that people write them, with the words that say what each is a list of."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from os.path import commonprefix

from msgspec.structs import replace

from crosswire.knowledge.english import BOILERPLATE, IMPERATIVES, NUMBERS, word_set
from crosswire.knowledge.facts import Label, Listing, Member
from crosswire.knowledge.names import is_plural, key_of, words_of
from crosswire.knowledge.prose import one_line, sentences_of
from crosswire.notes.blocks import Block
from crosswire.notes.note import Note

MAX_LABEL_CHARS = 200
SHORT_LABEL_WORDS = 6
MAX_COLUMNS = 3

# How far a label is believed.
SURE, LIKELY, POSSIBLE, LAST_RESORT = 1.0, 0.9, 0.8, 0.7

_KIND_FIELDS = ("type", "kind", "category", "categories", "tags")
# Subheadings that sort the members of a list, and are not members themselves.
_FACETS = word_set(
    """positive negative neutral pros cons good bad functional non high medium low must should could have nice to major
    minor required optional priority short long term other more additional continued cont part"""
)
_SERIES = re.compile(
    r"""(?P<kind>[^\W\d_][\w ]{1,30}?)(?:[ -]\#?(?:\d[\d.]*[a-z]?|[A-Z]|[IVX]+)\s*(?:[-:.–—(]\s*|$)|[:：]\s*+(?=.))
    | (?:The|An?|Our)\ (?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|next|last|final|further)
      \ (?P<counted>[a-z ]{3,30}?)(?=\ is\ |\ concerns\ |\ covers\ |[,:])""",
    re.VERBOSE,
)
_ENUMERATION = re.compile(
    r"(?::| (?:are|were|includes?|comprises?|consists? of|namely):?) (?=[^,:]{1,80},)|：(?=.{1,30}、)"
)
_SEPARATOR = re.compile(r"(?:[,;] (?:and |or )?|、)(?![^()]{0,200}\))")
_IS_A = re.compile(r"(?!An? )[^,.:]{2,60}? is (?:an?|another|one of (?:the|our)) ([\w -]{3,60})")
_ANNOUNCING = re.compile(
    rf"\b(?:following|below|these|here|lists?|a number of|{'|'.join(sorted(NUMBERS - {'one'}))})\b", re.IGNORECASE
)
_BOLD_LINE = re.compile(r"\*\*[^*\n]*[^*\n:]\*\*")
_NUMBERED = re.compile(r"\d+[.)]? ")
_ADJECTIVE = re.compile(r"[A-Za-z]{3,}(?:al|ic|ive|ary)")
_CONTINUED = re.compile(r"\W*(?:continued|cont\W?d?|more)\W*", re.IGNORECASE)


@dataclass
class _Section:
    heading: str
    level: int
    line: int
    parent: _Section | None
    end_line: int = 0
    blocks: list[int] = field(default_factory=list)
    children: list[_Section] = field(default_factory=list)

    @property
    def trail(self) -> list[str]:
        return [*self.parent.trail, self.heading] if self.parent else []

    @property
    def is_facet(self) -> bool:
        return all(word in _FACETS or word.isdigit() for word in words_of(self.heading))


def listings_of(note: Note, title: str) -> list[Listing]:
    listings = [*_property_listings(note, title), *_Outline(note.blocks, title).listings()]
    for listing in listings:
        listing.title = title
        listing.labels = [replace(each, text=each.text[-MAX_LABEL_CHARS:]) for each in listing.labels]
    return [listing for listing in listings if listing.members]


def _property_listings(note: Note, title: str) -> Iterator[Listing]:
    """A property's values; and the note itself, as one of whatever its type, tags or folder say."""
    for key, value in note.front_matter.fields.items():
        members = [Member(each.line, each.line, one_line(each.text)) for each in value.members() if each.text]
        if value.items:
            written = note.text.split("\n", value.line)[value.line - 1].partition(":")[0]
            yield Listing([Label(written if key_of(written) == key_of(key) else key, LIKELY)], [], members)
        if key in _KIND_FIELDS and "template" not in note.path.casefold():
            for each in members:
                yield Listing([Label(each.text, LIKELY, kind=True)], [], [Member(each.line, each.line, title)])
    for tag in {tag.name: tag for tag in note.tags if not tag.in_front_matter}.values():
        yield Listing([Label(tag.name.rpartition("/")[2], LIKELY, kind=True)], [], [Member(tag.line, tag.line, title)])
    if folder := note.path.rpartition("/")[0].rpartition("/")[2]:
        yield Listing([Label(folder, POSSIBLE)], [], [Member(1, 1, title)])


def _last_sentences(text: str) -> list[str]:
    """The last two."""
    return ["", "", *(sentence for _, sentence in sentences_of(text, 0))][-2:]


class _Outline:
    def __init__(self, blocks: list[Block], title: str) -> None:
        self._blocks = blocks
        self._texts = [one_line(block.text) if block.is_prose else "" for block in blocks]
        self._nested: defaultdict[int, list[int]] = defaultdict(list)
        self._sections = [section := _Section(title, 0, 0, None)]
        for index, block in enumerate(blocks):
            if block.parent is not None:
                self._nested[block.parent].append(index)
            elif block.kind == "heading" and not _CONTINUED.fullmatch(self._texts[index]):
                while section.parent and section.level >= block.level:
                    section = section.parent
                parent = section
                section = _Section(self._texts[index][:MAX_LABEL_CHARS], block.level, block.line, parent)
                self._sections.append(section)
                parent.children.append(section)
            elif block.kind not in ("html", "comment", "heading"):
                section.blocks.append(index)
            section.end_line = block.end_line
        for section in reversed(self._sections):
            if section.parent:
                section.parent.end_line = max(section.parent.end_line, section.end_line)

    def listings(self) -> Iterator[Listing]:
        for section in self._sections:
            labels = self._labels_of(section)
            direct = list(self._lists_among(section.blocks, labels, section.trail))
            yield from direct
            yield from self._subsections(section, labels, outranked=bool(direct))
            yield from self._paragraphs(section, labels, outranked=bool(direct or section.children))
        for index, nested in self._nested.items():
            if any(self._blocks[each].kind in ("item", "table") for each in nested):
                yield from self._lists_among(nested, [self._item_label(index)], self._trail_of(index))

    def _labels_of(self, section: _Section) -> list[Label]:
        series = _SERIES.match(section.heading)
        rest = section.heading[series.end() :] if series else ""
        # What stands under “Risk 2: Delay” is about that risk, and is no list of risks.
        labels = [Label(rest), Label(section.heading, POSSIBLE)] if rest else [Label(section.heading)]
        if section.parent:
            weight = SURE if section.is_facet else POSSIBLE
            labels.append(Label(f"{section.heading} {section.parent.heading}", weight, joined=True))
        return labels

    def _item_label(self, index: int) -> Label:
        text = self._texts[index]
        _, lead = _last_sentences(text)
        if text.endswith(":"):
            return Label(lead, SURE)
        # What is nested below the task “Review the risks” are no risks.
        if self._blocks[index].mark:
            return Label(lead, POSSIBLE)
        return Label(lead, SURE if text.count(" ") < SHORT_LABEL_WORDS else LIKELY)

    def _trail_of(self, index: int) -> list[str]:
        block = self._blocks[index]
        if block.parent is not None:
            above = self._trail_of(block.parent)
        else:
            above = self._sections[bisect_right(self._sections, block.line, key=lambda each: each.line) - 1].trail
        return [*above, self._texts[index][:MAX_LABEL_CHARS]]

    def _last_line(self, index: int) -> int:
        nested = self._nested.get(index)
        return self._last_line(nested[-1]) if nested else self._blocks[index].end_line

    def _item(self, index: int) -> Member:
        further = [each for each in self._nested.get(index, ()) if self._blocks[each].kind == "paragraph"]
        text = " ".join(self._texts[each] for each in (index, *further))
        return Member(self._blocks[index].line, self._last_line(index), text)

    def _lists_among(self, indexes: list[int], labels: list[Label], trail: list[str]) -> Iterator[Listing]:
        """Runs of items, and tables. `labels` name the first, and any later one that is not given a name of its own."""
        runs: list[tuple[str, list[Label], list[Member]]] = []
        lead, previous = "", ""
        for index in indexes:
            block = self._blocks[index]
            if block.kind == "paragraph":
                lead = self._texts[index]
            elif block.kind == "table":
                (_, header), *rows = block.numbered_rows()
                members = [Member(line, line, " — ".join(filter(None, map(one_line, row)))) for line, row in rows]
                columns = [one_line(cell) for cell in header if re.search(r"[^\W\d]", cell) and cell.lower() != "id"]
                own = [
                    Label(name, POSSIBLE if at else SURE, kind=True) for at, name in enumerate(columns[:MAX_COLUMNS])
                ]
                runs.append((lead, own, members))
                lead = ""
            elif block.kind == "item":
                if not runs or lead or previous == "table":
                    runs.append((lead, [], []))
                runs[-1][2].append(self._item(index))
                lead = ""
            previous = block.kind
        for position, (lead, own, members) in enumerate(runs):
            earlier, lead = _last_sentences(lead)
            introduces = lead.endswith((":", "：")) or (lead[-1:].isalnum() and lead.count(" ") < SHORT_LABEL_WORDS)
            is_caption = introduces and lead.count(" ") < 3
            renamed = introduces and (position > 0 or (is_caption and len(runs) > 1)) and not _continues(lead)
            inherited = _doubted(labels, POSSIBLE if renamed else SURE)
            own += (
                [Label(lead, SURE if introduces else LIKELY if _ANNOUNCING.search(lead) else POSSIBLE)] if lead else []
            )
            # “We face seven risks. The first four are:”
            own += [Label(earlier, LIKELY)] if _ANNOUNCING.search(earlier) else []
            if is_caption:
                own.append(Label(f"{lead.rstrip(':')} {labels[0].text}", POSSIBLE))
            yield Listing([*inherited, *own], trail, [each for each in members if each.text])
            yield from _series([each.text for each in members], members, trail, unnumbered=0)

    def _subsections(self, section: _Section, labels: list[Label], outranked: bool) -> Iterator[Listing]:
        children = [each for each in section.children if key_of(each.heading) not in BOILERPLATE and not each.is_facet]
        members = [Member(each.line, each.end_line, self._summary(each)) for each in children]
        headings = [each.heading for each in children]
        yield from _series(headings, members, section.trail, unnumbered=SURE)
        yield from _alike_in_ending(headings, members, section.trail)
        numbered = [member for member in members if _NUMBERED.match(member.text)]
        members = numbered if len(numbered) > 2 * (len(members) - len(numbered)) else members
        # The sections of “Add storage policies” are no policies.
        is_order = section.level < 2 and not IMPERATIVES.isdisjoint(words_of(_NUMBERED.sub("", section.heading))[:1])
        labels = _doubted(labels, LAST_RESORT if is_order else POSSIBLE if outranked else SURE)
        if grouped := self._grouped_items(children):
            yield Listing(labels, section.trail, grouped)
        elif len(members) > 1 or section.level > 1:
            yield Listing(labels, section.trail, members, of_headings=True)

    def _grouped_items(self, sections: list[_Section]) -> list[Member]:
        """Subheadings such as “Technical” and “Business” over bare lists only sort the items."""
        are_bare = all(
            each.blocks and not each.children and {self._blocks[at].kind for at in each.blocks} == {"item"}
            for each in sections
        )
        if are_bare and len(sections) > 1 and any(_ADJECTIVE.fullmatch(each.heading) for each in sections):
            return [self._item(at) for each in sections for at in each.blocks]
        return []

    def _is_bold_line(self, index: int) -> bool:
        return bool(_BOLD_LINE.fullmatch(self._blocks[index].text))

    def _summary(self, section: _Section) -> str:
        opening = [self._texts[each] for each in section.blocks[:1] if self._blocks[each].kind == "paragraph"]
        return ": ".join(filter(None, [section.heading.rstrip(":"), *opening]))

    def _paragraphs(self, section: _Section, labels: list[Label], outranked: bool) -> Iterator[Listing]:
        """Paragraphs as the members of a list, and lists written out within a sentence."""
        indexes = [each for each in section.blocks if self._blocks[each].kind == "paragraph" and self._texts[each]]
        members = [self._item(each) for each in indexes]
        headed = [
            member
            for each, member in zip(indexes, members, strict=True)
            if self._blocks[each].text.startswith("**") and not self._blocks[each].text.endswith(("**", ":"))
        ]
        # A line that is all bold stands for a heading over the next paragraph.
        headed += [
            Member(title.line, text.end_line, f"{title.text}: {text.text}")
            for (each, title), (following, text) in pairwise(zip(indexes, members, strict=True))
            if self._is_bold_line(each) and following == each + 1 and not self._is_bold_line(following)
        ]
        if headed:
            weight = POSSIBLE if outranked or 2 * len(headed) < len(members) - 1 else SURE
            yield Listing(_doubted(labels, weight), section.trail, sorted(headed, key=lambda each: each.line))
        elif section.parent and not outranked:
            prose = [member for member in members if not member.text.endswith(":")]
            # A paragraph or two under a heading are more often remarks on a list than its members.
            yield Listing([Label(labels[0].text, SURE if len(prose) > 2 else LAST_RESORT)], section.trail, prose)
        yield from _series([member.text for member in members], members, section.trail, unnumbered=POSSIBLE)
        for index in section.blocks:
            if self._texts[index]:
                yield from _within_sentences(self._blocks[index], self._texts[index], section.trail)


def _doubted(labels: list[Label], weight: float) -> list[Label]:
    return labels if weight == SURE else [Label(each.text, each.weight * weight) for each in labels]


def _continues(lead: str) -> bool:
    return bool(
        re.search(r"\b(?:more|further|remaining|additional|(?<!see )also|continued|rest)\b", lead, re.IGNORECASE)
    )


def _series(openings: list[str], members: list[Member], trail: list[str], unnumbered: float) -> Iterator[Listing]:
    """Members that each say what they are: “Phase 2: …”, “Scenario: …”, “The third risk is …”.

    `unnumbered` is how far one without a number is believed.
    """
    kinds: defaultdict[Label, list[Member]] = defaultdict(list)
    for opening, member in zip(openings, members, strict=True):
        found = _SERIES.match(opening)
        # “Risks II” is a list of risks, and not one of them.
        if found and not is_plural((kind := found["kind"] or found["counted"]).split()[-1]):
            weight = unnumbered if found[0].rstrip(":： ") == kind else SURE
            kinds[Label(kind, weight, kind=True)].append(member)
    return (Listing([label], trail, found) for label, found in kinds.items() if label.weight)


def _alike_in_ending(headings: list[str], members: list[Member], trail: list[str]) -> Iterator[Listing]:
    """Headings that end by saying what they are: “Stolen laptop threat”, “Insider threat”."""
    kinds: defaultdict[str, list[tuple[list[str], Member]]] = defaultdict(list)
    for said, member in zip((heading.lower().split() for heading in headings), members, strict=True):
        if len(said) > 1 and said[-1].isalpha() and not is_plural(said[-1]):
            kinds[said[-1]].append((said[::-1], member))
    for alike in kinds.values():
        if len(alike) > 1:
            ending = " ".join(reversed(commonprefix([backwards for backwards, _ in alike])))  # noqa: RUF071
            yield Listing([Label(ending, LIKELY, kind=True)], trail, [member for _, member in alike])


def _within_sentences(block: Block, text: str, trail: list[str]) -> Iterator[Listing]:
    if found := _IS_A.match(text):
        yield Listing([Label(found[1], POSSIBLE, kind=True)], trail, [Member(block.line, block.end_line, text)])
    if not _ENUMERATION.search(text):
        return
    for _, sentence in sentences_of(text, block.line):
        if found := _ENUMERATION.search(sentence):
            parts = _SEPARATOR.split(sentence[found.end() :].rstrip(".。"))
            if not re.search(r"[,;] (?:and|or) ", sentence):
                parts[-1:] = re.split(r" (?:and|or) ", parts[-1], maxsplit=1)
            # Two parts are a list only in a field such as “Owners: Ana, Bo”.
            is_field = sentence.count(" ", 0, found.end()) < 3 and found[0].startswith(":")
            if len(parts) > 1 and all(
                0 < len(part.split()) <= (8 if len(parts) > 2 else 3 * is_field) for part in parts
            ):
                members = [Member(block.line, block.line, part.strip()) for part in parts]
                yield Listing([Label(sentence[: found.end()].strip(), LIKELY)], trail, members)
