"""Whether an English word can be a use of a lemma, by spelling alone: reading a corpus needs no graph."""

from functools import lru_cache

# Only forms that share too little with their lemma for the general rule. Prefixed verbs follow their stems.
_IRREGULAR = """
be am is are was were 's 're 'm s re r m ai art; have has had 've 'd 's ve d; do did; go went; get got gotten;
bear bore born borne; bend bent; bid bade; bind bound; bite bit; bleed bled; blow blew; break broke broken;
breed bred; bring brought; buy bought; catch caught; choose chosen; cleave clove cloven; cling clung;
clothe clad; come came; die dying; dig dug; dive dove; draw drew; drink drank drunk; drive drove; eat ate;
fall fell; feed fed; feel felt; fight fought; find found; fling flung; freeze froze frozen; give gave;
grind ground; grow grew; hang hung; hold held; keep kept; know knew; lead led; leave left; lie lay lain lying;
make made; mean meant; meet met; ride rode; ring rang rung; rise rose; run ran; see saw; seek sought;
sell sold; shake shook; shine shone; sing sang sung; sink sank sunk; sit sat; slay slew; sling slung;
slink slunk; smite smote; speak spoke spoken; spin spun span; stand stood; steal stole stolen; stick stuck;
sting stung; stink stank stunk; swear swore sworn; swim swam swum; swing swung; take took; teach taught;
tear tore torn; tell told; think thought; tie tying; tread trod trodden; vie vying; wake woke woken;
wear wore worn; weave wove woven; weep wept; win won; wind wound; work wrought; wring wrung; write wrote;
fear afraid; good better best; well better best; bad worse worst; ill worse worst;
much more most; old elder eldest
"""
_FORMS = {lemma: tuple(forms) for lemma, *forms in map(str.split, _IRREGULAR.split(";"))}
_MISSPELLING_SCORE = 70


@lru_cache(maxsize=2**14)
def may_be_form(word: str, lemma: str, is_verb: bool) -> bool:
    """It errs towards yes. A noun or adjective may be only akin to its roleset's verb: *sale*, *theft*."""
    word, lemma = word.lower().replace("’", "'").replace("`", "'"), lemma.lower()
    stems = [stem for stem in lemma.replace("-", "_").split("_") if stem]
    parts = [word.replace("-", ""), *word.replace("/", "-").split("-")]
    if any(_is_like(part, stem, is_verb) for part in parts for stem in stems):
        return True
    from rapidfuzz import fuzz

    return fuzz.ratio(word, lemma) >= _MISSPELLING_SCORE


def _is_like(word: str, lemma: str, is_verb: bool) -> bool:
    needed = min(3, max(2, len(lemma) - 1)) if is_verb else 1
    if word.startswith(lemma[:needed]) or (len(lemma) > 3 and lemma[:4] in word):
        return True
    splits = ((lemma[:at], lemma[at:]) for at in range(len(lemma)))
    return any(word == prefix + form for prefix, stem in splits for form in _FORMS.get(stem, ()))
