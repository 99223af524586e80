"""Which frames a roleset evokes, and in the same way which classes it belongs to.

Two models learn from PropBank's own links. The first is not shown the roleset's own words: it finds the frame
from the company that the roleset keeps, and so also serves the verbs that FrameNet lacks. The second decides
among the frames that do list one of those words, since the roleset is only one sense of the word.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from lexgraph.align.company import Company
from lexgraph.align.english import English, damped
from lexgraph.align.headings import Entry, Headings
from lexgraph.align.inventory import words_of
from lexgraph.align.learning import (
    Flags,
    Floats,
    Integers,
    Matrix,
    best_in_group,
    fit_odds,
    matrix,
    paired_products,
    pick,
    scaled,
    shares,
    unit_rows,
    unit_vectors,
)
from lexgraph.model import Roleset

CANDIDATES = 10
LEAST_CHANCE = 0.05


class Evocation(NamedTuple):
    roleset: str
    heading: str
    chance: float
    by_company: float  # the chance from its company alone
    entry: Entry | None  # the heading's entry for one of the roleset's own words
    witness: str  # the word of its company that the heading lists, and its kind: `hug (synonym)`

    def why(self, name: str) -> str:
        if self.entry:
            return f"{name} lists {self.entry.name}"
        return f"{name} lists {self.witness}" if self.witness else f"rolesets akin to it are in {name}"


def infer(
    rolesets: list[Roleset], headings: Headings, others: Headings, company: Company, english: English
) -> list[Evocation]:
    """Every heading that is stated for a roleset, lists its word or is likely. `others` is the other kind."""
    keys = list(headings.definitions)
    if not keys or not rolesets:
        return []
    column = {key: at for at, key in enumerate(keys)}
    listing = headings.listing(rolesets)
    stated = matrix((dict.fromkeys(headings.stated[r.key], 1.0) for r in rolesets), column)
    listed = matrix((dict.fromkeys(own, 1.0) for own in listing), column)
    likely = shares(stated + 0.25 * listed)
    votes = _votes(rolesets, headings, others, company, likely)
    total = sum(shares(own) for own in votes.values())
    strongest = _strongest(total, CANDIDATES)
    rows, columns = (strongest + stated + listed).nonzero()
    is_stated, is_listed, is_strong = (
        pick(table, rows, columns) > 0 for table in (stated, listed, strongest)
    )
    has_stated = (stated.sum(axis=1) > 0)[rows]

    overall = np.sqrt(pick(total, rows, columns))
    verbs = np.array([sum(entry.pos == "v" for entry in headings.entries[key]) for key in keys])[columns]
    features = [overall, overall - best_in_group(overall, rows), np.log1p(verbs), verbs == 0]
    features += _definition_cosines(headings, company, english, rows, columns)
    features += [
        np.sqrt(pick(table, rows, columns)) for own in votes.values() for table in (own, shares(own))
    ]
    features += [_resemblance(looks, likely, rows, columns) for looks in company.looks]
    # A heading that lists the word is no counter-example, though unstated; nor may the answer add candidates.
    taught = has_stated & (is_stated | ~is_listed) & is_strong
    by_company = _log_odds(features, is_stated, taught, prior=(-5, 2))

    odds = by_company.copy()
    cases = [
        (rolesets[row], listing[row][keys[at]])
        for row, at in zip(rows[is_listed], columns[is_listed], strict=True)
    ]
    if cases:
        features = _entry_features(cases, rows[is_listed], by_company[is_listed], others, english)
        odds[is_listed] = _log_odds(features, is_stated[is_listed], has_stated[is_listed], prior=(2, 0.3))

    witnesses = _Witnesses(headings, company)
    chances = expit(odds)
    found = []
    for at in np.flatnonzero(is_stated | (chances >= LEAST_CHANCE)):
        row, key = rows[at], keys[columns[at]]
        entry = listing[row].get(key)
        witness = "" if entry or is_stated[at] else witnesses.best(row, key)
        found.append(
            Evocation(
                rolesets[row].key, key, float(chances[at]), float(expit(by_company[at])), entry, witness
            )
        )
    return found


def _log_odds(features: list[Floats], true: Flags, taught: Flags, prior: tuple[float, float]) -> Floats:
    """The prior is for the constant and the first feature. The other weights start from nothing."""
    table = np.column_stack([np.ones(len(true)), *features])
    return table @ fit_odds(
        table[taught], true[taught], np.pad(np.array(prior, float), (0, len(features) - 1))
    )


def _listed_words(headings: Headings, company: Company) -> Matrix:
    """A row for each heading. A word's weight is shared among the headings that list it."""
    bags = []
    for key in headings.definitions:
        bag: dict[str, float] = defaultdict(float)
        for entry in headings.entries[key]:
            bag[entry.word] += 1.0 if entry.pos == "v" else 0.25
        bags.append(bag)
    return matrix(bags, company.vocabulary, grow=False)


