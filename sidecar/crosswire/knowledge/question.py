"""What a question asks for, by its wording alone."""

import re
from typing import Literal, NamedTuple

from crosswire.knowledge.english import INFLECTED, VERBS

Form = Literal["list", "relation", "relation or list", "shared", "about"]

_POLITE = re.compile(r"^(?:(?:please|can you|could you|would you|i want to know)[, ]+)+|[, ]+please$", re.IGNORECASE)
_TIED = r"(?:related|connected|linked|tied|associated)"
_TIE = r"(?:relates?|connects?|links?|ties?|interacts?|compares?|differs?|fits?|works?)"
_FORMS: list[tuple[Form, str]] = [
    ("shared", r"wh(?:at|ich)(?: \w+)? (?:do|does|did) (?P<both>.+?) (?:both |all )?(?:share|have in common)"),
    ("shared", r"wh(?:at|ich)(?: \w+)? does (?P<one>.+?) (?:share|have in common) with (?P<other>.+)"),
    ("shared", r".*\b(?:(?:common|shared)(?: \w+)? (?:to|by|between|of)|similarities between) (?P<both>.+ and .+)"),
    ("shared", r"compare (?P<both>.+ (?:and|vs\.?) .+)"),
    ("shared", r"compare (?P<one>.+?) (?:to|with) (?P<other>.+)"),
    ("shared", r"(?P<both>.+?)(?:之间)?(?:有什么|有哪些|的)共同.*"),
    ("relation", r".*\b(?:relation(?:ship)?s?|connections?|links?|paths?|differences?) between (?P<both>.+)"),
    ("relation", r".*\b(?:relation(?:ship)?|connection|path) (?:of|from) (?P<one>.+?) (?:to|with) (?P<other>.+)"),
    (
        "relation",
        rf"(?:.*?\bhow )?(?:(?:is|are|was|were) )?(?P<one>.+?) (?:is |are )?{_TIED} (?:to|with) (?P<other>.+)",
    ),
    ("relation", rf"(?:.*?\bhow )?(?:(?:is|are|was|were) )?(?P<both>.+?) (?:are )?{_TIED}"),
    ("relation", rf"(?:.*?\bhow )?(?:does|do|did) (?P<one>.+?) {_TIE} (?:to|with|from|into) (?P<other>.+)"),
    ("relation", rf"(?:.*?\bhow )?(?:do|did) (?P<both>.+?) {_TIE}(?: together)?"),
    ("relation", r"what (?:does|do|has) (?P<one>.+?) (?:have |got )?to do with (?P<other>.+)"),
    ("relation", r"what (?:connects|links|relates|ties) (?P<one>.+?) (?:and|to|with) (?P<other>.+)"),
    ("relation", r"(?P<both>.+?)(?:之间)?(?:有什么|是什么|有何|的)(?:关系|联系|关联).*"),
    ("about", r"(?:(?:what|who)(?: is| was|['’]s)|tell me about|define|describe|explain|什么是) ?(?P<one>.+)"),
    ("about", r"what does (?P<one>.+) (?:mean|stand for)"),
]
_PATTERNS = [(form, re.compile(pattern, re.IGNORECASE)) for form, pattern in _FORMS]
_OPENS_LIST = re.compile(r"(?:list|enumerate|name|which|what (?!is|are|do|has))", re.IGNORECASE)
_IN_WHAT_WAY = re.compile(r"^in wh(?:at|ich) ways?\b", re.IGNORECASE)
_EACH_OTHER = re.compile(r" (?:to|with) (?:each other|one another)$", re.IGNORECASE)
_JOINT = re.compile(r",? and |, | & | vs\.? |和|与|、", re.IGNORECASE)
_AUXILIARY = re.compile(r"(?:(?:how|why|where|when) )?(?:does|do|did|is|are|can|will) ", re.IGNORECASE)
_OPEN_OBJECT = re.compile(r"(?:what|who|which)(?: \w+)? (?:does|do|did) (.+) (\w+?)(?: (?:on|to|of|with|from))?", re.I)


class Question(NamedTuple):
    """Names may hold “and” themselves, so `readings` has each way to divide the words into names."""

    form: Form
    text: str
    readings: list[list[str]]


class OpenEnd(NamedTuple):
    """“What does the gateway use?” asks for objects, and “What uses the gateway?” for subjects."""

    name: str
    verb: str
    wants_objects: bool


def parse_question(typed: str) -> Question:
    text = _EACH_OTHER.sub("", _POLITE.sub("", " ".join(typed.split()).rstrip("?？.。! ")))
    text = _IN_WHAT_WAY.sub("how", text)
    for form, pattern in _PATTERNS:
        found = pattern.fullmatch(text)
        # “List the risks related to X” is no question about a relation.
        if not found or (form == "relation" and _TIED in pattern.pattern and _is_order(text)):
            continue
        groups = found.groupdict()
        readings = _divisions(groups["both"]) if "both" in groups else [list(groups.values())]
        if readings:
            return Question(form, text, [[name.strip(" \"'“”‘’`[]") for name in names] for names in readings])
    if opening := _AUXILIARY.match(text):
        words = text[opening.end() :].split()
        verbs = [at for at in range(1, len(words) - 1) if words[at] in VERBS or words[at] in INFLECTED]
        if readings := [[" ".join(words[:at]), _without_particle(words[at + 1 :])] for at in verbs[:4]]:
            return Question("relation or list", text, readings)
    return Question("list", text, _divisions(text))


def _is_order(text: str) -> bool:
    return bool(_OPENS_LIST.match(text)) or text.lower().startswith("what are")


def _without_particle(words: list[str]) -> str:
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("on", "to", "with", "by", "from", "of") else words)


def _divisions(both: str) -> list[list[str]]:
    joints = list(_JOINT.finditer(both))[:6]
    pairs = [[both[: joint.start()], both[joint.end() :]] for joint in joints]
    return [*pairs, _JOINT.split(both)[:8]] if len(joints) > 1 else pairs


def open_end(text: str) -> OpenEnd | None:
    if (found := _OPEN_OBJECT.fullmatch(text)) and found[2] in VERBS:
        return OpenEnd(found[1], found[2], wants_objects=True)
    words = text.split()
    for at in (1, 2):
        if at + 1 < len(words) and words[0].lower() in ("what", "who", "which"):
            verb = INFLECTED.get(words[at], words[at])
            if verb in VERBS and words[at + 1] not in VERBS | {"do", "does", "is", "are"}:
                return OpenEnd(_without_particle(words[at + 1 :]), verb, wants_objects=False)
    return None
