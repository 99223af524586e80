"""Which synsets, frames and classes a roleset belongs to: one model for each.

The candidate synsets are the senses of its verbs. The candidate frames and classes are those that list one of
its words, that a source links it to, that its synonyms are listed in, and that rolesets of a like meaning
belong to. A class stands here for its whole tree.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexgraph.align.context import (
    Context,
    Matrix,
    flags,
    matrix,
    pick,
    products,
    scaled,
    unit_rows,
    unit_vectors,
)
from lexgraph.align.curated import YES, Estimates, Labels, by_tree
from lexgraph.align.english import English, damped
from lexgraph.align.learning import FOLDS, UNKNOWN, Features, Floats, Integers, estimate, folds_of, numbers_of
from lexgraph.ids import id_of
from lexgraph.model import LinkLabel, Roleset, Synset
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of

_GUESSES = 3  # frames or classes tried for each kind of indirect evidence


class _VerbSense(NamedTuple):
    roleset: Roleset
    word: str  # one of the roleset's verbs
    rank: int  # of the synset among that word's senses
    synset: Synset


def synsets(inventory: Inventory, known: Known, english: English, labels: Labels) -> Estimates:
    """Without curated labels, the senses that VerbNet lists for a roleset's member are the examples."""
    senses = _senses(inventory)
    if not (candidates := list(senses.values())):
        return Estimates()
    listed = {key: _listed(known, key) for key in inventory.rolesets}
    features = _by_rank(inventory, candidates) | _by_words(inventory, english, candidates)
    right = {key: own for key, own in listed.items() if own}
    if judged := labels.links_to("wn"):
        right = {key: {t for t, label in own.items() if label.verdict in YES} for key, own in judged.items()}
        features["listed"] = [c.synset.key in listed[c.roleset.key] for c in candidates]
        features["has a list"] = [bool(listed[c.roleset.key]) for c in candidates]
    answers = [synset in right[key] if key in right else UNKNOWN for key, synset in senses]
    rivals = [numbers_of(key for key, _ in senses), numbers_of((c.word, c.synset.key) for c in candidates)]
    found = estimate(features, np.array(answers, int), folds_of(c.roleset.lemma for c in candidates), rivals)

    def evidence(key: str, target: str) -> str:
        roleset, word, rank, synset = senses[key, target]
        sense = f"Sense {rank} of “{word}”, “{synset.gloss.partition(';')[0].strip()}”,"
        if target in listed[key]:
            return f"{sense} is listed for the verb in its VerbNet class."
        return f"{sense} fits the description “{roleset.description}”."

    return Estimates(dict(zip(senses, found.tolist(), strict=True)), evidence)


def _listed(known: Known, roleset: str) -> set[str]:
    return {synset for member in known.of(roleset, "classMember") for synset in known.of(member, "synset")}


def _senses(inventory: Inventory) -> dict[tuple[str, str], _VerbSense]:
    found: dict[tuple[str, str], _VerbSense] = {}
    for roleset in inventory.rolesets.values():
        for word in words_of(roleset, "vlm"):
            # The verb of `make a decision` is an alias of decide.01, but lends it none of its senses.
            if "_" in word or word in words_of(roleset, "v"):
                for rank, synset in inventory.verb_senses.get(word, ()):
                    found.setdefault((roleset.key, synset.key), _VerbSense(roleset, word, rank, synset))
    return found


def _by_rank(inventory: Inventory, candidates: list[_VerbSense]) -> Features:
    """A verb's first roleset tends to have its first senses, and its only roleset all of them."""
    bearers = Counter(word for word, _ in {(c.word, c.roleset.key) for c in candidates})
    ranks = np.array([c.rank for c in candidates])
    return {
        "first sense": ranks == 1,
        "rank": np.log1p(np.maximum(ranks - 1, 0)),
        "senses": np.log([len(inventory.verb_senses[c.word]) for c in candidates]),
        "rolesets": np.log([bearers[c.word] for c in candidates]),
        "only roleset": [bearers[c.word] == 1 for c in candidates],
        "first roleset": [c.roleset.id.endswith(".01") for c in candidates],
        "own lemma": [c.word == c.roleset.lemma for c in candidates],
        "examples": np.log1p([len(c.roleset.examples) for c in candidates]),
    }


