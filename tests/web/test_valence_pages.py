import pytest


@pytest.mark.usefixtures("corpora")
@pytest.mark.parametrize("address", ["/roleset/buy.01", "/word/buy", "/valence?id=buy"])
def test_a_verbs_page_sets_the_sources_side_by_side(sample, address):
    page = sample.page(address)
    header, *rows = [
        [" ".join(cell.text_content().split()) for cell in row]
        for row in page.xpath("//*[@id='valence-table']//tr")
    ]
    assert header[:3] + header[4:] == ["Pattern", "VerbNet", "FrameNet", "gold", "other"]
    (row,) = (row for row in rows if row[0] == "ARG0 V ARG1 ARG2[from]")
    assert row[2].startswith("1 Commerce_buy") and row[4:] == ["1", ""]
    assert "from Piet ARG2" in [mark.text_content() for mark in page.iter("mark")]


@pytest.mark.parametrize(
    "start", ["/class/give-13.1", "/frame/Commerce_buy", "/go?key=mf:{}", "/roleset/buy.01"]
)
def test_a_pages_csv_is_the_data_frame(sample, graph, start):
    links = sample.page(start.format(graph.metaframes("buy.01")[0].id)).xpath("//main//a/@href")
    address = next(link for link in links if link.startswith(("/table?", "/valence?")))
    name, _, id = address[1:].partition("?id=")
    (download,) = sample.page(address).xpath("//a[@download]/@href")
    frame = getattr(graph, name)(id).to_pandas()
    assert sample.get(download).content.decode("utf-8-sig") == frame.to_csv(index=False, lineterminator="\n")


def test_a_frame_leads_to_its_units_patterns(sample):
    (address,) = sample.page("/frame/Commerce_buy").xpath("//a[starts-with(@href, '/unit?')]/@href")
    assert "Seller PP[from] Dep" in sample.text(address)
    assert sample.table(address, "patterns")["Commerce_buy"]["unit"] == "buy.v"


@pytest.mark.parametrize(
    ("address", "status", "shown"),
    [
        ("/table", 200, "A table of verbs"),
        ("/table?id=dative", 200, "ARG0 V ARG2 ARG1"),
        ("/table?id=alternation:dative", 200, "ARG0 V ARG2 ARG1"),
        ("/compare?left=sell.01", 404, "it is linked to give-13.1-1"),
        ("/table?id=qqqq", 404, "qqqq"),
        ("/valence?id=bought", 200, "buy.01"),
        ("/valence?id=ostaa.1", 200, "No source gives it a pattern"),
        ("/unit?key=pb:buy.01", 404, "the graph has no"),
    ],
)
def test_other_answers(sample, address, status, shown):
    assert shown.lower() in sample.text(address, status).lower()


def test_a_long_table_has_pages_and_its_csv_has_all(sample, graph, monkeypatch):
    monkeypatch.setattr("lexgraph.web.pages.valence._VERBS_A_PAGE", 1)
    address, rows = "/table?id=give-13.1", "//*[@id='verbs-table']//tbody/tr"
    whole = graph.table("give-13.1")
    assert 0 < len(sample.page(f"{address}&page=2").xpath(rows)) < len(whole)
    assert len(sample.page(f"{address}&all=1").xpath(rows)) == len(whole)
    assert len(sample.get(f"{address}&page=2&csv=verbs").text.splitlines()) == len(whole) + 1
