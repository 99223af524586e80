import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgraph
from lexgraph import ingest
from lexgraph.errors import InputError
from lexgraph.sources import Archive

SAMPLE = Path(lexgraph.__file__).with_name("sample")


def read_verbs(text, **options):
    with TemporaryDirectory() as folder:
        shutil.copy(SAMPLE / "wordnet/index.sense", folder)
        Path(folder, "data.verb").write_text(text, "utf-8")
        return ingest.read(Archive("wordnet", Path(folder), **options))


def read_tab(tmp_path, text):
    (tmp_path / "wn-data-xxx.tab").write_bytes(text.encode())
    return ingest.read(Archive("omw", tmp_path)).wordnets[0]


def test_a_verb_has_its_sense_keys_and_pointers():
    lexicon = ingest.read(Archive("wordnet", SAMPLE / "wordnet"))
    synsets = {synset.key: synset for synset in lexicon.synsets}
    buy = next(synset for synset in lexicon.synsets if "buy" in synset.lemmas)
    assert buy.sense_keys == ("buy%2:40:00::", "purchase%2:40:00::")
    assert buy.topic == "verb.possession"
    assert {name: synsets[key].lemmas[0] for name, key in buy.pointers} == {
        "hypernym": "get",
        "entailment": "pay",
        "antonym": "sell",
        "derivation": "buyer",
    }
    assert [found.sense_numbers[0] for found in lexicon.synsets if found.lemmas[0] == "move"] == [1, 2]
    assert ("bought", "buy", "v") in lexicon.inflections


def test_a_line_that_is_cut_short_is_named():
    with pytest.raises(InputError, match=r"data\.verb:2: not a line of WordNet's"):
        read_verbs("  1 licence\n00000012 40 v 01 buy 0 002 @ 000")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(["00000012", "40", "v", "01", "-1", "ff", "buy", "@", "000", "|"]), min_size=1)
)
def test_any_line_becomes_a_synset_or_a_finding(fields):
    lexicon = read_verbs("00000001 40 v " + " ".join(fields), skip_bad_files=True)
    assert len(lexicon.synsets) + len(lexicon.findings) == 1


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_words_of_verbs_are_read_from_another_language(tmp_path, start, newline):
    rows = [
        "# Small wordnet\tspa\thttps://example.org/\tCC BY 3.0 ",
        "00000001-v\tspa:lemma\tcomprar",
        "00000001-v\tspa:def\t0\tobtener pagando",
        "00000001-v\tspa:lemma:root\tcompr",
        "",
        "00000002-n\tlemma\tcanoa",
        "00000003-v\tlemma\tGAP!",
        "00000004-v\tlemma\tdar de comer",
    ]
    wordnet = read_tab(tmp_path, start + newline.join(rows))
    assert (wordnet.name, wordnet.language, wordnet.licence) == ("Small wordnet", "es", "CC BY 3.0")
    assert wordnet.verbs == (("wn:00000001-v", "comprar"), ("wn:00000004-v", "dar de comer"))


def test_a_wordnet_without_its_header_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"wn-data-xxx\.tab:1: the first line should be"):
        read_tab(tmp_path, "00000001-v\tlemma\tcomprar\n")


@pytest.mark.parametrize(
    ("rows", "line"),
    [("00000002-n\tlemma\tcanoa\n00000001-v lemma comprar", 3), ('"00000001-v"\t"lemma"\t"comprar"', 2)],
)
def test_a_row_in_another_format_is_not_passed_over(tmp_path, rows, line):
    with pytest.raises(InputError, match=f"tab:{line}: a row should be"):
        read_tab(tmp_path, f"# Small wordnet\tspa\thttps://example.org/\tMIT\n{rows}\n")


def test_counts_of_wordnet_3_0(real_lexicon):
    synsets = real_lexicon.synsets
    known = {synset.key for synset in synsets}
    assert Counter(key[-1] for key in known) == {"n": 82115, "v": 13767, "a": 7463 + 10693, "r": 3621}
    assert len({key for synset in synsets for key in synset.sense_keys}) == 25047
    assert {key for synset in synsets for _, key in synset.pointers} <= known
    assert all(all(synset.sense_numbers) for synset in synsets)


def test_counts_of_the_other_wordnets(real_lexicon):
    (finnish,) = (wordnet for wordnet in real_lexicon.wordnets if wordnet.language == "fi")
    assert (len(finnish.verbs), *(len(set(column)) for column in zip(*finnish.verbs, strict=True))) == (
        23237,
        13675,
        9976,
    )
    assert len(real_lexicon.wordnets) == 31
    assert all(len(wordnet.language) == 2 and wordnet.licence for wordnet in real_lexicon.wordnets)
