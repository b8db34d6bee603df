"""The one table of status words, and that of priorities."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from crosswire.notes.keys import normal_key
from crosswire.protocol.base import Status

_WORDS: dict[Status, str] = {
    "open": """gap, todo, open, draft, pending, not started, not yet started, unstarted, new, backlog, ready,
        planned, planning, proposed, created, none, next, later, someday, idea, inbox, triage, queued,
        scheduled, approved, in planning, in design, drafted, proposal, not begun, yet to start, to be done,
        unassigned, specified, accepted, reopened, not done, not implemented, incomplete, up next, offen,
        à faire, pendiente, pendente, por hacer, a fazer,
        待办, 未开始, 待处理, 计划中, 草稿, 未着手, 할 일, к выполнению, ⬜, 🔲""",
    "in_progress": """wip, in progress, doing, in review, review, reviewing, under review, ready for review,
        needs review, code review, active, started, ongoing, underway, working, work in progress,
        in development, in dev, developing, implementing, in implementation, testing, in testing, in qa, qa,
        in flight, in process, running, executing, verifying, ready for qa, ready for testing, ready to merge,
        claimed, pending review, awaiting review, waiting for review,
        mostly complete, mostly done, almost done, nearly complete,
        partial, partially, partly, in arbeit, in bearbeitung, en cours, en curso, en progreso,
        em andamento, in corso, 进行中, 進行中, 作業中, 対応中, 진행 중, в работе, 🚧, 🔄""",
    "blocked": """blocked, on hold, hold, waiting, paused, stalled, stuck, deferred, postponed, parked,
        blockiert, bloqué, bloqueado, 阻塞, 已阻塞, 暂停, 保留, 보류, заблокировано, ⛔, ⏸""",
    "done": """pass, passed, done, completed, complete, ga, finished, closed, resolved, fixed, implemented,
        shipped, merged, released, delivered, deployed, verified, archived, implementation complete,
        fully implemented, landed,
        erledigt, fertig, terminé, fait, hecho, completado, terminado, concluído, feito,
        fatto, 完成, 已完成, 完了, 완료, готово, выполнено, ✅, ✔, ☑""",
    "dropped": """won't do, won't fix, will not do, cancelled, canceled, skipped, superseded, superceded, superceeded,
        replaced, dropped, abandoned, rejected, declined, deprecated, obsolete, obsoleted, outdated, withdrawn,
        duplicate, not planned, not needed, invalid, discarded, reverted, retired, abgebrochen, annulé,
        cancelado, ersetzt, veraltet, remplacé, obsolète, obsoleto, reemplazado, substituído,
        取消, 已取消, 废弃, 已废弃, 已取代, 已弃用, 中止, 廃止, 취소, 폐기, отменено, устарело""",
}
_PRIORITIES = (
    "0 p0 critical urgent highest blocker",
    "1 p1 high",
    "2 p2 medium normal",
    "3 p3 low",
    "4 p4 5 p5 lowest trivial",
)
_PRIORITY_OF = {word: priority for priority, words in enumerate(_PRIORITIES) for word in words.split()}
_LONGEST_PHRASE = 5
# Words that mean less for a task than for a decision.
_IN_FORCE = re.compile(
    r"(?:accepted|approved|adopted|agreed|decided|active|amended|final|part(?:ial)?ly|super[sc]eded (?:in )?part\w*"
    r"|ratified|confirmed|current|in force|akzeptiert|angenommen|acceptée?|aceit[oa]"
    r"|(?:acept|aprob|aprov|accett)a[dt][oa]|принято|已?(?:接受|采纳|批准|通过)|承認済み?|承認|採用|採択|승인됨?|채택됨?)\b"
)


@lru_cache(maxsize=2048)
def _words(text: str) -> tuple[str, ...]:
    """Without markup, and without the emoji or number that may come first, unless nothing else is there."""
    text = unicodedata.normalize("NFKC", text[:200]).casefold()
    return tuple(re.findall(r"[^\W\d_]+", text) or re.findall(r"[^\s*`\ufe0f]", text))


_STATUS_OF = {"".join(_words(word)): status for status, words in _WORDS.items() for word in words.split(",")}


def status_of(text: str, own_words: Mapping[str, Status]) -> Status | None:
    """The status that `text` begins with, in any case and spacing. `own_words` come before the table."""
    own = {_own_key(word): status for word, status in own_words.items()}
    if own and (status := own.get(_own_key(text))):
        return status
    words = _words(text)
    for length in range(min(len(words), _LONGEST_PHRASE), 0, -1):
        phrase = "".join(words[:length])
        if status := own.get(phrase) or _STATUS_OF.get(phrase):
            return status
    # As in `Phase 2 in progress` or `Peer review`.
    is_under_way = words[-2:] == ("in", "progress") or words[-1:] == ("review",)
    return "in_progress" if is_under_way and "not" not in words else None


def _own_key(text: str) -> str:
    return normal_key(text[:200]) or text.strip()


def is_status_word(text: str) -> bool:
    return "".join(_words(text)) in _STATUS_OF


def decision_status_of(text: str, own_words: Mapping[str, Status]) -> Status | None:
    """A decision is done once it is in force, and is never in progress."""
    if _IN_FORCE.match(" ".join(_words(text))):
        return "done"
    status = status_of(text, own_words)
    return "open" if status == "in_progress" else status


def priority_of(text: str) -> int | None:
    words = re.findall(r"\w+", text[:200].casefold())
    return next((_PRIORITY_OF[word] for word in words[:2] if word in _PRIORITY_OF), None)
