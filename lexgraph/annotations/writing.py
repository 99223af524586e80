"""Writing annotations in a format, which is refused where that would lose something."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from lexgraph.annotations.formats import FORMATS
from lexgraph.annotations.marks import LABELS_COMMENT, RELEASE_COMMENT, mark_in, release_comment
from lexgraph.annotations.records import FORM, LAYERS, Annotation, layers_lacking, layers_of
from lexgraph.errors import InputError, LexgraphError

WRITTEN = tuple(name for name, format in FORMATS.items() if format.write)
# They say how spans and predicates lie, and so are nothing that can be left out.
_SHAPES = {"nesting", "crossing", "sharing"}
_PARTED_BY_SPACES = ("conll2005", "conll2012")


class Survey(NamedTuple):
    """Each layer that some annotation of a file has, or lacks, with the line of the first."""

    present: dict[str, int]
    lacking: dict[str, int]
    spaced_word: int = 0  # the line of the first sentence with a word that is empty or has a space


def survey(annotations: Iterable[Annotation]) -> Survey:
    present, lacking, spaced = dict[str, int](), dict[str, int](), 0
    for annotation in annotations:
        present = dict.fromkeys(layers_of(annotation), annotation.line) | present
        lacking = dict.fromkeys(layers_lacking(annotation), annotation.line) | lacking
        if not spaced and any(len(word[FORM].split()) != 1 for word in annotation.words):
            spaced = annotation.line
    return Survey(present, lacking, spaced)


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
    if found.spaced_word and format in _PARTED_BY_SPACES and "words" not in drop:
        raise InputError(file, found.spaced_word, f"{title} cannot hold a word that has a space in it")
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
    return layers & set(holds)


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
