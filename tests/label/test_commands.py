import json
import pickle
import zipfile
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, parse

import lexgraph
from lexgraph.annotations.conllu import read_conllu
from lexgraph.archives import InputFile
from lexgraph.errors import InputError, LexgraphError
from lexgraph.label.readings import Reader
from lexgraph.label.trees.labelling import as_annotation, label_file
from lexgraph.label.trees.learning import load
from lexgraph.label.trees.training import training_sentences
from tests.label.texts import ENGLISH, FINNISH, conllu, sentences

INPUTS = Path(__file__).parents[1] / "inputs"
SOLD = "Jo/Jo/PROPN/2/nsubj sold/sell/VERB/0/root red/red/ADJ/4/amod hats/hat/NOUN/2/obj\n"


@pytest.fixture
def label(cli, models, sample_graph_folder):
    def run(text, *options, layout="up-english"):
        return cli("label", models / f"{layout}.model", "-", *options, input=text, graph=sample_graph_folder)

    return run


@pytest.mark.parametrize(("layout", "text"), [("up-english", ENGLISH), ("up", ENGLISH), ("finnish", FINNISH)])
def test_output_has_the_training_layout_and_becomes_a_corpus(
    label, sample_graph_folder, tmp_path, layout, text
):
    found = tmp_path / "found.conllu"
    found.write_text(label(conllu(text), layout=layout).stdout, "utf-8")
    read = list(read_conllu(InputFile(found)))
    assert read[0].layout == layout
    assert read[0].comment("propbank_release") == ("" if layout == "finnish" else "sample")
    expected = [proposition[:3] for sentence in sentences(text) for proposition in sentence.propositions]
    assert [proposition[:3] for sentence in read for proposition in sentence.propositions] == expected
    corpora = lexgraph.open(sample_graph_folder, workspace=tmp_path / "workspace").corpora
    corpora.add("found", found)
    assert corpora.compare("found", found).scores["senses"].correct == len(expected)


@pytest.mark.parametrize("layout", ["up-english", "up", "finnish"])
def test_kept_predicates_give_their_positions_and_nothing_else(models, tmp_path, layout):
    file = tmp_path / "marked.conllu"

    file.write_text(conllu(SOLD.strip() + " ; 2 eat.01 1=ARG3 3=ARGM-LOC\n" + SOLD, layout), "utf-8")
    found = [p for _, p in label_file(load(models / "up.model"), InputFile(file), keep_predicates=True)]
    assert found == [
        list(s.propositions) for s in sentences(SOLD.strip() + "; 2 sell.01 1=ARG0 4=ARG1\n" + SOLD)
    ]


def test_malformed_sentences_are_named_and_the_rest_is_labelled(label):
    good = conllu(SOLD)
    unparsed = "1\tJo\t_\t_\t_\t_\t_\t_\t_\t_\n2\tran\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    huge = conllu("a/a/VERB/0/root " * 1001)
    result = label(good + good.replace("\t4\tamod", "\t9\tamod") + unparsed + good + huge)
    assert (result.returncode, result.stdout.count("sell.01")) == (1, 2)
    assert result.stderr.splitlines() == [
        "lexgraph: standard input:8: head '9' is not a word of the sentence",
        "lexgraph: standard input:11: sentence has no tree; run a dependency parser on it first",
        "lexgraph: standard input:19: sentence is over the limit of 1,000 words; split it",
    ]


def test_another_parser_s_relations_and_tags_are_refused(label):
    tagless = conllu("Jo/Jo/NNP/2/nsubj sold/sell/VBD/0/root")
    result = label((INPUTS / "spacy-labels.conllu").read_text() + tagless)
    assert (result.returncode, result.stdout) == (1, "")
    assert "not relations of Universal Dependencies: pobj, prep;" in result.stderr
    assert "no universal parts of speech" in result.stderr


def test_text_in_another_language_gets_a_warning(label):
    german = "Das/der/PRON/3/nsubj war/sein/AUX/3/cop gut/gut/ADJ/0/root"
    assert "another language" in label(conllu(german)).stderr
    assert label(conllu(ENGLISH)).stderr == ""


def test_a_phrase_leaves_out_the_clause_that_its_noun_is_in(sample_graph):
    def phrase(sentence, proposition):
        return (
            Reader(sample_graph)
            .read(as_annotation(sentence, [proposition], "pb"))
            .propositions[0]
            .arguments[0]
            .text
        )

    (held,) = sentences(
        "Look/look/VERB/0/root in/in/ADP/4/case a/a/DET/4/det crate/crate/NOUN/1/obl holding/hold/VERB/4/acl"
        " ; 5 hold.01 4=ARG0"
    )
    (copular,) = read_conllu(InputFile(INPUTS / "copula-span.conllu"))
    assert [phrase(sentence, held.propositions[0]) for sentence in (copular, held)] == ["a crate", "a crate"]


def test_columns_are_labelled_as_they_are_declared(label, tmp_path):
    result = label(
        (INPUTS / "conllup-merged.conllup").read_text().replace("kaufen", "buy"), "--keep-predicates"
    )
    (found := tmp_path / "found.conllu").write_text(result.stdout)
    assert [p[:2] for sentence in read_conllu(InputFile(found)) for p in sentence.propositions] == [
        (2, "buy.01")
    ]


