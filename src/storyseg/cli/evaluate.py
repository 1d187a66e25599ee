"""`storyseg evaluate`."""

import json
import logging
from pathlib import Path

import click

from storyseg.cli.options import (
    MODELS,
    PATH,
    detail_option,
    max_length_option,
    min_length_option,
    output_option,
)
from storyseg.cli.output import emit
from storyseg.errors import OutputError


@click.command()
@click.argument("corpora", type=PATH, nargs=-1, required=True, metavar="CORPUS...")
@click.option("--model", multiple=True, metavar="NAME|DIR", help=f"{MODELS} Repeat to compare.")
@click.option(
    "--predictions",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="Another system's stories, as ID.json a programme.",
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
def command(
    corpora: tuple[Path, ...],
    model: tuple[str, ...],
    predictions: tuple[Path, ...],
    tolerance: str,
    form: str | None,
    min_length: str | None,
    max_length: str | None,
    detail: float,
    format: str | None,
    output: Path | None,
    write_inputs: Path | None,
) -> None:
    """Score models, or another system's stories, against labelled programmes."""
    from storyseg.decoding.limits import Limits
    from storyseg.evaluation import report
    from storyseg.evaluation.table import render_report
    from storyseg.outputs import Outputs

    if write_inputs:
        count = report.write_inputs(corpora, write_inputs, form)
        logging.getLogger(__name__).info("%s: %d written", write_inputs, count)
        return
    format = format or ("json" if output and output.suffix.lower() == ".json" else "table")
    if format not in ("table", "json"):
        raise OutputError(f"{format!r} is not a format of a report: choose table or json")
    if output:
        inputs = [*corpora, *predictions]
        inside = any(output.resolve().is_relative_to(path.resolve()) for path in inputs)
        Outputs([output] if inside else inputs).check(output)
    limits = Limits.parse(None, min_length, max_length, detail)
    found = report.evaluate(
        corpora, model, predictions=predictions, tolerance=tolerance, form=form, limits=limits
    )
    text = json.dumps(found, indent=1) + "\n" if format == "json" else render_report(found)
    Outputs().write(output, text) if output else emit(text)
