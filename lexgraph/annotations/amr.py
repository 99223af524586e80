"""AMR and UMR files: each PENMAN graph's concepts and numbered arguments, and where they are written."""

import logging
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple

from lexgraph.annotations.formats import MalformedRecord, OnError, StatedReleases, format_of, stop, text_start
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

MAX_GRAPH_CHARACTERS = 2**20
MAX_DEPTH = 200

_CLOSED_EARLY = "text after the graph's last bracket; is it closed too early?"
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_GRAPH_START = re.compile(r"^\W{0,3}\s*\(\s*[^\s()/]+\s*/\s*[^\s()]", re.MULTILINE)
_ARGUMENT = re.compile(r":(ARG\d+)(-of)?(?:~.*)?", re.IGNORECASE)
_ROLESET = re.compile(r"(.+)-(\d{2,3})")
# UMR's second graph for each sentence is not PENMAN, and holds no predicates.
_DOCUMENT_GRAPH = re.compile(r"\s*\(\s*s\d+s0\s*/\s*sentence\b")
_UMR_MARK = re.compile(r":(aspect|modstr|modal-strength|ref-person|refer-person)\b|\(\s*s\d+[a-z]\w*\s*/")

# It would print a warning for a missing concept or target, which is reported here as an error.
logging.getLogger("penman").addHandler(logging.NullHandler())


class Word(NamedTuple):
    text: str
    line: int
    column: int  # from 0


class AmrConcept(NamedTuple):
    name: Word  # `look-up-05`, `boy`
    arguments: list[Word]  # `ARG0`, without the colon or `-of`
    is_umr: bool
    variable: str = ""
    graph_line: int = 0
    release: str = ""  # if the file states one


def holds_graphs(file: InputFile) -> bool:
    """Whether the file is named or starts like a file of PENMAN graphs."""
    name = file.name.lower().removesuffix(".gz")
    if name.endswith((".amr", ".umr", ".penman")):
        return True
    if name.endswith((".md", ".rst", ".py")) or format_of(file) not in ("brackets", ""):
        return False
    return bool(_GRAPH_START.search(text_start(file)))


def roleset_spellings(concept: str) -> list[str]:
    """The ids that a concept may stand for: AMR writes `_` and `.` as `-`. Empty without a sense number."""
    if not (match := _ROLESET.fullmatch(concept)):
        return []
    lemma, sense = match.groups()
    spellings = [lemma.replace("-", "_"), lemma, lemma.replace("-", "_", 1), "_".join(lemma.rsplit("-", 1))]
    return [f"{spelling}.{sense}" for spelling in dict.fromkeys(spellings)]


def concept_of(roleset: str) -> str:
    return roleset.replace("_", "-").replace(".", "-")


def read_amr(
    file: InputFile, on_error: OnError = stop, stated: StatedReleases | None = None
) -> Iterator[AmrConcept]:
    import penman

    stated = stated or StatedReleases()
    for line, text in _graph_texts(file, on_error, stated):
        unconverted = stated.take_unconverted()
        if _DOCUMENT_GRAPH.match(text):
            continue
        try:
            trees = list(penman.iterparse(text))
        except penman.DecodeError as error:
            on_error(
                MalformedRecord(
                    file.name, line + (error.lineno or 1) - 1, f"not PENMAN: {error.message}", line
                )
            )
            continue
        walk = _Walk(text, line, file.name.lower().endswith(".umr") or bool(_UMR_MARK.search(text)))
        concepts = [concept for tree in trees for concept in walk.concepts(tree.node)]
        if fault := walk.fault():
            on_error(MalformedRecord(file.name, *fault, line))
            continue
        for concept in concepts:
            release = unconverted.get(concept.variable) or unconverted.get("", stated.release)
            yield concept._replace(graph_line=line, release=release)


