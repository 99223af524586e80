"""What the labeller's models see of a possible predicate, roleset, argument or role.

A row of features is a sum of products of two bags. The number beside each pair scales it: a large, loosely
relevant bag would drown a small, telling one.
"""

from collections.abc import Sequence
from functools import cached_property

from lexgraph import data
from lexgraph.annotations.conllu import POS_OF_UPOS
from lexgraph.annotations.dependencies import HarmonisedTree, classes_of
from lexgraph.ids import headword_of, sense_of
from lexgraph.label.candidates import Match
from lexgraph.label.senses import RoleTraits, Sense, stem
from lexgraph.label.trees.candidates import CandidateArgument
from lexgraph.label.trees.learning import UNIT, FeatureRows, bag

_SUBJECTS = data.words("labelling", "subjects")
_CORE = _SUBJECTS | data.words("labelling", "other_core_relations")
_RELATIVES = data.words("labelling", "relative_pronouns")
_STRUCTURAL_CASES = data.words("labelling", "structural_cases")
_CONTENT = data.words("labelling", "content_tags")

SenseOptions = Sequence[tuple[Sense, Sequence[Match]]]
_MODIFIER = bag(["ARGM"])


class WordFeatures:
    """What the features need of each word, as lists by word id."""

    def __init__(self, tree: HarmonisedTree) -> None:
        self.tree = tree
        self.predicates: set[int] = set()  # filled in once they are known
        self.shapes = ["", *map(self._shape, tree.words)]  # phrase type
        self.markers = [""]  # adposition or subordinator, and case
        self.cues = [""]  # the one marker that a lexicon would name
        self.valences = [""]
        for word in tree.words:
            children, case = tree.children[word], tree.morphology(word).get("Case", "")
            marks = [tree.lemmas[child] for child in tree.markers(word)]
            preposition = " ".join(marks[:2])
            self.markers.append(preposition + case)
            self.cues.append(preposition or ("" if case in _STRUCTURAL_CASES else case))
            self.valences.append(" ".join(sorted({tree.relations[child] for child in children} & _CORE)))

    def _shape(self, word: int) -> str:
        get = self.tree.morphology(word).get
        form = get("VerbForm", "")
        detail = get("Tense" if form == "Part" else "PronType", "")
        return f"{self.tree.tags[word]}{form}{get('PartForm', '')}{get('InfForm', '')}{detail}"

    def voice(self, word: int) -> str:
        tree = self.tree
        if tree.is_marked_passive(word):
            return "passive"
        is_participle = self.shapes[word] == "VERBPartPast" and not tree.child(word, "aux", "nsubj", "obj")
        return "participle" if is_participle else "active"


class PredicateFeatures:
    def __init__(self, words: WordFeatures, word: int) -> None:
        tree = words.tree
        self.words, self.tree, self.word = words, tree, word
        self.lemma, self.tag, self.relation = tree.lemmas[word], tree.tags[word], tree.relations[word]
        # A copula's clause hangs on its complement.
        self.clause = (self.relation == "cop" and tree.heads[word]) or word
        detail = words.voice(word) if self.tag == "VERB" else self.relation if self.tag == "AUX" else ""
        self.kind = self.tag + detail
        self.is_passive = detail in ("passive", "participle")
        self.valence = words.valences[self.clause]

    @cached_property
    def related(self) -> list[int]:
        """Its head and dependents, without the function words."""
        tree = self.tree
        return [
            word
            for word in (tree.heads[self.word], *tree.children[self.clause])
            if tree.tags[word] in _CONTENT
        ]

    def function(self, candidate: CandidateArgument) -> str:
        """What the word would be in a plain active clause: subject, object, or its relation and marker."""
        tree, (word, up, _) = self.tree, candidate
        if word == up[-1]:
            if word == self.clause:
                return "complement"
            if tree.relations[up[-2]] == "acl:relcl":
                for child in tree.children[up[-2]]:
                    if tree.lemmas[child] in _RELATIVES:
                        return self._own_function(child)
            return (
                "object" if self.is_passive or tree.child(self.clause, *_SUBJECTS) else "subject"
            ) + self.tag
        is_controller = tree.relations[word] == "obj" and up[-1] not in (self.word, self.clause)
        if is_controller and tree.relations[up[-2]] != "conj":
            return ("object" if self.is_passive else "subject") + self.tag
        return self._own_function(word)

    def _own_function(self, word: int) -> str:
        relation, marker = self.tree.relations[word], self.words.markers[word]
        tag = "VERB" if relation in ("nmod:gsubj", "nmod:gobj") else self.tag
        if relation in _SUBJECTS:
            return ("object" if self.is_passive and relation != "nsubj" else "subject") + tag
        if relation in ("obj", "nmod:gobj"):
            return "object" + tag
        if self.is_passive and self.words.cues[word] == "by":
            return "subject" + tag
        return f"{'obl' if relation == 'nmod' else relation.partition(':')[0]} {marker}"


