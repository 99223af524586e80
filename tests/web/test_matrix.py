"""The table of a class or frame: whose row is where, which are odd, and in which languages."""

import pytest

from lexgraph.web.pages import matrix


def rows(page, table):
    found = page.xpath(f"//table[@id='{table}-table']/tbody/tr")
    return [[" ".join(cell.text_content().split()) for cell in row] for row in found]


@pytest.mark.parametrize("id", ["bill-54.5", "amuse-31.1", "give-13.1", "run-51.3.2"])
def test_no_member_lacks_a_roleset_that_stands_lower_on_the_page(real, real_graph, id):
    members = real.table(f"/class/{id}", "members")
    lacking = {verb for verb, row in members.items() if not row["Roleset"]}
    others = real.page(f"/class/{id}?all=1").xpath("//table[@id='others-table']//a[@class='target']/text()")
    english = (real_graph.roleset(other) for other in others if real_graph.node(f"pb:{other}"))
    assert not lacking & {alias.lemma for each in english for alias in each.aliases if alias.pos == "v"}
    assert id != "bill-54.5" or members["bill"]["Roleset"] == "bill.01"


@pytest.mark.parametrize("address", ["/frame/Cure", "/class/get-13.5.1", "/class/other_cos-45.4"])
def test_the_summary_gives_an_argument_one_role_and_calls_no_guess_odd(real, address):
    page = real.page(address)
    arguments = page.xpath("//p[@class='summary']//*[contains(@class, 'chip')]/text()")
    assert arguments and len(arguments) == len(set(arguments))
    assert all("stated" in chip.classes for chip in page.xpath("//a[contains(@class, 'odd')]"))


def test_a_long_table_has_pages_on_each_of_which_every_member_has_its_place(sample, graph, monkeypatch):
    whole = rows(sample.page("/class/get-13.5.1"), "members")
    monkeypatch.setattr(matrix, "_ROWS_A_PAGE", 1)
    pages = [sample.page(f"/class/get-13.5.1?page={number + 1}") for number in range(len(whole))]
    assert len(pages) > 1
    assert [row[:2] for page in pages for row in rows(page, "members")] == [row[:2] for row in whole]
    anchors = {member.key.rpartition(".")[2] for member in graph.verb_class("get-13.5.1").members}
    assert all(anchors <= set(page.xpath("//@id")) for page in pages)
    assert len(sample.table("/class/get-13.5.1", "members")) == len({row[0] for row in whole})


def test_each_language_has_its_column(sample, graph):
    graph.drafts.create("comprar", copy="buy.01", language="es")
    members = sample.table("/class/get-13.5.1", "members")
    assert (members["buy"]["Finnish"], members["buy"]["Spanish"]) == ("ostaa.1", "comprar.01")
    assert sample.table("/frame/Commerce_buy?lexicon=fi", "rolesets")["ostaa.1"]["English"] == "buy.01"
