"""Converting a file: each predicate gets its new labels, or is left, marked and listed."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from os import PathLike
from typing import NamedTuple

from lexgraph.annotations.formats import (
    FORMATS,
    ReadingOptions,
    read_annotations,
    release_number,
    stated_release,
)
from lexgraph.annotations.marks import LABELS_COMMENT, UNMAPPED_COMMENT, comment
from lexgraph.annotations.records import FORM, Annotation, Change, Predicate, changed
from lexgraph.annotations.rewriting import Case, Content, Relabelled, Rewriter, Target, rewrite_path
from lexgraph.annotations.standoff import LABELS_MARK, UNMAPPED_MARK
from lexgraph.annotations.words import Paths, WithoutWords, find_words
from lexgraph.annotations.writing import WRITTEN, layers_to_write, survey, write_annotations
from lexgraph.archives import InputFile
from lexgraph.conversion.frames import FrameLabels
from lexgraph.conversion.labels import LABEL_SETS, LinkedLabels, Metaroles, Naming
from lexgraph.conversion.restating import UNRELATED, Restatements
from lexgraph.conversion.uses import Clues, Test, Traits, has_theme_as_subject
from lexgraph.corpus.resolving import Labelling, Resolver, verb_rolesets
from lexgraph.errors import InputError, LexgraphError, MissingSourceError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.graph.links import Threshold
from lexgraph.ids import UMR, first_bearer, id_of, is_numbered, name_of, placeholder, prefix_of, shown_id
from lexgraph.languages import language_tag

_PROBLEMS = {
    "roleset-unknown": "is not in the lexicon",
    "roleset-ambiguous": "has become several rolesets",
    "roleset-deleted": "has no successor",
    "release-later": "is of a later release than the graph's",
}
_is_numbered = lru_cache(maxsize=256)(is_numbered)  # a hit is quicker than a call
_SUFFIX = re.compile(r"(\.[^./\\]*)?(\.gz)?$", re.IGNORECASE)


@dataclass
class Converted:
    """Each predicate is `converted`, `left` and among the `cases`, or in a restatement `unrelated`.

    The arguments are the numbered ones of the converted predicates. An unmapped one is a case too.
    """

    to: str = ""
    converted: int = 0
    left: int = 0
    unrelated: int = 0
    arguments: int = 0
    unmapped_arguments: int = 0
    cases: list[Case] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)  # a folder's other files, which show no annotation
    text: str = field(default="", repr=False)  # the new file, where it was given no target

    @property
    def summary(self) -> str:
        predicates = f"{self.converted:,} predicate{'s' * (self.converted != 1)}"
        if not self.to:
            return f"{predicates} written"
        if self.to not in LABEL_SETS:
            return (
                f"{predicates} restated as {self.to}, {self.left:,} left, {self.unrelated:,} of other events"
            )
        arguments = f"{self.arguments - self.unmapped_arguments:,} of {self.arguments:,} numbered arguments"
        return f"{predicates} converted to {self.to} with {arguments}, {self.left:,} left"


class _Use(NamedTuple):
    """All that a predicate's conversion depends on."""

    keys: list[str]  # that it may be labelled with; none where no sense is given
    release: str
    language: str
    lemma: str
    clues: Clues  # with the file's own labels
    is_graph: bool

    @property
    def roles(self) -> Collection[str]:
        return self.clues.roles

    @property
    def pos(self) -> str:
        """Only before 3.1 did a roleset depend on the part of speech."""
        return self.clues.pos if self.release < "3" else ""


class _Outcome(NamedTuple):
    change: Change | None = None
    code: str = ""  # of its case, if it has one
    message: str = ""
    unmapped: tuple[str, ...] = ()  # the numbered labels that a converted predicate keeps
    tests: tuple[Test, ...] = ()  # still to be made of the arguments


