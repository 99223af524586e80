"""Agreement between two annotations of one text, from plain records.

The CoNLL-2009 score counts one dependency for each predicate's sense and one for each argument, so a wrong
sense costs one. In the strict score it also makes the predicate's numbered arguments wrong, since their
numbers mean something only within a roleset. The CoNLL-2005 score is of spans, by the rules of srl-eval.pl.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexgraph.annotations.conllu import Proposition
from lexgraph.ids import Label, headword_of, parse_label
from lexgraph.text import natural_order

MEASURES = (
    *("senses", "numbered", "modifiers", "conll2009", "numbered-strict", "strict"),
    *("conll2005", "conll2005-perfect"),
)

Span = tuple[int, ...]  # its first and last word, and then those of each further piece
Place = int | Span | str  # a head word, a span, or any other name for it, such as a tree's node

_Argument = tuple[Place, Label]
_Paired = tuple[Place, Label | None, Label | None]
_Pairs = Counter[tuple[str, str]]  # how often each side chose what; empty where it chose nothing


class AnnotatedPredicate(NamedTuple):
    """One predicate of a sentence, as one side has it."""

    predicate: int
    roleset: str  # empty where no senses are given
    arguments: Sequence[tuple[Place, Label | str]]
    lemma: str = ""  # by default its roleset's


class Score(NamedTuple):
    correct: int
    gold: int
    predicted: int
    kappa: float | None  # Cohen's, over the items that either side labels; None where it is undefined

    @property
    def precision(self) -> float | None:
        """Like the others, None where there is nothing to score."""
        return self.correct / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.correct / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.correct / (self.gold + self.predicted) if self.gold or self.predicted else None


class Kappa(NamedTuple):
    """Siegel and Castellan's, as PropBank reports it: chance comes from both sides' labels together."""

    decision: str  # identification, classification or combined
    with_modifiers: bool
    items: int
    observed: float | None  # P(A)
    expected: float | None  # P(E)
    kappa: float | None


class Disagreement(NamedTuple):
    predicate: int
    kind: str  # sense or argument
    where: Place
    gold: str  # empty when that side has nothing there
    predicted: str


class _Read(NamedTuple):
    roleset: str
    lemma: str
    arguments: list[_Argument]


class _Tally:
    """Arguments by role and by verb."""

    def __init__(self) -> None:
        self.roles: dict[str, _Pairs] = defaultdict(Counter)
        self.verbs: dict[str, _Pairs] = defaultdict(Counter)

    def add(self, verb: str, paired: Iterable[_Paired]) -> None:
        of_verb = self.verbs[verb]
        for _, left, right in paired:
            first, second = str(left or ""), str(right or "")
            of_verb[first, second] += 1
            for role in {first, second} - {""}:
                self.roles[role][first if first == role else "", second if second == role else ""] += 1


class Scorer:
    """Add each sentence, then ask for the scores.

    With `same_lemmas`, the CoNLL-2005 score takes a predicate with another lemma for a missing one, as
    srl-eval.pl does. Turn it off where a side's lemmas are only guessed.
    """

    def __init__(self, same_lemmas: bool = True) -> None:
        self._same_lemmas = same_lemmas
        self._pairs: dict[str, _Pairs] = defaultdict(Counter)
        self._senses: dict[str, _Pairs] = defaultdict(Counter)
        self._places, self._spans = _Tally(), _Tally()
        self._kinds: set[type] = set()  # of the places
        self._perfect: Counter[bool] = Counter()
        # Of the predicates that both sides have: their arguments' labels, and what could have been one.
        self._labels: Counter[tuple[Label | None, Label | None]] = Counter()
        self._words: Counter[int] = Counter()

    def add(
        self,
        gold: Iterable[AnnotatedPredicate | Proposition],
        predicted: Iterable[AnnotatedPredicate | Proposition],
        words: int = 0,
    ) -> list[Disagreement]:
        """`words` is the sentence's length. The kappa of identification needs it."""
        left, right = _by_predicate(gold), _by_predicate(predicted)
        found: list[Disagreement] = []
        for key in sorted(left.keys() | right.keys()):
            found += self._add_predicate(key[0], left.get(key), right.get(key), words)
            if key in left:
                self._add_spans(left[key], right.get(key))
        return found

    def _add_predicate(
        self, word: int, left: _Read | None, right: _Read | None, words: int
    ) -> Iterator[Disagreement]:
        gold, predicted = (side or _Read("", "", []) for side in (left, right))
        verb, is_other_sense = gold.lemma or predicted.lemma, gold.roleset != predicted.roleset
        if all(side.roleset for side in (left, right) if side):
            self._pairs["senses"][gold.roleset, predicted.roleset] += 1
            self._senses[verb][gold.roleset, predicted.roleset] += 1
        else:
            is_other_sense = False
        if is_other_sense:
            yield Disagreement(word, "sense", word, gold.roleset, predicted.roleset)
        paired = _paired(gold.arguments, predicted.arguments)
        self._places.add(verb, paired)
        if left and right:
            self._labels.update(pair[1:] for pair in paired)
            self._words[words] += 1
        for where, ours, theirs in paired:
            self._kinds.add(type(where))
            first, second = _name(ours, numbered=True), _name(theirs, numbered=True)
            if first or second:
                self._pairs["numbered"][first, second] += 1
                strictly = "of another sense" if second and is_other_sense else second
                self._pairs["numbered-strict"][first, strictly] += 1
            third, fourth = _name(ours, numbered=False), _name(theirs, numbered=False)
            if third or fourth:
                self._pairs["modifiers"][third, fourth] += 1
            if ours != theirs:
                yield Disagreement(word, "argument", where, first or third, second or fourth)

    def _add_spans(self, gold: _Read, predicted: _Read | None) -> None:
        if predicted and self._same_lemmas and predicted.lemma != gold.lemma:
            predicted = None
        paired = _paired(_joined(gold.arguments), _joined(predicted.arguments) if predicted else [])
        self._spans.add(gold.lemma, paired)
        self._perfect[all(left == right for _, left, right in paired)] += 1

    @property
    def has_spans(self) -> bool:
        return self._kinds == {tuple}

    def scores(self) -> dict[str, Score]:
        """By the names in `MEASURES`. The totals mix unlike choices, and have no kappa."""
        scores = {name: _score(self._pairs[name]) for name in MEASURES}
        for total, numbered in (("conll2009", "numbered"), ("strict", "numbered-strict")):
            scores[total] = _sum([scores["senses"], scores[numbered], scores["modifiers"]])
        if self.has_spans:
            scores["conll2005"] = _sum(self.by_role().values())
            predicates = self._perfect.total()
            scores["conll2005-perfect"] = Score(self._perfect[True], predicates, predicates, None)
        return scores

    def by_role(self) -> dict[str, Score]:
        """Spans count as they do for CoNLL-2005, here and by verb."""
        roles = (self._spans if self.has_spans else self._places).roles
        return {role: _sum([_score(roles[role])]) for role in sorted(roles, key=natural_order)}

    def by_verb(self) -> dict[str, Score]:
        """Of each lemma's arguments. Those with the most in the gold come first."""
        verbs = (self._spans if self.has_spans else self._places).verbs
        scores = {verb: _score(pairs) for verb, pairs in verbs.items()}
        return dict(sorted(scores.items(), key=lambda each: (-each[1].gold, each[0])))

    def senses_by_verb(self) -> dict[str, Score]:
        return {verb: _score(pairs) for verb, pairs in sorted(self._senses.items())}

    def kappas(self) -> list[Kappa]:
        """Over the predicates that both sides have. Without the modifiers, those count as no argument."""
        found = []
        for with_modifiers in (True, False):
            labels: _Pairs = Counter()
            for pair, count in self._labels.items():
                first, second = (str(x) if x and (with_modifiers or not x.is_modifier) else "" for x in pair)
                labels[first, second] += count
            classification = Counter({pair: count for pair, count in labels.items() if all(pair)})
            labels["", ""] += max(0, self._candidates() - labels.total())
            combined: _Pairs = labels if self._candidates() else Counter()
            identification: _Pairs = Counter()
            for (first, second), count in combined.items():
                identification[first and "argument", second and "argument"] += count
            decisions = {
                "identification": identification,
                "classification": classification,
                "combined": combined,
            }
            found += [_kappa(name, with_modifiers, pairs) for name, pairs in decisions.items()]
        return found

    def _candidates(self) -> int:
        """Each word could be a head. Spans come without a tree, so a binary tree's nodes are counted."""
        if self._words[0]:
            return 0
        are_heads = self._kinds <= {int}
        return sum(count * (words if are_heads else 2 * words - 1) for words, count in self._words.items())