def _by_words(inventory: Inventory, english: English, candidates: list[_VerbSense]) -> Features:
    """What the roleset's descriptions and examples share with the synset, other than the verb itself."""
    rolesets = {c.roleset.key: c.roleset for c in candidates}
    synsets = {c.synset.key: c.synset for c in candidates}
    row = {key: number for number, key in enumerate([*rolesets, *synsets])}
    left, right = np.array([(row[c.roleset.key], row[c.synset.key]) for c in candidates]).T
    own = {key: set(words_of(roleset)) for key, roleset in rolesets.items()}
    lemmas = {key: [folded(lemma) for lemma in synset.lemmas] for key, synset in synsets.items()}
    hypernyms = {key: [inventory.synsets[other] for other in inventory.hypernyms(key)] for key in synsets}
    above = {key: [folded(word) for one in own for word in one.lemmas] for key, own in hypernyms.items()}
    glosses = [damped(english.lemmas(s.gloss) + lemmas[key] + above[key]) for key, s in synsets.items()]

    def words(key: str, texts: Iterable[str]) -> list[str]:
        return [word for word in english.lemmas(" ".join(texts)) if word not in own[key]]

    def cosines(texts: Callable[[Roleset], Iterable[str]]) -> Floats:
        bags = [damped(words(key, texts(roleset))) for key, roleset in rolesets.items()]
        vectors = unit_rows(matrix([*bags, *glosses]))
        return np.sqrt(products(vectors, left, vectors, right))

    def shared(mine: dict[str, set[str]], theirs: dict[str, list[str]]) -> list[int]:
        return [len(mine[c.roleset.key].intersection(theirs[c.synset.key])) for c in candidates]

    described = {key: set(words(key, [roleset.description])) for key, roleset in rolesets.items()}
    return {
        "synonym described": np.minimum(shared(described, lemmas), 1),
        "hypernym described": np.minimum(shared(described, above), 1),
        "other aliases": np.greater(shared(own, lemmas), 1),
        "gloss like its description": cosines(lambda r: [r.description]),
        "gloss like its roles": cosines(lambda r: [role.description for role in r.roles]),
        "gloss like its examples": cosines(lambda r: [s.text for e in r.examples[:6] for s in e.spans]),
    }


class _ListedWord(NamedTuple):
    """A word in a frame or class."""

    target: str
    pos: str = "v"
    sentences: int = 0


class _Targets(NamedTuple):
    keys: list[str]
    entries: dict[str, list[_ListedWord]]  # by word
    stated: dict[str, dict[str, set[str]]]  # by roleset and target, the sources and releases that link them
    implied: dict[str, set[str]]  # by roleset, the targets that the sources' other links lead to


def frames(context: Context, labels: Labels) -> Estimates:
    inventory, known, judged = context.inventory, context.known, labels.links_to("fn")
    units = inventory.units.items()
    targets = _Targets(
        list(inventory.frames),
        {word: [_ListedWord(f.key, u.pos, u.annotated_sentences) for f, u in own] for word, own in units},
        {key: {t: set(link.sources) for t, link in known.of(key, "frame").items()} for key in context.row},
        {key: {t for m in known.of(key, "classMember") for t in known.of(m, "frame")} for key in context.row},
    )
    return _estimates(context, targets, {key: judged.get(key, {}) for key in labels.rolesets})


