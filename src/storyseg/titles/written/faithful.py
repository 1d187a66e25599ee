"""Whether a written title says only what its story does.

A title may choose among the story's words and reorder its nouns. It may bring no name, number or event of its
own. If it states something, one sentence must state that too, with the same sources, conditions and denials.
The rules go by words and their order, so they refuse many fair paraphrases: another draft then has its turn.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.words import BE, NOMINAL, Word, Words, stems_in, word_set

# Words that only say how a subject is treated, which a title may add.
_FRAMING = word_set("""
    advice analysis approach background basics benefits building career challenges choosing comparing
    comparison concept creating current debate definition description details difference differences
    discussing discussion early evolution example examples experience experiences explained exploring
    favorite future getting history impact importance insights introducing introduction issues journey latest
    learning lessons life making managing meaning overview perspective process reaction reactions
    relationship role setting started starting state story strategies thoughts tips types understanding
    update updates use using value views work working works""")
_SOURCES = (Hedge.SOURCE, Hedge.ALLEGATION)
_FUTURE = word_set("will to shall")
_INTENDS = word_set("plan expect set go schedul prepar due slate")  # stems that a headline's "to" stands for
_PARTICLES = word_set("out off down against")  # "ruled out" is not "ruled"
_QUALIFIERS = word_set("former vice deputy acting attempted near mock anti non")
_SCALES = word_set("hundred hundreds thousand thousands million millions billion billions trillion percent")
_NEW_CLAUSE = word_set("after while because but")  # no verb before one of these governs what follows it
_ATTITUDES = word_set("think thinks guess wanted")  # verbs that the tagger takes for fillers
_CONDITIONS = word_set("if unless whether according")
_NEAR = 5  # words


def fault(title: Words, story: Evidence) -> str | None:
    """Return the first way in which a title departs from its story, or None if it is faithful."""
    return next(filter(None, _faults(title, story)), None)


def _faults(title: Words, story: Evidence) -> Iterator[str | None]:
    yield from _additions(title, story)
    yield from _false_neighbours(title, story)
    closest = _closest_sentences(title, story)
    yield from _added_hedges(title, [story.sentences[number] for number in closest])
    if story.is_news and any(word.colon and story.is_name(word) for word in title):
        speakers = (
            sentence[:at]
            for sentence in story.sentences
            for at, word in enumerate(sentence)
            if word.hedge in _SOURCES
        )
        if not any(_opens_with_source(title, speaker) for speaker in speakers):
            yield "it adds a source"
    verbs = _verbs(title, story)
    for at in verbs:
        # Only the first counts, since a later sentence may be the rest of what a source says.
        if use := _first_statement(title, at, story):
            yield _changed_clause(title, at, use) or _dropped_verb(title, at, use)
            yield _dropped_hedge(
                title, use.sentence, {Hedge.CONDITION, Hedge.NEGATION, Hedge.DENIAL, *_SOURCES}
            )
            if not story.stands[use.number] and not any(word.hedge >= Hedge.NEGATION for word in title):
                yield "the story may take it back"
        else:
            yield f"no sentence says {title[at].text!r} of that subject"
    if not verbs:
        yield _doubted_nouns(title, closest, story)


def _additions(title: Words, story: Evidence) -> Iterator[str]:
    if not any(word.is_content and story.uses(word) for word in title):
        yield "it has no word of the story"
    for word in title:
        if word.is_content and not word.hedge and not story.uses(word) and word.text not in _FRAMING:
            yield f"the story lacks {word.text!r}"


def _false_neighbours(title: Words, story: Evidence) -> Iterator[str]:
    """A number keeps its scale and what it counts, a first name its surname, and "former" its noun."""
    for one, other in pairwise(title):
        if other.linked and other.is_content:
            pairs = ((a, b) for a in story.uses(one) for b in story.uses(other) if a.number == b.number)
            if one.is_number or one.text in _SCALES:
                joined = any(abs(a.at - b.at) <= _NEAR for a, b in pairs)
            else:
                joined = not (story.is_first_name(one) and story.is_name(other)) or any(pairs)
            if not joined:
                yield f"the story does not join {one.text!r} and {other.text!r}"
    for word in title:
        if word.is_content and (uses := story.uses(word)):
            companions = (_companion(word, use) for use in uses)
            if all(each and not _has(title, each) for each in companions):
                yield f"{word.text!r} loses the word beside it"


def _companion(word: Word, use: Use) -> Word | None:
    """Return the word without which one use of a word would mean something else."""
    if word.is_number and use.after and use.after[0].text in _SCALES:
        return use.after[0]
    return use.before[-1] if use.at and use.word.linked and use.before[-1].text in _QUALIFIERS else None


def _closest_sentences(title: Words, story: Evidence) -> list[int]:
    """Return the sentences that have the most of the title's content words."""
    numbers = ({use.number for use in story.uses(word)} for word in title if word.is_content)
    counts = Counter(number for each in numbers for number in each)
    most = max(counts.values())
    return sorted(number for number, count in counts.items() if count == most)


