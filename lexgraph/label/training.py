"""Learning a model from annotated sentences and the graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexgraph.annotations.conllu import POS_OF_UPOS, Layout, Proposition, Sentence
from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.annotations.formats import format_of
from lexgraph.annotations.marks import UNFINISHED_COMMENT, is_before
from lexgraph.annotations.records import stop
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError, MissingSourceError
from lexgraph.graph.extracts import Predicates
from lexgraph.ids import SOURCE_OF, Label, id_of, is_added, prefix_of, sense_spellings
from lexgraph.label.features import (
    ArgumentFeatures,
    PredicateFeatures,
    WordFeatures,
    add_argument,
    add_modifier,
    add_predicate,
    add_roles,
    add_senses,
)
from lexgraph.label.labelling import (
    arguments_of,
    conjuncts,
    given_trigger,
    is_new_idiom,
    parsed_sentences,
    possible_triggers,
)
from lexgraph.label.learning import Conventions, FeatureRows, Linear, Model, fit_classes, fit_ranking
from lexgraph.label.senses import (
    Sense,
    aliases_of,
    bare_sense,
    candidate_arguments,
    candidate_rolesets,
    senses_of,
)

MAX_TRAINING_PREDICATES = 500_000

_MOST_FROM_ANOTHER_LEXICON = 0.1  # of the predicates; a few may be in one by chance

_YES, _NO = 0, 1  # the classes of a stage that gives one score
_STRENGTH = {"predicate": 0.5, "sense": 2.0, "argument": 0.5, "role": 0.5, "modifier": 1.0, "prefix": 1.0}
Annotated = list[tuple[WordFeatures, list[Proposition]]]


def training_sentences(paths: Iterable[Path], passed_over: list[str]) -> list[Sentence]:
    """Of a folder or a zip, the CoNLL-U files. Every path must add predicates, and all in one layout."""
    sentences: list[Sentence] = []
    first_in_layout: dict[bool, str] = {}
    predicates = 0
    for path in paths:
        before = predicates
        for file in _conllu_files(path, passed_over):
            unconverted = unfinished = 0
            for sentence in parsed_sentences(file, stop, propositions=True):
                if is_before(sentence.release, "3.1"):
                    cause = f"follows PropBank {sentence.release}; convert it with `lexgraph migrate` first"
                    raise InputError(file.name, sentence.line, cause)
                # Without just that predicate, the sentence would teach that its word is none.
                if sentence.unconverted:
                    unconverted += 1
                    continue
                if sentence.comment(UNFINISHED_COMMENT):
                    unfinished += 1
                    continue
                sentences.append(sentence)
                predicates += len(sentence.propositions)
                if sentence.propositions:
                    first_in_layout.setdefault(sentence.layout == "finnish", file.name)
                if predicates > MAX_TRAINING_PREDICATES:
                    cause = f"over the limit of {MAX_TRAINING_PREDICATES:,} predicates; train on a part"
                    raise InputError(file.name, sentence.line, cause)
            if unconverted:
                passed_over.append(
                    f"the sentences of {file.name} that are not fully migrated ({unconverted:,})"
                )
            if unfinished:
                passed_over.append(
                    f"the sentences of {file.name} that are not fully annotated ({unfinished:,})"
                )
        if predicates == before:
            cause = "no predicates to learn from; give CoNLL-U with a PropBank layer that is fully migrated"
            raise InputError(str(path), 0, cause)
    if len(first_in_layout) > 1:
        edges, columns = first_in_layout[True], first_in_layout[False]
        raise LexgraphError(
            f"{edges} is in the Finnish PropBank's layout and {columns} is not: train a model on each"
        )
    return sentences


def _conllu_files(path: Path, passed_over: list[str]) -> list[InputFile]:
    files = []
    for file in files_in(path, passed_over):
        if format_of(file) == "conllu":
            files.append(file)
        else:
            passed_over.append(file.name)
    if not files and not is_container(path):
        raise InputError(str(path), 0, "not CoNLL-U: training needs dependency trees with a PropBank layer")
    return files


def train(sentences: Sequence[Sentence], lexicon: Predicates, borrow: bool = True, seed: int = 0) -> Model:
    layout: Layout = next(sentence.layout for sentence in sentences if sentence.propositions)
    layout = "up-english" if layout == "plus" else layout
    written = Counter(p.roleset for sentence in sentences for p in sentence.propositions)
    prefix, renamed = _lexicon_of(written, lexicon, "fi" if layout == "finnish" else "pb")
    senses = senses_of(lexicon, prefix, borrow)
    if not senses:
        raise MissingSourceError(SOURCE_OF[prefix])
    corpus = [
        (WordFeatures(HarmonisedTree(each)), [_current(p, renamed) for p in each.propositions])
        for each in sentences
    ]
    for words, propositions in corpus:
        words.predicates.update(proposition.predicate for proposition in propositions)
    senses |= _own_senses(corpus, senses)
    aliases = aliases_of(lexicon, prefix)
    _add_attested(aliases, corpus)
    release = lexicon.release if prefix == "pb" else ""
    model = Model(_conventions(corpus, layout, prefix, borrow)._replace(release=release), senses, aliases, {})
    model.stages["predicate"] = _fit_predicates(model, corpus, seed)
    model.stages["sense"] = _fit_senses(model, corpus, seed)
    model.stages.update(_fit_arguments(model, corpus, seed))
    return model


def _lexicon_of(written: Counter[str], lexicon: Predicates, usual: str) -> tuple[str, dict[str, str]]:
    """The prefix of the lexicon that has most of these ids, and its own spelling of each that it has.

    `usual` is the layout's, which another must outdo. Any language may be written in any layout.
    """
    keys = set(lexicon.rolesets)

    def own_ids(prefix: str) -> dict[str, str]:
        # English corpora name rolesets as PropBank 3.1 did, and a model as the graph does.
        renamed = lexicon.renamed if prefix == "pb" else {}
        found = {}
        for id in written:
            spelt = (f"{prefix}:{one}" for one in sense_spellings(id.removeprefix(f"{prefix}:")))
            if key := next(filter(keys.__contains__, spelt), renamed.get(id)):
                found[id] = id_of(key)
        return found

    def share(ids: Iterable[str]) -> float:
        return sum(written[id] for id in ids) / written.total()

    added = sorted({prefix_of(key) for key in keys if is_added(key)})
    known = {prefix: own_ids(prefix) for prefix in dict.fromkeys((usual, "pb", "fi", *added))}
    best = max(known, key=lambda prefix: share(known[prefix]))
    best = best if share(known[best]) >= 1 / 2 else usual
    for prefix, ids in known.items():
        if share(others := ids.keys() - known[best].keys()) > _MOST_FROM_ANOTHER_LEXICON:
            cause = f"the files have rolesets of both {best} and {prefix}, such as {min(others)}"
            raise LexgraphError(f"{cause}: train a model on each")
    return best, known[best]


def _current(proposition: Proposition, renamed: dict[str, str]) -> Proposition:
    return proposition._replace(roleset=renamed.get(proposition.roleset, proposition.roleset))


def _own_senses(corpus: Annotated, known: dict[str, Sense]) -> dict[str, Sense]:
    """Those that the lexicon lacks, such as `have.LV`, with the roles that the corpus gives them."""
    roles: dict[str, set[str]] = defaultdict(set)
    for _, propositions in corpus:
        for _, id, arguments, _, _ in propositions:
            if id not in known:
                roles[id].update(label.role for _, label in arguments if label.is_numbered)
    return {id: bare_sense(id, labels) for id, labels in roles.items()}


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
