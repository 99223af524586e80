"""Frozen records in the linguist's words. Keys are as `lexgraph.ids` defines them."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Literal, NamedTuple

from lexgraph.mappings import ACCEPTED as ACCEPTED
from lexgraph.mappings import ArgumentPair as ArgumentPair
from lexgraph.mappings import Binding as Binding
from lexgraph.mappings import DirectMapping as DirectMapping
from lexgraph.mappings import Origin as Origin
from lexgraph.mappings import RolesetRelation as RolesetRelation


class Location(NamedTuple):
    file: str
    line: int = 0


class Finding(NamedTuple):
    """A defect in a source. `code` is stable; `subject` is the key of what it concerns, or empty."""

    code: str
    source: str
    location: Location
    subject: str
    message: str


# Rolesets: PropBank, NomBank, the Finnish PropBank and the user's drafts.


class Alias(NamedTuple):
    lemma: str
    pos: str  # PropBank's letter: v, n, j, l (light verb), m (multi-word) and so on
    argument: str = ""  # for an argument alias, the role it names: buyer is ARG0


class Role(NamedTuple):
    key: str
    label: str  # ARG0, ARGA, ARGM-LOC
    description: str
    tag: str = ""  # function tag, upper case
    note: str = ""
    native_description: str = ""  # in the roleset's language, when that is not English
    native_note: str = ""


class Span(NamedTuple):
    label: str  # `rel` for the predicate, else an argument's label
    text: str
    tokens: tuple[int, ...] = ()  # positions in the whitespace-split sentence; empty when unknown


class Example(NamedTuple):
    name: str
    text: str
    spans: tuple[Span, ...] = ()
    source: str = ""
    graphs: tuple[tuple[str, str], ...] = ()  # (`amr` or `umr`, PENMAN text)


class Token(NamedTuple):
    slot: str
    word: str
    pos: str = ""
    head: str = ""
    dependency: str = ""
    argument: str = ""


class MultiwordPattern(NamedTuple):
    name: str
    slots: str  # in surface order: `B C A`
    tokens: tuple[Token, ...] = ()
    mappings: tuple[tuple[str, str], ...] = ()  # (literal, idiomatic) PENMAN graphs


class Usage(NamedTuple):
    resource: str
    version: str
    in_use: bool


class Roleset(NamedTuple):
    key: str
    id: str
    lemma: str  # of the predicate that holds it
    description: str
    roles: tuple[Role, ...]
    location: Location
    language: str = "en"
    aliases: tuple[Alias, ...] = ()
    examples: tuple[Example, ...] = ()
    patterns: tuple[MultiwordPattern, ...] = ()
    usage: tuple[Usage, ...] = ()
    notes: tuple[str, ...] = ()
    native_description: str = ""
    native_notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # phrasal, colloquial, exclusive-arguments, amr-umr
    batch: str = ""  # shared by rolesets that were created together
    copy_group: str = ""  # shared by rolesets that were copied from one original
    seed: str = ""  # the lemma that its batch started from


class Predicate(NamedTuple):
    """One `<predicate>` of a frame file."""

    lemma: str
    rolesets: tuple[str, ...]  # keys
    notes: tuple[str, ...] = ()


class Succession(NamedTuple):
    """One row of PropBank's role histories: what a roleset became in a later release."""

    release: str
    id: str
    pos: str
    next_release: str
    next_id: str  # empty when it was deleted
    arguments: tuple[tuple[str, str], ...]  # (old label, new label or empty when deleted)
    location: Location
    next_pos: str = ""


class FormerRoleset(NamedTuple):
    """An old release's roleset, traced to one current roleset. One that was split has a record for each."""

    release: str
    id: str
    pos: str
    current: str  # key; empty when nothing succeeds it
    arguments: tuple[tuple[str, str], ...]  # (old label, current label or empty when deleted)
    evidence: str
    sources: tuple[str, ...]


# VerbNet.


