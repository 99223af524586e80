import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.annotations.plain_text import annotations_of, sentences


def forms(text, language="en", **options):
    return [" ".join(token.form for token in each) for each in sentences(text, language, **options)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Mr. Li didn't re-open it.\nHe's\nout...", ["Mr . Li did n't re-open it .", "He 's out ..."]),
        ("en", "A title\r\n\r\nIt cost $3.50 😀 today.", ["A title", "It cost $ 3.50 😀 today ."]),
        ("fi", "Hän osti EU:n vaa'an. Aamu-uninen myi.", ["Hän osti EU:n vaa'an .", "Aamu-uninen myi ."]),
        ("fr", "Il l’achète aujourd'hui.", ["Il l’ achète aujourd'hui ."]),
        ("zh", "我喜欢音乐。他学习中文。", ["我 喜欢 音乐 。", "他 学习 中文 。"]),
    ],
)
def test_sentences_and_words(language, text, expected):
    assert forms(text, language) == expected


def test_a_sentence_on_each_line():
    assert forms("we buy. really\nthey sell", by_line=True) == ["we buy . really", "they sell"]


@given(
    st.text("aB3.-'’ \n\r\t\u00a0\u0301😀中\"!ts", max_size=40), st.sampled_from(["en", "fr", "pt-br", "und"])
)
def test_every_character_is_in_one_token_at_its_place(text, language):
    tokens = [token for each in sentences(text, language) for token in each]
    assert all(token.form and text[token.start : token.end] == token.form for token in tokens)
    assert "".join(token.form for token in tokens) == "".join(text.split())


def test_annotations_know_their_lines():
    first, second = annotations_of("We buy.\n\nThey sell, too.")
    assert (first.line, second.line, second.comments) == (1, 3, ["# text = They sell, too."])