def score(
    sentences: Iterable[
        tuple[Iterable[AnnotatedPredicate | Proposition], Iterable[AnnotatedPredicate | Proposition]]
    ],
) -> dict[str, Score]:
    """From each sentence's (gold, predicted) predicates. `score(…)["conll2009"].f1` is labelled F1."""
    agreement = Scorer()
    for gold, predicted in sentences:
        agreement.add(gold, predicted)
    return agreement.scores()


def _by_predicate(annotations: Iterable[AnnotatedPredicate | Proposition]) -> dict[tuple[int, int], _Read]:
    """Stand-off files may hold several propositions on one word: those are paired in order."""
    seen: Counter[int] = Counter()
    keyed = {}
    for each in annotations:
        labels = (
            (place, parse_label(label) if isinstance(label, str) else label)
            for place, label in each.arguments
        )
        arguments: list[_Argument] = [(place, label) for place, label in labels if label.role != "rel"]
        lemma = each.lemma if isinstance(each, AnnotatedPredicate) else ""
        lemma = lemma or headword_of(each.roleset) or each.roleset
        keyed[each.predicate, seen[each.predicate]] = _Read(each.roleset, lemma, arguments)
        seen[each.predicate] += 1
    return keyed


def _joined(arguments: Iterable[_Argument]) -> list[_Argument]:
    """A continuation joins the last argument of its role before it, and without one is an argument itself."""
    joined: list[tuple[Span, Label]] = []
    last: dict[Label, int] = {}
    for span, label in sorted((span, label) for span, label in arguments if isinstance(span, tuple)):
        continued = label._replace(prefix=label.prefix.removeprefix("C-"))
        if continued != label and continued in last:
            joined[last[continued]] = (joined[last[continued]][0] + span, continued)
        else:
            last[continued] = len(joined)
            joined.append((span, continued))
    return list(joined)


