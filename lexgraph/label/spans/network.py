"""The neural network.

The pretrained encoder reads a sentence once, which is most of the work. From its vectors come each word's
tag, whether it is a predicate, and its roleset. A small LSTM then reads those vectors again for each
predicate, and scores every span as an argument. Spans compete, as no two arguments overlap, so a span's
probability is summed over all the ways to cut the sentence (a semi-Markov CRF). Likely spans get a label.

What the graph says of a roleset or role is a *bag* of features, each with a learnt vector.
Words count from 0.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

Bag = Sequence[int]

SHAPES = 8  # of a word's capitals and digits
_WIDTH = 384
_PREDICATE_WIDTH = 256
_PREDICATE_LAYERS = 2
_SMALL = 64
_DISTANCE = 24  # all words that are further from the predicate are alike in that
_DROPOUT = 0.2
_IMPOSSIBLE = -1e4


class Words(NamedTuple):
    """Sentences as the encoder takes them. One that is too long for it has several rows of pieces."""

    pieces: Tensor  # [row, piece]
    is_piece: Tensor  # and not padding
    ends: Tensor  # [sentence, word, 2]: its first and last piece, counted through all rows
    shapes: Tensor  # [sentence, word]
    lengths: Tensor
    is_example: Tensor  # the lexicon's examples mark fewer modifiers, and show rare senses as often as any


class Sizes(NamedTuple):
    features: int
    tags: int
    brackets: int
    label_roles: Sequence[int]  # for each label, its numbered role counted from 1, or 0 for a modifier


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fastest_precision(place: torch.device) -> AbstractContextManager[Any]:
    """Numbers of 16 bits are over twice as fast where the processor has them, and far slower where not."""
    if place.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(place.type, torch.bfloat16, enabled=is_native)


class _TwoWayLSTM(nn.Module):
    """PyTorch's own reads padding into the backward pass, unless it is given a form that is much slower."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.forwards, self.backwards = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        count, length, _ = words.shape
        places = torch.arange(length, device=words.device)
        mirrored = (lengths[:, None] - 1 - places) % length
        order = (mirrored + length * torch.arange(count, device=words.device)[:, None]).flatten()

        def mirror(vectors: Tensor) -> Tensor:
            return vectors.flatten(0, 1).index_select(0, order).view(count, length, -1)

        normal = _dropped(self.norm(words), self.training)
        return words + 2 * torch.cat(
            [self.forwards(normal)[0], mirror(self.backwards(mirror(normal))[0])], -1
        )


def _dropped(words: Tensor, training: bool) -> Tensor:
    """The same dimensions in all of a sentence's words. Drawing for each word takes longer than the LSTM."""
    return words * functional.dropout(torch.ones_like(words[:, :1]), _DROPOUT) if training else words


def _layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _at(vectors: Tensor, rows: Tensor, words: Tensor) -> Tensor:
    return vectors.flatten(0, 1).index_select(0, rows * vectors.shape[1] + words)


class Sentences(NamedTuple):
    vectors: Tensor  # [sentence, word, width]
    lengths: Tensor
    phrases: Tensor  # [sentence, first, last]: the log odds that the span is a constituent


class Readings(NamedTuple):
    """A sentence as seen from each predicate."""

    vectors: Tensor  # [predicate, word, width]
    words: Tensor  # the predicates' own
    roles: Tensor  # [predicate, word, class]: outside, part of the predicate, or inside a label's span
    spans: Tensor  # [predicate, first, last]