class Relabeller:
    """What `to` makes of each predicate. With `doubtful`, it also takes what may well be wrong."""

    def __init__(self, graph: GraphReader, to: str, threshold: Threshold, doubtful: bool = False) -> None:
        self._resolver, self._doubtful = Resolver(LexiconIndex(graph)), doubtful
        self._outcomes: dict[tuple[object, ...], _Outcome] = {}
        self._labels: LinkedLabels | Metaroles | Restatements
        self._traits: Traits | None = None
        self.to, self.restates = to.strip().lower(), to.strip().lower() not in LABEL_SETS
        if self.to == "metaroles":
            self._labels = Metaroles(graph.connection, threshold)
        elif not self.restates:
            if not self._resolver.sources.version(self.to):
                raise MissingSourceError(self.to)
            lexicon = self._resolver.lexicon
            if self.to == "framenet":
                self._labels = FrameLabels(graph.connection, lexicon, threshold, doubtful)
                self._traits = Traits(lexicon.sources)
            else:
                self._labels = LinkedLabels(graph.connection, lexicon, self.to, threshold)
        else:
            try:
                target = graph.roleset(to)
            except UnknownIdError as error:
                raise UnknownIdError(f"--to takes {', '.join(LABEL_SETS)} or a roleset: {error}") from None
            self._labels, self.to = Restatements(target, threshold, doubtful), target.id

    def outcome(self, annotation: Annotation, predicate: Predicate, release: str, language: str) -> _Outcome:
        _, id, fillers, parts, _, lexicon, pos, _, _, variable, spellings, _ = predicate
        roles = frozenset([role for (role, _, _), _, _, _, _ in fillers if _is_numbered(role)])
        lacks_causer, traits = False, self._traits if language == "en" else None
        if self.to == "framenet" and "ARG0" not in roles:
            lacks_causer = has_theme_as_subject(annotation, predicate)
        lemma = "" if id and language == "en" else annotation.lemma_of(predicate)
        if not id:
            lemma = " ".join([lemma, *(annotation.words[word - 1][FORM].lower() for word in parts)])
        noun = traits.lemma(annotation, predicate) if traits and pos in ("n", "j") else ""
        use = spellings or id, lexicon, release, language, lemma, pos, roles, lacks_causer, noun
        passed: tuple[Test, ...] = ()
        # Another frame may ask more of the arguments than the usual one did.
        while True:
            if not (outcome := self._outcomes.get((use, passed))):
                prefix = "pb" if lexicon == UMR and language == "en" else lexicon
                keys = [f"{prefix}:{id}" for id in spellings] or [predicate.key] * bool(id)
                clues = Clues(sorted(roles), pos, noun, lacks_causer, passed)
                found = _Use(keys, release, language, lemma, clues, bool(variable))
                outcome = self._outcomes[use, passed] = self._outcome(found)
            if not (
                outcome.tests and traits and (more := traits.passed(annotation, predicate, outcome.tests))
            ):
                return outcome
            passed += more

    def _outcome(self, use: _Use) -> _Outcome:
        if not use.keys:
            return self._without_sense(use)
        labellings = [Labelling(key, use.release, use.language, use.lemma, use.pos) for key in use.keys]
        for labelling in labellings:
            if not self._resolver.resolve(labelling).problem:
                return self._of(labelling, use)
        # A concept such as `covid-19` is no predicate.
        if self.restates or (use.is_graph and not use.roles and use.keys[0][-2] != "0"):
            return _Outcome(code=UNRELATED.code)
        id, problem = id_of(use.keys[0]), self._resolver.resolve(labellings[0]).problem
        return _Outcome(code=problem, message=placeholder(id)[1] or f"{id} {_PROBLEMS.get(problem, problem)}")

    def _of(self, labelling: Labelling, use: _Use) -> _Outcome:
        key = self._resolver.resolve(labelling).key
        today = {role: self._resolver.role(labelling, role) for role in use.roles}
        passed = [(today[role], traits) for role, traits in use.clues.passed]
        naming = self._labels.naming(key, use.clues._replace(roles=list(today.values()), passed=passed))
        written = {new: role for role, new in today.items()}
        tests = tuple(
            {(written[role], traits): 0 for role, traits in naming.tests if (role, traits) not in passed}
        )
        return self._named(labelling, use, naming, today)._replace(tests=tests)

    def _named(self, labelling: Labelling, use: _Use, naming: Naming, today: dict[str, str]) -> _Outcome:
        key = self._resolver.resolve(labelling).key
        if naming.code:
            return _Outcome(code=naming.code, message=naming.message)
        roles = {role: naming.roles[new] for role, new in today.items() if new in naming.roles}
        # A few rolesets define a modifier as a role of their own.
        roles |= {role: new for role, new in naming.roles.items() if not is_numbered(role)}
        if self.restates:
            return self._restated(labelling, use, naming, roles)
        unmapped = tuple(role for role in use.roles if role not in roles)
        if unmapped and len(unmapped) == len(use.roles):
            # Then nothing shows that this use is of that frame.
            message = f"{naming.name} has a role for none of these arguments of {shown_id(key)}"
            return _Outcome(code="roleset-unmapped", message=message)
        mark = LABELS_MARK + self.to + (f"@{UNMAPPED_MARK}{id_of(labelling.roleset)}" if unmapped else "")
        message = f"{naming.name} has no role for {' or '.join(unmapped)} of {shown_id(key)}"
        case = ("argument-unmapped", message) if unmapped else ("", "")
        return _Outcome(Change(naming.name, roles, mark, is_roleset=False), *case, unmapped)

    def _restated(self, labelling: Labelling, use: _Use, naming: Naming, roles: dict[str, str]) -> _Outcome:
        """The target's id is written so that it means the target in this file's release and lexicon."""
        if self._resolver.resolve(labelling).key == naming.name:
            return _Outcome(Change())
        if use.is_graph and (
            modifier := next((new for new in map(roles.__getitem__, use.roles) if not is_numbered(new)), "")
        ):
            message = f"an argument would become {modifier} of {self.to}, for which AMR has its own relations"
            return _Outcome(code="argument-unmapped", message=message)
        id = first_bearer(id_of(naming.name))
        spellings = {id: f"{prefix_of(labelling.roleset)}:{id}"}
        if not use.is_graph:
            spellings[naming.name] = naming.name
        for written, key in spellings.items():
            new = labelling._replace(roleset=key, lemma="", pos=use.pos if prefix_of(key) == "pb" else "")
            if self._resolver.resolve(new) == (naming.name, False, "") and all(
                self._resolver.role(new, role) == role for role in roles.values()
            ):
                return _Outcome(Change(written, {old: role for old, role in roles.items() if old != role}))
        if prefix_of(naming.name) != prefix_of(labelling.roleset):
            return _Outcome(
                code="other-lexicon", message=f"this file cannot name {self.to}, which is another lexicon's"
            )
        message = (
            f"{self.to} is not the same in PropBank {use.release}, which the file follows; migrate it first"
        )
        return _Outcome(code="other-release", message=message)

    def _without_sense(self, use: _Use) -> _Outcome:
        """A verb is converted where all its senses that have these arguments agree."""
        lexicon, (verb, _, particle) = self._resolver.lexicon, use.lemma.partition(" ")
        verb, keys = verb_rolesets(lexicon, verb)
        keys = (particle and lexicon.rolesets_of(f"{verb}_{particle.replace(' ', '_')}", "v")) or keys
        outcomes: dict[str, _Outcome] = {}
        for key in (key for key in keys if prefix_of(key) == "pb"):
            defined = {first_bearer(name_of(role)) for role in lexicon.outline(key).roles}
            for id in (id_of(key), *lexicon.sources.former_ids(key)):
                labelling = Labelling(f"pb:{id}", use.release, "en", "", "v")
                labels = (self._resolver.role(labelling, role) for role in use.roles)
                if self._resolver.resolve(labelling) == (key, False, "") and defined.issuperset(labels):
                    outcomes.setdefault(id_of(key), self._of(labelling, use))
        each = list(outcomes.values())
        if each and (self._doubtful or all(_is_alike(outcome, each[0]) for outcome in each)):
            return each[0]
        if self.restates and all(outcome.code == UNRELATED.code for outcome in each):
            return _Outcome(code=UNRELATED.code)
        why = f"may be {' or '.join(outcomes)}" if each else "has no roleset with these arguments"
        return _Outcome(code="sense-unassigned", message=f"{verb} has been given no sense, and {why}")


