"""Whether a written title says only what its story does.

A title may choose among the story's words and reorder its nouns. It may bring no name, number or event of its
own. If it states something, one sentence must state that too, with the same sources, conditions and denials.
The rules go by words and their order, so they refuse many fair paraphrases: another draft then has its turn.
"""

from collections import Counter
from collections.abc import Iterator

from storyseg.titles.written.clauses import changed_clause, dropped_verb
from storyseg.titles.written.evidence import Evidence
from storyseg.titles.written.hedges import (
    EVERY_HEDGE,
    added_hedges,
    added_source,
    doubted_events,
    doubted_nouns,
    dropped_hedge,
    dropped_tag,
    left_open,
)
from storyseg.titles.written.roles import borrowed_object, changed_subject, dropped_relative
from storyseg.titles.written.terms import additions, changed_numbers, false_neighbours, moved_numbers
from storyseg.titles.written.verbs import first_statement, verbs_of
from storyseg.titles.written.words import Words


def fault(title: Words, story: Evidence) -> str | None:
    """Return the first way in which a title departs from its story, or None if it is faithful."""
    return next(filter(None, _faults(title, story)), None)


def _faults(title: Words, story: Evidence) -> Iterator[str | None]:
    yield from additions(title, story)
    yield from false_neighbours(title, story)
    yield from changed_numbers(title, story)
    closest = _closest_sentences(title, story)
    yield from added_hedges(title, [story.sentences[number] for number in closest])
    yield added_source(title, story)
    verbs = verbs_of(title, story)
    for at in verbs:
        # Only the first counts, since a later sentence may be the rest of what a source says.
        if use := first_statement(title, at, story):
            yield changed_clause(title, at, use) or dropped_verb(title, at, use)
            if story.is_news:  # talk rambles too much for these
                yield changed_subject(title, at, use) or dropped_relative(title, use)
                yield dropped_tag(title, use)
            yield borrowed_object(title, at, use, story)
            yield dropped_hedge(title, use.sentence, EVERY_HEDGE)
            yield left_open(title, use, story)
        else:
            yield f"no sentence says {title[at].text!r} of that subject"
    if story.is_news:
        yield from moved_numbers(title, story)
        yield from doubted_events(title, verbs, story)
    if not verbs:
        yield doubted_nouns(title, closest, story)


def _closest_sentences(title: Words, story: Evidence) -> list[int]:
    """Return the sentences that have the most of the title's content words."""
    numbers = ({use.number for use in story.uses(word)} for word in title if word.is_content)
    counts = Counter(number for each in numbers for number in each)
    most = max(counts.values())
    return sorted(number for number, count in counts.items() if count == most)
