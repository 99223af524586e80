"""Rolesets proposed from Portuguese's corpus and wordnet, against Verbo-Brasil.

    python -m benchmarks.proposals [--development | --fit]

The figures are from the half of its verbs that was not looked at while the method was chosen. `--fit` writes
lexgraph/data/verb-senses.toml anew, from Finnish alone: its wordnet, Universal PropBank's Finnish file, and
the Finnish PropBank's links to English.
"""

import argparse
import zlib
from collections import Counter, defaultdict

import lexgraph
from benchmarks.timing import run
from evaluation import proposals as scoring
from lexgraph import data
from lexgraph.curate import proposing
from lexgraph.curate.proposing import SenseFinder
from lexgraph.graph.links import Threshold
from lexgraph.graph.wordnets import Wordnet, wordnet_of, wordnet_verbs
from lexgraph.ids import id_of

HEADER = """\
# The weights of the logistic regressions in graph/wordnets.py and curate/proposing.py.
# `python -m benchmarks.proposals --fit` learns them from Finnish, and they serve every language.
#   wordnet, corpus, both   whether a lexicon names this English roleset for this verb
#   translation, sense      whether it names that roleset or a paraphrase of it
"""


class ThinnedWordnet(Wordnet):
    """A third of its senses. Finnish has a whole wordnet, but in most a verb's only synset is one of many."""

    def verbs_of(self, synset):
        return [verb for verb in super().verbs_of(synset) if self._keeps(verb, synset)]

    def synsets_of(self, verb):
        return [synset for synset in super().synsets_of(verb) if self._keeps(verb, synset)]

    @staticmethod
    def _keeps(verb, synset):
        return zlib.crc32(f"{verb} {synset}".encode()) % 3 == 0


def finders(graph, language):
    uses = scoring.universal_propbank(graph, language)
    wordnet = wordnet_of(graph.connection, language)
    wordnet.read_verbs()
    evidence = {"corpus": (None, uses), "wordnet": (wordnet, ()), "both": (wordnet, uses)}
    return wordnet, {name: SenseFinder(graph.connection, *given) for name, given in evidence.items()}


def fit(graph):
    from sklearn.linear_model import LogisticRegression

    _, by_evidence = finders(graph, "fi")
    judge = scoring.Judge(by_evidence["both"], scoring.in_graph(graph, "fi"))
    weights = data.table("verb-senses")  # the later models rest on the earlier ones

    def learn(name, examples):
        features, labels = zip(*examples, strict=True)
        model = LogisticRegression(max_iter=1000).fit([list(one.values()) for one in features], labels)
        learnt = zip(["intercept", *features[0]], [*model.intercept_, *model.coef_[0]], strict=True)
        weights[name] = {feature: round(float(weight), 3) for feature, weight in learnt}
        print(f"{name}: {len(labels):,} examples, of which {sum(labels):,} are positive")

    by_verb = {verb: by_evidence["both"].candidates(verb) for verb in judge.gold}
    cases = [(verb, id_of(one.roleset), one) for verb, own in by_verb.items() for one in own]
    learn("wordnet", [(c.wordnet, judge.is_exact(verb, id)) for verb, id, c in cases if c.wordnet])
    learn("corpus", [(c.corpus, judge.is_exact(verb, id)) for verb, id, c in cases if c.corpus])
    in_both = (case for case in cases if proposing.has_both(by_verb[case[0]]))
    learn("both", [(proposing.combined_features(c), judge.is_exact(verb, id)) for verb, id, c in in_both])
    learn("translation", [(c.wordnet, bool(judge.senses(verb, id))) for verb, id, c in cases if c.wordnet])
    thinned = ThinnedWordnet(graph.connection, "fi")
    thinned.read_verbs()
    by_evidence["wordnet"] = SenseFinder(graph.connection, thinned)
    senses = [
        (sense.features(rank), bool(judge.senses(verb, id_of(sense.candidates[0].roleset))))
        for name, finder in by_evidence.items()
        for verb in judge.gold
        if name == "wordnet" or verb in finder.attested
        for rank, sense in enumerate(finder.senses(verb))
    ]
    learn("sense", senses)
    tables = (
        f"\n[{name}]\n" + "".join(f"{feature} = {weight}\n" for feature, weight in own.items())
        for name, own in weights.items()
    )
    (data.FOLDER / "verb-senses.toml").write_text(HEADER + "".join(tables), "utf-8")


