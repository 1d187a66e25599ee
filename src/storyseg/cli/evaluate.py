"""`storyseg evaluate`."""

import logging
from pathlib import Path
from typing import Any

import click

from storyseg.cli.options import (
    MODELS,
    PATH,
    detail_option,
    force_option,
    max_length_option,
    min_length_option,
    output_option,
)
from storyseg.cli.output import emit, is_standard_output


@click.command()
@click.argument("corpora", type=PATH, nargs=-1, required=True, metavar="CORPUS...")
@click.option("--model", multiple=True, metavar="NAME|DIR", help=f"{MODELS} Repeat to compare.")
@click.option(
    "--predictions",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="Another system's stories, as one ID.json per programme.",
)
@click.option("--tolerance", default="50w", metavar="L", help="How far off a boundary may be: 50w, 15s.")
@click.option(
    "--as", "form", metavar="FORM", help="flat (the default for JSON lines), lines, bare, timed or given."
)
@min_length_option
@max_length_option
@detail_option
@click.option("--format", "-f", metavar="F", help="table or json.")
@output_option
@click.option(
    "--write-inputs", type=PATH, metavar="DIR", help="Score nothing: write the programmes for another system."
)
@force_option
def command(
    corpora: tuple[Path, ...],
    model: tuple[str, ...],
    output: Path | None,
    write_inputs: Path | None,
    **options: Any,
) -> None:
    """Score models, or another system's stories, against labelled programmes."""
    from storyseg.evaluation import report

    if write_inputs:
        count = report.write_inputs(corpora, write_inputs, options["form"], force=options["force"])
        logging.getLogger(__name__).info("%s: %d written", write_inputs, count)
    elif is_standard_output(output):
        emit(report.render_report(report.evaluate(corpora, model, **options), options["format"]))
    else:
        report.evaluate(corpora, model, output=output, **options)
