"""Drafts, their files, and the proposals that become drafts."""

import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import lexgraph
from lexgraph.curate import draft_file
from lexgraph.curate.draft import bracketed, example_of
from lexgraph.curate.entities import labels
from lexgraph.curate.expand import Expansion
from lexgraph.errors import InputError, LexgraphError
from lexgraph.places import REVIEWS_FILE


@pytest.fixture(scope="module")
def assert_valid(dtd):
    def check(workspace):
        paths = list((workspace / "drafts").iterdir())
        assert paths
        for path in paths:
            dtd.assertValid(etree.parse(path))

    return check


def test_a_copy_keeps_its_origins_roles_and_takes_a_free_number(drafts):
    (draft,) = drafts.create("buy", copy="Buy.01", roles=["ARG2=bribed person"], description="bribe")
    assert (draft.id, draft.origin[:3]) == ("buy.02", ("pb:buy.01", "copyOf", "sample"))
    assert draft.roles[2] == ("ARG2", "bribed person", "DIR", "ARG2")
    assert drafts["BUY.2"] == draft
    assert drafts.create("ostaa", copy="buy.01", language="FI")[0].id == "ostaa.02"
    assert drafts["ostaa.02"].origin.relation == "translation"
    assert drafts.edit("ostaa.02", language="en").origin.relation == "copyOf"


@pytest.mark.parametrize(
    ("verbs", "content", "message"),
    [
        ("buy.01", {}, "buy.01 is taken.*buy.02 is free"),
        ("look.05", {}, "look.05 is taken"),
        (["wug", "../wug"], {}, "cannot be a lemma"),
        ("wug", {"roles": []}, "needs a role"),
        ("wug", {"roles": ["ARG8=x"]}, "ARG8 cannot be a role"),
        ("wug", {"roles": ["0=x", "arg0=y"]}, "ARG0 is given twice"),
        ("wug", {"roles": ["ARG0-WHO=x"]}, "not a function tag"),
        ("wug", {"language": "Finnish!"}, "not a language code"),
        ("wug", {"description": "a\x00b"}, "U\\+0000"),
        ("wug", {"examples": ["[ARG1 it] [rel wugs]"]}, "not a role of this draft"),
        ("wug", {"examples": ["[ARG0 it wugs"]}, "mark the example"),
        ("wug", {"examples": ["[R-ARG1 that] [rel wugs]"]}, "not a role of this draft"),
        ("wug", {"counterparts": {"ARG0": "ARG1"}}, "only if the draft has an origin"),
        ("wug", {"copy": "eat.01", "counterparts": {"0": "7"}}, "eat.01 has no ARG7; it has ARG0, ARG1"),
        ("wug", {"copy": "eat.01", "counterparts": {"0": "1", "2": "1"}}, "ARG0 and ARG2 both stand for"),
        ("wug", {"copy": "wug.01"}, "no roleset is called"),
    ],
)
def test_a_bad_draft_is_refused_whole(drafts, verbs, content, message):
    with pytest.raises(LexgraphError, match=message):
        drafts.create(verbs, **{"roles": ["ARG0=doer"]} | content)
    assert list(drafts) == []


def test_one_of_a_batch_can_be_edited_and_deleted(drafts, workspace):
    drafts.create(["wug", "blick", "dax"], roles=["ARG0=doer"])
    drafts.edit("blick.01", roles=["ARG1=<b>&thing"], aliases=["blicking.n"], notes=["rare"])
    assert [len(draft.roles) for draft in drafts] == [1, 2, 1]
    assert (drafts["blick.01"].roles[1].description, drafts["blick.01"].batch) == ("<b>&thing", "wug.01")
    with pytest.raises(LexgraphError, match=r"wug\.01 is the origin of blick\.01, dax\.01"):
        drafts.delete("wug.01")
    for id in ("blick.01", "dax.01", "wug.01"):
        drafts.delete(id)
    assert list((workspace / "drafts").iterdir()) == []


