import gzip
import json
import re
import shlex
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

import lexgraph
from lexgraph.annotations.formats import format_of, read_annotations
from lexgraph.archives import InputFile
from lexgraph.errors import InputError, LexgraphError, OutputExistsError
from lexgraph.web.app import create_app
from lexgraph.web.site import Site
from tests.label.spans.texts import CORPUS, TEXT, WORDS, annotations, propositions
from tests.label.texts import ENGLISH, conllu
from tests.web.conftest import Reader

INPUTS = Path(__file__).parents[2] / "inputs"
GOLD = propositions(annotations(CORPUS))


@pytest.fixture(scope="module")
def labeller(model, sample_graph):
    return lexgraph.labeller(model, sample_graph)


@pytest.fixture
def label(run, model):
    return lambda *arguments, **options: run("label", model, *arguments, **options)


def read(path):
    return list(read_annotations(file := InputFile(path), format_of(file)))


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_plain_text_gets_its_predicates_rolesets_and_spans(label, tmp_path):
    result = label(saved(tmp_path / "shop.txt", TEXT))
    assert (result.exit_code, result.stderr) == (0, "")
    assert propositions(read(saved(tmp_path / "found.auto_conll", result.stdout))) == GOLD


def test_the_installed_command_reads_standard_input(cli, model):
    result = cli("label", model, "-", input=TEXT)
    assert (result.returncode, result.stderr, result.stdout.count("(V*")) == (0, "", 6)


@pytest.mark.parametrize(
    "spelt",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\n", 3).replace(" ", " \N{NO-BREAK SPACE}"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_text_as_people_save_it_gives_the_same_labels(label, tmp_path, spelt):
    clean = label(saved(tmp_path / "clean" / "shop.txt", TEXT)).stdout
    assert label(saved(tmp_path / "shop.txt", spelt(TEXT))).stdout == clean


@pytest.mark.parametrize("format", ["conll2012", "conll2005", "conllup", "bio-json"])
def test_the_output_feeds_the_other_commands(label, run, tmp_path, format):
    label(saved(tmp_path / "shop.txt", TEXT), "--format", format, "--output", tmp_path / "out")
    (found,) = (tmp_path / "out").glob("shop.*")
    spans = [[p[3] for p in sentence] for sentence in propositions(read(found))]
    assert [each for each in spans if each] == [[p[3] for p in sentence] for sentence in GOLD if sentence]
    assert run("corpus", "add", "found", found, "--workspace", tmp_path / "workspace").exit_code == 0
    assert run("check", found).exit_code == 0
    assert "Buyer" in run("convert", found, "--to", "framenet").stdout
    assert "green tea" in run("events", "buy.01", found).stdout


def test_a_sentence_on_the_command_line_gives_a_table(label):
    rows = [line.split() for line in label("Bo sold the figs to Cy.").stdout.splitlines()]
    assert ["sell.01", "sold"] in rows
    assert next(row for row in rows if row[:1] == ["ARG2"])[:4] == ["ARG2", "to", "Cy", "Recipient"]


@pytest.mark.parametrize("name", ["absent.txt", "my notes.txt"])
def test_a_mistyped_file_is_not_taken_for_a_sentence(label, name):
    with pytest.raises(InputError, match=name):
        label(name)


def test_json_points_into_the_user_s_own_text(label, tmp_path):
    text = "🙂 Good morning.\r\n\r\n  Ann bought green\r\ntea from Bo."
    _, sentence = json.loads(label(saved(tmp_path / "shop.txt", text), "--format", "json").stdout)
    (proposition,) = sentence["propositions"]
    goods = proposition["arguments"][1]
    assert text[goods["start"] : goods["end"]] == goods["text"] == "green\r\ntea"
    assert (goods["lemma"], goods["framenet"][0]["element"], sentence["line"]) == ("tea", "Goods", 3)


def test_rdf_parses_whatever_the_text_holds(label):
    rdf = label("-", "--format", "turtle", input='Ann bought green tea from Bo.\n\n"<a> \\ .').stdout
    assert {"green tea", '"<a> \\ .'} <= {triple.object.value for triple in parse(rdf, RdfFormat.TURTLE)}


def test_annotation_keeps_its_words_and_format(label, corpus, tmp_path):
    assert propositions(read(saved(tmp_path / "again", label(corpus).stdout))) == GOLD
    parsed = saved(tmp_path / "parsed.conllu", conllu(ENGLISH))
    found = read(saved(tmp_path / "found.conllu", label(parsed).stdout))
    assert [word[:10] for each in found for word in each.words] == [w for s in read(parsed) for w in s.words]
    assert [(str(f.label), f.head) for f in found[5].predicates[0].fillers] == [("ARG0", 1), ("ARG1", 4)]


@pytest.mark.parametrize(
    "name",
    ["amr-corpus.amr", "bio-json.json", "conll2009.conll09", "conllup-merged.conllup"],
)
def test_every_format_gives_its_words(label, tmp_path, name):
    result = label(INPUTS / name)
    assert result.exit_code == 0, result.stderr
    assert all(each.has_words for each in read(saved(tmp_path / name.replace(".amr", ""), result.stdout)))


def test_a_file_without_words_says_how_to_fill_it(label):
    with pytest.raises(InputError, match="give its CoNLL-U with --words"):
        label(INPUTS / "conll2005.props")


def test_kept_predicates_are_the_only_ones(label, corpus, tmp_path):
    unmarked = corpus.read_text("utf-8").replace("sell.01", "eat.01")
    found = label(saved(tmp_path / "shop.gold_conll", unmarked), "--keep-predicates").stdout
    assert propositions(read(saved(tmp_path / "found", found))) == GOLD
    result = label("-", "--keep-predicates", input=TEXT)
    assert "(V*" not in result.stdout and "marks no predicates" in result.stderr


def test_a_sentence_longer_than_the_encoder_takes_is_labelled_whole(labeller):
    (sentence,) = labeller.label("Good morning " * 200 + WORDS[0], lines=True)
    assert sentence.text.endswith(WORDS[0]) and len(sentence.text.split()) == 407


def test_a_sentence_over_the_limit_is_named_and_the_rest_is_labelled(label):
    result = label("-", "--lines", input=f"{WORDS[0]}\n{'tea ' * 1001}\n{WORDS[1]}\n")
    assert (result.exit_code, result.stdout.count("(V*")) == (1, 2)
    assert "standard input:2: sentence is over the limit of 1,000 words" in result.stderr


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00\x00", b"%PDF-1.7\n", "Ann bought tea.".encode("utf-16")])
def test_what_is_no_plain_text_is_refused(label, tmp_path, data):
    with pytest.raises(LexgraphError, match=r"essay\.txt"):
        label(saved(tmp_path / "essay.txt", data))


@given(st.lists(st.sampled_from([*" ".join(WORDS).split(), "\n\n", "\r\n", "-", "é🙂", "\x00", "(", "*"])))
def test_arguments_are_the_roleset_s_own_and_never_overlap(labeller, words):
    text = " ".join(words)
    for sentence in labeller.label(text):
        assert text[sentence.start : sentence.end] == sentence.text
        for proposition in sentence.propositions:
            phrases = [proposition, *proposition.arguments]
            assert all(text[phrase.start : phrase.end] == phrase.text for phrase in phrases)
            assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(phrases, 2))
            numbered = [a.label for a in proposition.arguments if a.label[-1].isdigit()]
            assert len(set(numbered)) == len(numbered) and set(numbered) <= set(proposition.meaning.roles)