def _is_alike(one: _Outcome, other: _Outcome) -> bool:
    return one.code == other.code and (one.change or ())[:2] == (other.change or ())[:2]


class _Converter(Rewriter):
    def __init__(
        self, relabeller: Relabeller | None, options: ReadingOptions, format: str, drop: Collection[str]
    ) -> None:
        super().__init__(options.words)
        self._relabeller, self._options, self._format, self._drop = relabeller, options, format, drop
        self.result = Converted(relabeller.to if relabeller else "", cases=self.cases, copied=self.copied)
        if relabeller and not relabeller.restates:
            self.header = comment(LABELS_COMMENT, relabeller.to)
        self.mark_of_malformed = comment(UNMAPPED_COMMENT, "all")

    def relabel(self, file: InputFile, annotation: Annotation) -> Relabelled:
        if not (self._relabeller and annotation.predicates):
            return Relabelled({})
        options, result, changes, names = self._options, self.result, {}, []
        language, usual = options.language or annotation.language, annotation.usual_release
        if annotation.release:
            usual = stated_release(file, annotation.line, annotation.release, options)
        release = usual if annotation.release or annotation.layout == "finnish" else options.release or usual
        for index, predicate in enumerate(annotation.predicates):
            outcome = self._relabeller.outcome(annotation, predicate, predicate.release or release, language)
            change, code, message, unmapped, _ = outcome
            if code == UNRELATED.code:
                result.unrelated += 1
                continue
            id = predicate.roleset or annotation.lemma_of(predicate)
            if change:
                result.converted += 1
                for (role, _, _), _, _, _, _ in predicate.fillers:
                    result.arguments += _is_numbered(role)
                    result.unmapped_arguments += role in unmapped
            else:
                result.left += 1
            changes[index] = change or Change(mark=UNMAPPED_MARK + self._relabeller.to)
            if code:
                self.cases.append(Case(file.name, predicate.line, code, message, id))
                kept = [",".join(unmapped)] if unmapped else []
                names.append(":".join([predicate.name, id.replace(" ", "_"), *kept]))
        return Relabelled(changes, [comment(UNMAPPED_COMMENT, *names)] if names else ())

    def new_name(self, name: str) -> str:
        return _SUFFIX.sub(rf"{FORMATS[self._format].suffixes[0]}\2", name, 1) if self._format else name

    def rewritten(self, file: InputFile, format: str) -> Content:
        """It is written anew to change its format or to fill in its words. Otherwise only labels change."""
        first = (
            next(read_annotations(file, format, lambda error: None), None)
            if self._format or self.words
            else None
        )
        own = "conllup" if first and first.layout == "plus" else format
        is_filled = self.words and first and not first.has_words and FORMATS[own].write
        if self._format in ("", own) and not (is_filled or self._drop):
            return super().rewritten(file, format)
        if not FORMATS[own].write:
            cause = f"{FORMATS[own].title} mark no words of a sentence, so they cannot become another format"
            raise InputError(file.name, 0, cause)
        return (text.encode() for text in self._written(file, format, self._format or own))

    def _written(self, file: InputFile, format: str, new_format: str) -> Iterator[str]:
        """A record that cannot be read would be lost, so it stops this."""
        found = survey(self._read(file, format, []))
        spare = (
            found.present.keys() - survey(read_annotations(file, format)).present.keys() if self.words else ()
        )
        layers = layers_to_write(file.name, new_format, found, self._drop, spare)
        if self._relabeller and "senses" not in self._drop:
            layers.add("senses")  # where the new names go
        yield from write_annotations(self._relabelled(file, format), new_format, layers)

    def _read(self, file: InputFile, format: str, cases: list[Case]) -> Iterator[Annotation]:
        """A sentence that `--words` lacks stays without words."""
        unfilled: list[Annotation] = []

        def on_error(error: InputError) -> None:
            if not isinstance(error, WithoutWords):
                raise error
            unfilled.append(error.annotation)
            cases.append(Case(error.file, error.line, "words-missing", error.cause))

        for annotation in read_annotations(file, format, on_error, self.words):
            yield from (*unfilled, annotation)
            unfilled.clear()
        yield from unfilled

    def _relabelled(self, file: InputFile, format: str) -> Iterator[Annotation]:
        header = [self.header] if self.header else []
        for annotation in self._read(file, format, self.cases):
            changes, marks = self.relabel(file, annotation)
            predicates = (
                changed(annotation, p, changes[at]) if at in changes else p
                for at, p in enumerate(annotation.predicates)
            )
            self.result.converted += 0 if self._relabeller else len(annotation.predicates)
            release, comments = (
                annotation.release or self._options.release,
                [*annotation.comments, *header, *marks],
            )
            yield annotation._replace(predicates=tuple(predicates), comments=comments, release=release)
            header = []


