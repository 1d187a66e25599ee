"""The sources, conditions and denials of a title, compared with those of its story."""

from collections.abc import Iterator

from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.written.clauses import first_statement, verbs_of
from storyseg.titles.written.evidence import Evidence
from storyseg.titles.written.words import NOMINAL, Word, Words, has, stems_in, word_set

_SOURCES = (Hedge.SOURCE, Hedge.ALLEGATION)
EVERY_HEDGE = {Hedge.CONDITION, Hedge.NEGATION, Hedge.DENIAL, *_SOURCES}
_CONDITIONS = word_set("if unless whether according")
_LONGEST_SOURCE = 5  # words


def added_hedges(title: Words, sentences: list[Words]) -> Iterator[str]:
    """A source or denial is in the story too, and there it follows the same subject."""
    for at, word in enumerate(title):
        if word.hedge:
            is_pronoun = title[at - 1].tag == Tag.PRONOUN
            subject = set() if is_pronoun else stems_in(title[max(at - 2, 0) : at])
            subjects = (
                stems_in(sentence if other.text == "according" else sentence[:place], countries=True)
                for sentence in sentences
                for place, other in enumerate(sentence)
                if _hedge_alike(word, other)
            )
            if not any(not subject or subject & each for each in subjects):
                yield f"it adds {word.text!r}"


def added_source(title: Words, story: Evidence) -> str | None:
    """In news, a name before a colon is the speaker."""
    if not (story.is_news and any(word.colon and story.is_name(word) for word in title)):
        return None
    speakers = (
        sentence[:at]
        for sentence in story.sentences
        for at, word in enumerate(sentence)
        if word.hedge in _SOURCES
    )
    return None if any(_opens_with_source(title, speaker) for speaker in speakers) else "it adds a source"


def doubted_nouns(title: Words, closest: list[int], story: Evidence) -> str | None:
    """A noun can state a claim too: "bridge collapse". Names alone do not, and talk supposes all the time."""
    shared = [word for word in title if word.is_content and has(story.sentences[closest[0]], word)]
    if len(shared) < 2 or all(map(story.is_name, shared)):
        return None
    if not story.is_news:
        faults = [dropped_hedge(title, story.sentences[number], {Hedge.DENIAL}) for number in closest]
        return faults[0] if all(faults) else None
    if story.denied[closest[0]] and not any(word.hedge >= Hedge.NEGATION for word in title):
        return "the story denies it"
    return dropped_hedge(
        title, story.sentences[closest[0]], {Hedge.ALLEGATION, Hedge.CONDITION, Hedge.NEGATION}
    )


def dropped_hedge(title: Words, sentence: Words, kinds: set[int]) -> str | None:
    """Name a hedge of those kinds that bears on the title's words in a sentence, and that the title lacks."""
    last = max((at for at, word in enumerate(sentence) if word.is_content and has(title, word)), default=0)
    leaves_open = title[0].tag in (Tag.AUXILIARY, Tag.MODAL)  # "Did he lie?"
    for at, word in enumerate(sentence):
        if word.hedge not in kinds or any(_hedge_alike(word, own) for own in title):
            continue
        if word.hedge < Hedge.NEGATION and leaves_open:
            continue
        if word.hedge == Hedge.SOURCE and _opens_with_source(title, sentence[:at]):
            continue
        # Only these reach back to the title's words: ", police say", "if talks fail", "is a myth".
        is_tag = word.hedge in _SOURCES and not word.text.endswith("ing")
        is_tag &= word.hedge == Hedge.SOURCE or not all(each.linked for each in sentence[last + 1 : at + 1])
        if at < last or is_tag or word.text in _CONDITIONS or word.hedge == Hedge.DENIAL:
            return f"it drops {word.text!r}"
    return None


def _opens_with_source(title: Words, speaker: Words) -> bool:
    """As in "Police: driver acted alone"."""
    colon = next((at for at, word in enumerate(title) if word.colon), None)
    return colon is not None and bool(stems := stems_in(title[: colon + 1])) and stems <= stems_in(speaker)


def _hedge_alike(one: Word, other: Word) -> bool:
    return one.hedge == other.hedge or (one.hedge in _SOURCES and other.hedge in _SOURCES)


def with_source(title: str, words: Words, story: Evidence) -> str | None:
    """Return a title with the source that its sentence opens with: "Bridge collapses, officials say"."""
    verbs = verbs_of(words, story)
    use = first_statement(words, verbs[0], story) if verbs else None
    says = [at for at, word in enumerate(use.before if use else ()) if word.text in ("say", "says", "said")]
    if not use or len(says) != 1 or title.endswith("?"):
        return None
    verb_said, reported = use.before[says[0]].text, use.before[says[0] + 1 :]
    speaker: list[Word] = []
    for word in use.before[: says[0]]:
        if speaker and (not word.linked or word.tag in (Tag.PREPOSITION, Tag.DAY)):
            break
        if word.tag != Tag.ARTICLE:
            speaker.append(word)
    if stems_in(speaker) & stems_in(words):  # "Russia says it is sending"
        pronoun = reported[0].text.partition("'")[0] if reported else ""
        return f"{title}, {pronoun} {verb_said}" if pronoun in ("it", "he", "she", "they") else None
    if not 0 < len(speaker) <= _LONGEST_SOURCE or not all(word.tag in (*NOMINAL, Tag.OF) for word in speaker):
        return None
    return f"{title}, {' '.join(story.spelling(word.text) for word in speaker)} {verb_said}"
