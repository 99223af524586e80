"""The Open Multilingual Wordnet's tab files: the verbs of each language, by WordNet 3.0 synset."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from lexgraph import data
from lexgraph.model import Lexicon, Location, Wordnet
from lexgraph.sources import Archive

# A verb's synset and word. It starts at a literal, so that the nine rows in ten that are not verbs are passed
# over at C's speed. It matches with no synset where a verb's row has no known type or no word, or where its
# synset is not eight digits at the start of the line.
VERB_ROW = re.compile(
    r"-v(?:(?<=\n(\d{8})-v)\t(?:\w++:)?lemma\t([^\t\n]*)"
    r"|(?<=\n\d{8}-v)(?!\t(?:\w+:)?(?:lemma(?::\w+)?|def|exe)\t)|(?<=\d-v)(?<!\n\d{8}-v)\t)"
)
ANY_ROW = re.compile(r"\n\d{8}-[a-z]\t")
# A GAP says that the language has no word for the synset.
NOT_WORDS = ("", "GAP!", "PSEUDOGAP!")


def read(archive: Archive) -> Lexicon:
    lexicon = Lexicon(versions={archive.source: archive.version or _version(archive)})
    for name, text in archive.texts("*/wn-data-*.tab", "wn-data-*.tab"):
        header = [field.strip() for field in re.split(r"\t| {4}", text[: text.find("\n")])]
        if len(header) < 4 or not header[0].startswith("#") or not re.fullmatch("[a-z]{2,3}", header[1]):
            cause = "the first line should be `# name`, language, address and licence, with tabs between"
            archive.reject(Location(name, 1), cause)
            continue
        rows = VERB_ROW.findall(text)
        if line := _bad_row(text, rows):
            archive.reject(Location(name, line), "a row should be synset, type and word, with tabs between")
            continue
        title, language, address, licence = header[:4]
        words = [
            (_synset_key(offset), word)
            for offset, lemma in rows
            # Nobody types the editors' marks: `!` or `?` before a word, and `+` between its morphemes.
            if (word := lemma.strip().lstrip("!?").replace("+", "")) not in NOT_WORDS
        ]
        wordnet = Wordnet(
            PurePosixPath(name).parent.name or language,
            " ".join(title.lstrip("#").split()),
            data.table("languages").get(language, language),
            licence,
            address,
            tuple(dict.fromkeys(words)),
        )
        lexicon.wordnets.append(wordnet)
    return lexicon


@lru_cache(maxsize=2**14)  # every wordnet names the same synsets
def _synset_key(offset: str) -> str:
    return f"wn:{offset}-v"


def _bad_row(text: str, rows: list[tuple[str, str]]) -> int:
    """The line of a verb's row that would be passed over, or 2 if no row is in the format, or else 0."""
    for bad in VERB_ROW.finditer(text) if ("", "") in rows else ():
        if not bad[1] and not text.startswith("#", text.rfind("\n", 0, bad.start()) + 1):
            return text.count("\n", 0, bad.start()) + 1
    return 0 if ANY_ROW.search(text) else 2


def _version(archive: Archive) -> str:
    """Only the folder's name tells."""
    named = re.search(r"omw-(\d+\.\d+)", archive.path.name)
    return named[1] if named else "unknown"
