"""Which annotated sentences a labeller may learn from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from lexgraph.annotations.marks import is_before
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

MAX_TRAINING_PREDICATES = 500_000
# Without just that predicate, such a sentence would teach that its word is none.
UNMIGRATED, UNFINISHED = "are not fully migrated", "are not fully annotated"

T = TypeVar("T")


class SentenceFacts(NamedTuple):
    line: int
    predicates: int
    release: str
    flaw: str  # why it is passed over, if it is


class Screen(Generic[T]):
    """What it passes over is counted in `passed_over`."""

    def __init__(self, passed_over: list[str], facts_of: Callable[[T], SentenceFacts]) -> None:
        self._passed_over, self._facts_of = passed_over, facts_of
        self.predicates = 0

    def passed(self, file: InputFile, sentences: Iterable[T]) -> Iterator[T]:
        flaws = Counter[str]()
        for sentence in sentences:
            line, predicates, release, flaw = self._facts_of(sentence)
            if is_before(release, "3.1"):
                raise InputError(
                    file.name, line, f"follows PropBank {release}; convert it with `lexgraph migrate` first"
                )
            if flaw:
                flaws[flaw] += 1
                continue
            self.predicates += predicates
            if self.predicates > MAX_TRAINING_PREDICATES:
                cause = f"over the limit of {MAX_TRAINING_PREDICATES:,} predicates; train on a part"
                raise InputError(file.name, line, cause)
            yield sentence
        self._passed_over += [
            f"the sentences of {file.name} that {flaw} ({count:,})" for flaw, count in flaws.items()
        ]
