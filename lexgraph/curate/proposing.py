"""Rolesets for a language that has no PropBank, from a corpus with English labels and from its wordnet.

The corpus labels Portuguese *achar* with think.01, find.01 and believe.01, and the wordnet adds discover.01.
Each of these *candidates* gets a probability. The likeliest becomes a proposal's origin, and takes in the
candidates that are the same sense: its paraphrases, and those that rest on the same synsets of the verb. The
likeliest of the rest starts the next proposal. So *achar* gets one like think.01 and one like find.01.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from lexgraph.curate.draft import Draft, DraftRole, bracketed, checked_lemma, copied_roles
from lexgraph.curate.proposal_file import ProposedRole, ProposedRoleset
from lexgraph.curate.saving import MAX_TEXT_LENGTH, UNWRITABLE
from lexgraph.errors import LexgraphError
from lexgraph.graph.alignments import decide
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.metaframes import Membership, by_metaframe, direct_mapping
from lexgraph.graph.wordnets import Features, Wordnet, prior_features, probability
from lexgraph.ids import headword_of, id_of
from lexgraph.listing import some
from lexgraph.mappings import ACCEPTED
from lexgraph.model import Example, Span
from lexgraph.usage import VerbUse, span_words

EXAMPLES = 3
# A verb's first proposal is made whatever its confidence. A further one must be likelier than not, unless the
# corpus attests it: then its examples let the lexicographer judge at a glance.
LEAST_ATTESTED_CONFIDENCE = 0.2
LEAST_ATTESTED_SHARE = 0.05  # of the verb's instances; every common verb has some stray labels

_EXAMPLES_KEPT = 20  # while the corpus is read; which of them are typical is known only afterwards
_TYPICAL_SHARE = 0.25
_HANDY_WORDS = range(4, 21)
_CERTAIN = 0.99


@dataclass
class Attested:
    """What a corpus says of one verb with one roleset."""

    instances: int = 0
    expressions: Counter[tuple[str, str]] = field(default_factory=Counter)  # by label and expression
    examples: list[VerbUse] = field(default_factory=list)  # the best few


class Candidate(NamedTuple):
    roleset: str  # key
    corpus: Features  # empty if the corpus does not have the verb with this roleset
    wordnet: Features
    synsets: tuple[str, ...]


class Sense(NamedTuple):
    """Candidates that are one sense of a verb. The first is the origin."""

    candidates: list[Candidate]
    probabilities: list[float]

    def features(self, rank: int) -> Features:
        together = _logit(sum(self.probabilities))
        is_attested = any(candidate.corpus for candidate in self.candidates)
        return {
            "origin": _logit(self.probabilities[0]),
            "together": together,
            "rank": log(1 + rank),
            "in_corpus": is_attested,
            "together_in_corpus": together * is_attested,
        }


class SenseFinder:
    """Of the graph as it is now. Give it a wordnet, a corpus's uses, or both."""

    def __init__(self, connection: Connection, wordnet: Wordnet | None, uses: Iterable[VerbUse] = ()) -> None:
        self._connection, self._wordnet = connection, wordnet
        self._nodes: dict[str, Roleset] = {}
        self._memberships: dict[str, dict[str, Membership]] = {}
        self._paraphrases: dict[tuple[str, str], dict[str, str] | None] = {}
        self.attested: dict[str, dict[str, Attested]] = defaultdict(lambda: defaultdict(Attested))
        self._of_roleset: Counter[str] = Counter()
        for use in uses:
            self._count(use)

    def _count(self, use: VerbUse) -> None:
        use = _without_punctuation(use) if use.text else use
        attested = self.attested[use.verb.replace("_", " ")][use.roleset]
        attested.instances += 1
        attested.expressions.update({label: how for label, _, how in use.arguments}.items())
        self._of_roleset[use.roleset] += 1
        if _can_be_example(use) and all(use.text != other.text for other in attested.examples):
            attested.examples = sorted([*attested.examples, use], key=_handiness)[:_EXAMPLES_KEPT]

    def verbs(self) -> list[str]:
        return sorted({*self.attested, *(self._wordnet.read_verbs() if self._wordnet else ())})

    def candidates(self, verb: str) -> list[Candidate]:
        overlaps = self._wordnet.overlaps(verb) if self._wordnet else {}
        attested = self.attested.get(verb, {})
        found = []
        for key in sorted({*attested, *overlaps}):
            synsets, features = overlaps.get(key, ((), {}))
            found.append(
                Candidate(key, self._features(verb, key) if key in attested else {}, features, synsets)
            )
        return found

    def _features(self, verb: str, key: str) -> Features:
        counts = {roleset: attested.instances for roleset, attested in self.attested[verb].items()}
        own, total = counts[key], sum(counts.values())
        of_word = sum(n for other, n in counts.items() if headword_of(other) == headword_of(key))
        return prior_features(verb, self.roleset(key)) | {
            "instances": log(own),
            "share_of_verb": own / total,
            "share_of_roleset": own / self._of_roleset[key],
            "share_with_its_word": of_word / total,
        }

    def senses(self, verb: str) -> list[Sense]:
        """The one with the likeliest origin first."""
        candidates, senses = self.candidates(verb), list[Sense]()
        weighed = zip(probabilities(candidates), candidates, strict=True)
        for chance, candidate in sorted(weighed, key=lambda both: -both[0]):
            sense = next((s for s in senses if self._is_one_sense(candidate, s.candidates[0])), None)
            if not sense:
                senses.append(sense := Sense([], []))
            sense.candidates.append(candidate)
            sense.probabilities.append(chance)
        return senses

    def _is_one_sense(self, candidate: Candidate, origin: Candidate) -> bool:
        shared = len(set(candidate.synsets) & set(origin.synsets))
        return (
            2 * shared > len(candidate.synsets)
            or self.paraphrase(candidate.roleset, origin.roleset) is not None
        )

    def paraphrase(self, left: str, right: str) -> dict[str, str] | None:
        """The right one's role for each of the left one's, if the graph says that the two mean the same."""
        if (left, right) not in self._paraphrases:
            direct = direct_mapping(self.roleset(left), self.roleset(right))
            answer = decide(direct, self._metaframes(left), self._metaframes(right), Threshold())
            pairs = {pair.left: pair.right for pair in answer.pairs}
            self._paraphrases[left, right] = pairs if answer.relation == "same" else None
        return self._paraphrases[left, right]

    def roleset(self, key: str) -> Roleset:
        if key not in self._nodes:
            self._nodes[key] = Roleset.of(self._connection, key)
        return self._nodes[key]

    def _metaframes(self, key: str) -> dict[str, Membership]:
        if key not in self._memberships:
            self._memberships[key] = by_metaframe(self.roleset(key))
        return self._memberships[key]

    def proposals(self, language: str, verbs: Iterable[str], left_out: Counter[str]) -> list[ProposedRoleset]:
        """Commonest first. Where the corpus does not tell, a verb with more synsets counts as commoner."""
        ranked = []
        for verb in verbs:
            try:
                lemma = checked_lemma(verb)
            except LexgraphError:
                left_out["verbs whose spelling cannot be a lemma"] += 1
                continue
            senses = self.senses(verb)
            left_out["verbs whose synsets have no English roleset"] += not senses
            polysemy = len(self._wordnet.synsets_of(verb)) if self._wordnet else 0
            for rank, sense in enumerate(senses):
                confidence = round(probability("sense", sense.features(rank)), 3)
                share = sum(candidate.corpus.get("share_of_verb", 0) for candidate in sense.candidates)
                is_attested = share >= LEAST_ATTESTED_SHARE
                if rank and confidence < (LEAST_ATTESTED_CONFIDENCE if is_attested else ACCEPTED):
                    left_out["further senses that are too doubtful"] += 1
                    continue
                proposal = self._proposal(language, verb, sense, confidence)._replace(verb=lemma)
                ranked.append(((-proposal.instances, -polysemy * confidence, -confidence), proposal))
        return [proposal for _, proposal in sorted(ranked)]

    def _proposal(self, language: str, verb: str, sense: Sense, confidence: float) -> ProposedRoleset:
        origin, *others = keys = [candidate.roleset for candidate in sense.candidates]
        english = self.roleset(origin)
        roles = tuple(DraftRole(role.name, role.description, role.tag) for role in english.roles)
        roles = copied_roles(Draft(english.id, "", "", roles))
        attested = {key: self.attested[verb][key] for key in keys if key in self.attested.get(verb, ())}
        # An instance shows the origin's roles only if it is known which of its own they are.
        to_origin = {
            key: {role.counterpart: role.counterpart for role in roles}
            if key == origin
            else self.paraphrase(key, origin) or {}
            for key in attested
        }
        synsets = tuple(dict.fromkeys(key for one in sense.candidates for key in one.synsets))
        return ProposedRoleset(
            *(language, verb, english.id, english.description, confidence),
            sum(one.instances for one in attested.values()),
            tuple(id_of(key) for key in others if self.paraphrase(key, origin) is not None),
            tuple(id_of(key) for key in others if self.paraphrase(key, origin) is None),
            tuple(_attested_roles(roles, attested, to_origin)),
            _examples(attested, to_origin),
            " ".join(self._evidence(verb, attested, synsets)),
        )

    def _evidence(
        self, verb: str, attested: Mapping[str, Attested], synsets: tuple[str, ...]
    ) -> Iterator[str]:
        total = sum(one.instances for one in self.attested.get(verb, {}).values())
        if attested:
            counted = [f"{id_of(key)} ({one.instances:,})" for key, one in attested.items()]
            labels = some(counted, 4) if counted[1:] else id_of(*attested)
            share = f"{sum(one.instances for one in attested.values()):,} of its {total:,} instances"
            yield f"The corpus labels {'its only instance' if total == 1 else share} as {labels}."
        elif total:
            times = "once" if total == 1 else f"{total:,} times"
            yield f"The corpus has the verb {times}, never with this label."
        if self._wordnet and synsets:
            yield self._wordnet.evidence(verb, synsets)
        elif self._wordnet:
            yield f"The wordnet lacks this {'sense' if self._wordnet.synsets_of(verb) else 'verb'}."


