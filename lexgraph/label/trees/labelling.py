"""From trees to propositions: first the predicates, then their rolesets, then their arguments."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexgraph.annotations.conllu import POS_OF_UPOS, Proposition, Sentence, predicate_words, read_conllu
from lexgraph.annotations.dependencies import HarmonisedTree, why_not_universal
from lexgraph.annotations.formats import format_of
from lexgraph.annotations.records import UPOS, Annotation, Filler, OnError, Predicate, lemma_in, stop
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label
from lexgraph.label.candidates import MAX_SENTENCE_WORDS, TOO_LONG, Match, Proposal, consistent, near_rolesets
from lexgraph.label.inputs import TypedText, in_batches
from lexgraph.label.senses import Sense, unframed
from lexgraph.label.trees.candidates import candidate_arguments, candidate_rolesets
from lexgraph.label.trees.features import (
    ArgumentFeatures,
    PredicateFeatures,
    SenseOptions,
    WordFeatures,
    add_argument,
    add_modifier,
    add_predicate,
    add_roles,
    add_senses,
)
from lexgraph.label.trees.learning import FeatureRows, Model, probabilities

NEEDS_TREES = "run a Universal Dependencies parser on the text first, or train a model with --encoder"
_WORDS_AT_ONCE = 4000

# The least probability of being an argument at all, and then of having one particular label.
_LIKELY_ARGUMENT = 0.4
_LIKELY_LABEL = 0.25


def label_file(
    model: Model, file: InputFile, keep_predicates: bool = False, on_error: OnError = stop
) -> Iterator[tuple[Sentence, list[Proposition]]]:
    """In order, a few thousand words at a time."""
    # A pipe cannot be read twice, so its sentences have to speak for themselves.
    if isinstance(file, TypedText) or (file.path.is_file() and file.size() and format_of(file) != "conllu"):
        raise InputError(file.name, 0, f"not CoNLL-U; {NEEDS_TREES}")
    sentences = parsed_sentences(file, on_error, propositions=False)
    for batch in in_batches(sentences, _WORDS_AT_ONCE):
        given = [predicate_words(sentence) for sentence in batch] if keep_predicates else None
        yield from zip(batch, label_sentences(model, batch, given), strict=True)


def as_annotation(sentence: Sentence, propositions: Sequence[Proposition], lexicon: str) -> Annotation:
    predicates = tuple(
        Predicate(
            word, id, tuple(Filler(label, head) for head, label in arguments), particles, lexicon=lexicon
        )
        for word, id, arguments, particles, _ in propositions
    )
    return Annotation(
        sentence.words, predicates, sentence.line, id=sentence.comment("sent_id"), tree=sentence
    )


def known_verbs(model: Model, sentence: Sentence) -> list[bool]:
    """Whether the model knows each verb's lemma. Where it knows few, the text is in another language."""
    return [lemma_in(row) in model.aliases for row in sentence.words if row[UPOS] in ("VERB", "AUX")]


def parsed_sentences(file: InputFile, on_error: OnError, propositions: bool) -> Iterator[Sentence]:
    for sentence in read_conllu(file, on_error, propositions):
        if cause := TOO_LONG if len(sentence.words) > MAX_SENTENCE_WORDS else why_not_universal(sentence):
            on_error(InputError(file.name, sentence.line_of(1), cause))
        else:
            yield sentence


