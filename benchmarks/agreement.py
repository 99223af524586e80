"""Prints the curated labels' `agreement.tsv`: `python -m benchmarks.agreement`."""

from evaluation.agreement import table

if __name__ == "__main__":
    print(table(), end="")
