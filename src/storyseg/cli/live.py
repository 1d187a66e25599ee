"""`storyseg live`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from storyseg.batch.threads import use_one_blas_thread
from storyseg.cli.options import Detail, MaxLength, MinLength, ModelName
from storyseg.cli.output import emit
from storyseg.errors import InputError


def command(
    input: Annotated[
        Path,
        Argument(
            metavar="[INPUT]", help="SRT, WebVTT or lines of text; - is standard input.", readable=False
        ),
    ] = Path("-"),
    follow: Annotated[bool, Option("--follow", "-f", help="At the file's end, wait for more.")] = False,
    lookahead: Annotated[
        str, Option(metavar="L", help="The most that may follow a story before it is given: 150w, 60s.")
    ] = "150w",
    model: ModelName = "base",
    min_length: MinLength = None,
    max_length: MaxLength = None,
    detail: Detail = 1.0,
) -> None:
    """Give the stories of a growing stream of captions, each as a line of JSON."""
    use_one_blas_thread()
    from storyseg.live.source import Source
    from storyseg.live.stream import LiveSegmenter
    from storyseg.writers.json import story_to_dict

    live = LiveSegmenter(
        model, lookahead=lookahead, min_length=min_length, max_length=max_length, detail=detail
    )
    source, story = Source(input, follow), None
    for story in live.stories(source, source.name):
        emit(json.dumps(story_to_dict(story), ensure_ascii=False) + "\n")
    if source.signal:
        raise Exit(128 + source.signal)
    if story is None:
        raise InputError(f"{source.name}: has no words")
