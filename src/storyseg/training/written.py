"""Training the written titler: low-rank adapters (Hu et al. 2021) on the linear layers of a T5."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from storyseg.corpus.load import load_corpus
from storyseg.corpus.reference import in_sentences
from storyseg.document import Document
from storyseg.errors import ModelError, needs_extra
from storyseg.evaluation.forms import bare_text
from storyseg.models.boundary.encoder import open_tokenizer
from storyseg.story import Result
from storyseg.titles.tags import function_words
from storyseg.titles.written.digest import digests, plain_marks
from storyseg.titles.written.t5 import ADAPTER, ARCHITECTURE, MAX_INPUT_TOKENS, base_folder
from storyseg.training.job import Chance, Count, Job, settings_from
from storyseg.training.loop import Loop, has_fast_bfloat16
from storyseg.training.titles import plain_title
from storyseg.vocabulary import lengths
from storyseg.weights.folder import write_arrays, write_manifest

log = logging.getLogger(__name__)
_WORD = re.compile(r"[^\W_]+")
_GENERIC = re.compile(
    r"\b(intro|outro|sponsor|conclusion|closing|welcome|cold open|top stories)", re.IGNORECASE
)
_TITLE_WORDS = range(2, 15)
_LEAST_STORY_WORDS = 15
_ARTICLES_PER_PROGRAMME = 6
_SORTED_BATCHES = 32  # of examples that are sorted by length together, so that a batch needs little padding
_WARM_UP = 0.03  # of the steps
_IGNORED = -100


@dataclass(frozen=True)
class Settings:
    """docs/written-titles.md explains each setting."""

    base: str = "google/flan-t5-base"
    shares: tuple[float, ...] = ()
    most_per_show: Count = 1_000_000
    grounded: Chance = 0.6
    bare: Chance = 0.1
    rank: Count = 12
    plain_layers: int = 6
    steps: Count = 200
    batch: Count = 8
    rate: float = 1e-3


class Example(NamedTuple):
    digest: str
    bare_digest: str  # of the same story, without case and punctuation
    title: str


def train(job: Job) -> None:
    settings = settings_from(Settings, job.settings)
    with needs_extra("distil", "training the written titler"):
        from transformers import T5ForConditionalGeneration
    shares, random = job.shares(settings.shares), np.random.default_rng(job.seed)
    corpora = [read_examples(path, settings, random) for path in job.corpora]
    source = base_folder(settings.base)
    batches = _batches(corpora, shares, open_tokenizer(source / "tokenizer.json"), settings, random)
    # Both are for speed: the configuration's `gelu_new` in one kernel, and attention as plain products.
    options = {"dense_act_fn": "gelu_pytorch_tanh", "attn_implementation": "eager"}
    model = T5ForConditionalGeneration.from_pretrained(source, **options)
    bfloat16 = has_fast_bfloat16(job.device)
    adapters = _attach_adapters(model.eval().requires_grad_(False), settings, bfloat16).to(job.device)
    model.to(job.device)

    def loss(step: int) -> Tensor:
        inputs, labels = (tensor.to(job.device) for tensor in batches[step])
        return model(input_ids=inputs, attention_mask=inputs > 0, labels=labels, use_cache=False).loss

    def pace(step: int) -> float:
        return min((step + 1) / (_WARM_UP * settings.steps), (1 - step / settings.steps) / (1 - _WARM_UP), 1)

    optimiser = torch.optim.AdamW(adapters.parameters(), settings.rate, (0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, pace)
    checkpoint = job.work / "adapter.checkpoint"
    loop = Loop(adapters, loss, [optimiser], [schedule], clip=1.0, bfloat16=bfloat16, checkpoint=checkpoint)
    loop.run_steps(settings.steps, "Training the adapter", save_every=25)
    arrays = {
        name.replace("/", "."): value.half().cpu().numpy() for name, value in adapters.state_dict().items()
    }
    write_arrays(job.output / ADAPTER, arrays)
    write_manifest(job.output, ARCHITECTURE, {"base": settings.base})


class _Adapter(nn.Module):
    """Adds `up @ down` to the weight of a linear layer."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))
        layer.register_forward_hook(self._add)

    def _add(self, layer: nn.Linear, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        low = inputs[0].flatten(0, 1) @ self.down.T
        return torch.addmm(output.flatten(0, 1), low, self.up.T).view_as(output)


def _attach_adapters(model: nn.Module, settings: Settings, bfloat16: bool) -> nn.ModuleDict:
    """Return the adapters alone, so that a checkpoint holds none of the frozen weights."""
    layers = {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}
    if bfloat16:  # or else they would be cast anew at every step
        for layer in layers.values():
            layer.weight = nn.Parameter(layer.weight.bfloat16(), requires_grad=False)
    plain = ("lm_head", *(f"encoder.block.{number}." for number in range(settings.plain_layers)))
    adapted = {name: layer for name, layer in layers.items() if not name.startswith(plain)}
    return nn.ModuleDict(
        {name.replace(".", "/"): _Adapter(layer, settings.rank) for name, layer in adapted.items()}
    )


def read_examples(path: Path, settings: Settings, random: np.random.Generator) -> list[Example]:
    """Return the stories whose titles can be learnt: those that are their own, and true to the text."""
    programmes = load_corpus(path)
    uses = Counter(story.title.lower() for programme in programmes for story in programme)
    usual = _usual_spellings(programme.document for programme in programmes[:: len(programmes) // 200 + 1])
    most = settings.most_per_show if len({programme.group for programme in programmes}) > 1 else math.inf
    examples, shows = [], Counter[str | None]()
    for programme in _as_programmes([programmes[index] for index in random.permutation(len(programmes))]):
        if shows[programme.group] >= most or not programme.document.language.english_throughout:
            continue
        texts = [story.sentences for story in programme]
        stripped = [Document.of_texts([bare_text(text) or "a" for text in story.texts]) for story in texts]
        for story, digest, bare in zip(programme, digests(texts), digests(stripped), strict=True):
            title = plain_marks(plain_title(story.title))
            is_story = story.kind == "story" and story.sentences.word_counts.sum() >= _LEAST_STORY_WORDS
            is_own = uses[story.title.lower()] < 3 and not _GENERIC.search(title)
            is_grounded = _share_said(title, story.text) >= settings.grounded
            if is_story and is_own and is_grounded and len(title.split()) in _TITLE_WORDS:
                spellings = usual | _usual_spellings([story.sentences])
                examples.append(Example(digest, bare, in_sentence_case(title, spellings)))
                shows[programme.group] += 1
    if not examples:
        raise ModelError(
            f"{path}: has no English story with a title of its own, in words that the story uses"
        )
    log.info("%s: %d titles to learn from", path, len(examples))
    return examples


def _as_programmes(references: Sequence[Result]) -> Iterator[Result]:
    """Split programmes into sentences, and join articles into programmes, as keywords depend on the rest."""
    articles = [reference for reference in references if len(reference) == 1]
    yield from (in_sentences(reference) for reference in references if len(reference) > 1)
    for first in range(0, len(articles), _ARTICLES_PER_PROGRAMME):
        yield Result(
            tuple(in_sentences(each)[0] for each in articles[first : first + _ARTICLES_PER_PROGRAMME])
        )


def _share_said(title: str, text: str) -> float:
    """Return the share of a title's content words whose first five letters start a word of the text."""
    said = {word[:5].rstrip("s") for word in _WORD.findall(text.lower())}
    words = [word for word in _WORD.findall(title.lower()) if word not in function_words("en")]
    return sum(word[:5].rstrip("s") in said for word in words) / max(len(words), 1)


def _usual_spellings(documents: Iterable[Document]) -> dict[str, str]:
    """Map each word, in lower case, to its commonest spelling inside sentences of mixed case."""
    counts = Counter[str]()
    for document in documents:
        for text in document.texts:
            if not (text.isupper() or text.islower()):
                counts.update(_WORD.findall(text)[1:])
    return {spelling.lower(): spelling for spelling, _ in reversed(counts.most_common())}


def in_sentence_case(title: str, spellings: dict[str, str]) -> str:
    """Spell a title's words as running text does. The model then copies the story's tokens, in one style."""
    return _WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), title).rstrip(".")


def _batches(
    corpora: Sequence[Sequence[Example]],
    shares: np.ndarray,
    tokenizer: Any,
    settings: Settings,
    random: np.random.Generator,
) -> list[tuple[Tensor, Tensor]]:
    """Return each step's inputs and labels. No example is used again before all of its corpus have been."""
    total = settings.steps * settings.batch
    drawn: list[Example] = []
    for examples, share in zip(corpora, shares, strict=True):
        order = np.resize(random.permutation(len(examples)), int(np.ceil(share * total)))
        drawn += [examples[index] for index in order.tolist()]
    drawn = [drawn[index] for index in random.permutation(len(drawn))[:total]]
    titles = [encoding.ids for encoding in tokenizer.encode_batch([example.title for example in drawn])]
    tokenizer.enable_truncation(MAX_INPUT_TOKENS)
    texts = [example.bare_digest if random.random() < settings.bare else example.digest for example in drawn]
    inputs = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    groups = np.arange(total) // (_SORTED_BATCHES * settings.batch)
    by_length = np.lexsort((lengths(inputs), groups))
    return [
        (_padded([inputs[row] for row in rows], 0), _padded([titles[row] for row in rows], _IGNORED))
        for rows in random.permutation(by_length.reshape(-1, settings.batch))
    ]


def _padded(rows: Sequence[Sequence[int]], padding: int) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=padding)
