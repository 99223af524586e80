"""Everything lexgraph raises on purpose. Each message is one line: the cause, then what to do."""

from importlib import import_module
from typing import Any


class LexgraphError(Exception):
    """A fault that the user can mend."""


class InputError(LexgraphError):
    """A file that cannot be read. `line` is 0 when the fault is in the file as a whole."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


class SourceError(LexgraphError):
    """A source that is unknown, missing or cannot be downloaded."""


class GraphError(LexgraphError):
    """A graph that is missing, stale or out of reach."""


class MissingSourceError(GraphError):
    """Its one argument is a source that the graph lacks."""

    def __str__(self) -> str:
        return f"the graph was built without {self.args[0]}; run `lexgraph build` with that source"


class UnknownIdError(LexgraphError, LookupError):
    """An id that names nothing in the graph."""


class QueryError(LexgraphError):
    """A SPARQL query that is malformed, refused or stopped."""


class OutputExistsError(LexgraphError):
    """An output that would replace something which lexgraph did not write."""

    def __init__(self, path: object, command: str = "") -> None:
        super().__init__(path, command)
        self.path, self.command = path, command

    def __str__(self) -> str:
        whose = f", and is not as `lexgraph {self.command}` left it" if self.command else ""
        return f"{self.path} exists{whose}: choose another name, or replace it with --force"


def warn(message: str) -> None:
    import logging  # only now, as a look-up seldom warns

    logging.getLogger("lexgraph").warning(message)


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """A module that only one of lexgraph's extras installs."""
    try:
        return import_module(module)
    except ImportError as error:
        raise LexgraphError(
            f"{purpose} needs the extra `{extra}`: run pip install 'lexgraph[{extra}]'"
        ) from error
