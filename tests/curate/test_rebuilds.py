"""What the next build makes of reviews and drafts."""

import shutil

from hypothesis import given
from hypothesis import strategies as st

from lexgraph.align.direct import with_verdicts
from lexgraph.model import Binding
from lexgraph.precedence import pairs_through


def standing(graph, key):
    return {link.object.id: (link.origin, link.status) for link in graph.node(key).links}


def contents(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def test_a_rejected_link_takes_with_it_what_rested_on_it(reviews, rebuild, workspace):
    reviews.reject("buy.01", "Commerce_buy", note="too narrow")
    reviews.reject("sell.01.ARG3", "give-13.1-1.Asset")
    reviews.reject("ahmia.1", "eat.01")
    before = contents(workspace)
    graph = rebuild()
    assert contents(workspace) == before

    (link,) = [link for link in graph.roleset("buy.01").links if link.object.id == "Commerce_buy"]
    assert (link.origin, link.status, link.sources) == ("reviewed", "rejected", ["reviews"])
    assert link.evidence == "rejected in a review: too narrow (stated by propbank)"
    for key in ("pb:buy.01.ARG0", "pb:buy.01.ARG3", "fi:ostaa.1", "fi:ostaa.1.ARG0"):
        held = [id for id, (_, status) in standing(graph, key).items() if status == "accepted"]
        assert not [id for id in held if id.startswith("Commerce_buy")]
    assert "give-13.1-1.Asset" not in standing(graph, "fi:myydä.1.ARG3")
    assert not graph.align("buy.01", "sell.01")
    assert not graph.translate("ahmia.1")
    assert not graph.align("ahmia.1", "eat.01")
    assert standing(graph, "fi:ahmia.1.ARG0") == {"eat.01.ARG0": ("reviewed", "rejected")}
    assert {graph.reviews.standing(review).state for review in reviews} == {"applied"}


def test_an_accepted_link_displaces_its_rivals_and_spreads(reviews, rebuild):
    reviews.accept("buy.01.ARG2", "get-13.5.1.Asset")
    reviews.accept("move.01.ARG1", "Ingestion.Ingestibles")
    reviews.accept("ostaa.1", "pay.01")
    graph = rebuild()
    assert standing(graph, "pb:buy.01.ARG2")["get-13.5.1.Asset"] == ("reviewed", "accepted")
    assert standing(graph, "pb:buy.01.ARG2")["get-13.5.1.Source"] == ("reviewed", "rejected")
    assert standing(graph, "pb:move.01")["Ingestion"] == ("reviewed", "accepted")
    assert "ARG1=ARG1" in graph.align("move.01", "eat.01").summary
    added = graph.translate("ostaa.1")[0]
    assert (added.id, added.link.origin) == ("pay.01", "reviewed")
    assert "ARG0=ARG0" in added.pairs.summary


def test_a_suggestion_waits_in_the_queue_until_it_is_accepted(reviews, rebuild):
    assert ("pb:feed.01", "frame", "fn:Ingestion", "suggested") in [
        item[:4] for item in reviews.queue("suggested")
    ]
    assert [item.reason for item in reviews.queue("suggested", "Ingestion")] == ["suggested"]
    reviews.accept("feed.01", "Ingestion")
    graph = rebuild()
    assert [link.object.id for link in graph.roleset("feed.01").linked("frame")] == ["Ingestion"]
    assert not graph.reviews.queue("suggested", "Ingestion")


def test_reviewed_pairs_override_alignments_in_python_and_sparql(reviews, rebuild, graph):
    untouched = graph.align("buy.01", "pay.01").summary
    reviews.reject("buy.01.ARG3", "sell.01.ARG3")
    reviews.accept("buy.01.ARG2", "sell.01.ARG0", note="the seller")
    reviews.accept("eat.01.ARG0", "look.01.ARG0")
    reviews.reject("pay.01", "sell.01")
    reviews.accept("pukeutua.1.ARG0", "dress.01.ARG1")
    reviews.accept("syödä.1.ARG0", "eat.01.ARG1")
    built = rebuild()

    assert built.align("sell.01", "buy.01").summary == "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0"
    assert len(built.query("align", left="buy.01", right="sell.01")) == 3
    seller = built.align("buy.01", "sell.01")[2]
    assert (seller.confidence, "the seller" in seller.evidence) == (1, True)
    assert [pair.origin for pair in built.align("buy.01", "sell.01")] == ["curated", "curated", "reviewed"]
    assert built.align("pay.01", "sell.01").reason == "a review judges them unrelated"
    assert "pay.01" not in [row.roleset.id for row in built.metaframes("sell.01")[0].rows]
    assert "pay.01" in [row.roleset.id for row in built.metaframes("buy.01")[0].rows]
    assert built.align("eat.01", "look.01").summary == "ARG0=ARG0"
    assert not built.align("pay.01", "sell.01")
    assert built.align("pukeutua.1", "dress.01").summary == "ARG0=ARG0 ARG0=ARG1 ARG2=ARG2"
    assert built.align("syödä.1", "eat.01").summary == "ARG0=ARG1"
    assert standing(built, "fi:syödä.1.ARG0")["eat.01.ARG0"] == ("reviewed", "rejected")
    assert built.align("buy.01", "pay.01").summary == untouched
    assert built.metaframes("buy.01")[0].id == graph.metaframes("buy.01")[0].id
    assert {built.reviews.standing(review).state for review in reviews} == {"applied"}


ROLES, METAROLES = st.sampled_from(["ARG0", "ARG1", "ARG2"]), st.sampled_from("XYZ")
BINDINGS = st.sets(st.tuples(ROLES, METAROLES), max_size=4)


@given(BINDINGS, BINDINGS, st.dictionaries(st.tuples(ROLES, ROLES), st.booleans(), min_size=1))
def test_a_reviewed_alignment_holds_every_verdict_and_invents_no_pair(ours, theirs, verdicts):
    left, right = (
        [Binding(role, metarole, 0.9, "") for role, metarole in sorted(own)] for own in (ours, theirs)
    )
    pairs = tuple(pairs_through(left, right))
    computed, reviewed = ({pair[:2] for pair in some} for some in (pairs, with_verdicts(pairs, verdicts)))
    accepted = {pair for pair, verdict in verdicts.items() if verdict}
    assert accepted <= reviewed <= accepted | (computed - verdicts.keys())
    if accepted <= computed:
        assert reviewed == computed - (verdicts.keys() - accepted)


def test_drafts_join_the_graph_beside_their_origins(graph, drafts, rebuild):
    drafts.create(["comprar", "adquirir"], copy="ostaa.1", language="es")
    drafts.create("acquire", copy="buy.01")
    drafts.create("snap up", copy="acquire.01")
    drafts.edit("acquire.01", description="come to own", remove=["ARG3"], roles=["ARG4=beneficiary"])
    drafts.create(["blick", "wug"], roles=["ARG0=doer", "ARG1=done to"])
    drafts.adopt(graph.expand("gobble"))
    built = rebuild()

    assert built.roleset("draft:comprar.01").language == "es"
    assert [roleset.id for roleset in built.roleset("comprar.01").batch.rolesets] == [
        "adquirir.01",
        "comprar.01",
    ]
    assert [found.id for found in built.translate("ostaa.1", to="es")] == ["adquirir.01", "comprar.01"]
    assert built.align("comprar.01", "sell.01").summary == "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0 ARG3=ARG3"
    assert built.align("snap_up.01", "sell.01").summary == "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0"
    assert built.align("wug.01", "blick.01").summary == "ARG0=ARG0 ARG1=ARG1"
    assert standing(built, "draft:acquire.01")["buy.01"] == ("stated", "accepted")
    assert standing(built, "draft:gobble.01.ARG1")["eat-39.1.Patient"] == ("stated", "accepted")
    assert built.align("gobble.01", "syödä.1").summary == "ARG0=ARG0 ARG1=ARG1"
    (finding,) = built.findings(code="draft-origin-gone")
    assert finding.message == "snap_up.01: its origin acquire.01 of drafts has no ARG3"

    built.reviews.reject("wug.01.ARG1", "blick.01.ARG1")
    assert built.drafts.create("acquire", copy="acquire.01")[0].id == "acquire.02"
    assert rebuild().align("wug.01", "blick.01").summary == "ARG0=ARG0"


def test_what_a_new_release_breaks_is_reported_and_kept(reviews, drafts, rebuild, sample_sources, tmp_path):
    reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    reviews.reject("eat.01", "Ingestion")
    reviews.reject("sell.01", "Commerce_sell")
    drafts.create("acquire", copy="buy.01")
    drafts.create("devour", copy="eat.01")
    release = shutil.copytree(sample_sources["propbank"], tmp_path / "release")
    for name, old, new in (("buy", 'descr="seller"', 'descr="shop"'), ("eat", "eat.01", "devour.01")):
        file = release / "frames" / f"{name}.xml"
        file.write_text(file.read_text().replace(old, new))
    before = contents(reviews.workspace)
    graph = rebuild(propbank=release)

    assert contents(reviews.workspace) == before
    found = [*graph.findings(source="reviews"), *graph.findings(source="drafts")]
    assert {(f.code, f.id) for f in found if f.code != "roleset-without-examples"} == {
        ("review-target-changed", "pb:buy.01.ARG2"),
        ("review-target-gone", "pb:eat.01"),
        ("draft-origin-changed", "draft:acquire.01"),
        ("draft-origin-gone", "draft:devour.01"),
        ("draft-id-taken", "draft:devour.01"),
    }
    assert standing(graph, "pb:buy.01.ARG2")["Commerce_buy.Seller"] == ("stated", "accepted")
    assert standing(graph, "pb:sell.01")["Commerce_sell"] == ("reviewed", "rejected")
    assert graph.roleset("draft:devour.01") != graph.roleset("devour.01")

    later = graph.reviews
    assert [later.standing(review).state for review in later] == ["changed", "gone", "applied"]
    assert later.queue()[0][:4] == ("pb:buy.01.ARG2", "frameElement", "fn:Commerce_buy.Seller", "changed")
    later.reject("buy.01.ARG2", "Commerce_buy.Seller")
    later.withdraw("pb:eat.01", "Ingestion")
    assert [later.standing(review).state for review in later] == ["applied", "applied"]
    assert "ARG2 shop" in graph.drafts.edit("acquire.01", origin="buy.01").origin.outline
