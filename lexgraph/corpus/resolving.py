"""From how instances were labelled, and how people name a role, to today's rolesets and their roles.

The stored instances themselves never change.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexgraph import data
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import (
    UMR,
    Label,
    headword_of,
    id_of,
    is_added,
    is_modifier,
    placeholder,
    prefix_of,
    sense_spellings,
    split_prefix,
    typed_label,
)
from lexgraph.languages import covers
from lexgraph.model import FormerRoleset
from lexgraph.releases import Conversion, convert_use
from lexgraph.text import regular_forms, regular_stems

OTHER = "other"

# A roleset's or a frame's key, and a role's label or an element's name.
RoleRef = tuple[str, str]
_LABEL_OF_NAME: dict[str, str] = data.table("thematic-fit")["labels"]
NAMES_OF_MODIFIER: dict[str, list[str]] = data.table("thematic-fit")["modifiers"]
_LEAST_CLOSENESS = 0.4
# The members of a larger group weigh less, as it says less about each.
_SMALL_GROUP = 20
# Of a larger group than this, an even sample of the members is read.
_MEMBERS_READ = 40


class Labelling(NamedTuple):
    roleset: str
    release: str
    language: str
    lemma: str
    pos: str


class Resolution(NamedTuple):
    key: str  # as labelled when there is a `problem`
    guessed: bool = False  # the corpus gives no sense, so this is the verb's first
    problem: str = ""


class Resolver:
    def __init__(self, lexicon: LexiconIndex) -> None:
        self.lexicon, self.sources = lexicon, lexicon.sources
        self._built = self.sources.version("propbank")
        self._resolutions: dict[Labelling, Resolution] = {}
        # Thousands of rolesets have one history, that no argument changed, and share their new labels.
        self._labels_by_history: dict[object, dict[str, str]] = {}
        self._labels: dict[Labelling, dict[str, str]] = {}

    def resolve(self, labelling: Labelling) -> Resolution:
        if labelling not in self._resolutions:
            self._resolutions[labelling] = self._resolve(labelling)
        return self._resolutions[labelling]

    def role(self, labelling: Labelling, role: str) -> str:
        """One that only a person can migrate keeps its label and gains its release: `ARG2@1.0`."""
        if (labels := self._labels.get(labelling)) is None:
            labels = self._labels[labelling] = self._labels_by_history.setdefault(
                self._history(labelling), {}
            )
        if role not in labels:
            prefix, bare = split_prefix(role)
            today = role
            if Label(bare).is_argument and self._history(labelling):
                kept = f"{bare}@{labelling.release}" if Label(bare).is_numbered else bare
                today = prefix + self._convert(labelling, (bare,)).arguments.get(bare, kept)
            labels[role] = today
        return labels[role]

    def _history(self, labelling: Labelling) -> object:
        """All that its roles' new labels depend on. None if they stand as they are."""
        if self.resolve(labelling).problem or not self._is_old(labelling):
            return None
        changes = tuple(
            [(former.pos, former.arguments, former.sources) for former in self._formers(labelling)]
        )
        return labelling.release, labelling.pos, changes

    def pos(self, labelling: Labelling) -> str:
        """Unified stand-off lines do not say; but many rolesets have words of one part of speech only."""
        if labelling.pos or labelling.roleset.endswith(".LV"):
            return labelling.pos or "v"
        key = self.resolve(labelling).key
        possible = self.lexicon.outline(key).parts_of_speech & {"v", "n", "j"}
        return possible.pop() if len(possible) == 1 else ""

    def spellings(self, key: str) -> list[str]:
        """Every key that an instance of this roleset may have been labelled with."""
        if prefix_of(key) == "fi" or is_added(key):
            ids = [*sense_spellings(id_of(key)), key]
            return [
                key,
                *(f"{prefix}:{id}" for prefix in ("pb", "fi", UMR) for id in ids if f"{prefix}:{id}" != key),
                f"pb:{headword_of(id_of(key))}",
            ]
        if prefix_of(key) not in ("pb", "draft"):
            return [key]
        verbs = [lemma for lemma, pos in self.lexicon.words(key) if pos == "v"]
        # A labeller's JSON has no lemmas.
        verbs += [
            form for verb in verbs for form in (*regular_forms(verb), *self.sources.irregular_forms(verb))
        ]
        as_draft = [f"{prefix}:{id_of(key)}" for prefix in ("pb", "fi", "nb") if key in self.lexicon.drafts]
        return [key, *as_draft, *(f"pb:{id}" for id in self.sources.former_ids(key) + verbs)]

    def counterpart(self, labelling: Labelling) -> str:
        """For an instance of a frame, the roleset of the same word that is linked to that frame, if any."""
        frame, lexicon = labelling.roleset, self.lexicon
        linked = (
            key
            for key in lexicon.rolesets_of(labelling.lemma, labelling.pos)
            if key in lexicon.members(frame) and lexicon.role_names(frame, key)
        )
        return max(linked, key=lambda key: lexicon.closeness(frame, key), default="")

    def counterpart_label(self, labelling: Labelling, element: str) -> str:
        key = self.counterpart(labelling)
        names = self.lexicon.role_names(labelling.roleset, key) if key else ()
        return next((label for label, name in names if name == element), "")

    def _resolve(self, labelling: Labelling) -> Resolution:
        key, lexicon = labelling.roleset, self.lexicon
        if not lexicon:
            return Resolution(key)
        if not labelling.release:
            verbs = verb_rolesets(lexicon, labelling.lemma)[1]
            if labelling.language == "und" or covers(labelling.language, "en"):
                senses = [
                    sense for prefix in ("pb", "draft") for sense in verbs if prefix_of(sense) == prefix
                ]
            else:
                senses = [each for each in verbs if covers(labelling.language, lexicon.language(each))]
            return Resolution(senses[0], guessed=True) if senses else Resolution(key, problem="verb-unknown")
        if other := self._elsewhere(labelling):
            return Resolution(other)
        if prefix_of(key) == "pb" and "" < self._built < min("3", labelling.release):
            return Resolution(key, problem="release-later")
        if self._is_old(labelling):
            conversion = self._convert(labelling, ())
            return Resolution(f"pb:{conversion.roleset}", problem=conversion.code)
        if lexicon.is_roleset(key) or lexicon.is_frame(key):
            return Resolution(key)
        return Resolution(key, problem=placeholder(key)[0] or "roleset-unknown")

    def _elsewhere(self, labelling: Labelling) -> str:
        """Annotation does not say which lexicon an id is of, so it is stored as one of the layout's."""
        key, _, language, lemma, _ = labelling
        return self.lexicon.meant(key, language, lemma) or self._draft(labelling)

    def _draft(self, labelling: Labelling) -> str:
        """Annotation names a draft by its id alone. A source's own roleset of that id comes first."""
        draft = f"draft:{id_of(labelling.roleset)}"
        if draft not in self.lexicon.drafts or self.lexicon.is_roleset(labelling.roleset):
            return ""
        return "" if self._formers(labelling) else draft

    def _formers(self, labelling: Labelling) -> list[FormerRoleset]:
        return self.sources.formers(id_of(labelling.roleset), labelling.release)

    def _is_old(self, labelling: Labelling) -> bool:
        if prefix_of(labelling.roleset) != "pb" or not self._built or labelling.release in ("", self._built):
            return False
        # Since 3.1 ids are stable, so one without a record is a later one. Before it, nothing can be assumed.
        return not self._elsewhere(labelling) and (labelling.release < "3" or bool(self._formers(labelling)))

    def _convert(self, labelling: Labelling, labels: tuple[str, ...]) -> Conversion:
        id = id_of(labelling.roleset)
        return convert_use(self._formers(labelling), id, labelling.release, labels, labelling.pos)


