"""What is wrong with an AMR or UMR graph whatever the lexicon: its variables, and its relations."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lexgraph import data
from lexgraph.annotations.amr import AmrGraph, Cursor
from lexgraph.checker.problems import Problem

_AMR = data.words("graphs", "amr_relations")
_UMR = _AMR | data.words("graphs", "umr_relations")
_OF_CONSTANTS = data.words("graphs", "relations_of_constants")
_CONSTANTS = data.words("graphs", "constants")
_NUMBERED = re.compile(r"(arg|op|snt)\d+")
# Annotators may coin a relation from any preposition or conjunction.
_COINED = re.compile(r"(prep|conj)-.+")
_VARIABLE = re.compile(r"(s\d+)?[a-z]{1,2}\d*")
_SENTENCE_OF_VARIABLE = re.compile(r"s\d+(?=\D)")
_NEAR_MATCH_SCORE = 80


class _Node(NamedTuple):
    variable: str
    concept: str
    line: int


class _Edge(NamedTuple):
    source: _Node
    written: str  # `:ARG0-of`
    target: str  # a variable or a constant
    line: int
    is_bare: bool  # its target stands without brackets


def structural_problems(file: str, graph: AmrGraph) -> Iterator[Problem]:
    cursor, is_umr = Cursor(graph.text, graph.line), any(concept.is_umr for concept in graph.concepts)
    for tree in graph.trees:
        parts = list(_parts(tree.node, cursor))
        nodes: dict[str, _Node] = {}
        for node in (part for part in parts if isinstance(part, _Node)):
            if (first := nodes.setdefault(node.variable, node)) is not node:
                message = f"{node.variable} is defined again; on line {first.line} it is {first.concept}"
                yield Problem(file, node.line, "variable-duplicate", message)
            if not node.concept:
                yield Problem(
                    file, node.line, "concept-missing", f"({node.variable} …) has no slash and concept"
                )
        filled: dict[tuple[int, str], _Edge] = {}
        for edge in (part for part in parts if isinstance(part, _Edge)):
            name, is_inverse = _relation(edge.written)
            if not _is_known(name, is_umr):
                yield Problem(file, edge.line, *_unknown(edge.written, name, is_umr))
            if edge.is_bare and edge.target not in nodes and _is_variable(edge, name, is_umr):
                message = f"{edge.written} {edge.target}: the graph defines no such variable"
                yield Problem(file, edge.line, "variable-undefined", message)
            owner = nodes.get(edge.target) if is_inverse else edge.source
            if not (owner and _NUMBERED.fullmatch(name)):
                continue
            if (earlier := filled.setdefault((id(owner), name), edge)) is not edge:
                role = edge.written.removesuffix("-of")
                message = f"{owner.concept} has {role} twice; the first is on line {earlier.line}"
                yield Problem(file, edge.line, "argument-repeated", message, owner.concept)


def _parts(node: Any, cursor: Cursor) -> Iterator[_Node | _Edge]:
    """In the order of the text, since that is how the cursor finds their lines."""
    variable, branches = node
    concept = next((target or "" for role, target in branches if role == "/"), "")
    yield (source := _Node(variable or "", _plain(concept), cursor.find(variable or "").line))
    for role, target in branches:
        line, is_node = cursor.find(role).line, isinstance(target, tuple)
        if role != "/":
            yield _Edge(
                source, _plain(role), _plain((target[0] if is_node else target) or ""), line, not is_node
            )
        if is_node:
            yield from _parts(target, cursor)
        else:
            cursor.find(target or "")


def _plain(token: str) -> str:
    """Without its alignment to the sentence: `boy~e.2`."""
    return token if token.startswith('"') else token.partition("~")[0]


@lru_cache(maxsize=1024)
def _relation(written: str) -> tuple[str, bool]:
    """Its name, and whether it is turned round. `:consist-of` is not."""
    name = written[1:].lower()
    is_inverse = name.endswith("-of") and name not in _UMR
    return name.removesuffix("-of") if is_inverse else name, is_inverse


def _is_known(name: str, is_umr: bool) -> bool:
    return name in (_UMR if is_umr else _AMR) or bool(_NUMBERED.fullmatch(name) or _COINED.fullmatch(name))


def _unknown(written: str, name: str, is_umr: bool) -> tuple[str, str]:
    """UMR's projects add relations of their own, so there only a slip of one letter is a fault."""
    from rapidfuzz import distance, fuzz, process

    known = sorted(_UMR if is_umr else _AMR) + [name for n in range(10) for name in (f"arg{n}", f"op{n + 1}")]
    near = process.extractOne(name, known, scorer=fuzz.ratio, score_cutoff=_NEAR_MATCH_SCORE)
    advice = f"; did you mean :{re.sub('^arg', 'ARG', near[0])}?" if near else ""
    if is_umr and not (near and distance.OSA.distance(name, near[0]) == 1):
        return "relation-unlisted", f"{written} is not among the relations of UMR that lexgraph knows{advice}"
    return "relation-unknown", f"{written} is not a relation of {'UMR' if is_umr else 'AMR'}{advice}"


def _is_variable(edge: _Edge, name: str, is_umr: bool) -> bool:
    """Whether a bare symbol can only be meant as a variable of this graph, and not as a constant."""
    if name in _OF_CONSTANTS or edge.source.concept == "name":
        return False
    if not _VARIABLE.fullmatch(edge.target):
        # UMR has many constants, but in AMR an argument that is a word needs its brackets.
        return (
            not is_umr
            and name.startswith("arg")
            and edge.target[:1].isalpha()
            and edge.target.lower() not in _CONSTANTS
        )
    # UMR may point into an earlier sentence's graph.
    ours, theirs = (_SENTENCE_OF_VARIABLE.match(each) for each in (edge.source.variable, edge.target))
    return not (ours and theirs and int(theirs[0][1:9]) < int(ours[0][1:9]))
