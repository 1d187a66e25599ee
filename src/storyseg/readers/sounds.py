"""Notes on what is heard but not said, such as `[Music]` and `(laughs)`."""

import re
from collections.abc import Iterator

_MISSED = "inaudible|unintelligible"
_SOUND = (
    r"music|musi(?:k|que|ca)|música|音楽|音乐|музыка|applau[sd]\w*|aplausos|laugh\w*|lach(?:en|t)"
    r"|gelächter|rires?|risas|chuckl\w+|giggl\w+|cheer(?:s|ing)|clapping"
    rf"|{_MISSED}|indistinct\w*|cross-? ?talk|silence|blank_audio|no (?:audio|speech)|noise|pause|unk|sil"
    r"|cough\w*|sigh(?:s|ing)?|gasps?|grunts?|groans?|sniff\w*|sob(?:s|bing)|scream(?:s|ing)"
    r"|clears throat|beep\w*|chatter\w*|vocalsound|speaker \?"
)
_DESCRIBING = (
    r"soft|loud|long|upbeat|gentle|dramatic|theme|intro|outro|background|audience|crowd|all|both|and|plays"
    r"|playing|continues|fades|ends|[0-9][0-9:.]*"
)
_ONLY_SOUND = re.compile(
    rf"\s*(?:(?:{_DESCRIBING})\s+)*(?:{_SOUND})(?:\s+(?:{_DESCRIBING}|{_SOUND}))*\s*", re.IGNORECASE
)
_HAS_SOUND = re.compile(
    rf"\b(?:{_SOUND}|(?:play|ring|bark|sing|speak|honk|wail|buzz|knock|whistl|shout|chant)(?:s|es|ing)"
    r"|slams|opens|closes|sirens?|gunshots?|footsteps|foreign language)\b",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"\[[^\[\]]{0,100}\]|\(\(\w{1,20}\)\)|\([^()]{1,60}\)|<[a-zA-Z_]{1,20}>|\*[^*\n]{1,30}\*"
    r"|♪[♪♫♬]*|♫[♪♫♬]*|♬[♪♫♬]*"  # a search is much quicker where each choice starts with one letter
)


def names_sound(note: str) -> bool:
    return bool(_HAS_SOUND.search(note))


def find_sounds(text: str, *, prose: bool) -> Iterator[tuple[int, int]]:
    """Yield each note's span. Prose brackets words too, so there a note must name only a sound."""
    for found in _NOTE.finditer(text):
        opener, note = found[0][0], found[0][1:-1].strip("()")
        if opener in "♪♫♬" or _ONLY_SOUND.fullmatch(note):
            # In prose, stars are emphasis, and a typist's (inaudible) holds the place of a word.
            if not (prose and (opener == "*" or (opener == "(" and re.fullmatch(_MISSED, note.lower())))):
                yield found.span()
        elif not prose and (opener == "[" or (opener == "(" and note.count(" ") < 6 and names_sound(note))):
            yield found.span()
