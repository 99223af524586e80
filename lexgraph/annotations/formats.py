"""The table of formats, and files of annotation: finding them, telling their format, and reading them."""

import codecs
import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotations import amr, bio, head_columns, span_columns, standoff
from lexgraph.annotations.marks import StatedReleases, is_before, release_name
from lexgraph.annotations.records import COLUMN_LAYERS, Annotation, Change, Edit, OnError, stop
from lexgraph.annotations.words import Words, filled
from lexgraph.archives import BLOCK_BYTES, InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import RELEASES

Reader = Callable[[InputFile, OnError, StatedReleases], Iterator[Annotation]]
# The changes are by each predicate's place in the annotation. A format without comments takes the marks
# too, and gives its edits in order.
Rewriter = Callable[[Annotation, Mapping[int, Change], Sequence[str]], Iterable[Edit]]
# Its second argument is the layers to write, which decide a file's columns.
Writer = Callable[[Iterable[Annotation], Collection[str]], Iterator[str]]


class FileFormat(NamedTuple):
    """The XML formats have no `read`: they hold no senses of PropBank, and only corpora take them."""

    title: str
    suffixes: tuple[str, ...] = ()  # the first is for a new file
    read: Reader | None = None
    rewrite: Rewriter | None = None
    has_comments: bool = True
    write: Writer | None = None
    holds: Collection[str] | None = ()  # the layers that `write` keeps; None for all but `sharing`
    needs: Collection[str] = ()  # those without which it cannot write
    release: str = "3.1"  # that what it writes is taken to follow


_BRACKETED = ("words", "xpos", "parse", "ne", "senses", "spans", "nesting")
FORMATS = {
    "conllu": FileFormat(
        "CoNLL-U",
        (".conllu",),
        head_columns.read_conllu_annotations,
        head_columns.rewrite_conllu,
        write=head_columns.write_conllu,
        holds=(*COLUMN_LAYERS.values(), "tokens", "comments", "documents", "senses", "heads"),
        needs=("senses", "heads"),
    ),
    "conllup": FileFormat(
        "CoNLL-U Plus",
        (".conllup",),
        head_columns.read_conllu_annotations,
        head_columns.rewrite_conllu,
        write=head_columns.write_conllup,
        holds=None,
        needs=("senses",),
    ),
    "conll2005": FileFormat(
        "CoNLL-2005",
        (".props",),
        span_columns.read_conll2005,
        span_columns.rewrite,
        write=span_columns.write_conll2005,
        holds=_BRACKETED,
        needs=("spans",),
        release="1.0",
    ),
    "conll2009": FileFormat(
        "CoNLL-2009",
        (".conll09", ".conll2009"),
        head_columns.read_conll2009,
        head_columns.rewrite_conll2009,
        write=head_columns.write_conll2009,
        holds=(
            "words",
            "lemmas",
            "xpos",
            "features",
            "dependencies",
            "senses",
            "heads",
            *head_columns.PREDICTED,
        ),
        needs=("senses", "heads"),
        release="1.0",
    ),
    "conll2012": FileFormat(
        "CoNLL-2012",
        (".gold_conll", "_conll", "_skel"),
        span_columns.read_conll2012,
        span_columns.rewrite,
        write=span_columns.write_conll2012,
        holds=(*_BRACKETED, "documents", *span_columns.ONTONOTES_COLUMNS),
        needs=("spans",),
        release=span_columns.ONTONOTES_RELEASE,
    ),
    "bio-json": FileFormat(
        "BIO JSON",
        (".jsonl",),
        bio.read_bio,
        bio.rewrite_bio,
        has_comments=False,
        write=bio.write_bio,
        holds=("words", "senses", "spans"),
        needs=("words", "spans"),
    ),
    "amr": FileFormat("AMR or UMR graphs", (".amr", ".umr", ".penman"), amr.read_annotations, amr.rewrite),
    "standoff": FileFormat(
        "stand-off lines", (".prop",), standoff.read_annotations, standoff.rewrite, has_comments=False
    ),
    "framenet": FileFormat("FrameNet annotation"),
    "rollenwechsel": FileFormat("Rollenwechsel-English XML"),
}
LABELLED = tuple(name for name, format in FORMATS.items() if format.read)

