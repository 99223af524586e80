"""Synthetic segments in the format of Rollenwechsel-English. The words are drawn by Zipf's law."""

import gzip
import random
from itertools import accumulate

VERBS = ["take", "make", "buy", "see", "give", "break", "cut", "sell", *(f"verb{n}" for n in range(5000))]
NOUNS = [f"noun{n}" for n in range(50_000)]
PREPOSITIONS = ["in", "on", "with", "from", "to", "for", "at"]
LATER_ROLES = ["A2", "A3", "AM-LOC", "AM-TMP", "AM-MNR", "AM-ADV"]


def zipf(generator, words):
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield from generator.choices(words, cum_weights=weights, k=10_000)


def dep(role, tokens, start):
    tagged = [f"{word}/{tag}/{place}" for place, (word, tag) in enumerate(tokens, start)]
    text = " ".join(word for word, _ in tokens)
    attributes = f'algorithm="MALT" source="{" ".join(tagged)}" text="{text}" type="{role}"'
    return f"         <dep {attributes}>{tagged[-1].lower()}</dep>\n"


def predicate(generator, verb, nouns, fillers, start):
    governor = f"{verb}/VBD/{start + 2}"
    deps = [dep("A0", [("the", "DT"), (next(nouns), "NN")], start)]
    deps.append(f'         <dep source="{governor}" text="{verb}" type="V">{governor}</dep>\n')
    if fillers > 1:
        deps.append(dep("A1", [("a", "DT"), ("new", "JJ"), (next(nouns), "NN")], start + 3))
    for number, role in enumerate(generator.sample(LATER_ROLES, max(0, fillers - 2))):
        tokens = [(generator.choice(PREPOSITIONS), "IN"), ("the", "DT"), (next(nouns), "NN")]
        deps.append(dep(role, tokens, start + 6 + 3 * number))
    return (
        f"   <predicate>\n      <governor>{governor}</governor>\n"
        f"      <dependencies>\n{''.join(deps)}      </dependencies>\n   </predicate>\n"
    )


def write_segment(path, fillers, seed=0):
    """Exactly that many fillers. As in the corpus, about 3.4 a predicate and 2.7 predicates a sentence."""
    generator = random.Random(seed)
    verbs, nouns = zipf(generator, VERBS), zipf(generator, NOUNS)
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<sentences>\n')
        sentence = 0
        while fillers:
            if sentence % 34 == 0:
                file.write(f'<text id="synthetic:{seed}:{sentence // 34}"/>\n')
            sentence += 1
            predicates = []
            for number in range(generator.choice((2, 3, 3))):
                if count := min(fillers, generator.choice((2, 3, 3, 4, 5))):
                    predicates.append(predicate(generator, next(verbs), nouns, count, 1 + 15 * number))
                    fillers -= count
            file.write(f"<s>\n{''.join(predicates)}</s>\n")
        file.write("</sentences>\n")
