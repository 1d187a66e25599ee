"""Who does what in a title, compared with the sentence that it comes from."""

from itertools import pairwise, takewhile

from storyseg.titles.tags import Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.verbs import phrase_start
from storyseg.titles.written.words import NOMINAL, Word, Words, has, stems_in, word_set

_RELATIVES = word_set("who which that")
_COLLECTIVES = word_set("group number team pair series state city government")  # "a group of X" may be "X"
_HELPERS = (Tag.AUXILIARY, Tag.MODAL, Tag.ADVERB)


def changed_subject(title: Words, verb: int, use: Use) -> str | None:
    """The title's subject is the verb's in the story, and no noun that only stands near it."""
    before = use.before
    end = max((at for at, word in enumerate(before) if word.tag not in _HELPERS), default=None)
    head = _head_of_subject(title, verb)
    if head is None or end is None:
        return None
    places = [at for at, word in enumerate(before) if _includes([word], head)]
    if not places:
        return f"{head.text!r} is not the subject"
    if all(_depends_on_other(title, before, at) for at in places):
        return f"{head.text!r} only describes the subject"
    start = phrase_start(before, end)
    is_new_clause = start and (not before[start].linked or before[start - 1].tag in (Tag.SAY, Tag.STOP))
    is_noun = before[end].tag == Tag.NOUN and use.sentence[end + 1].linked
    is_kept = any(has(title, word) for word in before[start : end + 1] if word.is_content)
    if is_new_clause and is_noun and not is_kept:
        return f"{before[end].text!r} is the subject"
    return None


def _head_of_subject(title: Words, verb: int) -> Word | None:
    """Return "lawyer" of "Police: new lawyer for senator jailed"."""
    head, in_modifier = None, False
    for word in title[:verb]:
        if word.colon or word.tag in (Tag.VERB, Tag.SAY):
            head, in_modifier = None, False
        elif head and word.tag in (Tag.PREPOSITION, Tag.OF):
            in_modifier = True
        elif word.tag == Tag.NOUN and word.is_content and not (in_modifier or word.hedge):
            head = word
    return head


def _depends_on_other(title: Words, sentence: Words, at: int) -> bool:
    """Tell whether a noun is like "mayor" in "the mayor's son" or "the son of the mayor", with no son."""
    start, following = phrase_start(sentence, at), sentence[at + 1 :]
    if sentence[at].is_possessive:
        owned = takewhile(lambda word: word.tag in NOMINAL, following)
        return not any(has(title, word) or word.text in _COLLECTIVES for word in owned)
    if start < 2 or not sentence[start].linked or sentence[start - 1].tag not in (Tag.PREPOSITION, Tag.OF):
        return False
    other = sentence[start - 2]
    return other.tag == Tag.NOUN and not (other.hedge or other.text in _COLLECTIVES or has(title, other))


def dropped_relative(title: Words, use: Use) -> str | None:
    """What a relative clause tells is not the news: "the whale that was feared dead has been seen"."""
    lead_up = [word for word in use.before if word.tag not in _HELPERS]
    is_relative = len(lead_up) > 1 and lead_up[-1].text in _RELATIVES and has(title, lead_up[-2])
    if is_relative and not any(word.text in _RELATIVES for word in title):
        return f"it drops {lead_up[-1].text!r}"
    return None


def borrowed_object(title: Words, verb: int, use: Use, story: Evidence) -> str | None:
    """The numbers and names that the title gives to its verb belong to no other in the story."""
    clause = takewhile(
        lambda word: word.tag != Tag.VERB or has(title, word) or word.text.endswith("ing"), use.after
    )
    reach = [*use.before, *clause]
    later = takewhile(lambda word: word.tag != Tag.VERB, title[verb + 1 :])
    owned = [word for word in later if word.is_number]
    if story.is_news:
        objects = [word for word in title[verb + 1 : verb + 2] if not word.is_possessive]
        contrasted = [word for word in title if _includes(_other_clause(title, use), word)]
        owned += filter(story.is_name, objects + contrasted)
    return next(
        (f"{word.text!r} belongs to another verb" for word in owned if not _includes(reach, word)), None
    )


def _other_clause(title: Words, use: Use) -> Words:
    """Return "fell in Peru" of "prices rose in Chile and fell in Peru", if the title lacks its verb."""
    for at, (one, other) in enumerate(pairwise(use.after)):
        if one.text in ("and", "but") and other.tag == Tag.VERB and not has(title, other):
            return use.after[at + 1 :]
    return []


def _includes(words: Words, word: Word) -> bool:
    return not stems_in(words, countries=True).isdisjoint(word.stems)
