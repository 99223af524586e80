"""From the query that a user wrote to the one that a store runs, and from the store's errors back again."""

import re
import string
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile

from lexgraph.errors import QueryError
from lexgraph.graph.connection import Term
from lexgraph.sparql.scopes import misused_variable

# SPARQL's tokens, divided as Oxigraph's parser divides them.
_TOKEN = re.compile(
    r"""(?=\S)(?:(?P<comment>\#[^\r\n]*)
    |(?P<string>\"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")?|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
        |"(?:[^"\\\r\n]|\\.)*+"?|'(?:[^'\\\r\n]|\\.)*+'?)
    |(?P<iri><[^<>"{}|^`\x00-\x20]*+>)
    |(?P<variable>[?$][\w\u00b7\u0300-\u036f\u203f\u2040]+)
    |(?P<name>(?:[^\W\d][\w-]{0,99}+)?:(?:\.*+(?:[\w:%-]|~\d|\\.))*+)
    |(?P<word>@?\w+)
    |(?P<mark>\S))""",
    re.VERBOSE | re.DOTALL,
)
_LESS_THAN = re.compile("(?P<mark><)")
# What may be an IRI or a comparison. No expression can begin as `https://` does.
_DOUBTFUL_IRI = re.compile(r"""<(?![a-z]+://)[^<>"{}|^`\x00-\x20]*+>""")
_OPERAND_ENDS = ("variable", "string", "iri", "name")

Token = re.Match[str]
Edit = tuple[int, int, str]  # start, end, what stands there instead


def tokens(text: str) -> list[Token]:
    if _DOUBTFUL_IRI.search(text):
        return [token for token, _ in scan(text)]
    return [token for token in _TOKEN.finditer(text) if token.lastgroup != "comment"]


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


_NUMERIC_OPERATORS = frozenset("<>+-*/")


@dataclass
class _Bracket:
    start: int = -1  # the positions of its two tokens
    end: int = -1
    after: str = ""  # the token before it
    clause: str = ""  # the keyword that last began a list of variables in it
    in_scope: set[str] = field(default_factory=set)  # the parameters that its pattern binds so far
    listed: set[str] = field(default_factory=set)  # those after its SELECT, GROUP BY and ORDER BY
    projected: set[str] | None = None  # those after its SELECT; None for `*` and with no SELECT


def bound(found: list[Token], bindings: Mapping[str, Term]) -> Iterator[Edit]:
    """The edits that give variables their values, so that a value is never read as SPARQL.

    Oxigraph's own `substitutions` needs the variable projected, and no remote store has it. So each use of
    the variable becomes one RDF term. That alone would change the meaning of MINUS, which removes nothing
    unless its two sides share a variable: there, the variable is also kept on both sides, with VALUES.
    """
    if not bindings:
        return
    words = [token[0].upper() for token in found]
    uses, minuses, selects = _read(found, words, bindings)
    kept = {name for _, shared in minuses for name in shared}

    def values(names: set[str]) -> str:
        return "".join(f" VALUES ?{name} {{ {bindings[name]} }} " for name in sorted(names))

    for position, clause in uses:
        token, name = found[position], found[position][0][1:]
        if clause == "VALUES" or words[position - 1] == "AS":
            raise QueryError(f"the query gives ?{name} a value itself, so it cannot be a parameter")
        if words[position - 2 : position] == ["BOUND", "("]:
            yield *found[position - 2].span(), "sameTerm"
            yield *token.span(), "1, 1"
        elif clause not in ("SELECT", "BY"):
            yield *token.span(), f" {bindings[name]} "
        elif name not in kept:
            yield *token.span(), f"({bindings[name]}{f' AS {token[0]}' if clause == 'SELECT' else ''})"
    for group, shared in minuses:
        yield *found[group.start - 1].span(), f"{values(shared)}MINUS"
    for group, names in [*minuses, *((group, listed & kept) for group, listed in selects)]:
        if names:
            yield *found[group.start].span(), "{ {"
            yield *found[group.end].span(), f"}} {values(names)} }}"


def _read(
    found: list[Token], words: list[str], parameters: Container[str]
) -> tuple[list[tuple[int, str]], list[tuple[_Bracket, set[str]]], list[tuple[_Bracket, set[str]]]]:
    """Each use with its clause; each MINUS with what it shares; each SELECT's pattern with what it lists."""
    uses, minuses, selects = [], [], []
    brackets = [_Bracket()]
    for position, (token, word) in enumerate(zip(found, words, strict=True)):
        here, before = brackets[-1], words[position - 1] if position else ""
        if word in ("{", "("):
            brackets.append(_Bracket(position, after=before, clause="VALUES" if before == "VALUES" else ""))
        elif word in ("}", ")") and len(brackets) > 1:
            brackets.pop()
            here.end, outer = position, brackets[-1]
            visible = here.in_scope if here.projected is None else here.projected
            if word == ")" or here.after == "EXISTS":
                continue
            if here.after == "MINUS":
                if shared := visible & outer.in_scope:
                    minuses.append((here, shared))
                continue
            outer.in_scope |= visible
            if outer.clause == "SELECT":
                selects.append((here, outer.listed))
                outer.clause = ""
        elif word in ("SELECT", "BY"):
            here.clause = word
            here.projected = set() if word == "SELECT" else here.projected
        elif word == "*" and here.clause == "SELECT":
            here.projected = None
        elif token.lastgroup == "variable" and token[0][1:] in parameters:
            uses.append((position, "VALUES" if before == "VALUES" else here.clause))
            (here.listed if here.clause in ("SELECT", "BY") else here.in_scope).add(token[0][1:])
            if here.clause == "SELECT" and here.projected is not None:
                here.projected.add(token[0][1:])
    return uses, minuses, selects


