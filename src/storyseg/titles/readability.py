"""How well a spoken sentence reads in print, with nothing before it."""

from dataclasses import dataclass

import numpy as np

from storyseg.titles import cjk
from storyseg.titles.claims import VERBAL, Claims
from storyseg.titles.tagger import Tokens, before, sums
from storyseg.titles.tags import Tag
from storyseg.vocabulary import LazyPattern

_HESITATIONS = "um uh uhm er erm ah oh hmm mm mhm mm-hmm uh-huh yeah yep okay ok"
_HESITATIONS_OF = {"en": _HESITATIONS, "de": "äh ähm hm halt quasi irgendwie sozusagen okay"}
_FILLERS = LazyPattern(
    r"(?i)\b(you know|i mean|i guess|kind of|sort of|kinda|or whatever|or something)\b|\blike,|, like\b"
    r"|, right\?|--|\.\.\.|…|[嗯呃啊嘛哈]|就是说|那个|对吧|えー|あのー"
)
_COURTESIES = LazyPattern(
    r"(?i)\b(hello|hi|hey|welcome|good (morning|afternoon|evening)|thanks(?! to)|thank you|bye|goodbye"
    r"|subscribe|my name is|you'?re (listening|watching)|hallo|willkommen|danke|guten (morgen|tag|abend)"
    r"|tschüss|bonjour|bonsoir|merci|hola|bienvenid\w+|buen[oa]s (días|tardes|noches)|olá|obrigad[oa]|ciao"
    r"|buongiorno|buonasera|welkom|tervetuloa|kiitos|здравствуйте|привет|спасибо)\b"
    r"|\b(this is|that'?s) the news\b|\bhere are (today'?s|the) (top stories|headlines)\b"
    r"|^.{0,40}, \w+ news\b"
    r"|大家好|欢迎(来到|收[听看]|大家)|谢谢|こんにちは|こんばんは"
)
# Words that stand for something that was named earlier.
_ANAPHORS = {
    "en": "he him his she her it its they them their he's she's it's they're they've they'll they'd it'll "
    "he'd he'll this these those that's such",
    "de": "er sie es ihn ihm ihnen dies diese dieser dieses diesem diesen da dabei dazu darüber davon damit",
    "fi": "se ne hän he sitä siitä sen niitä hänen heidän tämä tämän nämä",
    "es": "él ella ellos esto eso este esta",
    "fr": "il elle ils elles cela ça ce cette ces",
    "pt": "ele ela eles isso isto este esta",
    "it": "lui lei loro questo questa ciò",
    "nl": "hij zij ze dit deze",
    "ru": "он она они это его её ее их",
}
_CJK_ANAPHOR = LazyPattern(r"^.{0,3}([他她它这這那其该該彼]|[そこあ][れの])|^(所以|然后|因为|而且|就是|对)")
_SPEAKERS = "i me my i'm i've i'll i'd we our we're we've you your you're"
_CONTINUATIONS = "also too again then therefore though instead either another other same else there here"
_FINAL_MARK = LazyPattern(r"[.!?。！？।۔؟][\"'”’»」』)]*$")


@dataclass(frozen=True)
class Readability:
    """An element per sentence.

    Attributes:
        dangling: It has a pronoun, or a word such as "this", before any noun that could be meant.
        connected: It opens with a word such as "but" or "so".
        clause: It has three words or more, and in English a verb.
        faults: What is held against it wherever it stands, by name.
    """

    dangling: np.ndarray
    connected: np.ndarray
    clause: np.ndarray
    faults: dict[str, np.ndarray]

    @classmethod
    def of(cls, tokens: Tokens, claims: Claims) -> "Readability":
        first, last, tags, texts = (
            tokens.sentence_firsts,
            tokens.sentence_lasts,
            tokens.tags,
            tokens.text.texts,
        )
        is_cjk = tokens.language == cjk.CJK
        size = (last - first + 1) / (2 if is_cjk else 1)

        def count(flags: np.ndarray) -> np.ndarray:
            return sums(flags, first, last)

        def matches(pattern: LazyPattern) -> np.ndarray:
            return np.array([len(pattern.findall(text)) for text in texts])

        anaphors = _anaphors(tokens)
        nouns = np.cumsum(tags == Tag.NOUN)
        before_any_noun = nouns == nouns[first - 1][tokens.sentence]
        dangling = matches(_CJK_ANAPHOR) > 0 if is_cjk else count(anaphors & before_any_noun) > 0
        connected = tokens.words.take(first)["points_back"] | np.isin(tags[first], (Tag.AND, Tag.STOP))
        connected &= ~tokens.is_any("if when while although according there there's", first)
        connected |= ~claims.sure_start & tokens.cased[first] & ~tokens.capital[first]

        key = tokens.words["key"]
        two_back = key == before(before(key))
        stutters = ((key == before(key)) | (two_back & before(two_back))) & ~tokens.ends  # "I was, I was"
        hesitations = tokens.is_any(_HESITATIONS_OF.get(tokens.language, "um uh eh euh niinku tota"))
        hesitations &= tags == Tag.STOP  # "um" is a word in German and Portuguese
        finished = matches(_FINAL_MARK) > 0
        clause = (size >= 3) & ((count(VERBAL(tags) | (tags == Tag.SAY)) > 0) | (not tokens.english))
        faults = {
            "fillers": count(hesitations | stutters) + matches(_FILLERS),
            "courtesy": (matches(_COURTESIES) > 0) | claims.signpost,
            "question": count(tokens.words["asks"]) > 0,
            "fragment": (size < 6) | ~clause,
            "unfinished": ~finished & (2 * finished.sum() > len(texts)),
            "small words": 1 - count(tags >= Tag.NUMBER) / (last - first + 1),
            "references": count(anaphors | (tokens.is_any(_CONTINUATIONS) & tokens.english)),
            "personal": count(tokens.is_any(_SPEAKERS) & tokens.english),
        }
        return cls(dangling, connected, clause, faults)


def _anaphors(tokens: Tokens) -> np.ndarray:
    if tokens.language not in _ANAPHORS:
        return np.zeros(len(tokens), bool)
    found = tokens.is_any(_ANAPHORS[tokens.language])
    if tokens.english:
        opens_clause = np.isin(tokens.right, (Tag.ARTICLE, Tag.PRONOUN, Tag.PERSON, Tag.DETERMINER))
        found |= tokens.is_any("that") & ~opens_clause & (tokens.left != Tag.NOUN) & (tokens.left != Tag.SAY)
        times = tokens.is_any("morning afternoon evening week weekend month year episode")
        found &= ~(tokens.is_any("this") & np.roll(times, -1))
    elif tokens.language == "de":  # "das ist", but not "das Haus"
        found |= tokens.is_any("das") & VERBAL(tokens.right)
    return found
