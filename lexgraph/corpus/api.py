"""The corpora of a workspace as users meet them. What a method needs is imported when it is called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexgraph import places
from lexgraph.corpus.workspace import Corpus, Totals, corpora_in, corpus_named, remove_corpus
from lexgraph.errors import GraphError, LexgraphError, UnknownIdError
from lexgraph.ids import id_of, shown_id
from lexgraph.languages import language_tag
from lexgraph.listing import Listing, check_limit
from lexgraph.places import PathLike
from lexgraph.tabular import Cells, PairCounts, RecordList, Tabular
from lexgraph.text import clean
from lexgraph.usage import Attestation, Count, Profile, VerbUse

if TYPE_CHECKING:
    from lexgraph.annotations.formats import FoundFiles, ReadingOptions
    from lexgraph.annotations.instances import Instance
    from lexgraph.annotations.words import Paths
    from lexgraph.corpus.adding import Added
    from lexgraph.corpus.comparing import Comparison
    from lexgraph.corpus.concordance import Concordance
    from lexgraph.corpus.events import Events
    from lexgraph.corpus.fit import Fit, FitModel
    from lexgraph.corpus.resolving import Resolver
    from lexgraph.corpus.stats import Statistics
    from lexgraph.graph import GraphReader
    from lexgraph.graph.valence import Evidence
    from lexgraph.patterns import Pattern

Names = Iterable[str] | str


class Corpora(Tabular):
    """Answers from the corpora as they are now. `names` chooses among them.

    Without a graph, ids stand as they were labelled, and nothing rolls up.
    """

    def __init__(self, workspace: PathLike | None = None, graph: GraphReader | None = None) -> None:
        self.workspace, self._graph = places.workspace_folder(workspace), graph
        self._last_resolver: Resolver | None = None
        self._fit_model: tuple[tuple[list[Corpus], Resolver], FitModel] | None = None

    def __iter__(self) -> Iterator[Corpus]:
        return iter(corpora_in(self.workspace))

    def __len__(self) -> int:
        return len(corpora_in(self.workspace))

    def __getitem__(self, name: str) -> Corpus:
        return corpus_named(self.workspace, name)

    def cells(self) -> Cells:
        return ("corpus", *Totals._fields), [(corpus.name, *corpus.totals) for corpus in self]

    def add(
        self,
        name: str,
        *paths: PathLike,
        trees: Paths = (),
        words: Paths = (),
        release: str = "",
        language: str = "",
        replace: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Added:
        """`progress` is told how many segments are done, and of how many."""
        from lexgraph.corpus.adding import add_corpus, runner
        from lexgraph.corpus.workspace import corpus_folder

        folder = corpus_folder(self.workspace, name)
        found, options = self._reading(paths, trees, words, release, language)
        with runner(jobs, scheduler) as run:
            added = add_corpus(folder, found.sources, options, replace, run, progress)
        self._refresh()
        return added._replace(unknown_files=tuple(found.passed_over))

    def remove(self, name: str) -> list[Path]:
        """Returns what stays in its folder, since lexgraph did not write it."""
        kept = remove_corpus(self.workspace, name)
        self._refresh()
        return kept

    def profile(self, id: str, names: Names = (), limit: int | None = 10, pronouns: bool = True) -> Profile:
        """Of a roleset, frame, class or metaframe. Each list is cut to `limit`, and knows its `total`."""
        from lexgraph.corpus.profiles import profile

        check_limit(limit)
        corpora = self._chosen(names)
        return profile(corpora, self._resolver, self._key(id, corpora), limit, pronouns)

    def patterns(self, key: str, names: Names = ()) -> list[tuple[Pattern, Evidence]]:
        """A roleset's, as `Graph.valence` sets them beside the lexicons'."""
        if not (corpora := self._chosen(names)):
            return []
        from lexgraph.corpus.attested import attested

        return attested(corpora, self._resolver, key)

    def senses(self, word: str, names: Names = ()) -> list[Count]:
        """How often each of a word's rolesets is used."""
        from lexgraph.corpus.profiles import sense_counts

        self._require_graph("sense frequencies")
        if not (keys := self._resolver.lexicon.rolesets_of("_".join(clean(word).lower().split()))):
            raise UnknownIdError(f"no roleset has the word {word!r}; try `lexgraph search`")
        return sense_counts(self._chosen(names), self._resolver, set(keys))

    def concordance(
        self, id: str, names: Names = (), role: str = "", filler: str = "", limit: int | None = 50
    ) -> Listing[Attestation]:
        """With `role` or `filler`, only the instances that have such an argument."""
        return self.lines(id, names, role, filler).first(limit)

    def lines(self, id: str, names: Names = (), role: str = "", filler: str = "") -> Concordance:
        """A whole concordance, which is read as it is iterated. Its `role` is what `role` was taken for."""
        from lexgraph.corpus.concordance import Concordance

        corpora = self._chosen(names)
        return Concordance(
            corpora, self._resolver, self._key(id, corpora), clean(role), clean(filler).lower()
        )

    def events(
        self,
        id: str,
        names: Names = (),
        *,
        files: Paths = (),
        examples: bool = False,
        relation: Names = (),
        roleset: Names = (),
        doubtful: bool = False,
        stated_only: bool = False,
        min_confidence: float | None = None,
        release: str = "",
        language: str = "",
        words: Paths = (),
    ) -> Events:
        """Every event of a roleset, frame, class or metaframe, read as it is iterated.

        With `files` or the lexicon's `examples`, only the corpora in `names` are read as well. `release`,
        `language` and `words` are those of the files. `relation` may be `all`. `doubtful` adds the rolesets
        whose uses are often another event, such as `get.01` for `buy.01`.
        """
        from lexgraph.corpus.events import Events, FileReading
        from lexgraph.corpus.related import RelatedRolesets
        from lexgraph.graph.links import Threshold

        graph, resolver = self._require_graph("listing events"), self._resolver
        reading = None
        if paths := _paths(files):
            reading = FileReading(*self._reading(paths, (), words, release, language))
        elif release or language or words:
            raise LexgraphError(
                "a release, a language or words are given only with files: a corpus has its own"
            )
        corpora = self._chosen(names) if names or not (paths or examples) else []
        only = {graph.identify(each).thing.key for each in _listed(roleset)}
        threshold = Threshold(stated_only, min_confidence)
        related = RelatedRolesets(
            graph, resolver.lexicon, self._key(id, []), _listed(relation), only, threshold, doubtful
        )
        return Events(related, resolver, corpora, reading, examples)

    def sample(
        self,
        names: Names = (),
        *,
        seed: int = 0,
        size: int | None = None,
        verbs: Names | None = None,
        vocabulary: Names | None = None,
        roles: Names | None = None,
        rules: Names | None = None,
    ) -> Iterator[Instance]:
        """Each instance once, or `size` of them, in a random order that the seed fixes.

        `verbs` chooses instances by lemma. The other filters choose arguments by head, label and head rule,
        and an instance that keeps none is left out.
        """
        from lexgraph.corpus.sampling import Filter, Sampler

        check_limit(size)
        given = (verbs, vocabulary, roles, rules)
        wanted = Filter(*(None if each is None else frozenset(_listed(each)) for each in given))
        sampler = Sampler(self.required(names), self._resolver, wanted, seed)
        return sampler.sample(size) if size else sampler.stream()

    def vocabulary(
        self, names: Names = (), *, of: str = "fillers", limit: int | None = None, min_count: int = 1
    ) -> Counter[str]:
        """The commonest `fillers` or `verbs` with their counts, to give to `sample`."""
        from lexgraph.corpus.sampling import vocabulary

        check_limit(limit)
        return vocabulary(self.required(names), self._resolver, of, limit, min_count)

    def stats(self, names: Names = (), against: Names = (), at_least: Sequence[int] = ()) -> list[Statistics]:
        """Each corpus's predicates are looked for in `against`, by default in all the other corpora."""
        from lexgraph.corpus.stats import THRESHOLDS, statistics

        found = statistics(self._chosen(names), self._chosen(against), self._resolver, at_least or THRESHOLDS)
        fields = "name", "files", "predicates", "arguments", "bad_records", "rolesets", "light_verbs"
        return RecordList(found, fields)

    def unresolved(self, name: str) -> PairCounts:
        """The instances that have no roleset in this graph, by (cause, id as labelled)."""
        from lexgraph.corpus.profiles import instance_counts

        counts = PairCounts().named("cause", "id", "instances")
        for row in instance_counts([self[name]]):
            key, _, problem = self._resolver.resolve(row.labelling)
            if problem:
                counts[problem, shown_id(key)] += row.n
        return counts

    def compare(self, first: PathLike, second: PathLike, words: Paths = ()) -> Comparison:
        """Each is a corpus's name or a path. The first is taken as gold."""
        from lexgraph.annotations.words import find_words
        from lexgraph.corpus.comparing import compare

        return compare(self.workspace, first, second, self._resolver, find_words(words))

    def tensor(
        self,
        path: PathLike,
        names: Names = (),
        weight: str = "count",
        by_sense: bool = False,
        min_count: int = 1,
        force: bool = False,
    ) -> int:
        """Write it as Parquet, with `count`, `pmi` or `lmi`. Returns the number of cells."""
        from lexgraph.corpus.tensor import write_tensor

        target = Path(path).expanduser()
        return write_tensor(self.required(names), self._resolver, target, weight, by_sense, min_count, force)

    def fit(self, verb: str, role: str, noun: str, names: Names = ()) -> Fit:
        """How well the noun suits the role, and what the score rests on."""
        from lexgraph.corpus.fit import FitModel

        self._require_graph("thematic fit")
        basis, kept = (self._chosen(names), self._resolver), self._fit_model
        if not kept or kept[0] != basis:
            kept = self._fit_model = basis, FitModel(*basis)
        return kept[1].fit(verb, role, noun)

    def verb_uses(
        self, given: Iterable[PathLike], language: str, left_out: Counter[str]
    ) -> Iterator[VerbUse]:
        """A language's verbs that carry English rolesets, in added corpora by name or in files by path."""
        from lexgraph.corpus.verbs import verb_uses

        added = {corpus.name: corpus for corpus in self}
        chosen = [added.get(str(one)) or Path(one).expanduser() for one in dict.fromkeys(given)]
        for one in chosen:
            if isinstance(one, Path) and len(one.parts) == 1 and not one.exists():
                raise LexgraphError(
                    f"{one} is neither a file nor an added corpus; see `lexgraph corpus list`"
                )
        return verb_uses(chosen, self._resolver, language, left_out)

    def required(self, names: Names = ()) -> list[Corpus]:
        if corpora := self._chosen(names):
            return corpora
        raise LexgraphError(f"no corpus in {self.workspace}: add one with `lexgraph corpus add NAME PATH`")

    def _reading(
        self, paths: Paths, trees: Paths, words: Paths, release: str, language: str
    ) -> tuple[FoundFiles, ReadingOptions]:
        """The files of annotation under these paths, and how to read them."""
        from lexgraph.annotations.formats import ReadingOptions, find_sources, release_number
        from lexgraph.annotations.words import find_words

        found = find_sources(_paths(paths), _paths(trees), bool(words))
        return found, ReadingOptions(
            release_number(release, found.sources),
            language_tag(language) if language.strip() else "",
            found.trees,
            words=find_words(words),
            languages_of_ids=self._resolver.lexicon.languages_of_ids,
        )

    def _chosen(self, names: Names) -> list[Corpus]:
        return [self[name] for name in _listed(names)] or list(self)

    @property
    def _resolver(self) -> Resolver:
        """What it has read of the lexicon holds until the graph is refreshed."""
        from lexgraph.corpus.resolving import Resolver
        from lexgraph.graph.lexicon_index import LexiconIndex

        kept = self._last_resolver
        if not kept or (self._graph and kept.lexicon.connection is not self._graph.connection):
            kept = self._last_resolver = Resolver(LexiconIndex(self._graph))
        return kept

    def _refresh(self) -> None:
        if self._graph:
            self._graph.refresh()

    def _require_graph(self, purpose: str) -> GraphReader:
        if not self._graph:
            raise GraphError(f"{purpose} needs the graph: run `lexgraph build`")
        return self._graph

    def _key(self, id: str, corpora: list[Corpus]) -> str:
        """An id that the graph lacks, such as `have.LV`, may still be one that a corpus uses."""
        from lexgraph.corpus.profiles import instance_counts
        from lexgraph.graph.names import find_metaframe

        typed = clean(id)
        unknown = UnknownIdError(
            f"no corpus has {typed!r}, and there is no graph to look it up in: run `lexgraph build`"
        )
        if self._graph:
            try:
                return (
                    find_metaframe(self._graph.connection, typed) or self._graph.identify(typed).thing
                ).key
            except UnknownIdError as error:
                unknown = error
        spellings = [typed] if id_of(typed) else [f"{prefix}:{typed}" for prefix in ("pb", "fi", "fn", "nb")]
        used = {row.labelling.roleset for row in instance_counts(corpora, spellings)} if corpora else ()
        for key in spellings:
            if key in used:
                return key
        raise unknown


def _listed(names: Names) -> list[str]:
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
    return [name for name in dict.fromkeys(listed) if name]


def _paths(given: Paths) -> list[Path]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [Path(path).expanduser() for path in several]
