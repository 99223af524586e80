"""Each catalogue query against an answer worked out from the source files, for parameters drawn at random.

What the aligner makes (other origins, contradictions, metaframes) is in no file, so it comes from Python.
"""

import random
import re
import tomllib
from collections import Counter, defaultdict
from importlib.resources import files
from itertools import pairwise

import pytest

from evaluation import data
from lexgraph.graph.alternations import of_class
from lexgraph.graph.comparing import nearest_classes
from lexgraph.graph.metaframes import memberships
from lexgraph.graph.node import Node
from lexgraph.graph.valence import patterns_of
from lexgraph.ids import id_of, name_of, owner_of, prefix_of
from lexgraph.ontology.terms import LG
from lexgraph.sparql.catalogue import catalogue
from tests.sparql.source_files import SourceFiles, squeezed, words

DRAWS = 25


@pytest.fixture(scope="module")
def sources():
    return SourceFiles(data.sources())


@pytest.fixture
def rng(request):
    return random.Random(request.node.name)


@pytest.fixture
def draw(rng):
    return lambda values, *known, n=DRAWS: [*known, *rng.sample(sorted(set(values)), n)]


@pytest.fixture
def ask(real_graph, rng):
    """The rows as a bag. Each parameter is typed in a letter case of its own."""
    results = []

    def rows(name, **values):
        typed = {key: rng.choice([str, str.lower, str.upper])(value) for key, value in values.items()}
        result = real_graph.query(name, **typed)
        results.append(result)
        return Counter(tuple(map(result.short, row)) for row in result)

    yield rows
    assert any(results), "every answer was empty, so the test compared nothing"


class Links:
    """Accepted links, as (subject, object, origin, confidence)."""

    def __init__(self, graph, sources):
        self.graph, self.sources = graph, sources
        self.stated = defaultdict(list)
        for relation, links in sources.stated.items():
            for ends in links:
                for side, end in enumerate(ends):
                    self.stated[relation, side, end].append(ends)

    def out_of(self, key, relation):
        return self._held(self.graph.node(key).links, relation, self.stated[relation, 0, key])

    def into(self, key, relation, lexicon="pb"):
        found = self._held(self.graph.node(key).backlinks, relation, self.stated[relation, 1, key])
        return [link for link in found if prefix_of(link[0]) == lexicon]

    def is_renamed(self, link):
        """SemLink may name a roleset by a former id, which only PropBank's histories explain."""
        key = link.subject.key
        id = id_of(owner_of(key) if link.relation == "thematicRole" else key)
        return "semlink" in link.sources and id not in self.sources.semlink

    def _held(self, known, relation, stated):
        found = dict.fromkeys(stated, ("stated", None))
        for link in known:
            ends = link.subject.key, link.object.key
            if link.relation != relation:
                continue
            if link.status != "accepted":
                found.pop(ends, None)
            elif link.origin != "stated" or prefix_of(ends[0]) != "pb" or self.is_renamed(link):
                found[ends] = link.origin, link.confidence
        return [(*ends, *how) for ends, how in found.items()]


@pytest.fixture(scope="module")
def links(real_graph, sources):
    return Links(real_graph, sources)


def label(role):
    return name_of(role).partition("~")[0]


def roleset_of(role):
    return id_of(owner_of(role))


def once(rows):
    return Counter(set(rows))


def test_every_query_is_checked():
    # `align` is checked against Python beside its known answers; `purchases` asks labelled text.
    checked = {name.removeprefix("test_").replace("_", "-") for name in globals()}
    assert catalogue().keys() - checked == {"align", "purchases"}


# PropBank


def test_amr_rolesets(ask, sources):
    def is_used(roleset):
        flags = [u.get("inuse") for u in roleset.element.iter("usage") if u.get("resource") == "AMR"]
        return "+" in flags if flags else roleset.file.startswith("AMR-")

    assert ask("amr-rolesets") == once((id,) for id, roleset in sources.rolesets.items() if is_used(roleset))


