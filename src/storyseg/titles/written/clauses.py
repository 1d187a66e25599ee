"""Who does what in a title, compared with the sentence that it comes from."""

from storyseg.titles.tags import Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.words import BE, NOMINAL, Words, has, stems_in, word_set

_FUTURE = word_set("will to shall")
_INTENDS = word_set("plan expect set go schedul prepar due slate")  # stems that a headline's "to" stands for
_PARTICLES = word_set("out off down against")  # "ruled out" is not "ruled"
_NEW_CLAUSE = word_set("after while because but")  # no verb before one of these governs what follows it
_ATTITUDES = word_set("think thinks guess wanted")  # verbs that the tagger takes for fillers


def verbs_of(title: Words, story: Evidence) -> list[int]:
    verbs: list[int] = []
    for at in range(1, len(title)):
        is_object = at - 1 in verbs and all(use.word.tag in NOMINAL for use in story.uses(title[at]))
        if not is_object and _is_verb(title, at, story):
            verbs.append(at)
    return verbs


def _is_verb(title: Words, at: int, story: Evidence) -> bool:
    """Tell whether a word says something of a subject before it. A doubtful one does."""
    word, previous, uses = title[at], title[at - 1], story.uses(title[at])
    if not word.is_content or not any(each.is_content or each.tag == Tag.PRONOUN for each in title[:at]):
        return False
    if _follows_copula(title, at) or previous.tag == Tag.MODAL:
        return True
    is_verb_in_story = bool(uses) and (any if story.is_news else all)(map(may_be_verb, uses))
    if previous.is_possessive or (story.is_name(word) and not is_verb_in_story):
        return False
    if word.hedge and previous.is_content:
        return False  # hedges have a rule of their own
    if previous.tag == Tag.TO:
        return word.may_be_verb or is_verb_in_story
    has_subject = previous.is_content or previous.tag in (Tag.PRONOUN, Tag.ADVERB, Tag.DAY, Tag.AUXILIARY)
    is_compound = any(
        use.word.text == word.text
        and use.word.tag in NOMINAL
        and use.at
        and use.before[-1].stems == previous.stems
        for use in uses
    )
    return word.linked and has_subject and (word.may_be_verb or is_verb_in_story) and not is_compound


def may_be_verb(use: Use) -> bool:
    after_to = bool(use.at) and use.before[-1].tag == Tag.TO and not use.word.spelling.istitle()
    has_object = bool(use.after) and use.after[0].tag in (Tag.ARTICLE, Tag.DETERMINER, Tag.PRONOUN)
    return use.word.tag in (Tag.VERB, Tag.PARTICIPLE) or (after_to and has_object)


def _follows_copula(title: Words, at: int) -> bool:
    """As in "X is dead" and "X is a fraud"."""
    others = [word for word in title[:at] if word.tag not in (Tag.ARTICLE, Tag.DETERMINER, Tag.ADVERB)]
    return bool(others) and others[-1].text in BE


def first_statement(title: Words, verb: int, story: Evidence) -> Use | None:
    """Return the first use of the title's verb that has the title's subject before it."""
    subject = stems_in(title[:verb])
    uses = story.uses(title[verb])
    return next((use for use in uses if not subject or subject & stems_in(use.before, countries=True)), None)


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
    takes_object = bool(use.after) and use.after[0].linked and use.after[0].tag != Tag.PREPOSITION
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
        describes = is_finite and not passed_subject and following.text in ("by", "with")  # "a file seen by"
        is_implied = title[verb - 1].text in _FUTURE and not _INTENDS.isdisjoint(word.stems)
        if governs and not (word.hedge or describes or is_implied or has(title, word)):
            return f"it drops {word.text!r}"
        passed_subject |= not stems.isdisjoint(word.stems)
    return None
