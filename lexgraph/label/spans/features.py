"""Words and rolesets as the network takes them: as pieces, and as bags of numbered features."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from lexgraph.ids import parse_label
from lexgraph.label.candidates import Candidates, Match, matching_rolesets
from lexgraph.label.senses import Aliases, Sense
from lexgraph.label.spans.network import Bag, Sizes, Words
from lexgraph.text import is_regular_form, regular_stems

# How far the other words of a phrase may stand from its predicate, the likeliest first.
_OFFSETS = (*range(1, 8), *range(-1, -5, -1))
_MOST_PIECES = 6  # of one word; the middle of an address says little
_PLAIN = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}
_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Inventory(NamedTuple):
    """What a model knows besides its weights."""

    lexicon: str  # a key prefix
    release: str  # of PropBank, if that is the lexicon
    language: str
    senses: dict[str, Sense]
    aliases: Aliases
    lemmas: dict[str, list[str]]  # of irregular forms
    seen: dict[str, int]  # the corpus's instances of each roleset
    labels: list[str]
    tags: list[str]
    brackets: list[str]  # the kinds of phrase that can start or end at a word
    hyphenated: (
        list[str] | None
    )  # the first parts after which the corpus keeps a hyphen inside a word; None for all
    features: Sequence[str] = ()
    specials: Sequence[Sequence[int]] = ()  # the pieces that the encoder expects before and after a text
    most_pieces: int = 0

    @property
    def roles(self) -> list[str]:
        return sorted({"ARG0", *(label.role for label in map(parse_label, self.labels) if label.is_numbered)})

    @property
    def sizes(self) -> Sizes:
        numbers = {role: number for number, role in enumerate(self.roles, 1)}
        label_roles = [numbers.get(parse_label(label).role, 0) for label in self.labels]
        return Sizes(len(self.features) + 1, len(self.tags) + 1, len(self.brackets) + 1, label_roles)


def plain(form: str) -> str:
    return _PLAIN.get(form, form).translate(_QUOTES)


class Matcher:
    """Finds a word's candidate rolesets by spelling alone."""

    def __init__(self, aliases: Aliases, lemmas: dict[str, list[str]]) -> None:
        self._aliases, self._lemmas = aliases, lemmas
        self.spellings = lru_cache(maxsize=2**16)(self._spellings)

    def _spellings(self, form: str) -> list[str]:
        word = plain(form).lower()
        stems = (stem for stem in regular_stems(word) if is_regular_form(word, stem))
        return list(dict.fromkeys([*self._lemmas.get(word, ()), word, *stems]))

    def candidates(self, forms: Sequence[str], word: int) -> Candidates:
        return matching_rolesets(
            self.spellings(forms[word]), partial(self._nearby, forms, word), self._aliases
        )

    def _nearby(self, forms: Sequence[str], word: int) -> dict[str, int]:
        others = (word + offset for offset in reversed(_OFFSETS) if 0 <= word + offset < len(forms))
        return {spelling: other for other in others for spelling in self.spellings(forms[other])}

    def lemma(self, form: str, roleset: str) -> str:
        spellings = self.spellings(form)
        fitting = (one for one in spellings if any(id == roleset for id, _, _ in self._aliases.get(one, ())))
        return next(fitting, spellings[0])


def predicate_features(senses: dict[str, Sense], candidates: Candidates) -> Iterator[str]:
    for id, matches in candidates.items():
        for pos in sorted({match.pos for match in matches if not match.others}):
            yield from (f"find {pos}", f"find {pos} {id}", *(f"find {pos} {p}" for p in senses[id].priors))


def sense_features(sense: Sense) -> list[str]:
    named = [sense.id, *sense.traits, *sense.gloss, *sense.roles, f"number={sense.id.rpartition('.')[2]}"]
    named += [f"with {word}" for role in sense.roles.values() for word in (*role.cues, *role.fillers)]
    return [f"sense {name}" for name in named]


def match_features(sense: Sense, matches: Sequence[Match], word: int, seen: int | None) -> list[str]:
    """`seen` counts the corpus's other instances. An example says nothing of frequency, and has None."""
    named = []
    for pos, others in matches:
        offsets = [max(-2, min(other - word, 4)) for other in others]
        named += [f"{pos} {len(others)}", f"{pos} {offsets}", f"{sense.id} {pos} {offsets[:1]}"]
    if seen is not None:
        longest = max(len(match.others) for match in matches)
        named += [f"in corpus {sense.id}", f"seen {seen.bit_length()} {longest}", *sense.priors]
    return [f"match {name}" for name in named]


