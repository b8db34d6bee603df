"""The files that a note's body says will change."""

import re
from collections.abc import Iterable, Iterator, Sequence

from crosswire.formats.facts import FileUse
from crosswire.formats.labels import split_label
from crosswire.notes.blocks import Block
from crosswire.notes.keys import normal_key

# Headings and labels, in the form of `normal_key`.
_FILE_LIST = re.compile(
    r"\d*(?:owns?|(?:new|target|affected|impacted|changed|modified|source|code|test)?files?"
    r"(?:to(?:be)?)?(?:(?:modif(?:y|ied)|changed?|created?|updated?|edit|touch(?:ed)?|deleted?|removed?|add|affected|or|and"
    r"|involved|likely|expected|impacted))*"
    r"|影响文件|涉及文件|修改文件|変更ファイル)"
)
_IMPACT = re.compile(
    r"\d*(?:affected(?:code|areas?|modules?|components?)|impacto?(?:analysis|assessment)?"
    r"|影响(?:范围|分析|面|的?代码)?|影響(?:範囲)?)"
)
# How deep a folder must lie to be a claim on its files. `src/core/` under "Impact" only says whereabouts the work is.
_FOLDER_DEPTH = {"list": 2, "impact": 3}
_BACKGROUND = re.compile(
    r"\d*(?:references?|related|seealso|links|resources|background|context|outofscope|nongoals?|notinscope|examples?"
    r"|affectedspecs?|specs?$|dependenc|prerequisites|current|problem|rootcause|evidence|verification|validation"
    r"|finalsummary|definitionofdone|alternatives|future|risks?|nochange"
    r"|(?:un|not)(?:changed|touched|modified|affected)|参考)"
)
# The plan's own documents, a template's `[file].py`, and names that every other folder has.
_NOT_A_PLACE = re.compile(
    r"(?:spec|plan|tasks|design|proposal|requirements|research|quickstart|data-model|SKILL)\.md"
    r"|checklists/.*|contracts/(?!.*\.(?:sol|vy|rs|move|cairo)$).*"
    r"|(?!index\.html)(?:index|mod|lib|types?|utils?|__init__|page|route|layout|config|models?|tests?)\.\w+|(?!main\.)[a-z]+\.(?:go|rs)"
    r"|.*\]\.(?![jt]sx?|vue|astro|svelte)\w+|\.\./.*|path/to/.*"
    r"|(?:\.?backlog|\.kiro/specs|openspec/(?:changes|specs))/.*|specs/(?:\d.*|.*/spec\.md)|task-.*\.md"
)
_BOLD_TITLE = re.compile(r"\*\*[\w ]{1,40}\*\*")
TICKED = frozenset("xX✓✔")


def files_in(path: str, text: str, line: int, *, role: str = "step") -> Iterator[FileUse]:
    """`role` is that of a step, of an entry in a list of files or of impacts, or empty for running prose."""
    from crosswire.formats.steps import changed_files  # its patterns are slow to compile

    for mention, action in changed_files(text, needs_verb=not role):
        for file in mention.files:
            if not (mention.is_broad and _is_vague(file, role)) and not _NOT_A_PLACE.fullmatch(file):
                at = line + text.count("\n", 0, mention.start)
                yield FileUse(file=file, path=path, line=at, action=action, declared=False)


def _is_vague(folder_or_glob: str, role: str) -> bool:
    folders = folder_or_glob.partition("*")[0].rstrip("/").split("/")
    return role not in _FOLDER_DEPTH or len(folders) < _FOLDER_DEPTH[role] or folders[-1] in ("src", "lib", "app")


def planned_files(path: str, blocks: Sequence[Block], *, lists_only: bool = False) -> list[FileUse]:
    """From lists of files, open steps and, unless `lists_only`, sentences that say to change a file."""
    uses: list[FileUse] = []
    headings: list[tuple[int, str]] = []
    # What each list item, and the paragraph that introduces a list, makes of the items under it.
    roles: dict[int | None, str] = {}
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            headings = [heading for heading in headings if heading[0] < block.level]
            above = headings[-1][1] if headings else ""
            own = "skip" if "✅" in block.text else _role(normal_key(block.text[:80]))
            headings.append((block.level, (block.level > 1 and own) or above))
            roles[None] = ""
        role = roles.get(block.parent) or (headings[-1][1] if headings else "")
        if block.kind == "paragraph" and block.parent is None:
            role = headings[-1][1] if headings else ""
        if block.mark in TICKED or block.mark == "-":
            role = "skip"
        own_role = role
        for line, text in _entries(block):
            label = split_label(text) or (_BOLD_TITLE.fullmatch(text) and (normal_key(text), ""))
            own_role = role if role == "skip" else (label and _role(label[0])) or role
            if own_role in _FOLDER_DEPTH or not (own_role or lists_only or block.rows):
                uses += files_in(path, text, line, role=own_role)
        if block.kind == "item":
            roles[index] = own_role
        elif block.kind == "paragraph":
            introduces = block.text.rstrip("*").endswith(":") or _BOLD_TITLE.fullmatch(block.text)
            roles[block.parent] = own_role if block.parent is not None or introduces else ""
    return distinct(uses)


def distinct(uses: Iterable[FileUse]) -> list[FileUse]:
    """The first use of each file. A short form of a path that is also given in full is left out."""
    first: dict[str, FileUse] = {}
    for use in uses:
        if use.file not in first or (use.action == "create" and first[use.file].action == "change"):
            first[use.file] = use
    names = {file.rpartition("/")[2] for file in first if "/" in file}
    return [use for file, use in first.items() if use.declared or file not in names or file.startswith("README")]


def _role(key: str) -> str:
    if _FILE_LIST.fullmatch(key):
        return "list"
    return "impact" if _IMPACT.fullmatch(key) else "skip" if _BACKGROUND.match(key) else ""


def _entries(block: Block) -> Iterator[tuple[int, str]]:
    """A block's text, parted where a line begins with a label of its own."""
    for line, row in block.numbered_rows():
        yield line, " - ".join(row)
    if block.is_prose and not block.quoted:
        start = block.line
        held: list[str] = []
        for line, text in enumerate(block.text.split("\n"), block.line):
            if held and split_label(text):
                yield start, "\n".join(held)
                start, held = line, []
            held.append(text)
        yield start, "\n".join(held)
