"""The valence patterns in FrameNet's `lu/`, with a sentence for each of a verb's commonest, and its fillers.

The folder holds 746 MB, and the aligner needs none of this. So only the process that writes FrameNet's
triples reads it, and it parses no more of a file than it keeps.
"""

import re
from collections.abc import Iterable, Iterator

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ingest.framenet import NS, unit_files
from lexgraph.ingest.xml import Element, parse
from lexgraph.model import AnnotatedSentence, Frame, Location, ValencePattern
from lexgraph.sources import Archive

SENTENCES_PER_VERB = 3
# A much shorter sentence is often a fragment, and a longer one hides its pattern.
PREFERRED_BYTES = 60

# A verb's sentence, with its frame's key and its lemma. The spans are only those that a noun may head.
VerbSentence = tuple[str, str, AnnotatedSentence]

_NOMINAL = ("NP", "PP")
_ANNOTATION = re.compile(rb"""<annotationSet\s[^>]*?\bID=["'](\d+)""")


def read_patterns(
    archive: Archive, frames: Iterable[Frame], sentences: list[VerbSentence]
) -> Iterator[tuple[str, list[ValencePattern]]]:
    """Each annotated lexical unit's key, and its patterns, the commonest first. It adds to `sentences`."""
    files = unit_files(archive)
    skipped = {finding.location.file for finding in archive.findings if finding.code == "file-skipped"}
    for frame in frames:
        for unit in frame.lexical_units:
            name = files.get(f"lu{unit.number}.xml")
            if not name or name in skipped or not unit.annotated_sentences:
                continue
            file = archive.read(name) if unit.pos == "v" else archive.beginning(name, b"<subCorpus")
            try:
                patterns = _patterns(file)
                if unit.pos == "v":
                    sentences += [(frame.key, unit.lemma, sentence) for sentence in _sentences(file)]
            except InputError as error:
                archive.reject(Location(name, error.line), error.cause)
            else:
                yield f"{frame.key}/unit/{unit.number}", patterns


def _patterns(file: File) -> list[ValencePattern]:
    start = file.data.find(b"<FEGroupRealization")
    if start < 0:
        return []
    end = file.data.find(b"</valences>", start)
    tables = list(_parsed(file, start, end if end > 0 else len(file.data)).iter(NS + "pattern"))
    for table in tables:
        if not table.get("total", "").isdecimal():
            line = file.data.count(b"\n", 0, start) + (table.sourceline or 0)
            raise InputError(file.name, line, "a <pattern> has no total")
    tables.sort(key=lambda table: -int(table.get("total", "")))
    places = {found[1].decode(): found.start() for found in _ANNOTATION.finditer(file.data, end)}
    patterns, wanted = [], SENTENCES_PER_VERB if places else 0
    for table in tables:
        units = [
            (unit.get("FE", ""), unit.get("PT", ""), unit.get("GF", ""))
            for unit in table.iterchildren(NS + "valenceUnit")
        ]
        example = _example(file, table, places) if wanted else None
        wanted -= bool(example)
        patterns.append(ValencePattern(tuple(units), int(table.get("total", "")), example))
    return patterns


def _parsed(file: File, start: int, end: int) -> Element:
    """A run of whole elements, under a root that stands for the file's."""
    try:
        return parse(
            File(file.name, b'<part xmlns="%s">%s</part>' % (NS[1:-1].encode(), file.data[start:end]))
        )
    except InputError as error:
        raise InputError(file.name, file.data.count(b"\n", 0, start) + error.line, error.cause) from error


def _example(file: File, table: Element, places: dict[str, int]) -> AnnotatedSentence | None:
    """`places` says where each annotation set begins."""
    data, candidates = file.data, []
    for reference in table.iterchildren(NS + "annoSet"):
        if at := places.get(reference.get("ID", "")):
            start = data.rfind(b"<text>", 0, at)
            end = data.find(b"</text>", start)
            candidates.append((abs(end - start - PREFERRED_BYTES), start, end, at))
    for _, start, end, at in sorted(candidates):
        text = _parsed(file, start, end + len(b"</text>")).findtext(NS + "text", "").rstrip()
        spans = _spans(_parsed(file, at, data.find(b"</annotationSet>", at) + len(b"</annotationSet>")))
        # A few labels run past their text.
        if any(label == "rel" for *_, label in spans) and all(a < b <= len(text) for a, b, _ in spans):
            return AnnotatedSentence(text, tuple(spans))
    return None


def _sentences(file: File) -> Iterator[AnnotatedSentence]:
    """A sentence's last annotation set has the elements. The one before it, the tags, is most of the file."""
    data, end = file.data, 0
    while 0 <= (start := data.find(b"<text>", end)) < (end := data.find(b"</sentence>", start)):
        last = data.rfind(b"<annotationSet", start, end)
        if last < 0:
            continue
        text = _parsed(file, start, data.find(b"<annotationSet", start)).findtext(NS + "text", "")
        annotation = _parsed(file, last, end)
        nominal = {
            label.get("start")
            for layer in annotation.iter(NS + "layer")
            if layer.get("name") == "PT"
            for label in layer
            if label.get("name") in _NOMINAL
        }
        spans = [span for span in _spans(annotation) if str(span[0]) in nominal and span[2] != "rel"]
        yield AnnotatedSentence(text, tuple(spans))


def _spans(annotation: Element) -> list[tuple[int, int, str]]:
    """Null instantiations have no span, and the elements of later layers share the words of the first's."""
    return sorted(
        (int(start), int(end) + 1, "rel" if layer.get("name") == "Target" else label.get("name", ""))
        for layer in annotation.iter(NS + "layer")
        if layer.get("name") in ("FE", "Target") and layer.get("rank", "1") == "1"
        for label in layer.iterchildren(NS + "label")
        if (start := label.get("start", "")).isdecimal() and (end := label.get("end", "")).isdecimal()
    )