class Restriction(NamedTuple):
    """Either one feature (`+animate`) or several restrictions joined by `and` or `or`."""

    feature: str = ""
    present: bool = True
    logic: str = ""
    parts: tuple[Restriction, ...] = ()


class ThematicRole(NamedTuple):
    key: str
    name: str
    declared_in: str  # key of the class itself, or of the ancestor it is inherited from
    restriction: Restriction | None = None


class Member(NamedTuple):
    key: str  # vn:get-13.5.1.buy
    lemma: str
    verbnet_key: str = ""
    sense_keys: tuple[str, ...] = ()  # whole, with the final `::`
    uncertain_sense_keys: tuple[str, ...] = ()  # those of them that VerbNet marks with `?`
    groupings: tuple[str, ...] = ()  # OntoNotes sense groups: they only look like rolesets
    features: tuple[str, ...] = ()


class Constituent(NamedTuple):
    category: str  # NP, VERB, PREP, ADJ, ADV, LEX
    value: str = ""  # a thematic role, prepositions or a word
    selectional: Restriction | None = None
    syntactic: Restriction | None = None


class SemanticPredicate(NamedTuple):
    name: str
    arguments: tuple[tuple[str, str], ...]  # (type, value) as written: (ThemRole, ?Theme)
    negated: bool = False
    optional: bool = False


class SyntacticFrame(NamedTuple):
    primary: str
    secondary: str
    examples: tuple[str, ...]
    syntax: tuple[Constituent, ...]
    semantics: tuple[SemanticPredicate, ...]
    number: str = ""
    xtag: str = ""


class VerbClass(NamedTuple):
    key: str
    id: str
    parent: str  # key; empty for a top class
    members: tuple[Member, ...]
    roles: tuple[ThematicRole, ...]  # declared and inherited
    frames: tuple[SyntacticFrame, ...]  # declared only
    location: Location


# FrameNet.


class FrameElement(NamedTuple):
    key: str
    name: str
    core_type: str  # Core, Core-Unexpressed, Peripheral, Extra-Thematic
    definition: str  # plain text, without its examples
    abbreviation: str = ""
    semantic_types: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()  # keys
    excludes: tuple[str, ...] = ()  # keys
    examples: tuple[Example, ...] = ()  # from the definition; spans are labelled with element names


class Realization(NamedTuple):
    """One way in which a word's annotated sentences express an element."""

    element: str  # name
    function: str  # FrameNet's: Ext, Obj, Dep; empty for a null instantiation
    phrase_type: str  # NP, PP[for], Sfin, DNI
    sentences: int


class AnnotatedSentence(NamedTuple):
    text: str
    spans: tuple[tuple[int, int, str], ...]  # (first character, the one after the last, element or `rel`)


class ValencePattern(NamedTuple):
    """How some of a word's annotated sentences express all their elements."""

    units: tuple[tuple[str, str, str], ...]  # (element, phrase type, function), as in a `Realization`
    sentences: int
    example: AnnotatedSentence | None = None


class LexicalUnit(NamedTuple):
    number: str
    name: str  # `purchase [act].n`
    lemma: str  # `purchase`
    pos: str  # FrameNet's, lower case: v, n, a, prep and so on
    definition: str
    status: str
    annotated_sentences: int = 0
    semantic_types: tuple[str, ...] = ()
    incorporated_element: str = ""  # key
    valence: tuple[Realization, ...] = ()  # verbs only


class Frame(NamedTuple):
    key: str
    id: str
    definition: str
    elements: tuple[FrameElement, ...]
    lexical_units: tuple[LexicalUnit, ...]
    location: Location
    core_sets: tuple[tuple[str, ...], ...] = ()  # keys
    semantic_types: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()


class FrameRelation(NamedTuple):
    kind: str  # FrameNet's name: Inheritance, Perspective_on, Causative_of and so on
    parent: str  # key of what FrameNet calls the super frame
    child: str
    elements: tuple[tuple[str, str], ...]  # (parent's element, child's element) keys


class SemanticType(NamedTuple):
    name: str
    definition: str
    parents: tuple[str, ...] = ()


# Wordnets.


