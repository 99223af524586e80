"""Is this English roleset a translation of this frameset, and is it the one that the authors would choose?

A lexicon with links or labels trains its own model. One that a user adds may have neither, and may be written
in another way: described in its own language, with roles that are copied from English, or with no wordnet. So
a build also trains the model on `restyled` framesets, and keeps it.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np

from lexgraph.align.candidates import EnglishRolesets, Entry
from lexgraph.align.curated import YES
from lexgraph.align.learning import Classifier, Features, Flags, Floats, Integers, folds_of, numbers_of
from lexgraph.align.translations import Candidate, Translations
from lexgraph.ids import role_key
from lexgraph.model import ACCEPTED, SUGGESTED, LinkLabel, Role, Roleset, Wordnet
from lexgraph.resolve.inventory import numbered

_KINDS = _LABELLED, _LINKED, _NOTES_HIDDEN = range(3)  # of training example
_LEAST_LOG_PROBABILITY = -8  # below which differences tell nothing
_PENALTY = 2  # on the squared weights of a `Choice`

LabelsByFrameset = Mapping[str, Mapping[str, LinkLabel]]


class TranslationModel:
    """It gives the probability that a label would call a row a translation or, with no labels, that the
    authors would choose it.

    Labels name every translation and the authors only one, so each feature has a second column that is
    filled for their examples alone. A link mostly comes with a model tag that gives it away, so their
    choices are learnt once more with the notes hidden.
    """

    def __init__(
        self, table: Translations, labels: LabelsByFrameset, chosen: Mapping[str, Collection[str]]
    ) -> None:
        """`chosen` has the keys of the authors' translations, by frameset."""
        self._has_labels, rows, notes = bool(labels), table.rows, table.notes()
        is_offered, is_chosen, is_labelled, is_linked = np.array(
            [
                (
                    row.is_offered,
                    row.english.key in chosen.get(key, ()),
                    key in labels,
                    bool(row.entry.named("link")),
                )
                for row in rows
                for key in [row.entry.frameset.key]
            ]
        ).T

        def examples(labelled: Flags, answers: Flags) -> tuple[Integers, Integers]:
            """The row and the kind of each."""
            kinds, places = np.nonzero([labelled, is_linked, is_offered * table.best(is_offered * answers)])
            return places, kinds

        # A note that only the numbers differ also shows which roleset the authors had in mind.
        is_meant = is_chosen | (notes["own not-in-sync"] * ~is_linked > 0)
        taught = examples(np.zeros(len(rows), bool), is_meant)
        self._choice = Choice(
            _evidence(table, notes, *taught), _rivals(table, *taught)[0], is_meant[taught[0]]
        )

        places, kinds = examples(is_labelled, is_chosen)
        answers = is_chosen[places].astype(int)
        labelled = (rows[n] for n in places[kinds == _LABELLED])
        verdicts = (labels[row.entry.frameset.key].get(row.english.key) for row in labelled)
        answers[kinds == _LABELLED] = [bool(label and label.verdict in YES) for label in verdicts]
        features, rivals = self._features(table, notes, places, kinds)
        folds = folds_of(row.entry.frameset.lemma for row in rows)[places]
        self._classifier = Classifier(features, answers, folds, rivals)
        self._asked_as = _LABELLED if labels else _LINKED if is_linked.any() else _NOTES_HIDDEN

    def estimates(self, table: Translations) -> dict[str, list[tuple[Candidate, float]]]:
        """By frameset, the candidates that are worth suggesting, best first, each with its probability.

        Of several translations, the best is the one that the lexicon's authors would choose.
        """
        found: dict[str, list[tuple[Candidate, float]]] = defaultdict(list)
        right, preference = self._probabilities(table)
        is_accepted = right >= ACCEPTED
        to_come = np.bincount(table.left, is_accepted)
        for n in np.lexsort((-right, -preference * is_accepted, ~is_accepted)):
            if right[n] >= SUGGESTED:
                own = found[table.rows[n].entry.frameset.key]
                # Answers are shown in order of confidence, so each must have more than the next.
                confidence = min(right[n], own[-1][1] - 0.001 if own else 0.999)
                if is_accepted[n]:
                    to_come[table.left[n]] -= 1
                    confidence = max(confidence, ACCEPTED + 0.001 * to_come[table.left[n]])
                own.append((table.rows[n], round(float(max(confidence, SUGGESTED)), 3)))
        return found

    def _probabilities(self, table: Translations) -> tuple[Floats, Floats]:
        """That each row is right, and the logarithm of the probability that the authors would prefer it."""
        count = len(table.rows)
        features, rivals = self._features(
            table, table.notes(), np.arange(count), np.full(count, self._asked_as)
        )
        return self._classifier.probabilities(features, rivals)[:, 1], features["preference"]

    def _features(
        self, table: Translations, notes: Features, places: Integers, kinds: Integers
    ) -> tuple[Features, list[Integers]]:
        own, rivals, is_stated = (
            _evidence(table, notes, places, kinds),
            _rivals(table, places, kinds),
            kinds != _LABELLED,
        )
        second = {f"{name}, stated": own[name] * is_stated for name in table.features if self._has_labels}
        logs = self._choice.log_probabilities(own, rivals[0]).clip(_LEAST_LOG_PROBABILITY)
        return own | second | {"preference": logs, "share": np.exp(logs), "stated": is_stated}, rivals


