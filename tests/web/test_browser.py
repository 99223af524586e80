"""The main journeys, in Chromium, against a real `lexgraph serve`."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from evaluation.servers import serving

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PAGES = (
    *(
        "/",
        "/word/buy",
        "/roleset/sell.01",
        "/class/give-13.1",
        "/classes",
        "/frame/Commerce_buy",
        "/coverage",
    ),
    *(
        "/align?left=buy.01&right=myydä.1",
        "/compare?left=13.1&right=13.5.1",
        "/alternation/dative?without=middle",
        "/query/align",
        "/query?query=SELECT * { pb:buy.01 ?p ?o }",
        "/metaframe/fn.Ingestion?roleset=pb:eat.01",
        "/roleset/feed.01",
        "/batch/fi:a1b2c3d",
    ),
)
# The least contrast of any text with the colour behind it, by WCAG's formula.
LEAST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")].filter((e) => e.textContent.trim()).map((e) => {
    const ratio = luminance(getComputedStyle(e).color) / luminance(behind(e));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def open_tab(sample_graph_folder):
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    with serving("--graph", sample_graph_folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield lambda **options: browser.new_page(base_url=server.root, **options)


@pytest.fixture
def page(open_tab):
    """A script's error, and whatever the content policy refuses, fail the test."""
    tab, errors = open_tab(), []
    tab.on("pageerror", errors.append)
    tab.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
    yield tab
    tab.close()
    assert errors == []


def expect_title(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def follow(page, name):
    page.locator("main").get_by_role("link", name=name, exact=True).first.click()


def test_from_the_keyboard_to_a_verb_and_its_class(page):
    page.goto("/coverage")
    page.keyboard.press("/")
    page.keyboard.type("bought")
    expect(page.get_by_role("option", name="buy.01")).to_contain_text("get something by paying")
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.get_by_role("combobox", name="Search").fill("myy")
    expect(page.get_by_role("option").first).to_contain_text("myydä")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_title(page, "myydä")
    follow(page, "sell.01")
    follow(page, "Recipient")
    expect(page.locator("tr:target")).to_contain_text("Recipient")
    with page.expect_download() as download:
        follow(page, "Members as CSV")
    assert "sell.01" in download.value.path().read_text("utf-8-sig")


def test_a_line_between_two_arguments_opens_its_evidence(page):
    page.goto("/roleset/buy.01")
    page.get_by_label("Align with another roleset").fill("sel")
    page.get_by_role("option", name="sell.01").click()
    page.get_by_role("button", name="Align").click()
    expect_title(page, "buy.01 and sell.01")
    line = page.get_by_role("link", name="ARG2 is ARG0")
    box = line.locator("path").last.bounding_box()
    page.mouse.click(box["x"] + 8, box["y"] + box["height"] - 6)
    expect(page.locator("tr:target")).to_contain_text("Seller")
    page.get_by_role("link", name="ARG0 is ARG2").press("Enter")
    expect(page.locator("tr:target")).to_contain_text("Buyer")


def test_a_query_shows_its_error_then_its_results(page):
    page.goto("/query")
    page.get_by_label("Filter: Catalogue").fill("same participant")
    expect(page.locator("#questions li:visible")).to_have_count(1)
    page.get_by_label("Your query").fill("SELECT ?frame {\n pb:buy.01 lg:frame ;;\n}")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("line 2")
    expect(page.locator(".mirror mark")).to_be_visible()
    page.get_by_label("Your query").fill("SELECT ?frame { pb:buy.01 lg:frame ?frame }")
    page.get_by_role("button", name="Run").click()
    follow(page, "fn:Commerce_buy")
    page.locator("svg").get_by_role("link", name="Commerce_goods-transfer").click()
    expect_title(page, "Commerce_goods-transfer")


def test_the_console_completes_a_prefix_a_term_and_an_id(page):
    page.goto("/query")
    editor = page.get_by_label("Your query")
    editor.fill("SELECT ?e { ")
    for typed, offered, keys in [
        ("pb:bu", "pb:buy.01", ["Tab"]),
        (".ARG2 lg:frameE", "lg:frameElement", ["ArrowDown", "Enter"]),
        (" ?e . ?e rdf", "rdfs:", ["ArrowDown", "ArrowDown", "Tab"]),
        ("", "rdfs:label", ["Tab"]),
    ]:
        page.keyboard.insert_text(typed)
        option = page.locator("#completions b").get_by_text(offered, exact=True)
        expect(option).to_be_visible()
        for key in keys:
            page.keyboard.press(key)
    page.keyboard.insert_text(" ?name }")
    expect(editor).to_have_value("SELECT ?e { pb:buy.01.ARG2 lg:frameElement ?e . ?e rdfs:label ?name }")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#results-table")).to_contain_text("fn:Commerce_buy.Seller")


def test_a_long_querys_error_and_results_are_on_the_screen_and_the_editor_stays_put(page):
    page.goto("/query")
    editor, filler = page.get_by_label("Your query"), "# a line\n" * 60
    editor.fill(f"SELECT ?r {{\n{filler}FILTER ('🙂' != '') ?r oops:frame ?f\n{filler}}}")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".mirror mark")).to_have_text("oops:frame")
    for place in (page.get_by_role("alert"), page.locator(".mirror mark")):
        expect(place).to_be_in_viewport()
    scrolled = editor.evaluate("element => element.scrollTop")
    for _ in "oops":  # the caret is at the error
        page.keyboard.press("Delete")
    page.keyboard.insert_text("lg")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#results-table tbody tr").first).to_be_in_viewport()
    assert editor.evaluate("element => element.scrollTop") == scrolled > 0


def test_without_scripts_from_levins_groups_to_a_catalogue_form(open_tab):
    page = open_tab(java_script_enabled=False)
    page.goto("/classes")
    page.get_by_text("Change of possession").click()
    follow(page, "get-13.5.1")
    page.get_by_label("Compare with another class").fill("13.1")
    page.get_by_role("button", name="Compare").click()
    expect_title(page, "get-13.5.1 and give-13.1")
    page.goto("/query/align")
    page.get_by_label("Right").fill("pay.01")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("row").filter(has_text="Money")).to_contain_text("ARG1")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_phone_and_have_enough_contrast(open_tab, scheme):
    page = open_tab(viewport={"width": 360, "height": 700}, color_scheme=scheme)
    for address in PAGES:
        assert page.goto(address).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        assert page.evaluate(LEAST_CONTRAST) >= 4.5, address


def test_suggested_links_stand_above_the_table_and_cover_none_of_it(page, sample_graph):
    (iri,), *_ = sample_graph.query(
        """SELECT ?target { ?link lg:status lg:suggested ; lg:subject/lg:source source:propbank ;
               lg:object ?target . ?target lg:member [] } ORDER BY ?target"""
    )
    page.goto(f"/go?key={sample_graph.connection.iris.key(iri)}")
    page.get_by_text("Suggested, and left out of the table").click()
    box = page.locator("details[open]").bounding_box()
    assert box["y"] + box["height"] <= page.locator("#members-table").bounding_box()["y"]
