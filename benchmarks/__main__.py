"""Every benchmark, each in a process of its own, on the graph that `lexgraph build` made.

python -m benchmarks [NAME…] [--nltk NLTK_DATA]

All of them take about 80 minutes on two cores, and `raw_text` is half of that. The status is 1 if a target is
missed, and otherwise 3 if one could not be measured for lack of data.
"""

import argparse
import subprocess
import sys

from benchmarks.timing import LACKS_DATA

# Each name's module, and the part of it. Speed comes first, then quality.
BENCHMARKS = {
    "build": ["build"],
    "edits": ["edits"],
    "lookups": ["lookups"],
    "commands": ["commands", "workspace"],
    "export": ["commands", "export"],
    "validate": ["sharing", "validate"],
    "endpoint": ["endpoint"],
    "pages": ["pages"],
    "corpus_reading": ["corpora", "reading"],
    "corpus_scale": ["corpora", "scale"],
    "alignment": ["alignment"],
    "search": ["search"],
    "alternations": ["alternations"],
    "premon": ["sharing", "premon"],
    "mapping": ["sharing", "mapping"],
    "finnish": ["finnish"],
    "lexicons": ["lexicons"],
    "valence": ["valence"],
    "expand": ["expand"],
    "proposals": ["proposals"],
    "migration": ["migration"],
    "conversion": ["conversion"],
    "events": ["events"],
    "corpus_quality": ["corpora", "quality"],
    "annotating": ["annotating"],
    "labelling": ["labelling"],
    "raw_text": ["raw_text"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--nltk", help="NLTK's data, for its look-up and for PropBank 1.0's prop.txt")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}")
    with_nltk = {
        "lookups": ["--nltk", options.nltk],
        "migration": ["--prop", f"{options.nltk}/corpora/propbank/prop.txt"],
    }
    missed, lacking = [], []
    for name in options.names or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        module, *arguments = BENCHMARKS[name]
        arguments += with_nltk.get(name, []) if options.nltk else []
        command = [sys.executable, "-m", f"benchmarks.{module}", *arguments]
        if status := subprocess.run(command, check=False).returncode:
            (lacking if status == LACKS_DATA else missed).append(name)
    print()
    if lacking:
        print(f"Lacked data: {', '.join(lacking)}")
    print(f"Missed a target or failed: {', '.join(missed)}" if missed else "Every measured target was met.")
    return 1 if missed else LACKS_DATA if lacking else 0


if __name__ == "__main__":
    sys.exit(main())
