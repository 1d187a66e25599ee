"""Which words of a title state something, and where its story states it."""

from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.words import BE, NOMINAL, Word, Words, stems_in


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
    is_joined = word.linked or (previous.is_content and word.text.endswith("ed"))  # "Coach 'doped'"
    is_compound = any(_is_compound(previous, word, use, story) for use in uses)
    return has_subject and is_joined and (word.may_be_verb or is_verb_in_story) and not is_compound


def _is_compound(previous: Word, word: Word, use: Use, story: Evidence) -> bool:
    """Tell whether two words of the title are one noun in the story, as "pay cuts" may be."""
    is_same = use.at and use.word.text == word.text and use.before[-1].stems == previous.stems
    if not is_same or use.word.tag not in NOMINAL:
        return False
    acts = may_be_verb(use) or (use.word.may_be_verb and _opens_clause(use.sentence, use.at - 1))
    return not (story.is_news and acts)


def _opens_clause(sentence: Words, noun: int) -> bool:
    """Tell whether a noun's phrase follows "that" or "say", which makes it a subject."""
    start = phrase_start(sentence, noun)
    return start > 0 and sentence[start - 1].tag == Tag.SAY


def phrase_start(sentence: Words, at: int) -> int:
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