@pytest.mark.parametrize(
    ("language", "verbs", "example", "owner"),
    [
        ("en", ["wug", "blick"], "[ARG0 They] [rel blicked]", "blick"),
        ("en", ["wug", "buy"], "[rel Bought]", "buy"),
        ("en", ["wug", "wug up"], "[rel wugged] it [rel up]", "wug_up"),
        ("en", ["wug up", "wug over"], "[rel wugs] it over", "wug_over"),
        ("en", ["wug", "wug up"], "[rel wugged] up the hill", None),
        ("en", ["wug", "blick"], "[rel wugglified]", None),
        ("es", ["comprar", "adquirir"], "[ARG0 Ana] [rel adquirió]", "adquirir"),
        ("es", ["vender", "comprar"], "[rel ha comprado]", "comprar"),
        ("es", ["vender", "comprar"], "[rel comprendió]", None),
        ("es", ["vender", "venir"], "[rel vendrá]", None),
        ("es", ["crear", "creer"], "[rel creó]", None),
        ("es", ["ser", "ir"], "[rel fue]", None),
        ("es", ["ser", "ir"], "ir: [rel fue]", "ir"),
        ("fi", ["ostaa", "hankkia"], "[rel hankki]", "hankkia"),
    ],
)
def test_an_example_goes_to_its_own_verb_or_is_refused(drafts, language, verbs, example, owner):
    content = {"language": language, "roles": ["ARG0=doer"], "examples": [example]}
    if owner:
        made = drafts.create(verbs, **content)
        assert {d.lemma: d.examples for d in made if d.examples} == {owner: (example.removeprefix("ir: "),)}
        assert made == list(drafts)
    else:
        with pytest.raises(LexgraphError, match="begin it with its verb"):
            drafts.create(verbs, **content)


def test_a_draft_can_cross_its_origins_numbers(drafts):
    def shown(draft):
        return [(role.label, role.description, role.counterpart) for role in draft.roles]

    eater, meal = (role.description for role in drafts.copy_of("eat.01").roles)
    (draft,) = drafts.create("nourish", copy="eat.01", counterparts={"ARG2": "ARG0"})
    assert shown(draft) == [("ARG1", meal, "ARG1"), ("ARG2", eater, "ARG0")]
    drafts.create("fodder", copy="eat.01", roles=["ARG1=child"])
    crossed = [("ARG0", meal, "ARG1"), ("ARG1", "child", "ARG0")]
    assert shown(drafts.edit("fodder.01", counterparts={"0": "1", "arg1": "ARG0"})) == crossed
    assert shown(drafts.edit("fodder.01", origin="eat.01")) == crossed
    with pytest.raises(LexgraphError, match="both stand for"):
        drafts.edit("fodder.01", counterparts={"ARG0": "ARG0"})
    assert drafts.edit("fodder.01", counterparts={"ARG0": "none"}).roles[0].counterpart == ""


def test_an_origin_can_be_changed_or_removed_but_makes_no_circle(drafts):
    drafts.create(["wug", "blick"], roles=["ARG0=doer"])
    with pytest.raises(LexgraphError, match=r"its own origin, by way of blick\.01"):
        drafts.edit("wug.01", origin="blick.01")
    assert drafts.edit("blick.01", relation="model").origin.relation == "modelledOn"
    assert drafts.edit("blick.01", origin="")[3:9:5] == ((("ARG0", "doer", "PAG", ""),), None)
    assert drafts.edit("wug.01", origin="blick.01").origin.key == "draft:blick.01"


def test_a_role_that_an_example_marks_stays(drafts):
    example = "[rel Wug] [ARG1 it]"
    drafts.create("wug", copy="eat.01", examples=[example])
    with pytest.raises(LexgraphError, match="marks ARG1"):
        drafts.edit("wug.01", remove=["ARG1"])
    assert len(drafts.edit("wug.01", remove=["ARG1", example]).roles) == 1


@pytest.fixture
def reviewed(drafts, workspace):
    """A draft with two reviews that hold and one that is stale. Gives the function that tells which hold."""
    drafts.create("wüg", description="nibble", roles=["ARG0=doer", "ARG1=food", "ARG2=tool"])
    (workspace / REVIEWS_FILE).write_text(
        "subject_id\tsubject_label\tpredicate_id\tpredicate_modifier\tobject_id\n"
        "draft:w%C3%BCg.01\tnibble\tlg:frame\t\tfn:Ingestion\n"
        "draft:w%C3%BCg.01.ARG0\tdoer (nibble)\tlg:frameElement\t\tfn:Ingestion.Ingestor\n"
        "draft:w%C3%BCg.01.ARG1\tplace (nibble)\tlg:frameElement\t\tfn:Ingestion.Ingestibles\n"
    )

    def holding():
        now = dict(labels(draft_file.load_all(workspace)[0].lexicon.rolesets[0]))
        return [
            not review.fault(lambda key: now.get(key, "")) for review in drafts.reviews_of("draft:wüg.01")
        ]

    return holding


def test_rewording_a_draft_keeps_its_reviews(drafts, reviewed):
    drafts.edit("wüg.01", description="gulp", roles=["ARG0=eater"])
    assert reviewed() == [True, True, False]
    stored = [review.subject_label for review in drafts.reviews_of("draft:wüg.01")]
    assert stored == ["gulp", "eater (gulp)", "place (nibble)"]


