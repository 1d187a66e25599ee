"""Notes on what is heard but not said, such as `[Music]` and `(laughs)`. In doubt, brackets hold words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from storyseg.readers.passage import Span, ends_sentence

_MISSED = "inaudible|unintelligible"
_SOUND = (
    r"music|musi(?:k|que|ca|ikki)|música|muziek|muzyka|müzik|音楽|音乐|音樂|음악|музыка|संगीत|موسيقى"
    r"|applau[sd]\w*|aplausos|аплодисменты|拍手|掌声|박수|laugh\w*|lach(?:en|t)|gelächter|gelach"
    r"|rires?|risas|risos|risate|смех|笑い?|笑声|웃음|chuckl\w+|giggl\w+|cheer(?:s|ing)|clapping"
    rf"|{_MISSED}|indistinct\w*|cross-? ?talk|silence|blank_audio|no (?:audio|speech)|noise|pause|unk|sil"
    r"|cough\w*|sigh(?:s|ing)?|gasps?|grunts?|groans?|sniff\w*|sob(?:s|bing)|scream(?:s|ing)"
    r"|clears throat|beep\w*|bleep\w*|chatter\w*|vocalsound|speaker \?"
)
_DESCRIBING = (
    r"soft|loud|long|upbeat|gentle|dramatic|theme|intro|outro|background|audience|crowd|all|both|plays"
    r"|playing|continues|fades|ends|[0-9][0-9:.]*"
)
_NOISY_VERB = (
    r"(?:play|ring|bark|sing|speak|honk|wail|buzz|knock|whistl|shout|chant|slamm?|creak|whisper|rustl|rumbl"
    r"|exhal|inhal|scoff|click|chim|blar|roar|whirr?)(?:s|es|ing)|opens|closes"
)
_ONLY_SOUND = re.compile(
    rf"\s*(?:(?:{_DESCRIBING})\s+)*(?:{_SOUND})(?:\s+(?:and\s+)?(?:{_DESCRIBING}|{_SOUND}))*\s*",
    re.IGNORECASE,
)
_HAS_SOUND = re.compile(
    rf"\b(?:{_SOUND}|{_NOISY_VERB}|sirens?|gunshots?|footsteps|audio|foreign|breath)\b", re.IGNORECASE
)
_HAPPENS = re.compile(rf"\b(?:{_NOISY_VERB}|laugh(?:s|ing)|chuckles|sighs|coughs|cuts out)\b", re.IGNORECASE)
# A captioner's note is a bare phrase. With one of these, brackets hold a clause or an editor's insertion.
_CLAUSE_WORDS = frozenset(
    """i you he she it we they him her them me us who whom whose which that what when where why is are was
    were be been has have had do does did not never will would can could but or if because sic""".split()  # noqa: SIM905
)
_LEADING_WORDS = frozenset("the a an his their our its and as of to in on at for from by with no".split())  # noqa: SIM905
# One search for each first character is several times quicker than one search for all.
_NOTES = {
    "[": re.compile(r"\[[^\[\]]{0,100}\]"),
    "(": re.compile(r"\((?:\(\w{1,20}\)|[^()]{1,60})\)"),
    "<": re.compile(r"<[a-zA-Z_]{1,20}>"),
    "*": re.compile(r"\*[^*\n]{1,30}\*"),
    **{note: re.compile(note) for note in "♪♫♬"},
}


def names_sound(note: str) -> bool:
    return bool(_HAS_SOUND.search(note))


def find_sounds(text: str, *, prose: bool, fresh: bool = True) -> Iterator[Span]:
    """Yield each note's span. `fresh` says that the text before this one has ended its sentence."""
    for opener, pattern in _NOTES.items():
        for found in pattern.finditer(text) if opener in text else ():
            note = found[0][1:-1].strip("()")
            if opener in "♪♫♬":
                yield found.span()
            elif _is_only_sound(note):
                # In prose, stars are emphasis, and a typist's (inaudible) holds the place of a word.
                if not (prose and (opener == "*" or (opener == "(" and re.fullmatch(_MISSED, note.lower())))):
                    yield found.span()
            elif not prose and opener in "[(" and _is_note(note, opener, _stands_apart(found, fresh)):
                yield found.span()


@lru_cache(1000)
def _is_only_sound(note: str) -> bool:
    return bool(_ONLY_SOUND.fullmatch(note))


def _stands_apart(found: re.Match[str], fresh: bool) -> bool:
    """Say whether brackets stand between sentences or fill a row, and so are no part of a sentence."""
    text, (begin, stop) = found.string, found.span()
    before, after = text[max(begin - 80, 0) : begin], text[stop : stop + 80]
    between_sentences = ends_sentence(text, begin) if before.strip() else fresh
    if not before.rpartition("\n")[2].strip(" ->♪") and not after.partition("\n")[0].strip(" ♪"):
        one_plain_word = found[0][1:-1].isalpha() and found[0].islower() and not names_sound(found[0])
        return between_sentences or not one_plain_word
    following = after.lstrip()[:1]
    return between_sentences and not (following.islower() or following in tuple(",;’'"))


def _is_note(note: str, opener: str, apart: bool) -> bool:
    """Judge the brackets of a caption by the words in them, and by where they stand."""
    words = re.findall(r"[^\W_]+", note.lower())
    if not words or "_" in note:
        return opener == "["  # a recogniser's token, or YouTube's [ __ ] for a word that it hides
    if len(words) > 7 or note.rstrip().endswith(tuple(".?!")) or not _CLAUSE_WORDS.isdisjoint(words):
        return False
    if words[0] in _LEADING_WORDS and not (apart and (names_sound(note) or words[0] == "in")):
        return False
    if not apart:  # inside a sentence, only something that is heard to happen
        happens = _HAPPENS.search(note) if opener == "[" else _HAPPENS.fullmatch(words[-1])
        return 1 < len(words) <= 4 and bool(happens or (opener == "[" and names_sound(words[-1])))
    is_action = len(words) <= 3 and words[-1].endswith(("ing", "ly")) and (note.islower() or note.isupper())
    return opener == "[" or is_action or names_sound(note)
