"""What others get from the graph: PreMOn's queries, the mapping, subsets and validation."""

import json
import sys
from collections import Counter

import lexgraph
from benchmarks.timing import process, report, run, run_parts
from evaluation import data, premon
from lexgraph.ids import headword_of
from lexgraph.sources import archives

PREMON_TARGET = 73
LEXGRAPH = [sys.executable, "-m", "lexgraph"]


def premon_queries(folder):
    verdicts = premon.verdicts(lexgraph.open(), archives(data.sources(), None, {}))
    for name, verdict in verdicts.items():
        if verdict != "right":
            report(name, verdict)
    right = Counter(verdicts.values())["right"]
    return report(
        "PreMOn's queries", f"{right} of {len(verdicts)} right", PREMON_TARGET, right >= PREMON_TARGET
    )


def mapping(folder):
    graph = lexgraph.open()
    (semlink,) = archives(data.sources(), ["semlink"], {})
    files = {
        "SemLink": {
            name: json.loads(next(semlink.texts(name))[1]) for name in ("pb-vn2.json", "vn-fn2.json")
        },
        "--stated-only": graph.mapping(stated_only=True).semlink(),
        "lexgraph": graph.mapping().semlink(),
    }
    for name, own in files.items():
        for file in sorted(own.keys() - {"vn-fn2.json"}):
            roles = sum(len(roles) for targets in own[file].values() for roles in targets.values())
            report(f"{name}: {file}", f"{len(own[file]):,} rolesets, {roles:,} roles")
        reached = sum(
            any(f"{number}-{headword_of(id)}" in own["vn-fn2.json"] for number in classes)
            for id, classes in own["pb-vn2.json"].items()
        )
        report(f"{name}: vn-fn2.json", f"{len(own['vn-fn2.json']):,} members; {reached:,} rolesets reach one")
    return True


def validation(folder):
    subset = folder / "get.ttl"
    for command in ["export", subset, "--about", "get-13.5.1"], ["validate", subset], ["validate"]:
        took, memory = process([*LEXGRAPH, *command])
        report(" ".join(getattr(part, "name", part) for part in command), f"{took:.1f} s, {memory:.0f} MB")
    return True


def main():
    return run_parts(
        {"premon": [premon_queries], "mapping": [mapping], "validate": [validation]}, sys.argv[1:]
    )


if __name__ == "__main__":
    run(main)
