"""What a corpus stores of an annotation: each predicate's instance, with its arguments.

Words are numbered from 1. Rollenwechsel-English is too large for a record each, and `corpus/segments.py`
turns it into the same fields a column at a time. So does `corpus/standoff_columns.py` for stand-off lines
without trees, by the functions here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from lexgraph.annotations.arguments import Argument, analysis_of, phrase_argument, voice_of
from lexgraph.annotations.conllu import SENTENCES_FOR_LANGUAGE, language_in_name
from lexgraph.annotations.formats import (
    ReadingOptions,
    Treebanks,
    read_annotations,
    root_of,
    stated_release,
    tree_file,
)
from lexgraph.annotations.framenet import ElementSpan, FrameSentence, read_framenet
from lexgraph.annotations.heads import WORD_CLASS
from lexgraph.annotations.records import FORM, Annotation, OnError
from lexgraph.annotations.standoff import (
    DIALECTS,
    Dialect,
    PennNode,
    PennTree,
    Pointer,
    StandoffLine,
    frame_file_id,
    read_standoff,
    read_trees,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import UMR, Label, headword_of, pos_suffix
from lexgraph.text import may_be_form

_POS_OF_CLASS = {"verb": "v", "noun": "n", "plural": "n", "name": "n", "adjective": "j"}

_VOICES = {"a": "active", "p": "passive"}
_POS = {"v": "v", "n": "n", "a": "j"}


class Instance(NamedTuple):
    file: str
    line: int
    document: str
    sentence: int  # its number in the document, or in the file
    text: str  # the sentence's words, with a space between each two
    position: int  # the predicate's word; without `text`, its token with empty elements counted
    token: str  # a stand-off line's
    roleset: str  # a key, as labelled: `pb:buy.01`, `fn:Commerce_buy`, or `pb:buy` where no sense is given
    release: str  # of the lexicon that it was labelled with; empty where no sense is given
    language: str
    lemma: str
    pos: str  # v, n, j, other; empty when unknown
    voice: str  # active, passive; empty when unknown
    id: str  # FrameNet's own, after the kind of file: `lexUnit/7`; empty in the other formats
    arguments: tuple[Argument, ...]


def read_instances(
    file: InputFile, format: str, options: ReadingOptions, on_error: OnError
) -> Iterator[Instance]:
    """Stand-off lines and FrameNet's files have trees and layers that an `Annotation` lacks."""
    if format == "standoff":
        return _of_standoff(file, options, on_error)
    if format == "framenet":
        return _of_framenet(file, options, on_error)
    annotations = read_annotations(file, format, on_error, options.words)
    if options.languages_of_ids and not (options.language or language_in_name(file)):
        first = list(islice(annotations, SENTENCES_FOR_LANGUAGE))
        options, annotations = _by_ids(options, first), chain(first, annotations)
    return chain.from_iterable(instances_of(file, each, options) for each in annotations if each.predicates)


def _by_ids(options: ReadingOptions, annotations: Iterable[Annotation]) -> ReadingOptions:
    """A file whose rolesets are mostly an added lexicon's is in that lexicon's language."""
    known = options.languages_of_ids
    counts = Counter(known.get(one.roleset, "") for each in annotations for one in each.predicates)
    language = max(counts, key=counts.__getitem__, default="")
    return options._replace(language=language)


def instances_of(file: InputFile, annotation: Annotation, options: ReadingOptions) -> Iterator[Instance]:
    language, name, usual = options.language or annotation.language, file.name, annotation.usual_release
    analysis = analysis_of(annotation, language)
    forms = "\t".join([word[FORM] for word in annotation.words]) if annotation.has_words else ""
    text = forms.replace(" ", "\N{NO-BREAK SPACE}").replace("\t", " ")
    # Without words, only its id tells a sentence from that of another file.
    document = annotation.document or ("" if text else annotation.id)
    if annotation.release and annotation.layout != "finnish":
        usual = stated_release(file, annotation.line - len(annotation.comments), annotation.release, options)
    number = annotation.number
    for predicate in annotation.predicates:
        position, word_class, voice, arguments = analysis.of(predicate)
        lemma, line = annotation.lemma_of(predicate), predicate.line
        pos = _POS_OF_CLASS.get(word_class, "other") if word_class else predicate.pos
        if predicate.roleset:
            is_english = language == "en" and predicate.lexicon == UMR
            key = f"pb:{predicate.roleset}" if is_english else predicate.key
            release = predicate.release or options.release or usual
        else:
            key, release = f"pb:{lemma}", ""
        place = name, line, document, number, text, position, ""
        yield tuple.__new__(Instance, (*place, key, release, language, lemma, pos, voice, "", arguments))


