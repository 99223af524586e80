"""Which roles of a roleset and of its translation name the same participant.

What the source states comes first, then a label, then a model that was trained on both. An edit loads this
module, so it imports nothing slower than NumPy.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lexgraph.align.curated import YES, Estimate, Labels, contradicted, curated, inferred
from lexgraph.align.english import PREPOSITIONS, English, tokens
from lexgraph.align.learning import (
    Bags,
    Cells,
    Classifier,
    Features,
    Floats,
    Integers,
    Shares,
    assignment,
    every_pair,
    folds_of,
    numbers_of,
)
from lexgraph.ids import id_of, name_of, role_key, shown_id, shown_role
from lexgraph.model import Link, Role, Roleset
from lexgraph.resolve.inventory import numbered

Question = tuple[Link, Roleset, Roleset]  # a link with its subject and its object
Pairs = tuple[tuple[str, str], ...]  # of roles, by name

_SWAPPED = re.compile(r"vice versa|(?:other|wrong) way a?round", re.I)  # in a note
_CAUSER = re.compile("caus|agent", re.I)
_VOICED = re.compile(r"(?!being|.*thing)\w\w+(?:(ed)|ing|[eo]r)|agent|who")  # see `_cues`
_SHIFT_ONE_IN = 3  # of the stated examples


class StatedPairs(NamedTuple):
    """What a link or a model tag says of the roles, if no note denies it."""

    english: str  # key
    how: str  # `linked to` or `modelled on`
    pairs: tuple[tuple[str, str, str], ...]  # the two roles' names, and the English one's description
    history: str  # how the English roleset has changed since
    sources: tuple[str, ...]


class _Example(NamedTuple):
    frameset: Roleset
    other: Roleset
    pairs: Sequence[tuple[str, str]] = ()  # by key
    is_stated: bool = False
    shift: int = 0  # added to the frameset's role numbers


class PairModel:
    """It pairs the roles of any two rolesets. It holds all that it needs, and none of the rolesets."""

    def __init__(
        self,
        questions: Sequence[Question],
        stated: dict[str, list[StatedPairs]],
        notes: dict[tuple[str, str], str],
        labels: Labels,
        english: English,
        texts: Iterable[str],
        sources: tuple[str, ...],
    ) -> None:
        """It learns from those `questions` that are stated or labelled.

        `stated` is by frameset, `notes` say how two rolesets are out of sync, and `texts` are the
        descriptions of all the roles that may be asked for as counterparts.
        """
        self._stated, self._notes, self._sources = stated, notes, sources
        self._confidence = labels.confidence("translation pair")
        distinct: dict[Pairs, Pairs] = {}  # a pickle holds each once
        self._labels = {
            f"{key} {target}": distinct.setdefault(label.roles, label.roles)
            for key, own in labels.links_to("pb").items()
            for target, label in own.items()
            if label.verdict in YES
        }
        self._vocabulary = english.vocabulary_for(texts)
        self._train([example for _, *both in questions if (example := self._example(*both))])

    def counterparts(self, questions: Sequence[Question], sources: tuple[str, ...] = ()) -> list[list[Link]]:
        """For each accepted link between two rolesets, the links between their roles."""
        known = [self._known(frameset, other) for _, frameset, other in questions]
        asked = [question[1:] for question, links in zip(questions, known, strict=True) if links is None]
        tables = iter(self.probabilities(asked))
        found = []
        for (whole, frameset, other), links in zip(questions, known, strict=True):
            if links is None:
                guesses = likeliest(
                    whole._replace(sources=sources or self._sources), frameset, other, next(tables)
                )
                links = _with_implied(frameset, other, guesses)
            found.append(links)
        return found

    def probabilities(self, rolesets: Sequence[tuple[Roleset, Roleset]]) -> list[Floats]:
        """For each two, a row for each of the first's participants and a column for each other role."""
        if not rolesets:
            return []
        asked = [_Example(*both) for both in rolesets]
        own, others, cells = _cells(asked)
        features = self._features(asked, own, others, cells)
        found = self._classifier.probabilities(features, [cells.left, cells.right])[:, 1]
        tables = np.split(found, np.searchsorted(cells.run, np.arange(1, len(asked) + 1)))
        return [
            table.reshape(len(participants(frameset)), len(numbered(other)))
            for table, (frameset, other) in zip(tables, rolesets, strict=False)
        ]

    def _labelled_pairs(self, frameset: Roleset, other: Roleset) -> list[tuple[str, str]] | None:
        if (names := self._labels.get(f"{frameset.key} {other.key}")) is None:
            return None
        return [(role_key(frameset.key, own), role_key(other.key, theirs)) for own, theirs in names]

    def _stated_links(self, frameset: Roleset, other: Roleset) -> list[Link] | None:
        """A label of a translation judges all its pairs, and contradicts one that it leaves out."""
        stated = next((one for one in self._stated.get(frameset.key, ()) if one.english == other.key), None)
        if not stated:
            return None
        links, labelled = [], self._labelled_pairs(frameset, other)
        judged = {role.key for role in numbered(frameset)}
        for link in stated_links(frameset, other, stated):
            if labelled is not None and link[:3:2] not in labelled and link.subject in judged:
                why = f"A curated label does not pair {' with '.join(map(shown_role, link[:3:2]))}."
                link = contradicted(link, why).link
            links.append(link)
        return links

    def _known(self, frameset: Roleset, other: Roleset) -> list[Link] | None:
        """None where neither the source nor a label says anything."""
        stated, labelled = self._stated_links(frameset, other), self._labelled_pairs(frameset, other)
        links = []
        for own, theirs in labelled or ():
            if (own, theirs) not in [link[:3:2] for link in stated or ()]:
                why = f"A curated label pairs {shown_role(own)} with {shown_role(theirs)}."
                links.append(curated(own, "counterpart", theirs, why, self._confidence))
        if stated is not None:
            return stated + links
        return None if labelled is None else _with_implied(frameset, other, links)

    def _example(self, frameset: Roleset, other: Roleset) -> _Example | None:
        """Of two roles that exclude each other, the model sees only the second."""
        pairs = self._labelled_pairs(frameset, other)
        if (stated := self._stated_links(frameset, other)) is not None:
            pairs = [link[:3:2] for link in stated if link.status == "accepted"]
        if pairs is None:
            return None
        if (twins := exclusive_roles(frameset)) and twins[1].key not in dict(pairs):
            pairs = [(twins[1].key if own == twins[0].key else own, theirs) for own, theirs in pairs]
        return _Example(frameset, other, pairs, stated is not None)

    def _train(self, examples: list[_Example]) -> None:
        """Stated pairs have equal numbers, which would teach nothing else. So some are learnt a second time
        with their numbers shifted. What an equal number is really worth, only the labels can show.
        """
        shifted = [example for example in examples if example.is_stated][::_SHIFT_ONE_IN]
        examples = [*(one._replace(shift=n % 2 * 2 - 1) for n, one in enumerate(shifted)), *examples]
        own, others, cells = _cells(examples)
        places = zip(cells.run.tolist(), cells.left.tolist(), cells.right.tolist(), strict=True)
        answers = np.array([(own[i].key, others[j].key) in examples[n].pairs for n, i, j in places], int)
        texts = list(dict.fromkeys(role.description for role in (*own, *others)))
        lemmas = English(self._vocabulary).lemmas
        self._words, self._letters = TermWeights(map(lemmas, texts)), TermWeights(map(trigrams, texts))
        self._cues, folds = Bags(map(_cues, (role.description for role in own))), _folds(examples)
        kinds = list(map(_kinds, others))
        self._kinds = {kind: n for n, kind in enumerate(dict.fromkeys(k for three in kinds for k in three))}
        due = np.array([[self._kinds[kind] for kind in three] for three in kinds], np.int32).reshape(-1, 3)
        self._shares = Shares(self._cues, folds, cells.left[answers == 1], due[cells.right[answers == 1]].T)
        features = self._features(examples, own, others, cells)
        self._classifier = Classifier(features, answers, folds[cells.left], [cells.left, cells.right])

    def _features(
        self, tables: list[_Example], own: list[Role], others: list[Role], cells: Cells
    ) -> Features:
        """Their numbers, places and wording, and what the frameset's note says of them."""
        run, left, right = cells.run, cells.left, cells.right

        def of_table(value: Callable[[_Example], float]) -> Floats:
            return np.array(list(map(value, tables)), float)[run]

        def of_roles(value: Callable[[Role], float]) -> list[Floats]:
            return [
                np.array(list(map(value, side)), float)[at] for side, at in ((own, left), (others, right))
            ]

        def note(table: _Example) -> str:
            return self._notes.get((table.frameset.key, table.other.key), "").lower()

        pairs = [(own[i], others[j]) for i, j in zip(left.tolist(), right.tolist(), strict=True)]
        texts = [(ours.description, theirs.description) for ours, theirs in pairs]
        rows = [(table, role) for table in tables for role in participants(table.frameset)]
        wordings, cues = [self._stated_wording(*row) for row in rows], cache(_cues)
        as_stated = [(wordings[i], theirs) for i, (_, theirs) in zip(left.tolist(), texts, strict=True)]
        shared = [cues(ours).keys() & cues(theirs) for ours, theirs in texts]
        number, other_number = of_roles(lambda r: int(r.label[3:]) if r.label[3:].isdecimal() else -1)
        same = number + of_table(lambda table: table.shift) == other_number
        is_stated = of_table(lambda table: table.is_stated)
        is_noted = np.array([role.label.lower() in note(table) for table, role in rows])[left]
        causer, other_causer = of_roles(lambda role: bool(_CAUSER.search(role.description)))
        by_number = _by_number(number, other_number, cells) | {
            "same number, swapped": same * of_table(lambda table: bool(_SWAPPED.search(note(table)))),
            "same number, in the note": same * is_noted,
            "reflexive": of_table(lambda table: is_reflexive(table.frameset)) * (other_number == 0),
            "exclusive": of_table(lambda table: bool(exclusive_roles(table.frameset))) * (other_number == 0),
        }
        features: Features = {name: values * (1 - is_stated) for name, values in by_number.items()} | {
            "stated": is_stated,
            "same number, even if shifted": same,
            "words": self._words.cosines(texts, English(self._vocabulary).lemmas),
            "letters": self._letters.cosines(texts, trigrams),
            "as its stated counterpart": self._letters.cosines(as_stated, trigrams),
            "same preposition": [not PREPOSITIONS.isdisjoint(words) for words in shared],
            "same voice": [not words.isdisjoint(("-ing", "-ed")) for words in shared],
            "names the tag": [bool(b.tag) and b.tag in a.description for a, b in pairs],
            "both causers": causer * other_causer,
            "other causer": (1 - causer) * other_causer,
        }
        # How often roles that are worded like this one have a counterpart of that kind.
        own_cues, folds = Bags((cues(role.description) for role in own), self._cues.words), _folds(tables)
        kinds = [[self._kinds.get(kind, len(self._kinds)) for kind in _kinds(role)] for role in others]
        shares = self._shares.of(own_cues, folds, left, np.array(kinds, int).reshape(-1, 3)[right].T)
        return features | dict(zip(("label", "tag", "first word"), shares, strict=True))

    def _stated_wording(self, table: _Example, role: Role) -> str:
        """The description of what the role is stated to be in some other English roleset."""
        others = [one for one in self._stated.get(table.frameset.key, ()) if one.english != table.other.key]
        name = name_of(role.key)
        return next((text for one in others[::-1] for own, _, text in one.pairs if own == name), "")


