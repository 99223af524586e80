"""Every event of one kind in annotated text, whatever its word or language, with its participants.

*Maria made a payment to Omar* is one row, though it is annotated twice: the noun has the arguments, and
the light verb only points to it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.arguments import Argument
from lexgraph.annotations.formats import FoundFiles, ReadingOptions
from lexgraph.annotations.instances import Instance
from lexgraph.corpus.concordance import joined, words_of
from lexgraph.corpus.profiles import instance_counts
from lexgraph.corpus.reading import blocks, instances_in, labelling_of, rolesets_in
from lexgraph.corpus.related import Related, RelatedRolesets, nearest_first, statement
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.segments import tables
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import InputError, warn
from lexgraph.graph.extracts import example_counts
from lexgraph.graph.lexicon import Example, Roleset
from lexgraph.ids import is_argument, prefix_of, shown_id, split_prefix
from lexgraph.listing import Listing, check_limit
from lexgraph.tabular import Cells, FlatTable, Tabular
from lexgraph.usage import span_words

EXAMPLES = "(examples)"  # stands for a corpus's name, and cannot be one

_NEGATION, _LIGHT_VERB = "ARGM-NEG", "ARGM-LVB"
_NOUN_OF_LIGHT_VERB = ("ARGM-PRR", "ARGM-PRX")
_LIGHT_SENSE = ".LV"
_BAD_RECORDS_SHOWN = 10

_Phrase = tuple[str, str]  # a label, with `R-` or `C-` if it has one, and its words


class Event(NamedTuple):
    predicate: str  # as written, with its light verb
    roleset: str
    relation: str | None  # of `roleset` to `related_to`
    related_to: str
    origin: str
    confidence: float
    doubt: str  # why it may be another event; empty unless doubtful rolesets were asked for
    negated: bool | None  # None in FrameNet's annotation, which does not mark it
    participants: dict[str, str]  # those that the sentence expresses
    other: list[_Phrase]  # modifiers, and arguments that are no known participant
    sentence: str
    guessed: bool  # the text gives no sense, so this is its verb's first
    language: str
    corpus: str  # empty for a file
    file: str
    line: int
    document: str
    sentence_number: int

    @property
    def statement(self) -> str:
        return statement(self.relation, self.related_to)

    @property
    def place(self) -> str:
        """Short enough for a table: `ewt train.conllu:120`."""
        return f"{self.corpus} {PureWindowsPath(self.file).name}:{self.line}".lstrip()


class FileReading(NamedTuple):
    found: FoundFiles
    options: ReadingOptions


class Events(Tabular):
    """In the order of the text. It is read as it is iterated, so memory does not grow with the text."""

    def __init__(
        self,
        related: RelatedRolesets,
        resolver: Resolver,
        corpora: Sequence[Corpus] = (),
        files: FileReading | None = None,
        examples: bool = False,
    ) -> None:
        self._related, self._resolver = related, resolver
        self._corpora, self._files, self._examples = corpora, files, examples
        self._key = cache(self._key_of)
        self._file_counts: Counter[str] | None = None  # by roleset, once the files have been read through
        self._counts: dict[bool, list[tuple[Related, int]]] = {}  # by `left_out`
        self.participants = related.participants
        self.doubtful = related.doubtful  # the keys of the rolesets that are left out only for a doubt
        self.passed_over = files.found.passed_over if files else []

    def __iter__(self) -> Iterator[Event]:
        rolesets = self._related.chosen
        spellings = self._spellings(rolesets) if self._corpora or self._files else []
        for corpus in self._corpora:
            # Most blocks of a large corpus lack a rare verb, and one column is quick to read.
            wanted = (
                b for b in blocks(corpus) if pc.any(rolesets_in(b.read(["roleset"]), spellings)).as_py()
            )
            yield from self._events(corpus.name, (block.read() for block in wanted), spellings, rolesets)
        yield from self._events("", self._file_tables(), spellings, rolesets)
        for roleset, related in self._exemplified(rolesets):
            yield from (self._of_example(roleset, related, example) for example in _examples(roleset))

    def first(self, limit: int | None) -> Listing[Event]:
        check_limit(limit)
        events = list(islice(stream := iter(self), limit))
        if len(events) != limit:
            return Listing(events)
        # A corpus has its counts, but a file must be read to its end.
        total = len(events) + sum(1 for _ in stream) if self._files else sum(n for _, n in self.counts())
        return Listing(events, total)

    def counts(self, left_out: bool = False) -> list[tuple[Related, int]]:
        """The instances of each roleset, nearest first; or of the related ones that are left out."""
        if left_out not in self._counts:
            rolesets = self._related.left_out if left_out else self._related.chosen
            self._counts[left_out] = self._count(rolesets)
        return list(self._counts[left_out])

    def _count(self, rolesets: dict[str, Related]) -> list[tuple[Related, int]]:
        counts = Counter[str]()
        for row in instance_counts(self._corpora, self._spellings(rolesets)) if self._corpora else ():
            counts[self._key(row.labelling)] += row.n
        if self._file_counts is None:
            deque(self._file_tables(), maxlen=0)
        counts.update(self._file_counts)
        if self._examples and (connection := self._resolver.lexicon.connection):
            counts.update(example_counts(connection, (key for key in rolesets if prefix_of(key) != "fn")))
        attested = [(related, counts[key]) for key, related in sorted(rolesets.items()) if counts[key]]
        return sorted(attested, key=lambda each: nearest_first(each[0]))

    def summary(self) -> FlatTable:
        """A row for each roleset that occurs."""
        rows = (
            (
                shown_id(each.key),
                each.relation,
                shown_id(each.to),
                each.origin,
                each.confidence,
                each.doubt,
                count,
            )
            for each, count in self.counts()
        )
        return FlatTable(
            ("roleset", "relation", "related_to", "origin", "confidence", "doubt", "instances"), rows
        )

    @property
    def columns(self) -> list[str]:
        at = Event._fields.index("participants")
        return [*Event._fields[:at], *self.participants, *Event._fields[at + 1 :]]

    def row(self, event: Event) -> list[Any]:
        at = Event._fields.index("participants")
        other = "; ".join(f"{label}: {words}" for label, words in event.other)
        return [*event[:at], *map(event.participants.get, self.participants), other or None, *event[at + 2 :]]

    def cells(self) -> Cells:
        return self.columns, map(self.row, self)

    def _spellings(self, keys: Iterable[str]) -> list[str]:
        lexicon = self._resolver.lexicon
        return sorted(
            {name for key in keys for name in (*self._resolver.spellings(key), *lexicon.frames(key))}
        )

    def _file_tables(self) -> Iterator[pa.Table]:
        """It counts as it reads, so that saying what was left out needs no second reading."""
        if not self._files:
            return
        bad, counts = 0, Counter[str]()
        spellings = self._spellings(self._related.chosen | self._related.left_out)

        def report(error: InputError) -> None:
            nonlocal bad
            if (bad := bad + 1) <= _BAD_RECORDS_SHOWN:
                warn(f"Left out: {error}")

        for table in tables(self._files.found.sources, self._files.options, report):
            found = instances_in(table.filter(rolesets_in(table, spellings)))
            counts.update(self._key(labelling_of(instance)) for instance in found)
            yield table
        self._file_counts = counts
        if bad > _BAD_RECORDS_SHOWN:
            warn(f"Bad records left out: {bad:,}. `lexgraph check` lists them.")

    def _key_of(self, labelling: Labelling) -> str:
        """An instance of a frame counts for the roleset of its word, or failing that for the frame."""
        if prefix_of(labelling.roleset) == "fn":
            is_asked = labelling.roleset == self._related.key
            return labelling.roleset if is_asked else self._resolver.counterpart(labelling)
        key, _, problem = self._resolver.resolve(labelling)
        return "" if problem else key

    def _events(
        self, corpus: str, found: Iterable[pa.Table], spellings: list[str], rolesets: dict[str, Related]
    ) -> Iterator[Event]:
        kept = (
            t.filter(pc.or_(rolesets_in(t, spellings), pc.ends_with(t["roleset"], _LIGHT_SENSE)))
            for t in found
        )
        instances = (instance for table in kept for instance in instances_in(table))
        for _, group in groupby(instances, lambda each: (each.file, each.document, each.sentence)):
            sentence = list(group)
            events = [
                (each, related)
                for each in sentence
                if (related := rolesets.get(self._key(labelling_of(each))))
            ]
            light = {each.position: _light_verbs(each, sentence) for each, _ in events}
            for instance, related in events:
                # A light verb may have been given one of its ordinary senses.
                if not any(instance.position in verbs for verbs in light.values()):
                    verbs = light[instance.position]
                    others = [each for each in sentence if each.position in verbs]
                    yield self._of_instance(corpus, instance, related, verbs, others)

    def _of_instance(
        self, corpus: str, instance: Instance, related: Related, verbs: set[int], light: list[Instance]
    ) -> Event:
        labelling, resolver = labelling_of(instance), self._resolver
        words = words_of(instance.text, (argument.tokens for argument in instance.arguments))
        # Without words, and in a graph that has its predicate in no one word, the lemmas stand in.
        own = {each.position: words.get(each.position, each.lemma) for each in (*light, instance)}
        is_frame = prefix_of(instance.roleset) == "fn"

        def label(role: str) -> str:
            if is_frame and related.key != instance.roleset:
                return resolver.counterpart_label(labelling, role) or role
            return resolver.role(labelling, role)

        # Older releases give the light verb the arguments that stand outside the noun's phrase.
        roles = {argument.role for argument in instance.arguments}.union(_NOUN_OF_LIGHT_VERB)
        lent = [each for verb in light if verb.roleset.endswith(_LIGHT_SENSE) for each in verb.arguments]
        arguments = [*instance.arguments, *(each for each in lent if each.role not in roles)]
        phrases = [
            (label(each.role), _text(each, words)) for each in arguments if _is_distinct(each, arguments)
        ]
        particles = (word for each in arguments if each.role == "C-V" for word in span_words(each.span))
        # A file that names no language is taken for its layout's, but a roleset knows better.
        language = resolver.lexicon.language(related.key)
        language = instance.language if language in ("", "en") else language
        place = (corpus, instance.file, instance.line, instance.document, instance.sentence)
        return _event(
            joined(words | own, sorted({instance.position, *verbs, *particles})),
            related,
            phrases,
            instance.text or (joined(words | own, sorted(words | own)) if words else ""),
            (resolver.resolve(labelling).guessed, language, *place),
            marks_negation=not is_frame,
        )

    def _exemplified(self, rolesets: dict[str, Related]) -> Iterator[tuple[Roleset, Related]]:
        connection = self._resolver.lexicon.connection
        for key, related in sorted(rolesets.items(), key=lambda each: (nearest_first(each[1]), each[0])):
            if self._examples and connection and prefix_of(key) != "fn":
                yield Roleset.of(connection, key), related

    def _of_example(self, roleset: Roleset, related: Related, example: Example) -> Event:
        spans = sorted(example.spans, key=lambda span: (span.ranges, span.label))
        predicate = " … ".join(span.text for span in spans if span.label in ("rel", "Support", _LIGHT_VERB))
        phrases = [(span.label, span.text) for span in spans if is_argument(span.label)]
        place = (EXAMPLES, roleset.file, roleset.line or 0, example.name, 0)
        return _event(predicate, related, phrases, example.text, (False, roleset.language, *place))


def _examples(roleset: Roleset) -> list[Example]:
    return [example for example in roleset.examples if example.spans]


def _light_verbs(noun: Instance, sentence: list[Instance]) -> set[int]:
    """The words that the noun marks as its light verb, or that mark it as their noun."""
    marked = {word for each in noun.arguments if each.role == _LIGHT_VERB for word in _heads(each)}
    return (marked - {noun.position}) | {
        verb.position
        for verb in sentence
        for each in verb.arguments
        if each.role in _NOUN_OF_LIGHT_VERB and verb is not noun and noun.position in _heads(each)
    }


def _heads(argument: Argument) -> list[int]:
    """A dependent's span is its whole subtree, which for a light verb is the clause."""
    return [argument.head] if argument.rule == "GIVEN" else span_words(argument.span) or [argument.start]


