"""Each story's most promising candidates for its title, and the evidence by which they are ranked."""

import numpy as np

from storyseg.titles.candidates import DETERMINERS, PREPOSITIONS, noun_phrases, whole_sentences
from storyseg.titles.claims import VERBAL, Claims
from storyseg.titles.lists import MOST_PARTS, NO_PART, TITLE_WORDS, choose_parts, over_parts
from storyseg.titles.tagger import sums
from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.terms import Terms, best_in_each

SEARCHED = 400  # tokens at the start of a story
SHORTLIST = 16
_BRIEF = 80  # tokens of a story that is too short to tell whether it is scripted
_FLASH = 50  # tokens of a story that is little more than its lead
_THIN = 2  # words of a phrase or list that is no match for a lead
_SHORT_LEAD = 16  # words
_ENOUGH, _ENOUGH_IF_SHORT = 0.99, 0.8  # a lead's expected overlap, as a share of its story's best
_LEAD_MARGIN = 1.5  # by which a lead's score must otherwise beat the phrases'; chosen on dev
_FIRST = 1000  # more than any two scores differ by


class Shortlist:
    """Each story's most promising candidates, in order of story.

    Attributes:
        first: Each candidate's first token.
        last: Its last token.
        story: Its story.
        statement: Whether it is a sentence that leads the story.
        question: Whether it is a question.
        parts: A row with itself, and the noun phrases that it is listed with.
        overlap: How much it is expected to share with the publisher's title.
        in_lead: Whether it is from the lead of a scripted story.
        name: Whether it is a name and no more.
        actor: Whether it tells who acts, and not what happened.
        lone_nouns: How many of its parts are one word and no name.
    """

    def __init__(self, terms: Terms, salience: np.ndarray, claims: Claims) -> None:
        self.terms, self._salience, self._claims = terms, salience, claims
        tokens, at = terms.tokens.openings(SEARCHED)
        self._tokens, self._weight = tokens, terms.by_token(salience)[at]
        scripted = terms.scripted
        news = scripted | (tokens.sizes < _BRIEF)
        sentences, phrases = whole_sentences(tokens, claims, news), noun_phrases(tokens, claims, news)
        first, last, flag = map(np.concatenate, zip(sentences, phrases, strict=True))
        is_sentence = np.arange(len(first)) < len(sentences[0])
        statement, question, joinable = is_sentence & ~flag, is_sentence & flag, ~is_sentence & flag

        # The same words again count for the first place where they stand.
        story = tokens.story[first]
        wording = sums(tokens.words["stem"], first, last) * len(tokens.firsts) + story
        _, kept, repeats = np.unique(wording, return_index=True, return_counts=True)
        total_salience = sums(self._weight, first[kept], last[kept])
        overlap = total_salience / (last[kept] - first[kept] + TITLE_WORDS)
        best = best_in_each(story[kept], overlap + statement[kept], SHORTLIST)
        self.overlap, self._repeats, kept = overlap[best], repeats[best], kept[best]
        self._total_salience = total_salience[best]

        self._first, self._last = first, last = first[kept], last[kept]
        self.first, self.last, self.story = at[first], at[last], story[kept]
        self.statement, self.question = statement[kept], question[kept]
        self._joinable = joinable[kept]
        self.in_lead = claims.leads[tokens.sentence[first]] & scripted[self.story]
        titled = (sums(tokens.words["rank"], first, last) > 0) & tokens.names[last]
        self.name = sums(tokens.names, first, last) > last - first
        acts = VERBAL(tokens.right[last]) | (tokens.right[last] == Tag.SAY)
        acts &= ~tokens.is_any("is are was were", last + 1) & (tokens.tags[last] != Tag.NUMBER)
        self.actor = (titled | (scripted[self.story] & (self.name | acts))) & ~self.statement & ~self.question

        size = last - first + 1
        most = np.where(self._joinable, np.where(scripted[self.story], MOST_PARTS, 2), 1)
        self.parts = choose_parts(self.story, size, self._total_salience, self._term_bits(), self.name, most)
        self.lone_nouns = over_parts((size == 1) & ~self.name, self.parts)
        self._content_words = sums(tokens.tags >= Tag.NUMBER, first, last)
        self._list_words = over_parts(self._content_words, self.parts)
        self._list_overlap = over_parts(self._total_salience, self.parts) / (self._list_words + TITLE_WORDS)
        self._list_to_best = self._list_overlap / (self._best_of_story(self._list_overlap) + 1e-6)
        self._thin = over_parts(size, self.parts) <= _THIN

    def ranked(self, scores: np.ndarray) -> np.ndarray:
        """Return the candidates by story, and then the best first, given the second network's scores.

        A scripted story's lead reads best, so it comes first whatever its score if no phrase is expected to
        say much more, if the story has little else, or if the best phrase is thin.
        """
        lead = self.statement & self.in_lead
        if lead.any():
            scores = scores - _LEAD_MARGIN * lead
            best_thin = self._best_of_story(np.where(self._thin, scores, -np.inf))
            enough = np.where(self._last - self._first < _SHORT_LEAD, _ENOUGH_IF_SHORT, _ENOUGH)
            wins = (self._list_to_best > enough) | (self._tokens.sizes < _FLASH)[self.story]
            wins |= best_thin == self._best_of_story(scores)
            scores = scores + _FIRST * (lead & wins)
        return best_in_each(self.story, scores, len(scores) + 1)

    def _best_of_story(self, values: np.ndarray) -> np.ndarray:
        best = np.full(len(self._tokens.firsts), -np.inf)
        np.maximum.at(best, self.story, values)
        return best[self.story]

    def _term_bits(self) -> np.ndarray:
        """Return a bit per term of each noun phrase. Two terms that share one only miss a list together."""
        tokens = self._tokens
        bits = (tokens.tags >= Tag.NUMBER) << (tokens.words["stem"] % 63).astype(np.int64)
        return np.bitwise_or.reduceat(bits, np.array([self._first, self._last + 1]).T.ravel())[::2]

    def features(self) -> dict[str, np.ndarray]:
        """Return the second network's inputs."""
        tokens, first, last, weight = self._tokens, self._first, self._last, self._weight
        tags, words, left, right = tokens.tags, tokens.words, tokens.left[first], tokens.right[last]
        content, opening, closing = tags >= Tag.NUMBER, words.take(first), words.take(last)
        in_story = np.bincount(self.terms.story, self._salience, len(tokens.firsts))
        best_overlap = self.overlap[np.searchsorted(self.story, self.story)]

        def count(flags: np.ndarray) -> np.ndarray:
            return np.minimum(sums(flags, first, last), 6)

        return {
            "length": np.log(last - first + 1),
            "one word": first == last,
            "statement": self.statement,
            "question": self.question,
            "actor": self.actor,
            "in lead": self.in_lead,
            "hedged": self._claims.hedge[tokens.sentence[first]] > Hedge.NONE,
            "overlap": self.overlap,
            "overlap to best": np.minimum(self.overlap / (best_overlap + 1e-6), 3),
            "share of salience": self._total_salience / (in_story[self.story] + 0.1),
            "dull words": count(content & (weight < 0.04)),
            "repeats": np.log(self._repeats),
            "content words": np.minimum(self._content_words, 6),
            "names": count(tokens.names),
            "prepositions": count(PREPOSITIONS(tags)),
            "quoted": words["quote"][first].astype(int) + words["quote"][last],
            "position": np.log(tokens.position(first) + 2),
            "salience first": weight[first],
            "salience last": weight[last],
            "cue 1 before": words.take(first - 1)["cue"],
            "cue 2 before": words.take(first - 2)["cue"] * ~tokens.initial[first],
            "verb first": opening["verb"],
            "verb last": closing["verb"],
            "head first": opening["head"],
            "head last": closing["head"],
            "opens sentence": tokens.initial[first],
            "ends sentence": tokens.ends[last + 1],
            "after determiner": DETERMINERS(left),
            "after preposition": PREPOSITIONS(left),
            "before stop": right == Tag.STOP,
            "before of": right == Tag.OF,
            "before verb": VERBAL(right),
            "name": self.name,
            "parts": (self.parts != NO_PART).sum(axis=1),
            "list length": np.log1p(self._list_words),
            "list overlap": self._list_overlap,
            "list overlap to best": self._list_to_best,
            "lone nouns": self.lone_nouns,
            "all actors": over_parts(~self.actor, self.parts) == 0,
            "listable": self._joinable,
            "rarity first": opening["rarity"],
            "rarity last": closing["rarity"],
            "plural": closing["plural"],
            "adjective first": tags[first] == Tag.ADJECTIVE,
            "in question": self._claims.asks[tokens.sentence[first]],
        } | {name: values[self.story] for name, values in self.terms.story_features.items()}
