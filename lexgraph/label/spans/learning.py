"""Fitting the network: the order of the batches, the loss, and one step."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim import AdamW, Optimizer, SparseAdam

from lexgraph.label.spans.features import Featuriser
from lexgraph.label.spans.network import Network, Sentences, fastest_precision, span_probabilities
from lexgraph.label.spans.targets import UNKNOWN, Target

_BATCH_PIECES = 600
# For an encoder of MiniLM's size. A wider or deeper one needs smaller steps.
_ENCODER_RATE, _ENCODER_SIZE = 3e-4, 384 * 6
_OWN_RATE, _FEATURE_RATE = 1.5e-3, 6e-3
_WARM_UP = 0.05
_EXAMPLE_SHARE = 0.2  # of the lexicon's examples, read in each epoch


def examples_an_epoch(examples: int, sentences: int) -> int:
    """They are never to outnumber the corpus's sentences."""
    return int(min(examples * _EXAMPLE_SHARE, sentences))


def batches_of(
    targets: Sequence[Target], featuriser: Featuriser, epochs: int, count: int, seed: int
) -> list[list[int]]:
    """All of a training's, as places among the targets. Each epoch has the next `count` examples."""
    chance = random.Random(seed)
    sizes = [2 + sum(len(featuriser.pieces(form)) for form in target.forms) for target in targets]
    corpus, examples = ([n for n, t in enumerate(targets) if t.is_example == kind] for kind in (False, True))
    batches = []
    for epoch in range(epochs):
        drawn = [examples[n % len(examples)] for n in range(epoch * count, (epoch + 1) * count)]
        own = [batch for group in (corpus, drawn) for batch in _batched(group, sizes, chance)]
        batches += chance.sample(own, len(own))
    return batches


def _batched(group: list[int], sizes: list[int], chance: random.Random) -> Iterator[list[int]]:
    """Sentences of a like length go together."""
    batch, longest = list[int](), 0
    for number in sorted(group, key=lambda number: sizes[number] + 2 * chance.random()):
        if batch and max(longest, sizes[number]) * (len(batch) + 1) > _BATCH_PIECES:
            yield batch
            batch, longest = [], 0
        batch.append(number)
        longest = max(longest, sizes[number])
    if batch:
        yield batch


class Learner:
    def __init__(self, network: Network, featuriser: Featuriser, steps: int) -> None:
        self._network, self._featuriser, self._steps = network.train(), featuriser, steps
        self._place = network.features.weight.device
        # Were they to move, the words that the corpus lacks would be left behind.
        network.encoder.get_input_embeddings().requires_grad_(False)
        for name, module in network.encoder.named_modules():
            # Drawing a number for each pair of pieces is slow, and the other dropouts are enough.
            if isinstance(module, torch.nn.Dropout) and name.endswith("attention.self.dropout"):
                module.p = 0
        config = network.encoder.config
        slower = min(1, _ENCODER_SIZE / (config.hidden_size * config.num_hidden_layers))
        pretrained = [weights for weights in network.encoder.parameters() if weights.requires_grad]
        own = [w for name, w in network.named_parameters() if not name.startswith(("encoder", "features"))]
        self._dense = [*pretrained, *own]
        groups = [{"params": pretrained, "peak": _ENCODER_RATE * slower}, {"params": own, "peak": _OWN_RATE}]
        self.optimisers: list[Optimizer] = [
            AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
            SparseAdam(
                [{"params": [network.features.weight], "peak": _FEATURE_RATE}], betas=(0.5, 0.999), eps=1e-5
            ),
        ]

    def step(self, number: int, batch: Sequence[Target]) -> None:
        done = (number + 0.5) / self._steps
        for group in (group for optimiser in self.optimisers for group in optimiser.param_groups):
            group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        with fastest_precision(self._place):
            words = self._featuriser.words([each.forms for each in batch], self._place, batch[0].is_example)
            sentences = self._network.encode(words)
            losses = [*self._word_losses(sentences, batch), *self._predicate_losses(sentences, batch)]
        loss = torch.stack(losses).sum() / _BATCH_PIECES
        self._network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._dense, 1, foreach=True)
        for optimiser in self.optimisers:
            optimiser.step()

    def _tensor(self, values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=self._place)

    def _missed(self, scores: Tensor, right: Sequence[list[int]]) -> Tensor:
        """Of a class for each word."""
        padded = self._tensor([row + [UNKNOWN] * (scores.shape[1] - len(row)) for row in right])
        return functional.cross_entropy(scores.flatten(0, 1), padded.flatten(), reduction="sum")

    def _word_losses(self, sentences: Sentences, batch: Sequence[Target]) -> Iterator[Tensor]:
        """Tags and phrases are no part of the answer's score, but learning them makes for better spans."""
        network = self._network
        yield self._missed(network.tagger(sentences.vectors), [each.tags for each in batch]) / 3
        if phrases := [(row, *span) for row, each in enumerate(batch) for span in each.phrases]:
            for side, scores in enumerate(network.brackets(sentences.vectors).chunk(2, -1)):
                yield self._missed(scores, [[pair[side] for pair in each.brackets] for each in batch]) / 3
            right = torch.zeros_like(sentences.phrases)
            right[self._tensor(phrases).unbind(1)] = 1
            is_word = right.diagonal(0, 1, 2)
            counts = (is_word[:, :, None] * is_word[:, None]).triu()
            yield (
                functional.binary_cross_entropy_with_logits(sentences.phrases, right, counts, reduction="sum")
                / 2
            )
        if triggers := [(row, *trigger) for row, each in enumerate(batch) for trigger in each.triggers]:
            rows, words, bags, are_predicates = zip(*triggers, strict=True)
            scores = network.predicate_scores(sentences, self._tensor(rows), self._tensor(words), bags)
            right = self._tensor(are_predicates).float()
            yield functional.binary_cross_entropy_with_logits(scores, right, reduction="sum") / 2

    def _predicate_losses(self, sentences: Sentences, batch: Sequence[Target]) -> Iterator[Tensor]:
        if not (predicates := [predicate for each in batch for predicate in each.predicates]):
            return
        rows = self._tensor([row for row, each in enumerate(batch) for _ in each.predicates])
        network, words = self._network, self._tensor([predicate.word for predicate in predicates])
        senses = network.sense_scores(sentences, rows, words, [each.options for each in predicates])
        yield -senses.log_softmax(1)[:, 0].sum()
        readings = network.read(sentences, rows, words, [each.frame for each in predicates])
        yield self._missed(readings.roles, [each.classes for each in predicates]) / 10
        # A span's gradient is its probability, less 1 if it is right. So the CRF's sums need no derivative.
        excess = span_probabilities(readings.spans)
        if spans := [(row, *span) for row, each in enumerate(predicates) for span in each.spans]:
            places, labels = self._tensor(spans).tensor_split([3], 1)
            excess[places.unbind(1)] -= 1
            scores = network.label_scores(readings, places, [each.roles for each in predicates])
            yield functional.cross_entropy(scores, labels[:, 0], reduction="sum")
        yield (excess * readings.spans).sum()
