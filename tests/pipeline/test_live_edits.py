"""An edit changes the graph at once, and any order of edits gives the graph that a fresh build gives."""

import errno
import gc
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

import lexgraph
from lexgraph import api
from lexgraph.align.update import update
from lexgraph.errors import GraphError, LexgraphError
from lexgraph.ontology.schema import schema_lines
from lexgraph.pipeline import following, generation
from lexgraph.pipeline.triples import GraphState
from lexgraph.store import builds, records
from lexgraph.store.records import StoredRecords
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

CORPUS = Path(__file__).parents[1] / "corpus" / "data" / "english.conllu"
HEADER = "subject_id\tpredicate_id\tpredicate_modifier\tobject_id\n"
REJECTED = "pb:buy.01.ARG2\tlg:frameElement\tNot\tfn:Commerce_buy.Seller\n"

ENGLISH = ["buy.01", "sell.01", "pay.01", "vend.01", "foot_bill.02", "eat.01", "feed.01", "kill.01", "die.01"]
FINNISH = ["ostaa.1", "myydä.1", "maksaa.1", "syödä.1"]
DRAFTS = ["wug.01", "blick.01", "dax.01"]
TARGETS = {
    "Commerce_buy": ["Buyer", "Goods", "Seller", "Money"],
    "Commerce_sell": ["Buyer", "Goods", "Seller"],
    "Ingestion": ["Ingestor", "Ingestibles"],
    "get-13.5.1": ["Agent", "Theme", "Source"],
}


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    return tmp_path / "workspace"


@pytest.fixture
def folder(sample_graph_folder, tmp_path):
    return shutil.copytree(sample_graph_folder, tmp_path / "graph", ignore=shutil.ignore_patterns(".edits"))


@pytest.fixture
def graph(folder, workspace):
    return lexgraph.open(folder, workspace=workspace)


def triples(graph):
    return {quad.triple for quad in graph.build.store}


def has_seller(graph):
    return "ARG2=ARG0" in graph.align("buy.01", "sell.01").summary


def generations(folder):
    return list(folder.glob("build-*/.edits/*/build-*"))


def edit(graph, random):
    """One change, or none if lexgraph refuses it. Few ids, so that the changes meet."""
    drafts, reviews = [draft.id for draft in graph.drafts], graph.reviews
    rolesets = [*ENGLISH[:3] * 2, *ENGLISH, *FINNISH, *drafts * 3]
    one, other, target = *random.sample(rolesets, 2), random.choice(list(TARGETS))
    own, theirs, draft = f"ARG{random.randrange(4)}", f"ARG{random.randrange(4)}", random.choice(DRAFTS)
    judge, note = random.choice([reviews.accept, reviews.reject]), random.choice(["", "why"])
    saved, pair = list(reviews), (f"{one}.{own}", f"{other}.{theirs}")
    edits = [
        lambda: judge(one, target, note=note),
        lambda: judge(f"{one}.{own}", f"{target}.{random.choice(TARGETS[target])}", note=note),
        lambda: judge(*pair, note=note),
        lambda: judge(*pair, misplaced=one),
        lambda: judge(one, other),
        lambda: judge(one, other, relation=random.choice(["copyOf", "causativeOf", "modelledOn"])),
        lambda: judge("get-13.5.1.Agent", "Ingestion.Ingestor"),
        lambda: saved and reviews.save({random.choice(saved).triple: None}),
        reviews.undo,
        lambda: graph.drafts.create(draft, copy=one, language=random.choice(["en", "es"]), notes=[note]),
        lambda: graph.drafts.create(DRAFTS[:2], roles=["ARG0=doer", "ARG1=done to"]),
        lambda: graph.drafts.edit(draft, roles=[f"{own}=another"], aliases=["buy.v"]),
        lambda: graph.drafts.edit(draft, remove=[own]),
        lambda: graph.drafts.edit(draft, origin=one),
        lambda: graph.drafts.delete(draft),
    ]
    with suppress(LexgraphError):
        random.choice(edits)()
    graph.refresh()  # which raises what a refused refresh was hiding


def assert_is_as_if_fresh(graph, scratch):
    copied = shutil.copytree(graph.workspace, scratch / "copy")
    assert triples(graph) == triples(lexgraph.open(graph.build.folder.parent, workspace=copied))
    graph.export(scratch / "all.nt", corpora=[corpus.name for corpus in graph.corpora], notes=True)
    lines = (scratch / "all.nt").read_bytes().replace(schema_lines(), b"")
    exported = list(pyoxigraph.parse(lines, pyoxigraph.RdfFormat.N_TRIPLES))
    assert {quad.triple for quad in exported} == triples(graph) and len(exported) == len(graph.build.store)
    if graph.build.generation:
        # Working everything out again, as a build does, finds nothing that an edit missed.
        with closing(StoredRecords(graph.build.folder, graph.build.generation.folder)) as stored:
            state = GraphState(stored.load)
            rows = graph.connection.select("SELECT ?r { ?r a <https://w3id.org/lexgraph/ontology#Roleset> }")
            update(state, {graph.connection.iris.key(iri) for (iri,) in rows})
            assert [change[:2] for change in state.changes()] == []