def probabilities(candidates: Sequence[Candidate]) -> list[float]:
    """For each of one verb's candidates, how likely a lexicographer is to name it as an origin."""
    if has_both(candidates):
        return [probability("both", combined_features(candidate)) for candidate in candidates]
    return [probability("corpus" if c.corpus else "wordnet", c.corpus or c.wordnet) for c in candidates]


def has_both(candidates: Sequence[Candidate]) -> bool:
    return any(c.corpus for c in candidates) and any(c.wordnet for c in candidates)


def combined_features(candidate: Candidate) -> Features:
    corpus, wordnet = candidate.corpus, candidate.wordnet
    return {
        "in_corpus": bool(corpus),
        "by_corpus": _logit(probability("corpus", corpus)) if corpus else 0.0,
        "in_wordnet": bool(wordnet),
        "by_wordnet": _logit(probability("wordnet", wordnet)) if wordnet else 0.0,
    }


def _logit(chance: float) -> float:
    chance = min(chance, _CERTAIN)
    return log(chance / (1 - chance))


def _attested_roles(
    roles: Iterable[DraftRole], attested: Mapping[str, Attested], to_origin: Mapping[str, Mapping[str, str]]
) -> Iterator[ProposedRole]:
    expressions: dict[str | None, Counter[str]] = defaultdict(Counter)
    for key, one in attested.items():
        for (label, how), count in one.expressions.items():
            expressions[to_origin[key].get(label)][how] += count
    for role in roles:
        counts = expressions[role.counterpart]
        usual = max(sorted(filter(None, counts)), key=counts.__getitem__, default="")
        yield ProposedRole(*role, counts.total(), usual)


