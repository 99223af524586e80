import csv
import io
import json

import pytest
from click.testing import CliRunner

from lexgraph.cli import lexgraph as command
from lexgraph.errors import LexgraphError

# A word is FORM/UPOS/HEAD/DEPREL/ROLESET, and then its label for each predicate.
SENTENCES = {
    "light": "Ann/PROPN/3/nsubj/_/_/ARG0 never/ADV/3/advmod/_/_/ARGM-NEG made/VERB/0/root/make.LV/V/ARGM-LVB "
    "a/DET/5/det/_/_/_ payment/NOUN/3/obj/pay.01/ARGM-PRR/V to/ADP/7/case/_/_/_ Bo/PROPN/5/nmod/_/_/ARG2",
    "older light": "Ann/PROPN/3/nsubj/_/ARG0/_ never/ADV/3/advmod/_/ARGM-NEG/_ made/VERB/0/root/make.LV/V/_ "
    "sales/NOUN/3/obj/sell.01/ARGM-PRX/V",
    "heavy light": "Ann/PROPN/2/nsubj/_/ARG0/ARG0 paid/VERB/0/root/pay.01/V/ARGM-LVB "
    "payments/NOUN/2/obj/pay.01/ARG1/V",
    "feelings": "Ann/PROPN/2/nsubj/_/ARG0/ARG0 loves/VERB/0/root/love.01/V/_ figs/NOUN/2/obj/_/ARG1/_ "
    "hates/VERB/2/conj/hate.01/_/V tea/NOUN/4/obj/_/_/ARG1",
    "formula": "=1+1/NOUN/2/nsubj/_/ARG1 sold/VERB/0/root/sell.01/V today/NOUN/2/obl/_/ARGM-TMP",
}


@pytest.fixture
def file_of(tmp_path):
    def write(*names):
        lines = []
        for name in names:
            for id, word in enumerate(SENTENCES[name].split(), 1):
                form, upos, head, relation, *labels = word.split("/")
                lines.append(
                    "\t".join([str(id), form, "_", upos, "_", "_", head, relation, "_", "_", *labels])
                )
            lines.append("")
        (tmp_path / "text.conllu").write_text("\n".join(lines), "utf-8")
        return tmp_path / "text.conllu"

    return write


def test_a_participant_has_one_column_whatever_the_verb_or_language(corpora):
    found = [(e.predicate, e.relation, e.participants) for e in corpora.events("buy.01", "en, fi")]
    assert found[:3] == [
        ("bought", "same", {"Buyer": "Aino", "Goods": "a canoe", "Seller": "from the baker"}),
        ("sold", "converse", {"Seller": "The baker", "Goods": "bread"}),
        ("bought", "same", {"Goods": "the zither", "Buyer": "we"}),
    ]
    assert [participants["Buyer"] for predicate, _, participants in found if predicate == "osti"] == ["Aino"]


@pytest.mark.parametrize("id", ["sell.01", "Commerce_buy", "fn.Commercial_transaction", "ostaa.1"])
def test_each_kind_of_id_finds_the_same_purchase(corpora, id):
    first = next(iter(corpora.events(id, "en")))
    assert (first.participants["Buyer"], first.sentence) == ("Aino", "Aino bought a canoe from the baker")
    assert (first.corpus, first.document, first.line, first.sentence_number) == ("en", "harbour", 3, 1)


def test_a_file_has_the_events_of_its_corpus(corpora, data):
    from_file = corpora.events("buy.01", files=data / "english.conllu")
    assert [event._replace(corpus="en") for event in from_file] == list(corpora.events("buy.01", "en"))
    assert (
        len(from_file.first(1)),
        from_file.first(1).total,
        corpora.events("buy.01", "en").first(1).total,
    ) == (1, 3, 3)


@pytest.mark.parametrize(
    ("name", "predicate", "negated", "participants"),
    [
        ("light", "made … payment", True, {"Buyer": "Ann", "Seller": "to Bo"}),
        ("older light", "made sales", True, {"Seller": "Ann"}),
        ("heavy light", "paid payments", False, {"Buyer": "Ann"}),
    ],
)
def test_a_light_verb_and_its_noun_are_one_event(corpora, file_of, name, predicate, negated, participants):
    (event,) = corpora.events("pay.01", files=file_of(name))
    assert (event.predicate, event.negated, event.participants, event.other) == (
        predicate,
        negated,
        participants,
        [],
    )


