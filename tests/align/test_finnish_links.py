import os
import subprocess
import sys

import numpy as np
import pytest

from lexgraph import ingest
from lexgraph.align import foreign
from lexgraph.align.curated import Labels, Wordings
from lexgraph.align.finnish import forms
from lexgraph.align.learning import Classifier
from lexgraph.align.pipeline import align
from lexgraph.align.translation_model import Choice
from lexgraph.ids import id_of, owner_of
from lexgraph.model import AlignedLexicon, Lexicon, LinkLabel, Location
from lexgraph.resolve.inventory import Inventory
from lexgraph.sources import Archive


def read(sources, names):
    lexicon = Lexicon()
    for name in names:
        lexicon.add(ingest.read(Archive(name, sources[name])))
    return lexicon


def numbers(pairs):
    return " ".join(sorted(pair.left[-1] + pair.right[-1] for pair in pairs))


def test_the_sample_translates_both_ways(sample_graph):
    [first, *_] = sample_graph.translate("ostaa.1", to="en")
    assert (first.id, numbers(first)) == ("buy.01", "00 11 22 33")
    assert sample_graph.translate("sell.01", to="fi")[0].id == "myydä.1"
    assert numbers(sample_graph.align("ostaa.1", "myydä.1")).startswith("02 11 20")


def linked(lexicon, labels=()):
    """The Finnish stage alone. A label is a frameset, a roleset, a verdict and pairs such as `00 12`."""
    inventory = Inventory(lexicon)
    for frameset, english, verdict, pairs in labels:
        ends = f"fi:{frameset}", f"pb:{english}"
        roles = tuple((f"ARG{own}", f"ARG{other}") for own, other in pairs.split())
        wording = Wordings(inventory).digest(*ends)
        lexicon.link_labels.append(LinkLabel(*ends, verdict, roles, wording, Location("translations.tsv")))
    return foreign.link(lexicon, inventory, Labels(lexicon, inventory), AlignedLexicon())[0]


def translations(result, frameset):
    return {id_of(k.object): k for k in result.links if k[:2] == (f"fi:{frameset}", "translation")}


def pairs_of(result, frameset, english):
    return {
        k.subject[-1] + k.object[-1]: (k.origin, k.status)
        for k in result.links
        if (owner_of(k.subject), owner_of(k.object)) == (f"fi:{frameset}", f"pb:{english}")
    }


@pytest.fixture
def lexicon(sample_sources):
    return read(sample_sources, ["finnish", "propbank", "wordnet", "omw"])


def test_labels_become_links_with_their_pairs(lexicon):
    labels = [("ostaa.1", "pay.01", "yes", "00 13"), ("ostaa.1", "sell.01", "main", "02")]
    result = linked(lexicon, [*labels, ("ostaa.1", "eat.01", "partly", "")])
    found = translations(result, "ostaa.1")
    assert {id for id, link in found.items() if link.status == "accepted"} == {"pay.01", "sell.01"}
    assert found["sell.01"].confidence > found["pay.01"].confidence
    assert (found["eat.01"].origin, found["eat.01"].status) == ("curated", "suggested")
    assert pairs_of(result, "ostaa.1", "pay.01") == dict.fromkeys(["00", "13"], ("curated", "accepted"))
    assert not pairs_of(result, "ostaa.1", "eat.01")


def test_a_label_bars_the_model_but_not_a_stated_link(lexicon):
    result = linked(lexicon, [("ostaa.1", "buy.01", "no", ""), ("maksaa.1", "pay.01", "no", "")])
    assert "buy.01" not in translations(result, "ostaa.1")
    assert translations(result, "maksaa.1")["pay.01"].status == "accepted"


def test_the_pairs_of_a_model_tag_stay_stated_unless_a_label_disagrees(lexicon):
    assert pairs_of(linked(lexicon, [("ostaa.1", "buy.01", "main", "00 11 23")]), "ostaa.1", "buy.01") == {
        **dict.fromkeys(["00", "11"], ("stated", "accepted")),
        **dict.fromkeys(["22", "33"], ("stated", "contradicted")),
        "23": ("curated", "accepted"),
    }


