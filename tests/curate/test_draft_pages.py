"""The forms for drafts, sent as a browser without JavaScript sends them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html


class Page:
    def __init__(self, client, response):
        self.client, self.status, self.tree = client, response.status_code, html.fromstring(response.text)

    @property
    def form(self):
        return self.tree.xpath("//main//form[@method='post']")[0]

    def text(self, path):
        return " ".join(" ".join(found.text_content() for found in self.tree.xpath(path)).split())

    def values(self, *names):
        return [self.form.fields[name] for name in names]

    def press(self, caption, **typed):
        (button,) = self.form.xpath(".//button[normalize-space()=$caption]", caption=caption)
        fields = {}
        for name, value in self.form.form_values():
            fields.setdefault(name, []).append(value)
        fields |= {name.replace("_ARG", "-ARG"): value for name, value in typed.items()}
        if button.get("name"):
            fields[button.get("name")] = button.get("value")
        return Page(self.client, self.client.post(button.get("formaction", self.form.action), data=fields))


@pytest.fixture
def visit(client):
    return lambda address: Page(client, client.get(address))


def counterparts(draft):
    return {role.label: role.counterpart for role in draft.roles}


@pytest.mark.parametrize("verbs", ["comprar, adquirir", "comprar.07"])
@pytest.mark.parametrize("origin", ["", "buy.01"])
def test_a_form_that_is_sent_again_makes_one_batch(visit, drafts, verbs, origin):
    typed = {"verbs": verbs, "copy": origin, "language": "es", "description_ARG0": "comprador"}
    typed["examples"] = "[arg0 Ana ]  [rel ha] [rel comprado]."

    def send(_):
        return visit("/edit/drafts/new").press("Save", **typed).text("//*[@role='status']")

    with ThreadPoolExecutor(2) as pool:
        (said,) = {*pool.map(send, range(2)), send(None)}
    assert said.startswith("Saved comprar.0")
    assert len(list(drafts)) == len(verbs.split())


def test_back_and_a_correction_is_no_second_sense(visit, drafts):
    page = visit("/edit/drafts/new?copy=buy.01&verbs=acquire")
    page.press("Save")
    assert "acquire.01 has this meaning already" in page.press("Save", notes="rare").text("//*[@id='fault']")
    page.press("Save", description="learn")
    assert [draft.id for draft in drafts] == ["acquire.01", "acquire.02"]


def test_an_edit_a_deletion_and_an_adoption_can_be_sent_twice(visit, drafts):
    proposals = visit("/edit/expand?verbs=gobble")
    (choice,) = proposals.form.xpath(".//input[@name='chosen']/@value")
    for _ in range(2):
        assert proposals.press("Save the ticked as drafts", chosen=choice).status == 200
    form = visit("/edit/draft?id=gobble.01")
    assert [form.press("Save", description="gulp").status for _ in range(2)] == [200, 200]
    question = visit("/edit/draft?id=gobble.01").press("Delete…")
    assert [draft.description for draft in drafts] == ["gulp"]
    for _ in range(2):
        assert question.press("Delete it for good").text("//*[@role='status']") == "Deleted gobble.01."
    assert list(drafts) == []


def test_taking_roles_keeps_what_was_typed(visit):
    typed = {"verbs": "a, b", "language": "es", "examples": "[rel a", "notes": "rare", "as": "model"}
    typed |= {"description": "mine", "description-ARG0": "comprador", "tag-ARG0": "CAU"}
    page = visit("/edit/drafts/new").press("Take its roles", copy="Buy-1", **typed)
    assert page.values(*typed) == list(typed.values())
    assert page.values("copy", "description-ARG2", "counterpart-ARG0") == ["buy.01", "seller", "ARG0"]
    page = page.press("Take its roles", copy="eat.01")
    assert page.values(*typed) == list(typed.values())
    assert not page.values("description-ARG2")[0]


def test_enter_takes_an_origin_that_was_just_typed_and_then_saves(visit, drafts):
    page = visit("/edit/drafts/new").press("", verbs="acquire", copy="buy.01")
    assert (page.values("description-ARG2"), list(drafts)) == (["seller"], [])
    page.press("")
    assert drafts["acquire.01"].origin.key == "pb:buy.01"


def test_an_origin_is_added_changed_and_removed_without_taking_it(visit, drafts):
    def saved(**typed):
        assert visit("/edit/draft?id=wug.01").press("Save", **typed).status == 200
        return drafts["wug.01"]

    visit("/edit/drafts/new").press("Save", verbs="wug", copy="eat.01", description_ARG0="wugger")
    draft = drafts["wug.01"]
    assert (draft.origin.key, draft.roles[0].description, len(draft.roles)) == ("pb:eat.01", "wugger", 2)
    assert saved() == draft
    assert (saved(copy="").origin, counterparts(saved())) == (None, {"ARG0": "", "ARG1": ""})
    assert saved(copy="buy.01").roles == draft.roles
    assert saved(copy="ostaa.1").origin[:2] == ("fi:ostaa.1", "translation")
    assert saved(**{"as": "model"}).origin[:2] == ("fi:ostaa.1", "modelledOn")


def test_crossed_roles_take_the_wording_of_their_counterparts(visit, drafts):
    page = visit("/edit/drafts/new?copy=buy.01&verbs=hawk")
    page.press("Save", counterpart_ARG0="ARG2", counterpart_ARG2="ARG0", description_ARG2="customer")
    first, _, third, *_ = drafts["hawk.01"].roles
    assert (first, third[::3], third.description) == (
        ("ARG0", "seller", "DIR", "ARG2"),
        ("ARG2", "ARG0"),
        "customer",
    )


@pytest.mark.parametrize("address", ["/edit/drafts/new?copy=buy.01&verbs=wug", "/edit/draft?id=acquire.01"])
@pytest.mark.parametrize(
    ("typo", "field", "message"),
    [
        ({"copy": "byu.01"}, "copy", "no roleset is called"),
        ({"copy": "Commerce_buy"}, "copy", "is a frame"),
        ({"language": "Spanish"}, "language", "not a language code"),
        ({"aliases": "wugging.noun,"}, "aliases", "should end in"),
        ({"examples": "[ARG0 They [rel wug]"}, "examples", "mark the example"),
        ({"examples": "[rel wug] [ARG1 it]", "remove": "ARG1"}, "examples", "marks ARG1"),
        ({"counterpart-ARG1": "ARG0"}, "description-ARG1", "ARG0 and ARG1 both stand for"),
        ({"notes": "lexgraph batch: x"}, "notes", "cannot start with"),
    ],
)
def test_a_typo_gives_the_form_back(visit, drafts, address, typo, field, message):
    before = drafts.create("acquire", copy="buy.01", examples=["[rel wug] [ARG1 it]"])
    page = visit(address).press("Save", description="<mine>", **typo)
    assert (page.status, list(drafts)) == (400, before)
    assert message in page.text("//*[@id='fault']")
    assert page.tree.xpath("//*[@aria-invalid]/@name") == [field]
    assert {**typo, "description": "<mine>"}.items() <= dict(page.form.form_values()).items()


def test_a_draft_that_was_deleted_meanwhile_can_be_saved_anew(visit, drafts):
    drafts.create("wug", copy="eat.01")
    page = visit("/edit/draft?id=wug.01")
    drafts.delete("wug.01")
    page = page.press("Save", aliases="wug.v, wugging.n")
    assert "deleted elsewhere" in page.text("//*[@id='fault']")
    page.press("Save")
    assert drafts["wug.01"].aliases == ("wug.v", "wugging.n")


def test_the_page_names_the_reviews_that_lose_their_target(visit, drafts, workspace):
    drafts.create(["wug", "blick"], roles=["ARG0=doer", "ARG1=thing"])
    (workspace / "reviews.sssom.tsv").write_text(
        "subject_id\tpredicate_id\tpredicate_modifier\tobject_id\n"
        "draft:blick.01\tlg:frame\t\tfn:Ingestion\n"
        "draft:blick.01.ARG1\tlg:frameElement\t\tfn:Ingestion.Ingestibles\n"
    )
    page = visit("/edit/draft?id=blick.01").press("Save", remove="ARG1")
    assert page.text("//*[@role='alert']//a") == "blick.01.ARG1 frame element Ingestion.Ingestibles"
    page = visit("/edit/draft?id=blick.01").press("Delete…", notes="unsaved")
    assert "blick.01 frame Ingestion" in page.text("//*[@role='alertdialog']")
    assert page.press("Keep it").values("notes") == ["unsaved"]
    assert "origin of blick.01" in visit("/edit/draft?id=wug.01").press("Delete…").text(
        "//*[@role='alertdialog']"
    )


def test_the_proposals_come_back_with_their_error(visit):
    page = visit("/edit/expand?verbs=gobble&verb_class=eta-39")
    assert "No verb class is called" in page.text("//*[@role='alert']")
    assert page.tree.xpath("//main//input/@value") == ["gobble", "eta-39"]
    page = visit("/edit/expand?verbs=gobble").press("Save the ticked as drafts")
    assert (page.status, page.text("//tbody//th")) == (400, "gobble")
