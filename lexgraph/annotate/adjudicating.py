"""Merging the annotators' readings, and settling what they leave open."""

from collections.abc import Iterable

from lexgraph.annotate.readings import PREDICATE, Place, Reading
from lexgraph.annotate.steps import Step
from lexgraph.annotate.task_file import ADJUDICATED, TaskFile
from lexgraph.annotate.work import Work
from lexgraph.curate.saving import revision
from lexgraph.graph import GraphReader

SETTLED = ("agreed", "single", "decided")


class Adjudicator(Work):
    # `added` is a predicate that only one annotator found. `changed` was decided, or begun, but a reading or
    # the roleset has changed since. `waiting` is for an annotator.
    PENDING = ("disputed", "unsure", "added", "changed")
    STATES = (*SETTLED, *PENDING, "waiting")

    def __init__(self, graph: GraphReader, task: TaskFile) -> None:
        super().__init__(graph, task, ADJUDICATED, task.settings.annotators)

    def readings(self, place: Place) -> dict[str, Reading]:
        """Those that are finished, by annotator."""
        steps = ((name, file.current.get(place)) for name, file in self.others.items())
        return {name: step.reading for name, step in steps if step and step.reading.is_done}

    def _state(self, place: Place) -> str:
        readings, decision = self.readings(place), self.file.current.get(place)
        state = self._undecided_state(place, readings)
        if not decision:
            return state
        if not decision.reading.is_done:
            return state if state in self.PENDING else "changed"
        is_upheld = all(
            one.labels == decision.reading.labels and not one.has_doubt for one in readings.values()
        )
        if self.is_outdated(decision.reading) or not (is_upheld or decision.basis == _basis(readings)):
            # What an annotator is in the midst of changing is not yet worth a look.
            return "waiting" if state == "waiting" and not self.is_outdated(decision.reading) else "changed"
        return "unsure" if decision.reading.has_doubt else "decided"

    def awaited(self, place: Place) -> list[str]:
        """The annotators who have yet to finish it, or to look at it again."""
        occurrence, awaited = self.task.occurrences.get(place), []
        for name, file in self.others.items():
            if step := file.current.get(place):
                if not step.reading.is_done or self.is_outdated(step.reading):
                    awaited.append(name)
            elif occurrence and name in occurrence.annotators:
                awaited.append(name)
        return awaited

    def _undecided_state(self, place: Place, readings: dict[str, Reading]) -> str:
        if self.awaited(place):
            return "waiting"
        if not readings:
            return ""
        first, *others = readings.values()
        if any(other.labels != first.labels for other in others):
            return "disputed"
        if any(reading.has_doubt for reading in readings.values()):
            return "unsure"
        is_added = place not in self.task.occurrences and first.verdict == PREDICATE
        if is_added and not others and len(self.others) > 1:
            return "added"
        return "agreed" if others else "single"

    def start(self, place: Place) -> Reading:
        return merged(self.readings(place).values())

    def result(self, place: Place) -> Reading | None:
        if self.states[place] == "decided":
            return self.file.current[place].reading
        return self.start(place) if self.states[place] in SETTLED else None

    def seen(self, place: Place, step: Step | None = None) -> str:
        return f"{super().seen(place, step)}/{step.basis if step else _basis(self.readings(place))}"

    def _marks(self, place: Place, reading: Reading) -> dict[str, str]:
        return {"basis": _basis(self.readings(place))}


def merged(readings: Iterable[Reading]) -> Reading:
    """What they all say. Numbers mean something only within a roleset, but are kept to save retyping."""
    if not (readings := list(readings)):
        return Reading()
    first, lemma = readings[0], next(filter(None, (each.lemma for each in readings)), "")
    if any(other.verdict != first.verdict for other in readings):
        return Reading(lemma=lemma)
    spans = [{(each.label, each.where): each.span for each in reading.arguments} for reading in readings]
    arguments = tuple(
        each._replace(
            span=each.span if all(own[each.label, each.where] == each.span for own in spans) else None,
            is_unsure=False,
        )
        for each in first.arguments
        if all((each.label, each.where) in own for own in spans)
    )
    roleset = first.roleset if all(other.roleset == first.roleset for other in readings) else ""
    return Reading(first.verdict, roleset, arguments, lemma)


def _basis(readings: dict[str, Reading]) -> str:
    return revision([(name, one.labels, one.has_doubt) for name, one in readings.items()])[:8]
