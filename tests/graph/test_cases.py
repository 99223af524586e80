"""Questions that people in the field have asked, on the real graph."""

import unicodedata

import pytest

from lexgraph.errors import LexgraphError, UnknownIdError


def targets(thing, relation, origin="stated"):
    return {link.object.id for link in thing.linked(relation) if link.origin == origin}


def test_buy_has_stated_frame_elements_and_a_price_that_is_not_stated(real_graph):
    roles = real_graph.roleset("buy.01").roles
    stated = {role.label: targets(role, "frameElement") for role in roles}
    assert stated == {
        "ARG0": {"Commerce_buy.Buyer"},
        "ARG1": {"Commerce_buy.Goods"},
        "ARG2": {"Commerce_buy.Seller"},
        "ARG3": set(),
        "ARG4": {"Commerce_buy.Recipient"},
    }
    assert "Commerce_buy.Money" in {link.object.id for link in roles[3].linked("frameElement")}


def test_the_seller_is_never_the_buyer(real_graph):
    links = real_graph.roleset("sell.01").role("ARG0").linked("frameElement")
    assert "Commerce_sell.Seller" in {link.object.id for link in links}
    assert "Commerce_buy.Buyer" not in {link.object.id for link in links}


def test_a_link_names_the_sources_that_state_it(real_graph):
    [link] = real_graph.roleset("sell.01").role("ARG3").linked("thematicRole")
    assert (link.object.id, link.sources) == ("give-13.1-1.Asset", ["propbank"])


@pytest.mark.parametrize(
    ("roleset", "label", "source", "reason"),
    [
        ("buy.01", "ARG3", "framenet", "never linked"),
        ("destroy.01", "ARG1", "framenet", "target gone"),
        ("dress.01", "ARG2", "verbnet", "no counterpart"),
    ],
)
def test_a_missing_link_says_why(real_graph, roleset, label, source, reason):
    assert real_graph.roleset(roleset).role(label).why_unlinked(source).startswith(reason)


def test_a_role_name_keeps_its_class(real_graph):
    found = {
        link.object.id for link in real_graph.roleset("take.10").role("ARG0").links if link.origin == "stated"
    }
    assert {"cost-54.2.Theme", "fit-54.3.Location", "require-103.Theme"} <= found


def test_a_class_that_verbnet_lacks_is_a_finding(real_graph):
    assert any("93" in found.message for found in real_graph.findings(source="semlink", id="adopt.01"))


@pytest.mark.parametrize("placeholder", ["best_guess", "expired", "nm", "None", "none.01"])
def test_a_placeholder_names_nothing(real_graph, placeholder):
    with pytest.raises(UnknownIdError):
        real_graph.identify(placeholder)


def test_a_subclass_has_its_own_and_its_inherited_roles(real_graph):
    roles = real_graph.verb_class("give-13.1-1").roles
    inherited = {role.name: role.inherited_from and role.inherited_from.id for role in roles}
    assert inherited == {"Agent": "give-13.1", "Theme": "give-13.1", "Recipient": "give-13.1", "Asset": None}


def test_nothing_is_lost_in_reading(real_graph):
    assert real_graph.roleset("check.01").roles and real_graph.roleset("rend.01").examples
    assert real_graph.roleset("overhang.01").file == "frames/overhang.xml"
    assert real_graph.roleset("overhang.01~2").file == "frames/hang.xml"
    assert [role.tag for role in real_graph.roleset("wonder.01").roles] == ["PPT", "PAG"]
    assert [member.lemma for member in real_graph.verb_class("tape-22.4").members].count("paste") == 2
    formulas = {p.formula for p in real_graph.verb_class("murder-42.1").frames[0].semantics}
    assert {"alive(e1, Patient)", "not alive(e3, Patient)"} <= formulas


@pytest.mark.parametrize(
    ("verb_class", "name", "restriction"),
    [
        ("pay-68", "Agent", "animate or organization"),
        ("wipe_instr-10.4.2", "Instrument", "concrete and not animate"),
    ],
)
def test_restrictions_keep_their_logic(real_graph, verb_class, name, restriction):
    assert {role.name: role.restriction for role in real_graph.verb_class(verb_class).roles}[
        name
    ] == restriction


