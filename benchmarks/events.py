"""`events`: how many of its rows of other rolesets are the event that was asked for.

python -m benchmarks.events
"""

import sys

from benchmarks.timing import report, run, run_parts
from evaluation import events


def measure_quality(folder):
    counts = events.score(events.development_set(folder))
    for is_listed, name in ((True, "listed"), (False, "left out as doubtful")):
        right, wrong = counts[is_listed, "yes"], counts[is_listed, "no"]
        report(f"rows that are {name}, and are the event", f"{right} of {right + wrong}")
    return True


if __name__ == "__main__":
    run(lambda: run_parts({"quality": [measure_quality]}, sys.argv[1:]))
