"""The reviews and drafts that release 0.1.0 stored open whole. The files in format-1/ never change."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("format-1")
REVIEWS = [
    ("fi:myydä.1", "translation", "pb:sell.01", True, "ä stays ä"),
    ("pb:buy.01.ARG4", "frameElement", "fn:Commerce_buy.Recipient", False, "a beneficiary need not receive"),
    ("pb:give.01", "frame", "fn:Infecting", False, 'wrong sense; =not a formula, "quoted"'),
    ("pb:lose.03.ARG0", "sameParticipant", "pb:win.01.ARG0", False, ""),
    ("pb:seat.01.ARG1", "sameParticipant", "pb:sit.01.ARG1", True, "the one seated"),
]


@pytest.fixture(autouse=True)
def _stored(workspace):
    shutil.copytree(STORED, workspace)


def verdicts(reviews):
    return [(r.subject, r.relation, r.object, r.accepted, r.note) for r in reviews]


def test_the_reviews_open_whole(reviews):
    assert verdicts(reviews) == REVIEWS
    first, *_ = reviews
    assert (first.subject_label, first.subject_release) == ("Sell, make available", "finnish 332e79d")
    assert (first.object_release, first.date) == ("propbank 3.4", "2027-01-02")


def test_the_drafts_open_whole(drafts):
    assert {draft.id: (draft.language, draft.description, len(draft.roles)) for draft in drafts} == {
        "comprar.01": ("es", "purchase", 5),
        "adquirir.01": ("es", "purchase", 4),
        "doomscroll.01": ("en", "keep reading bad news", 2),
    }
    draft = drafts["adquirir.01"]
    assert [(role.label, role.tag, role.description) for role in draft.roles] == [
        ("ARG0", "PAG", "comprador"),
        ("ARG1", "PPT", "thing bought"),
        ("ARG2", "DIR", "seller"),
        ("ARG3", "VSP", "price paid"),
    ]
    assert "adquisición.n" in draft.aliases
    assert draft.examples == ("[ARG0 Ana] [rel adquirió] [ARG1 un piso]",)
    assert (draft.batch, draft.seed) == ("comprar.01", "comprar")


def test_a_build_takes_the_drafts(rebuild):
    graph = rebuild()
    assert [role.description for role in graph.roleset("doomscroll.01").roles] == ["reader", "feed"]
    assert len(graph.roleset("adquirir.01").roles) == 4


def test_saving_again_loses_nothing(reviews, drafts):
    before = list(reviews), list(drafts)
    reviews.accept("buy.01.ARG3", "Commerce_buy.Money")
    reviews.withdraw("buy.01.ARG3", "Commerce_buy.Money")
    drafts.edit("comprar.01", description="get for money")
    drafts.edit("comprar.01", description="purchase")
    assert [review._replace(line=0) for review in reviews] == [r._replace(line=0) for r in before[0]]
    assert list(drafts) == before[1]


def test_no_review_is_stale_on_the_real_sources(cli, real_graph_folder, workspace):
    listed, stale = (
        cli("review", "list", *options, graph=real_graph_folder, workspace=workspace)
        for options in ([], ["--stale"])
    )
    assert (listed.returncode, stale.returncode) == (0, 0)
    for subject, *_ in REVIEWS:
        id = subject.partition(":")[2]
        assert id in listed.stdout and id not in stale.stdout
