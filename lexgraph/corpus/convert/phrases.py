"""An argument that is a span of words."""

from collections.abc import Sequence

from lexgraph.annotations.heads import find_head
from lexgraph.annotations.tags import WORD_CLASS
from lexgraph.corpus.records import Argument
from lexgraph.corpus.spans import write_span

POS_OF_CLASS = {"verb": "v", "noun": "n", "plural": "n", "name": "n", "adjective": "j"}


def phrase_argument(
    role: str, words: list[str], tags: str, span: Sequence[int], predicate: int, parents: Sequence[int] = ()
) -> Argument:
    """Words are numbered from 0 here, as the readers number them."""
    head, rule = find_head(tags, span, predicate, parents)
    opening = next((word for word in span if tags[word] != "B"), span[0])
    is_marked = tags[opening] in "pts" and (head is None or opening < head)
    return Argument(
        role,
        start=span[0] + 1,
        span=write_span([word + 1 for word in span]),
        head=0 if head is None else head + 1,
        word="" if head is None else words[head].lower(),
        word_class="" if head is None else WORD_CLASS[tags[head]],
        rule=rule,
        marker=words[opening].lower() if is_marked else "",
    )


def voice_of(tags: str, verb: int) -> str:
    """A past participle is passive unless `have` stands before it."""
    if WORD_CLASS[tags[verb]] != "verb":
        return ""
    return "passive" if tags[verb] == "E" and not tags[:verb].rstrip("BR,").endswith("H") else "active"