def cuts(start, end):
    """Every set of spans that do not overlap."""
    if start == end:
        return [[]]
    return cuts(start + 1, end) + [
        [(start, last), *rest] for last in range(start, end) for rest in cuts(last + 1, end)
    ]


@given(st.integers(1, 5), st.integers(0, 1000))
def test_a_span_s_probability_is_summed_over_all_cuts(torch, length, seed):
    from lexgraph.label.spans.network import span_probabilities

    scores = torch.randn(length, length, generator=torch.Generator().manual_seed(seed))
    ways = cuts(0, length)
    chances = torch.tensor([float(sum(scores[span] for span in way)) for way in ways]).softmax(0)
    expected = torch.zeros(length, length)
    for way, chance in zip(ways, chances, strict=True):
        for span in way:
            expected[span] += chance
    possible = scores.where(torch.ones_like(scores, dtype=torch.bool).triu(), -1e4)
    assert torch.allclose(span_probabilities(possible[None])[0], expected, atol=1e-5)


@pytest.fixture
def texts(tmp_path):
    saved(tmp_path / "texts" / "first.txt", TEXT)
    saved(tmp_path / "texts" / "more" / "second.txt", WORDS[1])
    return tmp_path / "texts"


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.auto_conll")}


def test_a_folder_is_labelled_once_and_again_where_it_changed(label, texts, tmp_path):
    out = tmp_path / "out"
    assert "Files labelled: 2." in label(texts, "-o", out).stderr
    assert contents(out)["first.auto_conll"] == label(texts / "first.txt").stdout
    saved(texts / "more" / "second.txt", WORDS[0])
    assert "Files labelled: 1. Already labelled: 1." in label(texts, "-o", out).stderr
    assert "bought" in contents(out)["more/second.auto_conll"]