def convert_file(
    graph: GraphReader | None,
    source: str | PathLike[str],
    target: Target | None,
    to: str = "",
    format: str = "",
    words: Paths = (),
    drop: Iterable[str] | str = (),
    threshold: Threshold | None = None,
    doubtful: bool = False,
    release: str = "",
    language: str = "",
    replace: bool = False,
) -> Converted:
    """A file into a new file or a stream, or a folder or zip into a new folder. Only `to` needs the graph."""
    format, threshold = format.strip().lower(), threshold or Threshold()
    if format and format not in WRITTEN:
        raise LexgraphError(f"{format!r} is no format that is written; those are {', '.join(WRITTEN)}")
    if not (to or format or words):
        raise LexgraphError("say what to convert it to, with --to, --format or --words")
    if not to and (threshold or doubtful):
        raise LexgraphError(
            "--stated-only, --min-confidence and --doubtful choose among labels, so they need --to"
        )
    names = drop.split(",") if isinstance(drop, str) else [name for some in drop for name in some.split(",")]
    options = ReadingOptions(
        release_number(release), language and language_tag(language), words=find_words(words)
    )
    relabeller = Relabeller(graph, to, threshold, doubtful) if graph and to else None
    converter = _Converter(relabeller, options, format, {name.strip() for name in names} - {""})
    rewrite_path(converter, source, target or (buffer := BytesIO()), replace)
    if not target:
        converter.result.text = buffer.getvalue().decode()
    return converter.result
