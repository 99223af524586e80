"""How `convert --to framenet` chooses a use's frame and elements by its sentence."""

import pytest

from lexgraph import data
from lexgraph.conversion.uses import LEAVE, rules


def sentence(roleset, *words):
    """CoNLL-U of `form/UPOS/head/relation/label`, in which the predicate is the root."""
    lines = []
    for id, word in enumerate(words, 1):
        form, tag, head, relation, label = word.split("/")
        sense = roleset if head == "0" else "_"
        lines.append("\t".join([str(id), form, form, tag, "_", "_", head, relation, "_", "_", sense, label]))
    return "\n".join(lines) + "\n"


def transitive(roleset, noun, *preposition):
    rest = [f"{word}/ADP/4/case/_" for word in preposition] + [
        f"{noun}/NOUN/2/{'obl' if preposition else 'obj'}/ARG1"
    ]
    return sentence(roleset, "we/PRON/2/nsubj/ARG0", f"{roleset[:-3]}/VERB/0/root/V", *rest)


@pytest.fixture
def converted(real_graph, tmp_path):
    def convert(text, **options):
        (tmp_path / "in").write_text(text)
        return real_graph.convert(tmp_path / "in", to="framenet", **options)

    return convert


def test_uses_of_one_roleset_in_one_file_get_their_own_frames(converted):
    text = converted("\n".join(transitive("look.01", "boat", word) for word in ("at", "for", "at"))).text
    cells = [line.split("\t")[10:] for line in text.splitlines() if "\t" in line]
    assert [row[0] for row in cells[1::4]] == ["Perception_active", "Seeking", "Perception_active"]
    assert [row[1] for row in cells[3::4]] == ["Phenomenon", "Sought_entity", "Phenomenon"]


def test_spans_and_graphs_are_read_too(converted):
    spans = "d 0 0 We PRP * - - (ARG0*)\nd 0 1 want VBP * want want.01 (V*)\nd 0 2 birds NNS * - - (ARG1*)\n"
    assert "(Focal_participant*)" in converted(spans).text
    assert ":Focal_participant (b" in converted("(w / want-01 :ARG1 (b / bird))").text
    assert ":Event (g" in converted("(w / want-01 :ARG1 (g / go-02))").text


def test_a_threshold_leaves_an_argument_that_only_a_rule_can_name(converted):
    result = converted(transitive("want.01", "bird"), min_confidence=0.5)
    assert (result.converted, result.unmapped_arguments) == (1, 1)


def test_a_light_verb_is_left_unless_doubtful_uses_are_asked_for(converted):
    assert "Giving" in converted(transitive("give.01", "boat")).text
    assert [case.code for case in converted(transitive("give.01", "chance")).cases] == ["doubtful"]
    assert "Giving" in converted(transitive("give.01", "chance"), doubtful=True).text


def test_a_noun_has_the_frame_that_lists_it(converted):
    assert "Opinion" in converted(sentence("view.02", "our/PRON/2/nmod/ARG0", "view/NOUN/0/root/V")).text


def test_every_rule_names_a_linked_frame_and_its_elements(real_graph):
    for section in ("rolesets", "frames"):
        for id in data.table("frame-uses")[section]:
            for rule in rules(section, id):
                if section == "frames":
                    names, frame = {*rule.present, *rule.absent, *rule.elements.values()}, id
                elif rule.frame != LEAVE:
                    names, frame = set(rule.elements.values()), rule.frame
                    links = real_graph.roleset(id).linked("frame")
                    assert f"fn:{frame}" in [link.object_key for link in links if link.holds], id
                else:
                    continue
                assert names <= {element.name for element in real_graph.frame(frame).elements}, id