def numeric_variables(text: str) -> set[str]:
    """Those that the query computes with, or compares by size."""
    marks = [(token[0], token.lastgroup, in_expression) for token, in_expression in scan(text)]
    padded = ["", "", *(mark for mark, _, _ in marks), ""]
    return {
        mark[1:]
        for at, (mark, kind, in_expression) in enumerate(marks, 2)
        if kind == "variable"
        and in_expression
        and {padded[at - 2 if padded[at - 1] == "=" else at - 1], padded[at + 1]} & _NUMERIC_OPERATORS
    }


_SERVICE = re.compile("(ser)(v)(ice)", re.IGNORECASE | re.ASCII)
_GRAPH_WORD = re.compile(r"\b(?:FROM|NAMED|GRAPH)\b", re.IGNORECASE)
# Oxigraph takes no space between these functions and their brackets, though SPARQL does.
_TIGHT_CALLS = ("CONCAT", "COALESCE", "BNODE")
_LOOSE_CALL = re.compile(rf"(?:{'|'.join(_TIGHT_CALLS)})\s", re.IGNORECASE)
_ERROR = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_QUERY_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
NO_SERVICE = "SERVICE is refused: a query makes no request to another server"
NO_GRAPHS = "there are no named graphs here: all is in the default graph"


class QuerySyntaxError(QueryError):
    """`line` and `column` count from 1, in the text as the user wrote it."""

    def __init__(self, line: int, column: int, cause: str) -> None:
        super().__init__(line, column, cause)
        self.line, self.column, self.cause = line, column, cause

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.cause}"


@dataclass(frozen=True)
class Prepared:
    """`text` is standard SPARQL that needs nothing declared for it."""

    written: str
    form: str  # SELECT, ASK, CONSTRUCT or DESCRIBE; empty when it is none of them
    edits: list[Edit]

    @cached_property
    def text(self) -> str:
        pieces, position = [], 0
        for start, end, replacement in self.edits:
            pieces += [self.written[position:start], replacement]
            position = end
        return "".join(pieces) + self.written[position:]

    def spaced(self) -> "Prepared":
        """The same query, fit to locate an error in: trying a keyword takes the parser past short tokens."""
        ends = [token.end() for token in tokens(self.written) if token[0].upper() not in _TIGHT_CALLS]
        gaps = [(end, end, " " * 20) for end in ends if self.written[end : end + 1] in " \t\r\n({"]
        return Prepared(self.written, self.form, sorted(self.edits + gaps))

    def without_service(self) -> str | None:
        """A copy that parses only if the query has no SERVICE clause. None if the word does not occur.

        The parser needs no space around a keyword, and `service.05` is a roleset, so only it can tell.
        """
        if not _SERVICE.search(self.text):
            return None
        # A spelling that the query has already could turn an undeclared prefix into a declared one.
        lowered = self.text.lower()
        letter = next((c for c in string.ascii_lowercase if f"ser{c}ice" not in lowered), None)
        if letter is None:
            raise QueryError(NO_SERVICE)
        return _SERVICE.sub(lambda m: m[1] + (letter if m[2] == "v" else letter.upper()) + m[3], self.text)

    def syntax_error(self, message: str) -> QueryError:
        """Oxigraph's complaint about `text`, as one about what the user wrote."""
        words = [token for token in tokens(self.written) if token.lastgroup == "word"]
        if any(_SERVICE.search(word[0]) for word in words):
            return QueryError(NO_SERVICE)
        if not (match := _ERROR.match(message)):
            return QueryError(" ".join(message.split()))
        lines_before = self.text.split("\n")[: int(match[1]) - 1]
        reached = sum(len(line) + 1 for line in lines_before) + int(match[2]) - 1
        offset, cause = _diagnosis(self, self._written_offset(reached), reached >= len(self.text), match[3])
        line_start = self.written.rfind("\n", 0, offset) + 1
        return QuerySyntaxError(self.written.count("\n", 0, offset) + 1, offset - line_start + 1, cause)

    def _written_offset(self, offset: int) -> int:
        for start, end, replacement in self.edits:
            if offset < start:
                break
            if offset < start + len(replacement):
                return max(0, end - 1)
            offset += end - start - len(replacement)
        return offset


def form_of(found: list[Token]) -> str:
    return next((word for token in found if (word := token[0].upper()) in _QUERY_FORMS + _UPDATES), "")


