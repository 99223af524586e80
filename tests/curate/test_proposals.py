"""Starting a lexicon, in Python and by command."""

import json
import zipfile

import pytest
from click.testing import CliRunner
from lxml import etree

from lexgraph.cli import lexgraph as command
from lexgraph.curate import draft_file
from lexgraph.curate.saving import ConflictError, SaveError
from lexgraph.curate.workspace import unread_by_curation
from lexgraph.errors import InputError, LexgraphError, OutputExistsError


def ids(proposals, **options):
    return [one.id for one in proposals.queue("es", **options)]


@pytest.fixture
def run(sample_graph_folder, workspace):
    places = ["--graph", str(sample_graph_folder), "--workspace", str(workspace)]
    return lambda *words: CliRunner().invoke(command, [*places, *map(str, words)], catch_exceptions=False)


def test_the_commonest_come_first_and_paraphrases_make_one_proposal(proposals, graph, workspace):
    found = proposals.queue("es")
    assert ids(proposals)[:3] == ["vender=sell.01", "tomar=drink.01", "comprar=buy.01"]
    assert {"tomar=buy.01", "comer=eat.01"} == set(ids(proposals)[3:])
    sell = found[0]
    assert (sell.instances, sell.paraphrases) == (3, ("vend.01",))
    assert [(role.label, role.instances, role.expression) for role in sell.roles[:2]] == [
        ("ARG0", 3, "subject"),
        ("ARG1", 3, "object"),
    ]
    assert "[ARG0 Eva] [rel vende] [ARG1 flores] ." in sell.examples
    assert "3 of its 3 instances as sell.01 (2), vend.01 (1)" in sell.evidence
    drink, buy = proposals.queue("es", "tomar")
    assert 1 > drink.confidence > buy.confidence > 0
    assert ids(proposals, min_instances=2) == ["vender=sell.01", "tomar=drink.01"]
    assert not graph.search("tomar", limit=None) and list(unread_by_curation(workspace)) == []


def test_an_added_corpus_gives_what_its_files_give(proposals, graph, tmp_path):
    from_files = proposals.queue("es")
    graph.corpora.add("news", tmp_path / "es-up-dev.conllu", jobs=1)
    proposals.start("es", "news")
    assert proposals.queue("es") == from_files


def test_what_cannot_be_used_is_counted(graph, write_corpus):
    clauses = ["Ana isst essen eat.01 Brot", "Eva mag mögen adore.77 Tee", "Eva x a|b eat.01 [1]"]
    started = graph.proposals.start("ger", write_corpus(clauses, "unnamed.conllu"))
    assert (started.language, started.counts, started.has_wordnet) == ("de", {"waiting": 1}, False)
    assert started.left_out == {
        "instances with no roleset of today's English PropBank": 1,
        "verbs whose spelling cannot be a lemma": 1,
    }


@pytest.mark.parametrize(
    ("language", "corpus", "cause"),
    [
        ("de", (), "no wordnet for de"),
        ("en", (), "English has PropBank"),
        ("Spanish!", (), "not a language code"),
        ("es", "typo", "neither a file nor an added corpus"),
        ("pt", "file", "no verb in pt .* 1 files in es"),
    ],
)
def test_a_start_that_cannot_work_says_why(graph, write_corpus, language, corpus, cause):
    with pytest.raises(LexgraphError, match=cause):
        graph.proposals.start(language, write_corpus(["A b c eat.01 d"]) if corpus == "file" else corpus)
    assert graph.proposals.languages() == []


def test_an_accepted_proposal_is_a_draft_in_the_graph(proposals, graph):
    decision = proposals.accept("ES", "Vender", note="common")
    draft = graph.drafts["vender.01"]
    assert (draft.language, draft.origin.key, draft.notes[0]) == ("es", "pb:sell.01", "common")
    assert len(draft.examples) == 3 and graph.align("vender.01", "buy.01").relation == "converse"
    assert proposals.accept("es", "vender", note="common") == decision
    with pytest.raises(ConflictError, match=r"accepted as vender\.01"):
        proposals.reject("es", "vender")
    graph.drafts.delete("vender.01")
    assert "vender=sell.01" in ids(proposals)


def test_a_correction_reaches_the_roles_and_the_examples(proposals, graph):
    crossed = {"ARG0": "ARG1", "ARG1": "ARG0"}
    proposals.accept(
        "es",
        "vender",
        verb="venderse",
        counterparts=crossed,
        roles=["ARG0=lo vendido"],
        remove=["arg2", 2, 3],
    )
    draft = graph.drafts["venderse.01"]
    assert draft.roles[0][:2] == ("ARG0", "lo vendido") and "ARG2" not in [role.label for role in draft.roles]
    assert draft.examples == ("[ARG1 Ana] [rel vende] [ARG0 pan] .",)
    proposals.accept("es", "comprar", origin="sell.01")
    assert graph.drafts["comprar.01"].examples == ("[ARG2 Ana] [rel compra] [ARG1 pan] .",)


