"""What users type into a review or a draft."""

import re

from lexgraph.errors import LexgraphError
from lexgraph.text import clean

MAX_TEXT_LENGTH = 5000

# What XML cannot hold, a terminal would obey, or UTF-8 cannot encode.
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str, what: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise LexgraphError(f"{what} is over the limit of {MAX_TEXT_LENGTH} characters")
    text = " ".join(clean(text).split())
    if match := UNWRITABLE.search(text):
        raise LexgraphError(f"{what} holds U+{ord(match[0]):04X}, which is not text")
    return text
