"""Adding Verbo-Brasil: how long it takes, and how many of its links are found again when they are hidden.

python -m benchmarks.lexicons
"""

import tempfile
from dataclasses import replace

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, run
from evaluation import data, lexicons

ADD_TARGET_S, FIRST_ANSWER_TARGET = 20, 0.8
BANDS = ((0.5, 0.7), (0.7, 0.9), (0.9, 1))


def adding():
    with tempfile.TemporaryDirectory() as workspace:
        command = [*LEXGRAPH, "--workspace", workspace]
        took, megabytes = process([*command, "lexicon", "add", "pt", data.verbo_brasil(), "--language", "pt"])
        met = report(
            "lexicon add", f"{took:.1f} s, {megabytes:.0f} MB", f"{ADD_TARGET_S} s", took <= ADD_TARGET_S
        )
        edit, _ = process([*command, "review", "reject", "pt:comprar.01", "buy.01"])
        report("a review after it", f"{edit:.1f} s")
        report("lexicon remove", f"{process([*command, 'lexicon', 'remove', 'pt'])[0]:.1f} s")
    return met


def by_wordnet(graph, roleset):
    """A baseline: the first roleset that a search finds by way of the verb's synsets."""
    hits = graph.search(roleset.lemma, lang="pt")
    return next((hit.thing.key for hit in hits if hit.match == "wordnet"), "")


def quality():
    graph, lexicon = lexgraph.open(), lexicons.read(data.verbo_brasil(), "pt")
    stated = lexicons.links_of(graph, lexicon)
    gold = lexicons.translations(stated, "stated")

    def share(answers):
        return sum(is_right for _, is_right in answers) / len(answers)

    answers = lexicons.first_answers(graph, lexicon, gold)
    met = share(answers) >= FIRST_ANSWER_TARGET
    report(f"first answer, of {len(gold):,}", f"{share(answers):.1%}", f"{FIRST_ANSWER_TARGET:.0%}", met)
    for low, high in BANDS:
        band = [answer for answer in answers if low <= answer[0] < high]
        report(f"  with a confidence from {low}", f"{share(band):.1%} of {len(band):,}")
    unknown = replace(lexicon, rolesets=[roleset._replace(language="und") for roleset in lexicon.rolesets])
    report("  with no wordnet", f"{share(lexicons.first_answers(graph, unknown, gold)):.1%}")
    blind = lexicons.without_wording(lexicon)
    report("  with no English wording", f"{share(lexicons.first_answers(graph, blind, gold)):.1%}")
    linked = [roleset for roleset in lexicon.rolesets if roleset.key in gold]
    found = [(1, by_wordnet(graph, one) in [link.object for link in gold[one.key]]) for one in linked]
    report("  baseline: the wordnet's first roleset", f"{share(found):.1%}")
    return met


if __name__ == "__main__":
    run(lambda: adding() & quality())
