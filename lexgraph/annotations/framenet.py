"""FrameNet's annotated sentences, from `fulltext/` and from `lu/`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from lexgraph.annotations.heads import claws_letter, penn_letter
from lexgraph.annotations.records import OnError, stop
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

Element = etree._Element


class ElementSpan(NamedTuple):
    element: str
    words: tuple[int, ...]  # from 0; none for a null instantiation
    function: str  # Ext, Obj, Dep and so on; for a null instantiation, DNI, INI, CNI or INC
    phrase: str  # NP, PP, Sfin and so on
    layer: int = 1  # a later one's words belong to another element too, and have no function or phrase


class Target(NamedTuple):
    id: str
    line: int
    frame: str
    unit: str  # buy.v
    words: tuple[int, ...]
    fillers: tuple[ElementSpan, ...]


class FrameSentence(NamedTuple):
    id: str
    words: list[str]
    tags: str  # a letter for each word, as in `data/tags.toml`
    targets: list[Target]


class UnannotatedTarget(InputError):
    """Its frame is chosen, but nobody has looked for its elements, so it does not show that it has none."""


def read_framenet(file: InputFile, on_error: OnError = stop) -> Iterator[FrameSentence]:
    with file.open() as stream:
        try:
            for _, element in etree.iterparse(stream, tag="{*}sentence", resolve_entities=False):
                yield _sentence(file, element, on_error)
                element.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(file.name, error.lineno or 0, f"ill-formed XML: {error.msg}") from error


def _sentence(file: InputFile, sentence: Element, on_error: OnError) -> FrameSentence:
    tokens = list(re.finditer(r"\S+", sentence.findtext("{*}text") or ""))
    words, starts = [token[0] for token in tokens], [token.start() for token in tokens]
    ends = [token.end() for token in tokens]
    tags = ["X"] * len(words)
    targets = []
    root = sentence.getroottree().getroot()
    for annotation in sentence.iterfind("{*}annotationSet"):
        layers: dict[str, list[Element]] = {}
        for layer in annotation:
            if len(layer):
                name, rank = layer.get("name", ""), layer.get("rank", "1")
                layers[name if rank == "1" else f"{name} {rank}"] = list(layer.iterchildren("{*}label"))
        try:
            for name in layers.keys() & {"PENN", "BNC"}:
                for label in layers[name]:
                    word, tag = bisect_left(starts, int(label.get("start", 0))), label.get("name", "")
                    if word < len(words):
                        tags[word] = claws_letter(tag) if name == "BNC" else penn_letter(tag, words[word])
            if "Target" in layers and "FE" not in layers and annotation.get("status") == "UNANN":
                cause = f"the target {annotation.get('luName', root.get('name'))} is not annotated yet"
                on_error(UnannotatedTarget(file.name, annotation.sourceline or 0, cause))
            elif "Target" in layers or "FE" in layers:
                targets.append(_target(root, annotation, layers, starts, ends))
        except ValueError as error:
            on_error(InputError(file.name, annotation.sourceline or 0, str(error)))
    return FrameSentence(sentence.get("ID", ""), words, "".join(tags), targets)


def _target(
    root: Element, annotation: Element, layers: dict[str, list[Element]], starts: list[int], ends: list[int]
) -> Target:
    def words_of(label: Element) -> range:
        start, end = label.get("start", ""), label.get("end", "")
        if start.isdecimal() and end.isdecimal():
            covered = range(bisect_right(ends, int(start)), bisect_right(starts, int(end)))
            if covered:
                return covered
        raise ValueError(f"the label {label.get('name')} covers no word of its sentence")

    frame, unit = annotation.get("frameName", root.get("frame")), annotation.get("luName", root.get("name"))
    if not (frame and unit and layers.get("Target")):
        raise ValueError("an annotation without a target, a frame or a lexical unit")
    functions, phrases = (
        {label.get("start"): label.get("name", "") for label in layers.get(name, ())} for name in ("GF", "PT")
    )
    fillers: dict[str, ElementSpan] = {}
    for layer, key in enumerate(["FE", *sorted(key for key in layers if key.startswith("FE "))], 1):
        for label in layers.get(key, ()):
            name, start = label.get("name", ""), label.get("start")
            if start is None:
                fillers.setdefault(name, ElementSpan(name, (), label.get("itype", ""), "", layer))
                continue
            syntax = (functions.get(start, ""), phrases.get(start, "")) if layer == 1 else ("", "")
            # An element that is split has a label for each part.
            first = fillers.get(name) or ElementSpan(name, (), *syntax, layer)
            fillers[name] = first._replace(words=tuple(sorted({*first.words, *words_of(label)})))
    target = tuple(sorted({word for label in layers["Target"] for word in words_of(label)}))
    return Target(
        annotation.get("ID", ""), annotation.sourceline or 0, frame, unit, target, tuple(fillers.values())
    )
