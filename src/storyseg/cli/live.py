"""`storyseg live`."""

import json
from pathlib import Path

import click

from storyseg.cli.options import (
    PATH,
    detail_option,
    emit,
    encoding_option,
    input_format_option,
    max_length_option,
    min_length_option,
    model_option,
    summaries_option,
    titles_option,
)
from storyseg.errors import InputError


@click.command()
@click.argument("input", type=PATH, default="-")
@click.option("--follow", "-f", is_flag=True, help="At the file's end, wait for more.")
@click.option(
    "--lookahead",
    default="150w",
    metavar="L",
    help="The most that may follow a story before it is given: 150w, 60s.",
)
@model_option
@min_length_option
@max_length_option
@detail_option
@titles_option
@summaries_option
@input_format_option
@encoding_option
def live(
    input: Path,
    follow: bool,
    lookahead: str,
    model: str,
    min_length: str | None,
    max_length: str | None,
    detail: float,
    titles: str,
    summaries: bool,
    input_format: str | None,
    encoding: str | None,
) -> None:
    """Give the stories of a growing stream of captions, each as a line of JSON.

    INPUT holds SRT, WebVTT or lines of text. By default it is standard input.
    """
    from storyseg.live.source import Source
    from storyseg.live.stream import LiveSegmenter

    segmenter = LiveSegmenter(
        model,
        lookahead=lookahead,
        min_length=min_length,
        max_length=max_length,
        detail=detail,
        titles=titles,
        summaries=summaries,
        input_format=input_format,
    )
    source, story = Source(input, follow, encoding), None
    for story in segmenter.stories(source, source.name):
        emit(json.dumps(story.to_dict(), ensure_ascii=False) + "\n")
    if source.signal:
        raise SystemExit(128 + source.signal)
    if story is None:
        raise InputError(f"{source.name}: has no words")
