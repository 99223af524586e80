"""Finding and labelling the arguments of predicates whose rolesets are chosen."""

from collections.abc import Container, Iterator, Mapping, Sequence

import numpy as np

from lexgraph.ids import Label
from lexgraph.label import candidates
from lexgraph.label.argument_features import Argument, add_argument, add_modifier, add_roles
from lexgraph.label.linear import Rows, chances
from lexgraph.label.model import Model
from lexgraph.label.senses import Sense
from lexgraph.label.syntax import Predicate
from lexgraph.label.trees import Tree

# The least chance of being an argument at all, and then of having one particular label.
_LIKELY_ARGUMENT = 0.4
_LIKELY_LABEL = 0.25

_Offer = tuple[float, int, Label]  # chance, word, label


def arguments_of(
    predicate: Predicate, senses: Mapping[int, Sense], idle: Container[str], borrows: bool
) -> list[Argument]:
    """The candidates. `senses` holds the roleset of each predicate of the sentence."""
    sense = senses[predicate.word]
    # What is learnt of `sell` serves `sale` only when aliases are unified.
    name = sense.id if borrows else f"{sense.id} {predicate.lemma} {predicate.tag}"

    def status(word: int) -> str:
        return "-" if word not in senses else "light" if senses[word].id.endswith(".LV") else "+"

    own = status(predicate.word)
    return [
        Argument(predicate, sense, name, found, f"{own} {status(found.up[-1])} {status(found.word)}")
        for found in candidates.arguments(predicate.tree, predicate.word)
        if found.path not in idle
    ]


def choose_labels(model: Model, groups: Sequence[Sequence[Argument]]) -> list[dict[int, Label]]:
    """For the candidates of each predicate, the labels by word."""
    arguments = [(number, argument) for number, group in enumerate(groups) for argument in group]
    rows = Rows()
    for _, argument in arguments:
        add_argument(rows, argument)
    scored = zip(arguments, chances(model.stages["argument"].scores(rows)[:, 0]).tolist(), strict=True)
    likely = [
        (number, argument, chance) for (number, argument), chance in scored if chance > _LIKELY_ARGUMENT
    ]
    offers: list[list[_Offer]] = [[] for _ in groups]
    shares = _label_shares(model, [argument for _, argument, _ in likely])
    for (number, argument, chance), own in zip(likely, shares, strict=True):
        offers[number] += [(chance * share, argument.candidate.word, label) for label, share in own]
    return [_assign(each) for each in offers]


def _label_shares(model: Model, arguments: Sequence[Argument]) -> Iterator[list[tuple[Label, float]]]:
    """Given that it is an argument, the chance of each of the roleset's roles and of the best modifier."""
    kinds, roles = Rows(), Rows()
    for argument in arguments:
        add_modifier(kinds, argument)
        add_roles(roles, argument)
    modifiers = chances(model.stages["modifier"].scores(kinds))
    best, certainties = modifiers.argmax(axis=1), (modifiers.max(axis=1) / modifiers.sum(axis=1)).tolist()
    prefixes = model.stages["prefix"].scores(kinds).argmax(axis=1)
    odds = iter(np.exp(model.stages["role"].scores(roles)[:, 0].clip(-60, 60)).tolist())
    for argument, modifier, certainty, prefix in zip(arguments, best, certainties, prefixes, strict=True):
        names = [*argument.sense.roles, model.conventions.modifiers[modifier]]
        own = [next(odds) for _ in names]
        total = sum(own)
        own[-1] *= certainty
        labels = (Label(name, model.conventions.prefixes[prefix]) for name in names)
        yield [(label, odd / total) for label, odd in zip(labels, own, strict=True)]


def _assign(offers: list[_Offer]) -> dict[int, Label]:
    """Likeliest first: one label to a word, and a numbered role to one word."""
    labels: dict[int, Label] = {}
    for chance, word, label in sorted(offers, reverse=True):
        if (
            chance > _LIKELY_LABEL
            and word not in labels
            and not (label.is_numbered and label in labels.values())
        ):
            labels[word] = label
    return labels


def conjuncts(tree: Tree, word: int, predicate: int) -> list[int]:
    """Those that share an argument's role. A clause joined to the predicate's own head is not one."""
    found = [other for other in tree.conjuncts(word) if other != predicate]
    if tree.heads[predicate] == word:
        return [other for other in found if tree.tags[other] != "VERB" and not tree.child(other, "cop")]
    return found
