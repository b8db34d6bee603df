"""limps: `plans/NNNN-name/` holds a plan note with features, and a task for each note in `agents/`."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from crosswire.formats.body_files import distinct, planned_files
from crosswire.formats.facts import Entity, Ref, State
from crosswire.formats.ids import id_key, loose_names, name_in, task_name
from crosswire.formats.labels import labels_in, section_end, with_list_below
from crosswire.formats.references import NOTHING, anywhere
from crosswire.formats.source import MAX_TITLE_CHARS, Source
from crosswire.formats.work import is_finished, read_work
from crosswire.notes.blocks import Block
from crosswire.protocol.base import FINISHED

_PLAN_FOLDER = re.compile(r"(\d{3,5})(?!-\d\d-\d\d)[-_ ]+(.+)")
_AGENT_NOTE = re.compile(r"(?:agent[-_ ]?)?(\d{1,3})(?!\d)", re.IGNORECASE)
_NUMBER_SIGN = re.compile(r"#\d")
_FEATURE = re.compile(r"(?:Feature\s*)?#(\d{1,6})\b[\s:.–—-]*(.*)", re.IGNORECASE)
_AGENT = re.compile(r"(?:agent[-_ :]*)?#?(\d{1,3})(?:[-_][^\W\d].*)?", re.IGNORECASE)
_AGENT_OF_PLAN = re.compile(
    r"(?:plan[-_ :]*)?((\d{2,5})(?:[-_][^#/:]*?)?)"
    r"(?:\s*[#/:]\s*(?:agents?[-_ /]*)?|,?\sagent\s|[-.](?=\d{3}$))(\d{1,3})\b.*",
    re.IGNORECASE,
)
_PLAN = re.compile(r"(?:plan[-_ :]*)?((\d+)(?:[-_ ].*)?)", re.IGNORECASE)
_NUMBERS = r"#?\d{1,3}\b(?:\s?(?:[,/+&–—-]|,?\s?and|to|through)\s?#?\d{1,3}\b)*"
_SCOPE_TARGET = re.compile(
    rf"\bplan\s(?P<plan>\d{{3,5}})\b(?:\W{{1,3}}agents?\s(?P<its>{_NUMBERS}))?|\b(?P<full>\d{{4}}#\d{{1,3}})\b"
    rf"|(?:\bagents?\s|^(?=\d{{3}}\b))(?P<agents>{_NUMBERS})(?:\s(?:of|in|from)\splan\s(?P<of>\d{{3,5}})\b)?",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(\d+)(?:\s?(?:[–—-]|to|through)\s?#?(\d+))?")
_DEPENDENCY_LINE = re.compile(r"depend(?:s? on|encies)\W{0,3}:", re.IGNORECASE)
_MAX_SCOPE_CHARS = 1000
_MAX_SCOPE_ITEMS = 100
_FROM_AGENT = 9


def read(source: Source) -> list[Entity] | None:
    in_agents = source.folders[-1:] == ("agents",)
    at = len(source.folders) - 1 - in_agents
    if at < 0 or not (folder := _PLAN_FOLDER.fullmatch(source.folder_name(at))):
        return None
    plan = _Plan(source, at, folder[1], folder[2])
    name = source.note.name.lower()
    if in_agents:
        agent = _AGENT_NOTE.match(name)
        return [_read_agent(plan, agent[1]), plan.outline()] if agent else None
    if name == f"{source.folders[at]}-plan":
        return _read_plan(plan)
    # Looser names need more evidence, since `2026 Japan/2026 plan.md` is somebody's holiday.
    is_numbered = folder[1].startswith("0") and "plans" in source.folders[:at]
    is_plan_note = name in ("plan", source.folders[at]) or (name.startswith(folder[1]) and name.endswith("plan"))
    return _read_plan(plan) if is_numbered and is_plan_note else None


class _Plan:
    """The plan folder that a note lies in."""

    def __init__(self, source: Source, at: int, number: str, name: str) -> None:
        self.source = source
        self.number = number
        self.name = name
        self.folder_name = source.folder_name(at)
        self.home = source.folder(at) or "."
        root = max((index for index in range(at) if source.folders[index] == "plans"), default=None)
        self.archived = source.is_archived(root or 0, at)
        self.root = source.folder(at - 1 - self.archived if root is None else root)

    def outline(self) -> Entity:
        """What the folder's name says, so that a plan without a plan note exists too."""
        return Entity(
            id=f"plan:{self.number}",
            type="plan",
            home=self.home,
            path=self.source.path,
            rank=_FROM_AGENT,
            title=self.name,
            format="limps",
            identity=self.source.stated(self.plan_name(self.number), 1),
            names=(
                self.plan_name(self.folder_name),
                self.plan_name(self.name),
                *loose_names(self.number, self.folder_name),
            ),
            archived=self.archived,
        )

    def plan_name(self, written: str) -> str:
        return name_in("limps", self.root, written)

    def agent_name(self, number: str, folder_name: str = "") -> str:
        return name_in("agent", f"{self.root}/{id_key(folder_name or self.folder_name)}", number)

    def as_parent(self, line: int) -> Ref:
        names = (self.plan_name(self.folder_name),)
        return Ref(relation="CONTAINS", text=self.number, path=self.source.path, line=line, names=names, inverse=True)

    def names_from_agent(self, written: str) -> tuple[str, ...]:
        agent = None if _AGENT_OF_PLAN.fullmatch(written) and "#" in written else _AGENT.fullmatch(written)
        return (self.agent_name(agent[1]),) if agent else self.names_from_plan(written)

    def names_from_plan(self, written: str) -> tuple[str, ...]:
        if agent := _AGENT_OF_PLAN.fullmatch(written):
            folder_name = self.folder_name if id_key(agent[1]) == id_key(self.number) else agent[1]
            return self.agent_name(agent[3], folder_name), task_name(f"{agent[2]}#{agent[3]}")
        if plan := _PLAN.fullmatch(re.sub(r"^(?:\.\./|plans/)+", "", written)):
            return tuple(dict.fromkeys((self.plan_name(plan[1]), self.plan_name(plan[2]), *loose_names(plan[1]))))
        return *anywhere(written), self.plan_name(written)


