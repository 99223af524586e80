"""The queue of proposed rolesets, sent as a browser without JavaScript sends it."""

from lxml import html

QUEUE = "/edit/queue?kind=proposals"
SELL, DRINK = "vender=sell.01", "tomar=drink.01"


def form_of(response):
    return html.fromstring(response.text).get_element_by_id("queue")


def press(client, page, button, typed=()):
    fields = {}
    for name, value in form_of(page).form_values():
        fields.setdefault(name, []).append(value)
    return client.post("/edit/proposals", data=fields | dict(typed) | {"do": button})


def test_before_any_start_the_page_says_how(client):
    assert "lexgraph lexicon start" in client.get(QUEUE).text
    assert client.get(f"{QUEUE}&language=xx").status_code == 400


def test_a_correction_is_saved_and_comes_back_after_an_undo(proposals, client, drafts):
    typed = {f"label-ARG0:{SELL}": "ARG1", f"label-ARG1:{SELL}": "ARG0", f"role-ARG1:{SELL}": "<lo vendido>"}
    typed |= {f"label-ARG2:{SELL}": "none", f"example-1:{SELL}": "none", f"note:{SELL}": "crossed"}
    other = {f"description:{DRINK}": "beber"}
    first = client.get(QUEUE)
    press(client, first, f"accept {SELL}", typed | other)
    page = press(client, first, f"accept {SELL}", typed | other)  # a double click
    (draft,) = drafts
    assert "Accepted:" in page.text and len(draft.examples) == 2
    assert (draft.roles[0].description, draft.roles[0].counterpart) == ("<lo vendido>", "ARG1")
    assert f"note:{SELL}" not in form_of(page).fields
    page = press(client, page, "undo 1")
    assert list(drafts) == [] and "<lo vendido>" not in page.text
    assert dict(form_of(page).form_values()).items() >= (typed | other).items()


def test_a_refusal_keeps_what_was_typed(proposals, client):
    for typed, cause in [
        ({f"origin:{SELL}": "sel.01", f"note:{DRINK}": "later"}, "did you mean"),
        ({f"label-ARG0:{SELL}": "ARG1"}, "two roles"),
    ]:
        page = press(client, client.get(QUEUE), f"accept {SELL}", typed)
        assert cause in page.text and proposals.last() is None
        assert dict(form_of(page).form_values()).items() >= typed.items()


def test_a_whole_page_is_accepted_with_its_corrections(proposals, client, drafts):
    page = press(client, client.get(f"{QUEUE}&verbs=tomar"), "accept-all", {f"description:{DRINK}": "beber"})
    assert drafts["tomar.01"].description == "beber"
    assert page.text.count("It is the draft") == 2


def test_a_rolesets_page_has_a_wordnets_verbs(client):
    assert "words without roles" in client.get("/roleset/buy.01?to=spa").text
    assert client.get("/roleset/buy.01?to=es&csv=words").text.splitlines()[1].startswith("comprar,0.")
    assert "No wordnet is for" in client.get("/roleset/buy.01?to=de").text
