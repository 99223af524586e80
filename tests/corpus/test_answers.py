import json
import math
import pickle
import weakref
from collections import Counter

import pyarrow.parquet as pq
import pytest

import lexgraph
from lexgraph.corpus.alternations import alternations
from lexgraph.corpus.api import Corpora
from lexgraph.corpus.resolving import Labelling, Resolver, Selection
from lexgraph.corpus.summaries import concerns, summarise
from lexgraph.corpus.valences import CorpusPattern
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.graph.metaframes import memberships
from lexgraph.model import Alias, Location, Roleset
from lexgraph.pipeline.triples import no_cycle_collection
from lexgraph.usage import plain


def role(profile, name):
    return next(usage for usage in profile.roles if usage.role == name)


def test_a_profile_adds_up_every_corpus(corpora):
    profile = corpora.profile("buy.01")
    assert (profile.instances, profile.guessed, profile.senses) == (4, 1, [("buy.01", 3)])
    assert dict(profile.patterns) == {
        "ARG0 V ARG1 ARG2[from]": 2,
        "ARG0 V ARG1": 1,
        "ARG1 V-passive ARG2[from]": 1,
    }
    assert role(profile, "ARG1").fillers[0] == ("canoe", "en", 2)  # one was `canoes`
    assert role(profile, "ARG2").prepositions == [("from", 3)]
    assert [filler.word for filler in role(profile, "ARG0").fillers] == ["we", "aino"]
    assert corpora.profile("buy.01", "en,old").corpora == [("en", 2), ("old", 1)]


def test_finnish_roles_have_cases(corpora):
    profile = corpora.profile("ostaa.1")
    assert (profile.patterns, role(profile, "ARG2").cases) == ([("ARG0 V ARG1 ARG2[Abl]", 1)], [("Abl", 1)])


def test_the_boat_that_is_moved_and_moves_alternates(corpora):
    assert corpora.profile("move.01").alternations == [
        ("causative-inchoative", ("ARG0 V ARG1", 1), ("ARG1 V", 1))
    ]


def test_the_dative_and_locative_alternations():
    def kinds(*patterns):
        return {
            found.kind for found in alternations(Counter(CorpusPattern(("A",), "V", *p) for p in patterns))[0]
        }

    assert kinds((("C", "B"), ()), (("B",), (("C", "to"),))) == {"dative"}
    assert kinds((("B",), (("C", "on"),)), (("C",), (("B", "with"),))) == {"object choice"}


def test_a_metaframe_gathers_everything_bought(corpora):
    profile = corpora.profile("fn.Commercial_transaction")
    goods = role(profile, "Goods")
    assert {"canoe", "bread", "soutuvene", "flour"} <= {filler.word for filler in goods.fillers}
    assert {"buy.01", "sell.01", "ostaa.1"} <= dict(profile.senses).keys()


def test_a_class_uses_its_thematic_roles(corpora):
    assert role(corpora.profile("get-13.5.1", "en"), "Source").fillers == [("baker", "en", 1)]


def test_old_ids_and_numbers_are_migrated(corpora, empty, tmp_path):
    assert corpora.senses("look_up") == [("look_up.05", 1)]
    assert corpora.unresolved("old") == {("sense-unassigned", "eat.XX"): 1}
    assert corpora.profile("eat.XX").instances == 1
    (tmp_path / "x.prop").write_text("a.parse 0 1 gold payment payment.01 ----- 1:0-rel 2:1-ARG1 3:1-ARG5\n")
    empty.add("x", tmp_path / "x.prop", release="2.1.5")
    assert [usage.role for usage in empty.profile("pay.01").roles] == ["ARG2", "ARG5@2.1.5"]


def test_without_a_graph_ids_stand_as_labelled(corpora):
    bare = Corpora(corpora.workspace)
    assert bare.profile("look.05").instances == 1
    assert bare.stats("en")[0].amr_subset is None
    with pytest.raises(UnknownIdError, match="lexgraph build"):
        bare.profile("get-13.5.1")


def test_a_concordance_is_filtered_by_role_and_filler(corpora):
    lines = corpora.concordance("buy.01", role="arg1", filler="Canoe")
    assert [(line.left, line.predicate) for line in lines] == [
        ("Aino", "bought"),
        ("The old canoes were", "bought"),
    ]
    assert corpora.concordance("buy.01", "rw")[0].right == "a boat/car from Aino … very cheaply"
    assert corpora.concordance("buy.01", filler="x' OR '1'='1") == []


