import pytest

from lexgraph.annotations.conllu import read_conllu
from lexgraph.archives import InputFile
from lexgraph.graph.extracts import predicates
from lexgraph.label.trees.learning import save
from lexgraph.label.trees.training import train
from tests.label.texts import ENGLISH, FINNISH, conllu


@pytest.fixture(scope="session")
def models(tmp_path_factory, sample_graph):
    """A folder with `LAYOUT.conllu` and `LAYOUT.model`, trained on a few sentences and the sample graph."""
    folder, lexicon = tmp_path_factory.mktemp("models"), predicates(sample_graph.connection)
    for layout, text in (("up-english", ENGLISH), ("up", ENGLISH), ("finnish", FINNISH)):
        corpus = folder / f"{layout}.conllu"
        corpus.write_text(conllu(text * 4, layout), "utf-8")
        with (folder / f"{layout}.model").open("wb") as file:
            save(train(list(read_conllu(InputFile(corpus))), lexicon), file)
    return folder