def stated_links(frameset: Roleset, other: Roleset, stated: StatedPairs) -> Iterator[Link]:
    roles = {role.key: role for role in (*frameset.roles, *other.roles)}
    for name, other_name, _ in stated.pairs:
        own, theirs = roles[role_key(frameset.key, name)], roles[role_key(other.key, other_name)]
        said = f"{shown_id(frameset.key)} is {stated.how} {id_of(other.key)}, "
        said += f"whose {theirs.label} is its {own.label}."
        yield Link(
            own.key, "counterpart", theirs.key, "stated", stated.sources, f"{said} {stated.history}".strip()
        )


class TermWeights:
    """Inverse document frequencies. A term that none of the texts had counts as much as the rarest."""

    def __init__(self, texts: Iterable[Iterable[str]]) -> None:
        distinct = [dict.fromkeys(terms) for terms in texts]
        counts = Counter(term for terms in distinct for term in terms)
        self._rarest = math.log(2 + len(distinct))
        self._weights = {term: self._rarest - math.log(count) for term, count in counts.items() if count > 1}

    def cosines(self, pairs: Sequence[tuple[str, str]], terms: Callable[[str], Iterable[str]]) -> Floats:
        distinct = list(dict.fromkeys(pairs))
        texts = [text for pair in distinct for text in pair]
        bags = Bags(
            {t: self._weights.get(t, self._rarest) for t in terms(text)} for text in dict.fromkeys(texts)
        )
        rows = numbers_of(texts)
        return bags.normalised().products(rows[::2], rows[1::2])[numbers_of(pairs)]


