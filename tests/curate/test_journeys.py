"""A lexicographer's edits, in Chromium."""

import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(chromium, server):
    """`tab(path)` opens one more."""

    def open_tab(path):
        page = context.new_page()
        page.goto(path)
        return page

    with chromium.new_context(base_url=server) as context:
        yield open_tab


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_reviewing_from_a_page_and_from_the_queue(tab, reviews):
    page = tab("/roleset/buy.01")
    page.get_by_role("link", name="Review buy.01.ARG2 to Commerce_buy.Seller").first.click()
    page.get_by_label("Note").fill("<b>price</b>, not money")
    press(page, "Reject")
    expect(page.get_by_role("heading", level=1)).to_contain_text("buy.01")
    expect(page.locator("#reviews")).to_contain_text("<b>price</b>, not money")

    page.locator("#reviews select").select_option("pb:buy.01.ARG1")
    page.get_by_label("to a roleset, class or frame").fill("pay-68")
    press(page, "Add a link")
    page.get_by_role("link", name="pay-68.Theme").click()
    press(page, "Add")
    expect(page.locator("#reviews")).to_contain_text("pay-68.Theme")

    page.goto("/align?left=buy.01&right=eat.01")
    press(page, "Add a pair")
    press(page, "Add")
    expect(page.locator("#reviews")).to_contain_text("accepted")

    waiting = reviews.queue()[0]
    page.get_by_role("link", name="Queue").click()
    page.get_by_label("Note").first.fill("fine")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert {review.triple: review.note for review in reviews if review.accepted}[waiting.triple] == "fine"
    assert len(list(reviews)) == 4


def test_two_tabs_lose_no_edit(tab, reviews, drafts):
    first, second = (tab("/edit/review?subject=buy.01&object=Commerce_buy") for _ in range(2))
    other = tab("/edit/review?subject=eat.01&object=Ingestion")
    for page, note in ((first, "from the first"), (other, "elsewhere"), (second, "from the second")):
        page.get_by_label("Note").fill(note)
        press(page, "Accept")
    expect(second.get_by_role("alert")).to_contain_text("reviewed elsewhere")
    expect(second.locator(".card")).to_contain_text("from the first")
    assert [review.note for review in reviews] == ["from the first", "elsewhere"]
    press(second, "Accept")
    expect(second.get_by_role("table")).to_contain_text("from the second")

    drafts.create("wug", copy="eat.01")
    for page in (first, second):
        page.goto("/edit/draft?id=wug.01")
    for page, meaning in ((first, "nibble"), (second, "gulp")):
        page.get_by_label("Meaning").fill(meaning)
        press(page, "Save")
    expect(second.locator(".card")).to_contain_text("nibble")
    expect(second.get_by_label("Meaning")).to_have_value("gulp")
    assert drafts["wug.01"].description == "nibble"


def test_drafting_a_batch_and_adopting_a_proposal(tab, drafts):
    page = tab("/roleset/buy.01")
    page.get_by_role("link", name="Draft a copy").click()
    page.get_by_label("Verb").fill("comprar, adquirir")
    page.get_by_label("Language").fill("Spanish")
    page.get_by_label("Description of ARG0").fill("comprador")
    page.get_by_label("Examples").fill("[ARG0 Ana] [rel compró] [ARG1 pan]")
    page.get_by_label("Remove ARG3").check()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("not a language code")
    page.get_by_label("Language").fill("es")
    press(page, "Save")
    page.get_by_role("link", name="adquirir.01").click()
    page.get_by_label("Description of ARG4").fill("beneficiario")
    press(page, "Save")
    page.get_by_role("link", name="Verbs that lack one").click()
    page.get_by_label("gobble").check()
    press(page, "Save the ticked")
    expect(page.get_by_role("status")).to_have_text("Saved gobble.01.")

    assert [role.description for role in drafts["comprar.01"].roles] == [
        "comprador",
        "goods bought",
        "seller",
    ]
    assert drafts["comprar.01"].origin[:2] == ("pb:buy.01", "translation")
    assert drafts["adquirir.01"].roles[-1][:2] == ("ARG4", "beneficiario")


def test_another_sites_form_is_refused(tab, server, workspace, tmp_path):
    fields = {"subject": "buy.01", "object": "Commerce_buy", "action": "reject"}
    inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
    (tmp_path / "index.html").write_text(
        f'<form method="post" action="{server}/edit/review">{inputs}<button>Go'
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.handle_request, daemon=True).start()
        page = tab(f"http://127.0.0.1:{other.server_port}/")
        press(page, "Go")
        expect(page.locator("body")).to_contain_text("refused")
    assert not workspace.exists()
