"""`storyseg train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    output: Annotated[Path, Option("--output", "-o", help="The new model folder.")],
    corpora: Annotated[
        list[Path] | None, Argument(metavar="[CORPUS]...", help="Labelled programmes.")
    ] = None,
    architecture: Annotated[
        str | None, Option(help="boundary (the default), unigram-hmm, dnn-hmm, hrnn, texttiling or dp.")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model to your own show.")
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML file with the recipe.")] = None,
    dev: Annotated[list[Path] | None, Option(metavar="CORPUS", help="Programmes to choose on.")] = None,
    seed: Annotated[int | None, Option(min=0, help="Seeds all that is random.")] = None,
    device: Annotated[str, Option(help="cpu or cuda.")] = "cpu",
) -> None:
    """Train or adapt a model. Run it again to go on after an interruption."""
    import logging

    from storyseg.training.run import train

    folder = train(
        corpora or (),
        output=output,
        architecture=architecture,
        start_from=start_from,
        config=config,
        dev=dev or (),
        seed=seed,
        device=device,
    )
    logging.getLogger(__name__).info("wrote %s", folder)
