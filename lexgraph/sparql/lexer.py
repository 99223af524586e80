"""SPARQL's tokens, divided as Oxigraph's parser divides them."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
    |(?P<string>\"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")?|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
        |"(?:[^"\\\r\n]|\\.)*+"?|'(?:[^'\\\r\n]|\\.)*+'?)
    |(?P<iri><[^<>"{}|^`\x00-\x20]*+>)
    |(?P<variable>[?$][\w\u00b7\u0300-\u036f\u203f\u2040]+)
    |(?P<name>(?:[^\W\d][\w-]{0,99}+)?:(?:\.*+(?:[\w:%-]|~\d|\\.))*+)
    |(?P<word>@?\w+)
    |(?P<mark>\S)""",
    re.VERBOSE | re.DOTALL,
)
_LESS_THAN = re.compile("(?P<mark><)")
_OPERAND_ENDS = ("variable", "string", "iri", "name")

Token = re.Match[str]
Edit = tuple[int, int, str]  # start, end, what stands there instead


def tokens(text: str) -> list[Token]:
    return [token for token, _ in scan(text)]


def scan(text: str) -> Iterator[tuple[Token, bool]]:
    """Each token but the comments, and whether it is inside an expression.

    In `FILTER(?n<?hi&&?n>1)`, `<?hi&&?n>` has the form of an IRI. Only its place shows that it is not one.
    """
    # For each open bracket: an expression, the clauses of a SELECT around its pattern, or anything else.
    places = ["other"]
    previous, last_words, position = None, ("", ""), 0
    while token := _TOKEN.search(text, position):
        in_expression = places[-1] == "expression"
        if token.lastgroup == "iri" and in_expression and previous and _ends_operand(previous):
            token = _LESS_THAN.match(text, token.start()) or token
        position = token.end()
        if token.lastgroup == "comment":
            continue
        word = token[0].upper()
        if word == "(":
            is_call = last_words[1] == "BIND" or "FILTER" in last_words
            places.append("expression" if is_call or places[-1] != "other" else "other")
        elif word == "{":
            places.append("other")
        elif word in (")", "}") and len(places) > 1:
            places.pop()
        elif word in ("SELECT", "BY", "HAVING", "VALUES"):
            places[-1] = "other" if word == "VALUES" else "clauses"
        previous, last_words = token, (last_words[1], word)
        yield token, in_expression


def _ends_operand(token: Token) -> bool:
    word = token[0].lower()
    return token.lastgroup in _OPERAND_ENDS or word in (")", "}", "true", "false") or word[0] in "@0123456789"
