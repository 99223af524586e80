"""From trees to propositions: predicates, then rolesets, then arguments, a batch of sentences at a time."""

from collections.abc import Sequence

from lexgraph.annotations.conllu import Proposition, Sentence
from lexgraph.ids import Label
from lexgraph.label.arguments import arguments_of, choose_labels, conjuncts
from lexgraph.label.candidates import Match
from lexgraph.label.model import Model
from lexgraph.label.senses import Sense
from lexgraph.label.syntax import Predicate, Words
from lexgraph.label.trees import Tree
from lexgraph.label.triggers import choose_senses, find_triggers, given_trigger


def label_sentences(
    model: Model, sentences: Sequence[Sentence], given: Sequence[Sequence[int]] | None = None
) -> list[list[Proposition]]:
    """`given` holds the words of each sentence's predicates; without it, they are found."""
    trees = [Words(Tree(sentence)) for sentence in sentences]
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
    senses: dict[Words, dict[int, Sense]] = {words: {} for words in trees}
    for predicate, (sense, _) in zip(predicates, chosen, strict=True):
        senses[predicate.words][predicate.word] = sense
    idle, borrows = frozenset(model.conventions.idle_paths), model.conventions.borrows
    groups = [arguments_of(predicate, senses[predicate.words], idle, borrows) for predicate in predicates]
    propositions: dict[Words, list[Proposition]] = {words: [] for words in trees}
    for predicate, choice, labels in zip(predicates, chosen, choose_labels(model, groups), strict=True):
        propositions[predicate.words].append(_proposition(model, predicate, *choice, labels))
    return list(propositions.values())


def _proposition(
    model: Model, predicate: Predicate, sense: Sense, matches: Sequence[Match], labels: dict[int, Label]
) -> Proposition:
    tree, word = predicate.tree, predicate.word
    if model.conventions.spreads:
        labels = {other: labels[first] for first in labels for other in conjuncts(tree, first, word)} | labels
    others = {other for match in matches for other in match.others if other not in labels}
    particles = tuple(other for other in sorted(others) if tree.relations[other] == "compound:prt")
    return Proposition(word, sense.id, tuple(sorted(labels.items())), particles)
