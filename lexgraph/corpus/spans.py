"""Spans as they are stored: `3-5,9`."""

from collections.abc import Iterable


def write_span(words: Iterable[int]) -> str:
    """From words in rising order."""
    runs: list[list[int]] = []
    for word in words:
        if runs and runs[-1][1] == word - 1:
            runs[-1][1] = word
        else:
            runs.append([word, word])
    return ",".join(f"{first}-{last}" if first < last else str(first) for first, last in runs)


def read_span(span: str) -> list[int]:
    runs = (run.split("-") for run in span.split(",") if run)
    return [word for run in runs for word in range(int(run[0]), int(run[-1]) + 1)]