@pytest.mark.parametrize(
    ("frameset", "english", "labelled", "implied"),
    [("liikkua.1", "move.01", "11", "01"), ("pukeutua.1", "dress.01", "00", "01")],
)
def test_exclusive_and_reflexive_roles_are_one_participant(lexicon, frameset, english, labelled, implied):
    found = pairs_of(linked(lexicon, [(frameset, english, "main", labelled)]), frameset, english)
    assert found == {labelled: ("curated", "accepted"), implied: ("inferred", "accepted")}


def test_a_weak_guess_is_a_suggestion_without_pairs(lexicon, monkeypatch):
    monkeypatch.setattr(
        Classifier, "probabilities", lambda _, table, rivals: np.full((len(rivals[0]), 2), 0.4)
    )
    result = linked(lexicon)
    assert translations(result, "pukeutua.1")["dress.01"].status == "suggested"
    assert not pairs_of(result, "pukeutua.1", "dress.01")


def test_a_choice_is_learnt_within_groups():
    # The larger option is always chosen, although a loser of one group is larger than the other's winner.
    sizes, groups = np.tile([1, 2, 8, 9], 20), np.arange(80) // 2
    choice = Choice({"size": sizes}, groups, np.tile([False, True], 40))
    probabilities = np.exp(choice.log_probabilities({"size": [5, 4, 0]}, np.array([0, 0, 1])))
    assert probabilities[0] > 0.8
    assert [probabilities[:2].sum(), probabilities[2]] == pytest.approx([1, 1], abs=0.01)


@pytest.mark.parametrize("probability", [0.5, 0.9])
def test_equally_sure_translations_come_in_order_of_preference(lexicon, monkeypatch, probability):
    monkeypatch.setattr(
        Classifier, "probabilities", lambda _, table, rivals: np.full((len(rivals[0]), 2), probability)
    )
    found = translations(linked(lexicon), "ostaa.1")
    assert {link.status for link in found.values()} == {"accepted"}
    assert len({link.confidence for link in found.values()}) == len(found) > 1
    assert max(found, key=lambda id: found[id].confidence) == "buy.01"


def test_a_note_that_names_another_sense_does_not_make_it_the_answer(real_graph):
    assert [translation.id for translation in real_graph.translate("hirttää.1", to="en")][:1] == ["hang.07"]


def test_a_renamed_roleset_is_followed(sample_graph):
    [translation] = sample_graph.translate("tarkistaa.1")
    assert (translation.id, translation.link.origin) == ("look_up.05", "stated")
    assert "look.05" in translation.link.evidence


@pytest.mark.parametrize("others", [[], ["propbank"], ["wordnet", "omw"], ["propbank", "omw"]])
def test_any_subset_of_sources_gives_no_dangling_link(sample_sources, others):
    lexicon = read(sample_sources, ["finnish", *others])
    known = {part.key for roleset in lexicon.rolesets for part in (roleset, *roleset.roles)}
    links = [link for link in align(lexicon).links if link.subject.startswith("fi:")]
    assert ("fi:liikuttaa.1", "causativeOf", "fi:liikkua.1") in [link[:3] for link in links]
    assert all(link.subject in known and link.object in known for link in links)


def test_a_link_to_nothing_is_a_finding(sample_sources):
    lexicon = read(sample_sources, ["finnish", "propbank"])
    lexicon.rolesets = [roleset for roleset in lexicon.rolesets if roleset.id != "pay.01"]
    result = linked(lexicon)
    assert ("english-roleset-missing", "fi:maksaa.1") in [(f.code, f.subject) for f in result.findings]
    assert ("fi:maksaa.1", "pb", "target gone") in [gap[:3] for gap in result.gaps]


def test_links_do_not_depend_on_the_hash_seed(sample_sources):
    script = (
        "import sys; from pathlib import Path; from lexgraph import ingest, model;"
        "from lexgraph.align.pipeline import align;"
        "from lexgraph.sources import Archive; lexicon = model.Lexicon();"
        "[lexicon.add(ingest.read(Archive(Path(p).name, Path(p)))) for p in sys.argv[1:]];"
        "print(ascii(align(lexicon)))"
    )
    command = [sys.executable, "-c", script, *sample_sources.values()]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert b"reflexiveOf" in first
    assert first == second


