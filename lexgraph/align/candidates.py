"""The English rolesets that may translate a frameset.

They are those that the source names, followed to the built release of PropBank, and those that the frameset's
description, its roles, a wordnet or the spelling of its verb offers.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from lexgraph.align.context import flags, products, unit_rows
from lexgraph.align.counterparts import descriptions, trigrams
from lexgraph.align.english import WORDS, English, Vocabulary, tokens
from lexgraph.align.learning import Floats, numbers_of
from lexgraph.ids import id_of, prefix_of, source_of, top_class_number
from lexgraph.model import (
    AlignedLexicon,
    Finding,
    FormerRoleset,
    Gap,
    Role,
    Roleset,
    Statement,
    Synset,
    Wordnet,
)
from lexgraph.resolve.inventory import Inventory, bare, folded, numbered, words_of

# "Give in" names give_in as a `whole` and give as a `part`; "eat greedily" has eat as its `head`.
# "Be destroyed" has a `light` verb and a `complement`; in "make smooth" the complement is `caused`.
# Any other verb in a clause is an `aside`.
NAMINGS = ("whole", "head", "complement", "caused", "part", "light", "aside")

_MOST_FROM_ONE_CUE = 8  # candidates from a wordnet, or from a clause that describes many rolesets
_MOST_BY_WORDING = 3  # candidates that only share words with the frameset
_MOST_BY_ROLES = 5
_LEAST_BY_WORDING = 0.2  # their cosine
_WORTH_OF_A_KEPT_ID = 0.03  # in cosine, among the parts of a roleset that was split
_GROUPING = ("synset", "verbClass", "frame")
_LIGHT = WORDS["light-verbs"]


@lru_cache(maxsize=2**14)
def clauses(description: str) -> list[str]:
    """Its alternatives, without remarks in brackets or examples."""
    plain = re.sub(r"\([^()]*\)|\be\. ?g\.[^,;]*", " ", description.lower())
    return [part.strip() for part in re.split(r"[,;/]", plain) if part.strip()]


def similarities(pairs: Sequence[tuple[str, str]], terms: Callable[[str], Iterable[str]]) -> Floats:
    """The cosine of each two texts. A term that few of the texts have counts for more."""
    texts = [text for pair in pairs for text in pair]
    rows, vectors = numbers_of(texts), unit_rows(flags(map(terms, dict.fromkeys(texts))))
    return products(vectors, rows[::2], vectors, rows[1::2])


def _nearest(
    ours: Sequence[Roleset], others: Sequence[Roleset], terms: Callable[[Roleset], Iterable[str]], count: int
) -> list[list[int]]:
    """For each roleset, the places of the others that are most like it."""
    vectors = unit_rows(flags(map(terms, [*ours, *others])))
    cosines = vectors[: len(ours)] @ vectors[len(ours) :].T
    cosines.data *= cosines.data >= _LEAST_BY_WORDING  # nearly all go, which would be slow to sort
    cosines.eliminate_zeros()
    return [
        cosines.indices[start:end][np.argsort(-cosines.data[start:end], kind="stable")[:count]].tolist()
        for start, end in pairwise(cosines.indptr)
    ]


class EnglishRolesets(NamedTuple):
    """What translating needs of the English lexicons. A build keeps it for the lexicons that users add."""

    rolesets: dict[str, Roleset]
    examples: dict[str, int]  # how many each has
    links: dict[str, list[str]]  # by roleset, the keys of its synsets, classes and frames
    classed: frozenset[str]  # the rolesets with any link to a class
    synsets: dict[str, Synset]  # of verbs
    senses: dict[str, int]  # how many WordNet gives each verb
    former: list[FormerRoleset]
    vocabulary: Vocabulary

    @staticmethod
    def of(inventory: Inventory, alignment: AlignedLexicon) -> "EnglishRolesets":
        links: dict[str, list[str]] = {key: [] for key in inventory.rolesets}
        for link in alignment.links:
            if link.relation in _GROUPING and link.status == "accepted" and link.subject in links:
                links[link.subject].append(link.object)
        return EnglishRolesets(
            {key: bare(roleset) for key, roleset in inventory.rolesets.items()},
            {key: len(roleset.examples) for key, roleset in inventory.rolesets.items()},
            links,
            frozenset(link.subject for link in alignment.links if link.relation == "verbClass"),
            {
                key: one._replace(sense_keys=(), pointers=())
                for key, one in inventory.synsets.items()
                if key[-1] == "v"
            },
            {verb: len(senses) for verb, senses in inventory.verb_senses.items()},
            alignment.former_rolesets,
            English.of(inventory).vocabulary,
        )

    def groups(self, key: str) -> set[str]:
        """A roleset's frames, and the numbers of its top classes."""
        own = (target for target in self.links[key] if prefix_of(target) != "wn")
        return {group_name(prefix_of(target), id_of(target)) for target in own}