def add_predicate(rows: FeatureRows, predicate: PredicateFeatures, options: SenseOptions) -> None:
    """A row for deciding whether the word is a predicate at all."""
    lexicon = {f"ending={predicate.lemma[-3:]}"}
    for sense, matches in options:
        lexicon.update((f"roleset={sense.id}", *sense.priors, *_fit(predicate, matches)))
    context, tag = (
        bag(_syntax(predicate) + _dependents(predicate) + _neighbours(predicate)),
        bag([predicate.tag]),
    )
    word = bag([f"{predicate.lemma} {predicate.tag}"])
    rows.add((context, tag, 1), (context, word, 1), (bag(sorted(lexicon)), tag, 1))


def add_senses(rows: FeatureRows, predicate: PredicateFeatures, options: SenseOptions) -> None:
    """A row for each roleset."""
    tree, dependents = predicate.tree, _dependents(predicate)
    # A light verb shows itself by a noun beside it that is a predicate too.
    others = [word for word in predicate.related if word in predicate.words.predicates]
    events = [f"event {_relation(predicate, word)} {tree.tags[word]}" for word in others]
    nouns = bag(events + [f"noun {tree.lemmas[word]}" for word in others if tree.tags[word] == "NOUN"])
    syntax, neighbours = bag(_syntax(predicate) + dependents + events), bag(_neighbours(predicate))
    frame = bag([f"{predicate.kind} {predicate.valence}", *dependents])
    for rank, (sense, matches) in enumerate(options):
        lemma, number = headword_of(sense.id), sense_of(sense.id)
        own = [
            f"rank={rank}",
            f"number={number}",
            f"{sense.id} {predicate.lemma} {predicate.tag}",
            *sense.priors,
        ]
        own += [f"named={lemma == predicate.lemma} {predicate.tag}", *_fit(predicate, matches)]
        roles = [" ".join(sense.roles), *(f"{label} {role.cues[:1]}" for label, role in sense.roles.items())]
        roles += sorted(
            {t for role in sense.roles.values() for t in role.traits if t[:4] in ("tag=", "cue=")}
        )
        name, shared = bag([sense.id]), bag(sense.traits)
        rows.add(
            (bag(own + _roleset_overlap(predicate, sense)), UNIT, 1),
            (syntax + neighbours, name, 0.7),
            (nouns, bag([f"light={number == 'LV'}"]), 1),
            (frame, bag(roles), 0.3),
            (frame + neighbours, shared, 0.2),
        )


def _syntax(predicate: PredicateFeatures) -> list[str]:
    words, word, relation = predicate.words, predicate.word, predicate.relation
    return [
        "",
        f"kind={predicate.kind}",
        f"shape={words.shapes[word]}",
        f"relation={relation}",
        f"valence={predicate.kind} {predicate.valence}",
        f"head={relation} {words.shapes[predicate.tree.heads[word]]}",
        f"marker={words.markers[word]}",
    ]


def _dependents(predicate: PredicateFeatures) -> list[str]:
    words, tree = predicate.words, predicate.tree
    pairs = (
        (child, facts) for child in tree.children[predicate.clause] for facts in (words.markers, words.shapes)
    )
    return list(dict.fromkeys(f"dependent={tree.relations[child]} {facts[child]}" for child, facts in pairs))


def _neighbours(predicate: PredicateFeatures) -> list[str]:
    tree, word = predicate.tree, predicate.word
    return [
        f"form={tree.forms[word]}",
        f"governor={predicate.relation} {tree.lemmas[tree.heads[word]]}",
        f"before={tree.lemmas[word - 1]}",
        f"after={''.join(tree.lemmas[word + 1 : word + 2])}",
        *(f"with={tree.relations[child]} {tree.lemmas[child]}" for child in tree.children[predicate.clause]),
        *(f"near={tree.lemmas[other]}" for other in predicate.related),
    ]