def test_the_reviews_hold_at_every_moment_of_a_rewording(drafts, workspace, reviewed, monkeypatch):
    def replace(path, target):
        os.replace(path, target)  # noqa: PTH105
        if Path(target).is_relative_to(workspace):
            states.append(reviewed())

    states = []
    monkeypatch.setattr(Path, "replace", replace)
    drafts.edit("wüg.01", description="gulp")
    assert states == [[True, True, False]] * 3


def test_reviews_that_lose_their_target_are_named(drafts, reviewed, caplog):
    drafts.edit("wüg.01", remove=["ARG2"])
    assert not caplog.text
    drafts.edit("wüg.01", remove=["ARG0"])
    assert caplog.messages[-1].splitlines()[1:] == ["  wüg.01.ARG0 frameElement Ingestion.Ingestor"]
    drafts.delete("wüg.01")
    assert len(caplog.messages[-1].splitlines()[1:]) == 3


def test_a_draft_is_in_every_answer_at_once_and_gone_when_deleted(graph, drafts, tmp_path):
    def answers():
        graph.export(tmp_path / "out.nt")
        return [
            "vender.01" in [hit.id for hit in graph.search("vender")],
            "vender.01" in [found.id for found in graph.translate("buy.01")],
            len(list(graph.query("SELECT ?role { draft:vender.01 pmo:semRole ?role }"))) == 4,
            "vender.01" in (tmp_path / "out.nt").read_text(),
        ]

    drafts.create("vender", copy="buy.01", language="es", counterparts={"ARG0": "ARG2", "ARG2": "ARG0"})
    assert answers() == [True] * 4
    assert graph.align("vender.01", "sell.01").summary == "ARG0=ARG0 ARG1=ARG1 ARG2=ARG2 ARG3=ARG3"
    drafts.delete("vender.01")
    assert answers() == [False] * 4


def test_a_review_holds_and_can_be_undone_after_its_draft_is_reworded(graph, drafts):
    drafts.create("wug", roles=["ARG0=doer"])
    graph.reviews.accept("wug.01.ARG0", "Ingestion.Ingestor")
    drafts.edit("wug.01", description="nibble")
    assert [link.origin for link in graph.roleset("wug.01").roles[0].links] == ["reviewed"]
    graph.reviews.undo()
    assert graph.roleset("wug.01").roles[0].links == []


def test_a_draft_is_saved_although_the_graph_cannot_follow(drafts, workspace):
    drafts.create("wug", roles=["ARG0=doer"])
    (workspace / REVIEWS_FILE).write_text("no\theader\n")
    with pytest.raises(LexgraphError, match=r"blick\.01: saved, but the graph is as it was: .*sssom"):
        drafts.create("blick", copy="wug.01")
    with pytest.raises(LexgraphError, match=r"blick\.01: deleted, but the graph"):
        drafts.delete("blick.01")
    assert [draft.id for draft in drafts] == ["wug.01"]


def test_an_edit_reads_no_other_file_whole(drafts, monkeypatch):
    for verb in ("wug", "blick", "dax"):
        drafts.create(verb, copy="eat.01")
    read, parse = [], draft_file.parse
    monkeypatch.setattr(draft_file, "_parsed", {})
    monkeypatch.setattr(draft_file, "parse", lambda path, file: read.append(path.name) or parse(path, file))
    drafts.edit("blick.01", description="gulp")
    drafts.create("fep", copy="dax.01")
    drafts.delete("wug.01")
    assert read == ["blick.01.xml", "fep.01.xml"]


def test_released_drafts_open_whole_and_survive_an_edit(drafts, workspace):
    shutil.copytree(Path(__file__).parent / "format-1", workspace)
    before = (workspace / "drafts" / "comprar.01.xml").read_text()
    assert [draft.id for draft in drafts] == ["comprar.01", "adquirir.01", "doomscroll.01"]
    assert drafts["adquirir.01"][4:7] == (
        "es",
        ("adquirir.v", "adquisición.n"),
        ("[ARG0 Ana] [rel adquirió] [ARG1 un piso]",),
    )
    drafts.edit("comprar.01", roles=["ARG0=cliente"])
    assert (workspace / "drafts" / "comprar.01.xml").read_text() == before.replace("comprador", "cliente", 1)