def test_an_opposite_is_listed_only_when_asked_for_and_says_what_it_is(corpora, file_of):
    def listed(**options):
        return [
            (e.predicate, e.statement)
            for e in corpora.events("love.01", files=file_of("feelings"), **options)
        ]

    love, hate = ("loves", "same as love.01"), ("hates", "opposite of love.01")
    assert (listed(), listed(relation="all")) == ([love], [love, hate])
    assert listed(relation="opposite") == listed(roleset="hate.01") == [hate]
    with pytest.raises(LexgraphError, match="not 'antonym'"):
        listed(relation="antonym")
    with pytest.raises(LexgraphError, match="no known relation"):
        listed(roleset="buy.01")


def test_a_threshold_keeps_what_is_trusted(corpora):
    assert {event.roleset for event in corpora.events("buy.01", "en", min_confidence=1)} == {"buy.01"}
    assert {event.origin for event in corpora.events("buy.01", stated_only=True)} == {"stated"}


def test_a_row_says_what_its_text_does_not_tell(corpora):
    assert {event.guessed for event in corpora.events("buy.01", "rw")} == {True}
    by_roleset, by_frame = (list(corpora.events(id, "fn")) for id in ("buy.01", "Commerce_buy"))
    assert {(event.roleset, event.negated) for event in by_roleset} == {("buy.01", None)}
    assert [event.participants for event in by_roleset] == [event.participants for event in by_frame]


def test_the_lexicons_examples_are_events_too(corpora):
    events = list(corpora.events("buy.01", examples=True))
    assert {"buy.01", "sell.01"} <= {event.roleset for event in events}
    assert all(
        words in e.sentence for e in events if e.roleset == "buy.01" for words in e.participants.values()
    )


def test_a_bad_record_is_named_and_hides_no_other(corpora, file_of, caplog):
    path = file_of("formula")
    path.write_text("1\tbroken\n\n" + path.read_text())
    assert [event.predicate for event in corpora.events("buy.01", files=path)] == ["sold"]
    assert "text.conllu:1" in caplog.text


def test_the_command_gives_the_same_rows_in_each_format(sample_graph_folder, file_of, tmp_path):
    def run(*options):
        places = ["--graph", str(sample_graph_folder), "--workspace", str(tmp_path / "none")]
        return (
            CliRunner()
            .invoke(command, ["events", "buy.01", *options, *places], catch_exceptions=False)
            .stdout
        )

    path = str(file_of("formula"))
    (row,) = csv.DictReader(io.StringIO(run(path, "--format", "csv")))
    (document,) = json.loads(run(path, "--format", "json"))
    assert list(row) == list(document)
    assert (row["Goods"], document["Goods"], document["Buyer"]) == ("'=1+1", "=1+1", None)
    assert (row["relation"], row["related_to"], row["other"]) == ("converse", "buy.01", "ARGM-TMP: today")
    assert "converse of buy.01" in run(path)
    assert run(path, "--summary", "--format", "csv").splitlines()[1].startswith("sell.01,converse,buy.01,")
    assert json.loads(run(str(file_of("feelings")), "--format", "json")) == []
    with pytest.raises(LexgraphError, match="corpus add"):
        run()


@pytest.mark.parametrize("id", ["buy.01", "Commerce_buy", "fn.Commerce_scenario"])
def test_acquiring_and_spending_are_purchases_and_giving_is_not(real_graph, id):
    columns = {
        related.key: related.columns for related, _ in real_graph.corpora.events(id, examples=True).counts()
    }
    assert [columns[key]["ARG0"] for key in ("pb:acquire.01", "pb:spend.01", "pb:sell.01")] == [
        ["Buyer"],
        ["Buyer"],
        ["Seller"],
    ]
    assert not {"pb:give.01", "pb:lose.02", "pb:borrow.01"} & columns.keys()


def test_wider_verbs_are_listed_only_on_request_and_with_the_reason(real_graph):
    def doubts(**options):
        events = real_graph.corpora.events("buy.01", examples=True, **options)
        return {event.roleset: event.doubt for event in events}

    usual = doubts()
    assert {"purchase.01", "pay.01", "nb:sale.01"} <= usual.keys() and not any(usual.values())
    assert not {"get.01", "accept.01", "secure.01"} & usual.keys()
    assert doubts(roleset="get.01") == {"get.01": "WordNet has it as the more general"}
    assert doubts(doubtful=True).items() > usual.items()


def test_a_paraphrase_in_another_of_its_metaframes_is_found(real_graph):
    events = real_graph.corpora.events("kill.01", examples=True)
    columns = {related.key: related.columns for related, _ in events.counts()}
    assert columns["pb:slay.01"]["ARG1"] == columns["pb:kill.01"]["ARG1"]


def test_what_a_file_has_besides_is_counted_without_a_second_reading(corpora, file_of):
    events = corpora.events("love.01", files=(path := file_of("feelings")))
    assert len(list(events)) == 1
    path.unlink()
    assert [(related.key, count) for related, count in events.counts(left_out=True)] == [("pb:hate.01", 1)]
