"""Finding the predicates, and choosing their rolesets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexgraph.label import candidates
from lexgraph.label.candidates import LETTER_OF_TAG, Match
from lexgraph.label.linear import Rows
from lexgraph.label.model import Model
from lexgraph.label.predicate_features import Options, add_predicate, add_senses
from lexgraph.label.senses import Sense, bare_sense
from lexgraph.label.syntax import Predicate, Words


class Trigger(NamedTuple):
    predicate: Predicate
    options: Options


def possible_triggers(model: Model, words: Words) -> Iterator[Trigger]:
    tree = words.tree
    for word in tree.words:
        if tree.tags[word] in LETTER_OF_TAG:
            options = _options(model, candidates.rolesets(tree, word, model.aliases))
            if options:
                yield Trigger(Predicate(words, word), options)


def given_trigger(model: Model, words: Words, word: int) -> Trigger:
    options = _options(model, candidates.rolesets(words.tree, word, model.aliases))
    options = options or _options(model, candidates.near_rolesets(words.tree, word, model.aliases))
    return Trigger(Predicate(words, word), options)


def _options(model: Model, found: dict[str, list[Match]]) -> Options:
    return [(model.senses[id], found[id]) for id in sorted(found) if id in model.senses]


def find_triggers(model: Model, sentences: Sequence[Words]) -> list[list[Trigger]]:
    possible = [list(possible_triggers(model, words)) for words in sentences]
    rows = Rows()
    for triggers in possible:
        for trigger in triggers:
            add_predicate(rows, *trigger)
    scores = iter(model.stages["predicate"].scores(rows)[:, 0].tolist())
    return [[t for t in triggers if next(scores) > 0 or _new_idioms(model, t)] for triggers in possible]


def choose_senses(model: Model, triggers: Sequence[Trigger]) -> Iterator[tuple[Sense, Sequence[Match]]]:
    rows = Rows()
    choices = [_new_idioms(model, trigger) or trigger.options for trigger in triggers]
    for trigger, options in zip(triggers, choices, strict=True):
        if len(options) > 1:
            add_senses(rows, trigger.predicate, options)
    scores = iter(model.stages["sense"].scores(rows)[:, 0].tolist())
    for trigger, options in zip(triggers, choices, strict=True):
        if len(options) > 1:
            yield max(options, key=lambda _: next(scores))
        else:
            yield options[0] if options else (_unframed(trigger.predicate), ())


def _unframed(predicate: Predicate) -> Sense:
    """`.00` is the field's way to say that a predicate has no roleset yet."""
    lemma = "_".join(predicate.lemma.replace("#", "").replace("|", " ").split())
    return bare_sense(f"{lemma}.00", ("ARG0", "ARG1"))


def is_new_idiom(model: Model, sense: Sense, matches: Sequence[Match]) -> bool:
    """The corpus never uses it. It may be older than the roleset, and then says nothing against it."""
    return sense.id not in model.conventions.seen and all(match.pos == "m" for match in matches)


def _new_idioms(model: Model, trigger: Trigger) -> Options:
    """Those that are all there, with a verb and a noun: `jump on the bandwagon`, but not `cut it`."""
    if trigger.predicate.tag != "VERB":
        return []
    tags = trigger.predicate.tree.tags
    return [
        (sense, matches)
        for sense, matches in trigger.options
        if is_new_idiom(model, sense, matches) and any(tags[w] == "NOUN" for m in matches for w in m.others)
    ]
