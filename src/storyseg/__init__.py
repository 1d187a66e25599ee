"""Split a news programme, podcast or meeting into titled stories."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# onnxruntime reads this once, when it is first imported. Nothing is reported to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from storyseg.archive.run import segment_archive
    from storyseg.audio.settings import AsrSettings
    from storyseg.corpus.load import load_corpus
    from storyseg.document import Document
    from storyseg.errors import StorysegError
    from storyseg.evaluation.report import evaluate
    from storyseg.live.stream import LiveSegmenter
    from storyseg.llm.settings import LlmSettings
    from storyseg.llm.usage import llm_usage
    from storyseg.media.embed import embed
    from storyseg.media.split import split
    from storyseg.models.registry import load_model
    from storyseg.readers.stories import read_stories
    from storyseg.retitle import title
    from storyseg.segmenter import Segmenter, segment, segment_texts
    from storyseg.story import Result, Story
    from storyseg.training.run import train
    from storyseg.transcript import Cue, Sentence, Transcript
    from storyseg.writers.convert import convert
else:
    # Each name is imported on first use, so that a command pays only for what it needs.
    _HOMES = {
        "AsrSettings": "audio.settings",
        "Cue": "transcript",
        "LiveSegmenter": "live.stream",
        "LlmSettings": "llm.settings",
        "llm_usage": "llm.usage",
        "Result": "story",
        "Sentence": "transcript",
        "Story": "story",
        "StorysegError": "errors",
        "Transcript": "transcript",
        "convert": "writers.convert",
        "embed": "media.embed",
        "evaluate": "evaluation.report",
        "load_corpus": "corpus.load",
        "load_model": "models.registry",
        "read_stories": "readers.stories",
        "segment": "segmenter",
        "segment_texts": "segmenter",
        "Segmenter": "segmenter",
        "Document": "document",
        "segment_archive": "archive.run",
        "split": "media.split",
        "title": "retitle",
        "train": "training.run",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'storyseg' has no attribute {name!r}")
        return getattr(import_module(f"storyseg.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AsrSettings",
    "Cue",
    "Document",
    "LiveSegmenter",
    "LlmSettings",
    "Result",
    "Segmenter",
    "Sentence",
    "Story",
    "StorysegError",
    "Transcript",
    "convert",
    "embed",
    "evaluate",
    "llm_usage",
    "load_corpus",
    "load_model",
    "read_stories",
    "segment",
    "segment_archive",
    "segment_texts",
    "split",
    "title",
    "train",
]
