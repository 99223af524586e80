"""What the models see of a word that may be an argument, and of each role that it may fill."""

from lexgraph.label.candidates import Candidate
from lexgraph.label.linear import UNIT, Rows, bag
from lexgraph.label.senses import RoleEntry, Sense, stem
from lexgraph.label.syntax import RELATIVES, SUBJECTS, Predicate
from lexgraph.label.word_classes import classes_of

_MODIFIER = bag(["ARGM"])


class Argument:
    """A candidate argument of a predicate whose roleset is chosen.

    `name` is what lexical weights hang on. `status` says which of the words on the path are predicates.
    """

    def __init__(
        self, predicate: Predicate, sense: Sense, name: str, candidate: Candidate, status: str
    ) -> None:
        words, word = predicate.words, candidate.word
        self.predicate, self.sense, self.name, self.candidate = predicate, sense, name, candidate
        self.lemma, self.shape = predicate.tree.lemmas[word], words.shapes[word]
        self.side = "before" if word < predicate.word else "after"
        self.is_ancestor = word == candidate.up[-1]
        # An ancestor's preposition and case belong to some other clause.
        self.marker = "" if self.is_ancestor and predicate.relation != "cop" else words.markers[word]
        self.cue = "" if self.is_ancestor else words.cues[word]
        self.slot, self.function = f"{candidate.path} {self.marker}", predicate.function(candidate)
        self.general = bag(self._position(status) + self._competition())
        self.meaning, self.lexical = bag(self._meaning(status)), bag(self._lexical())

    def _position(self, status: str) -> list[str]:
        predicate, (word, up, path) = self.predicate, self.candidate
        tree, words = predicate.tree, predicate.words
        kind, lemma, shape, slot, side = predicate.kind, self.lemma, self.shape, self.slot, self.side
        relation = "head" if self.is_ancestor else tree.relations[word]
        features = [
            "",
            f"path {path}",
            f"voice {path} {kind}",
            f"slot {slot}",
            f"voiced slot {slot} {kind}",
            f"phrase {path} {kind} {shape} {side}",
            f"valence {path} {kind} {predicate.valence}",
            f"predicate {path} {words.shapes[predicate.word]} {words.markers[predicate.word]}",
            f"attached {path} {predicate.relation} {predicate.tag}",
            f"word {lemma}",
            f"marked word {lemma} {self.marker} {relation}",
            f"placed word {lemma} {path} {predicate.tag}",
            f"marked phrase {self.marker} {shape}",
            f"distance {relation} {side} {min(abs(word - predicate.word), 12).bit_length()} {len(up)}",
            f"status {path} {status}",
            f"suffix {relation} {tree.forms[word][-3:]}",
            f"stem {stem(lemma)[:4]} {relation}",
            f"inside {slot} {words.valences[word]} {shape}",
            f"relative {relation} {predicate.relation} {lemma in RELATIVES} {side} {len(up)}",
            f"function {self.function}",
        ]
        features += [f"morphology {relation} {name}={value}" for name, value in tree.morphology[word].items()]
        for child in tree.children[word][:5]:
            if child not in up and (link := tree.relations[child]) not in ("case", "mark"):
                features += (f"child {relation} {tree.lemmas[child]}", f"link {path} {link}")
        return features

    def _competition(self) -> list[str]:
        """A word of another clause is shared only where the predicate's own clause leaves a gap."""
        predicate, (word, up, path) = self.predicate, self.candidate
        tree, words, top, side = predicate.tree, predicate.words, up[-1], self.side
        relation, tag = "head" if self.is_ancestor else tree.relations[word], predicate.tag
        is_alone = tree.child(predicate.clause, *(SUBJECTS if relation in SUBJECTS else [relation])) in (
            0,
            word,
        )
        climb = " ".join(sorted({tree.relations[step] for step in up[:-1]} - {"cop"}))
        features = [
            f"climb {relation} {climb} {side}",
            f"gap {relation} {climb} {is_alone}",
            f"any gap {relation} {bool(climb)} {is_alone} {word < top} {tag}",
            f"shared {self.lemma} {climb}",
        ]
        if len(up) > 1:
            between = " ".join([words.valences[step] for step in up[1:-1]])
            features += (
                f"top {path} {tree.lemmas[top]}",
                f"valences {path} {words.valences[top]} {predicate.valence} {between}",
                f"order {path} {words.shapes[top]} {side} {word < top} {tag}",
                f"governor {path} {tree.lemmas[up[1]]} {tag}",
                f"between {relation} {predicate.valence} {between} {tag} {side}",
                f"control {path} {words.markers[predicate.word]} {words.valences[top]} {words.voice(top)}",
            )
        return features

    def _meaning(self, status: str) -> list[str]:
        """What the phrase says, wherever it stands."""
        if self.is_ancestor:
            return [f"ancestor {self.candidate.path}", f"light {status}"]
        tree, word, shape, marker = self.predicate.tree, self.candidate.word, self.shape, self.marker
        form = tree.forms[word]
        features = [
            f"lemma {self.lemma.rpartition('#')[2]}",
            f"form {form}",
            f"marker {marker}",
            f"relation {tree.relations[word]} {shape}",
            f"ending {form[-3:]} {shape}",
            f"marked {marker} {shape}",
            f"cue {self.cue}",
            f"light {status} {self.function}",
        ]
        for name in classes_of(self.lemma):
            features += (f"class {name}", f"class {name} {self.function}", f"class {name} {tree.tags[word]}")
        features += [f"cue class {name}" for name in classes_of(self.cue)]
        for child in tree.children[word][:6]:
            features += [
                f"class {name} in {tree.relations[child]}" for name in classes_of(tree.lemmas[child])
            ]
        if form[:1].isdigit():
            features.append(f"digits {len(form)}")
        return features

    def _lexical(self) -> list[str]:
        """What depends on the roleset."""
        name, (_, up, path), roles, predicate = self.name, self.candidate, self.sense.roles, self.predicate
        root = stem(self.lemma)
        features = [
            f"{name} height {len(up)}",
            f"{name} slot {self.slot}",
            f"{name} function {self.function}",
            f"{name} path {path} {predicate.kind}",
            f"{name} word {self.lemma}",
            f"roles {path} {predicate.kind} {' '.join(roles)} {predicate.valence}",
            f"in examples {path} {any(root in role.fillers for role in roles.values())}",
        ]
        if self.cue:
            features.append(f"known cue {path} {any(self.cue in role.cues for role in roles.values())}")
        return features + [f"{trait} {self.function}" for trait in self.sense.traits]


