"""Telling the files that a sentence changes from those that it runs or reads."""

import re
from collections.abc import Iterator
from typing import Literal

from crosswire.formats.mentions import Mention, mentions_in
from crosswire.formats.paths import Action, action_of

MAX_SENTENCE_CHARS = 4000

Verb = Literal["change", "create", "delete", "move", "use"]

_VERBS: dict[Verb, str] = {
    "create": """create scaffold generate initialize initialise introduce new author draft crear criar créer erstellen
        erstelle anlegen creare создать""",
    "delete": "delete deleted remove removed drop strip eliminar remover supprimer löschen entfernen удалить",
    "move": "move rename extract split migrate relocate merge port lift mover déplacer verschieben перенести",
    "change": """add update modify edit change implement write fix refactor replace extend wire register define
        integrate document expose enhance improve adjust rewrite convert set setup configure enable disable make handle
        append insert patch bump regenerate export emit include apply support build clean simplify deprecate rework
        populate persist thread hook instrument mount render show display guard gate wrap inject correct revise amend
        annotate record log return store surface switch swap unify consolidate finalize complete optimize raise
        actualizar añadir agregar modificar implementar atualizar adicionar ajouter modifier mettre implémenter ändern
        ändere aktualisieren aktualisiere hinzufügen ergänzen anpassen implementieren aggiornare aggiungere добавить
        обновить изменить исправить реализовать""",
    "use": """run rerun re-run execute invoke launch verify validate confirm check ensure test review read inspect
        investigate examine audit analyze analyse study consult see compare understand identify locate find search
        look explore open follow refer note measure benchmark profile lint observe reproduce evaluate assess research
        trace mirror grep commit preserve keep leave deploy ejecutar ejecuta correr verificar revisar leer
        executar rodar ler exécuter lancer vérifier lire voir ausführen führe prüfen prüfe lesen siehe eseguire
        verificare leggere запустить выполнить проверить прочитать см""",
}
_VERB_OF = {word: verb for verb, words in _VERBS.items() for word in words.split()}
# Languages that set no spaces between words, or that put the verb last.
_VERB_ANYWHERE: dict[Verb, re.Pattern[str]] = {
    "create": re.compile("创建|新建|建立|作成|新規|생성|erstellen|anlegen"),
    "change": re.compile(
        "修改|更新|添加|新增|增加|实现|實作|重构|修复|删除|移除|编写|追加|変更|実装|修正|削除|수정|추가|구현|ändern|anpassen|ergänzen"
    ),
    "use": re.compile(
        "运行|執行|执行|验证|檢查|检查|确认|分析|参考|参见|阅读|查看|実行|確認|参照|検証|실행|확인|참고|검증|ausführen|prüfen|lesen"
    ),
}
_JUST_BEFORE = re.compile(r"(?:运行|執行|执行|参考|參考|参见|详见|对齐|按照|根据|依据|基于|读取|通过|调用)[\s:：]*$")
_VERB_LAST = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

