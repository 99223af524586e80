"""The sentences of FrameNet's running text in which a verb evokes a frame."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from lexgraph.ingest.xml import Element, documents
from lexgraph.model import Example, Span
from lexgraph.sources.archive import Archive

NS = "{http://framenet.icsi.berkeley.edu}"


def sentences(archive: Archive) -> dict[str, list[Example]]:
    """By frame key. An example is named after its lexical unit, and its spans after their elements."""
    found = defaultdict(list)
    if archive.names("fulltext/*.xml"):
        for name, root in documents(archive, "fulltext/*.xml", root=NS + "fullTextAnnotation"):
            for sentence in root.iterchildren(NS + "sentence"):
                text = sentence.findtext(NS + "text") or ""
                for annotation in sentence.iterchildren(NS + "annotationSet"):
                    unit = annotation.get("luName", "")
                    if unit.endswith(".v") and len(spans := tuple(_spans(annotation, text))) > 1:
                        found[f"fn:{annotation.get('frameName')}"].append(Example(unit, text, spans, name))
    return found


def _spans(annotation: Element, text: str) -> Iterator[Span]:
    """A label without offsets stands for an element that the sentence leaves unsaid."""
    word_starts = [word.start() for word in re.finditer(r"\S+", text)]
    for layer in annotation.iterchildren(NS + "layer"):
        if layer.get("name") in ("Target", "FE") and layer.get("rank", "1") == "1":
            for label in layer.iterchildren(NS + "label"):
                if all(re.fullmatch(r"[0-9]{1,9}", label.get(end, "")) for end in ("start", "end")):
                    start, end = int(label.get("start", "")), int(label.get("end", ""))
                    tokens = range(
                        max(bisect_right(word_starts, start) - 1, 0), bisect_right(word_starts, end)
                    )
                    name = "rel" if layer.get("name") == "Target" else label.get("name", "")
                    yield Span(name, text[start : end + 1], tuple(tokens))