def _cells(tables: Sequence[_Example]) -> tuple[list[Role], list[Role], Cells]:
    """The framesets' participants, the other rolesets' roles, and the cells in which they meet."""
    sides = [participants(table.frameset) for table in tables], [numbered(table.other) for table in tables]
    own, others = ([role for roles in side for role in roles] for side in sides)
    ours, theirs = (np.array(list(map(len, side)), int) for side in sides)
    return own, others, every_pair(np.cumsum(ours) - ours, ours, np.cumsum(theirs) - theirs, theirs)


def _folds(tables: Sequence[_Example]) -> Integers:
    return folds_of(t.frameset.lemma for t in tables for _ in participants(t.frameset)).astype(np.int8)


def _kinds(role: Role) -> tuple[str, str, str]:
    """What a counterpart is known by: its label, its function tag and its first word."""
    return f"label {role.label}", f"tag {role.tag}", next(iter(tokens(role.description)), "")


def _by_number(number: Floats, other: Floats, cells: Cells) -> Features:
    run, left, right = cells.run, cells.left, cells.right
    _, starts, table = np.unique(run, return_index=True, return_inverse=True)
    place, other_place, same = left - left[starts][table], right - right[starts][table], number == other
    return {
        "same number": same,
        "same core number": same * (number < 2),
        "number": number,
        "other number": other,
        "distance": abs(number - other),
        "same place": place == other_place,
        "both first": (place == 0) & (other_place == 0),
        "its number is taken": np.bincount(left, same)[left] - same,
        "the other's number is taken": np.bincount(right, same)[right] - same,
        "spare roles": np.bincount(left)[left] - np.bincount(right)[right],
    }