def _paired(gold: Sequence[_Argument], predicted: Sequence[_Argument]) -> list[_Paired]:
    """Equal labels pair first, since one place may have several."""
    pairs: list[_Paired] = []
    unmatched, rest = [], list(predicted)
    for argument in gold:
        if argument in rest:
            rest.remove(argument)
            pairs.append((argument[0], argument[1], argument[1]))
        else:
            unmatched.append(argument)
    for where, label in unmatched:
        rival = next((argument for argument in rest if argument[0] == where), None)
        if rival:
            rest.remove(rival)
        pairs.append((where, label, rival[1] if rival else None))
    return pairs + [(where, None, label) for where, label in rest]


def _name(label: Label | None, numbered: bool) -> str:
    # A frame element counts as numbered: it too means something only within its sense.
    return str(label) if label and label.is_modifier != numbered else ""


def _score(pairs: Counter[tuple[str, str]]) -> Score:
    left: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (gold, predicted), count in pairs.items():
        left[gold] += count
        right[predicted] += count
    total = pairs.total()
    correct = sum(count for (gold, predicted), count in pairs.items() if gold == predicted)
    chance = sum(count * right[label] for label, count in left.items())
    kappa = (correct * total - chance) / (total**2 - chance) if total**2 != chance else None
    return Score(correct, total - left[""], total - right[""], kappa)


def _sum(parts: Iterable[Score]) -> Score:
    correct, gold, predicted = map(sum, zip((0, 0, 0), *(part[:3] for part in parts), strict=True))
    return Score(correct, gold, predicted, None)


def _kappa(decision: str, with_modifiers: bool, pairs: _Pairs) -> Kappa:
    if not (items := pairs.total()):
        return Kappa(decision, with_modifiers, 0, None, None, None)
    chosen: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        chosen[first] += count
        chosen[second] += count
    observed = sum(count for (first, second), count in pairs.items() if first == second) / items
    expected = sum(count**2 for count in chosen.values()) / (2 * items) ** 2
    kappa = (observed - expected) / (1 - expected) if expected < 1 else None
    return Kappa(decision, with_modifiers, items, observed, expected, kappa)