# Such a suffix decides, so that a broken file gets its reader's message. Any other yields to the content.
_FORMAT_OF_SUFFIX = {"prop": "standoff", "conllu": "conllu", "conllup": "conllu"}
_FORMAT_OF_SUFFIX |= {suffix[1:]: "amr" for suffix in FORMATS["amr"].suffixes}
_FORMAT_OF_ROOT = {"fullTextAnnotation": "framenet", "lexUnit": "framenet", "frameset": "frames"}
_CONLL_2008 = r"\d+(\t[^\t]*){5}\t(?!\d+\t)[^\t]*\t[^\t]*\t\d+\t[A-Z][^\t]*\t"
_FORMAT_OF_LINE = [
    (re.compile(pattern), name)
    for pattern, name in (
        (r"\d+(\s+\S+){7}\s+(\d+\s+[\d_-]+|[_-]\s+\d+)(\s+\S+){2}\s+[Y_-]\s+\S", "conll2009"),
        (_CONLL_2008, ""),
        (r"\s*\S+\s+\d+\s+\d+\s.*\s\d+:\d[\d:*,;]*-", "standoff"),
        (r"\s*\S+\s+\d+\s+0\s+\S+\s+\S+\s+(\S*\*\S*|-)\s+\S+\s+\S", "conll2012"),
        (r"\d+(-\d+)?(\t[^\t]*){7}", "conllu"),
    )
]
_PREDICATE_OF_2009 = re.compile(r"^\d+(\t[^\t\n]*){11}\tY\t\S+\.\w", re.MULTILINE)
_GRAPH_START = re.compile(r"^\W{0,3}\s*\(\s*[^\s()/]+\s*/\s*[^\s()]", re.MULTILINE)
_BRACKETED_VERB = re.compile(r"^(?!#).*\S[ \t]+\S*\(V\*(V?\))*([ \t]+\S*\*\S*)*[ \t\r]*$", re.MULTILINE)
_BIO_START = re.compile(r'[\[\s]*\{.*"verbs"\s*:\s*\[\s*[{\]]', re.DOTALL)
# Formats of semantic annotation that are not read, by what their files start with.
_UNREAD = {
    "CoNLL-2008": _CONLL_2008,
    "brat's stand-off format": r"T\d+\t\S+ \d+ \d+",
    "WebAnno TSV": r"#FORMAT=WebAnno",
    "SemEval's SDP format": r"#SDP 201",
    "MRP JSON": r'\{.*"framework"\s*:',
    "QA-SRL JSON": r'\{.*"verbEntries"\s*:',
    "BIO tags in plain text": r".*(\|\|\|.*|[ \t])B-(V|A(RG)?\d)\b",
    "NAF XML": r"\s*<NAF\b",
    "UIMA XMI": r".*<xmi:XMI\b",
    "SALSA or TIGER XML": r"\s*<graph\s+root=",
    "UCCA XML": r"\s*<root\b.*passageID=",
    "Penn Treebank brackets": r"\(\s*(TOP|ROOT|S1)?\s*\(\s*[A-Z]+[\s(-]",
}
_ARCHIVE_NAME = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|bz2|xz|zst|7z|rar)$")
_ANNOTATION_NAME = re.compile(r"[._](skel|conll\w*|props?|amr|umr|penman)$")
_PROSE_SUFFIXES = (".md", ".rst", ".org", ".py", ".html", ".dtd")
_ARGUMENT_LABEL = re.compile(r"\bARG[0-5M]\b|\(V\*|[\t(]A[0-5][\t\r\n*:]|<governor>")

TREE_SUFFIXES = (".mrg", ".parse", ".tree")
_FRAMENET_RELEASES = ("1.5", "1.6", "1.7")


def format_of(file: InputFile) -> str:
    """A key of `FORMATS`, `frames` for a frame file, or empty. CoNLL-U Plus counts as `conllu`."""
    name = file.name.lower().removesuffix(".gz")
    if by_suffix := _FORMAT_OF_SUFFIX.get(name.rpartition(".")[2]):
        return by_suffix
    start = text_start(file)
    if start.startswith("# global.columns"):
        return "conllu"
    if start.startswith("<") and (tags := _tags(start)):
        if tags[0] in _FORMAT_OF_ROOT:
            return _FORMAT_OF_ROOT[tags[0]]
        return "rollenwechsel" if "s" in tags[:3] or "governor" in tags else ""
    if name.endswith(_PROSE_SUFFIXES):
        return ""
    if _BIO_START.match(start):
        return "bio-json"
    if "\tY\t" in start and _PREDICATE_OF_2009.search(start):
        return "conll2009"
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith("#")]
    for found in (found for line in lines[:3] for pattern, found in _FORMAT_OF_LINE if pattern.match(line)):
        return found
    if "(V*" in start and _BRACKETED_VERB.search(start):
        return "conll2005"
    if _GRAPH_START.search(start):
        return "amr"
    named = (key for key, format in FORMATS.items() if name.endswith(format.suffixes) and key != "bio-json")
    return next(named, "")