def test_roles_without_example(ask, sources):
    assert ask("roles-without-example") == once(
        (id, label(role))
        for id, roleset in sources.rolesets.items()
        for role in roleset.roles
        if label(role) not in {argument.get("type") for argument in roleset.element.iter("arg")}
    )


def test_unified_words(ask, draw, sources):
    verbs = defaultdict(list)
    for id, roleset in sources.rolesets.items():
        for verb, pos in roleset.aliases:
            if pos == "v":
                verbs[words(verb)].append(id)
    for verb in draw(map(" ".join, verbs), "fear", "u turn", n=100):
        assert ask("unified-words", verb=verb) == once(
            (id, word.replace("_", " "), pos)
            for id in verbs[words(verb)]
            for word, pos in sources.rolesets[id].aliases
            if pos in ("n", "j")
        ), verb


@pytest.fixture(scope="module")
def senses(sources):
    """Each as (lemma, resource, id, part of speech)."""
    letters = {"a": "j", "adv": "r", "prep": "p"}
    found = [(w, "propbank", id, pos) for id, each in sources.rolesets.items() for w, pos in each.aliases]
    for id, noun in sources.nouns.items():
        found.append((noun.element.getparent().get("lemma"), "nombank", f"nb:{id}", "n"))
    found += [(row["base"].lower(), "finnish", id, "v") for id, row in sources.framesets.items()]
    found += [(verb, "verbnet", id, "v") for id, each in sources.classes.items() for verb, _ in each.members]
    for id, frame in sources.frames.items():
        for name, pos in frame.units:
            lemma = squeezed(re.sub(r"_?(\[.*?\]|\(.*?\))", "", name.rpartition(".")[0]))
            found.append((lemma, "framenet", id, letters.get(pos, pos)))
    return [(lemma.replace("_", " "), *rest) for lemma, *rest in found if lemma]


def test_word_senses(ask, draw, senses):
    by_word = defaultdict(list)
    for lemma, *sense in senses:
        by_word[words(lemma)].append(tuple(sense))
    for word in draw((sense[0] for sense in senses), "April", "march", "give-up", "myydä", n=300):
        assert ask("word-senses", word=word) == once(by_word[words(word)]) != {}, word


def test_multiword_predicates(ask, draw, senses):
    phrases = defaultdict(set)
    for lemma, resource, id, pos in senses:
        if pos in ("v", "l", "m") and re.search(r" |-(up|down|in|out|on|off|over|away|back|through)$", lemma):
            phrases[words(lemma)[0]].add((lemma, resource, id, pos))
    heads = (head for head, found in phrases.items() if any(pos != "m" for *_, pos in found))
    verbal = {sense[:3] for sense in senses if sense[3] in ("v", "l", "m")}
    for verb in draw(heads, "give", "shed", "move", "take", n=100):
        rows = set(ask("multiword-predicates", verb=verb))
        assert {phrase[:3] for phrase in phrases[verb] if phrase[3] != "m"} <= rows <= verbal, verb
    for verb, idiom, is_built_on in [
        ("cast", "cast light", True),
        ("shed", "cast light", False),
        ("move", "move bowels", True),
        ("let", "let know", True),
        ("do", "done for", True),
        ("point", "point of view", False),
        ("pan", "pan-fry", False),
    ]:
        assert (idiom in {row[0] for row in ask("multiword-predicates", verb=verb)}) == is_built_on, idiom


# VerbNet


def formula(element, tag):
    """A restriction as the graph words it, and the number of its parts."""
    parts = []
    for child in element:
        if child.tag == tag:
            parts.append((("not " if child.get("Value") == "-" else "") + child.get("type"), 1))
        elif child.tag == f"{tag}S" and formula(child, tag)[0]:
            parts.append(formula(child, tag))
    if len(parts) < 2:
        return parts[0] if parts else (None, 0)
    texts = [f"({text})" if size > 1 else text for text, size in parts]
    return f" {element.get('logic', 'and').lower()} ".join(texts), len(parts)


