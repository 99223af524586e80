import random
import shutil

import pytest

from lexgraph import ingest
from lexgraph.errors import InputError
from lexgraph.ingest.valence import read_patterns
from lexgraph.sources import Archive

BUY = "fn:Commerce_buy/unit/22"


@pytest.fixture
def read(sample_sources, tmp_path):
    folder = shutil.copytree(sample_sources["framenet"], tmp_path / "framenet")
    file = folder / "lu" / "lu22.xml"
    original, frames = file.read_text("utf-8"), ingest.read(Archive("framenet", folder)).frames

    def patterns(edit=str, sentences=None, **options):
        file.write_bytes(edit(original).encode())
        archive = Archive("framenet", folder, **options)
        return dict(read_patterns(archive, frames, [] if sentences is None else sentences)), archive.findings

    return patterns


def test_the_commonest_pattern_comes_first_with_a_sentence(read):
    first, second = read()[0][BUY]
    assert first.units == (("Buyer", "NP", "Ext"), ("Goods", "NP", "Obj"), ("Money", "PP[for]", "Dep"))
    assert (first.sentences, second.sentences) == (2, 1)
    assert [(label, first.example.text[start:end]) for start, end, label in first.example.spans] == [
        *(("Buyer", "The club"), ("rel", "bought")),
        *(("Goods", "two new paddles"), ("Money", "for sixty euros")),
    ]


def test_a_verbs_sentences_are_kept_with_their_noun_phrases(read):
    sentences = []
    read(lambda text: text.replace('end="46" name="PP"', 'end="46" name="VPto"'), sentences)
    assert len(sentences) == 9
    text, spans = next(
        each for *unit, each in sentences if unit == ["fn:Commerce_buy", "buy"] and "club" in each.text
    )
    assert [(label, text[start:end]) for start, end, label in spans] == [
        *(("Buyer", "The club"), ("Goods", "two new paddles"))
    ]


def test_a_file_as_another_editor_saves_it(read):
    assert read(lambda text: "\ufeff" + text.replace("\n", "\r\n").replace('"', "'")) == read()


def test_offsets_count_characters_and_not_bytes_or_entities(read):
    example = read(lambda text: text.replace("Aino bought", "Ä&amp;nö bought"))[0][BUY][1].example
    assert [example.text[start:end] for start, end, _ in example.spans][:2] == ["Ä&nö", "bought"]


def test_a_sentence_whose_label_runs_past_it_is_not_chosen(read):
    first = read(lambda text: text.replace(" for sixty euros .", ""))[0][BUY][0]
    assert (first.sentences, first.example.text) == (2, "We bought it for a euro .")


def test_a_fault_is_named_by_its_line_or_skipped_when_asked(read, sample_sources):
    def broken(text):
        return text.replace('<annoSet ID="2201"/>', '<annoSet ID="2201" ID="1"/>')

    lines = (sample_sources["framenet"] / "lu" / "lu22.xml").read_text("utf-8").splitlines()
    line = next(n for n, text in enumerate(lines, 1) if '<annoSet ID="2201"' in text)
    with pytest.raises(InputError, match=rf"lu22\.xml:{line}: ill-formed XML"):
        read(broken)
    units, findings = read(broken, skip_bad_files=True)
    assert BUY not in units and len(units) == 2 and [each.code for each in findings] == ["file-skipped"]


def test_a_damaged_file_is_read_or_refused_and_never_crashes(read):
    chance, outcomes = random.Random(0), set()

    def damaged(text):
        start = chance.randrange(len(text))
        return text[:start] + text[start + chance.choice((1, 5, 40, len(text))) :]

    for _ in range(150):
        units, findings = read(damaged, skip_bad_files=True)
        assert (BUY in units) != bool(findings)
        examples = [pattern.example for pattern in units.get(BUY, ()) if pattern.example]
        assert all(0 <= start < end <= len(each.text) for each in examples for start, end, _ in each.spans)
        outcomes.add(bool(findings))
    assert outcomes == {True, False}


def test_a_verb_frame_may_be_for_one_word_of_its_synset(sample_sources, tmp_path):
    folder = shutil.copytree(sample_sources["wordnet"], tmp_path / "wordnet")
    text = (folder / "data.verb").read_text("utf-8")
    (folder / "data.verb").write_text(
        text.replace("01 + 08 00 | get by", "02 + 08 00 + 16 02 | get by"), "utf-8"
    )
    (synset,) = (
        each
        for each in ingest.read(Archive("wordnet", folder)).synsets
        if "purchase" in each.lemmas and each.frames
    )
    assert synset.frames == ((8, ""), (16, "purchase"))
