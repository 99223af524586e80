"""What a labeller knows of each roleset before it has seen a sentence.

A *trait* is anything that a role shares with other roles: a function tag, a VerbNet role, a metarole, a
batch, the traits of its English counterpart. Weights are learnt for traits, so what the corpus shows of
`buy.01`'s seller also serves `purchase.01`, which it may never use.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from lexgraph import data
from lexgraph.errors import LexgraphError
from lexgraph.graph.extracts import ExampleSpan, Predicates
from lexgraph.ids import (
    Label,
    id_of,
    is_added,
    is_regular_number,
    name_of,
    owner_of,
    prefix_of,
    role_key,
    sense_spellings,
    top_class_id,
)
from lexgraph.text import natural_order

_STEM_LETTERS = 5
_WORD = re.compile(r"[^\W\d_]{2,}")
_MARKERS = data.words("labelling", "markers")
_STOP_WORDS = data.words("labelling", "stop_words")
_FINNISH_PRONOUN = re.compile(data.table("labelling")["pronoun"])
_CASES = data.table("labelling")["pronoun_endings"]

Aliases = Mapping[str, Sequence[Sequence[str]]]  # by word: (roleset, part of speech, other words)
_MOST_FROM_ANOTHER_LEXICON = 0.1  # of the predicates; a few may be in one by chance


class RoleTraits(NamedTuple):
    traits: list[str]
    gloss: list[str]  # stems of its description
    cues: list[str]  # how its examples express it: by a preposition, or `before` or `after` the predicate
    fillers: list[str]  # stems of its examples


class Sense(NamedTuple):
    id: str
    roles: dict[str, RoleTraits]  # the numbered ones
    traits: list[str]  # what it is: shared with its class, frame, batch and so on
    priors: list[str]  # signs of how common it is
    gloss: list[str]


def stem(word: str) -> str:
    return word.rpartition("#")[2][:_STEM_LETTERS]


def bare_sense(id: str, labels: Iterable[str]) -> Sense:
    """One of which the graph tells nothing but its roles."""
    return Sense(id, {label: RoleTraits([], [], [], []) for label in sorted(labels)}, [], [], [])


def senses_of(lexicon: Predicates, prefix: str, borrow: bool) -> dict[str, Sense]:
    keys = (key for key in lexicon.rolesets if prefix_of(key) == prefix and "~" not in key)
    return {id_of(key): _sense(lexicon, key, borrow) for key in keys}


def _sense(lexicon: Predicates, key: str, borrow: bool) -> Sense:
    facts = lexicon.facts.get(key, {})
    names = {name_of(role) for role in facts.get("role", ())}
    labels = sorted((name for name in names if is_regular_number(name)), key=natural_order)
    if not borrow:
        return bare_sense(id_of(key), labels)
    traits = _groups(lexicon, key)
    for english in facts.get("english", ()):
        traits += [english, *_groups(lexicon, english)]
    examples = lexicon.examples.get(key, [])
    priors = [f"{kind}={value}" for kind in ("flag", "used") for value in facts.get(kind, ())]
    priors += [f"has={kind}" for kind in ("class", "frame", "batch", "copy") if kind in facts]
    priors.append(f"examples={len(examples).bit_length()}")
    texts = [text for kind in ("gloss", "native", "note") for text in facts.get(kind, ())]
    roles = {label: _role(lexicon, key, label) for label in labels}
    return Sense(id_of(key), roles, sorted(set(traits)), priors, sorted(set(_words(texts))))


def _groups(lexicon: Predicates, key: str) -> list[str]:
    facts = lexicon.facts.get(key, {})
    groups = [
        value for kind in ("frame", "metaframe", "batch", "copy", "topic") for value in facts.get(kind, ())
    ]
    return groups + [top_class_id(name) for name in facts.get("class", ())]


def _role(lexicon: Predicates, roleset: str, label: str) -> RoleTraits:
    key = role_key(roleset, label)
    facts, group = lexicon.facts.get(key, {}), lexicon.facts.get(roleset, {})
    traits = [f"{name}.{label}" for kind in ("batch", "copy") for name in group.get(kind, ())]
    cues: Counter[str] = Counter()
    fillers: set[str] = set()
    for source in (key, *facts.get("counterpart", ())):
        traits += _role_traits(lexicon, source) + ([source] if source != key else [])
        for example in lexicon.examples.get(owner_of(source), ()):
            for span in example:
                if span.label == name_of(source):
                    cues[_cue(span, example)] += 1
                    fillers.update(map(stem, _words([span.text])[:6]) if source == key else ())
    for text in facts.get("native", ()):
        cues.update(
            {_CASES[ending]: cues.total() + 1 for ending in _FINNISH_PRONOUN.findall(text.lower())[:1]}
        )
    traits += [f"cue={cue}" for cue, _ in cues.most_common(2)]
    texts = [*facts.get("gloss", ()), *facts.get("native", ())]
    gloss = {stem(word) for text in texts for word in _words([text])[:4]}
    gloss |= {f"-{words[0][-2:]}" for text in texts if (words := _words([text]))}
    gloss |= {f"first={words[0]}" for text in texts if (words := _WORD.findall(text.lower()))}
    gloss |= {f"last={text[-3:]}" for text in facts.get("native", ())}
    return RoleTraits(
        sorted(set(traits)), sorted(gloss), [cue for cue, _ in cues.most_common()], sorted(fillers)
    )


def _role_traits(lexicon: Predicates, key: str) -> list[str]:
    facts = lexicon.facts.get(key, {})
    traits = [f"tag={tag}" for tag in facts.get("tag", ())] + facts.get("metarole", [])
    for kind in ("thematic", "element"):
        traits += [trait for role in facts.get(kind, ())[:3] for trait in (role, f"{kind}={name_of(role)}")]
    return traits


def _cue(span: ExampleSpan, example: list[ExampleSpan]) -> str:
    first = span.text.lower().partition(" ")[0]
    if first in _MARKERS:
        return first
    predicate = next((other.start for other in example if other.label == "rel"), -1)
    return "before" if span.start < predicate else "after"


def _words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS]


def aliases_of(lexicon: Predicates, prefix: str) -> dict[str, list[tuple[str, str, str]]]:
    """By each word that may head it: an alias's roleset, part of speech and other words."""
    index = defaultdict(set)
    for key, phrase, pos in lexicon.aliases:
        if prefix_of(key) != prefix or "~" in key or "amr-umr" in lexicon.facts.get(key, {}).get("flag", ()):
            continue
        words = [word for word in phrase.lower().split() if word not in ("a", "an", "the")]
        if pos == "l" and len(words) > 1:
            # In `make a decision` the roleset is the noun's, and the verb is only marked as light.
            index[words[-1]].add((id_of(key), "n", ""))
            index[words[0]].add((f"{words[0]}.LV", "l", words[-1]))
            continue
        for position, word in enumerate(words):
            if len(words) == 1 or word not in _MARKERS:
                index[word].add((id_of(key), pos, " ".join(words[:position] + words[position + 1 :])))
    return {word: sorted(entries) for word, entries in index.items()}