def frame_features(sense: Sense) -> list[str]:
    """What tells which phrases can be its arguments."""
    named = [sense.id, *sense.traits, *sense.roles]
    named += [
        trait for role in sense.roles.values() for trait in role.traits if trait.startswith(("tag=", "cue="))
    ]
    return [f"frame {name}" for name in named]


def role_features(sense: Sense, name: str) -> list[str]:
    role = sense.roles[name]
    named = [f"{sense.id} {name}", f"{name} of {' '.join(sense.roles)}", *role.traits, *role.gloss]
    named += [
        *(f"marked {cue}" for cue in role.cues),
        *(f"{name} {trait}" for trait in role.traits if "=" in trait),
    ]
    return [f"role {name}" for name in named]


class Featuriser(Matcher):
    def __init__(self, inventory: Inventory, tokenizer: Tokenizer) -> None:
        super().__init__(inventory.aliases, inventory.lemmas)
        self.inventory, self.tokenizer, self._roles = inventory, tokenizer, inventory.roles
        self._numbers = {name: number for number, name in enumerate(inventory.features, 1)}
        self.pieces = lru_cache(maxsize=2**16)(self._pieces)
        self._sense_bag = cache(lambda id: self.bag(sense_features(inventory.senses[id])))
        self._bags: dict[str, tuple[Bag, list[Bag | None]]] = {}

    def bag(self, features: Iterable[str]) -> list[int]:
        """Those that training never met are left out."""
        return list(filter(None, map(self._numbers.get, dict.fromkeys(features))))

    def predicate_bag(self, candidates: Candidates) -> Bag:
        return self.bag(predicate_features(self.inventory.senses, candidates))

    def option_bag(self, id: str, matches: Sequence[Match], word: int, seen: int | None) -> Bag:
        return self._sense_bag(id) + self.bag(match_features(self.inventory.senses[id], matches, word, seen))

    def frame_and_roles(self, sense: Sense) -> tuple[Bag, list[Bag | None]]:
        if not (bags := self._bags.get(sense.id)):
            roles = (self.bag(role_features(sense, r)) if r in sense.roles else None for r in self._roles)
            bags = self.bag(frame_features(sense)), list(roles)
            if sense.id in self.inventory.senses:
                self._bags[sense.id] = bags
        return bags

    def _pieces(self, form: str) -> list[int]:
        # The space marks a word's start for the encoders that go by it.
        pieces: list[int] = self.tokenizer.encode(f" {plain(form)[:200]}", add_special_tokens=False).ids
        pieces = pieces or self.tokenizer.encode(" -", add_special_tokens=False).ids
        return pieces[: _MOST_PIECES - 1] + pieces[_MOST_PIECES - 1 :][-1:]

    def words(
        self, sentences: Sequence[Sequence[str]], place: torch.device, are_examples: bool = False
    ) -> Words:
        before, after = self.inventory.specials
        rows: list[list[int]] = []
        ends = []
        for forms in sentences:
            rows.append([*before])
            own = []
            for pieces in map(self.pieces, forms):
                if len(rows[-1]) + len(pieces) + len(after) > self.inventory.most_pieces:
                    rows.append([*before])
                own.append((len(rows) - 1, len(rows[-1]), len(rows[-1]) + len(pieces) - 1))
                rows[-1] += pieces
            ends.append(own)
        rows = [[*row, *after] for row in rows]
        width, length = max(map(len, rows)), max(map(len, sentences))
        flat = [[(row * width + first, row * width + last) for row, first, last in own] for own in ends]
        columns = (
            [row + [0] * (width - len(row)) for row in rows],
            [[True] * len(row) + [False] * (width - len(row)) for row in rows],
            [own + [(0, 0)] * (length - len(own)) for own in flat],
            [[*map(_shape, forms), *[0] * (length - len(forms))] for forms in sentences],
            [len(forms) for forms in sentences],
            [int(are_examples)] * len(sentences),
        )
        return Words(*(torch.tensor(column, device=place) for column in columns))


def _shape(form: str) -> int:
    """Most encoders read no capitals."""
    return form[:1].isupper() + 2 * form[1:].isupper() + 4 * any(map(str.isdigit, form))
