"""`storyseg train`."""

from pathlib import Path

import click

from storyseg.cli.options import PATH, training_device_option


@click.command()
@click.argument("corpora", type=PATH, nargs=-1, metavar="[CORPUS]...")
@click.option("--output", "-o", type=PATH, required=True, metavar="DIR", help="The new model folder.")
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
def command(
    corpora: tuple[Path, ...],
    output: Path,
    architecture: str | None,
    start_from: str | None,
    config: Path | None,
    dev: tuple[Path, ...],
    seed: int | None,
    device: str,
) -> None:
    """Train or adapt a model.

    Run it again to go on after an interruption.
    """
    import logging

    from storyseg.training.run import train

    folder = train(
        corpora,
        output=output,
        architecture=architecture,
        start_from=start_from,
        config=config,
        dev=dev,
        seed=seed,
        device=device,
    )
    logging.getLogger(__name__).info("wrote %s", folder)
