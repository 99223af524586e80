from collections import Counter
from itertools import islice

import pytest

from lexgraph.corpus.api import Corpora
from lexgraph.errors import LexgraphError

SIZE = 120


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """In a dozen blocks, and with no graph."""
    folder = tmp_path_factory.mktemp("many")
    rows = "1 sold sell VERB _ _ 0 root _ _ sell.01 V\n2 w{0} w{0} NOUN _ _ 1 obj _ _ _ ARG1\n\n"
    (folder / "many.conllu").write_text("".join(map(rows.format, range(SIZE))).replace(" ", "\t"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexgraph.corpus.columns.BATCH_INSTANCES", 10)
        Corpora(folder / "workspace").add("many", folder / "many.conllu", jobs=1)
    return Corpora(folder / "workspace")


def numbers(instances):
    return [instance.sentence for instance in instances]


@pytest.mark.parametrize("buffer", [7, 1000])
def test_the_stream_has_each_instance_once_in_the_order_of_its_seed(many, monkeypatch, buffer):
    monkeypatch.setattr("lexgraph.corpus.sampling.BUFFER_INSTANCES", buffer)
    order = numbers(many.sample(seed=1))
    assert sorted(order) == list(range(1, SIZE + 1))
    assert numbers(many.sample(seed=1)) == order != numbers(many.sample(seed=-2))
    assert len({(number - 1) // 10 for number in order[:20]}) > 4


def test_a_sample_is_even_and_a_larger_one_begins_with_it(many):
    assert numbers(many.sample(size=5)) == numbers(islice(many.sample(size=50), 5))
    assert len(numbers(many.sample(size=10 * SIZE))) == SIZE
    thirds = Counter((n - 1) // 40 for seed in range(10) for n in numbers(many.sample(size=30, seed=seed)))
    assert all(75 < count < 125 for count in thirds.values())


def test_filters_choose_instances_and_their_arguments(corpora):
    def found(names="en", **filters):
        instances = corpora.sample(names, **filters)
        return sorted((each.roleset, *((a.role, a.word) for a in each.arguments)) for each in instances)

    assert found(verbs="Sell") == [("sell.01", ("ARG0", "baker"), ("ARG1", "bread"))]
    assert found(vocabulary=["baker"], roles="A2") == [("buy.01", ("ARG2", "baker"))]
    assert found(roles="ARGM") == found(roles=["am-tmp"]) == [("move.01", ("ARGM-TMP", "today"))]
    assert found(vocabulary=[]) == found(rules="malt_span") == []
    assert {a.rule for each in corpora.sample("rw", rules="malt") for a in each.arguments} == {"MALT"}
    with pytest.raises(LexgraphError, match="not a head rule"):
        corpora.sample(rules="nearest")


def test_a_vocabulary_counts_what_the_stream_gives(corpora):
    whole = (a for each in corpora.sample() for a in each.arguments if not a.role.startswith(("R-", "C-")))
    assert corpora.vocabulary() == Counter(argument.word for argument in whole if argument.word)
    assert corpora.vocabulary("en", of="verbs", min_count=2) == {"buy": 2, "move": 2}
    assert list(corpora.vocabulary("en", limit=1)) == ["baker"]
