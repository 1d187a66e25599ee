"""Titles and summaries from a language model, for stories whose boundaries are given."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from storyseg.document import Document
from storyseg.llm.answers import SUMMARY_SCHEMA, TITLE_SCHEMA, Description, object_schema, typed
from storyseg.llm.endpoint import Request
from storyseg.llm.faults import BadAnswer
from storyseg.llm.lines import GAP, shown_lines
from storyseg.llm.model import LanguageModel, Question
from storyseg.llm.prompts import TITLES, language_note
from storyseg.llm.tokens import most_tokens
from storyseg.vocabulary import edges

_ANSWER_SHARE = 0.25  # of the context
_ANSWER_TOKENS = 200  # for one title and summary, in a costly script
_TASK_TOKENS, _TAG_TOKENS = 100, 40  # beside the stories, and around each
_MOST_STORIES = 12  # per request
_LONGEST_STORY = 6_000  # tokens that are shown of one story
_PASSAGES = 6  # of a story that is longer; the opening takes two shares


def describe(
    model: LanguageModel, programme: Document, stories: Mapping[int, Document], count: int
) -> dict[int, Description]:
    """Describe some of a programme's `count` stories, which are given and returned by their index."""
    english, note = programme.language.english_throughout, language_note(programme)

    def plan(context: int) -> list[Question[list[Description]]]:
        fixed = most_tokens(TITLES) + _TASK_TOKENS
        room = int(context * (1 - _ANSWER_SHARE)) - fixed
        most = min(int(context * _ANSWER_SHARE) // _ANSWER_TOKENS, _MOST_STORIES)
        shown = [
            _excerpt(story, min(room - _TAG_TOKENS, _LONGEST_STORY), english) for story in stories.values()
        ]
        sizes = [most_tokens(text, english) + _TAG_TOKENS for text in shown]
        places = [f"{index + 1} of {count}" for index in stories]
        return [
            Question(
                _request(shown[batch], places[batch], note),
                fixed + sum(sizes[batch]),
                list[Description],
                partial(_checked, len(shown[batch])),
            )
            for batch in _batches(sizes, room, most)
        ]

    answers = model.ask(plan, "Writing titles")
    return dict(zip(stories, (description for answer in answers for description in answer), strict=True))


def _excerpt(story: Document, room: int, english: bool) -> str:
    """Return a story's text or, if that takes over `room` tokens, passages from its start to its end."""
    share = room // (_PASSAGES + 1) - most_tokens(GAP)
    lines, sizes = shown_lines(story, room, english)
    if sizes.sum() <= room:
        return " ".join(lines)
    lines, sizes = shown_lines(story, share, english)
    bounds = edges(sizes)
    firsts = np.unique(bounds.searchsorted(np.linspace(0, max(bounds[-1] - share, 0), _PASSAGES)))
    stops = bounds.searchsorted(bounds[firsts] + np.where(firsts, share, 2 * share), "right") - 1
    passages, reached = [], 0
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        passages += [GAP] * (first > reached) + lines[max(first, reached) : stop]
        reached = max(reached, stop)
    return " ".join(passages)


def _batches(sizes: Sequence[int], room: int, most: int) -> Iterator[slice]:
    first = 0
    for stop in range(1, len(sizes) + 1):
        if stop == len(sizes) or stop - first == most or sum(sizes[first : stop + 1]) > room:
            yield slice(first, stop)
            first = stop


def _request(texts: Sequence[str], places: Sequence[str], note: str) -> Request:
    keys = _keys(len(texts))
    tagged = [
        f'<story key="{key}" place="{place}">\n{text}\n</story>'
        for key, place, text in zip(keys, places, texts, strict=True)
    ]
    schema = object_schema(**dict.fromkeys(keys, object_schema(title=TITLE_SCHEMA, summary=SUMMARY_SCHEMA)))
    return Request(TITLES, "\n\n".join([*tagged, note]), "titles", schema)


def _checked(count: int, value: Any) -> list[Description]:
    if set(value) != set(_keys(count)):
        raise BadAnswer("does not have one title for each story")
    descriptions = typed([value[key] for key in _keys(count)], list[Description])
    if not all(description.has_title for description in descriptions):
        raise BadAnswer("has a title with no words")
    return descriptions


def _keys(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]
