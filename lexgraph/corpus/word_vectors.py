"""A vector for each of WordNet's nouns and verbs, learnt by the build from the sources' own text.

Two words are alike if they stand with the same words in definitions and examples. That is measured as
positive pointwise mutual information, which a singular value decomposition reduces to a few dimensions.
The vectors of a word's definitions are then added to its own, so that a rare word has a good one too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from lexgraph.corpus.nouns import sense_weights
from lexgraph.corpus.text_words import TextWords, matrix
from lexgraph.model import Lexicon, Synset

_DIMENSIONS = 200
# So many of the commonest words are contexts, and so many decide the dimensions.
_CONTEXTS, _DECIDING = 12_000, 25_000
# In a definition, a word that is in so many texts has half its weight.
_COMMON = 1000
_DEFINITIONS = 0.6  # their weight beside the word's own

Floats = NDArray[np.float32]


def word_vectors(
    lexicon: Lexicon, sentences: Iterable[str], words: TextWords
) -> Iterator[tuple[str, str, bytes]]:
    """Each part of speech, lemma and vector, in which a dimension has four bits, for -7.5 to 7.5."""
    others = words.of(chain(_texts(lexicon), sentences))
    texts = sparse.vstack([words.of_synsets("hypernym", "derivation"), others], "csr")
    counts = texts.sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    senses = _senses(lexicon.synsets)
    if not senses or len(commonest) < 2:
        return
    with threadpool_limits(1):  # sums come out a last digit apart when they are split among threads
        own = _reduced(texts[:, commonest])
    rarity = sparse.diags_array(_COMMON / (_COMMON + counts))
    definitions = words.of_synsets("hypernym", with_examples=False) @ rarity
    defined = _unit(definitions[:, commonest] @ own)
    vectors = _unit(matrix(map(sense_weights, senses.values()), words.rows) @ defined)
    del defined  # each of these takes 80 MB
    vectors += matrix(({word: 1 / _DEFINITIONS} for word, _ in senses), words.columns)[:, commonest] @ own
    vectors = normalize(vectors, "max", copy=False)
    vectors *= 7.5
    vectors += 8
    high, low = np.hsplit(vectors.astype(np.uint8), 2)
    for (word, pos), packed in zip(senses, high << 4 | low, strict=True):
        yield pos, word, packed.tobytes()


def _texts(lexicon: Lexicon) -> Iterator[str]:
    for frame in lexicon.frames:
        # A definition opens with its origin: `COD: `.
        yield from (f"{unit.lemma} {unit.definition.split(':', 1)[-1]}" for unit in frame.lexical_units)
    for roleset in (roleset for roleset in lexicon.rolesets if roleset.language == "en"):
        roles = [role.description for role in roleset.roles]
        yield " ".join([*(alias.lemma for alias in roleset.aliases), roleset.description, *roles])
        yield from (example.text for example in roleset.examples)


def _senses(synsets: Iterable[Synset]) -> dict[tuple[str, str], list[str]]:
    """By lemma and part of speech, the commonest first. Names of several words are left out, to save disk."""
    found = defaultdict(list)
    for synset in (synset for synset in synsets if synset.key[-1] in "nv"):
        for word, number in zip(synset.lemmas, synset.sense_numbers, strict=True):
            if word.islower() or "_" not in word:
                found[word.lower(), synset.key[-1]].append((number, synset.key))
    return {entry: [key for _, key in sorted(found[entry])] for entry in sorted(found)}


def _reduced(texts: sparse.csr_array) -> Floats:
    """From the words of each text to a unit vector for each word."""
    information = _information(texts)
    dimensions = min(_DIMENSIONS, *information.shape) // 2 * 2
    _, strengths, axes = randomized_svd(information[:_DECIDING], dimensions, n_iter=2, random_state=0)
    # The strongest dimensions are the broadest, so they are given less than their due.
    vectors = _unit(information @ (axes.T / (strengths**0.75 + 1e-3)))
    vectors -= vectors[:_CONTEXTS].mean(axis=0)
    return _unit(vectors)


def _information(texts: sparse.csr_array) -> sparse.csr_array:
    shortness = (10 / (np.diff(texts.indptr) + 5)).astype(np.float32)  # a long text ties its words less
    pairs = (texts.T @ texts[:, :_CONTEXTS].multiply(shortness[:, None])).tocoo()
    pairs.data[pairs.row == pairs.col] = 0
    pairs.eliminate_zeros()
    contexts = pairs.sum(axis=0) ** 0.75  # or rare ones would seem the most telling
    pairs.data /= pairs.sum(axis=1)[pairs.row] * (contexts / contexts.sum())[pairs.col]
    pairs.data = np.log(np.maximum(1, pairs.data))
    pairs.eliminate_zeros()
    return pairs.tocsr()


def _unit(rows: Floats) -> Floats:
    return cast(Floats, normalize(rows, copy=False))
