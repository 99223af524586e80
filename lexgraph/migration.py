"""Converts ids and annotation files of an earlier PropBank to the release that is built.

A predicate is converted whole, or left as it was and listed. The result says which release each predicate
follows, so that nothing converts it a second time.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from os import PathLike
from typing import NamedTuple

from lexgraph.annotations.amr import roleset_spellings
from lexgraph.annotations.marks import is_before, release_comment, release_name, unconverted_comment
from lexgraph.annotations.records import Annotation, Change, Predicate
from lexgraph.annotations.rewriting import Case, Relabelled, Rewriter, Target, rewrite_path
from lexgraph.annotations.standoff import RELEASE_MARK
from lexgraph.annotations.words import Paths, Words, find_words
from lexgraph.archives import InputFile
from lexgraph.errors import GraphError, InputError, LexgraphError, MissingSourceError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import former_rolesets
from lexgraph.ids import RELEASES, id_of, is_numbered, prefix_of
from lexgraph.model import FormerRoleset
from lexgraph.releases import HISTORY, Conversion, convert_use, is_recorded
from lexgraph.tabular import RecordList
from lexgraph.text import clean, regular_stems

_LEXICONS = {"nb": "NomBank", "fi": "the Finnish PropBank"}  # those of a layout
_MOST_SENSES = 40  # of one verb in any earlier release


class Successor(NamedTuple):
    old_id: str
    pos: str  # of the old roleset; empty from 3.1 on
    id: str  # empty when there is none
    arguments: tuple[tuple[str, str], ...]  # (old, new or empty when deleted); an ambiguous one has several
    evidence: str


class Converter:
    """From `release` to `target`, the PropBank that the graph holds."""

    def __init__(self, graph: GraphReader, release: str) -> None:
        versions = {source.id: source.version for source in graph.sources()}
        if "propbank" not in versions:
            raise MissingSourceError("propbank")
        self._connection = graph.connection
        self.has_added_lexicons = bool(graph.connection.lexicons)
        self.added_lexicons_with = cache(partial(_added_lexicons_with, graph))
        self.release = release_name(release)
        self._formers = cache(partial(_former_rolesets, graph, self.release))
        self.target = versions["propbank"]
        earlier = RELEASES[: RELEASES.index(self.target) if self.target in RELEASES else -1]
        if self.release not in earlier:
            known = (
                f"the releases before it are {', '.join(earlier)}" if earlier else "no release is before it"
            )
            cause = f"the graph holds PropBank {self.target}, and {known}"
            raise LexgraphError(f"cannot migrate from {release!r}: {cause}")
        if self.release != "3.1" and HISTORY not in versions:
            cause = f"migrating from {self.release} needs the role histories, which the graph lacks"
            raise GraphError(f"{cause}; run `lexgraph build` with the source {HISTORY}")
        self._conversions: dict[tuple[str, tuple[str, ...], str], Conversion] = {}
        self._senses_by_word: dict[str, list[str]] = {}

    def successors(self, id: str) -> list[Successor]:
        """All that an id became. It may be written `run.02`, `run-02`, or `run.02-n` for the noun alone."""
        match = re.fullmatch(r"(?:pb:)?(.*?)(?:-([vnj]))?", clean(id), re.DOTALL)
        spelt, pos = match.groups("") if match else (id, "")
        old = self.known_spelling([spelt, spelt.lower(), *roleset_spellings(spelt.lower())])
        found = [
            Successor(old, f.pos, id_of(f.current), f.arguments if is_recorded(f) else (), f.evidence)
            for f in self._formers(old)
            if not (pos and f.pos) or pos == f.pos
        ]
        if not found:
            others = sorted(
                {former.release for former in former_rolesets(self._connection, old)} - {self.release}
            )
            advice = f"that id is in {', '.join(others)}" if others else "try `lexgraph search`"
            if senses := self._senses_of(spelt.lower()):
                advice = f"name one of the verb's senses there: {', '.join(senses)}"
            raise UnknownIdError(f"no roleset {id.strip()} is recorded for PropBank {self.release}; {advice}")
        return RecordList(found)

    def convert(self, id: str, labels: Iterable[str] = (), pos: str = "") -> Conversion:
        """One use of a roleset, with these arguments. `pos` (v, n or j) is the predicate's, if known."""
        use = id, tuple(labels), pos
        if not (found := self._conversions.get(use)):
            found = self._conversions[use] = convert_use(self._formers(id), id, self.release, use[1], pos)
        return found

    def convert_verb(self, word: str, labels: Iterable[str]) -> Conversion:
        """A use with no sense. It is converted if all the senses that have its arguments agree on them."""
        if word not in self._senses_by_word:
            self._senses_by_word[word] = self._senses_of(word)
        labels, senses = tuple(labels), self._senses_by_word[word]
        each = [self.convert(id, labels, "v") for id in senses]
        possible = [found for found in each if found.code != "argument-unrecorded"] or each
        if possible and all(
            not found.code and found.arguments == possible[0].arguments for found in possible
        ):
            return Conversion("", possible[0].arguments)
        if not any(map(is_numbered, labels)):
            return Conversion("", {})
        why = "its arguments depend on that" if senses else f"no roleset of it is recorded for {self.release}"
        return Conversion(
            "", {}, "sense-unassigned", f"{word} has been given no sense, and {why}", tuple(senses)
        )

    def had(self, id: str) -> bool:
        return bool(self._formers(id))

    def known_spelling(self, spellings: Sequence[str]) -> str:
        """The first that the release had, or else the first."""
        return next((id for id in spellings if self._formers(id)), spellings[0])

    def _senses_of(self, word: str) -> list[str]:
        for lemma in (word, *regular_stems(word)):
            ids = (f"{lemma}.{number:02}" for number in range(1, _MOST_SENSES + 1))
            if senses := [id for id in ids if any(former.pos in ("", "v") for former in self._formers(id))]:
                return senses
        return []


