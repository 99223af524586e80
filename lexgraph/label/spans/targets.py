"""What the network is to learn: annotated sentences and the lexicon's examples, with the right answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lexgraph import data
from lexgraph.annotations.records import FORM, XPOS, Annotation, Filler, Predicate, words_of
from lexgraph.errors import MissingSourceError
from lexgraph.graph.extracts import PlacedExample, Predicates
from lexgraph.ids import SOURCE_OF, id_of, parse_label, prefix_of
from lexgraph.label.candidates import MAX_SENTENCE_WORDS, Match
from lexgraph.label.senses import aliases_of, corpus_senses, lexicon_of, senses_of
from lexgraph.label.spans.features import (
    Featuriser,
    Inventory,
    Matcher,
    frame_features,
    match_features,
    predicate_features,
    role_features,
    sense_features,
)
from lexgraph.label.spans.network import Bag

EXAMPLE = "example"  # in place of a layout
UNKNOWN = -100  # which PyTorch's losses pass over
OUTSIDE, PART = 0, 1  # a word's classes before the labels

_MARGIN_WORDS = 2
_TRACE = re.compile(r"\[?\*\S*|[\[\]]")
_BRACKET = re.compile(r"\(([^\s(*)=-]+)[^\s(*)]*|\)")


def examples_of(placed: Iterable[PlacedExample], inventory: Inventory) -> Iterator[Annotation]:
    """Each is cut to its predicate and arguments and a few words around them, which saves time."""
    matcher, labels = Matcher(inventory.aliases, inventory.lemmas), set(inventory.labels)
    for key, text, spans in placed:
        if prefix_of(key) != inventory.lexicon or id_of(key) not in inventory.senses:
            continue
        tokens = [token for token in re.finditer(r"\S+", text) if not _TRACE.fullmatch(token[0])]
        covered = [
            (words, parse_label(label)._replace(suffix=""))
            for start, end, label in spans
            if (
                words := [
                    at for at, token in enumerate(tokens) if token.start() < end and start < token.end()
                ]
            )
        ]
        own = [word for words, label in covered if label.role == "rel" for word in words]
        arguments = [(words, label) for words, label in covered if str(label) in labels]
        used = [*own, *(word for words, _ in arguments for word in words)]
        if not own or len(set(used)) < len(used) or max(used) - min(used) > MAX_SENTENCE_WORDS:
            continue
        forms = [token[0] for token in tokens]
        word = next((word for word in own if id_of(key) in matcher.candidates(forms, word)), None)
        if word is None:
            continue
        start = max(0, min(used) - _MARGIN_WORDS)
        fillers = tuple(Filler(label, 0, (w[0] + 1 - start, w[-1] + 1 - start)) for w, label in arguments)
        parts = tuple(other + 1 - start for other in own if other != word)
        predicate = Predicate(word + 1 - start, id_of(key), fillers, parts)
        yield Annotation(words_of(forms[start : max(used) + 1 + _MARGIN_WORDS]), (predicate,), layout=EXAMPLE)


def forms_of(annotation: Annotation) -> list[str]:
    return [word[FORM] for word in annotation.words]


def inventory_of(
    corpus: Sequence[Annotation], lexicon: Predicates, irregular: Iterable[tuple[str, str]], borrow: bool
) -> tuple[Inventory, list[Annotation]]:
    """With no features and nothing of the encoder yet. The corpus comes back with the graph's ids."""
    usual = "fi" if corpus[0].layout == "finnish" else "pb"
    prefix, renamed = lexicon_of(
        Counter(p.roleset for each in corpus for p in each.predicates), lexicon, usual
    )
    if not (senses := senses_of(lexicon, prefix, borrow)):
        raise MissingSourceError(SOURCE_OF[prefix])
    corpus = [
        each._replace(predicates=tuple(_current(p, renamed) for p in each.predicates)) for each in corpus
    ]
    predicates = [predicate for each in corpus for predicate in each.predicates]
    senses |= corpus_senses(((p.roleset, [f.label for f in p.fillers]) for p in predicates), senses)
    lemmas = defaultdict(list)
    if prefix == "pb":
        listed = [(form, lemma) for lemma, forms in data.table("irregular-forms").items() for form in forms]
        for form, lemma in dict.fromkeys([*listed, *irregular]):
            lemmas[form].append(lemma)
    aliases = {
        word: [a for a in found if a[0] in senses] for word, found in aliases_of(lexicon, prefix).items()
    }
    _add_attested(aliases, Matcher(aliases, lemmas), corpus)
    brackets = Counter(label for each in corpus for _, _, label in _constituents(each))
    return Inventory(
        prefix,
        lexicon.release if prefix == "pb" else "",
        Counter(each.language for each in corpus).most_common(1)[0][0] or "en",
        senses,
        aliases,
        dict(lemmas),
        dict(Counter(predicate.roleset for predicate in predicates)),
        sorted({"ARG0", *(str(filler.label) for predicate in predicates for filler in predicate.fillers)}),
        sorted({word[XPOS] for each in corpus for word in each.words} - {"_"}),
        sorted(brackets),
        _hyphenated(corpus),
    ), corpus


