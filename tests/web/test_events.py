import pytest


@pytest.mark.usefixtures("corpora")
def test_the_page_and_its_csv_have_a_column_for_each_participant(sample):
    address = "/events?id=buy.01&corpus=gold"
    assert "converse of buy.01" in sample.text(address) and "<i>paddles</i>" in sample.text(address)
    rows = sample.table(address, "events")
    assert (rows["bought"]["Seller"], rows["sold"]["Seller"]) == ("from Eero", "Eero")
    assert sample.table(address, "rolesets")["sell.01"]["instances"] == "1"
    assert list(sample.table(f"{address}&roleset=pb:sell.01", "events")) == ["sold"]
    assert "No such event" in sample.text(f"{address}&relation=opposite")


def test_the_page_takes_a_word_and_says_what_is_wrong(sample):
    assert "Who did what to whom?" in sample.text("/events")
    assert "Events of look.01" in sample.text("/events?id=looks")
    assert "Events of fn.Commercial_transaction" in sample.text("/events?id=fn.Commercial_transaction")
    assert "nothing.99" in sample.text("/events?id=nothing.99", 404)
    assert "the relation is one of" in sample.text("/events?id=buy.01&relation=x", 400).lower()


def test_the_page_of_purchases_has_rows_even_without_a_corpus(sample):
    page = sample.page("/query/purchases")
    assert page.xpath("//table[@id='events-table']//td[@data-label='Buyer']/span")
    assert "the lexicon’s own examples" in page.text_content()
