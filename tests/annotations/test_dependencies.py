import pytest

from lexgraph.annotations.conllu import read_conllu
from lexgraph.annotations.dependencies import DependencyTree, HarmonisedTree
from lexgraph.archives import InputFile


@pytest.mark.parametrize("kind", [DependencyTree, HarmonisedTree])
@pytest.mark.parametrize("subject", ["nsubj", "nsubj:pass", "nsubjpass"])
def test_a_complement_is_without_its_clause_in_either_version(tmp_path, kind, subject):
    words = [("That", 4, subject), ("is", 4, "cop"), ("a", 4, "det"), ("crate", 0, "root")]
    rows = (
        f"{n}\t{form}\t_\tX\t_\t_\t{head}\t{name}\t_\t_\n" for n, (form, head, name) in enumerate(words, 1)
    )
    (tmp_path / "a.conllu").write_text("".join(rows))
    tree = kind(next(read_conllu(InputFile(tmp_path / "a.conllu"))))
    assert (tree.phrase(4, 2), tree.extent(4, 2, {1, 2, 4})) == (1 << 3 | 1 << 4, (3, 4))
    assert [tree.attachment(word, 2) for word in (1, 4)] == [("none", "subject"), ("none", "complement")]
