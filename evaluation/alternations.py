"""Alternations against LaVA's judgments, and nearest classes against Levin's groups."""

from collections import Counter, defaultdict

from evaluation import data
from lexgraph.graph import browse
from lexgraph.graph.alternations import members_called
from lexgraph.ids import id_of, levin_number

# The baseline: words that VerbNet's descriptions of frames use for each alternation.
_LABELS = {
    "causative-inchoative": "inchoative",
    "dative": "dative",
    "locative": "locative",
    "there-insertion": "there",
}


def by_definitions(graph, verb):
    return set(graph.alternations(verb).names)


def by_labels(graph, verb):
    classes = [member.verb_class for member in members_called(graph.connection, verb)]
    labels = " ".join(_labels(classes)).lower()
    return {name for name, word in _LABELS.items() if word in labels}


def _labels(classes):
    return [f"{f.primary} {f.secondary}" for each in classes for f in each.inherited_frames + each.frames]


def scores(graph, takes=by_definitions):
    """F1 of `yes`, for each alternation and for `all`. A verb takes one if any of its classes does."""
    rows = data.gold("alternations.tsv")
    taken = {verb: takes(graph, verb) for verb in {row["verb"] for row in rows}}
    counts = defaultdict(Counter)
    for row in rows:
        for name in ("all", row["alternation"]):
            counts[name][row["alternation"] in taken[row["verb"]], row["takes"] == "yes"] += 1
    return {
        name: 2 * n[True, True] / (2 * n[True, True] + n[True, False] + n[False, True])
        for name, n in sorted(counts.items())
    }


def nearest_in_own_group(graph):
    """Of the top classes that are not alone in their group, the share whose nearest is in it too.

    Returns that, the same for the class with the most labels of frames in common, and how many there are.
    """
    tops = [id_of(entry.key) for entry in browse.classes(graph.connection) if not entry.parent]
    sizes = Counter(map(levin_number, tops))
    judged = [id for id in tops if sizes[levin_number(id)] > 1]
    labels = {id: {f.primary for c in graph.verb_class(id).with_subclasses for f in c.frames} for id in tops}

    def by_similarity(id):
        return graph.nearest_classes(id)[0].verb_class

    def by_jaccard(id):
        others = sorted(other for other in tops if other != id)
        return max(others, key=lambda o: len(labels[id] & labels[o]) / len(labels[id] | labels[o]))

    shares = (
        sum(levin_number(nearest(id)) == levin_number(id) for id in judged) / len(judged)
        for nearest in (by_similarity, by_jaccard)
    )
    return *shares, len(judged)