class Network(nn.Module):
    def __init__(self, encoder: Any, sizes: Sizes) -> None:
        super().__init__()
        self.encoder, self.label_roles = encoder, list(sizes.label_roles)
        width, narrow, labels = _WIDTH, _PREDICATE_WIDTH, len(sizes.label_roles)
        self.word = nn.Linear(2 * encoder.config.hidden_size, width)
        self.shape, self.origin = nn.Embedding(SHAPES, width), nn.Embedding(2, width)
        self.context, self.norm = _TwoWayLSTM(width), nn.LayerNorm(width)
        self.features = nn.EmbeddingBag(sizes.features, _SMALL, mode="sum", sparse=True)
        self.tagger = nn.Linear(width, sizes.tags)
        self.brackets = nn.Linear(width, 2 * sizes.brackets)
        self.phrase_ends = _layers(width, narrow, 2 * _SMALL)
        self.finder = _layers(width, narrow, _SMALL + 1)
        self.chooser = _layers(width, width, _SMALL)
        self.as_word, self.as_predicate = nn.Linear(width, narrow), nn.Linear(width, 2 * narrow)
        self.as_partner, self.as_sense = nn.Linear(width, narrow), nn.Linear(_SMALL, narrow)
        self.distance = nn.Embedding(2 * _DISTANCE + 1, narrow)
        self.readers = nn.ModuleList(_TwoWayLSTM(narrow) for _ in range(_PREDICATE_LAYERS))
        self.reading_norm = nn.LayerNorm(narrow)
        self.word_role = nn.Linear(narrow, labels + 2)
        self.span_ends = nn.Linear(narrow, 2 * _SMALL + 3)
        self.labeller = nn.Sequential(nn.Dropout(_DROPOUT), _layers(4 * narrow, width, labels + _SMALL))
        for table in (self.features, self.shape, self.origin):
            nn.init.zeros_(table.weight)
        nn.init.normal_(self.distance.weight, std=0.5)

    def encode(self, words: Words) -> Sentences:
        pieces = self.encoder(input_ids=words.pieces, attention_mask=words.is_piece).last_hidden_state
        ends = pieces.flatten(0, 1).index_select(0, words.ends.flatten()).view(*words.shapes.shape, -1)
        vectors = self.word(ends) + self.shape(words.shapes) + self.origin(words.is_example)[:, None]
        vectors = _dropped(self.norm(self.context(vectors, words.lengths)), self.training)
        firsts, lasts = self.phrase_ends(vectors).chunk(2, -1)
        return Sentences(vectors, words.lengths, (firsts @ lasts.mT).float() / 4 - 2)

    def _summed(self, bags: Sequence[Bag]) -> Tensor:
        place = self.features.weight.device
        ids = torch.from_numpy(np.fromiter(chain.from_iterable(bags), np.int64)).to(place)
        sizes = torch.tensor([len(bag) for bag in bags], device=place)
        starts = torch.tensor([0, *accumulate(map(len, bags))][:-1], device=place)
        summed: Tensor = self.features(ids, starts) * (sizes[:, None] + 1) ** -0.25
        return summed

    def predicate_scores(
        self, sentences: Sentences, rows: Tensor, words: Tensor, bags: Sequence[Bag]
    ) -> Tensor:
        """The log odds that each of these words is a predicate."""
        asked: Tensor = self.finder(_at(sentences.vectors, rows, words)).float()
        return asked[:, 0] + (asked[:, 1:] * self._summed(bags)).sum(-1)

    def sense_scores(
        self, sentences: Sentences, rows: Tensor, words: Tensor, options: Sequence[Sequence[Bag]]
    ) -> Tensor:
        """[predicate, option]"""
        asked = self.chooser(_at(sentences.vectors, rows, words)).float() + _SMALL**-0.5
        counts = torch.tensor([len(bags) for bags in options], device=rows.device)
        vectors = self._summed([*chain.from_iterable(options)])
        scores: Tensor = (asked.repeat_interleave(counts, 0) * vectors).sum(-1)
        exists = torch.arange(int(counts.max()), device=rows.device) < counts[:, None]
        return scores.new_full(exists.shape, _IMPOSSIBLE).masked_scatter(exists, scores)

    def read(self, sentences: Sentences, rows: Tensor, words: Tensor, senses: Sequence[Bag]) -> Readings:
        lengths, places = (
            sentences.lengths[rows],
            torch.arange(sentences.vectors.shape[1], device=rows.device),
        )
        own, gate = self.as_predicate(_at(sentences.vectors, rows, words))[:, None].chunk(2, -1)
        vectors = self.as_word(sentences.vectors).index_select(0, rows)
        vectors = vectors + gate * self.as_partner(sentences.vectors).index_select(0, rows)
        vectors = vectors + (own + self.as_sense(self._summed(senses))[:, None])
        vectors = vectors + self.distance((places - words[:, None]).clamp(-_DISTANCE, _DISTANCE) + _DISTANCE)
        for reader in self.readers:
            vectors = reader(vectors, lengths)
        vectors = self.reading_norm(vectors)
        firsts, lasts, rest = self.span_ends(vectors).split([_SMALL, _SMALL, 3], -1)
        first, last, inside = rest.float().unbind(-1)
        total = inside.cumsum(1)
        spans = (
            (firsts @ lasts.mT).float() / 8 + (first + inside - total)[:, :, None] + (last + total)[:, None]
        )
        spans = spans + functional.logsigmoid(sentences.phrases).index_select(0, rows) / 2
        side = (places - words[:, None]).sign().masked_fill(places >= lengths[:, None], 0)
        is_possible = (side[:, :, None] * side[:, None] == 1) & (places[:, None] <= places)
        return Readings(
            vectors, words, self.word_role(vectors).float(), spans.where(is_possible, _IMPOSSIBLE)
        )

    def label_scores(
        self, readings: Readings, spans: Tensor, roles: Sequence[Sequence[Bag | None]]
    ) -> Tensor:
        """[span, label]. A span is (predicate, first, last). A role that the roleset lacks is None."""
        rows, firsts, lasts = spans.unbind(1)
        totals = functional.pad(readings.vectors.float().cumsum(1), (0, 0, 1, 0))
        mean = (_at(totals, rows, lasts + 1) - _at(totals, rows, firsts)) / (lasts + 1 - firsts)[:, None]
        ends = [_at(readings.vectors, rows, words) for words in (firsts, lasts, readings.words[rows])]
        scores, asked = (
            self.labeller(torch.cat([mean, *ends], -1)).float().split([len(self.label_roles), _SMALL], -1)
        )
        traits = self._summed([bag or () for own in roles for bag in own]).view(len(roles), -1, _SMALL)
        lacks = torch.tensor([[bag is None for bag in own] for own in roles], device=spans.device)
        fit = (traits.index_select(0, rows) * (asked[:, None] + _SMALL**-0.5)).sum(-1)
        labelled: Tensor = (
            scores + functional.pad(fit.masked_fill(lacks[rows], _IMPOSSIBLE), (1, 0))[:, self.label_roles]
        )
        return labelled


@torch.no_grad()
def span_probabilities(spans: Tensor) -> Tensor:
    """Of each span, over all sets of spans that do not overlap. A word outside them all scores 0."""
    count, length, _ = spans.shape
    # The sums from the right are those from the left, over the sentence turned round.
    by_last = torch.cat([spans.mT, spans.flip(1, 2)])
    sums = spans.new_zeros(2 * count, length + 1)
    for last in range(length):
        ending_here = (sums[:, : last + 1] + by_last[:, last, : last + 1]).logsumexp(1)
        sums[:, last + 1] = torch.logaddexp(sums[:, last], ending_here)
    before, after = sums[:count], sums[count:].flip(1)
    # The floor keeps clear of numbers so small that processors take a slow path for them.
    return (before[:, :-1, None] + spans + after[:, None, 1:] - before[:, -1, None, None]).clamp(-40, 0).exp()
