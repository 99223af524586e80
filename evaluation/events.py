"""How many of the rows that `events` lists for a roleset, besides its own, are that event.

python -m evaluation.events    prints the sheet that gold/events.tsv was labelled from
"""

import random
import tempfile
from collections import Counter
from pathlib import Path

import lexgraph
from evaluation import data

SEED, ROLESETS = 1922, 110
LISTED_EACH, DOUBTFUL_EACH = 2, 1
COMMONEST = 600
# The rule was made with these in view, and with the first of those that the seed draws.
SEEN_DRAWN = 80
SEEN = """arrive.01 begin.01 build.01 buy.01 eat.01 fix.02 give.01 go.02 help.01 hire.01 increase.01 kill.01
lend.01 like.01 purchase.01 say.01 see.01 sell.01 send.01 take.01 teach.01 win.01"""


def development_set(folder):
    """The graph, with the English Web Treebank's development set as its one corpus."""
    graph = lexgraph.open(workspace=Path(folder, "workspace"))
    graph.corpora.add("dev", data.file("corpora/en_ewt-dev.gold_conll.gz"))
    return graph


def drawn(graph):
    """Rows of other rolesets, doubtful or not, for random ones of the commonest rolesets."""
    chance, counts = random.Random(SEED), Counter(each.roleset for each in graph.corpora.sample())
    ids = sorted(counts, key=lambda id: (-counts[id], id))[:COMMONEST]
    ids = [id for id in ids if id not in SEEN.split() and graph.node(f"pb:{id}")]
    seen = chance.sample(ids, SEEN_DRAWN)
    for id in chance.sample([id for id in ids if id not in seen], ROLESETS):
        others = [event for event in graph.corpora.events(id, doubtful=True) if event.roleset != id]
        listed, doubtful = (
            [each for each in others if not each.doubt],
            [each for each in others if each.doubt],
        )
        rows = chance.sample(listed, min(LISTED_EACH, len(listed)))
        rows += chance.sample(doubtful, min(DOUBTFUL_EACH, len(doubtful)))
        yield from ((id, event) for event in chance.sample(rows, len(rows)))


def sheet(graph):
    """It shows neither the relation nor whether the row is doubtful."""
    for id, event in drawn(graph):
        asked = f"{id} ({graph.roleset(id).description})"
        yield "\t".join((asked, event.roleset, str(event.line), event.predicate, event.sentence))


def score(graph):
    """The labelled rows, by whether the default lists them and by their verdict."""
    counts, listed = Counter(), {}
    for row in data.gold("events.tsv"):
        if (id := row["asked"]) not in listed:
            listed[id] = {(event.roleset, event.line) for event in graph.corpora.events(id)}
        counts[(row["roleset"], int(row["line"])) in listed[id], row["verdict"]] += 1
    return counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print("\n".join(sheet(development_set(folder))))