def _of_standoff(file: InputFile, options: ReadingOptions, on_error: OnError) -> Iterator[Instance]:
    """Its pointers are resolved to words where the user has the trees."""
    name = file.name
    records: Iterable[StandoffLine] = read_standoff(file, on_error)
    if options.trees:
        # NomBank is in the order of its nouns, and each file of trees should be parsed once.
        records = sorted(records, key=lambda record: record.document)
    for record in records:
        line, _, dialect, document, tree, token, _, roleset, pointers, inflection, stated = record
        labelling = line_labelling(file, line, dialect, roleset, inflection, stated, options)
        arguments = tuple([_unresolved(p, token, labelling[-1]) for p in pointers if p.label.is_argument])
        instance = Instance(name, line, document, tree, "", token + 1, str(token), *labelling, "", arguments)
        if options.trees and (treebank := tree_file(options.trees, document)):
            trees = _trees(treebank, options.trees)
            try:
                instance = _resolved(instance, record, trees)
            except LookupError as error:
                on_error(InputError(name, line, f"{treebank.name} has no {error}; is it another edition?"))
                continue
        yield instance


def line_labelling(
    file: InputFile,
    line: int,
    dialect: Dialect,
    roleset: str,
    inflection: str,
    stated: str,
    options: ReadingOptions,
) -> tuple[str, str, str, str, str, str]:
    """The fields of a stand-off line's instance from `roleset` to `voice`."""
    usual, pos = DIALECTS[dialect]
    key = f"nb:{frame_file_id(roleset)}" if dialect == "nombank" else f"pb:{roleset}"
    release = stated_release(file, line, stated, options) if stated else options.release or usual
    return key, release, options.language or "en", headword_of(roleset), pos, _VOICES.get(inflection[4:], "")


@lru_cache(maxsize=2**15)
def _unresolved(pointer: Pointer, token: int, voice: str) -> Argument:
    role, suffix, marker = label_fields(pointer.label)
    start = own_link(pointer.starts(), token, voice) + 1
    return Argument(role, suffix, start, pointer=pointer.nodes, marker=marker)


@lru_cache(maxsize=1024)
def label_fields(label: Label) -> tuple[str, str, str]:
    """A pointer's `role`, `suffix` and `marker`."""
    role, prefix, suffix = label
    # PropBank 1.0 writes the preposition after the label: `ARG2-to`, but `ARG2-PRD`.
    return prefix + role, suffix, suffix[1:].lower() if suffix != suffix.upper() else ""


def own_link(starts: list[int], token: int, voice: str) -> int:
    """The link of a chain that is nearest to the predicate is the trace, where the argument belongs."""
    if voice == "passive":
        return min(starts)
    nearest = starts[0]
    for start in starts:
        if abs(start - token) < abs(nearest - token):
            nearest = start
    return nearest


@lru_cache(maxsize=1)
def _trees(file: InputFile, _treebanks: Treebanks) -> list[PennTree]:
    return list(read_trees(file))


def _resolved(instance: Instance, record: StandoffLine, trees: list[PennTree]) -> Instance:
    if record.tree >= len(trees):
        raise LookupError(f"tree {record.tree}")
    tree = trees[record.tree]
    predicate = _node(tree, record.token, 0).head
    if predicate < 0:
        raise LookupError(f"word at token {record.token}")
    if instance.language == "en" and not _is_predicate(record, tree.words[predicate], tree.tags[predicate]):
        raise LookupError(
            f"form of {instance.lemma!r} at token {record.token}, but {tree.words[predicate]!r}"
        )
    pos = instance.pos or _POS_OF_CLASS.get(WORD_CLASS[tree.tags[predicate]], "other")
    voice = instance.voice or (voice_of(tree.tags, predicate) if pos == "v" else "")
    relatives = [p for p in record.pointers if p.label.role.startswith("LINK-")]
    pointers = [p for p in record.pointers if p.label.is_argument]
    arguments = tuple(
        _argument(bare, _links(tree, pointer, relatives), tree, predicate, voice)
        for bare, pointer in zip(instance.arguments, pointers, strict=True)
    )
    return instance._replace(
        text=" ".join(tree.words), position=predicate + 1, pos=pos, voice=voice, arguments=arguments
    )


