"""From a new task to an export, in Chromium, with a real server for each person."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from evaluation.servers import serving
from lexgraph.checker import check

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
WAIT_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page_of(browser, sample_graph_folder, workspace):
    """A script's error, and whatever the content policy refuses, fail the test."""

    @contextmanager
    def serve(*command):
        places, errors = ("--graph", sample_graph_folder, "--workspace", workspace), []
        with (
            serving(*places, command=command) as server,
            browser.new_context(base_url=server.root) as context,
        ):
            context.set_default_timeout(WAIT_MS)
            context.on("weberror", errors.append)
            context.on(
                "console", lambda message: "Security Policy" in message.text and errors.append(message)
            )
            yield context.new_page()
        assert errors == []

    return serve


def ready(page):
    page.wait_for_selector("#work[aria-busy=false]")


def visit(page, address):
    page.goto(address)
    ready(page)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        ready(page)


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=WAIT_MS)


def saved(annotator, at):
    annotator.refresh()
    return annotator.reading(at).as_json().get("arguments")


def test_two_annotators_and_an_adjudicator(page_of, graph, task, tmp_path):
    with page_of("serve", "--edit", "--annotator", "ann") as page:
        visit(page, "/annotate/harbour/work")
        press(page, "s 1 Enter ArrowLeft 0 . e 1 . 2 Enter")
        press(page, "s 1 Enter , 0 . 1 End i l e a t Enter s 1 Enter Home 0 Enter")
        shows(page, "#sentence", "We ARG0 buy food ARG1")
        press(page, "Enter x z")
        shows(page, "#lemma", "have")
        press(page, "a d")
        page.fill("[name=description]", "have the use of, for pay")
        page.fill("[name=description-ARG0]", "renter")
        press(page, "Enter")
        shows(page, "#summary", "rent.01")
        press(page, "Home 0 Enter s 1 Enter Home 0 End 1")
        shows(page, "#sentence", "<i>paddles</i> ARG1")
        press(page, "Enter")
        page.wait_for_selector("#finished")
    with page_of("serve", "--edit", "--annotator", "ben") as page:
        visit(page, "/annotate/harbour/work")
        assert page.locator("#sentence mark").count() == 0
        press(page, "s 1 Enter , 0 . 1 . m l Enter s 1 Enter , 0 . 1 u o d d Enter Enter")
        press(page, "a Home 0 Enter s 1 Enter Home 0 End 1 Enter")
    with page_of("annotate", "adjudicate", "harbour") as page:
        visit(page, "/adjudicate/harbour/work")
        assert page.locator("#readings .disputed").all_text_contents() == ["Eero ARG2", "Eero ARGM-LOC"]
        shows(page, "#sentence", "Aino ARG0 bought a canoe ARG1 from Eero")
        press(page, "q Enter")
        shows(page, "#readings", "odd")
        press(page, "Enter")
        shows(page, "#state", "Added")
        press(page, "Enter")
        page.wait_for_selector("#finished")
        page.goto("/adjudicate/harbour/agreement")
        assert page.locator("#annotator-table tbody tr").count() == 3
    graph.refresh()
    made = task.export(tmp_path / "harbour-out.conllu")
    assert (made.predicates, made.unfinished) == (5, {})
    assert check(graph, tmp_path / "harbour-out.conllu") == []


def test_nothing_is_lost_or_doubled(page_of, ann):
    with page_of("serve", "--edit", "--annotator", "ann") as page:
        visit(page, "/annotate/harbour/work")
        press(page, "s 1 Enter , 0")
        page.get_by_role("button", name="Finish and go on").dblclick()
        shows(page, "#position", "2 of 2, 1 left")
        ready(page)
        page.go_back()
        shows(page, "#sentence", "Aino ARG0")
        ready(page)

        # The connection is lost, and the tab is closed before it is back.
        page.route("**/step?*", lambda route: route.abort())
        press(page, ". 1 . 2 Enter")
        shows(page, "#saving", "3 steps are kept")
        assert saved(ann, "1:2") == "ARG0:1"
        context = page.context
        page.close()
        visit(page := context.new_page(), "/annotate/harbour/work?at=3:2")
        assert saved(ann, "1:2") == "ARG0:1 ARG1:4 ARG2:6"

        # Another tab, or a pull, changes what this one shows.
        press(page, "s 1 Enter")
        shows(page, "#saving", "Saved")
        ann.label("3:2", "buy.01", "ARG1:3")
        press(page, ", 0")
        shows(page, "#refused", "We ARG0")
        shows(page, "#sentence", "food ARG1")
        assert saved(ann, "3:2") == "ARG1:3"
        press(page, "K")
        assert saved(ann, "3:2") == "ARG0:1"

        # The server undoes a step, but its answer is lost, so the annotator tries again.
        page.route("**/undo?*", lambda route: (route.fetch(), route.abort()), times=1)
        press(page, "z")
        shows(page, "#message", "does not answer")
        press(page, "z")
        assert saved(ann, "3:2") == "ARG1:3"

        # The second click of a double click lands on a button that has moved under the pointer.
        page.get_by_role("button", name="Particle").dispatch_event("click", {"detail": 2})
        ready(page)
        assert "C-V" not in page.inner_text("#sentence")

        # A note is refused, and must not take the later steps with it.
        press(page, "t")
        page.fill("#asking input", "\uffff")
        press(page, "Enter")
        shows(page, "#message", "Not saved")
        ready(page)
        press(page, "Home 0 n")
        assert saved(ann, "3:2") == "ARG0:1 ARG1:3"
