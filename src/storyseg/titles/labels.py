"""The fixed titles of a programme's intro, outro and adverts.

A label needs cue phrases, and they must account for the story: one that also holds news or talk on a
subject keeps its title. Lengths are in words, and were chosen on the train and dev splits.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from storyseg.document import Document
from storyseg.story import Result, Story
from storyseg.titles.jingles import after_jingle, has_refrain, has_statement, is_sung, is_sung_throughout
from storyseg.titles.label_cues import cues_of, plain
from storyseg.titles.titler import Heading, QuickTitler, Titler
from storyseg.vocabulary import LazyPattern

if TYPE_CHECKING:
    from storyseg.titles.advertisers import Advertiser

OPENING = 2000  # characters at the start of a programme, in which it names itself and its hosts
_CHARACTERS_PER_WORD = {"zh": 1.6, "ja": 2.2}
_NAME, _SLOGAN, _SENTENCE = 6, 14, 20  # the most words that each adds to a cue
_CONVERSATIONAL = 0.025  # the least share of personal words in talk
_COLD_OPEN = 150  # the most that comes before an intro's greeting
_LONGEST_JINGLE = 75
_BRIEF_INTRO = 250  # up to here, a closing "let's get into it" is enough
_LONGEST_INTRO, _WORDS_PER_INTRO_CUE = 750, 110
_LONGEST_OUTRO, _WORDS_PER_OUTRO_CUE = 350, 40
_BETWEEN_FAREWELLS = 12
_OUTRO_HEAD = 0.2  # the share of an outro that may be the end of the talk before it
_LONGEST_BREAK, _LONGEST_ADVERT = 1200, 300
_LEAD_IN = 100  # the most talk on either side of a host's advert
_ADVERT_MARGINS, _COMMERCIAL_MARGINS = 0.3, 0.5  # the share of a story that may lie outside its cues
_MOST_NAMES = 3
_NO_STORY = ("other", "teaser")


class Place(NamedTuple):
    """Where some consecutive stories lie in their programme.

    Attributes:
        opening: The programme's first `OPENING` characters, if it started before these stories.
        ends: Whether the programme ends with them.
    """

    opening: str = ""
    ends: bool = True


WHOLE = Place()


def labelled_headings(titler: Titler, result: Result, place: Place = WHOLE) -> list[Heading]:
    """Return each story's heading, with its label for a title if it has one.

    A slow titler gets a labelled story in its place, but without words. The quick one gets them all, since
    it finds what sets a story apart from the others, but not the jingle that opens the first.
    """
    labels, stories = find_labels(result, place), list(result)
    if not isinstance(titler, QuickTitler):
        stories = [
            _without_words(story, label) if label or result.on_agenda(story) else story
            for story, label in zip(stories, labels, strict=True)
        ]
    elif stories and not (labels[0] or place.opening):
        jingle = _opening_jingle(_Passage(stories[0], result.document.language.code, longest=math.inf))
        stories[0] = replace(stories[0], sentences=after_jingle(stories[0].sentences, jingle))
    headings = zip(labels, titler.headings(stories), strict=True)
    named = [heading._replace(title=label or heading.title) for label, heading in headings]
    if result.agenda and not isinstance(titler, QuickTitler):  # an item needs no title, but it has keywords
        quick = zip(named, QuickTitler().headings(result.stories), strict=True)
        return [heading._replace(keywords=other.keywords) for heading, other in quick]
    return named


def _without_words(story: Story, label: str) -> Story:
    return replace(story, title=label or story.title, sentences=Document.of(()))


def find_labels(result: Result, place: Place = WHOLE) -> list[str]:
    """Return each story's label, or an empty string for a story that needs a title of its own."""
    labels = [""] * len(result)
    if sum(bool(story.sentences) for story in result) < (2 if place == WHOLE else 1):
        return labels
    document = result.document
    language = document.language.code
    titles = cues_of(language).titles
    programme = _Programme(place.opening or document.text[:OPENING], document.speakers)
    content: dict[int, _Passage] = {}
    for at, story in enumerate(result):
        passage = _Passage(story, language)
        opens = not (place.opening or content) and _greets_before_adverts(passage)
        advertisers = None if opens else _advertisers(passage, programme)
        if advertisers is not None:
            names = titles.comma.join(advertiser.name for advertiser in advertisers[:_MOST_NAMES])
            labels[at] = titles.sponsor + titles.colon + names if names else titles.sponsor
        elif story.sentences:
            content[at] = passage

    intros = [] if place.opening else sorted(set(_intros(content)))
    for at in intros:
        labels[at] = titles.intro if at == intros[0] else titles.welcome
    for at in reversed(content) if place.ends else []:
        if not labels[at] and _is_outro(content[at]):
            labels[at] = titles.outro
        if labels[at] or content[at].length > _NAME:  # a stray word may follow the outro
            break
    return ["" if "title" in story.edited else label for story, label in zip(result, labels, strict=True)]


