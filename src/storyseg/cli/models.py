"""The commands that take labelled programmes: `train`, `evaluate` and `reproduce`."""

import logging
from pathlib import Path
from typing import Any

import click

from storyseg.cli.options import (
    MODELS,
    PATH,
    detail_option,
    emit,
    force_option,
    is_standard_output,
    llm_options,
    max_length_option,
    min_length_option,
    output_option,
    training_device_option,
)
from storyseg.errors import needs_extra


@click.command()
@click.argument("corpora", type=PATH, nargs=-1, metavar="[CORPUS]...")
@click.option("--output", "-o", type=PATH, required=True, metavar="DIR", help="The model's folder.")
@click.option(
    "--architecture",
    metavar="A",
    help="boundary (the default), unigram-hmm, dnn-hmm, hrnn, texttiling or dp.",
)
@click.option("--from", "start_from", metavar="MODEL", help="Adapt this model to your own show.")
@click.option("--config", type=PATH, metavar="FILE", help="A TOML file with the recipe.")
@click.option(
    "--dev", type=PATH, multiple=True, metavar="CORPUS", help="Programmes to hold out and judge on."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="Seeds all that is random.")
@training_device_option
@force_option
def train(corpora: tuple[Path, ...], **options: Any) -> None:
    """Train or adapt a model.

    Run it again to go on after an interruption.
    """
    from storyseg.training import run

    logging.getLogger(__name__).info("wrote %s", run.train(corpora, **options))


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
@llm_options
def evaluate(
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


@click.command()
@click.argument("config", type=PATH)
@click.option(
    "--output-dir",
    type=PATH,
    required=True,
    metavar="DIR",
    help="For the tables, the figures and the trained models.",
)
@training_device_option
@force_option
def reproduce(config: Path, output_dir: Path, device: str, force: bool) -> None:
    """Rebuild the papers' tables and figures.

    CONFIG is a TOML file that names the corpora. Run it again to go on after an interruption.
    """
    with needs_extra("train", "reproducing the papers"):
        from storyseg.papers.experiments import reproduce as experiments

    emit(experiments.reproduce(config, output_dir, device, force=force))