_PATH = "\ue000"
_COMMAND = "\ue001"
_CODE = re.compile(r"`[^`\n]*`")
_TAGS = re.compile(r"(?:\[[^\[\]]{0,20}\]|\(P\)|[A-Z]{1,4}-?\d+[a-z]?\b|[^\w\ue000\ue001]|[\d_])*+")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!cf)[.!?]\s|[;；。]")
_CLAUSE_START = re.compile(r"\b(?:and|then|also|or|must|should|will|to|y|e|et|und|и)\s|[,:—–+→]\s|\s-\s")
_WORD = re.compile(r"[\W_]{0,6}(?:\w+ly\s)?([^\W\d_][\w-]*)")
_FILLER = r"(?:\s(?:the|an?|existing|current|our|file|script|its))*[\s*_(]*$"
_SOURCE_CUE = re.compile(
    r"\b(?:see|per|like|unlike|using|uses?|via|against|follow(?:s|ing)?|mirror(?:s|ing)?|match(?:es|ing)|reus(?:es?|ing)"
    r"|based on|similar to|same as|according to|analogous to|model+ed (?:on|after)|consistent with|alongside|next to"
    r"|cf\.?|e\.g\.,?|ref(?:erence)?:?|run(?:s|ning)?|calls?|calling|reads?|reading|imports?|by|instead of|not"
    r"|_?leverage:?|verify|confirm|review|inspect|copy|(?:qa|review|audit|walkthrough) of"
    r"|(?:as(?:\s\w+)?|already|described|documented|specified|listed|shown)\s(?:in|at|of|from)"
    r"|(?:follow|us[ei]|per|match|mirror|same|existing|like|see)\w*(?:\s\S+){0,3}\s(?:pattern|convention)s?\s(?:in|at|of)"
    r"|(?:do not|don't|never)\s\w+"
    r"|(?<=\()(?:defined|declared) in"
    rf"|según|selon|gemäß|conforme|como en|wie in){_FILLER}",
    re.IGNORECASE,
)
_FROM = re.compile(rf"\bfrom{_FILLER}", re.IGNORECASE)
_PURPOSE = re.compile(rf"\b(?:for|with){_FILLER}", re.IGNORECASE)
_PLACE = re.compile(rf"\b(?:in|into|to|at|en|dans|em|в){_FILLER}", re.IGNORECASE)
_WITHIN = re.compile(rf"\b(?:in|under|within|across|inside|throughout){_FILLER}", re.IGNORECASE)
_NEW = re.compile(r"\bnew(?:\s\w+){0,2}[\s:*(]*$", re.IGNORECASE)
_ONLY_JOINS = re.compile(r"(?:[\s,+&/、，和与*]|\band\b|\bor\b|\([^()]*\))*+")
_FORBIDDEN = re.compile(
    r"\b(?:do not|don't|never|without|must not|no need to|no)\s(?:\w+\s)?(?:chang|modif|touch|edit|updat)"
    "|不要|无需|不修?改",
    re.I,
)
_OUTCOME = re.compile(
    r"\s(?:still\s|must\s|should\s)?(?:pass|succeed|exits?\b"
    r"|(?:(?:is|are|remains?|stays?) )?(?:un|not )(?:chang|touch|modif|affect))"
)
_REMARK = re.compile(r"[\s*]*(?:[(（\[]([^()（）\[\]]{1,40})|[-–—:]\s(.{1,40}))")
_TEST_FILE = re.compile(r"(?:^|[/_.-])(?:tests?|spec)[/_.-]|Tests?\.")
_WRITES_TEST = re.compile(r"\b(?:unit|integration|contract|e2e) test:", re.IGNORECASE)
_RUNS = re.compile(r"\b(?:(?:re-?)?run|execute|review|read|see|audit|inspect|existing)\b", re.IGNORECASE)
# A command typed without backticks, which looks the same in any language.
_PROGRAM = re.compile(
    r"(?<![\w-])(?:python3?|node|bash|sh|pytest|npx|tsx|(?:npm|pnpm|yarn|bun|go|cargo|deno|dotnet) (?:run|test))"
    r"(?: (?:-[\w=-]*|vitest|jest|pytest|playwright|test|run))* $"
)
# After "Search", "Profile" or "Audit", these make it part of a name: "Search endpoint in PATH".
_THING_MADE = re.compile(
    r"(?:\s[a-z]+)?\s(?:model|entity|service|endpoint|page|component|controller|handler|schema|form)\s(?:in|at)\s"
)
_NOUNS_TOO = frozenset({"search", "profile", "audit", "note", "commit", "trace", "benchmark"})
_SCRIPT = re.compile(r".*\.(?:sh|bash|bat|ps1)|\./(?:scripts?|bin|tools)/.*")


