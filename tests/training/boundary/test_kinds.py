"""What the boundary network is taught about kinds, adverts, sign-offs and speakers."""

import numpy as np

from storyseg.corpus.reference import heading, make_reference
from storyseg.story import KINDS
from storyseg.training.boundary.kinds import DOUBTFUL, UNLABELLED, sentence_kinds, with_titled_kinds
from storyseg.training.boundary.recipe import Recipe, Source
from storyseg.training.boundary.sampler import Sampler
from storyseg.transcript import Cue

TALK = "We spoke about the garden."


def programme(*stories, group=None):
    """Each story is its sentences, its title and its kind."""
    parts = [([Cue(text) for text in texts], heading(title, kind)) for texts, title, kind in stories]
    return make_reference(parts, group=group)


def test_a_title_shows_the_kind_of_a_short_segment_only():
    given = programme(
        ([TALK] * 9, "Ad break", None), ([TALK] * 200, "Ad break", "commercial"), ([TALK], "Adders", None)
    )
    found = with_titled_kinds(given, {"commercial": r"^ad\b"})
    assert [(story.kind, "kind" in story.edited) for story in found] == [
        ("commercial", True),
        ("story", False),
        ("story", False),
    ]


def test_an_unmarked_advert_is_not_taught_as_a_story():
    texts = [TALK] * 5 + ["This show is Brought To You By Orvex."] + [TALK] * 30
    recipe = Recipe(advert_opener="brought to you by")
    unmarked, marked = (sentence_kinds(programme((texts, "", kind)), recipe) for kind in (None, "story"))
    assert (
        unmarked.tolist()
        == [UNLABELLED] * 5 + [KINDS.index("commercial")] * 4 + [DOUBTFUL] * 16 + [UNLABELLED] * 11
    )
    assert not marked.any()


def test_an_inserted_advert_starts_a_story_and_so_does_what_follows():
    subsets = {
        ("talk", "written"): [programme(([TALK] * 30, "", None))],
        ("spots", "written"): [programme(([TALK] * 6, "", "commercial"))],
    }
    source = Source(("talk",), adverts=1)
    sampler, random = Sampler(subsets, Recipe(mix=(source,))), np.random.default_rng(0)
    for _ in range(30):
        sample = sampler.draw(source, random)
        is_advert = sample.rows >= 30
        assert is_advert.any() and sample.rows[~is_advert].tolist() == list(range(30))
        assert sample.starts.tolist() == [True, *np.diff(is_advert)]


def test_a_sign_off_starts_no_story():
    subsets = {
        ("news", "written"): [programme(*[([TALK] * 3, "", None)] * 10)],
        ("sign-off", "filler"): [programme((["Ann Lee reporting."], "", "story"))],
    }
    source = Source(("news",), use="shuffled", fillers=1)
    sampler, random = Sampler(subsets, Recipe(mix=(source,))), np.random.default_rng(0)
    rows, starts = (
        np.concatenate(part)
        for part in zip(*(sampler.draw(source, random)[:2] for _ in range(9)), strict=True)
    )
    assert (rows == 30).any() and not starts[rows == 30].any()


def test_a_show_is_drawn_by_the_square_root_of_its_size():
    shows = [programme(([TALK] * 10, "", None), group=group) for group in ["large"] * 9 + ["small"]]
    source = Source(("shows",))
    sampler, random = Sampler({("shows", "written"): shows}, Recipe(mix=(source,))), np.random.default_rng(0)
    assert 0.22 < np.mean([sampler.draw(source, random).rows[0] == 90 for _ in range(2000)]) < 0.28