def _votes(
    rolesets: list[Roleset], headings: Headings, others: Headings, company: Company, likely: Matrix
) -> dict[str, Matrix]:
    """For each kind of company, its votes for each heading: by the words listed, and by other rolesets."""
    words = _listed_words(headings, company).T
    words = scaled(words, 1 / np.maximum(words.sum(axis=1), 0.5))
    elsewhere = matrix(
        (dict.fromkeys(others.stated[r.key], 1.0) for r in rolesets),
        {key: at for at, key in enumerate(others.definitions)},
    )
    votes = {kind: own @ words for kind, own in company.words.items()}
    votes["mate"] = company.without_own(elsewhere @ shares(_listed_words(others, company))) @ words
    for name, groups in (
        ("synset", company.senses),
        ("hypernym's", company.senses_and_hypernyms),
        ("heading", elsewhere),
    ):
        neighbours = groups @ scaled(groups.T, 1 / (groups.T @ likely.sum(axis=1) + 1))
        votes[name] = (neighbours - neighbours.multiply(company.same_lemma)) @ likely
    return votes


def _resemblance(looks: Matrix, likely: Matrix, rows: Integers, columns: Integers) -> Floats:
    """Each roleset's mean cosine with the heading's other rolesets."""
    own = pick(likely, rows, columns)
    sums = (looks @ (looks.T @ likely).toarray())[rows, columns] - own * paired_products(looks, looks)[rows]
    return np.asarray(np.sqrt(np.maximum(sums, 0) / (likely.sum(axis=0)[columns] - own + 0.5)))


def _strongest(scores: Matrix, count: int) -> Matrix:
    entries = sparse.coo_array(scores)
    order = np.lexsort((entries.col, -entries.data, entries.row))
    rows = entries.row[order]
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < count]
    return sparse.csr_array((np.ones(len(kept)), (entries.row[kept], entries.col[kept])), shape=scores.shape)


def _definition_cosines(
    headings: Headings, company: Company, english: English, rows: Integers, columns: Integers
) -> list[Floats]:
    bags = (damped(english.lemmas(text)) for text in headings.definitions.values())
    definitions = matrix(bags, company.vocabulary, grow=False)
    found = []
    for kind in ("description", "roles", "gloss"):
        vectors = unit_rows(sparse.vstack([definitions, company.words[kind]], format="csr"), by_rarity=True)
        products = vectors[definitions.shape[0] :] @ vectors[: definitions.shape[0]].T
        found.append(np.sqrt(products.toarray()[rows, columns]))
    return found


def _entry_features(
    cases: list[tuple[Roleset, Entry]], rows: Integers, by_company: Floats, others: Headings, english: English
) -> list[Floats]:
    """An entry and a roleset each have rivals, so a feature is also set against the best rival's."""
    numbers: dict[Entry, int] = {}
    entries = np.array([numbers.setdefault(entry, len(numbers)) for _, entry in cases])
    texts = [
        " ".join([r.description, r.description, *(role.description for role in r.roles)]) for r, _ in cases
    ]
    texts += [entry.definition for entry in numbers]
    vectors = unit_vectors((damped(english.lemmas(text)) for text in texts), by_rarity=True)
    similarity = np.sqrt(paired_products(vectors[: len(cases)], vectors[len(cases) + entries]))
    facts = [
        (
            entry.pos == "v",
            entry.pos != "v" and bool(words_of(roleset, "v")),
            roleset.id.endswith(".01"),
            np.log1p(entry.frequency),
            np.log1p(len(roleset.examples)),
            any(key in entry.mapped for key in others.stated[roleset.key]),
        )
        for roleset, entry in cases
    ]
    return [
        by_company,
        by_company - best_in_group(by_company, rows),
        by_company - best_in_group(by_company, entries),
        similarity,
        similarity - best_in_group(similarity, entries),
        np.log(np.bincount(rows)[rows]),
        np.log(np.bincount(entries)[entries]),
        *np.array(facts, float).T,
    ]


class _Witnesses:
    def __init__(self, headings: Headings, company: Company) -> None:
        self.company = company
        self.vocabulary = list(company.vocabulary)
        self.listed = {
            key: {company.vocabulary[e.word] for e in own} for key, own in headings.entries.items()
        }

    def best(self, row: int, heading: str) -> str:
        for kind in ("synonym", "description", "hypernym", "gloss", "relative", "hyponym", "note", "roles"):
            words = self.company.words[kind]
            own = slice(words.indptr[row], words.indptr[row + 1])
            pairs = zip(words.data[own].tolist(), words.indices[own].tolist(), strict=True)
            if found := [pair for pair in pairs if pair[1] in self.listed[heading]]:
                return f"“{self.vocabulary[max(found)[1]]}” ({kind})"
        return ""