class Synset(NamedTuple):
    key: str  # wn:02207206-v; satellites end in -a
    lemmas: tuple[str, ...]
    gloss: str
    sense_keys: tuple[str, ...] = ()  # one for each lemma; verbs only
    sense_numbers: tuple[int, ...] = ()  # for each lemma, 1 when this is its commonest sense
    pointers: tuple[tuple[str, str], ...] = ()  # (hypernym, cause, entailment, antonym, derivation…, key)
    topic: str = ""  # lexicographer file: verb.possession
    frames: tuple[
        tuple[int, str], ...
    ] = ()  # (verb frame's number, the lemma that takes it, or empty for all)


class Inflection(NamedTuple):
    form: str
    lemma: str
    pos: str  # v, n, j or r, as for aliases


class Wordnet(NamedTuple):
    """The verbs of one wordnet in another language."""

    project: str
    name: str
    language: str  # BCP 47: es, fi
    licence: str
    address: str
    verbs: tuple[tuple[str, str], ...]  # (synset key, lemma)


# Links.


class Reference(NamedTuple):
    """The subject or object of a statement, spelt as the source spells it."""

    lexicon: str  # a key prefix
    id: str
    version: str = ""  # 3.3, 2.1.5; empty when the source does not say
    role: str = ""
    member: str = ""  # a verb of the class


class Statement(NamedTuple):
    """A link as a source states it, not yet checked against its target."""

    source: str
    subject: Reference
    object: Reference
    location: Location
    kind: str = "link"  # the Finnish PropBank also has model, not-in-sync and no-counterpart
    note: str = ""


# Only an accepted link has a shortcut or leads to a membership. A suggested one is too weak a guess for that.
Status = Literal["accepted", "suggested", "contradicted", "rejected"]
Relation = Literal[
    "verbClass",  # roleset to class
    "classMember",  # roleset to the member of a class that is the same verb
    "frame",  # roleset, class or member to frame
    "synset",  # roleset or member to synset
    "thematicRole",  # role to thematic role
    "frameElement",  # role or thematic role to frame element
    "translation",  # another language's roleset to an English one
    "modelledOn",  # the pattern of its roles, which need not be its translation
    "notInSyncWith",
    "copyOf",
    "causativeOf",
    "reflexiveOf",
    "automativeOf",
    "sourceVerb",  # NomBank roleset to PropBank roleset
    "counterpart",  # role to role, under any of the relations between rolesets above
]

# The relation between the roles, under each relation between their owners.
PART_OF: dict[Relation, Relation] = {"frame": "frameElement", "verbClass": "thematicRole"}
# Between two rolesets: those that keep the meaning, and all.
SAME_MEANING: tuple[Relation, ...] = ("translation", "copyOf", "sourceVerb")
BETWEEN_ROLESETS: tuple[Relation, ...] = (
    *("translation", "copyOf", "modelledOn", "notInSyncWith", "sourceVerb"),
    *("causativeOf", "reflexiveOf", "automativeOf"),
)
# Down to this a claim is kept as a suggestion. Below it, the model contradicts a source that states it.
SUGGESTED = 0.15


class Link(NamedTuple):
    """A link whose subject and object, both keys, exist."""

    subject: str
    relation: Relation
    object: str
    origin: Origin
    sources: tuple[str, ...]  # those that state it, or that an inferred link rests on
    evidence: str = ""
    confidence: float | None = None  # measured, so None for a stated or reviewed link
    method: str = ""
    versions: tuple[str, ...] = ()  # releases of the target that its statements name
    status: Status = "accepted"


class Judged(NamedTuple):
    """A link, and the probability that it holds, which a stated link does not show."""

    link: Link
    probability: float
    is_main: bool = False  # whether a label makes it the roleset's usual sense


class Gap(NamedTuple):
    """Why a roleset or role has no stated link to a lexicon. One that was never linked has no record."""

    subject: str
    lexicon: str  # a key prefix
    reason: Literal["no counterpart", "target gone", "sources disagree"]
    detail: str
    sources: tuple[str, ...]


