"""The nouns that fill a role: in the corpora, and in the lexicon's own examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import dropwhile, takewhile

from lexgraph.corpus import database
from lexgraph.corpus.counts import LABELLING
from lexgraph.corpus.fit.nouns import NAME, Nouns
from lexgraph.corpus.fit.roles import NAMES_OF_MODIFIER, Slot
from lexgraph.corpus.profiles import counts_of, read_rows
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.ids import prefix_of

# How many of the commonest fillers are read: for one role, for a neighbour's, and for all roles together.
_OWN, _NEIGHBOUR, _GENERAL = 20_000, 50, 20_000
_NOUNS = """kind = 'filler' AND detail IN ('noun', 'plural', 'name', 'pronoun')
    AND (language = 'en' OR roleset LIKE 'fi:%')"""
_JOINING_WORDS = frozenset(
    [
        "of",
        "in",
        "on",
        "at",
        "to",
        "for",
        "with",
        "from",
        "by",
        "that",
        "which",
        "who",
        "and",
        "or",
        "as",
        "about",
        "into",
        "than",
        "through",
        "over",
        "against",
        "using",
        ",",
        "(",
        "-",
    ]
)
_LONGEST_PHRASE = 5


class Fillers:
    def __init__(self, corpora: Sequence[Corpus], resolver: Resolver, nouns: Nouns) -> None:
        self._corpora, self._resolver, self._nouns = corpora, resolver, nouns

    def attested(self, keys: Iterable[str], is_own: bool) -> dict[Slot, Counter[str]]:
        """For these rolesets and frames. A frame's instance also counts for the roleset of its word."""
        found: dict[Slot, Counter[str]] = defaultdict(Counter)
        if not self._corpora:
            return found
        spellings = {spelling for key in keys for spelling in self._resolver.spellings(key)}
        query = f"""
            FROM {counts_of(self._corpora, spellings)} WHERE {_NOUNS}
            QUALIFY row_number() OVER (PARTITION BY {LABELLING}, role ORDER BY n DESC, value, detail, corpus)
                <= {_OWN if is_own else _NEIGHBOUR} ORDER BY ALL"""
        for _, labelling, _, role, word, word_class, n in read_rows(query):
            key, _, problem = self._resolver.resolve(labelling)
            filler = self._nouns.filler(word, word_class, labelling.language)
            if filler and (not problem or not labelling.release):
                found[key, self._resolver.role(labelling, role)][filler] += n
                is_frame = is_own and prefix_of(key) == "fn"
                if is_frame and (label := self._resolver.counterpart_label(labelling, role)):
                    found[self._resolver.counterpart(labelling), label][filler] += n
        return found

    def exemplified(self, slot: Slot) -> Counter[str]:
        return self._heads(self._resolver.sources.examples(*slot))

    @cached_property
    def of_all_roles(self) -> Counter[str]:
        """With some of the lexicon's examples, so that the smallest corpus has something to differ from."""
        return self._commonest("true", _GENERAL) + self._heads(self._resolver.sources.example_sample())

    def of_any_verb(self, label: str) -> Counter[str]:
        roles = database.listed([label, *NAMES_OF_MODIFIER.get(label, ())])
        return self._commonest(f"role IN {roles}", _NEIGHBOUR * 10)

    def _commonest(self, condition: str, limit: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        query = f"""
            SELECT if(detail = 'name', '', value), detail, language, sum(n)::BIGINT
            FROM {counts_of(self._corpora)} WHERE {_NOUNS} AND {condition}
            GROUP BY ALL ORDER BY 4 DESC, 1, 2, 3 LIMIT {limit}"""
        for word, word_class, language, n in database.rows(query) if self._corpora else ():
            counts[self._nouns.filler(word, word_class, language)] += n
        del counts[""]
        return counts

    def _heads(self, texts: Iterable[str]) -> Counter[str]:
        return Counter(filter(None, map(self._head, texts)))

    def _head(self, text: str) -> str:
        """Examples have no tags, so the head is taken to be the last word of the first short phrase."""
        words = dropwhile(lambda word: word.lower() in _JOINING_WORDS, text.split())
        phrase = list(takewhile(lambda word: word.lower() not in _JOINING_WORDS, words))
        if not 0 < len(phrase) <= _LONGEST_PHRASE or phrase[-1].lower() in ("it", "this", "what", "there"):
            return ""
        filler = self._nouns.filler(phrase[-1].lower(), "plural")
        if filler[0] != "#" and phrase[-1][0].isupper() and (len(phrase) > 1 or not phrase[-1].endswith("s")):
            return NAME
        return filler if len(filler) > 2 and self._nouns.senses(filler) else ""
