"""Drafts, their files, and the proposals that become drafts."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import lexgraph
from evaluation import data
from lexgraph.curate.draft import bracketed, example_of
from lexgraph.curate.expand import Expansion
from lexgraph.errors import InputError, LexgraphError


@pytest.fixture(scope="module")
def assert_valid():
    with zipfile.ZipFile(data.source("propbank")) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("dtds/v3.4/frameset.dtd")]
        dtd = etree.DTD(archive.open(name))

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
    assert "Saved gobble.01" in run("expand", "gobble", "--save").stderr
    assert run("draft", "delete", "comprar.01").returncode == 0
    assert run("draft", "list", "--format", "csv").stdout.splitlines()[1].startswith("gobble.01,en,")