class Review(NamedTuple):
    """A user's verdict on a link, or with `sameParticipant` on two aligned roles."""

    subject: str
    relation: Relation | Literal["sameParticipant"]
    object: str
    accepted: bool
    note: str
    misplaced: str = ""  # of two roles, the one that fills the wrong metarole, if the user said which


class Membership(NamedTuple):
    roleset: str
    bindings: tuple[Binding, ...]
    subject: str  # the metarole that is its subject; empty when unknown
    closeness: float  # two rolesets align in the metaframe where the product of theirs is greatest
    origin: Origin
    sources: tuple[str, ...]  # every source whose content it rests on
    evidence: str = ""
    paraphrase_of: str = ""  # key of the member that stands for its group of paraphrases, which may be itself
    is_main: bool = False  # true of one membership of each roleset: that of its usual sense


class Metaframe(NamedTuple):
    id: str  # from its anchor's key: fn.Commerce_scenario, vn.get-13.5.1, pb.cost.01
    anchor: str  # key
    metaroles: tuple[str, ...]
    members: tuple[Membership, ...]
    description: str = ""
    # Between the members that stand for groups, in both directions. Groups that are not listed are siblings.
    relations: tuple[tuple[str, RolesetRelation, str], ...] = ()


# Curated labels. `wording` is a digest of the entries as they read when the label was given.


class RolesetLabel(NamedTuple):
    """A roleset whose frames and classes were all judged."""

    roleset: str  # key
    subject: str  # a role's name, or empty
    wording: str
    location: Location


LabelVerdict = Literal["main", "yes", "partly", "no", "unsure"]  # `main` is the first of a roleset's `yes`


class LinkLabel(NamedTuple):
    roleset: str  # key
    target: str  # key of a frame, a class, a synset or a translation
    verdict: LabelVerdict
    roles: tuple[tuple[str, str], ...]  # (the roleset's role, the target's), by name
    wording: str
    location: Location


class PairLabel(NamedTuple):
    left: str  # key
    right: str
    relation: RolesetRelation | None
    roles: tuple[tuple[str, str], ...]
    chosen_by: str  # chance, doubt or frequency
    wording: str
    location: Location


class ScenarioLabel(NamedTuple):
    """A frame as one perspective on a scenario."""

    frame: str  # key
    scenario: str  # key of the scenario frame
    participants: tuple[tuple[str, str], ...]  # (element, participant), where the names differ
    wording: str
    location: Location


class Agreement(NamedTuple):
    """How often a second, independent labelling bore out one kind of label."""

    kind: str
    agreed: int
    total: int


# What the stages hand on.


@dataclass
class Lexicon:
    """What the readers found. One reader fills the fields of its own source."""

    versions: dict[str, str] = field(default_factory=dict)  # by source name
    rolesets: list[Roleset] = field(default_factory=list)
    predicates: list[Predicate] = field(default_factory=list)
    successions: list[Succession] = field(default_factory=list)
    classes: list[VerbClass] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    frame_relations: list[FrameRelation] = field(default_factory=list)
    semantic_types: list[SemanticType] = field(default_factory=list)
    synsets: list[Synset] = field(default_factory=list)
    inflections: list[Inflection] = field(default_factory=list)
    wordnets: list[Wordnet] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    roleset_labels: list[RolesetLabel] = field(default_factory=list)
    link_labels: list[LinkLabel] = field(default_factory=list)
    pair_labels: list[PairLabel] = field(default_factory=list)
    scenario_labels: list[ScenarioLabel] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def add(self, other: Lexicon) -> None:
        self.versions |= other.versions
        for records in fields(self)[1:]:
            getattr(self, records.name).extend(getattr(other, records.name))


@dataclass
class AlignedLexicon:
    """What the aligner made of a lexicon."""

    links: list[Link] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    metaframes: list[Metaframe] = field(default_factory=list)
    mappings: list[DirectMapping] = field(default_factory=list)  # at most one for any two rolesets
    former_rolesets: list[FormerRoleset] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