def add_argument(rows: Rows, argument: Argument) -> None:
    """A row for deciding whether it is an argument at all."""
    rows.add((argument.general + argument.meaning + argument.lexical, UNIT, 1))


def add_modifier(rows: Rows, argument: Argument) -> None:
    """A row for the kind of modifier, which depends on what the phrase says far more than on where it is."""
    rows.add((argument.general, UNIT, 0.4), (argument.meaning, UNIT, 1), (argument.lexical, UNIT, 0.2))


def add_roles(rows: Rows, argument: Argument) -> None:
    """A row for each numbered role of the roleset, and a last one for the modifiers."""
    predicate, roles, function = argument.predicate, argument.sense.roles, argument.function
    everything = argument.general + argument.meaning
    place = bag([f"{argument.slot} {predicate.kind}", f"{function} {predicate.valence}", function])
    detail = place + bag(["", f"{argument.candidate.path} {argument.shape}", f"word {argument.lemma}"])
    filler = bag([f"{function} {argument.shape}", *(f"class {name}" for name in classes_of(argument.lemma))])
    labels = " ".join(roles)
    for rank, (label, role) in enumerate(roles.items()):
        traits, gloss = bag(role.traits), bag(role.gloss)
        rows.add(
            (everything, bag([label]), 0.6),
            (detail, bag([f"{argument.name}.{label}"]), 1),
            (place, bag([f"rank {rank}", f"{label} of {labels}"]), 0.7),
            (place, traits, 0.4),
            (place, gloss, 0.6),
            (filler, traits + gloss, 0.2),
            (bag(_echoes(argument, role)), UNIT, 1),
        )
    rows.add((everything, _MODIFIER, 0.8), (argument.lexical, UNIT, 0.4))


def _echoes(argument: Argument, role: RoleEntry) -> list[str]:
    """Where the phrase repeats the role's description or examples."""
    cue, root = argument.cue or argument.side, stem(argument.lemma)
    rank = min(role.cues.index(cue), 2) if cue in role.cues else "no" if role.cues else "unknown"
    return [
        f"cue {rank} {bool(argument.cue)}",
        f"cue {rank} {argument.candidate.path} {argument.predicate.kind}",
        f"filler {root in role.fillers}",
        f"gloss {root in role.gloss}",
        f"cue in gloss {argument.cue in role.gloss}",
    ]