def test_statistics(corpora):
    [stats] = corpora.stats("en", against="old", at_least=[1, 2])
    assert (stats.predicates, stats.parts_of_speech) == (6, [("verb", 6)])
    assert stats.attested_elsewhere == {1: 0.5, 2: 0}
    assert stats.dependents == pytest.approx((13, 10 / 13, 12 / 13))


def test_comparing_files_and_corpora_gives_both_scores(corpora, data, tmp_path):
    other = tmp_path / "other.conllu"
    other.write_text(
        (data / "english.conllu").read_text().replace("sell.01", "pay.01").replace("ARGM-TMP", "ARGM-LOC")
    )
    comparison = corpora.compare("en", other)
    assert (comparison.scores["conll2009"][:3], comparison.scores["strict"][:3]) == (
        (18, 20, 20),
        (16, 20, 20),
    )
    assert [found[2:] for found in comparison.disagreements] == [
        ("sell", "sense", "", "sell.01", "pay.01"),
        ("move", "argument", "4 today", "ARGM-TMP", "ARGM-LOC"),
    ]
    assert corpora.compare("old", data / "prop.txt").scores["strict"].f1 == 1
    with pytest.raises(LexgraphError, match="different texts"):
        corpora.compare("en", "fi")


def test_the_tensor_has_counts_and_mutual_information(corpora, tmp_path):
    assert corpora.tensor(tmp_path / "t.parquet", "en", "pmi") == 12
    cells = {
        (c["verb"], c["role"], c["filler"]): c for c in pq.read_table(tmp_path / "t.parquet").to_pylist()
    }
    assert cells["move", "ARG1", "boat"]["count"] == 2
    assert cells["move", "ARG1", "boat"]["pmi"] == pytest.approx(math.log2(2 * 13 * 13 / (4 * 6 * 2)))


def test_fit_generalises_through_wordnet_and_metaframes(corpora):
    def fit(*words):
        return corpora.fit(*words).score

    assert fit("eat", "ARG1", "food") > fit("eat", "ARG1", "canoe")
    assert fit("pay", "agent", "buyer") > fit("pay", "agent", "bread")  # no corpus has `pay`
    assert fit("Bought", "patient", "canoes") == fit("buy.01", "A1", "canoe")
    assert corpora.fit("sell", "buyer", "baker").evidence[0] == "roles: sell.01 ARG2"
    assert fit("ostaa", "ARG1", "soutuvene") > fit("ostaa", "ARG1", "leipuri")
    assert [
        fit("zzz", "ARG1", "boat"),
        fit("eat", "zzz", "boat"),
        fit("eat", "ARG1", "zzz"),
        fit("", "", ""),
    ] == [None] * 4


def test_a_build_stores_summaries_and_exports_hide_the_words(corpora, sample_sources, tmp_path):
    graph = lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=corpora.workspace)
    english = graph.usage("buy.01")[0]
    assert english.profile.roles == corpora.profile("buy.01", "en").roles
    assert "a canoe from the baker" in [attestation.right for attestation in english.attestations]
    assert [usage.corpus for usage in graph.usage("look_up.05")] == ["old"]
    graph.export(tmp_path / "public.nt")
    graph.export(tmp_path / "named.nt", corpora=["en"])
    public, named = ((tmp_path / name).read_text("utf-8") for name in ("public.nt", "named.nt"))
    assert "ARG0 V ARG1 ARG2[from]" in public
    assert ("zither" in public, "harbour" in public, "zither" in named, "soutuvene" in named) == (
        False,
        False,
        True,
        False,
    )