def test_class_roles(ask, draw, sources):
    for id in draw(sources.classes, n=100):
        assert ask("class-roles", verb_class=id) == once(
            (position, name, formula(role, "SELRESTR")[0], None if owner == id else owner)
            for position, (name, (owner, role)) in enumerate(sources.classes[id].roles.items(), 1)
        ), id


def test_classes_by_restriction(ask, draw, sources):
    expected = defaultdict(set)
    for id, each in sources.classes.items():
        for name, (_, role) in each.roles.items():
            for part in role.iter("SELRESTR"):
                sign = "-" if part.get("Value") == "-" else "+"
                expected[sign + part.get("type")].add((id, name, formula(role, "SELRESTR")[0]))
    for feature in draw(expected):
        assert ask("classes-by-restriction", feature=feature) == once(expected[feature]), feature


def test_classes_by_predicate(ask, draw, sources):
    expected = defaultdict(set)
    for id, each in sources.classes.items():
        for predicate in (predicate for frame in each.frames for predicate in frame.iter("PRED")):
            name, mode = (
                predicate.get("value").strip(),
                {"!": "not ", "?": "maybe "}.get(predicate.get("bool"), ""),
            )
            arguments = ", ".join(a.get("value").strip() for a in predicate.xpath("ARGS/ARG | ARG"))
            expected[name.lower()].add((id, f"{mode}{name}({arguments})"))
    for name in draw(expected, "find"):
        assert ask("classes-by-predicate", predicate=name) == once(expected[name]), name


def test_classes_by_syntax(ask, draw, sources):
    def constituent(part):
        value = part.get("value", "").strip()
        restrictions = "; ".join(filter(None, (formula(part, tag)[0] for tag in ("SELRESTR", "SYNRESTR"))))
        text = f"{{{value}}}" if value and part.tag == "PREP" else value or part.tag
        return f"{text}[{restrictions}]" if restrictions else text

    expected, spellings = defaultdict(set), set()
    for id, each in sources.classes.items():
        for frame in each.frames:
            spellings.add(primary := frame.find("DESCRIPTION").get("primary"))
            roles = " ".join(map(constituent, frame.find("SYNTAX")))
            for example in [squeezed(example.text) or None for example in frame.iter("EXAMPLE")] or [None]:
                expected[words(primary)].add((id, roles, example))
    for syntax in draw(spellings, "NP V NP-dative NP", "NP V NP-Dative NP", "NP V NP S_INF", n=60):
        assert ask("classes-by-syntax", syntax=syntax) == once(expected[words(syntax)]), syntax


def test_sense_classes(ask, draw, sources):
    expected = defaultdict(set)
    for id, each in sources.classes.items():
        for verb, member in each.members:
            for sense in member.get("wn", "").split():
                expected[sense.lstrip("?").rstrip(":")].add((id, verb.replace("_", " ")))
    for sense in draw(expected, n=100):
        assert ask("sense-classes", sense=sense) == once(expected[sense]), sense


def test_verbs_without_roleset(ask, real_graph, sources, senses):
    def letters(verb):
        parts = words(verb)
        return "-".join(parts) if parts[0] == "re" and not parts[-1].startswith("e") else "".join(parts)

    has_one = {
        letters(verb) for verb, source, _, pos in senses if source == "propbank" and pos in ("v", "l", "m")
    }
    lacking = [sense for sense in senses if sense[1] == "verbnet" and letters(sense[0]) not in has_one]
    for verb, _, id, _ in lacking:
        members = (member for member in real_graph.verb_class(id).members if member.lemma == verb)
        if any(link.status == "accepted" for member in members for link in member.backlinks):
            has_one.add(letters(verb))
    expected = once((verb, id) for verb, _, id, _ in lacking if letters(verb) not in has_one)
    assert ask("verbs-without-roleset") == expected
    verbs = {verb for verb, _ in expected}
    assert "December" in verbs and not verbs & {"give-up", "e-mail", "take place", "shortchange"}
    assert {proposal.verb for proposal in real_graph.expand() if proposal.method == "class-mates"} <= verbs


