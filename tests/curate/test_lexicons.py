"""Another language's lexicon, from the user's files to every answer."""

import json
import shutil
import threading
import unicodedata
import zipfile
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient

import lexgraph
from evaluation import data, lexicons
from lexgraph import ingest
from lexgraph.archives import File
from lexgraph.cli import lexgraph as command
from lexgraph.curate import lexicon_file
from lexgraph.errors import InputError, LexgraphError
from lexgraph.graph.extracts import predicates
from lexgraph.ids import is_added
from lexgraph.ingest import added
from lexgraph.label.trees.training import train, training_sentences
from lexgraph.migration import Converter, migrate_file
from lexgraph.pipeline import following, generation
from lexgraph.sources import Archive
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

FORMAT_1 = Path(__file__).with_name("format-1-lexicon") / "pt.zip"
SAMPLE = Path(lexgraph.__file__).with_name("sample")
FRAMESETS = "base\tnumber\tdescription\tdescription_es\tlink_original\ncomprar\t1\tBuy\tadquirir\tbuy.01\n"
ROLES = "base\tnumber\targnum\tdefinition\ncomprar\t1\t0\tcomprador\ncomprar\t1\t1\tmercancía\n"
SENTENCE = "1 Ana Ana PROPN _ _ 2 nsubj _ _ _ ARG0\n2 vende vender VERB _ _ 0 root _ _ {} V\n\n".replace(
    " ", "\t"
)


def frame_file(id, roles, name="", attributes="", inside=""):
    described = "".join(f'<role n="{n}" descr="{text}"/>' for n, text in enumerate(roles))
    roleset = f'<roleset id="{id}" name="{name}" {attributes}><roles>{described}</roles>{inside}</roleset>'
    return f'<frameset><predicate lemma="{id[:-3]}">\n{roleset}</predicate></frameset>'


def folder_of(path, **files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / ".".join(name.rsplit("_", 1))).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.fixture(scope="module")
def frames(tmp_path_factory, sample_graph):
    def copy(id, english, name, more=""):
        roles = [role.description for role in sample_graph.roleset(english).roles]
        return frame_file(id, roles, name, f'framnet="{english}" {more}')

    return folder_of(
        tmp_path_factory.mktemp("frames"),
        vender_xml=copy("vender.01", "sell.01", "ceder por preço"),
        comprar_xml=copy("comprar.01", "buy.01", "obter com dinheiro à vista", 'vncls="13.5.1 999"'),
        ir_xml=frame_file("ir.01", ["viajante"], "ir até lá", 'framnet="wug.01"'),
    )


@pytest.fixture(scope="module")
def with_portuguese(sample_graph_folder, tmp_path_factory, frames):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path_factory.mktemp("workspace"))
    graph.lexicons.add("PT", frames, language="por")
    return graph


def output_of(graph, workspace, *arguments):
    arguments = ["--graph", graph, "--workspace", workspace, *arguments]
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output


def triples(graph):
    return {quad.triple for quad in graph.build.store}


def test_its_rolesets_are_in_the_graph_under_its_own_name(with_portuguese):
    graph = with_portuguese
    assert list(graph.lexicons) == [("pt", "pt", "pt", "unknown", "unknown", 3, 0, 2, 0)]
    roleset = graph.roleset("PT:Vender-1")
    assert (roleset.id, roleset.language, roleset.source.licence) == ("pt:vender.01", "pt", "unknown")
    assert graph.roleset("vender.01") == roleset == graph.search("vender")[0].thing
    assert [one.id for one in graph.translate("sell.01", to="pt")] == ["pt:vender.01"]
    assert graph.query('ASK { pt:vender.01 skos:definition "ceder por preço"@pt }')
    assert graph.query("ASK { pt:vender.01 pmo:semRole/skos:definition ?d FILTER(LANG(?d) = 'en') }")
    assert "pt:vender.01" in [row.roleset.id for row in graph.metaframes("buy.01")[0].rows]


def test_any_two_languages_align(with_portuguese):
    found = with_portuguese.align("pt:vender.01", "ostaa.1")
    assert found.relation == "converse" and "ARG0=ARG2" in found.summary


def test_any_two_languages_translate_through_english(with_portuguese):
    graph = with_portuguese
    (found,) = graph.translate("pt:vender.01", to="fi")
    assert (found.id, found.through.id) == ("myydä.1", "sell.01")
    assert found.pairs.summary == graph.align("pt:vender.01", "myydä.1").summary != ""
    assert found.as_dict()["evidence"].startswith("Both translate sell.01.")
    assert [one.id for one in graph.translate("myydä.1", to="pt-BR")] == ["pt:vender.01"]
    assert [one.id for one in graph.translate("pt:vender.01")] == ["sell.01"]
    assert not graph.translate("pt:vender.01", to="pt")


