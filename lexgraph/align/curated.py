"""The curated labels that still hold, and the one link that they, a source and a model leave of each claim.

A label holds if it fits its entries, and these read as they did when it was given. It outranks the model. A
stated link that either of them is against stays in the graph as `contradicted`, and leads to nothing.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar, get_args

from lexgraph.ids import SOURCE_OF, id_of, prefix_of, role_key
from lexgraph.model import (
    ACCEPTED,
    SUGGESTED,
    Finding,
    Judged,
    LabelVerdict,
    Lexicon,
    Link,
    LinkLabel,
    Location,
    PairLabel,
    Relation,
    RolesetLabel,
    ScenarioLabel,
)
from lexgraph.resolve.inventory import Inventory, Known, numbered, words_of

SOURCES = ("curated",)
YES = ("main", "yes")  # the verdicts that accept a link

_VERDICTS = get_args(LabelVerdict)  # best first
_LEXICON: dict[Relation, str] = {"frame": "fn", "verbClass": "vn", "synset": "wn"}
_METHOD = {"frame": "frame model", "verbClass": "class model", "synset": "sense model"}
_Label = TypeVar("_Label", RolesetLabel, LinkLabel, PairLabel, ScenarioLabel)


class Wordings:
    """What a label records of the entries that it was given for. Case and punctuation do not count."""

    def __init__(self, inventory: Inventory) -> None:
        texts = {
            key: [roleset.description, *(role.label + role.description for role in numbered(roleset))]
            for key, roleset in inventory.any_roleset.items()
        }
        texts |= {key: sorted(e.name for e in frame.elements) for key, frame in inventory.frames.items()}
        texts |= {key: sorted(role.name for role in c.roles) for key, c in inventory.classes.items()}
        texts |= {key: list(synset.lemmas) for key, synset in inventory.synsets.items() if key[-1] == "v"}
        self._letters = {key: re.sub(r"[\W_]+", "", "".join(own).casefold()) for key, own in texts.items()}

    def digest(self, *keys: str) -> str | None:
        """None if the lexicon lacks one of them."""
        letters = [self._letters[key] for key in keys if key in self._letters]
        if len(letters) < len(keys):
            return None
        # The letter keeps a spreadsheet from reading it as a number.
        return f"w{zlib.crc32(' '.join(letters).encode()) >> 8:06x}"


class Labels:
    def __init__(self, lexicon: Lexicon, inventory: Inventory) -> None:
        self._inventory, self._wordings = inventory, Wordings(inventory)
        self._invalid: list[Finding] = []
        self._lexicons = {key[:3] for key in (*inventory.any_roleset, *inventory.frames, *inventory.classes)}
        self._lexicons |= {"wn:"} if inventory.synsets else set()
        self._stale: Counter[str] = Counter()
        self._first_stale: dict[str, Location] = {}
        self._agreement = {kind: (agreed + 1) / (total + 2) for kind, agreed, total in lexicon.agreement}

        self.rolesets = {label.roleset: label for label in self._current(lexicon.roleset_labels, 1)}
        self.pairs = self._current(lexicon.pair_labels, 2)
        self.scenarios = self._current(lexicon.scenario_labels, 2)
        self._links: dict[str, dict[str, dict[str, LinkLabel]]] = defaultdict(dict)
        for label in self._current(lexicon.link_labels, 2):
            self._links[label.target[:2]].setdefault(label.roleset, {})[label.target] = label

    def links_to(self, lexicon: str) -> dict[str, dict[str, LinkLabel]]:
        """By roleset and target, the labels of links into `fn`, `vn`, `wn` or `pb`."""
        return self._links[lexicon]

    def confidence(self, kind: str) -> float:
        """How often a second labelling bore out this kind of label. Unmeasured, it is a half."""
        return round(self._agreement.get(kind, 0.5), 3)

    def findings(self) -> list[Finding]:
        return self._invalid + [
            Finding(
                "labels-stale",
                "curated",
                self._first_stale[file],
                "",
                f"{count:,} labels of {file} are set aside, as their entries are gone or read otherwise now",
            )
            for file, count in self._stale.items()
        ]

    def _current(self, labels: Iterable[_Label], arity: int) -> list[_Label]:
        """A label about a lexicon that is not in the build is neither current nor stale."""
        current: dict[frozenset[str], _Label] = {}
        for label in labels:
            keys = [str(key) for key in label[:arity]]
            if self._wordings.digest(*keys) == label.wording:
                # A frame is a perspective on one scenario only.
                about = frozenset(keys[:1] if isinstance(label, ScenarioLabel) else keys)
                faults = list(_faults(self._inventory, label))
                if first := current.get(about):
                    faults.append(f"line {first.location.line} judges the same")
                if faults:
                    message = f"the label of {' and '.join(map(id_of, keys))} is set aside: {faults[0]}"
                    self._invalid.append(Finding("label-invalid", "curated", label.location, "", message))
                else:
                    current[about] = label
            elif all(key[:3] in self._lexicons or prefix_of(key) not in SOURCE_OF for key in keys):
                self._stale[label.location.file] += 1
                self._first_stale.setdefault(label.location.file, label.location)
        return list(current.values())


def _faults(inventory: Inventory, label: _Label) -> Iterator[str]:
    """Why a label cannot be meant as it stands, though its entries exist."""
    if isinstance(label, ScenarioLabel):
        yield from _unknown(inventory, label.frame, [element for element, _ in label.participants])
        for element, name in label.participants:
            if not re.fullmatch(r"[\w-]+", name):
                yield f"the participant that {element} is needs a name of letters, digits, _ and -"
        return
    is_translation = isinstance(label, LinkLabel) and prefix_of(label.target) == "pb"
    for key in (label.left, label.right) if isinstance(label, PairLabel) else (label.roleset,):
        if key not in inventory.any_roleset or (key in inventory.rolesets) == is_translation:
            yield f"{id_of(key)} is no roleset of {'another language' if is_translation else 'PropBank'}"
            return
    if isinstance(label, RolesetLabel):
        yield from _unknown(inventory, label.roleset, filter(None, [label.subject]))
        return
    for key, names in zip(label[:2], zip(*label.roles, strict=True), strict=False):
        yield from _unknown(inventory, key, names)
    if len(set(label.roles)) < len(label.roles):
        yield "it gives two roles twice"
    if isinstance(label, PairLabel):
        if label.left == label.right:
            yield "a pair is of two rolesets"
        if bool(label.relation) != bool(label.roles):
            yield "related rolesets have pairs of roles, and unrelated ones have none"


def _unknown(inventory: Inventory, key: str, names: Iterable[str]) -> list[str]:
    entry = inventory.any_roleset.get(key) or inventory.classes.get(key)
    parts = inventory.frames[key].elements if key in inventory.frames else entry.roles if entry else ()
    known = [part.key for part in parts]
    return [f"{id_of(key)} has no role {name!r}" for name in names if role_key(key, name) not in known]


class Estimate(NamedTuple):
    probability: float
    evidence: str


class Estimates(NamedTuple):
    """What a model says of rolesets. Labels settle most claims, so evidence is worded only on demand."""

    probabilities: Mapping[tuple[str, str], float] = {}  # by roleset and target
    evidence: Callable[[str, str], str] = lambda roleset, target: ""


def by_tree(inventory: Inventory, labels: Mapping[str, LinkLabel]) -> dict[str, LinkLabel]:
    """The best verdict in each tree of classes, under its top class."""
    ranked = sorted(labels.values(), key=lambda label: _VERDICTS.index(label.verdict), reverse=True)
    return {inventory.top(label.target): label for label in ranked}


def inferred(
    subject: str, relation: Relation, target: str, found: Estimate, method: str, sources: tuple[str, ...]
) -> Link:
    confidence = round(found.probability, 3)
    link = Link(subject, relation, target, "inferred", sources, found.evidence, confidence, method)
    return link if confidence >= ACCEPTED else link._replace(status="suggested")


def curated(subject: str, relation: Relation, target: str, evidence: str, confidence: float) -> Link:
    link = Link(subject, relation, target, "curated", SOURCES, evidence, confidence, "model-labelled")
    return link if confidence >= ACCEPTED else link._replace(status="suggested")


def contradicted(link: Link, why: str) -> Judged:
    return Judged(link._replace(status="contradicted", evidence=why), 0)


def judge(
    inventory: Inventory, known: Known, labels: Labels, relation: Relation, estimates: Estimates
) -> Iterator[Judged]:
    """The links of English rolesets to frames, classes or synsets."""
    guesses: dict[str, dict[str, float]] = {key: {} for key in inventory.rolesets}
    for (key, target), probability in estimates.probabilities.items():
        guesses[key][target] = probability
    all_labels, is_class = labels.links_to(_LEXICON[relation]), relation == "verbClass"
    for key, roleset in inventory.rolesets.items():
        own = by_tree(inventory, all_labels.get(key, {})) if is_class else all_labels.get(key, {})
        is_read = bool(own) if relation == "synset" else key in labels.rolesets
        done = set()
        for target, link in known.of(key, relation).items():
            tree = inventory.top(target) if is_class else target
            done.add(tree)
            yield _stated(link, own.get(tree), guesses[key].get(tree), labels)
        for tree, label in own.items():
            if label.verdict != "unsure" and tree not in done:
                done.add(tree)
                if label.verdict != "no":
                    yield _labelled(relation, label, labels)
        for tree, probability in guesses[key].items():
            if tree not in done and probability >= SUGGESTED:
                found = Estimate(probability, estimates.evidence(key, tree))
                members = inventory.members_near(tree, words_of(roleset)) if is_class else []
                target = members[0][0].key if members else tree
                link = inferred(key, relation, target, found, _METHOD[relation], inventory.sources)
                # Whoever labelled the roleset was free to add this target, and did not.
                yield Judged(link._replace(status="suggested") if is_read else link, probability)


def _stated(link: Link, label: LinkLabel | None, probability: float | None, labels: Labels) -> Judged:
    roleset, target = id_of(link.subject), id_of(link.object)
    if label and label.verdict == "no":
        return contradicted(link, f"A curated label says that {target} is not this sense of {roleset}.")
    if label and label.verdict != "unsure":
        judged = _labelled(link.relation, label, labels)
        return judged._replace(link=link)
    # With no labels the model learnt from these very links, and cannot judge them.
    if probability is None or not labels.rolesets:
        return Judged(link, 1.0)
    if probability < SUGGESTED:
        return contradicted(link, f"The wording and the synonyms of {roleset} point away from {target}.")
    return Judged(link, probability)


def _labelled(relation: Relation, label: LinkLabel, labels: Labels) -> Judged:
    use = "an ordinary" if label.verdict in YES else "only a special"
    evidence = (
        f"A curated label says that {use} use of {id_of(label.roleset)} belongs to {id_of(label.target)}."
    )
    confidence = labels.confidence(f"{relation} {label.verdict}")
    link = curated(label.roleset, relation, label.target, evidence, confidence)
    return Judged(link, confidence, label.verdict == "main")
