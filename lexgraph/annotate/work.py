"""What an annotator and an adjudicator both do: go through occurrences lemma by lemma, save and undo.

Each occurrence's state is kept, and worked out again only when a step or a roleset changes it, so a step
takes no longer in a large task. An `Annotator` opens nobody's file but their own.
"""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from secrets import token_hex
from typing import ClassVar, NamedTuple

from lexgraph.annotate.inventory import MODIFIERS, Inventory, spelt
from lexgraph.annotate.marking import check_spans, marked
from lexgraph.annotate.readings import (
    PARTICLE,
    PREDICATE,
    Argument,
    Place,
    Reading,
    arguments_of,
    check_verdict,
    place_of,
)
from lexgraph.annotate.steps import Step, StepFile
from lexgraph.annotate.task_file import TaskFile
from lexgraph.annotations.records import FORM, LEMMA, lemma_in
from lexgraph.curate.saving import ConflictError, changing, one_line
from lexgraph.errors import InputError, LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.ids import parse_label, shown_id
from lexgraph.tabular import FlatTable, RecordList

# As text, `ARG0:1 ARG1:3-4`; or each label with a word, or with its first and last word.
Arguments = str | Mapping[str, int | tuple[int, int]] | Iterable[tuple[str, int | tuple[int, int]]]


class Listed(NamedTuple):
    at: Place
    lemma: str
    state: str
    word: str
    sentence: str
    note: str


