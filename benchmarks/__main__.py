"""Every benchmark, each in a process of its own, on the graph in LEXGRAPH_GRAPH and the data in ../shared.

python -m benchmarks [NAME…] [--nltk NLTK_DATA]

All of them take about 40 minutes on two cores. The status is 1 if a target is missed.
"""

import argparse
import subprocess
import sys

SPEED = ("build", "lookups", "commands", "export", "endpoint", "pages", "corpus_reading", "corpus_scale")
QUALITY = ("alignment", "finnish", "expand", "migration", "corpus_quality", "labelling")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SPEED + QUALITY))
    parser.add_argument("--nltk", help="NLTK's data, for its look-up and for PropBank 1.0's prop.txt")
    options = parser.parse_args()
    if unknown := set(options.names) - {*SPEED, *QUALITY}:
        parser.error(f"there is no benchmark {min(unknown)}")
    with_nltk = {
        "lookups": ["--nltk", options.nltk],
        "migration": ["--prop", f"{options.nltk}/corpora/propbank/prop.txt"],
    }
    missed = []
    for name in options.names or SPEED + QUALITY:
        print(f"\n== {name}", flush=True)
        arguments = with_nltk.get(name, []) if options.nltk else []
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=False).returncode:
            missed.append(name)
    print(f"\nMissed a target or failed: {', '.join(missed)}" if missed else "\nEvery target was met.")
    return not missed


if __name__ == "__main__":
    sys.exit(not main())