def _read_plan(plan: _Plan) -> list[Entity]:
    source, outline = plan.source, plan.outline()
    labels_too = not source.values("status")
    entity = read_work(
        source, "plan", plan.number, "limps", plan.names_from_plan, archived=plan.archived, labels_too=labels_too
    )
    entity = replace(entity, home=plan.home, identity=outline.identity, names=outline.names)
    features: dict[str, Entity] = {}
    files = list(entity.files)
    for heading, number, title, blocks in _features(source):
        state = _state_in(source, blocks)
        feature = Entity(
            id=f"feature:{plan.number}#{number}",
            type="feature",
            home=plan.home,
            path=source.path,
            line=heading.line,
            title=title[:MAX_TITLE_CHARS],
            format="limps",
            names=loose_names(f"{plan.number}#{number}"),
            state=state,
            archived=plan.archived,
            refs=(plan.as_parent(heading.line),),
        )
        features.setdefault(feature.id, feature)
        if not entity.files and not is_finished(feature):
            files += planned_files(source.path, blocks, lists_only=True)
    return [replace(entity, files=tuple(distinct(files))), *features.values()]


def _read_agent(plan: _Plan, number: str) -> Entity:
    source, key = plan.source, f"{plan.number}#{number}"
    task = read_work(source, "task", key, "limps", plan.names_from_agent, archived=plan.archived)
    refs = [*task.refs, plan.as_parent(1)]
    if not source.values("depends_on") and _DEPENDENCY_LINE.search(source.note.body):
        refs += _scope_dependencies(plan, number)
    return replace(
        task,
        identity=source.stated(plan.agent_name(number), 1),
        names=(task_name(key), *loose_names(key)),
        state=task.state or _state_of_features(source) or source.state(source.labelled("status")),
        refs=tuple(refs),
        files=task.files or tuple(planned_files(source.path, source.note.blocks, lists_only=True)),
    )


def _features(source: Source) -> Iterator[tuple[Block, str, str, Sequence[Block]]]:
    blocks = source.note.blocks if _NUMBER_SIGN.search(source.note.body) else []
    for index, block in enumerate(blocks):
        if block.level > 1 and (feature := _FEATURE.match(block.text)):
            yield block, feature[1], feature[2], blocks[index + 1 : section_end(blocks, index)]


def _state_in(source: Source, blocks: Sequence[Block]) -> State | None:
    label = next((label for label in labels_in(blocks) if label.key == "status" and label.value), None)
    return source.state(source.stated(label.value, label.line)) if label else None


def _state_of_features(source: Source) -> State | None:
    """An agent without a status of its own is as far as its features are."""
    states = [state for *_, blocks in _features(source) if (state := _state_in(source, blocks))]
    unfinished = [state for state in states if state.status not in FINISHED]
    if not unfinished:
        return states[0] if states else None
    stated = next((state for status in ("in_progress", "blocked") for state in states if state.status == status), None)
    if stated or len(unfinished) == len(states):
        return stated or unfinished[0]
    word = f"{len(states) - len(unfinished)} of {len(states)} features"
    return replace(unfinished[0], status="in_progress", word=word, known=True, inferred=True)


def _scope_dependencies(plan: _Plan, own_number: str) -> Iterator[Ref]:
    blocks = plan.source.note.blocks
    label = next((each for each in labels_in(blocks) if each.key in ("dependon", "dependson", "dependencies")), None)
    for text, line in with_list_below(label, blocks)[:_MAX_SCOPE_ITEMS] if label else ():
        targets = {} if NOTHING.fullmatch(text) else dict(_scope_targets(re.sub("[*`]", "", text[:_MAX_SCOPE_CHARS])))
        for target, is_implied in targets.items():
            if id_key(target) != id_key(own_number):
                yield Ref(
                    relation="DEPENDS_ON",
                    text=target,
                    path=plan.source.path,
                    line=line,
                    names=plan.names_from_agent(target),
                    optional=is_implied,
                )


def _scope_targets(text: str) -> Iterator[tuple[str, bool]]:
    """Each target, and whether it is only implied by a range, which may have gaps."""
    for found in _SCOPE_TARGET.finditer(text):
        other_plan = found["plan"] or found["of"]
        ranges = [
            (int(first), int(last or first)) for first, last in _RANGE.findall(found["its"] or found["agents"] or "")
        ]
        if not ranges:
            yield found["full"] or f"plan {other_plan}", False
        for first, last in ranges:
            for number in range(first, last + 1):
                yield f"{other_plan}#{number:03}" if other_plan else f"{number:03}", first < number < last