@pytest.mark.parametrize(
    ("name", "correction", "cause"),
    [
        ("tomar", {}, "could be tomar=drink.01, tomar=buy.01"),
        ("vender=buy.01", {}, "there is vender=sell.01"),
        (["vender", "comer"], {"description": "x"}, "for one proposal"),
        ("vender", {"origin": "ostaa.1"}, "English PropBank"),
        ("vender", {"remove": [9]}, "no role or example '9'"),
        ("vender", {"counterparts": {"ARG0": "ARG7"}}, "has no ARG7"),
    ],
)
def test_a_refused_acceptance_changes_nothing(proposals, graph, name, correction, cause):
    with pytest.raises(LexgraphError, match=cause):
        proposals.accept("es", name, **correction)
    assert proposals.last() is None and list(graph.drafts) == []


def test_a_failed_save_leaves_the_proposal_waiting(proposals, monkeypatch):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(draft_file, "save_new", fail)
    with pytest.raises(SaveError):
        proposals.accept("es", "vender", note="kept")
    assert (proposals.queue("es")[0].id, proposals.queue("es")[0].correction.note) == (
        "vender=sell.01",
        "kept",
    )


def test_a_rejected_sense_does_not_come_back_under_another_origin(proposals, write_corpus):
    proposals.reject("es", "vender", note="no")
    proposals.start(
        "es", write_corpus(["Eva vende vender vend.01 flores", "Ana come comer eat.01 pan"]), False
    )
    assert ids(proposals) == ["comer=eat.01"]
    assert ids(proposals, status="rejected") == ["vender=sell.01"]


def test_a_sense_that_has_a_roleset_does_not_wait(proposals, graph):
    graph.drafts.create("vender", copy="vend.01", language="es-MX")
    assert [(one.status, one.roleset) for one in proposals.queue("es", "vender", status="all")] == [
        ("covered", "vender.01")
    ]


def test_one_undo_takes_back_a_bulk_but_no_later_edit(proposals, graph):
    waiting = ids(proposals)
    proposals.accept("es", proposals.queue("es"))
    assert ids(proposals) == [] and {"tomar.01", "tomar.02"} < {draft.id for draft in graph.drafts}
    graph.drafts.edit("comer.01", notes=["mine"])
    with pytest.raises(ConflictError, match=r"comer\.01"):
        proposals.undo()
    assert len(list(graph.drafts)) == len(waiting)
    graph.drafts.delete("comer.01")
    proposals.undo()
    assert ids(proposals) == waiting and list(graph.drafts) == []
    with pytest.raises(LexgraphError, match="left to undo"):
        proposals.undo()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2'), "1: .* newer lexgraph"),
        (lambda text: text + "{half a line\n", "3: not a line"),
        (lambda text: text.replace("rejected", "maybe"), "2: not a line"),
    ],
)
def test_damaged_decisions_are_named_and_never_overwritten(proposals, workspace, change, cause):
    proposals.reject("es", "vender")
    path = workspace / "proposals" / "decisions.jsonl"
    path.write_text(damaged := change(path.read_text("utf-8")), "utf-8")
    for attempt in (lambda: proposals.reject("es", "comer"), lambda: proposals.start("es")):
        with pytest.raises(InputError, match=cause):
            attempt()
    assert path.read_text("utf-8") == damaged


def test_files_that_windows_saved_read_the_same(proposals, workspace):
    proposals.reject("es", "vender", note="ñ")
    before = proposals.queue("es", status="all")
    for path in (workspace / "proposals").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert proposals.queue("es", status="all") == before


def test_an_export_is_valid_and_reads_back_with_its_links(proposals, graph, tmp_path, dtd):
    proposals.accept("es", "vender", counterparts={"ARG0": "ARG1", "ARG1": "ARG0"}, note="private")
    proposals.accept("es", ["tomar=drink.01", "tomar=buy.01"])
    graph.drafts.create("adquirir", copy="tomar.02")
    folder = tmp_path / "out"
    assert proposals.export("es", folder) == ["adquirir.xml", "tomar.xml", "vender.xml"]
    for path in folder.glob("*.xml"):
        dtd.assertValid(etree.parse(path))
        assert "private" not in path.read_text("utf-8") and "lexgraph" not in path.read_text("utf-8")
    graph.lexicons.add("mine", folder, language="es")
    for id, english in {"vender.01": "sell.01", "tomar.02": "buy.01", "adquirir.01": "buy.01"}.items():
        first = graph.translate(f"mine:{id}", "en")[0]
        assert (first.id, first.link.origin) == (english, "stated")
        assert first.pairs.summary == graph.align(f"draft:{id}", english).summary
    assert graph.align("mine:vender.01", "sell.01").summary.startswith("ARG0=ARG1 ARG1=ARG0")
    proposals.export("es", tmp_path / "out.zip", notes=True)
    assert b"private" in zipfile.ZipFile(tmp_path / "out.zip").read("frames/vender.xml")