def test_every_answer_names_its_resource_and_version(real_graph):
    things = [real_graph.identify(id).thing for id in ("buy.01", "get-13.5.1", "Commerce_buy", "nb:sale.01")]
    expected = [("propbank", "3.4"), ("verbnet", "3.4"), ("framenet", "1.7"), ("nombank", "1.0")]
    assert [(thing.source.id, thing.version) for thing in things] == expected


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *((spelling, "look_up.05") for spelling in ("look.05", "look-05", "look-up-05", "look up")),
        ("afraid", "fear.01"),
        ("sale", "sell.01"),
        ("make a decision", "decide.01"),
        ("made a decision", "decide.01"),
        ("buyer", "buy.01"),
        ("bought", "buy.01"),
        ("stopping", "stop.01"),
        ("jump on the bandwagon", "jump_on_bandwagon.09"),
        ("jumped on the bandwagon", "jump_on_bandwagon.09"),
        ("Buy.01", "buy.01"),
        (" buy.01 ", "buy.01"),
        ("buy-01", "buy.01"),
        ("have-org-role-91", "have-org-role.91"),
        ("13.5.1", "get-13.5.1"),
        ("commerce_buy", "Commerce_buy"),
        ("buy%2:40:00", "get-13.5.1"),
        ("buy%2:40:00::", "get-13.5.1"),
        (unicodedata.normalize("NFD", "myydä"), "myydä.1"),
        ("purhcase", "purchase.01"),
        ("nb:sale", "nb:sale.01"),
    ],
)
def test_search_finds_what_people_type(real_graph, typed, found):
    assert real_graph.search(typed)[0].id == found


def test_search_says_how_it_got_there(real_graph):
    assert "renamed" in real_graph.search("look.05")[0].note
    assert real_graph.search("buyer")[0].argument == "ARG0"


def test_a_short_word_does_not_bring_every_word_that_holds_it(real_graph):
    assert {hit.word for hit in real_graph.search("us")} == {"us"}


@pytest.mark.parametrize(("word", "language"), [("comprar", "es"), ("acheter", "fr"), ("買う", "ja")])
def test_a_verb_of_another_language_reaches_rolesets_and_classes(real_graph, word, language):
    found = [hit.id for hit in real_graph.search(word, lang=language)]
    assert "buy.01" in found[:3] and "get-13.5.1" in found


def test_an_unknown_language_lists_the_known(real_graph):
    with pytest.raises(LexgraphError, match="es, eu, fi"):
        real_graph.search("comprar", lang="spanish")


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("Buy.01", "buy.01"),
        ("pb:buy.01", "buy.01"),
        ("look-05", "look_up.05"),
        ("13.1-1", "give-13.1-1"),
        ("ostaa.01", "ostaa.1"),
        ("ambulation.01", "ambulate.01"),
        ("NB:Sale.01", "nb:sale.01"),
    ],
)
def test_an_id_may_be_spelt_loosely(real_graph, typed, id):
    assert real_graph.identify(typed).id == id


@pytest.mark.parametrize(
    ("typed", "near"), [("buy.99", "buy.01"), ("byu.01", "buy.01"), ("Comerce_buy", "Commerce_buy")]
)
def test_an_unknown_id_gets_near_matches(real_graph, typed, near):
    with pytest.raises(UnknownIdError, match=f"did you mean .*{near}"):
        real_graph.identify(typed)


def test_a_premon_query_runs(real_graph):
    rows = real_graph.connection.select("""
        PREFIX pmo: <http://premon.fbk.eu/ontology/core#> PREFIX pmopb: <http://premon.fbk.eu/ontology/pb#>
        PREFIX pmofn: <http://premon.fbk.eu/ontology/fn#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
        SELECT ?name { ?roleset rdfs:label "buy.01" ; a pmopb:Roleset ; pmo:semRole ?role .
            ?role pmopb:argument pmopb:arg2 . ?mapping a pmo:SemanticRoleMapping ; pmo:item ?role , ?element .
            ?element a pmofn:FrameElement ; rdfs:label ?name }""")
    assert list(rows) == [("Seller",)]