def label_sentences(
    model: Model, sentences: Sequence[Sentence], given: Sequence[Sequence[int]] | None = None
) -> list[list[Proposition]]:
    """`given` holds the words of each sentence's predicates; without it, they are found."""
    trees = [WordFeatures(HarmonisedTree(sentence)) for sentence in sentences]
    if given is None:
        found = find_triggers(model, trees)
    else:
        found = [
            [given_trigger(model, words, word) for word in ids]
            for words, ids in zip(trees, given, strict=True)
        ]
    triggers = [trigger for each in found for trigger in each]
    predicates = [trigger.predicate for trigger in triggers]
    for predicate in predicates:
        predicate.words.predicates.add(predicate.word)
    chosen = list(choose_senses(model, triggers))
    senses: dict[WordFeatures, dict[int, Sense]] = {words: {} for words in trees}
    for predicate, (sense, _) in zip(predicates, chosen, strict=True):
        senses[predicate.words][predicate.word] = sense
    idle, borrows = frozenset(model.conventions.idle_paths), model.conventions.borrows
    groups = [arguments_of(predicate, senses[predicate.words], idle, borrows) for predicate in predicates]
    propositions: dict[WordFeatures, list[Proposition]] = {words: [] for words in trees}
    for predicate, choice, labels in zip(predicates, chosen, choose_labels(model, groups), strict=True):
        propositions[predicate.words].append(_proposition(model, predicate, *choice, labels))
    return list(propositions.values())


def _proposition(
    model: Model,
    predicate: PredicateFeatures,
    sense: Sense,
    matches: Sequence[Match],
    labels: dict[int, Label],
) -> Proposition:
    tree, word = predicate.tree, predicate.word
    if model.conventions.spreads:
        labels = {other: labels[first] for first in labels for other in conjuncts(tree, first, word)} | labels
    others = {other for match in matches for other in match.others if other not in labels}
    particles = tuple(other for other in sorted(others) if tree.relations[other] == "compound:prt")
    return Proposition(word, sense.id, tuple(sorted(labels.items())), particles)


class Trigger(NamedTuple):
    predicate: PredicateFeatures
    options: SenseOptions


def possible_triggers(model: Model, words: WordFeatures) -> Iterator[Trigger]:
    tree = words.tree
    for word in tree.words:
        if tree.tags[word] in POS_OF_UPOS:
            options = _options(model, candidate_rolesets(tree, word, model.aliases))
            if options:
                yield Trigger(PredicateFeatures(words, word), options)


def given_trigger(model: Model, words: WordFeatures, word: int) -> Trigger:
    tree = words.tree
    options = _options(model, candidate_rolesets(tree, word, model.aliases))
    options = options or _options(model, near_rolesets(tree.forms[word], tree.lemmas[word], model.aliases))
    return Trigger(PredicateFeatures(words, word), options)


def _options(model: Model, found: dict[str, list[Match]]) -> SenseOptions:
    return [(model.senses[id], found[id]) for id in sorted(found) if id in model.senses]


def find_triggers(model: Model, sentences: Sequence[WordFeatures]) -> list[list[Trigger]]:
    possible = [list(possible_triggers(model, words)) for words in sentences]
    rows = FeatureRows()
    for triggers in possible:
        for trigger in triggers:
            add_predicate(rows, *trigger)
    scores = iter(model.stages["predicate"].scores(rows)[:, 0].tolist())
    return [[t for t in triggers if next(scores) > 0 or _new_idioms(model, t)] for triggers in possible]


def choose_senses(model: Model, triggers: Sequence[Trigger]) -> Iterator[tuple[Sense, Sequence[Match]]]:
    rows = FeatureRows()
    choices = [_new_idioms(model, trigger) or trigger.options for trigger in triggers]
    for trigger, options in zip(triggers, choices, strict=True):
        if len(options) > 1:
            add_senses(rows, trigger.predicate, options)
    scores = iter(model.stages["sense"].scores(rows)[:, 0].tolist())
    for trigger, options in zip(triggers, choices, strict=True):
        if len(options) > 1:
            yield max(options, key=lambda _: next(scores))
        else:
            yield options[0] if options else (unframed(trigger.predicate.lemma), ())


def is_new_idiom(model: Model, sense: Sense, matches: Sequence[Match]) -> bool:
    """The corpus never uses it. It may be older than the roleset, and then says nothing against it."""
    return sense.id not in model.conventions.seen and all(match.pos == "m" for match in matches)