class _Programme(NamedTuple):
    """Where a programme's own names are found."""

    opening: str
    speakers: Sequence[str | None]

    def advertisers(self, passage: "_Passage") -> list["Advertiser"]:
        from storyseg.titles.advertisers import find_advertisers, own_names

        story, language = passage.story, passage.language
        own = own_names(self.opening, self.speakers, language)
        text = " ".join(text for at, text in enumerate(story.sentences.texts) if at not in passage.reports)
        return find_advertisers(text, own, language, guess=story.kind == "commercial")


class _Cue(NamedTuple):
    """A phrase, and the words of its story before its start and its stop."""

    start: float
    stop: float
    phrase: str


class _Passage:
    """A story's text as the cues are spelt. It is left empty if the story can have no label."""

    def __init__(self, story: Story, language: str, longest: float = _LONGEST_BREAK) -> None:
        self.story, self.language, self.cues = story, language, cues_of(language)
        self.length = int(story.sentences.word_counts.sum()) / _CHARACTERS_PER_WORD.get(language, 1)
        self.kind_is_sure = "kind" in story.edited - story.unsure  # a person set it
        ruled_out = self.length > longest or (story.kind == "story" and self.kind_is_sure)
        self.text = "" if ruled_out else " " + plain(story.sentences.text)
        self._scale = max(self.length, 1) / max(len(self.text), 1)  # words per character
        self._found: dict[tuple[LazyPattern, float], list[_Cue]] = {}

    def find(self, *patterns: LazyPattern, within: float = _LONGEST_BREAK) -> list[_Cue]:
        """Return in order the matches of some patterns, among the story's first words."""
        scale = self._scale
        for pattern in patterns:
            if (pattern, within) not in self._found:
                matches = pattern.finditer(self.text, 0, int(within / scale))
                self._found[pattern, within] = [
                    _Cue(m.start() * scale, m.end() * scale, m[0]) for m in matches
                ]
        return sorted(cue for pattern in patterns for cue in self._found[pattern, within])

    def find_meant(self, pattern: LazyPattern) -> list[_Cue]:
        """Return the matches that are outside `reports`."""
        return [cue for cue in self.find(pattern) if self.sentence_of(cue) not in self.reports]

    @cached_property
    def reports(self) -> set[int]:
        """The sentences that deny a sponsorship, or give news of one."""
        return set(map(self.sentence_of, self.find(self.cues.report)))

    @cached_property
    def _sentence_edges(self) -> list[float]:
        sentences = self.story.sentences
        sizes = (len(plain(sentences.text[start:stop])) for start, stop in pairwise(sentences.offsets))
        return [end * self._scale for end in accumulate(sizes, initial=0)]

    def sentence_of(self, cue: _Cue) -> int:
        """Return the index of the sentence that holds the middle of a cue."""
        edges = self._sentence_edges
        return min(bisect_right(edges, (cue.start + cue.stop) / 2), len(edges) - 1) - 1

    def states_fact(self, first: int) -> bool:
        """Tell whether the sentences from an index on have a clause, and no "I", "we" or "you"."""
        rest = self.story.sentences[first:]
        text = " " + plain(rest.text)
        if not rest or self.cues.personal.search(text) or self.cues.own_name.match(text, 1) or "?" in text:
            return False
        return has_statement(rest)

    def may_advertise(self) -> bool:
        """Rule out most stories without a search for patterns."""
        head = self.text[: int((_LEAD_IN + _LONGEST_ADVERT) / self._scale)]
        return any(word in head for word in self.cues.gate)

    def gaps(self, cues: list[_Cue]) -> list[float]:
        """Return the words before the first cue, between each two, and after the last."""
        edges = [_Cue(0, 0, ""), *sorted(cues), _Cue(self.length, self.length, "")]
        return [following.start - cue.stop for cue, following in pairwise(edges)]

    def margins(self, cues: list[_Cue]) -> tuple[float, float]:
        """Return the words before the first sentence that has a cue, and after the last."""
        ends = self._sentence_edges
        first, last = min(cue.start for cue in cues), max(cue.stop for cue in cues)
        start = max(first - _SENTENCE, *(end for end in ends if end <= first))
        stop = min([last + _SENTENCE, *(end for end in ends if end >= last)])
        return round(start), round(max(self.length - stop, 0))

    def is_talk(self, start: float = 0) -> bool:
        """Tell whether the story, from a word on, is conversation rather than news."""
        pronouns = self.cues.personal.findall(self.text, int(start / self._scale))
        return len(pronouns) >= _CONVERSATIONAL * (self.length - start)


