"""`storyseg evaluate`."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyseg.batch.threads import use_one_blas_thread
from storyseg.cli.options import MODELS, Detail, MaxLength, MinLength
from storyseg.cli.output import emit
from storyseg.errors import OutputError


def command(
    corpora: Annotated[
        list[Path], Argument(metavar="CORPUS...", help="Labelled programmes.", readable=False)
    ],
    model: Annotated[
        list[str] | None, Option(metavar="NAME|DIR", help=f"{MODELS} Repeat to compare.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Another system's stories, as ID.json a programme.")
    ] = None,
    tolerance: Annotated[str, Option(metavar="L", help="How far off a boundary may be: 50w, 15s.")] = "50w",
    form: Annotated[
        str | None,
        Option(
            "--as", metavar="FORM", help="flat (the default for JSON lines), lines, bare, timed or given."
        ),
    ] = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    detail: Detail = 1.0,
    format: Annotated[str | None, Option("--format", "-f", metavar="F", help="table or json.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    write_inputs: Annotated[
        Path | None, Option(metavar="DIR", help="Score nothing: write the programmes for another system.")
    ] = None,
) -> None:
    """Score models, or another system's stories, against labelled programmes."""
    use_one_blas_thread()
    from storyseg.batch.direct import check_output
    from storyseg.decoding.limits import Limits
    from storyseg.evaluation import report
    from storyseg.evaluation.table import render_report

    if write_inputs:
        count = report.write_inputs(corpora, write_inputs, form)
        logging.getLogger(__name__).info("%s: %d written", write_inputs, count)
        return
    format = format or ("json" if output and output.suffix.lower() == ".json" else "table")
    if format not in ("table", "json"):
        raise OutputError(f"{format!r} is not a format of a report: choose table or json")
    if output:
        inputs = [*corpora, *(predictions or ())]
        inside = any(output.resolve().is_relative_to(path.resolve()) for path in inputs)
        check_output(output, [output] if inside else inputs)
    limits = Limits.parse(None, min_length, max_length, detail)
    found = report.evaluate(
        corpora, model or (), predictions=predictions or (), tolerance=tolerance, form=form, limits=limits
    )
    emit(json.dumps(found, indent=1) + "\n" if format == "json" else render_report(found), output)