def _examples(
    attested: Mapping[str, Attested], to_origin: Mapping[str, Mapping[str, str]]
) -> tuple[str, ...]:
    """With the origin's labels. An argument that is expressed in an unusual way is often mislabelled."""
    ranked = []
    for key, one in attested.items():
        labels = to_origin[key]
        for use in one.examples:
            shares = (one.expressions[label, how] / one.instances for label, _, how in use.arguments)
            typical = sum(1 if share >= _TYPICAL_SHARE else -1 for share in shares)
            kept = tuple((labels[label], span, how) for label, span, how in use.arguments if label in labels)
            *faults, _, length = _handiness(use)
            rank = len(kept) < len(use.arguments), *faults, -typical, length
            ranked.append((rank, use._replace(arguments=kept)))
    return tuple(_bracketed(use) for _, use in sorted(ranked)[:EXAMPLES])


def _without_punctuation(use: VerbUse) -> VerbUse:
    """Automatic labels often stand on a comma, or on a phrase that has a stray one apart from the rest."""
    words, arguments = use.text.split(" "), []
    for label, span, how in use.arguments:
        runs = [run for run in span.split(",") if any(c.isalnum() for n in _tokens(run) for c in words[n])]
        arguments += [(label, ",".join(runs), how)] if runs else []
    return use._replace(arguments=tuple(arguments))


def _can_be_example(use: VerbUse) -> bool:
    """A draft's examples are marked with brackets, and so can hold none of their own."""
    text = use.text
    return (
        0 < len(text) < MAX_TEXT_LENGTH // 2
        and "[" not in text
        and "]" not in text
        and not UNWRITABLE.search(text)
    )


def _handiness(use: VerbUse) -> tuple[bool, bool, bool, int, int]:
    """Short sentences with two arguments come first. A label that stands twice is a sign of an error."""
    labels, length = [label for label, _, _ in use.arguments], use.text.count(" ") + 1
    return (
        len(set(labels)) < len(labels),
        not labels,
        length not in _HANDY_WORDS,
        -min(2, len(labels)),
        length,
    )


def _bracketed(use: VerbUse) -> str:
    """Where phrases overlap, a word goes to the shorter."""
    words = ["_".join(word.split()) or "_" for word in use.text.split(" ")]
    spans, taken = [Span("rel", "", (use.position - 1,))], {use.position - 1}
    phrases = ((label, _tokens(span)) for label, span, _ in use.arguments)
    for label, tokens in sorted(phrases, key=lambda phrase: len(phrase[1])):
        spans.append(Span(label, "", tuple(token for token in tokens if token not in taken)))
        taken.update(tokens)
    return bracketed(Example("", " ".join(words), tuple(spans)))


def _tokens(span: str) -> list[int]:
    """`3-5,9` as places from 0."""
    return [word - 1 for word in span_words(span)]