def classes(context: Context, labels: Labels) -> Estimates:
    inventory, top, judged = context.inventory, context.inventory.top, labels.links_to("vn")
    stated: dict[str, dict[str, set[str]]] = {key: defaultdict(set) for key in context.row}
    for key in context.row:
        for target, link in context.known.of(key, "verbClass").items():
            stated[key][top(target)] |= {*link.sources, *link.versions}
    targets = _Targets(
        [key for key, verb_class in inventory.classes.items() if not verb_class.parent],
        {
            word: [_ListedWord(top(c.key)) for c, _ in members]
            for word, members in inventory.memberships.items()
        },
        stated,
        {},
    )
    by_top = {key: by_tree(inventory, judged.get(key, {})) for key in labels.rolesets}
    return _estimates(context, targets, by_top)


def _estimates(context: Context, targets: _Targets, labels: dict[str, dict[str, LinkLabel]]) -> Estimates:
    """Where labels are much scarcer than the sources' own links, those links are the examples instead."""
    keys = targets.keys
    column = {key: number for number, key in enumerate(keys)}
    stated = flags((targets.stated[key] for key in context.row), column)
    verdicts: dict[str, dict[str, str]] = {k: {t: own[t].verdict for t in own} for k, own in labels.items()}
    is_labelled = 2 * len(verdicts) > sum(map(bool, targets.stated.values()))
    if not is_labelled:
        verdicts = {key: dict.fromkeys(own, "yes") for key, own in targets.stated.items() if own}
    right = flags(([t for t, v in verdicts.get(key, {}).items() if v in YES] for key in context.row), column)
    if not right.nnz:
        return Estimates()

    # Only rolesets of other folds vote, so that a training example has no more support than a new one.
    examples = np.array([context.row[key] for key in verdicts], int)
    neighbours, cosines = context.nearest_in_other_folds(examples)
    starts = np.arange(len(neighbours) + 1) * neighbours.shape[1]
    voters = sparse.csr_array((cosines.ravel() ** 3, neighbours.ravel(), starts), (len(neighbours),) * 2)
    tables = _by_listing(context, targets, column)
    tables["implied"] = flags((targets.implied.get(key, ()) for key in context.row), column)
    tables["neighbours"] = voters @ right
    tables["share of neighbours"] = scaled(tables["neighbours"], 1 / (voters.sum(axis=1) + 1e-3))
    listed = tables["listed as a verb"] + tables["listed otherwise"]
    by_words = tables["description"] + tables["synonyms"] + tables["hypernyms"] + tables["gloss"]
    guessed = _best(tables["neighbours"]) + _best(by_words)
    rows, columns = (listed + stated + tables["implied"] + guessed).sorted_indices().nonzero()
    pairs = [
        (context.rolesets[row].key, keys[column])
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]

    features: Features = {name: np.sqrt(pick(table, rows, columns)) for name, table in tables.items()}
    features |= _by_members(context, right, rows, columns)
    features |= {
        "senses of its lemma": np.log(np.bincount(context.lemmas))[context.lemmas[rows]],
        "targets that list it": np.log1p(np.diff(listed.indptr))[rows],
        "first sense": [key.endswith(".01") for key, _ in pairs],
        "examples": np.log1p([len(roleset.examples) for roleset in context.rolesets])[rows],
        "has a verb": context.has_verb[rows],
    }
    if is_labelled:
        for source in ("propbank", "semlink", "3.4"):  # a link to the latest VerbNet is the soundest
            features[f"stated by {source}"] = [source in targets.stated[k].get(t, ()) for k, t in pairs]
        features["links stated"] = stated.sum(axis=1)[rows]
        senses = flags([roleset.lemma] for roleset in context.rolesets)
        features["stated for another sense"] = pick(senses @ (senses.T @ stated) - stated, rows, columns) > 0

    answers = np.array([_answer(verdicts.get(key), target) for key, target in pairs], int)
    rivals = [rows, numbers_of(zip(context.lemmas[rows].tolist(), columns.tolist(), strict=True))]
    found = estimate(features, answers, context.folds[rows], rivals)

    def evidence(key: str, target: str) -> str:
        roleset, name = context.inventory.rolesets[key], id_of(target)
        words = [w for w in words_of(roleset) if any(e.target == target for e in targets.entries.get(w, ()))]
        near = (context.rolesets[row].key for row in neighbours[context.row[key]].tolist())
        like = [id_of(other) for other in near if verdicts.get(other, {}).get(target) in YES][:2]
        sentences = [f"{name} lists “{word}”." for word in words[:1]]
        sentences += [f"{name} has rolesets of a like meaning: {', '.join(like)}."] if like else []
        return " ".join(sentences) or f"{name} lists words that describe {roleset.id}."

    return Estimates(dict(zip(pairs, found.tolist(), strict=True)), evidence)


