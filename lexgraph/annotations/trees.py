"""Penn Treebank brackets, and what stand-off pointers mean in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexgraph.annotations.tags import penn_letter
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

TREE_SUFFIXES = (".mrg", ".parse", ".tree")
MAX_DEPTH = 500

_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|([^\s()]+)")
_INDEX = re.compile(r"-(\d+)(?:=\d+)?$")
# For each kind of phrase, the children that may head it, best first. Heads are content words.
_HEADS = {
    "S": ("VP", "PRD", "S|SQ|SINV|SBAR"),
    "V": ("VP", "PRD", "VB.?|MD"),
    "P": ("NP|S|SBAR|PP|ADJP|ADVP",),
    "A": ("JJ.?|ADJP|VBN", "RB.?|ADVP"),
    "N": (r"NN.*|NX|NML|PRP|\$", "NP", "CD|QP|JJ.?"),
}
_HEAD_PATTERNS = {kind: [re.compile(names) for names in ranks] for kind, ranks in _HEADS.items()}


@dataclass(slots=True, eq=False)
class Node:
    label: str
    parent: Node | None
    start: int  # its words are `start` up to but without `end`; an empty element has none
    end: int = 0
    children: list[Node] = field(default_factory=list)
    trace: str = ""  # an empty element's text: `*T*-1`
    head: int = -1

    @property
    def category(self) -> str:
        return self.label.partition("-")[0].partition("=")[0]


@dataclass(slots=True)
class Tree:
    words: list[str] = field(default_factory=list)
    tags: str = ""  # the letters of `tags`
    parents: list[int] = field(default_factory=list)  # the word that each word depends on, or -1
    terminals: list[Node] = field(default_factory=list)  # empty elements included, as pointers count them
    indexed: dict[str, Node] = field(default_factory=dict)

    def node(self, token: int, height: int) -> Node | None:
        node = self.terminals[token] if token < len(self.terminals) else None
        while node and height:
            node, height = node.parent, height - 1
        return node

    def antecedent(self, node: Node) -> Node:
        """The words that a trace stands for, by way of its index; any other node is itself."""
        for _ in range(len(self.indexed)):
            leaf = node
            while leaf.start == leaf.end and leaf.children:
                leaf = leaf.children[-1]
            index = _INDEX.search(leaf.trace)
            if not index or index[1] not in self.indexed:
                break
            node = self.indexed[index[1]]
        return node


def read_trees(file: InputFile) -> Iterator[Tree]:
    text = "\n".join("" if line.startswith("*x*") else line for line in file.lines())
    tree, path = Tree(), list[Node]()
    for piece in _PIECE.finditer(text):
        tag, word, label, stray = piece.groups()
        if stray or len(path) > MAX_DEPTH or (not path and label is None):
            cause = (
                f"nested over {MAX_DEPTH} deep" if len(path) > MAX_DEPTH else "the brackets are not a tree"
            )
            raise InputError(file.name, text.count("\n", 0, piece.start()) + 1, cause)
        if tag:
            _add_terminal(tree, path[-1], tag, word)
        elif label is not None:
            path.append(Node(label, path[-1] if path else None, len(tree.words)))
        else:
            _close(tree, path.pop())
            if not path:
                yield tree
                tree = Tree()
    if path:
        raise InputError(file.name, text.count("\n") + 1, "the last tree is not closed")


def _add_terminal(tree: Tree, parent: Node, tag: str, word: str) -> None:
    node = Node(tag, parent, len(tree.words))
    if tag == "-NONE-":
        node.trace = word
    else:
        node.head = node.start
        tree.words.append(word)
        tree.tags += penn_letter(tag, word)
        tree.parents.append(-1)
    node.end = len(tree.words)
    tree.terminals.append(node)
    parent.children.append(node)


def _close(tree: Tree, node: Node) -> None:
    node.end = len(tree.words)
    if node.parent:
        node.parent.children.append(node)
    if index := _INDEX.search(node.label):
        tree.indexed[index[1]] = node
    if spoken := [child for child in node.children if child.head >= 0]:
        node.head = _head_child(tree, node, spoken).head
        for child in spoken:
            if child.head != node.head:
                tree.parents[child.head] = node.head


def _head_child(tree: Tree, node: Node, children: list[Node]) -> Node:
    kind = node.label.removeprefix("WH")[:1]
    for rank, pattern in enumerate(_HEAD_PATTERNS.get(kind, ())):
        # A noun phrase ends in its noun, but is headed by the first of the phrases inside it.
        for child in reversed(children) if kind == "N" and rank != 1 else children:
            if pattern.fullmatch(child.category) or (pattern.pattern == "PRD" and "-PRD" in child.label):
                return child
    return next((child for child in children if tree.tags[child.head] != ","), children[0])