@settings(max_examples=int(os.environ.get("LEXGRAPH_TEST_SEQUENCES", 5)))
@given(st.integers(0, 2**32))
def test_any_sequence_of_edits_gives_the_graph_of_a_fresh_build(sample_graph_folder, tmp_path_factory, seed):
    scratch, random = tmp_path_factory.mktemp("edits"), Random(seed)
    (scratch / "workspace").mkdir()
    graph = lexgraph.open(sample_graph_folder, workspace=scratch / "workspace")
    for _ in range(30):
        edit(graph, random)
    assert graph.build.generation
    assert_is_as_if_fresh(graph, scratch)
    shutil.rmtree(scratch)


def test_a_build_from_the_sources_gives_the_same_triples(tmp_path, sample_sources, workspace):
    graph, random = lexgraph.build(tmp_path / "edited", source=sample_sources, workspace=workspace), Random(1)
    unedited = triples(graph)
    graph.corpora.add("news", CORPUS)
    for _ in range(20):
        edit(graph, random)
    assert triples(graph) == triples(
        lexgraph.build(tmp_path / "fresh", source=sample_sources, workspace=workspace)
    )
    assert_is_as_if_fresh(graph, tmp_path)

    graph.corpora.remove("news")
    shutil.rmtree(workspace / "drafts", ignore_errors=True)
    (workspace / "reviews.sssom.tsv").write_text(HEADER)
    graph.refresh()
    assert graph.build.generation and triples(graph) == unedited


def test_a_review_is_in_every_answer_at_once(graph, tmp_path):
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    assert not has_seller(graph) and "ARG2=ARG0" not in graph.align("ostaa.1", "myydä.1").summary
    assert not graph.query("ASK { pb:buy.01.ARG2 lg:frameElement fn:Commerce_buy.Seller }")
    assert "buy.01" not in [
        row["roleset"] for row in graph.query("participant", of="sell.01", argument="ARG0")
    ]
    graph.export(tmp_path / "metaframes.csv")
    assert "ostaa.1,ARG2,Seller" not in (tmp_path / "metaframes.csv").read_text("utf-8")
    graph.reviews.withdraw("buy.01.ARG2", "Commerce_buy.Seller")
    assert has_seller(graph)


def test_a_draft_with_a_reviewed_element_joins_that_metaframe(graph):
    graph.drafts.create("nosh", roles=["ARG0=nosher", "ARG1=snack"])
    assert [hit.thing.id for hit in graph.search("nos")][:1] == ["nosh.01"]
    graph.reviews.accept("nosh.01.ARG1", "Ingestion.Ingestibles")
    assert graph.align("nosh.01", "eat.01").summary == "ARG1=ARG1"


def test_a_corpus_is_in_the_graph_at_once_and_follows_the_drafts(graph, tmp_path):
    (tmp_path / "wug.conllu").write_text(CORPUS.read_text("utf-8").replace("buy.01", "wug.01"), "utf-8")
    graph.corpora.add("news", tmp_path / "wug.conllu")
    graph.drafts.create("wug", copy="buy.01")
    (usage,) = graph.usage("wug.01")
    assert usage.profile.instances == graph.corpora.profile("wug.01").instances > 0
    graph.corpora.remove("news")
    assert graph.usage("wug.01") == []


def test_a_file_edited_by_hand_is_noticed_by_the_next_command_and_request(folder, workspace, cli):
    client = TestClient(create_app(Site(folder, workspace)), base_url="http://localhost")
    ask = {"query": "ASK { pb:buy.01.ARG2 lg:frameElement fn:Commerce_buy.Seller }"}
    file = workspace / "reviews.sssom.tsv"
    assert client.get("/sparql", params=ask).json()["boolean"]
    file.write_text(HEADER + REJECTED)
    assert not client.get("/sparql", params=ask).json()["boolean"]
    before = file.stat()
    file.write_text(HEADER + REJECTED.replace("Not", "   "))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "reviewed" in cli("show", "buy.01", graph=folder, workspace=workspace).stdout
    assert client.get("/sparql", params=ask).json()["boolean"]


