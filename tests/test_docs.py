"""The manual's examples run, and it names every command, option and finding."""

import doctest
import re
import shlex
from collections import Counter
from functools import partial
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from lexgraph.cli import lexgraph as root_command

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [
    ROOT / name for name in ("CHANGELOG.md", "evaluation/gold/README.md", "lexgraph/data/curated/README.md")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


def save_files(page, folder):
    """A block that follows "… as `NAME`:" is a file that the page's examples read."""
    for name, text in re.findall(r"as `([\w.-]+)`:\n\n```\w*\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        (folder / name).write_text(text, "utf-8")


def check_examples(block, run):
    """Each command succeeds, unless it ends with `# fails`, and prints what is shown. `...` skips text."""
    examples = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
    assert examples, block
    for command, shown in examples:
        program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
        assert program == "lexgraph", f"{command}: other commands belong in a block of `sh`"
        result = run(*arguments)
        output = squeezed(result.stdout + result.stderr)
        assert result.returncode in ((1, 2) if command.endswith("# fails") else (0,)), f"{command}: {output}"
        assert "Traceback" not in output, f"{command}: {output}"
        for piece in re.split(r"\.\.\.|…|\n", shown):
            assert squeezed(piece) in output, f"{command}: {output[:2000]}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_console_examples(page, cli, real_graph_folder, tmp_path):
    places = {"graph": real_graph_folder, "workspace": tmp_path / "workspace", "cwd": tmp_path}
    save_files(page, tmp_path)
    for block in blocks(page, "console"):
        check_examples(block, partial(cli, **places))


@pytest.mark.parametrize(
    "block",
    [
        "$ lexgraph show absent.01\nabsent.01\n",
        "$ lexgraph show buy.01  # fails\n",
        "$ lexgraph show buy.01\nnot in its output\n",
        "$ cat notes.txt\n",
        "lexgraph show buy.01\n",
    ],
)
def test_a_wrong_example_is_noticed(block, cli, sample_graph_folder):
    with pytest.raises(AssertionError):
        check_examples(block, partial(cli, graph=sample_graph_folder))


def test_an_example_may_say_that_it_fails(cli, sample_graph_folder):
    check_examples("$ lexgraph show absent.01  # fails\nabsent.01\n", partial(cli, graph=sample_graph_folder))


def test_the_examples_of_sharing(sample_graph_folder, tmp_path, monkeypatch):
    """On the sample, and without Java: on the real graph they would take a minute."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.chdir(tmp_path)
    examples = "".join(blocks(ROOT / "docs" / "sharing.md", "sh"))
    for line in re.findall(r"^lexgraph (?:export|validate|mapping) .*", examples, re.MULTILINE):
        result = CliRunner().invoke(root_command, [*shlex.split(line)[1:], "--graph", sample_graph_folder])
        assert result.exit_code == 0, f"{line}: {result.output}"
    assert (tmp_path / "buying.ttl").exists() and (tmp_path / "semlink-like/instances/pb-vn2.json").exists()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_examples(page, real_graph_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXGRAPH_GRAPH", str(real_graph_folder))
    monkeypatch.setenv("LEXGRAPH_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.chdir(tmp_path)
    save_files(page, tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0
    )
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings. A repeated heading is numbered from its second use."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\([^)]*\)", "", prose(page)), re.MULTILINE)
    uses = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{n}" if n else name for name, count in uses.items() for n in range(count)}


def dead_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_its_heading(page):
    assert list(dead_links(page)) == []


def test_a_dead_link_is_noticed(tmp_path):
    (tmp_path / "other.md").write_text("# A verb's [`id`](page.md)\n## Use\n## Use\n```sh\n# comment\n```\n")
    live = ["other.md", "#top", "other.md#a-verbs-id", "other.md#use", "other.md#use-1"]
    dead = ["absent.md", "#use", "other.md#top", "other.md#use-2", "other.md#comment"]
    (tmp_path / "page.md").write_text("# Top\n" + " ".join(f"[text]({link})" for link in live + dead))
    assert list(dead_links(tmp_path / "page.md")) == dead


def commands(group, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def test_the_reference_has_every_command_and_option():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    rows = [line for line in reference.splitlines() if line.startswith("| `")]
    shared = {"--graph", "--endpoint", "--sources", "--workspace", "--format"}
    missing = []
    for name, command in commands(root_command):
        row = "".join(row for row in rows if re.match(rf"\| `{name}[ `]", row))
        options = {max(option.opts, key=len) for option in command.params if isinstance(option, click.Option)}
        missing += [f"{name} {option}" for option in {name} | options - shared if option not in row]
    assert "corpus add" in dict(commands(root_command))
    assert missing == []


def test_every_finding_code_is_explained(real_graph):
    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    codes = {code for _, code in real_graph.finding_counts()}
    assert codes and {code for code in codes if f"`{code}`" not in page} == set()
