"""Which FrameNet frames are views of one situation, and which of their elements are one participant.

`Commerce_buy` and `Commerce_sell` are perspectives on `Commerce_goods-transfer`, which with the transfer of
money makes up `Commercial_transaction`: all fold into one situation. A causative folds into its result.
Each frame has one way up at most, so two participants of a frame never meet in one metarole.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from lexgraph.align.inventory import Inventory
from lexgraph.keys import name_of, owner_of
from lexgraph.model import Frame, FrameElement, FrameRelation

_DOWNWARDS = ("Causative_of", "Inchoative_of")  # FrameNet calls the cause the parent
_SAME_PARTICIPANTS = ("Perspective_on", "Subframe", "Inheritance", *_DOWNWARDS, "Using")  # nearest first
# A scenario with more frames below it than this is too loose to take in those that merely use it.
FEW_FRAMES = 8


class Step(NamedTuple):
    """One frame relation, walked towards the more general frame, or from a cause to its result."""

    kind: str
    start: str
    end: str
    elements: dict[str, str]  # participants, one to one


class View(NamedTuple):
    """A frame as seen in its situation."""

    anchor: str
    metaroles: dict[str, str]  # by participant
    routes: dict[str, tuple[str, ...]]  # by participant, the kinds of relation that lead to its metarole


def is_core(element: FrameElement) -> bool:
    return element.core_type.startswith("Core")


class Situations:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        # Elements that exclude each other, as `Agent` and `Cause` do, are one participant.
        self.participant = {key: first for f in inventory.frames.values() for key, first in _alternatives(f)}
        self.steps: dict[str, list[Step]] = {key: [] for key in inventory.frames}
        for relation in inventory.relations:
            if relation.kind in _SAME_PARTICIPANTS and {relation.parent, relation.child} <= self.steps.keys():
                step = self._step(relation)
                self.steps[step.start].append(step)
        self._phases = {
            end for r in inventory.relations if r.kind == "Precedes" for end in (r.parent, r.child)
        }
        self.below = Counter(step.end for steps in self.steps.values() for step in steps)
        self._heirs = Counter(r.parent for r in inventory.relations if r.kind == "Inheritance")
        self._scenarios = {r.parent for r in inventory.relations if r.kind in ("Perspective_on", "Subframe")}
        self.views = {key: self._view(frame) for key, frame in inventory.frames.items()}
        self.elements: dict[tuple[str, str], list[str]] = defaultdict(list)  # by anchor and metarole
        for element in self.participant:
            self.elements[self.views[owner_of(element)].anchor, self.metarole(element)].append(element)

    def _step(self, relation: FrameRelation) -> Step:
        start, end, pairs = relation.parent, relation.child, list(relation.elements)
        if relation.kind not in _DOWNWARDS:
            start, end, pairs = end, start, [(child, parent) for parent, child in pairs]
        known = self._inventory.elements
        pairs = [pair for pair in pairs if all(key in known for key in pair)]
        elements: dict[str, str] = {}
        for pair in sorted(pairs, key=lambda pair: [not is_core(known[key]) for key in pair]):
            own, other = (self.participant[key] for key in pair)
            if own not in elements and other not in elements.values():
                elements[own] = other
        return Step(relation.kind, start, end, elements)

    def is_core(self, element: str) -> bool:
        return is_core(self._inventory.elements[element])

    def shared_core(self, step: Step) -> int:
        return sum(map(self.is_core, step.elements))

    def _folds(self, step: Step) -> bool:
        if step.kind == "Subframe":
            return not self._has_verbs(step.start) and step.start not in self._phases
        if step.kind in ("Using", "Inheritance"):
            return self._gives_words_to(step)
        if step.kind == "Perspective_on":
            return self.shared_core(step) >= 2
        return step.kind == "Causative_of" and self.shared_core(step) >= 1

    def _has_verbs(self, frame: str) -> bool:
        return any(unit.pos == "v" for unit in self._inventory.frames[frame].lexical_units)

    def _gives_words_to(self, step: Step) -> bool:
        """`Filling` has the verbs that the view above it lacks; `Expensiveness` adds no participant."""
        if self._has_verbs(step.end) or not self._has_verbs(step.start) or self.shared_core(step) < 2:
            return False
        if step.kind == "Inheritance":
            only_heir = self._heirs[step.end] == 1
            return only_heir and any(above.kind == "Perspective_on" for above in self.steps[step.end])
        core = [element for element in self._inventory.frames[step.start].elements if is_core(element)]
        above = [step.elements.get(self.participant[element.key], "") for element in core]
        renames_none = [name_of(key) for key in above] == [element.name for element in core]
        shares_most = (
            self.shared_core(step) >= 3 and above.count("") <= 1 and self.below[step.end] <= FEW_FRAMES
        )
        return step.end in self._scenarios and (renames_none or shares_most)

    def _view(self, frame: Frame) -> View:
        """A participant that a relation leaves out keeps the last name it had: the `Killer` in `Death`."""
        path: list[Step] = []
        seen = [frame.key]
        while ways := [step for step in self.steps[seen[-1]] if self._folds(step) and step.end not in seen]:
            path.append(
                max(ways, key=lambda step: (-_SAME_PARTICIPANTS.index(step.kind), len(step.elements)))
            )
            seen.append(path[-1].end)
        names, routes = {}, {}
        for participant in dict.fromkeys(self.participant[element.key] for element in frame.elements):
            key, depth = participant, 0
            while depth < len(path) and key in path[depth].elements:
                key, depth = path[depth].elements[key], depth + 1
            names[participant] = name_of(key)
            routes[participant] = tuple(step.kind for step in path[:depth])
        metaroles: dict[str, str] = {}
        for key in sorted(names, key=lambda key: -len(routes[key])):
            metaroles[key] = f"{names[key]}_in_{frame.id}" if names[key] in metaroles.values() else names[key]
        return View(seen[-1], metaroles, routes)

    def metarole(self, element: str) -> str:
        return self.views[owner_of(element)].metaroles[self.participant[element]]

    def related(self) -> dict[str, dict[str, float]]:
        """For each element, those one relation away, and those that have its metarole in its situation."""
        groups = dict(self.elements)
        alternatives: dict[str, list[str]] = defaultdict(list)
        for element, participant in self.participant.items():
            alternatives[participant].append(element)
        for steps in self.steps.values():
            for step in steps:
                for own, other in step.elements.items():
                    groups[own, other] = alternatives[own] + alternatives[other]
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for group in groups.values():
            for one in group:
                found[one] |= {
                    other: 1.0 for other in group if self.participant[other] != self.participant[one]
                }
        return found


def _alternatives(frame: Frame) -> list[tuple[str, str]]:
    """Each element and its participant. `Items` goes with `Item_1`; `Area` excludes many, and joins none."""
    core = [element for element in frame.elements if is_core(element)]
    rivals = {
        one.key: [e.key for e in core if one.key in e.excludes or e.key in one.excludes] for one in core
    }
    first = {element.key: element.key for element in frame.elements}
    for key, others in rivals.items():
        if len(others) == 1 and rivals[others[0]] == [key]:
            first[key] = min(
                key, others[0], key=lambda key: (name_of(key) != "Agent", list(first).index(key))
            )
        elif len(others) == 2 and min(others).endswith("_1") and first[min(others)] == min(others):
            first[key] = min(others)
    return list(first.items())