def read_annotations(
    file: InputFile,
    format: str,
    on_error: OnError = stop,
    words: Words | None = None,
    stated: StatedReleases | None = None,
) -> Iterator[Annotation]:
    """Of a file in one of the `LABELLED` formats. Sentences that have no words take them from `words`."""
    if not (read := FORMATS[format].read):
        raise not_read(file.path, [file], LABELLED)
    annotations = read(file, on_error, stated or StatedReleases(file.name))
    if words and format == "standoff":
        cause = "its pointers count empty elements, which CoNLL-U lacks, so --words cannot fill it"
        raise InputError(file.name, 0, f"{cause}; give `corpus add` its trees with --trees")
    return filled(file, annotations, words, on_error) if words and format != "amr" else annotations


def unread_format(file: InputFile) -> str:
    """The name of its format, for a file that no reader took. Empty if that is not known either."""
    if file.name.lower().endswith(_PROSE_SUFFIXES):
        return ""
    if (format := format_of(file)) in FORMATS or format == "frames":
        return FORMATS[format].title if format in FORMATS else "a frame file"
    start = text_start(file)
    return next((name for name, pattern in _UNREAD.items() if re.search(f"^{pattern}", start, re.M)), "")


def why_not_plain_text(file: InputFile) -> str:
    start = text_start(file)
    if other := unread_format(file) or (
        "markup" if start.startswith(("<?xml", "<!", "<html", "{\\rtf")) else ""
    ):
        return f"is {other}"
    with file.open() as stream:
        return (
            "holds no plain text"
            if start.startswith("%PDF") or (not start and b"\0" in stream.read(2**14))
            else ""
        )


def not_read(path: Path, files: Sequence[InputFile], formats: Iterable[str], *others: str) -> InputError:
    """For a path with no file in any of these formats."""
    *titles, last = [*(FORMATS[name].title for name in formats if name != "conllup"), *others]
    wanted, verb = f"{', '.join(titles)} or {last}", "holds" if is_container(path) else "is"
    if found := next(filter(None, map(unread_format, files)), ""):
        return InputError(
            str(path), 0, f"{verb} {found}, which this command does not read; it reads {wanted}"
        )
    return InputError(str(path), 0, f"{'holds no' if is_container(path) else 'is not'} {wanted}")


def why_unread(file: InputFile) -> str:
    """For a file that no reader took: why it may hold annotation all the same. Empty if nothing says so."""
    name = file.name.lower().removesuffix(".gz")
    if _ARCHIVE_NAME.search(name):
        return "an archive that is not opened; unpack it first"
    if not _is_trees(file) and (format := unread_format(file)) not in ("", "a frame file"):
        return f"it is {format}, which this command does not read"
    if _ANNOTATION_NAME.search(name) or (
        not name.endswith(_PROSE_SUFFIXES) and _ARGUMENT_LABEL.search(text_start(file))
    ):
        return "it seems to hold annotation, in a format that this command does not read"
    return ""


def root_of(file: InputFile) -> str:
    """The name of an XML file's first element."""
    return next(iter(_tags(text_start(file))), "")


def text_start(file: InputFile) -> str:
    """Empty for what is not text, such as a tar archive, though its files' lines show in it."""
    with file.open() as stream:
        start = stream.read(2**14)
    # UTF-16 must be refused by its reader, not passed over as one of a folder's other files.
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    return "" if "\0" in text else text


def _tags(xml: str) -> list[str]:
    return re.findall(r"<([A-Za-z]\w*)", re.sub(r"<!--.*?-->", "", xml, flags=re.DOTALL))


class Treebanks(NamedTuple):
    paths: tuple[Path, ...]
    digest: str  # of their files' names and sizes


class ReadingOptions(NamedTuple):
    release: str = ""  # empty for the usual one of each format
    language: str = ""
    trees: Treebanks | None = None
    repeated: frozenset[str] = frozenset()  # ids of the instances that other files hold too
    words: Words | None = None
    languages_of_ids: Mapping[str, str] = {}  # for those that only an added lexicon has

    @property
    def stored(self) -> list[str]:
        """What a corpus remembers of them."""
        digests = [found.digest for found in (self.trees, self.words) if found]
        return [self.release, self.language, "+".join(digests)]


class AnnotationFile(NamedTuple):
    file: InputFile
    format: str
    size: int
    digest: str = ""


class FoundFiles(NamedTuple):
    sources: list[AnnotationFile]
    trees: Treebanks | None
    passed_over: list[str]


