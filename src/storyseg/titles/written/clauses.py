"""Who does what in a title, compared with the sentence that it comes from."""

from itertools import pairwise, takewhile

from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.words import BE, NOMINAL, Word, Words, has, stems_in, word_set

_FUTURE = word_set("will to shall")
_INTENDS = word_set("plan expect set go schedul prepar due slate")  # stems that a headline's "to" stands for
_PARTICLES = word_set("out off down against short")  # "ruled out" is not "ruled"
_NEW_CLAUSE = word_set("after while because but")  # no verb before one of these governs what follows it
_RELATIVES = word_set("who which that")
_COLLECTIVES = word_set("group number team pair series state city government")  # "a group of X" may be "X"
_HELPERS = (Tag.AUXILIARY, Tag.MODAL, Tag.ADVERB)
_ATTITUDES = word_set("think thinks guess wanted")  # verbs that the tagger takes for fillers


def verbs_of(title: Words, story: Evidence) -> list[int]:
    verbs: list[int] = []
    for at in range(1, len(title)):
        is_object = at - 1 in verbs and all(use.word.tag in NOMINAL for use in story.uses(title[at]))
        if not is_object and _is_verb(title, at, story):
            verbs.append(at)
    return verbs or [at for at in range(1, len(title)) if _is_predicate(title, at, story)]


def _is_predicate(title: Words, at: int, story: Evidence) -> bool:
    """A headline leaves out its "is": "Singer dead", "Market about to crash"."""
    if not (story.is_news and title[at].is_content and stems_in(title[:at])):
        return False
    is_last = not any(word.is_content and word.linked for word in title[at + 1 : at + 2])
    is_adjective = title[at].tag == Tag.ADJECTIVE and title[at].linked and is_last
    return title[at - 1].tag == Tag.TO or (is_adjective and title[at - 1].tag in (Tag.NOUN, Tag.ADVERB))


def _is_verb(title: Words, at: int, story: Evidence) -> bool:
    """Tell whether a word says something of a subject before it. A doubtful one does."""
    word, previous, uses = title[at], title[at - 1], story.uses(title[at])
    if not word.is_content or not any(each.is_content or each.tag == Tag.PRONOUN for each in title[:at]):
        return False
    if _follows_copula(title, at) or previous.tag == Tag.MODAL:
        return True
    is_verb_in_story = bool(uses) and (any if story.is_news else all)(map(may_be_verb, uses))
    if previous.is_possessive:
        return story.is_news and is_verb_in_story and word.tag in (Tag.VERB, Tag.GERUND)
    if story.is_name(word) and not is_verb_in_story:
        return False
    if word.hedge and previous.is_content:  # another word for a hedge has a rule of its own
        return word.hedge > Hedge.SOURCE and word.may_be_verb and is_verb_in_story
    if previous.tag == Tag.TO:
        return word.may_be_verb or is_verb_in_story
    has_subject = previous.is_content or previous.tag in (Tag.PRONOUN, Tag.ADVERB, Tag.DAY, Tag.AUXILIARY)
    is_compound = any(
        use.word.text == word.text
        and use.word.tag in NOMINAL
        and use.at
        and not (story.is_news and may_be_verb(use))
        and use.before[-1].stems == previous.stems
        and not (story.is_news and use.word.may_be_verb and _opens_clause(use.sentence, use.at - 1))
        for use in uses
    )
    return (
        has_subject
        and (word.linked or (previous.is_content and word.text.endswith("ed")))
        and (word.may_be_verb or is_verb_in_story)
        and not is_compound
    )


def _opens_clause(sentence: Words, noun: int) -> bool:
    """Tell whether a noun's phrase follows "that" or "say", which makes it a subject."""
    start = _phrase_start(sentence, noun)
    return start > 0 and sentence[start - 1].tag == Tag.SAY


def _phrase_start(sentence: Words, at: int) -> int:
    """Return where the noun phrase that includes a word starts."""
    while at and sentence[at].linked and sentence[at - 1].tag in NOMINAL:
        at -= 1
    has_article = at and sentence[at].linked and sentence[at - 1].tag in (Tag.ARTICLE, Tag.DETERMINER)
    return at - 1 if has_article else at


def may_be_verb(use: Use) -> bool:
    after_to = bool(use.at) and use.before[-1].tag == Tag.TO and not use.word.spelling.istitle()
    has_object = bool(use.after) and use.after[0].tag in (Tag.ARTICLE, Tag.DETERMINER, Tag.PRONOUN)
    if after_to:
        is_verb = has_object or not use.after or (use.word.may_be_verb and not use.word.text.endswith("s"))
    else:
        is_verb = has_object and use.after[0].linked and use.word.may_be_verb
    return is_verb or use.word.tag in (Tag.VERB, Tag.PARTICIPLE)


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
    start = _phrase_start(before, end)
    is_new_clause = start and (not before[start].linked or before[start - 1].tag in (Tag.SAY, Tag.STOP))
    is_noun = before[end].tag == Tag.NOUN and use.sentence[end + 1].linked
    if (
        is_new_clause
        and is_noun
        and not any(has(title, word) for word in before[start : end + 1] if word.is_content)
    ):
        return f"{before[end].text!r} is the subject"
    return None


def _includes(words: Words, word: Word) -> bool:
    return not stems_in(words, countries=True).isdisjoint(word.stems)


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
    start, following = _phrase_start(sentence, at), sentence[at + 1 :]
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
