"""The formats of PropBank's labels: reading, rewriting in place, writing anew, and filling in words."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import data
from lexgraph.annotations.amr import read_amr
from lexgraph.annotations.formats import FORMATS, ReadingOptions, find_sources, format_of, read_annotations
from lexgraph.annotations.instances import read_instances
from lexgraph.annotations.records import FORM, Annotation, Change, Filler, Predicate, changed, stop, words_of
from lexgraph.annotations.rewriting import Relabelled, Rewriter
from lexgraph.annotations.words import find_words
from lexgraph.annotations.writing import WRITTEN, write_annotations
from lexgraph.archives import InputFile
from lexgraph.checker import check
from lexgraph.corpus.api import Corpora
from lexgraph.errors import InputError
from lexgraph.ids import Label
from lexgraph.migration import Converter, migrate_file

INPUTS = Path(__file__).parents[1] / "inputs"
EXAMPLES = {
    "conll2005.props": "conll2005",
    "conll2009.conll09": "conll2009",
    "conll2012.gold_conll": "conll2012",
    "bio-json.json": "bio-json",
    "amr-corpus.amr": "amr",
}
TREEBANK = """# sent_id = news-doc_01-0001
1 Ines Ines PROPN NNP _ 2 nsubj _ _
2 founded found VERB VBD _ 0 root _ _
3 clubs club NOUN NNS _ 2 obj _ _
"""


@pytest.fixture(scope="module")
def file_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")

    def write(text, name="file"):
        (folder / name).write_bytes(text.encode())
        return InputFile(folder / name)

    return write


def tabbed(text):
    return "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in text.splitlines(True))


def instances(file, **options):
    return list(read_instances(file, format_of(file), ReadingOptions(**options), stop))


@pytest.mark.parametrize(("name", "format"), EXAMPLES.items())
@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_format_is_told_by_its_content_however_it_is_saved(file_of, name, format, start, ending):
    file = file_of(start + (INPUTS / name).read_text().replace("\n", ending))
    [instance] = instances(file)
    assert (format_of(file), instance.lemma) == (format, "sell")
    assert [argument.role for argument in instance.arguments] == ["ARG0", "ARG1"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_format_works_in_check_migrate_and_corpora(sample_graph, tmp_path, name):
    text = (INPUTS / name).read_text()
    (wrong := tmp_path / name).write_text(text.replace("ARG1", "ARG6").replace("A1", "A6"))
    assert check(sample_graph, INPUTS / name) == []
    assert [problem.code for problem in check(sample_graph, wrong)] == ["argument-undefined"]

    converter, new = Converter(sample_graph, "3.1"), tmp_path / "new"
    assert migrate_file(converter, INPUTS / name, new).converted == 1
    with pytest.raises(InputError, match="needs no migration"):
        migrate_file(converter, new, tmp_path / "twice")

    corpora = Corpora(tmp_path / "workspace", sample_graph)
    corpora.add("mine", new)
    assert corpora.profile("sell.01").instances == 1
    numbered = corpora.compare(INPUTS / name, wrong).scores["numbered"]
    assert (numbered.correct, numbered.gold) == (1, 2)


@st.composite
def annotations(draw):
    count = draw(st.integers(2, 9))
    forms = draw(
        st.lists(st.sampled_from(["cat", "é", "(", "*", '"', "-", "7"]), min_size=count, max_size=count)
    )
    predicates = []
    for word in sorted(draw(st.sets(st.integers(1, count), min_size=1, max_size=3))):
        fillers, first = [], 1
        while first <= count:
            last = min(first + draw(st.integers(0, 2)), count)
            if not first <= word <= last and draw(st.booleans()):
                role, prefix = (
                    draw(st.sampled_from(["ARG0", "ARG1", "ARGM-TMP"])),
                    draw(st.sampled_from(["", "R-", "C-"])),
                )
                fillers.append(Filler(Label(role, prefix), last, (first, last)))
            first = last + 1
        predicates.append(Predicate(word, "look_up.05", tuple(fillers)))
    return Annotation(words_of(["We", *forms[1:]]), tuple(predicates))


def held_by(format, annotation):
    holds = FORMATS[format].holds or ("heads", "spans")
    blank = {"head": 0} if "heads" not in holds else {"span": None} if "spans" not in holds else {}
    predicates = (
        p._replace(fillers=tuple(f._replace(**blank) for f in p.fillers)) for p in annotation.predicates
    )
    return annotation._replace(predicates=tuple(predicates))


def labels_of(annotation):
    return [(p.word, p.roleset, [filler[:3] for filler in p.fillers]) for p in annotation.predicates]


class Swapper(Rewriter):
    change = Change("sell.01", {"ARG0": "ARG1", "ARG1": "ARG0"})

    def relabel(self, file, annotation):
        return Relabelled({0: self.change})


@given(annotations(), st.sampled_from(WRITTEN), st.sampled_from(["\n", "\r\n"]))
def test_what_is_written_is_read_back_and_rewritten_in_place(file_of, annotation, format, ending):
    annotation = held_by(format, annotation)
    text = "".join(write_annotations([annotation] * 2, format)).replace("\n", ending)
    found = format_of(file := file_of(text, f"file{FORMATS[format].suffixes[0]}"))
    assert FORMATS[found].read is FORMATS[format].read
    for read in list(read_annotations(file, found))[1:]:
        assert (labels_of(read), read.release or read.usual_release) == (labels_of(annotation), "3.1")
        assert [word[FORM] for word in read.words] == [word[FORM] for word in annotation.words]

    rewritten = b"".join(Swapper().rewritten(file, found)).decode()
    first, *others = annotation.predicates
    wanted = annotation._replace(predicates=(changed(annotation, first, Swapper.change), *others))
    assert [labels_of(each) for each in read_annotations(file_of(rewritten), found)] == [
        labels_of(wanted)
    ] * 2
    assert rewritten.count(ending) == text.count(ending)


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"indent": 0}, {"separators": (",", ":")}])
def test_json_keeps_its_layout_when_it_is_rewritten(file_of, layout):
    def sentence(first, second, **more):
        verb = {
            "description": f'[{first}: "tags"] [V: sold] [{second}: é]',
            "tags": [f"B-{first}", "B-V", f"I-{second}"],
        }
        return {"words": ['"tags"', "sold", "é"], "verbs": [verb | more], "tags": ["B-ARG0"]}

    before, after = sentence("ARG0", "ARG1", frame="buy.01"), sentence("ARG1", "ARG0", frame="sell.01")
    file = file_of(json.dumps([before] * 2, **layout))
    assert b"".join(Swapper().rewritten(file, "bio-json")).decode() == json.dumps([after] * 2, **layout)


@pytest.mark.parametrize(
    ("format", "text", "line", "cause"),
    [
        ("conll2005", "- (A0*\nsell (V*)\n", 1, "the span of ARG0 is not closed"),
        ("conll2005", "- *)\nsell (V*)\n", 1, "closes a span that is not open"),
        ("conll2005", "buy (A0*)\nsell (V*)\n", 1, "2 predicates, but 1 columns"),
        ("conll2005", "- (Seller*)\nsell (V*)\n", 1, "not an argument label"),
        ("conll2012", "d 0 0 a X * - - *\nd 0 2 b X * go go.01 (V*)\n", 2, "word number '2'"),
        ("conll2012", "d 0 0 a X * - - (V*)\nd 0 1 b X * go go.01 *\n", 2, "its V on word 1"),
        ("conll2009", "1 a _ _ _ _ _ _ 0 0 X X Y _\n", 1, "no roleset in PRED"),
        ("conll2009", "1 a _ _ _ _ _ _ 5 5 X X _ _\n", 1, "head '5' is not a word"),
        ("bio-json", '{"words": ["a"], "verbs": [{"tags": []}]}\n', 1, "one for each of the 1 words"),
        ("bio-json", '{"words": ["a"], "verbs": [{"tags": ["O"]}]}\n', 1, "has no B-V"),
        ("bio-json", '{"words": [], "verbs": []}\n{"words": \n', 2, "not JSON"),
    ],
)
def test_a_bad_record_is_named_with_its_line(file_of, format, text, line, cause):
    errors = []
    list(read_annotations(file_of(text), format, errors.append))
    assert [(error.line, cause in error.cause) for error in errors] == [(line, True)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CoNLL-2008", "1\tInes\tines\tNNP\tNNP\tInes\tines\tNNP\t2\tSBJ\t_\tA0\n"),
        ("brat", "T1\tARG0 0 4\tInes\n"),
        ("BIO tags in plain text", "1 Ines sold ||| B-ARG0 B-V\n"),
        ("MRP JSON", '{"id": "1", "framework": "amr", "nodes": []}\n'),
        ("NAF", '<?xml version="1.0"?>\n<NAF><srl/></NAF>'),
        ("Penn Treebank brackets", "( (S (NP (NNP Ines)) (VP (VBD left))))\n"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_its_name(file_of, name, text):
    with pytest.raises(InputError, match=f"is {name}.*does not read"):
        find_sources([file_of(text).path])


def test_the_nouns_of_conll2009_are_nombanks_and_a_preposition_is_no_filler(file_of):
    rows = [
        "1 sale sale sale NN NN _ _ 0 0 ROOT ROOT Y sale.01 _",
        "2 of of of IN IN _ _ 1 1 NMOD NMOD _ _ A1",
    ]
    [instance] = instances(file_of("\n".join([*rows, "3 oars oar oar NNS NNS _ _ 2 2 PMOD PMOD _ _ _"])))
    [argument] = instance.arguments
    assert (instance.roleset, argument.head, argument.marker, argument.word) == ("nb:sale.01", 2, "of", "oar")


def test_bare_words_get_heads_and_an_inflected_verb_its_roleset(sample_graph, file_of, tmp_path):
    words, tags = (
        ["The", "old", "man", "of", "Oslo", "pays", "for", "two", "kayaks"],
        ["B-ARG0", *["I-ARG0"] * 4, "B-V", "B-ARG3", "I-ARG3", "I-ARG3"],
    )
    file = file_of(json.dumps({"verbs": [{"tags": tags}], "words": words}))
    assert [(a.word, a.marker) for a in instances(file)[0].arguments] == [("man", ""), ("kayaks", "for")]
    (corpora := Corpora(tmp_path, sample_graph)).add("mine", file.path)
    assert corpora.profile("pay.01").instances == 1


def test_a_graph_keeps_its_negation_names_and_inverse_roles(file_of):
    graph = '(k / kayak :ARG1-of (s / sell-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ines"))))'
    [instance] = instances(file_of(f"# ::snt Kayaks that Ines never sold.\n{graph}"))
    assert (instance.position, instance.text) == (5, "Kayaks that Ines never sold.")
    fillers = [(argument.role, argument.word, argument.head) for argument in instance.arguments]
    assert fillers == [("ARG0", "ines", 3), ("ARG1", "kayak", 1), ("ARGM-NEG", "not", 0)]


def test_umr_keeps_its_language_and_may_start_a_concept_with_a_hash(file_of):
    assert "#Recip" in [concept.name.text for concept in read_amr(InputFile(INPUTS / "umr-hash-concept.umr"))]
    latin = (INPUTS / "umr-other-language.umr").read_text()
    found = [instances(file_of(latin, name))[0] for name in ("x.umr", "latin_umr-0001.umr")]
    assert [(each.language, each.roleset) for each in found] == [("und", "umr:emo.01"), ("la", "umr:emo.01")]


@pytest.mark.parametrize("id", ["news-doc_01-0001", "7"])
def test_a_masked_file_takes_its_words_by_name_or_in_order(file_of, id):
    words = find_words(file_of(tabbed(TREEBANK.replace("news-doc_01-0001", id)), f"{id}.conllu").path)
    for file in (INPUTS / "skel-beside-prop/doc_01.gold_skel", INPUTS / "conll2005.props"):
        [instance] = instances(InputFile(file), words=words)
        assert [(a.word, a.function) for a in instance.arguments] == [("ines", "subject"), ("club", "object")]


def test_words_that_do_not_fit_are_never_used(file_of):
    words = find_words(file_of(tabbed(TREEBANK.replace("news-doc_01-0001", "x1")), "x1.conllu").path)
    with pytest.raises(InputError, match="sentence x1 has 4 words, but 3 in --words"):
        instances(InputFile(INPUTS / "conllup-up2.conllup"), words=words)
    with pytest.raises(InputError, match="not as many or as long"):
        instances(file_of("sell (V*)\n"), words=words)


def test_a_document_in_two_formats_counts_once(tmp_path):
    added = Corpora(tmp_path).add("mine", shutil.copytree(INPUTS / "skel-beside-prop", tmp_path / "both"))
    assert added.totals.instances == 1
    assert added.unknown_files[0].endswith("doc_01.gold_skel (it repeats its .prop file)")


def test_the_english_web_treebank_has_its_published_predicates():
    file = InputFile(data.file("corpora/en_ewt-dev.gold_conll.gz"))
    assert sum(len(annotation.predicates) for annotation in read_annotations(file, format_of(file))) == 4976


def test_the_verb_of_a_span_of_several_words_is_the_one_named(file_of):
    verb = {"verb": "date", "tags": ["B-V", "I-V"]}
    [instance] = instances(file_of(json.dumps({"verbs": [verb], "words": ["up", "date"]})))
    assert instance.position == 2


def test_a_concordance_shows_concepts_and_the_spans_of_a_file_without_words(sample_graph, tmp_path):
    (corpora := Corpora(tmp_path, sample_graph)).add(
        "x", INPUTS / "amr-corpus.amr", INPUTS / "conll2005.props"
    )
    lines = [line.arguments for line in corpora.concordance("sell.01")]
    assert lines == [[("ARG0", "girl"), ("ARG1", "kayak")], [("ARG0", "1"), ("ARG1", "3")]]
