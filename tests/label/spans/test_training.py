import json
import pickle
import shutil
import sys
import zipfile

import pytest

import lexgraph
from lexgraph.errors import InputError, LexgraphError, SourceError
from tests.label.spans.texts import CORPUS, WORDS, annotations, conll2012
from tests.label.texts import ENGLISH, conllu


@pytest.fixture
def train(run, encoder, tmp_path):
    def train(*arguments, name="new.model"):
        result = run("train", tmp_path / name, "--encoder", encoder, "--epochs", 3, *arguments)
        assert result.exit_code == 0, result.output
        return result.stderr

    return train


@pytest.fixture
def stop_once(torch, monkeypatch):
    """A checkpoint is saved at every step, and the first training is stopped before its fourth."""
    from lexgraph.label.spans import learning, training

    step, stops = learning.Learner.step, [InterruptedError()]

    def stopping(self, number, batch):
        if number == 3 and stops:
            raise stops.pop()
        step(self, number, batch)

    monkeypatch.setattr(training, "_FIRST_SAVE_S", 0)
    monkeypatch.setattr(training, "_WORK_TO_SAVING", 0)
    monkeypatch.setattr(learning.Learner, "step", stopping)


def test_a_stopped_training_resumes_and_ends_with_the_same_model(train, stop_once, corpus, tmp_path):
    with pytest.raises(InterruptedError):
        train(corpus)
    assert [file.name for file in tmp_path.iterdir()] == ["new.model.checkpoint"]
    assert "Resuming at step 3 of 6" in train(corpus)
    assert "(100%)" in train(corpus, name="whole.model")
    assert (tmp_path / "new.model").read_bytes() == (tmp_path / "whole.model").read_bytes()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["new.model", "whole.model"]


def test_a_checkpoint_of_other_settings_is_not_resumed(train, stop_once, corpus):
    with pytest.raises(InterruptedError):
        train(corpus)
    assert "starts anew" in train(corpus, "--seed", 1)


def test_another_file_of_the_checkpoint_s_name_is_kept(train, corpus, tmp_path):
    (notes := tmp_path / "new.model.checkpoint").write_text("my notes")
    with pytest.raises(InputError, match="is in the way"):
        train(corpus)
    assert notes.read_text() == "my notes"


def test_only_borrowing_learns_from_the_graph_s_examples(train, corpus):
    assert "6 predicates in 7 sentences and 0 of" in train(corpus, "--no-borrowing")
    assert " and 0 of" not in train(corpus)


def test_spans_are_learnt_from_heads_and_trees(train, tmp_path):
    (parsed := tmp_path / "parsed.conllu").write_text(conllu(ENGLISH, "up-english"), "utf-8")
    assert "9 predicates in 9 sentences" in train(parsed)


def test_with_no_file_the_treebank_s_layers_are_joined(train, tmp_path):
    skeleton, words = conll2012(CORPUS).replace("shop", "google/ewt/reviews/00/7.xml"), ""
    for sentence in annotations(CORPUS):
        words += f"# sent_id = reviews-7-{sentence.number + 1:04}\n"
        words += "".join("\t".join(word) + "\n" for word in sentence.words) + "\n"
    rows = [line.split() for line in skeleton.splitlines()]
    masked = [row if len(row) < 7 else [*row[:3], "[WORD]", *row[4:]] for row in rows]
    with zipfile.ZipFile(tmp_path / "propbank-annotations-4abade0.zip", "w") as labels:
        labels.writestr("top/data/google/ewt/reviews/00/7.xml.gold_skel", "\n".join(map(" ".join, masked)))
    with zipfile.ZipFile(tmp_path / "ud-english-ewt-2.5.zip", "w") as treebank:
        treebank.writestr("top/en_ewt-ud-train.conllu", words)
    said = train("--sources", tmp_path)
    assert said.index("already in") < said.index("minutes") < said.index("6 predicates in 7 sentences")


def test_a_failed_download_names_the_files_to_put_in_place(train, tmp_path, monkeypatch):
    def refuse(pin, folder):
        raise OSError("no network")

    monkeypatch.setattr("lexgraph.sources._fetch", refuse)
    with pytest.raises(SourceError, match=r"Name files to train on.*ud-english-ewt-2\.5\.zip \(from https"):
        train("--sources", tmp_path)


def test_a_file_without_labels_is_refused(train, tmp_path):
    (bare := tmp_path / "bare.conllu").write_text(conllu(ENGLISH), "utf-8")
    with pytest.raises(InputError, match=r"bare\.conllu"):
        train(bare)
    assert not (tmp_path / "new.model").exists()


def test_a_folder_that_is_no_encoder_is_named(run, torch, corpus, tmp_path):
    with pytest.raises(LexgraphError, match="cannot load the encoder"):
        run("train", tmp_path / "new.model", corpus, "--encoder", tmp_path)


def test_the_model_holds_its_encoder_and_no_path(run, corpus, encoder, tmp_path):
    copy, model = shutil.copytree(encoder, tmp_path / "private-folder"), tmp_path / "new.model"
    run("train", model, corpus, "--encoder", copy, "--epochs", 1)
    shutil.rmtree(copy)
    assert lexgraph.labeller(model).label(WORDS[0])[0].text == WORDS[0]
    with zipfile.ZipFile(model) as archive:
        assert not any(b"private-folder" in archive.read(name) for name in archive.namelist())


def changed(model, target, name, change):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return target


@pytest.mark.parametrize("member", ["network.safetensors", "tokenizer.json", "lexgraph-model.json"])
@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda _: pickle.dumps({"weights": 1})])
def test_a_damaged_or_pickled_member_is_refused(model, tmp_path, member, damage):
    with pytest.raises(InputError, match="not a model, or a damaged one"):
        lexgraph.labeller(changed(model, tmp_path / "bad.model", member, damage))


def test_a_model_of_another_version_says_how_to_make_it_again(model, tmp_path):
    def older(header):
        return json.dumps(json.loads(header) | {"format": 0})

    with pytest.raises(InputError, match="run `lexgraph train` again"):
        lexgraph.labeller(changed(model, tmp_path / "old.model", "lexgraph-model.json", older))


def test_a_missing_extra_is_named(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(LexgraphError, match="extra `neural`"):
        run("train", tmp_path / "new.model")