def _former_rolesets(graph: GraphReader, release: str, id: str) -> list[FormerRoleset]:
    """From the store, which unlike `SourceTables` has the evidence and may be an endpoint."""
    return [
        FormerRoleset(
            f.release,
            id,
            f.pos,
            f.became.key if f.became else "",
            tuple(f.arguments),
            f.evidence,
            tuple(f.sources),
        )
        for f in former_rolesets(graph.connection, id)
        if f.release == release
    ]


def _added_lexicons_with(graph: GraphReader, id: str) -> list[str]:
    return [name for name in graph.connection.lexicons if graph.node(f"{name}:{id}")]


@dataclass
class Migration:
    """Each predicate is `converted` or among the `cases`. Only those `changed` read differently now."""

    converted: int = 0
    changed: int = 0
    cases: list[Case] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)  # a folder's other files, which show no annotation


def migrate_file(
    converter: Converter,
    source: str | PathLike[str],
    target: Target,
    replace: bool = False,
    words: Paths = (),
) -> Migration:
    """Convert a file into a new file or a stream, or a folder or zip into a new folder.

    `replace` allows a target file that exists, but never the source. `words` is the CoNLL-U of a stand-off or
    masked file, which tells its predicates' parts of speech and is not written.
    """
    migrator = _Migrator(converter, find_words(words))
    rewrite_path(migrator, source, target, replace)
    return migrator.migration