def test_the_commands(cli, data, sample_graph_folder, tmp_path):
    def run(*arguments):
        result = cli(*arguments, graph=sample_graph_folder, workspace=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    assert json.loads(run("corpus", "add", "all", data, "--format", "json"))["instances"] == 13
    assert "causative-inchoative" in run("corpus", "profile", "move.01")
    assert "[osti]" in run("corpus", "concordance", "ostaa.1")
    assert "all,predicates,13" in run("corpus", "stats", "--format", "csv")
    assert (
        json.loads(run("corpus", "compare", "all", "all", "--format", "json"))["scores"]["strict"]["f1"] == 1
    )
    assert json.loads(run("fit", "eat", "patient", "bread", "--format", "json"))["score"] > 0
    run("corpus", "remove", "all")
    failed = cli("corpus", "profile", "buy.01", graph=sample_graph_folder, workspace=tmp_path)
    assert (failed.returncode, failed.stderr.count("\n"), "corpus add" in failed.stderr) == (1, 1, True)


def test_a_tensor_made_in_small_steps_is_the_same(corpora, tmp_path, monkeypatch):
    corpora.tensor(tmp_path / "whole.parquet", weight="lmi")
    monkeypatch.setattr("lexgraph.corpus.tensor._ROWS_AT_ONCE", 8)
    corpora.tensor(tmp_path / "steps.parquet", weight="lmi")
    whole, steps = (pq.ParquetFile(tmp_path / name) for name in ("whole.parquet", "steps.parquet"))
    assert steps.num_row_groups > whole.num_row_groups
    assert steps.read() == whole.read()
    assert len(list(tmp_path.iterdir())) == 2


def test_a_wrong_roleset_spares_the_modifiers_and_their_references(empty, tmp_path):
    """One sense, two numbered arguments and two modifiers; only the sense and ARG1 differ."""
    for name, roleset, goods in (("a", "buy.01", "ARG1"), ("b", "buy.05", "ARG2")):
        cells = ["_ ARGM-LOC", "_ R-ARGM-LOC", "_ ARG0", f"{roleset} V", f"_ {goods}"]
        rows = [f"{n} w w NOUN _ _ {0 if n == 4 else 4} dep _ _ {cell}" for n, cell in enumerate(cells, 1)]
        (tmp_path / f"{name}.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    scores = empty.compare(tmp_path / "a.conllu", tmp_path / "b.conllu").scores
    assert [scores[name][:3] for name in ("modifiers", "conll2009", "strict")] == [
        (2, 2, 2),
        (3, 5, 5),
        (2, 5, 5),
    ]


def test_a_metaframe_leaves_out_members_that_belong_elsewhere(real_graph):
    metaframe = real_graph.node("mf:fn.Self_motion")
    closest = max(member.closeness for member in metaframe.members)
    far = {
        member.roleset.key
        for member in metaframe.members
        for own in [memberships(member.roleset)]
        if member != own[0] and member.closeness < 0.8 * min(closest, max(m.closeness for m in own))
    }
    lexicon = LexiconIndex(real_graph)
    assert {key for key in lexicon.members(metaframe.key) if lexicon.is_marginal(metaframe.key, key)} == far
    selection = Selection(Resolver(lexicon), metaframe.key)
    assert {selection.holds(Labelling(key, "3.4", "en", "", "v")) for key in far} == {False}


def test_a_summary_is_the_same_each_time_and_pickles(corpora, sample_graph):
    summary = summarise(corpora["en"], sample_graph)
    kept = pickle.loads(pickle.dumps(summary))
    assert plain(kept) == plain(summarise(corpora["en"], sample_graph))
    assert "pb:buy.01.ARG1" in kept.defined_roles


def test_a_summary_lets_go_of_the_store_at_once(corpora, sample_graph_folder):
    """It is made from a store that is open for writing, and that must close before anyone reads it."""
    graph = GraphReader(lexgraph.open(sample_graph_folder).connection)
    connection = weakref.ref(graph.connection)
    with no_cycle_collection():
        for corpus in corpora:
            summarise(corpus, graph)
        del graph
        assert connection() is None


@pytest.mark.parametrize("has_list", [True, False])
def test_a_draft_concerns_the_corpora_that_use_its_id_or_without_senses_its_verb(empty, data, has_list):
    def draft(id, verb):
        return Roleset(f"draft:{id}", id, verb, "", (), Location("", 0), aliases=(Alias(verb, "v"),))

    senses = empty.add("en", data / "english.conllu", jobs=1).corpus
    verbs = empty.add("rw", data / "rollenwechsel.xml", jobs=1).corpus
    for path in () if has_list else empty.workspace.glob("corpora/*/counts-*.json"):
        path.unlink()
    drafts = [draft("buy.01", "wug"), draft("wug.01", "Buy"), draft("wug.01", "wug")]
    assert [concerns(senses, [one]) for one in drafts] == [True, False, False]
    assert [concerns(verbs, [one]) for one in drafts] == [False, True, False]


def test_nothing_read_is_kept_for_another_connection(corpora, sample_graph_folder, sample_sources, tmp_path):
    graph = lexgraph.open(sample_graph_folder, workspace=corpora.workspace)
    assert not graph.corpora.unresolved("fi")
    english = {"propbank": sample_sources["propbank"]}
    graph.connection = lexgraph.build(tmp_path / "graph", source=english, only="propbank").connection
    assert graph.corpora.unresolved("fi")


def test_a_concordance_takes_a_role_in_any_spelling(corpora):
    assert corpora.concordance("buy.01", role="a1") == corpora.concordance("buy.01", role="ARG1") != []
