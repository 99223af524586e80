import csv
import io
import re

import pytest
from lxml import html

from lexgraph.web.pages.table_cells import cells_of

PAGES = [
    *("/word/buy", "/word/vend", "/roleset/vend.01", "/roleset/buy.01", "/roleset/fi:ostaa.1"),
    *("/roleset/nb:sale.01", "/class/get-13.5.1", "/class/give-13.1", "/frame/Commerce_sell"),
    *(
        "/frame/Ingestion?lexicon=fi",
        "/align?left=buy.01&right=sell.01",
        "/batch/fi:a1b2c3d",
        "/go?key=mf:{}",
        "/usage?id=buy.01",
        "/concordance?id=buy.01",
        "/alternation/dative",
    ),
]
ID = r"(\S+\.\d+|ARG\d|\S+-\d[\d.-]*|[A-Z]\w+)"
MARK = (
    r"(inferred|curated|model-labelled|reviewed|rejected|suggested|subject|odd|inherited|0?\.\d\d|[A-Z]{3}$)"
)


@pytest.mark.usefixtures("corpora")
def test_no_cell_mixes_an_id_with_a_mark(sample, graph):
    graph.reviews.reject("buy.01.ARG2", "get-13.5.1.Source")
    tables = 0
    for address in (page.format(graph.metaframes("buy.01")[0].id) for page in PAGES):
        for link in sample.page(address).xpath("//a[@download][contains(@href, 'csv=')]/@href"):
            header, *rows = csv.reader(io.StringIO(sample.get(link).content.decode("utf-8-sig")))
            assert len(set(header)) == len(header) and {len(row) for row in rows} <= {len(header)}, link
            assert not [cell for row in rows for cell in row if re.match(f"{ID} {MARK}", cell)], link
            tables += 1
    assert tables > 2 * len(PAGES)


def test_each_value_of_a_cell_and_all_that_is_said_of_it_get_columns():
    table = """<table><tr><th>Verb</th><th>Class</th><th>Count</th></tr>
        <tr><th>a <i data-column="Language">en</i></th><td><i data-column="note">gone</i></td>
            <td class="numeric">1,200</td></tr>
        <tr><th>1,200</th><td><p>x<i data-column="origin">stated</i></p>
            <p>y<i data-column="origin">inferred</i>
            <b aria-hidden="true">?</b></p></td><td class="numeric">3</td></tr></table>"""
    assert cells_of(html.fromstring(table)) == (
        ["Verb", "Language", "Class", "Class origin", "Class 2", "Class 2 origin", "Class note", "Count"],
        [["a", "en", "", "", "", "", "gone", "1200"], ["1,200", "", "x", "stated", "y", "inferred", "", "3"]],
    )


def test_two_lexicons_of_one_page_are_two_file_names(sample):
    names = {
        sample.get(f"/frame/Commerce_buy?csv=rolesets{choice}").headers["content-disposition"]
        for choice in ("", "&lexicon=fi")
    }
    assert len(names) == 2