def _new_idioms(model: Model, trigger: Trigger) -> SenseOptions:
    """Those that are all there, with a verb and a noun: `jump on the bandwagon`, but not `cut it`."""
    if trigger.predicate.tag != "VERB":
        return []
    tags = trigger.predicate.tree.tags
    return [
        (sense, matches)
        for sense, matches in trigger.options
        if is_new_idiom(model, sense, matches) and any(tags[w] == "NOUN" for m in matches for w in m.others)
    ]


def arguments_of(
    predicate: PredicateFeatures, senses: Mapping[int, Sense], idle: Container[str], borrows: bool
) -> list[ArgumentFeatures]:
    """The candidates. `senses` holds the roleset of each predicate of the sentence."""
    sense = senses[predicate.word]
    # What is learnt of `sell` serves `sale` only when aliases are unified.
    name = sense.id if borrows else f"{sense.id} {predicate.lemma} {predicate.tag}"

    def status(word: int) -> str:
        return "-" if word not in senses else "light" if senses[word].id.endswith(".LV") else "+"

    own = status(predicate.word)
    return [
        ArgumentFeatures(predicate, sense, name, found, f"{own} {status(found.up[-1])} {status(found.word)}")
        for found in candidate_arguments(predicate.tree, predicate.word)
        if found.path not in idle
    ]


def choose_labels(model: Model, groups: Sequence[Sequence[ArgumentFeatures]]) -> list[dict[int, Label]]:
    """For the candidates of each predicate, the labels by word."""
    arguments = [(number, argument) for number, group in enumerate(groups) for argument in group]
    rows = FeatureRows()
    for _, argument in arguments:
        add_argument(rows, argument)
    scored = zip(arguments, probabilities(model.stages["argument"].scores(rows)[:, 0]).tolist(), strict=True)
    likely = [
        (number, argument, probability)
        for (number, argument), probability in scored
        if probability > _LIKELY_ARGUMENT
    ]
    proposals: list[list[Proposal]] = [[] for _ in groups]
    shares = _label_shares(model, [argument for _, argument, _ in likely])
    for (number, argument, probability), own in zip(likely, shares, strict=True):
        word = argument.candidate.word
        found = (Proposal(probability * share, word, word, label) for label, share in own)
        proposals[number] += [proposal for proposal in found if proposal.probability > _LIKELY_LABEL]
    return [{chosen.first: chosen.label for chosen in consistent(each)} for each in proposals]


def _label_shares(model: Model, arguments: Sequence[ArgumentFeatures]) -> Iterator[list[tuple[Label, float]]]:
    """If it is an argument, the probability of each of its roleset's roles and of the best modifier."""
    kinds, roles = FeatureRows(), FeatureRows()
    for argument in arguments:
        add_modifier(kinds, argument)
        add_roles(roles, argument)
    modifiers = probabilities(model.stages["modifier"].scores(kinds))
    best, confidences = modifiers.argmax(axis=1), (modifiers.max(axis=1) / modifiers.sum(axis=1)).tolist()
    prefixes = model.stages["prefix"].scores(kinds).argmax(axis=1)
    odds = iter(np.exp(model.stages["role"].scores(roles)[:, 0].clip(-60, 60)).tolist())
    for argument, modifier, confidence, prefix in zip(arguments, best, confidences, prefixes, strict=True):
        names = [*argument.sense.roles, model.conventions.modifiers[modifier]]
        own = [next(odds) for _ in names]
        total = sum(own)
        own[-1] *= confidence
        labels = (Label(name, model.conventions.prefixes[prefix]) for name in names)
        yield [(label, odd / total) for label, odd in zip(labels, own, strict=True)]


def conjuncts(tree: HarmonisedTree, word: int, predicate: int) -> list[int]:
    """Those that share an argument's role. A clause joined to the predicate's own head is not one."""
    found = [other for other in tree.conjuncts(word) if other != predicate]
    if tree.heads[predicate] == word:
        return [other for other in found if tree.tags[other] != "VERB" and not tree.child(other, "cop")]
    return found
