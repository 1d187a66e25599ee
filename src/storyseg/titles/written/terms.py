"""The words, names and numbers of a title, compared with those of its story."""

from collections.abc import Iterator
from itertools import pairwise

from storyseg.titles.tags import Tag
from storyseg.titles.written.evidence import Evidence, Use
from storyseg.titles.written.words import Word, Words, has, word_set

# Words that only say how a subject is treated, which a title may add.
_FRAMING = word_set("""
    advice analysis approach background basics benefits building career challenges choosing comparing
    comparison concept creating current debate definition description details difference differences
    discussing discussion early evolution example examples experience experiences explained exploring
    favorite future getting history impact importance insights introducing introduction issues journey latest
    learning lessons life making managing meaning overview perspective process reaction reactions
    relationship role setting started starting state story strategies thoughts tips types understanding
    update updates use using value views work working works""")
_QUALIFIERS = word_set("former vice deputy acting attempted near mock anti non")
_SCALES = word_set("hundred hundreds thousand thousands million millions billion billions trillion percent")
_SHORT_OF = word_set("nearly almost")
# What makes a number a ceiling, or negative. A floor, such as "at least", may go: the title stays true.
_BOUNDS = ("up to", "fewer than", "less than", "no more than", "as many as", "as much as", "at most", "minus")
_CHANGES = word_set("from to by")  # "fell by 5" is not "fell to 5"
_RELATIVE_DATES = word_set("this last next")
_PERIODS = word_set("year month week weekend night morning")
_ASSERTING = word_set("join joins joining than")  # the tagger takes these for fillers
_NOT_A_PLACE = word_set("with against by")
_NEAR = 5  # words


def additions(title: Words, story: Evidence) -> Iterator[str]:
    if not any(word.is_content and story.uses(word) for word in title):
        yield "it has no word of the story"
    for word in title:
        tells = word.is_content or word.tag == Tag.DAY or word.text in _ASSERTING
        if tells and not word.hedge and not story.uses(word) and word.text not in _FRAMING:
            yield f"the story lacks {word.text!r}"
    for one, other in pairwise(title):
        before = {use.before[-1].text for use in story.uses(other) if use.at}
        if one.text in _RELATIVE_DATES and other.text in _PERIODS and one.text not in before:
            yield f"the story lacks '{one.text} {other.text}'"
        if one.text == "in" and story.is_name(other) and before and before <= _NOT_A_PLACE:
            yield f"the story puts nothing in {other.text!r}"


def false_neighbours(title: Words, story: Evidence) -> Iterator[str]:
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
            if all(each and not has(title, each) for each in companions):
                yield f"{word.text!r} loses the word beside it"


def _companion(word: Word, use: Use) -> Word | None:
    """Return the word without which one use of a word would mean something else."""
    if word.is_number and use.after and use.after[0].text in _SCALES:
        return use.after[0]
    if not (use.at and use.word.linked):
        return None
    previous = use.before[-1]
    did_not_happen = previous.text in _SHORT_OF and use.word.tag == Tag.VERB
    return previous if previous.text in _QUALIFIERS or did_not_happen else None


def changed_numbers(title: Words, story: Evidence) -> Iterator[str]:
    """A number keeps its bound and its preposition, and "a million" is not "millions"."""
    for at, word in enumerate(title):
        uses = story.uses(word)
        if word.text in _SCALES and word.text.endswith("s") and uses and all(map(_is_one, uses)):
            yield f"the story lacks {word.text!r}"
        if word.is_number and uses and not any(_introduced_alike(title[:at], use.before) for use in uses):
            yield f"{word.text!r} means something else in the story"


def moved_numbers(title: Words, story: Evidence) -> Iterator[str]:
    """The place that a title gives to a number shares a sentence with it."""
    places = [name for word, name in pairwise(title) if word.text == "in" and story.is_name(name)]
    for word in title:
        if word.is_number:
            sentences = {use.number for use in story.uses(word)}
            for place in places:
                if sentences.isdisjoint(use.number for use in story.uses(place)):
                    yield f"the story does not put {word.text!r} in {place.text!r}"


def _is_one(use: Use) -> bool:
    return bool(use.at) and use.before[-1].text in ("a", "one", "1")


def _introduced_alike(ours: Words, theirs: Words) -> bool:
    if _bound(ours) or _bound(theirs):
        return _bound(ours) == _bound(theirs)
    prepositions = {words[-1].text for words in (ours, theirs) if words}
    return len(prepositions & _CHANGES) < 2


def _bound(before: Words) -> str | None:
    lead_up = " ".join(["", *(word.text for word in before[-3:])])
    return next((bound for bound in _BOUNDS if lead_up.endswith(f" {bound}")), None)
