"""The annotated examples in frame files, whose spans each release of PropBank marks in its own way."""

import re
import textwrap
from collections.abc import Callable, Container
from functools import lru_cache

from lexgraph import ids
from lexgraph.ids import argument_label
from lexgraph.ingest.xml import Element, text_of
from lexgraph.model import Example, Span

_QUOTED = re.compile(r'"[^"\n]*"')

Report = Callable[[str, Element, str], None]  # takes a finding's code, its place and its message


def read_example(element: Element, labels: Container[str], report: Report) -> Example:
    """`labels` are those of the roleset's roles. A span with wrong offsets is moved to where its text is."""
    words: list[str] = []
    marked: list[Element] = []
    graphs: list[tuple[str, str]] = []
    has_offsets = False
    for child in element:
        tag = child.tag
        if tag == "text":
            words = ("".join(child.itertext()) if len(child) else child.text or "").split()
        elif tag == "propbank":
            marked += child
            has_offsets = True
        elif tag in ("arg", "rel"):
            marked.append(child)
        elif tag in ("amr", "umr"):
            graphs.append((str(tag), _read_graph(child, report)))
        elif tag not in ("note", "inflection"):
            report(
                "example-part-unread", child, f"an example's <{tag!s}> is not read: {text_of(child)[:80]!r}"
            )
    spans = []
    has_predicate = False
    for child in marked:
        span = _read_span(child, words, report) if has_offsets else _locate_span(child, words)
        spans.append(span)
        if span.label == "rel":
            has_predicate = True
        elif span.label not in labels and not ids.is_modifier(span.label):
            _report_label(child, span.label, report)
    name = element.get("name", "").strip()
    if not has_predicate:
        report("example-without-predicate", element, f"the example {name!r} marks no predicate")
    return Example(name, " ".join(words), tuple(spans), element.get("src", "").strip(), tuple(graphs))


def _report_label(element: Element, label: str, report: Report) -> None:
    if ids.is_argument(label) and label[3:].isdecimal():
        report(
            "example-role-undefined", element, f"an example uses {label}, which the roleset does not define"
        )
    elif not label.startswith(("ARG", "R-ARG", "C-ARG", "LINK-", "Support")):
        report("example-label-irregular", element, f"an example has an argument of type {label!r}")


def _read_span(element: Element, words: list[str], report: Report) -> Span:
    own_words = (element.text or "").split()
    text = " ".join(own_words)
    label = "rel" if element.tag == "rel" else element.get("type", "").strip()
    if label == "rel":
        tokens = _listed_tokens(element.get("relloc", ""))
        covered = [words[token] for token in tokens] if tokens and max(tokens) < len(words) else []
    else:
        start, end = _bounds(element.get("start", ""), element.get("end", ""))
        covered = words[start:end] if end <= len(words) else []
        tokens = _token_range(start, end) if covered else ()
    if covered and (covered == own_words or "".join(covered).lower() == "".join(own_words).lower()):
        return Span(label, text, tokens)
    tokens = _only_occurrence(own_words, words)
    written = element.get("relloc") if label == "rel" else f"{element.get('start')}-{element.get('end')}"
    message = f"{label} {text!r} is not at {written or 'any stated place'}"
    if tokens:
        report("span-relocated", element, f"{message} but at {tokens[0]}-{tokens[-1]}")
    else:
        report("span-unlocated", element, f"{message}, and not in the sentence exactly once")
    return Span(label, text, tokens)


@lru_cache(maxsize=2**10)
def _listed_tokens(written: str) -> tuple[int, ...]:
    """Empty unless all are positions."""
    try:
        tokens = tuple(map(int, written.split()))
    except ValueError:
        return ()
    return tokens if min(tokens, default=0) >= 0 else ()


@lru_cache(maxsize=2**12)
def _bounds(first: str, last: str) -> tuple[int, int]:
    """Those of a slice, which is empty unless both are positions."""
    start, end = _listed_tokens(first), _listed_tokens(last)
    return (start[0], end[0] + 1) if len(start) == len(end) == 1 else (0, 0)


@lru_cache(maxsize=2**12)
def _token_range(start: int, end: int) -> tuple[int, ...]:
    return tuple(range(start, end))


def _locate_span(element: Element, words: list[str]) -> Span:
    """Releases before 3.4 give a span's text alone."""
    label = "rel" if element.tag == "rel" else argument_label(element.get("n", ""), element.get("f", ""))
    text = text_of(element)
    return Span(label, text, _only_occurrence(text.split(), words))


def _only_occurrence(phrase: list[str], words: list[str]) -> tuple[int, ...]:
    starts, start, size = [], -1, len(phrase)
    for _ in range(words.count(phrase[0]) if phrase else 0):
        start = words.index(phrase[0], start + 1)
        if words[start : start + size] == phrase:
            starts.append(start)
    return _token_range(starts[0], starts[0] + size) if len(starts) == 1 else ()


def _read_graph(element: Element, report: Report) -> str:
    graph = textwrap.dedent("".join(element.itertext())).strip()
    bare = _QUOTED.sub("", graph)
    if bare.count("(") != bare.count(")"):
        report("graph-unbalanced", element, f"the brackets of an <{element.tag!s}> graph do not balance")
    return graph