def test_a_file_that_is_only_touched_makes_no_generation(graph, workspace, monkeypatch):
    monkeypatch.setattr(following, "SETTLING_S", 0)
    graph.reviews.reject("buy.01", "Commerce_buy")
    before = graph.build.generation.folder
    (workspace / "reviews.sssom.tsv").touch()
    graph.refresh()
    assert graph.build.generation.folder == before


def test_a_bad_file_is_named_and_the_graph_answers_as_it_last_did(graph, folder, workspace, cli, tmp_path):
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    (workspace / "drafts").mkdir()
    (workspace / "drafts" / "wug.xml").write_text("<frameset>\n<<<<<<< HEAD\n")
    result = cli("align", "buy.01", "sell.01", graph=folder, workspace=workspace)
    assert result.returncode == 0 and "wug.xml" in result.stderr and "as it last did" in result.stderr
    stale = lexgraph.open(folder, workspace=workspace)
    assert not has_seller(stale)
    with pytest.raises(GraphError, match=r"wug\.xml"):
        stale.export(tmp_path / "all.nt")
    page = TestClient(create_app(Site(folder, workspace)), base_url="http://localhost").get("/roleset/buy.01")
    assert page.status_code == 200 and "wug.xml" in page.text


def test_a_reader_keeps_its_generation_and_the_others_are_cleared(graph, folder, workspace):
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    reader = lexgraph.open(folder, workspace=workspace)
    graph.reviews.withdraw("buy.01.ARG2", "Commerce_buy.Seller")
    for frame in ("Ingestion", "Killing", "Commerce_pay"):
        graph.reviews.reject("love.01", frame)
    assert (
        not has_seller(reader) and has_seller(graph) and reader.build.generation.folder in generations(folder)
    )
    assert len(generations(folder)) <= 3
    reader.refresh()
    assert has_seller(reader) and len(generations(folder)) == 1