# Links


def test_class_rolesets(ask, draw, sources, links):
    for id in draw(sources.classes, "give-13.1", n=60):
        assert ask("class-rolesets", verb_class=id) == Counter(
            (id_of(roleset), each.id, *how)
            for each in sources.family(id)
            for roleset, _, *how in links.into(f"vn:{each.id}", "verbClass")
        ), id


def numbering(sources, links, id):
    return [
        (name, label(role), roleset_of(role), each.id, *how)
        for each in sources.family(id)
        for name in each.roles
        for role, _, *how in links.into(f"vn:{each.id}.{name.replace(' ', '_')}", "thematicRole")
    ]


def test_class_numbering(ask, draw, sources, links):
    for id in draw(sources.classes, "spray-9.7"):
        assert ask("class-numbering", verb_class=id) == Counter(numbering(sources, links, id)), id
    assert {"spray.01", "load.01"} <= {row[2] for row in ask("class-numbering", verb_class="spray-9.7")}


def test_uneven_numbering(ask, draw, sources, links):
    rows = ask("uneven-numbering")
    for id in draw(sources.classes, "amuse-31.1", "spray-9.7", n=40):
        support = defaultdict(lambda: defaultdict(list))
        for role, argument, _, _, origin, confidence in numbering(sources, links, id):
            support[role][argument].append((2 if confidence is None else confidence, origin, confidence))
        assert {row[1:] for row in rows if row[0] == id} == {
            (role, len(numbers), *min(map(max, numbers.values()))[1:])
            for role, numbers in support.items()
            if len(numbers) > 1
        }, id


def linked_frames(sources):
    return (id_of(frame) for _, frame in sources.stated["frame"])


def test_frame_rolesets(ask, draw, sources, links):
    for frame in draw(linked_frames(sources), n=60):
        assert ask("frame-rolesets", frame=frame) == Counter(
            (id_of(key), sources.rolesets[id_of(key)].description, *how)
            for key, _, *how in links.into(f"fn:{frame}", "frame")
        ), frame


def test_frame_roles(ask, draw, sources, links):
    for frame in draw(linked_frames(sources)):
        assert ask("frame-roles", frame=frame) == Counter(
            (roleset_of(role), label(role), element, *how)
            for element in set(sources.frames[frame].elements)
            for role, _, *how in links.into(f"fn:{frame}.{element}", "frameElement")
        ), frame


RESOURCES = {"verbnet": "thematicRole", "framenet": "frameElement"}


def test_role_links(ask, draw, sources, links):
    for id in draw(sources.rolesets, "take.10", n=200):
        assert ask("role-links", roleset=id) == Counter(
            (label(role), resource, id_of(owner_of(target)), name_of(target), *how)
            for role in sources.rolesets[id].roles
            for resource, relation in RESOURCES.items()
            for _, target, *how in links.out_of(f"pb:{id}.{role}", relation)
        ), id


def test_stated_links(ask, draw, real_graph, sources, links):
    for id in draw(sources.rolesets, "take.10", n=200):
        if any(map(links.is_renamed, real_graph.roleset(id).links)):
            continue
        assert ask("stated-links", roleset=id) == Counter(
            (subject, f"lg:{relation}", target, source)
            for key in (f"pb:{id}", *(f"pb:{id}.{role}" for role in sources.rolesets[id].roles))
            for relation, stated in sources.stated.items()
            for subject, target, origin, _ in links.out_of(key, relation)
            if origin == "stated"
            for source in stated[subject, target]
        ), id