def _answer(verdicts: dict[str, str] | None, target: str) -> int:
    """A labelled roleset has all its frames and classes among its labels."""
    verdict = "unsure" if verdicts is None else verdicts.get(target, "no")
    return UNKNOWN if verdict == "unsure" else verdict in YES


def _best(table: Matrix) -> Matrix:
    """The highest few of each row."""
    cells = table.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    kept = order[np.arange(len(order)) - np.searchsorted(cells.row[order], cells.row[order]) < _GUESSES]
    return sparse.csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), table.shape)


def _by_listing(context: Context, targets: _Targets, column: dict[str, int]) -> dict[str, Matrix]:
    """Where the roleset's own words are listed, and where the words around it are."""

    def own(parts_of_speech: str, listed_as: str) -> list[list[_ListedWord]]:
        words = (words_of(roleset, parts_of_speech) for roleset in context.rolesets)
        return [[e for w in own for e in targets.entries.get(w, ()) if e.pos in listed_as] for own in words]

    verbs, others = own("vm", "v"), own("njl", "na")
    sentences = matrix(({entry.target: entry.sentences for entry in entries} for entries in verbs), column)
    listing = flags(([e.target for e in targets.entries.get(w, ())] for w in context.vocabulary), column)
    listing = scaled(listing, 1 / np.maximum(listing.sum(axis=1), 1))
    return {
        "listed as a verb": flags(([entry.target for entry in entries] for entries in verbs), column),
        "listed otherwise": flags(([entry.target for entry in entries] for entries in others), column),
        "share of sentences": scaled(sentences, 1 / (sentences.sum(axis=1) + 1)),
    } | {kind: words @ listing for kind, words in context.words.items()}


def _by_members(context: Context, right: Matrix, rows: Integers, columns: Integers) -> Features:
    """How like the roleset is to the examples that belong to the target."""
    names = [*(f"{name} of members" for name in context.views), *context.vectors, "members"]
    features: Features = {name: np.zeros(len(rows)) for name in names}
    by_cue = {name: view.T.tocsr() for name, view in context.views.items()}
    for fold in range(FOLDS):
        members, own = scaled(right, 1.0 * (context.folds != fold)), context.folds[rows] == fold
        members.eliminate_zeros()
        by_target, is_example = members.T.tocsr(), np.diff(members.indptr) > 0
        ours, theirs = rows[own], columns[own]
        features["members"][own] = np.log1p(members.sum(axis=0))[theirs]
        for name, vectors in context.vectors.items():
            features[name][own] = products(vectors, ours, unit_vectors(by_target @ vectors), theirs)
        for name, view in context.views.items():
            # The share of the examples with a cue that belong to the target, on average over the row's cues.
            cues, totals = view[ours].tocoo(), is_example @ view + 1
            shares = pick(by_cue[name] @ members, cues.col, theirs[cues.row]) / totals[cues.col]
            weighted, weights = (np.bincount(cues.row, v, len(ours)) for v in (shares * cues.data, cues.data))
            features[f"{name} of members"][own] = np.sqrt(weighted / np.maximum(weights, 1e-9))
    return features
