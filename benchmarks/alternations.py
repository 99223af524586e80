"""Alternations against LaVA's judgments, and nearest classes against Levin's groups."""

import lexgraph
from benchmarks.timing import report, run
from evaluation.alternations import by_labels, nearest_in_own_group, scores

TARGET = 0.85


def main():
    graph = lexgraph.open()
    ours, baseline, count = nearest_in_own_group(graph)
    report("nearest class in Levin's own group", f"{ours:.1%} of {count}; by labels {baseline:.1%}")
    found, labels = scores(graph), scores(graph, by_labels)
    for name in sorted(found.keys() - {"all"}):
        report(f"F1, {name}", f"{found[name]:.1%}; by labels {labels[name]:.1%}")
    figure = f"{found['all']:.1%}; by labels {labels['all']:.1%}"
    return report("F1", figure, f"{TARGET:.0%}", found["all"] >= TARGET)


if __name__ == "__main__":
    run(main)