def _distinct(cues: list[_Cue]) -> int:
    return len({cue.phrase for cue in cues})


def _intros(content: dict[int, _Passage]) -> Iterator[int]:
    """Yield the opening stories that are intros. Headlines, a cold open or a jingle may come before one."""
    before, previous, follows_intro = 0.0, None, False
    for at, passage in content.items():
        cues = passage.cues
        if previous is None:
            follows_intro = _is_intro(passage) or _is_song(passage)
            if follows_intro:
                yield at
        elif any(cue.start <= _NAME for cue in passage.find(cues.greeting, cues.identity, within=_SLOGAN)):
            kind = content[previous].story.kind
            if before <= _LONGEST_JINGLE and _is_jingle(content[previous], passage):
                yield previous
            if (kind in _NO_STORY or passage.length <= _BRIEF_INTRO) and _is_intro(passage):
                yield at
            return
        elif follows_intro:
            return
        before, previous = before + passage.length, at
        if before > _COLD_OPEN:
            return


def _is_song(passage: _Passage) -> bool:
    """Tell whether a story is a few lines that are sung. Music may also lead into a short piece of news."""
    if passage.length > _LONGEST_JINGLE or not is_sung(passage.text):
        return False
    return is_sung_throughout(passage.text) or not passage.states_fact(0)


def _is_jingle(passage: _Passage, welcome: _Passage) -> bool:
    """Tell whether a short story before the welcome is a jingle, rather than a headline or a cold open."""
    if passage.story.kind == "other":
        return True
    if has_refrain(passage.text, passage.language):
        return not passage.states_fact(0)
    from storyseg.titles.advertisers import own_names

    names = own_names(welcome.text[:OPENING], (), welcome.language)
    ending = "".join(filter(str.isalnum, passage.text))
    ends_on_name = any(len(name) > 4 and ending.endswith(name) for name in names)
    return ends_on_name and not passage.states_fact(len(passage.story.sentences) - 1)


def _opening_jingle(passage: _Passage) -> int:
    """Return how many sentences of a jingle or a station's identification come before the greeting."""
    greetings = passage.find(passage.cues.greeting, within=_LONGEST_JINGLE)
    count = passage.sentence_of(greetings[0]) if greetings else 0
    if not count:
        return 0
    head = _Passage(replace(passage.story, sentences=passage.story.sentences[:count]), passage.language)
    identifies = any(cue.start < 1 for cue in head.find(head.cues.identity)) and not head.states_fact(1)
    return count if identifies or _is_song(head) or has_refrain(head.text, head.language) else 0


def _greets_before_adverts(passage: _Passage) -> bool:
    """Tell whether a story is an intro that goes on to a sponsor, rather than an advert that says hello."""
    cues = passage.cues
    disclosures = passage.find(cues.disclosure, cues.mention) if passage.may_advertise() else []
    return bool(disclosures) and disclosures[0].start > _SENTENCE and _is_intro(passage)