def group_name(lexicon: str, id: str) -> str:
    """One name for a frame, or for a tree of classes, in any release and spelling."""
    return top_class_number(id) if lexicon == "vn" else folded(id)


class Mention(NamedTuple):
    """An English roleset that a frameset's row names."""

    english: Roleset
    labels: Mapping[str, str]  # each argument's label now, by its label then, where that is known
    statement: Statement
    history: str  # how it got from then to now; empty when nothing changed
    sources: tuple[str, ...]


class Entry(NamedTuple):
    """A frameset with all that its row states."""

    frameset: Roleset
    mentions: list[Mention]
    kinds: set[str]  # of its statements, also of those that name no roleset
    groups: set[str]  # the classes and frames that it names, by `group_name`

    @property
    def is_copy(self) -> bool:
        """One that was copied, or made in a batch, may keep another verb's description and model tag."""
        return bool(self.frameset.copy_group) or self.frameset.seed not in ("", self.frameset.lemma)

    @property
    def is_out_of_sync(self) -> bool:
        return not self.kinds.isdisjoint(("not-in-sync", "no-counterpart"))

    def named(self, kind: str) -> dict[str, Mention]:
        return {mention.english.key: mention for mention in self.mentions if mention.statement.kind == kind}

    def chosen(self) -> dict[str, Mention]:
        """The authors' translation: their link, or else a model tag that was written for this very verb."""
        return self.named("link") or ({} if self.is_copy or self.is_out_of_sync else self.named("model"))

    def in_sync(self) -> dict[str, Mention]:
        """The links and model tags that vouch for equal numbers: those that no note denies."""
        denied = self.named("not-in-sync")
        return {
            key: one for key, one in (self.named("model") | self.named("link")).items() if key not in denied
        }

    def pairs(self, mention: Mention) -> list[tuple[Role, Role]]:
        english, labels = {role.label: role for role in reversed(mention.english.roles)}, mention.labels
        return [(role, english[labels[role.label]]) for role in self.frameset.roles if role.label in labels]


def resolve(
    framesets: Sequence[Roleset],
    statements: Sequence[Statement],
    english: Mapping[str, Roleset],
    former: Sequence[FormerRoleset],
) -> tuple[list[Entry], AlignedLexicon]:
    """The entries, with a gap for each statement that leads nowhere, and a finding if that is a defect."""
    entries = {frameset.key: Entry(frameset, [], set(), set()) for frameset in framesets}
    out = AlignedLexicon()
    traces: dict[tuple[str, str], list[FormerRoleset]] = defaultdict(list)
    for trace in former:
        traces[trace.release, trace.id].append(trace)

    for statement in statements:
        key, source, target = ":".join(statement.subject[:2]), statement.source, statement.object
        entry = entries[key]
        if target.lexicon != "pb":
            entry.groups.add(group_name(target.lexicon, target.id))
        if target.lexicon != "pb" or statement.subject.role:
            continue
        entry.kinds.add(statement.kind)
        if statement.kind == "no-counterpart":
            detail = "marked none.01: no English roleset has the same roles"
            out.gaps.append(Gap(key, "pb", "no counterpart", detail, (source,)))
        elif not target.id:
            out.gaps.append(Gap(key, "pb", "no counterpart", statement.note, (source,)))
        elif found := _readings(statement, entry.frameset, traces, english):
            entry.mentions.append(_likeliest(entry.frameset, found))
        elif english:
            message = f"{id_of(key)} names {target.id} ({statement.kind}), which leads to no English roleset"
            out.gaps.append(Gap(key, "pb", "target gone", message, (source, "propbank")))
            out.findings.append(Finding("english-roleset-missing", source, statement.location, key, message))
    for key, entry in entries.items():
        location = entry.frameset.location
        for target_key in sorted(entry.named("link").keys() & entry.named("not-in-sync")):
            message = f"{id_of(key)} is linked to {id_of(target_key)}, but its note says not in sync"
            out.findings.append(Finding("link-not-in-sync", source_of(key), location, key, message))
    return list(entries.values()), out


def _readings(
    statement: Statement,
    frameset: Roleset,
    traces: Mapping[tuple[str, str], list[FormerRoleset]],
    english: Mapping[str, Roleset],
) -> list[Mention]:
    """One for each roleset that the id may mean today.

    A link may be of any release if it names none, or one that lacks the id: converted files keep old links.
    """

    def followed(*releases: str) -> list[Mention]:
        id = statement.object.id
        return [
            one for release in releases for one in _followed(statement, release, traces[release, id], english)
        ]

    if statement.object.version and (in_its_release := followed(statement.object.version)):
        return in_its_release
    found: dict[str, list[Mention]] = defaultdict(list)
    for mention in followed("", "3.1", "2.1.5") or followed("1.0"):
        found[mention.english.key].append(mention)
    return [_best_numbered(frameset, same) for same in found.values()]


