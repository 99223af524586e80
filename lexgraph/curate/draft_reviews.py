"""The reviews of a draft, which must stay in force when it is reworded."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from lexgraph.curate import review_file, saving
from lexgraph.curate.entities import has_changed
from lexgraph.curate.review_file import Review
from lexgraph.ids import whole_of


def reviews_of(workspace: Path, key: str) -> list[Review]:
    return [
        review
        for review in review_file.current(workspace).reviews.values()
        if any(one.startswith(key) and whole_of(one) == key for one in (review.subject, review.object))
    ]


@contextmanager
def relabelling(workspace: Path, key: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[None]:
    """Keep a draft's reviews in force while the block rewords it.

    A review holds only while its labels match, and two files cannot be replaced at once. So the labels
    are blank meanwhile, which matches any wording: a kill leaves the reviews applied to either draft.
    """
    changed = {part for part in old.keys() & new.keys() if has_changed(old[part], new[part])}
    reviews = reviews_of(workspace, key) if changed else []

    def label(wording: Mapping[str, str]) -> None:
        def of(part: str, then: str) -> str:
            return wording.get(part, "") if part in changed and not has_changed(then, old[part]) else then

        file = review_file.load(workspace)
        rows = [
            r._replace(
                subject_label=of(r.subject, r.subject_label), object_label=of(r.object, r.object_label)
            )
            for r in reviews
        ]
        if any(file.reviews[row.triple][:-1] != row[:-1] for row in rows):
            file.reviews |= {row.triple: row for row in rows}
            review_file.save(workspace, file)

    if not reviews:
        yield
        return
    label({})
    wording = old
    try:
        yield
        wording = new
    finally:
        with suppress(OSError, saving.SaveError):  # the blank labels hold as well
            label(wording)