def _is_distinct(argument: Argument, arguments: list[Argument]) -> bool:
    """Not if it is the verb's particle, or a conjunct that has a label of its own within its coordination."""
    return argument.role != "C-V" and not any(
        other.role == argument.role and set(span_words(argument.span)) < set(span_words(other.span))
        for other in arguments
        if other is not argument and argument.span
    )


def _text(argument: Argument, words: dict[int, str]) -> str:
    """Failing words, its concept or where it stands. Empty for a null instantiation."""
    return (
        joined(words, span_words(argument.span))
        if words and argument.span
        else argument.pointer or argument.span
    )


def _event(
    predicate: str,
    related: Related,
    phrases: Sequence[_Phrase],
    sentence: str,
    source: tuple[Any, ...],
    marks_negation: bool = True,
) -> Event:
    filled: dict[str, list[str]] = defaultdict(list)
    other = []
    for label, words in _whole(phrases):
        for name in related.columns.get(label, ()):
            filled[name].append(words)
        if label not in related.columns and label not in (_NEGATION, _LIGHT_VERB):
            other.append((label, words))
    negated = any(label == _NEGATION for label, _ in phrases) if marks_negation else None
    participants = {name: "; ".join(texts) for name, texts in filled.items()}
    standing = (related.relation, shown_id(related.to), related.origin, related.confidence, related.doubt)
    return Event(predicate, shown_id(related.key), *standing, negated, participants, other, sentence, *source)


def _whole(phrases: Sequence[_Phrase]) -> list[_Phrase]:
    """A continuation joins its argument, and a relative pronoun stands only where its noun is not marked."""
    whole: list[_Phrase] = []
    labels = {label for label, _ in phrases}
    for written, words in phrases:
        prefix, label = split_prefix(written)
        earlier = [at for at, (other, _) in enumerate(whole) if other == label]
        if not words or ("R-" in prefix and label in labels):
            continue
        if "C-" in prefix and earlier:
            whole[earlier[-1]] = label, f"{whole[earlier[-1]][1]} … {words}"
        else:
            whole.append((label, words))
    return whole
