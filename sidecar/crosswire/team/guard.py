"""What a server's read-only mode lets through, and a user's query still may not do: read files or URLs, or administer.

Only strings, quoted names and comments are told apart here. Comments are not sent, so the server cannot end one
elsewhere than we did.
"""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

from crosswire.errors import InvalidRequestError

TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\r\n]*|/\*.*?\*/)
    |(?P<text>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    |(?P<name>(?:`[^`]*+`)++|\w+)
    |(?P<unclosed>['"`]|/\*)
    |(?P<sign>[!-~])
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
# Neo4j decodes these before it reads the query, so one could end a string or spell a keyword.
UNICODE_ESCAPE = re.compile(r"\\[uU]")
FIRST_WORDS = ("match", "optional", "with", "unwind", "return", "call")
FORBIDDEN = re.compile(r"load ?csv|terminate transaction|(?<!\. )\b(show|use) (?!as\b)[\w`]")
SAFE_PROCEDURES = re.compile(
    r"db\.(labels|relationshiptypes|propertykeys|indexes|constraints|meta\.stats|schema\.\w+)"
    r"|db\.(idx|index)\.(fulltext|vector)\.query(nodes|relationships)|algo\.\w+"
)
SAFE_FUNCTIONS = re.compile(r"(coll|date|datetime|duration|list|localdatetime|localtime|point|string|time|vec)\.\w+")
DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Token(NamedTuple):
    """`word` is `text` in lower case for a name or sign, and a lone quote for a string."""

    text: str
    word: str
    spaced: bool


def guarded(query: str, most_rows: int) -> str:
    """The query as it is to be sent, with a `LIMIT` that stops the server at `most_rows`."""
    tokens = _tokens(query)
    while tokens and tokens[-1].word == ";":
        tokens.pop()
    words = [token.word for token in tokens]
    if not words or words[0] not in FIRST_WORDS or ";" in words:
        raise InvalidRequestError(
            "The query was refused: only one read-only query is allowed, "
            "starting with MATCH, OPTIONAL MATCH, WITH, UNWIND, RETURN or CALL."
        )
    if FORBIDDEN.search(" ".join(words)):
        raise InvalidRequestError("The query was refused: it may not read files or URLs, or leave the team's graph.")
    _check_calls(words)
    return "".join(" " * token.spaced + token.text for token in _limited(tokens, most_rows))


def _tokens(query: str) -> list[Token]:
    if UNICODE_ESCAPE.search(query) or "\0" in query:
        raise InvalidRequestError("A query may not hold \\u or a NUL. Write the character, or pass a parameter.")
    tokens: list[Token] = []
    spaced = False
    for found in TOKEN.finditer(query):
        if found.lastgroup == "unclosed":
            raise InvalidRequestError(f"The {found[0]} at character {found.start() + 1} of the query is never closed.")
        if found.lastgroup == "stray":
            raise InvalidRequestError(f"The query has {found[0]!r} outside a string, at character {found.start() + 1}.")
        if found.lastgroup != "blank":
            tokens.append(Token(found[0], "'" if found.lastgroup == "text" else found[0].casefold(), spaced))
        spaced = found.lastgroup == "blank"
    return tokens


def _check_calls(words: list[str]) -> None:
    """Plug-ins such as APOC fetch URLs and run Cypher from strings, so only known procedures and functions pass."""
    start = 0
    while start < len(words):
        end = start + 1
        while words[end : end + 1] == ["."]:
            end += 2
        name = "".join(words[start:end]).replace("`", "")
        is_procedure = start > 0 and words[start - 1] == "call"
        is_call = "." in name and (is_procedure or words[end : end + 1] == ["("])
        if is_call and not (SAFE_PROCEDURES if is_procedure else SAFE_FUNCTIONS).fullmatch(name):
            raise InvalidRequestError(f"The query was refused: {name} is not known to keep to the graph.")
        start = end


def _limited(tokens: list[Token], most_rows: int) -> list[Token]:
    """A `LIMIT` that is a parameter or a sum stays as it is, and the rows are cut when they arrive."""
    words = [token.word for token in tokens]
    depths = accumulate(DEPTHS.get(word, 0) for word in words)
    keywords = [
        (index, word)
        for index, (depth, (before, word)) in enumerate(zip(depths, pairwise(["", *words]), strict=True))
        if not depth and word in ("return", "limit", "union") and before not in (".", "$", ":", "as")
    ]
    distinct = any(word == "union" and words[index + 1 : index + 2] != ["all"] for index, word in keywords)
    limited = list(tokens)
    for (index, word), (end, following) in reversed(list(pairwise([*keywords, (len(words), "")]))):
        if word == "return" and following != "limit":
            limited.insert(end, Token(f"LIMIT {most_rows} ", "", True))
            # Repeats that the UNION is going to drop must not use up the limit.
            if distinct and words[index + 1 : index + 2] != ["distinct"]:
                limited.insert(index + 1, Token("DISTINCT ", "", True))
        elif word == "limit" and not distinct and index == len(words) - 2 and re.fullmatch(r"[0-9]{1,18}", words[-1]):
            limited[-1] = Token(str(min(int(words[-1]), most_rows)), "", True)
    return limited