def test_writers_at_once_lose_nothing(folder, workspace):
    def reject(id):
        lexgraph.open(folder, workspace=workspace).reviews.reject(id, "Killing")

    threads = [threading.Thread(target=reject, args=[id]) for id in ENGLISH[:4]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    graph = lexgraph.open(folder, workspace=workspace)
    assert {link.subject.id for link in graph.frame("Killing").backlinks if link.origin == "reviewed"} == {
        *ENGLISH[:4]
    }


KILL = """
import os, signal, sys, importlib, lexgraph
module = importlib.import_module(sys.argv[3])
real = getattr(module, sys.argv[4])
def killed(*arguments, **options):
    real(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)
graph = lexgraph.open(sys.argv[1], workspace=sys.argv[2])
setattr(module, sys.argv[4], killed)
graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("module", "step"),
    [
        *((generation, step) for step in ("take_reviews", "update", "unmarked", "Counter")),
        (following, "write_manifest"),
        (api, "clear_old_generations"),
    ],
)
def test_a_kill_after_any_step_loses_no_edit(graph, folder, workspace, module, step):
    graph.reviews.reject("love.01", "Killing")
    killed = subprocess.run(
        [sys.executable, "-c", KILL, folder, workspace, module.__name__, step], check=False
    )
    assert killed.returncode == -signal.SIGKILL and has_seller(graph)
    graph.refresh()
    assert not has_seller(graph) and len(generations(folder)) == 1


def test_a_read_only_graph_answers_while_it_is_in_step_and_says_so_when_it_is_not(
    graph, folder, workspace, monkeypatch
):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    monkeypatch.setattr(following, "turn", refuse)
    assert not has_seller(lexgraph.open(folder, workspace=workspace))
    with pytest.raises(LexgraphError, match=r"cannot be written \(Read-only file system\).*--graph"):
        graph.reviews.reject("love.01", "Killing")
    assert len(list(graph.reviews)) == 2
    assert "cannot be written" in lexgraph.open(folder, workspace=workspace).problem


def test_a_disk_without_hard_links_gets_a_copy(graph, monkeypatch):
    class WithoutLinks:
        store = graph.build.store
        query, __contains__ = store.query, store.__contains__

        def backup(self, folder):
            raise OSError("IO error: while link file: Operation not permitted")

    monkeypatch.setitem(vars(graph.build), "store", WithoutLinks())
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    assert not has_seller(graph)


def test_a_large_change_is_merged_into_the_store(graph, monkeypatch, tmp_path):
    monkeypatch.setattr(generation, "_MAX_UNMERGED_TRIPLES", 10)
    monkeypatch.setattr(generation, "_EDITS_BEFORE_MERGING", 0)
    monkeypatch.setattr(generation, "_LINES_AT_ONCE", 10)
    for most in (0, 10**9, 0, 10**9):
        monkeypatch.setattr(generation, "_LEAST_FOR_A_BULK_LOAD", most)  # the two write different formats
        monkeypatch.setattr(records, "_MAX_RECENT_BYTES", most)
        graph.drafts.create(["wug", "blick"], copy="buy.01")
        graph.reviews.accept("wug.01.ARG1" if most else "buy.01.ARG1", "Ingestion.Ingestibles")
    assert graph.build.generation.manifest["unmerged"] <= 10
    monkeypatch.undo()
    assert_is_as_if_fresh(graph, tmp_path)


def test_a_graph_follows_the_workspace_that_it_was_built_with(
    tmp_path, sample_sources, workspace, monkeypatch, caplog
):
    folder = tmp_path / "graph"
    (workspace / "reviews.sssom.tsv").write_text(HEADER + REJECTED)
    lexgraph.build(folder, source=sample_sources, workspace=workspace)
    monkeypatch.setenv("LEXGRAPH_WORKSPACE", str(tmp_path / "empty"))
    assert not has_seller(lexgraph.open(folder))
    lexgraph.open(folder).drafts.create("wug", roles=["ARG0=wugger"])
    lexgraph.open(folder).drafts.delete("wug.01")
    assert has_seller(lexgraph.open(folder))
    assert has_seller(lexgraph.open(folder, workspace=tmp_path / "another"))
    monkeypatch.delenv("LEXGRAPH_WORKSPACE")
    assert lexgraph.open(folder).workspace == workspace.resolve()

    moved = shutil.copytree(folder, tmp_path / "elsewhere")
    shutil.rmtree(workspace)
    assert not has_seller(lexgraph.open(moved)) and "is missing" in caplog.text
    assert builds.last_build(moved).has_edits


def test_a_graph_that_other_code_built_says_how_to_make_it_again(graph, monkeypatch):
    monkeypatch.setattr(generation, "code_digest", lambda: "another")
    with pytest.raises(LexgraphError, match="run `lexgraph build`"):
        graph.reviews.reject("buy.01", "Commerce_buy")
    assert len(list(graph.reviews)) == 1 and has_seller(graph)


def test_stored_records_run_no_code(tmp_path):
    records.save_records(tmp_path, [("links", "pb:buy.01", os.getcwd)])
    with closing(StoredRecords(tmp_path)) as stored, pytest.raises(GraphError, match="is no record"):
        stored.load("links", "pb:buy.01")


def test_a_merge_conflict_is_called_one(graph, workspace):
    (workspace / "reviews.sssom.tsv").write_text(f"{HEADER}<<<<<<< HEAD\n{REJECTED}=======\n>>>>>>> theirs\n")
    with pytest.raises(LexgraphError, match=r"reviews\.sssom\.tsv:2: a merge conflict"):
        graph.refresh()


def test_files_that_are_moved_out_of_reach_are_named(graph, folder, workspace, caplog, tmp_path):
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    graph.drafts.create("wug", copy="buy.01")
    assert not caplog.text
    (workspace / "reviews.sssom.tsv").rename(workspace / "reviews.sssom.csv")
    (workspace / "drafts" / "old").mkdir()
    (workspace / "drafts" / "wug.01.xml").rename(workspace / "drafts" / "old" / "wug.01.xml")
    graph.refresh()
    lexgraph.open(folder, workspace=workspace).drafts.create("dax", copy="buy.01")
    assert caplog.text.count("drafts/old/, reviews.sssom.csv") == 2
    lexgraph.open(folder, workspace=tmp_path / "typo").export(tmp_path / "all.csv")
    assert "typo does not exist" in caplog.text


def test_a_server_lets_go_of_old_generations_and_builds(tmp_path, sample_sources, workspace, monkeypatch):
    due, folder = [], tmp_path / "graph"
    monkeypatch.setattr(threading.Timer, "start", lambda timer: due.append(timer.function))
    lexgraph.build(folder, source=sample_sources, workspace=workspace)
    client = TestClient(create_app(Site(folder, workspace, editable=True)), base_url="http://localhost")
    gc.disable()  # a server collects seldom
    try:
        for frame in ("Ingestion", "Killing"):
            form = {"subject": "love.01", "object": frame, "action": "reject", "back": "/roleset/buy.01"}
            assert client.post("/edit/review", data=form).status_code == 200
            assert 'role="alert"' in client.post("/edit/queue", data={"do": "undo 99"}).text
        lexgraph.build(folder, source=sample_sources, workspace=workspace, force=True)
        client.get("/roleset/buy.01")
        due.pop()()
    finally:
        gc.enable()
    assert len(generations(folder)) == len(list(folder.glob("build-*"))) == 1
