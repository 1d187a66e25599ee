"""What chooses the recogniser."""

from dataclasses import dataclass

DEFAULT_MODEL = "openai/whisper-base"


@dataclass(frozen=True, slots=True)
class AsrSettings:
    """How a recording is recognised.

    Args:
        model: A Whisper model, as safetensors or for CTranslate2: a size such as "small" or "turbo", a
            name on the Hugging Face hub, or a folder.
        language: The spoken language, as a code such as "de". None detects it.
        device: "cpu", "cuda", "cuda:N" or "auto".
    """

    model: str = DEFAULT_MODEL
    language: str | None = None
    device: str = "cpu"
