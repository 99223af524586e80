"""The JSON that AllenNLP-style labellers write: an object a sentence, alone, one a line, or in a list.

    {"verbs": [{"verb": "sold", "tags": ["B-ARG0", "B-V", "B-ARG1"]}], "words": ["Ines", "sold", "kayaks"]}

Some labellers add each verb's `lemma`, and its roleset as `frame`. lexgraph's marks are further members.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lexgraph.annotations.marks import (
    LABELS_COMMENT,
    MARKS,
    RELEASE_COMMENT,
    StatedReleases,
    comment,
    is_mark,
    mark_in,
)
from lexgraph.annotations.records import (
    FORM,
    Annotation,
    Change,
    Edit,
    Filler,
    OnError,
    Predicate,
    labelled_spans,
    renamed,
    words_of,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import parse_label

_DECODER = json.JSONDecoder(parse_int=float)  # no number is used, and Python refuses a very long integer
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_BETWEEN = re.compile(r"[\s,:]*")
_TAG = re.compile(r'(?<="[BI]-)[^"]+')
_DESCRIBED = re.compile(r"(?<=\[)[^\s\[\]:]+(?=: )")
_STANDING = (RELEASE_COMMENT, LABELS_COMMENT)  # as comments, these hold to the end of a file
_MEMBERS = {"words", "verbs", *MARKS}
_MEMBERS_OF_VERB = {"verb", "description", "tags", "frame", "lemma"}


class _Source(NamedTuple):
    text: str  # the object's
    column: int  # where it starts in its first line


def read_bio(file: InputFile, on_error: OnError, _stated: StatedReleases) -> Iterator[Annotation]:
    for number, (line, source, sentence) in enumerate(_objects(file, on_error), 1):
        own = StatedReleases(file.name)
        names = [name for name in MARKS if isinstance(sentence, dict) and name in sentence]
        marks = [comment(name, value) for name in names for value in str(sentence[name]).split("; ")]
        for mark in marks:
            own.read(line, mark)
        try:
            forms, verbs = _checked(sentence)
            if "\\u" in source.text and _HALF_A_CHARACTER.search(json.dumps(sentence, ensure_ascii=False)):
                raise ValueError("it has half of a surrogate pair, which is not text")
            unconverted = own.take_unconverted()
            predicates = tuple(_predicate(verb, forms, line, unconverted) for verb in verbs)
        except ValueError as error:
            on_error(InputError(file.name, line, f"sentence {number}: {error}"))
            continue
        unknown = (sentence.keys() - _MEMBERS).union(*(verb.keys() - _MEMBERS_OF_VERB for verb in verbs))
        # They belong to no word, so no other format can hold them.
        others = {f"json:{name}": ("_",) * len(forms) for name in unknown}
        place = line, "", number, "", "en", own.release, "3.1", "bio"
        yield Annotation(words_of(forms), predicates, *place, marks, others, None, source)


def _objects(file: InputFile, on_error: OnError) -> Iterator[tuple[int, _Source, Any]]:
    """A file with an object on each line is streamed, and goes on after a bad one."""
    with file.open() as stream:
        first = stream.read(2**20).decode("utf-8-sig", "replace").lstrip().partition("\n")[0].rstrip()
    if first.startswith("{") and first.endswith("}"):
        texts: Iterable[tuple[int, str]] = enumerate(file.lines(), 1)
    else:
        try:
            texts = [(1, re.sub(r"(?:\r\n?|\n)\ufeff?", "\n", file.read().data.decode("utf-8-sig")))]
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(file.name, line, "not UTF-8 text; save it as UTF-8") from error
    for start, text in texts:
        line, line_start, counted = start, 0, 0
        try:
            for at, end, value in _sentences(text):
                if breaks := text.count("\n", counted, at):
                    line, line_start = line + breaks, text.rindex("\n", counted, at) + 1
                counted = at
                yield line, _Source(text[at:end], at - line_start), value
        except (json.JSONDecodeError, RecursionError) as error:
            where, cause = start + getattr(error, "lineno", 1) - 1, getattr(error, "msg", "nested too deeply")
            if isinstance(texts, list):
                raise InputError(file.name, where, f"not JSON: {cause}") from error
            on_error(InputError(file.name, where, f"not JSON: {cause}"))


def _sentences(text: str) -> Iterator[tuple[int, int, Any]]:
    """The start, end and value of each. A labeller that works in batches writes one list after another."""
    at, is_in_list = 0, False
    while (at := _next_item(text, at)) < len(text) or is_in_list:
        if text.startswith("]" if is_in_list else "[", at):
            at, is_in_list = at + 1, not is_in_list
        else:
            value, end = _DECODER.raw_decode(text, at)
            yield at, end, value
            at = end


def _values(text: str, at: int) -> Iterator[tuple[int, int, Any]]:
    """The same for the items from here to the end of a list or object, whose names count as items."""
    while text[at := _next_item(text, at)] not in "]}":
        value, end = _DECODER.raw_decode(text, at)
        yield at, end, value
        at = end


def _next_item(text: str, at: int) -> int:
    return between.end() if (between := _BETWEEN.match(text, at)) else at


def _members(text: str, at: int) -> dict[str, tuple[int, int]]:
    """Where the values are of the object that starts here."""
    items = _values(text, at + 1)
    return {name[2]: value[:2] for name, value in zip(items, items, strict=True)}


def _checked(sentence: Any) -> tuple[list[str], list[dict[str, Any]]]:
    if not (
        isinstance(sentence, dict)
        and _is_list(sentence.get("words"), str)
        and _is_list(sentence.get("verbs"), dict)
    ):
        raise ValueError('it needs a list of "words" and a list of "verbs"')
    return sentence["words"], sentence["verbs"]


def _is_list(value: object, kind: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {kind}


def _predicate(
    verb: dict[str, Any], forms: list[str], line: int, unconverted: Mapping[str, str]
) -> Predicate:
    tags, roleset, lemma = verb.get("tags", ()), verb.get("frame") or "", verb.get("lemma") or ""
    if not _is_list(tags, str) or len(tags) != len(forms):
        raise ValueError(f'a verb needs a list of "tags", one for each of the {len(forms)} words')
    if not isinstance(roleset, str) or not isinstance(lemma, str):
        raise ValueError('a verb\'s "frame" and "lemma" must be text')
    spans: list[list[Any]] = []
    for word, tag in enumerate(tags, 1):
        if tag == "O":
            continue
        if tag[:2] not in ("B-", "I-"):
            raise ValueError(f"{tag[:20]!r} is not a tag such as B-ARG0, I-ARG0 or O")
        # A labeller without constraints may open a span with `I-`.
        if tag[0] == "I" and spans and spans[-1][1:] == [word - 1, tag[2:]]:
            spans[-1][1] = word
        else:
            spans.append([word, word, tag[2:]])
    fillers, own, verbs = [], list[int](), list[int]()
    for first, last, written in spans:
        if (label := parse_label(written)).role == "rel":
            own += range(first, last + 1)
            verbs += () if label.prefix else range(first, last + 1)
        elif label.is_argument:
            fillers.append(Filler(label, 0, (first, last)))
        else:
            raise ValueError(f"{written[:20]!r} is not an argument label")
    if not own:
        raise ValueError(f"the verb {str(verb.get('verb', ''))[:20]!r} has no B-V among its tags")
    word = min(verbs or own, key=lambda word: forms[word - 1] != verb.get("verb"))
    release = unconverted.get(str(word)) or unconverted.get("", "")
    parts = tuple(other for other in own if other != word)
    return Predicate(word, roleset, tuple(fillers), parts, line, "pb", "" if roleset else "v", lemma, release)


def rewrite_bio(
    annotation: Annotation, changes: Mapping[int, Change], marks: Sequence[str]
) -> Iterator[Edit]:
    text, column = annotation.source
    members = _members(text, 0)
    pieces: list[tuple[int, int, str]] = []
    for index, (start, end, _) in enumerate(_values(text, members["verbs"][0] + 1)):
        if change := changes.get(index):
            own = _members(text, start)
            if change.roleset:
                pieces.append(_setting(text, own, end, "frame", change.roleset))
            for name, pattern in (("tags", _TAG), ("description", _DESCRIBED)):
                found = pattern.finditer(text, *own[name]) if name in own else ()
                pieces += [(*m.span(), new) for m in found if (new := renamed(m[0], change.roles)) != m[0]]
    if marks:
        pieces += (
            _setting(text, members, len(text), *m)
            for m in _as_members([*annotation.comments, *marks]).items()
        )
    for start, end, new in sorted(pieces, key=lambda piece: piece[0]):
        offset = -(text.rfind("\n", 0, start) + 1) or column
        yield Edit(annotation.line + text.count("\n", 0, start), new, start + offset, end + offset)


def _as_members(comments: Iterable[str]) -> dict[str, str]:
    members: dict[str, str] = {}
    for name, value in map(mark_in, filter(is_mark, comments)):
        members[name] = f"{members[name]}; {value}" if name in members and name not in _STANDING else value
    return members


def _setting(
    text: str, members: Mapping[str, tuple[int, int]], end: int, name: str, value: str
) -> tuple[int, int, str]:
    """What gives a member this value, in the object that ends at `end`."""
    written = json.dumps(value, ensure_ascii=False)
    if name in members:
        return *members[name], written
    last = len(text[: end - 1].rstrip())
    return last, last, f', "{name}": {written}'


def write_bio(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    """An object on each line, each with the marks that hold for it."""
    standing: dict[str, str] = {}
    for annotation in annotations:
        forms = [word[FORM] for word in annotation.words]
        marks = standing | _as_members(annotation.comments)
        standing = {name: marks[name] for name in _STANDING if name in marks}
        verbs = [_verb(predicate, forms, "senses" in layers) for predicate in annotation.predicates]
        yield json.dumps({"verbs": verbs, "words": forms, **marks}, ensure_ascii=False) + "\n"


def _verb(predicate: Predicate, forms: list[str], with_sense: bool) -> dict[str, object]:
    tags, described = ["O"] * len(forms), forms.copy()
    for first, last, label in labelled_spans(predicate):
        tags[first - 1 : last] = [f"B-{label}", *[f"I-{label}"] * (last - first)]
        described[first - 1] = f"[{label}: {described[first - 1]}"
        described[last - 1] += "]"
    verb: dict[str, object] = {
        "verb": forms[predicate.word - 1],
        "description": " ".join(described),
        "tags": tags,
    }
    given = {"frame": predicate.roleset if with_sense else "", "lemma": predicate.lemma}
    return verb | {name: value for name, value in given.items() if value}
