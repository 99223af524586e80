"""FrameNet's frame files, frame relations, semantic types and valence tables."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ids import role_key, unused
from lexgraph.ingest.xml import Element, documents, parse
from lexgraph.model import (
    Example,
    Finding,
    Frame,
    FrameElement,
    FrameRelation,
    LexicalUnit,
    Lexicon,
    Location,
    Realization,
    SemanticType,
    Span,
)
from lexgraph.sources import Archive

NS = "{http://framenet.icsi.berkeley.edu}"
MAX_DEFINITION_CHARS = 50_000
# Brackets tell homonyms apart (`purchase [act]`) or hold context (`(can't) help`): neither is the word.
BRACKETED = re.compile(r"\[[^][]*\]|\([^()]*\)")
# The markup escaped inside definitions is often ill-formed, so no XML parser reads it.
TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*+)([^<>]*+)>")
EXAMPLE = re.compile(r"<ex>([^<]*+(?:<(?!/?ex>)[^<]*+)*+)(?:</ex>)?")
COMMENT = re.compile(r"<!--[^<>]*-->")
NAME = re.compile(r"""name\s*=\s*["']?([^"']*)""")
TARGET_TAGS = ("t", "target")


def read(archive: Archive) -> Lexicon:
    lexicon = Lexicon(versions={archive.source: archive.version or _version(archive)})
    keys: set[str] = set()
    for name, root in documents(archive, "frame/*.xml", root=NS + "frame"):
        location = Location(name, root.sourceline or 0)
        if not (frame_id := root.get("name", "").strip()):
            archive.reject(location, "<frame> has no name")
            continue
        key, findings = unused(f"fn:{frame_id}", keys), []
        if key != f"fn:{frame_id}":
            message = f"{frame_id} is defined more than once"
            findings.append(Finding("frame-duplicate", archive.source, location, key, message))
        try:
            lexicon.frames.append(_FrameFile(archive.source, name, key, root, findings).frame(frame_id))
        except InputError as error:
            archive.reject(Location(name, error.line), error.cause)
        else:
            keys.add(key)
            lexicon.findings += findings
    keys.update(element.key for frame in lexicon.frames for element in frame.elements)
    for name, root in documents(archive, "frRelation.xml", root=NS + "frameRelations"):
        lexicon.frame_relations += _relations(archive.source, name, root, keys, lexicon.findings)
    for _, root in documents(archive, "semTypes.xml", root=NS + "semTypes"):
        lexicon.semantic_types += map(_semantic_type, root.iterchildren(NS + "semType"))
    files = unit_files(archive)
    lexicon.frames = [
        frame._replace(lexical_units=tuple(_with_valence(archive, files, u) for u in frame.lexical_units))
        for frame in lexicon.frames
    ]
    return lexicon


def unit_files(archive: Archive) -> dict[str, str]:
    """The files of `lu/`, by their names without the folder."""
    return {name.rpartition("/")[2]: name for name in archive.names("lu/lu*.xml")}


# The same few recur in thousands of units.
_realization = lru_cache(maxsize=2**14)(Realization)


def _with_valence(archive: Archive, files: dict[str, str], unit: LexicalUnit) -> LexicalUnit:
    """The table of single elements opens a unit's file. What follows is twenty times as long."""
    name = files.get(f"lu{unit.number}.xml")
    if not name or unit.pos != "v" or not unit.annotated_sentences:
        return unit
    start = archive.beginning(name, b"<FEGroupRealization").data
    try:
        root = parse(File(name, start if b"</lexUnit>" in start else start + b"</valences></lexUnit>"))
    except InputError as error:
        archive.reject(Location(name, error.line), error.cause)
        return unit
    valence = [
        _realization(way.get("FE", ""), way.get("GF", ""), way.get("PT", ""), int(total))
        for pattern in root.iter(NS + "pattern")
        if (total := pattern.get("total", "")).isdecimal()
        for way in pattern.iterchildren(NS + "valenceUnit")
    ]
    return unit._replace(valence=tuple(valence))


def _version(archive: Archive) -> str:
    for name in archive.names("README.txt"):
        if release := re.search(rb"Release (\d+\.\d+)", archive.peek(name)):
            return release[1].decode()
    return "unknown"


class _FrameFile:
    """One frame. What it says of an element that it lacks becomes a finding."""

    def __init__(self, source: str, name: str, key: str, root: Element, findings: list[Finding]) -> None:
        self.source, self.name, self.key, self.root, self.findings = source, name, key, root, findings
        elements = root.findall(NS + "FE")
        self.names = {element.get("name", "") for element in elements}
        # Examples label a span with an element's name or its abbreviation, in any letter case.
        self.labels = {
            element.get(attribute, "").lower(): element.get("name", "")
            for attribute in ("abbrev", "name")
            for element in elements
        }

    def frame(self, frame_id: str) -> Frame:
        definition, examples = split_definition(self._definition(self.root), self.labels)
        return Frame(
            self.key,
            frame_id,
            definition,
            tuple(self._elements()),
            tuple(map(self._lexical_unit, self.root.iterchildren(NS + "lexUnit"))),
            Location(self.name, self.root.sourceline or 0),
            tuple(self._keys(group, "memberFE") for group in self.root.iterchildren(NS + "FEcoreSet")),
            _semantic_types(self.root),
            examples,
        )

    def _elements(self) -> Iterator[FrameElement]:
        taken: set[str] = set()
        for element in self.root.iterchildren(NS + "FE"):
            name = element.get("name", "")
            key = unused(_element_key(self.key, name), taken)
            if _element_key(self.key, name) in taken:
                self._report("role-duplicate", element, f"{name} is declared twice")
            taken.add(key)
            definition, examples = split_definition(self._definition(element), self.labels)
            yield FrameElement(
                key,
                name,
                element.get("coreType", ""),
                definition,
                element.get("abbrev", ""),
                _semantic_types(element),
                self._keys(element, "requiresFE"),
                self._keys(element, "excludesFE"),
                examples,
            )

    def _lexical_unit(self, unit: Element) -> LexicalUnit:
        name = unit.get("name", "")
        word = name.rpartition(".")[0] or name
        count = next((found.get("annotated", "") for found in unit.iterchildren(NS + "sentenceCount")), "")
        incorporated = unit.get("incorporatedFE")
        return LexicalUnit(
            unit.get("ID", ""),
            name,
            " ".join(BRACKETED.sub("", word).split()) or word,
            unit.get("POS", "").lower(),
            plain_text(self._definition(unit)),
            unit.get("status", ""),
            int(count) if count.isdecimal() else 0,
            _semantic_types(unit),
            self._key(unit, incorporated) if incorporated else "",
        )

    def _definition(self, element: Element) -> str:
        for definition in element.iterchildren(NS + "definition"):
            if len(text := definition.text or "") > MAX_DEFINITION_CHARS:
                cause = f"a definition is over the limit of {MAX_DEFINITION_CHARS:,} characters"
                raise InputError(self.name, definition.sourceline or 0, cause)
            return text
        return ""

    def _keys(self, element: Element, tag: str) -> tuple[str, ...]:
        keys = [self._key(child, child.get("name", "")) for child in element.iterchildren(NS + tag)]
        return tuple(filter(None, keys))

    def _key(self, element: Element, name: str) -> str:
        if name in self.names:
            return _element_key(self.key, name)
        self._report("element-undeclared", element, f"{name} is not an element of the frame")
        return ""

    def _report(self, code: str, element: Element, message: str) -> None:
        location = Location(self.name, element.sourceline or 0)
        self.findings.append(Finding(code, self.source, location, self.key, message))


def _relations(
    source: str, name: str, root: Element, keys: set[str], findings: list[Finding]
) -> Iterator[FrameRelation]:
    def exist(element: Element, *named: str) -> bool:
        missing = [key for key in named if key not in keys]
        for key in missing:
            location = Location(name, element.sourceline or 0)
            message = f"a relation names {key}, which does not exist"
            findings.append(Finding("relation-end-missing", source, location, "", message))
        return not missing

    for kind in root.iterchildren(NS + "frameRelationType"):
        for relation in kind.iterchildren(NS + "frameRelation"):
            parent, child = (f"fn:{relation.get(side, '')}" for side in ("superFrameName", "subFrameName"))
            if exist(relation, parent, child):
                pairs = ((pair, _element_keys(pair, parent, child)) for pair in relation)
                elements = tuple(both for pair, both in pairs if exist(pair, *both))
                yield FrameRelation(kind.get("name", ""), parent, child, elements)


def _element_keys(pair: Element, parent: str, child: str) -> tuple[str, str]:
    return _element_key(parent, pair.get("superFEName", "")), _element_key(child, pair.get("subFEName", ""))


def _element_key(frame: str, name: str) -> str:
    return role_key(frame, name.replace(".", "_"))


def _semantic_type(element: Element) -> SemanticType:
    parents = tuple(parent.get("superTypeName", "") for parent in element.iterchildren(NS + "superType"))
    return SemanticType(element.get("name", ""), plain_text(element.findtext(NS + "definition", "")), parents)


def _semantic_types(element: Element) -> tuple[str, ...]:
    return tuple([child.get("name", "") for child in element.iterchildren(NS + "semType")])


def plain_text(markup: str) -> str:
    return " ".join((TAG.sub("", COMMENT.sub("", markup) if "<!" in markup else markup)).split())


def split_definition(markup: str, labels: Mapping[str, str]) -> tuple[str, tuple[Example, ...]]:
    """The prose of a definition, and its examples. `labels` maps lower-case labels to element names."""
    if "<ex>" not in markup:
        return plain_text(markup), ()
    pieces = EXAMPLE.split(markup)
    examples = [_example(piece, labels) for piece in pieces[1::2]]
    return plain_text(" ".join(pieces[::2])), tuple([example for example in examples if example.text])


def _example(markup: str, labels: Mapping[str, str]) -> Example:
    pieces = TAG.split(markup)
    text = pieces[0]
    opened: dict[str, list[tuple[str, int]]] = {"fex": [], "t": [], "target": []}
    ranges = []
    for at in range(1, len(pieces), 4):
        closing, tag, attributes, following = pieces[at : at + 4]
        if tag in opened and not closing:
            name = _name_in(attributes)
            label = "rel" if tag in TARGET_TAGS else labels.get(name.lower(), name)
            opened[tag].append((label, len(text)))
        elif opened.get(tag):
            label, start = opened[tag].pop()
            ranges.append((start, len(text), label))
        text += following
    return Example("", " ".join(text.split()), tuple([_span(text, *found) for found in sorted(ranges)]))


@lru_cache(maxsize=2**12)
def _name_in(attributes: str) -> str:
    return found[1].strip() if (found := NAME.search(attributes)) else ""


def _span(text: str, start: int, end: int, label: str) -> Span:
    """An empty span is a null instantiation."""
    words = text[start:end].split()
    after = len(text[:end].split())
    return Span(label, " ".join(words), tuple(range(after - len(words), after)))
