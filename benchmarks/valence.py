"""Count FrameNet's patterns and WordNet's frames apart from the readers, and measure what is read into them.

Passives are judged against the part-of-speech tags in `lu/`, and described cases against the Finnish corpus.
"""

import re
import tempfile
from collections import Counter

import lexgraph
from benchmarks.timing import report, run
from evaluation import data
from lexgraph import patterns
from lexgraph.archives import FileSet
from lexgraph.graph import browse, cases
from lexgraph.graph.lexicon import Roleset

UNITS_JUDGED = 10  # one verb in so many
PATTERN = re.compile(r'<pattern total="(\d+)">(.*?)</pattern>', re.DOTALL)
UNIT = re.compile(r'GF="([^"]*)" PT="([^"]*)" FE="([^"]*)"')
# A past participle is a passive unless it follows `have`. The tags are automatic, so this is an estimate.
PERFECT = re.compile(r"(\b(has|have|had|having)|'ve|'d) ((?!be|being|been)\S+ ){0,2}$", re.IGNORECASE)


def count_patterns(graph, files):
    own = Counter()
    for name in files.glob("lu/lu*.xml"):
        text = files.read(name, b"</valences>").decode().partition("<FEGroupRealization")[2]
        totals = [int(total) for total, _ in PATTERN.findall(text)]
        own.update(units=bool(totals), patterns=len(totals), sentences=sum(totals))
    ((units, count, sentences),) = graph.query(
        """SELECT (COUNT(DISTINCT ?u) AS ?units) (COUNT(*) AS ?patterns) (SUM(?n) AS ?sentences)
           { ?u lg:valencePattern ?p . ?p lg:annotatedSentences ?n }"""
    )
    found = {"units": units, "patterns": count, "sentences": sentences}
    return [
        report(f"FrameNet's {k}", f"{n:,}", f"{own[k]:,} in the files", n == own[k]) for k, n in found.items()
    ]


def count_frames(graph):
    text = FileSet(data.source("wordnet")).read("data.verb").decode()
    own = sum(
        len(set(re.findall(r"\+ \d\d \w\w(?= )", line.partition("|")[0]))) for line in text.splitlines()
    )
    ((found,),) = graph.query("SELECT (COUNT(*) AS ?n) { ?s lg:verbFrame ?f }")
    return [report("WordNet's verb frames", f"{found:,}", f"{own:,} in the file", found == own)]


def tagged_passive(text, id):
    """None where the sentence has no tag for its target."""
    at = text.find(f'ID="{id}"', text.find("</valences>"))
    sentence = text[text.rfind("<text>", 0, at) : at]
    target = re.search(r'start="(\d+)" name="Target"', text[at : text.find("</annotationSet>", at)])
    tag = target and re.search(rf'start="{target[1]}" name="(V[A-Z]{{1,2}})"', sentence)
    if at < 0 or not tag:
        return None
    return tag[1].endswith("N") and not PERFECT.search(sentence[len("<text>") :][: int(target[1])])


def judge_passives(files):
    verbs = [name for name in files.glob("lu/lu*.xml") if b'POS="V"' in files.read(name, b"<header")]
    outcomes = Counter()
    for name in verbs[::UNITS_JUDGED]:
        text = files.read(name).decode()
        tables = PATTERN.findall(text.partition("</valences>")[0].partition("<FEGroupRealization")[2])
        units = [[unit[::-1] for unit in UNIT.findall(table)] for _, table in tables]
        subjects = patterns.transitive_subjects(units)
        for own, (_, table) in zip(units, tables, strict=True):
            for id in re.findall(r'annoSet ID="(\d+)"', table):
                if (gold := tagged_passive(text, id)) is not None:
                    outcomes[patterns.is_passive(own, subjects), gold] += 1
    both, said, tagged = outcomes[True, True], outcomes[True, False], outcomes[False, True]
    total = outcomes.total()
    figure = (
        f"{1 - (said + tagged) / total:.1%} of {total:,} sentences agree with the tags (all active: "
        f"{1 - (both + tagged) / total:.1%}); "
        f"precision {both / (both + said):.1%}, recall {both / (both + tagged):.1%}"
    )
    return [report("Voice", figure)]


def judge_cases():
    with tempfile.TemporaryDirectory() as workspace:
        graph = lexgraph.open(workspace=workspace)
        graph.corpora.add("finnish", data.file("corpora/finnish-corpus-77a694a.zip"), jobs=1)
        keys = [key for key in browse.rolesets(graph.connection) if key.startswith("fi:")]
        attested = {
            role: case.name for role, case in cases.cases(graph.connection, keys).items() if case.instances
        }
        roles = (
            role for key in keys for role in Roleset.of(graph.connection, key).roles if role.key in attested
        )
        pairs = [
            (case, attested[r.key])
            for r in roles
            if (case := cases.described_case(r.native_description, r.roleset.lemma, "fi"))
        ]
        graph.corpora.remove("finnish")
    right, ((_, commonest),) = sum(a == b for a, b in pairs), Counter(b for _, b in pairs).most_common(1)
    figure = (
        f"{right / len(pairs):.1%} of {len(pairs)} roles (always the commonest: {commonest / len(pairs):.1%})"
    )
    return [report("A described case is the corpus's commonest", figure)]


def main():
    graph, files = lexgraph.open(), FileSet(data.source("framenet"))
    return all([*count_patterns(graph, files), *count_frames(graph), *judge_passives(files), *judge_cases()])


if __name__ == "__main__":
    run(main)