class Selection:
    """The instances of a roleset, frame, class or metaframe, with their roles under its own names."""

    def __init__(self, resolver: Resolver, key: str) -> None:
        self.key, self._resolver, self._lexicon = key, resolver, resolver.lexicon
        self.is_group = prefix_of(key) in ("vn", "mf")
        members = self._lexicon.members(key) if self.is_group else ()
        self._members = {member for member in members if not self._lexicon.is_marginal(key, member)}

    def spellings(self) -> set[str]:
        spellings = {s for key in self._members or [self.key] for s in self._resolver.spellings(key)}
        return spellings.union(*map(self._lexicon.frames, self._members))

    def holds(self, labelling: Labelling) -> bool:
        if self.is_group:
            return self._member(labelling) in self._members
        resolution = self._resolver.resolve(labelling)
        if resolution.problem and self._lexicon.is_roleset(self.key):
            return False  # the id has come to mean something else
        return self.key == (
            resolution.key if labelling.release or id_of(self.key) != labelling.lemma else self.key
        )

    def role(self, labelling: Labelling, role: str) -> str:
        label = self._resolver.role(labelling, role)
        if not self.is_group or label.startswith(("R-", "C-")):
            return label
        if prefix_of(labelling.roleset) == "fn":
            label = self._resolver.counterpart_label(labelling, role)
        names = self._lexicon.role_names(self.key, self._member(labelling))
        otherwise = label if is_modifier(label) else OTHER
        return next((name for own, name in names if own == label), otherwise)

    def _member(self, labelling: Labelling) -> str:
        if prefix_of(labelling.roleset) == "fn":
            return self._resolver.counterpart(labelling)
        resolution = self._resolver.resolve(labelling)
        return "" if resolution.problem else resolution.key


