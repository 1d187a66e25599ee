"""`storyseg train`."""

import logging
from pathlib import Path
from typing import Any

import click

from storyseg.cli.options import PATH, force_option, training_device_option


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
def command(corpora: tuple[Path, ...], **options: Any) -> None:
    """Train or adapt a model.

    Run it again to go on after an interruption.
    """
    from storyseg.training.run import train

    logging.getLogger(__name__).info("wrote %s", train(corpora, **options))
