"""Which frames are perspectives on one scenario, and which of their elements are one participant.

Curated labels say so. In a build without them, a frame goes with the frame that FrameNet calls it a
perspective on, or the causative of.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from lexgraph.ids import name_of, owner_of
from lexgraph.model import FrameRelation, ScenarioLabel
from lexgraph.resolve.inventory import Inventory

_SAME_EVENT = ("Perspective_on", "Causative_of", "Inchoative_of", "Subframe")


class Scenarios:
    def __init__(self, inventory: Inventory, labels: Sequence[ScenarioLabel]) -> None:
        self.of = {key: key for key in inventory.frames}
        self.participant = {key: element.name for key, element in inventory.elements.items()}
        relations = [r for r in inventory.relations if r.parent in self.of and r.child in self.of]
        for label in labels:
            self.of[label.frame] = label.scenario
            self.participant |= {f"{label.frame}.{element}": name for element, name in label.participants}
        # Labels that were made by reading every frame also say which frames stay alone.
        if not labels:
            self._follow(inventory, [r for r in relations if _is_perspective(inventory, r)])
        self.stated_element = self._join_elements(r for r in relations if r.kind in _SAME_EVENT)
        self.related_elements: dict[str, list[str]] = defaultdict(list)
        self.related_frames: dict[str, list[str]] = defaultdict(list)
        for relation in relations:
            self.related_frames[relation.child].append(relation.parent)
            for parent, child in relation.elements:
                self.related_elements[child].append(parent)

    def _follow(self, inventory: Inventory, relations: list[FrameRelation]) -> None:
        """Each frame has one way up, so two of its elements never become one participant."""
        import networkx as nx

        up: nx.DiGraph[str] = nx.DiGraph()
        up.add_nodes_from(inventory.frames)
        for relation in relations:
            pairs = [pair for pair in relation.elements if set(pair) <= inventory.elements.keys()]
            lower, upper, elements = relation.child, relation.parent, {b: a for a, b in pairs}
            if relation.kind == "Causative_of":  # FrameNet calls the cause the parent
                lower, upper, elements = upper, lower, dict(pairs)
            if not up[lower]:
                up.add_edge(lower, upper, elements=elements)
        for key, frame in inventory.frames.items():
            top, above = key, {element.key: element.key for element in frame.elements}
            for lower, top in nx.dfs_edges(up, key):
                above = {own: up[lower][top]["elements"].get(other, other) for own, other in above.items()}
            self.of[key] = top
            taken = {name_of(other) for other in above.values() if owner_of(other) == top}
            for own, other in above.items():
                clashes = owner_of(other) != top and name_of(other) in taken
                self.participant[own] = f"{frame.id}_{name_of(own)}" if clashes else name_of(other)

    def _join_elements(self, relations: Iterable[FrameRelation]) -> dict[str, str]:
        """For each element, one that stands for all that FrameNet's own relations equate with it."""
        import networkx as nx  # an edit loads the scenarios, and has no time for this

        graph: nx.Graph[str] = nx.Graph()
        for relation in relations:
            graph.add_edges_from(relation.elements)
        joined = {key: min(group) for group in nx.connected_components(graph) for key in group}
        return {key: joined.get(key, key) for key in self.participant}


def _is_perspective(inventory: Inventory, relation: FrameRelation) -> bool:
    """A subframe with no verbs of its own only groups other perspectives, as the transfer of goods does."""
    if relation.kind == "Subframe":
        has_verbs = any(unit.pos == "v" for unit in inventory.frames[relation.child].lexical_units)
        is_phase = any(r.kind == "Precedes" and relation.child in r[1:3] for r in inventory.relations)
        return not has_verbs and not is_phase
    return relation.kind in ("Perspective_on", "Causative_of")
