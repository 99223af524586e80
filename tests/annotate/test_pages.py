import re

from lexgraph.annotate.readings import Reading

ROOT = "http://localhost"


def test_an_annotator_is_shown_nothing_of_anothers_work(person, task, ben):
    ann = person("ann")
    pages = ["/annotate", *(f"/annotate/harbour{end}" for end in ("", "?csv=lemmas", "/list", "/work"))]

    def everything():
        answers = [ann.get(ROOT + page) for page in pages] + [ann.ask(at=at) for at in ("1:2", "3:2", "3:5")]
        assert {answer.status_code for answer in answers} == {200}
        return [answer.text for answer in answers]

    before = everything()
    ben.label("1:2", "buy.01", "ARG0:1", unsure=True, note="ben's doubt")
    ben.label("3:5", "eat.01", lemma="eat")
    task.adjudicator().label("3:2", "buy.01", "ARG1:3")
    assert everything() == before
    for page in ("/adjudicate", "/adjudicate/harbour/occurrence", "/annotate/harbour/agreement"):
        assert ann.get(ROOT + page).status_code == 404


def test_an_export_that_became_a_corpus_is_on_no_page_and_in_no_query(person, graph, task, ben, tmp_path):
    ann, adjudicator = person("ann"), person()
    ben.label("1:2", "buy.01", "ARG1:4")
    task.export(tmp_path / "out.conllu", annotator="ben")
    graph.corpora.add("bens", tmp_path / "out.conllu", jobs=1)
    query = "/sparql?query=SELECT * {?s lg:attestedArgument ?o}"
    pages = ["/roleset/buy.01", "/valence?id=buy.01", "/concordance?id=buy.01", "/events?id=buy.01", query]

    def showing(client):
        return [page for page in pages if re.search("bens|out.conllu", client.get(ROOT + page).text)]

    assert (showing(ann), showing(adjudicator)) == ([], pages)
    graph.drafts.create("buy", copy="buy.01")  # which has the corpus summed up again
    assert "buy.02" in ann.ask("rolesets", lemma="buy").json()["state"]
    assert showing(ann) == []


def test_a_page_that_outlived_its_server_saves_nothing_in_anothers_file(person, ben):
    stale = person("ben")
    stale.by = person("ann").by
    assert stale.step("1:2", "a", roleset="pb:buy.01").status_code >= 500
    assert stale.ask(at="1:2").status_code >= 500
    assert not ben.file.path.exists()


def test_a_second_tab_replaces_nothing_unseen(person):
    ann = person("ann")
    first = ann.step("1:2", "a", roleset="pb:buy.01", arguments="ARG1:3-4").json()
    assert first["reading"]["arguments"] == "ARG1:4=3-4"
    assert ann.step("1:2", "b", roleset="pb:buy.01").status_code == 409
    assert ann.step("1:2", "c", first["seen"], roleset="pb:buy.01", done=True).json()["left"] == 1
    assert ann.step("1:2", "a", roleset="pb:buy.01", arguments="ARG1:3-4").json()["seen"] == first["seen"]
    assert ann.ask(at="1:2").json()["state"] == "done"
    assert ann.ask(at="1:2", move="pending").json()["at"] == "3:2"


def test_a_step_that_waited_while_its_roleset_changed_is_kept(person):
    saved = person("ann").step(
        "4:2", "a", roleset="draft:rent.01", wording="gone", arguments="ARG0:1", done=True
    )
    assert saved.json()["state"] == "changed"


def test_the_adjudicator_decides_on_what_was_shown(person, ann, ben):
    ann.label("1:2", "buy.01", "ARG0:1")
    ben.save("1:2", Reading(roleset="pb:buy.01"))
    adjudicator = person()
    shown = adjudicator.ask(at="1:2").json()
    assert (list(shown["readings"]), shown["awaited"]) == (["ann"], ["ben"])
    ben.label("1:2", "buy.01", "ARG0:6", note="<b>odd</b>")
    assert adjudicator.step("1:2", "a", shown["seen"], roleset="pb:buy.01", done=True).status_code == 409
    assert "&lt;b&gt;odd" in adjudicator.get("list?state=disputed").text
    assert "ann,ben,1,0,1.000,0.000" in adjudicator.get("agreement?csv=annotator").text
    assert adjudicator.get(f"{ROOT}/annotate/harbour").status_code == 404


def test_bad_requests_are_refused(person):
    ann = person("ann")
    assert [ann.ask(at=at).status_code for at in ("x", "9:1", "1:9")] == [400] * 3
    for reading in ({"verdict": "maybe"}, {"arguments": "ARG0"}, {"note": 3}, {"roleset": "pb:no such"}):
        assert ann.step("1:2", "a", **reading).status_code == 400
    assert ann.get(f"{ROOT}/annotate/other").status_code == 404
