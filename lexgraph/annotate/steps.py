"""One person's file: a line of JSON for each step, only ever appended.

A line holds the whole reading of one occurrence, or names a step that it undoes. An occurrence stands as its
latest step that is not undone. So the order of the lines does not matter, a line that comes twice counts
once, and git can merge two copies of the file by keeping the lines of both.
"""

import json
import os
from bisect import insort
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lexgraph.annotate.readings import Place, Reading, place_of, reading_of
from lexgraph.errors import InputError, LexgraphError

FORMAT = 1
_TAIL_BYTES = 4096


class Step(NamedTuple):
    time: str
    id: str
    place: Place
    reading: Reading
    guess: str = ""  # `accepted` or `changed`, where a guess was filled in first
    basis: str = ""  # of an adjudication: a digest of the readings that it settled


class StepFile:
    """`refresh` reads what is new. Writers hold the task's lock from that until they have appended."""

    def __init__(self, path: Path, task: str, author: str) -> None:
        self.path, self._owner = path, {"task": task, "by": author}
        self._clear()

    def _clear(self) -> None:
        self.current: dict[Place, Step] = {}
        self.torn_lines: list[int] = []  # that a kill cut short, and so were never confirmed as saved
        self.undone_by: dict[str, str] = {}  # each undoing's own id, with that of its step
        self.steps: dict[str, Step] = {}
        self._undone: set[str] = set()
        self._history: dict[Place, list[Step]] = {}
        self._order: list[Step] = []
        self._latest, self._offset, self._line, self._tail = "", 0, 1, b""
        self._status: tuple[int, ...] = ()

    def refresh(self, changed: set[Place]) -> None:
        """Adds the occurrences that may stand otherwise now to `changed`, also if a line is then refused."""
        try:
            with self.path.open("rb") as file:
                found = os.fstat(file.fileno())
                status = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
                if status == self._status:
                    return
                file.seek(self._offset - len(self._tail))
                has_grown = self._status[:1] == status[:1] and self._status[1] < found.st_size
                if not (has_grown and file.read(len(self._tail)) == self._tail):  # as after a pull
                    changed.update(self.current)
                    self._clear()
                self._status = ()
                self._read(file, changed)
                self._status = status
        except FileNotFoundError:
            changed.update(self.current)
            self._clear()
        except OSError as error:
            raise InputError(str(self.path), 0, f"cannot be read ({error.strerror})") from error

    def _read(self, file: BinaryIO, changed: set[Place]) -> None:
        file.seek(self._offset)
        for raw in file:
            line, is_ended = raw.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0"), raw.endswith(b"\n")
            if line.startswith(b"{") and not line.endswith(b"}"):
                if not is_ended:  # it may still be being written
                    break
                self.torn_lines.append(self._line)
            elif line:
                try:
                    self._take(json.loads(line), changed)
                except LexgraphError as error:
                    raise InputError(str(self.path), self._line, str(error)) from None
                except (ValueError, KeyError, AttributeError, RecursionError):
                    is_marker = line.startswith((b"<<<<<<<", b"=======", b">>>>>>>"))
                    advice = (
                        "keep both sides of the merge, and delete its markers" if is_marker else "mend it"
                    )
                    raise InputError(str(self.path), self._line, f"this line is no step; {advice}") from None
            self._offset, self._line = self._offset + len(raw), self._line + is_ended
        file.seek(max(0, self._offset - _TAIL_BYTES))
        self._tail = file.read(min(self._offset, _TAIL_BYTES))

    def _take(self, members: dict[str, object], changed: set[Place]) -> None:
        if members.get("format") != FORMAT:
            raise LexgraphError(
                f"this step has format {members['format']!r}, and this lexgraph reads {FORMAT}"
            )
        if members["task"] != self._owner["task"]:
            raise LexgraphError("this step is of another task, or of one that had this name before")
        if members["by"] != self._owner["by"]:
            raise LexgraphError("this step is someone else's: each person has a file of their own")
        id, time = str(members["id"]), str(members["time"])
        if time > self._latest:
            if not datetime.fromisoformat(time).tzinfo:
                raise ValueError(time)
            self._latest = time
        if "undoes" in members:
            self.undone_by[id] = str(members["undoes"])
            self._undone.add(self.undone_by[id])
            step = self.steps.get(self.undone_by[id])
        elif not (step := self.steps.get(id)):
            marks = str(members.get("guess", "")), str(members.get("basis", ""))
            step = self.steps[id] = Step(time, id, place_of(members["at"]), reading_of(members), *marks)
            insort(self._order, step)
            insort(self._history.setdefault(step.place, []), step)
        if step:
            changed.add(step.place)
            if standing := self._last(self._history[step.place]):
                self.current[step.place] = standing
            else:
                self.current.pop(step.place, None)

    def _last(self, steps: list[Step]) -> Step | None:
        while steps and steps[-1].id in self._undone:
            steps.pop()
        return steps[-1] if steps else None

    def last(self) -> Step | None:
        """The step that undoing would take back."""
        return self._last(self._order)

    def append(self, id: str, members: dict[str, object]) -> None:
        """It is on the disk when this returns."""
        now = datetime.now(UTC)
        if self._latest:  # clocks are set back, and differ between machines
            now = max(now, datetime.fromisoformat(self._latest) + timedelta(microseconds=1))
        stamp = {"id": id, "time": now.isoformat(timespec="microseconds")}
        text = json.dumps({"format": FORMAT, **members, **self._owner, **stamp}, ensure_ascii=False)
        # Only a whole line then ends in a brace.
        line = (text[:-1].replace("}", "\\u007d") + "}\n").encode()
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            file.write(line if file.read(1) in (b"", b"\n") else b"\n" + line)
            file.flush()
            os.fsync(file.fileno())