def _graph_texts(file: InputFile, on_error: OnError, stated: StatedReleases) -> Iterator[tuple[int, str]]:
    """The first line and text of each graph whose brackets balance. Glosses and the like are passed over."""
    lines: list[str] = []
    start = depth = size = 0
    is_broken = False
    closed = ""  # a graph is held back until what follows shows that it was not closed too early
    for number, text in enumerate(chain(file.lines(), ["# ::end"]), 1):
        content = text.lstrip()
        after_gap = bool(lines) and not lines[-1].strip() and text.startswith(("(", "#"))
        if lines and (after_gap or text.startswith("# ::")):
            stated.take_unconverted()
            cause = f"the graph lacks {depth} closing bracket{'s' * (depth > 1)}"
            on_error(MalformedRecord(file.name, start, cause, start))
            lines = []
        if not lines:
            if content.startswith((":", ")")) and not is_broken and start:
                if closed:
                    stated.take_unconverted()
                on_error(MalformedRecord(file.name, number, _CLOSED_EARLY, start))
                closed, is_broken = "", True
            elif closed and content:
                yield start, closed
                closed = ""
            stated.read(number, text)
            if not content.startswith("(") or (is_broken and not text.startswith("(")):
                continue
            start, depth, size, is_broken = number, 0, 0, False
        text = "" if content.startswith("#") else text
        lines.append(text)
        bare = _QUOTED.sub("", text) if '"' in text else text
        opened = bare.count("(")
        size += len(text) + 1
        if size > MAX_GRAPH_CHARACTERS or (depth + opened > MAX_DEPTH and _deepest(depth, bare) > MAX_DEPTH):
            limits = f"{MAX_GRAPH_CHARACTERS:,} characters or {MAX_DEPTH} levels"
            raise InputError(file.name, start, f"the graph is over the limit of {limits}")
        depth += opened - bare.count(")")
        if depth < 0:
            stated.take_unconverted()
            on_error(MalformedRecord(file.name, number, "a closing bracket too many", start))
            is_broken = True
        elif depth == 0:
            closed = "\n".join(lines)
        if depth <= 0:
            lines = []


def _deepest(depth: int, text: str) -> int:
    return max(
        accumulate((1 if bracket == "(" else -1 for bracket in re.findall("[()]", text)), initial=depth)
    )


class _Walk:
    """Finds a parsed tree's words in its text, in order, since `penman` keeps no positions."""

    def __init__(self, text: str, line: int, is_umr: bool) -> None:
        self.text, self.is_umr = text, is_umr
        self.line, self.line_start, self.cursor = line, 0, 0
        self.dangling: Word | None = None

    def fault(self) -> tuple[int, str] | None:
        """The line and cause of what `penman` lets pass, once every tree has been walked."""
        if self.dangling:
            return self.dangling.line, f"nothing follows {self.dangling.text!r}"
        rest = self.text[self.cursor :].lstrip("() \t\n")
        if rest and not rest.startswith("#"):
            return self._find(rest).line, _CLOSED_EARLY
        return None

    def concepts(self, node: Any) -> list[AmrConcept]:
        names: list[tuple[str, Word]] = []
        arguments: dict[str, list[Word]] = {}
        self._visit(node, names, arguments)
        return [
            AmrConcept(name, arguments.pop(variable, []), self.is_umr, variable) for variable, name in names
        ]

    def _visit(self, node: Any, names: list[tuple[str, Word]], arguments: dict[str, list[Word]]) -> None:
        variable, branches = node
        self._find(variable or "")
        for role, target in branches:
            place = self._find(role)
            is_node = isinstance(target, tuple)
            if match := _ARGUMENT.fullmatch(role):
                other = (target[0] if is_node else target) or ""
                owner = other.partition("~")[0] if match[2] else variable
                arguments.setdefault(owner, []).append(Word(match[1], place.line, place.column + 1))
            if is_node:
                self._visit(target, names, arguments)
            elif target is None:
                self.dangling = self.dangling or place
            else:
                word = self._find(target)
                if role == "/":
                    names.append((variable, word._replace(text=target.partition("~")[0])))

    def _find(self, token: str) -> Word:
        start = max(self.text.find(token, self.cursor), self.cursor)
        if breaks := self.text.count("\n", self.cursor, start):
            self.line += breaks
            self.line_start = self.text.rindex("\n", 0, start) + 1
        self.cursor = start + len(token)
        return Word(token, self.line, start - self.line_start)
