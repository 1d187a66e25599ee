"""Choosing each story's title among the model's drafts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

import numpy as np

from storyseg.document import Document
from storyseg.errors import ModelError, needs_extra
from storyseg.outputs import digest
from storyseg.progress import progress
from storyseg.story import Story
from storyseg.titles.candidates import LONGEST
from storyseg.titles.ranker import bundled_ranker
from storyseg.titles.tags import Tag
from storyseg.titles.titler import Heading, QuickTitler
from storyseg.titles.written.digest import digests
from storyseg.titles.written.evidence import Evidence, read
from storyseg.titles.written.faithful import fault
from storyseg.titles.written.hedges import with_source
from storyseg.titles.written.t5 import ADAPTER, ARCHITECTURE, T5, Draft
from storyseg.titles.written.words import Words, sentences_of, stems_in
from storyseg.weights.folder import ModelFolder, opening

_WORD = re.compile(r"(?:\w\.){2,}|\w+(?:['.-]\w+)*")
_OPEN_ABBREVIATION = re.compile(r"\b[^\W\d]\.[^\W\d]$")  # "U.S"
_LEAST_WORDS = 15  # of a story: a shorter one is its own title
# The weights in a draft's rank, chosen on dev.
_AGREEMENT, _FLUENCY, _TITLE_STEMS = 0.15, 0.05, 3.5
_CANNOT_END = (Tag.ARTICLE, Tag.DETERMINER, Tag.OF, Tag.TO, Tag.AND)
_opening = Lock()


class WrittenTitler:
    """Writes titles in English. Other languages, and stories with no faithful draft, get the quick titler's.

    Args:
        adapter: A folder that `train` wrote for the architecture `written-titles`.
    """

    def __init__(self, adapter: Path) -> None:
        folder = ModelFolder.open(adapter.absolute())
        if folder.architecture != ARCHITECTURE:
            raise ModelError(f"{adapter}: makes no titles: it is a {folder.architecture} model")
        with needs_extra("titles", "--titles written"):
            if not find_spec("ctranslate2"):  # which is slow to import, and of no use in other languages
                raise ModuleNotFoundError(name="ctranslate2")
        self.path = folder.path
        with opening(adapter):
            self.identity = digest((adapter / ADAPTER).read_bytes())

    def headings(self, stories: Sequence[Story]) -> list[Heading]:
        headings = QuickTitler().headings(stories)
        numbers = [number for number, story in enumerate(stories) if _can_be_written(story.sentences)]
        if not numbers:
            return headings
        with _opening:
            model = _open(self.path, self.identity)
        documents = [stories[number].sentences for number in numbers]
        taken: set[frozenset[str]] = set()
        with progress("Writing titles", len(numbers)) as advance:
            for number, drafts, story in zip(
                numbers, model.drafts(digests(documents)), read(documents), strict=True
            ):
                for title, gist in faithful_titles(drafts, story):
                    if gist not in taken:
                        taken.add(gist)
                        headings[number] = headings[number]._replace(title=title)
                        break
                advance(1)
        return headings


@lru_cache(maxsize=1)
def _open(path: Path, identity: str) -> T5:
    return T5(ModelFolder.open(path), identity)


def _can_be_written(story: Document) -> bool:
    return bool(story) and story.word_counts.sum() >= _LEAST_WORDS and story.language.code == "en"


def faithful_titles(drafts: Sequence[Draft], story: Evidence) -> Iterator[tuple[str, frozenset[str]]]:
    """Yield the drafts that pass the check, the best first, each with its stems."""
    for title, words in ranked(drafts, story):
        if fault(words, story):
            title = with_source(title, words, story) or ""
            if not 0 < len(title) <= LONGEST or fault(tagged([title])[0], story):
                continue
        yield title, frozenset(stems_in(words))


def tagged(titles: Sequence[str]) -> list[Words]:
    return sentences_of(bundled_ranker().tagger.tag([Document.of_texts(titles)], "en"))


def ranked(drafts: Sequence[Draft], story: Evidence) -> list[tuple[str, Words]]:
    """Return the well-formed drafts, by the overlap with a publisher's title that each can expect.

    The chance that such a title has a stem is a mean of two opinions: the drafts', and the quick titler's.
    """
    drafts = [draft for draft in drafts if " " in draft.title and len(draft.title) <= LONGEST]
    if not drafts:
        return []
    titles = [_in_case_of(draft.title, story) for draft in drafts]
    words = tagged(titles)
    stems = list(map(stems_in, words))
    fluency = np.array([draft.score / draft.tokens for draft in drafts])
    votes = np.exp(fluency) / np.exp(fluency).sum()

    def chance(stem: str) -> float:
        agreed = votes @ np.array([stem in each for each in stems])
        return _AGREEMENT * agreed + (1 - _AGREEMENT) * story.salience.get(stem, 0)

    overlaps = np.array([2 * sum(map(chance, sorted(each))) / (len(each) + _TITLE_STEMS) for each in stems])
    order = np.argsort(-(overlaps + _FLUENCY * fluency), kind="stable").tolist()
    return [(titles[at], words[at]) for at in order if _is_well_formed(titles[at], words[at])]


def _in_case_of(title: str, story: Evidence) -> str:
    """Spell each word as the story does, and open with a capital."""
    title = _OPEN_ABBREVIATION.sub(r"\g<0>.", " ".join(title.split()))
    title = _WORD.sub(lambda word: story.spelling(word[0]), title)
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title


def _is_well_formed(title: str, words: Words) -> bool:
    """It closes what it opens, repeats no word, and speaks of nobody by a pronoun alone."""
    content = [word.stems for word in words if word.is_content]
    is_closed = title.count("(") == title.count(")") and title.count('"') % 2 == 0
    is_whole = words[-1].tag not in _CANNOT_END and words[0].tag != Tag.PRONOUN
    return is_closed and is_whole and len(set(content)) == len(content)
