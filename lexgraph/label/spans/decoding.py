"""From words to propositions: first the predicates, then their rolesets, then their arguments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexgraph.annotations.records import Filler, Predicate, pos_of_tag
from lexgraph.ids import parse_label
from lexgraph.label.candidates import Candidates, Match, Proposal, consistent, near_rolesets
from lexgraph.label.senses import Sense, unframed
from lexgraph.label.spans.features import Featuriser
from lexgraph.label.spans.network import Network, Sentences, fastest_precision, span_probabilities
from lexgraph.label.spans.targets import PART

_BATCH_WORDS = 1000
_SPANS_AT_ONCE = 2**21
_LIKELY_ARGUMENT = 0.4  # the least probability of a span with its label
_SHORTEST_MISSPELT = 5


class Labels(NamedTuple):
    tags: list[str]  # empty if the corpus had none
    predicates: list[Predicate]


class _Trigger(NamedTuple):
    row: int
    word: int
    candidates: Candidates


class Decoder:
    def __init__(self, network: Network, featuriser: Featuriser) -> None:
        self._network, self._featuriser, self._inventory = network.eval(), featuriser, featuriser.inventory
        self._labels = [parse_label(label) for label in self._inventory.labels]
        self._place = network.features.weight.device

    def label(
        self, sentences: Sequence[Sequence[str]], given: Sequence[Sequence[int]] | None = None
    ) -> list[Labels]:
        """`given` holds the words of each sentence's predicates, from 1. Without it, they are found."""
        found = [Labels([], []) for _ in sentences]
        order = sorted((n for n, forms in enumerate(sentences) if forms), key=lambda n: -len(sentences[n]))
        with torch.inference_mode(), fastest_precision(self._place):
            while order:
                count = max(1, _BATCH_WORDS // len(sentences[order[0]]))
                batch, order = order[:count], order[count:]
                words = None if given is None else [given[n] for n in batch]
                self._label([sentences[n] for n in batch], words, [found[n] for n in batch])
        return found

    def _label(
        self, forms: list[Sequence[str]], given: list[Sequence[int]] | None, found: list[Labels]
    ) -> None:
        sentences = self._network.encode(self._featuriser.words(forms, self._place))
        if tags := self._inventory.tags:
            best = self._network.tagger(sentences.vectors)[..., : len(tags)].argmax(-1).tolist()
            for own, labels, numbers in zip(forms, found, best, strict=True):
                labels.tags.extend(tags[number] for number in numbers[: len(own)])
        if given is None:
            triggers = self._find(sentences, forms)
        else:
            triggers = [self._given(forms, row, word - 1) for row, own in enumerate(given) for word in own]
        count = max(1, _SPANS_AT_ONCE // len(forms[0]) ** 2)
        for some in (triggers[start : start + count] for start in range(0, len(triggers), count)):
            senses = list(self._senses(sentences, forms, some))
            for (row, word, _), sense, rest in zip(
                some, senses, self._arguments(sentences, some, senses), strict=True
            ):
                pos = pos_of_tag("".join(found[row].tags[word : word + 1]))
                lemma = self._featuriser.lemma(forms[row][word], sense.id)
                lexicon = self._inventory.lexicon
                found[row].predicates.append(Predicate(word + 1, sense.id, *rest, 0, lexicon, pos, lemma))

    def _places(self, triggers: Sequence[_Trigger]) -> tuple[torch.Tensor, torch.Tensor]:
        rows, words = torch.tensor([trigger[:2] for trigger in triggers], device=self._place).unbind(1)
        return rows, words

    def _find(self, sentences: Sentences, forms: list[Sequence[str]]) -> list[_Trigger]:
        triggers = [
            _Trigger(row, word, candidates)
            for row, own in enumerate(forms)
            for word in range(len(own))
            if (candidates := self._featuriser.candidates(own, word))
        ]
        if not triggers:
            return []
        bags = [self._featuriser.predicate_bag(trigger.candidates) for trigger in triggers]
        scores = self._network.predicate_scores(sentences, *self._places(triggers), bags).tolist()
        return [trigger for trigger, score in zip(triggers, scores, strict=True) if score > 0]

    def _given(self, forms: list[Sequence[str]], row: int, word: int) -> _Trigger:
        aliases, form = self._inventory.aliases, forms[row][word].lower()
        spellings = self._featuriser.spellings(form)
        found = self._featuriser.candidates(forms[row], word)
        for spelling in spellings:
            found = found or near_rolesets(form, spelling, aliases)
        for spelling in () if found or len(form) < _SHORTEST_MISSPELT else spellings:
            for near, _, _ in process.extract(spelling, aliases.keys(), scorer=OSA.distance, score_cutoff=1):
                found |= {id: [Match(pos, ())] for id, pos, rest in aliases[near] if not rest}
        return _Trigger(row, word, found)

    def _senses(
        self, sentences: Sentences, forms: list[Sequence[str]], triggers: list[_Trigger]
    ) -> Iterator[Sense]:
        senses, seen = self._inventory.senses, self._inventory.seen
        options = [
            [self._featuriser.option_bag(id, matches, word, seen.get(id, 0)) for id, matches in found.items()]
            or [[]]
            for _, word, found in triggers
        ]
        best = self._network.sense_scores(sentences, *self._places(triggers), options).argmax(1).tolist()
        for (row, word, found), number in zip(triggers, best, strict=True):
            yield (
                senses[list(found)[number]]
                if found
                else unframed(self._featuriser.spellings(forms[row][word])[0])
            )

    def _arguments(
        self, sentences: Sentences, triggers: list[_Trigger], senses: list[Sense]
    ) -> Iterator[tuple[tuple[Filler, ...], tuple[int, ...]]]:
        """Each predicate's arguments, and its other words."""
        frames, roles = zip(*map(self._featuriser.frame_and_roles, senses), strict=True)
        readings = self._network.read(sentences, *self._places(triggers), frames)
        probabilities = span_probabilities(readings.spans)
        spans = (probabilities > _LIKELY_ARGUMENT).nonzero()
        proposals: list[list[Proposal]] = [[] for _ in triggers]
        if len(spans):
            joint = (
                self._network.label_scores(readings, spans, roles).softmax(1)
                * probabilities[spans.unbind(1)][:, None]
            )
            is_likely, places = joint > _LIKELY_ARGUMENT, spans.tolist()
            for (span, label), probability in zip(
                is_likely.nonzero().tolist(), joint[is_likely].tolist(), strict=True
            ):
                row, first, last = places[span]
                proposals[row].append(Proposal(probability, first + 1, last + 1, self._labels[label]))
        are_parts = (readings.roles.argmax(-1) == PART).tolist()
        for trigger, sense, own, is_part in zip(triggers, senses, proposals, are_parts, strict=True):
            chosen = sorted((first, last, label) for _, first, last, label in consistent(own))
            others = {
                word + 1
                for match in trigger.candidates.get(sense.id, ())
                for word in match.others
                if is_part[word]
            }
            parts = (word for word in sorted(others) if not any(a <= word <= b for a, b, _ in chosen))
            yield tuple(Filler(label, 0, (first, last)) for first, last, label in chosen), tuple(parts)
