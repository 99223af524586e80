"""Writing annotations in a format, which is refused where that would lose something."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lexgraph.annotations.formats import FORMATS
from lexgraph.annotations.marks import LABELS_COMMENT, RELEASE_COMMENT, mark_in, release_comment
from lexgraph.annotations.records import FORM, LAYERS, XPOS, Annotation, layers_lacking, layers_of
from lexgraph.annotations.span_columns import WRITABLE_ID
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import Label, parse_label, spell_label

WRITTEN = tuple(name for name, format in FORMATS.items() if format.write)
# They say how spans and predicates lie, and so are nothing that can be left out.
_SHAPES = {"nesting", "crossing", "sharing"}
_PARTED_BY = {"conll2005": "spaces", "conll2012": "spaces", "bio-json": "quotes"}  # the others by tabs
_NO_TABBED_CELL = re.compile(r"^$|[\t\r\n]")


class Survey(NamedTuple):
    """Each layer that some annotation of a file has, or lacks, with the line of the first."""

    present: dict[str, int]
    lacking: dict[str, int]
    # By what parts a format's cells, and by layer: the first that would not be read back, after its line.
    unfit: dict[str, dict[str, tuple[int, str]]]


def survey(annotations: Iterable[Annotation]) -> Survey:
    present, lacking = dict[str, int](), dict[str, int]()
    unfit: dict[str, dict[str, tuple[int, str]]] = {"spaces": {}, "tabs": {}}
    for annotation in annotations:
        present = dict.fromkeys(layers_of(annotation), annotation.line) | present
        lacking = dict.fromkeys(layers_lacking(annotation), annotation.line) | lacking
        for layer, cell in _irregular_cells(annotation):
            unfit["spaces"].setdefault(layer, (annotation.line, cell))
            if layer in ("heads", "spans") or _NO_TABBED_CELL.search(cell):
                unfit["tabs"].setdefault(layer, (annotation.line, cell))
    return Survey(present, lacking, unfit)


def _irregular_cells(annotation: Annotation) -> Iterator[tuple[str, str]]:
    """With its layer: each that is not one word, or not written as ids and labels are."""
    forms, tags = ([word[at] for word in annotation.words] for at in (FORM, XPOS))
    for layer, cells in ({"words": forms, "xpos": tags} | dict(annotation.columns)).items():
        if " ".join(cells).split() != list(cells):
            yield from ((layer, cell) for cell in cells if cell.split() != [cell])
    for predicate in annotation.predicates:
        if predicate.lexicon and predicate.roleset and not WRITABLE_ID.fullmatch(predicate.roleset):
            yield "senses", predicate.roleset
        for filler in predicate.fillers if predicate.lexicon else ():
            if not _is_writable(filler.label):
                yield "spans" if filler.span else "heads", str(filler.label)


@lru_cache(maxsize=256)
def _is_writable(label: Label) -> bool:
    written = spell_label(label, "up")
    return not re.search(r"[\s()*|:]", written) and parse_label(written).is_argument == label.is_argument


def layers_to_write(
    file: str, format: str, found: Survey, drop: Collection[str] = (), spare: Collection[str] = ()
) -> set[str]:
    """Refuses a format that needs more or holds less. `spare` layers are written only if it can hold them."""
    title, holds, needs = FORMATS[format].title, FORMATS[format].holds, FORMATS[format].needs
    if dropped := sorted(set(needs) & set(drop)):
        raise LexgraphError(f"{title} cannot do without {described(dropped[0])}")
    for name in (name for name in needs if name in found.lacking):
        advice = "; give them with --words" if name == "words" else ""
        raise InputError(
            file, found.lacking[name], f"{title} needs {described(name)}, which this lacks{advice}"
        )
    layers = found.present.keys() - (set(drop) - _SHAPES)
    if "spans" not in layers:
        layers -= {"nesting", "crossing"}
    if holds is None:
        holds = {name for name in layers if name != "sharing" and not name.startswith("json:")}
    lost = sorted(layers - set(holds) - set(spare), key=lambda name: (name not in LAYERS, name))
    if "spans" not in holds:
        lost = [name for name in lost if name not in ("nesting", "crossing")]
    for name in _SHAPES.intersection(lost):
        raise InputError(file, found.present[name], f"{title} cannot hold {described(name)}")
    if lost:
        advice = f"to write it all the same, give --drop {','.join(sorted({*lost, *drop}))}"
        raise InputError(file, 0, f"{title} would lose {', '.join(map(described, lost))}; {advice}")
    check_cells(file, format, found, layers := layers & set(holds))
    return layers


def check_cells(file: str, format: str, found: Survey, layers: Collection[str]) -> None:
    """Refuses a cell that would not be read back, such as a word with a space in it."""
    for name, (line, cell) in found.unfit.get(_PARTED_BY.get(format, "tabs"), {}).items():
        if name in layers:
            cause = f"{FORMATS[format].title} cannot hold {cell[:40]!r} among {described(name)}"
            raise InputError(file, line, cause)


def described(layer: str) -> str:
    if layer.startswith("json:"):
        return f'the member "{layer.removeprefix("json:")}"'
    return LAYERS.get(layer) or f"the column {layer.upper()}"


def write_annotations(
    annotations: Iterable[Annotation], format: str, layers: Collection[str] | None = None
) -> Iterator[str]:
    """The text of a file in one of the `WRITTEN` formats. Without `layers`, it holds all or is refused."""
    if not (format in FORMATS and (write := FORMATS[format].write)):
        raise LexgraphError(f"{format!r} is no format that is written; those are {', '.join(WRITTEN)}")
    if layers is None:
        annotations = list(annotations)
        layers = layers_to_write("the annotation", format, survey(annotations))
    return write(_with_releases(annotations, format), layers)


def _with_releases(annotations: Iterable[Annotation], format: str) -> Iterator[Annotation]:
    """The new file states its release wherever its format would be taken for another."""
    standing, is_propbank = "", True
    for annotation in annotations:
        comments = [line for line in annotation.comments if mark_in(line)[0] != RELEASE_COMMENT]
        is_propbank = is_propbank and all(mark_in(line)[0] != LABELS_COMMENT for line in comments)
        is_kept = (format, annotation.layout) == ("conll2012", "release") or annotation.layout == "finnish"
        usual = annotation.usual_release if is_kept or not is_propbank else FORMATS[format].release
        release = annotation.release or annotation.usual_release
        if release != (standing or usual) or (annotation.release and not standing):
            comments.insert(0, release_comment(standing := release))
        yield annotation._replace(comments=comments)