def _cues(description: str) -> dict[str, float]:
    """Its words, and whether it describes one who acts (`seller`, `entity selling`) or is acted on."""
    words = tokens(description)
    voices = ["-ed" if form[1] else "-ing" for form in map(_VOICED.fullmatch, words) if form][:1]
    return dict.fromkeys([*words, *voices], 1)


def exclusive_roles(frameset: Roleset) -> list[Role]:
    """The active and the passive name of one participant, if the frameset has such."""
    twins = sorted(role for role in frameset.roles if role.label in ("ARG0", "ARG1"))
    return twins if "exclusive-arguments" in frameset.flags and len(twins) == 2 else []


def participants(frameset: Roleset) -> list[Role]:
    return [role for role in numbered(frameset) if role not in exclusive_roles(frameset)[:1]]


def subject_of(frameset: Roleset) -> Role | None:
    return min(numbered(frameset), key=lambda role: (role.label != "ARGA", role.label), default=None)


def descriptions(roleset: Roleset) -> list[str]:
    """Its own, then its roles'."""
    return [roleset.description, *(role.description for role in roleset.roles)]


def trigrams(text: str) -> list[str]:
    """They match `seller` with `selling`, and a loanword with its source."""
    text = f" {text.lower()} "
    return [text[start : start + 3] for start in range(len(text) - 2)]


def is_reflexive(frameset: Roleset) -> bool:
    return any("oneself" in description.lower() for description in descriptions(frameset)[:2])


def likeliest(whole: Link, frameset: Roleset, other: Roleset, probabilities: Floats) -> list[Link]:
    own, others = participants(frameset), numbered(other)
    return [
        inferred_pair(whole, own[row], others[column], float(probabilities[row, column]), "role model")
        for row, column in assignment(probabilities)
    ]


def inferred_pair(
    whole: Link, own: Role, other: Role, probability: float, method: str, why: str = ""
) -> Link:
    """It is right only if the link between the two rolesets is."""
    ours, theirs = (f"{shown_role(role.key)} (“{role.description}”)" for role in (own, other))
    found = Estimate(min(probability, 0.999) * (whole.confidence or 1), f"{ours} matches {theirs}.{why}")
    return inferred(own.key, "counterpart", other.key, found, method, whole.sources)


def _with_implied(frameset: Roleset, other: Roleset, pairs: list[Link]) -> list[Link]:
    """Labels and the model pair one to one. A frameset can say that two roles are one, or one role two."""
    implied = []
    twins = {role.key for role in exclusive_roles(frameset)}
    halves = {role.key for role in other.roles if role.label in ("ARG0", "ARG1")}
    subject, free = subject_of(frameset), halves - {pair.object for pair in pairs}
    for pair in pairs:
        if pair.subject in twins:
            why = f"{pair.evidence} ARG0 and ARG1 of {frameset.id} are one participant."
            implied += [
                pair._replace(subject=twin, evidence=why) for twin in twins - {one.subject for one in pairs}
            ]
        elif is_reflexive(frameset) and subject and pair.subject == subject.key and pair.object in halves:
            why = f"{pair.evidence} The subject of {frameset.id} acts on itself."
            implied += [pair._replace(object=half, evidence=why) for half in free]
    return pairs + [pair._replace(origin="inferred", method="one participant") for pair in implied]
