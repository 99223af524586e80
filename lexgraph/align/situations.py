"""Which FrameNet frames are views of one situation, and which of their elements are one participant.

`Commerce_buy` and `Commerce_sell` are perspectives on `Commerce_goods-transfer`, which with the transfer of
money makes up `Commercial_transaction`: all fold into one situation. A causative folds into its result.
Each frame has one way up at most, so two elements of a frame never meet in one metarole.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from lexgraph.align.inventory import Inventory
from lexgraph.keys import id_of, name_of
from lexgraph.model import Frame


class Step(NamedTuple):
    """One frame relation, walked from `start` to `end`."""

    kind: str
    start: str
    end: str
    elements: dict[str, str]  # one to one


class View(NamedTuple):
    """A frame as seen in a situation."""

    anchor: str
    metaroles: dict[str, str]  # by element key
    steps: tuple[Step, ...]

    def route(self, element: str) -> str:
        """How an element comes to be its metarole, as a clause; empty when it is the anchor's own."""
        kinds = []
        for step in self.steps:
            if element not in step.elements:
                return ""
            element = step.elements[element]
            kinds.append(step.kind)
        return f"{id_of(element)} by {', '.join(kinds)}" if kinds else ""


def is_core(inventory: Inventory, element: str) -> bool:
    return inventory.elements[element].core_type.startswith("Core")


def has_verbs(frame: Frame) -> bool:
    return any(unit.pos == "v" for unit in frame.lexical_units)


def steps_from(inventory: Inventory) -> dict[str, list[Step]]:
    """Each frame's relations towards the more general frame, or from a cause towards its result."""
    steps = defaultdict(list)
    for relation in inventory.relations:
        pairs = [(child, parent) for parent, child in relation.elements]
        start, end = relation.child, relation.parent
        if relation.kind in ("Causative_of", "Inchoative_of"):
            start, end, pairs = end, start, list(relation.elements)
        pairs = [pair for pair in pairs if all(element in inventory.elements for element in pair)]
        elements: dict[str, str] = {}
        for own, other in sorted(pairs, key=lambda pair: [not is_core(inventory, e) for e in pair]):
            if own not in elements and other not in elements.values():
                elements[own] = other
        if start in inventory.frames and end in inventory.frames:
            steps[start].append(Step(relation.kind, start, end, elements))
    return steps


def homes(inventory: Inventory) -> dict[str, View]:
    """The situation that each frame belongs to."""
    steps = steps_from(inventory)
    phases = {end for r in inventory.relations if r.kind == "Precedes" for end in (r.parent, r.child)}

    def folds(step: Step) -> bool:
        if step.kind == "Subframe":
            return step.start not in phases and not has_verbs(inventory.frames[step.start])
        shared = sum(is_core(inventory, element) for element in step.elements)
        return shared >= {"Perspective_on": 2, "Causative_of": 1}.get(step.kind, 99)

    views = {}
    for key, frame in inventory.frames.items():
        path: list[Step] = []
        seen = [key]
        while ways := [step for step in steps.get(seen[-1], ()) if folds(step) and step.end not in seen]:
            path.append(max(ways, key=lambda step: (step.kind == "Perspective_on", len(step.elements))))
            seen.append(path[-1].end)
        views[key] = view_along(frame, path)
    return views


def view_along(frame: Frame, path: list[Step]) -> View:
    """An element that a relation leaves out keeps the last name it had: the `Killer` in `Death`."""
    reached = {}
    for element in frame.elements:
        key, depth = element.key, 0
        while depth < len(path) and key in path[depth].elements:
            key, depth = path[depth].elements[key], depth + 1
        reached[element.key] = (depth, name_of(key))
    metaroles: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for key, (_, name) in sorted(reached.items(), key=lambda item: -item[1][0]):
        metaroles[key] = f"{name}_in_{frame.id}" if taken[name] else name
        taken[name] += 1
    return View(path[-1].end if path else frame.key, metaroles, tuple(path))