class _Migrator(Rewriter):
    def __init__(self, converter: Converter, words: Words | None) -> None:
        super().__init__(words)
        self._converter = converter
        self.header = release_comment(converter.target)
        self.mark_of_malformed = unconverted_comment(converter.release)
        self.migration = Migration(cases=self.cases, copied=self.copied)
        self._marks = RELEASE_MARK + converter.target, RELEASE_MARK + converter.release
        self._lexicons_shown: set[tuple[str, str]] = set()  # each with a file's name
        self._unchanged = Change(mark=self._marks[0])

    def relabel(self, file: InputFile, annotation: Annotation) -> Relabelled:
        if annotation.release:
            self._require_release(file, annotation.line - len(annotation.comments), annotation.release)
        elif annotation.words and annotation.layout in ("release", "ontonotes"):
            self._refuse_unified(file, annotation)
        changes, left = {}, []
        for index, predicate in enumerate(annotation.predicates):
            if (lexicon := self._lexicon_of(file, predicate)) != "pb":
                owner = _LEXICONS.get(lexicon, f"the lexicon {lexicon}")
                self._leave(
                    file, predicate, "other-lexicon", f"belongs to {owner}, not to the English PropBank"
                )
                # There, only its release tells NomBank's noun from PropBank's.
                left += [predicate.name] if annotation.layout == "conll2009" else []
            elif not (conversion := self._conversion(annotation, predicate)):
                continue
            elif predicate.release and self._was_left(file, predicate):
                changes[index] = Change()
            elif conversion.code:
                id = conversion.roleset or annotation.lemma_of(predicate)
                self.cases.append(
                    Case(
                        file.name,
                        predicate.line,
                        conversion.code,
                        conversion.message,
                        id,
                        conversion.candidates,
                    )
                )
                changes[index] = Change(mark=self._marks[1])
                left.append(predicate.name)
            else:
                changes[index] = self._change(predicate, conversion)
        return Relabelled(changes, [unconverted_comment(self._converter.release, left)] if left else ())

    def _lexicon_of(self, file: InputFile, predicate: Predicate) -> str:
        """English has Portuguese's `render.01` too. It is English unless the file has shown that lexicon."""
        prefix = prefix_of(predicate.roleset) if ":" in predicate.roleset else predicate.lexicon
        if prefix != "pb" or not self._converter.has_added_lexicons:
            return prefix
        for name in self._converter.added_lexicons_with(predicate.id):
            if (file.name, name) in self._lexicons_shown or not self._converter.had(predicate.id):
                self._lexicons_shown.add((file.name, name))
                return name
        return prefix

    def _conversion(self, annotation: Annotation, predicate: Predicate) -> Conversion | None:
        """None for a concept that is no predicate of PropBank's."""
        labels = [filler.label.role for filler in predicate.fillers]
        if not predicate.roleset:
            return self._converter.convert_verb(annotation.lemma_of(predicate), labels)
        if not predicate.spellings:
            return self._converter.convert(predicate.id, labels, predicate.pos)
        id = self._converter.known_spelling(predicate.spellings)
        conversion = self._converter.convert(id, labels)
        # AMR's own `-91` rolesets were never in PropBank, and `covid-19` is no roleset at all.
        is_plain = id.endswith((".91", ".92")) or not (labels or id[-2] == "0")
        return None if conversion.code == "roleset-unknown" and is_plain else _within_amr(id, conversion)

    def _change(self, predicate: Predicate, conversion: Conversion) -> Change:
        roles = {old: new for old, new in conversion.arguments.items() if old != new}
        is_same = conversion.roleset in (predicate.spellings or [predicate.id])
        self.migration.converted += 1
        self.migration.changed += bool(roles) or not is_same
        if is_same and not roles:
            return self._unchanged
        prefix = "pb:" if ":" in predicate.roleset else ""
        return Change("" if is_same else prefix + conversion.roleset, roles, self._marks[0])

    def _require_release(self, file: InputFile, line: int, stated: str) -> None:
        if stated not in ("", self._converter.release):
            is_done = stated == self._converter.target
            advice = "it needs no migration" if is_done else f"migrate it with --from {stated}"
            cause = f"says that it follows PropBank {stated}, not {self._converter.release}; {advice}"
            raise InputError(file.name, line, cause)

    def _refuse_unified(self, file: InputFile, annotation: Annotation) -> None:
        """Most ids of 3.1 are also those of an earlier release, where some meant another roleset."""
        release = self._converter.release
        if annotation.predicates and annotation.usual_release == "3.1" != release:
            cause = (
                "has whole ids such as buy.01, as PropBank's unified release has; migrate it with "
                f"--from 3.1, or start it with the line {release_comment(release)!r} if that is right"
            )
            raise InputError(file.name, annotation.line, cause)

    def _was_left(self, file: InputFile, predicate: Predicate) -> bool:
        """Whether a migration from a still earlier release left it. Then it is left again."""
        if not is_before(predicate.release, self._converter.release):
            self._require_release(file, predicate.line, predicate.release)
            return False
        self._leave(file, predicate, "other-release", f"still follows PropBank {predicate.release}")
        return True

    def _leave(self, file: InputFile, predicate: Predicate, code: str, why: str) -> None:
        id = predicate.roleset or predicate.lemma
        self.cases.append(Case(file.name, predicate.line, code, f"{id or 'the predicate'} {why}", id))


def _within_amr(id: str, conversion: Conversion) -> Conversion:
    for old, new in conversion.arguments.items():
        if not new[3:].isdecimal():
            message = (
                f"{old} of {id} became {new} of {conversion.roleset}, for which AMR has its own relations"
            )
            return Conversion(id, {}, "argument-deleted", message, (conversion.roleset,))
    return conversion
