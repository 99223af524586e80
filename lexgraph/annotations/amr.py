"""AMR and UMR files: each PENMAN graph's concepts and numbered arguments, and where they are written."""

import logging
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from lexgraph import data
from lexgraph.annotations.marks import StatedReleases
from lexgraph.annotations.records import (
    Annotation,
    Change,
    Edit,
    Filler,
    MalformedRecord,
    OnError,
    Predicate,
    stop,
    words_of,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import UMR, Label
from lexgraph.text import irregular_lemma

MAX_GRAPH_CHARACTERS = 2**20
MAX_DEPTH = 200

_CLOSED_EARLY = "text after the graph's last bracket; is it closed too early?"
_OPENED_LATE = "this line looks like a graph, but does not start with its opening bracket"
# UMR has its glosses between the graphs, each after a heading and a colon.
_STRAY_GRAPH = re.compile(r"(?!#)[^:(]*+\(\w+ / |[^\s:(#]+ / [^\s:]+\s*(?:$|:)")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_ARGUMENT = re.compile(r":(ARG\d+)(-of)?(?:~.*)?", re.IGNORECASE)
_ROLESET = re.compile(r"(.+)-(\d{2,3})")
# UMR's second graph for each sentence is not PENMAN, and holds no predicates.
_DOCUMENT_GRAPH = re.compile(r"\s*\(\s*s\d+s0\s*/\s*sentence\b")
_UMR_MARK = re.compile(r":(aspect|modstr|modal-strength|ref-person|refer-person)\b|\(\s*s\d+[a-z]\w*\s*/")
# UMR has concepts such as `#Recip`, which `penman` would take for comments. They are parsed with a stand-in.
_HASH = re.compile(r"((?:/|:[\w-]+[ \t])[ \t]*)#(?=\w)")
_STAND_IN = "\ue000"
_NEGATIONS = {(":polarity", "-"), (":modal-strength", "full-negative"), (":modstr", "fullneg")}
_SENTENCE = re.compile(r"\s*(?:#\s*::\s*(?:snt\d*|tok)|Words:)\s+(.*)")
_ID = re.compile(r"\s*#.*?::\s*(?:id|sent_id\s*=)\s+(\S+)")
_LANGUAGE = re.compile(r"\s*#.*?\b(?:snt_)?lang(?:uage)?\s*[ =:]\s*([A-Za-z]+)\s*(?:$|::)")
# The UMR project names its files `latin_umr-0001.umr`.
_LANGUAGE_IN_NAME = re.compile(r"(?:^|[/\\])([a-z]+)_umr[^/\\]*$")
_LINES_FOR_LANGUAGE = 3000
# English text has about a fifth of these words, and a language that shares one or two has a fiftieth.
_ENGLISH_SHARE = 0.06
_WORDS_FOR_LANGUAGE = 30  # among fewer, any function word of English counts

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
    language: str = "en"  # of the file's text; `und` if it is not English and not named
    is_negated: bool = False
    fillers: tuple[str, ...] = ()  # of each argument: its concept, or its name in quotes


class AmrGraph(NamedTuple):
    line: int
    text: str  # as `penman` can parse it
    trees: list[Any]  # `penman`'s
    concepts: list[AmrConcept]
    sentence: str
    id: str
    release: str
    unconverted: Mapping[str, str]


def roleset_spellings(concept: str) -> list[str]:
    """The ids that a concept may stand for: AMR writes `_` and `.` as `-`. Empty without a sense number."""
    if not (match := _ROLESET.fullmatch(concept)):
        return []
    lemma, sense = match.groups()
    spellings = [lemma.replace("-", "_"), lemma, lemma.replace("-", "_", 1), "_".join(lemma.rsplit("-", 1))]
    return [f"{spelling}.{sense}" for spelling in dict.fromkeys(spellings)]


def is_shared(concept: str) -> bool:
    """Whether it is one of the rolesets of AMR and UMR themselves, which all languages share."""
    return concept.endswith(("-91", "-92"))


def concept_of(roleset: str) -> str:
    return roleset.replace("_", "-").replace(".", "-")


def read_amr(file: InputFile, on_error: OnError = stop) -> Iterator[AmrConcept]:
    return (concept for graph in read_graphs(file, on_error) for concept in graph.concepts)


def read_graphs(
    file: InputFile, on_error: OnError = stop, stated: StatedReleases | None = None
) -> Iterator[AmrGraph]:
    import penman

    stated, is_named_umr = (
        stated or StatedReleases(file.name),
        file.name.lower().removesuffix(".gz").endswith(".umr"),
    )
    named, guessed = _languages(file)
    for line, text, above in _graph_texts(file, on_error, stated):
        unconverted = stated.take_unconverted()
        if _DOCUMENT_GRAPH.match(text):
            continue
        text = _HASH.sub(rf"\1{_STAND_IN}", text) if "#" in text else text
        try:
            trees = list(penman.iterparse(text))
        except penman.DecodeError as error:
            on_error(
                MalformedRecord(
                    file.name, line + (error.lineno or 1) - 1, f"not PENMAN: {error.message}", line
                )
            )
            continue
        walk, is_umr = _Walk(text, line), is_named_umr or bool(_UMR_MARK.search(text))
        found = [concept for tree in trees for concept in walk.concepts(tree.node)]
        if fault := walk.fault():
            on_error(MalformedRecord(file.name, *fault, line))
            continue
        language, concepts = named or (guessed if is_umr else "en"), []
        for name, arguments, variable, is_negated, fillers in found:
            release = unconverted.get(variable) or unconverted.get("", stated.release)
            concepts.append(
                AmrConcept(name, arguments, is_umr, variable, line, release, language, is_negated, fillers)
            )
        sentence, id = (next((m[1] for m in map(p.match, above[::-1]) if m), "") for p in (_SENTENCE, _ID))
        yield AmrGraph(line, text, trees, concepts, sentence, id, stated.release, unconverted)


def _languages(file: InputFile) -> tuple[str, str]:
    """What a comment or the file's name says, and what its sentences suggest."""
    lines, codes = list(islice(file.lines(), _LINES_FOR_LANGUAGE)), data.table("graphs")["languages"]
    names = [
        found[1].lower() for line in lines if not _SENTENCE.match(line) and (found := _LANGUAGE.match(line))
    ]
    names += _LANGUAGE_IN_NAME.findall(file.name.lower())
    named = next((codes.get(name, name) for name in names if name in codes or len(name) in (2, 3)), "")
    words = [word for line in lines if (found := _SENTENCE.match(line)) for word in found[1].lower().split()]
    english: Container[str] = data.words("graphs", "english")
    if len(words) < _WORDS_FOR_LANGUAGE:
        english = {*data.headings("tags", "closed_class"), *data.words("graphs", "english")}
    count = sum(word in english or irregular_lemma(word) != word for word in words)
    return named, "und" if count < _ENGLISH_SHARE * len(words) else "en"


def read_annotations(file: InputFile, on_error: OnError, stated: StatedReleases) -> Iterator[Annotation]:
    """Each concept with a sense number is a predicate. Only the lexicon can tell `covid-19` from one."""
    for number, graph in enumerate(read_graphs(file, on_error, stated), 1):
        concepts = [concept for concept in graph.concepts if _ROLESET.fullmatch(concept.name.text)]
        predicates = tuple(_predicate(concept, graph.unconverted) for concept in concepts)
        language = graph.concepts[0].language if graph.concepts else "en"
        place = graph.line, "", number, graph.id, language, graph.release, "3.1", "graph"
        yield Annotation(words_of(graph.sentence.split()), predicates, *place, source=concepts)


def _predicate(concept: AmrConcept, unconverted: Mapping[str, str]) -> Predicate:
    spellings = roleset_spellings(concept.name.text)
    shared = is_shared(concept.name.text)  # these keep their hyphens
    fillers = zip(concept.arguments, concept.fillers, strict=True)
    return Predicate(
        0,
        ".".join(concept.name.text.rsplit("-", 1)) if shared else spellings[0],
        tuple(Filler(Label(role.text.upper()), 0, None, filler, role.line) for role, filler in fillers),
        line=concept.name.line,
        lexicon=UMR if concept.is_umr and concept.language != "en" and not shared else "pb",
        release=unconverted.get(concept.variable) or unconverted.get("", ""),
        variable=concept.variable,
        spellings=tuple(spellings),
        is_negated=concept.is_negated,
    )


def rewrite(annotation: Annotation, changes: Mapping[int, Change], _marks: Sequence[str]) -> Iterator[Edit]:
    """An inverse role, such as `:ARG0-of`, is renamed with the predicate that it belongs to."""
    for index, (roleset, roles, _, is_roleset) in changes.items():
        concept: AmrConcept = annotation.source[index]
        new = [(concept.name, concept_of(roleset) if is_roleset else roleset)] if roleset else []
        new += [
            (role, roles[name])
            for role in concept.arguments
            if roles.get(name := role.text.upper(), name) != name
        ]
        yield from (Edit(word.line, text, word.column, word.column + len(word.text)) for word, text in new)


def _graph_texts(
    file: InputFile, on_error: OnError, stated: StatedReleases
) -> Iterator[tuple[int, str, list[str]]]:
    """The first line and text of each graph whose brackets balance, and the comments and glosses above it."""
    lines: list[str] = []
    above: list[str] = []
    between: list[str] = []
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
                yield start, closed, above
                closed = ""
            stated.read(number, text)
            is_broken = is_broken and bool(content)
            if not (is_broken or content.startswith("(")) and _STRAY_GRAPH.match(content):
                stated.take_unconverted()
                on_error(MalformedRecord(file.name, number, _OPENED_LATE, number))
                is_broken = True
            if not content.startswith("(") or (is_broken and not text.startswith("(")):
                between += [text] if content.startswith(("#", "Words:")) else []
                continue
            start, depth, size, is_broken, above, between = number, 0, 0, False, between, []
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


class Cursor:
    """Finds a parsed tree's words in its text, in order, since `penman` keeps no positions."""

    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self.line, self.line_start, self.cursor = line, 0, 0

    def find(self, token: str) -> Word:
        start = max(self.text.find(token, self.cursor), self.cursor)
        if breaks := self.text.count("\n", self.cursor, start):
            self.line += breaks
            self.line_start = self.text.rindex("\n", 0, start) + 1
        self.cursor = start + len(token)
        return Word(token, self.line, start - self.line_start)


class _Walk(Cursor):
    def __init__(self, text: str, line: int) -> None:
        super().__init__(text, line)
        self.dangling: Word | None = None

    def fault(self) -> tuple[int, str] | None:
        """The line and cause of what `penman` lets pass, once every tree has been walked."""
        if self.dangling:
            return self.dangling.line, f"nothing follows {self.dangling.text!r}"
        rest = self.text[self.cursor :].lstrip("() \t\n")
        if rest and not rest.startswith("#"):
            return self.find(rest).line, _CLOSED_EARLY
        return None

    def concepts(self, node: Any) -> list[tuple[Word, list[Word], str, bool, tuple[str, ...]]]:
        """Each one's name, numbered roles, variable, negation, and what fills those roles."""
        self._names: list[tuple[str, Word]] = []
        self._roles: dict[str, list[tuple[Word, str]]] = {}
        self._edges: dict[str, dict[str, str]] = {}
        self._visit(node)
        found = []
        for variable, name in self._names:
            roles, edges = self._roles.pop(variable, []), self._edges[variable]
            is_negated = any(edges.get(role, "").lower() == value for role, value in _NEGATIONS)
            fillers = tuple([self._filler(target) for _, target in roles])
            found.append((name, [role for role, _ in roles], variable, is_negated, fillers))
        return found

    def _filler(self, target: str) -> str:
        """A named thing is its name, and a coordination its first conjunct."""
        if self._edges.get(target, {}).get("/") in ("and", "or"):
            target = self._edges[target].get(":op1", target)
        if (edges := self._edges.get(target)) is None:
            return target
        parts = self._edges.get(edges.get(":name", ""), {})
        name = " ".join(part.strip('"') for role, part in parts.items() if role.startswith(":op"))
        return f'"{name}"' if name else edges.get("/", target)

    def _visit(self, node: Any) -> None:
        variable, branches = node
        self.find(variable or "")
        edges = self._edges.setdefault(variable, {})
        for role, target in branches:
            place = self.find(role)
            is_node = isinstance(target, tuple)
            other = ((target[0] if is_node else target) or "").partition("~")[0].replace(_STAND_IN, "#")
            edges.setdefault(role.partition("~")[0], other)
            if match := _ARGUMENT.fullmatch(role):
                owner, filler = (other, variable) if match[2] else (variable, other)
                self._roles.setdefault(owner, []).append(
                    (Word(match[1], place.line, place.column + 1), filler)
                )
            if is_node:
                self._visit(target)
            elif target is None:
                self.dangling = self.dangling or place
            else:
                word = self.find(target)
                if role == "/":
                    self._names.append((variable, word._replace(text=other)))
