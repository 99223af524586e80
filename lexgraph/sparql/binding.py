"""Giving a query's variables their values, so that a value is never read as SPARQL.

Oxigraph's own `substitutions` needs the variable projected, and no remote store has it. So each use of the
variable becomes one RDF term. That alone would change the meaning of MINUS, which removes nothing unless its
two sides share a variable: there, the variable is also kept on both sides, with VALUES.
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field

from lexgraph.errors import QueryError
from lexgraph.sparql.connection import Term
from lexgraph.sparql.lexer import Edit, Token, scan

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