def test_check_follows_an_exports_links_to_english(proposals, run, tmp_path):
    proposals.accept("es", "vender")
    proposals.export("es", tmp_path / "out")
    path = tmp_path / "out" / "vender.xml"
    assert run("check", path).exit_code == 0
    path.write_text(path.read_text("utf-8").replace(">ARG1</rolelink>", ">ARG6</rolelink>"), "utf-8")
    assert "sell.01 has no 'ARG6'" in run("check", path).stdout


def test_an_export_replaces_and_removes_only_its_own_files(proposals, graph, tmp_path, workspace):
    proposals.accept("es", ["vender", "comer", "comprar"])
    proposals.export("es", folder := tmp_path / "out")
    (folder / "mine.xml").write_text("mine")
    (folder / "comprar.xml").write_text("edited")
    graph.drafts.delete("comer.01")
    with pytest.raises(OutputExistsError, match=r"comprar\.xml"):
        proposals.export("es", folder)
    assert (folder / "comer.xml").exists()
    proposals.export("es", folder, force=True)
    assert sorted(path.name for path in folder.glob("*.xml")) == ["comprar.xml", "mine.xml", "vender.xml"]
    with pytest.raises(LexgraphError, match="where the drafts are kept"):
        proposals.export("es", workspace / "drafts", force=True)
    with pytest.raises(LexgraphError, match="no draft in pt"):
        proposals.export("pt", folder)


def test_the_commands(proposals, run, tmp_path):
    assert "3 rolesets for 3 verbs in es, from the wordnet" in run("lexicon", "start", "es").stdout
    assert "its only synset" in run("lexicon", "proposals", "es", "comer").stdout
    assert run("lexicon", "accept", "es").exit_code == 2
    assert run("lexicon", "reject", "es", "comer").stdout == "rejected: comer=eat.01\n"
    assert run("lexicon", "accept", "es", "--first", "1").stdout.count("accepted:") == 1
    listed = json.loads(run("lexicon", "proposals", "es", "--status", "all", "--format", "json").stdout)
    assert sorted(one["status"] for one in listed) == ["accepted", "rejected", "waiting"]
    assert len(run("lexicon", "proposals", "es", "--format", "csv").stdout.splitlines()) == 2
    assert "1 frame file " in run("lexicon", "export", "es", tmp_path / "out").stdout
    assert run("lexicon", "undo", "1").stdout == "undone: comer=eat.01\n"


@pytest.mark.parametrize("language", ["es", "spa", " ES ", "es-MX", "es_419"])
def test_a_language_without_a_lexicon_answers_with_words(sample_graph, language):
    (word,) = sample_graph.translate("buy.01", language)
    assert (word.id, word.kind, word.roleset, list(word)) == ("comprar", "word", None, [])
    assert 0 < word.confidence < 1 and "get by paying" in word.evidence


def test_words_give_way_to_rolesets(graph, run):
    assert [word.id for word in graph.translate("ostaa.1", "es")] == ["comprar"]
    assert graph.translate("buy.01", "es", stated_only=True) == []
    assert {each.kind for each in graph.translate("buy.01", "fin")} == {"roleset"}
    assert "Words without roles" in run("translate", "buy.01", "--to", "es").stdout
    assert run("translate", "buy.01", "--to", "es", "--format", "csv").stdout.endswith(",es,word\n")
    with pytest.raises(LexgraphError, match="neither a lexicon nor a wordnet for de; it has en, es, fi"):
        graph.translate("buy.01", "deu")
    graph.drafts.create("adquirir", copy="buy.01", language="es-MX")
    assert [each.id for each in graph.translate("buy.01", "es")] == ["adquirir.01"]
    assert [each.id for each in graph.translate("sell.01", "es")] == ["vender"]


def test_the_usual_verb_comes_first(real_graph):
    cases = {("buy.01", "es"): "comprar", ("eat.01", "it"): "mangiare", ("sell.01", "pt-BR"): "vender"}
    assert {case: real_graph.translate(*case)[0].id for case in cases} == cases
