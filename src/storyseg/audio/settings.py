"""What chooses the recogniser."""

from dataclasses import dataclass

DEFAULT_MODEL = "openai/whisper-base"


@dataclass(frozen=True, slots=True)
class AsrSettings:
    """How a recording is recognised."""

    model: str = DEFAULT_MODEL  # a Whisper model by name or folder: safetensors or CTranslate2
    language: str | None = None  # a code such as "de"; None detects it
    device: str = "cpu"  # "cpu", "cuda", "cuda:1" or "auto"