def _is_predicate(record: StandoffLine, word: str, tag: str) -> bool:
    # OntoNotes writes the lemma with its part of speech: `run-n`.
    lemma = record.lemma[:-2] if pos_suffix(record.lemma) else record.lemma
    is_verb = record.dialect == "propbank1" or WORD_CLASS[tag] == "verb"
    return may_be_form(word, lemma, is_verb) or may_be_form(word, headword_of(record.roleset), is_verb)


def _node(tree: PennTree, token: int, height: int) -> PennNode:
    node = tree.node(token, height)
    if not node:
        raise LookupError(f"node {token}:{height}")
    return node


def _links(tree: PennTree, pointer: Pointer, others: list[Pointer]) -> list[list[PennNode]]:
    """The nodes of a chain, then what its traces and the line's `LINK-` pointers add to it."""
    links = [[_node(tree, *place) for place in link] for link in pointer.chain()]
    links += [[tree.antecedent(link[0])] for link in links]
    for other in others:
        linked = [[_node(tree, *place) for place in link] for link in other.chain()]
        if any(link in links for link in linked):
            links += linked
    return links


def _argument(
    bare: Argument, links: list[list[PennNode]], tree: PennTree, predicate: int, voice: str
) -> Argument:
    function = _phrase_function(
        min((link[0] for link in links), key=lambda n: abs(n.start - predicate)), voice
    )
    spans = [
        (link[0].label.startswith("WH"), sorted({w for node in link for w in range(node.start, node.end)}))
        for link in links
    ]
    # The noun that a relative pronoun stands for is a better filler than the pronoun.
    overt = sorted((span for span in spans if span[1]), key=lambda span: span[0])
    if not overt:
        return bare._replace(start=links[0][0].start + 1, function=function)
    found = phrase_argument(bare.role, tree.words, tree.tags, overt[0][1], predicate, tree.parents)
    marker = bare.marker or (found.marker if function in ("oblique", "clause") else "")
    return found._replace(suffix=bare.suffix, pointer=bare.pointer, function=function, marker=marker)


def _phrase_function(node: PennNode, voice: str) -> str:
    while node.parent and not node.children:
        if len(node.parent.children) > 1:
            return "modifier"
        node = node.parent
    if "-SBJ" in node.label:
        return "subject"
    if node.category == "PP":
        return "oblique"
    if node.category.startswith("S"):
        return "clause"
    if "-PRD" in node.label:
        return "complement"
    if node.category == "NP" and node.parent and node.parent.category == "VP":
        return "subject" if voice == "passive" and node.start == node.end else "object"
    return "oblique" if "-LGS" in node.label else "modifier"


def _of_framenet(file: InputFile, options: ReadingOptions, on_error: OnError) -> Iterator[Instance]:
    """The frame stands where a roleset would, and its elements are the roles."""
    document = file.name.rpartition("/")[2].removesuffix(".gz").removesuffix(".xml")
    root = root_of(file)
    for number, sentence in enumerate(read_framenet(file, on_error), 1):
        text = " ".join(sentence.words)
        for target in sentence.targets:
            id = f"{root}/{target.id}" if target.id else ""
            if id in options.repeated:
                continue
            lemma, _, pos = target.unit.rpartition(".")
            word = target.words[0]
            yield Instance(
                file.name,
                target.line,
                document,
                number,
                text,
                word + 1,
                "",
                f"fn:{target.frame}",
                options.release or "1.7",
                options.language or "en",
                lemma.partition("[")[0].partition("(")[0].strip(" _").replace(" ", "_").lower(),
                _POS.get(pos, "other"),
                voice_of(sentence.tags, word) if pos == "v" else "",
                id,
                tuple(_frame_element(sentence, filler, word) for filler in target.fillers),
            )


def _frame_element(sentence: FrameSentence, filler: ElementSpan, target: int) -> Argument:
    if not filler.words:
        return Argument(filler.element, function="understood")
    argument = phrase_argument(filler.element, sentence.words, sentence.tags, filler.words, target)
    if filler.layer > 1:
        return argument._replace(function="second layer", marker="")
    if filler.function in ("Ext", "Obj"):
        function = "subject" if filler.function == "Ext" else "object"
    elif filler.phrase.startswith(("S", "VP", "QUO")):
        function = "clause"
    else:
        function = "oblique" if filler.phrase.startswith("PP") else "modifier"
    # FrameNet calls the by-phrase of a passive external.
    return argument._replace(function="oblique" if argument.marker == "by" else function)