def _current(predicate: Predicate, renamed: dict[str, str]) -> Predicate:
    fillers = (
        f._replace(label=f.label._replace(suffix="")) for f in predicate.fillers if f.label.is_argument
    )
    return predicate._replace(
        roleset=renamed.get(predicate.roleset, predicate.roleset), fillers=tuple(fillers)
    )


def _add_attested(
    aliases: dict[str, list[tuple[str, str, str]]], matcher: Matcher, corpus: Sequence[Annotation]
) -> None:
    """A word that the corpus gives a roleset is an alias of it, whatever the lexicon says."""
    for each in corpus:
        forms = forms_of(each)
        for predicate in each.predicates:
            if predicate.roleset not in matcher.candidates(forms, predicate.word - 1):
                spellings, lemma = matcher.spellings(forms[predicate.word - 1]), each.lemma_of(predicate)
                spelling = (
                    lemma if lemma in spellings else forms[predicate.word - 1].lower().replace("’", "'")
                )
                aliases.setdefault(spelling, []).append((predicate.roleset, "x", ""))


def _hyphenated(corpus: Sequence[Annotation]) -> list[str] | None:
    """The English Web Treebank has `e-mail` as one word, and `15-year` as three."""
    joined, parted = Counter[str](), Counter[str]()
    for each in corpus:
        forms = [form.lower() for form in forms_of(each)]
        joined.update(form.partition("-")[0] for form in forms if re.fullmatch(r"[^\W\d]+-[^\W\d]+", form))
        parted.update(form for form, following in pairwise(forms) if following == "-")
    if joined.total() >= parted.total():
        return None
    return sorted(part for part, count in joined.items() if count > max(1, parted[part]))


def _constituents(annotation: Annotation) -> list[tuple[int, int, str]]:
    """Of its phrase-structure tree, if it has one, each before those that hold it."""
    found, opened = [], []
    for word, cell in enumerate(annotation.columns.get("parse", ())):
        for label in _BRACKET.findall(cell):
            if label:
                opened.append((word, label))
            elif opened:
                first, label = opened.pop()
                found.append((first, word, label))
    return [constituent for constituent in found if constituent[2] not in ("TOP", "ROOT", "S1")]