class Work:
    STATES: ClassVar[tuple[str, ...]]
    PENDING: ClassVar[tuple[str, ...]]  # those that wait for this person

    def __init__(self, graph: GraphReader, task: TaskFile, author: str, others: Iterable[str] = ()) -> None:
        self.graph, self.task, self.author = graph, task, author
        self.file = task.steps_of(author)
        self.others: dict[str, StepFile] = {name: task.steps_of(name) for name in others}
        self.inventory = Inventory(graph, task.settings.language)
        self.states: dict[Place, str] = {}
        self.lemmas: dict[Place, str] = {}
        self.places: dict[str, list[Place]] = defaultdict(list)  # by lemma, in the order of the text
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)  # of each lemma's states
        self._wordings: dict[str, str] = {}  # of the rolesets that the states rest on
        self._unsettled = set(task.occurrences)
        self.refresh()

    def _state(self, place: Place) -> str:
        """Empty if it is not this person's."""
        raise NotImplementedError

    def _marks(self, place: Place, reading: Reading) -> dict[str, str]:
        """What a step records beside its reading."""
        raise NotImplementedError

    def start(self, place: Place) -> Reading:
        """What is filled in before the first step."""
        raise NotImplementedError

    def result(self, place: Place) -> Reading | None:
        """What an export writes. None while it is unfinished."""
        raise NotImplementedError

    def seen(self, place: Place, step: Step | None = None) -> str:
        """What a page sends back to show which state its user saw: the present one, or that after a step."""
        step = step or self.file.current.get(place)
        return step.id if step else ""

    def refresh(self) -> None:
        """Take in new steps, also another process's or git's, and the graph's rolesets as they are now."""
        for file in (self.file, *self.others.values()):
            file.refresh(self._unsettled)
        if self.inventory.connection is not self.graph.connection:
            self.inventory = Inventory(self.graph, self.task.settings.language)
            if any(self.inventory.wording(key) != wording for key, wording in self._wordings.items()):
                self._unsettled.update(self.states)
                self._wordings = {}
        for place in sorted(self._unsettled):
            self._settle(place)
        self._unsettled.clear()

    def _settle(self, place: Place) -> None:
        state, old = self._state(place), self.lemmas.get(place)
        lemma = self.lemma(place) if state else None
        if old is not None:
            self.counts[old][self.states.pop(place)] -= 1
            if lemma != old:
                del self.places[old][bisect_left(self.places[old], place)], self.lemmas[place]
                if not self.places[old]:
                    del self.places[old], self.counts[old]
        if lemma is not None:
            if lemma != old:
                insort(self.places[lemma], place)
            self.states[place], self.lemmas[place] = state, lemma
            self.counts[lemma][state] += 1

    def lemma(self, place: Place) -> str:
        """The one that it is listed under. A predicate that was added has the one that it was given."""
        if place in self.task.occurrences:
            return self.task.occurrences[place].lemma
        files = [file for file in (*self.others.values(), self.file) if place in file.current]
        if place.word > self.task.length(place.sentence):
            if files:
                raise InputError(str(files[0].path), 0, f"a step is at {place}, where the text has no word")
            raise UnknownIdError(f"the task {self.task.name} has no word {place}")
        if given := next(filter(None, (file.current[place].reading.lemma for file in files)), ""):
            return given
        row = self.task.sentence(place.sentence).words[place.word - 1]
        known = self.inventory.verbs(row[FORM]) if row[LEMMA] == "_" else []
        return known[0] if known else self.inventory.noun(spelt(lemma_in(row)), "n") or spelt(lemma_in(row))

    def is_outdated(self, reading: Reading) -> bool:
        """Whether its roleset has changed or gone since."""
        if not reading.roleset:
            return False
        if (wording := self._wordings.get(reading.roleset)) is None:
            wording = self._wordings[reading.roleset] = self.inventory.wording(reading.roleset)
        return wording != reading.wording or not wording

    def reading(self, at: Place | str) -> Reading:
        """This person's, or else what is filled in for them."""
        step = self.file.current.get(place := self.own(at))
        return step.reading if step else self.start(place)

    def own(self, at: Place | str) -> Place:
        """An occurrence of this person's, or a word where they may add one."""
        place = place_of(at)
        if place not in self.states and place in self.task.occurrences:
            raise UnknownIdError(f"{place} is in the task already, and another annotator has it")
        self.lemma(place)
        return place

    # Going through the occurrences.

    def by_frequency(self) -> list[str]:
        return sorted(self.places, key=lambda lemma: (-len(self.places[lemma]), lemma))

    def left(self, lemma: str) -> int:
        return sum(self.counts[lemma][state] for state in self.PENDING) if lemma in self.counts else 0

    def all_left(self) -> int:
        return sum(map(self.left, self.places))

    def next_pending(self, lemma: str = "", after: Place | None = None) -> Place | None:
        """The next of this lemma, then any that was passed, then the first of the next lemma that has one."""
        if not self.left(lemma):
            lemma, after = self.next_lemma(lemma), None
        places = self.places.get(lemma, [])
        at = bisect_left(places, (after.sentence, after.word + 1)) if after else 0
        return next((p for p in chain(places[at:], places[:at]) if self.states[p] in self.PENDING), None)

    def next_lemma(self, lemma: str) -> str:
        """That has something pending; empty if none has."""
        lemmas = self.by_frequency()
        at = lemmas.index(lemma) + 1 if lemma in self.places else 0
        return next(filter(self.left, chain(lemmas[at:], lemmas[:at])), "")

    def position(self, place: Place) -> int:
        """Among its lemma's occurrences, from 0."""
        return bisect_left(self.places.get(self.lemma(place), []), place)

    def progress(self) -> FlatTable:
        """The lemmas, most frequent first, with how many of their occurrences are in each state."""
        self.refresh()
        rows = (
            (lemma, len(self.places[lemma]), *(self.counts[lemma][state] for state in self.STATES))
            for lemma in self.by_frequency()
        )
        return FlatTable(("lemma", "occurrences", *self.STATES), rows)

    def totals(self) -> Counter[str]:
        return Counter(self.states.values())

    def chosen(self, lemma: str = "", states: Sequence[str] = ()) -> list[Place]:
        lemmas = [spelt(lemma)] if lemma else self.by_frequency()
        places = (place for each in lemmas for place in self.places.get(each, ()))
        return [place for place in places if not states or self.states[place] in states]

    def occurrences(self, lemma: str = "", *, pending: bool = False) -> RecordList[Listed]:
        """Lemma by lemma. With `pending`, only those that wait for this person."""
        self.refresh()
        return RecordList(
            map(self.listed, self.chosen(lemma, self.PENDING if pending else ())), Listed._fields
        )

    def listed(self, place: Place) -> Listed:
        forms = [row[FORM] for row in self.task.sentence(place.sentence).words]
        steps = (file.current.get(place) for file in (*self.others.values(), self.file))
        note = "; ".join(step.reading.note for step in steps if step and step.reading.note)
        return Listed(
            place, self.lemmas[place], self.states[place], forms[place.word - 1], " ".join(forms), note
        )

    # Steps.

    def label(
        self,
        at: Place | str,
        roleset: str = "",
        arguments: Arguments = (),
        *,
        verdict: str = PREDICATE,
        lemma: str = "",
        unsure: bool = False,
        note: str = "",
    ) -> Step:
        """Finish an occurrence in one step, or add a predicate that the task missed."""
        key = (
            roleset if not roleset or self.inventory.definition(roleset) else self.graph.roleset(roleset).key
        )
        if isinstance(arguments, str):
            given = arguments_of(arguments)
        else:
            pairs = arguments.items() if isinstance(arguments, Mapping) else arguments
            given = tuple(
                Argument(n, w) if isinstance(w, int) else Argument(n, 0, (w[0], w[1])) for n, w in pairs
            )
        return self.save(at, Reading(verdict, key, given, lemma, unsure, note, is_done=True))

    def save(self, at: Place | str, reading: Reading, id: str = "", seen: str | None = None) -> Step:
        """A step that is sent again with its `id` is saved once. With `seen`, it replaces nothing unseen."""
        with self._changing():
            if id in self.file.steps:
                return self.file.steps[id]
            place = self.own(at)
            reading, standing = self._checked(place, reading), self.file.current.get(place)
            marks = self._marks(place, reading)
            if standing and standing[3:] == (reading, marks.get("guess", ""), marks.get("basis", "")):
                return standing
            if seen is not None and seen != self.seen(place):
                raise ConflictError(f"{place} has changed since this page showed it")
            id = one_line(id, "a step's id")[:40] or token_hex(8)
            self.file.append(id, {"at": str(place), **reading.as_json(), **marks})
        return self.file.steps[id]

    def undo(self, id: str = "") -> Place:
        """Take back this person's last step, and say where it was. Each call goes one further back."""
        with self._changing():
            if step := self.file.steps.get(self.file.undone_by.get(id, "")):
                return step.place
            if not (step := self.file.last()):
                raise LexgraphError("there is nothing to undo")
            self.file.append(one_line(id, "a step's id")[:40] or token_hex(8), {"undoes": step.id})
        return step.place

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self.refresh()  # any long reading is done before the lock, which the other annotators need too
        with changing(self.task.folder):
            self.refresh()
            yield
        self.refresh()

    def _checked(self, place: Place, reading: Reading) -> Reading:
        check_verdict(reading.verdict)
        lemma, occurrence = spelt(one_line(reading.lemma, "the lemma")), self.task.occurrences.get(place)
        lemma = (lemma if lemma != occurrence.lemma else "") if occurrence else lemma or self.lemma(place)
        reading = reading._replace(lemma=lemma, note=one_line(reading.note, "the note"))
        if reading.verdict != PREDICATE:
            return reading._replace(roleset="", arguments=(), wording="")
        sentence, key = self.task.sentence(place.sentence), one_line(reading.roleset, "the roleset")
        arguments = marked(sentence, place.word, reading.arguments, self.task.settings.marking)
        definition = self.inventory.definition(key)
        wording = one_line(reading.wording, "the wording") if key else ""
        reading = reading._replace(
            roleset=key, arguments=arguments, wording=wording or self.inventory.wording(key)
        )
        if key and not reading.wording:
            raise UnknownIdError(f"the graph has no roleset {key[:60]}")
        if reading.is_done:
            if not (key or reading.has_doubt):
                raise LexgraphError("choose a roleset before you finish, or mark it unsure")
            check_spans(place.word, arguments)
            for label in (parse_label(each.label) for each in arguments if each.label != PARTICLE):
                if label.role not in MODIFIERS and not label.is_numbered:
                    raise LexgraphError(f"{label} is not a known label or modifier")
                # A step that waited while its roleset changed is kept, and comes back for a look.
                is_current = definition and definition.wording == reading.wording
                if definition and is_current and label.is_numbered and label.role not in definition.numbered:
                    raise LexgraphError(f"{shown_id(key)} has no {label.role}")
        return reading


class Annotator(Work):
    # `changed` was finished, but its roleset has changed since.
    STATES = ("done", "unsure", "changed", "open")
    PENDING = ("changed", "open")

    def _state(self, place: Place) -> str:
        step, occurrence = self.file.current.get(place), self.task.occurrences.get(place)
        if not step:
            return "open" if occurrence and self.author in occurrence.annotators else ""
        if not step.reading.is_done:
            return "open"
        return "changed" if self.is_outdated(step.reading) else "unsure" if step.reading.has_doubt else "done"

    def start(self, place: Place) -> Reading:
        return self.task.guess(place) or Reading()

    def result(self, place: Place) -> Reading | None:
        reading = self.reading(place)
        is_whole = reading.roleset or reading.verdict != PREDICATE
        return reading if is_whole and self.states[place] not in self.PENDING else None

    def _marks(self, place: Place, reading: Reading) -> dict[str, str]:
        if not self.task.guess(place):
            return {}
        return {"guess": "accepted" if self.task.is_as_guessed(place, reading) else "changed"}