def lexicon_of(written: Counter[str], lexicon: Predicates, usual: str) -> tuple[str, dict[str, str]]:
    """The prefix of the lexicon that has most of these ids, and its own spelling of each that it has.

    `usual` is the layout's, which another must outdo. Any language may be written in any layout.
    """
    keys = set(lexicon.rolesets)

    def own_ids(prefix: str) -> dict[str, str]:
        # English corpora name rolesets as PropBank 3.1 did, and a model as the graph does.
        renamed = lexicon.renamed if prefix == "pb" else {}
        found = {}
        for id in written:
            spelt = (f"{prefix}:{one}" for one in sense_spellings(id.removeprefix(f"{prefix}:")))
            if key := next(filter(keys.__contains__, spelt), renamed.get(id)):
                found[id] = id_of(key)
        return found

    def share(ids: Iterable[str]) -> float:
        return sum(written[id] for id in ids) / written.total()

    added = sorted({prefix_of(key) for key in keys if is_added(key)})
    known = {prefix: own_ids(prefix) for prefix in dict.fromkeys((usual, "pb", "fi", *added))}
    best = max(known, key=lambda prefix: share(known[prefix]))
    best = best if share(known[best]) >= 1 / 2 else usual
    for prefix, ids in known.items():
        if share(others := ids.keys() - known[best].keys()) > _MOST_FROM_ANOTHER_LEXICON:
            cause = f"the files have rolesets of both {best} and {prefix}, such as {min(others)}"
            raise LexgraphError(f"{cause}: train a model on each")
    return best, known[best]


def corpus_senses(uses: Iterable[tuple[str, Iterable[Label]]], known: Container[str]) -> dict[str, Sense]:
    """Those that the lexicon lacks, such as `have.LV`, with the roles that the corpus gives them."""
    roles: dict[str, set[str]] = defaultdict(set)
    for id, labels in uses:
        if id not in known:
            roles[id].update(label.role for label in labels if label.is_numbered)
    return {id: bare_sense(id, labels) for id, labels in roles.items()}


def unframed(lemma: str) -> Sense:
    """`.00` is the field's way to say that a predicate has no roleset yet."""
    return bare_sense("_".join(lemma.replace("#", "").replace("|", " ").split()) + ".00", ("ARG0", "ARG1"))
