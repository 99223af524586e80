"""Giving reviews, and the file that holds them."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.archives import File
from lexgraph.curate import review_file
from lexgraph.curate.entities import Entities, has_changed, labels
from lexgraph.curate.review_file import Review
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import whole_of
from lexgraph.places import REVIEWS_FILE

MONEY = ("pb:buy.01.ARG3", "frameElement", "fn:Commerce_buy.Money")
HEADER = "subject_id\tpredicate_id\tpredicate_modifier\tobject_id\n"


@pytest.mark.parametrize(
    ("subject", "target", "triple"),
    [
        ("buy.01.ARG3", "Commerce_buy.Money", MONEY),
        ("commerce_buy money", "Buy.01:arg3", MONEY),
        ("buy.01", "13.5.1", ("pb:buy.01", "verbClass", "vn:get-13.5.1")),
        ("buy.01", "get-13.5.1.purchase", ("pb:buy.01", "classMember", "vn:get-13.5.1.purchase")),
        ("buy.01 ARG0", "get-13.5.1 agent", ("pb:buy.01.ARG0", "thematicRole", "vn:get-13.5.1.Agent")),
        ("sell.01.ARG0", "buy.01.ARG2", ("pb:buy.01.ARG2", "sameParticipant", "pb:sell.01.ARG0")),
        ("buy.01", "ostaa.1", ("fi:ostaa.1", "translation", "pb:buy.01")),
        ("pay.01", "ostaa.1", ("fi:ostaa.1", "translation", "pb:pay.01")),
        ("nb:sale.01", "sell.01", ("nb:sale.01", "sourceVerb", "pb:sell.01")),
        ("buy.01", "00000143-v", ("pb:buy.01", "synset", "wn:00000143-v")),
    ],
)
def test_the_ends_say_which_link_is_meant(reviews, subject, target, triple):
    assert [review.triple for review in reviews.accept(subject, target)] == [triple]
    assert [review.triple for review in reviews.withdraw(subject, target)] == [triple]
    assert list(reviews) == []


@pytest.mark.parametrize(
    ("subject", "target", "note", "message"),
    [
        ("buy.01.ARG9", "Commerce_buy.Money", "", "buy.01 has no ARG9; it has ARG0"),
        ("buy.01.ARG0", "Commerce_buy", "", "no link can join"),
        ("buy.01.ARG0", "buy.01.ARG1", "", "no link can join"),
        ("buy.01.ARG0", "get-13.5.1.buy", "", "not a thematic role"),
        ("buy.01", "eat.01", "", "no link and no aligned roles"),
        ("buy.01", "Commerce_buy", "\x1b[2J", "U\\+001B"),
        ("buy.01", "Commerce_buy", "x" * 5001, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_reviewed_is_refused(reviews, workspace, subject, target, note, message):
    with pytest.raises(LexgraphError, match=message):
        reviews.accept(subject, target, note=note)
    assert not workspace.exists()


def test_two_rolesets_stand_for_their_pairs(reviews):
    assert len(reviews.reject("buy.01", "sell.01")) == 4
    assert len(reviews.withdraw("sell.01", "buy.01")) == 4


def test_a_review_records_its_releases_and_keeps_its_note(reviews):
    reviews.accept("buy.01", "Commerce_buy", note="checked")
    (review,) = reviews.accept("buy.01", "Commerce_buy")
    assert review.note == "checked"
    assert (review.subject_release, review.object_release) == ("propbank sample", "framenet sample")
    assert reviews.reject("buy.01", "Commerce_buy")[0].note == ""


def test_the_queue_rises_in_confidence_and_drops_what_is_reviewed(reviews):
    items = reviews.queue("links", limit=1000, order="confidence")
    confidences = [item.confidence for item in items]
    assert len(items) > 20
    assert confidences == sorted(confidences)
    reviews.accept(items[0].subject, items[0].object)
    assert items[0].triple not in [item.triple for item in reviews.queue("links", limit=None)]
    assert {item.subject[:10] for item in reviews.queue("links", "ostaa.1")} == {"fi:ostaa.1"}
    assert {item.relation for item in reviews.queue("alignments")} == {"sameParticipant"}


def test_the_real_queue_starts_with_the_contradicted(real_graph):
    assert {item.reason for item in real_graph.reviews.queue()} == {"contradicted"}


def test_the_build_and_the_graph_agree_on_every_label(real_graph, real_lexicon):
    ends = Entities(real_graph)
    for owner in [*real_lexicon.rolesets, *real_lexicon.classes, *real_lexicon.frames][::47]:
        for key, label in labels(owner):
            assert not has_changed(label, ends.label(key))


def test_writers_at_once_lose_nothing(graph):
    elements = [element.key for element in graph.frame("Commerce_buy").elements]
    wanted = [(f"pay.01.ARG{number}", element) for number in range(4) for element in elements]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda ends: graph.reviews.reject(*ends), wanted))
    assert len(list(graph.reviews)) == len(wanted)


def test_the_sssom_package_accepts_the_file(reviews, workspace):
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    reviews.reject("myydä.1", "buy.01", note='=HYPERLINK("x")\t# two\nlines')
    reviews.accept("buy.01.ARG3", "Commerce_buy.Money")
    mappings = parse_sssom_table(workspace / REVIEWS_FILE)
    validate(mappings, ["JsonSchema", "PrefixMapCompleteness", "StrictCurieFormat"])
    assert list(mappings.df.predicate_modifier) == ["Not", ""]
    assert mappings.df.comment[0] == '\'=HYPERLINK("x") # two lines'


def resaved(text, delimiter="\t", quoting=csv.QUOTE_MINIMAL, arrange=list):
    """As a spreadsheet does: every line, the header's too, is padded to the table's width."""
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))
    rows = [row if row[0].startswith("#") else arrange(row) for row in rows]
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\r\n")
    writer.writerows(row + [""] * (len(rows[-1]) - len(row)) for row in [*rows, [], []])
    return out.getvalue()


@pytest.mark.parametrize(
    "save_again",
    [
        lambda text: "\ufeff" + resaved(text),
        lambda text: resaved(text, ";"),
        lambda text: resaved(text, ",", csv.QUOTE_ALL),
        lambda text: resaved(text, arrange=lambda row: row[::-1]),
        lambda text: "My reviews\n\n" + text.replace("\tNot\t", "\tNOT\t").replace("'=", "="),
        lambda text: text[text.index("subject_id") :].replace("%C3%A4", "a\u0308"),
    ],
)
def test_a_file_saved_again_by_a_spreadsheet_loads_and_takes_more(reviews, workspace, save_again):
    reviews.reject("myydä.1", "buy.01", note='=no; "sell", surely')
    reviews.accept("buy.01.ARG3", "Commerce_buy.Money")
    path, before = workspace / REVIEWS_FILE, [review[:-1] for review in reviews]
    clean = path.read_text("utf-8")
    path.write_bytes(save_again(clean).encode())
    assert [review[:-1] for review in reviews] == before
    reviews.withdraw("buy.01.ARG3", "Commerce_buy.Money")
    reviews.accept("buy.01.ARG3", "Commerce_buy.Money")
    assert path.read_text("utf-8").replace("#comment: My reviews\n", "") == clean


def test_a_link_listed_twice_keeps_what_either_row_says(reviews, workspace):
    workspace.mkdir()
    link = "pb:buy.01\tlg:frame\t\tfn:Commerce_buy"
    header = HEADER.replace("\n", "\tauthor_label\tsee_also\tconfidence\n")
    (workspace / REVIEWS_FILE).write_text(f"{header}{link}\tAino\tp. 4\t0,8\n{link}\tEero\t\t\n")
    reviews.accept("sell.01", "Commerce_sell")
    merged = next(iter(reviews))
    assert dict(merged.own_cells) == {"author_label": "Aino; Eero", "see_also": "p. 4"}
    assert merged.confidence == 0.8


def test_what_the_user_adds_to_the_file_stays(reviews, workspace):
    workspace.mkdir()
    row = "pb:buy.01\tlg:frame\t\tfn:Commerce_buy\tAino\n"
    header = "#license: https://example.org/licence\n" + HEADER.replace("\n", "\tauthor_label\n")
    (workspace / REVIEWS_FILE).write_text(header + row)
    reviews.accept("sell.01", "Commerce_sell")
    assert "#license: https://example.org/licence" in (workspace / REVIEWS_FILE).read_text()
    assert [review.own_cells for review in reviews] == [(("author_label", "Aino"),), ()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"#other: lexgraph_review_format=2\n{HEADER}", "needs a newer lexgraph"),
        (f"{HEADER}buy.01\tlg:frame\t\tfn:Commerce_buy\n", ":2: 'buy.01' is not an id with a prefix"),
        (f"{HEADER}pb:buy.01\tskos:exactMatch\t\tfn:Commerce_buy\n", ":2: 'skos:exactMatch' is no relation"),
        (f"{HEADER}pb:buy.01\tlg:verbClass\t\tfn:Commerce_buy\n", ":2: lg:verbClass cannot lead"),
        (f"{HEADER}pb:buy.01\tlg:frame\tmaybe\tfn:Commerce_buy\n", ":2: predicate_modifier is 'maybe'"),
        (f"{HEADER}pb:a.01\tlg:frame\t\tfn:A\npb:a.01\tlg:frame\tNot\tfn:A\n", ":3: this row and line 2"),
        (f"{HEADER}<<<<<<< HEAD\n", ":2: a merge conflict"),
    ],
)
def test_a_file_that_cannot_be_read_is_never_overwritten(reviews, workspace, text, message):
    workspace.mkdir()
    (workspace / REVIEWS_FILE).write_text(text)
    with pytest.raises(InputError, match=message):
        reviews.accept("buy.01", "Commerce_buy")
    assert (workspace / REVIEWS_FILE).read_text() == text


@given(st.lists(st.text("=+-@\"\\#;,|a ä'"), min_size=2, max_size=2), st.text("aä%#'~_", min_size=1))
def test_a_review_survives_the_file(texts, lemma):
    note, label = (" ".join(text.split()).lstrip("' ") for text in texts)
    review = Review(f"pb:{lemma}.01", "frame", "fn:A", False, note, label)
    read = review_file.parse(File("x", review_file.serialise([review])))
    assert [one._replace(line=0) for one in read.reviews.values()] == [review]


def test_the_commands(cli, sample_graph_folder, workspace):
    def run(*arguments):
        return cli("review", *arguments, graph=sample_graph_folder, workspace=workspace)

    assert "uncertain" in run("queue", "ostaa.1").stdout
    assert run("add", "buy.01.ARG3", "Commerce_buy.Money", "--note", "+1").returncode == 0
    assert "accepted,applied" in (listed := run("list", "--format", "csv").stdout)
    assert listed.endswith(",'+1,\n")
    failed = run("reject", "buy.01.ARG9", "sell.01.ARG0")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)


def test_text_under_no_heading_stays(reviews, workspace):
    workspace.mkdir()
    row = "pb:buy.01\tlg:frame\t\tfn:Commerce_buy\task Aino\tp. 4\t\n"
    (workspace / REVIEWS_FILE).write_text(HEADER.replace("\n", "\t\t\t\n") + row)
    reviews.accept("sell.01", "Commerce_sell")
    assert [cell for _, cell in next(iter(reviews)).own_cells] == ["ask Aino", "p. 4"]


def test_the_misplaced_role_has_a_column_only_while_one_is_named(reviews, workspace):
    path = workspace / REVIEWS_FILE
    reviews.reject("myydä.1.ARG1", "buy.01.ARG1", misplaced="myydä.1")
    assert "\tfi:myyd%C3%A4.1.ARG1\n" in path.read_text()
    assert review_file.load(workspace).reviews.popitem()[1].misplaced == "fi:myydä.1.ARG1"
    assert reviews.reject("myydä.1.ARG1", "buy.01.ARG1", note="kept")[0].misplaced == "fi:myydä.1.ARG1"
    with pytest.raises(LexgraphError, match=r"is myydä\.1\.ARG1 or buy\.01\.ARG1, not buy\.01\.ARG2"):
        reviews.reject("myydä.1.ARG1", "buy.01.ARG1", misplaced="buy.01.ARG2")
    with pytest.raises(InputError, match=r"x:\d+: lexgraph_misplaced is"):
        review_file.parse(File("x", path.read_bytes().replace(b"ARG1\n", b"ARG2\n")))
    reviews.accept("myydä.1.ARG1", "buy.01.ARG1")
    assert "lexgraph_misplaced" not in path.read_text()


@pytest.mark.parametrize("kind", ["suggested", "links", "alignments"])
def test_the_queue_puts_frequent_verbs_first_across_pages(reviews, kind):
    whole = reviews.queue(kind, limit=None)
    frequencies = [item.frequency for item in whole]
    assert frequencies == sorted(frequencies, reverse=True)
    assert frequencies[0] > frequencies[-1]
    assert "examples" in whole.order
    assert [*reviews.queue(kind, limit=2), *reviews.queue(kind, limit=3, skip=2)] == whole[:5]
    if kind != "alignments":
        assert {item[:6] for item in whole} == {
            item[:6] for item in reviews.queue(kind, limit=None, order="confidence")
        }


def test_a_corpus_gives_the_queue_its_frequencies(graph, tmp_path):
    english = [item for item in graph.reviews.queue("links", limit=None) if item.subject.startswith("pb:")]
    last = graph.roleset(whole_of(english[-1].subject))
    line = f"1\t{last.lemma}\t{last.lemma}\tVERB\tVB\t_\t0\troot\t_\t_\t{last.id}\tV\n\n"
    (tmp_path / "a.conllu").write_text(line * 2)
    graph.corpora.add("a", tmp_path / "a.conllu", jobs=1)
    items = graph.reviews.queue("links")
    assert (whole_of(items[0].subject), items[0].frequency) == (last.key, 2)
    assert "your corpora" in items.order