def _evidence(table: Translations, notes: Features, places: Integers, kinds: Integers) -> Features:
    shown = {name: values[places] * (kinds != _NOTES_HIDDEN) for name, values in notes.items()}
    return {name: values[places] for name, values in table.features.items()} | shown


def _rivals(table: Translations, places: Integers, kinds: Integers) -> list[Integers]:
    """A frameset's candidates compete, and the senses of one verb most of all."""
    verbs = numbers_of(row.english.lemma.partition("_")[0] for row in table.rows)
    groups = table.left, table.left * len(table.rows) + verbs
    return [np.unique(own[places] * len(_KINDS) + kinds, return_inverse=True)[1] for own in groups]


def restyled(
    entries: Sequence[Entry], chosen: Mapping[str, Collection[str]], targets: EnglishRolesets
) -> Iterator[Entry]:
    """Each frameset that has a translation, without its links, and in a style that is drawn by chance."""
    for frameset in (entry.frameset for entry in entries if chosen.get(entry.frameset.key)):
        draw, english = random.Random(frameset.key).random, targets.rolesets[min(chosen[frameset.key])]
        style = draw()
        if style < 2 / 5:
            frameset = frameset._replace(description="")
        else:
            description = english.description if style < 3 / 5 else frameset.description
            frameset = frameset._replace(description=description, native_description="")
        roles, style = frameset.roles, draw()
        if style < 1 / 2:
            roles = tuple(_copied_roles(frameset, english, draw))
        elif style < 2 / 3:
            roles = tuple(role._replace(description="") for role in roles)
        elif style < 3 / 4:
            roles = ()
        # A class that is copied may have been another sense's, or the roleset may have left it since.
        named = targets.groups(english.key) if draw() < 4 / 5 else {""}
        yield Entry(frameset._replace(roles=roles), [], set(), named if draw() < 1 / 3 else set())


def _copied_roles(frameset: Roleset, english: Roleset, draw: Callable[[], float]) -> Iterator[Role]:
    """A copy drops a role now and then, and rewords some, or has their wording of an earlier release."""
    own = {role.label: role.description for role in frameset.roles}
    for role in numbered(english):
        if role.label in own or draw() < 2 / 3:
            description = role.description if draw() < 3 / 4 else own.get(role.label, "")
            yield Role(role_key(frameset.key, role.label), role.label, description)


def thinned(wordnet: Wordnet) -> Wordnet:
    """Without half of its verbs, and some senses of the others. Few languages have a whole wordnet."""
    draw = random.Random(0).random
    kept = {lemma for lemma in dict.fromkeys(lemma for _, lemma in wordnet.verbs) if draw() < 1 / 2}
    return wordnet._replace(verbs=tuple(verb for verb in wordnet.verbs if verb[1] in kept and draw() < 2 / 3))


class Choice:
    """A conditional logit: which option is chosen, by a softmax over their weighted features.

    Options with the same number in `groups` compete. Each group of examples needs a chosen one.
    """

    def __init__(self, features: Features, groups: Integers, is_chosen: Flags) -> None:
        from scipy import optimize  # which only a build has time for

        table = _table(features)
        due = is_chosen / np.bincount(groups, is_chosen)[groups]

        def loss(weights: Floats) -> tuple[float, Floats]:
            logs = _log_softmax(table @ weights, groups)
            slope = (np.exp(logs) - due) @ table + _PENALTY * weights
            return float(_PENALTY * weights @ weights / 2 - due @ logs), slope

        self._weights = optimize.minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B").x

    def log_probabilities(self, features: Features, groups: Integers) -> Floats:
        # Rounded, so that the last bits of a machine's arithmetic do not decide between equals.
        return _log_softmax(_table(features) @ self._weights, groups).round(2)


def _table(features: Features) -> Floats:
    return np.array(list(features.values()), float).T


def _log_softmax(scores: Floats, groups: Integers) -> Floats:
    best = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, groups, scores)
    behind = scores - best[groups]
    return np.asarray(behind - np.log(np.bincount(groups, np.exp(behind))[groups]))
