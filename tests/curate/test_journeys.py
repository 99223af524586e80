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


def verdicts(reviews):
    return {review.triple: (review.verdict, review.note) for review in reviews}


def key(page, name):
    """One that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(name)


def test_the_queue_from_the_keyboard(tab, reviews):
    first, second, third = (item.triple for item in reviews.queue("links")[:3])
    page = tab("/edit/queue?kind=links")
    notes = page.get_by_label("Note", exact=True)
    for name in "jjn":
        page.keyboard.press(name)
    page.keyboard.type("a rare use, just 1?")
    for name in ("Escape", "k", "n"):
        page.keyboard.press(name)
    page.keyboard.type("wrong")
    page.keyboard.press("Escape")
    page.keyboard.press("Alt+a")
    assert not verdicts(reviews)

    key(page, "r")
    expect(page.get_by_role("status")).to_contain_text("rejected")
    assert verdicts(reviews) == {second: ("rejected", "wrong")}
    expect(page.locator(".current input.grow")).to_have_value("a rare use, just 1?")
    key(page, "a")
    assert verdicts(reviews)[third] == ("accepted", "a rare use, just 1?")

    key(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    expect(page.locator(".current input.grow")).to_have_value("a rare use, just 1?")
    key(page, "u")
    assert not verdicts(reviews)
    expect(notes.nth(1)).to_have_value("wrong")
    page.keyboard.press("k")
    key(page, "a")
    assert list(verdicts(reviews)) == [first]
    page.keyboard.press("?")
    expect(page.get_by_text("Undo the last change. Each")).to_be_visible()


def test_a_note_outlasts_paging_and_back(tab):
    page = tab("/edit/queue?kind=links")
    note = page.get_by_label("Note", exact=True).nth(2)
    note.fill("to think about")
    page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name="Previous").click()
    expect(note).to_have_value("to think about")
    page.locator(".claim a").first.click()
    # Chromium refuses Back while it is still changing pages.
    page.wait_for_url(lambda url: "/edit/queue" not in url)
    page.go_back()
    expect(note).to_have_value("to think about")


def test_the_queue_keeps_notes_and_undoes_without_javascript(chromium, server, reviews):
    with chromium.new_context(base_url=server, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/edit/queue?kind=suggested")
        notes = page.get_by_label("Note", exact=True)
        notes.nth(0).fill("saved")
        notes.nth(1).fill("only typed")
        page.get_by_role("button", name="Reject").first.dblclick()
        expect(page.get_by_role("status")).to_contain_text("saved")
        expect(notes.first).to_have_value("only typed")
        page.get_by_role("button", name="Undo", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Undone")
        assert [notes.nth(number).input_value() for number in (0, 1)] == ["saved", "only typed"]
    assert not verdicts(reviews)


def test_reviewing_all_pairs_keeps_single_ones_and_is_undone_whole(tab, reviews):
    reviews.reject("buy.01.ARG3", "sell.01.ARG3", note="not always")
    before = verdicts(reviews)
    page = tab("/align?left=buy.01&right=sell.01")
    page.get_by_role("link", name="Review all pairs").click()
    page.get_by_label("buy.01.ARG1 to sell.01.ARG1").get_by_label("Note").fill("the goods")
    page.get_by_label("Note for the rest").fill("checked")
    reviews.accept("buy.01.ARG0", "sell.01.ARG2", note="from elsewhere")
    press(page, "Accept the rest")
    expect(page.get_by_role("alert")).to_contain_text("reviewed elsewhere")
    press(page, "Accept the rest")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert list(verdicts(reviews).values()) == [
        *(("accepted", note) for note in ("from elsewhere", "the goods", "checked")),
        ("rejected", "not always"),
    ]
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    reviews.undo()
    assert verdicts(reviews) == before


def test_a_mistyped_id_comes_back_to_be_corrected(tab):
    page = tab("/edit/reviews")
    page.get_by_label("Link", exact=True).fill("buy.01 ARG3")
    page.get_by_label("to", exact=True).fill("Comerce_buy.Money")
    press(page, "Add a link")
    expect(page.get_by_role("alert")).to_contain_text("Commerce_buy")
    expect(page.get_by_label("Link", exact=True)).to_have_value("buy.01 ARG3")
    page.get_by_label("to", exact=True).fill("Commerce_buy.Money")
    press(page, "Add a link")
    expect(page.get_by_role("heading", level=1)).to_have_text("Review a link")


def test_the_page_asks_which_role_is_misplaced(tab, reviews):
    page = tab("/align?left=buy.01&right=sell.01")
    page.get_by_role("link", name="Review buy.01.ARG3 to sell.01.ARG3").click()
    page.get_by_label("Note").fill("kept")
    press(page, "Reject")
    question = page.get_by_role("group", name="Which role is misplaced?")
    question.get_by_role("button", name="buy.01.ARG3 money paid").click()
    expect(page.get_by_role("status")).to_contain_text("buy.01.ARG3 was misplaced")
    assert [(review.note, review.misplaced) for review in reviews] == [("kept", "pb:buy.01.ARG3")]

    press(page, "Undo")
    expect(question).to_be_visible()
    page.goto("/edit/queue")
    second = question.locator("button b").last.inner_text()
    key(page, "2")
    expect(question).to_have_count(0)
    assert [(review.note, review.misplaced) for review in reviews] == [("kept", f"pb:{second}")]


def test_starting_a_lexicon_from_the_keyboard(proposals, tab, drafts):
    page = tab("/edit/queue?kind=proposals")

    def give(key):
        with page.expect_navigation():
            page.keyboard.press(key)
        page.wait_for_load_state()

    page.get_by_label("Note").nth(1).fill("ask Eva")
    page.keyboard.press("Escape")
    page.keyboard.press("k")
    page.keyboard.press("c")
    page.get_by_label("Meaning").first.fill("dar por dinero")
    page.keyboard.press("Escape")
    give("a")
    assert drafts["vender.01"].description == "dar por dinero"
    expect(page.get_by_label("Note").first).to_have_value("ask Eva")
    give("r")
    assert [one.correction.note for one in proposals.queue("es", status="rejected")] == ["ask Eva"]
    give("u")
    give("u")
    assert list(drafts) == []
    expect(page.get_by_label("Meaning").first).to_have_value("dar por dinero")
