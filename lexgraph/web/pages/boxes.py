"""A box that takes an id also takes a word, and offers the word's senses as links.

A page reads each of its boxes with `ask`, and draws them with `ui.box` in its form and `ui.choices` under it.
A page that reports its own `error` draws `at_fault` in the same way. Any other that is given a word for an id
answers with that one box, so none is a dead end.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from starlette.requests import Request

from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass
from lexgraph.graph.links import Concept
from lexgraph.graph.search import Kind, UnidentifiedError, identify
from lexgraph.web.pages import addresses

_KINDS: dict[str, type[Concept]] = {"roleset": Roleset, "class": VerbClass, "frame": Frame}


@dataclass
class Box:
    """It has a `thing`, or an `error` with the choices, or neither if nothing was typed."""

    request: Request
    name: str  # of the address's parameter; empty where the id is in its path
    kind: Kind
    typed: str
    thing: Concept | None = None
    error: UnidentifiedError | None = None
    rest: str = ""  # what follows the word in the box

    @property
    def value(self) -> str:
        return self.thing.id if self.thing else self.typed

    @property
    def kinds(self) -> str:
        """As `/suggest` takes them."""
        return " ".join(name for name, each in _KINDS.items() if issubclass(each, self.kind))

    @property
    def problem(self) -> str:
        message = str(self.error).replace("`lexgraph search`", "a word")
        return message[:1].upper() + message[1:]

    @property
    def others(self) -> dict[str, str]:
        """The rest of what was asked, which a choice keeps."""
        asked = self.request.query_params
        return {name: value for name, value in asked.items() if name not in (self.name, "page")}

    def address(self, key: str) -> str:
        """This page, with that thing in the box."""
        if not self.name:
            return addresses.address(addresses.page(key), **self.others)
        return addresses.changed(self.request, **{"page": None, self.name: key + self.rest})


def ask(request: Request, graph: GraphReader, name: str, kind: Kind = Concept) -> Box:
    """The box for one parameter of the address. `kind` is Roleset, VerbClass, Frame, or a tuple of them."""
    typed = request.query_params.get(name, "").strip()
    if not typed:
        return Box(request, name, kind, typed)
    try:
        return Box(request, name, kind, typed, identify(graph.connection, typed, kind).thing)
    except UnidentifiedError as error:
        return _box_of(request, name, error)


def unidentified(error: object) -> UnidentifiedError | None:
    """The failure to name one thing, if that is what this error is or reports."""
    while isinstance(error, Exception) and not isinstance(error, UnidentifiedError):
        error = error.__context__
    return error if isinstance(error, UnidentifiedError) else None


def at_fault(request: Request, cause: object) -> Box | None:
    """The box that an error is about, if the address holds it."""
    error = unidentified(cause)
    if not error or request.method != "GET":
        return None
    if request.path_params.get("id") == error.typed:
        return _box_of(request, "", error)
    typed = error.typed.strip()
    # The word may stand before a role's name: `buy ARG3`.
    for name, value in sorted(request.query_params.items(), key=lambda item: item[1].strip() != typed):
        if typed and typed in (value.strip(), value.strip().rpartition(" ")[0]):
            return replace(_box_of(request, name, error), rest=value.strip().removeprefix(typed))
    return None


def _box_of(request: Request, name: str, error: UnidentifiedError) -> Box:
    box = Box(request, name, error.kind, error.typed.strip())
    # What a wordnet leads to is a guess, which the user should see before it is taken.
    if error.is_word and len(error.choices) == 1 and error.choices[0].match != "wordnet":
        box.thing = error.choices[0].thing
    else:
        box.error = error
    return box


def status(boxes: Sequence[Box]) -> int:
    """A word is no fault."""
    return 404 if any(box.error and not box.error.is_word for box in boxes) else 200


def kind_named(names: str) -> Kind | None:
    """`class frame` is either of those two, and no name is anything that search finds."""
    return tuple(_KINDS[name] for name in names.split() if name in _KINDS) or (Concept if names else None)