def test_missing_links(ask, draw, real_graph, sources, links):
    contradicted = real_graph.query("SELECT ?role { ?link lg:status lg:contradicted ; lg:subject ?role }")
    disputed = {roleset_of(contradicted.short(row.role)) for row in contradicted} & sources.rolesets.keys()
    for id in draw(sources.rolesets, *draw(disputed), "destroy.01", n=100):
        rows, roleset = ask("missing-links", roleset=id), real_graph.roleset(id)
        missing = {
            (role, resource)
            for role in sources.rolesets[id].roles
            for resource, relation in RESOURCES.items()
            if "stated" not in {link[2] for link in links.out_of(f"pb:{id}.{role}", relation)}
        }
        assert {row[:2] for row in rows} == {(label(role), resource) for role, resource in missing}, id
        for argument, resource, reason, detail in rows:
            why = " ".join(role.why_unlinked(resource) for role in roleset.roles if role.label == argument)
            if reason == "never linked":
                assert not re.search("contradicted|rejected|target gone|no counterpart|disagree", why), id
            else:
                assert reason in why and detail in why, id


def test_disagreements(ask, real_graph, sources, links):
    expected = set()
    for id, statements in sources.class_statements.items():
        in_semlink = {said.verb_class for said in statements if said.source == "semlink" and said.argument}
        rivals = defaultdict(list)
        for said in statements:
            rivals[said.argument, said.verb_class].append(said)
        for (argument, verb_class), all_said in rivals.items():
            roles = {said.role for said in all_said} - {None}
            current = {said.role for said in all_said if said.is_current} - {None}
            own = current or {said.role for said in all_said if said.source == "propbank"} - {None}
            semlink = [said for said in all_said if said.source == "semlink"]
            is_semlinks = {said.role for said in semlink} - {None}
            if current and roles - current:
                expected.add((id, label(argument), verb_class, "another release"))
            if own and verb_class in in_semlink and not (is_semlinks & own or (current and is_semlinks)):
                told = f"SemLink says {semlink[0].written_role.title()}" if semlink else "absent from SemLink"
                expected.add((id, label(argument), verb_class, told))
    found = {
        (
            id,
            argument,
            re.search(r" of (\S+) in ", detail)[1],
            re.search("another release|SemLink says \\S+|absent.*", detail)[0],
        )
        for id, argument, detail in ask("disagreements")
        if prefix_of(id) != "nb"
    }
    renamed = {id for id, *_ in found ^ expected if any(map(links.is_renamed, real_graph.roleset(id).links))}
    assert {row for row in found ^ expected if row[0] not in renamed} == set()
    assert ("take.10", "ARG0", "require-103", "SemLink says Pivot") in found


# Finnish, and metaframes


def test_batch_mates(ask, draw, sources):
    for id in draw(sources.framesets, n=100):
        batch = sources.framesets[id]["import_id"]
        assert ask("batch-mates", roleset=id) == once(
            (mate, None if row["description"] == "NULL" else squeezed(row["description"]) or None)
            for mate, row in sources.framesets.items()
            if row["import_id"] == batch != "NULL" and mate != id
        ), id


def in_finnish(links, key, relation):
    for frameset, _, *how in links.into(key, relation, "fi"):
        english = [link[1] for link in links.out_of(frameset, "translation")]
        there = [id_of(e) for e in english if key in {link[1] for link in links.out_of(e, relation)}]
        yield from ((id_of(frameset), roleset, how) for roleset in there or [None])


def test_class_in_finnish(ask, draw, sources, links):
    for id in draw(sources.classes, "give-13.1"):
        assert ask("class-in-finnish", verb_class=id) == Counter(
            (finnish, english, each.id, *how)
            for each in sources.family(id)
            for finnish, english, how in in_finnish(links, f"vn:{each.id}", "verbClass")
        ), id


def test_frame_in_finnish(ask, draw, sources, links):
    for frame in draw(linked_frames(sources), "Commerce_sell"):
        assert ask("frame-in-finnish", frame=frame) == Counter(
            (finnish, english, *how) for finnish, english, how in in_finnish(links, f"fn:{frame}", "frame")
        ), frame