def test_a_corrected_output_is_not_replaced(label, texts, tmp_path):
    label(texts, "-o", tmp_path / "out")
    corrected = saved(tmp_path / "out" / "first.auto_conll", "corrected by hand")
    with pytest.raises(OutputExistsError):
        label(texts, "-o", tmp_path / "out")
    assert corrected.read_text() == "corrected by hand"


def test_one_bad_file_does_not_stop_the_others(label, texts, tmp_path):
    saved(texts / "broken.txt", b"Ann bought \xff tea.")
    result = label(texts, "-o", tmp_path / "out")
    assert result.exit_code == 1 and "broken.txt" in result.stderr
    assert len(contents(tmp_path / "out")) == 2


@pytest.mark.parametrize("format", ["conll2012", "json"])
def test_a_cluster_writes_the_same_files(label, texts, tmp_path, format):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        label(texts, "-o", tmp_path / "far", "--format", format, "--scheduler", cluster.scheduler_address)
    label(texts, "-o", tmp_path / "near", "--format", format)
    far, near = (
        [file.read_text() for file in sorted(tmp_path.glob(f"{at}/**/[fs]*.*"))] for at in ("far", "near")
    )
    assert far == near and len(far) == 2


def test_the_explorer_labels_a_typed_sentence(model, sample_graph_folder, tmp_path):
    reader = Reader(create_app(Site(sample_graph_folder, tmp_path, model=model)), "http://localhost")
    assert reader.page("/").find(".//form[@action='/label']") is not None
    page = reader.text("/label?text=Bo sold the figs to Cy.")
    assert "sell.01" in page and all(word in page for word in ("to Cy", "Recipient", "Buyer"))
    marked_up = reader.page("/label?text=Bo sold <script>figs</script> to Cy.")
    assert not marked_up.findall(".//main//script")
    assert "up to 1,000 characters" in reader.text("/label?text=" + "a" * 1001, 400)


def test_a_particle_is_shown_with_its_verb(label, model, sample_graph_folder, tmp_path):
    text = "Di looked up words."
    assert "looked up" in label(text).stdout.split("look_up.05")[1]
    (proposition,) = json.loads(label(text, "--format", "json").stdout)[0]["propositions"]
    assert [text[each["start"] : each["end"]] for each in (proposition, *proposition["parts"])] == [
        "looked",
        "up",
    ]
    reader = Reader(create_app(Site(sample_graph_folder, tmp_path, model=model)), "http://localhost")
    assert "looked up: look_up.05" in reader.text(f"/label?text={text}")


def test_the_explorer_needs_a_model_that_reads_text(models, sample_graph_folder, tmp_path):
    reader = Reader(create_app(Site(sample_graph_folder, tmp_path)), "http://localhost")
    assert "serve --model" in reader.text("/label", 404)
    with pytest.raises(LexgraphError, match="needs parsed sentences"):
        Site(sample_graph_folder, tmp_path, model=models / "up.model")


def test_the_manual_s_examples_run(
    run, model, corpus, encoder, texts, sample_graph_folder, tmp_path, monkeypatch, capsys
):
    """With the tiny model in place of the one that takes half an hour."""
    manual = (INPUTS.parents[1] / "docs" / "labelling.md").read_text("utf-8").partition("## Label parsed")[0]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXGRAPH_GRAPH", str(sample_graph_folder))
    monkeypatch.setenv("LEXGRAPH_WORKSPACE", str(tmp_path / "workspace"))
    for name, source in {
        "english.model": model,
        "gold.gold_conll": corpus,
        "corpus.gold_conll": corpus,
    }.items():
        shutil.copy(source, name)
    shutil.copy(texts.rename("stories") / "first.txt", "story.txt")
    commands = re.findall(
        r"^lexgraph (?!train english)(.*?)(?: > (.*))?$",
        "".join(re.findall(r"```sh.*?```", manual, re.S)),
        re.M,
    )
    assert len(commands) > 5
    for command, target in commands:
        result = run(*shlex.split(re.sub(r"--encoder \S+", f"--encoder {encoder} --epochs 1", command)))
        assert result.exit_code == 0, command
        saved(tmp_path / (target or "printed"), result.stdout)
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1].replace("Omar sold the oars to Lena.", WORDS[1]))
    assert "sell.01 ARG1 the figs" in capsys.readouterr().out
