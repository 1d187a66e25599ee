"""The language of a text, from its script and its commonest words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyseg.vocabulary import Column, LazyPattern, Words, count_words, edges, ranges

UNDETERMINED = "und"  # as in ISO 639-2 and BCP 47
_PASSAGES, _PASSAGE_SENTENCES = 12, 10
_ENGLISH_SHARE = 0.06  # of a passage's words
_OTHER_SHARE = 0.1

# Frequent in English, spoken or written, and rare in other languages.
_ENGLISH = frozenset(
    """the and that of to it you this with have has had are were they what but not from we he she his
    their there would which been be at by said yeah okay it's that's i'm don't think know""".split()  # noqa: SIM905
)
_IS_ENGLISH = Column(lambda spellings: np.array([word.lower() in _ENGLISH for word in spellings], bool))
# A language is listed also to keep its text from passing for a neighbour's.
_COMMON_WORDS = {
    "en": "the a an and of to in is it for on that was with as at by i will its after over has have are not",
    "de": "der die das und ist nicht ein eine zu den von mit sich auf für im dem auch es ich wir in hat dass",
    "nl": "de het een en van in is dat op te niet met voor zijn er aan ook ik maar heeft door naar",
    "sv": "och att det i en som är på för med har av till inte den om ett jag var från",
    "da": "og at det i en som er på for med har af til ikke den om et jeg blev efter hvad nu",
    "no": "og å det i en som er på for med har av til ikke den om et jeg ble etter hva nå",
    "fi": "ja on ei että se oli hän ovat myös mutta kun ole mukaan niin tai jo sen voi nyt koska jos sanoo",
    "fr": "le la les de des du et un une est en que qui à dans pour pas il sur au ce a je nous avec",
    "es": "el la los las de del y un una es en que a por con para no se al su lo más ha como",
    "ca": "el la els les de del i un una és en que a per amb no es al seu més ha com va",
    "pt": "o a os as de do da dos e um uma é em que no na para com não se por ao mais foi",
    "it": "il la lo le i di del della e un una è in che a per con non si al ha sono più nel",
    "ro": "și şi de la în a un o este cu pe că nu din care mai să au pentru fost",
    "pl": "i w na z się nie do że to jest o a jak po co przez od dla ale jego",
    "cs": "a v na se z je že to o do s k ale by jako po pro ve který jsou",
    "hu": "a az és hogy nem is egy meg van volt de csak már még ez szerint",
    "tr": "ve bir bu da de için ile çok olarak daha gibi olan ama sonra ne var",
    "id": "dan yang di ini itu dengan untuk dari tidak pada akan ke dalam juga ada",
    "vi": "và của là có không trong được cho một những các người đã với này",
    "ru": "и в не на что с он как это по но из к о у за от я было был его для",
    "uk": "і в не на що з він як це та але до у за від я було був його для про",
    "bg": "и в не на че с той като това по но от се да е за са ще към",
    "ar": "في من على أن إلى عن مع هذا التي الذي ما لا بعد هذه كان قد",
    "fa": "و در به از که این را با است برای آن یک شده بود",
    "hi": "के है में की और से को का कि एक पर हैं ने भी यह नहीं",
}
# A script that stands for one language, with the share of the characters that it must have.
_SCRIPTS = {
    "ja": (LazyPattern("[\u3041-\u30ff]"), 0.1),
    "zh": (LazyPattern("[\u3400-\u9fff]"), 0.2),
    "ko": (LazyPattern("[\uac00-\ud7af]"), 0.3),
    "th": (LazyPattern("[\u0e00-\u0e7f]"), 0.3),
    "el": (LazyPattern("[\u0370-\u03ff]"), 0.3),
    "he": (LazyPattern("[\u05d0-\u05ea]"), 0.3),
}


class Language(NamedTuple):
    code: str  # ISO 639-1, of most of the text, or UNDETERMINED
    english_throughout: bool  # a quotation in another language does not count


def detect_language(sentences: Sequence[str], words: Words) -> Language:
    """Judge a text by passages sampled from end to end, given its sentences and their words."""
    step = max(len(sentences) // _PASSAGES, _PASSAGE_SENTENCES)
    firsts = np.arange(0, len(sentences), step)
    stops = np.minimum(firsts + _PASSAGE_SENTENCES, len(sentences))
    passages = [" ".join(sentences[first:stop]) for first, stop in np.c_[firsts, stops].tolist()]
    sizes = np.array(list(map(count_words, passages)))
    latin = np.array([len(text.encode(errors="replace")) < 1.2 * len(text) for text in passages], bool)
    counts = words.starts[stops] - words.starts[firsts]
    sampled = Words(words.vocabulary, words.ids[ranges(words.starts[firsts], counts)], edges(counts))
    english = latin & (np.diff(edges(sampled.get(_IS_ENGLISH))[sampled.starts]) >= _ENGLISH_SHARE * sizes)
    if passages and sizes[english].sum() >= 0.8 * sizes.sum():
        return Language("en", True)
    votes = Counter[str]()
    for passage, size in zip(passages, sizes.tolist(), strict=True):
        votes[_language_of(passage)] += size
    return Language(votes.most_common(1)[0][0] if votes else UNDETERMINED, False)


def _language_of(passage: str) -> str:
    if not passage.isascii():
        for code, (letters, share) in _SCRIPTS.items():
            if letters.subn("", passage)[1] > share * len(passage):
                return code
    words = Counter(passage.lower().split())
    hits = {code: sum(words[word] for word in common.split()) for code, common in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    share = _OTHER_SHARE / 2 if best in ("fi", "tr", "ar") else _OTHER_SHARE  # their small words are affixes
    return best if hits[best] >= max(share * words.total(), 1) else UNDETERMINED