def test_a_description_in_its_own_language_is_shown_once(with_portuguese):
    places = with_portuguese.build.folder.parent, with_portuguese.workspace
    page = TestClient(create_app(Site(*places)), base_url="http://localhost").get("/roleset/pt:ir.01").text
    shown = output_of(*places, "show", "pt:ir.01")
    for text in page.partition("<h1")[2], shown:
        assert text.count("viajante") == text.count("ir até lá") == 1


def test_stated_links_are_checked(with_portuguese):
    found = {(one.code, one.file, one.line) for one in with_portuguese.findings(source="pt")}
    assert {("english-roleset-missing", "ir.xml", 2), ("class-missing", "comprar.xml", 2)} <= found
    classes = with_portuguese.roleset("pt:comprar.01").linked("verbClass")
    assert [(link.object.id, link.origin) for link in classes] == [("get-13.5.1", "stated")]
    assert {pair.origin for pair in with_portuguese.align("pt:comprar.01", "buy.01")} == {"stated"}


def test_an_export_has_it_and_can_leave_it_out(with_portuguese, tmp_path, caplog):
    with_portuguese.export(tmp_path / "links.sssom.tsv")
    text = (tmp_path / "links.sssom.tsv").read_text("utf-8")
    assert "\npt:vender.01\t" in text and "pt: https://" in text
    assert any("no licence" in message and "pt" in message.split(": ")[1] for message in caplog.messages)
    with_portuguese.export(tmp_path / "english.ttl", only="propbank,verbnet")
    assert "/pt/" not in (tmp_path / "english.ttl").read_text("utf-8")


def test_a_corpus_may_name_its_rolesets_with_or_without_the_prefix(graph, frames, tmp_path):
    (path := tmp_path / "news.conllu").write_text(
        SENTENCE.format("vender.01") + SENTENCE.format("pt:vender.01")
    )
    graph.corpora.add("news", path, language="pt")
    graph.lexicons.add("pt", frames, language="pt")
    assert (
        graph.corpora.profile("pt:vender.01").instances
        == graph.usage("pt:vender.01")[0].profile.instances
        == 2
    )


def test_a_corpus_of_its_rolesets_is_in_its_language(with_portuguese, tmp_path):
    (path := tmp_path / "news.conllu").write_text(SENTENCE.format("vender.01"))
    with_portuguese.corpora.add("news", path)
    assert [line.language for line in with_portuguese.corpora.concordance("pt:vender.01")] == ["pt"]


def test_role_links_and_an_old_id_are_followed(graph, tmp_path):
    link = 'resource="English PropBank" class="{}" version="{}"'
    text = frame_file(
        "продать.01", ["кому"], inside=f"<lexlinks><lexlink {link.format('sell.01', '3.4')}/></lexlinks>"
    )
    text = text.replace(
        '"кому"/>',
        f'"кому"><rolelinks><rolelink {link.format("sell.01", "3.4")}>arg2</rolelink></rolelinks></role>',
    )
    old = frame_file(
        "найти.01", ["кто"], inside=f"<lexlinks><lexlink {link.format('look.05', '2.1.5')}/></lexlinks>"
    )
    graph.lexicons.add("ru", folder_of(tmp_path / "ru", a_xml=text, b_xml=old), language="ru")
    assert [(p.left, p.right, p.origin) for p in graph.align("ru:продать.01", "sell.01")] == [
        ("ARG0", "ARG2", "stated")
    ]
    assert graph.translate("ru:найти.01")[0].id == graph.translate("tarkistaa.1")[0].id != "look.05"


def test_an_old_id_is_followed_also_if_the_link_names_todays_release(graph, tmp_path):
    link = '<lexlinks><lexlink resource="English PropBank" class="look.05" version="3.4"/></lexlinks>'
    graph.lexicons.add(
        "ru", folder_of(tmp_path / "ru", a_xml=frame_file("найти.01", ["кто"], inside=link)), language="ru"
    )
    (found,) = graph.translate("ru:найти.01")
    assert (found.id, found.link.origin) == (graph.translate("tarkistaa.1")[0].id, "stated")