def prepare(
    written: str, prefixes: Mapping[str, str], bindings: Mapping[str, Term], dataset: str, is_remote: bool
) -> Prepared:
    """Declare the prefixes that the query uses, spell out its dotted names, and bind its parameters.

    `dataset` is the IRI of the default graph. Only a remote store can have other graphs.
    """
    written = written.removeprefix("\N{BYTE ORDER MARK}")
    if not (found := tokens(written)):
        raise QueryError("the query is empty")
    if (form := form_of(found)) in _UPDATES:
        raise QueryError(f"{form} is refused: the graph is read-only, and only `lexgraph build` changes it")
    if unused := bindings and bindings.keys() - {t[0][1:] for t in found if t.lastgroup == "variable"}:
        raise QueryError(f"the query has no variable ?{min(unused)} to bind")

    own = _declared(found)
    needed = [f"PREFIX {p}: <{iri}> " for p, iri in prefixes.items() if p not in own and f"{p}:" in written]
    known = {**prefixes, **own}
    changes = [*_dotted_names(found, known), *bound(found, bindings)]
    if _GRAPH_WORD.search(written):
        changes += _graphs(found, known, dataset, is_remote)
    if _LOOSE_CALL.search(written):
        calls = (pair for pair in pairwise(found) if pair[0][0].upper() in _TIGHT_CALLS and pair[1][0] == "(")
        changes += ((name.end(), bracket.start(), "") for name, bracket in calls)
    edits = sorted({edit[:2]: edit for edit in changes}.values())
    edits.insert(0, (0, 0, "".join(needed)))
    return Prepared(written, form, edits)


def _declared(found: list[Token]) -> dict[str, str]:
    """Declarations stand before the first brace."""
    head = list(takewhile(lambda token: token[0] != "{", found))
    return {
        name[0][:-1]: iri[0][1:-1]
        for keyword, name, iri in zip(head, head[1:], head[2:], strict=False)
        if iri.lastgroup == "iri" and keyword[0].upper() == "PREFIX"
    }


def _dotted_names(found: list[Token], prefixes: Mapping[str, str]) -> Iterator[Edit]:
    """Oxigraph ends a name at its second dot: `vn:get-13.5.1` would be `vn:get-13.5` and the number .1."""
    for token in found:
        if token.lastgroup == "name" and ("." in token[0] or "~" in token[0]):
            prefix, _, local = token[0].partition(":")
            if prefix in prefixes:
                yield *token.span(), "<" + prefixes[prefix] + local.replace("\\", "") + ">"


def _graphs(found: list[Token], prefixes: Mapping[str, str], dataset: str, has_others: bool) -> list[Edit]:
    """The dataset's IRI names the default graph. A graph that the store lacks would match nothing, unseen."""
    edits: list[Edit] = []
    for keyword, name in pairwise(found):
        word = keyword[0].upper()
        if word in ("FROM", "NAMED", "GRAPH") and name.lastgroup in ("iri", "name"):
            prefix, _, local = name[0].partition(":")
            iri = name[0][1:-1] if name.lastgroup == "iri" else prefixes.get(prefix, "") + local
            if iri.replace("\\", "") == dataset and word != "NAMED":
                edits += [(*keyword.span(), " "), (*name.span(), " ")]
            elif has_others:
                return []
            elif word != "GRAPH" or iri.startswith(prefixes["source"]):
                # A client may probe with GRAPH. But an export's graph for a source would wrongly seem empty.
                raise QueryError(f"{NO_GRAPHS}, so leave out {name[0][:200]}; FROM <{dataset}> names it all")
    return edits


def _diagnosis(query: Prepared, offset: int, at_end: bool, expected: str) -> tuple[int, str]:
    """The parser reports the furthest point it reached, with a long list of characters that it would take."""
    found = tokens(query.written)
    if not query.form:
        return found[0].start(), "a query starts with SELECT, ASK, CONSTRUCT or DESCRIBE"
    declared = _declared(tokens(query.text)).keys() | {"_"}
    for token in found:
        if token.lastgroup == "name" and (prefix := token[0].partition(":")[0]) not in declared:
            if token.start() <= offset:
                return token.start(), f"the prefix {prefix}: is not declared"
            break
    replaced = {start for start, end, _ in query.edits if end > start}  # parameters are constants by now
    unbound = [token for token in found if token.lastgroup != "variable" or token.start() not in replaced]
    if fault := misused_variable(unbound, offset):
        return fault[0].start(), fault[1]
    near = next((token for token in reversed(found) if token.start() <= offset), found[0])
    if reason := re.search(r"(?:^expected |, )(?:one of )?([A-Z][A-Za-z]*(?: [\w*]+){2,})", expected):
        selects = [token for token in found if token[0].upper() == "SELECT" and "SELECT" in reason[1]]
        return (selects[0] if len(selects) == 1 else near).start(), reason[1]
    if at_end:
        return found[-1].end(), "the query ends too early; is a bracket or a quote left open?"
    return near.start(), f"syntax error near {near[0][:40]!r}"
