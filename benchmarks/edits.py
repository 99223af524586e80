"""One edit: in an empty workspace, and among 10,000 reviews and 5,000 drafts.

python -m benchmarks.edits

The edits are drawn at random. Each time runs until the graph has the edit.
"""

import random
import statistics
import tempfile
from pathlib import Path

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, run, seconds
from lexgraph.curate.reviews import Verdict
from lexgraph.ids import kind_of, owner_of
from lexgraph.ontology.terms import LG

REVIEWS, DRAFTS, EACH = 10_000, 5_000, 5
MAX_S = {"empty": 1, "large": 2}


class Draws:
    """The ends of links and pairs, as a user would type them."""

    def __init__(self, graph, rng):
        self.graph, self.rng = graph, rng
        self.links = {
            relation: [
                tuple(map(graph.connection.iris.key, ends))
                for ends in sorted(graph.connection.select(f"SELECT ?a ?b {{ ?a {LG[relation]} ?b }}"))
            ]
            for relation in ("frame", "frameElement", "thematicRole", "translation")
        }
        self.frames = [ends for ends in self.links["frame"] if ends[0].startswith("pb:")]
        self.roles = {}
        for role, element in self.links["frameElement"]:
            self.roles.setdefault(element, []).append(role)

    def link(self, relation):
        while (ends := self.rng.choice(self.links[relation]))[0].startswith("vn:"):
            pass
        return ends

    def roleset(self):
        return self.rng.choice(self.frames)[0]

    def pair(self):
        """Two roles of two rolesets that share a frame."""
        while True:
            role, element = self.link("frameElement")
            other = self.rng.choice(self.roles[element])
            if kind_of(other) == "role" and owner_of(role) != owner_of(other):
                return role, other

    def commands(self, name):
        """By kind of edit. They are run in this order."""
        frame, origin = self.link("frame"), self.roleset()
        return {
            "reject a frame": ["review", "reject", *frame],
            "withdraw that": ["review", "withdraw", *frame],
            "reject a role's element": ["review", "reject", *self.link("frameElement")],
            "add a frame": ["review", "add", self.roleset(), self.link("frame")[1]],
            "add a translation": ["review", "add", self.link("translation")[0], self.roleset()],
            "reject a pair": ["review", "reject", *self.pair()],
            "draft a copy": ["draft", "new", name, "--copy", origin],
            "edit the draft": ["draft", "edit", f"{name}.01", "--role", "ARG5=another"],
            "delete the draft": ["draft", "delete", f"{name}.01"],
        }


def fill(graph, draws):
    """The drafts are in batches of a hundred. The graph gets all of it at once, as from `git pull`."""
    refresh, graph.refresh = graph.refresh, lambda: None
    for batch in range(DRAFTS // 100):
        graph.drafts.create([f"verb{batch}x{n}" for n in range(100)], copy=draws.roleset(), language="es")
    verdicts = {}
    while len(verdicts) < REVIEWS:
        relation = draws.rng.choice([*draws.links, "sameParticipant"])
        left, right = sorted(draws.pair()) if relation == "sameParticipant" else draws.link(relation)
        verdicts[left, relation, right] = Verdict(draws.rng.random() < 0.7, "a note", None)
    graph.reviews.save(verdicts)
    graph.refresh = refresh
    report("taking them all in at once", f"{seconds(refresh):.0f} s")


def measure(graph, draws, size):
    places = ["--graph", graph.build.folder.parent, "--workspace", graph.workspace]
    times = {}
    for number in range(EACH):
        for kind, command in draws.commands(f"wug{size}{number}").items():
            times.setdefault(kind, []).append(process([*LEXGRAPH, *command, *places])[0])
    graph.refresh()
    times["reject an element, in Python"] = [
        seconds(graph.reviews.reject, *draws.link("frameElement")) for _ in range(EACH)
    ]
    met = True
    for kind, own in times.items():
        figure = f"median {statistics.median(own):.2f} s, worst {max(own):.2f} s"
        met &= report(f"{size}: {kind}", figure, f"{MAX_S[size]} s", max(own) <= MAX_S[size])
    shown = statistics.median(process([*LEXGRAPH, "show", draws.roleset(), *places])[0] for _ in range(EACH))
    report(f"{size}: a look-up, as a command", f"median {shown:.2f} s")
    return met


def main():
    with tempfile.TemporaryDirectory() as workspace:
        graph = lexgraph.open(workspace=Path(workspace))
        draws = Draws(graph, random.Random(0))
        met = measure(graph, draws, "empty")
        fill(graph, draws)
        return measure(graph, draws, "large") and met


if __name__ == "__main__":
    run(main)
