"""Learning a model from annotated sentences and the graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexgraph.annotations.conllu import POS_OF_UPOS, Layout, Proposition, Sentence
from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.annotations.formats import format_of
from lexgraph.annotations.marks import UNFINISHED_COMMENT
from lexgraph.annotations.records import stop
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError, MissingSourceError
from lexgraph.graph.extracts import Predicates
from lexgraph.ids import SOURCE_OF, Label
from lexgraph.label.screening import UNFINISHED, UNMIGRATED, Screen, SentenceFacts
from lexgraph.label.senses import aliases_of, corpus_senses, lexicon_of, senses_of
from lexgraph.label.trees.candidates import candidate_arguments, candidate_rolesets
from lexgraph.label.trees.features import (
    ArgumentFeatures,
    PredicateFeatures,
    WordFeatures,
    add_argument,
    add_modifier,
    add_predicate,
    add_roles,
    add_senses,
)
from lexgraph.label.trees.labelling import (
    arguments_of,
    conjuncts,
    given_trigger,
    is_new_idiom,
    parsed_sentences,
    possible_triggers,
)
from lexgraph.label.trees.learning import Conventions, FeatureRows, Linear, Model, fit_classes, fit_ranking

_YES, _NO = 0, 1  # the classes of a stage that gives one score
_STRENGTH = {"predicate": 0.5, "sense": 2.0, "argument": 0.5, "role": 0.5, "modifier": 1.0, "prefix": 1.0}
Annotated = list[tuple[WordFeatures, list[Proposition]]]


def training_sentences(paths: Iterable[Path], passed_over: list[str]) -> list[Sentence]:
    """Of a folder or a zip, the CoNLL-U files. Every path must add predicates, and all in one layout."""
    sentences: list[Sentence] = []
    first_in_layout: dict[bool, str] = {}
    screen = Screen(passed_over, _facts)
    for path in paths:
        before = screen.predicates
        for file in _conllu_files(path, passed_over):
            for sentence in screen.passed(file, parsed_sentences(file, stop, propositions=True)):
                sentences.append(sentence)
                if sentence.propositions:
                    first_in_layout.setdefault(sentence.layout == "finnish", file.name)
        if screen.predicates == before:
            cause = "no predicates to learn from; give CoNLL-U with a PropBank layer that is fully migrated"
            raise InputError(str(path), 0, cause)
    if len(first_in_layout) > 1:
        edges, columns = first_in_layout[True], first_in_layout[False]
        raise LexgraphError(
            f"{edges} is in the Finnish PropBank's layout and {columns} is not: train a model on each"
        )
    return sentences


def _facts(sentence: Sentence) -> SentenceFacts:
    is_unfinished = bool(sentence.comment(UNFINISHED_COMMENT))
    flaw = UNMIGRATED if sentence.unconverted else UNFINISHED if is_unfinished else ""
    return SentenceFacts(sentence.line, len(sentence.propositions), sentence.release, flaw)


def _conllu_files(path: Path, passed_over: list[str]) -> list[InputFile]:
    files = []
    for file in files_in(path, passed_over):
        if format_of(file) == "conllu":
            files.append(file)
        else:
            passed_over.append(file.name)
    if not files and not is_container(path):
        raise InputError(
            str(path), 0, "not CoNLL-U: training needs dependency trees with a PropBank layer, or --encoder"
        )
    return files


def train(sentences: Sequence[Sentence], lexicon: Predicates, borrow: bool = True, seed: int = 0) -> Model:
    layout: Layout = next(sentence.layout for sentence in sentences if sentence.propositions)
    layout = "up-english" if layout == "plus" else layout
    written = Counter(p.roleset for sentence in sentences for p in sentence.propositions)
    prefix, renamed = lexicon_of(written, lexicon, "fi" if layout == "finnish" else "pb")
    senses = senses_of(lexicon, prefix, borrow)
    if not senses:
        raise MissingSourceError(SOURCE_OF[prefix])
    corpus = [
        (WordFeatures(HarmonisedTree(each)), [_current(p, renamed) for p in each.propositions])
        for each in sentences
    ]
    for words, propositions in corpus:
        words.predicates.update(proposition.predicate for proposition in propositions)
    uses = ((p.roleset, [label for _, label in p.arguments]) for _, found in corpus for p in found)
    senses |= corpus_senses(uses, senses)
    aliases = aliases_of(lexicon, prefix)
    _add_attested(aliases, corpus)
    release = lexicon.release if prefix == "pb" else ""
    model = Model(_conventions(corpus, layout, prefix, borrow)._replace(release=release), senses, aliases, {})
    model.stages["predicate"] = _fit_predicates(model, corpus, seed)
    model.stages["sense"] = _fit_senses(model, corpus, seed)
    model.stages.update(_fit_arguments(model, corpus, seed))
    return model


def _current(proposition: Proposition, renamed: dict[str, str]) -> Proposition:
    return proposition._replace(roleset=renamed.get(proposition.roleset, proposition.roleset))


def _add_attested(aliases: dict[str, list[tuple[str, str, str]]], corpus: Annotated) -> None:
    """A word that the corpus gives a roleset is an alias of it, whatever the lexicon says."""
    for words, propositions in corpus:
        tree = words.tree
        for word, id, _, _, _ in propositions:
            if id not in candidate_rolesets(tree, word, aliases):
                pos = POS_OF_UPOS.get(tree.tags[word], "x")
                aliases.setdefault(tree.lemmas[word].replace("#", ""), []).append((id, pos, ""))


def _conventions(corpus: Annotated, layout: Layout, prefix: str, borrow: bool) -> Conventions:
    tried: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    repeated: Counter[bool] = Counter()
    labels: set[Label] = set()
    seen: Counter[str] = Counter()
    for words, propositions in corpus:
        for predicate, id, arguments, _, _ in propositions:
            gold = dict(arguments)
            labels.update(gold.values())
            seen[id] += 1
            for word, _, path in candidate_arguments(words.tree, predicate):
                tried[path] += 1
                hits[path] += word in gold
            repeated.update(
                gold.get(o) == label for w, label in arguments for o in conjuncts(words.tree, w, predicate)
            )
    return Conventions(
        layout,
        prefix,
        borrow,
        spreads=repeated[True] > repeated[False],
        idle_paths=sorted(path for path, count in tried.items() if hits[path] < count / 200 and count > 5),
        seen=dict(seen),
        modifiers=sorted({label.role for label in labels if not label.is_numbered}) or ["ARGM-ADV"],
        prefixes=sorted({"", *(label.prefix for label in labels)}),
    )


def _fit_predicates(model: Model, corpus: Annotated, seed: int) -> Linear:
    rows, targets = FeatureRows(), []
    for words, _ in corpus:
        for trigger in possible_triggers(model, words):
            add_predicate(rows, *trigger)
            targets.append(_YES if trigger.predicate.word in words.predicates else _NO)
    return fit_classes(rows, targets, 1, _STRENGTH["predicate"], seed)


def _fit_senses(model: Model, corpus: Annotated, seed: int) -> Linear:
    rows, pairs = FeatureRows(), []
    for words, propositions in corpus:
        for word, gold, _, _, _ in propositions:
            predicate, found = given_trigger(model, words, word)
            options = [option for option in found if not is_new_idiom(model, *option)]
            if len(options) > 1:
                pairs += _pairs(len(rows), len(options), [sense.id for sense, _ in options].index(gold))
                add_senses(rows, predicate, options)
    return fit_ranking(rows, pairs, _STRENGTH["sense"], seed)


def _pairs(first_row: int, count: int, right: int) -> list[tuple[int, int]]:
    return [(first_row + right, first_row + wrong) for wrong in range(count) if wrong != right]


def _candidates(model: Model, corpus: Annotated) -> Iterator[tuple[ArgumentFeatures, Label | None]]:
    idle, borrows = frozenset(model.conventions.idle_paths), model.conventions.borrows
    for words, propositions in corpus:
        senses = {proposition.predicate: model.senses[proposition.roleset] for proposition in propositions}
        for word, _, arguments, _, _ in propositions:
            gold = dict(arguments)
            for argument in arguments_of(PredicateFeatures(words, word), senses, idle, borrows):
                yield argument, gold.get(argument.candidate.word)


def _fit_arguments(model: Model, corpus: Annotated, seed: int) -> Iterator[tuple[str, Linear]]:
    conventions = model.conventions
    rows = {stage: FeatureRows() for stage in ("argument", "modifier", "prefix", "role")}
    targets: dict[str, list[int]] = defaultdict(list)
    pairs: list[tuple[int, int]] = []
    for argument, label in _candidates(model, corpus):
        add_argument(rows["argument"], argument)
        targets["argument"].append(_YES if label else _NO)
        roles = list(argument.sense.roles)
        if label is None or (label.is_numbered and label.role not in roles):
            continue
        add_modifier(rows["prefix"], argument)
        targets["prefix"].append(conventions.prefixes.index(label.prefix))
        if not label.is_numbered:
            add_modifier(rows["modifier"], argument)
            targets["modifier"].append(conventions.modifiers.index(label.role))
        right = roles.index(label.role) if label.is_numbered else len(roles)
        pairs += _pairs(len(rows["role"]), len(roles) + 1, right)
        add_roles(rows["role"], argument)
    for stage in ("argument", "modifier", "prefix"):
        classes = conventions.classes[stage]
        yield stage, fit_classes(rows.pop(stage), targets[stage], classes, _STRENGTH[stage], seed)
    yield "role", fit_ranking(rows.pop("role"), pairs, _STRENGTH["role"], seed)