@pytest.mark.parametrize(
    ("written", "ids"),
    [
        ("cry-02", "cry.02"),
        ("Pick up.4", "pick_up.04"),
        ("be.LV", "be.LV"),
        ("do.02, make.01", "do.02 make.01"),
    ],
)
def test_links_and_ids_as_people_write_them(written, ids):
    link = f'<lexlinks><lexlink resource="English PropBank" class="{written}" version="pb3.1"/></lexlinks>'
    lexicon = added.read(
        "ru", "ru", [File("a.xml", frame_file("делать/сделать.01", [], inside=link).encode())]
    )
    assert [one.object[1:3] for one in lexicon.statements] == [(id, "3.1") for id in ids.split()]
    assert lexicon.rolesets[0].key == "ru:делать_сделать.01"
    assert any("cannot hold a slash" in finding.message for finding in lexicon.findings)


def test_its_corpus_trains_a_labeller(with_portuguese, tmp_path):
    def model(text):
        (path := tmp_path / "news.conllu").write_text(text)
        return train(training_sentences([path], []), predicates(with_portuguese.connection))

    trained = model(SENTENCE.format("vender.01") * 3 + SENTENCE.format("pt:vender.1"))
    assert (trained.conventions.lexicon, trained.conventions.release) == ("pt", "")
    assert trained.conventions.seen == {"vender.01": 4} and "pb:sell.01" in trained.senses["vender.01"].traits
    with pytest.raises(LexgraphError, match=r"both pt and pb, such as sell\.01"):
        model(SENTENCE.format("vender.01") * 2 + SENTENCE.format("sell.01"))


def test_its_corpus_is_not_migrated_as_english(graph, tmp_path):
    files = {"a_xml": frame_file("vender.01", ["quem"]), "b_xml": frame_file("look.05", ["quem"])}
    graph.lexicons.add("pt", folder_of(tmp_path / "pt", **files), language="pt")
    text = SENTENCE.format("vender.01") + SENTENCE.format("look.05")
    (path := tmp_path / "news.conllu").write_text(text)
    done = migrate_file(Converter(graph, "2.1.5"), path, tmp_path / "out.conllu")
    assert [case.code for case in done.cases] == ["other-lexicon"] * 2 and not done.converted


def test_the_finnish_tables_are_one_case_of_it(graph):
    graph.lexicons.add("suomi", SAMPLE / "finnish", language="fi")
    assert graph.align("suomi:maksaa.1", "pay.01").summary == graph.align("fi:maksaa.1", "pay.01").summary
    assert graph.roleset("suomi:liikuttaa.1").linked("causativeOf")[0].object.id == "suomi:liikkua.1"
    assert graph.roleset("maksaa.1").key == "fi:maksaa.1"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Verbos;;\n\n" + text.replace("\t", ";").replace("base;number", "Base;Number") + ";;;\n",
        lambda text: unicodedata.normalize("NFD", text.replace("\t", ",").replace(",1,", ",01,")),
    ],
)
def test_tables_as_a_spreadsheet_saves_them(save):
    def roles(*texts):
        lexicon = added.read("es", "es", [File(f"{n}.csv", text.encode()) for n, text in enumerate(texts)])
        return [(one.key, one.native_description, one.roles) for one in lexicon.rolesets]

    assert roles(save(ROLES), save(FRAMESETS)) == roles(FRAMESETS, ROLES)
    assert roles(FRAMESETS, ROLES)[0][:2] == ("es:comprar.1", "adquirir")


@pytest.mark.parametrize("few_bytes", [0, following._FEW_BYTES])
def test_adding_replacing_and_removing_equal_a_fresh_start(
    graph, frames, tmp_path, workspace, monkeypatch, few_bytes
):
    monkeypatch.setattr(following, "_FEW_BYTES", few_bytes)
    monkeypatch.setattr(generation, "_LINES_AT_ONCE", 200)
    monkeypatch.setattr(generation, "_LEAST_FOR_A_BULK_LOAD", 200)

    def fresh():
        copy = shutil.copytree(workspace, tmp_path / f"copy-{len(list(tmp_path.iterdir()))}")
        return triples(lexgraph.open(graph.build.folder.parent, workspace=copy))

    graph.lexicons.add("pt", frames, language="pt")
    graph.reviews.reject("pt:vender.01", "sell.01")
    graph.drafts.create("adquirir.01", copy="pt:comprar.01", language="pt")
    assert not graph.align("pt:vender.01", "ostaa.1") and graph.align("adquirir.01", "sell.01")
    graph.lexicons.add("pt", frames / "vender.xml", language="pt", version="2", replace=True)
    assert triples(graph) == fresh()
    graph.lexicons.remove("pt")
    assert triples(graph) == fresh() and not graph.lexicons
    assert {one.code for one in graph.findings(source="reviews")} == {"review-target-gone"}
    graph.lexicons.add("pt", frames, language="pt")
    assert not graph.align("pt:vender.01", "ostaa.1") and graph.align("adquirir.01", "sell.01")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a_xml": "<frameset>\n<predicate>"}, r"bad/a\.xml:2: ill-formed XML"),
        ({"a_xml": "<frameset/>"}, "holds no roleset"),
        (
            {"a_tsv": FRAMESETS.replace("comprar", "a/b"), "b_tsv": ROLES},
            r"a\.tsv:2: the id 'a/b.1' holds '/'",
        ),
        ({"a_tsv": FRAMESETS}, "neither frame files"),
        ({"a_tsv": FRAMESETS, "b_tsv": ROLES.encode("latin-1")}, r"b\.tsv:3: not UTF-8"),
        ({"a_tsv": FRAMESETS, "b_xml": "<frameset/>"}, "both frame files and a table"),
    ],
)
def test_a_bad_lexicon_is_named_and_changes_nothing(graph, tmp_path, workspace, files, cause):
    with pytest.raises(InputError, match=cause):
        graph.lexicons.add("xx", folder_of(tmp_path / "bad", **files), language="es")
    assert not workspace.exists()


