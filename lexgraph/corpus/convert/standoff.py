"""Stand-off lines, resolved to words where the user has the trees."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from lexgraph.annotations.formats import OnError
from lexgraph.annotations.standoff import Pointer, StandoffLine, frame_file_id, read_standoff
from lexgraph.annotations.tags import WORD_CLASS
from lexgraph.annotations.trees import Node, Tree, read_trees
from lexgraph.archives import InputFile
from lexgraph.corpus.convert.phrases import POS_OF_CLASS, phrase_argument, voice_of
from lexgraph.corpus.inputs import Options, stated_release, tree_file
from lexgraph.corpus.records import Argument, Instance
from lexgraph.errors import InputError
from lexgraph.ids import headword_of
from lexgraph.text import may_be_form

# The release that each dialect's files were labelled with, and what their predicates are.
_DIALECTS = {"release": ("3.1", ""), "propbank1": ("1.0", "v"), "nombank": ("1.0", "n")}
_VOICES = {"a": "active", "p": "passive"}


def instances(file: InputFile, options: Options, on_error: OnError) -> Iterator[Instance]:
    name, language = file.name, options.language or "en"
    records: Iterable[StandoffLine] = read_standoff(file, on_error)
    if options.trees:
        # NomBank is in the order of its nouns, and each file of trees should be parsed once.
        records = sorted(records, key=lambda record: record.document)
    for record in records:
        line, _, dialect, document, tree, token, _, roleset, pointers, inflection, stated = record
        usual, pos = _DIALECTS[dialect]
        release = stated_release(file, line, stated, options) if stated else options.release or usual
        key, lemma = _key_and_lemma(roleset, dialect)
        voice = _VOICES.get(inflection[4:], "")
        arguments = tuple(
            [_unresolved(p) or _chain(p, token, voice) for p in pointers if _is_argument(p[1][0])]
        )
        fields = (name, line, document, tree, "", token + 1, str(token), key, release)
        instance = tuple.__new__(Instance, (*fields, language, lemma, pos, voice, "", arguments))
        if options.trees and (treebank := tree_file(options.trees, document)):
            trees = _trees(treebank, options)
            try:
                instance = _resolved(instance, record, trees)
            except LookupError as error:
                on_error(InputError(name, line, f"{treebank.name} has no {error}; is it another edition?"))
                continue
        yield instance


@lru_cache(maxsize=2**14)
def _key_and_lemma(roleset: str, dialect: str) -> tuple[str, str]:
    key = f"nb:{frame_file_id(roleset)}" if dialect == "nombank" else f"pb:{roleset}"
    return key, headword_of(roleset)


@lru_cache(maxsize=256)
def _is_argument(role: str) -> bool:
    return role.startswith("ARG")


@lru_cache(maxsize=2**15)
def _unresolved(pointer: Pointer) -> Argument | None:
    """None for a chain, whose place depends on the predicate's."""
    return None if "*" in pointer.nodes else _placed(pointer, _starts(pointer)[0])


def _chain(pointer: Pointer, token: int, voice: str) -> Argument:
    # The link nearest to the predicate is the trace, which shows where the argument belongs.
    starts = _starts(pointer)
    return _placed(pointer, min(starts, key=None if voice == "passive" else lambda start: abs(start - token)))


@lru_cache(maxsize=2**15)
def _starts(pointer: Pointer) -> list[int]:
    return [link[0][0] for link in pointer.chain()]


@lru_cache(maxsize=2**15)
def _placed(pointer: Pointer, token: int) -> Argument:
    role, prefix, suffix = pointer.label
    # PropBank 1.0 writes the preposition after the label: `ARG2-to`, but `ARG2-PRD`.
    marker = suffix[1:].lower() if suffix != suffix.upper() else ""
    return Argument(prefix + role, suffix, token + 1, pointer=pointer.nodes, marker=marker)


@lru_cache(maxsize=1)
def _trees(file: InputFile, _options: Options) -> list[Tree]:
    return list(read_trees(file))


def _resolved(instance: Instance, record: StandoffLine, trees: list[Tree]) -> Instance:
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
    pos = instance.pos or POS_OF_CLASS.get(WORD_CLASS[tree.tags[predicate]], "other")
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
    lemma = record.lemma[:-2] if record.lemma.endswith(("-v", "-n", "-j")) else record.lemma
    is_verb = record.dialect == "propbank1" or WORD_CLASS[tag] == "verb"
    return may_be_form(word, lemma, is_verb) or may_be_form(word, headword_of(record.roleset), is_verb)


def _node(tree: Tree, token: int, height: int) -> Node:
    node = tree.node(token, height)
    if not node:
        raise LookupError(f"node {token}:{height}")
    return node


def _links(tree: Tree, pointer: Pointer, others: list[Pointer]) -> list[list[Node]]:
    """The nodes of a chain, then what its traces and the line's `LINK-` pointers add to it."""
    links = [[_node(tree, *place) for place in link] for link in pointer.chain()]
    links += [[tree.antecedent(link[0])] for link in links]
    for other in others:
        linked = [[_node(tree, *place) for place in link] for link in other.chain()]
        if any(link in links for link in linked):
            links += linked
    return links


def _argument(bare: Argument, links: list[list[Node]], tree: Tree, predicate: int, voice: str) -> Argument:
    function = _function(min((link[0] for link in links), key=lambda n: abs(n.start - predicate)), voice)
    spans = [
        (link[0].label.startswith("WH"), sorted({w for node in link for w in range(node.start, node.end)}))
        for link in links
    ]
    # The noun that a relative pronoun stands for is a better filler than the pronoun.
    spoken = sorted((span for span in spans if span[1]), key=lambda span: span[0])
    if not spoken:
        return bare._replace(start=links[0][0].start + 1, function=function)
    found = phrase_argument(bare.role, tree.words, tree.tags, spoken[0][1], predicate, tree.parents)
    marker = bare.marker or (found.marker if function in ("oblique", "clause") else "")
    return found._replace(suffix=bare.suffix, pointer=bare.pointer, function=function, marker=marker)


def _function(node: Node, voice: str) -> str:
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