def _is_intro(passage: _Passage) -> bool:
    """Tell whether an opening story is no more than a greeting, or talk about the episode to come."""
    cues, length, kind = passage.cues, passage.length, passage.story.kind
    if length > _LONGEST_INTRO:
        return False
    if length > _BRIEF_INTRO and not passage.find(cues.greeting, cues.identity, within=_BRIEF_INTRO):
        return False
    salutations, identities = passage.find(cues.greeting), passage.find(cues.identity)
    greetings, previews = salutations + identities, passage.find(cues.preview)
    if not (greetings or previews):
        return False
    headlines, handovers = passage.find(cues.headlines), passage.find(cues.handover)
    if previews and passage.find(cues.disclosure, cues.mention):  # the sponsor's message is a part of it
        previews += passage.find(cues.action, cues.mention)
    found = greetings + headlines + previews + handovers
    tail = passage.margins(found)[1]

    has_slogan = previews or handovers or (kind in _NO_STORY and identities and not tail)
    slack = _SLOGAN if has_slogan else _NAME
    if greetings and max(passage.gaps(found)) <= slack:  # a greeting, unless a line of news follows
        return not passage.states_fact(passage.sentence_of(max(found)) + 1)
    if greetings and headlines and kind == "teaser" and length <= _COLD_OPEN:
        return True
    if salutations and length <= _COLD_OPEN:  # headlines or a cold open that lead up to the greeting
        closing = [cue for cue in found if cue.stop > salutations[0].start]
        if _distinct(closing) > 1 and max(passage.gaps(closing)[1:]) <= _NAME:
            return True
    hands_over = bool(handovers) and length - handovers[-1].stop <= _SLOGAN
    if hands_over and length <= _BRIEF_INTRO and (previews or _distinct(found) > 2 or passage.is_talk()):
        return True
    if max(found) in handovers and tail > 2 * _SENTENCE:  # the subject has begun
        return False

    # Every newscast has greetings before its first story, so more than those must account for the length.
    about_episode = _distinct(previews + handovers)
    weight = min(_distinct(greetings), 3) + about_episode + 2 * bool(_opening_jingle(passage))
    if not previews or length > _WORDS_PER_INTRO_CUE * (weight - 2):
        return False
    if not greetings:
        return tail <= _SLOGAN
    if about_episode < 2 and not passage.is_talk():
        return False
    return tail <= max(_SLOGAN, _SENTENCE * (about_episode - 2)) or passage.is_talk(length - tail)


def _is_outro(passage: _Passage) -> bool:
    """Tell whether a closing story is farewells and credits from its start."""
    cues = passage.cues
    reach = _OUTRO_HEAD * passage.length + _SENTENCE
    if passage.length > _LONGEST_OUTRO or not passage.find(cues.farewell, cues.credits, within=reach):
        return False
    farewells, credits = passage.find(cues.farewell), passage.find(cues.credits)
    found, no_story = farewells + credits, passage.story.kind in _NO_STORY
    if not farewells and _distinct(credits) < (2 if passage.is_talk() else 3 if no_story else 4):
        return False
    if passage.length > _WORDS_PER_OUTRO_CUE * _distinct(found):
        return False
    gaps = passage.gaps(found)
    longest_gap = _BETWEEN_FAREWELLS  # more could be the weather
    if farewells and credits:
        longest_gap = _WORDS_PER_OUTRO_CUE * _distinct(credits) + _NAME
    if max(gaps) > longest_gap:
        return False
    if not passage.margins(found)[0] and gaps[0] <= (_SLOGAN if no_story else _NAME):
        return True
    return gaps[0] <= _OUTRO_HEAD * passage.length + _NAME and passage.is_talk()


def _advertisers(passage: _Passage, programme: _Programme) -> list["Advertiser"] | None:
    """Return those who are named, if a story is adverts from about its start to about its end."""
    story, cues, length = passage.story, passage.cues, passage.length
    commercial = story.kind == "commercial"
    if commercial and passage.kind_is_sure:
        return programme.advertisers(passage)
    if not commercial and not passage.may_advertise():
        return None
    disclosures, mentions = passage.find_meant(cues.disclosure), passage.find_meant(cues.mention)
    offers, actions = passage.find_meant(cues.offer), passage.find_meant(cues.action)
    announced, found = disclosures + mentions, disclosures + mentions + offers + actions
    if not (disclosures or sum(map(bool, (mentions, offers, actions))) >= (1 if commercial else 2)):
        return None
    if not (announced and offers) and passage.find(cues.plea):
        return None

    # An advert may open on a pitch, before its first cue. It then starts where it names its advertiser.
    share = _COMMERCIAL_MARGINS if commercial else _ADVERT_MARGINS
    margin = share * length if commercial else min(share * length, _LEAD_IN)
    first = min(found)
    pitch = _LEAD_IN / 2 if first in announced and not commercial else _LONGEST_ADVERT
    if first.start > margin + pitch:
        return None
    is_spot = disclosures and length <= _LONGEST_ADVERT
    if not (first in announced or commercial or is_spot or (offers and actions)):
        return None
    advertisers = programme.advertisers(passage)
    if not (advertisers or disclosures or (commercial and (mentions or (offers and actions)))):
        return None
    named = [cue for advertiser in advertisers for cue in passage.find(advertiser.pattern)]
    found += [cue for cue in named if cue.start > first.start - pitch]
    head, tail = passage.margins(found)
    if commercial and length <= _LONGEST_ADVERT and (head <= margin or first not in announced):
        return advertisers
    if max(head, tail) > margin or head + tail > share * length or max(passage.gaps(found)) > _LONGEST_ADVERT:
        return None
    return advertisers