def _best_numbered(frameset: Roleset, readings: list[Mention]) -> Mention:
    """Of one roleset in several releases, that whose roles are worded most like the frameset's.

    If the wording does not tell, only the numbers that all the releases agree on hold.
    """

    def shared_words(mention: Mention) -> int:
        pairs = Entry(frameset, [], set(), set()).pairs(mention)
        return sum(len({*tokens(ours.description)} & {*tokens(theirs.description)}) for ours, theirs in pairs)

    scores = list(map(shared_words, readings))
    first, *equals = (one for one, score in zip(readings, scores, strict=True) if score == max(scores))
    agreed = {
        then: now
        for then, now in first.labels.items()
        if all(one.labels.get(then, now) == now for one in equals)
    }
    return first._replace(labels=agreed)


def _likeliest(frameset: Roleset, successors: list[Mention]) -> Mention:
    """A roleset that was split is followed to the part described most like the frameset."""
    if len(successors) == 1:
        return successors[0]
    ours = " ".join(descriptions(frameset))
    alike = similarities([(ours, " ".join(descriptions(one.english))) for one in successors], trigrams)
    kept_id = np.array([one.english.id == one.statement.object.id for one in successors])
    return successors[int((alike + _WORTH_OF_A_KEPT_ID * kept_id).argmax())]


def _followed(
    statement: Statement, release: str, traces: list[FormerRoleset], english: Mapping[str, Roleset]
) -> Iterator[Mention]:
    old = statement.object._replace(version=release)
    # Release 2.1.5 may use one id for a verb and for a noun.
    traces = [trace for trace in traces if trace.pos == "v"] or traces
    # Of a release that the link does not name, only a trace shows that it had the id.
    if not traces and release == statement.object.version and (same := english.get(f"pb:{old.id}")):
        unchanged = {role.label: role.label for role in same.roles}
        yield Mention(same, unchanged, statement, "", (statement.source,))
    for trace in traces:
        if now := english.get(trace.current):
            present = {role.label for role in now.roles}
            thens = [then for then, _ in trace.arguments]
            labels = {then: new for then, new in trace.arguments if new in present and thens.count(then) == 1}
            changes = [f"{old.id} of PropBank {old.version} is now {now.id}."] if now.id != old.id else []
            changes += [f"{then} became {new}." for then, new in sorted(labels.items()) if then != new]
            sources = tuple(sorted({statement.source, *(trace.sources if changes else ())}))
            yield Mention(now, labels, statement, " ".join(changes), sources)


@lru_cache(maxsize=2**16)
def wording(description: str) -> str:
    """What is left of a role's description when it is copied."""
    return " ".join(tokens(description))


def role_terms(roleset: Roleset) -> list[str]:
    """Each role's whole wording, which finds a copy, and its words, which find one that was touched up."""
    texts = [wording(role.description) for role in numbered(roleset)]
    return [*(f"{text}." for text in texts if text), *" ".join(texts).split()]


def letters(lemma: str) -> list[str]:
    """What a verb shares with its cognates: the runs of its unaccented letters, and its beginnings."""
    plain = "".join(tokens(unicodedata.normalize("NFKD", lemma)))
    return [*trigrams(plain)[:-1], *(f"{plain[:n]}-" for n in range(3, len(plain) + 1))]


class Naming(NamedTuple):
    how: str
    position: int  # of the clause in the description
    clause: str


class Equivalent(NamedTuple):
    """An English verb that a wordnet gives for a foreign one."""

    share: float  # among the foreign verb's equivalents
    synsets: list[Synset]  # that hold both, the English verb's commonest sense first


@cache
def phrase_of(text: str) -> str:
    """One spelling for `finalise something` and `finalize`, `favour` and `favor`."""
    phrase = " ".join(word for word in tokens(text) if word not in WORDS["placeholders"]).removeprefix("to ")
    return re.sub(r"(?<=\w{3})our", "or", re.sub(r"(?<=\w\w[iy])s(?=e|ing)", "z", phrase))


