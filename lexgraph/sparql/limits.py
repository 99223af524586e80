"""What one query may use."""

from math import inf
from typing import NamedTuple

from lexgraph.errors import QueryError


class Limits(NamedTuple):
    """The defaults are the server's."""

    seconds: float = 30
    memory_mb: float = 1024
    rows: float = 500_000
    result_mb: float = 128
    query_kb: float = 256


UNLIMITED = Limits(inf, inf, inf, inf, inf)


class LimitError(QueryError):
    """A query that was stopped, and gave no part of its result. `limit` says by what."""

    def __init__(self, limit: str, limits: Limits) -> None:
        super().__init__(limit, limits)
        self.limit, self.limits = limit, limits

    def __str__(self) -> str:
        seconds, memory_mb, rows, result_mb, query_kb = self.limits
        page = "narrow it, or ask for it in pages with ORDER BY, LIMIT and OFFSET"
        return {
            "time": f"the query passed the time limit of {seconds:g} s: start from a known id, or add LIMIT",
            "memory": f"the query passed the memory limit of {memory_mb:g} MB: sort or join fewer rows",
            "rows": f"the result passed the row limit of {rows:,.0f}: {page}",
            "size": f"the result passed the size limit of {result_mb:g} MB: {page}",
            "length": f"the query passed the length limit of {query_kb:g} kB: send it in several parts",
            "busy": "the server is running as many queries as it can: try again shortly",
            "cancelled": "the query was cancelled",
            "crash": "the query crashed the engine: it may be nested too deeply, or need too much memory",
        }[self.limit]
