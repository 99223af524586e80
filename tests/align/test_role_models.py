"""The two role models, as an edit uses them: pickled, and asked about links that the build never saw."""

import pickle
import subprocess
import sys
from itertools import product

import pytest

from lexgraph import ingest
from lexgraph.align import foreign
from lexgraph.align.curated import Labels
from lexgraph.align.inference import Inference
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import name_of, owner_of
from lexgraph.model import AlignedLexicon, Lexicon, Link, Location, Role, Roleset
from lexgraph.resolve.inventory import Inventory
from lexgraph.resolve.stated import resolve
from lexgraph.sources import archives


@pytest.fixture(scope="module")
def lexicon(sample_sources, tmp_path_factory):
    whole = Lexicon()
    for archive in archives(tmp_path_factory.mktemp("none"), None, sample_sources):
        whole.add(ingest.read(archive))
    return whole


@pytest.fixture(scope="module")
def inventory(lexicon):
    return Inventory(lexicon)


@pytest.fixture(scope="module")
def inference(lexicon, inventory):
    labels, stated = Labels(lexicon, inventory), resolve(inventory, lexicon.statements, [])[0]
    return Inference(
        inventory, labels, Scenarios(inventory, labels.scenarios), stated.links, lambda stage: None
    )


@pytest.fixture(scope="module")
def pair_model(lexicon, inventory):
    return foreign.link(lexicon, inventory, Labels(lexicon, inventory), AlignedLexicon())[1]


def question(subject, english):
    return Link(subject.key, "translation", english.key, "reviewed", ()), subject, english


def test_an_accepted_link_has_the_roles_that_the_build_gives_it(inference):
    ends = "pb:buy.01", "fn:Commerce_buy"
    built = [one for one in inference.judged if tuple(map(owner_of, one.link[:3:2])) == ends]
    parts = inference.role_model.parts([ends])[ends]
    assert [(one.link[:4], one.probability) for one in parts] == [(o.link[:4], o.probability) for o in built]
    assert ("pb:buy.01.ARG2", "fn:Commerce_buy.Seller") in [one.link[:3:2] for one in parts]


def test_roles_map_alike_whatever_else_is_asked(inference, inventory):
    links = list(product(list(inventory.rolesets)[:12], [*inventory.frames, *inventory.classes]))
    together, loaded = inference.role_model.parts(links), pickle.loads(pickle.dumps(inference.role_model))
    assert sum(one.link.origin == "inferred" for parts in together.values() for one in parts) > 100
    assert together == {ends: loaded.parts([ends])[ends] for ends in links}
    assert loaded.parts([]) == {}


def test_roles_pair_alike_whatever_else_is_asked(pair_model, inventory):
    subjects = [roleset for key, roleset in inventory.any_roleset.items() if key.startswith("fi:")]
    questions = [question(*ends) for ends in product(subjects[:8], inventory.rolesets.values())]
    together, loaded = pair_model.counterparts(questions), pickle.loads(pickle.dumps(pair_model))
    assert {"stated", "inferred"} <= {link.origin for links in together for link in links}
    assert together == [loaded.counterparts([one])[0] for one in questions]
    assert loaded.counterparts([]) == []


@pytest.mark.parametrize("descriptions", [(), ("buyer", "thing bought", "zqxv")])
def test_a_draft_is_paired_though_its_words_are_new(pair_model, inventory, descriptions):
    roles = tuple(Role(f"draft:osta.01.ARG{n}", f"ARG{n}", text) for n, text in enumerate(descriptions))
    draft = Roleset("draft:osta.01", "osta.01", "osta", "buy", roles, Location("osta.xml"))
    [links] = pair_model.counterparts([question(draft, inventory.rolesets["pb:buy.01"])])
    assert [name_of(link.object) for link in links][:2] == [role.label for role in roles][:2]


def test_an_added_translation_is_paired_by_its_wording(pair_model, inventory):
    [links] = pair_model.counterparts(
        [question(inventory.any_roleset["fi:maksaa.1"], inventory.rolesets["pb:buy.01"])]
    )
    accepted = [link[:3:2] for link in links if (link.origin, link.status) == ("inferred", "accepted")]
    assert ("fi:maksaa.1.ARG1", "pb:buy.01.ARG3") in accepted  # both are “money paid”


def test_the_models_answer_without_the_libraries_that_trained_them(inference, pair_model, inventory):
    asked = question(inventory.any_roleset["fi:ostaa.1"], inventory.rolesets["pb:sell.01"])
    script = """
import pickle, sys
roles, pairs, question = pickle.load(sys.stdin.buffer)
ends = "pb:sell.01", "fn:Commerce_buy"
assert roles.parts([ends])[ends] and pairs.counterparts([question])[0]
print(*sorted({"scipy", "sklearn", "networkx", "rdflib", "lxml"} & set(sys.modules)), end="")
"""
    models = pickle.dumps((inference.role_model, pair_model, asked))
    assert subprocess.check_output([sys.executable, "-c", script], input=models) == b""
