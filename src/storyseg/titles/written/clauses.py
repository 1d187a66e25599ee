"""The voice and tense of a title's verb, and the verbs that govern it in the story."""

from itertools import takewhile

from storyseg.titles.tags import Tag
from storyseg.titles.written.evidence import Use
from storyseg.titles.written.verbs import may_be_verb
from storyseg.titles.written.words import BE, NOMINAL, Words, has, stems_in, word_set

_FUTURE = word_set("will to shall")
_INTENDS = word_set("plan expect set go schedul prepar due slate")  # stems that a headline's "to" stands for
_PARTICLES = word_set("out off down against short")  # "ruled out" is not "ruled"
_NEW_CLAUSE = word_set("after while because but")  # no verb before one of these governs what follows it
_ATTITUDES = word_set("think thinks guess wanted")  # verbs that the tagger takes for fillers


def changed_clause(title: Words, verb: int, use: Use) -> str | None:
    """Compare the part of speech, voice, tense and roles of the title's verb with those of its use."""
    ours, own, lead_up = title[verb], use.word, [word.text for word in use.before[-3:]]
    follows_be = not BE.isdisjoint(lead_up) and lead_up[-1] != "to"
    if own.tag in NOMINAL and not (own.may_be_verb or may_be_verb(use) or follows_be):
        return f"{own.text!r} is no verb in the story"
    is_passive = follows_be and not own.text.endswith("ing")
    has_object = bool(title[verb + 1 :]) and title[verb + 1].tag not in (Tag.PREPOSITION, Tag.TO, Tag.OF)
    if is_passive and (own.text != ours.text or (has_object and own.text.endswith("ed"))):
        return f"{own.text!r} is passive in the story"
    if is_passive and _drops_by(title[verb + 1 :], use.after):
        return "it drops 'by'"
    takes_object = (
        bool(use.after) and use.after[0].linked and use.after[0].tag not in (Tag.PREPOSITION, Tag.TO)
    )
    if not is_passive and takes_object and ours.text.endswith("ed") and not has_object:
        return f"{own.text!r} is active in the story"
    if "will" in lead_up and title[verb - 1].text not in _FUTURE:
        return f"{own.text!r} is yet to happen"
    earlier, later = stems_in(use.before, countries=True), stems_in(use.after, countries=True)
    if stems_in(title[:verb]) & (later - earlier) and stems_in(title[verb + 1 :]) & (earlier - later):
        return "its subject and object have changed places"
    if use.after and use.after[0].text in _PARTICLES and not has(title, use.after[0]):
        return f"it drops {use.after[0].text!r}"
    return None


def _drops_by(ours: Words, theirs: Words) -> bool:
    """Tell whether the agent of a passive verb has become its object."""
    by = next((at for at, word in enumerate(theirs[:2]) if word.text == "by"), None)
    if by is None or any(word.text == "by" for word in ours):
        return False
    agent = takewhile(lambda word: word.tag in (Tag.ARTICLE, *NOMINAL), theirs[by + 1 :])
    return any(word.is_content and has(ours, word) for word in agent)


def dropped_verb(title: Words, verb: int, use: Use) -> str | None:
    """Any verb before the title's may govern it, as "refused" does in "refused to resign"."""
    stems, passed_subject = stems_in(title[:verb]), False
    is_finite = not use.word.text.endswith("ing") and use.before[-1:] and use.before[-1].tag != Tag.TO
    for at, word in reversed(list(enumerate(use.before))):
        if passed_subject and word.text in _NEW_CLAUSE:
            break
        following = use.sentence[at + 1]
        governs = word.tag in (Tag.VERB, Tag.PARTICIPLE) or word.text in _ATTITUDES
        governs |= word.may_be_verb and (passed_subject or word.tag == Tag.GERUND)
        governs |= passed_subject and word.is_content and following.text == "that"  # "the idea that"
        governs |= word.may_be_verb and following.tag == Tag.TO and at + 2 == use.at  # "plans to"
        describes = is_finite and not passed_subject and following.text in ("by", "with")  # "a file seen by"
        is_implied = title[verb - 1].text in _FUTURE and not _INTENDS.isdisjoint(word.stems)
        if governs and not (word.hedge or describes or is_implied or has(title, word)):
            return f"it drops {word.text!r}"
        passed_subject |= not stems.isdisjoint(word.stems)
    return None