def verb_rolesets(lexicon: LexiconIndex, verb: str) -> tuple[str, list[str]]:
    """The lemma and the rolesets of a verb in any form, or of one roleset's id."""
    for key in (verb, f"pb:{verb}", lexicon.in_other_language(verb)):
        if lexicon.is_roleset(key):
            return next((lemma for lemma, pos in lexicon.words(key) if pos == "v"), verb), [key]
    for lemma in (verb, *lexicon.sources.irregular(verb, "v"), *regular_stems(verb)):
        if keys := lexicon.rolesets_of(lemma, "v"):
            return lemma, keys
    return verb, []


def general_label(role: str) -> str:
    """The label that a role has whatever the verb; empty for a name such as `buyer`."""
    label = typed_label(role)
    return label.role if label.is_argument else _LABEL_OF_NAME.get(role.casefold(), "")


def labels_of(lexicon: LexiconIndex, key: str, role: str) -> list[str]:
    label = general_label(role)
    if not lexicon.is_roleset(key):
        return [label] if label else []
    roles = lexicon.described_roles(key)
    if is_modifier(label):
        # What is a modifier of one verb is a numbered argument of another: cut.01 ARG3 is its instrument.
        names = [name.casefold() for name in NAMES_OF_MODIFIER.get(label, ())]
        numbered = [own for own, (tag, text) in roles.items() if tag == label[5:] or _has(text, names)]
        return list(dict.fromkeys([*numbered, label]))
    if label in roles:
        return [label]
    return labels_named(lexicon, key, role.casefold())


def labels_named(lexicon: LexiconIndex, key: str, name: str) -> list[str]:
    """The role that has this name in the nearest class, frame or metaframe, or else in its description."""
    for group in sorted(lexicon.groups(key), key=lambda group: -lexicon.closeness(group, key)):
        for label, other in lexicon.role_names(group, key):
            if other.casefold() == name and lexicon.closeness(group, key) >= _LEAST_CLOSENESS:
                return [label]
    roles = lexicon.described_roles(key)
    return [label for label, (_, text) in roles.items() if _has(text, [name.replace("_", " ")])][:1]


def _has(description: str, names: list[str]) -> bool:
    return any(re.search(rf"\b{re.escape(name)}\b", description.casefold()) for name in names)


def neighbours(lexicon: LexiconIndex, key: str, label: str) -> Iterator[tuple[str, RoleRef, float]]:
    """The same participant elsewhere: the prefix of the group that says so, the role, and its weight."""
    for group in lexicon.groups(key):
        closeness = lexicon.closeness(group, key)
        names = {name for own, name in lexicon.role_names(group, key) if own == label}
        names.update(NAMES_OF_MODIFIER.get(label, ()))
        if prefix_of(group) == "fn":
            yield from (("fn", (group, name), closeness) for name in sorted(names))
        elif closeness >= _LEAST_CLOSENESS and (names or is_modifier(label)):
            members = list(lexicon.members(group))
            weight = closeness * _SMALL_GROUP / max(_SMALL_GROUP, len(members))
            sample = members[:: len(members) // (_MEMBERS_READ + 1) + 1]
            for member in (member for member in sample if member != key):
                labels = [other for other, name in lexicon.role_names(group, member) if name in names]
                for other in [*labels, label] if is_modifier(label) else labels:
                    yield prefix_of(group), (member, other), weight * lexicon.closeness(group, member)
