"""The title model: a tagger's lexicons, and two small networks that rank terms and then candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from storyseg.errors import ModelError
from storyseg.titles.candidates import DETERMINERS, PREPOSITIONS, noun_phrases, whole_sentences
from storyseg.titles.claims import VERBAL, Claims
from storyseg.titles.lexicon import COUNTED, Lexicon
from storyseg.titles.tagger import Tagger, sums
from storyseg.titles.tags import Hedge, Tag
from storyseg.titles.terms import Terms, best_in_each
from storyseg.weights.folder import BUNDLED, ModelFolder, opening

ARRAYS = "ranker.safetensors"
MIXED_CASE = "mixed_case.json"
SEARCHED = 400  # tokens at the start of a story
SHORTLIST = 24
_SCRIPTED = 0.045  # the share of pronouns below which a story reads like written news
_BRIEF = 80  # tokens of a story that is too short to tell
Features = Mapping[str, np.ndarray]  # arrays of one length, by name


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last column of each matrix is its bias."""

    features: tuple[str, ...]  # the name of each input
    hidden: np.ndarray
    output: np.ndarray

    def score(self, features: Features) -> np.ndarray:
        if not features.keys() >= set(self.features):
            raise ModelError("the title model needs features that this version lacks; train it again")
        inputs = np.array([features[name] for name in self.features], np.float32)
        units = self.hidden[:, :-1] @ inputs
        units += self.hidden[:, -1:]
        return self.output[:-1] @ np.maximum(units, 0, out=units) + self.output[-1]

    def probability(self, features: Features) -> np.ndarray:
        return 1 / (1 + np.exp(-self.score(features).clip(-30, 30)))


@dataclass(frozen=True)
class Ranker:
    tagger: Tagger
    mixed_case: Mapping[str, str]  # such as "iphone": "iPhone"
    terms: Network  # the probability that a term is in the publisher's title
    candidates: Network

    @classmethod
    def open(cls, path: Path) -> "Ranker":
        """Load a model folder, which names the columns of its lexicons and the inputs of its networks."""
        folder = ModelFolder.open(path)
        arrays, stored = folder.arrays(ARRAYS), folder.settings.get("features", {})
        if stored.get("lexicon") != list(COUNTED):
            raise ModelError(f"{path}: its lexicon features are not this version's; train it again")
        with opening(path):
            lexicons = [
                Lexicon(language, arrays[f"{language}.hashes"], arrays[f"{language}.table"])
                for language in folder.settings["languages"]
            ]
            terms, candidates = (
                Network(tuple(stored[part]), arrays[f"{part}.hidden"], arrays[f"{part}.output"])
                for part in ("terms", "candidates")
            )
        mixed_case = {word.lower(): word for word in folder.json(MIXED_CASE)}
        return cls(Tagger(lexicons), mixed_case, terms, candidates)


@cache
def bundled_ranker() -> Ranker:
    return Ranker.open(BUNDLED / "titles")


class Shortlist:
    """Each story's most promising candidates, in order of story.

    Attributes:
        first: Each candidate's first token.
        last: Its last token.
        story: Its story.
        statement: Whether it is a sentence that leads the story.
        question: Whether it is a question.
        list_worth: Its mean salience if it is a noun phrase that may be listed with others, or else 0.
        overlap: How much it is expected to share with the publisher's title.
        in_lead: Whether it is from the lead of a scripted story.
        actor: Whether it tells who acts, and not what happened.
    """

    def __init__(self, terms: Terms, salience: np.ndarray, claims: Claims) -> None:
        self.terms, self._salience, self._claims = terms, salience, claims
        tokens, at = terms.tokens.openings(SEARCHED)
        self._tokens, self._weight = tokens, terms.by_token(salience)[at]
        pronouns = terms.story_features["pronoun share"]
        median = np.sort(pronouns)[len(pronouns) // 2]  # a sound bite does not unscript a newscast's story
        self._scripted = scripted = np.minimum(pronouns, median) < _SCRIPTED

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
        overlap = total_salience / (last[kept] - first[kept] + 5)
        best = best_in_each(story[kept], overlap + statement[kept], SHORTLIST)
        self.overlap, self._repeats, kept = overlap[best], repeats[best], kept[best]
        self._total_salience = total_salience[best]

        self._first, self._last = first, last = first[kept], last[kept]
        self.first, self.last, self.story = at[first], at[last], story[kept]
        self.statement, self.question = statement[kept], question[kept]
        self.list_worth = self._total_salience / (last - first + 1) * joinable[kept]
        self.in_lead = claims.leads[tokens.sentence[first]] & scripted[self.story]
        ranked = (sums(tokens.words["rank"], first, last) > 0) & tokens.names[last]
        named = sums(tokens.names, first, last) > last - first
        acts = VERBAL(tokens.right[last]) | (tokens.right[last] == Tag.SAY)
        acts &= ~tokens.is_any("is are was were", last + 1) & (tokens.tags[last] != Tag.NUMBER)
        self.actor = (ranked | (scripted[self.story] & (named | acts))) & ~self.statement & ~self.question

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
            "scripted": self._scripted[self.story],
            "hedged": self._claims.hedge[tokens.sentence[first]] > Hedge.NONE,
            "overlap": self.overlap,
            "overlap to best": np.minimum(self.overlap / (best_overlap + 1e-6), 3),
            "share of salience": self._total_salience / (in_story[self.story] + 0.1),
            "dull words": count(content & (weight < 0.04)),
            "repeats": np.log(self._repeats),
            "content words": count(content),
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
        } | {name: values[self.story] for name, values in self.terms.story_features.items()}