def features_of(inventory: Inventory, sentences: Sequence[Annotation]) -> list[str]:
    """Those that at least two predicates have. Any other would only be learnt by heart."""
    matcher, counts = Matcher(inventory.aliases, inventory.lemmas), Counter[str]()
    for each in sentences:
        forms = forms_of(each)
        for predicate in each.predicates:
            word, id = predicate.word - 1, predicate.roleset
            candidates = matcher.candidates(forms, word)
            for option, matches in candidates.items():
                counts.update(
                    match_features(
                        inventory.senses[option], matches, word, _seen(inventory, each, id, option)
                    )
                )
            if each.layout != EXAMPLE:
                counts.update(predicate_features(inventory.senses, candidates))
    for id, count in Counter(p.roleset for each in sentences for p in each.predicates).items():
        sense = inventory.senses[id]
        roles = (feature for role in sense.roles for feature in role_features(sense, role))
        counts.update(dict.fromkeys([*sense_features(sense), *frame_features(sense), *roles], count))
    return sorted(feature for feature, count in counts.items() if count > 1)


def _seen(inventory: Inventory, annotation: Annotation, right: str, option: str) -> int | None:
    return None if annotation.layout == EXAMPLE else inventory.seen.get(option, 0) - (option == right)


class PredicateTarget(NamedTuple):
    word: int
    options: list[Bag]  # the right one first
    frame: Bag
    roles: list[Bag | None]
    spans: list[tuple[int, int, int]]  # first and last word, and label
    classes: list[int]  # of each word


class Target(NamedTuple):
    forms: list[str]
    is_example: bool
    tags: list[int]
    brackets: list[list[int]]  # for each word, the largest phrases that start and that end there
    phrases: list[tuple[int, int]]
    triggers: list[tuple[int, Bag, bool]]  # each word that has candidates, and whether it is a predicate
    predicates: list[PredicateTarget]


def target_of(annotation: Annotation, featuriser: Featuriser) -> Target:
    inventory, forms, is_example = featuriser.inventory, forms_of(annotation), annotation.layout == EXAMPLE
    tags = [UNKNOWN if word[XPOS] == "_" else inventory.tags.index(word[XPOS]) for word in annotation.words]
    constituents = _constituents(annotation)
    brackets = [[len(inventory.brackets) if constituents else UNKNOWN] * 2 for _ in forms]
    for first, last, label in constituents:
        brackets[first][0] = brackets[last][1] = inventory.brackets.index(label)
    phrases = [constituent[:2] for constituent in constituents]
    if phrases:  # an argument may also be a single word
        phrases += [(word, word) for word in range(len(forms))]
    words = {predicate.word - 1 for predicate in annotation.predicates}
    triggers = [
        (word, featuriser.predicate_bag(candidates), word in words)
        for word in range(0 if is_example else len(forms))
        if (candidates := featuriser.candidates(forms, word))
    ]
    predicates = [_predicate_target(annotation, forms, each, featuriser) for each in annotation.predicates]
    return Target(forms, is_example, tags, brackets, phrases, triggers, predicates)


def _predicate_target(
    annotation: Annotation, forms: list[str], predicate: Predicate, featuriser: Featuriser
) -> PredicateTarget:
    inventory, word, id = featuriser.inventory, predicate.word - 1, predicate.roleset
    candidates = {id: [Match("near", ())]} | featuriser.candidates(forms, word)
    options = [
        featuriser.option_bag(option, matches, word, _seen(inventory, annotation, id, option))
        for option, matches in candidates.items()
    ]
    sense, classes, spans = inventory.senses[id], [OUTSIDE] * len(forms), []
    for own in (predicate.word, *predicate.parts):
        classes[own - 1] = PART
    for label, _, span, _, _ in predicate.fillers:
        first, last = (span[0] - 1, span[1] - 1) if span else (word, word)
        # The network marks no span that holds its predicate or overlaps another.
        if not any(classes[first : last + 1]):
            number = inventory.labels.index(str(label))
            classes[first : last + 1] = [PART + 1 + number] * (last + 1 - first)
            spans.append(
                (first, last, UNKNOWN if label.is_numbered and label.role not in sense.roles else number)
            )
    return PredicateTarget(word, options, *featuriser.frame_and_roles(sense), spans, classes)
