"""A programme's chapters as a language model finds them, window by window."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from storyseg.document import Document
from storyseg.llm.answers import SUMMARY_SCHEMA, TITLE_SCHEMA, Description, object_schema, typed
from storyseg.llm.endpoint import Request
from storyseg.llm.faults import BadAnswer
from storyseg.llm.lines import shown_lines
from storyseg.llm.model import LanguageModel, Question
from storyseg.llm.prompts import chapter_instructions, chapter_task, usual_chapters
from storyseg.llm.tokens import most_tokens
from storyseg.llm.windows import plan_windows, shares
from storyseg.story import KINDS, Kind
from storyseg.vocabulary import edges

MAX_STRENGTH = 5
_ANSWER_SHARE = 0.22  # of the context. Requests mostly take less than their bound, which leaves more.
_TASK_TOKENS = 170  # the task after the transcript, the chat template, and the note on a second try
_NUMBER_TOKENS = 7  # a line's number, its brackets and its end
_SHORTEST = 25  # words: the schema allows no more chapters than a window has such lengths
_LIKELY = 3  # the highest strength at which a chapter may give way to the programme's granularity
_SEEN, _KEPT = 0.8, 0.9  # of a chapter, what its window must hold; and of that, what must stay
_SURPLUS = 1.25  # times the usual number of chapters, above which it does

_Strength = Annotated[int, msgspec.Meta(ge=1, le=MAX_STRENGTH)]


class Chapter(Description):
    start: int
    strength: _Strength
    kind: Kind


class RunnerUp(msgspec.Struct):
    start: int
    strength: _Strength


class Answer(msgspec.Struct):
    """What the model says of one window, with the sentences counted from 1."""

    genre: Literal["news", "talk"]
    chapters: list[Chapter]
    runners_up: list[RunnerUp] = []


class Outline(NamedTuple):
    """What the model says of a programme, by the index of a sentence."""

    chapters: dict[int, Chapter]
    runners_up: dict[int, int]  # the strength of each; above MAX_STRENGTH for a chapter that gave way
    descriptions: dict[range, Description]  # by the sentences that each is about


def find_chapters(model: LanguageModel, document: Document) -> Outline:
    """Ask about each window on its own, and join the answers."""
    windows: list[range] = []

    def plan(context: int) -> list[Question[Answer]]:
        fixed = most_tokens(chapter_instructions(True, True)) + _TASK_TOKENS
        room = int(context * (1 - _ANSWER_SHARE)) - fixed
        lines, sizes = shown_lines(document, room // 8 - _NUMBER_TOKENS, document.language.english_throughout)
        sizes += _NUMBER_TOKENS
        windows[:] = plan_windows(sizes, room)
        return [
            Question(
                _request(document, window, lines),
                fixed + int(sizes[window].sum()),
                Answer,
                partial(_checked, window),
            )
            for window in windows
        ]

    answers = model.ask(plan, "Finding chapters")
    return join(document, windows, answers)


def _request(document: Document, window: range, lines: Sequence[str]) -> Request:
    numbered = "\n".join(f"[{number}] {lines[index]}" for number, index in enumerate(window, 1))
    start = {"type": "integer", "minimum": 1, "maximum": len(window)}
    strength = {"type": "integer", "minimum": 1, "maximum": MAX_STRENGTH}
    kind = {"type": "string", "enum": list(KINDS)}
    chapter = object_schema(
        start=start, strength=strength, kind=kind, title=TITLE_SCHEMA, summary=SUMMARY_SCHEMA
    )
    most = min(int(document.word_counts[window].sum()) // _SHORTEST + 3, len(window))
    schema = object_schema(
        genre={"type": "string", "enum": ["news", "talk"]},
        chapters={"type": "array", "items": chapter, "minItems": int(not window.start), "maxItems": most},
        runners_up={
            "type": "array",
            "items": object_schema(start=start, strength=strength),
            "maxItems": most,
        },
    )
    system = chapter_instructions(not window.start, window.stop == len(document))
    user = f"<transcript>\n{numbered}\n</transcript>\n\n{chapter_task(document, window)}"
    return Request(system, user, "chapters", schema)


def _checked(window: range, value: Any) -> Answer:
    answer = typed(value, Answer)
    if not (answer.chapters or window.start):
        raise BadAnswer("has no chapters")
    starts = [chapter.start for chapter in answer.chapters] + [other.start for other in answer.runners_up]
    if not all(1 <= start <= len(window) for start in starts):
        raise BadAnswer(f"has a start that is not one of the {len(window)} sentences")
    return answer


def join(document: Document, windows: Sequence[range], answers: Sequence[Answer]) -> Outline:
    """Take each start from the one window that speaks for its sentence."""
    found = [  # of two chapters with one start, the first counts
        {window[chapter.start - 1]: chapter for chapter in reversed(answer.chapters)}
        for window, answer in zip(windows, answers, strict=True)
    ]
    outline = Outline({}, {}, {})
    owned = shares(windows, [sorted(chapters) for chapters in found], edges(document.word_counts))
    for window, share, chapters, answer in zip(windows, owned, found, answers, strict=True):
        starts = sorted(chapters)
        for start, stop in pairwise([*starts, window.stop]):
            if start in share:
                outline.chapters[start] = chapters[start]
                if chapters[start].has_title and _is_in_place(chapters[start], window, len(document)):
                    outline.descriptions[range(start, stop)] = chapters[start]
        for other in answer.runners_up:
            if (start := window[other.start - 1]) in share and start not in chapters:
                outline.runners_up[start] = other.strength
    if len(windows) > 1 and sum(answer.genre == "talk" for answer in answers) > len(answers) / 2:
        _thin_out(outline, round(_SURPLUS * usual_chapters(int(document.word_counts.sum()))))
    _carry_over(outline, document)
    return outline


def _carry_over(outline: Outline, document: Document) -> None:
    """Let a description stand for its chapter where joining the windows has moved the end only a little."""
    stops = dict(pairwise([*sorted(outline.chapters), len(document)]))
    for seen, description in list(outline.descriptions.items()):
        if seen.start in stops:
            chapter = range(seen.start, stops[seen.start])
            theirs, ours = document.word_counts[seen].sum(), document.word_counts[chapter].sum()
            if theirs >= _SEEN * ours and ours >= _KEPT * theirs:
                outline.descriptions[chapter] = description


def _is_in_place(chapter: Chapter, window: range, sentences: int) -> bool:
    """Tell whether a title does not mistake a window's edge for the programme's."""
    title = chapter.title.casefold()
    opening, closing = title in ("intro", "introduction"), title in ("outro", "conclusion")
    return not ((opening and window.start) or (closing and window.stop < sentences))


def _thin_out(outline: Outline, most: int) -> None:
    """Make runners-up of the weakest chapters: a model that sees only a part tends to cut it finely."""
    chapters = outline.chapters
    starts = sorted(chapters)
    weak = [
        (chapters[start].strength, start - before, start)
        for before, start in pairwise(starts)
        if chapters[start].strength <= _LIKELY and chapters[start].kind == chapters[before].kind == "story"
    ]
    for strength, _, start in sorted(weak)[: max(len(starts) - most, 0)]:
        del chapters[start]
        outline.runners_up[start] = MAX_STRENGTH + strength
