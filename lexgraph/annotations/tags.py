"""Parts of speech from Penn, TreeTagger, CLAWS 5 and Universal Dependencies, as one letter each.

N noun    S plural noun   P proper noun   R pronoun   C number    $ currency or other symbol
V finite verb   I infinitive   G -ing form   E past participle   A be   H have or do   M modal
J adjective   B adverb   D determiner   O possessive pronoun   ' possessive ending
p preposition   s subordinator   t infinitival to   r particle   c conjunction
W wh-pronoun   w wh-adverb   x existential there   U interjection   X other   - hyphen   , punctuation
"""

from functools import lru_cache

OPEN_CLASS = frozenset("NSPRC$VIGEHJB")
WORD_CLASS = {
    letter: name
    for name, letters in {
        "noun": "N",
        "plural": "S",
        "name": "P",
        "pronoun": "RDOWx",
        "number": "C$",
        "verb": "VIGEAHM",
        "adjective": "J",
        "adverb": "Bw",
        "other": "'pstrcUX-,",
    }.items()
    for letter in letters
}

_TAGS = {
    "N": "NN NN0 NN1 NOUN ADD ZZ0",
    "S": "NNS NN2",
    "P": "NNP NNPS NP NPS NP0 PROPN",
    "R": "PRP PP PNP PNI PNX PRON",
    "C": "CD CRD NUM",
    "$": "$ # SYM",
    "V": "VBD VBZ VBP VVD VVZ VVP VVB VERB",
    "I": "VB VV VVI",
    "G": "VBG VVG",
    "E": "VBN VVN",
    "A": "AUX VBB VBI",
    "H": "VH VHD VHG VHN VHP VHZ VHB VHI VDB VDD VDG VDI VDN VDZ",
    "M": "MD VM0",
    "J": "JJ JJR JJS AJ0 AJC AJS ORD ADJ AFX",
    "B": "RB RBR RBS AV0 XX0 ADV",
    "D": "DT PDT AT0 DT0 DET",
    "O": "PRP$ PP$ PRPS WP$ DPS",
    "'": "POS",
    "p": "IN PRF ADP",
    "s": "IN/THAT CJS CJT SCONJ",
    "t": "TO TO0",
    "r": "RP AVP PART",
    "c": "CC CJC CCONJ CONJ",
    "W": "WP WDT PNQ DTQ",
    "w": "WRB AVQ",
    "x": "EX EX0",
    "U": "UH ITJ INTJ",
    "-": "HYPH",
    ",": ", . : `` '' ( ) -LRB- -RRB- NFP SENT PUN PUQ PUL PUR PUNCT",
}
_LETTER = {tag: letter for letter, tags in _TAGS.items() for tag in tags.split()}
# Penn's tags do not tell these from full verbs and from prepositions.
_BE = "be am is are was were been being 's 're 'm ’s ’re ’m s re m"
_HAVE_OR_DO = "have has had 've 'd ’ve do does did"
_VERBS = dict.fromkeys(_BE.split(), "A") | dict.fromkeys(_HAVE_OR_DO.split(), "H")
_SUBORDINATORS = {
    "that",
    "if",
    "because",
    "although",
    "though",
    "whether",
    "while",
    "unless",
    "whereas",
    "so",
}


def penn_letter(tag: str, word: str) -> str:
    """For a tag of the Penn Treebank or of TreeTagger."""
    letter = _letter(tag)
    if letter in "VIGE":
        return _VERBS.get(word.lower(), letter)
    return "s" if letter == "p" and word.lower() in _SUBORDINATORS else letter


def claws_letter(tag: str) -> str:
    """For a tag of the British National Corpus, which writes doubt as `NN1-VVB`."""
    tag = tag.partition("-")[0].upper()
    return "p" if tag == "PRP" else "A" if tag.startswith("VB") else _letter(tag)


def universal_letter(tag: str) -> str:
    return _letter(tag)


@lru_cache(maxsize=1024)
def _letter(tag: str) -> str:
    return _LETTER.get(tag.upper(), "X")
