"""Chinese and Japanese, which are read without a dictionary, in overlapping pairs of characters."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from storyseg.document import Document
from storyseg.titles.tags import Hedge, Tag
from storyseg.vocabulary import LazyPattern, Vocabulary, Words, edges, lengths

CJK = "cjk"  # the "language" of both
_KANA_HAN = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
_CHARACTER = LazyPattern(f"[{_KANA_HAN}]")
_PAIR = LazyPattern(f"[{_KANA_HAN}]{{2}}")
_KATAKANA = LazyPattern("[\u30a1-\u30ff]")
_OTHER = rf"[^\W{_KANA_HAN}]"
# A character with the next, or alone; a run of other letters with its spaces; or a mark.
_TOKEN = LazyPattern(
    rf"(?=([{_KANA_HAN}]{{2}}|[{_KANA_HAN}](?: (?=[{_KANA_HAN}]))?"
    rf"| ?{_OTHER}+(?:[-.]{_OTHER}+)*%? ?|\n|\S ?))"
    rf"(?:[{_KANA_HAN}](?=[{_KANA_HAN}])|\1)"
)
_FUNCTION_CHARACTER = LazyPattern("[的了是在和与及对将把被也都就这那我你他她们吗呢啊嗯吧\u3041-\u309f]")
_PRONOUN = LazyPattern("[我你私僕]")
_HEDGES = {
    Hedge.SOURCE: LazyPattern("说|說|表示|认为|認為|によ|述べ"),
    Hedge.ALLEGATION: LazyPattern("称|稱|涉嫌|指控|主張|疑い|容疑"),
    Hedge.CONDITION: LazyPattern("如果|假如|要是|可能|或许|也许|是否|若|もし|なら|れば|たら|かも|場合"),
    Hedge.NEGATION: LazyPattern("[不没沒未无無非]|ない|なか|せん"),
    Hedge.DENIAL: LazyPattern(
        "[谣謠嘘噂誤]|否[认認定]|不[实實]|虚[假偽]|假[的消新]|捏造|[网網][传傳]|传[言闻]|デマ|うそ|無根"
    ),
}
REBUTTALS = "否认 否認 否定"
_POINTS_BACK = LazyPattern("[这這此但]|然而|不[过過]|其[实實]|これ|それ|しか|だが|でも")
_CONJUNCTIONS = tuple("并但而还又")
_MARK_TAGS = dict.fromkeys("·・", Tag.OF)


def is_cjk(story: Document) -> bool:
    sample = story.texts[0][:60] + story.texts[len(story) // 2][:60]
    return not sample.isascii() and _CHARACTER.subn("", sample)[1] > 0.2 * len(sample)


def has_characters(text: str) -> bool:
    return bool(_CHARACTER.search(text))


def pairs(text: Document) -> Words:
    """Return the tokens of a text: "台风来了。" gives 台风, 风来, 来了, 了 and 。."""
    vocabulary, sentences = Vocabulary.shared(), list(map(_TOKEN.findall, text.texts))
    return Words(vocabulary, vocabulary.add(list(chain.from_iterable(sentences))), edges(lengths(sentences)))


def unpair(tokens: Sequence[str]) -> str:
    """Return the text of a run of tokens."""
    return "".join(token[0] if _PAIR.fullmatch(token) else token for token in tokens[:-1]) + tokens[-1]


def amend(words: np.ndarray, tokens: Sequence[str], cores: Sequence[str]) -> None:
    """Set the fields of each `lexicon.WORD` in which these scripts differ. `cores` have no punctuation."""
    pair = np.array([bool(_PAIR.fullmatch(core)) for core in cores], bool)
    katakana = np.array([len(_KATAKANA.findall(core)) for core in cores], int) * pair
    words["pair"], words["katakana"] = pair, katakana == 2
    tags = words["tag"]
    tags[[bool(_FUNCTION_CHARACTER.search(core)) for core in cores]] = Tag.PREPOSITION
    tags[[core.startswith(_CONJUNCTIONS) for core in cores]] = Tag.AND
    tags[[bool(_PRONOUN.match(core)) for core in cores]] = Tag.PRONOUN
    tags[katakana == 1] = Tag.PREPOSITION  # the script changes between words
    tags[:] = [_MARK_TAGS.get(token, tag) for token, tag in zip(tokens, tags.tolist(), strict=True)]
    for hedge, pattern in _HEDGES.items():
        words["hedge"][[bool(pattern.search(core)) for core in cores]] = hedge
    words["points_back"] = [bool(_POINTS_BACK.match(core)) for core in cores]
    # Neither those marks nor the spaces around a word in another script are a pause.
    no_pause = [
        token in _MARK_TAGS or "" < core < _KANA_HAN[0] for token, core in zip(tokens, cores, strict=True)
    ]
    words["mark_before"][no_pause] = words["mark_after"][no_pause] = False


def inside_word(words: Mapping[str, np.ndarray], counts: np.ndarray, after_number: np.ndarray) -> np.ndarray:
    """Return the pairs whose characters belong together, given how often its story has each.

    A pair that is rarer than those beside it straddles two words, as 风登 does in 台风登陆.
    """
    usable = words["pair"] & (counts > 0) & ~after_number
    strength = np.where(usable, 2 * np.log(counts + 1) - words["rarity"], -99)
    sides = np.roll(strength, 1), np.roll(strength, -1)
    weaker, stronger = np.minimum(*sides), np.maximum(*sides)
    straddles = ((strength < weaker + 0.3) & (strength < stronger - 0.7)) | (strength < stronger - 2.5)
    return usable & (~straddles | words["katakana"])
