import pytest

from evaluation import data
from evaluation.fit import correlation
from lexgraph.corpus.api import Corpora


@pytest.fixture(scope="module")
def real(real_graph, tmp_path_factory):
    corpora = Corpora(tmp_path_factory.mktemp("real"), real_graph)
    corpora.add(
        "ewt", data.file("corpora/en_ewt-train.conllu.gz"), data.file("corpora/rw-eng-sentence.xml"), jobs=1
    )
    corpora.add("fi", data.file("corpora/finnish-corpus-77a694a.zip"), jobs=1)
    return corpora


def test_counts_agree_with_the_audit_and_the_paper(real):
    english, finnish = real.stats()
    assert (english.predicates, finnish.predicates, finnish.arguments) == (40_483, 1589, 4136)
    assert [abs(row.ours - row.published) < 0.03 for row in finnish.published] == [True, True]


def test_fit_follows_human_ratings_even_with_one_small_corpus(real):
    rho, coverage = correlation(lambda *case: real.fit(*case).score, "pado")
    assert rho >= 0.40 and coverage >= 0.95
    assert real.fit("cut", "instrument", "knife").score > real.fit("cut", "instrument", "pillow").score


def test_wanting_to_go_omits_no_object(real):
    for id, objectless in (("want.01", 4), ("like.02", 0)):
        profile = real.profile(id, limit=None)
        assert sum(count for pattern, count in profile.patterns if "ARG1" not in pattern) == objectless
        assert profile.alternations == []


def test_a_thing_to_offer_is_no_inchoative(real):
    def is_inchoative(id):
        return "causative-inchoative" in [found.kind for found in real.profile(id).alternations]

    assert [is_inchoative(id) for id in ("break.01", "open.01", "offer.01")] == [True, True, False]


def test_getting_it_fixed_is_a_passive(real):
    assert [found.kind for found in real.profile("fix.02").alternations] == ["passive"]


def test_a_fronted_object_makes_no_second_dative(real):
    datives = [found for found in real.profile("give.01").alternations if found.kind == "dative"]
    assert [found.first for found in datives] == [("ARG0 V ARG2 ARG1", 98)]


def test_what_is_given_is_most_often_given_to_me(real):
    recipients = real.profile("give.01", limit=3).roles[2].fillers
    assert (recipients, recipients.total) == ([("i", "en", 31), ("he", "en", 21), ("you", "en", 19)], 44)
    assert real.profile("give.01", pronouns=False).roles[2].fillers[0] == ("people", "en", 4)
    assert len(real.concordance("give.01", role="ARG2", filler="me")) == 30
    assert [real.concordance("give.01", role=role).total for role in ("R-ARG0", "2", "recipient")] == [
        10,
        146,
        146,
    ]


def test_levins_alternations_are_counted_by_their_roles(real):
    buying = {found.kind: found[1:] for found in real.profile("buy.01").alternations}
    assert "dative" not in buying
    assert buying["benefactive"] == (("ARG0 V ARG1 ARG4[for]", 3), ("ARG0 V ARG4 ARG1", 2))
    assert real.profile("give-13.1").listed == [
        ("dative", ("Agent V Theme Recipient[to]", 11), ("Agent V Recipient Theme", 104))
    ]


def test_a_listed_alternation_is_counted_even_if_it_is_unattested(real):
    profile = real.profile("fix.02")
    assert profile.listed == [("benefactive", ("ARG0 V ARG1 ARG2[for]", 0), ("ARG0 V ARG2 ARG1", 0))]
