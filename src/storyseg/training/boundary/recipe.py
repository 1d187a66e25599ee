"""The `[settings]` of a config for the boundary architecture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storyseg.errors import ModelError
from storyseg.training.job import settings_from

USES = ("whole", "shuffled", "single")
VECTORS = ("bundled", "table", "encoder")


@dataclass(frozen=True)
class Source:
    """One way to make training programmes, and its share of them."""

    corpora: tuple[str, ...] = ()  # names; one is drawn for each programme or story
    share: float = 1.0
    use: str = "whole"  # as it is, its stories in a new order, or one story alone
    sentences: tuple[int, ...] = (1, 200)  # a story is cut to a length drawn from this range
    programme: tuple[int, ...] = (20, 260)  # and a made-up programme's sentences from this one
    excerpts: float = 0.0  # how often a story also loses its opening
    related: float = 0.0  # how often the next story is a neighbour in its corpus
    gaps: float = 0.0  # how often a programme loses some of its sentences
    fillers: float = 0.0  # how often a programme gets greetings and sign-offs
    bare: bool = False  # without case and punctuation, as a recogniser gives it


@dataclass(frozen=True)
class Recipe:
    vectors: str = "bundled"  # a bundled word table, one distilled from `encoder`, or `encoder` itself
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    english_only: bool = True  # the encoder reads English alone
    cache: str = ""  # a folder that keeps the encoder's vectors between runs
    dimensions: int = 192
    vocabulary: int = 90_000  # tokens kept, at most
    table_sentences: int = 400_000
    common_directions: int = 0  # removed from the rows before they are fitted
    table_steps: int = 800
    cues: int = 12_000
    cue_tokens: int = 1500  # that stand for themselves in a cue phrase
    cue_classes: int = 24  # of all other tokens; with 0, every token stands for itself
    width: int = 192
    hidden: int = 128
    members: int = 1
    dropout: float = 0.3
    steps: int = 1000
    batch: int = 16
    length: int = 192
    rate: float = 5e-3
    decay: float = 0.2
    cue_rate: float = 1e-2
    cue_decay: float = 0.5
    content_blind: float = 0.4  # how often a programme loses its content
    cue_blind: float = 0.15  # and its cues
    cue_dropout: float = 0.2
    place_weight: float = 0.1
    kind_weight: float = 0.1
    teachers: tuple[str, ...] = ()  # model folders whose probabilities are learnt beside the labels
    teaching: float = 0.5
    peaks: dict[str, float] = field(default_factory=dict)
    most_programmes: dict[str, int] = field(default_factory=dict)  # by corpus
    fillers: dict[str, list[str]] = field(default_factory=dict)
    lead_ins: tuple[str, ...] = ()
    lead_in_shares: dict[str, float] = field(default_factory=dict)  # of the stories, by corpus
    mix: tuple[Any, ...] = ()


def read_recipe(settings: Mapping[str, Any]) -> Recipe:
    recipe = settings_from(Recipe, settings)
    if recipe.vectors not in VECTORS:
        raise ModelError(f"setting 'vectors' must be one of {', '.join(VECTORS)}")
    for name in ("dimensions", "table_steps", "width", "hidden", "members", "steps", "batch", "length"):
        if not getattr(recipe, name):
            raise ModelError(f"setting {name!r} must be above 0")
    if recipe.dropout > 0.6:
        raise ModelError("setting 'dropout' must be 0.6 at most")
    return recipe


def read_mix(recipe: Recipe, names: Sequence[str]) -> list[Source]:
    """Return the config's sources, checked against the corpora that were given."""
    mix = [settings_from(Source, entry) for entry in recipe.mix]
    for source in mix:
        if source.use not in USES or not source.corpora or not source.share:
            raise ModelError(f"a mix needs corpora, a share above 0, and a use: {', '.join(USES)}")
        for span in (source.sentences, source.programme):
            if list(map(type, span)) != [int, int] or not 0 < span[0] <= span[1]:
                raise ModelError(f"a range in a mix is a least and a most, such as [2, 20], not {list(span)}")
        if unknown := set(source.corpora) - set(names):
            raise ModelError(f"the mix names {min(unknown)!r}, but the corpora are {', '.join(names)}")
    return mix


def corpus_name(path: Path) -> str:
    """`news/train.jsonl.gz` and `news.jsonl` are both `news`."""
    stem = path.resolve().name.partition(".")[0]
    return path.resolve().parent.name if stem in ("train", "dev", "test") else stem