def find_sources(paths: Iterable[Path], trees: Iterable[Path] = (), has_words: bool = False) -> FoundFiles:
    """Trees may lie among the annotation files. A folder's other files, such as a README, are passed over."""
    sources: list[AnnotationFile] = []
    passed_over: list[str] = []
    tree_paths = [path.absolute() for path in trees]
    for path in paths:
        files = files_in(path.absolute(), passed_over)
        found = [AnnotationFile(file, format_of(file), file.size()) for file in files if not _is_trees(file)]
        passed_over += [source.file.name for source in found if source.format not in FORMATS]
        found = [source for source in found if source.format in FORMATS]
        if any(map(_is_trees, files)):
            tree_paths.append(path.absolute())
        elif not found:
            raise not_read(path, files, FORMATS)
        sources += found
    if not sources:
        raise not_read(tree_paths[-1], files, FORMATS) if tree_paths else LexgraphError("no files were given")
    sources = _one_of_each_document(sources, has_words and not tree_paths, passed_over)
    return FoundFiles(sources, _treebanks(tree_paths) if tree_paths else None, passed_over)


def _one_of_each_document(
    sources: list[AnnotationFile], has_words: bool, passed_over: list[str]
) -> list[AnnotationFile]:
    """PropBank's releases have each document as `.prop` and `.gold_skel`, and users add `.gold_conll`."""
    order = [".gold_conll", *([".gold_skel", ".prop"] if has_words else [".prop", ".gold_skel"])]
    names = {source.file.name for source in sources}
    kept = []
    for source in sources:
        stem, dot, suffix = source.file.name.rpartition(".")
        better = order[: order.index(dot + suffix)] if dot + suffix in order else ()
        if other := next((other for other in better if stem + other in names), ""):
            passed_over.append(f"{source.file.name} (it repeats its {other} file)")
        else:
            kept.append(source)
    return kept


def release_number(typed: str, sources: Iterable[AnnotationFile] = ()) -> str:
    release, is_framenet = release_name(typed), {source.format for source in sources} == {"framenet"}
    lexicon, known = ("FrameNet", _FRAMENET_RELEASES) if is_framenet else ("PropBank", RELEASES)
    if release and release not in known:
        raise LexgraphError(f"{typed!r} is not a release of {lexicon}: give one of {', '.join(known)}")
    return release


def stated_release(file: InputFile, line: int, stated: str, options: ReadingOptions) -> str:
    """Refuses a release that never was, and a `--release` that would have labels converted again."""
    if stated not in RELEASES and stated[:1].isdecimal() and stated < RELEASES[-1]:
        raise InputError(file.name, line, f"PropBank has no release {stated}; it has {', '.join(RELEASES)}")
    if is_before(options.release, stated) and options.release != RELEASES[-1]:
        cause = f"says that it follows PropBank {stated}, not {options.release}; leave out --release"
        raise InputError(file.name, line, cause)
    return stated


def _treebanks(paths: list[Path]) -> Treebanks:
    listing = []
    for path in paths:
        files = [(_base_name(file.name), file.size()) for file in files_in(path) if _is_trees(file)]
        if not files:
            raise InputError(str(path), 0, f"holds no trees in files that end in {', '.join(TREE_SUFFIXES)}")
        listing += files
    return Treebanks(tuple(paths), hashlib.sha256(repr(sorted(listing)).encode()).hexdigest())


def _is_trees(file: InputFile) -> bool:
    return _base_name(file.name).endswith(TREE_SUFFIXES)


def _base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".gz")


@lru_cache(maxsize=1024)
def tree_file(treebanks: Treebanks, document: str) -> InputFile | None:
    """The file of that name; of several, the one whose folders are most like the document's."""
    folders = set(document.split("/"))
    candidates = _tree_files(treebanks).get(_base_name(document), [])
    return max(candidates, key=lambda file: len(folders & set(Path(file.name).parts)), default=None)


@lru_cache(maxsize=1)
def _tree_files(treebanks: Treebanks) -> dict[str, list[InputFile]]:
    by_name: dict[str, list[InputFile]] = {}
    for path in treebanks.paths:
        for file in filter(_is_trees, files_in(path)):
            by_name.setdefault(_base_name(file.name), []).append(file)
    return by_name


def with_digests(sources: list[AnnotationFile]) -> list[AnnotationFile]:
    return [source._replace(digest=_digest(source.file)) for source in sources]


def _digest(file: InputFile) -> str:
    """The same for a file's content whatever its name, compression, byte order mark and line endings."""
    digest = hashlib.sha256()
    with file.open() as stream:
        block = stream.read(BLOCK_BYTES).removeprefix(b"\xef\xbb\xbf")
        while block:
            digest.update(block.replace(b"\r", b""))
            block = stream.read(BLOCK_BYTES)
    return digest.hexdigest()[:32]
