"""The sources, conditions and denials of a title, compared with those of its story."""

from collections.abc import Iterator

from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.written.clauses import dropped_verb
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.verbs import first_statement, may_be_verb, verbs_of
from storyseg.titles.written.words import NOMINAL, Word, Words, has, stems_in, word_set

_SOURCES = (Hedge.SOURCE, Hedge.ALLEGATION)
EVERY_HEDGE = {Hedge.CONDITION, Hedge.NEGATION, Hedge.DENIAL, *_SOURCES}
_CONDITIONS = word_set("if unless whether according provided providing assuming as so on except")
_ACCUSING = word_set("lie fake fabric mislead")  # stems that deny one claim by making another
_LONGEST_TAG = 8  # words: "the leader of the opposition shouted on Monday"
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
    if story.denied[closest[0]] and not _denies(title):
        return "the story denies it"
    return dropped_hedge(
        title, story.sentences[closest[0]], {Hedge.ALLEGATION, Hedge.CONDITION, Hedge.NEGATION}
    )


def doubted_events(title: Words, verbs: list[int], story: Evidence) -> Iterator[str | None]:
    """What is only a verb in the story is a claim also as a noun: "advice over poisoning"."""
    for at, word in enumerate(title):
        uses = story.uses(word)
        is_hedge = word.hedge and _ACCUSING.isdisjoint(word.stems)
        if at not in verbs and word.is_content and not is_hedge and uses and all(map(_is_event, uses)):
            yield dropped_hedge(title, uses[0].sentence, EVERY_HEDGE - {Hedge.SOURCE})
            yield left_open(title, uses[0], story) or dropped_tag(title, uses[0])
            if not verbs and uses[0].at and uses[0].before[-1].tag == Tag.TO:  # "urged the city to ban"
                yield dropped_verb(title, at, uses[0])


def _is_event(use: Use) -> bool:
    after_auxiliary = bool(use.at) and use.before[-1].tag == Tag.AUXILIARY
    return may_be_verb(use) or (after_auxiliary and use.word.may_be_verb)


def left_open(title: Words, use: Use, story: Evidence) -> str | None:
    """A title states nothing that its sentence only asks or supposes, or that the next may take back."""
    asks = _opens_with_verb(use.sentence) or (story.is_news and story.asks[use.number])
    if asks and not (_opens_with_verb(title) or title[0].tag == Tag.QUESTION):
        return "the story only asks or supposes it"
    if not (story.stands[use.number] or _denies(title)) or _is_disputed(title, use, story):
        return "the story may take it back"
    return None


def _is_disputed(title: Words, use: Use, story: Evidence) -> bool:
    """A charge of lying that the next sentence attributes or denies is no fact."""
    if _ACCUSING.isdisjoint(use.word.stems) or any(word.hedge in _SOURCES for word in title):
        return False
    replies = story.sentences[use.number + 1 : use.number + 2]
    return any(word.hedge for reply in replies for word in reply)


def _opens_with_verb(sentence: Words) -> bool:
    """As a question does, and a condition such as "Had he stayed"."""
    return sentence[0].tag in (Tag.AUXILIARY, Tag.MODAL)


def dropped_tag(title: Words, use: Use) -> str | None:
    """A closing clause with no object names the source, whatever its verb: "..., a tribunal ruled"."""
    starts = [at for at, word in enumerate(use.after) if not word.linked]
    tag = use.after[starts[-1] :] if starts else []
    verb = next((at for at, word in enumerate(tag) if word.may_be_verb), None)
    if not verb or len(tag) > _LONGEST_TAG or tag[0].tag not in (Tag.ARTICLE, Tag.PRONOUN, *NOMINAL):
        return None
    has_object = any(word.tag not in (Tag.PREPOSITION, Tag.DAY) for word in tag[verb + 1 : verb + 2])
    is_kept = has(title, tag[verb]) or any(word.hedge in _SOURCES for word in title)
    if has_object or is_kept or _opens_with_source(title, tag):
        return None
    return f"it drops {tag[verb].text!r}"


def dropped_hedge(title: Words, sentence: Words, kinds: set[int]) -> str | None:
    """Name a hedge of those kinds that bears on the title's words in a sentence, and that the title lacks."""
    last = max((at for at, word in enumerate(sentence) if word.is_content and has(title, word)), default=0)
    for at, word in enumerate(sentence):
        if word.hedge not in kinds or any(_hedge_alike(word, own) for own in title):
            continue
        if word.hedge < Hedge.NEGATION and _opens_with_verb(title):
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


def _denies(title: Words) -> bool:
    return any(word.hedge >= Hedge.NEGATION and _ACCUSING.isdisjoint(word.stems) for word in title)


def _hedge_alike(one: Word, other: Word) -> bool:
    if not _ACCUSING.isdisjoint(one.stems + other.stems):
        return one.stems == other.stems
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
