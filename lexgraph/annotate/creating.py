"""A new task: the files' sentences, the occurrences in them, and who is to annotate which."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import floor
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotate.guessing import Guesser
from lexgraph.annotate.inventory import Inventory, spelt
from lexgraph.annotate.marking import marked, with_spans
from lexgraph.annotate.readings import PARTICLE, Argument, Place, Reading
from lexgraph.annotate.task_file import (
    ADJUDICATED,
    GUESS,
    Occurrence,
    Settings,
    checked_name,
    is_parsed,
    new_folder,
    write_task,
)
from lexgraph.annotations import plain_text
from lexgraph.annotations.conllu import POS_OF_UPOS, language_in_name
from lexgraph.annotations.formats import (
    FORMATS,
    format_of,
    read_annotations,
    text_start,
    why_not_plain_text,
)
from lexgraph.annotations.head_columns import write_conllu
from lexgraph.annotations.marks import is_mark
from lexgraph.annotations.records import (
    FORM,
    LAYERS,
    LEMMA,
    UPOS,
    XPOS,
    Annotation,
    Predicate,
    lemma_in,
    pos_of_tag,
)
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError
from lexgraph.graph import GraphReader, vocabulary
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import headword_of, id_of
from lexgraph.languages import language_name, language_tag
from lexgraph.listing import some

# A task is held in memory.
MAX_WORDS = 5_000_000
MAX_OCCURRENCES = 500_000
MAX_SENTENCE_WORDS = 1000
_MAX_TEXT_BYTES = 10 * MAX_WORDS
_SENTENCES_AT_ONCE = 200
_NAMED = 10  # in a message
# The least share of a text that its own language's lexicon knows: of its tagged verbs, or else of its words.
# Only English inflections are known, so other languages show far fewer.
_KNOWN_VERBS, _KNOWN_ENGLISH_WORDS, _KNOWN_WORDS = 0.5, 0.08, 0.015
_ARTICLES = ("the", "a", "an", "my", "your", "its", "our", "their")


class Options(NamedTuple):
    annotators: Sequence[str]
    language: str = ""
    marking: str = ""  # by default heads if the text is parsed, and else spans
    double: float = 1  # the share of the lemmas that go to two annotators
    within_lemmas: bool = False  # then it is the share of each lemma's occurrences
    lemmas: Collection[str] = ()
    nouns: bool = False
    by_line: bool = False
    guesser: Guesser | None = None


def create(
    graph: GraphReader, workspace: Path, name: str, paths: Sequence[Path], options: Options
) -> list[str]:
    """Returns what the user should be told of the input."""
    folder, annotators = new_folder(workspace, name), _annotators(options.annotators)
    if not 0 <= options.double <= 1:
        raise LexgraphError("the share for two annotators is a number from 0 to 1")
    if options.marking not in ("", "heads", "spans"):
        raise LexgraphError(f"arguments are marked by heads or spans, not by {options.marking[:30]!r}")
    passed_over: list[str] = []
    files = _files(paths, passed_over)
    sample = list(islice(_sentences(files[0], "und", options.by_line), _SENTENCES_AT_ONCE))
    inventory = _inventory(graph, options.language or language_in_name(files[0]), sample)
    marking = options.marking or ("heads" if sample and all(map(is_parsed, sample)) else "spans")
    finder = _Finder(graph, inventory, options._replace(marking=marking))
    text = "".join(write_conllu(chain.from_iterable(map(finder.read, files)), LAYERS)).encode()
    if not finder.found:
        sought = f"of {some(sorted(options.lemmas))}" if options.lemmas else "that may be a verb"
        raise LexgraphError(f"the text has no word {sought} in {language_name(inventory.language)}")
    guessed_by = options.guesser.name if options.guesser else ""
    settings = Settings(inventory.language, annotators, marking, guessed_by, [*map(_document, files)])
    write_task(folder, settings, text, sorted(_assigned(finder.found, annotators, options)))
    return finder.notes() + ([f"Passed over: {some(passed_over, _NAMED)}."] if passed_over else [])


def _annotators(typed: Sequence[str]) -> list[str]:
    names = [checked_name(name, "an annotator") for name in typed if name.strip()]
    folded = [name.casefold() for name in names]
    if not names or len(set(folded)) < len(names):
        raise LexgraphError("name each annotator once, as in --annotators ann,ben")
    if reserved := {ADJUDICATED, GUESS}.intersection(folded):
        raise LexgraphError(f"{min(reserved)!r} cannot name an annotator, as the tables use that word")
    return names


def _files(paths: Sequence[Path], passed_over: list[str]) -> list[InputFile]:
    """Of a folder or zip, its annotation and its `.txt` files, but no README or licence."""
    files: dict[tuple[Path, str], InputFile] = {}
    for path in paths:
        found = files_in(path, passed_over)
        if is_container(path):
            passed_over += [file.name for file in found if not _is_text(file)]
            if not (found := list(filter(_is_text, found))):
                raise InputError(str(path), 0, "holds no CoNLL-U and no .txt files")
        files |= {(file.path.resolve(), file.member): file for file in found}
    if not files:
        raise LexgraphError("no files were given")
    return list(files.values())


def _is_text(file: InputFile) -> bool:
    name = _document(file).lower()
    is_prose = name.endswith(".txt") and not name.startswith(("readme", "licen", "copying"))
    return is_prose or ((format := format_of(file)) in FORMATS and bool(FORMATS[format].write))


def _document(file: InputFile) -> str:
    return " ".join(Path(file.name).name.removesuffix(".gz").split())


def _sentences(file: InputFile, language: str, by_line: bool) -> Iterator[Annotation]:
    if (format := format_of(file)) in FORMATS and FORMATS[format].write:
        return read_annotations(file, format)
    if cause := why_not_plain_text(file) or ("" if text_start(file) else "holds no plain text"):
        raise InputError(file.name, 0, f"{cause}; a task is made from CoNLL-U or plain text")
    if file.size() > _MAX_TEXT_BYTES:
        raise InputError(file.name, 0, f"is over a task's limit of {MAX_WORDS:,} words; make several tasks")
    text = unicodedata.normalize("NFC", "\n".join(file.lines()))
    return plain_text.annotations_of(text, language, _document(file), by_line)


def _inventory(graph: GraphReader, language: str, sample: Sequence[Annotation]) -> Inventory:
    """With no `language`, of the one that knows most of the text's verbs."""
    known = vocabulary.roleset_languages(graph.connection)
    if language:
        if not (inventory := Inventory(graph, language_tag(language))):
            raise LexgraphError(
                f"the graph has no rolesets of {language_name(inventory.language)}, only of {some(known)}: "
                "add some with `lexgraph lexicon add`, `lexicon start` or `draft new`"
            )
        return inventory
    rows = [row for sentence in sample for row in sentence.words]
    verbs = [row for row in rows if row[UPOS] == "VERB"]
    words = [spelt(lemma_in(row)) for row in verbs or rows]
    fitting = {}
    for inventory in (Inventory(graph, tag) for tag in known):
        least = _KNOWN_VERBS if verbs else _KNOWN_ENGLISH_WORDS if inventory.is_english else _KNOWN_WORDS
        if (count := sum(map(inventory.is_known_form, words))) and count >= least * len(words):
            fitting[inventory] = count
    if not fitting:
        raise LexgraphError(f"the text's language cannot be told: give --language, one of {some(known)}")
    return max(fitting, key=fitting.__getitem__)


