"""The markup that FrameNet escapes inside its definitions. It is often ill-formed, so no XML parser."""

import re
from collections.abc import Mapping

from lexgraph.model import Example, Span

TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*+)([^<>]*+)>")
EXAMPLE = re.compile(r"<ex>([^<]*+(?:<(?!/?ex>)[^<]*+)*+)(?:</ex>)?")
COMMENT = re.compile(r"<!--[^<>]*-->")
NAME = re.compile(r"""name\s*=\s*["']?([^"']*)""")
TARGET_TAGS = ("t", "target")


def plain_text(markup: str) -> str:
    return " ".join(TAG.sub("", COMMENT.sub("", markup)).split())


def split_definition(markup: str, labels: Mapping[str, str]) -> tuple[str, tuple[Example, ...]]:
    """The prose of a definition, and its examples. `labels` maps lower-case labels to element names."""
    pieces = EXAMPLE.split(markup)
    examples = [_example(piece, labels) for piece in pieces[1::2]]
    return plain_text(" ".join(pieces[::2])), tuple([example for example in examples if example.text])


def _example(markup: str, labels: Mapping[str, str]) -> Example:
    pieces = TAG.split(markup)
    text = pieces[0]
    opened: dict[str, list[tuple[str, int]]] = {"fex": [], "t": [], "target": []}
    ranges = []
    for closing, tag, attributes, following in zip(*(pieces[n::4] for n in (1, 2, 3, 4)), strict=True):
        if tag in opened and not closing:
            name = found[1].strip() if (found := NAME.search(attributes)) else ""
            label = "rel" if tag in TARGET_TAGS else labels.get(name.lower(), name)
            opened[tag].append((label, len(text)))
        elif opened.get(tag):
            label, start = opened[tag].pop()
            ranges.append((start, len(text), label))
        text += following
    return Example("", " ".join(text.split()), tuple(_span(text, *found) for found in sorted(ranges)))


def _span(text: str, start: int, end: int, label: str) -> Span:
    """An empty span is an element that is understood but not expressed."""
    words = text[start:end].split()
    after = len(text[:end].split())
    return Span(label, " ".join(words), tuple(range(after - len(words), after)))