@pytest.mark.parametrize(
    ("derived", "suffix", "base"),
    [
        ("liikuttaa", "-ttA", "liikkua"),
        ("syöttää", "-ttA", "syödä"),
        ("pudottaa", "-ttA", "pudota"),
        ("lyhentää", "-ntA", "lyhetä"),
        ("pukeutua", "-UtU", "pukea"),
        ("kätkeytyä", "-UtU", "kätkeä"),
        ("lykkääntyä", "-UtU", "lykätä"),
        ("kaatua", "-U", "kaataa"),
    ],
)
def test_regular_derivations_allow_for_gradation_and_harmony(derived, suffix, base):
    assert (derived, suffix, base, True) in list(forms([derived, base]))


@pytest.mark.parametrize("pair", [("katua", "kattaa"), ("pelottaa", "pelata"), ("asua", "asea")])
def test_a_chance_likeness_is_not_regular(pair):
    assert not any(form.is_regular for form in forms(pair))


@pytest.mark.parametrize(
    ("frameset", "english", "pairs"),
    [
        ("ostaa.1", "buy.01", "00 11 22 33 44"),
        ("rakastaa.1", "love.01", "00 11"),  # modelled on like.01
        ("lainata.2", "borrow.01", "00 11 22"),  # not in sync: no ARG3
        ("pelottaa.1", "scare.01", "10 21"),  # no link, and other numbers
        ("ommella.1", "sew.01", "00 11 23"),  # "no arg3 in Finnish", yet its ARG2 is the English ARG3
        ("liikkua.1", "move.01", "01 11"),  # none.01, with roles that exclude each other
        ("pukeutua.1", "dress.01", "00 01 22"),
        ("sulkea.1", "close.01", "00 11"),  # modelled on close_down.04
    ],
)
def test_real_translations(real_graph, frameset, english, pairs):
    first = real_graph.translate(frameset, to="en")[0]
    assert (first.id, numbers(first)) == (english, pairs)
    assert frameset in [translation.id for translation in real_graph.translate(english, to="fi")]


@pytest.mark.parametrize(("frameset", "english"), [("rakastaa.1", "like.01"), ("hirttää.1", "hang.01")])
def test_a_borrowed_model_or_another_sense_is_no_translation(real_graph, frameset, english):
    assert english not in [translation.id for translation in real_graph.translate(frameset)]


@pytest.mark.parametrize(
    ("left", "right", "pair"),
    [
        ("pelottaa.1", "fear.01", "20"),
        ("lainata.2", "lainata.3", "02"),
        ("ostaa.1", "sell.01", "02"),
        ("ostaa.1", "purchase.01", "22"),
        ("maksaa.1", "maksaa.2", "12"),
    ],
)
def test_real_pairs(real_graph, left, right, pair):
    assert pair in numbers(real_graph.align(left, right)).split()


@pytest.mark.parametrize(
    ("derived", "relation", "base", "pairs"),
    [
        ("liikuttaa.1", "causativeOf", "liikkua.1", "10 11"),
        ("syöttää.1", "causativeOf", "syödä.1", "11 20"),
        ("pukeutua.1", "reflexiveOf", "pukea.1", "00 01"),
        ("sulkeutua.2", "automativeOf", "sulkea.1", "11"),
    ],
)
def test_real_derivations(real_graph, derived, relation, base, pairs):
    assert [link.object.id for link in real_graph.roleset(derived).linked(relation)] == [base]
    assert numbers(real_graph.align(derived, base)).startswith(pairs)


def test_a_frameset_reaches_classes_and_frames(real_graph):
    frameset = real_graph.roleset("ostaa.1")
    assert "get-13.5.1" in [link.object.id for link in frameset.linked("verbClass")]
    assert "Commerce_buy" in [link.object.id for link in frameset.linked("frame")]