def _added_hedges(title: Words, sentences: list[Words]) -> Iterator[str]:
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


def _verbs(title: Words, story: Evidence) -> list[int]:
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
    is_verb_in_story = bool(uses) and (any if story.is_news else all)(map(_may_be_verb, uses))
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


def _may_be_verb(use: Use) -> bool:
    after_to = bool(use.at) and use.before[-1].tag == Tag.TO and not use.word.spelling.istitle()
    has_object = bool(use.after) and use.after[0].tag in (Tag.ARTICLE, Tag.DETERMINER, Tag.PRONOUN)
    return use.word.tag in (Tag.VERB, Tag.PARTICIPLE) or (after_to and has_object)


def _follows_copula(title: Words, at: int) -> bool:
    """As in "X is dead" and "X is a fraud"."""
    others = [word for word in title[:at] if word.tag not in (Tag.ARTICLE, Tag.DETERMINER, Tag.ADVERB)]
    return bool(others) and others[-1].text in BE


def _first_statement(title: Words, verb: int, story: Evidence) -> Use | None:
    """Return the first use of the title's verb that has the title's subject before it."""
    subject = stems_in(title[:verb])
    uses = story.uses(title[verb])
    return next((use for use in uses if not subject or subject & stems_in(use.before, countries=True)), None)


def _changed_clause(title: Words, verb: int, use: Use) -> str | None:
    """Compare the part of speech, voice, tense and roles of the title's verb with those of its use."""
    ours, own, lead_up = title[verb], use.word, [word.text for word in use.before[-3:]]
    follows_be = not BE.isdisjoint(lead_up) and lead_up[-1] != "to"
    if own.tag in NOMINAL and not (own.may_be_verb or _may_be_verb(use) or follows_be):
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
    if use.after and use.after[0].text in _PARTICLES and not _has(title, use.after[0]):
        return f"it drops {use.after[0].text!r}"
    return None


def _dropped_verb(title: Words, verb: int, use: Use) -> str | None:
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
        if governs and not (word.hedge or describes or is_implied or _has(title, word)):
            return f"it drops {word.text!r}"
        passed_subject |= not stems.isdisjoint(word.stems)
    return None


def _doubted_nouns(title: Words, closest: list[int], story: Evidence) -> str | None:
    """A noun can state a claim too: "bridge collapse". Names alone do not, and talk supposes all the time."""
    shared = [word for word in title if word.is_content and _has(story.sentences[closest[0]], word)]
    if len(shared) < 2 or all(map(story.is_name, shared)):
        return None
    if not story.is_news:
        faults = [_dropped_hedge(title, story.sentences[number], {Hedge.DENIAL}) for number in closest]
        return faults[0] if all(faults) else None
    if story.denied[closest[0]] and not any(word.hedge >= Hedge.NEGATION for word in title):
        return "the story denies it"
    return _dropped_hedge(
        title, story.sentences[closest[0]], {Hedge.ALLEGATION, Hedge.CONDITION, Hedge.NEGATION}
    )


def _dropped_hedge(title: Words, sentence: Words, kinds: set[int]) -> str | None:
    """Name a hedge of those kinds that bears on the title's words in a sentence, and that the title lacks."""
    last = max((at for at, word in enumerate(sentence) if word.is_content and _has(title, word)), default=0)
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


def _has(words: Words, word: Word) -> bool:
    return any(stem in each.stems for each in words for stem in word.stems)


def with_source(title: str, words: Words, story: Evidence) -> str | None:
    """Return a title with the source that its sentence opens with: "Bridge collapses, officials say"."""
    verbs = _verbs(words, story)
    use = _first_statement(words, verbs[0], story) if verbs else None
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
    if not 0 < len(speaker) <= _NEAR or not all(word.tag in (*NOMINAL, Tag.OF) for word in speaker):
        return None
    return f"{title}, {' '.join(story.spelling(word.text) for word in speaker)} {verb_said}"