def test_class_in_language(ask):
    assert ask("class-in-language", verb_class="give-13.1", language="fin") == ask(
        "class-in-finnish", verb_class="give-13.1"
    )
    assert not ask("class-in-language", verb_class="give-13.1", language="pt")


def test_frame_in_language(ask):
    finnish = ask("frame-in-finnish", frame="Giving")
    assert ask("frame-in-language", frame="Giving", language="fi_FI") == finnish
    english = {row[0] for row in ask("frame-in-language", frame="Giving", language="en")}
    assert {row[1] for row in finnish} - {None} <= english


def test_derived_pairs(ask, real_graph, sources):
    assert ask("derived-pairs") == Counter(
        (id, relation, link.object.id, link.confidence, link.origin)
        for id in sources.framesets
        if (frameset := real_graph.node(f"fi:{id}"))
        for relation in ("causative", "reflexive", "automative")
        for link in frameset.linked(f"{relation}Of")
    )


def test_renumbered_pairs(ask, draw, real_graph, sources):
    def trust(link):
        return 2 if link.confidence is None else link.confidence

    expected, drawn = Counter(), set(draw(sources.framesets, "liikkua.1", n=300))
    for id in drawn:
        frameset = real_graph.node(f"fi:{id}")
        for whole in frameset.linked("translation") if frameset else ():
            for pair in (pair for role in frameset.roles for pair in role.linked("counterpart")):
                if pair.object.roleset == whole.object and pair.subject.label != pair.object.label:
                    weaker = min(pair, whole, key=trust)
                    ends = id, pair.subject.label, whole.object.id, pair.object.label
                    expected[*ends, weaker.origin, weaker.confidence] += 1
    assert {row: n for row, n in ask("renumbered-pairs").items() if row[0] in drawn} == expected != {}


def test_participant(ask, draw, rng, real_graph, sources):
    """For `win.01` a direct mapping contradicts the metaframe."""
    for id in draw((id for id, roleset in sources.rolesets.items() if roleset.roles), "win.01", n=8):
        argument = "ARG0" if id == "win.01" else label(rng.choice(sorted(sources.rolesets[id].roles)))
        expected = {}
        for ours in memberships(real_graph.roleset(id))[:1]:
            for other in (member.roleset for member in ours.metaframe.members):
                for pair in (p for p in real_graph.align(id, other.key) if label(p.left) == argument):
                    description = other.role(pair.right).description or None
                    row = other.id, label(pair.right), description, ours.metaframe.id, pair.origin
                    expected[row] = pair.confidence
        found = {row[:-1]: row[-1] for row in ask("participant", of=id, argument=argument)}
        assert found == pytest.approx(expected), (id, argument)


def test_related_rolesets(real_graph, draw, sources):
    for id in draw(sources.rolesets, "buy.01", n=5):
        for table in real_graph.metaframes(id)[:1]:
            for relation in table.groups.keys() - {None}:
                rows = real_graph.query("related-rolesets", of=id, relation=relation)
                assert once(r.roleset for r in rows) == once(r.roleset.id for r in table.groups[relation]), id


# Alternations and valence, against Python


def alternation_names(graph):
    return [row["name"] for row in graph.alternation_index()]


def test_alternation_verbs(ask, draw, real_graph):
    for name in draw(alternation_names(real_graph), n=4):
        assert ask("alternation-verbs", alternation=name) == once(
            map(tuple, real_graph.alternation(name).table())
        )


def test_alternation_contrast(ask, draw, real_graph):
    for name in draw(alternation_names(real_graph), "dative", n=4):
        expected = real_graph.alternation(name).table(without="middle")
        assert ask("alternation-contrast", takes=name, lacks="middle") == once(row[:2] for row in expected)


def test_verb_alternations(ask, draw, real_graph, sources):
    for verb in draw((verb for each in sources.classes.values() for verb, _ in each.members), "load", n=10):
        found = {row[:2] for row in ask("verb-alternations", verb=verb)}
        assert found == {(each.name, each.verb_class.id) for each in real_graph.alternations(verb)}, verb


