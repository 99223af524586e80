"""What an id meant when the user cited it.

An id can outlive its meaning: `declare.01` is another sense in PropBank 3.4 than in 2.1.5. So a review keeps
a label for each end, and a build compares it with the label that the id has now. Stored files hold these
labels: a change in how they are made would make every review look stale.
"""

import re
from collections.abc import Iterable, Iterator

from lexgraph import model
from lexgraph.graph import lexicon

Owner = model.Roleset | model.VerbClass | model.Frame | lexicon.Roleset | lexicon.VerbClass | lexicon.Frame


def labels(owner: Owner) -> Iterator[tuple[str, str]]:
    """The key and label of a record or its view in the graph, and then those of its parts."""
    if isinstance(owner, model.Roleset | lexicon.Roleset):
        yield owner.key, owner.description or owner.id
        for role in owner.roles:
            yield role.key, f"{role.description or role.label} ({owner.description or owner.id})"
    elif isinstance(owner, model.VerbClass | lexicon.VerbClass):
        yield owner.key, "class with " + ", ".join(sorted(role.name for role in owner.roles))
        yield from ((role.key, role.name) for role in owner.roles)
        yield from ((member.key, member.lemma) for member in owner.members)
    else:
        core = sorted(element.name for element in owner.elements if element.core_type == "Core")
        yield owner.key, "frame with " + ", ".join(core)
        yield from ((element.key, element.name) for element in owner.elements)


def outline(description: str, roles: Iterable[tuple[str, str]]) -> str:
    """What a draft keeps of its origin: the description, and each role's name and description."""
    return "; ".join([description, *(f"{name} {text}" for name, text in sorted(roles))])


def has_changed(then: str, now: str) -> bool:
    """Case, spacing and punctuation do not count. A row typed without a label has none to compare."""
    return bool(then) and _letters(then) != _letters(now)


def _letters(label: str) -> str:
    return re.sub(r"[\W_]+", "", label.casefold())