def changed_files(text: str, *, needs_verb: bool = False) -> Iterator[tuple[Mention, Action]]:
    """The files that a step or a list entry changes. In running prose, `needs_verb` asks for a verb that says so."""
    text = text[:MAX_SENTENCE_CHARS]
    mentions = list(mentions_in(text))
    if not mentions:
        return
    gaps = [
        _CODE.sub(lambda span: _COMMAND if " " in span[0] else "code", text[start:end])
        for start, end in zip([0, *(m.end for m in mentions)], [*(m.start for m in mentions), len(text)], strict=True)
    ]
    sentence = ""
    action: Action | None = None
    for index, mention in enumerate(mentions):
        gap = gaps[index]
        sentence = _SENTENCE_END.split(sentence + gap)[-1]
        if not index or not _ONLY_JOINS.fullmatch(gap):
            rest = _SENTENCE_END.split(_PATH.join(gaps[index + 1 : index + 6]))[0]
            last = next(
                at for at in range(index + 1, len(gaps)) if at == len(mentions) or not _ONLY_JOINS.fullmatch(gaps[at])
            )
            action = None if _OUTCOME.match(gaps[last]) else _judge(mention, sentence, rest, needs_verb)
        sentence = sentence[-400:] + _PATH
        remark = _REMARK.match(gaps[index + 1])
        remarked = action_of(remark[1] or remark[2]) if remark else "change"
        if action and remarked:
            yield mention, action if remarked == "change" else remarked


def begins_with_change(text: str) -> bool:
    return _verb_at(text, 0) not in (None, "use")


def _judge(mention: Mention, before: str, after: str, needs_verb: bool) -> Action | None:
    near = before[-60:]
    is_quoted = before.count('"') % 2 == 1 and not near.endswith('"')
    if is_quoted or _SOURCE_CUE.search(near) or _PROGRAM.search(near) or _FORBIDDEN.search(before):
        return None
    if _TEST_FILE.search(mention.written) and _WRITES_TEST.search(before) and _PLACE.search(near):
        return "change"
    verb = _governing_verb(before, after)
    # "Test the login in PATH" asks for a test to be written, and "Ensure X in PATH" or "Keep X in PATH" for X.
    if verb == "use" and _PLACE.search(near) and not _RUNS.search(before):
        return "change" if _TEST_FILE.search(mention.written) or re.search(r"\b(?:Ensure|Keep) ", before) else None
    if verb == "use" or (verb is None and needs_verb):
        return None
    if mention.is_broad and _WITHIN.search(near):
        return None  # some files in the folder, not the folder
    if _FROM.search(near) and verb not in ("delete", "move") and not re.search(r"(?i)export\s", before):
        return None
    if _PURPOSE.search(near) and verb:
        return None
    is_aside = before.count("(") > before.count(")") or _COMMAND in before
    if verb is None and (is_aside or _SCRIPT.fullmatch(mention.written)) and not _PLACE.search(near):
        return None
    if verb == "create" or _NEW.search(near) or (verb == "move" and _PLACE.search(near)):
        return "create"
    return "delete" if verb == "delete" and not (_FROM.search(near) or _PLACE.search(near)) else "change"


def _governing_verb(before: str, after: str) -> Verb | None:
    """The verb of the last clause before a path that begins with one."""
    tags = _TAGS.match(before)
    start = tags.end() if tags else 0
    verb = _verb_at(before, start)
    for clause in _CLAUSE_START.finditer(before, start):
        later = _verb_at(before, clause.end())
        # "Add a test to verify X in PATH" still adds, and "Run X to update PATH" updates.
        is_purpose = clause[0] == "to "
        runs = re.match(r"\W*(?:re-?)?(?:run|exec)", before[clause.end() :])
        if later and (later != "use" or (not is_purpose and (verb is None or runs))):
            verb = later
    if verb or _VERB_LAST.search(after):
        return verb or _verb_in(after)
    if _JUST_BEFORE.search(before[-8:]):
        return "use"
    return _verb_in(before) or _verb_in(after)


def _verb_at(text: str, position: int) -> Verb | None:
    word = _WORD.match(text, position)
    if not word:
        return None
    verb = _VERB_OF.get(word[1].lower())
    # "Test for X in PATH" and "Test: X in PATH" name a test to write.
    if word[1].lower() == "test" and re.match(r"\s(?:for|cases?|that)\b|\W*:", text[word.end() :]):
        return None
    return None if word[1].lower() in _NOUNS_TOO and _THING_MADE.match(text, word.end()) else verb


def _verb_in(text: str) -> Verb | None:
    """A word for checking is often only the thing made, as in "implement the validation", so it counts last."""
    found = [(verb == "use", at.start(), verb) for verb, words in _VERB_ANYWHERE.items() if (at := words.search(text))]
    return min(found)[2] if found else None