def test_class_differences(ask, draw, real_graph, sources):
    def taken(id):
        return set(of_class(real_graph.verb_class(id), subclasses=True).names)

    for left, right in pairwise(draw(sources.classes, "spray-9.7", "fill-9.8", n=6)):
        sides = {"left": taken(left) - taken(right), "right": taken(right) - taken(left)}
        expected = once((name, side) for side, names in sides.items() for name in names)
        assert ask("class-differences", left=left, right=right) == expected, (left, right)


def test_nearest_classes(ask, draw, real_graph, sources):
    for id in draw(sources.classes, "spray-9.7", n=10):
        assert ask("nearest-classes", verb_class=id) == once(
            map(tuple, nearest_classes(real_graph.verb_class(id)))
        )


def test_shared_verbs(ask, sources):
    def members(id):
        return [(verb.replace("_", " "), each.id) for each in sources.family(id) for verb, _ in each.members]

    for left, right in [("carry-11.4", "push-12"), ("spray-9.7", "put-9.1"), ("run-51.3.2", "roll-51.3.1")]:
        expected = once((a, one, other) for a, one in members(left) for b, other in members(right) if a == b)
        assert ask("shared-verbs", left=left, right=right) == expected, (left, right)


def test_class_table(ask, draw, sources, links):
    for id in draw(sources.classes, "give-13.1", n=5):
        rows = (row for row in ask("class-table", verb_class=id) if (row[1], row[3]) == ("en", "argument"))
        found = {(role, argument, roleset, in_class) for roleset, _, in_class, _, role, argument, *_ in rows}
        assert found == {row[:4] for row in numbering(sources, links, id)}, id


def test_units_by_valence(ask, draw, real_graph, sources):
    for id in draw(linked_frames(sources), "Commerce_buy", n=3):
        frame, counts = real_graph.frame(id), Counter()
        element = frame.elements[0].name
        for unit, patterns in patterns_of(frame.lexical_units).items():
            for each in patterns:
                counts[unit] += each.sentences * any(way[:2] == (element, "NP") for way in each.units)
        expected = Counter((unit.name, count) for unit, count in counts.items() if count)
        assert ask("units-by-valence", frame=id, way=f"{element}.NP") == expected, id


def test_valence_patterns(ask, draw, real_graph, sources):
    for id in draw(sources.rolesets, "load.01", n=10):
        roleset = real_graph.roleset(id)
        verbs = {alias.lemma for alias in roleset.aliases if alias.pos == "v"}
        units = (unit for link in roleset.linked("frame") for unit in link.object.lexical_units)
        own = patterns_of([unit for unit in units if unit.pos == "v" and unit.lemma in verbs])
        found = Counter(
            (frame, unit, count) for frame, unit, _, count, _ in ask("valence-patterns", roleset=id)
        )
        assert found == Counter((u.frame.id, u.name, each.sentences) for u in own for each in own[u]), id


def test_wordnet_frames(ask, draw, real_graph, sources):
    for id in draw(sources.rolesets, "buy.01", n=20):
        roleset, counts = real_graph.roleset(id), Counter()
        verbs = {alias.lemma for alias in roleset.aliases}
        for link in roleset.linked("synset"):
            frames = [Node(real_graph.connection, iri) for iri in link.object.values(LG.verbFrame)]
            own = (f for f in frames if verbs & set(f.values(LG.onlyFor) or verbs))
            counts.update({int(frame.first(LG.position)) for frame in own})
        assert {number: synsets for number, _, synsets in ask("wordnet-frames", roleset=id)} == counts, id


def test_versions(ask):
    pins = tomllib.loads(files("lexgraph.data").joinpath("pins.toml").read_text("utf-8"))
    rows = {resource: rest for resource, *rest in ask("versions")}
    assert rows == {name: [pin["version"], pin["licence"]] for name, pin in pins.items()}