def test_an_edit_keeps_what_was_written_by_hand(drafts, workspace):
    drafts.create("wug", copy="eat.01", examples=["[ARG0 Cats] [rel wug] ."])
    path = workspace / "drafts" / "wug.01.xml"
    own = ["<!-- ask Aino -->", '<argalias pos="n" arg="0">wugger</argalias>', '<example name="cats"']
    text = path.read_text().replace("</aliases>", f"{own[0]}{own[1]}</aliases>")
    path.write_bytes(
        b"\xef\xbb\xbf" + text.replace('<example name=""', own[2]).replace("\n", "\r\n").encode()
    )
    drafts.edit("wug.01", aliases=["wugging.n"], examples=["[rel Wug] [ARG1 it]"], remove=["wug"])
    assert all(piece in path.read_text() for piece in own)
    assert drafts["wug.01"].examples == ("[ARG0 Cats] [rel wug] .", "[rel Wug] [ARG1 it]")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('draft" version="1"', 'draft" version="2"', "needs a newer lexgraph"),
        ("</roles>", "", "ill-formed XML"),
        ("language: en", "language: English language", "not a language code"),
        ("", "", "wug.01 is also defined in"),
    ],
)
def test_a_file_that_cannot_be_read_names_its_line(drafts, workspace, rebuild, old, new, message):
    drafts.create("wug", roles=["ARG0=doer"])
    text = (workspace / "drafts" / "wug.01.xml").read_text()
    (workspace / "drafts" / "zz.xml").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=rf"zz\.xml:\d+: .*{message}"):
        rebuild()


@given(st.lists(st.tuples(st.sampled_from(["", "ARGM-LOC", "rel"]), st.text("ab<&ä", min_size=1))))
def test_an_example_comes_back_as_it_was_marked(pieces):
    text = " ".join(f"[{label} {word}]" if label else word for label, word in [*pieces, ("rel", "go")])
    assert bracketed(example_of(text, ())) == text


def test_the_upstream_dtd_accepts_every_kind_of_draft(
    real_graph_folder, real_lexicon, workspace, assert_valid
):
    drafts = lexgraph.open(real_graph_folder, workspace=workspace).drafts
    by_role = {
        (role.label, role.tag): r.key for r in real_lexicon.rolesets if len(r.roles) < 9 for role in r.roles
    }
    by_label, by_tag = ({kind[side]: key for kind, key in by_role.items()} for side in (0, 1))
    for key in sorted({*by_label.values(), *by_tag.values()}):
        drafts.create("wug", copy=key)
    drafts.create(["blick", "dax up"], roles=["0=doer", "ARGM-LOC=place"], examples=["[rel dax] it [rel up]"])
    drafts.edit("dax_up.01", aliases=["daxing.n"], notes=["rare"], examples=["[ARGM-TMP Now] [rel dax]"])
    assert_valid(workspace)


def test_expand_proposes_from_class_mates_and_from_the_base(graph, drafts):
    found = {proposal.verb: proposal for proposal in graph.expand(["Gobble", "resell", "unwug", "buy"])}
    assert {verb: proposal.model for verb, proposal in found.items()} == {
        "gobble": "pb:eat.01",
        "resell": "pb:sell.01",
    }
    assert Expansion(graph).why_none("buy") == "it already has buy.01"
    assert [proposal.verb for proposal in graph.expand(verb_class="give-13.1")] == ["lend"]
    drafts.adopt(graph.expand())
    assert graph.expand() == []


def test_unmake_takes_the_roles_of_destroy(real_graph_folder, workspace, assert_valid):
    graph = lexgraph.open(real_graph_folder, workspace=workspace)
    (proposal,) = graph.expand("unmake")
    assert (proposal.model, proposal.roles[0].description) == ("pb:destroy.01", "destroyer")
    graph.drafts.adopt(graph.expand(["unmake", "k.o.", "restock"]))
    assert [draft.lemma for draft in graph.drafts] == ["unmake", "k.o.", "restock"]
    assert_valid(workspace)


def test_the_commands(cli, sample_graph_folder, workspace):
    def run(*arguments):
        return cli(*arguments, graph=sample_graph_folder, workspace=workspace)

    assert "translation buy.01" in run("draft", "new", "comprar", "--lang", "es", "--copy", "buy.01").stdout
    assert "comprador" in run("draft", "edit", "comprar.01", "--role", "ARG0=comprador").stdout
    crossing = ("--counterpart", "ARG0=ARG2", "--counterpart", "ARG2=ARG0")
    assert re.search("ARG2 +PAG +buyer += ARG0", run("draft", "edit", "comprar.01", *crossing).stdout)
    assert "origin" not in run("draft", "edit", "comprar.01", "--no-origin").stdout
    assert "Saved gobble.01" in run("expand", "gobble", "--save").stderr
    assert run("draft", "delete", "comprar.01").returncode == 0
    assert run("draft", "list", "--format", "csv").stdout.splitlines()[1].startswith("gobble.01,en,")
