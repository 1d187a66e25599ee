"""The hedges that the tagger's lists lack: a written title can drop words that an extract cannot."""

from collections.abc import Sequence

from storyseg.titles.tags import Hedge

_HEARSAY = (
    f"{be} {verb} to"
    for be in ("is", "are", "was", "were")
    for verb in ("said", "thought", "reported", "understood")
)
_LISTS = {
    Hedge.ALLEGATION: f"""reportedly, purportedly, suspicion, in the view of, in the opinion of,
        in the eyes of, appears to, appear to, appeared to, social media posts, online posts, posts online,
        {", ".join(_HEARSAY)}""",
    Hedge.CONDITION: """provided that, providing that, assuming, as long as, so long as, on condition,
        considering, considers, proposes, proposed, proposal, was due to, were due to, was going to""",
    Hedge.NEGATION: """hardly, rarely, seldom, except, contrary to, isnt, arent, wasnt, werent, hasnt, havent,
        hadnt, dont, doesnt, didnt, wont, wouldnt, cant, couldnt, shouldnt""",
    Hedge.DENIAL: "joked, prank",
}
_PHRASES = {tuple(phrase.split()): hedge for hedge, listed in _LISTS.items() for phrase in listed.split(",")}
_FIRST_WORDS = {phrase[0] for phrase in _PHRASES}
_LONGEST = max(map(len, _PHRASES))


def hedge_at(texts: Sequence[str], at: int) -> int:
    """Return the hedge of the phrase that starts at a word of a sentence in lower case, if any does."""
    if texts[at] not in _FIRST_WORDS:
        return Hedge.NONE
    return max(_PHRASES.get(tuple(texts[at : at + size]), Hedge.NONE) for size in range(1, _LONGEST + 1))
