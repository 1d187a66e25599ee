"""The quick titler: a title and keywords for each story, from its own words."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from storyseg.document import Document
from storyseg.titles import cjk
from storyseg.titles.candidates import LONGEST
from storyseg.titles.claims import Claims
from storyseg.titles.lexicon import bare, key_of
from storyseg.titles.lists import MOST_PARTS, NO_PART, joined
from storyseg.titles.ranker import Ranker, bundled_ranker
from storyseg.titles.shortlist import Shortlist
from storyseg.titles.tagger import Tokens, batches
from storyseg.titles.tags import Tag, function_words
from storyseg.titles.terms import MOST_KEYWORDS, Terms, keyword_spans
from storyseg.transcript import Sentence
from storyseg.vocabulary import LazyPattern, is_spaced

_NOT = LazyPattern("ไม่|เท็จ|ปลอม|ບໍ່|មិន|မဟုတ်")  # or "false", in Thai, Lao, Khmer and Burmese
_GLIMPSE = 6  # characters that do in a script such as Thai, where more could be a clause


def name_stories(
    stories: Iterable[Sequence[Sentence]], ranker: Ranker | None = None
) -> list[tuple[str, tuple[str, ...]]]:
    """Return each story's title and keywords. A title is used once, if the story offers another.

    Args:
        stories: The sentences of each story of one programme, in order. Each has at least one.
        ranker: A title model, in place of the bundled one.
    """
    ranker = ranker or bundled_ranker()
    names: list[tuple[str, tuple[str, ...]]] = []
    taken: set[frozenset[str]] = set()
    for language, batch in batches(list(map(Document.of, stories))):
        tokens = ranker.tagger.tag(batch, language)
        terms = Terms(tokens)
        salience = ranker.terms.probability(terms.features())
        claims = Claims.of(tokens)
        found = Shortlist(terms, salience, claims)
        order = found.ranked(ranker.candidates.score(found.features()))
        edges = np.searchsorted(found.story, np.arange(len(batch) + 1)).tolist()
        wording = Wording(tokens, ranker.mixed_case)
        keywords = _keywords(wording, keyword_spans(terms, salience, claims))
        for story, (start, stop) in enumerate(pairwise(edges)):
            ranked: Iterable[str] = chain(_titles(found, order[start:stop], wording), keywords[story])
            if not tokens.has_lexicon:  # where a lone name wins for lack of rivals
                ranked = (title for title in ranked if " " in title or title in keywords[story][:2])
            listed = (_with_keywords(title, batch[story], keywords[story], language) for title in ranked)
            offered = chain(listed, _last_resorts(batch[story]))
            titles = (_capitalised(title) for title in offered if len(title) <= LONGEST)
            names.append((_fresh(titles, taken, function_words(language)), tuple(keywords[story])))
    return names


class Wording:
    """From tokens to text. It keeps the case of a sentence that has both, and else takes the lexicon's."""

    def __init__(self, tokens: Tokens, mixed_case: Mapping[str, str]) -> None:
        self.tokens, self._mixed_case = tokens, mixed_case
        needless_capital = tokens.initial & tokens.words["capitalised"] & ~tokens.names & tokens.has_lexicon
        self._recase = ~tokens.cased | needless_capital

    def phrase(self, first: int, last: int) -> str:
        if first == last and not self._recase[first]:  # as most keywords are
            text = self.tokens.spellings[self.tokens.ids[first]]
        else:
            text = self._text(first, last)
        return bare(text).removesuffix("'s").removesuffix("’s")

    def title(self, first: int, last: int, is_sentence: bool) -> str:
        """A sentence keeps every mark but its full stop."""
        if not is_sentence:
            return self.phrase(first, last)
        tokens = self.tokens
        one, other = tokens.sentence[[first, last]].tolist()
        if tokens.language == cjk.CJK:
            return _without_stop("".join(tokens.text.texts[one : other + 1]))
        if one < other:
            stop = int(tokens.sentence_lasts[one])
            return f"{self._text(first, stop)} {_capitalised(self.title(stop + 2, last, True))}"
        text = self._text(first, last).removesuffix(",")
        if text[0] in '"“' and text[-2:] in ('?"', "?”") and '"' not in text[1:-1]:
            text = text[1:-1]
        return _without_stop(text)

    def _text(self, first: int, last: int) -> str:
        texts = self.tokens.texts(first, last)
        if self.tokens.language == cjk.CJK:
            return cjk.unpair(texts)
        if self._recase[first]:
            count = 1 if self.tokens.cased[first] else len(texts)
            texts[:count] = map(self._recased, range(first, first + count), texts)
        return " ".join(texts)

    def _recased(self, at: int, text: str) -> str:
        tokens, word, text = self.tokens, self.tokens.words.row(at), text.lower()
        stem = bare(text).removesuffix("'s").removesuffix("’s")
        if word["known"]:
            in_name = tokens.names[at - 1] or tokens.names[at + 1]  # "the minister", but "Minister Lee"
            named = word["capital"] > (0.5 if in_name else 0.85)
        else:  # a noun that the lexicon lacks is likely to be a name
            named = tokens.has_lexicon and tokens.tags[at] == Tag.NOUN and stem.isalpha()
        if not named:
            return text
        if word["all capitals"] > word["capital"] / 2:
            return text.replace(stem, stem.upper(), 1)
        capitalised = "-".join(map(str.capitalize, stem.split("-")))
        return text.replace(stem, self._mixed_case.get(key_of(stem), capitalised), 1)