@pytest.mark.parametrize(
    "name", ["fi", "propbank", "curated", "rdf", "mf", "inferred", "../x", "", "é", "a.b"]
)
def test_a_name_cannot_be_one_of_the_graphs_own(name):
    with pytest.raises(LexgraphError):
        lexicon_file.checked_name(name)


def test_every_prefix_and_source_of_the_graph_is_kept_from_lexicons(sample_graph):
    iris = sample_graph.connection.iris
    subjects = {quad.subject.value for quad in sample_graph.build.store}
    assert {key for key in map(iris.key, subjects) if is_added(key)} == set()
    for source in sample_graph.sources():
        with pytest.raises(LexgraphError):
            lexicon_file.checked_name(source.id)


def test_only_what_lexgraph_wrote_is_replaced_or_removed(graph, frames, workspace):
    graph.lexicons.add("pt", frames, language="pt")
    with pytest.raises(LexgraphError, match="--replace"):
        graph.lexicons.add("pt", frames, language="pt")
    own = Path(shutil.make_archive(workspace / "lexicons" / "mine", "zip", frames))
    for change in (
        lambda: graph.lexicons.remove("mine"),
        lambda: graph.lexicons.add("mine", own, language="pt", replace=True),
    ):
        with pytest.raises(LexgraphError, match="did not write"):
            change()
    assert own.exists()


@pytest.mark.parametrize("kept", [0, 200])
def test_a_damaged_lexicon_is_removed_without_being_read(sample_graph_folder, workspace, kept):
    (workspace / "lexicons").mkdir(parents=True)
    (path := workspace / "lexicons" / "pt.zip").write_bytes(FORMAT_1.read_bytes()[:kept])
    assert "lexicon remove pt" in lexgraph.open(sample_graph_folder, workspace=workspace).problem
    assert output_of(sample_graph_folder, workspace, "lexicon", "remove", "pt") == "Removed pt.\n"
    assert not path.exists()


def test_a_lexicon_is_not_taken_in_to_be_removed(sample_graph_folder, workspace, monkeypatch):
    (workspace / "lexicons").mkdir(parents=True)
    shutil.copy(FORMAT_1, workspace / "lexicons")
    monkeypatch.delattr(added, "read")
    assert "Removed" in output_of(sample_graph_folder, workspace, "lexicon", "remove", "pt")


def test_an_interrupted_add_changes_nothing(graph, frames, workspace, monkeypatch):
    def interrupt(store):
        raise KeyboardInterrupt

    monkeypatch.setattr(generation, "_LEAST_FOR_A_BULK_LOAD", 0)
    monkeypatch.setattr(generation._EditedStore, "describe", interrupt)
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        graph.lexicons.add("pt", frames, language="pt")
    assert not lexicon_file.paths_in(workspace) and threading.active_count() == threads


def test_a_killed_add_can_be_run_again(graph, frames, workspace, monkeypatch):
    with monkeypatch.context() as killed, pytest.raises(LexgraphError):
        killed.setattr(graph, "refresh", lambda: None)
        graph.lexicons.add("pt", frames, language="pt")
    places = graph.build.folder.parent, workspace
    assert "3 rolesets" in output_of(*places, "lexicon", "add", "pt", frames, "--language", "pt")