def _relation(predicate: PredicateFeatures, word: int) -> str:
    is_head = word == predicate.tree.heads[predicate.word]
    return f"head of {predicate.relation}" if is_head else predicate.tree.relations[word]


def _fit(predicate: PredicateFeatures, matches: Sequence[Match]) -> list[str]:
    """How the roleset's aliases match the word."""
    tree, letter = predicate.tree, POS_OF_UPOS.get(predicate.tag)
    features = [f"fits={any(match.pos == letter for match in matches)} {predicate.tag}"]
    for pos, others in matches:
        features.append(f"alias={pos} {predicate.tag} {' '.join(tree.relations[word] for word in others)}")
        if others:
            features.append(f"phrase={pos} {any(tree.heads[word] == predicate.word for word in others)}")
    return list(dict.fromkeys(features))


def _roleset_overlap(predicate: PredicateFeatures, sense: Sense) -> list[str]:
    """Where the sentence repeats the roleset's description or examples."""
    tree, roles, features = predicate.tree, sense.roles.values(), []
    fillers = set[str]().union(*[role.fillers for role in roles])
    glosses = set[str]().union(*[role.gloss for role in roles])
    for word in predicate.related:
        relation = tree.relations[word] if tree.heads[word] == predicate.clause else "head"
        form, root = tree.forms[word], stem(tree.lemmas[word])
        if form in sense.gloss or tree.lemmas[word] in sense.gloss:
            features += ["in gloss", f"in gloss {relation}", f"in gloss as written {form in sense.gloss}"]
        if root in fillers:
            features += ["in examples", f"in examples {relation}"]
        if root in glosses:
            features.append("in a role's gloss")
    for child in tree.children[predicate.word]:
        relation = tree.relations[child]
        if relation in ("obj", "ccomp", "xcomp", "iobj"):
            features.append(f"{relation} {len(roles)} {'ARG0' in sense.roles}")
        if cue := predicate.words.cues[child]:
            features.append(f"cue {any(cue in role.cues for role in roles)} {relation}")
    return features


class ArgumentFeatures:
    """A candidate argument of a predicate whose roleset is chosen.

    `name` is what lexical weights hang on. `status` says which of the words on the path are predicates.
    """

    def __init__(
        self, predicate: PredicateFeatures, sense: Sense, name: str, candidate: CandidateArgument, status: str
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
            f"relative {relation} {predicate.relation} {lemma in _RELATIVES} {side} {len(up)}",
            f"function {self.function}",
        ]
        features += [f"morphology {relation} {name}={value}" for name, value in tree.morphology(word).items()]
        for child in tree.children[word][:5]:
            if child not in up and (link := tree.relations[child]) not in ("case", "mark"):
                features += (f"child {relation} {tree.lemmas[child]}", f"link {path} {link}")
        return features

    def _competition(self) -> list[str]:
        """A word of another clause is shared only where the predicate's own clause leaves a gap."""
        predicate, (word, up, path) = self.predicate, self.candidate
        tree, words, top, side = predicate.tree, predicate.words, up[-1], self.side
        relation, tag = "head" if self.is_ancestor else tree.relations[word], predicate.tag
        is_alone = tree.child(predicate.clause, *(_SUBJECTS if relation in _SUBJECTS else [relation])) in (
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


def add_argument(rows: FeatureRows, argument: ArgumentFeatures) -> None:
    """A row for deciding whether it is an argument at all."""
    rows.add((argument.general + argument.meaning + argument.lexical, UNIT, 1))


def add_modifier(rows: FeatureRows, argument: ArgumentFeatures) -> None:
    """A row for the kind of modifier, which depends on what the phrase says far more than on where it is."""
    rows.add((argument.general, UNIT, 0.4), (argument.meaning, UNIT, 1), (argument.lexical, UNIT, 0.2))


def add_roles(rows: FeatureRows, argument: ArgumentFeatures) -> None:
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
            (bag(_role_overlap(argument, role)), UNIT, 1),
        )
    rows.add((everything, _MODIFIER, 0.8), (argument.lexical, UNIT, 0.4))


def _role_overlap(argument: ArgumentFeatures, role: RoleTraits) -> list[str]:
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
