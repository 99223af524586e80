"""How often `expand` proposes the real roles, for verbs whose rolesets are hidden from it.

    python -m benchmarks.expand [--development]

Every roleset that has the verb as an alias is hidden. A verb in a class is compared with its rolesets that a
source links to that class's tree, and a re- or un- verb with all of its own; any one of them counts, for the
baseline too. The method was chosen on the development half, and the figures are from the other half.
"""

import argparse
from zlib import crc32

import lexgraph
from benchmarks.timing import report, run
from lexgraph.curate.draft import NUMBERED
from lexgraph.curate.expand import Proposer, split
from lexgraph.graph import extracts

BASELINE = {("ARG0", "PAG"), ("ARG1", "PPT")}


def tagged(roles):
    return {(role.label, role.tag) for role in roles if role.label in NUMBERED}


def top(verb_class):
    return top(verb_class.parent) if verb_class.parent else verb_class


def class_cases(graph, proposer, verbs):
    for verb in verbs:
        own = proposer.rolesets(verb)
        for key in proposer.classes(verb):
            tree = top(graph.node(key))
            real = [
                tagged(roleset.roles)
                for roleset in map(graph.node, own)
                if any(k.origin == "stated" and top(k.object) == tree for k in roleset.linked("verbClass"))
            ]
            if real:
                yield proposer.from_class(verb, key, hidden=own), real


def base_cases(graph, proposer, verbs):
    for verb in verbs:
        own = proposer.rolesets(verb)
        if own and split(verb)[1] and proposer.rolesets(split(verb)[1]) and proposer.is_derived(verb):
            yield proposer.from_base(verb, hidden=own), [tagged(graph.node(key).roles) for key in own]


def scores(guesses):
    """The shares with exactly the real arguments, and with their tags too; and the tagged roles' F1."""
    exact = with_tags = overlap = 0
    for guess, real in guesses:
        exact += any(dict(guess).keys() == dict(roles).keys() for roles in real)
        with_tags += guess in real
        overlap += max(2 * len(guess & roles) / (len(guess) + len(roles) or 1) for roles in real)
    return [total / len(guesses) for total in (exact, with_tags, overlap)]


def measure(graph, development=False):
    """Rows of method, cases and the three scores. A case with no proposal counts as wrong."""
    proposer = Proposer(graph)
    known = extracts.class_verbs(graph.connection) | extracts.prefixed_verbs(graph.connection)
    verbs = [verb for verb in sorted(known) if crc32(verb.encode()) % 2 == development]
    for method, find in (("class-mates", class_cases), ("base", base_cases)):
        cases = list(find(graph, proposer, verbs))
        proposed = [(tagged(proposal.roles) if proposal else set(), real) for proposal, real in cases]
        yield method, len(cases), scores(proposed), scores([(BASELINE, real) for _, real in cases])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    met = True
    for method, cases, ours, baseline in measure(lexgraph.open(), parser.parse_args().development):
        for name, score, plain in zip(
            ("same arguments", "and same tags", "role F1"), ours, baseline, strict=True
        ):
            figure = f"{score:.1%} of {cases}; always ARG0 and ARG1 {plain:.1%}"
            target = "above the baseline" if name == "same arguments" else ""
            met &= report(f"expand from {method}: {name}", figure, target, score > plain or not target)
    return met


if __name__ == "__main__":
    run(main)
