"""What the models see of a word that may be a predicate, and of each roleset that it may evoke.

The numbers beside the bags scale them: a large, loosely relevant bag would drown a small, telling one.
"""

from collections.abc import Sequence

from lexgraph.label.candidates import LETTER_OF_TAG, Match
from lexgraph.label.linear import UNIT, Rows, bag
from lexgraph.label.senses import Sense, stem
from lexgraph.label.syntax import Predicate

Options = Sequence[tuple[Sense, Sequence[Match]]]


def add_predicate(rows: Rows, predicate: Predicate, options: Options) -> None:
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


def add_senses(rows: Rows, predicate: Predicate, options: Options) -> None:
    """A row for each roleset."""
    tree, dependents = predicate.tree, _dependents(predicate)
    # A light verb shows itself by a noun beside it that is a predicate too.
    others = [word for word in predicate.related if word in predicate.words.predicates]
    events = [f"event {_relation(predicate, word)} {tree.tags[word]}" for word in others]
    nouns = bag(events + [f"noun {tree.lemmas[word]}" for word in others if tree.tags[word] == "NOUN"])
    syntax, neighbours = bag(_syntax(predicate) + dependents + events), bag(_neighbours(predicate))
    frame = bag([f"{predicate.kind} {predicate.valence}", *dependents])
    for rank, (sense, matches) in enumerate(options):
        lemma, _, number = sense.id.rpartition(".")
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
        name, kin = bag([sense.id]), bag(sense.traits)
        rows.add(
            (bag(own + _echoes(predicate, sense)), UNIT, 1),
            (syntax + neighbours, name, 0.7),
            (nouns, bag([f"light={number == 'LV'}"]), 1),
            (frame, bag(roles), 0.3),
            (frame + neighbours, kin, 0.2),
        )


def _syntax(predicate: Predicate) -> list[str]:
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


def _dependents(predicate: Predicate) -> list[str]:
    words, tree = predicate.words, predicate.tree
    pairs = (
        (child, facts) for child in tree.children[predicate.clause] for facts in (words.markers, words.shapes)
    )
    return list(dict.fromkeys(f"dependent={tree.relations[child]} {facts[child]}" for child, facts in pairs))


def _neighbours(predicate: Predicate) -> list[str]:
    tree, word = predicate.tree, predicate.word
    return [
        f"form={tree.forms[word]}",
        f"governor={predicate.relation} {tree.lemmas[tree.heads[word]]}",
        f"before={tree.lemmas[word - 1]}",
        f"after={''.join(tree.lemmas[word + 1 : word + 2])}",
        *(f"with={tree.relations[child]} {tree.lemmas[child]}" for child in tree.children[predicate.clause]),
        *(f"near={tree.lemmas[other]}" for other in predicate.related),
    ]


def _relation(predicate: Predicate, word: int) -> str:
    is_head = word == predicate.tree.heads[predicate.word]
    return f"head of {predicate.relation}" if is_head else predicate.tree.relations[word]


def _fit(predicate: Predicate, matches: Sequence[Match]) -> list[str]:
    """How the roleset's aliases match the word."""
    tree, letter = predicate.tree, LETTER_OF_TAG.get(predicate.tag)
    features = [f"fits={any(match.pos == letter for match in matches)} {predicate.tag}"]
    for pos, others in matches:
        features.append(f"alias={pos} {predicate.tag} {' '.join(tree.relations[word] for word in others)}")
        if others:
            features.append(f"phrase={pos} {any(tree.heads[word] == predicate.word for word in others)}")
    return list(dict.fromkeys(features))


def _echoes(predicate: Predicate, sense: Sense) -> list[str]:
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