def baseline(finder, verb):
    """Every candidate as a proposal: the corpus's commonest label first, and then the most shared synsets."""
    attested = finder.attested.get(verb, {})

    def counts(candidate):
        return attested[candidate.roleset].instances if candidate.corpus else 0, len(candidate.synsets)

    return [id_of(one.roleset) for one in sorted(finder.candidates(verb), key=counts, reverse=True)]


def print_calibration(judge, claims):
    for bound, (count, mean, right) in judge.calibration(claims).items():
        print(
            f"    confidence from {bound}: {count} with a mean of {mean:.2f}, of which {right:.0%} are right"
        )


def measure_translate(graph, judge, wordnet):
    """For each English roleset that the lexicon links to: is the first of the lexicon's verbs right?"""
    totals, claims = Counter(), []
    for id in sorted({id for senses in judge.gold.values() for sense in senses for id in sense}):
        found = [v for v in wordnet_verbs(graph.roleset(id), "pt", Threshold()) if v.id in judge.gold]
        claims += [(verb.id, id, verb.confidence) for verb in found]
        if len(found) > 1:
            by_synset = defaultdict(list)
            for verb in found:
                by_synset[list(wordnet.links_of(f"pb:{id}")).index(f"wn:{verb.synsets[0]}")].append(verb.id)
            firsts = {"ranked": found[0].id, "baseline": min(by_synset[min(by_synset)])}
            totals.update({name: bool(judge.senses(verb, id)) for name, verb in firsts.items()}, cases=1)
    ranked, plain = (totals[name] / totals["cases"] for name in ("ranked", "baseline"))
    print(
        f"translate, {totals['cases']} rolesets with a choice of verbs: the first is right for {ranked:.1%}"
    )
    print(f"    baseline, the first verb of the most confident synset: {plain:.1%}")
    print_calibration(judge, claims)


def measure_order(by_evidence, first=500):
    """Without a corpus, do the common verbs come first?"""
    proposals = by_evidence["wordnet"].proposals("pt", by_evidence["wordnet"].verbs(), Counter())
    verbs, attested = list(dict.fromkeys(one.verb for one in proposals)), by_evidence["corpus"].attested
    counts = [sum(one.instances for one in attested.get(verb, {}).values()) for verb in verbs]
    share, chance = sum(counts[:first]) / sum(counts), first / len(verbs)
    print(f"the wordnet's first {first} verbs have {share:.1%} of the instances (at random {chance:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--fit", action="store_true")
    options, graph = parser.parse_args(), lexgraph.open()
    if options.fit:
        fit(graph)
        return True
    gold = {
        v: s for v, s in scoring.verbo_brasil(graph).items() if scoring.is_held_out(v) != options.development
    }
    wordnet, by_evidence = finders(graph, "pt")
    judge = scoring.Judge(by_evidence["both"], gold)
    print(f"{len(gold)} verbs with {sum(map(len, gold.values()))} senses")
    print(f"{'':18}" + "".join(f"{name:>13}" for name in scoring.Scores._fields))
    for name, finder in by_evidence.items():
        proposals = finder.proposals("pt", gold, Counter())
        rows = {
            name: scoring.origins_of(proposals),
            "  baseline": {verb: baseline(finder, verb) for verb in gold},
        }
        for title, origins in rows.items():
            verbs, *shares = judge.scores(origins)
            print(f"{title:18}{verbs:13}" + "".join(f"{share:13.3f}" for share in shares))
        print_calibration(judge, [(one.verb, one.origin, one.confidence) for one in proposals])
    measure_translate(graph, judge, wordnet)
    measure_order(by_evidence)
    return True


if __name__ == "__main__":
    run(main)
