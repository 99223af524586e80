"""The company that a roleset keeps: words, other than its own, that point to its meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align.english import English
from lexgraph.align.inventory import Inventory, folded, words_of
from lexgraph.align.learning import Matrix, matrix, unit_rows, unit_vectors
from lexgraph.align.profiles import Profile
from lexgraph.align.senses import Senses
from lexgraph.keys import name_of
from lexgraph.model import Roleset

_FROM_WORDNET = ("synonym", "gloss", "hypernym", "hyponym", "relative")
_SHAPES = (("tag",), ("positions",), ("kinds",))
# Notes name the verbs that a roleset was modelled on: `comparison to 'buy'`, `based on buy.01`.
_CITED_VERB = re.compile(r"\b([a-z_]{1,40})(?:\.\d\d|')")


class Company:
    """Each matrix has a row for each roleset. Those in `words` have a column for each of `vocabulary`."""

    def __init__(
        self, inventory: Inventory, english: English, senses: Senses, roles: Mapping[str, Sequence[Profile]]
    ) -> None:
        rolesets = list(inventory.rolesets.values())
        self.vocabulary: dict[str, int] = {}
        synsets: dict[str, int] = {}
        self.senses = matrix(
            ({k: c for k, c in senses.get(r.key, {}).items() if c > 0.05} for r in rolesets), synsets
        )
        around = _around_synsets(inventory, english)
        texts = {
            "own": [dict.fromkeys(words_of(roleset), 1.0) for roleset in rolesets],
            "description": [_spread(english.lemmas(roleset.description)) for roleset in rolesets],
            "roles": [
                _spread(english.lemmas(" ".join(r.description for r in roleset.roles)))
                for roleset in rolesets
            ],
            "note": [_spread(list(_cited(roleset))) for roleset in rolesets],
        }
        texts |= {kind: [_spread(around[kind][key]) for key in synsets] for kind in _FROM_WORDNET}
        for word in [*inventory.units, *inventory.memberships]:
            self.vocabulary.setdefault(word, len(self.vocabulary))
        found = {kind: matrix(bags, self.vocabulary) for kind, bags in texts.items()}
        for rows in found.values():
            rows.resize(rows.shape[0], len(self.vocabulary))
        self._own = found.pop("own")
        self.words = {
            kind: self.without_own(self.senses @ rows if kind in _FROM_WORDNET else rows)
            for kind, rows in found.items()
        }
        above = ({key: 1.0, **dict.fromkeys(inventory.hypernyms(key), 1.0)} for key in synsets)
        self.senses_and_hypernyms = self.senses @ matrix(above, {})
        self.looks = [
            unit_vectors((_shape(roles[r.key], aspects) for r in rolesets), by_rarity=True)
            for aspects in _SHAPES
        ]
        self.looks += [
            unit_rows(self.words[kind], by_rarity=True) for kind in ("description", "roles", "gloss")
        ]
        topics = matrix(({inventory.synsets[key].topic: 1.0} for key in synsets), {})
        self.looks.append(unit_rows(self.senses @ topics))
        lemmas = matrix(({roleset.lemma: 1.0} for roleset in rolesets), {})
        self.same_lemma = lemmas @ lemmas.T

    def without_own(self, words: Matrix) -> Matrix:
        return words - words.multiply(self._own)


def _shape(roles: Sequence[Profile], aspects: tuple[str, ...]) -> dict[str, float]:
    """What is known of a roleset's roles, each fact tied to its role's number."""
    return {
        f"{name_of(role.key)} {name}": value
        for role in roles
        for aspect in aspects
        for name, value in getattr(role, aspect).items()
    }


def _cited(roleset: Roleset) -> Iterator[str]:
    for note in roleset.notes:
        yield from _CITED_VERB.findall(note.lower())


def _spread(words: list[str]) -> dict[str, float]:
    """A long list counts for more than a short one, but each of its words for less."""
    bag: dict[str, float] = defaultdict(float)
    for word in words:
        bag[word] += len(words) ** -0.5
    return bag


def _around_synsets(inventory: Inventory, english: English) -> dict[str, dict[str, list[str]]]:
    around: dict[str, dict[str, list[str]]] = {kind: defaultdict(list) for kind in _FROM_WORDNET}
    for synset in inventory.synsets.values():
        if not synset.key.endswith("v"):
            continue
        lemmas = around["synonym"][synset.key] = [folded(lemma) for lemma in synset.lemmas]
        around["gloss"][synset.key] = english.lemmas(synset.gloss.partition('"')[0])
        for kind, key in synset.pointers:
            if other := inventory.synsets.get(key):
                around["hypernym" if kind == "hypernym" else "relative"][synset.key] += map(
                    folded, other.lemmas
                )
                if kind == "hypernym":
                    around["hyponym"][key] += lemmas
    return around