class _Finder:
    """Gives the sentences without their labels, and notes the occurrences in them."""

    def __init__(self, graph: GraphReader, inventory: Inventory, options: Options) -> None:
        self._inventory, self._options, self._index = inventory, options, LexiconIndex(graph)
        self._wanted = set(map(spelt, options.lemmas))
        self.found: dict[str, list[tuple[Place, Reading | None]]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    def read(self, file: InputFile) -> Iterator[Annotation]:
        language, guesser, before = self._inventory.language, self._options.guesser, self._counts["words"]
        sentences = (
            each._replace(language=language) for each in _sentences(file, language, self._options.by_line)
        )
        while batch := list(islice(sentences, _SENTENCES_AT_ONCE)):
            for sentence in batch:
                self._check(file, sentence)
            guesses = guesser.label(file.name, batch) if guesser else [()] * len(batch)
            for sentence, predicates in zip(batch, guesses, strict=True):
                self._find(sentence, {predicate.word: predicate for predicate in predicates})
                comments = [line for line in sentence.comments if not is_mark(line) and line[:1] == "#"]
                yield sentence._replace(predicates=(), comments=comments)
        if self._counts["words"] == before:
            raise InputError(file.name, 0, "holds no sentence")

    def _check(self, file: InputFile, sentence: Annotation) -> None:
        self._counts["words"] += len(sentence.words)
        if not sentence.has_words and len(sentence.words) > 1:
            raise InputError(file.name, sentence.line, "has no words; fill them in with `convert --words`")
        if len(sentence.words) > MAX_SENTENCE_WORDS:
            cause = f"sentence is over the limit of {MAX_SENTENCE_WORDS:,} words; split it, or give --lines"
            raise InputError(file.name, sentence.line, cause)
        if self._counts["words"] > MAX_WORDS or self._counts["occurrences"] > MAX_OCCURRENCES:
            limits = f"{MAX_WORDS:,} words and {MAX_OCCURRENCES:,} occurrences"
            raise InputError(file.name, sentence.line, f"a task holds up to {limits}; make several tasks")

    def _find(self, sentence: Annotation, guesses: Mapping[int, Predicate]) -> None:
        self._counts.update(sentences=1, labelled=len(sentence.predicates))
        for word, row in enumerate(sentence.words, 1):
            lemma, guess = self._lemma(row, sentence.words[word - 2][FORM] if word > 1 else ""), None
            if word in guesses:
                guess = self._guess(sentence, guesses[word])
                if guess.roleset and guess.roleset not in self._inventory.rolesets(lemma):
                    own = spelt(lemma_in(row))
                    is_own = guess.roleset in self._inventory.rolesets(own)
                    lemma = own if is_own else spelt(headword_of(id_of(guess.roleset)))
                lemma = lemma or spelt(lemma_in(row))
            if lemma and (lemma in self._wanted or not self._wanted):
                self.found[lemma].append((Place(self._counts["sentences"], word), guess))
                self._counts.update(occurrences=1, unlemmatised=row[LEMMA] == "_" and not guess)

    def _lemma(self, row: Sequence[str], before: str) -> str:
        """Empty for a word that is no candidate. A tagged verb is one also if it has no roleset yet."""
        inventory, word = self._inventory, spelt(lemma_in(row))
        has_penn_tag = row[UPOS] == "_" and row[XPOS] != "_" and inventory.is_english
        pos = pos_of_tag(row[XPOS]) if has_penn_tag else POS_OF_UPOS.get(row[UPOS], "")
        is_tagged = has_penn_tag or row[UPOS] != "_"
        is_after_article = inventory.is_english and before.lower() in _ARTICLES
        # A participle may stand there too: `the stolen car`.
        if pos == "v" or not (is_tagged or (is_after_article and not word.endswith(("ed", "en", "ing")))):
            lemmas = (
                inventory.verbs(row[FORM]) if row[LEMMA] == "_" else [word] * bool(inventory.senses(word))
            )
            if lemma := next((each for each in lemmas if each in self._wanted), lemmas[0] if lemmas else ""):
                return lemma
        # Some treebanks give an action noun its verb's lemma. English has too many words that are both.
        if pos == "v" or (row[UPOS] == "NOUN" and not inventory.is_english and inventory.senses(word)):
            return word
        is_sought = self._options.nouns and row[UPOS] != "PROPN" and (pos or not is_tagged)
        return inventory.noun(word, pos or "n") if is_sought else ""

    def _guess(self, sentence: Annotation, predicate: Predicate) -> Reading:
        """One whose roleset the graph lacks still has its arguments."""
        inventory, word, marking = self._inventory, predicate.word, self._options.marking
        meant = self._index.meant(predicate.key, inventory.language, sentence.lemma_of(predicate))
        keys = (meant, predicate.key, f"draft:{predicate.roleset}") if predicate.roleset else ()
        key = next(filter(inventory.definition, keys), "")
        self._counts.update(guesses=1, unknown=not key)
        arguments = [
            Argument(str(label._replace(suffix="")), head, span)
            for label, head, span, *_ in predicate.fillers
            if label.is_argument
        ]
        arguments += [Argument(PARTICLE, part, (part, part)) for part in predicate.parts]
        if marking == "spans":
            arguments = with_spans(sentence, word, arguments)
        return Reading(roleset=key, arguments=marked(sentence, word, arguments, marking))

    def notes(self) -> list[str]:
        counts, guesser = self._counts, self._options.guesser
        unframed = sorted(lemma for lemma in self.found if not self._inventory.rolesets(lemma))
        absent = sorted(self._wanted - self.found.keys())
        notes = {
            f"The files' {counts['labelled']:,} labelled predicates are left out; --keep-labels makes them "
            "guesses.": counts["labelled"] and not guesser,
            "No guess was found for any occurrence.": guesser and not counts["guesses"],
            f"{counts['unknown']:,} guesses name no roleset that the graph has.": counts["unknown"],
            "The text has no lemmas, so its verbs were found by spelling: annotators can mend a lemma, and "
            "add a predicate that was missed.": counts["unlemmatised"],
            f"Lemmas with no roleset yet, which annotators can draft: {some(unframed, _NAMED)}.": unframed,
            f"Not in the text: {some(absent, _NAMED)}.": absent,
        }
        return [note for note, applies in notes.items() if applies]


def _assigned(
    found: Mapping[str, Sequence[tuple[Place, Reading | None]]], annotators: Sequence[str], options: Options
) -> Iterable[tuple[Place, Occurrence]]:
    """Each lemma goes whole to whoever has least so far. The doubled share is spread evenly."""
    loads, passed = Counter(dict.fromkeys(annotators, 0)), 0

    def is_doubled(number: int) -> bool:
        return floor((number + 1) * options.double + 0.5) > floor(number * options.double + 0.5)

    for rank, lemma in enumerate(sorted(found, key=lambda lemma: (-len(found[lemma]), lemma))):
        # Turning the list lets each pair meet, where there are more than two.
        turned = [*annotators[rank % len(annotators) :], *annotators[: rank % len(annotators)]]
        least = sorted(turned, key=loads.__getitem__)[:2]
        for place, guess in found[lemma]:
            chosen = least if is_doubled(passed if options.within_lemmas else rank) else least[:1]
            loads.update(chosen)
            passed += 1
            yield place, Occurrence(lemma, tuple(name for name in annotators if name in chosen), guess)
