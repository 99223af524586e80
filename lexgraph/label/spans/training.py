"""Training a span labeller from start to end, in a way that can be taken up again after a kill."""

import gc
import hashlib
import pickle
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import torch

from lexgraph.annotations.records import Annotation
from lexgraph.errors import InputError
from lexgraph.files import replacing
from lexgraph.graph.connection import Connection
from lexgraph.graph.extracts import irregular_forms, placed_examples, predicates
from lexgraph.label.spans.features import Featuriser
from lexgraph.label.spans.learning import Learner, batches_of, examples_an_epoch
from lexgraph.label.spans.model import FORMAT_VERSION, Encoder, save
from lexgraph.label.spans.network import Network, device
from lexgraph.label.spans.targets import examples_of, features_of, inventory_of, target_of

EPOCHS = 6
_FEWEST_WORDS = 150_000  # by default, a small corpus is read more often
_FIRST_SAVE_S = 5
_WORK_TO_SAVING = 100  # by time
_CHECKPOINT_KEY = "lexgraph training"


class Settings(NamedTuple):
    epochs: int | None = None
    borrow: bool = True
    seed: int = 0


class Training:
    """`done` of its `steps` are done: more than none if `checkpoint` holds the same training."""

    def __init__(
        self,
        corpus: Sequence[Annotation],
        graph: Connection,
        encoder: Encoder,
        settings: Settings,
        checkpoint: Path,
    ) -> None:
        epochs, borrow, self._seed = settings
        saved, self._checkpoint, self.device = _read(checkpoint), checkpoint, device()
        inventory, sentences = inventory_of(corpus, predicates(graph), irregular_forms(graph), borrow)
        inventory = inventory._replace(specials=encoder.specials, most_pieces=encoder.most_pieces)
        examples = list(examples_of(placed_examples(graph), inventory)) if borrow else []
        random.Random(self._seed).shuffle(examples)
        per_epoch = examples_an_epoch(len(examples), len(sentences))
        words = sum(len(each.words) for each in [*sentences, *examples[:per_epoch]])
        epochs = epochs or max(EPOCHS, min(10 * EPOCHS, _FEWEST_WORDS // words))
        sentences += examples[: per_epoch * epochs]
        self.examples = len(sentences) - len(corpus)
        self._featuriser = Featuriser(
            inventory._replace(features=features_of(inventory, sentences)), encoder.tokenizer
        )
        self._targets = [target_of(sentence, self._featuriser) for sentence in sentences]
        self._batches = batches_of(self._targets, self._featuriser, epochs, per_epoch, self._seed)
        self.steps, self.done = len(self._batches), 0
        torch.manual_seed(self._seed)
        self._network = Network(encoder.module, self._featuriser.inventory.sizes).to(self.device)
        self._learner = Learner(self._network, self._featuriser, self.steps)
        self._digest = self._digest_of_inputs()
        self.is_stale = bool(saved) and saved[_CHECKPOINT_KEY] != self._digest
        if saved and not self.is_stale:
            self.done = saved["done"]
            self._network.load_state_dict(saved["network"])
            for optimiser, state in zip(self._learner.optimisers, saved["optimisers"], strict=True):
                optimiser.load_state_dict(state)

    def _digest_of_inputs(self) -> str:
        digest = hashlib.sha256(repr((FORMAT_VERSION, self._seed, self._batches)).encode())
        for target in self._targets:
            digest.update(repr(target).encode())
        for name, weights in self._network.encoder.named_parameters():
            digest.update(name.encode() + weights.detach().flatten()[:1000].cpu().numpy().tobytes())
        return digest.hexdigest()

    def run(self, progress: Callable[[int], None]) -> None:
        """`progress` is told how many steps are done. A resumed training ends with the same weights."""
        due = time.monotonic() + _FIRST_SAVE_S
        with _for_speed():
            while self.done < self.steps:
                torch.manual_seed(self._seed * self.steps + self.done)
                self._learner.step(self.done, [self._targets[number] for number in self._batches[self.done]])
                self.done += 1
                if (start := time.monotonic()) > due:
                    self._save_checkpoint()
                    due = time.monotonic() + _WORK_TO_SAVING * (time.monotonic() - start)
                progress(self.done)

    def _save_checkpoint(self) -> None:
        optimisers = [optimiser.state_dict() for optimiser in self._learner.optimisers]
        state = {"done": self.done, "network": self._network.state_dict(), "optimisers": optimisers}
        with replacing(self._checkpoint) as file:
            try:
                torch.save({_CHECKPOINT_KEY: self._digest, **state}, file)
            except RuntimeError as error:  # PyTorch hides a full disk behind its own complaint
                raise error.__context__ if isinstance(error.__context__, OSError) else error from None

    def save(self, file: BinaryIO) -> None:
        save(self._network, self._featuriser, file)


def _read(checkpoint: Path) -> dict[str, Any]:
    if not checkpoint.exists():
        return {}
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError):
        saved = None
    if not isinstance(saved, dict) or _CHECKPOINT_KEY not in saved:
        raise InputError(str(checkpoint), 0, "is in the way of the training's saved state; move or delete it")
    return saved


@contextmanager
def _for_speed() -> Iterator[None]:
    """The collector would walk the whole corpus again and again, and the tiniest numbers take a slow path."""
    gc.freeze()
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        gc.unfreeze()
