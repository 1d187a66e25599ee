"""What several commands share: options, and standard output."""

import logging
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from storyseg.errors import OutputError
from storyseg.llm.settings import (
    DEFAULT_CONTEXT,
    DEFAULT_TIMEOUT,
    LLM,
    MODEL_VARIABLE,
    URL_VARIABLE,
    LlmSettings,
)
from storyseg.readers.transcripts import INPUT_FORMATS
from storyseg.writers.formats import FORMATS

PATH = click.Path(path_type=Path, readable=False)  # whoever opens it says what is wrong with it
MODELS = "base, large, llm, texttiling, dp, bayesseg, ddcrp, or a folder that `train` wrote."

model_option = click.option("--model", default="base", metavar="NAME|DIR", help=MODELS)
min_length_option = click.option(
    "--min-length", metavar="L", help="The shortest story, such as 90s, 5m, 200w or 2000c."
)
max_length_option = click.option("--max-length", metavar="L", help="The longest story.")
detail_option = click.option(
    "--detail", default=1.0, metavar="X", help="Times the usual number of stories: 0.5 is fewer, 2 more."
)
output_option = click.option(
    "--output", "-o", type=PATH, metavar="FILE", help="Write here; the suffix sets the format."
)
fps_option = click.option("--fps", metavar="RATE", help="The frame rate of timecodes, such as 25 or 29.97.")
titles_option = click.option(
    "--titles",
    default="auto",
    metavar="T",
    help="quick (the default), written, llm (the default with --model llm), none, or a trained folder.",
)
summaries_option = click.option("--summaries", is_flag=True, help="Give each story a sentence or two.")
format_option = click.option("--format", "-f", metavar="F", help=", ".join(FORMATS) + ".")
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that storyseg did not write, or that has been changed."
)
input_format_option = click.option(
    "--input-format", metavar="F", help=f"Read as this, whatever it looks like: {', '.join(INPUT_FORMATS)}."
)
encoding_option = click.option("--encoding", metavar="E", help="Such as cp1252; by default detected.")
training_device_option = click.option("--device", default="cpu", metavar="D", help="cpu or cuda.")
_LLM_OPTIONS = (
    click.option("--llm-url", metavar="URL", help=f"An OpenAI-compatible API; by default ${URL_VARIABLE}."),
    click.option("--llm-model", metavar="NAME", help=f"The model there; by default ${MODEL_VARIABLE}."),
    click.option(
        "--llm-context",
        default=DEFAULT_CONTEXT,
        metavar="TOKENS",
        help=f"The size of its context; by default {DEFAULT_CONTEXT}.",
    ),
    click.option(
        "--llm-timeout",
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"The wait for one answer; by default {DEFAULT_TIMEOUT:g}.",
    ),
    click.option(
        "--llm-concurrency", type=int, metavar="N", help="Requests at once; by default 4 over https, else 1."
    ),
)


def llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a language model, and hand them to the command as one argument, `llm`."""

    @wraps(command)
    def with_settings(**options: Any) -> None:
        llm = LlmSettings(**{field.name: options.pop(f"llm_{field.name}") for field in fields(LlmSettings)})
        models = options.get("model")
        chosen = [options.get("titles"), *(models if isinstance(models, tuple) else [models])]
        if (llm.url or llm.model) and LLM not in chosen:
            logging.getLogger(__name__).warning("nothing is sent without --model llm or --titles llm")
        command(llm=llm, **options)

    for option in reversed(_LLM_OPTIONS):
        option(with_settings)
    return with_settings


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) in ("-", "/dev/stdout")


def emit(text: str) -> None:
    """Write to standard output, as UTF-8 whatever the locale."""
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"standard output cannot be written: {error.strerror}") from error
