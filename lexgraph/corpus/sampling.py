"""Instances in a seeded random order, for training a model on more text than memory holds.

The stream deals each block of the corpus at random into a few parts, puts all the parts in a random order,
and shuffles as many together as fit in its buffer. A sample of a given size needs no such compromise: each
instance draws a number, and the lowest are kept.
"""

import heapq
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.arguments import Argument
from lexgraph.annotations.instances import Instance
from lexgraph.corpus import database
from lexgraph.corpus.profiles import counts_of, singulars
from lexgraph.corpus.reading import Block, blocks, instances_in, labelling_of
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import LexgraphError
from lexgraph.ids import shown_id, typed_label

RULES = ("GIVEN", "MALT", "MALT-SPAN", "LINEAR", "FAILED", "CONCEPT")
BUFFER_INSTANCES = 100_000
# Each block is read this many times. More parts would mix more blocks in the buffer, and be slower.
_PARTS = 8


class Filter(NamedTuple):
    """Each is None where anything will do."""

    verbs: frozenset[str] | None = None
    vocabulary: frozenset[str] | None = None
    roles: frozenset[str] | None = None
    rules: frozenset[str] | None = None

    def spelt(self) -> "Filter":
        """As a corpus spells them."""
        verbs, vocabulary = (words and frozenset(map(str.lower, words)) for words in self[:2])
        roles = self.roles and frozenset(_role(role) for role in self.roles)
        rules = self.rules and frozenset(rule.upper().replace("_", "-") for rule in self.rules)
        if unknown := sorted(set(rules or ()) - set(RULES)):
            raise LexgraphError(f"{unknown[0][:60]!r} is not a head rule: use {', '.join(RULES)}")
        return Filter(verbs, vocabulary, roles, rules)


def _role(typed: str) -> str:
    label = typed_label(typed)
    return (label.prefix + label.role).upper()


class Sampler:
    def __init__(self, corpora: Sequence[Corpus], resolver: Resolver, wanted: Filter, seed: int) -> None:
        self._resolver, self._wanted = resolver, wanted.spelt()
        self._random = random.Random(seed)
        self._blocks = [
            (block, self._random.getrandbits(32)) for corpus in corpora for block in blocks(corpus)
        ]
        self._arrays = {
            name: pa.array(names or (), pa.string()) for name, names in self._wanted._asdict().items()
        }

    def stream(self) -> Iterator[Instance]:
        """Each instance once."""
        parts = [(block, seed, part) for block, seed in self._blocks for part in range(_PARTS)]
        self._random.shuffle(parts)
        buffer: list[pa.Table] = []
        for number, (block, seed, part) in enumerate(parts, 1):
            table, draws = self._drawn(block, seed)
            buffer.append(table.filter((draws * _PARTS).astype(int) == part))
            if number == len(parts) or sum(map(len, buffer)) >= BUFFER_INSTANCES:
                table, buffer = pa.concat_tables(buffer).combine_chunks(), []
                order = np.random.RandomState(self._random.getrandbits(32)).permutation(len(table))
                for first in range(0, len(table), 5000):
                    yield from filter(
                        None, map(self._kept, instances_in(table.take(order[first : first + 5000])))
                    )

    def sample(self, size: int) -> Iterator[Instance]:
        """Every set of this size is as likely as any other."""
        lowest: list[tuple[float, Instance]] = []
        for block, seed in self._blocks:
            table, draws = self._drawn(block, seed)
            order = np.argsort(draws)
            order = order[draws[order] <= -lowest[0][0]] if len(lowest) == size else order
            for draw, instance in zip(draws[order].tolist(), instances_in(table.take(order)), strict=True):
                if len(lowest) == size and -draw < lowest[0][0]:
                    break
                if kept := self._kept(instance):
                    (heapq.heappushpop if len(lowest) == size else heapq.heappush)(lowest, (-draw, kept))
        yield from (instance for _, instance in sorted(lowest, reverse=True))

    def _drawn(self, block: Block, seed: int) -> tuple[pa.Table, np.ndarray]:
        """The rows that may pass the filter, each with its number from 0 to 1."""
        table, (verbs, vocabulary, _, rules) = block.read(), self._wanted
        # Unlike NumPy's newer generators, this one gives the same numbers in every version.
        draws = np.random.RandomState(seed).random_sample(len(table))
        may_pass = np.ones(len(table), bool)
        if verbs is not None:
            may_pass &= pc.is_in(table["lemma"], self._arrays["verbs"]).to_numpy()
        if vocabulary is not None or rules is not None:
            owners = pc.list_parent_indices(table["role"]).to_numpy()
            is_wanted = np.ones(len(owners), bool)
            if vocabulary is not None:
                is_plural = pc.equal(pc.list_flatten(table["word_class"]), "plural").to_numpy()
                is_wanted &= (
                    is_plural
                    | pc.is_in(pc.list_flatten(table["word"]), self._arrays["vocabulary"]).to_numpy()
                )
            if rules is not None:
                is_wanted &= pc.is_in(pc.list_flatten(table["rule"]), self._arrays["rules"]).to_numpy()
            may_pass &= np.bincount(owners[is_wanted], minlength=len(table)) > 0
        return table.filter(may_pass), draws[may_pass]

    def _kept(self, instance: Instance) -> Instance | None:
        """With today's roleset and labels, and with only the arguments that pass."""
        resolver, labelling = self._resolver, labelling_of(instance)
        arguments = []
        for argument in instance.arguments:
            role = resolver.role(labelling, argument.role)
            word = (
                resolver.sources.singular(argument.word) if argument.word_class == "plural" else argument.word
            )
            if (role, word) != (argument.role, argument.word):
                argument = argument._replace(role=role, word=word)
            if self._passes(argument):
                arguments.append(argument)
        if not arguments and self._wanted[1:] != (None, None, None):
            return None
        key, guessed, _ = resolver.resolve(labelling)
        return instance._replace(
            roleset=shown_id(instance.roleset if guessed else key), arguments=tuple(arguments)
        )

    def _passes(self, argument: Argument) -> bool:
        _, vocabulary, roles, rules = self._wanted
        role = argument.role.upper()
        return (
            (vocabulary is None or argument.word in vocabulary)
            and (roles is None or role in roles or ("ARGM" in roles and role.startswith("ARGM")))
            and (rules is None or argument.rule in rules)
        )


def vocabulary(
    corpora: Sequence[Corpus], resolver: Resolver, of: str, limit: int | None, min_count: int
) -> Counter[str]:
    """The commonest heads or predicates' lemmas, from the corpora's counts."""
    if of == "verbs":
        words = f"SELECT lemma AS word, n FROM {counts_of(corpora)} WHERE {database.COUNTS_INSTANCES}"
    elif of == "fillers":
        fillers = f"(FROM {counts_of(corpora)} WHERE kind = 'filler')"
        words = f"""SELECT coalesce(singular, value) AS word, n
            FROM {fillers} LEFT JOIN {singulars(fillers, resolver)} USING (value, detail)"""
    else:
        raise LexgraphError(f"a vocabulary is of fillers or of verbs, not of {of[:60]!r}")
    query = f"""SELECT word, sum(n)::BIGINT AS total FROM ({words}) GROUP BY word
        HAVING total >= {int(min_count)} ORDER BY total DESC, word"""
    return Counter(dict(database.rows(f"{query} LIMIT {int(limit)}" if limit else query)))
