"""A tiny encoder with random weights, and a model that knows a few sentences by heart."""

import string
from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from lexgraph.cli import lexgraph as root_command
from tests.label.spans.texts import CORPUS, WORDS, conll2012

EPOCHS = 40


@pytest.fixture(scope="session")
def torch():
    if not (find_spec("torch") and find_spec("transformers")):
        pytest.skip("needs PyTorch and transformers, which `pip install -e '.[neural]'` installs")
    import torch

    torch.set_num_threads(1)  # the tests already run side by side
    return torch


@pytest.fixture(scope="session")
def encoder(torch, tmp_path_factory):
    import transformers

    letters = string.ascii_lowercase + string.punctuation
    words = sorted(set(" ".join(WORDS).lower().split()))
    pieces = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{a}" for a in letters), *words]
    )
    folder = tmp_path_factory.mktemp("encoder")
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=32, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "shop.gold_conll"
    path.write_text(conll2012(CORPUS), "utf-8")
    return path


@pytest.fixture(scope="session")
def run(sample_graph_folder):
    """In this process, since importing PyTorch takes seconds. An error of lexgraph's is raised."""

    def run(*arguments, input=None):
        command = ["--graph", *map(str, (sample_graph_folder, *arguments))]
        return CliRunner().invoke(root_command, command, input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def model(run, corpus, encoder):
    path = corpus.with_name("shop.model")
    assert run("train", path, corpus, "--encoder", encoder, "--epochs", EPOCHS).exit_code == 0
    return path
