"""The editing pages, over HTTP."""

import pytest
from lxml import html
from starlette.testclient import TestClient

from lexgraph.places import REVIEWS_FILE
from lexgraph.web import editing
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

POSTED = [route.path for route in editing.routes if "POST" in route.methods]
REJECTION = {"subject": "buy.01", "object": "Commerce_buy", "action": "reject"}


def test_editing_is_off_by_default_but_reviews_show(sample_graph_folder, workspace, reviews):
    reviews.accept("buy.01", "Commerce_buy", note="<i>too</i> narrow")
    reviews.reject("buy.01.ARG3", "sell.01.ARG3", note="<i>too</i> narrow")
    reader = TestClient(create_app(Site(sample_graph_folder, workspace)), base_url="http://localhost")
    for path in POSTED:
        assert reader.post(path, data=REJECTION).status_code in (404, 405)
    metaframe = reviews.graph.align("buy.01", "sell.01").metaframe.id
    pages = [
        "roleset/buy.01",
        "frame/Commerce_buy",
        "align?left=sell.01&right=buy.01",
        f"metaframe/{metaframe}",
    ]
    for path in pages:
        page = reader.get(f"/{path}").text
        assert "&lt;i&gt;too&lt;/i&gt; narrow" in page, path
        assert "/edit/" not in page


@pytest.mark.parametrize("path", POSTED)
@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.example"},
        {"origin": "http://localhost:9"},
        {"origin": "null"},
        {"origin": "http://elsewhere.example", "host": "elsewhere.example"},
    ],
)
def test_no_other_site_can_post(client, workspace, path, headers):
    assert client.post(path, data=REJECTION, headers=headers).status_code in (400, 403)
    assert not workspace.exists()


def test_a_link_changes_nothing(client, workspace):
    assert client.get("/edit/review", params=REJECTION).status_code == 200
    assert not workspace.exists()


@pytest.mark.parametrize("back", ["//elsewhere.example", "/\\elsewhere.example", "/\t/a", "javascript:x"])
def test_a_save_leads_only_to_this_site(client, back):
    response = client.post("/edit/review", data=REJECTION | {"back": back}, follow_redirects=False)
    assert response.headers["location"].startswith("/edit/reviews?done=")


@pytest.mark.parametrize("path", sorted({route.path for route in editing.routes}))
@pytest.mark.parametrize(
    "value", ["", "<b>\x00", "buy.01", "pb:buy.01.ARG0", "9" * 3000], ids=lambda v: v[:8]
)
def test_nonsense_is_no_crash(client, path, value):
    names = (
        "subject object relation id kind skip page copy verbs verb_class chosen label language as seen action"
    )
    names += " do row order"
    for fields in (names.split(), names.split()[:2], ["id"], ["verbs"]):
        asked = dict.fromkeys(fields, value)
        assert client.get(path, params=asked).status_code < 500
        assert client.post(path, data=asked).status_code < 500


def test_a_form_past_the_limit_is_refused(client):
    assert client.post("/edit/review", data=REJECTION | {"note": "x" * 2**20}).status_code == 413


def test_a_broken_review_file_is_a_notice_on_the_page(client, workspace):
    workspace.mkdir()
    (workspace / REVIEWS_FILE).write_text("nonsense")
    response = client.get("/roleset/buy.01")
    assert (response.status_code, "no header with the columns" in response.text) == (200, True)


def test_a_review_whose_target_is_gone_can_be_seen_and_withdrawn(client, workspace, reviews):
    reviews.accept("buy.01.ARG0", "sell.01.ARG2")
    (workspace / REVIEWS_FILE).write_text(
        (workspace / REVIEWS_FILE).read_text().replace("pb:sell", "pb:hawk")
    )
    ends = {"subject": "pb:buy.01.ARG0", "relation": "sameParticipant", "object": "pb:hawk.01.ARG2"}
    for page in (
        client.get("/edit/reviews"),
        client.get("/roleset/buy.01"),
        client.get("/edit/review", params=ends),
    ):
        assert "hawk.01.ARG2, reviewed in propbank sample, is not in this graph" in page.text
    client.post("/edit/review", data=ends | {"action": "withdraw"})
    assert list(reviews) == []


def form_of(response, action):
    """The fields that a browser would send for the page's last form that posts there."""
    form = html.fromstring(response.text).xpath(f"//form[@action='{action}']")[-1]
    fields = {name: "" if value == "on" else value for name, value in form.form_values()}  # a blank radio
    return fields | {"row": form.xpath(".//input[@name='row']/@value")}


@pytest.mark.parametrize("action", ["reject", "withdraw"])
def test_a_double_click_is_one_change_that_can_be_undone(client, reviews, action):
    reviews.accept("buy.01.ARG3", "sell.01.ARG3", note="mine")
    before = list(reviews)
    ends = {"subject": "buy.01", "object": "sell.01", "relation": "sameParticipant"}
    form = form_of(client.get("/edit/review", params=ends), "/edit/review") | {"action": action}
    client.post("/edit/review", data=form)
    second = client.post("/edit/review", data=form)
    assert 'value="undo 2"' in html.tostring(html.fromstring(second.text).get_element_by_id("done")).decode()
    for _ in range(2):
        assert "Undone" in client.post("/edit/queue", data={"do": "undo 2"}).text
    assert [review[:-1] for review in reviews] == [review[:-1] for review in before]


def test_the_queue_keeps_a_note_whose_item_has_left_it(client, reviews, workspace):
    form = form_of(client.get("/edit/queue?kind=links"), "/edit/queue")
    first, second = [name.removeprefix("note:") for name in form if name.startswith("note:")][:2]
    item = reviews.queue("links")[0]
    reviews.accept(item.subject, item.object, note="theirs")
    form |= {
        f"note:{first}": "mine",
        f"note:{second}": "later",
        "do": f"reject {first}",
    }
    page = client.post("/edit/queue", data=form)
    assert "reviewed elsewhere" in page.text
    assert "theirs" in page.text
    assert {"mine", "later"} <= set(map(str, form_of(page, "/edit/queue").values()))

    (workspace / REVIEWS_FILE).write_text("nonsense")
    page = client.post("/edit/queue", data=form)
    assert "no header with the columns" in page.text
    assert {"mine", "later"} <= set(map(str, form_of(page, "/edit/queue").values()))


def test_a_note_outlasts_an_end_that_is_not_found(client):
    page = client.post("/edit/review", data=REJECTION | {"object": "Comerce_buy", "note": "a long thought"})
    form = form_of(page, "/edit/review") | {"object": "Commerce_buy"}
    assert ">a long thought</textarea>" in client.get("/edit/review", params=form).text
