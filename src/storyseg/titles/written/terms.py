"""The words, names and numbers of a title, compared with those of its story."""

from collections.abc import Iterator
from itertools import pairwise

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
_NEAR = 5  # words


def additions(title: Words, story: Evidence) -> Iterator[str]:
    if not any(word.is_content and story.uses(word) for word in title):
        yield "it has no word of the story"
    for word in title:
        if word.is_content and not word.hedge and not story.uses(word) and word.text not in _FRAMING:
            yield f"the story lacks {word.text!r}"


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
    return use.before[-1] if use.at and use.word.linked and use.before[-1].text in _QUALIFIERS else None
