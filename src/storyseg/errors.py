"""The exceptions that storyseg raises. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class StorysegError(Exception):
    """Base of every error that a user can mend."""


class InputError(StorysegError):
    """A transcript, recording, chapter file or corpus cannot be read."""


class NotTranscriptError(InputError):
    """A file is sound, but holds something other than speech, such as a catalogue record."""


class OutputError(StorysegError):
    """A result cannot be written where or how it was asked."""


class EditedError(OutputError):
    """An output would replace a person's work."""


class ModelError(StorysegError):
    """A model cannot be found, opened or trained."""


class LlmError(ModelError):
    """A language model gave no usable answer about one input."""


class ServerError(LlmError):
    """A language model's server failed on one input, and may fail on others too."""


class EndpointError(ModelError):
    """A language model's endpoint cannot be used for any input, so a run over many stops."""


class LimitError(StorysegError):
    """An option is invalid, or the limits on the stories cannot be met."""


class MissingExtraError(StorysegError):
    """A feature needs an optional dependency."""


@contextmanager
def about(name: str, *kinds: type[StorysegError]) -> Iterator[None]:
    """Put the name of the input before an error of these kinds from a step that does not know it."""
    try:
        yield
    except kinds as error:
        kind = next(kind for kind in kinds if isinstance(error, kind))
        raise kind(f"{name}: {error}") from error


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing): "
            f'in a clone of storyseg, run pip install ".[{extra}]"'
        ) from error
