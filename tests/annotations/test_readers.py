import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.annotations.conllu import Proposition, read_conllu, write_sentence
from lexgraph.annotations.formats import format_of, read_annotations
from lexgraph.annotations.framenet import read_framenet
from lexgraph.annotations.head_columns import rewrite_conllu
from lexgraph.annotations.records import Change, Edit
from lexgraph.annotations.rewriting import patched
from lexgraph.annotations.rollenwechsel import read_rollenwechsel
from lexgraph.annotations.standoff import read_standoff, read_trees, rewrite_line
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label, parse_label

ROLES = st.sampled_from(["ARG0", "ARG1", "ARG2", "ARGA", "ARGM-TMP", "ARGM-LOC"])
NODES = st.tuples(st.integers(0, 300), st.integers(0, 9))
CHAINS = st.lists(st.lists(NODES, min_size=1, max_size=3), min_size=1, max_size=3)
WORD = "{}\tw\tw\tX\t_\t_\t{}\tdep\t_\t_\n"


@pytest.fixture(scope="module")
def file_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("readers") / "file"

    def write(text):
        path.write_bytes(text.encode())
        return InputFile(path)

    return write


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("A0", ("ARG0", "", "")),
        ("R-AM-LOC", ("ARGM-LOC", "R-", "")),
        ("PBArgM_tmp", ("ARGM-TMP", "", "")),
        ("ARG3-For", ("ARG3", "", "-For")),
        ("ARGM-H0-TMP", ("ARGM-TMP", "", "-H0")),
        ("C-V", ("rel", "C-", "")),
        ("LINK-SLC", ("LINK-SLC", "", "")),
    ],
)
def test_labels(written, label):
    assert parse_label(written) == label


@given(
    st.sampled_from(["gold buy buy.01 -----", "gold buy.01 vp--a", "buy 01"]),
    st.lists(st.tuples(CHAINS, ROLES), min_size=1, max_size=4),
    st.sampled_from([" ", "\t", "  "]),
)
def test_standoff_lines_keep_their_chains_and_spacing(file_of, columns, arguments, space):
    pointers = ["*".join(",".join(f"{t}:{h}" for t, h in link) for link in c) + f"-{r}" for c, r in arguments]
    text = " ".join(["a.mrg 3 4", columns, *pointers]).replace(" ", space)
    file = file_of(f"\ufeff{text}\r\n\r\n")
    [record] = read_standoff(file)
    assert (format_of(file), record.roleset, record.tree, record.token) == ("standoff", "buy.01", 3, 4)
    assert [(pointer.chain(), pointer.label.role) for pointer in record.pointers] == arguments
    rewritten = b"".join(patched(file, [Edit(1, rewrite_line(record, Change("buy.02", {"ARG1": "ARG7"})))]))
    assert rewritten.decode() == f"\ufeff{text}\r\n\r\n".replace("01", "02", 1).replace("ARG1", "ARG7")


@st.composite
def annotated_trees(draw):
    heads = [draw(st.integers(0, word)) for word in range(draw(st.integers(1, 12)))]
    words = st.integers(1, len(heads))
    propositions = []
    for predicate in sorted(draw(st.sets(words, min_size=1, max_size=3))):
        arguments = sorted(draw(st.dictionaries(words, ROLES.map(Label), max_size=3)).items())
        propositions.append(Proposition(predicate, "buy.01", tuple(arguments)))
    return "# text = w\n" + "".join(WORD.format(*pair) for pair in enumerate(heads, 1)), tuple(propositions)


@given(annotated_trees(), st.sampled_from(["finnish", "up", "up-english"]))
def test_every_layout_is_read_as_it_was_written_and_rewritten(file_of, tree, layout):
    text, propositions = tree
    [plain] = read_conllu(file_of(text))
    file = file_of(write_sentence(plain, propositions, layout))
    [sentence] = read_conllu(file)
    assert (plain.layout, sentence.layout, sentence.propositions) == ("plain", layout, propositions)
    assert write_sentence(sentence, (), "plain") == text + "\n"

    first, swap = propositions[0], {"ARG0": "ARG1", "ARG1": "ARG0"}
    [annotation] = read_annotations(file, "conllu")
    edits = sorted(rewrite_conllu(annotation, {0: Change("sell.01", swap)}, ()))
    [rewritten] = read_conllu(file_of(b"".join(patched(file, edits)).decode()))
    swapped = tuple((word, Label(swap.get(label.role, label.role))) for word, label in first.arguments)
    assert rewritten.propositions == (Proposition(first.predicate, "sell.01", swapped), *propositions[1:])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("2 w w X _ _ 1 dep _ _\n", "1 tab-separated columns"),
        (WORD.format(3, 1), "word id '3'"),
        (WORD.format(2, 9), "head '9'"),
        (WORD.format(2, 2), "cycle"),
        (WORD.format(2, 1).replace("dep\t_", "dep\t1:PBArg_0"), "no PBSENSE"),
    ],
)
def test_a_bad_sentence_is_named_by_its_line_and_skipped(file_of, bad, cause):
    errors, good = [], WORD.format(1, 0)
    sentences = list(read_conllu(file_of(f"{good}\n# note\n{good}{bad}\n\n{good}"), errors.append))
    assert [sentence.line for sentence in sentences] == [1, 8]
    assert [(error.line, cause in error.cause) for error in errors] == [(5, True)]


PIECES = [
    *"\t\n #()<>:*-_Y01",
    "buy.01",
    "0:1-ARG0",
    "PBSENSE=",
    "1:PBArg_0",
    "<s>",
    "</s>",
    WORD.format(1, 0)[:-1],
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused_by_name(file_of, text):
    file = file_of(text)
    for read in (read_standoff, read_conllu, read_trees, read_framenet, read_rollenwechsel):
        with contextlib.suppress(InputError):
            assert all(record is not None for record in read(file))


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_standoff, "x" * 2**21), (read_conllu, WORD.format(1, 0) * 6000), (read_trees, "(S " * 600)],
    ids=["line", "sentence", "depth"],
)
def test_limits(file_of, read, text):
    with pytest.raises(InputError, match="over"):
        list(read(file_of(text)))
