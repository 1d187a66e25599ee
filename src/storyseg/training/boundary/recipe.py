"""The `[settings]` of a config for the boundary architecture."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from storyseg.story import Kind
from storyseg.training.job import Chance, Count


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to make training programmes, and its share of them."""

    corpora: Annotated[tuple[str, ...], Meta(min_length=1)]  # one is drawn for each programme or story
    share: Annotated[float, Meta(gt=0)] = 1.0
    use: Literal["whole", "shuffled", "single"] = "whole"  # as it is, its stories reordered, or one alone
    sentences: tuple[Count, Count] = (1, 200)  # a story is cut to a length drawn from this range
    programme: tuple[Count, Count] = (20, 260)  # and a made-up programme's sentences from this one
    excerpts: Chance = 0.0  # how often a story also loses its opening
    related: Chance = 0.0  # how often the next story is a neighbour in its corpus
    gaps: Chance = 0.0  # how often a programme loses some of its sentences
    fillers: Chance = 0.0  # how often a programme gets greetings and sign-offs
    adverts: Chance = 0.0  # how often a programme is interrupted by adverts from any corpus
    bare: bool = False  # without case and punctuation, as a recogniser gives it
    adverts_only: bool = False  # the corpus marks no other boundary than the edges of adverts
    exact: bool = False  # the labels are complete: no teacher is heard, and what has no kind is a story

    def __post_init__(self) -> None:
        if self.sentences[0] > self.sentences[1] or self.programme[0] > self.programme[1]:
            raise ValueError("a range is a least and a most, such as [2, 20]")


class Recipe(Struct, frozen=True):
    """docs/training.md explains each setting."""

    vectors: Literal["bundled", "table", "encoder"] = "bundled"  # `table` is distilled from `encoder`
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    english_only: bool = True  # the encoder reads English alone
    cache: str = ""  # a folder that keeps the encoder's vectors between runs
    dimensions: Count = 192
    vocabulary: int = 90_000  # tokens kept, at most
    table_sentences: int = 400_000
    common_directions: int = 0  # removed from the rows before they are fitted
    table_steps: Count = 800
    own_cues: bool = False  # with the bundled table, choose cue phrases afresh
    cues: int = 12_000  # cue phrases kept
    cue_tokens: int = 1500  # that stand for themselves in a cue phrase
    cue_classes: int = 24  # of all other tokens; with 0, every token stands for itself
    width: Count = 192
    hidden: Count = 128
    members: Count = 1
    dropout: Annotated[float, Meta(le=0.6)] = 0.3
    steps: Count = 1000
    batch: Count = 16
    length: Count = 192
    rate: float = 5e-3
    decay: float = 0.2
    cue_rate: float = 1e-2
    cue_decay: float = 0.5
    content_blind: Chance = 0.4  # how often a programme loses its content
    cue_blind: Chance = 0.15  # and its cue phrases
    cue_dropout: Chance = 0.2
    place_weight: float = 0.1
    kind_weight: float = 0.1
    voice_weight: float = 0.0
    kind_titles: dict[Kind, str] = {}  # a pattern for the titles that show a segment's kind
    advert_opener: str = ""  # a pattern for the sentence that opens an advert, where none are marked
    advert_sign: str = ""  # and for one that shows an advert to be near
    teachers: tuple[str, ...] = ()  # model folders whose probabilities are learnt beside the labels
    teaching: Chance = 0.5
    peaks: dict[str, Any] = {}
    left_out: tuple[str, ...] = ()  # the groups, such as shows, whose programmes are not used
    most_programmes: dict[str, Count] = {}  # by corpus
    fillers: dict[str, list[str]] = {}  # templates for the opening, middle, closing and sign-off
    lead_ins: tuple[str, ...] = ()
    lead_in_shares: dict[str, Chance] = {}  # of the stories, by corpus
    mix: tuple[Source, ...] = ()


def corpus_name(path: Path) -> str:
    """`news/train.jsonl.gz` and `news.jsonl` are both `news`."""
    stem = path.resolve().name.partition(".")[0]
    return path.resolve().parent.name if stem in ("train", "dev", "test") else stem
