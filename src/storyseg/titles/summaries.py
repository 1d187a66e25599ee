"""Extractive summaries: one or two whole sentences of each story, as they were said."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from storyseg.document import Document
from storyseg.story import Story
from storyseg.titles.claims import Claims
from storyseg.titles.context import NONE, Context
from storyseg.titles.ranker import Ranker, bundled_ranker
from storyseg.titles.readability import Readability
from storyseg.titles.tagger import Tokens, batches
from storyseg.titles.tags import Tag
from storyseg.titles.terms import Terms
from storyseg.vocabulary import letters_of

LONGEST = 500  # characters; one of Chinese or Japanese counts as three
_COMFORTABLE = 220  # characters, beyond which each costs more
_SHORTLIST = 10  # sentences of a story that are tried in pairs
_LIKELY_START = 0.8  # the certainty of a predicted sentence start
_SCRIPTED = 0.06  # the share of pronouns below which a story reads like news

# A summary's score is the root of its terms' salience, where the story's richest sentence has 1, with
# these added. They were chosen on dev.
WEIGHTS = {
    "fillers": -0.15,
    "courtesy": -0.8,
    "question": -0.1,
    "fragment": -0.4,
    "unfinished": -0.5,
    "small words": -0.04,
    "references": -0.04,
    "personal": -0.015,
    "sound bite": -0.5,
    "dangling": -1.0,
    "connected": -0.15,
    "loose edge": -0.4,
    "comment left out": -0.15,
    "late": -0.01,
    "news lead": 0.6,
    "news late": -0.1,
    "gap": -0.05,
    "news gap": -0.2,
    "characters": -0.0002,
    "excess characters": -0.0012,
    "title again": -2.0,
}


def with_summaries(stories: Sequence[Story], ranker: Ranker | None = None) -> list[Story]:
    """Return the stories of one programme, with a summary for each that has none.

    A story keeps none if a person removed it, or if no sentences within `LONGEST` are faithful alone.

    Args:
        stories: In order, with their titles, which a summary avoids repeating.
        ranker: A title model, in place of the bundled one. It tells which terms are salient.
    """
    done = list(stories)
    wanted = {at for at, story in enumerate(done) if not story.summary and "summary" not in story.edited}
    if not wanted:
        return done
    ranker = ranker or bundled_ranker()
    spoken = [at for at, story in enumerate(done) if story.text.strip()]
    places = iter(spoken)
    for language, batch in batches([done[at].sentences for at in spoken]):
        chooser = _Chooser(ranker.tagger.tag(batch, language), ranker)
        for number, (sentences, at) in enumerate(zip(batch, places, strict=False)):
            if at not in wanted:
                continue
            summary = chooser.summary(number, done[at].title)
            if summary is None:  # in bare text, each piece can seem to need the next
                tokens = ranker.tagger.tag([_with_likely_starts(sentences)], language)
                summary = _Chooser(tokens, ranker).summary(0, done[at].title)
            done[at] = replace(done[at], summary=summary)
    return done


def _with_likely_starts(sentences: Document) -> Document:
    """Take the likeliest of the predicted sentence starts for sure ones."""
    certainty = sentences.rows["certainty"]
    return sentences.with_fields(certainty=np.where(certainty >= _LIKELY_START, 1, certainty))


class _Chooser:
    """Scores the sentences of some stories in one language. A sentence is an index into `tokens.text`."""

    def __init__(self, tokens: Tokens, ranker: Ranker) -> None:
        terms, claims = Terms(tokens), Claims.of(tokens)
        self._texts, self._speakers = tokens.text.texts, tokens.text.rows["speaker"]
        self._sure_start = claims.sure_start
        self._context, self._readability = Context.of(tokens, claims), Readability.of(tokens, claims)
        story = tokens.story[tokens.sentence_firsts]
        self._edges = np.searchsorted(story, np.arange(len(tokens.firsts) + 1)).tolist()
        self._sizes = np.array([_size(text) for text in self._texts])

        salience = ranker.terms.probability(terms.features()) * np.sqrt(terms.counts)
        uses = np.unique(tokens.sentence[terms.uses] * max(len(salience), 1) + terms.term_of)
        sentence, term = np.divmod(uses, max(len(salience), 1))
        self._terms = np.split(term, np.searchsorted(sentence, np.arange(1, len(story))))
        weights = np.bincount(sentence, salience[term], len(story))
        richest = np.maximum.reduceat(
            weights * np.minimum(_COMFORTABLE / (self._sizes + 1), 1), self._edges[:-1]
        )
        self._share = salience / (richest[terms.story] + 1e-9)
        self._coverage = np.sqrt(weights / (richest[story] + 1e-9))

        pronouns = terms.story_features["pronoun share"]
        news = (np.minimum(pronouns, np.median(pronouns)) < _SCRIPTED)[story]
        # "Taxes will double." is short, but it is the lead, and what follows leans on it.
        brief_lead = news & claims.leads & claims.whole & self._readability.clause
        brief_lead &= tokens.tags[tokens.sentence_firsts] != Tag.PRONOUN
        faults = self._readability.faults | {"fragment": self._readability.faults["fragment"] & ~brief_lead}
        substantial = ~(faults["courtesy"] | faults["fragment"])
        earlier = substantial.cumsum() - substantial
        place = earlier - earlier[np.searchsorted(story, story)]
        self._news, self._lead = news, news & substantial & (place == 0)
        # In a story as short as news, even a late "this" or "also" is likely to point at the lead.
        self._dangling = self._readability.dangling | (news & (faults["references"] > 0) & ~self._lead)
        self._dangling &= ~self._lead
        features = faults | {
            "sound bite": news & (faults["personal"] > 0),
            "late": np.log1p(place),
            "news late": np.log1p(place) * news,
            "characters": self._sizes,
        }
        self._merit = np.sum([WEIGHTS[name] * values for name, values in features.items()], axis=0)

    def summary(self, story: int, title: str) -> str | None:
        """Return the best faithful summary of a story, if it has one."""
        sentences = range(self._edges[story], self._edges[story + 1])
        for tried in (self._shortlist(sentences), sentences):
            faithful = [chosen for chosen in self._candidates(tried, sentences) if self._is_faithful(chosen)]
            if faithful:
                best = max(faithful, key=lambda chosen: self._score(chosen, letters_of(title)))
                return Document.of_texts([" ".join(self._texts[at].split()) for at in best]).text
        return None

    def _shortlist(self, sentences: range) -> list[int]:
        """Return a story's opening, and the sentences that promise most by themselves."""
        own = slice(sentences.start, sentences.stop)
        promise = self._coverage[own] + self._merit[own] + WEIGHTS["dangling"] * self._dangling[own]
        promise += WEIGHTS["excess characters"] * np.maximum(self._sizes[own] - _COMFORTABLE, 0)
        needs = (self._context.frame[own] != NONE) | (self._context.retraction[own] != NONE)
        order = np.argsort(-promise, kind="stable")
        best = [*order[:_SHORTLIST], *order[~needs[order]][: _SHORTLIST // 2]]
        return sorted({*sentences[:4], *(sentences[at] for at in best)})

    def _candidates(self, tried: Sequence[int], sentences: range) -> Iterator[tuple[int, ...]]:
        """Yield each sentence alone, with a neighbour and with what it needs; and a shortlist's pairs."""
        context = self._context
        for at in tried:
            yield (at,)
            for other in (at - 1, at + 1, int(context.frame[at]), int(context.retraction[at])):
                if other in sentences:
                    yield min(at, other), max(at, other)
        if tried is not sentences:
            yield from combinations(tried, 2)

    def _is_faithful(self, chosen: tuple[int, ...]) -> bool:
        """Tell whether the sentences fit, and hold all that frames them or takes them back."""
        context, first, last = self._context, chosen[0], chosen[-1]
        if not 0 < sum(self._sizes[at] + 1 for at in chosen) - 1 <= LONGEST:
            return False
        if context.quoted[first] or context.open_quote[last]:
            return False
        if last > first + 1 and not self._may_skip(first, last):
            return False
        for at in chosen:
            if context.frame[at] not in (NONE, *chosen):
                return False
            # The comment on a sentence that is itself a comment may go, or no chain of them would end.
            excused = at == context.retraction[first] and not context.denied[at]
            if context.retraction[at] not in (NONE, *chosen) and not excused:
                return False
        return True

    def _may_skip(self, first: int, last: int) -> bool:
        """With sentences left out between them, the second must not seem to speak of the first."""
        context, readability = self._context, self._readability
        if context.open_quote[first] or context.quoted[last]:
            return False
        if context.retraction[first] == last:
            return True
        answers = readability.faults["question"][first] or self._speakers[first] != self._speakers[last]
        refers = readability.dangling[last] or readability.connected[last]
        return bool(self._sure_start[first + 1] and not answers and not refers)

    def _score(self, chosen: tuple[int, ...], title: str) -> float:
        context, first, last = self._context, chosen[0], chosen[-1]
        covered = {term for at in chosen for term in self._terms[at].tolist()}
        features = {
            "dangling": self._dangling[first],
            "connected": self._readability.connected[first],
            "loose edge": int(context.loose_start[first]) + int(context.loose_end[last]),
            "comment left out": context.retraction[last] != NONE,
            "news lead": self._lead[first],
            "gap": last > first + 1,
            "news gap": last > first + 1 and self._news[first],
            "excess characters": max(sum(self._sizes[at] for at in chosen) - _COMFORTABLE, 0),
            "title again": _repeats(" ".join(self._texts[at] for at in chosen), title),
        }
        score = np.sqrt(self._share[list(covered)].sum()) + sum(self._merit[at] for at in chosen)
        return float(score + sum(WEIGHTS[name] * value for name, value in features.items()))


def _size(text: str) -> int:
    """Count characters, and those of scripts that write a syllable or word in one as three."""
    return len(text) if text.isascii() else sum(3 if "\u2e80" <= letter <= "\ud7af" else 1 for letter in text)


def _repeats(summary: str, title: str) -> bool:
    """Tell whether a title, given as `letters_of` it, holds all or most of a summary."""
    letters = letters_of(summary)
    return letters in title or (title in letters and len(title) > 0.7 * len(letters))