def _titles(found: Shortlist, ranked: np.ndarray, wording: Wording) -> Iterator[str]:
    """Yield a story's candidates in words."""
    for at in map(int, ranked):
        if found.statement[at] or found.question[at]:
            yield wording.title(found.first.item(at), found.last.item(at), is_sentence=True)
        else:
            parts = [part for part in found.parts[at].tolist() if part != NO_PART]
            spans = [(found.first.item(part), found.last.item(part)) for part in parts]
            yield joined(wording.tokens, spans, wording.phrase)


def _with_keywords(title: str, story: Document, keywords: Sequence[str], language: str) -> str:
    """Add keywords to a title of one word. None shares a sentence with another: that could be its claim."""
    if " " in title or (language == cjk.CJK and title not in keywords):
        return title
    sentences, parts = [text.lower() for text in story.texts], [title]
    for keyword in keywords:
        with_it = [text for text in sentences if keyword.lower() in text]
        if not any(part.lower() in text for text in with_it for part in parts):
            parts.append(keyword)
    return ("；" if language == cjk.CJK else "; ").join(parts[:MOST_PARTS])


def _fresh(titles: Iterator[str], taken: set[frozenset[str]], small_words: Container[str]) -> str:
    """Return the first title whose main words no other has, or else the first."""
    best = ""
    for title in titles:
        best = best or title
        gist = frozenset(word.rstrip("s;") for word in title.lower().split() if word not in small_words)
        if gist not in taken:
            taken.add(gist)
            return title
    return best


def _capitalised(text: str) -> str:
    word = text.partition(" ")[0]
    start = len(word) - len(word.lstrip("\"'“‘„«¿¡"))
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :] if word.islower() else text


def _without_stop(sentence: str) -> str:
    return sentence if sentence[-3:-2] == "." else sentence.rstrip(".。।۔ ") or sentence  # "U.S." keeps it


def _last_resorts(story: Document) -> Iterator[str]:
    """Yield titles for a story with no candidate or keyword: all its text, or its first words."""
    yield _without_stop(story.text)
    word = story.text.partition(" ")[0]
    if is_spaced(word):
        yield word
    # In Thai and its like a space ends a sentence. Each keeps the next, and none is left before a negation.
    runs = story.text[: 2 * LONGEST].split()
    for count in range(len(runs) - 1, 1, -1):
        if not (is_spaced(word) or cjk.has_characters(word)) and not _NOT.search(runs[count]):
            yield " ".join(runs[:count]) + "…"
    yield word[: 2 if cjk.has_characters(word) else _GLIMPSE] + "…"


def _keywords(wording: Wording, spans: list[tuple[int, int, int]]) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in wording.tokens.firsts]
    for story, first, last in spans:
        chosen = found[story]
        if len(chosen) < MOST_KEYWORDS:
            keyword = wording.phrase(first, last)
            if keyword.rpartition(" ")[2].lower() not in " ".join(chosen).lower().split():
                chosen.append(keyword)
    return found