def test_labelling_starts_before_the_file_is_read(models, tmp_path):
    file = tmp_path / "long.conllu"
    file.write_bytes(conllu(SOLD).encode() * 5000 + b"\xff")
    stream = label_file(load(models / "up.model"), InputFile(file))
    assert next(stream)[1][0].roleset == "sell.01"
    with pytest.raises(InputError, match=r":25001: not UTF-8"):
        list(stream)


def test_json_gives_each_argument_its_meaning(label):
    (sentence,) = json.loads(label(conllu(SOLD), "--format", "json").stdout)
    seller, goods = sentence["propositions"][0]["arguments"]
    assert goods["text"] == sentence["text"][goods["start"] : goods["end"]] == "red hats"
    assert seller["verbnet"][0]["role"] == "Agent"
    assert seller["framenet"][0] == {"frame": "Commerce_sell", "element": "Seller", "origin": "stated"}
    assert (seller["metaroles"], goods["metaroles"]) == (["Seller"], ["Goods"])
    assert json.loads(label("", "--format", "json").stdout) == []


def test_thresholds_choose_among_an_arguments_meanings(label):
    def payer(*options):
        paid = conllu("Jo/Jo/PROPN/2/nsubj paid/pay/VERB/0/root cash/cash/NOUN/2/obj\n")
        (sentence,) = json.loads(label(paid, "--format", "json", *options).stdout)
        argument = sentence["propositions"][0]["arguments"][0]
        return {link["origin"] for link in argument["verbnet"] + argument["framenet"]}, argument["metaroles"]

    assert payer() == ({"stated", "curated"}, ["Buyer"])
    assert payer("--stated-only") == payer("--min-confidence", "1") == ({"stated"}, [])


def test_one_query_finds_purchases_however_they_are_put(label, cli, sample_graph_folder, tmp_path):
    english, finnish = tmp_path / "english.ttl", tmp_path / "finnish.ttl"
    english.write_text(label(conllu(ENGLISH), "--format", "turtle").stdout, "utf-8")
    finnish.write_text(label(conllu(FINNISH), "--format", "turtle", layout="finnish").stdout, "utf-8")
    answer = cli(
        "query",
        "purchases",
        "--data",
        english,
        "--data",
        finnish,
        "--format",
        "csv",
        graph=sample_graph_folder,
    )
    assert {line.rpartition(",")[0] for line in answer.stdout.splitlines()[1:]} == {
        "Ann,tea,from Bo,bought",
        "to Cy,figs,Bo,sold",
        ",Rice,,sold",
        ",of tea,,sale",
        "Ed,,,payment",
        "Ollille,teen,Anu,myi",
        "Olli,kalan,Anulta,osti",
    }


def test_text_stays_text_in_rdf(label):
    form = 'a">\\.<b'
    triples = parse(
        label(conllu(SOLD).replace("Jo", form), "--format", "ntriples").stdout, RdfFormat.N_TRIPLES
    )
    assert form in {triple.object.value for triple in triples}


def test_training_is_seeded(cli, models, sample_graph_folder, tmp_path):
    model = tmp_path / "again.model"
    model.write_bytes((models / "up.model").read_bytes())
    assert cli("train", model, models / "finnish.conllu", graph=sample_graph_folder).returncode == 0
    assert model.read_bytes() == (models / "finnish.model").read_bytes()


def test_training_does_not_overwrite_a_corpus(cli, models, sample_graph_folder):
    corpus = models / "up.conllu"
    before = corpus.read_bytes()
    result = cli("train", corpus, models / "up-english.conllu", graph=sample_graph_folder)
    assert (result.returncode, corpus.read_bytes()) == (1, before)
    assert "is not a model" in result.stderr


def test_what_cannot_be_learnt_from(models, tmp_path):
    (tmp_path / "plain.conllu").write_text(conllu(SOLD))
    (tmp_path / "notes.txt").write_text("Jo sold hats.")
    for paths, cause in (
        ([tmp_path / "plain.conllu"], "no predicates"),
        ([tmp_path / "notes.txt"], "not CoNLL-U"),
        ([INPUTS / "quote-2.1.5.conllu"], "convert it with `lexgraph migrate`"),
        ([models], "train a model on each"),
    ):
        with pytest.raises(LexgraphError, match=cause):
            training_sentences(paths, [])


def test_a_sentence_with_an_unconverted_predicate_is_not_learnt_from(tmp_path):
    rows = (INPUTS / "quote-2.1.5.conllu").read_text().split("\n", 1)[1]
    path, passed_over = tmp_path / "migrated.conllu", []
    path.write_text(f"# propbank_release = 3.4\n# propbank_unconverted = 2.1.5 2\n{rows}{rows}")
    assert [sentence.line for sentence in training_sentences([path], passed_over)] == [8]
    assert passed_over == [f"the sentences of {path} that are not fully migrated (1)"]


class _Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_model_file_is_only_data(models, tmp_path):
    file, whole = tmp_path / "bad.model", (models / "up.model").read_bytes()
    for data in (
        pickle.dumps(_Touch(tmp_path / "ran")),
        whole[:-200],
        whole[:100] + b"xxxx" + whole[104:],
        b"",
    ):
        file.write_bytes(data)
        with pytest.raises(InputError, match="not a model"):
            load(file)
    assert not (tmp_path / "ran").exists()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("lexgraph-model.json", '{"format": 0}')
    with pytest.raises(InputError, match="run `lexgraph train` again"):
        load(file)
