"""What the pages say."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgraph
from lexgraph.web.pages.addresses import address_of
from lexgraph.web.pages.sentences import Piece, marked


def test_a_word_has_its_resources_side_by_side(sample):
    sense = sample.table("/word/buy", "pb")["buy.01"]
    assert (sense["VerbNet"], sense["FrameNet"]) == ("get-13.5.1", "Commerce_buy")
    assert sense["Finnish"].startswith("ostaa.1")
    assert "names ARG0 of buy.01" in sample.text("/word/buyer")


def test_a_roleset_shows_its_links_and_marks_its_examples(sample):
    roles = sample.table("/roleset/buy.01", "roles")
    assert (roles["ARG0"]["Tag"], roles["ARG0"]["VerbNet"]) == ("PAG", "get-13.5.1.Agent")
    spans = sample.page("/roleset/buy.01").xpath("//ul[@class='examples']/li[1]//mark")
    assert [span.text_content() for span in spans[:2]] == ["Aino ARG0", "a canoe ARG1"]


def test_a_subclass_shows_what_it_inherits(sample):
    roles = sample.table("/class/give-13.1-1", "roles")
    assert roles["Agent"]["Declared in"] == "give-13.1"
    assert roles["Asset"]["Declared in"] == "give-13.1-1"
    assert "inherited from give-13.1" in sample.text("/class/give-13.1-1")


def test_a_metaframe_marks_each_subject(sample, graph):
    rows = sample.table(address_of(graph, graph.align("buy.01", "sell.01").metaframe.key), "rolesets")
    assert (rows["buy.01"]["Buyer"], rows["sell.01"]["Buyer"]) == ("ARG0", "ARG2")
    assert (rows["buy.01"]["Subject"], rows["sell.01"]["Subject"]) == ("Buyer", "Seller")


def test_a_batch_lists_its_verbs(sample):
    assert sample.table("/batch/fi:a1b2c3d", "rolesets").keys() == {"syödä.1", "popsia.1"}


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("/roleset/Buy-01", "/roleset/buy.01"),
        ("/roleset/look.05", "/roleset/look_up.05"),
        ("/roleset/ostaa.1", "/roleset/fi:ostaa.1"),
        ("/class/13.5.1", "/class/get-13.5.1"),
        ("/search?q=commerce_buy", "/frame/Commerce_buy"),
        ("/search?q=+Buy.01+", "/roleset/buy.01"),
        ("/search?q=nb:sale.01", "/roleset/nb:sale.01"),
        ("/search?q=myyda%CC%88", "/word/myydä"),
        ("/go?key=pb:buy.01.ARG0", "/roleset/buy.01"),
        ("/go?key=pb:buy.01/example/1", "/thing"),
    ],
)
def test_every_spelling_leads_to_one_address(sample, typed, address):
    response = sample.get(typed)
    assert (response.status_code, response.url.path) == (200, address)


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("/roleset/buy.99", 404, "did you mean buy.01"),
        ("/roleset/", 404, "No roleset"),
        ("/roleset/buy.01.ARG0", 404, "is a role, not a roleset"),
        ("/class/buy.01", 404, "is a roleset, not a verb class"),
        ("/word/%00%3E", 404, "No lexicon has the word"),
        ("/metaframe/a%3E%20%22", 404, "The graph has no"),
        ("/link?subject=%3E%7D&relation=x", 404, "no such link"),
        ("/thing", 404, "The graph has no"),
        ("/batch/x", 404, "The graph has no"),
        ("/align?left=buy.01&right=zzz", 404, "No roleset"),
        ("/roleset/buy.01?csv=nothing", 404, "no table"),
        ("/nowhere", 404, "Not Found"),
        ("/query/nothing", 404, "no query"),
        ("/search?q=buy&lang=xx", 400, "no language"),
        ("/search?q=" + "a" * 501, 400, "limit of 500"),
        ("/search?q=qqqqqq", 200, "Nothing matches"),
        ("/search?q=look.05", 200, "was renamed look_up.05"),
        ("/metaframes?page=-9x", 200, "Largest first"),
        ("/class/get-13.5.1?lexicon=%22%3E", 200, "get-13.5.1"),
        ("/usage?id=buy.01", 200, "not attested"),
        ("/corpora", 200, "lexgraph corpus add"),
    ],
)
def test_odd_requests_get_a_page_that_says_why(sample, address, status, words):
    assert words in sample.text(address, status)


def test_a_review_shows_at_once_on_every_page(sample, graph):
    graph.reviews.reject("buy.01.ARG2", "get-13.5.1.Source", note="a doubt")
    graph.reviews.accept("eat.01", "Commerce_buy")
    graph.reviews.reject("buy.01.ARG0", "sell.01.ARG2")
    graph.reviews.accept("buy.01.ARG0", "eat.01.ARG0")
    assert sample.table("/roleset/buy.01", "roles")["ARG2"]["VerbNet origin"] == "rejected"
    assert sample.table("/class/get-13.5.1", "members")["buy"]["Source origin"] == "rejected"
    assert "a doubt" in sample.text(
        "/link?subject=pb:buy.01.ARG2&relation=thematicRole&object=vn:get-13.5.1.Source"
    )
    assert sample.table("/word/eat", "pb")["eat.01"]["FrameNet origin"] == "reviewed"
    assert sample.table("/frame/Commerce_buy", "rolesets")["eat.01"]["Roleset origin"] == "reviewed"
    assert "reviewed" in sample.text("/link?subject=pb:eat.01&relation=frame&object=fn:Commerce_buy")
    assert "ARG2" not in sample.table("/align?left=sell.01&right=buy.01", "pairs")
    assert sample.table("/align?left=eat.01&right=buy.01", "pairs")["ARG0"]["Origin"] == "reviewed"
    assert not sample.page("/roleset/buy.01").xpath("//a[starts-with(@href, '/edit')]")


def test_markup_and_formulas_in_a_source_stay_text(reader_of, sample_sources, tmp_path):
    markup, lemma = "<script>alert(1)</script>", '=1+1"><em>a?b#c'
    propbank = shutil.copytree(sample_sources["propbank"], tmp_path / "propbank")
    text = (propbank / "frames/buy.xml").read_text("utf-8")
    for old, new in [
        ("get something by paying for it", markup),
        ("goods bought", "=HYPERLINK(1)"),
        ("buying</alias>", lemma),
        ("canoe", markup),
    ]:
        escaped = new.replace("<", "&lt;").replace('"', "&quot;")
        text = text.replace(old, escaped + "</alias>" * old.endswith(">"))
    (propbank / "frames/buy.xml").write_text(text, "utf-8")
    lexgraph.build(tmp_path / "graph", source=sample_sources | {"propbank": propbank})
    reader = reader_of(tmp_path / "graph")

    (word,) = reader.page("/roleset/buy.01").xpath("//a[text() = $lemma]/@href", lemma=lemma)
    pages = (
        "/roleset/buy.01",
        "/class/get-13.5.1",
        "/align?left=buy.01&right=sell.01",
        "/thing?key=pb:buy.01",
    )
    for address in (
        *pages,
        word,
        "/search?q=bought",
        f"/search?q={markup}",
        f"/query?query=%23{markup}%0AASK{{}}",
    ):
        assert markup in reader.text(address)
        assert not reader.page(address).xpath("//main//script | //em")
    assert reader.table("/roleset/buy.01", "roles")["ARG1"]["Description"] == "'=HYPERLINK(1)"
    assert reader.table('/query?query=SELECT ("=1" AS ?x) (-1 AS ?y) {}', "results")["'=1"]["y"] == "-1"


def test_query_results_link_to_pages_and_never_elsewhere(sample):
    values = 'pb:buy.01 "get-13.5.1" "Commerce_buy" "absent.01" <javascript:alert(1)>'
    query = f"SELECT * {{ VALUES ?frame {{ {values} }} }}"
    links = sample.page(f"/query?query={query}").xpath("//table//a/@href")
    assert links == ["/go?key=pb:buy.01", "/class/get-13.5.1", "/frame/Commerce_buy"]


def test_the_pages_name_relations(sample):
    assert "Causes: kill.01 causes die.01" in sample.text("/align?left=kill.01&right=die.01")
    assert "(model-labelled) judges them unrelated" in sample.text("/align?left=eat.01&right=swallow.02")
    address = "/metaframe/fn.Ingestion?roleset=pb:eat.01"
    rows = sample.table(address, "rolesets")
    assert [rows[id]["Relation"] for id in ("syödä.1", "feed.01", "drink.01")] == [
        "same",
        "causes",
        "sibling",
    ]
    assert list(sample.table(f"{address}&relation=causes", "rolesets")) == ["eat.01", "feed.01"]
    assert "one of same, converse" in sample.text(f"{address}&relation=akin", 400)


def test_a_suggestion_is_marked_and_stays_out_of_tables(sample):
    assert sample.page("/roleset/feed.01").xpath(
        "//main//span[@class='suggested']/a[@href='/frame/Ingestion']"
    )
    frame = sample.page("/frame/Ingestion")
    assert frame.xpath("//details//span[@class='suggested']/a[@href='/roleset/feed.01']")
    assert not frame.xpath("//table//a[@href='/roleset/feed.01']")
    assert "Ingestion" not in sample.text("/word/feed")


def test_coverage_counts_what_the_graph_links(sample, graph):
    (linked,) = graph.query(
        "SELECT (COUNT(DISTINCT ?r) AS ?n) { ?r a lg:Roleset ; lg:source source:propbank ; lg:verbClass ?c }"
    )
    cells = sample.page("/coverage").xpath("//table[@data-csv='coverage']/tbody/tr[1]/td")
    assert cells[0].text == "Rolesets with a VerbNet class"
    assert sum(int(cell.text) for cell in cells[3:6]) == linked[0]
    assert "eat.01" in sample.table("/findings?code=class-missing", "findings")


@pytest.mark.usefixtures("corpora")
def test_corpus_pages(sample, graph, tmp_path):
    roles = sample.get("/usage?id=buy.01&corpus=gold&csv=roles").text.splitlines()
    assert {"filler,ARG1,canoe,1", "preposition,ARG2,from,1"} <= set(roles)
    metaframe = graph.align("buy.01", "sell.01").metaframe.key
    assert "filler,Goods,<i>paddle</i>," in sample.get(f"/usage?id={metaframe}&csv=roles").text
    (line,) = sample.table("/concordance?id=get-13.5.1&corpus=gold&filler=canoe", "concordance").values()
    assert (line["Before"], line["Predicate"]) == ("Aino", "bought")
    assert "2 in corpora" in sample.text("/word/buy")
    assert "2 predicates of 2 rolesets" in sample.text("/corpus/gold")
    assert list(sample.table("/fit?verb=buy&role=ARG1&nouns=qqq,canoe", "scores")) == ["canoe", "qqq"]
    (difference,) = sample.table("/agreement?first=gold&second=other", "disagreements").values()
    assert (difference["gold"], difference["other"]) == ("ARG2", "ARG3")
    assert "No corpus is called" in sample.text(f"/agreement?first=gold&second={tmp_path}/other.conllu", 400)


@pytest.mark.usefixtures("corpora")
def test_a_rebuild_brings_usage_and_drafts(reader_of, graph, sample_sources, workspace, tmp_path):
    graph.drafts.create("wug", copy="buy.01")
    lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=workspace)
    reader = reader_of(tmp_path / "graph")
    assert reader.table("/roleset/buy.01", "usage")["gold"]["Typical fillers 2 words"] == "canoe"
    assert "wug.01" in reader.table("/word/wug", "draft")
    assert "original" in reader.text("/roleset/draft:wug.01")


@pytest.mark.usefixtures("corpora")
def test_a_damaged_corpus_spoils_only_its_own_pages(sample, workspace):
    (workspace / "corpora/gold/corpus.json").write_text("{")
    assert "buy.01" in sample.text("/word/buy")
    assert "Usage in corpora" in sample.text("/roleset/buy.01")
    assert "corpus.json" in sample.text("/usage?id=buy.01", 400)


_RANGES = st.lists(
    st.tuples(st.integers(0, 30), st.integers(0, 30)).map(lambda r: tuple(sorted(r))), max_size=3
)


@given(st.text("ab ", max_size=25), st.lists(_RANGES, max_size=4))
def test_marking_loses_no_text_and_no_span(sentence, ranges):
    spans = [(Piece("", f"ARG{number}"), each) for number, each in enumerate(ranges)]
    pieces, unplaced = marked(sentence, spans)
    assert "".join(piece.text for piece in pieces) == sentence
    assert {piece.label for piece in pieces + unplaced} - {""} == {piece.label for piece, _ in spans}


def test_stated_curated_inferred_and_missing_links_differ(sample, real):
    assert sample.table("/roleset/vend.01", "roles")["ARG0"]["FrameNet origin"] == "inferred"
    roles = sample.table("/roleset/buy.01", "roles")
    assert (roles["ARG0"]["FrameNet"], roles["ARG0"]["FrameNet confidence"]) == ("Commerce_buy.Buyer", "")
    assert (
        roles["ARG3"]["FrameNet origin"] == "curated" and 0 < float(roles["ARG3"]["FrameNet confidence"]) < 1
    )
    assert "sources disagree" in real.table("/roleset/sell.01", "roles")["ARG3"]["VerbNet note"]


def test_unification_and_reused_ids(real):
    assert "7 senses of appeal in PropBank 2.2.9 became 3" in real.text("/roleset/appeal.03")
    assert "ambulation.01 noun ARG1 → ARG0" in real.text("/roleset/ambulate.01")
    assert "this id named another sense" in real.text("/roleset/dive.01")
    assert "care.01 was split, and also became care.02" in real.text("/roleset/care.01")


def test_nombank_states_its_own_numbers(real):
    verb = real.table("/roleset/nb:advice.01", "source")["advise.01"]
    assert (verb["ARG1"], verb["ARG2"]) == ("ARG2", "ARG1")


def test_a_class_marks_the_odd_ones_out(real):
    members = real.table("/class/get-13.5.1", "members")
    assert (members["buy"]["Theme"], members["phone"]["Theme"]) == ("ARG1", "ARG2")
    assert (members["buy"]["Theme note"], members["phone"]["Theme note"]) == ("", "odd")
    assert "ostaa.1" in members["buy"].values()
    assert "e3 not alive (Patient)" in real.text("/class/murder-42.1")


def test_a_download_has_every_page_and_whole_texts(real, real_graph):
    largest = max(real_graph.query("SELECT ?n ?id { ?f lg:memberCount ?n ; rdfs:label ?id }")).id
    rows = real.table(f"/metaframe/{largest}", "rolesets")
    assert len(rows) == len(real_graph.metaframes(largest)[0].rows) > 200
    assert not any(row["Meaning"].endswith("…") for row in rows.values())


def test_the_manual_gives_addresses_that_work(real):
    guide, reference = (Path(__file__).parents[2] / "docs" / name for name in ("explorer.md", "reference.md"))
    manual = guide.read_text("utf-8") + reference.read_text("utf-8").split("### Addresses")[1]
    addresses = re.findall(r"`(/\w[^`]*)`", manual)
    (failing,) = [each for each in addresses if real.get(each, follow_redirects=False).status_code != 200]
    assert "serve --model" in real.text(failing, 404)  # this server has no model


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("look-up-05", "look_up.05"),
        ("look up", "look_up.05"),
        ("afraid", "fear.01"),
        ("make a decision", "decide.01"),
        ("bought", "buy.01"),
        ("jump on the bandwagon", "jump_on_bandwagon.09"),
        ("buy%2:40:00", "get-13.5.1"),
        ("have-org-role-91", "have-org-role.91"),
        ("comprar", "buy.01"),
    ],
)
def test_the_search_box_reads_what_people_type(real, typed, found):
    assert found in real.text(f"/search?{urlencode({'q': typed})}")
    assert found in [each["id"] for each in real.get("/suggest", params={"q": typed}).json()]


@pytest.mark.parametrize(
    ("size", "address", "name"),
    [
        ("searching._HITS_A_PAGE", "/search?q=buy&all=1", "results"),
        ("things._REFERRERS_A_PAGE", "/thing?key=pb:buy.01", "referrers"),
    ],
)
def test_a_paged_table_has_a_total_and_its_csv_every_row(sample, monkeypatch, size, address, name):
    def rows(address):
        return [row.text_content() for row in sample.page(address).xpath(f"//*[@data-csv='{name}']/tbody/tr")]

    whole = rows(address)
    monkeypatch.setattr(f"lexgraph.web.pages.{size}", 1)
    assert f"the first 1 of {len(whole)}" in sample.text(address)
    paged = [row for page in range(len(whole)) for row in rows(f"{address}&page={page + 1}")]
    assert sorted(paged) == sorted(whole)
    assert len(sample.get(f"{address}&csv={name}").text.splitlines()) - 1 == len(whole)


def test_usage_pages_give_totals_and_their_csvs_every_row(sample, graph, tmp_path):
    rows = ["1 We we PRON PRP _ 2 nsubj _ _ _ ARG0", "2 buy buy VERB VBP _ 0 root _ _ buy.01 V"]
    rows += ["3 p{0} p{0} ADP IN _ 4 case _ _ _ _", "4 n{0} n{0} NOUN NN _ 2 obl _ _ _ ARG2\n\n"]
    sentence = "\n".join(rows).replace(" ", "\t")
    (tmp_path / "many.conllu").write_text("".join(map(sentence.format, range(60))))
    graph.corpora.add("many", tmp_path / "many.conllu", jobs=1)
    usage, concordance = "/usage?id=buy.01", "/concordance?id=buy.01&role=seller"
    assert sample.text(usage).count("the first 12 of 60") == 3
    assert "the first" not in sample.text(f"{usage}&all=1")
    assert ("we 60" in sample.text(usage), "we 60" in sample.text(f"{usage}&pronouns=no")) == (True, False)
    assert len(sample.table(usage, "patterns")) == 60
    assert sample.get(f"{usage}&csv=roles").text.count("filler,ARG2,") == 60
    assert len(sample.get(f"{usage}&csv=fillers").text.splitlines()) == 1 + 61
    assert "51–60 of 60" in sample.text(f"{concordance}&page=2")
    assert len(sample.get(f"{concordance}&csv=concordance").text.splitlines()) == 1 + 60
    assert "no role called 'eater'" in sample.text("/concordance?id=buy.01&role=eater", 400)


def test_the_queue_and_the_proposals_say_how_much_there_is(reader_of, sample_graph_folder):
    editor = reader_of(sample_graph_folder, editable=True)
    assert "The first 15 of up to" in editor.text("/edit/queue")
    assert "13–14 of 14" in editor.text(f"/edit/expand?skip=12&verbs={','.join('abcdefghijklmn')}")


def test_a_classs_finnish_framesets_are_those_of_the_query(real, real_graph):
    page = real.page("/class/give-13.1?lexicon=fi")
    shown = {
        unquote(link).rpartition("fi:")[2]
        for link in page.xpath(
            "//*[@id='members-table']//tbody/tr/th//a[starts-with(@href, '/roleset/')]/@href"
        )
    }
    held = {
        id
        for id in shown
        if any(k.object.id.startswith("give-13.1") for k in real_graph.roleset(id).linked("verbClass"))
    }
    assert (
        {row.finnish for row in real_graph.query("class-in-finnish", verb_class="give-13.1")} == held != set()
    )
