"""Finds a short greeting and sign-off. The network passes them over, as its chapter lists mostly do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyseg.decoding.agenda import FEWEST_WORDS, Courtesy
from storyseg.decoding.alignment import ItemScores
from storyseg.document import Document
from storyseg.models.agenda.features import Programme
from storyseg.vocabulary import edges


class _Phrases(NamedTuple):
    """What is said at one end of a programme. Sentences are compared with it by meaning, in any language."""

    telling: tuple[str, ...]  # one of which must be said
    others: tuple[str, ...]  # which are also said within an item


_GREETINGS = _Phrases(
    (
        *(
            "Hello everyone",
            "Hi, hey everybody",
            "Good morning",
            "Good afternoon",
            "Good evening and welcome",
        ),
        *("Welcome back to the show", "Thanks for joining us", "Let's get started", "Can you hear me?"),
        *("I call this meeting to order", "I open the meeting", "This meeting is being recorded"),
        *("What's up, guys?", "You're listening to", "Ladies and gentlemen", "Shall we make a start?"),
        *("Let's begin", "We will come to order", "Welcome", "Everyone is here"),
    ),
    (
        *("I'm your host", "This is the podcast, episode", "roll call, quorum present", "some housekeeping"),
        *("apologies for absence", "please mute your phones and microphones"),
    ),
)
_FAREWELLS = _Phrases(
    (
        *("Goodbye everyone", "Bye", "Good night", "Thanks for listening", "Thanks for watching"),
        *("That's all for today", "That's it for this week", "That concludes our show", "See you next time"),
        *("The meeting is adjourned", "I declare the meeting closed", "Have a great day, take care"),
        *("That's a wrap", "That wraps it up", "We're out of time", "Let's leave it there", "Cheers"),
        *("That's everything", "We're done", "Talk to you soon", "Catch you later", "Until next time"),
        *("Have a nice weekend", "Get home safe", "Thanks for tuning in", "We'll be back tomorrow"),
    ),
    ("Thank you all for coming", "Our next meeting", "subscribe and leave a review"),
)
# Items are not: by meaning, "School closure" is as near to "Close" as "Closing remarks" is.
_OPENING_ITEM = re.compile(
    r"(?:\w+['’]s |show |episode |general )?(?:intro(?:duct(?:ions?|ory remarks))?(?: to .*)?"
    r"|welcome(?: (?:to|by|from|back|address|remarks)\b.*)?|greetings?|hello|housekeeping|preliminaries"
    r"|(?:cold )?open(?:ing)?(?: remarks| comments| business| (?:of )?(?:the )?(?:meeting|session))?"
    r"|(?:meeting )?call(?:ed)? (?:the )?(?:meeting )?to order|headlines|top stories|teaser?|start|other)"
    r"|begrü(?:ß|ss)ung|eröffnung(?: der sitzung)?|einleitung|bienvenida|introducción|apertura|accueil"
    r"|ouverture(?: de la séance)?|abertura|introdução|introduzione|welkom|avaus|вступление|открытие"
    r"|.{0,2}(?:开场|開場|片头)白?|オープニング"
)
_CLOSING_ITEM = re.compile(
    r"(?:show |episode |meeting |motion to )?(?:outro|adjourn(?:ment)?|sign[- ]?off|wrap(?:ping)?(?:[- ]?up)?"
    r"|(?:close|closing|closure|end)(?: (?:of )?(?:the )?(?:meeting|session|show))?|conclusions?|credits"
    r"|(?:closing|final|concluding) (?:remarks|thoughts|comments|words)|good-?byes?|farewell|thanks)"
    r"|(?:ab)?schluss|verabschiedung|despedida|cierre|clôture|encerramento|chiusura|sluiting|завершение"
    r"|.{0,2}(?:结尾|結尾|结束语|片尾)|エンディング"
)
_PARTS = re.compile(r" (?:and|und|et|y|[-–—]) |[,;:&+/()（）：、.!]")

_CLAUSES = re.compile(r"[,，、]| and | und ")

_MOST_SENTENCES, _MOST_WORDS = 10, 120
_LONE_WORDS = 2
_USUAL_COSINE = 0.3  # which nine in ten sentences of other talk stay below
_TELLING_COSINE = 0.68
_LEAST_EVIDENCE = 0.7  # a sentence gives 1 at most, and so do a sure boundary and the naming of a topic
_ASIDE = -0.3  # the evidence of a sentence that is like neither the phrases nor a topic
_PLACE_WEIGHT = 0.15  # of a score for a boundary, in choosing where the courtesies stop


def find_courtesies(
    titles: Sequence[str], programme: Programme, scores: ItemScores
) -> tuple[Courtesy, Courtesy]:
    """Return the greeting and the sign-off."""
    opens, closes = _names(_OPENING_ITEM, titles[0]), _names(_CLOSING_ITEM, titles[-1])
    topics, size = titles[int(opens) : len(titles) - closes], len(programme.words)
    # The sentences that may follow a greeting, and those that may start a sign-off.
    after = np.arange(1, min(_MOST_SENTENCES, size // 2) + 1)
    before = size - after
    if len(after) < 2:
        return Courtesy(0, opens), Courtesy(0, closes)

    head = _Edge(programme, after - 1, programme.chances[after], _GREETINGS, topics[:2])
    starts = scores.first[min(1 + opens, len(titles)), after] + scores.last[0, after - 1]
    greeting = head.length(starts, arrivals=np.r_[head.on_topic[1:], False])

    tail = _Edge(programme, before, programme.chances[before], _FAREWELLS, topics[-2:])
    farewell = tail.length(np.log(tail.chances), arrivals=np.zeros(len(before), bool))
    return Courtesy(greeting, opens), Courtesy(farewell, closes)


def _names(role: re.Pattern[str], title: str) -> bool:
    """Tell whether a title or a part of it, as in "Welcome and apologies", is the name of a role."""
    return any(role.fullmatch(part.strip()) for part in _PARTS.split(title.lower()))


class _Edge:
    """The sentences at one end of a programme. Each array runs from that end inward."""

    def __init__(
        self,
        programme: Programme,
        sentences: np.ndarray,
        chances: np.ndarray,
        phrases: _Phrases,
        topics: Sequence[str],
    ) -> None:
        """`chances` are of a boundary on each sentence's inner side, and `topics` are the nearest items."""

        def vectors(texts: Sequence[str]) -> np.ndarray:
            return programme.lexicon.read(Document.of_texts(texts)).vectors[:, 0]

        self.chances, self.words = chances, programme.words[sentences].cumsum()
        known = vectors([*phrases.telling, *phrases.others, *topics])
        told, said = len(phrases.telling), len(phrases.telling) + len(phrases.others)
        whole = programme.vectors[sentences] @ known.T
        # A name weighs more than the words around it, as in "Hey everybody, welcome to Kitchen Table".
        clauses = [_clauses(programme.document.texts[at]) for at in sentences]
        cosines = vectors([clause for each in clauses for clause in each]) @ known.T
        best = np.maximum.reduceat(cosines, edges(np.array([len(each) for each in clauses]))[:-1])
        likeness = (whole[:, :said].max(axis=1) + best[:, :said].max(axis=1)) / 2
        self.telling = best[:, :told].max(axis=1)
        self.on_topic = whole[:, said:].max(axis=1, initial=0) > np.maximum(likeness, _USUAL_COSINE)
        self.evidence = np.where(self.on_topic, -1, (likeness / _USUAL_COSINE - 1).clip(_ASIDE, 1))

    def length(self, places: np.ndarray, arrivals: np.ndarray) -> int:
        """Count the sentences of courtesies, given a score for stopping after each and if a topic follows."""
        is_first = arrivals & ~np.logical_or.accumulate(self.on_topic)
        sums = self.evidence.cumsum() + is_first
        is_told = np.maximum.accumulate(self.telling) + _USUAL_COSINE * self.chances >= _TELLING_COSINE
        is_possible = is_told & (sums + self.chances >= _LEAST_EVIDENCE) & (self.words <= _MOST_WORDS)
        best = int(np.where(is_possible, sums + _PLACE_WEIGHT * places, -np.inf).argmax())
        # A lone "Goodbye" must not borrow a sentence of the item to be long enough for a story.
        own_words = (np.diff(self.words, prepend=0) * self.evidence.clip(0))[: best + 1].sum()
        is_enough = own_words > _LONE_WORDS and self.words[best] >= FEWEST_WORDS
        return best + 1 if is_possible.any() and is_enough else 0


def _clauses(sentence: str) -> list[str]:
    return [sentence, *filter(None, map(str.strip, _CLAUSES.split(sentence)))]