def test_format_1_opens_and_a_later_one_is_refused(sample_graph_folder, workspace):
    (workspace / "lexicons").mkdir(parents=True)
    shutil.copy(FORMAT_1, workspace / "lexicons")
    graph = lexgraph.open(sample_graph_folder, workspace=workspace)
    assert graph.lexicons["pt"][:6] == ("pt", "pt", "Three verbs", "1.0", "CC0", 3)
    with zipfile.ZipFile(later := workspace / "lexicons" / "es.zip", "w") as archive:
        archive.writestr("lexicon.json", json.dumps({"format": 2}))
    with pytest.raises(InputError, match="later lexgraph"):
        lexicon_file.description_in(later)


def test_the_commands(sample_graph_folder, frames, tmp_path, workspace):
    run = partial(output_of, sample_graph_folder, workspace, "lexicon")
    folder = folder_of(shutil.copytree(frames, tmp_path / "frames"), broken_xml="<")
    assert "Skipped 1" in run("add", "pt", folder, "--language", "pt", "--licence", "CC0", "--skip-bad-files")
    assert "pt,pt,pt,unknown,CC0,3" in run("list", "--format", "csv")
    run("remove", "pt")
    assert json.loads(run("list", "--format", "json")) == []


def test_another_language_is_refused_as_the_english_propbank(frames, tmp_path):
    cyrillic = folder_of(tmp_path / "ru", a_xml=frame_file("купить.01", ["payer"]))
    text = f"<example><text>{'Ana vende o carro a Rui ' * 40}</text></example>"
    unlinked = folder_of(tmp_path / "pt", a_xml=frame_file("vender.01", ["seller"], inside=text))
    for folder in (frames, cyrillic, unlinked):
        with pytest.raises(InputError, match="lexgraph lexicon add"):
            ingest.read(Archive("propbank", folder))
    assert ingest.read(Archive("propbank", SAMPLE / "propbank")).rolesets


@given(
    st.lists(st.tuples(st.integers(0, 400), st.text('<>/"= \n.\t1aé', max_size=4)), max_size=3), st.booleans()
)
def test_a_damaged_file_is_read_or_refused(changes, is_table):
    text = FRAMESETS if is_table else frame_file("ir.01", ["a", "b"], "ir", 'framnet="go.01" vncls="51.1"')
    for at, piece in changes:
        text = text[: at % len(text)] + piece + text[at % len(text) + 1 :]
    files = [File("roles.tsv", ROLES.encode())] * is_table + [
        File("a.tsv" if is_table else "a.xml", text.encode())
    ]
    try:
        lexicon = added.read("pt", "pt", files)
    except InputError as error:
        assert error.file == files[-1].name
    else:
        keys = {roleset.key for roleset in lexicon.rolesets}
        assert len(keys) == len(lexicon.rolesets)
        assert {":".join(statement.subject[:2]) for statement in lexicon.statements} <= keys


def test_real_links_are_found_again_when_they_are_hidden(real_graph):
    lexicon = lexicons.read(data.verbo_brasil(), "pt")
    gold = lexicons.translations(lexicons.links_of(real_graph, lexicon), "stated")
    answers = lexicons.first_answers(real_graph, lexicon, gold)
    assert len(lexicon.rolesets) == 1450 and len(gold) > 1300
    assert sum(is_right for _, is_right in answers) >= 0.8 * len(gold)


def test_a_draft_is_translated_through_its_origin(graph, frames):
    graph.lexicons.add("pt", frames, language="pt")
    graph.drafts.create(
        "vendre", copy="pt:vender.01", language="fr", counterparts={"ARG1": "ARG2", "ARG2": "ARG1"}
    )
    graph.drafts.create("vendere", copy="vendre.01", language="it")
    for id, origin in ("vendre.01", "pt:vender.01"), ("vendere.01", "vendre.01"):
        (english,) = graph.translate(id, to="en")
        assert (english.id, english.through.id) == ("sell.01", origin.removeprefix("draft:"))
        assert ("ARG2", "ARG1") in [(pair.left, pair.right) for pair in english]
    assert [each.id for each in graph.translate("vendre.01", to="fi")] == ["myydä.1"]
    graph.reviews.reject("pt:vender.01", "sell.01")
    assert graph.translate("vendre.01", to="en") == []


def test_a_subset_as_sssom_declares_the_lexicons_prefix(with_portuguese, tmp_path):
    with_portuguese.export(tmp_path / "x.sssom.tsv", about="pt:vender.01")
    text = (tmp_path / "x.sssom.tsv").read_text("utf-8")
    assert "\npt:vender.01\t" in text and "#  pt: " in text
