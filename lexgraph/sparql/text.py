"""From the query that a user wrote to the one that a store runs, and from the store's errors back again."""

import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from lexgraph.errors import QueryError
from lexgraph.sparql.binding import bound
from lexgraph.sparql.connection import Term
from lexgraph.sparql.lexer import Edit, Token, tokens

_SERVICE = re.compile("(ser)(v)(ice)", re.IGNORECASE | re.ASCII)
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
        ends = [token.end() for token in tokens(self.written)]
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
    if unused := bindings.keys() - {token[0][1:] for token in found if token.lastgroup == "variable"}:
        raise QueryError(f"the query has no variable ?{min(unused)} to bind")

    own = _declared(found)
    needed = [f"PREFIX {p}: <{iri}> " for p, iri in prefixes.items() if p not in own and f"{p}:" in written]
    known = {**prefixes, **own}
    changes = [
        *_dotted_names(found, known),
        *bound(found, bindings),
        *_graphs(found, known, dataset, is_remote),
    ]
    edits = sorted({edit[:2]: edit for edit in changes}.values())
    edits.insert(0, (0, 0, "".join(needed)))
    return Prepared(written, form, edits)


def _declared(found: list[Token]) -> dict[str, str]:
    return {
        name[0][:-1]: iri[0][1:-1]
        for keyword, name, iri in zip(found, found[1:], found[2:], strict=False)
        if iri.lastgroup == "iri" and keyword[0].upper() == "PREFIX"
    }


def _dotted_names(found: list[Token], prefixes: Mapping[str, str]) -> Iterator[Edit]:
    """Oxigraph ends a name at its second dot: `vn:get-13.5.1` would be `vn:get-13.5` and the number .1."""
    for token in found:
        if token.lastgroup == "name":
            prefix, _, local = token[0].partition(":")
            if prefix in prefixes and ("." in local or "~" in local):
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
    if reason := re.search(r"(?:^expected |, )(?:one of )?([A-Z][A-Za-z]*(?: [\w*]+){2,})", expected):
        return offset, reason[1]
    if at_end:
        return found[-1].end(), "the query ends too early; is a bracket or a quote left open?"
    near = next((token for token in reversed(found) if token.start() <= offset), found[0])
    return near.start(), f"syntax error near {near[0][:40]!r}"