class Candidates:
    def __init__(self, targets: EnglishRolesets, english: English, wordnets: Sequence[Wordnet]) -> None:
        self.english, self._rolesets = english, list(targets.rolesets.values())
        # Keys of rolesets, by the phrases that evoke them.
        self._verbs: dict[str, list[str]] = defaultdict(list)
        self._states: dict[str, list[str]] = defaultdict(list)  # adjectives and nouns
        self._described: dict[str, list[str]] = defaultdict(list)
        for key, roleset in targets.rolesets.items():
            verbs = words_of(roleset, "vml")
            for word in words_of(roleset):
                (self._verbs if word in verbs else self._states)[phrase_of(word)].append(key)
            for clause in clauses(roleset.description):
                self._described[phrase_of(clause)].append(key)
        self._synsets: dict[str, list[Synset]] = defaultdict(list)
        for key, lemma in dict.fromkeys(verb for wordnet in wordnets for verb in wordnet.verbs):
            if key in targets.synsets:
                self._synsets[lemma.lower().replace("_", " ")].append(targets.synsets[key])
        self.equivalents = cache(self._equivalents)

    def of(self, framesets: Sequence[Roleset]) -> Iterator[dict[str, list[Naming]]]:
        """For each frameset, by key, the ways in which its description names the roleset, if any."""
        lemmas, rolesets = self.english.lemmas, self._rolesets
        alike = (
            _nearest(framesets, rolesets, lambda one: lemmas(" ".join(descriptions(one))), _MOST_BY_WORDING),
            _nearest(framesets, rolesets, role_terms, _MOST_BY_ROLES),
            _nearest(framesets, rolesets, lambda one: letters(one.lemma), _MOST_BY_WORDING),
        )
        for frameset, *places in zip(framesets, *alike, strict=True):
            yield {rolesets[n].key: [] for n in chain(*places)} | self._by_verb(frameset)

    def _by_verb(self, frameset: Roleset) -> dict[str, list[Naming]]:
        found: dict[str, list[Naming]] = defaultdict(list)
        others: list[str] = []
        for position, clause in enumerate(clauses(frameset.description)):
            for how, keys in self._named(phrase_of(clause).split()):
                for key in keys:
                    found[key].append(Naming(how, position, clause))
            alike = self._described.get(phrase_of(clause), [])  # as hit.01 is described as "strike"
            others += alike if len(alike) <= _MOST_FROM_ONE_CUE else []
        verbs = list(islice(self.equivalents(frameset.lemma), _MOST_FROM_ONE_CUE))
        if not frameset.description:
            verbs += [
                v
                for word in self.synonyms(frameset)
                for v in islice(self.equivalents(word), _MOST_BY_WORDING)
            ]
        for role in frameset.roles[:2]:  # "Entity counting", "Thing counted"
            forms = tokens(role.description)[1:4]
            verbs += [verb for form in forms if (verb := self.english.verb(form)) not in (form, *_LIGHT)]
        others += [key for verb in verbs for key in self._verbs.get(phrase_of(verb), ())]
        return {key: found[key] for key in (*found, *others)}

    def synonyms(self, frameset: Roleset) -> list[str]:
        """The other verbs that its native description names: each clause, or else its first word."""
        phrases = clauses(frameset.native_description)
        verbs = (phrase if self.equivalents(phrase) else phrase.split()[0] for phrase in phrases)
        return [verb for verb in verbs if verb != frameset.lemma]

    def _named(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        if not words:
            return
        prefixes = [n for n in range(len(words), 0, -1) if " ".join(words[:n]) in self._verbs]
        is_light = words[0] in _LIGHT and len(words) > 1
        for n in prefixes:
            longest = "whole" if n == len(words) else "light" if is_light and n == 1 else "head"
            yield longest if n == prefixes[0] else "part", self._verbs[" ".join(words[:n])]
        if len(words) > 2:
            yield "head", self._verbs.get(f"{words[0]} {words[-1]}", [])
        rest = [word for word in words[max(prefixes, default=0) :] if word not in (*_LIGHT, "to")]
        for position, word in enumerate(rest[:4]):
            how, verbs = "aside", [self.english.verb(word)]
            if position == 0 and (is_light or not prefixes):
                how = "caused" if words[0] in ("cause", "make") else "complement"
                stem = word.removesuffix("e")
                verbs += [f"{stem}en", f"{word}{word[-1]}en", f"{stem}ize"]
                yield how, self._states.get(word, [])
            for verb in verbs:
                phrasal = " ".join([verb, *rest[position + 1 : position + 2]])
                yield how, self._verbs.get(phrasal) or self._verbs.get(verb, [])

    def _equivalents(self, lemma: str) -> dict[str, Equivalent]:
        """By English phrase, likeliest first. A common sense in a small synset counts for most."""
        senses: dict[str, list[tuple[int, Synset]]] = defaultdict(list)
        for synset in self._synsets.get(lemma.lower().replace("_", " "), ()):
            for word, number in zip(synset.lemmas, synset.sense_numbers, strict=True):
                senses[phrase_of(word)].append((max(number, 1), synset))
        mass = {verb: sum(n**-0.5 / len(synset.lemmas) for n, synset in own) for verb, own in senses.items()}
        total = sum(mass.values())
        return {
            verb: Equivalent(mass[verb] / total, [synset for _, synset in sorted(senses[verb])])
            for verb in sorted(mass, key=lambda verb: (-mass[verb], verb))
        }
