"""The pages of alternations, and Compare."""


def test_a_comparison_leads_with_the_alternations_that_differ(sample):
    address = "/compare?left=13.5.1&right=give-13.1"
    assert "What tells them apart" in sample.text(address)
    assert sample.page(address).xpath("//table[@id='differences-table']/tbody/tr[1]/th/a/text()") == [
        "dative"
    ]
    row = sample.table(address, "differences")["alternation"]
    assert (row["name"], row["left"], row["right"]) == ("dative", "no", "yes")


def test_compare_takes_words(sample):
    assert "get-13.5.1 and pay-68" in sample.text("/compare?left=buy&right=pay")
    assert sample.page("/compare?left=buy&right=zzzz", 404).xpath("//form[@action='/compare']")


def test_one_class_has_its_nearest(sample):
    assert "Classes like give-13.1" in sample.text("/compare?left=13.1")
    assert "pay-68" in sample.table("/compare?left=13.1", "nearest")


def test_alternations_are_on_the_pages_of_a_class_a_roleset_and_a_word(sample):
    for address in ("/class/give-13.1", "/roleset/sell.01", "/alternations?of=sell"):
        assert "Eero lent the painter a ladder. ARG0 V ARG2 ARG1" in sample.text(address)
    assert "not listed in VerbNet" in sample.text("/alternations?of=<b>glorp")
    assert sample.table("/alternations?of=sell", "alternations")["dative"]["roleset"] == "sell.01"


def test_an_alternation_lists_its_verbs(sample):
    assert sample.table("/alternations", "alternations")["dative"]["verbs"] == "2"
    assert "The dative alternation" in sample.text("/alternations?of=dative")
    assert sample.table("/alternation/dative?without=middle", "verbs").keys() == {"lend", "sell"}
    assert "No such class is listed in VerbNet" in sample.text("/alternation/dative?also=middle")
    assert "did you mean dative" in sample.text("/alternation/datival", 404)
