"""From corpora to the programmes that training draws on: split into sentences, and some of them altered."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from storyseg.corpus.reference import heading, in_sentences, joined, make_reference
from storyseg.errors import ModelError
from storyseg.evaluation.forms import as_text
from storyseg.story import Kind, Result, Story
from storyseg.training.boundary.kinds import with_titled_kinds
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.transcript import Cue, Opening

# A corpus's name and how it is written, or else a place in a programme and "filler".
Subset = tuple[str, Literal["written", "bare", "filler"]]

SIGN_OFF = "sign-off"  # the one filler that belongs to the story before it

_ARTICLES_PER_PROGRAMME = 200
_FILLERS_PER_TEMPLATE, _FILLER_SENTENCES = 40, 10
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ [A-Z][a-z]+")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "2", "3", "4", "5")
_LONGEST_TITLE = 40  # characters: a longer one is a headline, and no name for the subject


def subset_of(name: str, source: Source) -> Subset:
    return name, "bare" if source.bare else "written"


def default_mix(corpora: Mapping[str, Sequence[Result]]) -> tuple[Source, ...]:
    """Use programmes mostly as they are, and join articles."""
    mix = []
    for name, programmes in corpora.items():
        if _are_articles(programmes):
            mix += [Source((name,), 0.9, "shuffled", (2, 20)), Source((name,), 0.1, "single", (2, 20))]
        else:
            mix += [Source((name,), 0.75), Source((name,), 0.15, "shuffled"), Source((name,), 0.1, bare=True)]
    return tuple(mix)


def prepare(corpora: Mapping[str, Sequence[Result]], recipe: Recipe, seed: int) -> dict[Subset, list[Result]]:
    """Return the programmes of each subset that the recipe's mix names, and its fillers."""
    longest: dict[Subset, int] = {}  # the most sentences of a story that are ever drawn
    for source in recipe.mix:
        for name in source.corpora:
            if name not in corpora:
                raise ModelError(f"the mix names {name!r}, but the corpora are {', '.join(corpora)}")
            subset = subset_of(name, source)
            longest[subset] = max(longest.get(subset, 0), source.sentences[1])
    subsets: dict[Subset, list[Result]] = {}
    random = np.random.default_rng(seed)
    for (name, form), sentences in longest.items():
        most = recipe.most_programmes.get(f"{name} bare" if form == "bare" else name)
        programmes = [each for each in corpora[name] if each.group not in recipe.left_out][:most]
        programmes = [with_titled_kinds(programme, recipe.kind_titles) for programme in programmes]
        if chance := recipe.lead_in_shares.get(name):
            programmes = [_with_lead_ins(each, recipe.lead_ins, chance, random) for each in programmes]
        if _are_articles(programmes):
            programmes = list(_joined_articles(programmes, sentences))
        elif form == "written":
            programmes = list(map(in_sentences, programmes))
        # Articles are joined first, so that the start of one is no surer a sentence start than any other.
        subsets[name, form] = list(filter(None, map(_bare, programmes) if form == "bare" else programmes))
        if sum(map(len, subsets[name, form])) < 2:
            raise ModelError(f"{name}: a corpus to train on needs at least two stories")
    names = _NAME.findall(" ".join(all_sentences(subsets)[::20])) or ["the newsroom"]
    for place, templates in recipe.fillers.items():
        kind: Kind = "story" if place == SIGN_OFF else "other"
        subsets[place, "filler"] = list(
            _joined_articles(_fillers(templates, kind, names, random), _FILLER_SENTENCES)
        )
    return subsets


def all_sentences(subsets: Mapping[Subset, Sequence[Result]]) -> list[str]:
    return [text for programmes in subsets.values() for each in programmes for text in each.document.texts]


def _are_articles(programmes: Sequence[Result]) -> bool:
    return all(len(programme) == 1 for programme in programmes)


def _joined_articles(articles: Sequence[Result], sentences: int) -> Iterator[Result]:
    for first in range(0, len(articles), _ARTICLES_PER_PROGRAMME):
        stories = [in_sentences(article)[0] for article in articles[first : first + _ARTICLES_PER_PROGRAMME]]
        yield joined([replace(story, sentences=story.sentences[:sentences]) for story in stories])


def _bare(programme: Result) -> Result:
    """Take away case and punctuation, and find the sentences without them."""
    texts = [(as_text(story.sentences, "bare"), story) for story in programme]
    stories = (([Cue(text)], story) for text, story in texts if text)
    return in_sentences(make_reference(stories, group=programme.group))


def _fillers(
    templates: Sequence[str], kind: Kind, names: list[str], random: np.random.Generator
) -> list[Result]:
    """Make greetings or sign-offs, each `{}` filled with a name."""
    lines = [
        re.sub("{}", lambda _: names[random.integers(len(names))], template)
        for template in templates
        for _ in range(_FILLERS_PER_TEMPLATE)
    ]
    return [make_reference([([Cue(line)], heading(kind=kind))]) for line in lines]


def _with_lead_ins(
    programme: Result, templates: Sequence[str], chance: float, random: np.random.Generator
) -> Result:
    """Start some stories as a presenter would. `{title}` and `{number}` are filled in."""
    stories: list[tuple[Sequence[Cue], Story]] = []
    for story in programme:
        first, *rest = cues = story.sentences.transcript.cues
        title = " ".join(story.title.split())
        usable = [line for line in templates if "{title}" not in line or 0 < len(title) <= _LONGEST_TITLE]
        if usable and random.random() < chance:
            line = usable[random.integers(len(usable))].replace("{number}", random.choice(_NUMBERS))
            lead_in = first._replace(text=line.replace("{title}", title), end=first.start)
            cues = (lead_in, first._replace(opens=Opening.NOTHING), *rest)
        stories.append((cues, story))
    return make_reference(stories, programme.document.transcript.speech_times)
